"""Doors, stairs and the marks that a game master reads. Each is drawn as if the way ran upward."""

from collections.abc import Callable

from tilewright.drawing.ink.colors import BRASS, CRYSTAL, FAINT_INK, FLOOR, INK, IRON, RED, SHADE
from tilewright.drawing.ink.sketch import FINE, Sketch, around
from tilewright.drawing.pen import fitting_size
from tilewright.scene.palette import Color, mix

MIDDLE = (0, 0)
STEPS = 6
# The size at which text is measured, before it is scaled to cells.
MEASURING_SIZE = 100


def _write(sketch: Sketch, text: str, size: float, room: float, color: Color, y: float = 0) -> None:
    fitted = fitting_size(text, size * MEASURING_SIZE, room * MEASURING_SIZE, bold=True)
    sketch.pen.text((0, y), text, fitted / MEASURING_SIZE, color, bold=True)


def open_door(sketch: Sketch, text: str) -> None:
    """The jambs are long enough to meet a rounded wall, which cuts them off."""
    for hand in (-1, 1):
        sketch.box(hand * 0.64, 0, 0.31, 0.09, INK, rim=0)


def door(sketch: Sketch, text: str) -> None:
    open_door(sketch, text)
    sketch.box(0, 0, 0.33, 0.15, BRASS, 0.06)


def locked_door(sketch: Sketch, text: str) -> None:
    open_door(sketch, text)
    sketch.box(0, 0, 0.36, 0.24, INK, 0.06)
    if text:
        _write(sketch, text, 0.42, 0.46, BRASS)
    else:
        sketch.disc(MIDDLE, 0.09, BRASS, rim=0)


def secret_door(sketch: Sketch, text: str) -> None:
    open_door(sketch, text)
    _write(sketch, "S", 0.74, 1, RED)


def secret_passage(sketch: Sketch, text: str) -> None:
    _write(sketch, "s", 0.7, 1, RED, y=-0.06)


def stairs_down(sketch: Sketch, text: str) -> None:
    """The treads darken and narrow as they sink."""
    sketch.box(0, 0, 0.46, 0.46, INK, 0.08)
    for step in range(STEPS):
        sunk = step / STEPS
        tread = mix(FLOOR, FAINT_INK, sunk**1.3)
        sketch.box(0, 0.38 - 0.9 * sunk, 0.42 - 0.28 * sunk, 0.05, tread, rim=0)


def stairs_up(sketch: Sketch, text: str) -> None:
    sketch.box(0, 0, 0.46, 0.46, FLOOR, 0.08)
    for step in range(STEPS - 1):
        half = 0.14 + 0.07 * step
        sketch.line((-half, 0.32 - 0.16 * step), (half, 0.32 - 0.16 * step), width=0.06)


def trap(sketch: Sketch, text: str) -> None:
    corners = [(x, y + 0.08) for x, y in around(3, 0.42)]
    sketch.line(*corners, corners[0], width=0.07, color=RED)
    _write(sketch, "!", 0.38, 1, RED, y=0.06)


def key(sketch: Sketch, text: str) -> None:
    for width, color in ((0.15, INK), (0.07, BRASS)):
        sketch.line(MIDDLE, (0.48, 0.42), width=width, color=color)
        sketch.line((0.42, 0.36), (0.3, 0.48), width=width, color=color)
    sketch.disc(MIDDLE, 0.28, BRASS)
    _write(sketch, text, 0.38, 0.42, INK)


def gold(sketch: Sketch, text: str) -> None:
    for coin in around(3, 0.15):
        sketch.disc(coin, 0.13, BRASS, FINE)


def item(sketch: Sketch, text: str) -> None:
    sketch.shape(around(4, 0.26), CRYSTAL)


def amulet(sketch: Sketch, text: str) -> None:
    sketch.disc((0, -0.1), 0.26, SHADE, FINE)
    sketch.disc((0, 0.16), 0.17, RED, 0.08, BRASS)


def monster(sketch: Sketch, text: str) -> None:
    sketch.disc(MIDDLE, 0.33, INK, 0.04, IRON)
    _write(sketch, text or "M", 0.44, 0.5, FLOOR)


def room_number(sketch: Sketch, text: str) -> None:
    sketch.disc(MIDDLE, 0.4, RED, rim=0)
    _write(sketch, text, 0.52, 0.62, FLOOR)


# In the order of the key, with their names there.
SYMBOLS: dict[str, Callable[[Sketch, str], None]] = {
    "Door": door,
    "Open door": open_door,
    "Locked door": locked_door,
    "Key": key,
    "Secret door": secret_door,
    "Secret passage": secret_passage,
    "Stairs up": stairs_up,
    "Stairs down": stairs_down,
    "Trap": trap,
    "Monster": monster,
    "Gold": gold,
    "Item": item,
    "Amulet": amulet,
    "Room": room_number,
}
