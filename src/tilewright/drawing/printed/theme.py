"""Routes, pins, ranges, searches, names and fog in black and white."""

import math
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from tilewright.drawing.canvas import Canvas, Sprite
from tilewright.drawing.curved_text import Ink
from tilewright.drawing.ink.sketch import MIDDLE, Sketch
from tilewright.drawing.lettering import text_sprite
from tilewright.drawing.overlay_theme import REGION_INKS, IllustratedTheme
from tilewright.drawing.pen import Pen, Point, circle_points
from tilewright.drawing.pins import BADGE_REACH, draw_badge
from tilewright.drawing.printed.pens import MonochromePen, Pens
from tilewright.drawing.printed.tints import HatchedTintPainter, PrintCountryPainter, halftone
from tilewright.drawing.shape import CellShape
from tilewright.routing.search import FRONTIER
from tilewright.scene import Scene
from tilewright.scene.palette import BLACK, WHITE
from tilewright.scene.scene import Pin

# Shares of a cell.
PIN_RADIUS, BEAD_RADIUS, BEAD_RIM = 0.38, 0.18, 0.06
ROUTE_DISC_RADIUS = 0.36
VISITED_DOTS, FRONTIER_DOTS, VEIL_DOTS = 0.025, 0.085, 0.022
REGION_INK = Ink(BLACK, WHITE, 0.22, ribbon_opacity=1)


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

    tint_painter, outline_opacity = HatchedTintPainter, 1
    country_painter, region_inks = PrintCountryPainter, dict.fromkeys(REGION_INKS, REGION_INK)
    icon_look = "print"
    label_color = water_label_color = secret_label_color = coordinates_color = BLACK
    label_halo = coordinates_halo = casing_color = panels_paper = WHITE
    label_halo_width = 0.32  # black letters among black symbols need more room
    range_strokes = ((0.24, WHITE), (0.13, BLACK))
    route_colors = (BLACK,)
    casing_width, thinnest_casing = 0.07, 1.5
    route_width, smallest_dashed = 0.06, math.inf
    number_size, number_room, backdrop_radius = 0.38, 0.6, 0.28
    hex_number_size = 0.235  # a whole world may be printed on one page
    tints_heat = fogs_notches = False

    def __init__(self, scene: Scene, shape: CellShape) -> None:
        super().__init__(scene, shape)
        self.route_width *= _boldness(shape) ** 2

    def number(self, text: str, is_on_route: bool) -> Sprite:
        assert self.number_pixels is not None
        room = self.shape.size * self.number_room
        color, halo = (WHITE, None) if is_on_route else (BLACK, WHITE)
        return text_sprite(text, self.number_pixels, color, "sans bold", halo=halo, room=room)

    def number_backdrop(self, is_on_route: bool) -> Sprite:
        """A route's numbers are white on black, as a ring is a room's."""
        sketch = Pens(self.shape).on_cell()
        if is_on_route:
            sketch.disc(MIDDLE, ROUTE_DISC_RADIUS, BLACK, rim=0)
        else:
            sketch.disc(MIDDLE, self.backdrop_radius, WHITE, rim=0)
        return sketch.pen.sprite()

    def pin(self, pin: Pin) -> Sprite:
        size = self.shape.pin_size * _boldness(self.shape) if pin.is_end else self.shape.size
        return pin_sprite(pin, size * PIN_RADIUS, self.shape.middle)

    def icon_backdrop(self, size: float) -> Sprite:
        """Black lines are lost among black symbols."""
        pen = Pen(0.75, unit=size)
        pen.dot((0, 0), 0.62, WHITE)
        return pen.sprite()

    @classmethod
    def search_sprite(cls, shape: CellShape, state: int) -> Sprite:
        if not shape.is_detailed:
            return super().search_sprite(shape, state)
        return halftone(shape, FRONTIER_DOTS if state == FRONTIER else VISITED_DOTS)

    @classmethod
    def veil(cls, shape: CellShape, opacity: float) -> Sprite:
        return halftone(shape, VEIL_DOTS)

    @classmethod
    def finish(cls, canvas: Canvas) -> None:
        """Whatever was drawn in color, such as a moving token, is turned gray."""
        canvas.desaturate()


