"""Multi-agent pathfinding (MAPF): LaCAM finds a plan, and LNS shortens it."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import numpy as np

from tilewright._kernels.distance_tables import TablesFull
from tilewright._kernels.lns import LNS
from tilewright._kernels.step_costs import summed_cost
from tilewright.errors import (
    InputError,
    NoPlan,
    bad_value,
    count_of,
    real_number,
    units_in_words,
)
from tilewright.grid import Cells, CellsLike
from tilewright.routing.context import QueryContext
from tilewright.routing.crowds import deadlocks
from tilewright.routing.crowds.context import (
    EFFORT_AT_A_TIME,
    Indices,
    PlanningContext,
    UnitGroup,
    farthest_first,
    locked_graph,
    run_search,
)
from tilewright.routing.crowds.moves import MAX_PLACES, Plan

# Effort counts moves of a unit, or steps of a search, and never time, so plans are repeatable.
SEARCH_EFFORT = 60_000_000
# The search may also make this many times the moves of a plan with no delay.
SEARCH_EFFORT_PER_MOVE = 32
# After this share of its effort, the search stops to look for a few units that can never pass.
FIRST_SHARE = 1 / 8
IMPROVING_EFFORT_PER_STEP = 400
IMPROVING_EFFORT_RANGE = (200_000, 10_000_000)


def _read_efforts(effort: object, improve: object) -> tuple[float, float]:
    """The factors for the effort of searching and of improving."""
    search = real_number("effort", effort)
    improving = float(improve) if isinstance(improve, bool) else real_number("improve", improve)
    if not 0 < search < math.inf:
        raise bad_value("effort", effort, "give a number above 0")
    if not 0 <= improving < math.inf:
        raise bad_value("improve", improve, "give 0 or more")
    return search, improving


def find_plan(
    context: QueryContext,
    starts: CellsLike,
    goals: CellsLike,
    effort: float,
    improve: float,
    seed: int,
) -> Plan:
    effort, improve = _read_efforts(effort, improve)
    if isinstance(starts, Mapping) or isinstance(goals, Mapping):
        raise InputError("A plan's units are numbered: give the starts and the goals as lists.")
    firsts, lasts = context.addresses.cells(starts), context.addresses.cells(goals)
    if len(firsts) != len(lasts):
        raise InputError(
            f"There are {count_of(len(firsts), 'start')} and {count_of(len(lasts), 'goal')}: "
            "give each unit one of each."
        )
    make_plan = partial(Plan, context.grid, context.movement, source=context.source)
    if not firsts:
        return make_plan(np.empty((1, 0, 2), np.int32), ())
    with locked_graph(context) as searcher:
        planning = PlanningContext(context, searcher.graph, seed)
        _check_ends(planning, firsts, lasts)
        group, distances, steps = _add_goals(planning, firsts, lasts)
        history = _search(planning, group, steps, effort)
        if context.movement.size == 1 and improve:
            history = _improve(planning, group, history, int(steps.sum()), improve)
        return make_plan(planning.pairs(history), tuple(distances.tolist()))


def _check_ends(planning: PlanningContext, starts: Cells, goals: Cells) -> None:
    for end, verb, cells in (("start", "start", starts), ("goal", "end", goals)):
        blocked = np.flatnonzero(~planning.are_free(cells)).tolist()
        if blocked:
            cause = planning.query.why_blocked(end, cells[blocked[0]])
            message = f"No plan: for unit {blocked[0]}, {cause}.{_same_for_others(blocked)}"
            raise NoPlan("impossible", message, blocked)
        planning.check_apart(cells, verb, range(len(cells)))


def _add_goals(
    planning: PlanningContext, starts: Cells, goals: Cells
) -> tuple[UnitGroup, Indices, Indices]:
    """Add each unit's table. Return the units, their fewest steps, and their cheapest routes'."""
    tables, cells, ends = planning.tables, planning.numbers(starts), planning.numbers(goals)
    group = UnitGroup(np.arange(len(cells), dtype=np.int32), cells, ends)
    distances, steps = np.empty((2, len(cells)), np.int32)
    cut_off = []
    for unit, (start, goal) in enumerate(zip(cells.tolist(), ends.tolist(), strict=True)):
        ticks = tables.steps(tables.add([goal], start), start)
        if ticks is None:
            cut_off.append(unit)
            continue
        distances[unit] = steps[unit] = ticks
        if ticks * len(cells) > MAX_PLACES:
            raise InputError(
                f"A plan for {len(cells):,} units, of which unit {unit} needs {ticks:,} "
                f"ticks, is too large: ticks times units may be {MAX_PLACES:,}. Use fewer units."
            )
        if not tables.is_even:
            distances[unit] = planning.fewest_steps(goal, cells[unit : unit + 1])[0]
    if cut_off:
        start, goal = map(planning.query.addresses.shown, (starts[cut_off[0]], goals[cut_off[0]]))
        raise NoPlan(
            "impossible",
            f"No plan: unit {cut_off[0]} at {start} is walled off from its goal {goal}."
            f"{_same_for_others(cut_off)}",
            cut_off,
        )
    return group, distances, steps


def _same_for_others(units: list[int]) -> str:
    return f" The same holds for {units_in_words(units[1:])}." if len(units) > 1 else ""


def _search(
    planning: PlanningContext, group: UnitGroup, steps: Indices, effort_factor: float
) -> Indices:
    moves = len(steps) * int(steps.max()) * planning.query.movement.size**2
    effort = effort_factor * (SEARCH_EFFORT + SEARCH_EFFORT_PER_MOVE * moves)
    search = group.search(planning, farthest_first(steps))
    run_search(search, FIRST_SHARE * effort)
    if not search.is_solved:
        deadlock = group if search.is_exhausted else deadlocks.find_in_corridors(planning, group)
        deadlock = deadlock or deadlocks.find_by_search(planning, group, search, effort_factor)
        if deadlock is None:
            run_search(search, (1 - FIRST_SHARE) * effort)
            deadlock = group if search.is_exhausted else None
        if deadlock is not None:
            raise deadlocks.deadlock_error(
                planning, deadlocks.minimize(planning, deadlock, effort_factor)
            )
    history = search.history()
    if not search.is_solved:
        late = np.flatnonzero(history[-1] != group.goals).tolist()
        raise NoPlan(
            "gave-up",
            f"Gave up: a plan may exist, but the best attempt left {units_in_words(late)} away "
            f"from {'their goals' if len(late) > 1 else 'its goal'}. Raise the effort, try another "
            "seed, or give them more room.",
            late,
        )
    return history


def _improve(
    planning: PlanningContext, group: UnitGroup, history: Indices, steps: int, effort_factor: float
) -> Indices:
    least, most = IMPROVING_EFFORT_RANGE
    effort = effort_factor * min(max(IMPROVING_EFFORT_PER_STEP * steps, least), most)
    most_ticks = MAX_PLACES // len(group.units)
    lns = LNS(planning.tables, group.units, history, planning.next_seed(), most_ticks)
    with suppress(TablesFull):  # the plan so far is valid
        while effort > 0 and not lns.has_converged:
            lns.run(int(min(effort, EFFORT_AT_A_TIME)))
            effort -= EFFORT_AT_A_TIME
    if planning.wait_cost is None:
        return lns.history()
    # The search's sums are rounded, which could hide a small rise beside a huge cost.
    cost_of = partial(summed_cost, planning.graph.steps, planning.wait_cost)
    return min(lns.history(), history, key=cost_of)
