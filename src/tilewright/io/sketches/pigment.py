"""Restores the colors in a photograph that a light hand or JPEG has weakened."""

from typing import NamedTuple

import numpy as np

from tilewright.errors import InputError
from tilewright.grid import Flags
from tilewright.io.sketches.raster import Floats, Pixels, Raster, share

# Saturation runs from 0 to 1. Coloring has at least the first, and firm green the second.
LEAST_SATURATION, FIRM_SATURATION = 0.07, 0.42
# Green paint reflects this share more green than the mean of red and blue.
LEAST_GREEN = 0.025
# Coloring that needs more coats than this to look firm is lost in a camera's noise.
MOST_COATS = 3.5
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
# The shares of red, green and blue in JPEG's lightness.
LUMA = np.array([0.299, 0.587, 0.114], np.float32)


class Coloring(NamedTuple):
    """`coats` is how many times over it would have to be colored to look firm."""

    is_colored: Flags
    coats: float


def find_coloring(pixels: Pixels, white: Floats, sheet: Flags, raster: Raster) -> Coloring:
    """Its strength is judged by its green, since shadows and lamps tint paper blue and yellow."""
    red, green, blue = colors = _without_grain(pixels, raster) / white[:, None, None]
    is_colored = _saturation(colors) > LEAST_SATURATION
    is_green = (green > (1 + LEAST_GREEN) * (red + blue) / 2) & (green > np.maximum(red, blue))
    is_green = raster.closing(is_green & is_colored & sheet, GRAIN_RADIUS)
    is_green = raster.erode(is_green, WRITING_RADIUS)
    coats = 1.0
    if share(is_green, sheet) > SMALLEST_COLORING:
        # The strokes count, and not the paper between them.
        strokes = np.stack([raster.blur(plane, 0.5)[is_green] for plane in pixels]) + np.float32(1)
        strength = np.percentile(_saturation(strokes / white[:, None]), 75)
        coats = max(1, np.log1p(-FIRM_SATURATION) / np.log1p(-strength))
    if coats > MOST_COATS:
        place = raster.place(raster.middle(np.flatnonzero(is_green)))
        raise InputError(
            f"The sketch's colors are too faint to tell apart, such as the green at {place}. "
            "Color it more firmly, or use a better photograph."
        )
    return Coloring(is_colored, coats)


def deepened(pixels: Pixels, coats: float) -> Pixels:
    """By the Beer-Lambert law, each further coat lets the same share of the light through."""
    return np.asarray(255 * (np.arange(256) / 255) ** coats, np.uint8)[pixels]


def with_sharp_lines(pixels: Pixels, sheet: Flags, raster: Raster) -> Pixels:
    """JPEG blurs color but not lightness. So on bare paper, color is shared out by darkness."""
    is_colored = _saturation(_without_grain(pixels, raster)) > LEAST_SATURATION
    areas = raster.opening(is_colored, WRITING_RADIUS)
    is_clear = ~raster.dilate(areas | ~sheet, 2 * SMEAR_RADIUS)
    depths = 255 - pixels
    darkness = np.tensordot(LUMA, depths, 1)
    around = np.stack([raster.blur(plane, SMEAR_RADIUS) for plane in depths]) + np.float32(1)
    tints = around / np.tensordot(LUMA, around, 1)
    darkest = raster.dilate(darkness.astype(np.uint8), RIPPLE_RADIUS)
    darkness[darkness < RIPPLE_SHARE * darkest] = 0
    is_line = is_clear & (darkness > FAINTEST_INK)
    if is_line.any():  # a pen on the verge of two words for its color should get one of them
        pen = np.median(tints[:, is_line], axis=1)[:, None, None]
        if np.ptp(pen) < PEN_TOLERANCE:  # JPEG carries the paper's tint into black ink
            pen = np.ones_like(pen)
        tints = np.where(np.abs(tints - pen).max(axis=0) < PEN_TOLERANCE, pen, tints)
    return np.where(is_clear, (255 - (tints * darkness).clip(0, 255)).astype(np.uint8), pixels)


def _without_grain(pixels: Pixels, raster: Raster) -> Floats:
    return np.stack([raster.blur(plane, GRAIN_RADIUS) for plane in pixels]) + np.float32(1)


def _saturation(colors: Floats) -> Floats:
    return np.asarray(1 - colors.min(axis=0) / colors.max(axis=0))
