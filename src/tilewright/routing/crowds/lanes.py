"""Regions with no fork, in which units keep their order however long they walk."""

import numpy as np

from tilewright.routing.crowds.floor import Floor, Numbers
from tilewright.routing.crowds.party import Party

EXIT_COUNTS = np.array([mask.bit_count() for mask in range(256)], np.uint8)


def find_jam(floor: Floor, party: Party) -> Party | None:
    """Two units of a lane, or three of a ring, whose goals are in another order than they are."""
    graph = floor.network.graph
    if not graph.has_plain_steps:
        return None
    regions, exits = floor.network.regions().ravel(), EXIT_COUNTS[graph.exit_masks.ravel()]
    peopled, units = np.unique(regions[party.starts], return_counts=True)
    for region in np.setdiff1d(peopled[units > 1], regions[exits > 2]):
        cells = np.flatnonzero(regions == region).astype(np.int32)
        is_ring = exits[cells].min() == 2
        places = _places_along(floor, cells, int(exits[cells].argmin()), is_ring)
        members = np.flatnonzero(regions[party.starts] == region)
        starts, goals = (places[np.searchsorted(cells, ends[members])] for ends in party[1:])
        members, goals = members[starts.argsort()], goals[starts.argsort()]
        if is_ring:  # as seen from the first unit
            goals = (goals - goals[0]) % len(cells)
        for first in np.flatnonzero(np.diff(goals) < 0):
            return party.part([*members[: int(is_ring)], *members[first : first + 2]])
    return None


def _places_along(floor: Floor, cells: Numbers, first: int, is_ring: bool) -> Numbers:
    """Each cell's steps from the first, which on a ring all go the same way around."""
    steps = floor.steps(floor.goal_at([floor.cell(cells[first])]), cells)
    if not is_ring:
        return steps
    second = floor.cell(cells[(steps == 1).argmax()])
    is_ahead = floor.steps(floor.goal_at([second]), cells) < steps
    return np.where(is_ahead, steps, len(cells) - steps)
