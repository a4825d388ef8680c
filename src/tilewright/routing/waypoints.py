"""Any-angle waypoints: the cells of a route between which a straight glide is safe."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Cell, Cells, Grid
from tilewright.routing.context import QueryContext

# Ground within this share of the same cost counts as the same.
SAME_GROUND = 1e-9


def find_waypoints(context: QueryContext, cells: Cells, step_costs: NDArray[np.float64]) -> Cells:
    grid = context.grid
    if len(cells) < 3:
        return cells
    sides = grid._sides_along(*cells.indices)
    is_diagonal = np.array([grid._is_diagonal(side) for side in range(len(grid.directions))])[sides]
    entry_costs = step_costs / np.where(is_diagonal, context.movement.diagonal_cost, 1)
    strides = _strides(grid)
    # Summed from the steps, so that they run on across a seam.
    positions = np.cumsum(np.concatenate([[(0, 0)], np.array(strides)[sides]]), axis=0)
    occupants = context.occupants
    avoided = (
        set() if occupants is None else {*occupants.occupied.tolist(), *occupants.zones.tolist()}
    )

    searcher = context.searcher()
    with searcher.lock:
        searcher.set_occupants(None)

        def can_glide(first: int, last: int) -> bool:
            limit = entry_costs[first:last].min() * (1 + SAME_GROUND)

            def can_step(source: Cell, target: Cell) -> bool:
                is_avoided = target.row * grid.cols + target.col in avoided
                return not is_avoided and searcher.occupancy.step_cost(source, target) <= limit

            down, right = (positions[last] - positions[first]).tolist()
            return _is_line_clear(grid, strides, cells[first], (down, right), can_step)

        kept = [0]
        while kept[-1] < len(cells) - 1:
            kept.append(_farthest(kept[-1], len(cells) - 1, can_glide))
    return Cells(cells.array[kept])


def _farthest(first: int, end: int, can_glide: Callable[[int, int], bool]) -> int:
    """A far cell in a straight line, found by exponential search."""
    if first == 0 and can_glide(first, end):
        return end
    reached, missed = first + 1, end + 1
    while reached + 1 < missed:
        trial = min(2 * reached - first, end) if missed > end else (reached + missed) // 2
        reached, missed = (trial, missed) if can_glide(first, trial) else (reached, trial)
    return reached


def _strides(grid: Grid) -> list[tuple[int, int]]:
    """The move in each direction, in half cells along a stagger."""
    layout = grid._layout_table
    rows_factor, cols_factor = 1 + layout.staggers_cols, 1 + layout.staggers_rows
    # The mean of the steps from a plain and from a shifted cell is the true move.
    return [
        ((plain[0] + shifted[0]) * rows_factor // 2, (plain[1] + shifted[1]) * cols_factor // 2)
        for plain, shifted in zip(*layout.steps_by_shift, strict=True)
    ]


def _is_line_clear(
    grid: Grid,
    strides: list[tuple[int, int]],
    start: Cell,
    line: tuple[int, int],
    can_step: Callable[[Cell, Cell], bool],
) -> bool:
    """Follow a line through every cell that it touches, leaving each by the side it meets first."""
    # Between staggered lines the distance is √3 half cells.
    weights = (1 + 2 * grid._layout_table.staggers_rows, 1 + 2 * grid._layout_table.staggers_cols)

    def dot(first: tuple[int, int], second: tuple[int, int]) -> int:
        return first[0] * second[0] * weights[0] + first[1] * second[1] * weights[1]

    ahead = {
        side: stride
        for side, stride in enumerate(strides)
        if dot(stride, line) > 0 and not grid._is_diagonal(side)
    }
    cell, place = start, (0, 0)
    while place != line:
        meetings = {
            side: (dot(stride, stride) + 2 * dot(stride, place)) / dot(stride, line)
            for side, stride in ahead.items()
        }
        # Through a corner it touches two cells.
        sides = [side for side in ahead if meetings[side] == min(meetings.values())]
        targets = [grid.neighbor(cell, grid.directions[side]) for side in sides]
        if not all(target is not None and can_step(cell, target) for target in targets):
            return False
        assert targets[0] is not None
        cell, (down, right) = targets[0], ahead[sides[0]]
        place = (place[0] + down, place[1] + right)
    return True
