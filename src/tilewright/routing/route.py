"""A route, which is a snapshot of its cells and costs, and a scenario, whose route is known."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.errors import InputError, bad_value, count_of, real_number
from tilewright.grid import Cell, Cells
from tilewright.routing.context import QueryContext, QueryResult
from tilewright.routing.explanation import Explanation, explain
from tilewright.routing.occupants import cell_numbers
from tilewright.routing.waypoints import find_waypoints

BYTES_PER_CELL = 8
# Costs within this share of a budget fit it, so that 0.1 + 0.2 fits in 0.3.
BUDGET_SLACK = 1e-9
# The published lengths of scenarios are rounded, some of them to two decimals.
PUBLISHED_TOLERANCE = 0.006


def allowance(points: float) -> float:
    """The most that a turn of these points can spend."""
    if not real_number("points", points) > 0:
        raise bad_value("points", points, "give a number above 0")
    return float(points) * (1 + BUDGET_SLACK)


class Route(QueryResult):
    """A way from a start, whose `cost` is the sum of its steps' costs.

    It is `complete` unless a fallback ended it short of the goal.
    """

    __slots__ = ("_packed", "_step_costs", "complete", "cost")

    def __init__(
        self,
        context: QueryContext,
        packed: bytes,
        cost: float,
        step_costs: bytes | float,
        complete: bool = True,
    ) -> None:
        """`packed`, `cost` and `step_costs` are as a `PathBuffer` exports them."""
        self._context = context
        self._packed = packed
        self.cost = cost
        self._step_costs = step_costs
        self.complete = complete

    @property
    def array(self) -> NDArray[np.int32]:
        """The cells as n×2 (row, col) pairs, read-only."""
        return np.frombuffer(self._packed, np.int32).reshape(-1, 2)

    @property
    def cells(self) -> Cells:
        """The cells, start first."""
        return Cells(self.array)

    @property
    def indices(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The rows and the columns, so that `array[route.indices]` picks the route."""
        return self.cells.indices

    @property
    def steps(self) -> int:
        """The number of moves, which is one less than the number of cells."""
        return len(self._packed) // BYTES_PER_CELL - 1

    @property
    def start(self) -> Cell:
        return self.cells[0]

    @property
    def goal(self) -> Cell:
        """The last cell, which after a fallback is short of the goal that was asked for."""
        return self.cells[-1]

    @property
    def step_costs(self) -> NDArray[np.float64]:
        """What each step costs."""
        if isinstance(self._step_costs, bytes):
            return np.frombuffer(self._step_costs, np.float64)
        is_diagonal = np.diff(self.array, axis=0).all(axis=1) & (not self.grid.is_hex)
        return self._step_costs * np.where(is_diagonal, self.movement.diagonal_cost, 1)

    def turns(self, points: float) -> list["Route"]:
        """The route cut into turns of at most `points`. Unspent points are not carried over.

        Each turn begins on the cell where the last one ended, and a zone that stops units ends one.
        A step that costs more than a whole turn is an error.
        """
        costs, allowed, cells = self.step_costs, allowance(points), self.cells
        is_halted = np.isin(cell_numbers(self.grid, cells), self._context.halts).tolist()
        ends, spent = [0], 0.0
        for step, cost in enumerate(costs.tolist()):
            if cost > allowed:
                raise InputError(
                    f"The step into {cells[step + 1]} costs {cost:g}, more than a whole turn "
                    f"of {points:g}. Give more points, or a movement with a cap."
                )
            if spent + cost > allowed or (step and is_halted[step]):
                ends.append(step)
                spent = 0
            spent += cost
        turns = [
            Route(
                self._context,
                self.array[first : last + 1].tobytes(),
                float(costs[first:last].sum()),
                costs[first:last].tobytes(),
            )
            for first, last in zip(ends, [*ends[1:], self.steps], strict=True)
            if first < last
        ]
        if turns:
            turns[-1].complete = self.complete
        return turns

    def waypoints(self) -> Cells:
        """A few of the cells, between whose centers a mover can glide in straight lines.

        No line touches a blocked cell, or ground dearer than the stretch that it replaces.
        """
        return find_waypoints(self._context, self.cells, self.step_costs)

    def explain(self) -> Explanation:
        """The route in words, step by step and terrain by terrain."""
        return explain(self._context, self.cells, self.step_costs)

    def _explain_on(self, board: Board) -> Explanation:
        """By the terrain of a board with the same costs, such as the players' version."""
        return explain(self._context._replace(source=board), self.cells, self.step_costs)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Route):
            return NotImplemented
        is_alike = (self.cost, self.complete) == (other.cost, other.complete)
        return is_alike and self._packed == other._packed

    def __hash__(self) -> int:
        return hash(self._packed)

    def __repr__(self) -> str:
        steps, short = count_of(self.steps, "step"), "" if self.complete else ", incomplete"
        return f"<Route from {self.start} to {self.goal}: {steps}, cost {self.cost:g}{short}>"


class Scenario(NamedTuple):
    """A trip from a Moving AI `.scen` file, across the map called `map_name`.

    `length` is the published cost of its best route under "standard". The file groups trips of
    similar length by `bucket`.
    """

    start: Cell
    goal: Cell
    length: float
    map_name: str
    bucket: int
