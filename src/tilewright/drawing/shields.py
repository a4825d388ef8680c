"""Markers on an illustrated map: a shield for a start or a player, and a flag for a goal."""

import re

from tilewright.board.markers import PLAYER_PREFIX
from tilewright.drawing import badges
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.pen import Pen, Point
from tilewright.scene.palette import Color, rgb
from tilewright.scene.scene import Pin

RED, CREAM, DARK = rgb("#D8352A"), rgb("#FFFBEF"), rgb("#22283A")
PLAYER_COLORS = tuple(
    map(
        rgb,
        ["#C8322B", "#2B5FC0", "#1E7A46", "#7B3FA8", "#D9730D", "#12808C", "#B83280", "#4A4A55"],
    )
)
# Pins are drawn for a hex of this width, and scaled with it.
HEX_SIZE = 42
REACH = 32
SHIELD: list[Point] = [(-9, -11), (0, -13), (9, -11), (9, -1), (6, 6), (0, 11), (-6, 6), (-9, -1)]
BADGE_RADIUS = 13


def pin_sprite(pin: Pin, size: float, center: Point = (0, 0)) -> Sprite:
    """As it stands on a hex `size` pixels across."""
    pen = Pen(REACH, center, size / HEX_SIZE)
    player = re.fullmatch(PLAYER_PREFIX + r"([0-9]{1,2})", pin.meaning)
    if pin.role == "start":
        _shield(pen, RED)
        pen.line([(-4.5, 1), (0, -5), (4.5, 1)], 2.6, CREAM)
    elif pin.role == "goal":
        _flag(pen)
    elif player:
        number = int(player[1])
        _shield(pen, PLAYER_COLORS[(number - 1) % len(PLAYER_COLORS)])
        pen.text((0, -1.8), str(number), 13 if number < 10 else 10, CREAM, bold=True)
    else:
        badges.draw_pin(pen, pin, BADGE_RADIUS)
    return pen.sprite()


def _shield(pen: Pen, color: Color) -> None:
    pen.loop(SHIELD, 4.5, DARK)
    pen.polygon(SHIELD, color)
    pen.loop(SHIELD, 2, CREAM)


def _flag(pen: Pen) -> None:
    for radius, color in ((10, DARK), (9, CREAM), (7, RED), (2.8, CREAM)):
        pen.dot((0, 0), radius, color)
    pennant: list[Point] = [(0, -28), (18, -21.5), (0, -15)]
    pen.loop(pennant, 2.4, CREAM)
    pen.polygon(pennant, RED)
    pen.line([(0, 0), (0, -28)], 1.8, DARK)
