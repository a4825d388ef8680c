"""Doors, stairs and the marks that a game master reads. Each is drawn as if the way ran upward."""

from collections.abc import Callable
from typing import NamedTuple

from tilewright.drawing.canvas import Sprite
from tilewright.drawing.ink.sketch import (
    BRASS,
    CRYSTAL,
    FAINT_INK,
    FINE,
    FLOOR,
    INK,
    IRON,
    MIDDLE,
    RED,
    SHADE,
    PenMaker,
    Sketch,
)
from tilewright.drawing.lettering import fitting_size
from tilewright.drawing.pen import Pen, circle_points
from tilewright.drawing.shape import CellShape
from tilewright.scene.palette import Color, mix

# Draws a symbol with any text that it carries.
SymbolPainter = Callable[[Sketch, str], None]

STEPS = 6
# The size at which text is measured, before it is scaled to cells.
MEASURING_SIZE = 100


class SymbolArt(NamedTuple):
    """A fixture is part of the building: it turns to face the floor, and the walls cut it off."""

    label: str
    paint: SymbolPainter
    is_fixture: bool


class Symbol(NamedTuple):
    """One symbol on a map, turned clockwise by `angle`."""

    art: SymbolArt
    angle: float = 0
    text: str = ""


# In the order of the legend.
SYMBOL_ART: list[SymbolArt] = []


def symbol(label: str, *, is_fixture: bool = False) -> Callable[[SymbolPainter], SymbolArt]:
    """Registers a painter, with its label in the legend."""

    def register(paint: SymbolPainter) -> SymbolArt:
        SYMBOL_ART.append(SymbolArt(label, paint, is_fixture))
        return SYMBOL_ART[-1]

    return register


def symbol_sprite(shape: CellShape, shown: Symbol, make_pen: PenMaker = Pen) -> Sprite:
    sketch = Sketch.on_cell(shape, shown.angle, make_pen)
    shown.art.paint(sketch, shown.text)
    return sketch.pen.sprite()


def write(sketch: Sketch, text: str, size: float, room: float, color: Color, y: float = 0) -> None:
    fitted = fitting_size(text, size * MEASURING_SIZE, room * MEASURING_SIZE, face="sans bold")
    sketch.pen.text((0, y), text, fitted / MEASURING_SIZE, color, face="sans bold")


def _draw_jambs(sketch: Sketch) -> None:
    """They are long enough to meet a rounded wall, which cuts them off."""
    for sign in (-1, 1):
        sketch.box(sign * 0.64, 0, 0.31, 0.09, INK, rim=0)


@symbol("Door", is_fixture=True)
def door(sketch: Sketch, text: str) -> None:
    _draw_jambs(sketch)
    sketch.box(0, 0, 0.33, 0.15, BRASS, 0.06)


@symbol("Open door", is_fixture=True)
def open_door(sketch: Sketch, text: str) -> None:
    _draw_jambs(sketch)


@symbol("Locked door", is_fixture=True)
def locked_door(sketch: Sketch, text: str) -> None:
    _draw_jambs(sketch)
    sketch.box(0, 0, 0.36, 0.24, INK, 0.06)
    if text:
        write(sketch, text, 0.42, 0.46, BRASS)
    else:
        sketch.disc(MIDDLE, 0.09, BRASS, rim=0)


@symbol("Key")
def key(sketch: Sketch, text: str) -> None:
    for width, color in ((0.15, INK), (0.07, BRASS)):
        sketch.line(MIDDLE, (0.48, 0.42), width=width, color=color)
        sketch.line((0.42, 0.36), (0.3, 0.48), width=width, color=color)
    sketch.disc(MIDDLE, 0.28, BRASS)
    write(sketch, text, 0.38, 0.42, INK)


@symbol("Secret door", is_fixture=True)
def secret_door(sketch: Sketch, text: str) -> None:
    _draw_jambs(sketch)
    write(sketch, "S", 0.74, 1, RED)


@symbol("Secret passage")
def secret_passage(sketch: Sketch, text: str) -> None:
    write(sketch, "s", 0.7, 1, RED, y=-0.06)


@symbol("Stairs up", is_fixture=True)
def stairs_up(sketch: Sketch, text: str) -> None:
    sketch.box(0, 0, 0.46, 0.46, FLOOR, 0.08)
    for step in range(STEPS - 1):
        half = 0.14 + 0.07 * step
        sketch.line((-half, 0.32 - 0.16 * step), (half, 0.32 - 0.16 * step), width=0.06)


@symbol("Stairs down", is_fixture=True)
def stairs_down(sketch: Sketch, text: str) -> None:
    """The treads darken and narrow as they sink."""
    sketch.box(0, 0, 0.46, 0.46, INK, 0.08)
    for step in range(STEPS):
        sunk = step / STEPS
        tread = mix(FLOOR, FAINT_INK, sunk**1.3)
        sketch.box(0, 0.38 - 0.9 * sunk, 0.42 - 0.28 * sunk, 0.05, tread, rim=0)


@symbol("Trap")
def trap(sketch: Sketch, text: str) -> None:
    corners = [(x, y + 0.08) for x, y in circle_points(3, 0.42)]
    sketch.line(*corners, corners[0], width=0.07, color=RED)
    write(sketch, "!", 0.38, 1, RED, y=0.06)


@symbol("Monster")
def monster(sketch: Sketch, text: str) -> None:
    sketch.disc(MIDDLE, 0.33, INK, 0.04, IRON)
    write(sketch, text or "M", 0.44, 0.5, FLOOR)


@symbol("Gold")
def gold(sketch: Sketch, text: str) -> None:
    for coin in circle_points(3, 0.15):
        sketch.disc(coin, 0.13, BRASS, FINE)


@symbol("Item")
def item(sketch: Sketch, text: str) -> None:
    sketch.shape(circle_points(4, 0.26), CRYSTAL)


@symbol("Amulet")
def amulet(sketch: Sketch, text: str) -> None:
    sketch.disc((0, -0.1), 0.26, SHADE, FINE)
    sketch.disc((0, 0.16), 0.17, RED, 0.08, BRASS)


@symbol("Room")
def room_number(sketch: Sketch, text: str) -> None:
    sketch.disc(MIDDLE, 0.4, RED, rim=0)
    write(sketch, text, 0.52, 0.62, FLOOR)
