"""The record of one classroom search, and the table of the algorithms that make one."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, count_of
from tilewright.grid import Cell, Cells, Grid
from tilewright.notebook import ResultOnMap
from tilewright.routing import algorithms
from tilewright.routing.context import QueryContext
from tilewright.routing.movement import Movement
from tilewright.routing.route import Route

# What a search has made of a cell.
UNSEEN, FRONTIER, VISITED = range(3)
STATE_NAMES = {VISITED: "visited", FRONTIER: "frontier"}
NUMBER_MEANING = "what it is chosen by"


class Algorithm(NamedTuple):
    """It visits the cell of its frontier with the lowest `priority`, which `rule` puts in words."""

    title: str
    function: Callable[..., algorithms.Visits]
    priority: Literal["steps", "cost", "estimate", "sum"]
    rule: str

    @property
    def finds_cheapest(self) -> bool:
        return self.priority in ("cost", "sum")


ALGORITHMS = {
    "bfs": Algorithm("Breadth-first", algorithms.breadth_first, "steps", "fewest steps so far"),
    "dijkstra": Algorithm("Dijkstra", algorithms.dijkstra, "cost", "lowest cost so far"),
    "astar": Algorithm("A*", algorithms.a_star, "sum", "lowest cost so far + estimate"),
    "greedy": Algorithm("Greedy", algorithms.greedy, "estimate", "lowest estimate"),
}


class History(NamedTuple):
    """All that a search did. Cells are numbered in reading order, and each tick visits one.

    An update puts a cell on the frontier, or gives it a cheaper way. That way leads through the
    cell visited in the update's tick. The first update is the start's, at tick 0.
    """

    visited: NDArray[np.int32]
    priorities: NDArray[np.float64]  # of the visited cells
    update_ticks: NDArray[np.int32]
    update_cells: NDArray[np.int32]
    update_step_costs: NDArray[np.float64]
    estimates: NDArray[np.float64]  # of every cell
    # A verdict may tell these. Here they count in equality, and so in the check for secrets.
    cheapest_step: float  # what the estimate takes a straight step to cost
    least_cost: float  # of any route to a goal


class Search(ResultOnMap):
    """What one `algorithm` did on its way from `start` to the first of its `goals` that it met.

    `route` is None if it met none.
    """

    def __init__(
        self,
        context: QueryContext,
        algorithm: str,
        start: Cell,
        goals: tuple[Cell, ...],
        history: History,
        route: Route | None,
        map_checksum: int,
    ) -> None:
        self._source = context.source
        self.grid: Grid = context.grid
        self.movement: Movement = context.movement
        self.algorithm = algorithm
        self.start = start
        self.goals = goals
        self.route = route
        self._history = history
        self._map_checksum = map_checksum

    @cached_property
    def visited(self) -> Cells:
        """The cells in the order settled: the start first, and any goal last. None comes twice."""
        return Cells(np.stack(np.divmod(self._history.visited, self.grid.cols), axis=1))

    @property
    def frontier(self) -> Cells:
        """The cells that it had reached but not visited when it ended, in reading order."""
        return Cells(np.argwhere(self._states() == FRONTIER))

    @property
    def _kind(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    def _states(self, tick: int | None = None) -> NDArray[np.uint8]:
        """For each cell `UNSEEN`, `FRONTIER` or `VISITED`, after this tick or at the end."""
        history, states = self._history, np.full(self.grid.shape, UNSEEN, np.uint8)
        updates = None if tick is None else np.searchsorted(history.update_ticks, tick, "right")
        states.flat[history.update_cells[:updates]] = FRONTIER
        states.flat[history.visited[:tick]] = VISITED
        return states

    def _priorities(self) -> NDArray[np.float64]:
        """For each visited cell, the number that it was chosen by."""
        priorities = np.zeros(self.grid.shape)
        priorities.flat[self._history.visited] = self._history.priorities
        return priorities

    def _capped(self, state: int) -> "Search":
        """A copy to draw, with no route and with no cell past this state."""
        capped, history = copy(self), self._history
        if state < VISITED:
            history = history._replace(
                visited=history.visited[:0], priorities=history.priorities[:0]
            )
        if state < FRONTIER:
            history = history._replace(update_cells=history.update_cells[:0])
        capped.route, capped._history = None, history
        vars(capped).pop("visited", None)
        return capped

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Search):
            return NotImplemented
        ours, theirs = ((each.algorithm, each.grid, each.goals) for each in (self, other))
        arrays: Iterable[tuple[Any, Any]] = zip(self._history, other._history, strict=True)
        return ours == theirs and all(np.array_equal(*pair) for pair in arrays)

    def __hash__(self) -> int:
        return hash((self.algorithm, self.grid, self.start))

    def __repr__(self) -> str:
        visited = count_of(len(self._history.visited), "cell")
        found = "no route" if self.route is None else f"cost {self.route.cost:g}"
        return f"<Search by {self.algorithm} from {self.start}: {visited} visited, {found}>"


def check_same_trip(searches: Sequence[Search]) -> None:
    """What is said of a race holds only if its searches differ in nothing but the algorithm."""
    for search in searches[1:]:
        first = searches[0]
        differs = {
            "start": search.start != first.start,
            "goal": set(search.goals) != set(first.goals),
            "movement": search.movement != first.movement,
            "map": search._map_checksum != first._map_checksum
            or sum(each.algorithm == search.algorithm for each in searches) > 1,
        }
        if what := next((name for name, is_other in differs.items() if is_other), None):
            raise InputError(
                f"{first} and {search} differ in their {what}. Trace them with the same {what}, "
                "or draw each alone."
            )
