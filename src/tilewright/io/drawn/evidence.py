"""Weighs which of two values is the wall, where the file does not say.

Mazes use 0 for walls about as often as 1, and an open field with obstacles is a maze's negative. So
no single sign is trusted: the outer ring of a field is floor, and a marker may stand by a wall.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Grid
from tilewright.io.drawn.blocks import bounds, is_ringed, rim_sides
from tilewright.routing import MOVEMENTS, Movement, Router

Plane = NDArray[np.bool_]

FOUR_WAY = Movement(diagonals="never")
# In less room, one obstacle in a field and the corridors of a maze look alike.
SMALLEST_MAZE, SMALLEST_MAZE_WITH_GATES = 5, 7
MOST_GATES = 2
SHORTEST_TRAIL = 4
# Of a maze's floor, this share is one piece.
CONNECTED_SHARE = 0.9


class Ends(NamedTuple):
    """The cells of the starts and of the goals."""

    layout: str
    starts: Plane
    goals: Plane

    @property
    def cells(self) -> Plane:
        return self.starts | self.goals

    @property
    def are_known(self) -> bool:
        return bool(self.starts.any() and self.goals.any())

    def regions(self, is_floor: Plane) -> NDArray[np.int32]:
        return Router(is_floor | self.cells, FOUR_WAY, layout=self.layout).regions()

    def steps_over(self, is_floor: Plane, movement: Movement = FOUR_WAY) -> float:
        """Infinite if no route joins them."""
        router = Router(is_floor | self.cells, movement, layout=self.layout)
        route = router.wave(np.argwhere(self.starts)[0], self.goals).route
        return math.inf if route is None else route.steps

    def touch(self, plane: Plane) -> bool:
        grid, cells = Grid(plane.shape[0], plane.shape[1], self.layout), self.cells
        return any(
            grid.neighbor_plane(plane, side, outside=False)[cells].any()
            for side in grid.straight_sides
        )


def is_wall_and_floor(wall: Plane, floor: Plane, ends: Ends) -> bool:
    """Whether the evidence agrees that these two are what their names say."""
    if not ends.are_known or ends.steps_over(floor) == math.inf:
        return False
    return not ends.touch(wall) or is_walled_maze(wall, floor, ends)


def is_walled_maze(wall: Plane, floor: Plane, ends: Ends) -> bool:
    """Whether `wall` rings the map, and `floor` is one web of corridors that fills the inside."""
    gates = sum(int(np.count_nonzero(side)) for side in rim_sides(floor | ends.cells))
    smallest = SMALLEST_MAZE_WITH_GATES if gates else SMALLEST_MAZE
    if gates > MOST_GATES or min(wall.shape) < smallest:
        return False
    inside = (floor | ends.cells)[1:-1, 1:-1]
    spread = bounds(inside)
    if spread is None or spread.shape != inside.shape or inside.all() or inside.mean() < 1 / 2:
        return False
    regions = ends.regions(floor)
    return bool(np.bincount(regions[regions > 0]).max() >= CONNECTED_SHARE * (regions > 0).sum())


def looks_inverted(wall: Plane, floor: Plane, ends: Ends) -> bool:
    """Whether the supposed wall is the only way from start to goal, or is laid out as a path.

    A path is one piece that joins them, and goes round where the supposed floor cuts across.
    """
    if not ends.are_known:
        return False
    size = np.count_nonzero(wall)
    if size >= SHORTEST_TRAIL and size <= ends.steps_over(wall, MOVEMENTS["king"]) < math.inf:
        return True  # a single trail from one to the other
    along, across = ends.steps_over(wall), ends.steps_over(floor)
    if along == math.inf or across == math.inf:
        return along < across
    return along > across and ends.regions(wall).max() == 1 and not is_ringed(wall)
