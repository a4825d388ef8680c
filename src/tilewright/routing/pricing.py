"""The price of each step into a cell: where terrain and a movement become cost."""

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.cost_arrays import CostPlane
from tilewright.board.nearby import terrains_near
from tilewright.grid import Grid, Window
from tilewright.grid.block import Block
from tilewright.routing.cell_costs import price_cells, read_numbers
from tilewright.routing.crossings import Crossings
from tilewright.routing.footprint import price_footprint
from tilewright.routing.movement import Movement
from tilewright.routing.prices import Prices, SideCosts, Sides, unpack_sides

# On a board a step's price heeds the cells beside it, and a secret corridor the walls beside those.
BOARD_REACH = 2


def reach_of(movement: Movement) -> int:
    """How far off a cell can be, and bear on another's price by the mover's size or by height."""
    return max(movement.size - 1, int(movement.heeds_height))


def price_array(costs: CostPlane, grid: Grid, movement: Movement, window: Window) -> Prices:
    block = Block(grid, window, reach_of(movement))
    return price_footprint(Prices(block.take(costs, np.inf)), block, movement.size)


def price_board(board: Board, movement: Movement, window: Window) -> Prices:
    block = Block(board.grid, window, reach_of(movement))
    prices = _price_tiles(board, movement, block)
    if block.margin:
        prices = price_footprint(prices, block, movement.size)
    if movement.heeds_height:
        prices = _add_climbing(
            prices, read_numbers(board, movement.height_attribute, block), movement, block
        )
    return prices


def _price_tiles(board: Board, movement: Movement, block: Block) -> Prices:
    """Price each cell of a block for a mover of one cell on level ground."""
    terrains = terrains_near(board, block.window, block.margin + 1)
    costs, links, _ = price_cells(board, movement, terrains, block)
    if all(terrain.kind == "area" for terrain in terrains):
        return Prices(_capped(costs, movement))
    crossings = Crossings(board, movement, terrains, block)
    paid = crossings.paid_sides()
    surcharges = [(sides, movement.extra_cost(terrain)) for terrain, sides in paid.items()]
    prices = _with_sides(costs, surcharges, links, movement, len(board.grid.directions))
    entries, exits = crossings.closed_sides()
    return prices._replace(closed_entries=entries, closed_exits=exits, bridges=crossings.bridges())


def _capped(costs: CostPlane, movement: Movement) -> CostPlane:
    """Lower what is passable to the cap, in place."""
    if movement.cap < np.inf:
        np.minimum(costs, movement.cap, out=costs, where=costs < np.inf)
    return costs


def _with_sides(
    costs: CostPlane, surcharges: SideCosts, links: SideCosts, movement: Movement, side_count: int
) -> Prices:
    """Add side terrains, apply the cap, and then let links undercut the result."""

    def by_side(sides: Sides) -> NDArray[np.bool_]:
        return unpack_sides(sides[is_sided], side_count)

    is_sided = np.zeros(costs.shape, bool)
    for sides, _ in surcharges:
        is_sided |= sides != 0
    for sides, link_cost in links:
        is_sided |= (sides != 0) & (costs > link_cost)
    if not is_sided.any():
        return Prices(_capped(costs, movement))
    side_costs = np.repeat(costs[is_sided][:, None], side_count, axis=1)
    for sides, surcharge in surcharges:
        side_costs[by_side(sides)] += surcharge
    _capped(side_costs, movement)
    for sides, link_cost in links:
        np.minimum(side_costs, link_cost, out=side_costs, where=by_side(sides))
    return Prices(_capped(costs, movement), is_sided, side_costs)


def _add_climbing(prices: Prices, heights: CostPlane, movement: Movement, block: Block) -> Prices:
    grid = block.grid
    costs = prices.by_side(len(grid.directions))
    too_steep = np.zeros(block.window.shape, np.uint8)
    for side, steps in enumerate(zip(*grid.arrangement.steps_by_shift, strict=True)):
        rise = block.at(heights) - block.at(heights, *steps)
        effort = np.where(rise > 0, rise * movement.climb_cost, -rise * movement.descent_cost)
        # A diagonal's factor is for the ground covered. The height to climb is the same.
        costs[..., side] += effort / (movement.diagonal_cost if grid.is_diagonal(side) else 1)
        too_steep |= (rise > movement.steepest_climb) * np.uint8(1 << side)
    if too_steep.any():
        if prices.closed_entries is not None:
            too_steep |= prices.closed_entries
        prices = prices._replace(closed_entries=too_steep)
    return prices.with_costs_by_side(costs)
