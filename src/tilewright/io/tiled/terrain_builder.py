"""Builds a board's terrain from the hints of a Tiled map's layers, from the bottom up."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Edit
from tilewright.board.difference import BY_NEIGHBORS
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.board.queries import has_terrain
from tilewright.board.terrain import THIN_WALL, WALL
from tilewright.errors import listing
from tilewright.grid import Flags
from tilewright.io.coverage import Coverage
from tilewright.io.links import links_among, sides_between
from tilewright.io.tiled.hints import Hint


class TerrainBuilder:
    """A higher layer may undo a lower one, so nothing reaches the board until `apply`."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._masks: dict[str, NDArray[np.int16]] = {}
        self._markers: dict[str, Flags] = {}
        self._costs = np.zeros(board.shape)
        # Each cell's mask of the steps that cross a blocking shape.
        self._crossed = np.zeros(board.shape, np.uint8)
        # The cells that block by a hint that `is_explicit`, or that `is_final`.
        self._is_explicit = np.zeros(board.shape, bool)
        self._is_final = np.zeros(board.shape, bool)
        self._has_thin_walls = False
        self._sources: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def add(self, hints: Mapping[int, list[Hint]], keys: NDArray[Any]) -> None:
        """`keys` gives each cell a key of `hints`, or another number if it has none."""
        # Each of these is a lookup table by key.
        count = max(int(keys.max()), *hints, 0) + 1
        opens, is_ground, is_explicit, is_final = np.zeros((4, count), bool)
        costs = np.zeros(count)
        masks: defaultdict[str, NDArray[np.int16]] = defaultdict(lambda: np.zeros(count, np.int16))
        markers: defaultdict[str, Flags] = defaultdict(lambda: np.zeros(count, bool))
        for key, hint in ((key, hint) for key, found in hints.items() for hint in found):
            opens[key] |= hint.opens
            is_ground[key] |= hint.is_ground
            is_final[key] |= hint.is_final
            self._has_thin_walls |= hint.is_thin_wall
            costs[key] = hint.meaning.cost or costs[key]
            for name, mask in hint.meaning.terrains:
                masks[name][key] |= mask or BY_NEIGHBORS
                is_explicit[key] |= hint.is_explicit and name != WALL and hint.blocks
            for name in hint.meaning.markers:
                markers[name][key] = True
            self._note_source(hint)

        if opens.any():
            self._open(opens[keys] & (is_final[keys] | ~self._is_final))
        if (is_final & ~opens).any():
            self._is_final |= (is_final & ~opens)[keys]
        if is_ground.any() and self._masks:
            self._bridge(is_ground[keys] & ~self._is_explicit)
        if is_explicit.any():
            self._is_explicit |= is_explicit[keys]
        if costs.any():
            np.copyto(self._costs, costs[keys], where=(costs > 0)[keys])
        for name, table in masks.items():
            plane = self._masks.setdefault(name, np.zeros(self._board.shape, np.int16))
            if self._board.terrains[name].kind == "side":
                plane |= table[keys]
            else:
                np.copyto(plane, table[keys], where=(table != 0)[keys])
        for name, is_marked in markers.items():
            self._markers[name] = self._markers.get(name, np.False_) | is_marked[keys]

    def add_cells(self, hints: list[Hint], cells: Flags) -> None:
        if cells.any():
            self.add({1: hints}, cells.view(np.uint8))

    def add_shapes(self, hints: list[Hint], coverage: Coverage) -> None:
        """Shapes that block take the cells whose middles they cover, and close other steps."""
        is_covered = coverage.covered()
        self.add_cells(hints, is_covered)
        crossed = coverage.crossed() & sides_between(self._board.grid, ~is_covered)
        if crossed.any():
            self._crossed |= crossed
            self._sources[THIN_WALL.name] |= {hint.source: None for hint in hints if hint.blocks}

    @property
    def has_obstacles(self) -> bool:
        return bool(self._crossed.any()) or any(masks.any() for masks in self._impassable_masks())

    def _impassable_masks(self) -> list[NDArray[np.int16]]:
        terrains = self._board.terrains
        return [masks for name, masks in self._masks.items() if terrains[name].impassable]

    def _note_source(self, hint: Hint) -> None:
        names = [*(name for name, _ in hint.meaning.terrains), *hint.meaning.markers]
        if not names and (hint.meaning.cost or hint.opens):
            names = ["costs" if hint.meaning.cost else "floor"]
        for name in names:
            self._sources[name][hint.source] = None

    def _open(self, cells: Flags) -> None:
        self._crossed &= ~sides_between(self._board.grid, cells)
        for masks in self._impassable_masks():
            masks[cells] = 0

    def _bridge(self, cells: Flags) -> None:
        """Remove what ground can lie over: water, lava and chasms, but no wall or fence."""
        for name, masks in self._masks.items():
            terrain = self._board.terrains[name]
            is_low = terrain.impassable or terrain.tags & {"water", "river"}
            if is_low and terrain.kind != "side" and not terrain.blocks_sight:
                masks[cells] = 0

    def apply(self) -> None:
        board, lines = self._board, dict[str, Flags]()
        if self._crossed.any():
            is_wall = (self._masks.get(WALL, 0) != 0) | (board.masks(WALL) != 0)
            self._crossed &= sides_between(board.grid, ~is_wall)
        fence = board.terrains[THIN_WALL.name]
        is_fence_unused = fence not in board.own_terrains and fence.name not in board.layers()
        with board.edit() as edit:
            if is_fence_unused and (self._has_thin_walls or self._crossed.any()):
                edit.define(THIN_WALL)
            for name, masks in self._masks.items():
                if (masks == BY_NEIGHBORS).any():
                    edit.paint(name, masks != 0)
                    if board.terrains[name].kind == "line":
                        lines[name] = masks == BY_NEIGHBORS
                if (masks > 0).any():
                    edit.set_masks(name, np.where(masks > 0, masks, board.masks(name)))
            for name, is_line in lines.items():
                self._link(edit, name, is_line)
            if self._crossed.any():
                self._add_sides(edit, fence.name, self._crossed)
            elif fence.name not in self._masks:
                self._sources.pop(fence.name, None)
            for name, cells in self._markers.items():
                edit.mark(name, cells)
            edit.set_attribute(ENTRY_COST, self._costs > 0, self._costs[self._costs > 0])

    def _link(self, edit: Edit, name: str, is_line: Flags) -> None:
        """A link would undercut a wall on a road, or a stated cost, so such cells get none."""
        grid, is_free = self._board.grid, ~blocked_cells(self._board)
        links = links_among(grid, is_line & is_free & (self._costs == 0))
        self._add_sides(edit, name, links & sides_between(grid, is_free))

    def _add_sides(self, edit: Edit, name: str, sides: NDArray[Any]) -> None:
        """A cell that gains a side loses the bit of its center."""
        masks = self._board.masks(name)
        joined = sides | masks & (self._board.grid.center_mask - 1)
        edit.set_masks(name, np.where(sides != 0, joined, masks))

    def summary(self) -> str:
        found = [f"{what} from {listing(sources)}" for what, sources in self._sources.items()]
        return "; ".join(found) or "no walls"


def blocked_cells(board: Board) -> Flags:
    """Those that hold an impassable area."""
    return has_terrain(board, lambda terrain: terrain.impassable and terrain.kind == "area")
