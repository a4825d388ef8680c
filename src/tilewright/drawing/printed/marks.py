"""What the print style draws its own way, of the marks that a game master reads."""

import math

import numpy as np

from tilewright.drawing.canvas import Sprite
from tilewright.drawing.ink import symbols
from tilewright.drawing.ink.sketch import MIDDLE, Sketch
from tilewright.drawing.ink.symbols import Symbol, SymbolArt, symbol_sprite, write
from tilewright.drawing.pen import circle_points
from tilewright.drawing.printed.pens import BLACK, HAIR, LINE, WHITE, Pens

# In cells.
LONG_POINT, SHORT_POINT, WAIST, RING_RADIUS = 1.05, 0.6, 0.2, 0.68
LETTER_SIZE, LETTER_HEIGHT = 0.45, 1.35


def _room_number(sketch: Sketch, text: str) -> None:
    """Black on white, as a cheap printer clogs small white letters."""
    sketch.disc(MIDDLE, 0.48, WHITE, 0.06)
    write(sketch, text, 0.62, 0.72, BLACK)


def _dark(sketch: Sketch, text: str) -> None:
    """A new moon."""
    sketch.disc(MIDDLE, 0.13, BLACK, rim=0)
    sketch.disc((0.07, -0.04), 0.105, WHITE, rim=0)


DARK = SymbolArt("Dark room", _dark, is_fixture=False)
REPLACED = {symbols.room_number: symbols.room_number._replace(paint=_room_number)}


def mark_sprite(pens: Pens, shown: Symbol) -> Sprite:
    """One of the ink style's symbols."""
    art = REPLACED.get(shown.art, shown.art)
    return symbol_sprite(pens.shape, shown._replace(art=art), pens.make_pen)


def compass_rose(pens: Pens) -> Sprite:
    sketch = pens.on_cell(1.8)
    sketch.disc(MIDDLE, LETTER_HEIGHT + LETTER_SIZE / 2, WHITE, rim=0)
    for radius, width in ((RING_RADIUS, LINE), (0.86 * RING_RADIUS, HAIR)):
        sketch.disc(MIDDLE, radius, WHITE, width)
    ways = np.array(circle_points(8, 1))
    for index in (1, 3, 5, 7, 0, 2, 4, 6):
        tip = ways[index] * (SHORT_POINT * math.sqrt(2) if index % 2 else LONG_POINT)
        for turn, fill in ((-1, WHITE), (1, BLACK)):
            sketch.shape([MIDDLE, tip, ways[(index + turn) % len(ways)] * WAIST], fill, HAIR)
    sketch.pen.text((0, -LETTER_HEIGHT), "N", LETTER_SIZE, BLACK, "serif bold")
    return sketch.pen.sprite()
