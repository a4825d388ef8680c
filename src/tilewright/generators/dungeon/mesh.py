"""A level's places, and walks over them by four-way or hex moves."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright._kernels import traversal
from tilewright.generators.places import Flags, Places, Tree, as_bytes
from tilewright.grid import Grid
from tilewright.grid.grid import NOWHERE

Numbers = NDArray[np.int32]

LARGEST_REMEMBERED = 10_000  # cells


@dataclass(frozen=True, eq=False)
class Spread(Tree):
    """`steps` is -1 where the search never came."""

    steps: Numbers


class Mesh(Places):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self.by_side: Numbers = np.ascontiguousarray(self.neighbors.T)
        self.is_inner: Flags = self.by_side.min(axis=0) != NOWHERE

    @staticmethod
    def of(grid: Grid) -> "Mesh":
        return _remembered(grid) if grid.rows * grid.cols <= LARGEST_REMEMBERED else Mesh(grid)

    def across(self, values: NDArray[Any]) -> NDArray[Any]:
        """A row for each side, of every place's neighbor there. Off the map is the last place."""
        return values.ravel().take(self.by_side)

    def count_around(self, flags: Flags) -> NDArray[np.uint8]:
        """Like `across`, it is right only on inner places."""
        counts: NDArray[np.uint8] = self.across(flags.view(np.uint8)).sum(axis=0, dtype=np.uint8)
        return counts

    def spread(self, is_open: Flags, sources: ArrayLike) -> Spread:
        starts = np.atleast_1d(np.asarray(sources, np.int64))
        steps, parents, order = traversal.bfs(self.neighbors, as_bytes(is_open), starts)
        return Spread(parents, order, steps)

    def cut_offs(self, is_open: Flags, start: int) -> tuple[Numbers, Numbers]:
        return traversal.articulation_points(self.neighbors, as_bytes(is_open), start)


_remembered = lru_cache(maxsize=64)(Mesh)
