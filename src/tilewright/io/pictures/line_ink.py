"""How much of a line lies on each side of a cell, on paper and beside a colored cell.

An arrow or a drawn route crosses one of a side's strips, and a wall runs along them all. So each
measure is the median of the strips.
"""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from tilewright.grid import Flags
from tilewright.io.pictures.sampling import LUMA, Floats, Profiles, median_of_three
from tilewright.scene.palette import Color

# A line darkens its paper by more than this share. Less is noise.
FAINTEST_LINE = 0.06
# Ink is measured against paper of at least this brightness, or noise would pass for lines.
LEAST_BRIGHTNESS = 160
# Colors whose chroma differs by less than this are shades of one.
COLOR_STEP = 32
# Walls are compared with those at this quantile, as rounding leaves some a pixel thinner.
FAINT_WALLS = 0.1
# A cell that is painted over a wall leaves at least this share of it.
LEAST_SHARE = 0.15
# Noise adds up to this many levels to a side's sum, and so many times the stray color in it.
LEAST_NOISE, STRAY_FACTOR = 20, 3


class Unmixed(NamedTuple):
    """What lies on each side, besides the colors of its two cells.

    `share` and `darkness` are 0 for an open side and 1 for a wall. The first goes by color, and the
    second by how much darker the side is than two cells that meet exactly on the line. JPEG alone
    may give a `share` as large as `noise`.
    """

    share: Floats
    darkness: Floats
    noise: Floats
    is_on_line: Flags


def ink_of(profiles: Profiles, *, are_light: bool) -> Floats:
    """As the width in pixels of a black line. Blur does not change it.

    It is what a profile would hold of water, if dark were low. So the step from one cell's color to
    another's has none, and nor has the rim of a dot.
    """
    lumas = list(255 - profiles.pixels @ LUMA if are_light else profiles.pixels @ LUMA)
    from_right = list(accumulate(reversed(lumas), np.maximum))[::-1]
    ink = np.zeros_like(lumas[0])
    for luma, left, right in zip(lumas, accumulate(lumas, np.maximum), from_right, strict=True):
        paper = np.minimum(left, right)
        ink += np.maximum((paper - luma) / np.maximum(paper, LEAST_BRIGHTNESS) - FAINTEST_LINE, 0)
    return median_of_three(ink)


def excess_of(profiles: Profiles) -> Floats:
    """The sum of each side's pixels, less that of two cells that meet exactly on the line."""
    pixels, beyond = profiles.pixels, np.clip(profiles.offsets + 0.5, 0, 1).sum(axis=0)[:, None]
    plain = (len(pixels) - beyond) * pixels[0] + beyond * pixels[-1]
    return median_of_three(pixels.sum(axis=0) - plain)


def unmix(profiles: Profiles, sides: Flags, paper: Color, blank: Floats, walls: Floats) -> Unmixed:
    """Find lines that are no darker than a cell beside them, by linear unmixing.

    Blur and JPEG move color about but keep its sum. With the two cells' colors projected out of
    that sum, what is left is the line's. `blank` and `walls` are the excess of sides on paper.
    """
    wall = np.median(walls, axis=0) - blank
    wall *= np.quantile((walls - blank) @ wall, FAINT_WALLS) / (wall @ wall)
    pixels, lines = profiles.pixels[:, :, sides], np.nonzero(sides)[1]
    first, last = pixels[0], pixels[-1]
    is_paler = _length(first - paper) < _length(last - paper)
    paler, other = np.where(is_paler, first, last), np.where(is_paler, last, first)
    tint = _hue_direction(paler - paper)
    step = _hue_direction(_without(other - paler, tint))
    own = _without(wall, tint, step)
    expected = np.maximum(_length(own), 1)
    own = own / expected
    amounts = ((pixels - paler) * own).sum(axis=-1)
    found = median_of_three(amounts.sum(axis=0) - own @ blank)
    # No blend of these three colors gives any other, or less than none of the line's.
    stray = _length(_without(pixels - paler, tint, step, own))[..., 0] + np.maximum(-amounts, 0)
    strays = median_of_three(stray.sum(axis=0))
    noise = LEAST_NOISE + STRAY_FACTOR * np.maximum(strays, strays.mean())
    has_hue = median_of_three(_length(tint + step)[..., 0]) > 0
    peaks = profiles.offsets[amounts.sum(axis=1).argmax(axis=0), lines]
    darker = (excess_of(profiles)[sides] - blank) @ LUMA
    expected = median_of_three(expected[..., 0])
    return Unmixed(
        share=has_hue * found / expected,
        darkness=has_hue * darker / np.copysign(max(abs(wall @ LUMA), 1), wall @ LUMA),
        noise=noise / expected,
        is_on_line=(np.abs(peaks) <= profiles.width / 2 + 1) & (found > LEAST_SHARE * expected),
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
