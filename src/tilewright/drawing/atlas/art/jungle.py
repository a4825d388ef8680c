"""Jungle: a closed canopy, with giants that rise above it and palms along its edge."""

import math
from collections.abc import Iterator

import numpy as np

from tilewright.drawing.atlas.art.catalog import AreaArt, register
from tilewright.drawing.atlas.art.context import ArtContext, Placement, Raster
from tilewright.drawing.atlas.art.decorations import INSIDE, Plot, upright_props
from tilewright.drawing.atlas.art.ground import tint_texture
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.pen import Pen, Point
from tilewright.drawing.procedural import ColorRamp, SpriteRng, shade
from tilewright.grid.hex_sides import EVERY_SIDE
from tilewright.scene.palette import Color, rgb

SHAPES = 6
# Shade, body and highlight: three for the canopy, one for a giant, and one for a tree in flower.
FOLIAGE = tuple(
    ColorRamp((-0.9, dark), (0, middle), (0.9, light))
    for dark, middle, light in (
        ("#0F4238", "#20784A", "#55B462"),
        ("#164E36", "#318C46", "#7CC656"),
        ("#0E3E3E", "#1A6C52", "#42A876"),
        ("#2A6A3C", "#62AC42", "#BCDF66"),
        ("#7A3C4A", "#CC6A6A", "#F7B49A"),
    )
)
CANOPY_ODDS, GIANT, IN_FLOWER, FLOWER_CHANCE = (0, 0, 1, 1, 2), 3, 4, 0.012
LEAF_INK, BARK, PALE_BARK = rgb("#0C302C"), rgb("#A07C4A"), rgb("#D8CBA4")
FRONDS = tuple(map(rgb, ("#8CCB4A", "#62BB58", "#A9D452")))
# The direction in which each frond leaves the crown, in degrees above east, from back to front.
PALM_FRONDS, FERN_FRONDS = (112, 62, 152, 24, 196, -18, 245, -62), (90, 125, 55, 158, 22)
FROND_STEPS = 6


def _crown(raster: Raster, at: Point, half_width: float, foliage: int, rng: SpriteRng) -> None:
    """A flat dome of small tufts, each lit by its own curve and by the dome's."""
    half_height, count = 0.62 * half_width, round(0.36 * half_width**2) + 4
    xs, ys = raster.xs - at[0], raster.ys - at[1]
    # A sunflower's spiral covers a disc evenly.
    angles = np.arange(count) * 2.4 + rng.jitter(math.pi)
    spread = np.sqrt((np.arange(count) + 0.5) / count)
    tufts = np.stack([np.cos(angles) * (half_width - 1.5), np.sin(angles) * (half_height - 0.7)])
    tufts = (tufts * spread).T + rng.jitters(0.4, count, 2)
    # The upper tufts are the higher ones, and so lie over the lower.
    nearest = np.full(raster.shape, np.inf, np.float32)
    light = np.zeros(raster.shape, np.float32)
    for x, y in sorted(tufts.tolist(), key=lambda tuft: -tuft[1]):
        distance = np.hypot(xs - x, 1.25 * (ys - y)) - rng.uniform(1.9, 2.5)
        light = np.where(distance < 0, -0.08 * (xs - x) - 0.26 * (ys - y), light)
        nearest = np.minimum(nearest, distance)
    raster.paint(LEAF_INK, 0.45 * raster.inside(np.roll(nearest, 2 * raster.density, axis=0)))
    raster.paint(LEAF_INK, raster.inside(nearest - 0.5))
    on_dome = -0.3 * xs / half_width - 0.55 * ys / half_height
    raster.paint(FOLIAGE[foliage](light + on_dome), raster.inside(nearest))


def canopy(context: ArtContext, shape: int, foliage: int) -> Sprite:
    rng, raster = SpriteRng("canopy", shape), context.raster((-12, -13, 12, 6))
    _crown(raster, (0, -4.5), 5.5 + 0.75 * shape, foliage, rng)
    return raster.sprite()


