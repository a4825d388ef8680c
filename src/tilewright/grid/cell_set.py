"""A set of cells that is quick to ask about one cell or about arrays of them."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright.grid.cell import Cell, Cells
from tilewright.grid.masks import Flags
from tilewright.grid.window import Window


class CellSet:
    """`mask` flags its cells within `window`, and `cells` lists them in reading order."""

    def __init__(self, cells: ArrayLike) -> None:
        pairs = Cells(cells).array
        self.window = Window(0, 0, 0, 0)
        if len(pairs):
            self.window = Window(*pairs.min(axis=0).tolist(), *(pairs.max(axis=0) + 1).tolist())
        self.mask = np.zeros(self.window.shape, bool)
        self.mask[tuple((pairs - self.window[:2]).T)] = True
        self.cells = Cells(np.argwhere(self.mask) + self.window[:2])

    @classmethod
    def of_window(cls, window: Window) -> "CellSet":
        return cls(np.mgrid[window.slices].reshape(2, -1).T)

    def holds(self, rows: NDArray[Any], cols: NDArray[Any]) -> Flags:
        top, left, bottom, right = self.window
        is_held: Flags = (rows >= top) & (rows < bottom) & (cols >= left) & (cols < right)
        is_held[is_held] = self.mask[rows[is_held] - top, cols[is_held] - left]
        return is_held

    def among(self, cells: Collection[Cell]) -> list[Cell]:
        """Those of its cells that are in a set or a dict. It loops over the smaller of the two."""
        fewer, more = (self, cells) if len(self) < len(cells) else (cells, self)
        return [cell for cell in fewer if cell in more]

    def is_near(self, window: Window) -> bool:
        """Whether a window overlaps its own. This is asked of every room, so it is spelled out."""
        top, left, bottom, right = self.window
        return window[0] < bottom and top < window[2] and window[1] < right and left < window[3]

    def __contains__(self, cell: Any) -> bool:
        (row, col), (top, left, bottom, right) = cell, self.window
        return bool(
            top <= row < bottom and left <= col < right and self.mask[row - top, col - left]
        )

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.cells)

    def __len__(self) -> int:
        return len(self.cells)
