"""Caves grown by a cellular automaton, on squares or hexes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tilewright.board.markers import CAVE
from tilewright.generators.dungeon import shapes
from tilewright.generators.dungeon.building import Dungeon
from tilewright.generators.dungeon.connectivity import (
    connect_regions,
    drop_pockets,
    widen_diagonals,
)
from tilewright.generators.dungeon.level import FLOOR, DraftRoom, Level
from tilewright.generators.dungeon.options import LakeOptions
from tilewright.generators.generator import count_option, layout_option, share_option
from tilewright.grid import Flags, Grid
from tilewright.rng import Rng

SMALLEST_POCKET = 8
# A chamber spreads this far from its middle, and no two middles are nearer than twice that.
CHAMBER_ROWS, CHAMBER_COLS = 3, 4
DEEPEST_MEASURED = 3


@dataclass(frozen=True)
class CellularOptions(LakeOptions):
    layout: str = layout_option("square")
    openness: float = share_option(0.52, "The share that begins as floor", 0.35, 0.75)
    rounds: int = count_option(4, "How many times the cave is smoothed", 1, 20)

    def smallest(self) -> tuple[int, int, str]:
        return 10, 10, "A cave's two stairs"

    @property
    def grid(self) -> Grid:
        return Grid(self.rows, self.cols, self.layout)


def dig(level: Level, options: CellularOptions, rng: Rng) -> None:
    is_inner = level.flat.is_inner.reshape(level.grid.shape)
    is_floor = rng.chance_each(options.openness, level.grid.shape) & is_inner
    for _ in range(options.rounds):
        is_floor = _is_mostly_floor(level, is_floor) & is_inner
    level.tiles[is_floor] = FLOOR
    level.is_rough[:] = True
    drop_pockets(level, SMALLEST_POCKET)
    connect_regions(level, FLOOR)
    widen_diagonals(level, FLOOR)
    if not level.grid.is_hex:
        _find_chambers(level)


def _is_mostly_floor(level: Level, is_floor: Flags) -> Flags:
    """The automaton's rule: five of the nine squares are floor, or four of seven hexes."""
    if level.grid.is_hex:
        around = level.flat.count_around(is_floor).reshape(is_floor.shape)
        return np.asarray(around + is_floor >= 4)
    floors, counts = is_floor.view(np.uint8), np.zeros(is_floor.shape, np.uint8)
    across = floors[:, :-2] + floors[:, 1:-1] + floors[:, 2:]
    counts[1:-1, 1:-1] = across[:-2] + across[1:-1] + across[2:]
    return counts >= 5


def _find_chambers(level: Level) -> None:
    """Make rooms of the cave's widest places, and link those whose areas touch."""
    is_free = level.tiles == FLOOR
    depths, is_near_wall = np.zeros(is_free.shape, np.int8), ~is_free
    for _ in range(DEEPEST_MEASURED):
        is_near_wall = shapes.dilate_squares(is_near_wall)
        depths += ~is_near_wall
    wide = np.flatnonzero(depths)
    is_crowded = np.zeros(is_free.shape, bool)
    middles = []
    for node in wide[np.argsort(-depths.ravel()[wide], kind="stable")].tolist():
        if not is_crowded.item(node):
            row, col = level.flat.cell(node)
            rows = slice(max(0, row - 2 * CHAMBER_ROWS), row + 2 * CHAMBER_ROWS + 1)
            is_crowded[rows, max(0, col - 2 * CHAMBER_COLS) : col + 2 * CHAMBER_COLS + 1] = True
            level.rooms.append(_chamber_around(is_free, row, col))
            middles.append(node)
    owners = np.zeros(is_free.size, np.int64)
    owners[middles] = np.arange(len(middles))
    _join_neighbors(level, level.flat.bfs(is_free, middles).sum_to_root(owners), is_free)


def _chamber_around(is_floor: Flags, row: int, col: int) -> DraftRoom:
    """The runs of floor through one column, row by row."""
    top, left = max(0, row - CHAMBER_ROWS), max(0, col - CHAMBER_COLS)
    block = is_floor[top : row + CHAMBER_ROWS + 1, left : col + CHAMBER_COLS + 1].tolist()
    first, last = _run_through([line[col - left] for line in block], row - top)
    runs = [_run_through(line, col - left) for line in block[first:last]]
    runs = [(left + start, left + end) for start, end in runs]
    return DraftRoom(CAVE, shapes.outline_of_runs(runs, top + first))


def _run_through(is_floor: list[bool], middle: int) -> tuple[int, int]:
    before, after = [*is_floor[middle::-1], False], [*is_floor[middle:], False]
    return middle + 1 - before.index(False), middle + after.index(False)


def _join_neighbors(level: Level, owners: NDArray[np.int64], is_floor: Flags) -> None:
    beside = level.flat.across(owners)
    sides, nodes = np.nonzero((beside > owners) & level.flat.across(is_floor) & is_floor.ravel())
    for pair in set(zip(owners[nodes].tolist(), beside[sides, nodes].tolist(), strict=True)):
        level.join(*pair)


CELLULAR = Dungeon(dig).generator(
    name="cellular",
    summary="A natural cave, smoothed out of noise, on squares or hexes.",
    version=1,
    options=CellularOptions,
)
