"""A grid as a flat list, which dungeons and worlds are both worked out on.

A place is a cell's index in reading order. Flags may be given as planes, and come back flat.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels import priority_flood, traversal
from tilewright.grid import Cell, Grid
from tilewright.grid.grid import NOWHERE

Flags = NDArray[np.bool_]


class Places:
    """`neighbors` has a row for each place: its four or six neighbors, or `NOWHERE`."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.count = grid.rows * grid.cols
        self.neighbors = grid.neighbor_table()

    def cell(self, place: int) -> Cell:
        return Cell(*divmod(place, self.grid.cols))

    def plane(self, values: NDArray[Any]) -> NDArray[Any]:
        return values.reshape(self.grid.shape)

    def regions(self, flags: Flags) -> NDArray[np.int32]:
        """A number from 1 for each connected patch, in reading order, and 0 elsewhere."""
        return traversal.label_components(self.neighbors, as_bytes(flags))


@dataclass(frozen=True, eq=False)
class Tree:
    """What a search grew from its sources. In `order`, each place comes after its parent."""

    parents: NDArray[np.int32]
    order: NDArray[np.int32]

    def way_back(self, place: int) -> list[int]:
        """From a place to its source, both included."""
        way = [place]
        while (place := self.parents.item(place)) != NOWHERE:
            way.append(place)
        return way

    def gathered(self, amounts: NDArray[Any]) -> NDArray[np.int64]:
        """Each place's amount, plus those of all the places that lie beyond it."""
        return priority_flood.sum_subtrees(self.parents, self.order, amounts)

    def inherited(self, amounts: NDArray[Any]) -> NDArray[np.int64]:
        """Each place's amount, plus those of all the places on its way to the source."""
        return priority_flood.sum_to_root(self.parents, self.order, amounts)


def as_bytes(flags: Flags) -> NDArray[np.uint8]:
    """Flat, as the kernels take them."""
    return flags.ravel().view(np.uint8)
