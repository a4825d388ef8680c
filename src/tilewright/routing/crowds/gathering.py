"""Gathering: units fetch loads from resources and carry them to bases."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.distance_tables import NO_GOAL
from tilewright.board import Board
from tilewright.board.markers import BASE_MARKER, RESOURCE_MARKER, STOCK, UNIT_MARKER
from tilewright.errors import InputError, OptionName, bad_value, quote, real_number, whole_number
from tilewright.grid import Cell, Cells
from tilewright.routing.context import QueryContext
from tilewright.routing.crowds.context import Indices, PlanningContext, locked_graph
from tilewright.routing.crowds.moves import MAX_PLACES, Gathering, Haul, Outcome
from tilewright.routing.crowds.segments import SegmentPlanner

LOADS_PER_UNIT = 3
DEFAULT_TICKS = 100_000
MAX_ATTEMPTS = 4
ROLES = {UNIT_MARKER: "unit", RESOURCE_MARKER: "resource", BASE_MARKER: "base"}


class Sites(NamedTuple):
    resources: list[Cell]
    bases: list[Cell]


class GatherSimulation:
    """Advances from one arrival to the next, using up `stocks`. `idle` units only make way."""

    def __init__(
        self,
        planning: PlanningContext,
        units: Cells,
        sites: Sites,
        stocks: dict[Cell, float],
        idle: list[int],
    ) -> None:
        self._planning, self._sites, self.stocks = planning, sites, stocks
        self._idle = idle
        self._planner = SegmentPlanner(planning)
        self._cells = planning.numbers(units)
        self._order = np.arange(len(units), dtype=np.int32)
        self._tick = 0
        self._carried: dict[int, int] = {}  # each loaded unit's place among the hauls
        self.history = [self._cells[None]]
        self.hauls: list[Haul] = []
        self._make_tables()

    def _make_tables(self) -> None:
        self._planning.clear_goals()
        self._to_base = self._planning.add_goal(self._sites.bases)
        self._to_any_resource = self._planning.add_goal(self._sites.resources)
        stocked = [cell for cell in self._sites.resources if self.stocks[cell]]
        self._to_stock = self._planning.add_goal(stocked)

    def run(self, last_tick: int) -> Outcome:
        while True:
            self._load_and_deliver()
            goals = self._goals()
            if (goals == NO_GOAL).all():
                return "done"
            if self._tick == last_tick:
                return "out-of-ticks"
            far_ends = np.where(goals == self._to_base, self._to_any_resource, self._to_base)
            segment = self._planner.find(self._cells, goals, self._order, far_ends.astype(np.int32))
            if isinstance(segment, str):
                return segment
            walked = segment[: last_tick - self._tick]
            self.history.append(walked)
            self._tick += len(walked)
            self._cells = walked[-1]

    def _goals(self) -> Indices:
        goals = np.full_like(self._cells, self._to_stock)
        goals[list(self._carried)] = self._to_base
        goals[self._idle] = NO_GOAL
        return self._planning.within_reach(goals, self._cells)

    def _load_and_deliver(self) -> None:
        goals = self._goals()
        has_arrived = (goals != NO_GOAL) & (self._planning.tables.costs(goals, self._cells) == 0)
        has_run_out = False
        for unit in np.flatnonzero(has_arrived).tolist():
            cell = self._planning.cell(self._cells[unit])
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
        # The units that have waited the longest keep the right of way.
        self._order = self._order[np.argsort(has_arrived[self._order], kind="stable")]


def run_gathering(
    context: QueryContext, stock: float | None, ticks: int | None, seed: int
) -> Gathering:
    board = context.board
    assert board is not None
    units, resources, bases = (_marked_cells(board, marker) for marker in ROLES)
    if shared := set(resources) & set(bases):
        cell = board._addresses.shown(min(shared))
        raise InputError(f"{cell} is both a resource and a base. Move one of them.")
    most_ticks = MAX_PLACES // len(units)
    last_tick = min(DEFAULT_TICKS, most_ticks) if ticks is None else ticks
    if whole_number(OptionName("ticks"), last_tick, least=0) > most_ticks:
        fix = f"ticks times units may be {MAX_PLACES:,}, so give at most {most_ticks:,}"
        raise bad_value("ticks", last_tick, fix)
    stocks = _stocks(board, resources, len(units), stock)
    with locked_graph(context) as searcher:
        planning = PlanningContext(context, searcher.graph, seed)
        planning.check_standing(units, range(len(units)))
        searcher.set_occupants(None)
        is_reached = searcher.distance_map(units).costs < np.inf
        sites = _usable_sites(planning, is_reached, resources, bases)
        to_any = planning.costs(planning.add_goal(sites.resources), planning.numbers(units))
        simulation, outcome = _simulate(planning, units, sites, stocks, int(last_tick))
        usable = {*sites.resources, *sites.bases}
        return Gathering(
            context.grid,
            context.movement,
            planning.pairs(np.concatenate(simulation.history)),
            hauls=tuple(simulation.hauls),
            stock=simulation.stocks,
            unreached=Cells([cell for cell in (*resources, *bases) if cell not in usable]),
            cut_off=tuple(np.flatnonzero(to_any == np.inf).tolist()),
            outcome=outcome,
            source=board,
        )


def _usable_sites(
    planning: PlanningContext, is_reached: NDArray[np.bool_], resources: Cells, bases: Cells
) -> Sites:
    """A resource is of use only if a load can go on from there to a base."""
    homes = [cell for cell in bases if is_reached[cell]]
    to_home = planning.costs(planning.add_goal(homes), planning.numbers(resources))
    leading_home = Cells(resources.array[to_home < np.inf])
    return Sites([cell for cell in leading_home if is_reached[cell]], homes)


def _simulate(
    planning: PlanningContext, units: Cells, sites: Sites, stocks: dict[Cell, float], last_tick: int
) -> tuple[GatherSimulation, Outcome]:
    """A unit that can never reach a base would keep its load, so try again with it idle."""
    attempts, idle = [], set[int]()
    for _ in range(MAX_ATTEMPTS):
        simulation = GatherSimulation(planning, units, sites, dict(stocks), sorted(idle))
        outcome = simulation.run(last_tick)
        attempts.append((simulation, outcome))
        carriers = {haul.unit for haul in simulation.hauls}
        stranded = carriers - {haul.unit for haul in simulation.hauls if haul.base}
        if outcome != "stuck" or not stranded or stranded == carriers:
            break
        idle |= stranded
    return max(attempts, key=lambda each: sum(haul.base is not None for haul in each[0].hauls))


def _marked_cells(board: Board, marker: str) -> Cells:
    if not (cells := board.markers.get(marker)):
        raise InputError(
            f"The map has no {ROLES[marker]}. Mark units with {UNIT_MARKER}, resources with "
            f"{RESOURCE_MARKER} and bases with {BASE_MARKER}."
        )
    # In reading order, as the order of marking is not kept by every format.
    return Cells(sorted(cells))


def _stocks(board: Board, resources: Cells, units: int, usual: float | None) -> dict[Cell, float]:
    if usual is None:
        usual = math.ceil(LOADS_PER_UNIT * units / len(resources))
    stocks = dict.fromkeys(resources, _loads("stock", usual))
    for cell in resources:
        if board.has_attribute(STOCK)[cell]:
            place = f"The {STOCK} of {board._addresses.shown(cell)}"
            stocks[cell] = _loads(place, board.attribute(STOCK).item(cell))
    return stocks


def _loads(what: str, value: object) -> float:
    loads = real_number(what, value)
    if not (loads == math.inf or (loads >= 0 and loads.is_integer())):
        raise InputError(f"{what} cannot be {quote(value)}: give a whole number of loads, or inf.")
    return loads if loads == math.inf else int(loads)
