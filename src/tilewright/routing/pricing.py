"""The cost rule: turns a map's terrain and a movement into the cost of each step."""

import math
from collections.abc import Iterable
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import OPEN, Board, Terrain, Tile
from tilewright.board.entry_costs import ENTRY_COST, HIGHEST_COST, CostPlane
from tilewright.board.furniture import is_solid_piece
from tilewright.board.markers import FURNITURE, SECRET
from tilewright.board.nearby import attribute_in, block_of, masks_in, terrains_near, widened
from tilewright.board.secrets import WIDEST_PASSAGE, secret_corridors
from tilewright.board.terrain import tagged
from tilewright.errors import InputError, quote
from tilewright.grid import Cell, Flags, Grid, Window
from tilewright.grid.block import Block
from tilewright.routing.cost_arrays import Costs, SideCosts, Sides, sides_of, unpack_sides
from tilewright.routing.movement import (
    Movement,
    cost_entry,
    depends_on_height,
    follows_links,
    is_allowed_on,
    link_cost,
)
from tilewright.routing.occupants import footprint

SECRET_DOORS = tagged("secret")


class CellCosts(NamedTuple):
    """What each cell costs by its contents alone, from whichever side it is entered."""

    costs: CostPlane  # before the cap
    links: SideCosts
    # Cells blocked by something upright, such as a wall or a pillar, but not water.
    is_solid: Flags


def _price_cells(
    board: Board, movement: Movement, terrains: list[Terrain], block: Block
) -> CellCosts:
    """`terrains` must include all that are present in the block."""
    costs = _base_costs(board, movement, block)
    is_allowed = np.full(block.shape, not movement.only_on)
    is_bare = np.ones(block.shape, bool)
    is_solid = np.zeros(block.shape, bool)
    links: SideCosts = []
    has_bonus: dict[str, Flags] = {}
    for terrain in terrains:
        if terrain.kind == "side":
            continue
        masks, extra = masks_in(board, terrain.name, block), movement.extra_cost(terrain)
        is_present = masks != 0
        is_priced = is_present
        if extra < 0:  # terrains that are alike share one bonus, or a step could become free
            is_paid = has_bonus.setdefault(cost_entry(movement, terrain), np.zeros_like(is_bare))
            is_priced = is_present & ~is_paid
            is_paid |= is_present
        np.add(costs, extra, out=costs, where=is_priced)
        if movement.only_on:
            is_allowed |= is_present & is_allowed_on(movement, terrain)
            is_bare &= ~is_present
        if terrain.blocks_sight and extra == math.inf:
            is_solid |= is_present
        if (along := link_cost(movement, terrain)) is not None:
            links.append((sides_of(masks, board.grid), along))
    if OPEN in movement.only_on:
        is_allowed |= is_bare
    for is_there, extra in _find_obstacles(board, movement, block).values():
        np.add(costs, extra, out=costs, where=is_there)
        if extra == math.inf:
            is_allowed &= ~is_there
            is_solid |= is_there
    costs[~is_allowed] = np.inf
    return CellCosts(costs, [(sides * is_allowed, cost) for sides, cost in links], is_solid)


def cell_costs(board: Board, movement: Movement) -> CostPlane:
    """What each cell of the map costs by its contents alone."""
    window = board.grid.window
    block = Block(board.grid, window, 0)
    return _price_cells(board, movement, terrains_near(board, window, 0), block).costs


def _find_obstacles(
    board: Board, movement: Movement, block: Block
) -> dict[str, tuple[Flags, float]]:
    """Solid furniture and secret corridors: their cells and added cost, by attribute name."""
    found = {}
    if movement.furniture_cost and (furniture := attribute_in(board, FURNITURE, block)):
        is_solid, pieces = furniture
        is_solid[is_solid] = list(map(is_solid_piece, pieces[is_solid].tolist()))
        found[FURNITURE] = is_solid, movement.furniture_cost
    secret_cost = _secret_cost(movement)
    if secret_cost and SECRET in board.attribute_names:
        found[SECRET] = secret_corridors(board, block), secret_cost
    return found


def _secret_cost(movement: Movement) -> float:
    if movement.secret_corridor_cost is not None:
        return movement.secret_corridor_cost
    return max(0, *(movement.terrain_costs.get(name, 0) for name in SECRET_DOORS))


def name_obstacles(board: Board, movement: Movement, tile: Tile) -> list[str]:
    """The names of the obstacles on one cell, for messages."""
    if tile.attributes.keys().isdisjoint((FURNITURE, SECRET)):
        return []
    names = {FURNITURE: str(tile.attributes.get(FURNITURE)), SECRET: "secret corridor"}
    found = _find_obstacles(board, movement, block_of(board, tile.cell))
    return [names[attribute] for attribute, (is_there, _) in found.items() if is_there.any()]


