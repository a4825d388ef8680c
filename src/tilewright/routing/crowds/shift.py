"""A gathering as it goes on, from one loading or delivery to the next."""

from typing import NamedTuple

import numpy as np

from tilewright.grid import Cell, Cells
from tilewright.routing.crowds.floor import NO_GOAL, Floor, Numbers
from tilewright.routing.crowds.legs import Legs
from tilewright.routing.crowds.moves import Haul, Outcome


class Sites(NamedTuple):
    resources: list[Cell]
    bases: list[Cell]


class Shift:
    """It uses up `stocks`. The `benched` units only make way."""

    def __init__(
        self,
        floor: Floor,
        units: Cells,
        sites: Sites,
        stocks: dict[Cell, float],
        benched: list[int],
    ) -> None:
        self._floor, self._sites, self.stocks = floor, sites, stocks
        self._benched = benched
        self.outcome: Outcome = "done"
        self._legs = Legs(floor)
        self._cells = floor.numbers(units)
        self._order = np.arange(len(units), dtype=np.int32)
        self._tick = 0
        self._carried: dict[int, int] = {}  # each loaded unit's place among the hauls
        self.history = [self._cells[None]]
        self.hauls: list[Haul] = []
        self._make_tables()

    def _make_tables(self) -> None:
        self._floor.forget_goals()
        self._to_base = self._floor.goal_at(self._sites.bases)
        self._to_any_resource = self._floor.goal_at(self._sites.resources)
        stocked = [cell for cell in self._sites.resources if self.stocks[cell]]
        self._to_stock = self._floor.goal_at(stocked)

    def work(self, last_tick: int) -> None:
        outcome: Outcome | None = None
        while outcome is None:
            self._load_and_deliver()
            goals = self._goals()
            if (goals == NO_GOAL).all():
                outcome = "done"
            elif self._tick == last_tick:
                outcome = "out-of-ticks"
            else:
                outcome = self._walk(goals, last_tick)
        self.outcome = outcome

    def _goals(self) -> Numbers:
        goals = np.full_like(self._cells, self._to_stock)
        goals[list(self._carried)] = self._to_base
        goals[self._benched] = NO_GOAL
        return self._floor.within_reach(goals, self._cells)

    def _load_and_deliver(self) -> None:
        goals = self._goals()
        has_arrived = (goals != NO_GOAL) & (self._floor.tables.steps(goals, self._cells) == 0)
        has_run_out = False
        for unit in np.flatnonzero(has_arrived).tolist():
            cell = self._floor.cell(self._cells[unit])
            if unit in self._carried:
                place = self._carried.pop(unit)
                self.hauls[place] = self.hauls[place]._replace(base=cell, delivered=self._tick)
            else:
                self._carried[unit] = len(self.hauls)
                self.hauls.append(Haul(unit, cell, self._tick))
                self.stocks[cell] -= 1
                has_run_out |= not self.stocks[cell]
        if has_run_out:
            self._make_tables()
        # Whoever has waited the longest keeps the right of way.
        self._order = self._order[np.argsort(has_arrived[self._order], kind="stable")]

    def _walk(self, goals: Numbers, last_tick: int) -> Outcome | None:
        """Go on to the next arrival. If there is none, say why."""
        far_ends = np.where(goals == self._to_base, self._to_any_resource, self._to_base)
        leg = self._legs.find(self._cells, goals, self._order, far_ends.astype(np.int32))
        if isinstance(leg, str):
            return leg
        walked = leg[: last_tick - self._tick]
        self.history.append(walked)
        self._tick += len(walked)
        self._cells = walked[-1]
        return None
