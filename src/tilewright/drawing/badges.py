"""Markers as badges. Their shapes tell them apart, so they need no color."""

import math

from tilewright.drawing.lettering import fitting_size
from tilewright.drawing.pen import Pen, Point
from tilewright.scene.palette import INK, ROUTE_COLORS, WHITE
from tilewright.scene.scene import Pin

ROUND = 48

# Outlines, for a badge of radius 1.
OUTLINES: dict[str, list[Point]] = {
    "start": [
        (math.cos(math.tau * step / ROUND), math.sin(math.tau * step / ROUND))
        for step in range(ROUND)
    ],
    "goal": [(0, -1.26), (1.26, 0), (0, 1.26), (-1.26, 0)],
    "base": [(0, -1.16), (0.95, -0.37), (0.95, 0.9), (-0.95, 0.9), (-0.95, -0.37)],
    "other": [(-0.7, -0.7), (0.7, -0.7), (0.7, 0.7), (-0.7, 0.7)],
}
# How far a badge and its halo reach, in radii.
REACH = 1.5


def draw_pin(pen: Pen, pin: Pin, radius: float) -> None:
    """Draw a badge around the pen's center."""
    if pin.role == "route":
        pen.dot((0, 0), radius * 0.45, INK)
        pen.dot((0, 0), radius * 0.35, ROUTE_COLORS[0])
        return
    outline = [(x * radius, y * radius) for x, y in OUTLINES[pin.role]]
    pen.loop(outline, radius * 0.32, WHITE)
    pen.polygon(outline, WHITE)
    pen.loop(outline, radius * 0.14, INK)
    is_small = pin.role == "other"
    room = radius * (1.1 if is_small else 1.45)
    size = fitting_size(pin.label, radius * (0.85 if is_small else 1.05), room, bold=True)
    pen.text((0, radius * 0.08 * (pin.role == "base")), pin.label, size, INK, bold=True)
