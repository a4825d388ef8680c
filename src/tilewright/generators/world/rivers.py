"""A world's rivers, through the centers of hexes or along their sides."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tilewright.board.terrain import ROAD, SIDE_RIVER
from tilewright.generators.flat_grid import FAR, FlatGrid, Numbers, SearchTree
from tilewright.generators.world.climate import Climate
from tilewright.generators.world.corners import Corners
from tilewright.generators.world.drainage import (
    SHORTEST_STREAM,
    Basin,
    Courses,
    drain,
    links_along,
    main_streams,
)
from tilewright.generators.world.land import Land
from tilewright.generators.world.relief import Relief
from tilewright.generators.world.sketch import Sketch
from tilewright.grid import Flags
from tilewright.grid.grid import NOWHERE
from tilewright.grid.hex_sides import SIDES
from tilewright.rng import Rng

# Meters. Across a filled hollow the ground rises by chance, so that rivers wander.
STEEPEST_FILL = 6
# High ground gets more rain.
METERS_PER_POINT_OF_RAIN = 12
# A river swells once it has gathered this many hexes of river, from more than one spring.
SUPER_RIVER_LENGTH = 19
# Meters. A drawn river lies in a valley, and what else is drawn stands a little above the water.
DRAWN_VALLEY, DRAWN_BANK = 40, 25
# Below this many hexes, a planet's continents are too narrow for rivers of the usual length.
SMALL_PLANET, SMALL_PLANETS_RAIN = 3000, 2
CORNERS_PER_HEX = 2
# A bank lies this far below its corner, so that a river falls where it leaves a level lake.
BANK_DEPTH = 1
LINES = ("river", "super_river")


class RiverNetwork(NamedTuple):
    """`links` holds the masks of rivers through hexes, and `sides` of those along their sides.

    `height` never rises along a river. `main_streams` finds the hexes of each one's longest way.
    """

    height: Numbers
    links: Numbers
    is_super: Flags
    sides: Numbers
    main_streams: Callable[[], Courses]

    @property
    def is_river(self) -> Flags:
        return self.links > 0

    @property
    def is_watered(self) -> Flags:
        """The hexes that a river runs through or along."""
        return (self.links | self.sides) > 0


def make_rivers(
    flat: FlatGrid,
    land: Land,
    relief: Relief,
    climate: Climate,
    sketch: Sketch,
    course: str | None,
    rng: Rng,
) -> RiverNetwork:
    """With no `course` they run as the sketch's do. They keep clear of any of the other kind."""
    links, sides = sketch.links(*LINES) * land.is_dry, sketch.sides(SIDE_RIVER)
    is_valley, roads = (links | sides) > 0, sketch.links(ROAD, "rail")
    ground = relief.ground + ((roads > 0) | sketch.is_taken) * DRAWN_BANK
    valley = np.maximum(1, relief.ground - relief.uplift - DRAWN_VALLEY)
    ground = (
        np.select([sketch.has_height, is_valley], [relief.ground, valley], ground) * land.is_dry
    )
    rain = climate.moisture + relief.uplift // METERS_PER_POINT_OF_RAIN
    is_barred = relief.is_peak | relief.is_plateau | sketch.is_blocked
    is_barred = (is_barred | climate.is_icy | sketch.areas_like("ice")) & land.is_dry
    basin = Basin(flat, land, ground, rain, is_barred, closed=sketch.fences, drawn=links)
    if flat.grid.wraps_cols and flat.count < SMALL_PLANET:
        basin = basin._replace(rain=rain * SMALL_PLANETS_RAIN, shortest=SHORTEST_STREAM)
    if course == "sides" or (course is None and sides.any()):
        basin = basin._replace(is_barred=is_barred | (links > 0), drawn=sides)
        height, sides, streams = _along_sides(flat, basin, rng)
        return RiverNetwork(height, links, sketch.links("super_river") > 0, sides, streams)
    is_barred = is_barred | (sketch.is_taken | (sides > 0)) & land.is_dry
    basin = basin._replace(is_barred=is_barred, closed=basin.closed | roads)
    return _through_centers(flat, basin, sketch, rng)._replace(sides=sides)


def _nodes_of(courses: Courses) -> list[int]:
    return [node for course in courses for node in course[:-1]]


def _levels(drainage: SearchTree, ground: Numbers) -> Numbers:
    """A lake that the map's edge cuts off from all land is never reached."""
    return np.where(drainage.distances < FAR, drainage.distances, ground)


