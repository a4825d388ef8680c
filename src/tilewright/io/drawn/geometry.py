"""Shapes in planes of true and false: blocks, rings, mazes and paths."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright.grid import Flags, Grid, Window
from tilewright.io.drawn.sheet import Borders
from tilewright.routing import MOVEMENTS, Movement, Router

FOUR_WAY, KING = Movement(diagonals="never"), MOVEMENTS["king"]
MAX_BLOCKS = 2000
SMALLEST_RING = 3
# A rim is closed when each of its sides is more than this much filled.
RIM_SHARE = 0.6
# In less room, one obstacle in a field and the corridors of a maze look alike.
SMALLEST_MAZE, SMALLEST_MAZE_WITH_GATES = 5, 7
MAX_GATES = 2
# The fewest rows and columns in which walls must divide the floor, for it to be no obstacle. Thick
# floor looks more like one, and thick walls look like the open ground around it.
DIVIDED_IN_A_MAZE, DIVIDED_AMONG_ROOMS, DIVIDED_IN_A_CAVE = 2, 4, 12
SHORTEST_TRAIL = 4
# At least this share of a maze's floor is connected.
CONNECTED_SHARE = 0.9


def bounding_box(plane: Flags) -> Window | None:
    """The smallest window around the true cells."""
    rows, cols = (np.flatnonzero(plane.any(axis)).tolist() for axis in (1, 0))
    return Window(rows[0], cols[0], rows[-1] + 1, cols[-1] + 1) if rows else None


def runs_of(line: ArrayLike) -> list[tuple[int, int]]:
    """The start and end of each run of true values."""
    changes = np.flatnonzero(np.diff(line, prepend=False, append=False)).tolist()
    return list(zip(changes[::2], changes[1::2], strict=True))


def row_runs(plane: Flags) -> list[Window]:
    """Each run of true cells along a row."""
    rows = np.flatnonzero(plane.any(axis=1)).tolist()
    return [
        Window(row, left, row + 1, right) for row in rows for left, right in runs_of(plane[row])
    ]


def blocks_of(plane: Flags) -> list[Window]:
    """The parts that empty rows and columns keep apart, in reading order (a recursive X-Y cut).

    Very many parts are things scattered over a field, and count as one.
    """
    blocks: list[Window] = []
    stack = [Window(0, 0, *plane.shape)]
    while stack:
        if len(blocks) + len(stack) > MAX_BLOCKS:
            return list(filter(None, [bounding_box(plane)]))
        window = stack.pop()
        rows, cols = (runs_of(plane[window.slices].any(axis)) for axis in (1, 0))
        if len(rows) > 1:
            cols = [(0, window.shape[1])]
        parts = [
            Window(top, left, bottom, right).moved(window.top, window.left)
            for top, bottom in rows
            for left, right in cols
        ]
        (blocks if len(parts) == 1 else stack).extend(parts)
    return sorted(blocks)


def span_rows(plane: Flags) -> Flags:
    """In each row, the cells from the first true one to the last."""
    from_first: Flags = np.logical_or.accumulate(plane, axis=1)
    return from_first & np.logical_or.accumulate(plane[:, ::-1], axis=1)[:, ::-1]


def is_thick(plane: Flags) -> bool:
    """Whether it has a block of two by two."""
    return bool((plane[:-1, :-1] & plane[1:, :-1] & plane[:-1, 1:] & plane[1:, 1:]).any())


def is_bent_at_most_once(plane: Flags) -> bool:
    """Whether the true cells lie along one row and one column, as in an L or a T."""
    row, col = int(plane.sum(axis=1).argmax()), int(plane.sum(axis=0).argmax())
    return not np.delete(np.delete(plane, row, axis=0), col, axis=1).any()


def rim_sides(plane: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    return plane[0], plane[-1], plane[:, 0], plane[:, -1]


def is_ringed(plane: Flags) -> bool:
    """Whether true cells run around the rim, but for a few openings."""
    return min(plane.shape) >= SMALLEST_RING and all(
        side.mean() > RIM_SHARE for side in rim_sides(plane)
    )


def is_framed(borders: Borders | None) -> bool:
    """Whether lines run around the outside, but for a few openings."""
    if borders is None:
        return False
    sides = borders.across[0], borders.across[-1], borders.down[:, 0], borders.down[:, -1]
    return all(np.count_nonzero(side) > RIM_SHARE * len(side) for side in sides)


class Endpoints(NamedTuple):
    """The cells of a map's starts and of its goals."""

    layout: str
    starts: Flags
    goals: Flags

    @property
    def cells(self) -> Flags:
        return self.starts | self.goals

    @property
    def are_known(self) -> bool:
        return bool(self.starts.any() and self.goals.any())

    def regions(self, is_floor: Flags) -> NDArray[np.int32]:
        return Router(is_floor | self.cells, FOUR_WAY, layout=self.layout).regions()

    def steps_over(self, is_floor: Flags, movement: Movement = FOUR_WAY) -> float:
        """The length of the shortest route from the first start, or infinity if there is none."""
        row, col = divmod(int(self.starts.argmax()), self.starts.shape[1])
        near = Window(row, col, row + 1, col + 1).grown(1).within(Window(0, 0, *is_floor.shape))
        if np.count_nonzero(is_floor[near.slices] | self.cells[near.slices]) == 1:
            return 0 if self.goals[row, col] else math.inf  # which saves a search of a huge picture
        router = Router(is_floor | self.cells, movement, layout=self.layout)
        route = router.wave((row, col), self.goals).route
        return math.inf if route is None else route.steps

    def are_next_to(self, plane: Flags) -> bool:
        grid, cells = Grid(plane.shape[0], plane.shape[1], self.layout), self.cells
        return any(
            grid._neighbor_plane(plane, side, outside=False)[cells].any()
            for side in grid._straight_sides
        )


