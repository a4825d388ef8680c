"""The cells that a field spreads from."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board.entry_costs import HIGHEST_COST, CostPlane
from tilewright.errors import InputError, quote, real_number
from tilewright.grid import AddressBook, Cells, CellsLike

# Cells, or a head start for each address.
SourcesLike = CellsLike | Mapping[Any, float]


class Sources(NamedTuple):
    """Each cell has a head start, and a number: its index among the cells that the user gave."""

    cells: Cells
    head_starts: CostPlane
    numbers: NDArray[np.intp]

    @classmethod
    def of(cls, cells: Cells, head_starts: CostPlane | None = None) -> "Sources":
        starts = np.zeros(len(cells)) if head_starts is None else head_starts
        return cls(cells, starts, np.arange(len(cells)))

    @classmethod
    def read(cls, given: SourcesLike, addresses: AddressBook) -> "Sources":
        if not isinstance(given, Mapping):
            return cls.of(addresses.cells(given))
        cells: list[tuple[int, int]] = []
        head_starts: list[float] = []
        for address, value in given.items():
            what = f"The head start of {quote(address)}"
            if not 0 <= (head_start := real_number(what, value)) <= HIGHEST_COST:
                raise InputError(f"{what} cannot be {quote(value)}: give 0 to {HIGHEST_COST:g}.")
            named = addresses.pairs(address)
            cells += named
            head_starts += [head_start] * len(named)
        return cls.of(Cells(cells), np.array(head_starts))

    def where(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Sources":
        cells = Cells(self.cells.array[chosen])
        return Sources(cells, self.head_starts[chosen], self.numbers[chosen])

    def with_stand_ins(self, places: Cells, stood_for: NDArray[np.intp]) -> "Sources":
        """Add `places`. Each takes the head start and number of the source that it stands for."""
        joined = self.where(np.concatenate([np.arange(len(self.cells)), stood_for]))
        return joined._replace(cells=Cells(np.concatenate([self.cells.array, places.array])))
