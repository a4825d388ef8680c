"""Towns on good sites, and the fields that feed them."""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np

from tilewright.board import markers
from tilewright.board.markers import CASTLE
from tilewright.errors import InputError, count_of
from tilewright.generators.flat_grid import FlatGrid, Numbers, best_first, first_of_each
from tilewright.generators.world.cover import Cover, Geography, replace_cover
from tilewright.generators.world.roads import RoadCosts
from tilewright.grid import Flags
from tilewright.grid.hex_sides import SIDES
from tilewright.log import log
from tilewright.rng import Rng

LAND_PER_TOWN = 85
TOWNS_PER_COUNTRY = 2  # at least, if they fit
# No two towns lie within this many steps, however many are asked for.
CLOSEST = 2
SMALLEST_SETTLED = 9  # hexes of an island
# The score of a site for having each of these beside it, or for standing on it.
BESIDE = {"river": 30, "coast": 20, "lake": 24, "hills": 6}
ON = {"light_woods": -6, "forest": -22, "hills": -14, "sand": -26, "rocky": -26}
ON |= {"jungle": -26, "tundra": -30}
LUCK = 26
CAPITAL = "capital"  # in place of a setting
UNSTATED = -1

ROOM_FOR_A_CAPITAL = 4  # fertile neighbors, for its suburbs and fields
POOR_SOIL = ("hills", "marsh", "sand", "rocky", "tundra", "ice")
FIELD_CHANCES = (0.8, 0.2)  # one step from a town, and two
CAPITAL_FIELD_CHANCES = (0.95, 0.6)


class Town(NamedTuple):
    """`setting` is what it lies by, which its name may tell. `features` counts those things."""

    node: int
    setting: str
    fortification: int
    features: int

    @property
    def defense(self) -> int:
        return 1 + 2 * self.fortification + self.features


