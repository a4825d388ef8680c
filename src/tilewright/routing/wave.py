"""A wave. It is a snapshot, which later edits do not change."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import count_of
from tilewright.grid import AddressBook, Cell, CellLike, Cells, Grid, Window
from tilewright.routing.lesson import Stage, stages_of
from tilewright.routing.movement import Movement
from tilewright.routing.route import Route
from tilewright.showing import ShownOverSource

UNREACHED = -1


class Wave(ShownOverSource):
    """The number of steps from `start` to every cell that a wave reached.

    `goals` are the cells it sought, if any, and `route` leads to the first that it met.
    """

    def __init__(
        self,
        grid: Grid,
        movement: Movement,
        addresses: AddressBook,
        start: Cell,
        goals: tuple[Cell, ...],
        corner: tuple[int, int],
        window_labels: NDArray[np.int32],
        route: Route | None,
        source: object = None,
    ) -> None:
        self._source = source
        self.grid = grid
        self.movement = movement
        self.addresses = addresses
        self.start = start
        self.goals = goals
        self.route = route
        top, left = corner
        rows, cols = window_labels.shape
        self._window = Window(top, left, top + rows, left + cols)
        self._window_labels = window_labels
        self._window_labels.flags.writeable = False

    @cached_property
    def labels(self) -> NDArray[np.int32]:
        """The steps to each cell of the map, read-only, and -1 where the wave did not come."""
        if self._window == self.grid.window:
            return self._window_labels
        labels = np.full(self.grid.shape, UNREACHED, np.int32)
        labels[self._window.slices] = self._window_labels
        labels.flags.writeable = False
        return labels

    @property
    def last_round(self) -> int:
        """The highest label."""
        return int(self._window_labels.max())

    def rounds(self) -> list[Cells]:
        """The cells labeled in each round, in reading order. Round 0 is the start."""
        rows, cols = np.nonzero(self._window_labels != UNREACHED)
        labels = self._window_labels[rows, cols]
        order = np.argsort(labels, kind="stable")
        cells = np.stack([rows[order] + self._window.top, cols[order] + self._window.left], axis=1)
        return [Cells(part) for part in np.split(cells, np.cumsum(np.bincount(labels))[:-1])]

    def at_the_start(self) -> "Wave":
        """The same search, when only the start has its label."""
        first = np.zeros((1, 1), np.int32)
        ends = self.start, self.goals
        return Wave(self.grid, self.movement, self.addresses, *ends, self.start, first, None)

    def stages(self) -> list[Stage]:
        """Each round and each step back, as a lesson shows them."""
        return stages_of(self)

    def explain(self) -> str:
        """Each round and each step back in words, a line for each. Cells go by their A1 names."""
        return "\n".join(map(str, self.stages()))

    def __getitem__(self, cell: CellLike) -> int:
        """One cell's label."""
        row, col = self.addresses.cell(cell)
        top, left, bottom, right = self._window
        if top <= row < bottom and left <= col < right:
            return int(self._window_labels[row - top, col - left])
        return UNREACHED

    def __contains__(self, cell: CellLike) -> bool:
        return not self.grid.lacks(cell) and self[cell] != UNREACHED

    __iter__ = None  # or Python would iterate by indexing with 0, 1, 2

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Wave):
            return NotImplemented
        is_alike = (self.grid, self.goals, self.route) == (other.grid, other.goals, other.route)
        return is_alike and np.array_equal(self.labels, other.labels)

    def __hash__(self) -> int:
        return hash((self.grid, self.start))

    def __repr__(self) -> str:
        return f"<Wave from {self.start}: {count_of(self.last_round, 'round')}>"
