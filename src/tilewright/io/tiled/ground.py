"""Gathers a Tiled map's terrain layer by layer, from the bottom up."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Edit
from tilewright.board.costs import ENTRY_COST
from tilewright.board.difference import BY_NEIGHBORS
from tilewright.board.terrain import THIN_WALL, WALL
from tilewright.errors import listing
from tilewright.io.coverage import Coverage, sides_between
from tilewright.io.links import links_among
from tilewright.io.tiled.meanings import Sign

Flags = NDArray[np.bool_]

# Ground and bridges lie over these too, though they can be passed.
WADED = ("river", "shallows")


class Ground:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._masks: dict[str, NDArray[np.int16]] = {}
        self._markers: dict[str, Flags] = {}
        self._costs = np.zeros(board.shape)
        # The sides that shapes close, and the cells that were said to block.
        self._crossed = np.zeros(board.shape, np.uint8)
        self._is_firm = np.zeros(board.shape, bool)
        self._is_final = np.zeros(board.shape, bool)
        self._has_thin_walls = False
        self._causes: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def lay(self, signs: Mapping[int, list[Sign]], which: NDArray[Any]) -> None:
        """`which` gives each cell a key of `signs`, or another number if it has none."""
        count = max(int(which.max()), *signs, 0) + 1
        (clears, covers, firm, final), costs = np.zeros((4, count), bool), np.zeros(count)
        masks: defaultdict[str, NDArray[np.int16]] = defaultdict(lambda: np.zeros(count, np.int16))
        markers: defaultdict[str, Flags] = defaultdict(lambda: np.zeros(count, bool))
        for key, sign in ((key, sign) for key, found in signs.items() for sign in found):
            clears[key] |= sign.clears
            covers[key] |= sign.covers
            final[key] |= sign.is_final
            self._has_thin_walls |= sign.is_thin_wall
            costs[key] = sign.meaning.cost or costs[key]
            for name, mask in sign.meaning.terrains:
                masks[name][key] |= mask or BY_NEIGHBORS
                firm[key] |= sign.firm and name != WALL and sign.blocks
            for name in sign.meaning.markers:
                markers[name][key] = True
            self._note(sign)
        if clears.any():
            self._clear(clears[which] & (final[which] | ~self._is_final))
        if (final & ~clears).any():
            self._is_final |= (final & ~clears)[which]
        if covers.any() and self._masks:
            self._cover(covers[which] & ~self._is_firm)
        if firm.any():
            self._is_firm |= firm[which]
        if costs.any():
            np.copyto(self._costs, costs[which], where=(costs > 0)[which])
        for name, table in masks.items():
            plane = self._masks.setdefault(name, np.zeros(self._board.shape, np.int16))
            if self._board.terrains[name].kind == "side":
                plane |= table[which]
            else:
                np.copyto(plane, table[which], where=(table != 0)[which])
        for name, is_marked in markers.items():
            self._markers[name] = self._markers.get(name, np.False_) | is_marked[which]

    def lay_shapes(self, signs: list[Sign], coverage: Coverage) -> None:
        """Shapes that block take the cells whose middles they cover, and close other steps."""
        is_covered = coverage.covered()
        if is_covered.any():
            self.lay({1: signs}, is_covered.view(np.uint8))
        crossed = coverage.crossed() & sides_between(self._board.grid, ~is_covered)
        if crossed.any():
            self._crossed |= crossed
            self._causes[THIN_WALL.name] |= {sign.cause: None for sign in signs if sign.blocks}

    def _note(self, sign: Sign) -> None:
        names = [*(name for name, _ in sign.meaning.terrains), *sign.meaning.markers]
        if not names and (sign.meaning.cost or sign.clears):
            names = ["costs" if sign.meaning.cost else "floor"]
        for name in names:
            self._causes[name][sign.cause] = None

    def _clear(self, is_cleared: Flags) -> None:
        self._crossed &= ~sides_between(self._board.grid, is_cleared)
        for name, plane in self._masks.items():
            if self._board.terrains[name].impassable:
                plane[is_cleared] = 0

    def _cover(self, is_covered: Flags) -> None:
        for name, plane in self._masks.items():
            terrain = self._board.terrains[name]
            is_low = terrain.impassable or name in WADED
            if is_low and terrain.kind != "side" and not terrain.blocks_sight:
                plane[is_covered] = 0

    def apply(self) -> None:
        board, lines = self._board, dict[str, Flags]()
        if self._crossed.any():
            is_wall = (self._masks.get(WALL, 0) != 0) | (board.masks(WALL) != 0)
            self._crossed &= sides_between(board.grid, ~is_wall)
        fence = board.terrains[THIN_WALL.name]
        is_unused = fence not in board.own_terrains and fence.name not in board.layers()
        with board.edit() as edit:
            if is_unused and (self._has_thin_walls or self._crossed.any()):
                edit.define(THIN_WALL)
            for name, plane in self._masks.items():
                if (plane == BY_NEIGHBORS).any():
                    edit.paint(name, plane != 0)
                    if board.terrains[name].kind == "line":
                        lines[name] = plane == BY_NEIGHBORS
                if (plane > 0).any():
                    edit.set_masks(name, np.where(plane > 0, plane, board.masks(name)))
            for name, is_line in lines.items():
                self._link(edit, name, is_line)
            self._close_crossed(edit)
            for name, cells in self._markers.items():
                edit.mark(name, cells)
            edit.set_attribute(ENTRY_COST, self._costs > 0, self._costs[self._costs > 0])

    def _link(self, edit: Edit, name: str, is_line: Flags) -> None:
        """A link would undercut a wall on a road, or a stated cost, so such cells get none."""
        grid, is_free = self._board.grid, ~self.is_blocked() & (self._costs == 0)
        links = links_among(grid, is_line & is_free) & sides_between(grid, ~self.is_blocked())
        masks = self._board.masks(name)
        edit.set_masks(name, np.where(links != 0, links | masks & grid.center_mask - 1, masks))

    def _close_crossed(self, edit: Edit) -> None:
        board, name = self._board, THIN_WALL.name
        if not self._crossed.any():
            if name not in self._masks:
                self._causes.pop(name, None)
            return
        sides = board.masks(name) & board.grid.center_mask - 1 | self._crossed
        edit.set_masks(name, np.where(sides != 0, sides, board.masks(name)))

    def is_blocked(self) -> Flags:
        """The board's cells that hold an impassable area."""
        is_blocked = np.zeros(self._board.shape, bool)
        for name, masks in self._board.layers().items():
            if self._board.terrains[name].impassable and self._board.terrains[name].kind == "area":
                is_blocked |= masks != 0
        return is_blocked

    def in_words(self) -> str:
        found = [f"{what} from {listing(causes)}" for what, causes in self._causes.items()]
        return "; ".join(found) or "no walls"
