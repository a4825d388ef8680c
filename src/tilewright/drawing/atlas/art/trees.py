"""Woods: broadleaf trees and pines, and where they stand."""

import math
from collections.abc import Iterator

import numpy as np

from tilewright.drawing.atlas.art.catalog import AreaArt, register
from tilewright.drawing.atlas.art.context import ArtContext, Placement
from tilewright.drawing.atlas.art.decorations import INSIDE, WOOD_VARIANTS, Plot, upright_props
from tilewright.drawing.atlas.art.ground import tint_texture
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.procedural import ColorRamp, SpriteRng, shade
from tilewright.grid.hex_sides import EVERY_SIDE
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
# The share of pines in broadleaf, mixed and pine woods.
PINE_SHARES = (0.03, 0.5, 1)
FOLIAGE_ODDS = (0, 0, 0, 1, 1, 1, 2, 2, 3)
AUTUMN, AUTUMN_CHANCE = 4, 0.008


def broadleaf(context: ArtContext, shape: int, foliage: int) -> Sprite:
    """A ring of clumps around a crown, each shaded by its own curve and by the crown's."""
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


def _tree(plot: Plot, x: float, y: float, foliage: int) -> Placement:
    if plot.rng.chance(PINE_SHARES[plot.variant // WOOD_VARIANTS]):
        body = plot.any_of(pine, SHAPES)
    else:
        body = plot.any_of(broadleaf, SHAPES, foliage)
    return Placement(x, y + 3, body, plot.shadow(4.6))


def forest(plot: Plot) -> Iterator[Placement]:
    for x, y in plot.spots(gap=6.8, inset=1.2, depth=INSIDE, clearance=8):
        # Deep forest repeats a few sprites, and one bright tree would give that away.
        is_turning = plot.mask != EVERY_SIDE and plot.rng.chance(AUTUMN_CHANCE)
        yield _tree(plot, x, y, AUTUMN if is_turning else plot.rng.choice(FOLIAGE_ODDS))


UNDERGROWTH = tint_texture("undergrowth", "#35603C", 0.85, 0.45)
register(
    "forest",
    AreaArt(
        ground=(UNDERGROWTH,),
        decoration=upright_props(forest, "tall", "woods"),
        grass="lush",
        classic_size=0.88,
    ),
)


def light_woods(plot: Plot) -> Iterator[Placement]:
    spots = plot.rng.shuffled(plot.spots(gap=8, inset=2, depth=INSIDE, clearance=8))
    for x, y in spots[: plot.rng.between(6, 10)]:
        yield _tree(plot, x, y, plot.rng.choice((0, 1, 3)))


register(
    "light_woods",
    AreaArt(
        decoration=upright_props(light_woods, "low", "woods"),
        runs_into=("forest",),
        grass="lush",
        classic_size=0.86,
    ),
)
