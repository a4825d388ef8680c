"""Towns on good sites, their names, and the fields that feed them."""

import math
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from tilewright.board.markers import CASTLE
from tilewright.errors import InputError, count_of
from tilewright.generators.flat_grid import FlatGrid, Numbers, best_first
from tilewright.generators.world.cover import Cover, Geography, replace_cover
from tilewright.generators.world.land import Land
from tilewright.generators.world.roads import RoadCosts
from tilewright.grid import Flags
from tilewright.grid.hex_sides import SIDES
from tilewright.log import log
from tilewright.rng import Rng

LAND_PER_TOWN = 85
# No two towns lie within this many steps, however many are asked for.
CLOSEST = 2
SMALLEST_SETTLED = 9  # hexes of an island
# The score of a site for having each of these beside it, or for standing on it.
BESIDE = {"river": 30, "coast": 20, "lake": 24, "hills": 6}
ON = {"light_woods": -6, "forest": -22, "hills": -14, "sand": -26, "rocky": -26}
LUCK = 26

ROOM_FOR_A_CAPITAL = 4  # fertile neighbors, for its suburbs and fields
POOR_SOIL = ("hills", "marsh", "sand", "rocky")
FIELD_CHANCES = (0.8, 0.2)  # one step from a town, and two
CAPITAL_FIELD_CHANCES = (0.95, 0.6)


class Town(NamedTuple):
    node: int
    name: str
    fortification: int
    defense: int


def place_towns(
    geography: Geography, cover: Cover, road_costs: RoadCosts, wanted: int | None, rng: Rng
) -> list[Town]:
    """The capital comes first. It stands on the largest landmass."""
    flat, land, _, _, rivers, cliffs = geography
    is_arable, is_fertile = _farmland(geography, cover)
    beside = {
        "river": flat.dilate(rivers.is_river),
        "lake": flat.dilate(land.is_lake),
        "coast": flat.dilate(land.is_sea),
        "hills": flat.dilate(cover["hills"]),
        "woods": flat.dilate(cover["forest"]),
    }
    scores = flat.white_noise(rng, LUCK) + 2 * flat.count_around(land.is_dry)
    scores += sum(beside[feature] * points for feature, points in BESIDE.items())
    scores += sum(cover[terrain] * points for terrain, points in ON.items())
    # Peaks would hide a town, and the map's edge would cut it.
    is_unfit = flat.dilate(cover["mountains"] | cover["alpine"] | (cliffs > 0)) | flat.is_edge
    is_unfit |= ~flat.touches(is_arable)
    is_fit = _is_settleable(flat, land, road_costs) & ~(is_unfit | cover["marsh"] | rivers.is_river)
    sites = _sites(flat, best_first(scores, is_fit), int(land.is_dry.sum()), wanted)
    sizes = np.bincount(road_costs.regions)
    room = np.minimum(flat.count_around(is_fertile), ROOM_FOR_A_CAPITAL)
    sites.sort(key=lambda node: (-sizes[road_costs.regions[node]], -room[node]))

    namer = TownNamer(rng.stage("names"))
    towns: list[Town] = []
    for node in sites:
        features = [feature for feature, is_beside in beside.items() if is_beside[node]]
        fortification = rng.choice((0, 0, 1, 1, 2)) if towns else CASTLE
        name = namer.name(_kind_of_site(features, rng) if towns else "capital")
        towns.append(Town(node, name, fortification, 1 + 2 * fortification + len(features)))
    return towns


def _is_settleable(flat: FlatGrid, land: Land, road_costs: RoadCosts) -> Flags:
    """The largest part of each landmass that roads can join up."""
    sizes = np.bincount(road_costs.regions)
    regions, firsts = np.unique(road_costs.regions, return_index=True)
    landmasses = flat.regions(land.is_dry)[firsts]
    largest: dict[int, int] = {}
    for region, landmass in zip(regions.tolist(), landmasses.tolist(), strict=True):
        if region and sizes[region] >= SMALLEST_SETTLED:
            rival = largest.setdefault(landmass, region)
            largest[landmass] = region if sizes[region] > sizes[rival] else rival
    return np.isin(road_costs.regions, list(largest.values()))


