"""Starts and goals for a crowd that was given none."""

import numpy as np

from tilewright.board import Board
from tilewright.board.markers import GOAL_MARKERS, START_MARKERS, first_of
from tilewright.errors import InputError, count_of, whole_number
from tilewright.grid import Cells
from tilewright.rng import LARGEST_RANGE, Rng
from tilewright.routing.router import Router


def marked_ends(board: Board) -> tuple[Cells, Cells]:
    """The cells of the start's marker and of the goal's, each in reading order."""
    names = (first_of(markers, board.markers) for markers in (START_MARKERS, GOAL_MARKERS))
    starts, goals = (Cells(sorted(board.markers.get(name or "", ()))) for name in names)
    return starts, goals


def scattered_ends(router: Router, count: int, seed: int) -> tuple[Cells, Cells]:
    """Random cells of the largest region. An edit of the map changes as few as possible."""
    regions = router.regions()
    is_site = regions == 1 + np.bincount(regions.ravel(), minlength=2)[1:].argmax()
    # Large units keep to a lattice, on which they cannot overlap.
    pitch = 2 * router.movement.size - 1
    rows, cols = (_on_lattice(length, pitch) for length in regions.shape)
    is_site &= np.outer(rows, cols)
    sites = np.argwhere(is_site)
    if whole_number("The number of units", count, least=1) > len(sites):
        raise InputError(
            f"The map's largest region has room for {count_of(len(sites), 'unit')}, not {count:,}. "
            "Ask for fewer."
        )
    draws = (Rng(seed, end).below_each(LARGEST_RANGE, regions.shape) for end in ("start", "goal"))
    starts, goals = (Cells(sites[draw[is_site].argsort(kind="stable")[:count]]) for draw in draws)
    return starts, goals


def _on_lattice(length: int, pitch: int) -> list[bool]:
    return [place % pitch == pitch // 2 and place + pitch // 2 < length for place in range(length)]
