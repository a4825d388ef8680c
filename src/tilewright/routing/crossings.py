"""What a step crosses on its way into a cell: side terrains, and on a diagonal, lines and bridges.

A diagonal step passes a corner. It has two L-shaped detours, one on each hand, each through a cell
beside it. All results are masks of the sides by which the cells of a block are entered.
"""

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from tilewright.board import Board, Terrain
from tilewright.board.nearby import masks_in, widened
from tilewright.grid.block import Block
from tilewright.routing.cell_costs import CellCosts, Flags, price_cells
from tilewright.routing.movement import Movement
from tilewright.routing.prices import Sides, sides_of, unpack_sides

# A detour's cell lies this many directions clockwise from the side of the diagonal.
DETOUR_TURNS = (-1, 1)
DIAGONAL_SIDES = (1, 3, 5, 7)
DIAGONALS = np.uint8(sum(1 << side for side in DIAGONAL_SIDES))


class Crossings:
    """`terrains` must include all that are present in the block or next to it."""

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

    def closed_sides(self) -> tuple[Sides, Sides] | tuple[None, None]:
        """The sides that cannot be entered by, and left by. The graph heeds the detours itself."""
        fences = self._fences()
        if not fences:
            return None, None
        closed = np.zeros((2, *self._block.shape), np.uint8)
        for terrain in fences:
            sides = self._sides(terrain, self._block)
            closed[0] |= sides
            if terrain.two_way:
                closed[1] |= sides
        return closed[0], closed[1]

    def paid_sides(self) -> dict[Terrain, Sides]:
        """The sides by which a step pays for each terrain, besides those of the cell entered."""
        passable = [
            terrain
            for terrain, extra in self._extras.items()
            if terrain.kind == "side" and extra < math.inf
        ]
        paid = {terrain: self._crossed_directly(terrain) for terrain in passable}
        if not self._has_diagonals:
            return paid
        if passable:
            paid = self._with_easier_detours(paid)
        for terrain, extra in self._extras.items():
            if terrain.kind == "line" and extra > 0:
                paid[terrain] = self._crossed_line(terrain)
        return paid

    def bridges(self) -> Sides | None:
        """The diagonals along a link, which need no free cell beside them unless one is solid."""
        linking = list(filter(self._movement.follows_links_of, self._terrains))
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
        if self._movement.size == 1:  # only those that matter, as they rule out the fastest search
            bridges &= self._beside(self._is_blocked, -1) | self._beside(self._is_blocked, 1)
        return bridges if bridges.any() else None

    def _fences(self) -> list[Terrain]:
        return [
            terrain
            for terrain, extra in self._extras.items()
            if terrain.kind == "side" and extra == math.inf
        ]

    def _crossed_directly(self, terrain: Terrain) -> Sides:
        """The side entered has it, or if it is two-way, the side left."""
        crossed = self._sides(terrain, self._block)
        if terrain.two_way:
            count = len(self._board.grid.directions)
            crossed |= self._gather(self._sides(terrain, self._wide), 0, count // 2, range(count))
        return crossed

    def _crossed_by_detours(self, terrain: Terrain) -> Sides:
        """For each hand, the diagonals whose detour crosses a side terrain on either leg."""
        sides = self._sides(terrain, self._wide)
        crossed = np.zeros((len(DETOUR_TURNS), *self._block.shape), np.uint8)
        for plane, hand in zip(crossed, DETOUR_TURNS, strict=True):
            plane |= self._gather(sides, hand, -hand) | self._gather(sides, None, hand)
            if terrain.two_way:
                plane |= self._gather(sides, 0, 4 - hand) | self._gather(sides, hand, 4 + hand)
        return crossed

    def _with_easier_detours(self, paid: dict[Terrain, Sides]) -> dict[Terrain, Sides]:
        """Add the detour that is not fenced, or else not blocked, or else the cheaper one."""
        detours = {terrain: paid[terrain] | self._crossed_by_detours(terrain) for terrain in paid}
        differs = np.any([left != right for left, right in detours.values()], axis=0)
        takes_right = np.zeros(self._block.shape, np.uint8)
        if differs.any():
            costs = [unpack_sides(detours[each][:, differs]) * self._extras[each] for each in paid]
            left, right = np.sum(costs, axis=0)
            takes_right[differs] = np.packbits(right < left, axis=-1, bitorder="little")[:, 0]
            blocked = np.stack([self._beside(self._is_blocked, hand) for hand in DETOUR_TURNS])
            fenced = np.zeros_like(blocked)
            for terrain in self._fences():
                fenced |= self._crossed_by_detours(terrain)
            for left, right in (blocked, fenced):  # the later decides
                takes_right = (takes_right & ~(left ^ right)) | (left & ~right)
        return {
            terrain: (left & ~takes_right) | (right & takes_right)
            for terrain, (left, right) in detours.items()
        }

    def _crossed_line(self, terrain: Terrain) -> Sides:
        """One cell beside the step links to the other. A cell with the line pays for it anyway."""
        links = self._sides(terrain, self._wide)
        crossed = self._gather(links, -1, 2) | self._gather(links, 1, -2)
        crossed[masks_in(self._board, terrain.name, self._block) != 0] = 0
        return crossed

    @cached_property
    def _cells(self) -> CellCosts:
        return price_cells(self._board, self._movement, self._terrains, self._wide)

    @cached_property
    def _links(self) -> Sides:
        links = np.zeros(self._wide.shape, np.uint8)
        for sides, _ in self._cells.links:
            links |= sides
        return links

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
        plain, shifted = self._board.grid.arrangement.steps_by_shift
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
