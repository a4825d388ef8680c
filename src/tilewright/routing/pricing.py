"""The price of entering each cell of a board: the one place where terrain becomes cost."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.contents import MaskPlane
from tilewright.board.cost_arrays import CostPlane, entry_costs
from tilewright.board.costs import ENTRY_COST
from tilewright.board.terrain import ROAD
from tilewright.grid import LAYOUTS, Grid, Window
from tilewright.grid.layouts import COMPASS

BASE_COST = 1.0
ROAD_COST = 1.0
HEADING_COUNT = len(COMPASS)

Sides = NDArray[np.uint8]


class Prices(NamedTuple):
    """What a window of a board costs. Sides are numbered as the kernels' headings."""

    costs: CostPlane
    # The few cells whose cost depends on the side entered, and for each a cost by side.
    is_sided: NDArray[np.bool_] | None = None
    side_costs: CostPlane | None = None
    # The sides by which each cell cannot be entered, and cannot be left.
    closed_entries: Sides | None = None
    closed_exits: Sides | None = None


def price_window(board: Board, window: Window) -> Prices:
    """Price the cells of one window. A cell's price depends on that cell alone."""
    costs = _base_costs(board, window)
    surcharges: list[tuple[Sides, float]] = []
    roads = closed_entries = closed_exits = None
    for name, masks in board.layers(window).items():
        terrain = board.terrains[name]
        if name == ROAD:
            roads = _as_sides(board.grid, window, masks)
        elif terrain.kind != "side":
            np.add(costs, terrain.cost, out=costs, where=masks != 0)
        elif not terrain.impassable:
            surcharges.append((_as_sides(board.grid, window, masks), terrain.cost))
        else:
            sides = _as_sides(board.grid, window, masks)
            if closed_entries is None or closed_exits is None:
                closed_entries, closed_exits = np.zeros_like(sides), np.zeros_like(sides)
            closed_entries |= sides
            if terrain.two_way:
                closed_exits |= sides
    is_sided, side_costs = _side_costs(costs, surcharges, roads)
    return Prices(costs, is_sided, side_costs, closed_entries, closed_exits)


def _base_costs(board: Board, window: Window) -> CostPlane:
    has_own_cost = board.has_attribute(ENTRY_COST)[window.slices]
    if not has_own_cost.any():
        return np.full(window.shape, BASE_COST)
    values = board.attribute(ENTRY_COST)[window.slices]
    return entry_costs(np.where(has_own_cost, values, BASE_COST))


def _side_costs(
    costs: CostPlane, surcharges: list[tuple[Sides, float]], roads: Sides | None
) -> tuple[NDArray[np.bool_], CostPlane] | tuple[None, None]:
    if not surcharges and roads is None:
        return None, None
    is_sided = np.zeros(costs.shape, bool)
    for sides, _ in surcharges:
        is_sided |= sides != 0
    if roads is not None:
        is_sided |= (roads != 0) & (costs > ROAD_COST)

    def by_side(sides: Sides) -> NDArray[np.bool_]:
        return np.unpackbits(sides[is_sided][:, None], axis=1, bitorder="little").view(bool)

    side_costs = np.repeat(costs[is_sided][:, None], HEADING_COUNT, axis=1)
    for sides, surcharge in surcharges:
        side_costs[by_side(sides)] += surcharge
    if roads is not None:
        np.minimum(side_costs, ROAD_COST, out=side_costs, where=by_side(roads))
    return is_sided, side_costs


def _as_sides(grid: Grid, window: Window, masks: MaskPlane) -> Sides:
    rows = np.arange(window.top, window.bottom)[:, None]
    shift = grid.shift(rows, np.arange(window.left, window.right))
    sides: Sides = sides_of_masks(grid.layout)[shift, masks]
    return sides


@cache
def sides_of_masks(layout: str) -> Sides:
    """A table from a cell's shift and a mask to the same sides as a set of headings."""
    arrangement = LAYOUTS[layout]
    masks = np.arange((1 << len(arrangement.directions)) + 1)
    table = np.zeros((2, len(masks)), np.uint8)
    for shift in (0, 1):
        for side, heading in enumerate(arrangement.headings(shift)):
            table[shift] |= ((masks >> side & 1) << heading).astype(np.uint8)
    return table
