"""Finds a few units that can never get past each other.

Whatever is impossible for some of the units is impossible for all. Every arrangement of a few can
be tried, where that of a crowd cannot.
"""

from collections.abc import Iterator

import numpy as np

from tilewright._kernels.lacam import LaCAM
from tilewright.errors import NoPlan, units_in_words
from tilewright.routing.crowds.floor import Floor, Numbers, farthest_first, search_on
from tilewright.routing.crowds.party import Party

MOST_SUSPECTS = 6
NEIGHBORS_TRIED = 4
EFFORT_PER_TRIAL = 1_000_000
# Trials that prove nothing use their whole effort, so only this many may.
MOST_VAIN_TRIALS = 8
MOST_TRIMMED = 16
TRIPS_TOLD = 3


def _trial(floor: Floor, party: Party, effort_factor: float) -> LaCAM:
    search = party.search(floor, farthest_first(floor.tables.steps(party.units, party.starts)))
    search_on(search, effort_factor * EFFORT_PER_TRIAL)
    return search


def find(floor: Floor, party: Party, search: LaCAM, effort_factor: float) -> Party | None:
    """Try those that the search has failed to bring home, with the units nearest to them."""
    tried, vain_trials = {frozenset(range(len(party.units)))}, 0
    for members in sorted(_suspects(floor, party, search.history()[-1]), key=len):
        if members not in tried and vain_trials < MOST_VAIN_TRIALS:
            tried.add(members)
            trial = _trial(floor, party.part(list(members)), effort_factor)
            if trial.is_exhausted:
                return party.part(list(members))
            vain_trials += not trial.is_solved
    return None


def _suspects(floor: Floor, party: Party, cells: Numbers) -> Iterator[frozenset[int]]:
    regions = floor.network.regions().ravel()[party.starts]
    late = np.flatnonzero(cells != party.goals)
    # A jam is likelier where there are few to share the room.
    late = late[np.argsort(np.bincount(regions)[regions[late]], kind="stable")]
    for unit in late[:MOST_SUSPECTS].tolist():
        mates = np.flatnonzero(regions == regions[unit]).astype(np.int32)
        steps = floor.steps(party.units[unit], cells[mates])
        nearest = [
            mate for mate in mates[np.argsort(steps, kind="stable")].tolist() if mate != unit
        ]
        for count in range(1, min(len(nearest), NEIGHBORS_TRIED) + 1):
            yield frozenset([unit, nearest[count - 1]])
            yield frozenset([unit, *nearest[:count]])
        yield frozenset([unit, *nearest])


def smallest(floor: Floor, jam: Party, effort_factor: float) -> Party:
    """Leave out each unit that the others are stuck without."""
    members = list(range(len(jam.units)))
    for member in members[-MOST_TRIMMED:][::-1]:
        rest = [other for other in members if other != member]
        if len(rest) > 1 and _trial(floor, jam.part(rest), effort_factor).is_exhausted:
            members = rest
    return jam.part(members)


def refusal(floor: Floor, jam: Party) -> NoPlan:
    def shown(number: int) -> str:
        return floor.ground.addresses.shown(floor.cell(number))

    trips = [
        f"{unit} goes from {shown(start)} to {shown(goal)}"
        for unit, start, goal in zip(*(numbers[:TRIPS_TOLD] for numbers in jam), strict=True)
    ]
    return NoPlan(
        "impossible",
        f"No plan: {units_in_words(jam.units.tolist())} can never get past each other. Unit "
        f"{'; '.join(trips)}{'; ...' if len(jam.units) > TRIPS_TOLD else '.'}",
        jam.units.tolist(),
    )
