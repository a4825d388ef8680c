"""Which lines between a picture's cells are walls, and which are a grid or nothing."""

import math
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from tilewright.board.colors import LUMA
from tilewright.grid import Flags, Window
from tilewright.io.drawn.fences import MAX_WALLED_SHARE
from tilewright.io.drawn.sheet import THICK, Borders
from tilewright.io.pictures.colored_sides import DarkLines, walls_beside_colors
from tilewright.io.pictures.colors import NOISE
from tilewright.io.pictures.lattice import FEWEST_CELLS
from tilewright.io.pictures.sampling import (
    Floats,
    Lines,
    Profiles,
    Samples,
    median_of_three,
    sides_between,
)
from tilewright.io.pictures.unmixing import Calibration
from tilewright.scene.palette import Color

# Dark lines are sought on paper that is at least this light.
DARKEST_UNDER_DARK = 80
# And light ones on paper that is at most this light. Between the two, both are.
LIGHTEST_UNDER_LIGHT = 176
# A wall has at least the ink of a black line this many pixels wide.
THINNEST_WALL = 0.12
# It has this many times the ink of a grid line.
WALL_OVER_GRID = 1.7
# A side is borderline if it lies this near the middle of the gap between open and walled.
BORDERLINE_SHARE = 0.1
# If this share of the cells is not paper, lines on less of the sides are a cursor or an outline.
FEW = 0.1
# If this share of the heavy lines runs right through, as on graph paper, they are no walls.
RULED_SHARE = 0.8
ITERATIONS = 8
# A line darkens its paper by more than this share. Less is noise.
FAINTEST_LINE = 0.06
# Ink is measured against paper of at least this brightness, or noise would pass for lines.
LEAST_BRIGHTNESS = 160
# A wall lies within a pixel of its line, and so many times the median distance of the walls' ink.
REACH_FACTOR, LEAST_REACH = 4, 2


class ThinWalls(NamedTuple):
    """`walls` is None if there are none.

    `borderline` sides have neither the ink of a wall nor that of an open side, which speaks against
    the lattice. Those `to_ask` about are these, and any that a colored cell hides.
    """

    has_grid: bool = False
    walls: Borders | None = None
    borderline: Borders | None = None
    to_ask: Borders | None = None

    def cut(self, window: Window) -> "ThinWalls":
        sides = (each and Borders(*Lines(*each).cut(window)) for each in self[1:])
        return ThinWalls(self.has_grid, *sides)


def find_thin_walls(samples: Samples, paper: Color, is_paper: Flags, window: Window) -> ThinWalls:
    """If the sides between blank cells in a window are of two kinds, the heavier kind is walls."""
    is_open = np.zeros_like(is_paper)
    is_open[window.slices] = is_paper[window.slices]
    on_paper = sides_between(is_open, outside=False)
    if not any(each.any() for each in on_paper):
        return ThinWalls()
    profiles = samples.profiles(paper)
    roots, reach = _measure_lines(profiles, paper, on_paper)
    values = np.concatenate([a[b] for a, b in zip(roots, on_paper, strict=True)])
    light, heavy = _two_medians(values)
    is_heavy = values > (light + heavy) / 2
    only_a_grid = ThinWalls(has_grid=bool(np.quantile(values, 0.25) > 0))
    has_blocks = 1 - is_paper[window.slices].mean() >= FEW
    if heavy < _faintest_over(light) or (
        has_blocks and not FEW <= is_heavy.mean() <= MAX_WALLED_SHARE
    ):
        return only_a_grid
    weights = [
        (each - light) / (_walls_by_line(each, *part, light, heavy) - light)
        for each, part in zip(roots, (window.slices[::-1], window.slices), strict=True)
    ]
    walls = [each > 1 / 2 for each in weights]
    if sum(map(_count_ruled, walls, on_paper)) >= RULED_SHARE * is_heavy.sum():
        return only_a_grid
    borderline = to_ask = [abs(each - 1 / 2) < BORDERLINE_SHARE for each in weights]
    if not is_paper.all():
        faintest = _faintest_over(float(np.quantile(values[~is_heavy], 0.98)))
        lines = list(map(DarkLines, weights, walls, borderline, (a >= faintest for a in roots)))
        walled = list(map(np.logical_and, on_paper, walls))
        known = Calibration.of(
            profiles, list(map(np.logical_xor, on_paper, walled)), walled, paper, reach
        )
        walls, to_ask = walls_beside_colors(profiles, known, is_paper, lines)
        borderline = list(map(np.logical_and, borderline, to_ask))
    sides = map(_as_borders, (walls, borderline, to_ask))
    return ThinWalls(only_a_grid.has_grid and light > 0, *sides)


