"""Units fetch loads from resources and carry them to bases."""

import math
from typing import NamedTuple

import numpy as np

from tilewright._kernels.goals import UNREACHABLE
from tilewright.board import Board
from tilewright.board.markers import BASE_MARKER, RESOURCE_MARKER, STOCK, UNIT_MARKER
from tilewright.errors import InputError, quote, real_number, whole_number
from tilewright.grid import Cell, Cells
from tilewright.routing.crowds.floor import NO_GOAL, Floor, Numbers, standing_on
from tilewright.routing.crowds.legs import Legs
from tilewright.routing.crowds.moves import MOST_PLACES, Gathering, Haul, Outcome
from tilewright.routing.field import Field
from tilewright.routing.ground import Ground

LOADS_PER_UNIT = 3
USUAL_TICKS = 100_000
ROLES = {UNIT_MARKER: "unit", RESOURCE_MARKER: "resource", BASE_MARKER: "base"}


def run_gathering(ground: Ground, stock: float | None, ticks: int | None, seed: int) -> Gathering:
    board = ground.board
    assert board is not None
    units, resources, bases = (_marked(board, marker) for marker in ROLES)
    for cell in sorted(set(resources) & set(bases)):
        raise InputError(
            f"{board.addresses.shown(cell)} is both a resource and a base. Move one of them."
        )
    most_ticks = MOST_PLACES // len(units)
    last_tick = min(USUAL_TICKS, most_ticks) if ticks is None else ticks
    if whole_number("ticks", last_tick, least=0) > most_ticks:
        raise InputError(
            f"ticks cannot be {last_tick:,}: ticks times units may be {MOST_PLACES:,}, so give at "
            f"most {most_ticks:,}."
        )
    stocks = _stocks(board, resources, len(units), stock)
    with standing_on(ground) as searcher:
        floor = Floor(ground, searcher.network, seed)
        floor.check_standing(units, range(len(units)))
        searcher.heed(None)
        reached = Field(ground, searcher.network.revision, searcher.spread(units), units)
        sites = _usable_sites(floor, reached, resources, bases)
        to_any = floor.steps(floor.goal_at(sites.resources), floor.numbers(units))
        shift = _Shift(floor, units, sites, stocks)
        outcome = shift.work(int(last_tick))
        usable = {*sites.resources, *sites.bases}
        return Gathering(
            ground.grid,
            ground.movement,
            floor.pairs(np.concatenate(shift.history)),
            hauls=tuple(shift.hauls),
            stock=stocks,
            unreached=Cells([cell for cell in (*resources, *bases) if cell not in usable]),
            cut_off=tuple(np.flatnonzero(to_any == UNREACHABLE).tolist()),
            outcome=outcome,
        )


class Sites(NamedTuple):
    resources: list[Cell]
    bases: list[Cell]


def _usable_sites(floor: Floor, reached: Field, resources: Cells, bases: Cells) -> Sites:
    """A resource is of use only if a load can go on from there to a base."""
    homes = [cell for cell in bases if cell in reached]
    to_home = floor.steps(floor.goal_at(homes), floor.numbers(resources))
    leading_home = Cells(resources.array[to_home != UNREACHABLE])
    return Sites([cell for cell in leading_home if cell in reached], homes)


def _marked(board: Board, marker: str) -> Cells:
    if marker not in board.markers:
        raise InputError(
            f"The map has no {ROLES[marker]}. Mark units with {UNIT_MARKER}, resources with "
            f"{RESOURCE_MARKER} and bases with {BASE_MARKER}."
        )
    # In reading order, as the order of marking is not kept by every format.
    return Cells(sorted(board.markers[marker]))


def _stocks(board: Board, resources: Cells, units: int, usual: float | None) -> dict[Cell, float]:
    if usual is None:
        usual = math.ceil(LOADS_PER_UNIT * units / len(resources))
    stocks = dict.fromkeys(resources, _loads("stock", usual))
    for cell in resources:
        if board.has_attribute(STOCK)[cell]:
            place = f"The {STOCK} of {board.addresses.shown(cell)}"
            stocks[cell] = _loads(place, board.attribute(STOCK).item(cell))
    return stocks


def _loads(what: str, value: object) -> float:
    loads = real_number(what, value)
    if not (loads == math.inf or (loads >= 0 and loads.is_integer())):
        raise InputError(f"{what} cannot be {quote(value)}: give a whole number of loads, or inf.")
    return loads if loads == math.inf else int(loads)


class _Shift:
    """The gathering as it stands at its latest tick."""

    def __init__(self, floor: Floor, units: Cells, sites: Sites, stocks: dict[Cell, float]) -> None:
        self._floor, self._sites, self._stocks = floor, sites, stocks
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
        stocked = [cell for cell in self._sites.resources if self._stocks[cell]]
        self._to_stock = self._floor.goal_at(stocked)

    def work(self, last_tick: int) -> Outcome:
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
        return outcome

    def _goals(self) -> Numbers:
        goals = np.full_like(self._cells, self._to_stock)
        goals[list(self._carried)] = self._to_base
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
                self._stocks[cell] -= 1
                has_run_out |= not self._stocks[cell]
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
