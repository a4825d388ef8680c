"""Moves a crowd one tick at a time with PIBT. Units may come and go, and goals may change."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar, overload

import numpy as np

from tilewright._kernels.distance_tables import NO_GOAL, TablesFull
from tilewright.errors import InputError, count_of, quote
from tilewright.grid import Cell, CellLike, Cells, CellsLike
from tilewright.routing.crowds.context import Distances, Indices, PlanningContext, locked_graph
from tilewright.routing.movement import MovementLike
from tilewright.routing.occupants import cells_covered, places_covering
from tilewright.routing.router import MapLike, Router, context_of, router_for

Name = TypeVar("Name", bound=Hashable)
Goal = tuple[int, ...]  # the numbers of its cells

# The tables of goals that nobody has any more are dropped once there are this many for each unit,
# or once all tables together have grown by this many cells.
SPARE_TABLES_PER_UNIT = 8
SPARE_TABLE_CELLS = 2**24
# Units that keep to cheap ground may push each other to and fro for ever. After this many ticks
# without progress, others make way for a unit whatever it costs.
STALLED_TICKS = 10


class _StallDetector:
    """Finds the units that have long come no nearer to their goals."""

    def __init__(self) -> None:
        # For each unit: its cost to go, the lowest that it has had, and its ticks since then.
        self._records: dict[Hashable, tuple[float, float, int]] = {}

    def stalled(self, names: Sequence[Hashable]) -> list[int]:
        late = {name for name, (_, _, ticks) in self._records.items() if ticks > STALLED_TICKS}
        return [unit for unit, name in enumerate(names) if name in late] if late else []

    def record(self, names: Sequence[Hashable], before: Distances, after: Distances) -> None:
        earlier, self._records = self._records, {}
        for name, was, cost in zip(names, before.tolist(), after.tolist(), strict=True):
            expected, lowest, ticks = earlier.get(name, (was, was, 0))
            has_new_trip = was != expected  # its goal or the map has changed
            if cost < lowest or has_new_trip:
                self._records[name] = cost, cost, 0
            else:
                # Touching the goal is no progress, as it may be pushed off at once. Resting is.
                self._records[name] = cost, lowest, ticks + 1 if cost else max(ticks - 1, 0)


class Crowd:
    """Moves many units by one tick, with no collision. Keep it for as long as the map.

    It follows the map's changes as a `Router` does. A unit that has long been under way has the
    right of way, and the others make room. On uneven ground each heads along a cheapest route. Only
    `tw.plan` promises that all arrive. `cut_off` lists the units that had no goal in reach at the
    last step.

    >>> crowd = Crowd([[1, 1, 1], [1, 1, 1]])
    >>> crowd.step({"ann": (0, 0), "bo": (1, 2)}, {"ann": (0, 2)})
    {'ann': Cell(row=0, col=1), 'bo': Cell(row=1, col=2)}
    """

    def __init__(
        self,
        source: MapLike | Router,
        movement: MovementLike | None = None,
        *,
        seed: int = 0,
        layout: str | None = None,
        wrap: str | None = None,
    ) -> None:
        self._router, self._seed = router_for(source, movement, layout, wrap), seed
        self._context = context_of(self._router)
        with locked_graph(self._context) as searcher:
            self._planning = PlanningContext(self._context, searcher.graph, seed)
            self._pibt = self._planning.new_pibt()
            self._revision = searcher.graph.revision
        self._tables: dict[Goal, int] = {}
        self._cells_in_use = 0
        self._held = Cells([])
        # For each unit, the ticks since it last stood on its goal.
        self._ticks_under_way: dict[Hashable, int] = {}
        self._stalls = _StallDetector()
        self.cut_off: tuple[Hashable, ...] = ()

    @overload
    def step(  # type: ignore[overload-overlap]
        self,
        cells: Mapping[Name, CellLike],
        goals: Mapping[Name, CellsLike | None],
        *,
        hold: Iterable[Name] = (),
    ) -> dict[Name, Cell]: ...
    @overload
    def step(
        self,
        cells: Iterable[CellLike],
        goals: Iterable[CellsLike | None],
        *,
        hold: Iterable[int] = (),
    ) -> Cells: ...
    def step(self, cells: Any, goals: Any, *, hold: Iterable[Any] = ()) -> dict[Any, Cell] | Cells:
        """Where each unit stands next. Give two lists, or two dicts by the units' names.

        Units may share a goal, and of several cells the cheapest to reach counts. A unit with no
        goal moves only to make way, as does one with none in reach, which is then listed in
        `cut_off`. The units named in `hold` do not move at all, and the others go around them.
        """
        names, places, unit_goals = self._read(cells, goals)
        holders = _numbers_of([hold] if isinstance(hold, str) else hold, names)
        self.cut_off = ()
        if names:
            with locked_graph(self._context):
                try:
                    places = self._tick(names, places, unit_goals, holders)
                except TablesFull:
                    self._drop_tables()  # as one was left half grown
                    raise
        return dict(zip(names, places, strict=True)) if isinstance(cells, Mapping) else places

    def _read(self, cells: Any, goals: Any) -> tuple[Sequence[Hashable], Cells, list[Goal]]:
        addresses, cols = self._context.addresses, self._context.grid.cols
        if isinstance(cells, Mapping) != isinstance(goals, Mapping):
            raise InputError("Give the cells and the goals both as lists, or both as dicts.")
        names: Sequence[Hashable]
        if isinstance(cells, Mapping):
            names, places = list(cells), Cells(list(map(addresses.pair, cells.values())))
            unit_goals = list(map(goals.get, names))
        else:
            places = addresses.cells(cells)
            is_list = isinstance(goals, Iterable) and not isinstance(goals, str)
            names = range(len(places))
            unit_goals = list(goals) if is_list else [goals] * len(places)
        if len(unit_goals) != len(places) or any(
            isinstance(goal, int | np.integer) for goal in unit_goals
        ):
            raise InputError(
                f"{quote(goals)} are no goals for {count_of(len(places), 'unit')}: list a goal or "
                "None for each, or name one marker for all."
            )
        ends = (() if goal is None else addresses.pairs(goal) for goal in unit_goals)
        return names, places, [tuple(row * cols + col for row, col in end) for end in ends]

    def _tick(
        self, names: Sequence[Hashable], places: Cells, unit_goals: list[Goal], holders: list[int]
    ) -> Cells:
        planning = self._planning
        planning.check_standing(places, names)
        self._drop_stale_tables(len(names), Cells(places.array[holders]))
        cells = planning.numbers(places)
        for holder in holders:
            unit_goals[holder] = ()
        goals = np.array(list(map(self._table, unit_goals, cells.tolist())), np.int32)
        before = planning.tables.costs(goals, cells)
        cut_off = np.flatnonzero(before == np.inf)
        goals[cut_off], before[cut_off] = NO_GOAL, 0
        self.cut_off = tuple(names[unit] for unit in cut_off.tolist())
        self._cells_in_use = self._cells_in_use or planning.tables.pool_size
        self._pibt.set_goals(planning.tables, goals)
        waits = np.array([self._ticks_under_way.get(name, 0) for name in names])
        order = _by_priority(goals, before, waits)
        moved = self._pibt.tick(cells, order, holders, self._stalls.stalled(names))
        after = planning.tables.costs(goals, moved)
        if not planning.tables.is_even:
            self._stalls.record(names, before, after)
        waits = np.where(after == 0, 0, waits + 1)
        self._ticks_under_way = dict(zip(names, waits.tolist(), strict=True))
        return Cells(planning.pairs(moved))

    def _drop_stale_tables(self, units: int, held: Cells) -> None:
        tables, revision = self._planning.tables, self._planning.graph.revision
        if (
            (revision, held) != (self._revision, self._held)
            or tables.count > SPARE_TABLES_PER_UNIT * units
            or tables.pool_size > 2 * self._cells_in_use + SPARE_TABLE_CELLS
        ):
            self._drop_tables()
            self._revision, self._held = revision, held

    def _drop_tables(self) -> None:
        self._tables, self._cells_in_use = {}, 0
        self._planning.clear_goals()

    def _table(self, goal: Goal, asker: int) -> int:
        if not goal:
            return NO_GOAL
        if goal not in self._tables:
            planning, context = self._planning, self._context
            is_free = planning.graph.steps.free_cells.ravel()
            # A held unit on the goal is no obstacle, or the others could not approach it.
            in_the_way = Cells(self._held.array[~np.isin(planning.numbers(self._held), goal)])
            bodies = cells_covered(context.grid, context.movement, in_the_way)
            closed = planning.numbers(places_covering(context.grid, context.movement, bodies))
            ends = [end for end in goal if is_free[end]]
            self._tables[goal] = planning.tables.add(ends, asker, closed.tolist())
        return self._tables[goal]

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy knows how long each unit has been under way, and breaks ties afresh."""
        state = {"_ticks_under_way": self._ticks_under_way, "cut_off": self.cut_off}
        return partial(Crowd, seed=self._seed), (self._router,), state

    def __repr__(self) -> str:
        grid = self._context.grid
        return f"<Crowd of {self._context.movement.name} on {grid.rows}×{grid.cols} {grid.layout}>"


def _numbers_of(chosen: Iterable[Hashable], names: Sequence[Hashable]) -> list[int]:
    numbers = {name: number for number, name in enumerate(names)}
    try:
        return sorted({numbers[name] for name in chosen})
    except (KeyError, TypeError):
        raise InputError(
            f"hold cannot be {quote(chosen)}: list some of the units' names, or their numbers."
        ) from None


def _by_priority(goals: Indices, costs: Distances, waits: Indices) -> Indices:
    """Units that share a goal move together, the nearest first, so that they come to rest."""
    _, groups = np.unique(goals, return_inverse=True)
    least_wait, farthest = np.full(len(goals), waits.max()), np.zeros_like(costs)
    np.minimum.at(least_wait, groups, waits)
    np.maximum.at(farthest, groups, costs)
    return np.lexsort((costs, groups, -farthest[groups], -least_wait[groups])).astype(np.int32)
