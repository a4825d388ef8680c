"""Reads the part of a board that shows in a box of pixels, as planes with a value for each cell."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Terrain, markers
from tilewright.board.queries import has_numbers, town_ranks
from tilewright.drawing.canvas import Box, Canvas, Sprite
from tilewright.drawing.printed.layers import TOWNS, LineKind, Look
from tilewright.drawing.printed.outlines import EdgeRepeatingTracer
from tilewright.drawing.printed.pens import Pens
from tilewright.drawing.printed.scenery import VARIANTS
from tilewright.grid import Flags

Plane = NDArray[Any]


class BoardWindow(EdgeRepeatingTracer):
    """`shown` is the window of the map whose sprites may reach the box."""

    def __init__(self, board: Board, looks: dict[Terrain, Look], pens: Pens, box: Box) -> None:
        shape = pens.shape
        super().__init__(shape, box, shape.size)
        self._board, self._looks = board, looks
        self.shown = shape.cells_under(box, shape.size)
        self._shown_part = self.shown.moved(-self.window.top, -self.window.left).slices
        self.is_on_map = self.take(np.broadcast_to(True, board.shape))
        # As `is_on_map`, but also beyond the seam of a map that wraps.
        rows, cols = np.ogrid[self.window.slices]
        grid = board.grid
        self.is_in_world = (grid.wraps_rows | (rows == rows % grid.rows)) & (
            grid.wraps_cols | (cols == cols % grid.cols)
        )
        self.variants = self.hashes("print", VARIANTS)

    def masks(self, terrain: Terrain) -> Plane:
        return self.values(self._board.masks(terrain.name))

    def has(self, is_wanted: Callable[[Look], bool]) -> Flags:
        return self.union(is_wanted).astype(bool)

    def links(self, kind: LineKind) -> Plane:
        return self.union(lambda look: look.line == kind)

    def union(self, is_wanted: Callable[[Look], bool]) -> Plane:
        union = np.zeros(self.grid.shape, np.int64)
        for terrain, look in self._looks.items():
            if is_wanted(look):
                union |= self.masks(terrain)
        return union

    def attribute(self, name: str, default: float) -> Plane:
        return numbers_of(self._board, name, default, self.values)

    def is_paved(self, is_gap: Flags) -> Flags:
        """`is_gap` covers the whole map."""
        is_paved: Flags = (self.attribute(markers.PAVED, 0) != 0) & ~self.values(is_gap)
        return is_paved

    def town_kinds(self, terrain: Terrain) -> dict[str, Flags]:
        return town_kinds(
            self.attribute(markers.FORTIFICATION, -1), self.masks(terrain), self._board
        )

    def blit(
        self, canvas: Canvas, where: Flags, keys: Plane, sprite_for: Callable[..., Sprite]
    ) -> None:
        """A sprite on each flagged cell, from the top down. A cell's keys are its arguments."""
        chosen = where[self._shown_part]
        if not chosen.any():
            return
        rows = np.ascontiguousarray(np.atleast_3d(keys)[self._shown_part][chosen], np.int32)
        # As strings of bytes, which sort much faster than rows of numbers.
        packed = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()
        _, firsts, which = np.unique(packed, return_index=True, return_inverse=True)
        sprites = [sprite_for(*key) for key in rows[firsts].tolist()]
        xs, ys = self.shape.corners_where(chosen, self.shown)
        order = np.lexsort((xs, ys))
        canvas.blit_each(sprites, which[order], xs[order], ys[order])


def numbers_of(
    board: Board, name: str, default: float, take: Callable[[Plane], Plane] = np.asarray
) -> Plane:
    """An attribute's numbers, on the cells that `take` picks from the whole map."""
    if not has_numbers(board, name):
        return take(np.broadcast_to(default, board.shape))
    return np.where(take(board.has_attribute(name)), take(board.attribute(name)), default)


def town_kinds(fortification: Plane, masks: Plane, board: Board) -> dict[str, Flags]:
    """Where each kind of town lies. A cell with no fortification, by others, is a suburb."""
    is_center = (masks != 0) & ((fortification >= 0) | (masks == board.grid.center_mask))
    ranks = town_ranks(fortification)
    return {name: is_center & (ranks == rank) for rank, name in enumerate(TOWNS, start=1)}