def _through_centers(flat: FlatGrid, basin: Basin, sketch: Sketch, rng: Rng) -> RiverNetwork:
    drainage, courses = drain(basin, 1 + flat.white_noise(rng, STEEPEST_FILL))
    is_course = flat.flags(_nodes_of(courses))
    links = (links_along(flat, drainage, is_course) | basin.drawn) * basin.land.is_dry
    for *above, last, end in courses:
        if end == NOWHERE and above:
            links[last] |= 1 << _way_off_map(flat, last, flat.side_toward(last, above[-1]))
    springs = drainage.sum_subtrees(flat.flags([course[0] for course in courses]))
    has_swollen = (springs > 1) & (drainage.sum_subtrees(links > 0) >= SUPER_RIVER_LENGTH)
    # A drawn river keeps its width, a secret can be waded to, and no river narrows.
    is_wide = sketch.links("super_river") > 0
    has_swollen |= drainage.sum_subtrees(is_wide) > 0
    is_narrow = basin.is_drawn & ~is_wide | sketch.is_hidden & (links > 0)
    has_swollen &= drainage.sum_to_root(is_narrow) == 0
    return RiverNetwork(
        _levels(drainage, basin.ground),
        links,
        (links > 0) & (has_swollen | is_wide),
        np.zeros_like(links),
        lambda: main_streams(drainage, is_course | basin.is_drawn),
    )


def _way_off_map(flat: FlatGrid, node: int, entry: int) -> int:
    """Of the sides that lead off the map, the one most nearly straight on."""
    ways = [side for side in range(SIDES) if flat.neighbors[node, side] == NOWHERE]
    return min(ways, key=lambda side: abs((side - entry) % SIDES - SIDES // 2))


def _along_sides(
    flat: FlatGrid, on_hexes: Basin, rng: Rng
) -> tuple[Numbers, Numbers, Callable[[], Courses]]:
    """The heights of the hexes, their masks of sides, and the finder of the main streams."""
    corners, land = Corners(flat), on_hexes.land
    basin = Basin(
        corners,
        land=Land(corners.touching(land.is_water), corners.touching(land.is_sea)),
        ground=on_hexes.ground[corners.hexes].min(axis=0),
        rain=on_hexes.rain[corners.hexes].sum(axis=0) // SIDES,
        is_barred=corners.touching(on_hexes.is_barred) & ~corners.touching(land.is_water),
        closed=corners.links_of(on_hexes.closed),
        drawn=corners.links_of(on_hexes.drawn),
        steps_per_hex=CORNERS_PER_HEX,
        shortest=on_hexes.shortest,
    )
    rises = 2 * BANK_DEPTH + rng.below_each(
        STEEPEST_FILL // CORNERS_PER_HEX, (corners.count,)
    ).astype(np.int64)
    drainage, courses = drain(basin, rises)
    levels, everywhere = _levels(drainage, basin.ground), np.ones(corners.count, bool)
    filled = np.maximum(
        on_hexes.ground, corners.lowest_at_hexes(levels, everywhere, on_hexes.ground)
    )
    is_course, height = _carve(corners, basin, drainage, courses, filled)
    links = links_along(corners, drainage, is_course) * basin.land.is_dry
    for last in np.flatnonzero(is_course & (drainage.parents == NOWHERE)).tolist():
        links[last] |= 1 << corners.side_toward(last, NOWHERE)

    def streams() -> Courses:
        found = main_streams(drainage, is_course | basin.is_drawn)
        return [list(dict.fromkeys(corners.hexes[:, each].T.ravel().tolist())) for each in found]

    return height, corners.masks_of(links) | on_hexes.drawn, streams


def _carve(
    corners: Corners, basin: Basin, drainage: SearchTree, courses: Courses, filled: Numbers
) -> tuple[Flags, Numbers]:
    """Lower each bank to the level at which its river leaves it. Returns the rivers and heights.

    The mean height of the three hexes at a corner then falls with each step downstream, unless the
    river comes back to a hex, or meets another there. That rare river is left out.
    """
    is_dry, levels = basin.land.is_dry, _levels(drainage, basin.ground)
    is_course = corners.flags(_nodes_of(courses))
    while True:
        is_river = (is_course | basin.is_drawn) & is_dry
        height = corners.lowest_at_hexes(np.maximum(levels - BANK_DEPTH, 1), is_river, filled)
        totals, below = height[corners.hexes].sum(axis=0), drainage.parents
        rises = is_course & ~basin.is_drawn & (below != NOWHERE) & (totals[below] >= totals)
        rises &= is_dry | is_dry[below]
        if not rises.any():
            return is_course, height
        mouths = [course[-2] for course in courses if rises[course[:-1]].any()]
        is_course &= drainage.sum_to_root(corners.flags(mouths)) == 0
