"""Step costs as arrays: those of one window, and the whole map's as the kernels read them."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.graph import StepGraph
from tilewright.board.contents import MaskPlane
from tilewright.board.entry_costs import CostPlane
from tilewright.grid import LAYOUTS, Grid, Window
from tilewright.grid.block import Block
from tilewright.grid.layouts import COMPASS

HEADING_COUNT = len(COMPASS)

# For each cell, a bit for each of the grid's directions.
Sides = NDArray[np.uint8]
SideCosts = list[tuple[Sides, float]]
# A method of `StepGraph` that makes it read some planes of masks.
AttachMasks = Callable[[Sides], None]


def sides_of(masks: MaskPlane, grid: Grid) -> Sides:
    """A terrain's masks without the bit for the center."""
    return (masks & (grid.center_mask - 1)).astype(np.uint8)


def unpack_sides(sides: Sides, side_count: int = HEADING_COUNT) -> NDArray[np.bool_]:
    """A flag for each side, on one more axis."""
    return np.unpackbits(sides[..., None], -1, side_count, "little").view(bool)


class Costs(NamedTuple):
    """The cost of entering each cell of a window."""

    entry: CostPlane
    # The few cells whose cost depends on the side entered, and for each a cost by side.
    is_sided: NDArray[np.bool_] | None = None
    side_costs: CostPlane | None = None
    # Two planes: the sides by which each cell cannot be entered, and cannot be left.
    closed: Sides | None = None
    # The diagonals that need no free cell beside them. Both ends of one have it.
    bridges: Sides | None = None

    def by_side(self, side_count: int) -> CostPlane:
        """Every cell's cost by side, on one more axis."""
        costs = np.repeat(self.entry[..., None], side_count, axis=2)
        if self.side_costs is not None:
            costs[self.is_sided] = self.side_costs
        return costs

    def with_costs_by_side(self, costs: CostPlane) -> "Costs":
        """The reverse of `by_side`."""
        is_sided = (costs != costs[..., :1]).any(axis=2)
        return self._replace(entry=costs.min(axis=2), is_sided=is_sided, side_costs=costs[is_sided])


class CostPlanes:
    """A whole map's costs. Planes for sides exist only once some cell needs them."""

    def __init__(self, grid: Grid, graph: StepGraph, costs: CostPlane) -> None:
        self._grid = grid
        self._graph = graph
        self._costs = costs
        self._side_cost_rows: NDArray[np.int32] | None = None
        self._side_costs = np.zeros((1, HEADING_COUNT))  # row 0 stands for "none"
        self._spare_rows = np.empty(0, np.int32)
        self._masks: dict[AttachMasks, Sides] = {}

    def store(self, window: Window, new: Costs) -> Window | None:
        """Write a window's costs. Return a part of it that holds every change, or None."""
        costs = self._costs[window.slices]
        rows = (costs != new.entry).any(axis=1).nonzero()[0].tolist()
        costs[...] = new.entry
        sides_differ = self._store_side_costs(window, new)
        sides_differ |= self._store_masks(window, new.closed, self._graph.use_closed_sides)
        sides_differ |= self._store_masks(window, new.bridges, self._graph.use_bridges)
        if sides_differ:
            return window
        top, left, _, right = window
        return Window(top + rows[0], left, top + rows[-1] + 1, right) if rows else None

    def _store_masks(self, window: Window, sides: Sides | None, attach: AttachMasks) -> bool:
        """Write a window's masks as headings, and return whether they changed."""
        grid = self._grid
        if attach not in self._masks:
            if sides is None:
                return False
            planes = np.zeros((*sides.shape[:-2], *grid.shape), np.uint8)
            attach(planes)
            self._masks[attach] = planes
        if sides is not None and grid.is_hex:  # the sides of squares are numbered as headings are
            sides = _headings_of_sides(grid.layout)[Block(grid, window, 0).shifts(), sides]
        stored, headings = self._masks[attach][..., *window.slices], 0 if sides is None else sides
        differs = bool((stored != headings).any())
        stored[...] = headings
        return differs

    def _store_side_costs(self, window: Window, new: Costs) -> bool:
        wanted = 0 if new.side_costs is None else len(new.side_costs)
        if self._side_cost_rows is None:
            if not wanted:
                return False
            self._side_cost_rows = np.zeros(self._grid.shape, np.int32)
        rows = self._side_cost_rows[window.slices]
        was_sided = rows != 0
        before = self._side_costs[rows[was_sided]]
        taken = self._take_rows(wanted, freed=rows[was_sided])
        rows[...] = 0
        if new.side_costs is not None:
            shifts = Block(self._grid, window, 0).shifts()[new.is_sided]
            headings = np.array([self._grid._layout_table.headings(shift) for shift in (0, 1)])
            rows[new.is_sided] = taken
            self._side_costs[taken] = np.inf
            self._side_costs[taken[:, None], headings[shifts]] = new.side_costs
        self._graph.use_side_costs(self._side_cost_rows, self._side_costs)
        is_same = np.array_equal(was_sided, rows != 0)
        return not (is_same and np.array_equal(before, self._side_costs[taken]))

    def _take_rows(self, wanted: int, freed: NDArray[np.int32]) -> NDArray[np.int32]:
        """Allocate rows of the side-cost table, growing it if too few are spare."""
        if wanted == len(freed):
            return freed
        spare = np.concatenate([freed, self._spare_rows])
        if len(spare) < wanted:
            size = len(self._side_costs)
            added = max(wanted - len(spare), size // 2)
            self._side_costs = np.concatenate([self._side_costs, np.empty((added, HEADING_COUNT))])
            spare = np.concatenate([spare, np.arange(size, size + added, dtype=np.int32)])
        self._spare_rows = spare[wanted:]
        return spare[:wanted]


@cache
def _headings_of_sides(layout: str) -> Sides:
    """A table from a cell's shift and a set of its sides to the same set as headings."""
    arrangement = LAYOUTS[layout]
    sides = np.arange(1 << len(arrangement.directions))
    table = np.zeros((2, len(sides)), np.uint8)
    for shift in (0, 1):
        for side, heading in enumerate(arrangement.headings(shift)):
            table[shift] |= ((sides >> side & 1) << heading).astype(np.uint8)
    return table
