"""The painters of furniture, seen from above."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tilewright.drawing.canvas import Box, Canvas, Sprite, sprite_of
from tilewright.drawing.ink.contents import PlacedPiece
from tilewright.drawing.ink.sketch import (
    BRASS,
    CAP,
    CLOTH,
    CRYSTAL,
    FAINT_INK,
    FINE,
    FLAME,
    FLOOR,
    INK,
    IRON,
    MIDDLE,
    RED,
    RIPPLE,
    SHADE,
    WATER,
    WOOD,
    PenMaker,
    Sketch,
)
from tilewright.drawing.pen import Pen, Point, circle_points
from tilewright.drawing.procedural import SpriteRng
from tilewright.drawing.shape import CellShape

# Draws a piece with its back to the top, given half its width and half its depth.
PiecePainter = Callable[[Sketch, Point, SpriteRng], None]

# Shares of a cell. A piece keeps this far inside its cells.
CLEARANCE = 0.14
SHADOW_SHIFT, SHADOW_OPACITY = 0.08, 0.22


class PieceArt(NamedTuple):
    paint: PiecePainter
    casts_shadow: bool


# By the piece's name in `board.furniture`, which is its painter's name too.
PIECE_ART: dict[str, PieceArt] = {}


def upright(paint: PiecePainter) -> PiecePainter:
    """Registers the painter of a piece that casts a shadow."""
    PIECE_ART[paint.__name__] = PieceArt(paint, casts_shadow=True)
    return paint


def flat(paint: PiecePainter) -> PiecePainter:
    """Registers the painter of a piece that lies flat."""
    PIECE_ART[paint.__name__] = PieceArt(paint, casts_shadow=False)
    return paint


def piece_sprite(shape: CellShape, piece: PlacedPiece) -> Sprite:
    """With its shadow. To be blitted at the corner of its top left cell."""
    art, body = PIECE_ART.get(piece.name), piece_body(shape, piece)
    if art is None or art.casts_shadow:
        return _add_shadow(body, round(SHADOW_SHIFT * shape.size))
    return body


def piece_body(shape: CellShape, piece: PlacedPiece, make_pen: PenMaker = Pen) -> Sprite:
    center = (shape.geometry.width * piece.cols / 2, shape.geometry.height * piece.rows / 2)
    reach = max(piece.rows, piece.cols) / 2 + 0.5
    sketch = Sketch(shape.size, reach, center, piece.turns * math.pi / 2, make_pen=make_pen)
    half = (piece.rows / 2, piece.cols / 2) if piece.turns % 2 else (piece.cols / 2, piece.rows / 2)
    art = PIECE_ART.get(piece.name)
    if art is None:  # a box with its initial
        sketch.box(0, 0, half[0] - CLEARANCE, half[1] - CLEARANCE, WOOD)
        sketch.pen.text(MIDDLE, piece.name[:1].upper(), 0.45, INK, face="sans bold")
    else:
        art.paint(sketch, half, SpriteRng(piece.name, piece.variant))
    return sketch.pen.sprite()


def _add_shadow(body: Sprite, shift: int) -> Sprite:
    height, width, _ = body.pixels.shape
    canvas = Canvas.blank(Box(0, 0, width + shift, height + shift).moved(body.left, body.top))
    below = Box(shift, shift, width + shift, height + shift).moved(body.left, body.top)
    canvas.part(below).tint(FAINT_INK, (body.pixels[..., 3] * SHADOW_OPACITY).astype(np.uint8))
    canvas.blit(body, 0, 0)
    return sprite_of(canvas.image(), body.left, body.top)


# Stonework


@upright
def pillar(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    sketch.disc(MIDDLE, 0.26, rim=0.08)
    sketch.disc(MIDDLE, 0.11, SHADE, rim=0)


@upright
def statue(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    sketch.disc(MIDDLE, 0.34)
    tips, notches = circle_points(5, 0.29), circle_points(10, 0.11)[1::2]
    sketch.shape([point for pair in zip(tips, notches, strict=True) for point in pair], INK, rim=0)


@upright
def coffin(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    head, foot = 0.22 - half[1], half[1] - 0.28
    side = [(0.18, head), (0.32, head + 0.42), (0.2, foot)]
    sketch.shape([*side, *((-x, y) for x, y in reversed(side))])
    sketch.line((0, head + 0.25), (0, head + 0.95), width=0.04)
    sketch.line((-0.14, head + 0.48), (0.14, head + 0.48), width=0.04)


@upright
def altar(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    sketch.box(0, 0, half[0] - 0.4, half[1] - CLEARANCE)
    sketch.box(0, 0, 0.3, half[1] - CLEARANCE, CLOTH, FINE)
    for sign in (-1, 1):
        sketch.disc((sign * (half[0] - 0.75), 0), 0.1, FLAME, FINE)


@upright
def urn(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    sketch.line((-0.32, 0), (0.32, 0), width=0.09)
    sketch.disc(MIDDLE, 0.23, CAP)
    sketch.disc(MIDDLE, 0.1, INK, rim=0)


def _basin(sketch: Sketch, radius: float, stones: int) -> None:
    sketch.disc(MIDDLE, radius)
    for outer, inner in zip(
        circle_points(stones, radius), circle_points(stones, 0.7 * radius), strict=True
    ):
        sketch.line(outer, inner)


@upright
def fountain(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    radius = min(half) - 0.08
    _basin(sketch, radius, 14)
    sketch.disc(MIDDLE, 0.8 * radius, WATER)
    sketch.disc(MIDDLE, 0.52 * radius, WATER, FINE, RIPPLE)
    sketch.disc(MIDDLE, 0.24 * radius)
    sketch.disc(MIDDLE, 0.08 * radius, INK, rim=0)


@upright
def well(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    _basin(sketch, 0.42, 9)
    sketch.disc(MIDDLE, 0.26, RIPPLE)


@flat
def circle(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    radius = min(half) - 0.1
    sketch.disc(MIDDLE, radius)
    sketch.disc(MIDDLE, 0.83 * radius, rim=FINE)
    star = circle_points(7, 0.81 * radius, step=3)
    sketch.line(*star, star[0], width=0.045, color=RED)


@flat
def grate(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    sketch.box(0, 0, 0.32, 0.32, FAINT_INK)
    for bar in (-0.16, 0, 0.16):
        sketch.line((bar, -0.27), (bar, 0.27), width=0.06, color=FLOOR)


# Woodwork and metal


@upright
def table(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    for x in np.arange(0.7 - half[0], half[0] - 0.5, 0.8).tolist():
        for sign in (-1, 1):
            sketch.disc((x, sign * (half[1] + 0.08)), 0.17, WOOD, 0.04)
    sketch.box(0, 0, half[0] - 0.2, half[1] - CLEARANCE, WOOD)
    sketch.box(0, 0, 0.26, 0.17, rim=FINE)
    sketch.line((0, -0.17), (0, 0.17))


@upright
def shelf(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    back = 0.1 - half[1]
    sketch.box(0, back + 0.25, half[0] - 0.2, 0.25, WOOD)
    for x in np.arange(0.35 - half[0], half[0] - 0.3, 0.14).tolist():
        sketch.line((x, back + 0.05), (x, back + rng.uniform(0.25, 0.42)), width=0.05)


@upright
def rack(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    back = 0.12 - half[1]
    sketch.box(0, back + 0.12, half[0] - 0.25, 0.09, WOOD)
    for x in np.arange(0.5 - half[0], half[0] - 0.4, 0.33).tolist():
        sketch.line((x, back), (x, back + 0.5), width=0.04)
        blade = [(x - 0.07, back + 0.45), (x + 0.07, back + 0.45), (x, back + 0.7)]
        sketch.shape(blade, IRON, FINE)


@upright
def bed(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    sketch.box(0, -0.08, 0.33, half[1] - 0.22)
    sketch.box(0, 0.16, 0.33, half[1] - 0.46, CLOTH)
    sketch.box(0, 0.36 - half[1], 0.2, 0.1, rim=FINE)


@flat
def rug(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    wide, deep = half[0] - CLEARANCE, half[1] - 0.45
    sketch.box(0, 0, wide, deep, CLOTH, FINE)
    sketch.box(0, 0, wide - 0.18, deep - 0.18, CAP, FINE)
    diamond = [(0, -0.6 * deep), (0.6 * wide, 0), (0, 0.6 * deep), (-0.6 * wide, 0)]
    sketch.shape(diamond, BRASS, FINE)


@upright
def throne(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    sketch.box(0, 0, 0.38, 0.36, BRASS)
    sketch.box(0, 0.1, 0.22, 0.26, RED, FINE)


@upright
def barrel(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    sketch.disc(MIDDLE, 0.32, WOOD)
    for x in (-0.1, 0.1):
        sketch.line((x, -0.28), (x, 0.28))


@upright
def crate(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    side = rng.uniform(0.3, 0.37)
    sketch.box(0, 0, side, side, WOOD)
    for sign in (-1, 1):
        sketch.line((-side, sign * side), (side, -sign * side))


@upright
def chest(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    sketch.box(0, -0.08, 0.36, 0.25, BRASS)
    for x in (-0.2, 0.2):
        sketch.line((x, -0.33), (x, 0.17), width=0.04)
    sketch.disc((0, 0.13), 0.06, INK, rim=0)


@upright
def cart(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    for y in (-0.2, 0.2):
        sketch.box(0, y, 0.34, 0.07, INK, rim=0)
    sketch.box(0, 0, 0.25, 0.38, WOOD)
    for y in (-0.17, 0, 0.17):
        sketch.stone((rng.jitter(0.06), y), 0.12, rng, IRON)


@upright
def anvil(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    sketch.disc(MIDDLE, 0.28, WOOD)
    sketch.shape([(-0.32, -0.14), (0.12, -0.14), (0.44, 0), (0.12, 0.14), (-0.32, 0.14)], IRON)


@upright
def brazier(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    for foot in circle_points(3, 0.36):
        sketch.line(MIDDLE, foot, width=0.07)
    sketch.disc(MIDDLE, 0.24, FLAME, 0.07)
    sketch.disc(MIDDLE, 0.09, FLOOR, rim=0)


# What grows or lies about


@flat
def bones(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    for _ in range(2):
        middle, reach = rng.jitters(0.14, 2), np.array(rng.choice(circle_points(12, 0.24)))
        for width, color in ((0.11, INK), (0.055, FLOOR)):
            sketch.line(middle - reach, middle + reach, width=width, color=color)
            for end in (middle - reach, middle + reach):
                sketch.disc(end, 0.02 + width / 2, color, rim=0)
    skull = rng.jitters(0.2, 2)
    sketch.disc(skull, 0.13, rim=FINE)
    for x in (-0.05, 0.05):
        sketch.disc(skull + np.array([x, 0]), 0.02, INK, rim=0)


@upright
def rubble(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    for spot in circle_points(4, 0.26):
        sketch.stone(spot + rng.jitters(0.08, 2), rng.uniform(0.09, 0.21), rng, SHADE)


@upright
def ore(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    for spot in circle_points(3, 0.2):
        sketch.stone(spot, rng.uniform(0.16, 0.24), rng, IRON)
        sketch.disc(spot + rng.jitters(0.05, 2), 0.06, BRASS, rim=0)


@upright
def mushrooms(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    for spot in circle_points(3, 0.24):
        middle, radius = spot + rng.jitters(0.1, 2), rng.uniform(0.12, 0.26)
        sketch.disc(middle, radius, CAP, 0.04)
        for speck in circle_points(3, radius / 2):
            sketch.disc(middle + speck, 0.16 * radius, FLOOR, rim=0)


@upright
def crystals(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    for way in rng.shuffled(circle_points(5, 1)):
        tip = np.array(way) * rng.uniform(0.3, 0.48)
        aside = np.array([way[1], -way[0]]) * 0.1
        sketch.shape([MIDDLE, 0.65 * tip + aside, tip, 0.65 * tip - aside], CRYSTAL, FINE)


@upright
def stalagmite(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    for radius, fill in ((0.36, SHADE), (0.22, FLOOR), (0.07, INK)):
        sketch.stone(rng.jitters(0.03, 2), radius, rng, fill)


@flat
def web(sketch: Sketch, half: Point, rng: SpriteRng) -> None:
    for spoke in circle_points(7, 0.48):
        sketch.line(MIDDLE, spoke, width=0.02, color=FAINT_INK)
    for radius in (0.14, 0.26, 0.38):
        sketch.line(*circle_points(7, radius), (0, -radius), width=0.02, color=FAINT_INK)