def place_towns(
    geography: Geography,
    cover: Cover,
    road_costs: RoadCosts,
    wanted: int | None,
    countries: int,
    rng: Rng,
) -> list[Town]:
    """The capital comes first. It stands on the largest landmass, unless a castle is drawn."""
    flat, sketch, land = geography.flat, geography.sketch, geography.land
    relief, rivers, cliffs = geography.relief, geography.rivers, geography.cliffs
    is_arable, is_fertile = _farmland(geography, cover)
    beside = {
        "river": flat.dilate(rivers.is_river) | rivers.is_watered,
        "lake": flat.dilate(land.is_lake),
        "coast": flat.dilate(land.is_sea),
        "hills": flat.dilate(cover["hills"]),
        "woods": flat.dilate(cover["forest"] | cover["jungle"]),
    }
    scores = flat.white_noise(rng, LUCK) + 2 * flat.count_around(land.is_dry)
    scores += sum(beside[feature] * points for feature, points in BESIDE.items())
    scores += sum(cover[terrain] * points for terrain, points in ON.items())
    # Peaks would hide a town, and the map's edge would cut it.
    is_unfit = flat.dilate(relief.is_peak | (cliffs > 0)) | flat.is_edge | ~flat.touches(is_arable)
    is_unfit |= cover["marsh"] | cover["ice"] | rivers.is_river | land.is_water
    is_unfit |= sketch.is_taken | sketch.is_hidden | sketch.is_blocked
    is_fit = _is_settleable(geography, road_costs) & ~is_unfit
    area, drawn = int((land.is_dry & ~cover["ice"]).sum()), _drawn_towns(geography)
    count = max(2, area // LAND_PER_TOWN, TOWNS_PER_COUNTRY * countries)
    sites = _sites(
        flat, best_first(scores, is_fit), drawn, area, count if wanted is None else wanted
    )
    if wanted is not None and len(sites) < wanted:
        raise InputError(
            f"This world is too small for {count_of(wanted, 'town')}: it has room for "
            f"{len(sites):,}. Ask for fewer towns, more rows and cols, or less water."
        )
    if wanted is None and not sites and not countries:
        log.warning("This world has no room for a town. Ask for more rows and cols, or less water.")

    sizes = np.bincount(road_costs.regions)
    room = np.minimum(flat.count_around(is_fertile), ROOM_FOR_A_CAPITAL)
    stated = sketch.numbers_or(markers.FORTIFICATION, np.full(flat.count, UNSTATED))

    def claim_to_be_capital(node: int) -> tuple[int, ...]:
        is_free = stated[node] == UNSTATED
        return stated[node] >= CASTLE, is_free, sizes[road_costs.regions[node]], room[node]

    towns: list[Town] = []
    for node in sorted(sites, key=claim_to_be_capital, reverse=True):
        features = [feature for feature, is_beside in beside.items() if is_beside[node]]
        fortification = rng.choice((0, 0, 1, 1, 2)) if towns else CASTLE
        if stated[node] != UNSTATED:
            fortification = int(stated[node])
        setting = _setting_of(features, rng) if towns else CAPITAL
        towns.append(Town(node, setting, fortification, len(features)))
    return towns


def _drawn_towns(geography: Geography) -> list[int]:
    """The hexes with a town's marker or name, and the middle of any other group of houses."""
    flat, sketch = geography.flat, geography.sketch
    if not sketch.is_town.any():
        return []
    is_center = flat.flags(list(sketch.texts(markers.NAME)))
    is_center[list(map(flat.node, sketch.public.markers.get(markers.TOWN_MARKER, ())))] = True
    is_center &= sketch.is_town
    groups = flat.regions(sketch.is_town)
    has_no_center = sketch.is_town & ~np.isin(groups, groups[is_center])
    has_place = flat.flags([flat.node(each.cell) for each in sketch.public.places])
    ranked = best_first(has_place * (SIDES + 1) + flat.count_around(sketch.is_town), has_no_center)
    is_center[first_of_each(groups, ranked)] = True
    towns: list[int] = np.flatnonzero(is_center).tolist()
    return towns


def _is_settleable(geography: Geography, road_costs: RoadCosts) -> Flags:
    """The largest part of each landmass that roads can join up. A drawn barrier parts one."""
    flat, sketch, land = geography.flat, geography.sketch, geography.land
    sizes = np.bincount(road_costs.regions)
    regions, firsts = np.unique(road_costs.regions, return_index=True)
    landmasses = flat.regions(land.is_dry & ~sketch.is_blocked)[firsts]
    largest: dict[int, int] = {}
    for region, landmass in zip(regions.tolist(), landmasses.tolist(), strict=True):
        if region and sizes[region] >= SMALLEST_SETTLED:
            rival = largest.setdefault(landmass, region)
            largest[landmass] = region if sizes[region] > sizes[rival] else rival
    return np.isin(road_costs.regions, list(largest.values()))


def _sites(
    flat: FlatGrid, candidates: Numbers, drawn: list[int], area: int, count: int
) -> list[int]:
    """The drawn sites, and the best others up to `count`, as far apart as their number allows."""
    missing = min(max(0, count - len(drawn)), flat.count)
    spacing = max(CLOSEST, math.isqrt(area // max(1, count)) * 3 // 4)
    while True:
        sites = list(islice(flat.space_out(candidates, spacing, drawn), missing))
        if len(sites) == missing or spacing == CLOSEST:
            return drawn + sites
        spacing = max(CLOSEST, spacing * 7 // 8)


def _setting_of(features: list[str], rng: Rng) -> str:
    if "river" in features and "coast" in features:
        features = ["estuary", "coast"]
    return rng.choice([*features, *features, "plain"])


def add_streets_and_fields(geography: Geography, towns: list[Town], cover: Cover, rng: Rng) -> None:
    """Lay each town's streets and fields over the wild cover."""
    flat, sketch = geography.flat, geography.sketch
    is_arable, is_fertile = _farmland(geography, cover)
    streets = [town.node for town in towns]
    fields = []
    for town in towns:
        is_capital = town is towns[0]
        around = flat.around(town.node)
        near = [node for node in around if is_fertile[node]]
        # Where all the soil is poor, the town still gets one field.
        fields += (near or [node for node in around if is_arable[node]])[:1]
        if is_capital:
            streets += _suburbs(flat, town.node, near[1:])
        inner, outer = CAPITAL_FIELD_CHANCES if is_capital else FIELD_CHANCES
        plowed = [node for node in near if rng.chance(inner)]
        beyond = sorted({other for node in plowed for other in flat.around(node)})
        fields += plowed + [node for node in beyond if is_fertile[node] and rng.chance(outer)]
    replace_cover(cover, "croplands", flat.flags(fields) & ~cover["tundra"] & ~cover["ice"])
    is_unbuildable = (
        sketch.areas_like("urban") | geography.land.is_water | sketch.is_peak | sketch.is_hidden
    )
    replace_cover(cover, "urban", flat.flags(streets) & ~is_unbuildable)


def _farmland(geography: Geography, cover: Cover) -> tuple[Flags, Flags]:
    """The hexes that can be plowed, and those of them with good soil."""
    sketch, land, relief = geography.sketch, geography.land, geography.relief
    rivers, cliffs = geography.rivers, geography.cliffs
    is_arable = ~(land.is_water | relief.is_peak | rivers.is_river | (cliffs > 0))
    is_arable &= ~(sketch.is_taken | sketch.is_blocked | sketch.is_peak)
    is_poor = np.any([cover[terrain] for terrain in POOR_SOIL], axis=0)
    # What was drawn gives way only to a town's one field.
    return is_arable, is_arable & ~is_poor & ~sketch.is_painted


def _suburbs(flat: FlatGrid, capital: int, near: list[int]) -> list[int]:
    """Two neighbors that also touch each other, if there are any, so that the city is compact."""
    for node in near:
        beside = int(flat.neighbors[capital, (flat.side_toward(capital, node) + 1) % SIDES])
        if beside in near:
            return [node, beside]
    return near[:1]
