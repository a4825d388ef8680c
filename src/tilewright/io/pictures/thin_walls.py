"""Which lines between a picture's cells are walls, and which are a grid or nothing."""

from typing import NamedTuple

import numpy as np

from tilewright.grid import Flags, Window
from tilewright.io.drawn.fences import MAX_WALLED_SHARE
from tilewright.io.drawn.sheet import THICK, Borders
from tilewright.io.pictures.line_ink import Unmixed, excess_of, ink_of, unmix
from tilewright.io.pictures.sampling import Floats, Lines, Profiles, Samples
from tilewright.scene.palette import Color

# Dark lines are sought on paper that is at least this light.
DARKEST_UNDER_DARK = 80
# And light ones on paper that is at most this light. Between the two, both are.
LIGHTEST_UNDER_LIGHT = 176
# A wall has at least the ink of a black line this many pixels wide.
THINNEST_WALL = 0.12
# It has this many times the ink of a grid line.
WALL_OVER_GRID = 1.7
# A side is unclear if it lies this near the middle of the gap between open and walled.
UNCLEAR_SHARE = 0.1
# If this share of the cells is not paper, lines on less of the sides are a cursor or an outline.
FEW = 0.1
# If this share of the heavy lines runs right through, as on graph paper, they are no walls.
RULED_SHARE = 0.8
ITERATIONS = 8
# Beside a colored cell, a wall is likely from this share of its color, and possible from that.
LIKELY_SHARE, POSSIBLE_SHARE = 0.6, 0.45
# JPEG can fake the color, so it is sure only from this share, with that of its darkness.
SURE_SHARE, SURE_DARKNESS = 0.75, 0.45


class ThinWalls(NamedTuple):
    """`walls` is None if there are none.

    `unclear` sides have neither the ink of a wall nor that of an open side, which speaks against
    the lattice. `doubtful` ones are those too, and any that a colored cell hides.
    """

    has_grid: bool = False
    walls: Borders | None = None
    unclear: Borders | None = None
    doubtful: Borders | None = None

    def cut(self, window: Window) -> "ThinWalls":
        sides = (each and Borders(*Lines(*each).cut(window)) for each in self[1:])
        return ThinWalls(self.has_grid, *sides)


def find_thin_walls(samples: Samples, paper: Color, is_paper: Flags, window: Window) -> ThinWalls:
    """If the sides between blank cells in a window are of two kinds, the heavier kind is walls."""
    is_open = np.zeros_like(is_paper)
    is_open[window.slices] = is_paper[window.slices]
    are_between, profiles = _sides_between(is_open, outside=False), samples.profiles(paper)
    if not any(each.any() for each in are_between):
        return ThinWalls()

    def between_paper(sides: list[Floats]) -> Floats:
        return np.concatenate([a[b] for a, b in zip(sides, are_between, strict=True)])

    can_show = {False: max(paper) >= DARKEST_UNDER_DARK, True: min(paper) <= LIGHTEST_UNDER_LIGHT}
    tried = [
        [ink_of(each, are_light=are_light) for each in profiles]
        for are_light, can in can_show.items()
        if can
    ]
    # The square root brings walls of one and of two pixels nearer to each other than to none.
    roots = list(map(np.sqrt, max(tried, key=lambda ink: between_paper(ink).sum())))
    values = between_paper(roots)
    light, heavy = _two_medians(values)
    middle = (light + heavy) / 2
    is_heavy, least_ink = values > middle, max(THINNEST_WALL, WALL_OVER_GRID * light**2)
    only_a_grid = ThinWalls(has_grid=bool(np.quantile(values, 0.25) > 0))
    has_blocks = 1 - is_paper[window.slices].mean() >= FEW
    if heavy**2 < least_ink or (has_blocks and not FEW <= is_heavy.mean() <= MAX_WALLED_SHARE):
        return only_a_grid
    # A plot or a window may cut an outer wall in half, so that is measured against itself.
    halfway = [np.full(each.shape[1], middle) for each in roots]
    for each, halves, part in zip(
        roots, halfway, (window.slices[::-1], window.slices), strict=True
    ):
        lanes, lines = part
        for line in (lines.start, lines.stop):
            if least_ink <= (usual := np.median(each[lanes, line])) ** 2 < heavy**2:
                halves[line] = (light + usual) / 2
    shares = [(a - light) / (2 * (b - light)) for a, b in zip(roots, halfway, strict=True)]
    walls = [each > 1 / 2 for each in shares]
    counts = [((a & b).sum(axis=0), b.sum(axis=0)) for a, b in zip(walls, are_between, strict=True)]
    if sum(found[found == most].sum() for found, most in counts) >= RULED_SHARE * is_heavy.sum():
        return only_a_grid
    unclear = [abs(each - 1 / 2) < UNCLEAR_SHARE for each in shares]
    doubtful, remnants = [each.copy() for each in unclear], list(map(np.zeros_like, walls))
    are_colored = [~each for each in _sides_between(is_paper, outside=True)]
    if any(each.any() for each in are_colored):
        excess = between_paper(list(map(excess_of, profiles)))
        blank = np.median(excess[~is_heavy], axis=0)
        least_remnant = max(least_ink, WALL_OVER_GRID * np.quantile(values[~is_heavy], 0.98) ** 2)
        for axis, at in enumerate(are_colored):
            if not at.any():
                continue
            found = unmix(profiles[axis], at, paper, blank, excess[is_heavy])
            has_ink = roots[axis][at] ** 2 >= least_remnant
            walls[axis][at], doubtful[axis][at], remnants[axis][at] = _beside_color(
                found, walls[axis][at], unclear[axis][at], has_ink
            )
        for axis, is_wall in enumerate(_without_outlines(remnants, walls)):
            walls[axis] |= is_wall
            unclear[axis] &= doubtful[axis]
    return ThinWalls(
        only_a_grid.has_grid and light > 0,
        *(_as_borders(sides) for sides in (walls, unclear, doubtful)),
    )