def giant(context: ArtContext, shape: int) -> Sprite:
    """An emergent tree: a bare pale trunk, and a crown in tiers."""
    rng, raster = SpriteRng("giant", shape), context.raster((-15, -28, 15, 2))
    side, fork = rng.choice((-1, 1)), np.maximum(-raster.ys - 7, 0)
    limbs = np.minimum(np.abs(np.abs(raster.xs) - 0.75 * fork), np.abs(raster.xs))
    trunk = np.maximum(limbs - 0.75 + 0.04 * fork, np.abs(raster.ys + 8) - 7)
    raster.paint(LEAF_INK, raster.inside(trunk - 0.45))
    raster.paint(PALE_BARK, raster.inside(trunk))
    _crown(raster, (5.5 * side, -14.5), rng.uniform(5, 6), GIANT, rng)
    _crown(raster, (-5.5 * side, -16), rng.uniform(5.5, 6.5), GIANT, rng)
    _crown(raster, (side, -19.5), rng.uniform(6.5, 8), GIANT, rng)
    return raster.sprite()


def _frond(pen: Pen, root: Point, degrees: float, length: float, color: Color) -> None:
    """A pointed leaf that droops toward its tip."""
    along = np.linspace(0, 1, FROND_STEPS + 1)[:, None]
    heading = np.array([math.cos(math.radians(degrees)), -0.8 * math.sin(math.radians(degrees))])
    rib = root + length * (along * heading + along**2 * (0, 0.36))
    steps = np.gradient(rib, axis=0)
    across = steps[:, ::-1] * (-1, 1) / np.hypot(*steps.T)[:, None]
    across *= 0.14 * length * np.sin(math.pi * along) * math.copysign(1, heading[0])
    outline = [*(rib - across), *(rib + across)[::-1]]
    pen.loop(outline, 0.8, LEAF_INK)
    pen.polygon(outline, shade(color, 0.68))
    pen.polygon([*(rib - across), *(rib + 0.2 * across)[::-1]], color)


def palm(context: ArtContext, shape: int) -> Sprite:
    rng = SpriteRng("palm", shape)
    pen, lean = context.pen(22, rng.uniform(0.9, 1.15)), (-1) ** shape * rng.uniform(1.5, 4)
    trunk = [(lean * (step / 4) ** 2, -3 * step) for step in range(5)]
    pen.line(trunk, 1.9, LEAF_INK)
    pen.line(trunk, 1.1, BARK)
    for degrees in PALM_FRONDS:
        length = rng.uniform(6.5, 8) * (0.62 if 200 < degrees % 360 < 320 else 1)
        _frond(pen, trunk[-1], degrees + rng.jitter(8), length, FRONDS[shape % len(FRONDS)])
    return pen.sprite()


def fern(context: ArtContext, shape: int) -> Sprite:
    rng, pen = SpriteRng("fern", shape), context.pen(9)
    for degrees in FERN_FRONDS:
        color = shade(FRONDS[shape % len(FRONDS)], 0.9)
        _frond(pen, (0, 0), degrees + rng.jitter(10), rng.uniform(5, 7), color)
    return pen.sprite()


def jungle(plot: Plot) -> Iterator[Placement]:
    rng = plot.rng
    inner = plot.spots(gap=9, inset=0.5, depth=0.7, clearance=13)
    giants = rng.shuffled(inner)[: rng.choice((0, 1))]
    for x, y in plot.spots(gap=9, inset=0.5, depth=INSIDE - 0.08, clearance=8.5):
        if [x, y] not in inner:
            paint = palm if rng.chance(0.6) else fern
            yield Placement(x, y + 3, plot.any_of(paint, SHAPES), plot.shadow(4.6))
            continue
        # Deep jungle repeats a few sprites, and one bright tree would give that away.
        is_in_flower = plot.mask != EVERY_SIDE and rng.chance(FLOWER_CHANCE)
        foliage = IN_FLOWER if is_in_flower else rng.choice(CANOPY_ODDS)
        yield Placement(x, y + 3, plot.any_of(canopy, SHAPES, foliage), plot.shadow(7))
        if [x, y] in giants:
            yield Placement(x, y + 7, plot.any_of(giant, SHAPES))
        elif rng.chance(0.1):
            yield Placement(x, y + 8, plot.any_of(palm, SHAPES))


JUNGLE_FLOOR = tint_texture("jungle_floor", "#1C5440", 0.92, 0.36, 0.8)
register(
    "jungle",
    AreaArt(
        ground=(JUNGLE_FLOOR,),
        decoration=upright_props(jungle, "tall"),
        grass="lush",
        classic_size=0.78,
    ),
)
