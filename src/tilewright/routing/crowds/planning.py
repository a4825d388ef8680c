"""A plan for many units: the search for any, and then its improvement."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tilewright._kernels.distance_tables import UNREACHABLE
from tilewright._kernels.lns import LNS
from tilewright.errors import InputError, NoPlan, count_of, quote, real_number, units_in_words
from tilewright.grid import Cells, CellsLike
from tilewright.routing.crowds import jams, lanes
from tilewright.routing.crowds.floor import (
    EFFORT_AT_A_TIME,
    Floor,
    Numbers,
    farthest_first,
    search_on,
    standing_on,
)
from tilewright.routing.crowds.moves import MOST_PLACES, Plan
from tilewright.routing.crowds.party import Party
from tilewright.routing.ground import Ground

# Effort counts moves of a unit, or steps of a search, and never time. So plans can be repeated.
SEARCH_EFFORT = 60_000_000
# The search may also make this many times the moves of a plan with no delay.
SEARCH_EFFORT_PER_MOVE = 32
# After this share of its effort, the search stops to look for a few units that can never pass.
FIRST_SHARE = 1 / 8
IMPROVING_EFFORT_PER_STEP = 400
IMPROVING_EFFORT_RANGE = (200_000, 10_000_000)


class Efforts(NamedTuple):
    """Multiples of the usual."""

    search: float
    improving: float

    @classmethod
    def of(cls, effort: object, improve: object) -> "Efforts":
        search = real_number("effort", effort)
        improving = float(improve) if isinstance(improve, bool) else real_number("improve", improve)
        if not 0 < search < math.inf:
            raise InputError(f"effort cannot be {quote(effort)}: give a number above 0.")
        if not 0 <= improving < math.inf:
            raise InputError(f"improve cannot be {quote(improve)}: give 0 or more.")
        return cls(search, improving)


def find_plan(
    ground: Ground, starts: CellsLike, goals: CellsLike, efforts: Efforts, seed: int
) -> Plan:
    if isinstance(starts, Mapping) or isinstance(goals, Mapping):
        raise InputError("A plan's units are numbered: give the starts and the goals as lists.")
    firsts, lasts = ground.addresses.cells(starts), ground.addresses.cells(goals)
    if len(firsts) != len(lasts):
        raise InputError(
            f"There are {count_of(len(firsts), 'start')} and {count_of(len(lasts), 'goal')}: "
            "give each unit one of each."
        )
    if not firsts:
        return Plan(ground.grid, ground.movement, np.empty((1, 0, 2), np.int32), ())
    with standing_on(ground) as searcher:
        floor = Floor(ground, searcher.network, seed)
        _check_ends(floor, firsts, lasts)
        party, distances = _set_out(floor, firsts, lasts)
        history = _search(floor, party, distances, efforts.search)
        if ground.movement.size == 1 and efforts.improving:
            history = _improved(floor, party, history, int(distances.sum()), efforts.improving)
        return Plan(ground.grid, ground.movement, floor.pairs(history), tuple(distances.tolist()))


def _check_ends(floor: Floor, starts: Cells, goals: Cells) -> None:
    for end, verb, cells in (("start", "start", starts), ("goal", "end", goals)):
        blocked = np.flatnonzero(~floor.are_free(cells)).tolist()
        if blocked:
            cause = floor.ground.why_blocked(end, cells[blocked[0]])
            message = f"No plan: for unit {blocked[0]}, {cause}.{_others(blocked)}"
            raise NoPlan("impossible", message, blocked)
        floor.check_apart(cells, verb, range(len(cells)))


def _set_out(floor: Floor, starts: Cells, goals: Cells) -> tuple[Party, Numbers]:
    """The units with their tables, and how far each has to go."""
    cells, ends = floor.numbers(starts), floor.numbers(goals)
    party = Party(np.arange(len(cells), dtype=np.int32), cells, ends)
    distances = np.empty_like(cells)
    for unit, (start, goal) in enumerate(zip(cells.tolist(), ends.tolist(), strict=True)):
        floor.tables.add([goal], start)
        alone = slice(unit, unit + 1)
        distances[alone] = floor.tables.steps(party.units[alone], cells[alone])
        if distances[unit] != UNREACHABLE and int(distances[unit]) * len(cells) > MOST_PLACES:
            raise InputError(
                f"A plan for {len(cells):,} units, of which unit {unit} needs {distances[unit]:,} "
                f"ticks, is too large: ticks times units may be {MOST_PLACES:,}. Use fewer units."
            )
    cut_off = np.flatnonzero(distances == UNREACHABLE).tolist()
    if cut_off:
        start, goal = map(floor.ground.addresses.shown, (starts[cut_off[0]], goals[cut_off[0]]))
        raise NoPlan(
            "impossible",
            f"No plan: unit {cut_off[0]} at {start} is walled off from its goal {goal}."
            f"{_others(cut_off)}",
            cut_off,
        )
    return party, distances


def _others(units: list[int]) -> str:
    return f" The same holds for {units_in_words(units[1:])}." if len(units) > 1 else ""


def _search(floor: Floor, party: Party, distances: Numbers, effort_factor: float) -> Numbers:
    moves = len(distances) * int(distances.max()) * floor.ground.movement.size**2
    effort = effort_factor * (SEARCH_EFFORT + SEARCH_EFFORT_PER_MOVE * moves)
    search = party.search(floor, farthest_first(distances))
    search_on(search, FIRST_SHARE * effort)
    if not search.is_solved:
        jam = party if search.is_exhausted else lanes.find_jam(floor, party)
        jam = jam or jams.find(floor, party, search, effort_factor)
        if jam is None:
            search_on(search, (1 - FIRST_SHARE) * effort)
            jam = party if search.is_exhausted else None
        if jam is not None:
            raise jams.refusal(floor, jams.smallest(floor, jam, effort_factor))
    history = search.history()
    if not search.is_solved:
        late = np.flatnonzero(history[-1] != party.goals).tolist()
        raise NoPlan(
            "gave-up",
            f"Gave up: a plan may exist, but the best attempt left {units_in_words(late)} away "
            f"from {'their goals' if len(late) > 1 else 'its goal'}. Raise the effort, try another "
            "seed, or give them more room.",
            late,
        )
    return history


def _improved(
    floor: Floor, party: Party, history: Numbers, steps: int, effort_factor: float
) -> Numbers:
    least, most = IMPROVING_EFFORT_RANGE
    effort = effort_factor * min(max(IMPROVING_EFFORT_PER_STEP * steps, least), most)
    improver = LNS(floor.tables, party.units, history, floor.roll())
    while effort > 0 and not improver.has_converged:
        improver.run(int(min(effort, EFFORT_AT_A_TIME)))
        effort -= EFFORT_AT_A_TIME
    return improver.history()
