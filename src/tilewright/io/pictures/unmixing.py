"""Measures the line beside a colored cell by linear unmixing, as it may be no darker than the cell.

Blur and JPEG move color about, but keep its sum across a side. With the two cells' colors projected
out of that sum, what is left is the line's.
"""

from typing import NamedTuple

import numpy as np

from tilewright.board.colors import LUMA
from tilewright.grid import Flags
from tilewright.io.pictures.sampling import Floats, Profiles, median_of_three
from tilewright.scene.palette import Color

# Two colors differ in hue if the step between them lies this far from any step of gray.
HUE_STEP = 32
# Sides are compared with the walls at this quantile, as rounding leaves some a pixel thinner.
FAINT_WALLS = 0.1
# Noise adds up to this many levels to a side's sum, and so many times the stray color in it.
LEAST_NOISE, STRAY_FACTOR = 20, 3
# A cell that is painted over a wall leaves at least this share of it.
REMNANT_SHARE = 0.15
SIDES_SAMPLED = 1000


class Calibration(NamedTuple):
    """What lines are like on a picture's bare paper."""

    paper: Floats
    blank: Floats  # the color that an open side adds, which is that of any grid
    wall: Floats  # the color that a wall adds to that
    reach: float  # how many pixels from its line a wall has any ink

    @classmethod
    def of(
        cls,
        profiles: list[Profiles],
        open_sides: list[Flags],
        walls: list[Flags],
        paper: Color,
        reach: float,
    ) -> "Calibration":
        def sampled(sides: list[Flags]) -> Floats:
            parts = (a.of(b, most=SIDES_SAMPLED) for a, b in zip(profiles, sides, strict=True))
            return np.concatenate(list(map(_added_color, parts)))

        blank = np.median(sampled(open_sides), axis=0)
        added = sampled(walls) - blank
        wall = np.median(added, axis=0)
        wall *= np.quantile(added @ wall, FAINT_WALLS) / max(wall @ wall, 1)
        return cls(np.array(paper, np.float32), blank, wall, reach)


class Unmixed(NamedTuple):
    """Each number is a share of a wall's. All three are 0 unless a hue reaches the line."""

    color: Floats  # what is left without the cells' colors
    darkness: Floats  # beyond that of two cells that meet exactly on the line
    noise: Floats  # as much `color` as JPEG alone may have made
    is_on_line: Flags  # whether that color lies where a wall would, and is enough for a remnant


def unmix(sides: Profiles, known: Calibration) -> Unmixed:
    """`sides` are those that `Profiles.of` has picked."""
    pixels, offsets = sides.pixels[1:-1], sides.offsets[1:-1]
    first, last = median_of_three(sides.pixels[0]), median_of_three(sides.pixels[-1])
    is_first_paler = _length(first - known.paper) < _length(last - known.paper)
    paler, cell = np.where(is_first_paler, first, last), np.where(is_first_paler, last, first)
    tint = _hue_direction(paler - known.paper)
    step = _hue_direction(_without(cell - paler, tint))
    wall = _without(known.wall, tint, step)
    expected = np.maximum(_length(wall), 1)
    along_wall, expected = np.asarray(wall / expected, np.float32), expected[:, 0]

    # An inset mark leaves paper on both sides of the line, and then darkness alone tells.
    within = np.where(is_first_paler[:, 0], 1, -1) * (known.reach + 1)
    nearest = np.abs(sides.offsets - within).argmin(axis=0)
    beside = median_of_three(sides.pixels[nearest, :, np.arange(len(nearest))].swapaxes(0, 1))
    is_filled = (_length(beside - cell) < _length(cell - known.paper) / 2)[:, 0]
    applies = is_filled & (tint + step).any(axis=-1)

    amounts = ((pixels - paler) * along_wall).sum(axis=-1)
    color = median_of_three(amounts.sum(axis=0) - along_wall @ known.blank) / expected
    # No blend of the three colors gives any other, or less than none of the wall's.
    others = _length(_without(pixels - paler, tint, step, along_wall))[..., 0]
    strays = median_of_three((others + np.maximum(-amounts, 0)).sum(axis=0))
    noise = (LEAST_NOISE + STRAY_FACTOR * np.maximum(strays, strays.mean())) / expected
    luma = float(known.wall @ LUMA)
    darkness = (_added_color(sides) - known.blank) @ LUMA * luma / max(luma**2, 1)
    peaks = offsets[amounts.sum(axis=1).argmax(axis=0), np.arange(len(nearest))]
    return Unmixed(
        color=np.where(applies, color, 0),
        darkness=np.where(applies, darkness, 0),
        noise=np.where(applies, noise, 0),
        is_on_line=is_filled & (np.abs(peaks) <= known.reach) & (color > REMNANT_SHARE),
    )


def _added_color(sides: Profiles) -> Floats:
    """The sum of each side's pixels, less that of two cells that meet exactly on the line."""
    pixels, beyond = sides.pixels, np.clip(sides.offsets + 0.5, 0, 1).sum(axis=0)[:, None]
    plain = (len(pixels) - beyond) * pixels[0] + beyond * pixels[-1]
    return median_of_three(pixels.sum(axis=0) - plain)


def _length(colors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(colors, axis=-1, keepdims=True))


def _without(colors: Floats, *directions: Floats) -> Floats:
    """The directions are unit vectors at right angles, or zero."""
    for direction in directions:
        colors = colors - (colors * direction).sum(axis=-1, keepdims=True) * direction
    return colors


def _hue_direction(step: Floats) -> Floats:
    """A unit vector, or zero for a step of gray, which would take a black line with it."""
    has_hue = _length(step - (step @ LUMA)[..., None]) > HUE_STEP
    return np.asarray(has_hue * step / np.maximum(_length(step), 1))