def _sites(flat: FlatGrid, candidates: Numbers, land_area: int, wanted: int | None) -> list[int]:
    """The best sites, as far apart as their number allows."""
    count = max(2, land_area // LAND_PER_TOWN) if wanted is None else wanted
    spacing = max(CLOSEST, math.isqrt(land_area // max(1, count)) * 3 // 4)
    while True:
        sites = list(islice(flat.space_out(candidates, spacing), min(count, flat.count)))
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


def add_streets_and_fields(geography: Geography, towns: list[Town], cover: Cover, rng: Rng) -> None:
    """Lay each town's streets and fields over the wild cover."""
    flat = geography.flat
    is_arable, is_fertile = _farmland(geography, cover)
    streets = [town.node for town in towns]
    fields = []
    for town in towns:
        is_capital = town is towns[0]
        around = flat.around(town.node)
        near = [node for node in around if is_fertile[node]]
        # Where all the soil is poor, the town still gets one field.
        fields.append((near or [node for node in around if is_arable[node]])[0])
        if is_capital:
            streets += _suburbs(flat, town.node, near[1:])
        inner, outer = CAPITAL_FIELD_CHANCES if is_capital else FIELD_CHANCES
        plowed = [node for node in near if rng.chance(inner)]
        beyond = sorted({other for node in plowed for other in flat.around(node)})
        fields += plowed + [node for node in beyond if is_fertile[node] and rng.chance(outer)]
    replace_cover(cover, "croplands", flat.flags(fields))
    replace_cover(cover, "urban", flat.flags(streets))


def _farmland(geography: Geography, cover: Cover) -> tuple[Flags, Flags]:
    """The hexes that can be plowed, and those of them with good soil."""
    is_peak = cover["mountains"] | cover["alpine"]
    is_arable = ~(cover["water"] | is_peak | geography.rivers.is_river | (geography.cliffs > 0))
    return is_arable, is_arable & ~np.any([cover[terrain] for terrain in POOR_SOIL], axis=0)


def _suburbs(flat: FlatGrid, capital: int, near: list[int]) -> list[int]:
    """Two neighbors that also touch each other, if there are any, so that the city is compact."""
    for node in near:
        beside = int(flat.neighbors[capital, (flat.side_toward(capital, node) + 1) % SIDES])
        if beside in near:
            return [node, beside]
    return near[:1]


# Names, in the manner of English place names

BEGINNINGS = (
    "Alder Amber Apple Ash Aspen Badger Barley Beacon Bell Birch Black Bracken Bram Briar Bright "
    "Broad Brock Candle Chalk Cinder Clay Clover Cold Copper Crane Crow Dun Elder Elm Ember Fair "
    "Falcon Fallow Fern Flint Fox Glen Gold Gorse Green Grey Hare Hart Haw Hazel Heather Heron "
    "Holly Honey Iron Ivy Kings Lark Linden Long Maple Marl Merry Mill Mist Moss Nettle Oak Otter "
    "Pen Queens Raven Red Rook Rose Rowan Rush Rye Sedge Silver Slate Sorrel Stag Stone Swan Tan "
    "Thistle Thorn Wheat White Willow Winter Wolf Wren Yarrow"
)
ENDINGS = {
    "capital": "castle court crown gard hall keep",
    "coast": "bay cove haven ness port quay sands strand wick",
    "estuary": "fleet haven mouth port",
    "lake": "mere pool tarn water",
    "river": "bank beck bourne bridge brook ford weir",
    "hills": "cliff combe crag dale fell ridge watch",
    "woods": "den glade grove holt hurst shaw wood",
    "plain": "bury by cross field gate ham ley march stead stow thorpe ton well worth",
}
# For worlds with more towns than there are plain names.
QUALIFIERS = "East Great High Little Lower New North Old South Upper West"
TRIES = 12


class TownNamer:
    """Gives no name twice, and no beginning twice until all have been used."""

    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self._beginnings: list[str] = []
        self._given: set[str] = set()

    def name(self, site: str) -> str:
        attempt = 0
        while (name := self._invent(site, attempt)) in self._given:
            attempt += 1
        self._given.add(name)
        return name

    def _invent(self, site: str, attempt: int) -> str:
        rng = self._rng
        self._beginnings = self._beginnings or rng.shuffled(BEGINNINGS.split())
        beginning = self._beginnings.pop()
        kind = site if attempt < 2 * TRIES else rng.choice(list(ENDINGS))
        name = beginning + rng.choice(_endings_after(beginning, kind))
        if attempt >= TRIES:
            name = f"{rng.choice(QUALIFIERS.split())} {name}"
        return name if attempt < 3 * TRIES else f"{name} {len(self._given)}"


@cache
def _endings_after(beginning: str, kind: str) -> tuple[str, ...]:
    return tuple(ending for ending in ENDINGS[kind].split() if _reads_well(beginning, ending))


def _reads_well(beginning: str, ending: str) -> bool:
    """A doubled letter at the joint is hard to read, and a repeated word is silly."""
    return ending[0] != beginning[-1] and ending[:3] != beginning[:3].lower()
