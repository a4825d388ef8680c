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
# A wall lies within a pixel and this share of a cell of its line. A dot's outline lies further in.
OFF_LINE_SHARE = 0.05


class ByInk(NamedTuple):
    """What darkness alone tells of the sides of one axis. `has_ink` is more than a grid has."""

    is_wall: Flags
    is_unclear: Flags
    has_ink: Flags


class _Unmixed(NamedTuple):
    """`share` and `darkness` are 0 for an open side and 1 for a wall, and 0 between two grays.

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
) -> tuple[list[Flags], list[Flags]]:
    """All the walls of each axis, and its doubtful sides. Those `on_paper` show what a wall is."""
    excesses = list(map(_excess_of, profiles))
    known, is_wall = pooled(excesses, on_paper), pooled((a.is_wall for a in by_ink), on_paper)
    blank = np.median(known[~is_wall], axis=0)
    wall = np.median(known[is_wall], axis=0) - blank
    wall *= np.quantile((known[is_wall] - blank) @ wall, FAINT_WALLS) / max(wall @ wall, 1)
    walls, doubtful = [a.is_wall.copy() for a in by_ink], [a.is_unclear.copy() for a in by_ink]
    remnants = list(map(np.zeros_like, walls))
    for axis, is_blank in enumerate(sides_between(is_paper, outside=True)):
        if (at := ~is_blank).any():
            found = _unmix(profiles[axis], at, excesses[axis][at] - blank, paper, blank, wall)
            verdicts = _judge(found, ByInk(*(each[at] for each in by_ink[axis])))
            walls[axis][at], doubtful[axis][at], remnants[axis][at] = verdicts
    return _with_remnants(walls, remnants), doubtful


def _judge(found: _Unmixed, by_ink: ByInk) -> tuple[Flags, Flags, Flags]:
    """The walls, the doubtful sides, and the remnants of walls that a cell was painted over."""
    share, is_dark = found.share, found.darkness > SURE_DARKNESS
    is_remnant = found.is_on_line & ((share > found.noise) | by_ink.has_ink)
    is_sure = is_remnant | ((share > SURE_SHARE) & is_dark) | (by_ink.is_wall & ~by_ink.is_unclear)
    is_possible = by_ink.is_wall | (share > POSSIBLE_SHARE) | (is_dark & (found.noise > 1))
    return by_ink.is_wall | (share > LIKELY_SHARE), is_possible & ~is_sure, is_remnant


def _with_remnants(walls: list[Flags], remnants: list[Flags]) -> list[Flags]:
    """But for those that would wall a cell in, which are its own outline."""
    level, upright = map(np.logical_or, walls, remnants)
    is_shut = (level[:, :-1] & level[:, 1:]).T & upright[:, :-1] & upright[:, 1:]
    kept = map(np.logical_and, remnants, sides_between(~is_shut, outside=True))
    return list(map(np.logical_or, walls, kept))


def _excess_of(profiles: Profiles) -> Floats:
    """The sum of each side's pixels, less that of two cells that meet exactly on the line."""
    pixels, beyond = profiles.pixels, np.clip(profiles.offsets + 0.5, 0, 1).sum(axis=0)[:, None]
    plain = (len(pixels) - beyond) * pixels[0] + beyond * pixels[-1]
    return median_of_three(pixels.sum(axis=0) - plain)


def _unmix(
    profiles: Profiles, sides: Flags, excess: Floats, paper: Color, blank: Floats, wall: Floats
) -> _Unmixed:
    """`blank` is the excess of an open side. That of these `sides` and of a `wall` is over it."""
    pixels = profiles.pixels[:, :, sides]
    first, last = pixels[0], pixels[-1]
    is_paler = _length(first - paper) < _length(last - paper)
    paler, other = np.where(is_paler, first, last), np.where(is_paler, last, first)
    tint = _hue_direction(paler - paper)
    step = _hue_direction(_without(other - paler, tint))
    has_hue = median_of_three(_length(tint + step)[..., 0]) > 0
    rest = _without(wall, tint, step)
    lengths = np.maximum(_length(rest), 1)
    own, expected = np.asarray(rest / lengths, np.float32), median_of_three(lengths[..., 0])

    amounts = ((pixels - paler) * own).sum(axis=-1)
    share = median_of_three(amounts.sum(axis=0) - own @ blank) / expected
    # No blend of these three colors gives any other, or less than none of the line's.
    stray = _length(_without(pixels - paler, tint, step, own))[..., 0] + np.maximum(-amounts, 0)
    strays = median_of_three(stray.sum(axis=0))
    peaks = profiles.offsets[amounts.sum(axis=1).argmax(axis=0), np.nonzero(sides)[1]]
    reach = 1 + (profiles.axis.thickness / 2 + OFF_LINE_SHARE) * profiles.axis.pitch
    luma = float(wall @ LUMA)
    return _Unmixed(
        share=has_hue * share,
        darkness=np.asarray(has_hue * (excess @ LUMA) * luma / max(luma**2, 1), np.float32),
        noise=(LEAST_NOISE + STRAY_FACTOR * np.maximum(strays, strays.mean())) / expected,
        is_on_line=(np.abs(peaks) <= reach) & (share > REMNANT_SHARE),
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