def _base_costs(board: Board, movement: Movement, block: Block) -> CostPlane:
    """The cost of bare ground, with what attributes add. Off the map it is infinite."""
    is_on_map = block.take(np.broadcast_to(True, block.grid.shape), False)
    costs = np.where(is_on_map, movement.base_cost, np.inf)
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
        costs += rate * _read_numbers(board, name, block, lowest=0)
    return costs


def _read_numbers(
    board: Board, name: str, block: Block, lowest: float = -HIGHEST_COST
) -> CostPlane:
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


# A detour's cell lies this many directions clockwise from the side of the diagonal.
DETOUR_TURNS = (-1, 1)
DIAGONAL_SIDES = (1, 3, 5, 7)
DIAGONALS = np.uint8(sum(1 << side for side in DIAGONAL_SIDES))


class Crossings:
    """What a step crosses on its way into a cell: side terrains, lines and bridges.

    A diagonal step passes a corner. It has two L-shaped detours, left and right, each through a
    cell beside it. Results are masks of the sides by which the block's cells are entered.
    `terrains` must include all that are present in the block or next to it.
    """

    def __init__(
        self, board: Board, movement: Movement, terrains: list[Terrain], block: Block
    ) -> None:
        self._board = board
        self._movement = movement
        self._terrains = terrains
        self._block = block
        self._wide = widened(block)
        self._has_diagonals = not board.grid.is_hex and movement.diagonals != "never"
        self._extras = {
            terrain: extra
            for terrain in terrains
            if terrain.kind != "area" and (extra := movement.extra_cost(terrain))
        }
        on_sides = [terrain for terrain in self._extras if terrain.kind == "side"]
        self._fences = [terrain for terrain in on_sides if self._extras[terrain] == math.inf]
        self._passable = [terrain for terrain in on_sides if self._extras[terrain] < math.inf]

    def closed_sides(self) -> Sides | None:
        """The sides that cannot be entered by, and left by. The graph checks the detours itself."""
        if not self._fences:
            return None
        closed = np.zeros((2, *self._block.shape), np.uint8)
        for terrain in self._fences:
            sides = self._sides(terrain, self._block)
            closed[0] |= sides
            if terrain.two_way:
                closed[1] |= sides
        return closed

    def paid_sides(self) -> dict[Terrain, Sides]:
        """The sides by which a step pays for each terrain, besides those of the cell entered."""
        paid = {terrain: self._crossed_directly(terrain) for terrain in self._passable}
        if not self._has_diagonals:
            return paid
        if paid:
            paid = self._add_best_detours(paid)
        for terrain, extra in self._extras.items():
            if terrain.kind == "line" and extra > 0:
                paid[terrain] = self._crossed_line(terrain)
        return paid

    def bridges(self) -> Sides | None:
        """The diagonals along a link, which need no free cell beside them unless one is solid."""
        linking = [each for each in self._terrains if follows_links(self._movement, each)]
        if not self._has_diagonals or not any(
            (self._sides(terrain, self._wide) & DIAGONALS).any() for terrain in linking
        ):
            return None
        links, is_solid = self._links, self._cells.is_solid
        # A tunnel has walls all around it.
        in_tunnel = self._beside(is_solid, None) | self._beside(is_solid, 0)
        by_solid = self._beside(is_solid, -1) | self._beside(is_solid, 1)
        bridges = (self._wide.at(links) | self._gather(links, 0, 4)) & (in_tunnel | ~by_solid)
        bridges &= DIAGONALS
        if self._movement.size == 1:  # any bridge rules out jump point search: keep few
            bridges &= self._beside(self._is_blocked, -1) | self._beside(self._is_blocked, 1)
        return bridges if bridges.any() else None

    def _crossed_directly(self, terrain: Terrain) -> Sides:
        """Steps whose side of entry has the terrain, or side of exit if it is two-way."""
        crossed = self._sides(terrain, self._block)
        if terrain.two_way:
            count = len(self._board.grid.directions)
            crossed |= self._gather(self._sides(terrain, self._wide), 0, count // 2, range(count))
        return crossed

    def _crossed_by_detours(self, terrain: Terrain) -> Sides:
        """For the left and the right detour, the diagonals where it crosses a side terrain."""
        sides = self._sides(terrain, self._wide)
        crossed = np.zeros((len(DETOUR_TURNS), *self._block.shape), np.uint8)
        for plane, turn in zip(crossed, DETOUR_TURNS, strict=True):
            plane |= self._gather(sides, turn, -turn) | self._gather(sides, None, turn)
            if terrain.two_way:
                plane |= self._gather(sides, 0, 4 - turn) | self._gather(sides, turn, 4 + turn)
        return crossed

    def _add_best_detours(self, paid: dict[Terrain, Sides]) -> dict[Terrain, Sides]:
        """Add the detour that is not fenced, or else not blocked, or else the cheaper one."""
        detours = {terrain: paid[terrain] | self._crossed_by_detours(terrain) for terrain in paid}
        differs = np.any([left != right for left, right in detours.values()], axis=0)
        takes_right = np.zeros(self._block.shape, np.uint8)
        if differs.any():
            costs = [unpack_sides(detours[each][:, differs]) * self._extras[each] for each in paid]
            left, right = np.sum(costs, axis=0)
            takes_right[differs] = np.packbits(right < left, axis=-1, bitorder="little")[:, 0]
            blocked = np.stack([self._beside(self._is_blocked, turn) for turn in DETOUR_TURNS])
            fenced = np.zeros_like(blocked)
            for terrain in self._fences:
                fenced |= self._crossed_by_detours(terrain)
            for left, right in (blocked, fenced):  # a fence outweighs a blocked cell
                takes_right = (takes_right & ~(left ^ right)) | (left & ~right)
        return {
            terrain: (left & ~takes_right) | (right & takes_right)
            for terrain, (left, right) in detours.items()
        }

    def _crossed_line(self, terrain: Terrain) -> Sides:
        """Diagonals whose two side cells are linked. A cell with the line pays for it anyway."""
        links = self._sides(terrain, self._wide)
        crossed = self._gather(links, -1, 2) | self._gather(links, 1, -2)
        crossed[masks_in(self._board, terrain.name, self._block) != 0] = 0
        return crossed

    @cached_property
    def _cells(self) -> CellCosts:
        return _price_cells(self._board, self._movement, self._terrains, self._wide)

    @cached_property
    def _links(self) -> Sides:
        none = np.zeros(self._wide.shape, np.uint8)
        return reduce(np.bitwise_or, (sides for sides, _ in self._cells.links), none)

    @cached_property
    def _is_blocked(self) -> Flags:
        is_blocked: Flags = (self._cells.costs == np.inf) & (self._links == 0)
        return is_blocked

    def _sides(self, terrain: Terrain, block: Block) -> Sides:
        return sides_of(masks_in(self._board, terrain.name, block), block.grid)

    def _beside(self, flags: Flags, neighbor: int | None) -> Sides:
        """The diagonals whose neighbor, counted as for `_gather`, is flagged."""
        return self._gather(flags * DIAGONALS, neighbor, 0)

    def _gather(
        self,
        masks: Sides,
        neighbor: int | None,
        turn: int,
        sides: Iterable[int] = DIAGONAL_SIDES,
    ) -> Sides:
        """For each of `sides`, one bit of a neighbor's mask. `masks` covers the wider block.

        `neighbor` and `turn` say how many directions clockwise from that side the neighbor and
        its bit lie. With no neighbor, the bit is the cell's own.
        """
        plain, shifted = self._board.grid._layout_table.steps_by_shift
        gathered = np.zeros(self._block.shape, np.uint8)
        for side in sides:
            if neighbor is None:
                near = self._wide.at(masks)
            else:
                way = (side + neighbor) % len(plain)
                near = self._wide.at(masks, plain[way], shifted[way])
            # NumPy masks and multiplies bytes several times faster than it shifts them.
            has_bit = (near & (1 << (side + turn) % len(plain))) != 0
            gathered |= has_bit.view(np.uint8) * (1 << side)
        return gathered


def cost_radius(movement: Movement) -> int:
    """How far away a cell can affect another's cost, through the mover's size or by height."""
    return max(movement.size - 1, int(depends_on_height(movement)))


def edit_radius(source: Board | CostPlane, movement: Movement) -> int:
    """How far from a changed cell the costs must be computed again."""
    radius = cost_radius(movement)
    if not isinstance(source, Board):
        return radius
    # A step's cost depends on the cells beside it, and on whether those are secret corridors.
    if _secret_cost(movement) and SECRET in source.attribute_names:
        return radius + 1 + WIDEST_PASSAGE
    return radius + 1


def price_array(costs: CostPlane, grid: Grid, movement: Movement, window: Window) -> Costs:
    block = Block(grid, window, cost_radius(movement))
    return _price_footprint(Costs(block.take(costs, np.inf)), block, movement.size)


def price_board(board: Board, movement: Movement, window: Window) -> Costs:
    block = Block(board.grid, window, cost_radius(movement))
    priced = _price_tiles(board, movement, block)
    if block.margin:
        priced = _price_footprint(priced, block, movement.size)
    if depends_on_height(movement):
        priced = _add_climbing(priced, board, movement, block)
    return priced


def _price_tiles(board: Board, movement: Movement, block: Block) -> Costs:
    """Price each cell of a block for a mover of one cell on level ground."""
    terrains = terrains_near(board, block.window, block.margin + 1)
    costs, links, _ = _price_cells(board, movement, terrains, block)
    if all(terrain.kind == "area" for terrain in terrains):
        return Costs(_apply_cap(costs, movement))
    crossings = Crossings(board, movement, terrains, block)
    paid = crossings.paid_sides()
    surcharges = [(sides, movement.extra_cost(terrain)) for terrain, sides in paid.items()]
    priced = _add_side_costs(costs, surcharges, links, movement, len(board.grid.directions))
    return priced._replace(closed=crossings.closed_sides(), bridges=crossings.bridges())


def _apply_cap(costs: CostPlane, movement: Movement) -> CostPlane:
    """Lower the finite costs to the movement's cap, in place."""
    if movement.cap < np.inf:
        np.minimum(costs, movement.cap, out=costs, where=costs < np.inf)
    return costs


def _add_side_costs(
    costs: CostPlane, surcharges: SideCosts, links: SideCosts, movement: Movement, side_count: int
) -> Costs:
    """Add side terrains, apply the cap, and then let links undercut the result."""

    def by_side(sides: Sides) -> NDArray[np.bool_]:
        return unpack_sides(sides[is_sided], side_count)

    is_sided = np.zeros(costs.shape, bool)
    for sides, _ in surcharges:
        is_sided |= sides != 0
    for sides, along in links:
        is_sided |= (sides != 0) & (costs > along)
    if not is_sided.any():
        return Costs(_apply_cap(costs, movement))
    side_costs = np.repeat(costs[is_sided][:, None], side_count, axis=1)
    for sides, surcharge in surcharges:
        side_costs[by_side(sides)] += surcharge
    _apply_cap(side_costs, movement)
    for sides, along in links:
        np.minimum(side_costs, along, out=side_costs, where=by_side(sides))
    return Costs(_apply_cap(costs, movement), is_sided, side_costs)


def _add_climbing(priced: Costs, board: Board, movement: Movement, block: Block) -> Costs:
    grid, heights = block.grid, _read_numbers(board, movement.height_attribute, block)
    costs = priced.by_side(len(grid.directions))
    closed = np.zeros((2, *block.window.shape), np.uint8)
    for side, steps in enumerate(zip(*grid._layout_table.steps_by_shift, strict=True)):
        rise = block.at(heights) - block.at(heights, *steps)
        effort = np.where(rise > 0, rise * movement.climb_cost, -rise * movement.descent_cost)
        # A diagonal's factor is for the ground covered. The height to climb is the same.
        costs[..., side] += effort / (movement.diagonal_cost if grid._is_diagonal(side) else 1)
        closed[0] |= (rise > movement.steepest_climb) * np.uint8(1 << side)
    if closed.any():
        priced = priced._replace(closed=closed if priced.closed is None else closed | priced.closed)
    return priced.with_costs_by_side(costs)


def _price_footprint(priced: Costs, block: Block, size: int) -> Costs:
    """The costs for a unit of `size`, which pays for the costliest cell that it covers."""
    parts = footprint(block.grid.layout, size)
    costs = (
        priced.entry if priced.side_costs is None else priced.by_side(len(block.grid.directions))
    )
    highest = reduce(np.maximum, (block.at(costs, *part.steps) for part in parts))
    closed, bridges = priced.closed, priced.bridges
    if closed is not None:
        entries, exits = ([block.at(plane, *part.steps) for part in parts] for plane in closed)
        highest = highest.copy()
        for part, fences in zip(parts, exits, strict=True):
            highest[fences & part.inner_sides != 0] = np.inf  # it cannot stand astride one
        closed = np.stack([reduce(np.bitwise_or, masks) for masks in (entries, exits)])
    if bridges is not None:  # every part must be on one
        bridges = reduce(np.bitwise_and, [block.at(bridges, *part.steps) for part in parts])
    unit = Costs(highest, closed=closed, bridges=bridges)
    return unit if highest.ndim == 2 else unit.with_costs_by_side(highest)
