"""A grid as a flat list of places in reading order, and walks over it by four-way or hex moves."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright._kernels import flood, walks
from tilewright.grid import Cell, Grid
from tilewright.grid.grid import NOWHERE

Flags = NDArray[np.bool_]
Numbers = NDArray[np.int32]

LARGEST_REMEMBERED = 10_000  # cells


class Spread(NamedTuple):
    """`steps` is -1 where the search never came."""

    steps: Numbers
    parents: Numbers
    order: Numbers

    def way_back(self, place: int) -> list[int]:
        """From a place to its source, both included."""
        way = [place]
        while (place := self.parents.item(place)) != NOWHERE:
            way.append(place)
        return way

    def inherited(self, amounts: NDArray[Any]) -> NDArray[np.int64]:
        return flood.inherit(self.parents, self.order, amounts)


class Mesh:
    """Flags may be given as planes. What comes back is flat."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.neighbors = grid.neighbor_table()
        self.by_side: Numbers = np.ascontiguousarray(self.neighbors.T)
        self.is_inner: Flags = self.by_side.min(axis=0) != NOWHERE

    @staticmethod
    def of(grid: Grid) -> "Mesh":
        return _remembered(grid) if grid.rows * grid.cols <= LARGEST_REMEMBERED else Mesh(grid)

    def cell(self, place: int) -> Cell:
        return Cell(*divmod(place, self.grid.cols))

    def around(self, values: NDArray[Any]) -> NDArray[Any]:
        """A row for each side, of every place's neighbor there. Off the map is the last place."""
        return values.ravel().take(self.by_side)

    def count_around(self, flags: Flags) -> NDArray[np.uint8]:
        counts: NDArray[np.uint8] = self.around(flags.view(np.uint8)).sum(axis=0, dtype=np.uint8)
        return counts

    def spread(self, is_open: Flags, sources: ArrayLike) -> Spread:
        starts = np.atleast_1d(np.asarray(sources, np.int64))
        return Spread(*walks.spread(self.neighbors, _bytes(is_open), starts))

    def regions(self, is_open: Flags) -> Numbers:
        return walks.label(self.neighbors, _bytes(is_open))

    def cut_offs(self, is_open: Flags, start: int) -> tuple[Numbers, Numbers]:
        return walks.cut_offs(self.neighbors, _bytes(is_open), start)


_remembered = lru_cache(maxsize=64)(Mesh)


def _bytes(flags: Flags) -> NDArray[np.uint8]:
    return flags.ravel().view(np.uint8)


def haloed(flags: Flags) -> Flags:
    """A plane of squares, grown by one cell each way, corners too. It is two cells larger."""
    rows, cols = flags.shape
    wide = np.zeros((rows + 4, cols + 2), bool)
    for shift in range(3):
        wide[2:-2, shift : shift + cols] |= flags
    grown: Flags = wide[:-2] | wide[1:-1] | wide[2:]
    return grown


def grown(flags: Flags) -> Flags:
    """The same, cut back to the plane's own size."""
    return haloed(flags)[1:-1, 1:-1]
