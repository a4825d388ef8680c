"""Drainage. Every hex is given a way down to the sea or the map's edge, and rivers follow it."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tilewright.generators.places import Flags
from tilewright.generators.world.chart import Chart, Flood, Numbers, best_first
from tilewright.generators.world.climate import Climate
from tilewright.generators.world.land import Land
from tilewright.generators.world.relief import Relief
from tilewright.grid.grid import NOWHERE
from tilewright.grid.hex_sides import SIDES
from tilewright.rng import Rng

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


class Rivers(NamedTuple):
    """`links` holds each river hex's mask. `height` never rises along a river."""

    height: Numbers
    links: Numbers
    is_super: Flags

    @property
    def is_river(self) -> Flags:
        return self.links > 0


def drain(chart: Chart, land: Land, relief: Relief, climate: Climate, rng: Rng) -> Rivers:
    rises = (1 + chart.dice(rng, STEEPEST_FILL)) * land.is_dry
    outlets = land.is_sea | (chart.is_edge & land.is_dry)
    drainage = chart.flood(outlets, floors=relief.ground, rises=rises)
    rain = (climate.moisture + relief.uplift // METERS_PER_POINT_OF_RAIN) * ~land.is_sea
    courses = _courses(chart, land, relief, drainage, drainage.gathered(rain))
    links = np.zeros(chart.count, np.int64)
    for course in courses:
        _link(chart, course, links)
    links *= land.is_dry
    springs = drainage.gathered(chart.flags([course[0] for course in courses]))
    is_super = (links > 0) & (springs > 1) & (drainage.gathered(links > 0) >= SUPER_RIVER_LENGTH)
    # A lake that the map's edge cuts off from all land is never reached, and lies at 0.
    height = np.where(chart.flags(drainage.order), drainage.levels, 0)
    return Rivers(height, links, is_super)


def _courses(
    chart: Chart, land: Land, relief: Relief, drainage: Flood, flow: Numbers
) -> list[list[int]]:
    """The longest first, each from its spring to the sea, another river, or `NOWHERE`."""
    is_barred = drainage.inherited(relief.is_peak | relief.is_plateau) > 0
    may_spring = land.is_dry & ~is_barred & (flow >= RAIN_AT_A_SPRING)
    may_spring &= ~chart.grown(land.is_water | chart.is_edge)
    downstream, is_sea = drainage.parents.tolist(), land.is_sea.tolist()
    is_taken, is_bank, is_crowded = (np.zeros(chart.count, bool) for _ in range(3))
    courses = []
    for spring in best_first(drainage.inherited(land.is_dry), may_spring).tolist():
        if is_crowded[spring]:
            continue
        course = [spring]
        while (place := course[-1]) != NOWHERE and not (is_sea[place] or is_taken[place]):
            course.append(downstream[place])
        stretch, end = course[:-1], course[-1]
        on_land = [place for place in stretch if not land.is_water[place]]
        is_tributary = end != NOWHERE and is_taken[end]
        # A river that ran beside another without joining it would look like a mistake.
        if is_bank[on_land[:-1]].any() or flow[stretch[-1]] < RAIN_AT_A_MOUTH:
            continue
        if _first_reach(stretch, land) >= (SHORTEST_TRIBUTARY if is_tributary else SHORTEST_RIVER):
            courses.append(course)
            is_taken[stretch] = True
            for place in on_land:
                is_bank[chart.around(place)] = True
                is_crowded[chart.nearby(place, SPRING_SPACING)] = True
    return courses


def _first_reach(stretch: list[int], land: Land) -> int:
    """The hexes before the first lake."""
    return next((step for step, place in enumerate(stretch) if land.is_water[place]), len(stretch))


def _link(chart: Chart, course: list[int], links: Numbers) -> None:
    for place, below in pairwise(course):
        if below == NOWHERE:
            links[place] |= 1 << _way_off_map(chart, place, int(links[place]))
        else:
            links[place] |= 1 << chart.side_toward(place, below)
            links[below] |= 1 << chart.side_toward(below, place)


def _way_off_map(chart: Chart, place: int, inflow: int) -> int:
    """Of the sides that lead off the map, the one most nearly straight on."""
    entry = inflow.bit_length() - 1
    ways = [side for side in range(SIDES) if chart.neighbors[place, side] == NOWHERE]
    return min(ways, key=lambda side: abs((side - entry) % SIDES - SIDES // 2))
