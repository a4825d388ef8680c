"""Broadleaf trees and pines, and the soft shadow that any prop casts."""

import math

import numpy as np

from tilewright.drawing.atlas.art.easel import ArtContext
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.procedural import ColorRamp, SpriteRng, shade, smoothstep
from tilewright.scene.palette import rgb

SHAPES = 8
# Shade, body and highlight. The last is a tree in autumn.
FOLIAGE = (
    ("#24503A", "#3F7D3F", "#86B552"),
    ("#27553A", "#4C8A40", "#9CC45A"),
    ("#1F4A3A", "#357244", "#6FA852"),
    ("#3B5F30", "#6E9A3C", "#BDD062"),
    ("#7A4A26", "#C2853A", "#EDC05C"),
)
TRUNK = rgb("#4A3524")
NEEDLES, LIT_NEEDLES, NEEDLE_INK = rgb("#23523F"), rgb("#55935A"), rgb("#173A30")
# From the lowest up: half its width, its bottom and its tip.
PINE_TIERS = ((4, -1.6, -8.5), (3.1, -4.6, -10.8), (2.1, -7.6, -13))
CLUMPS = 6
SHADOW = rgb("#1E3A34")


def shadow(context: ArtContext, half_width: float, opacity: float) -> Sprite:
    """An oval that falls to the right of a prop's foot."""
    half_height, shift = half_width * 0.48, half_width * 0.4
    raster = context.raster((-half_width, -1.4 * half_height, 2 * half_width, 1.4 * half_height))
    spread = np.hypot((raster.xs - shift) / half_width, raster.ys / half_height)
    raster.paint(SHADOW, opacity * smoothstep(1.25, 0.7, spread))
    return raster.sprite()


def broadleaf(context: ArtContext, shape: int, foliage: int) -> Sprite:
    """A ring of clumps around a crown, each lit on its own and as part of the whole."""
    rng, raster = SpriteRng("broadleaf", shape), context.raster((-8, -13, 8, 2))
    size, turn = rng.uniform(0.85, 1.2), rng.uniform(0, 1)
    dark, middle, light = FOLIAGE[foliage]
    leaves = ColorRamp((-0.65, dark), (-0.05, middle), (0.7, light))
    xs, ys = raster.xs / size, raster.ys / size + 5.4  # from the middle of the crown
    angles = [turn + step * math.tau / CLUMPS for step in range(CLUMPS)]
    clumps = [(2.3 * math.cos(at), 1.9 * math.sin(at), rng.uniform(1.9, 2.5)) for at in angles]
    clumps.append((-0.4, -0.6, 2.7))
    distances = [np.hypot(xs - x, ys - y) - radius for x, y, radius in clumps]
    raster.paint(
        TRUNK, raster.inside(np.maximum(np.abs(raster.xs) - 0.65, np.abs(raster.ys + 2) - 2.3))
    )
    raster.paint(shade(rgb(dark), 0.72), raster.inside(np.min(distances, axis=0) - 0.5))
    on_crown = -(0.083 * xs + 0.11 * ys)
    for (x, y, radius), distance in zip(clumps, distances, strict=True):
        on_clump = -(0.18 * (xs - x) + 0.26 * (ys - y)) / radius
        raster.paint(leaves(on_crown + on_clump), raster.inside(distance))
    return raster.sprite()


def pine(context: ArtContext, shape: int) -> Sprite:
    rng = SpriteRng("pine", shape)
    pen, light = context.pen(14, rng.uniform(0.85, 1.2)), rng.uniform(0.88, 1.15)
    pen.line([(0, 0), (0, -3)], 1, TRUNK)
    for half, bottom, tip in PINE_TIERS:
        tier = [(0, tip), (half, bottom), (0, bottom + 0.9), (-half, bottom)]
        pen.polygon(tier, shade(NEEDLES, light))
        pen.loop(tier, 0.55, NEEDLE_INK)
        lit_half = [(0, tip + 0.4), (0.2, bottom + 0.4), (0.5 - half, bottom - 0.25)]
        pen.polygon(lit_half, shade(LIT_NEEDLES, light))
    return pen.sprite()
