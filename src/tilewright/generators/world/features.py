"""Finds a world's seas, lakes, ranges, forests and great rivers, and names them."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from tilewright.board import markers
from tilewright.generators.flat_grid import FlatGrid, Numbers, best_first, rising_order
from tilewright.generators.world.countries import Countries
from tilewright.generators.world.cover import Cover, Geography
from tilewright.generators.world.names import Names, table
from tilewright.grid import Flags
from tilewright.grid.grid import NOWHERE
from tilewright.rng import Rng

HEXES_PER_SEA = 420
# A sea's middle is at least this many steps from land, and straits cost this much to cross.
NARROWEST_SEA, STRAIT = 3, 60
# Of the sides around a gulf, at least this percentage are coast.
GULF_COAST = 72
SMALLEST_OCEAN = 600  # hexes


class FeatureKind(NamedTuple):
    """The largest are named: one for so many hexes of the map, if they have enough hexes."""

    attribute: str
    own_list: str
    smallest: int
    hexes_for_each: int


# By their patterns in tables/features.toml.
FEATURE_KINDS = {
    "ocean": FeatureKind(markers.SEA_NAME, "seas", 1, 1),
    "sea": FeatureKind(markers.SEA_NAME, "seas", 24, 1),
    "gulf": FeatureKind(markers.SEA_NAME, "seas", 24, 1),
    "lake": FeatureKind(markers.SEA_NAME, "lakes", 7, 700),
    "range": FeatureKind(markers.RANGE_NAME, "ranges", 8, 600),
    "forest": FeatureKind(markers.FOREST_NAME, "forests", 16, 1100),
    "jungle": FeatureKind(markers.FOREST_NAME, "forests", 16, 1600),
    "river": FeatureKind(markers.RIVER_NAME, "rivers", 7, 1000),
}
FEWEST_NAMED = 2


class NamedFeature(NamedTuple):
    attribute: str
    name: str
    nodes: list[int]


def name_features(
    geography: Geography, cover: Cover, countries: Countries, names: Names, rng: Rng
) -> Iterator[NamedFeature]:
    """One that has a name anywhere in the sketch gets no other."""
    flat, sketch, land = geography.flat, geography.sketch, geography.land
    relief, rivers = geography.relief, geography.rivers
    is_open_water = land.is_water & ~cover["ice"]

    def groups(flags: Flags) -> list[Numbers]:
        return _grouped(flat.regions(flags))

    def woods(terrain: str) -> list[Numbers]:
        return groups(flat.despeckle(cover[terrain]) & (cover[terrain] | cover["light_woods"]))

    found = _seas(flat, is_open_water & land.is_sea, land.is_dry) | {
        "lake": groups(is_open_water & land.is_lake),
        "range": groups(relief.is_peak),
        "forest": woods("forest"),
        "jungle": woods("jungle"),
        "river": [np.array(stream)[land.is_dry[stream]] for stream in rivers.main_streams()],
    }
    for key, kind in FEATURE_KINDS.items():
        is_named, patterns = sketch.public.has_attribute(kind.attribute).ravel(), list[str]()
        large = sorted(
            (each for each in found[key] if len(each) >= kind.smallest), key=len, reverse=True
        )
        for nodes in large[: max(FEWEST_NAMED, flat.count // kind.hexes_for_each)]:
            if not is_named[nodes].any():
                patterns = patterns or rng.shuffled(table("features")[key])
                namer, pattern = countries.at(int(nodes[len(nodes) // 2])).namer, patterns.pop()
                yield NamedFeature(
                    kind.attribute,
                    names.own(kind.own_list) or namer.feature(pattern),
                    nodes.tolist(),
                )


def _grouped(labels: Numbers) -> list[Numbers]:
    """The nodes with each label above 0."""
    order = rising_order(labels)
    parts = np.split(order, np.cumsum(np.bincount(labels))[:-1])[1:]
    return [part for part in parts if len(part)]


def _seas(flat: FlatGrid, is_sea: Flags, is_dry: Flags) -> dict[str, list[Numbers]]:
    """Each spreads from a point far from land and from the map's edge, up to the narrows."""
    room = np.minimum(flat.steps_from(~is_sea | flat.is_edge), flat.count)
    count = max(FEWEST_NAMED, math.isqrt(int(is_sea.sum()) * 4 // HEXES_PER_SEA) * 3 // 2)
    spacing = math.isqrt(flat.count // count) * 3 // 4
    widest = best_first(room, room >= min(NARROWEST_SEA, max(1, room.max())))
    is_middle = flat.flags(list(islice(flat.space_out(widest, spacing), count)))
    afloat = np.where(flat.across(is_sea).T, flat.neighbors, NOWHERE).astype(np.int32, order="C")
    tree = flat.flood(is_middle, rises=1 + STRAIT // (1 + room) ** 2, neighbors=afloat)
    labels = tree.sum_to_root(np.cumsum(is_middle) * is_middle)
    coast, rim = flat.count_around(is_dry), (flat.across(labels) != labels).sum(axis=0)
    seas: dict[str, list[Numbers]] = {"ocean": [], "sea": [], "gulf": []}
    for nodes in _grouped(labels):
        is_gulf = 100 * coast[nodes].sum() >= GULF_COAST * rim[nodes].sum()
        kind = "ocean" if len(nodes) >= SMALLEST_OCEAN else "gulf" if is_gulf else "sea"
        seas[kind].append(nodes)
    return seas
