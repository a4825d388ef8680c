"""Evens out the light on a photographed sheet."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from tilewright.grid import Flags
from tilewright.io.sketches.raster import Floats, Pixels, Raster

# In units: the side of the blocks that are compared, and half the width of a streak of paper.
BLOCK_SIDE, STREAK_RADIUS = 8, 3
# Paint changes where brightness steps by this share within a few pixels.
SHARP_STEP = 0.14
# It also changes where a channel's share of the color shifts by more than this many times the
# picture's noise, within these limits.
NOISE_RATIO, HUE_SHIFTS = 2, (0.006, 0.03)
# At a shadow's edge, that shift may reach this share of the smallest step in any channel. A
# forest's edge is much like a shadow's, so green is allowed less.
SHADOW_SHIFT, SHADOW_SHIFT_ON_GREEN = 0.2, 0.1
# Green paint has this many times the mean of red and blue, and paper has less under any lamp.
GREEN_RATIO = 1.08
# A shadow is lit by the sky or by another lamp, so one channel may dim more than the brightest
# does, by this share.
MOST_TINT_SLOPE = 1.2
# Across a change of paint the light is assumed to be level, with this little weight.
UNKNOWN_WEIGHT = 0.01
# A shadow leaves at least this share of the light.
DEEPEST_SHADOW = 0.4
# Enough for the solver to carry a change from one side of the picture to the other.
SOLVER_STEPS = 200
# Bare paper is measured in blocks, this many to the picture's longer side.
PAPER_BLOCKS = 64
# Paper with less than this share of the brightest paper's light is in a shadow, or is gray paint.
SHADOW = 0.9
# In units. A shadow comes this near to the sheet's edge.
SHADOW_MARGIN = 12


class Paper(NamedTuple):
    """Its color in the best light, and the pixels that have its tint."""

    color: Floats
    flags: Flags


def without_shadows(pixels: Pixels, raster: Raster) -> Pixels:
    """Gives everything the light that most of the picture has, with no need of bare paper.

    This is Retinex (Horn, 1974). A change of paint is sharp or alters the hue, and a change of
    light does neither. The light is the surface that best fits the other changes of brightness.
    """
    levels = raster.blur(raster.opening(pixels.max(axis=0), STREAK_RADIUS), 1)
    colors = np.stack([_block_means(raster.blur(p, BLOCK_SIDE / 2), raster) for p in pixels])
    is_even = _find_even_paint(levels, colors, raster)
    if not is_even.any():
        return pixels
    are_even = is_even[1:] & is_even[:-1], is_even[:, 1:] & is_even[:, :-1]
    weights = [np.where(each, 1, UNKNOWN_WEIGHT) for each in are_even]
    brightness = np.log(_block_means(levels, raster))
    gray_slopes = [np.diff(brightness, axis=axis) * are_even[axis] for axis in (0, 1)]
    evened = pixels.astype(np.float32)
    for plane, tint in zip(evened, np.log(colors / colors.max(axis=0)), strict=True):
        slopes = []
        for axis, slope in enumerate(gray_slopes):
            most = MOST_TINT_SLOPE * np.abs(slope)
            slopes.append(slope + np.diff(tint, axis=axis).clip(-most, most))
        surface = _integrate(slopes, weights)
        light = np.exp(surface - np.median(surface[is_even]))
        plane /= _enlarged(light.clip(DEEPEST_SHADOW, 1 / DEEPEST_SHADOW), raster)
    evened *= 255 / max(255, float(np.percentile(evened[:, ::4, ::4], 99.8)))
    return np.asarray(np.minimum(evened, 255), np.uint8)


def _find_even_paint(levels: Pixels, colors: Floats, raster: Raster) -> Flags:
    """The blocks in which the paint does not change, given each block's mean color."""
    is_sharp = raster.local_range(levels, 1) > SHARP_STEP * levels
    is_even: Flags = _block_means(is_sharp * np.uint8(255), raster) < 9
    if not is_even.any():
        return is_even
    blocks = Raster(is_even.shape, unit=1)

    def ranges(planes: Floats) -> Floats:
        return np.stack([blocks.dilate(plane, 1) + blocks.dilate(-plane, 1) for plane in planes])

    shifts, steps = ranges(colors / colors.sum(axis=0)).max(axis=0), ranges(np.log(colors))
    noise = NOISE_RATIO * np.percentile(shifts[is_even], 20)
    is_green = blocks.dilate(colors[1] > GREEN_RATIO * colors[::2].mean(axis=0), 1)
    allowed = np.where(is_green, SHADOW_SHIFT_ON_GREEN, SHADOW_SHIFT) * steps.min(axis=0)
    return np.asarray(is_even & (shifts < np.maximum(noise, allowed).clip(*HUE_SHIFTS)))


def _block_means(plane: Pixels, raster: Raster) -> Floats:
    """Each is raised by 1, so that it has a logarithm."""
    means = Image.fromarray(plane).reduce(round(BLOCK_SIDE * raster.unit))
    return np.asarray(means, np.float32) + 1


def on_white(pixels: Pixels, paper: Paper, sheet: Flags, raster: Raster) -> Pixels:
    """Divides each pixel by the color that bare paper has there."""
    greens = raster.blocks(pixels[1] * (paper.flags & sheet), PAPER_BLOCKS)
    is_bare = greens > 0.9 * greens.max(axis=2, keepdims=True)
    counts = is_bare.sum(axis=2)
    is_seen = counts > 0.06 * greens.shape[2]
    if not is_seen.any():
        return _divided(pixels, paper.color[:, None, None])
    sums = [(raster.blocks(plane, PAPER_BLOCKS) * is_bare).sum(axis=2) for plane in pixels]
    colors = np.stack(sums) / np.maximum(counts, 1)
    is_lit = is_seen & (colors[1] > SHADOW * np.percentile(colors[1][is_seen], 95))
    # A shadow reaches in from the edge. Gray that does not was drawn.
    coarse, is_dim = Raster(counts.shape, unit=1), is_seen & ~is_lit
    margin = raster.dilate(raster.rim(sheet), SHADOW_MARGIN)
    is_outer = raster.blocks(margin, PAPER_BLOCKS).any(axis=2)
    is_known = is_lit | is_dim & coarse.connected(coarse.dilate(is_dim, 2), is_dim & is_outer)
    return _divided(pixels, np.stack([_enlarged(p, raster) for p in _filled(colors, is_known)]))


def _divided(pixels: Pixels, light: Floats) -> Pixels:
    return np.asarray(np.minimum(pixels * (255 / light.clip(min=1)), 255), np.uint8)


def _enlarged(plane: Floats, raster: Raster) -> Floats:
    image = Image.fromarray(plane.astype(np.float32))
    return np.asarray(image.resize(raster.size, Image.Resampling.BILINEAR))


def _filled(values: Floats, is_known: Flags) -> Floats:
    """Each unknown value is a mean of the known ones, in which the nearest count the most."""
    sums, weights = np.zeros_like(values), np.zeros(is_known.shape)
    for reach in (2, 4, 8, 16, 32, 1000):
        down, across = (
            np.exp(-((np.subtract.outer(np.arange(n), np.arange(n)) / reach) ** 2)) / reach**2
            for n in is_known.shape
        )
        sums += down @ (values * is_known) @ across
        weights += down @ is_known @ across
    return np.where(is_known, values, sums / weights)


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
