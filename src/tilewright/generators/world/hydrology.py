"""A world's climate, and the rivers that its rain feeds."""

from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from tilewright.generators.flat_grid import (
    ONE,
    STEP,
    FlatGrid,
    Numbers,
    SearchTree,
    best_first,
    ranks,
)
from tilewright.generators.world.land import Land
from tilewright.generators.world.relief import Relief
from tilewright.grid import Flags
from tilewright.grid.grid import NOWHERE
from tilewright.grid.hex_sides import SIDES
from tilewright.rng import Rng

# The air's humidity, out of `ONE`, and how it changes with each hex that it crosses.
GAIN_OVER_WATER = 110
GAIN_OVER_LAND = 14
METERS_TO_DRY_AIR = 4200

WEATHER_LENGTH = 8 * STEP
# Whole worlds are up to this much wetter or drier, in points of moisture, and warmer or colder.
WETTER_BY = 5
WARMER_BY = 3
# Degrees Celsius at sea level.
NORTH, SOUTH = 5, 20
METERS_PER_DEGREE = 170


class Climate(NamedTuple):
    moisture: Numbers
    temperature: Numbers


def make_climate(flat: FlatGrid, land: Land, relief: Relief, wind: str, rng: Rng) -> Climate:
    """The wind gains moisture over water and loses it over mountains, leaving a rain shadow."""
    humidity = flat.blur(_humidity(flat, land, relief, wind), 2)
    rain = humidity + flat.noise(rng, WEATHER_LENGTH, 3) // 8
    moisture = ranks(rain, land.is_dry) * 100 // ONE + rng.between(-WETTER_BY, WETTER_BY)
    (_, ys), (_, height) = flat.centers, flat.extent
    thousandths = (
        (NORTH + rng.between(-WARMER_BY, WARMER_BY)) * ONE
        + ys * (SOUTH - NORTH) * ONE // height
        - relief.ground * ONE // METERS_PER_DEGREE
        + flat.noise(rng, WEATHER_LENGTH)
    )
    return Climate(np.where(land.is_water, 100, np.clip(moisture, 0, 100)), thousandths // ONE)


def _humidity(flat: FlatGrid, land: Land, relief: Relief, wind: str) -> Numbers:
    def along_wind(values: Numbers) -> Numbers:
        """A view whose first axis runs downwind."""
        plane = flat.plane(values).T if wind in ("west", "east") else flat.plane(values)
        return plane if wind in ("west", "north") else plane[::-1]

    humidity = np.zeros(flat.count, np.int64)
    gains = along_wind(np.where(land.is_water, GAIN_OVER_WATER, GAIN_OVER_LAND))
    air = np.full(gains.shape[1], ONE, np.int64)
    lanes, uplifts = along_wind(humidity), along_wind(relief.uplift)
    for lane, gain, uplift in zip(lanes, gains, uplifts, strict=True):
        lane[:] = air
        air += (ONE - air) * gain // ONE - air * uplift // METERS_TO_DRY_AIR
        air[1:-1] = (air[:-2] + 4 * air[1:-1] + air[2:]) // 6
    return humidity


# Rivers

# Meters. Across a filled hollow the ground rises by chance, so that rivers wander.
STEEPEST_FILL = 6
# Rain is counted in points of moisture, with more on high ground.
METERS_PER_POINT_OF_RAIN = 12
RAIN_AT_A_SPRING = 130
RAIN_AT_A_MOUTH = 650
SHORTEST_RIVER = 5
SHORTEST_TRIBUTARY = 4
# No spring lies within this many steps of another river.
SPRING_SPACING = 2
# A river swells once it has gathered this many hexes of river, from more than one spring.
SUPER_RIVER_LENGTH = 19


class RiverNetwork(NamedTuple):
    """`links` holds each river hex's mask. `height` never rises along a river."""

    height: Numbers
    links: Numbers
    is_super: Flags

    @property
    def is_river(self) -> Flags:
        return self.links > 0


def make_rivers(
    flat: FlatGrid, land: Land, relief: Relief, climate: Climate, rng: Rng
) -> RiverNetwork:
    """A priority flood gives each hex a way down to the sea or the edge. Rivers follow it."""
    rises = (1 + flat.white_noise(rng, STEEPEST_FILL)) * land.is_dry
    outlets = land.is_sea | (flat.is_edge & land.is_dry)
    drainage = flat.flood(outlets, floors=relief.ground, rises=rises)
    rain = (climate.moisture + relief.uplift // METERS_PER_POINT_OF_RAIN) * ~land.is_sea
    courses = _courses(flat, land, relief, drainage, drainage.sum_subtrees(rain))
    links = _links(flat, courses, drainage) * land.is_dry
    springs = drainage.sum_subtrees(flat.flags([course[0] for course in courses]))
    length_upstream = drainage.sum_subtrees(links > 0)
    is_super = (links > 0) & (springs > 1) & (length_upstream >= SUPER_RIVER_LENGTH)
    # A lake that the map's edge cuts off from all land is never reached, and lies at 0.
    height = np.where(flat.flags(drainage.order), drainage.distances, 0)
    return RiverNetwork(height, links, is_super)


def _courses(
    flat: FlatGrid, land: Land, relief: Relief, drainage: SearchTree, flow: Numbers
) -> list[list[int]]:
    """The longest first, each from its spring to the sea, another river, or `NOWHERE`."""
    is_barred = drainage.sum_to_root(relief.is_peak | relief.is_plateau) > 0
    may_spring = land.is_dry & ~is_barred & (flow >= RAIN_AT_A_SPRING)
    may_spring &= ~flat.dilate(land.is_water | flat.is_edge)
    springs = best_first(drainage.sum_to_root(land.is_dry), may_spring)
    is_end, is_crowded = land.is_sea.copy(), np.zeros(flat.count, bool)
    # One item is read much faster from an array's buffer than from the array.
    downstream, ends, crowded = drainage.parents.data, is_end.data, is_crowded.data
    lakes = set(np.flatnonzero(land.is_lake).tolist())
    banks: set[int] = set()
    # No course through these nodes is allowed until the node that each waits for is a river, as
    # it would pass a bank and go on. Remembering that spares many springs the same long walk.
    waits_for: dict[int, int] = {}
    courses = []
    for spring in springs.tolist():
        if crowded[spring]:
            continue
        stretch, end = [], spring
        while end != NOWHERE and not ends[end] and (end not in waits_for or ends[waits_for[end]]):
            stretch.append(end)
            end = downstream[end]
        if end != NOWHERE and not ends[end]:
            continue
        is_tributary = end != NOWHERE and not land.is_sea[end]
        shortest = SHORTEST_TRIBUTARY if is_tributary else SHORTEST_RIVER
        if len(stretch) < shortest or flow[stretch[-1]] < RAIN_AT_A_MOUTH:
            continue
        if not lakes.isdisjoint(stretch[:shortest]):
            continue
        on_land = list(filterfalse(lakes.__contains__, stretch))
        # A river that ran beside another without joining it would look like a mistake.
        if not banks.isdisjoint(on_land[:-1]):
            below_bank = 1 + next(index for index, node in enumerate(on_land) if node in banks)
            waits_for.update(dict.fromkeys(on_land[:below_bank], on_land[below_bank]))
            continue
        courses.append([*stretch, end])
        is_end[stretch] = True
        banks.update(flat.within(on_land, 1).tolist())
        is_crowded[flat.within(on_land, SPRING_SPACING)] = True
    return courses


def _links(flat: FlatGrid, courses: list[list[int]], drainage: SearchTree) -> Numbers:
    links = np.zeros(flat.count, np.int64)
    nodes = np.array([node for course in courses for node in course[:-1]], np.int64)
    nodes = nodes[drainage.parents[nodes] != NOWHERE]
    below = drainage.parents[nodes]
    sides = (flat.neighbors[nodes] == below[:, None]).argmax(axis=1)
    links[nodes] = 1 << sides
    np.bitwise_or.at(links, below, 1 << (sides + SIDES // 2) % SIDES)
    for *_, above, last, end in courses:
        if end == NOWHERE:
            links[last] |= 1 << _way_off_map(flat, last, flat.side_toward(last, above))
    return links


def _way_off_map(flat: FlatGrid, node: int, entry: int) -> int:
    """Of the sides that lead off the map, the one most nearly straight on."""
    ways = [side for side in range(SIDES) if flat.neighbors[node, side] == NOWHERE]
    return min(ways, key=lambda side: abs((side - entry) % SIDES - SIDES // 2))
