"""The price of entering each cell: the one place where terrain and a movement become cost."""

import math

import numpy as np
from numpy.typing import NDArray

from tilewright.board import OPEN, Board
from tilewright.board.cost_arrays import CostPlane
from tilewright.board.costs import ENTRY_COST, HIGHEST_COST
from tilewright.errors import InputError, quote
from tilewright.grid import Cell, Grid, Window
from tilewright.grid.block import Block
from tilewright.routing.footprint import price_footprint
from tilewright.routing.movement import Movement
from tilewright.routing.prices import Prices, Sides

SideCosts = list[tuple[Sides, float]]


def reach_of(movement: Movement) -> int:
    """How far away a cell can be, and still bear on another's price."""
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
            prices, _numbers(board, movement.height_attribute, block), movement, block
        )
    return prices


def _price_tiles(board: Board, movement: Movement, block: Block) -> Prices:
    """Price each cell of a block by what it holds itself."""
    nearby = board.grid.surroundings(block.window, block.margin)
    present = {name for window in nearby for name in board.layers(window)}
    costs = _base_costs(board, movement, block)
    is_allowed = np.full(block.shape, not movement.only_on)
    is_bare = np.ones(block.shape, bool)
    surcharges: SideCosts = []
    links: SideCosts = []
    closed: NDArray[np.uint8] | None = None
    for name in filter(present.__contains__, board.terrains):
        terrain, masks = board.terrains[name], block.take(board.masks(name))
        extra = movement.extra_cost(terrain)
        if terrain.kind != "side":
            is_present = masks != 0
            np.add(costs, extra, out=costs, where=is_present)
            is_allowed |= is_present & (name in movement.only_on)
            is_bare &= ~is_present
        if terrain.kind == "area":
            continue
        sides = (masks & (board.grid.center_mask - 1)).astype(np.uint8)
        if name in movement.link_costs:
            links.append((sides, movement.link_costs[name]))
        elif terrain.kind == "side" and extra == math.inf:
            closed = np.zeros((2, *block.shape), np.uint8) if closed is None else closed
            closed[: 1 + terrain.two_way] |= sides
        elif terrain.kind == "side" and extra:
            surcharges.append((sides, extra))
    is_allowed |= is_bare & (OPEN in movement.only_on)
    costs[~is_allowed] = np.inf
    links = [(sides * is_allowed, cost) for sides, cost in links]
    prices = _with_sides(costs, surcharges, links, movement, len(board.grid.directions))
    return (
        prices
        if closed is None
        else prices._replace(closed_entries=closed[0], closed_exits=closed[1])
    )


def _base_costs(board: Board, movement: Movement, block: Block) -> CostPlane:
    """The cost of bare ground, with what attributes add. Off the map it is infinite."""
    on_map = block.take(np.broadcast_to(True, board.shape), False)
    costs = np.where(on_map, movement.base_cost, np.inf)
    has_own_cost = block.take(board.has_attribute(ENTRY_COST))
    if has_own_cost.any():
        factors = block.take(board.attribute(ENTRY_COST))[has_own_cost]
        costs[has_own_cost] *= np.where(factors == 0, np.inf, factors)
        if (costs + sum(min(cost, 0) for cost in movement.terrain_costs.values()) <= 0).any():
            raise InputError(
                f"With an {ENTRY_COST} of {factors[factors > 0].min():g}, the bonuses of the "
                f"movement {movement.name} can make a step free. Raise the one, or cut the others."
            )
    for name, rate in movement.attribute_costs.items():
        costs += rate * _numbers(board, name, block, lowest=0)
    return costs


def _numbers(board: Board, name: str, block: Block, lowest: float = -HIGHEST_COST) -> CostPlane:
    """An attribute over a block, and 0 where it is not set."""
    if not block.take(board.has_attribute(name)).any():
        return np.zeros(block.shape)
    plane = board.attribute(name)
    if plane.dtype == object:
        raise InputError(f"The attribute {name!r} holds text, but this movement needs numbers.")
    values = block.take(plane).astype(np.float64)
    if not ((values >= lowest) & (values <= HIGHEST_COST)).all():
        cell = Cell(*np.argwhere(~((plane >= lowest) & (plane <= HIGHEST_COST)))[0].tolist())
        raise InputError(
            f"The attribute {name!r} at {cell} is {quote(plane[cell])}, but this movement needs "
            f"a number from {lowest:g} to {HIGHEST_COST:g}."
        )
    return values


def _with_sides(
    costs: CostPlane, surcharges: SideCosts, links: SideCosts, movement: Movement, side_count: int
) -> Prices:
    """Add side terrains, apply the cap, and then let links undercut the result."""

    def capped(uncapped: CostPlane) -> CostPlane:
        return np.minimum(uncapped, movement.cap, out=uncapped, where=uncapped < np.inf)

    def by_side(sides: Sides) -> NDArray[np.bool_]:
        return np.unpackbits(sides[is_sided][:, None], 1, side_count, "little").view(bool)

    is_sided = np.zeros(costs.shape, bool)
    for sides, _ in surcharges:
        is_sided |= sides != 0
    for sides, link_cost in links:
        is_sided |= (sides != 0) & (costs > link_cost)
    if not is_sided.any():
        return Prices(capped(costs))
    side_costs = np.repeat(costs[is_sided][:, None], side_count, axis=1)
    for sides, surcharge in surcharges:
        side_costs[by_side(sides)] += surcharge
    capped(side_costs)
    for sides, link_cost in links:
        np.minimum(side_costs, link_cost, out=side_costs, where=by_side(sides))
    return Prices(capped(costs), is_sided, side_costs)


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
