"""The moves of a crowd up to the next arrival of any of its units.

Units that share a goal pack the corridor before it, and then the one at the far end must have the
right of way. So several ways of granting it are tried in short searches, and only the moves of one
that works are kept. If none does, the complete search goes on until it has an answer.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.lacam import LaCAM
from tilewright.routing.crowds.floor import NO_GOAL, Floor, Numbers, search_on

# A short search lasts for the steps that its units have to go and SPARE_TICKS more, times the
# patience of its round.
SPARE_TICKS = 12
PATIENCE = (1, 4, 16, 64)
# How many units are tried as the only one under way, and as one that all others clear out for.
MOST_LEADERS, MOST_CLEARINGS = 8, 3
# For the complete search, counted as for a plan.
SEARCH_EFFORT = 20_000_000
SEARCH_EFFORT_PER_MOVE = 32


class RightOfWay(NamedTuple):
    """Each unit's goal, the units by urgency, and those whose arrival ends the leg."""

    goals: Numbers
    order: Numbers
    is_awaited: NDArray[np.bool_]
    # A goal that all units head for first, to empty the corridors.
    retreat: int = NO_GOAL


class Legs:
    def __init__(self, floor: Floor) -> None:
        self._floor = floor
        self._pusher = floor.new_pusher()

    def find(
        self, cells: Numbers, goals: Numbers, waiting: Numbers, far_ends: Numbers
    ) -> Numbers | Literal["stuck", "gave-up"]:
        """The cells by tick and unit, or why there are none.

        `waiting` lists the units, those longest under way first. `far_ends` has for each unit a
        goal that would draw the others out of its way.
        """
        steps = self._floor.tables.steps(goals, cells)
        fair = RightOfWay(goals, waiting, goals != NO_GOAL)
        for patience in PATIENCE:
            for rule in _rules(fair, steps, far_ends):
                ticks = int(steps[rule.is_awaited].max()) + SPARE_TICKS
                retreat = self._retreat(cells, rule, ticks)
                search = self._search(retreat[-1], rule)
                search.run_attempts(patience * (ticks + len(retreat)))
                if search.is_solved:
                    return np.concatenate([retreat[1:], search.history()[1:]])
                if search.is_exhausted and rule is fair:
                    return "stuck"
        search = self._search(cells, fair)
        search_on(search, SEARCH_EFFORT + SEARCH_EFFORT_PER_MOVE * len(cells) * int(steps.max()))
        if search.is_solved:
            return search.history()[1:]
        return "stuck" if search.is_exhausted else "gave-up"

    def _retreat(self, cells: Numbers, rule: RightOfWay, ticks: int) -> Numbers:
        """The cells by tick, beginning with these."""
        history = [cells]
        if rule.retreat != NO_GOAL:
            goals = self._floor.within_reach(np.full_like(cells, rule.retreat), cells)
            self._pusher.set_goals(self._floor.tables, goals)
            for _ in range(ticks):
                history.append(self._pusher.tick(history[-1], rule.order))
        return np.array(history)

    def _search(self, cells: Numbers, rule: RightOfWay) -> LaCAM:
        self._pusher.set_goals(self._floor.tables, self._floor.within_reach(rule.goals, cells))
        return LaCAM(self._pusher, cells, rule.order, rule.is_awaited)


def _rules(fair: RightOfWay, steps: Numbers, far_ends: Numbers) -> Iterator[RightOfWay]:
    yield fair
    # Whoever arrived last is at the far end of any queue, and can push all of it out.
    latest_first = fair.order[::-1].copy()
    yield fair._replace(order=latest_first)
    busy = latest_first[fair.is_awaited[latest_first]]
    nearest_first = busy[np.argsort(steps[busy], kind="stable")]
    leaders = list(dict.fromkeys(np.stack([busy, nearest_first], axis=1).ravel().tolist()))
    for leader in leaders[:MOST_LEADERS]:
        yield _led_by(leader, fair, NO_GOAL)
    for leader in leaders[:MOST_CLEARINGS]:
        yield _led_by(leader, fair, far_ends[leader])
    for leader in leaders[:MOST_CLEARINGS]:
        yield _led_by(leader, fair, NO_GOAL)._replace(retreat=far_ends[leader])


def _led_by(leader: int, fair: RightOfWay, goal_of_others: int) -> RightOfWay:
    """The leader comes last, so that others who have a goal can stream out past it."""
    is_leader = np.arange(len(fair.goals)) == leader
    order = fair.order[np.argsort(is_leader[fair.order], kind="stable")]
    goals = np.where(is_leader, fair.goals, np.int32(goal_of_others))
    return RightOfWay(goals, order if goal_of_others != NO_GOAL else order[::-1].copy(), is_leader)
