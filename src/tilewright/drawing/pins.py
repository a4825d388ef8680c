"""Sprites for markers, turns and other units: badges on a diagram, and elsewhere shields and flags.

Their shapes tell them apart, so they need no color.
"""

import re

from tilewright.board.markers import PARTY_MARKER, PLAYER_PREFIX
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.lettering import fitting_size
from tilewright.drawing.pen import Pen, Point, circle_points
from tilewright.scene.palette import INK, ROUTE_COLORS, WHITE, Color, rgb
from tilewright.scene.scene import Pin

# Outlines, for a badge of radius 1.
BADGE_OUTLINES: dict[str, list[Point]] = {
    "start": [(-y, x) for x, y in circle_points(48, 1)],  # from the right, not the top
    "goal": [(0, -1.26), (1.26, 0), (0, 1.26), (-1.26, 0)],
    "base": [(0, -1.16), (0.95, -0.37), (0.95, 0.9), (-0.95, 0.9), (-0.95, -0.37)],
    "other": [(-0.7, -0.7), (0.7, -0.7), (0.7, 0.7), (-0.7, 0.7)],
}
# How far a badge and its halo reach, in radii.
BADGE_REACH = 1.5


def draw_badge(pen: Pen, pin: Pin, radius: float) -> None:
    """Draw a badge around the pen's center."""
    if pin.role == "route":
        pen.dot((0, 0), radius * 0.45, INK)
        pen.dot((0, 0), radius * 0.35, ROUTE_COLORS[0])
        return
    outline = [(x * radius, y * radius) for x, y in BADGE_OUTLINES[pin.role]]
    pen.loop(outline, radius * 0.32, WHITE)
    pen.polygon(outline, WHITE)
    pen.loop(outline, radius * 0.14, INK)
    is_small = pin.role == "other"
    room = radius * (1.1 if is_small else 1.45)
    size = fitting_size(pin.label, radius * (0.85 if is_small else 1.05), room, face="sans bold")
    below_roof = radius * 0.08 if pin.role == "base" else 0
    pen.text((0, below_roof), pin.label, size, INK, face="sans bold")


RED, CREAM, DARK = rgb("#D8352A"), rgb("#FFFBEF"), rgb("#22283A")
BLOOD = rgb("#8E1616")
PLAYER_COLORS = tuple(
    map(
        rgb,
        ["#C8322B", "#2B5FC0", "#1E7A46", "#7B3FA8", "#D9730D", "#12808C", "#B83280", "#4A4A55"],
    )
)
# Shields and flags are drawn for a cell of this width, and scaled with it.
NOMINAL_CELL = 42
SHIELD_REACH = 32
SHIELD: list[Point] = [(-9, -11), (0, -13), (9, -11), (9, -1), (6, 6), (0, 11), (-6, 6), (-9, -1)]
BADGE_RADIUS = 13


def pin_sprite(pin: Pin, size: float, center: Point = (0, 0)) -> Sprite:
    """A pin of the illustrated styles, for a cell that is `size` pixels across."""
    pen = Pen(SHIELD_REACH, center, size / NOMINAL_CELL)
    player = re.fullmatch(PLAYER_PREFIX + r"([0-9]{1,2})", pin.meaning)
    if pin.role == "start":
        _draw_shield(pen, RED)
        pen.line([(-4.5, 1), (0, -5), (4.5, 1)], 2.6, CREAM)
    elif pin.role == "goal":
        _draw_flag(pen)
    elif pin.meaning == PARTY_MARKER:
        _draw_shield(pen, PLAYER_COLORS[1])
        pen.text((0, -1.8), "P", 13, CREAM, face="sans bold")
    elif player:
        number = int(player[1])
        _draw_shield(pen, PLAYER_COLORS[(number - 1) % len(PLAYER_COLORS)])
        pen.text((0, -1.8), str(number), 13 if number < 10 else 10, CREAM, face="sans bold")
    else:
        draw_badge(pen, pin, BADGE_RADIUS)
    return pen.sprite()


def _draw_shield(pen: Pen, color: Color) -> None:
    pen.loop(SHIELD, 4.5, DARK)
    pen.polygon(SHIELD, color)
    pen.loop(SHIELD, 2, CREAM)


def _draw_flag(pen: Pen) -> None:
    for radius, color in ((10, DARK), (9, CREAM), (7, RED), (2.8, CREAM)):
        pen.dot((0, 0), radius, color)
    pennant: list[Point] = [(0, -28), (18, -21.5), (0, -15)]
    pen.loop(pennant, 2.4, CREAM)
    pen.polygon(pennant, RED)
    pen.line([(0, 0), (0, -28)], 1.8, DARK)


def turn_sprite(number: int, size: float, center: Point) -> Sprite:
    """A turn's number, at the lower left of its last cell, where it clears any pin."""
    pen, spot = Pen(SHIELD_REACH, center, size / NOMINAL_CELL), (-11, 10)
    for radius, ink in ((10, DARK), (8.2, WHITE)):
        pen.dot(spot, radius, ink)
    pen.text(spot, str(number), {1: 12, 2: 9.5}.get(len(str(number)), 7), DARK, "sans bold")
    return pen.sprite()


def enemy_sprite(size: float, center: Point = (0, 0)) -> Sprite:
    """Crossed swords, in a ring that shows around a marker's pin too."""
    pen = Pen(SHIELD_REACH, center, size / NOMINAL_CELL)
    for radius, color in ((19, WHITE), (17.5, BLOOD)):
        pen.dot((0, 0), radius, color)
    for sign in (-1, 1):
        pen.line([(-9 * sign, 9), (9.5 * sign, -9.5)], 2.8, WHITE)
        pen.line([(-9 * sign, 2), (-2 * sign, 9)], 2.2, WHITE)
    return pen.sprite()


def avoided_sprite(size: float, center: Point = (0, 0)) -> Sprite:
    """A sign of no entry."""
    pen = Pen(SHIELD_REACH, center, size / NOMINAL_CELL)
    for width, color in ((6.5, WHITE), (3.5, BLOOD)):
        pen.loop(circle_points(48, 15.5), width, color)
        pen.line([(-9.5, 9.5), (9.5, -9.5)], width, color)
    return pen.sprite()
