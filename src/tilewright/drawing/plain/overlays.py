"""What lies over the map: a range's outline, routes, numbers, markers and the fog of sight."""

import math
from functools import cache

import numpy as np

from tilewright.drawing import badges, marks
from tilewright.drawing.canvas import Canvas, Sprite
from tilewright.drawing.lettering import fitting_size, lettered
from tilewright.drawing.shape import CellShape
from tilewright.drawing.stencil import Stencil
from tilewright.scene.heat import Heat
from tilewright.scene.palette import FAINT_INK, INK, RANGE, ROUTE_COLORS
from tilewright.scene.scene import Pin, Scene

# Sizes are shares of a cell's width.
ROUTE_WIDTH = 0.16
CASING_WIDTH = 0.05
RANGE_WIDTH = 0.08
PIN_RADIUS = 0.48
BEAD_RADIUS = 0.35
NUMBER_SIZE = 0.38


class Overlays:
    def __init__(self, scene: Scene, shape: CellShape, *, numbers: bool) -> None:
        self._scene = scene
        self._shape = shape
        self._number_size = marks.number_size(scene.heat, shape, NUMBER_SIZE, marks.NUMBER_ROOM)
        self._traces = [marks.Trace.of(route, shape) for route in scene.routes]
        self._range = scene.range_mask if shape.is_detailed else None
        self._cell_numbers = marks.CellNumbers(shape, FAINT_INK) if numbers else None
        self._pinboard = marks.Pinboard(scene.pins(), shape, self._pin)
        self._route_piece = cache(self._draw_route_piece)
        self._range_edge = cache(self._draw_range_edge)
        self._number = cache(self._letter_number)

    def paint(self, canvas: Canvas) -> None:
        scene, shape = self._scene, self._shape
        if self._cell_numbers:
            self._cell_numbers.paint(canvas)
        window = shape.cells_under(canvas.box, shape.size)
        if self._range is not None and window.area:
            outline = Stencil(canvas.box)
            for side, xs, ys in marks.rim_of(self._range, shape, window):
                outline.cut(self._range_edge(side), xs, ys)
            outline.fill(canvas, RANGE)
        for index, trace in enumerate(self._traces):
            color = ROUTE_COLORS[index % len(ROUTE_COLORS)]
            coats = ((INK, max(0.5, shape.weight * CASING_WIDTH)), (color, 0))
            trace.paint(canvas, shape.reach, self._route_piece, coats)
        if scene.heat is not None and self._number_size is not None:
            self._paint_numbers(canvas, scene.heat, self._number_size)
        self._pinboard.paint(canvas, shape.reach)
        if scene.sight_mask is not None:
            marks.paint_fog(canvas, scene.sight_mask, shape)

    def _draw_range_edge(self, side: int) -> Sprite:
        pen = self._shape.pen(self._shape.size)
        pen.line(self._shape.edge(side), self._shape.size * RANGE_WIDTH, INK)
        return pen.sprite()

    def _draw_route_piece(self, sides: tuple[int, int], casing: float) -> Sprite:
        """Half a step each way, so that a route over a seam leaves one edge for the other."""
        shape = self._shape
        width = max(1, shape.weight * ROUTE_WIDTH)
        pen = shape.pen(shape.size + width + casing)
        for side in set(sides) - {marks.NO_SIDE}:
            x, y = shape.spokes[side]
            pen.line([(0, 0), (x / 2, y / 2)], width + 2 * casing, INK)
        # Beads carry the wave's numbers, which a line would strike out.
        if self._number_size is not None:
            pen.dot((0, 0), shape.size * BEAD_RADIUS + casing, INK)
        return pen.sprite()

    def _paint_numbers(self, canvas: Canvas, heat: Heat, size: float) -> None:
        shape = self._shape
        window = shape.cells_under(canvas.box)
        is_reached = heat.levels[window.slices] >= 0
        for bold in (False, True):
            chosen = is_reached & (self._scene.route_mask[window.slices] == bold)
            values, which = np.unique(heat.values[window.slices][chosen], return_inverse=True)
            sprites = [self._number(heat.text(value), size, bold) for value in values.tolist()]
            xs, ys = shape.corners_where(chosen, window)
            canvas.press_each(sprites, which, *shape.middles(xs, ys))

    def _letter_number(self, text: str, size: float, bold: bool) -> Sprite:
        fitted = fitting_size(text, size, self._shape.size * marks.NUMBER_ROOM, bold=bold)
        return lettered(text, fitted, INK, bold=bold)

    def _pin(self, pin: Pin) -> Sprite:
        shape = self._shape
        radius = shape.weight_of_pin(pin.is_end) * PIN_RADIUS
        pen = shape.pen(math.ceil(radius * badges.REACH))
        badges.draw_pin(pen, pin, radius)
        return pen.sprite()