def _measure_lines(
    profiles: list[Profiles], paper: Color, on_paper: list[Flags]
) -> tuple[list[Floats], float]:
    """The square root of each side's ink, and how many pixels from its line a wall has any.

    Ink is the width in pixels of a black line, which blur does not change. Its root brings walls of
    one and of two pixels nearer to each other than to none.
    """
    can_show = {False: max(paper) >= DARKEST_UNDER_DARK, True: min(paper) <= LIGHTEST_UNDER_LIGHT}
    tried = [
        [_valleys(each, paper, are_light=are_light) for each in profiles]
        for are_light, can in can_show.items()
        if can
    ]

    def spread(depths: list[Floats]) -> Floats:
        """The ink on paper at each step of each line, as `offsets` has them."""
        each = (np.einsum("ijkl,kl->il", a, b) for a, b in zip(depths, on_paper, strict=True))
        return np.concatenate([part.ravel() for part in each])

    weights, depths = max(((spread(each), each) for each in tried), key=lambda each: each[0].sum())
    offsets = np.abs(np.concatenate([each.offsets.ravel() for each in profiles]))
    nearest_first = np.argsort(offsets)
    sums = np.cumsum(weights[nearest_first])
    median = offsets[nearest_first[np.searchsorted(sums, sums[-1] / 2)]]
    reach = max(LEAST_REACH, 1 + REACH_FACTOR * float(median))
    # What lies further off is the outline of a mark. An arrow or a drawn route crosses one of a
    # side's strips, and a wall runs along them all.
    near = (np.abs(each.offsets) <= reach for each in profiles)
    inks = (np.einsum("ijkl,il->jkl", a, b) for a, b in zip(depths, near, strict=True))
    return [np.sqrt(median_of_three(each)) for each in inks], reach


def _valleys(profiles: Profiles, paper: Color, *, are_light: bool) -> Floats:
    """How much darker each pixel is than the lightest before it and the lightest after it.

    That is 0 for the step from one cell's color to another's, and for the rim of a dot.
    """
    lumas = 255 - profiles.pixels @ LUMA if are_light else profiles.pixels @ LUMA
    # A light letter would make a valley of the colored cell around it.
    for end, beside in ((0, 1), (-1, -2)):
        is_colored = np.abs(profiles.pixels[end] - np.array(paper, np.float32)).max(axis=-1) > NOISE
        np.minimum(lumas[end], lumas[beside], out=lumas[end], where=is_colored)
    from_right = list(accumulate(lumas[::-1], np.maximum))[::-1]
    level = np.minimum(list(accumulate(lumas, np.maximum)), from_right)
    depths = (level - lumas) / np.maximum(level, LEAST_BRIGHTNESS)
    return np.asarray(np.maximum(depths - FAINTEST_LINE, 0))


def _faintest_over(grid: float) -> float:
    """The root of the least ink that is a wall, where open sides have this root."""
    return math.sqrt(max(THINNEST_WALL, WALL_OVER_GRID * grid**2))


def _walls_by_line(roots: Floats, lanes: slice, lines: slice, light: float, heavy: float) -> Floats:
    """A plot or a window may cut an outer wall in half, so that is measured against itself."""
    usual = np.full(roots.shape[1], heavy, np.float32)
    for line in (lines.start, lines.stop):
        if _faintest_over(light) <= (own := np.median(roots[lanes, line])) < heavy:
            usual[line] = own
    return usual


def _count_ruled(walls: Flags, on_paper: Flags) -> int:
    """The sides on paper that belong to lines with no gap in them."""
    found, most = (walls & on_paper).sum(axis=0), on_paper.sum(axis=0)
    return int(found[(found == most) & (most >= FEWEST_CELLS)].sum())


def _as_borders(sides: list[Flags]) -> Borders:
    return Borders(sides[0].T * np.uint8(THICK), sides[1] * np.uint8(THICK))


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
