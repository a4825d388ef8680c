"""Routes, pins, ranges and a wave's numbers in black and white."""

import math
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from tilewright.drawing.canvas import Canvas, Sprite
from tilewright.drawing.ink.sketch import Sketch
from tilewright.drawing.lettering import text_sprite
from tilewright.drawing.overlays import IllustratedTheme
from tilewright.drawing.pen import Point, circle_points
from tilewright.drawing.pins import BADGE_REACH, draw_badge
from tilewright.drawing.printed.pens import BLACK, WHITE, MonochromePen, Pens
from tilewright.scene import Scene
from tilewright.scene.scene import Pin

# Shares of a cell.
PIN_RADIUS, BEAD_RADIUS, BEAD_RIM = 0.36, 0.17, 0.06
# The beads of routes that share a step are spread over this much of it.
BEAD_SPREAD = 0.75


class Bead(NamedTuple):
    """What is strung along a route, as if that ran upward."""

    outline: list[Point]
    is_solid: bool


_ARROW: list[Point] = [(0, -1.3), (1.1, 0.9), (0, 0.45), (-1.1, 0.9)]
_ROUND, _SQUARE = circle_points(20, 0.8), circle_points(8, 1)[1::2]
BEADS = (
    Bead(_ARROW, is_solid=True),
    Bead(_ROUND, is_solid=False),
    Bead(_SQUARE, is_solid=True),
    Bead(circle_points(3, 1.2), is_solid=False),
    Bead(_ROUND, is_solid=True),
    Bead(_SQUARE, is_solid=False),
    Bead(circle_points(4, 1.1), is_solid=True),
    Bead(circle_points(4, 1.1), is_solid=False),
)


class PrintTheme(IllustratedTheme):
    """A route is a solid line in a white band. Its beads tell it from rivers and other routes."""

    is_monochrome = True
    icon_look = "print"
    label_color = water_label_color = coordinates_color = BLACK
    label_halo = coordinates_halo = casing_color = WHITE
    range_strokes = ((0.24, WHITE), (0.13, BLACK))
    route_colors = (BLACK,)
    casing_width, thinnest_casing = 0.07, 1.5
    route_width, smallest_dashed = 0.06, math.inf
    number_size, number_room, backdrop_radius = 0.36, 0.48, 0.28
    tints_heat = fogs_notches = False

    def number(self, text: str, is_on_route: bool) -> Sprite:
        assert self.number_pixels is not None
        color, room = WHITE if is_on_route else BLACK, self.shape.size * self.number_room
        return text_sprite(text, self.number_pixels, color, "sans bold", room=room)

    def number_backdrop(self, is_on_route: bool) -> Sprite:
        pen, radius = self.shape.pen(), self.shape.size * self.backdrop_radius
        pen.dot((0, 0), radius, BLACK if is_on_route else WHITE)
        return pen.sprite()

    def pin(self, pin: Pin) -> Sprite:
        size = self.shape.pin_size if pin.is_end else self.shape.size
        return pin_sprite(pin, size * PIN_RADIUS, self.shape.middle)


def pin_sprite(pin: Pin, radius: float, center: Point = (0, 0)) -> Sprite:
    pen = MonochromePen(math.ceil(radius * BADGE_REACH), center, 1, hairline=1)
    draw_badge(pen, pin, radius)
    return pen.sprite()


def _draw_bead(sketch: Sketch, bead: Bead) -> None:
    sketch.shape(bead.outline, BLACK if bead.is_solid else WHITE, BEAD_RIM)


def route_swatch(number: int, size: float) -> Sprite:
    make_pen = partial(MonochromePen, hairline=1)
    sketch = Sketch(size, angle=math.pi / 2, scale=BEAD_RADIUS, make_pen=make_pen)
    sketch.line((0, -4), (0, 4), width=1.5 * PrintTheme.route_width)
    _draw_bead(sketch, BEADS[number % len(BEADS)])
    return sketch.pen.sprite()


class RouteBeads:
    """They lie between the cells, and so clear a wave's numbers and the pins."""

    def __init__(self, scene: Scene, pens: Pens) -> None:
        shape, count = pens.shape, len(scene.routes)
        self._pens, self._sprite = pens, cache(self._draw)
        # Where a route is drawn larger than its cells, only every few steps have a bead.
        stride = math.ceil(shape.route_size / shape.size - 0.2)
        found = [np.zeros((0, 3), np.int64)]
        for number, route in enumerate(scene.routes):
            is_known = scene.is_known[route.indices]
            steps = np.flatnonzero(is_known[:-1] & is_known[1:])
            steps = steps[steps % stride == stride * number // count]
            sides = route.grid._sides_along(*route.indices)[steps]
            spread = BEAD_SPREAD * (stride == 1 and scene.numbers is None)
            share = 0.5 + spread * ((number + 0.5) / count - 0.5)
            points = shape.centers(route.array[steps]) + np.array(shape.spokes)[sides] * share
            keys = number % len(BEADS) * len(shape.spokes) + sides
            found.append(np.column_stack([keys, np.rint(points)]).astype(np.int64))
        self._keys, self._xs, self._ys = np.concatenate(found).T

    def paint(self, canvas: Canvas) -> None:
        near = canvas.box.grown(self._pens.shape.reach).holds(self._xs, self._ys)
        canvas.blit_by_key(self._sprite, self._keys[near], self._xs[near], self._ys[near])

    def _draw(self, key: int) -> Sprite:
        shape = self._pens.shape
        number, side = divmod(key, len(shape.spokes))
        x, y = shape.spokes[side]
        angle, make_pen = math.atan2(x, -y), self._pens.make_pen
        sketch = Sketch(shape.route_size, 0.5, angle=angle, scale=BEAD_RADIUS, make_pen=make_pen)
        _draw_bead(sketch, BEADS[number])
        return sketch.pen.sprite()
