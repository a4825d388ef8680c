"""Towns on good sites, and the fields that feed them."""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np

from tilewright.board.markers import CASTLE
from tilewright.errors import InputError, count_of
from tilewright.generators.places import Flags
from tilewright.generators.world.chart import Chart, Numbers, best_first
from tilewright.generators.world.cover import Cover, replace_cover
from tilewright.generators.world.going import Going
from tilewright.generators.world.land import Land
from tilewright.generators.world.names import Namer
from tilewright.generators.world.rivers import Rivers
from tilewright.grid.hex_sides import SIDES
from tilewright.log import log
from tilewright.rng import Rng

LAND_PER_TOWN = 85
# No two towns lie within this many steps, however many are asked for.
CLOSEST = 2
SMALLEST_SETTLED = 9  # hexes of an island
# What a site is worth for having each of these beside it, or for standing on it.
BESIDE = {"river": 30, "coast": 20, "lake": 24, "hills": 6}
ON = {"light_woods": -6, "forest": -22, "hills": -14, "sand": -26, "rocky": -26}
LUCK = 26

ROOM_FOR_A_CAPITAL = 4  # fertile neighbors, for its suburbs and fields
POOR_SOIL = ("hills", "marsh", "sand", "rocky")
FIELD_CHANCES = (0.8, 0.2)  # one step from a town, and two
CAPITAL_FIELD_CHANCES = (0.95, 0.6)


class Town(NamedTuple):
    place: int
    name: str
    fortification: int
    defense: int


def found_towns(
    chart: Chart,
    land: Land,
    cover: Cover,
    rivers: Rivers,
    going: Going,
    cliffs: Numbers,
    wanted: int | None,
    rng: Rng,
) -> list[Town]:
    """The capital comes first. It stands on the largest landmass."""
    beside = {
        "river": chart.grown(rivers.is_river),
        "lake": chart.grown(land.is_lake),
        "coast": chart.grown(land.is_sea),
        "hills": chart.grown(cover["hills"]),
        "woods": chart.grown(cover["forest"]),
    }
    worth = chart.dice(rng, LUCK) + 2 * chart.count_around(land.is_dry)
    worth += sum(beside[feature] * points for feature, points in BESIDE.items())
    worth += sum(cover[terrain] * points for terrain, points in ON.items())
    # Peaks would hide a town, and the map's edge would cut it.
    is_unfit = chart.grown(cover["mountains"] | cover["alpine"] | (cliffs > 0)) | chart.is_edge
    is_unfit |= chart.count_around(_is_arable(cover, rivers, cliffs)) == 0
    is_fit = _is_settled(chart, land, going) & ~(is_unfit | cover["marsh"] | rivers.is_river)
    sites = _sites(chart, best_first(worth, is_fit), int(land.is_dry.sum()), wanted)
    sizes = np.bincount(going.regions)
    room = np.minimum(chart.count_around(_is_fertile(cover, rivers, cliffs)), ROOM_FOR_A_CAPITAL)
    sites.sort(key=lambda place: (-sizes[going.regions[place]], -room[place]))

    namer = Namer(rng.stage("names"))
    towns: list[Town] = []
    for place in sites:
        features = [feature for feature, is_beside in beside.items() if is_beside[place]]
        fortification = rng.choice((0, 0, 1, 1, 2)) if towns else CASTLE
        name = namer.name(_kind_of_site(features, rng) if towns else "capital")
        towns.append(Town(place, name, fortification, 1 + 2 * fortification + len(features)))
    return towns


def _is_settled(chart: Chart, land: Land, going: Going) -> Flags:
    """The largest part of each landmass that roads can join up."""
    sizes = np.bincount(going.regions)
    regions, firsts = np.unique(going.regions, return_index=True)
    landmasses = chart.regions(land.is_dry)[firsts]
    largest: dict[int, int] = {}
    for region, landmass in zip(regions.tolist(), landmasses.tolist(), strict=True):
        if region and sizes[region] >= SMALLEST_SETTLED:
            rival = largest.setdefault(landmass, region)
            largest[landmass] = region if sizes[region] > sizes[rival] else rival
    return np.isin(going.regions, list(largest.values()))


def _sites(chart: Chart, candidates: Numbers, land_area: int, wanted: int | None) -> list[int]:
    """The best sites, as far apart as their number allows."""
    count = max(2, land_area // LAND_PER_TOWN) if wanted is None else wanted
    spacing = max(CLOSEST, math.isqrt(land_area // max(1, count)) * 3 // 4)
    while True:
        sites = list(islice(chart.spaced_out(candidates, spacing), count))
        if len(sites) == count or spacing == CLOSEST:
            break
        spacing = max(CLOSEST, spacing * 7 // 8)
    if wanted is not None and len(sites) < wanted:
        raise InputError(
            f"This world is too small for {count_of(wanted, 'town')}: it has room for "
            f"{len(sites):,}. Ask for fewer towns, more rows and cols, or less water."
        )
    if count and not sites:
        log.warning("This world has no room for a town. Ask for more rows and cols, or less water.")
    return sites


def _kind_of_site(features: list[str], rng: Rng) -> str:
    if "river" in features and "coast" in features:
        features = ["estuary", "coast"]
    return rng.choice([*features, *features, "plain"])


def build_and_plow(
    chart: Chart, towns: list[Town], cover: Cover, rivers: Rivers, cliffs: Numbers, rng: Rng
) -> None:
    """Lay each town's streets and fields over the wild cover."""
    is_arable, is_fertile = _is_arable(cover, rivers, cliffs), _is_fertile(cover, rivers, cliffs)
    streets = [town.place for town in towns]
    fields = []
    for town in towns:
        is_capital = town is towns[0]
        around = chart.around(town.place)
        near = [place for place in around if is_fertile[place]]
        # Where all the soil is poor, one field is still wrung from it.
        fields.append((near or [place for place in around if is_arable[place]])[0])
        if is_capital:
            streets += _suburbs(chart, town.place, near[1:])
        inner, outer = CAPITAL_FIELD_CHANCES if is_capital else FIELD_CHANCES
        plowed = [place for place in near if rng.chance(inner)]
        beyond = sorted({other for place in plowed for other in chart.around(place)})
        fields += plowed + [place for place in beyond if is_fertile[place] and rng.chance(outer)]
    replace_cover(cover, "croplands", chart.flags(fields))
    replace_cover(cover, "urban", chart.flags(streets))


def _is_arable(cover: Cover, rivers: Rivers, cliffs: Numbers) -> Flags:
    is_peak = cover["mountains"] | cover["alpine"]
    return ~(cover["water"] | is_peak | rivers.is_river | (cliffs > 0))


def _is_fertile(cover: Cover, rivers: Rivers, cliffs: Numbers) -> Flags:
    is_poor: Flags = np.any([cover[terrain] for terrain in POOR_SOIL], axis=0)
    return _is_arable(cover, rivers, cliffs) & ~is_poor


def _suburbs(chart: Chart, capital: int, near: list[int]) -> list[int]:
    """Two neighbors that also touch each other, if there are any, so that the city is compact."""
    for place in near:
        beside = int(chart.neighbors[capital, (chart.side_toward(capital, place) + 1) % SIDES])
        if beside in near:
            return [place, beside]
    return near[:1]
