"""Restores the colors in a photograph that are faintly drawn, or that JPEG has smeared."""

from typing import NamedTuple

import numpy as np

from tilewright.board.colors import LUMA
from tilewright.errors import InputError
from tilewright.grid import Flags
from tilewright.io.sketches.raster import Floats, Pixels, Raster, share

# Saturation runs from 0 to 1. Coloring has at least the first, and firm green the second.
LEAST_SATURATION, FIRM_SATURATION = 0.07, 0.42
# Green paint reflects this share more green than the mean of red and blue.
LEAST_GREEN = 0.025
# Coloring that needs a higher gamma than this to look firm is lost in a camera's noise.
HIGHEST_GAMMA = 3.5
# In units: the radius that evens out a pencil's grain, and half the height of a line of writing.
GRAIN_RADIUS, WRITING_RADIUS = 2, 14
# Less of the sheet than this is a stain or a reflection.
SMALLEST_COLORING = 0.02
# In units: how far JPEG smears the color of a line.
SMEAR_RADIUS = 5
# Its ripples have less than this share of a line's darkness, within this many units.
RIPPLE_SHARE, RIPPLE_RADIUS = 0.3, 4
# In levels of 255. What is darker than this shows the color of the main pen.
FAINTEST_INK = 60
# Ink is that pen's if no channel differs from it by this share of the ink's darkness.
PEN_TOLERANCE = 0.3


class Coloring(NamedTuple):
    """The colored pixels, and the gamma that would give them the saturation of firm coloring."""

    is_colored: Flags
    gamma: float


def find_coloring(pixels: Pixels, white: Floats, sheet: Flags, raster: Raster) -> Coloring:
    """Only green sets the gamma, since shadows and lamps tint bare paper blue and yellow."""
    red, green, blue = colors = raster.blur_colors(pixels, GRAIN_RADIUS) / white[:, None, None]
    is_colored = _saturation(colors) > LEAST_SATURATION
    is_green = (green > (1 + LEAST_GREEN) * (red + blue) / 2) & (green > np.maximum(red, blue))
    is_green = raster.closing(is_green & is_colored & sheet, GRAIN_RADIUS)
    is_green = raster.erode(is_green, WRITING_RADIUS)
    gamma = 1.0
    if share(is_green, sheet) > SMALLEST_COLORING:
        # The strokes count, and not the paper between them.
        strokes = raster.blur_colors(pixels, 0.5)[:, is_green]
        strength = np.percentile(_saturation(strokes / white[:, None]), 75)
        gamma = max(1, np.log1p(-FIRM_SATURATION) / np.log1p(-strength))
    if gamma > HIGHEST_GAMMA:
        place = raster.place(raster.middle(np.flatnonzero(is_green)))
        raise InputError(
            f"The sketch's colors are too faint to tell apart, such as the green at {place}. "
            "Color it more firmly, or use a better photograph."
        )
    return Coloring(is_colored, gamma)


def with_gamma(pixels: Pixels, gamma: float) -> Pixels:
    """A gamma curve, which by the Beer-Lambert law is what a thicker layer of pigment gives."""
    return np.asarray(255 * (np.arange(256) / 255) ** gamma, np.uint8)[pixels]


def with_sharp_lines(pixels: Pixels, sheet: Flags, raster: Raster) -> Pixels:
    """Moves smeared color from bare paper back onto the lines.

    JPEG blurs color but not lightness, so each pixel takes the tint around it at its own darkness.
    """
    is_colored = _saturation(raster.blur_colors(pixels, GRAIN_RADIUS)) > LEAST_SATURATION
    areas = raster.opening(is_colored, WRITING_RADIUS)
    is_clear = ~raster.dilate(areas | ~sheet, 2 * SMEAR_RADIUS)
    depths = 255 - pixels
    darkness = np.tensordot(LUMA, depths, 1)
    around = raster.blur_colors(depths, SMEAR_RADIUS)
    tints = around / np.tensordot(LUMA, around, 1)
    darkest = raster.dilate(darkness.astype(np.uint8), RIPPLE_RADIUS)
    darkness[darkness < RIPPLE_SHARE * darkest] = 0
    is_line = is_clear & (darkness > FAINTEST_INK)
    if is_line.any():
        # The main pen gets one tint, or a ballpoint's line would be partly blue and partly purple.
        pen = np.median(tints[:, is_line], axis=1)[:, None, None]
        if np.ptp(pen) < PEN_TOLERANCE:  # JPEG carries the paper's tint into black ink
            pen = np.ones_like(pen)
        tints = np.where(np.abs(tints - pen).max(axis=0) < PEN_TOLERANCE, pen, tints)
    return np.where(is_clear, (255 - (tints * darkness).clip(0, 255)).astype(np.uint8), pixels)


def _saturation(colors: Floats) -> Floats:
    return np.asarray(1 - colors.min(axis=0) / colors.max(axis=0))
