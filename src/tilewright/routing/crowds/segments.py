"""Plans one segment of a gathering, in which some unit arrives."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.distance_tables import NO_GOAL
from tilewright._kernels.lacam import LaCAM
from tilewright.routing.crowds.context import Distances, Indices, PlanningContext, run_search

# A short search lasts for the steps that its units have to go and SPARE_TICKS more, times the
# factor of its round.
SPARE_TICKS = 12
BUDGET_FACTORS = (1, 4, 16, 64)
# How many units are tried as the only one under way, and as one that all others clear out for.
MAX_LEADERS, MAX_CLEARINGS = 8, 3
# For the complete search, counted as for a plan.
SEARCH_EFFORT = 20_000_000
SEARCH_EFFORT_PER_MOVE = 32


class RightOfWay(NamedTuple):
    """A strategy: each unit's goal, the units by priority, and those whose arrival ends it."""

    goals: Indices
    order: Indices
    is_awaited: NDArray[np.bool_]
    # A goal that all units head for first, to empty the corridors.
    retreat: int = NO_GOAL


class SegmentPlanner:
    """Plans a crowd's moves up to the next arrival of any unit.

    Units that share a goal pack the corridor before it, and then the one at the far end must have
    the right of way. So several ways of granting it are tried in short searches. If none works,
    the complete search runs until it has an answer.
    """

    def __init__(self, planning: PlanningContext) -> None:
        self._planning = planning
        self._pibt = planning.new_pibt()

    def find(
        self, cells: Indices, goals: Indices, waiting: Indices, far_ends: Indices
    ) -> Indices | Literal["stuck", "gave-up"]:
        """The cells by tick and unit, or why there are none.

        `waiting` lists the units, those longest under way first. `far_ends` has for each unit a
        goal that would draw the others out of its way.
        """
        costs = self._planning.tables.costs(goals, cells)
        fair = RightOfWay(goals, waiting, goals != NO_GOAL)
        for factor in BUDGET_FACTORS:
            for strategy in _strategies(fair, costs, far_ends):
                ticks = self._steps_of_farthest(cells, costs, strategy) + SPARE_TICKS
                retreat = self._retreat(cells, strategy, ticks)
                search = self._search(retreat[-1], strategy)
                search.run_attempts(factor * (ticks + len(retreat)))
                if search.is_solved:
                    return np.concatenate([retreat[1:], search.history()[1:]])
                if search.is_exhausted and strategy is fair:
                    return "stuck"
        search = self._search(cells, fair)
        moves = len(cells) * self._steps_of_farthest(cells, costs, fair)
        run_search(search, SEARCH_EFFORT + SEARCH_EFFORT_PER_MOVE * moves)
        if search.is_solved:
            return search.history()[1:]
        return "stuck" if search.is_exhausted else "gave-up"

    def _steps_of_farthest(self, cells: Indices, costs: Distances, strategy: RightOfWay) -> int:
        unit = (costs * strategy.is_awaited).argmax()
        return self._planning.tables.steps(strategy.goals[unit], cells[unit]) or 0

    def _retreat(self, cells: Indices, strategy: RightOfWay, ticks: int) -> Indices:
        """The cells by tick, beginning with these."""
        history = [cells]
        if strategy.retreat != NO_GOAL:
            goals = self._planning.within_reach(np.full_like(cells, strategy.retreat), cells)
            self._pibt.set_goals(self._planning.tables, goals)
            for _ in range(ticks):
                history.append(self._pibt.tick(history[-1], strategy.order))
        return np.array(history)

    def _search(self, cells: Indices, strategy: RightOfWay) -> LaCAM:
        self._pibt.set_goals(
            self._planning.tables, self._planning.within_reach(strategy.goals, cells)
        )
        return LaCAM(self._pibt, cells, strategy.order, strategy.is_awaited)


def _strategies(fair: RightOfWay, costs: Distances, far_ends: Indices) -> Iterator[RightOfWay]:
    yield fair
    # The unit that arrived last is at the far end of any queue, and can push all of it out.
    latest_first = fair.order[::-1].copy()
    yield fair._replace(order=latest_first)
    busy = latest_first[fair.is_awaited[latest_first]]
    nearest_first = busy[np.argsort(costs[busy], kind="stable")]
    leaders = list(dict.fromkeys(np.stack([busy, nearest_first], axis=1).ravel().tolist()))
    for leader in leaders[:MAX_LEADERS]:
        yield _give_way_to(leader, fair, NO_GOAL)
    for leader in leaders[:MAX_CLEARINGS]:
        yield _give_way_to(leader, fair, far_ends[leader])
    for leader in leaders[:MAX_CLEARINGS]:
        yield _give_way_to(leader, fair, NO_GOAL)._replace(retreat=far_ends[leader])


def _give_way_to(leader: int, fair: RightOfWay, goal_of_others: int) -> RightOfWay:
    """The leader comes last, so that others who have a goal can stream out past it."""
    is_leader = np.arange(len(fair.goals)) == leader
    order = fair.order[np.argsort(is_leader[fair.order], kind="stable")]
    goals = np.where(is_leader, fair.goals, np.int32(goal_of_others))
    return RightOfWay(goals, order if goal_of_others != NO_GOAL else order[::-1].copy(), is_leader)
