"""Walls beside colored cells, where a line may be no darker than the cell that it borders.

They are found by linear unmixing. Blur and JPEG move color about, but keep its sum across a side.
With the two cells' colors projected out of that sum, what is left is the line's.
"""

from typing import NamedTuple

import numpy as np

from tilewright.grid import Flags
from tilewright.io.pictures.sampling import (
    LUMA,
    Floats,
    Profiles,
    median_of_three,
    pooled,
    sides_between,
)
from tilewright.scene.palette import Color

# Colors whose chroma differs by less than this are shades of one.
COLOR_STEP = 32
# Sides are compared with the walls at this quantile, as rounding leaves some a pixel thinner.
FAINT_WALLS = 0.1
# Noise adds up to this many levels to a side's sum, and so many times the stray color in it.
LEAST_NOISE, STRAY_FACTOR = 20, 3
# A cell that is painted over a wall leaves at least this share of it.
REMNANT_SHARE = 0.15
# A wall is possible from this share of its color, and likely from that.
POSSIBLE_SHARE, LIKELY_SHARE = 0.45, 0.6
# JPEG can fake the color, so within its noise a wall needs this share, and that of its darkness.
SURE_SHARE, SURE_DARKNESS = 0.75, 0.45
# This much noise may fake a wall even so, and that much may hide one.
FAKING_NOISE, HIDING_NOISE = 1.5, 3
# With less darkness than this, paper shows between the line and the mark, whose outline it may be.
INSET_DARKNESS = -0.3
# If lines wall in up to so many colored cells, some are more likely their outlines.
MOST_SHUT_CELLS = 2
# Those are likely the sides with less than this share of the heaviest one's root of ink.
OUTLINE_SHARE = 0.85


class ByInk(NamedTuple):
    """What darkness alone tells of the sides of one axis. `has_ink` is more than a grid has."""

    share: Floats
    is_wall: Flags
    is_unclear: Flags
    has_ink: Flags


class _Look(NamedTuple):
    """Of lines on paper. `blank` is the excess of an open side, and `wall` a wall's over that."""

    paper: Floats
    blank: Floats
    wall: Floats
    reach: float


class _Unmixed(NamedTuple):
    """`share` and `darkness` are 0 for an open side and 1 for a wall, but 0 where no hue meets it.

    The first goes by color, and JPEG alone may make it as large as `noise`. The second is how much
    darker the side is than two cells that meet exactly on the line.
    """

    share: Floats
    darkness: Floats
    noise: Floats
    is_on_line: Flags


def walls_beside_colors(
    profiles: list[Profiles],
    paper: Color,
    is_paper: Flags,
    on_paper: list[Flags],
    by_ink: list[ByInk],
    reach: float,
) -> tuple[list[Flags], list[Flags]]:
    """All the walls of each axis, and its doubtful sides.

    Those `on_paper` show what a wall is like. It lies within `reach` pixels of its line.
    """
    excesses = list(map(_excess_of, profiles))
    known, is_wall = pooled(excesses, on_paper), pooled((a.is_wall for a in by_ink), on_paper)
    blank = np.median(known[~is_wall], axis=0)
    wall = np.median(known[is_wall], axis=0) - blank
    wall *= np.quantile((known[is_wall] - blank) @ wall, FAINT_WALLS) / max(wall @ wall, 1)
    look = _Look(np.array(paper, np.float32), blank, wall, reach)
    walls, doubtful = [a.is_wall.copy() for a in by_ink], [a.is_unclear.copy() for a in by_ink]
    remnants = list(map(np.zeros_like, walls))
    for axis, is_blank in enumerate(sides_between(is_paper, outside=True)):
        if (at := ~is_blank).any():
            found = _unmix(profiles[axis], at, excesses[axis][at] - blank, look)
            verdicts = _judge(found, ByInk._make(each[at] for each in by_ink[axis]))
            walls[axis][at], doubtful[axis][at], remnants[axis][at] = verdicts
    # Remnants that would wall a cell in are its own outline.
    is_free = ~_shut_cells(list(map(np.logical_or, walls, remnants)))
    for each, remnant, is_kept in zip(
        walls, remnants, sides_between(is_free, outside=True), strict=True
    ):
        each |= remnant & is_kept
    if len(shut := np.argwhere(_shut_cells(walls) & ~is_paper).tolist()) <= MOST_SHUT_CELLS:
        for row, col in shut:
            _doubt_outline(row, col, walls, doubtful, by_ink)
    return walls, doubtful


