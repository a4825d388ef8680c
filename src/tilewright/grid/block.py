"""A window of the map together with a margin, which may run over an edge or a seam."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.grid.grid import Grid
from tilewright.grid.layouts import Step
from tilewright.grid.window import Window


class Block:
    def __init__(self, grid: Grid, window: Window, margin: int) -> None:
        self.grid = grid
        self.window = window
        self.margin = margin
        top, left, bottom, right = window
        self._outer = Window(top - margin, left - margin, bottom + margin, right + margin)

    @property
    def shape(self) -> tuple[int, int]:
        """The shape with the margin."""
        return self._outer.shape

    def take(self, plane: NDArray[Any], outside: Any = 0) -> NDArray[Any]:
        """The block's part of a whole-map plane. It may be a view."""
        top, left, bottom, right = self._outer
        grid = self.grid
        if top >= 0 and left >= 0 and bottom <= grid.rows and right <= grid.cols:
            return plane[self._outer.slices]
        rows, cols = np.arange(top, bottom), np.arange(left, right)
        part = plane[np.ix_(rows % grid.rows, cols % grid.cols)]
        if not grid.wraps_rows:
            part[(rows < 0) | (rows >= grid.rows)] = outside
        if not grid.wraps_cols:
            part[:, (cols < 0) | (cols >= grid.cols)] = outside
        return part

    def shifts(self) -> NDArray[np.intp]:
        """The shift of each cell of the window, ready to broadcast."""
        top, left, bottom, right = self.window
        shifts = self.grid._shift(np.arange(top, bottom)[:, None], np.arange(left, right)[None])
        return np.broadcast_to(shifts, self.window.shape)

    def at(
        self, part: NDArray[Any], plain: Step = (0, 0), shifted: Step | None = None
    ) -> NDArray[Any]:
        """For each cell of the window, the value of `part` one step away, by the cell's shift."""
        rows, cols = self.window.shape
        first, second = (
            part[self.margin + down :, self.margin + right :][:rows, :cols]
            for down, right in (plain, shifted or plain)
        )
        if shifted in (None, plain):
            return first
        is_shifted = (self.shifts() == 1).reshape(rows, cols, *[1] * (part.ndim - 2))
        return np.where(is_shifted, second, first)
