"""Finds a few units that can never get past each other, which proves a plan impossible.

What is impossible for some of the units is impossible for all. Every configuration of a few units
can be tried, where those of a crowd cannot.
"""

from collections.abc import Iterator

import numpy as np

from tilewright._kernels.lacam import LaCAM
from tilewright.errors import NoPlan, units_in_words
from tilewright.routing.crowds.context import (
    Distances,
    Indices,
    PlanningContext,
    UnitGroup,
    farthest_first,
    run_search,
)

MAX_SUSPECTS = 6
NEIGHBORS_TRIED = 4
EFFORT_PER_TRIAL = 1_000_000
# A trial with no answer uses all of its effort, so stop after this many.
MAX_UNDECIDED = 8
MAX_DROPPED = 16
TRIPS_LISTED = 3
EXIT_COUNTS = np.array([mask.bit_count() for mask in range(256)], np.uint8)


def _trial(planning: PlanningContext, group: UnitGroup, effort_factor: float) -> LaCAM:
    costs = planning.tables.costs(group.units, group.starts)
    search = group.search(planning, farthest_first(costs))
    run_search(search, effort_factor * EFFORT_PER_TRIAL)
    return search


def find_by_search(
    planning: PlanningContext, group: UnitGroup, search: LaCAM, effort_factor: float
) -> UnitGroup | None:
    """Look for a deadlock in small groups: each late unit with the units nearest to it."""
    tried, undecided = {frozenset(range(len(group.units)))}, 0
    for members in sorted(_suspects(planning, group, search.history()[-1]), key=len):
        if members not in tried and undecided < MAX_UNDECIDED:
            tried.add(members)
            trial = _trial(planning, group.subset(list(members)), effort_factor)
            if trial.is_exhausted:
                return group.subset(list(members))
            undecided += not trial.is_solved
    return None


def _suspects(
    planning: PlanningContext, group: UnitGroup, cells: Indices
) -> Iterator[frozenset[int]]:
    regions = planning.graph.regions().ravel()[group.starts]
    late = np.flatnonzero(cells != group.goals)
    # Try the regions with the fewest units first, as small groups are quick to decide.
    late = late[np.argsort(np.bincount(regions)[regions[late]], kind="stable")]
    for unit in late[:MAX_SUSPECTS].tolist():
        others = np.flatnonzero(regions == regions[unit]).astype(np.int32)
        costs = planning.costs(group.units[unit], cells[others])
        nearest = [
            other for other in others[np.argsort(costs, kind="stable")].tolist() if other != unit
        ]
        for count in range(1, min(len(nearest), NEIGHBORS_TRIED) + 1):
            yield frozenset([unit, nearest[count - 1]])
            yield frozenset([unit, *nearest[:count]])
        yield frozenset([unit, *nearest])


def minimize(planning: PlanningContext, deadlock: UnitGroup, effort_factor: float) -> UnitGroup:
    """Drop each unit without which the others are still stuck."""
    members = list(range(len(deadlock.units)))
    for member in members[-MAX_DROPPED:][::-1]:
        rest = [other for other in members if other != member]
        if len(rest) > 1 and _trial(planning, deadlock.subset(rest), effort_factor).is_exhausted:
            members = rest
    return deadlock.subset(members)


def deadlock_error(planning: PlanningContext, deadlock: UnitGroup) -> NoPlan:
    """The error that names the units and their trips."""

    def shown(number: int) -> str:
        return planning.query.addresses.shown(planning.cell(number))

    trips = [
        f"{unit} goes from {shown(start)} to {shown(goal)}"
        for unit, start, goal in zip(*(numbers[:TRIPS_LISTED] for numbers in deadlock), strict=True)
    ]
    return NoPlan(
        "impossible",
        f"No plan: {units_in_words(deadlock.units.tolist())} can never get past each other. Unit "
        f"{'; '.join(trips)}{'; ...' if len(deadlock.units) > TRIPS_LISTED else '.'}",
        deadlock.units.tolist(),
    )


def find_in_corridors(planning: PlanningContext, group: UnitGroup) -> UnitGroup | None:
    """Two units in a corridor, or three in a ring, whose goals are in a different order.

    In a region with no fork, units keep their order however long they walk.
    """
    graph = planning.graph.steps
    if not graph.has_plain_steps:
        return None
    regions, exits = planning.graph.regions().ravel(), EXIT_COUNTS[graph.exit_masks.ravel()]
    occupied, units = np.unique(regions[group.starts], return_counts=True)
    for region in np.setdiff1d(occupied[units > 1], regions[exits > 2]):
        cells = np.flatnonzero(regions == region).astype(np.int32)
        is_ring = exits[cells].min() == 2
        places = _places_along(planning, cells, int(exits[cells].argmin()), is_ring)
        members = np.flatnonzero(regions[group.starts] == region)
        starts, goals = (
            places[np.searchsorted(cells, ends[members])] for ends in (group.starts, group.goals)
        )
        members, goals = members[starts.argsort()], goals[starts.argsort()]
        if is_ring:  # as seen from the first unit
            goals = (goals - goals[0]) % len(cells)
        for first in np.flatnonzero(np.diff(goals) < 0):
            pair = members[first : first + 2].tolist()
            return group.subset([members[0], *pair] if is_ring else pair)
    return None


def _places_along(
    planning: PlanningContext, cells: Indices, first: int, is_ring: bool
) -> Distances:
    """Each cell's steps from the first, which on a ring all go the same way around."""
    steps = planning.fewest_steps(cells[first], cells)
    if not is_ring:
        return steps
    is_ahead = planning.fewest_steps(cells[(steps == 1).argmax()], cells) < steps
    return np.where(is_ahead, steps, len(cells) - steps)