def _judge(found: _Unmixed, by_ink: ByInk) -> tuple[Flags, Flags, Flags]:
    """The walls, the doubtful sides, and the remnants of walls that a cell was painted over."""
    share, is_dark = found.share, found.darkness > SURE_DARKNESS
    is_line = found.is_on_line & ((share > POSSIBLE_SHARE) | (found.darkness > INSET_DARKNESS))
    is_inked = is_line & by_ink.has_ink
    is_remnant = (is_line & (share > found.noise)) | (is_inked & (by_ink.share**2 > REMNANT_SHARE))
    is_sure = is_remnant | (by_ink.is_wall & ~by_ink.is_unclear)
    is_sure |= (share > SURE_SHARE) & is_dark & (found.noise < FAKING_NOISE)
    is_possible = by_ink.is_wall | is_inked | (share > POSSIBLE_SHARE)
    is_possible |= found.noise > np.where(is_dark, 1, HIDING_NOISE)
    return by_ink.is_wall | (share > LIKELY_SHARE), is_possible & ~is_sure, is_remnant


def _shut_cells(walls: list[Flags]) -> Flags:
    level, upright = walls
    return np.asarray((level[:, :-1] & level[:, 1:]).T & upright[:, :-1] & upright[:, 1:])


def _doubt_outline(
    row: int, col: int, walls: list[Flags], doubtful: list[Flags], by_ink: list[ByInk]
) -> None:
    """Make a walled-in cell's sides doubtful, and likely open where they are the fainter."""
    places = (col, np.s_[row : row + 2]), (row, np.s_[col : col + 2])
    heaviest = max(ink.share[at].max() for ink, at in zip(by_ink, places, strict=True))
    for axis, at in enumerate(places):
        walls[axis][at], doubtful[axis][at] = (
            by_ink[axis].share[at] >= OUTLINE_SHARE * heaviest,
            True,
        )


def _excess_of(profiles: Profiles) -> Floats:
    """The sum of each side's pixels, less that of two cells that meet exactly on the line."""
    pixels, beyond = profiles.pixels, np.clip(profiles.offsets + 0.5, 0, 1).sum(axis=0)[:, None]
    plain = (len(pixels) - beyond) * pixels[0] + beyond * pixels[-1]
    return median_of_three(pixels.sum(axis=0) - plain)


def _unmix(profiles: Profiles, sides: Flags, excess: Floats, look: _Look) -> _Unmixed:
    """`excess` is that of these `sides` over a blank one's."""
    (paper, blank, wall, reach), pixels = look, profiles.pixels[:, :, sides]
    offsets = profiles.offsets[:, np.nonzero(sides)[1]]
    first, last = median_of_three(pixels[0]), median_of_three(pixels[-1])
    is_paler = _length(first - paper) < _length(last - paper)
    paler, other = np.where(is_paler, first, last), np.where(is_paler, last, first)
    tint = _hue_direction(paler - paper)
    step = _hue_direction(_without(other - paler, tint))
    rest = _without(wall, tint, step)
    expected = np.maximum(_length(rest), 1)
    own, expected = np.asarray(rest / expected, np.float32), expected[:, 0]
    # An inset mark leaves paper on both sides of the line, and darkness alone tells then.
    steps = [np.abs(offsets - side * (reach + 1)).argmin(axis=0) for side in (-1, 1)]
    beside = [
        median_of_three(pixels[each, :, np.arange(len(each))].swapaxes(0, 1)) for each in steps
    ]
    is_filled = _length(np.where(is_paler, *beside[::-1]) - other) < _length(other - paper) / 2
    applies = (is_filled & (_length(tint + step) > 0))[:, 0]

    amounts = ((pixels[1:-1] - paler) * own).sum(axis=-1)
    share = median_of_three(amounts.sum(axis=0) - own @ blank) / expected
    # No blend of these three colors gives any other, or less than none of the line's.
    stray = _length(_without(pixels[1:-1] - paler, tint, step, own))[..., 0] + np.maximum(
        -amounts, 0
    )
    strays = median_of_three(stray.sum(axis=0))
    peaks = np.take_along_axis(offsets[1:-1], amounts.sum(axis=1).argmax(axis=0)[None], 0)[0]
    luma = float(wall @ LUMA)
    return _Unmixed(
        share=np.where(applies, share, 0),
        darkness=np.asarray(applies * (excess @ LUMA) * luma / max(luma**2, 1), np.float32),
        noise=applies * (LEAST_NOISE + STRAY_FACTOR * np.maximum(strays, strays.mean())) / expected,
        is_on_line=is_filled[:, 0] & (np.abs(peaks) <= reach) & (share > REMNANT_SHARE),
    )


def _length(colors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(colors, axis=-1, keepdims=True))


def _without(colors: Floats, *directions: Floats) -> Floats:
    """The directions are unit vectors at right angles, or zero."""
    for direction in directions:
        colors = colors - (colors * direction).sum(axis=-1, keepdims=True) * direction
    return colors


def _hue_direction(step: Floats) -> Floats:
    """A unit vector, or zero for a step of gray, which would take a black line with it."""
    has_hue = _length(step - (step @ LUMA)[..., None]) > COLOR_STEP
    return np.asarray(has_hue * step / np.maximum(_length(step), 1))
