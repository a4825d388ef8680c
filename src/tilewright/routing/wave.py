"""A wave (breadth-first search, Lee's algorithm), and its explanation round by round."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import count_of
from tilewright.grid import AddressBook, Cell, CellLike, Cells, Grid, Window
from tilewright.notebook import ResultOnMap
from tilewright.routing.context import QueryContext
from tilewright.routing.movement import Movement
from tilewright.routing.route import Route

UNREACHED = -1
CELLS_LISTED = 12
ROUTE_CELLS_LISTED = 40


class Stage(NamedTuple):
    """One moment of a lesson. Cells are numbered up to `round`, and `traced` cells are walked back.

    `caption` says what just happened, and `detail` names the cells.
    """

    round: int
    traced: int
    caption: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.caption} {self.detail}".rstrip()


class Wave(ResultOnMap):
    """The number of steps from `start` to every cell that a wave reached.

    `goals` are the cells it sought, if any, and `route` leads to the first that it met.
    """

    def __init__(
        self,
        context: QueryContext,
        start: Cell,
        goals: tuple[Cell, ...],
        corner: tuple[int, int],
        window_labels: NDArray[np.int32],
        route: Route | None,
    ) -> None:
        self._source = context.source
        self.grid: Grid = context.grid
        self.movement: Movement = context.movement
        self._addresses = context.addresses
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

    def stages(self) -> list[Stage]:
        """Each round and each step back, as a lesson shows them."""
        return list(_narrate(self, self._addresses))

    def explain(self) -> str:
        """Each round and each step back in words, a line for each. Cells go by their A1 names."""
        return "\n".join(map(str, self.stages()))

    def __getitem__(self, cell: CellLike) -> int:
        """One cell's label."""
        row, col = self._addresses.cell(cell)
        top, left, bottom, right = self._window
        if top <= row < bottom and left <= col < right:
            return int(self._window_labels[row - top, col - left])
        return UNREACHED

    def __contains__(self, cell: CellLike) -> bool:
        return not self.grid._is_off_map(cell) and self[cell] != UNREACHED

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


def round_zero(wave: Wave) -> Wave:
    """The same search when only the start has its label."""
    context = QueryContext(wave.grid, wave.movement, wave._addresses)
    return Wave(context, wave.start, wave.goals, wave.start, np.zeros((1, 1), np.int32), None)


def _narrate(wave: Wave, addresses: AddressBook) -> Iterator[Stage]:
    def name(cell: Cell) -> str:
        marker, place = addresses.marker_on(cell), addresses.short_name(cell)
        return f"{marker} at {place}" if marker not in (None, "start", "goal") else place

    rounds, last = wave.rounds(), wave.last_round
    yield Stage(0, 0, f"Round 0: the start, {name(wave.start)}, gets the number 0.")
    for number, cells in enumerate(rounds[1:], start=1):
        if wave.route is not None and number == last:
            goal = name(wave.route.goal)
            found = f"the goal, {goal}, is one step from the {number - 1}s. It gets {number}"
            yield Stage(number, 0, f"Round {number}: {found}, and the wave stops.")
        else:
            free = count_of(len(cells), "free cell")
            gets = f"{'gets' if len(cells) == 1 else 'get'} {number}"
            earlier = f"the {number - 1}s" if number > 1 else "the start"
            caption = f"Round {number}: {free} one step from {earlier} {gets}."
            yield Stage(number, 0, caption, _list_cells(addresses, cells, CELLS_LISTED))
    if wave.route is not None:
        yield from _narrate_trace_back(wave.route, addresses)
        return
    reached = f"The wave reached {count_of(sum(map(len, rounds)), 'cell')}."
    verdict = f", so there is no route to {name(wave.goals[0])}" if wave.goals else ""
    yield Stage(last, 0, f"Round {last + 1} finds no new cell{verdict}. {reached}")


def _narrate_trace_back(route: Route, addresses: AddressBook) -> Iterator[Stage]:
    last, name, grid = route.steps, addresses.short_name, route.grid
    cells, sides = list(route.cells), grid._sides_along(*route.indices).tolist()
    for step in range(1, last + 1):
        label = last - step
        direction = grid.directions[grid._opposite_side(sides[label])]
        move = f"from {label + 1} at {name(cells[label + 1])}, {direction} to {label} at"
        yield Stage(last, step + 1, f"Step back {step}: {move} {name(cells[label])}.")
    caption = f"0 is the start. Read forward, the route has {count_of(last, 'step')}."
    yield Stage(last, last + 1, caption, _list_cells(addresses, cells, ROUTE_CELLS_LISTED))


def _list_cells(addresses: AddressBook, cells: Sequence[Cell], most: int) -> str:
    more = f" and {len(cells) - most:,} more" if len(cells) > most else ""
    return f"{', '.join(map(addresses.short_name, cells[:most]))}{more}."
