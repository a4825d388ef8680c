"""Sprites for a level's contents, to be pressed at a cell's corner."""

import numpy as np

from tilewright.board import Terrain
from tilewright.drawing.canvas import Box, Canvas, Sprite, sprite_of
from tilewright.drawing.ink import pieces
from tilewright.drawing.ink.colors import FAINT_INK, INK, WOOD
from tilewright.drawing.ink.contents import QUARTER, Piece, Symbol
from tilewright.drawing.ink.sketch import Sketch
from tilewright.drawing.ink.symbols import SYMBOLS
from tilewright.drawing.plain import terrain_sprite
from tilewright.drawing.procedural import SpriteRng
from tilewright.drawing.shape import CellShape

SHADOW_SHIFT, SHADOW_OPACITY = 0.08, 0.22
GAUGE = 0.16


def symbol_sprite(shape: CellShape, symbol: Symbol) -> Sprite:
    sketch = Sketch.on_cell(shape, symbol.angle)
    SYMBOLS[symbol.name](sketch, symbol.text)
    return sketch.pen.sprite()


def piece_sprite(shape: CellShape, piece: Piece) -> Sprite:
    center = (shape.geometry.width * piece.cols / 2, shape.geometry.height * piece.rows / 2)
    reach = max(piece.rows, piece.cols) / 2 + 0.5
    sketch = Sketch(shape.size, reach, center, piece.turns * QUARTER)
    half = (piece.rows / 2, piece.cols / 2) if piece.turns % 2 else (piece.cols / 2, piece.rows / 2)
    pieces.PAINTERS.get(piece.name, pieces.plain)(
        sketch, half, SpriteRng(piece.name, piece.variant)
    )
    if piece.name not in pieces.PAINTERS:
        sketch.pen.text((0, 0), piece.name[:1].upper(), 0.45, INK, bold=True)
    body = sketch.pen.sprite()
    return body if piece.name in pieces.FLAT else _shadowed(body, round(SHADOW_SHIFT * shape.size))


def _shadowed(body: Sprite, shift: int) -> Sprite:
    height, width, _ = body.pixels.shape
    canvas = Canvas.blank(Box(0, 0, width + shift, height + shift).moved(body.left, body.top))
    below = Box(shift, shift, width + shift, height + shift).moved(body.left, body.top)
    canvas.part(below).tint(FAINT_INK, (body.pixels[..., 3] * SHADOW_OPACITY).astype(np.uint8))
    canvas.blit(body, 0, 0)
    return sprite_of(canvas.image(), body.left, body.top)


def other_terrain_sprite(shape: CellShape, terrain: Terrain, mask: int) -> Sprite:
    """Rails have art of their own. Any other terrain looks as it does in the plain style."""
    sides = [side for side in range(len(shape.spokes)) if mask >> side & 1]
    if terrain.name != "rail" or not sides:
        return terrain_sprite(shape, terrain, mask, lettered=True)
    sketch = Sketch.on_cell(shape)
    ends = [np.divide(shape.spokes[side], 2 * shape.size) for side in sides]
    for start, end in zip(ends, ends[1:] or [np.zeros(2)], strict=False):
        share = np.linspace(0, 1, 13)[:, None]
        track = (1 - share) ** 2 * start + share**2 * end
        heading = 2 * share * end - 2 * (1 - share) * start + 1e-9 * (end - start)
        aside = heading[:, ::-1] * (1, -1) / np.hypot(*heading.T)[:, None] * GAUGE
        for index in (2, 6, 10):
            for width, color in ((0.13, FAINT_INK), (0.07, WOOD)):
                ends_of_sleeper = (
                    track[index] - 1.7 * aside[index],
                    track[index] + 1.7 * aside[index],
                )
                sketch.line(*ends_of_sleeper, width=width, color=color)
        for hand in (-1, 1):
            sketch.line(*(track + hand * aside), width=0.04)
    return sketch.pen.sprite()
