"""What each cell of a board costs a mover by what is in it, from whichever side it comes."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import OPEN, Board, Terrain, Tile
from tilewright.board.cost_arrays import CostPlane
from tilewright.board.costs import ENTRY_COST, HIGHEST_COST
from tilewright.board.furniture import is_solid_piece
from tilewright.board.markers import FURNITURE, SECRET
from tilewright.board.nearby import attribute_in, block_of, masks_in
from tilewright.board.secrets import secret_corridors
from tilewright.errors import InputError, quote
from tilewright.grid import Cell
from tilewright.grid.block import Block
from tilewright.routing.movement import Movement
from tilewright.routing.prices import SideCosts, sides_of

Flags = NDArray[np.bool_]


class CellCosts(NamedTuple):
    costs: CostPlane  # before the cap
    links: SideCosts
    # Where something in the way stands up, as a wall or a pillar does and water does not.
    is_solid: Flags


def price_cells(
    board: Board, movement: Movement, terrains: list[Terrain], block: Block
) -> CellCosts:
    """`terrains` must include all that are present in the block."""
    costs = _base_costs(board, movement, block)
    is_allowed = np.full(block.shape, not movement.only_on)
    is_bare = np.ones(block.shape, bool)
    is_solid = np.zeros(block.shape, bool)
    links: SideCosts = []
    for terrain in terrains:
        if terrain.kind == "side":
            continue
        masks, extra = masks_in(board, terrain.name, block), movement.extra_cost(terrain)
        is_present = masks != 0
        np.add(costs, extra, out=costs, where=is_present)
        if movement.only_on:
            is_allowed |= is_present & (terrain.name in movement.only_on)
            is_bare &= ~is_present
        if terrain.blocks_sight and extra == math.inf:
            is_solid |= is_present
        if movement.follows_links_of(terrain):
            links.append((sides_of(masks, board.grid), movement.link_costs[terrain.name]))
    if OPEN in movement.only_on:
        is_allowed |= is_bare
    for is_there, extra in find_obstacles(board, movement, block).values():
        np.add(costs, extra, out=costs, where=is_there)
        if extra == math.inf:
            is_allowed &= ~is_there
            is_solid |= is_there
    costs[~is_allowed] = np.inf
    return CellCosts(costs, [(sides * is_allowed, cost) for sides, cost in links], is_solid)


def find_obstacles(
    board: Board, movement: Movement, block: Block
) -> dict[str, tuple[Flags, float]]:
    """By the attribute that tells of it: where each obstacle is, and what it adds to a step."""
    found = {}
    if movement.furniture_cost and (furniture := attribute_in(board, FURNITURE, block)):
        is_solid, pieces = furniture
        is_solid[is_solid] = list(map(is_solid_piece, pieces[is_solid].tolist()))
        found[FURNITURE] = is_solid, movement.furniture_cost
    secret_cost = movement.secret_corridor_cost
    if secret_cost is None:
        secret_cost = max(movement.terrain_costs.get("secret_door", 0), 0)
    if secret_cost and SECRET in board.attribute_names:
        found[SECRET] = secret_corridors(board, block), secret_cost
    return found


def name_obstacles(board: Board, movement: Movement, tile: Tile) -> list[str]:
    """The same for one cell, in words."""
    if tile.attributes.keys().isdisjoint((FURNITURE, SECRET)):
        return []
    names = {FURNITURE: str(tile.attributes.get(FURNITURE)), SECRET: "secret corridor"}
    found = find_obstacles(board, movement, block_of(board, tile.cell))
    return [names[attribute] for attribute, (is_there, _) in found.items() if is_there.any()]


def _on_map(block: Block) -> Flags:
    return block.take(np.broadcast_to(True, block.grid.shape), False)


def _base_costs(board: Board, movement: Movement, block: Block) -> CostPlane:
    """The cost of bare ground, with what attributes add. Off the map it is infinite."""
    costs = np.where(_on_map(block), movement.base_cost, np.inf)
    if own_costs := attribute_in(board, ENTRY_COST, block):
        has_own_cost, values = own_costs
        factors = values[has_own_cost]
        costs[has_own_cost] *= np.where(factors == 0, np.inf, factors)
        if (costs + sum(min(cost, 0) for cost in movement.terrain_costs.values()) <= 0).any():
            raise InputError(
                f"With an {ENTRY_COST} of {factors[factors > 0].min():g}, the bonuses of the "
                f"movement {movement.name} can make a step free. Raise the one, or cut the others."
            )
    for name, rate in movement.attribute_costs.items():
        costs += rate * read_numbers(board, name, block, lowest=0)
    return costs


def read_numbers(board: Board, name: str, block: Block, lowest: float = -HIGHEST_COST) -> CostPlane:
    """An attribute over a block, and 0 where it is not set."""
    found = attribute_in(board, name, block)
    if found is None:
        return np.zeros(block.shape)
    if found[1].dtype == object:
        raise InputError(f"The attribute {name!r} holds text, but this movement needs numbers.")
    values = found[1].astype(np.float64)
    is_fit = (values >= lowest) & (values <= HIGHEST_COST)
    if not is_fit.all():
        place = np.argwhere(~is_fit)[0]
        cell = Cell(*((place + block.window[:2] - block.margin) % board.shape).tolist())
        raise InputError(
            f"The attribute {name!r} at {cell} is {quote(found[1][tuple(place)])}, but this "
            f"movement needs a number from {lowest:g} to {HIGHEST_COST:g}."
        )
    return values
