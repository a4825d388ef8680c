"""Which lines between a picture's cells are walls, and which are a grid or nothing."""

from typing import NamedTuple

import numpy as np

from tilewright.grid import Flags, Window
from tilewright.io.drawn.fences import MAX_WALLED_SHARE
from tilewright.io.drawn.sheet import THICK, Borders
from tilewright.io.pictures.sampling import Floats, Lines, Samples
from tilewright.scene.palette import Color

# Dark lines are sought on paper that is at least this light.
DARKEST_UNDER_DARK = 80
# And light ones on paper that is at most this light. Between the two, both are.
LIGHTEST_UNDER_LIGHT = 176
# A wall has at least the ink of a black line this many pixels wide.
THINNEST_WALL = 0.2
# It has this many times the ink of a grid line.
WALL_OVER_GRID = 1.7
# A side is unclear if it lies this near the middle of the gap between open and walled.
UNCLEAR_SHARE = 0.1
# If this share of the cells is not paper, lines on less of the sides are a cursor or an outline.
FEW = 0.1
# If this share of the heavy lines runs right through, as on graph paper, they are no walls.
RULED_SHARE = 0.8
ITERATIONS = 8


class ThinWalls(NamedTuple):
    """`walls` is None if there are none. `unclear` sides are neither open nor walled for sure."""

    has_grid: bool = False
    walls: Borders | None = None
    unclear: Borders | None = None

    def cut(self, window: Window) -> "ThinWalls":
        walls, unclear = (each and Borders(*Lines(*each).cut(window)) for each in self[1:])
        return ThinWalls(self.has_grid, walls, unclear)


def find_thin_walls(samples: Samples, paper: Color, is_paper: Flags, window: Window) -> ThinWalls:
    """If the sides between blank cells in a window are of two kinds, the heavier kind is walls."""
    is_open = is_paper[window.slices]
    are_between = is_open[:-1] & is_open[1:], (is_open[:, :-1] & is_open[:, 1:]).T

    def inner(lines: Lines) -> tuple[Floats, Floats]:
        """A row for each inner line of the lattice."""
        across, down = lines.cut(window)
        return across[1:-1], down.T[1:-1]

    def between_paper(lines: Lines) -> Floats:
        return np.concatenate([a[b] for a, b in zip(inner(lines), are_between, strict=True)])

    can_show = {False: max(paper) >= DARKEST_UNDER_DARK, True: min(paper) <= LIGHTEST_UNDER_LIGHT}
    tried = [
        samples.lines(paper, are_light=are_light) for are_light, can in can_show.items() if can
    ]
    ink = max(tried, key=lambda lines: between_paper(lines).sum())
    # The square root brings walls of one and of two pixels nearer to each other than to none.
    roots = Lines(np.sqrt(ink.across), np.sqrt(ink.down))
    values = between_paper(roots)
    if not len(values):
        return ThinWalls()
    light, heavy = _two_medians(values)
    middle, gap = (light + heavy) / 2, heavy - light
    only_a_grid = ThinWalls(has_grid=bool(np.quantile(values, 0.25) > 0))
    if heavy**2 < max(THINNEST_WALL, WALL_OVER_GRID * light**2):
        return only_a_grid
    if 1 - is_open.mean() >= FEW and not FEW <= np.mean(values > middle) <= MAX_WALLED_SHARE:
        return only_a_grid
    counts = [
        ((a > middle) & b).sum(axis=1) for a, b in zip(inner(roots), are_between, strict=True)
    ]
    through = sum(a[a == b.sum(axis=1)].sum() for a, b in zip(counts, are_between, strict=True))
    if through >= RULED_SHARE * np.count_nonzero(values > middle):
        return only_a_grid
    return ThinWalls(
        has_grid=only_a_grid.has_grid and light > 0,
        walls=Borders(*((each > middle) * np.uint8(THICK) for each in roots)),
        unclear=Borders(
            *((abs(each - middle) < UNCLEAR_SHARE * gap).view(np.uint8) for each in roots)
        ),
    )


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
