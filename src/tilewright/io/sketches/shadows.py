"""Finds soft shadows on coloring, where there is no bare paper to measure the light by.

This is Retinex (Horn, 1974). A change of paint is sharp or alters the hue, and a change of light
does neither. The light is the surface that best fits the gentle changes of brightness alone.
"""

import numpy as np
from PIL import Image

from tilewright.grid import Flags
from tilewright.io.sketches.raster import Floats, Pixels, Raster

# In units: the side of the blocks that are compared.
BLOCK_SIDE = 8
# Paint changes where brightness steps by this share within a few pixels, or where a channel's share
# of the color differs by this much between blocks.
SHARP_STEP, HUE_STEP = 0.14, 0.015
# Across a change of paint the light is assumed to be level, with this little weight.
UNKNOWN_WEIGHT = 0.01
# A shadow leaves at least this share of the light.
DEEPEST_SHADOW = 0.4
# Enough for the solver to carry a change from one side of the picture to the other.
SOLVER_STEPS = 200


def without_shadows(pixels: Pixels, sheet: Flags, raster: Raster) -> Pixels:
    """Brightens what has less light than most of the sheet."""
    side = round(BLOCK_SIDE * raster.unit)

    def block_means(plane: Pixels) -> Floats:
        return np.asarray(Image.fromarray(plane).reduce(side), np.float32)

    levels = raster.blur(pixels.max(axis=0), 1)
    is_sharp = raster.dilate(levels, 1) - raster.erode(levels, 1) > SHARP_STEP * levels
    is_even = block_means((is_sharp | ~sheet) * np.uint8(255)) < 8
    if not is_even.any():
        return pixels
    colors = np.stack([block_means(plane) + 1 for plane in pixels])
    hues, brightness = colors / colors.sum(axis=0), np.log(colors.max(axis=0))
    slopes, weights = [], []
    for axis, are_even in ((0, is_even[1:] & is_even[:-1]), (1, is_even[:, 1:] & is_even[:, :-1])):
        is_light = are_even & (np.abs(np.diff(hues, axis=axis + 1)).max(axis=0) < HUE_STEP)
        slopes.append(np.diff(brightness, axis=axis) * is_light)
        weights.append(np.where(is_light, 1, UNKNOWN_WEIGHT))
    surface = _integrate(slopes, weights)
    light = np.exp(surface - np.median(surface[is_even])).clip(DEEPEST_SHADOW, 1)
    image = Image.fromarray(light.astype(np.float32)).resize(raster.size, Image.Resampling.BILINEAR)
    return np.asarray(np.minimum(pixels / np.asarray(image), 255), np.uint8)


def _integrate(slopes: list[Floats], weights: list[Floats]) -> Floats:
    """The weighted least-squares surface for slopes down and across, by conjugate gradients."""

    def divergence(down: Floats, across: Floats) -> Floats:
        total = np.zeros((len(across), down.shape[1]))
        down, across = down * weights[0], across * weights[1]
        total[1:] += down
        total[:-1] -= down
        total[:, 1:] += across
        total[:, :-1] -= across
        return total

    direction = residual = divergence(*slopes)
    surface, error = np.zeros_like(residual), np.vdot(residual, residual)
    for _ in range(SOLVER_STEPS):
        if error < 1e-8:
            break
        change = divergence(np.diff(direction, axis=0), np.diff(direction, axis=1))
        step = error / np.vdot(direction, change)
        surface, residual = surface + step * direction, residual - step * change
        earlier, error = error, np.vdot(residual, residual)
        direction = residual + error / earlier * direction
    return surface