def _sides_between(cells: Flags, *, outside: bool) -> list[Flags]:
    """Those with such a cell on both sides, by lane and line as in `Samples.profiles`."""
    padded = np.pad(cells, 1, constant_values=outside)
    return [each[1:-1, :-1] & each[1:-1, 1:] for each in (padded.T, padded)]


def _as_borders(sides: list[Flags]) -> Borders:
    return Borders(sides[0].T * np.uint8(THICK), sides[1] * np.uint8(THICK))


def _beside_color(
    found: Unmixed, is_heavy: Flags, is_unclear: Flags, has_ink: Flags
) -> tuple[Flags, Flags, Flags]:
    """The walls, the doubtful sides, and the remnants of walls that the cell was painted over."""
    share = np.where(found.is_on_line, found.share, 0)
    is_remnant = found.is_on_line & ((share > found.noise) | has_ink)
    is_sure = (share > SURE_SHARE) & (found.darkness > SURE_DARKNESS)
    is_sure |= is_remnant | (is_heavy & ~is_unclear)
    is_possible = is_heavy | (share > POSSIBLE_SHARE)
    is_possible |= (found.noise > 1) & (found.darkness > SURE_DARKNESS)
    return is_heavy | (share > LIKELY_SHARE), is_possible & ~is_sure, is_remnant


def _without_outlines(remnants: list[Flags], walls: list[Flags]) -> list[Flags]:
    """Those that would wall a cell in are its own outline."""
    level, upright = (a | b for a, b in zip(remnants, walls, strict=True))
    is_shut = (level[:, :-1] & level[:, 1:]).T & upright[:, :-1] & upright[:, 1:]
    return [a & b for a, b in zip(remnants, _sides_between(~is_shut, outside=True), strict=True)]


def _two_medians(values: Floats) -> tuple[float, float]:
    """Those of a lower group and an upper one, by Lloyd's iteration."""
    low, high = np.quantile(values, (0.02, 0.98)).tolist()
    if high**2 < THINNEST_WALL:  # there may be just a few walls
        high = float(values.max())
    for _ in range(ITERATIONS):
        is_high = values > (low + high) / 2
        if is_high.all() or not is_high.any():
            break
        low, high = float(np.median(values[~is_high])), float(np.median(values[is_high]))
    return low, high
