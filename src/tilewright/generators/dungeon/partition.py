"""Binary space partition (BSP): cuts a level into boxes, and joins their rooms along the cuts.

A room and its walls lie inside its box, and passages turn only in the gutters between boxes. So no
passage can run into a third room or along its wall.
"""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from tilewright.board.markers import CAVE
from tilewright.generators.dungeon.connectivity import UnionFind
from tilewright.generators.dungeon.level import CORRIDOR, DOOR, SHALLOWS, WALL, Level
from tilewright.grid import Window
from tilewright.rng import Rng

CANAL_WIDTH = 3
WALLS = 2  # one on each side of a floor
# Boxes are this much wider than tall, in tenths, as pages and screens are.
WIDENESS = 13
STRAIGHT_CHANCE = 0.3


class Border(NamedTuple):
    """Two boxes that face each other over the gutter at `line`, which is a col if `is_upright`."""

    first: int
    second: int
    is_upright: bool
    line: int


class Partition:
    """`canals` are the gutters of the first few cuts, made wide."""

    def __init__(self, space: Window, smallest: int, canal_cuts: int, rng: Rng) -> None:
        self.boxes: list[Window] = []
        self.borders: list[Border] = []
        self.canals: list[Window] = []
        self._fewest = (smallest, smallest * WIDENESS // 10)
        self._rng = rng
        self._cut(space, canal_cuts)

    def _cut(self, space: Window, canal_cuts: int) -> range:
        """Cut a space recursively, and return the indices of its boxes."""
        first = len(self.boxes)
        gutter = CANAL_WIDTH if canal_cuts > 0 else 1
        slack = [
            size - 2 * fewest - gutter
            for size, fewest in zip(space.shape, self._fewest, strict=True)
        ]
        if max(slack) < 0:
            self.boxes.append(space)
            return range(first, first + 1)
        is_wide = space.shape[1] * 10 > space.shape[0] * WIDENESS
        axis = int(slack[0] < 0 or (slack[1] >= 0 and is_wide))
        # The mean of two draws, so that large spaces are cut near their middles.
        offset = (self._rng.below(slack[axis] + 1) + self._rng.below(slack[axis] + 2)) // 2
        line = space[axis] + self._fewest[axis] + offset
        before = self._cut(_part(space, axis, space[axis], line), canal_cuts - 1)
        after = self._cut(_part(space, axis, line + gutter, space[axis + 2]), canal_cuts - 1)
        if canal_cuts > 0:
            self.canals.append(_part(space, axis, line, line + gutter))
        boxes, along = self.boxes, 1 - axis
        facing = [index for index in after if boxes[index][axis] == line + gutter]
        for near in (index for index in before if boxes[index][axis + 2] == line):
            for far in facing:
                start = max(boxes[near][along], boxes[far][along])
                if min(boxes[near][along + 2], boxes[far][along + 2]) - start >= 2:
                    self.borders.append(Border(near, far, bool(axis), line + gutter // 2))
        return range(first, len(boxes))

    def choose_borders(self, loops: float, locks: int, rng: Rng) -> list[Border]:
        """A spanning tree of the borders, and the share `loops` of the rest."""
        groups = UnionFind(len(self.boxes))
        needed: list[Border] = []
        spare: list[Border] = []
        for border in rng.shuffled(self.borders):
            (needed if groups.join(border.first, border.second) else spare).append(border)
        # Some dead ends stay dead ends, so that a lock can cut them off.
        ways = Counter(index for border in needed for index in (border.first, border.second))
        ends = set([index for index, count in ways.items() if count == 1][:locks])
        spare = [border for border in spare if ends.isdisjoint((border.first, border.second))]
        return needed + spare[: math.ceil(loops * len(spare))]


def space_for_two_boxes(rows: int, gutter: int = 1) -> tuple[int, int]:
    """The least space that is cut in two, for boxes of this many rows."""
    return rows, 2 * (rows * WIDENESS // 10) + gutter


def _part(space: Window, axis: int, start: int, end: int) -> Window:
    return space._replace(left=start, right=end) if axis else space._replace(top=start, bottom=end)


def place_within(box: Window, rows: int, cols: int, rng: Rng) -> tuple[int, int]:
    """The top left of a floor of this size, with room for its walls."""
    top = rng.between(box.top + 1, box.bottom - 1 - rows)
    return top, rng.between(box.left + 1, box.right - 1 - cols)


def dig_canals(level: Level, canals: list[Window]) -> None:
    """A stream between two walkways. Each reaches the map's wall, or the canal that it leaves."""
    for canal in canals:
        level.tiles[canal.within(level.interior).slices] = CORRIDOR
    for top, left, bottom, right in canals:
        if right - left == CANAL_WIDTH:
            stream = Window(top - 2, left + 1, bottom + 2, right - 1)
        else:
            stream = Window(top + 1, left - 2, bottom - 1, right + 2)
        level.tiles[stream.within(level.interior).slices] = SHALLOWS


class Passages:
    """A room has one way out on each side, which all its passages on that side share."""

    def __init__(self, level: Level, rng: Rng, *, caves_have_doors: bool = False) -> None:
        self._caves_have_doors = caves_have_doors
        self._level = level
        self._rng = rng
        self._exits: dict[tuple[int, bool, bool], int] = {}

    def dig(self, border: Border) -> None:
        """Dig to the gutter, along it, and into the other room. Transposed, it runs eastward."""
        level = self._level
        tiles, is_rough = level.tiles, level.is_rough
        if not border.is_upright:
            tiles, is_rough = tiles.T, is_rough.T
        first_row, first_col = self._exit(border.first, border.is_upright, True, None)
        last_row, last_col = self._exit(border.second, border.is_upright, False, first_row)
        rooms = level.rooms[border.first], level.rooms[border.second]
        upper, lower = sorted((first_row, last_row))
        for run in (
            np.s_[first_row, first_col : border.line],
            np.s_[upper : lower + 1, border.line],
            np.s_[last_row, border.line : last_col + 1],
        ):
            dug = tiles[run]
            if rooms[0].kind == rooms[1].kind == CAVE and not self._caves_have_doors:
                is_rough[run] |= dug == WALL
            dug[dug == WALL] = CORRIDOR
        for room, door in zip(rooms, ((first_row, first_col), (last_row, last_col)), strict=True):
            if room.kind != CAVE or self._caves_have_doors:
                tiles[door] = DOOR
        level.join(border.first, border.second)

    def _exit(
        self, index: int, is_upright: bool, is_east: bool, facing: int | None
    ) -> tuple[int, int]:
        """A wall cell beside the room's outermost floor, so that nothing lies beyond it."""
        outline = self._level.rooms[index].outline
        top, left, bottom, right = outline.window
        floor = outline.mask
        if not is_upright:
            top, left, right, floor = left, top, bottom, floor.T
        key = (index, is_upright, is_east)
        if key not in self._exits:
            rows = [
                top + row for row, has in enumerate(floor[:, -1 if is_east else 0].tolist()) if has
            ]
            rows = rows[1:-1] or rows
            is_straight = facing in rows and self._rng.chance(STRAIGHT_CHANCE)
            self._exits[key] = facing if is_straight and facing else self._rng.choice(rows)
        return self._exits[key], right if is_east else left - 1