def _boldness(shape: CellShape) -> float:
    """Among the patterns of tiny cells, a route must be heavier to be found."""
    return 1 if shape.is_detailed else 1.5


def pin_sprite(pin: Pin, radius: float, center: Point = (0, 0)) -> Sprite:
    pen = MonochromePen(math.ceil(radius * BADGE_REACH), center, 1, hairline=1)
    draw_badge(pen, pin, radius)
    return pen.sprite()


def _draw_bead(sketch: Sketch, bead: Bead) -> None:
    sketch.shape(bead.outline, BLACK if bead.is_solid else WHITE, BEAD_RIM)


def route_swatch(number: int, size: float, *, has_bead: bool) -> Sprite:
    make_pen = partial(MonochromePen, hairline=1)
    sketch = Sketch(size, angle=math.pi / 2, scale=BEAD_RADIUS, make_pen=make_pen)
    sketch.line((0, -4), (0, 4), width=1.5 * PrintTheme.route_width)
    if has_bead:
        _draw_bead(sketch, BEADS[number % len(BEADS)])
    else:
        sketch.disc(MIDDLE, ROUTE_DISC_RADIUS, BLACK, rim=0)
    return sketch.pen.sprite()


def range_swatch(shape: CellShape) -> Sprite:
    pen = shape.pen(shape.size)
    pen.loop(shape.outline, PrintTheme.range_strokes[-1][0] * shape.size, BLACK)
    return pen.sprite()


class RouteBeads:
    """They lie between the cells, and so clear a wave's numbers and the pins."""

    def __init__(self, scene: Scene, pens: Pens) -> None:
        shape, count = pens.shape, len(scene.routes)
        self._pens, self._sprite = pens, cache(self._draw)
        # Where a route is drawn larger than its cells, only every few steps have a bead.
        stride = math.ceil(shape.route_size * _boldness(shape) / shape.size - 0.2)
        found = [np.zeros((0, 4), np.int64)]
        for number, route in enumerate(scene.routes):
            is_known = scene.is_known[route.indices]
            steps = np.flatnonzero(is_known[:-1] & is_known[1:])
            steps = steps[steps % stride == stride * number // count]
            sides = route.grid._sides_along(*route.indices)[steps]
            points = shape.centers(route.array[steps]) + np.array(shape.spokes)[sides] / 2
            keys = number % len(BEADS) * len(shape.spokes) + sides
            found.append(np.column_stack([points, keys, np.arange(len(steps))]).astype(np.int64))
        beads = np.concatenate(found)
        beads = beads[np.lexsort((beads[:, 1], beads[:, 0]))]
        # Routes that share their steps take turns to have a bead on them.
        _, firsts, sharing = np.unique(beads[:, :2], return_index=True, return_counts=True, axis=0)
        self._xs, self._ys, self._keys, _ = beads[firsts + beads[firsts, 3] % sharing].T

    def paint(self, canvas: Canvas) -> None:
        near = canvas.box.grown(self._pens.shape.reach).holds(self._xs, self._ys)
        canvas.blit_by_key(self._sprite, self._keys[near], self._xs[near], self._ys[near])

    def _draw(self, key: int) -> Sprite:
        shape = self._pens.shape
        number, side = divmod(key, len(shape.spokes))
        x, y = shape.spokes[side]
        angle, make_pen = math.atan2(x, -y), self._pens.make_pen
        size = shape.route_size * _boldness(shape)
        sketch = Sketch(size, 0.5, angle=angle, scale=BEAD_RADIUS, make_pen=make_pen)
        _draw_bead(sketch, BEADS[number])
        return sketch.pen.sprite()
