"""Whether the blank cells around a map are part of it.

They are floor in an open field, but would let a route walk around a maze. A sheet does not say
where a field ends, so where it matters, the route itself is tried both ways.
"""

from typing import NamedTuple

import numpy as np

from tilewright.grid import Window
from tilewright.io.ambiguity import AmbiguousMap, either_range
from tilewright.io.drawn.blocks import is_framed, is_ringed, rim_sides
from tilewright.io.drawn.evidence import FOUR_WAY, Plane
from tilewright.io.drawn.ledger import Ledger
from tilewright.io.drawn.sheet import range_name
from tilewright.io.drawn.site import Site
from tilewright.io.drawn.symbols import FLOOR, WALL
from tilewright.routing import MOVEMENTS, Movement, Router

# An open field that begins this near to A1 begins there.
NEAR_THE_CORNER = 16


class Extent(NamedTuple):
    """`covered` is the part of a file that has cells. If it `is_exact`, each one was saved."""

    covered: Window
    is_exact: bool


class Framing(NamedTuple):
    window: Window
    remark: str = ""


def choose_window(ledger: Ledger, site: Site, extent: Extent, *, has_fences: bool) -> Framing:
    drawn, is_wall = site.drawn, ledger.sheet.where(ledger.having(WALL))
    if _shows_its_edge(ledger, is_wall):
        return Framing(drawn)
    if site.stated is not None:
        return Framing(site.stated.joined(drawn))
    if has_fences:
        return Framing(drawn)
    roomy = drawn if site.left_out else extent.covered.joined(drawn)
    if site.left_out and extent.is_exact and site.is_under_its_notes:
        roomy = extent.covered._replace(top=drawn.top).joined(drawn)
    if ledger.legend.grid.is_hex:  # another window might be staggered the other way
        return Framing(roomy)
    if not any(side.any() for side in rim_sides(is_wall)):  # then a margin changes no route
        is_near = max(drawn.top, drawn.left) <= NEAR_THE_CORNER and not site.left_out
        return Framing(roomy._replace(top=0, left=0) if is_near and not extent.is_exact else roomy)
    if extent.is_exact and not site.left_out:
        return _within_saved_cells(_Trial(ledger, is_wall), drawn, roomy)
    around = drawn.grown(1)
    around = around._replace(top=max(around.top, 0), left=max(around.left, 0))
    if extent.is_exact:
        around = around.within(extent.covered)
    return _on_an_endless_sheet(_Trial(ledger, is_wall), drawn, roomy, around)


def _shows_its_edge(ledger: Ledger, is_wall: Plane) -> bool:
    """Whether there is an outer wall or frame, or every cell of floor is drawn."""
    if ledger.meanings[0] != FLOOR or is_ringed(is_wall) or is_framed(ledger.sheet.borders):
        return True
    meanings = (ledger.meanings[index] for index in ledger.counts)
    has_drawn_floor = any(not meaning.markers and meaning != WALL for meaning in meanings)
    return 0 not in ledger.counts and has_drawn_floor


class _Trial:
    """Counts the steps from start to goal, with more or less of the margin."""

    def __init__(self, ledger: Ledger, is_wall: Plane) -> None:
        self._is_wall, self._ends = is_wall, ledger.ends()
        self._drawn = ledger.sheet.window

    def steps(self, window: Window, movement: Movement = MOVEMENTS["king"]) -> float:
        """Infinite if there is no route, or no start and goal to try."""
        if not self._ends.are_known:
            return np.inf
        inner = self._drawn.moved(-window.top, -window.left)
        is_floor = np.ones(window.shape, bool)
        is_floor[inner.slices] = ~self._is_wall | self._ends.cells
        starts, goals = (
            np.argwhere(cells) + np.array(inner[:2])
            for cells in (self._ends.starts, self._ends.goals)
        )
        route = Router(is_floor, movement).wave(starts[0], goals).route
        return np.inf if route is None else route.steps

    def is_shortened(self, narrow: Window, wide: Window) -> bool:
        return narrow != wide and any(
            self.steps(wide, movement) < self.steps(narrow, movement)
            for movement in (MOVEMENTS["king"], FOUR_WAY)
        )


def _within_saved_cells(trial: _Trial, drawn: Window, saved: Window) -> Framing:
    if not trial.is_shortened(drawn, saved):
        return Framing(saved)
    # A spreadsheet saves the blank cells before a map, but those after it only if they are meant.
    is_only_before = (saved.bottom, saved.right) == (drawn.bottom, drawn.right)
    if is_only_before and trial.steps(drawn, FOUR_WAY) < np.inf:
        raise _which_range(drawn, saved)
    return Framing(saved, f"the route may leave {range_name(drawn)}, which --range would forbid")


def _on_an_endless_sheet(trial: _Trial, drawn: Window, roomy: Window, around: Window) -> Framing:
    widest = roomy.joined(around)
    if not trial.is_shortened(drawn, widest):
        return Framing(roomy)
    if trial.steps(drawn) < np.inf:
        return Framing(drawn, f"--range {range_name(widest)} would open a way around it")
    if trial.steps(roomy) < np.inf:
        return Framing(roomy, f"the route leaves {range_name(drawn)}, which --range would forbid")
    raise _which_range(drawn, widest)


def _which_range(drawn: Window, wide: Window) -> AmbiguousMap:
    allowing, forbidding = range_name(wide), range_name(drawn)
    return either_range(
        "The map has no outer wall, and a route could walk around it over the blank cells. Add "
        f"--range {allowing} to allow that, or --range {forbidding} to forbid it.",
        allowing,
        forbidding,
    )
