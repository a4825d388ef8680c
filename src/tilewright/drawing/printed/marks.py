"""What the print style draws its own way, of the marks that a game master reads."""

from collections.abc import Iterable

import numpy as np

from tilewright.board import markers
from tilewright.board.excerpt import Excerpt
from tilewright.board.queries import is_beside, is_true
from tilewright.drawing.canvas import Box, Sprite, crop
from tilewright.drawing.ink import symbols
from tilewright.drawing.ink.sketch import MIDDLE, Sketch
from tilewright.drawing.ink.symbols import Symbol, SymbolArt, symbol_sprite, write
from tilewright.drawing.pen import Pen, Point
from tilewright.drawing.printed.pens import Pens
from tilewright.grid import Cell, Flags
from tilewright.scene.palette import BLACK, WHITE


def _room_number(sketch: Sketch, text: str) -> None:
    """Black on white, as a cheap printer clogs small white letters."""
    sketch.disc(MIDDLE, 0.48, WHITE, 0.06)
    write(sketch, text, 0.62, 0.72, BLACK)


def _key(sketch: Sketch, text: str) -> None:
    """Its number lies over it, as one in a ring would be taken for a room's."""
    y = 0.22 if text else 0
    sketch.disc((-0.26, y), 0.14, WHITE, 0.1)
    sketch.line((-0.1, y), (0.42, y), width=0.1)
    for x in (0.22, 0.4):
        sketch.line((x, y), (x, y + 0.17), width=0.09)
    write(sketch, text, 0.55, 0.8, BLACK, y=-0.2)


def _dark(sketch: Sketch, text: str) -> None:
    """A new moon."""
    sketch.disc(MIDDLE, 0.13, BLACK, rim=0)
    sketch.disc((0.07, -0.04), 0.105, WHITE, rim=0)


DARK = SymbolArt("Dark room", _dark, is_fixture=False)
REPLACED = {
    art: art._replace(paint=paint)
    for art, paint in ((symbols.room_number, _room_number), (symbols.key, _key))
}
# Without their colors, these would be overlooked.
ENLARGEMENTS = {symbols.gold: 1.3, symbols.item: 1.2, symbols.monster: 1.2}


def moon_cells(part: Excerpt, taken: Iterable[Cell]) -> Flags:
    """Where darkness is marked: on every other dark cell, and on any that lies alone."""
    board = part.board
    is_dark = is_true(board, markers.DARK)
    if not is_dark.any():
        return part.spread(is_dark)
    is_dark &= (np.indices(board.shape).sum(axis=0) % 2 == 0) | ~is_beside(board.grid, is_dark)
    is_dark = part.spread(is_dark)
    for cell in taken:
        is_dark[cell] = False
    return is_dark


def mark_sprite(pens: Pens, shown: Symbol, *, is_clipped: bool = False) -> Sprite:
    """One of the ink style's symbols. A door's jambs must be clipped where no wall hides them."""
    shape, art = pens.shape, REPLACED.get(shown.art, shown.art)

    def make_pen(reach: float, center: Point, unit: float) -> Pen:
        return pens.make_pen(reach, center, unit * ENLARGEMENTS.get(art, 1))

    sprite = symbol_sprite(shape, shown._replace(art=art), make_pen)
    if is_clipped and art.is_fixture:
        return shape.clip(crop(sprite, Box(0, 0, shape.geometry.width, shape.geometry.height)))
    return sprite