class WallGuess(NamedTuple):
    """A guess at which cells are wall and which are floor, to be weighed against the layout.

    Mazes use 0 for walls about as often as 1, and an open field with obstacles is a maze's
    negative. So no single sign is trusted: a field's outer ring is floor, and a marker may well
    stand by a wall.
    """

    wall: Flags
    floor: Flags
    ends: Endpoints

    def fits_the_ends(self) -> bool:
        """Whether the floor joins start and goal, and these avoid the wall or lie in a maze."""
        if not self.ends.are_known or self.ends.steps_over(self.floor) == math.inf:
            return False
        if not self.ends.are_next_to(self.wall):
            return True
        return self.is_walled_maze() and not self._could_be_obstacles()

    def _could_be_obstacles(self) -> bool:
        """Whether the floor has so plain a shape that it may as well be obstacles in a field.

        Such a field has a ring and one connected inside, just as a maze has. A maze differs only in
        that it branches, so that walls divide the floor in many of its rows and columns.
        """
        floor = self.floor & ~self.ends.cells
        divided = (self.wall & span_rows(floor)).any(axis=1).sum()
        divided += (self.wall.T & span_rows(floor.T)).any(axis=1).sum()
        if is_thick(self.wall):
            return bool(divided < DIVIDED_IN_A_CAVE)
        return bool(divided < (DIVIDED_AMONG_ROOMS if is_thick(floor) else DIVIDED_IN_A_MAZE))

    def is_walled_maze(self, smallest_with_gates: int = SMALLEST_MAZE_WITH_GATES) -> bool:
        """Whether the wall rings the map, and the floor is one web of corridors inside."""
        is_open = self.floor | self.ends.cells
        gates = sum(int(np.count_nonzero(side)) for side in rim_sides(is_open))
        smallest = smallest_with_gates if gates else SMALLEST_MAZE
        if gates > MAX_GATES or min(is_open.shape) < smallest:
            return False
        inside = is_open[1:-1, 1:-1]
        box = bounding_box(inside)
        if box is None or box.shape != inside.shape or inside.all() or inside.mean() < 1 / 2:
            return False
        regions = self.ends.regions(self.floor)
        sizes = np.bincount(regions[regions > 0])
        return bool(sizes.max() >= CONNECTED_SHARE * sizes.sum())

    def looks_like_a_path(self) -> bool:
        """Whether the supposed wall is more likely the way from the start to the goal.

        It is if it is a single trail between them, or the only way, or one piece that goes round
        where the supposed floor cuts across.
        """
        wall, floor, ends = self
        if not ends.are_known:
            return False
        if SHORTEST_TRAIL <= np.count_nonzero(wall) <= ends.steps_over(wall, KING) < math.inf:
            return True
        if (along := ends.steps_over(wall)) == math.inf:
            return False
        if (across := ends.steps_over(floor)) == math.inf:
            return True
        return along > across and ends.regions(wall).max() == 1 and not is_ringed(wall)
