"""What lies over an illustrated map: a field's colors, a range, routes, numbers and pins."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from tilewright.drawing import marks
from tilewright.drawing.canvas import Canvas, Sprite, Stencil, fade
from tilewright.drawing.pen import fitting_size, text_sprite
from tilewright.drawing.pins import CREAM, DARK, RED, pin_sprite
from tilewright.drawing.shape import CellShape
from tilewright.grid import Cell, Window
from tilewright.scene import palette
from tilewright.scene.heat import Heat
from tilewright.scene.palette import HALO, RANGE, WHITE, rgb
from tilewright.scene.scene import Pin, Scene

ROUTE_COLORS = (RED, *map(rgb, ("#1F3FA8", "#7B2D9B", "#B85C00", "#14141C")))
# Sizes are shares of a hex's width.
ROUTE_WIDTH, CASING_WIDTH = 0.075, 0.028
RANGE_WIDTH, RANGE_CORE = 0.105, 0.045
BEAD_RADIUS, NUMBER_SIZE, NUMBER_ROOM = 0.19, 0.23, 0.33
# A step of a route is this many dashes, each this share ink. Between small hexes it is solid.
DASHES, DASH_SHARE = 3, 0.5
SMALLEST_DASHED = 24
HEAT_OPACITY, RANGE_OPACITY = 0.5, 0.28
HEAT_SHADES = 32


class Overlays:
    def __init__(
        self, scene: Scene, shape: CellShape, pins: Mapping[Cell, Pin], *, numbers: bool
    ) -> None:
        self._scene = scene
        self._shape = shape
        self._pinboard = marks.CellSprites(pins, shape, self._pin)
        self._traces = [marks.Trace.of(route, shape) for route in scene.routes]
        self._number_size = marks.number_size(scene.heat, shape, NUMBER_SIZE, NUMBER_ROOM)
        # A range is a plain light wash, unless it is too small to carry its numbers.
        self.shows_heat = scene.range_mask is None or self._number_size is None
        self._hex_numbers = marks.CellNumbers(shape, DARK, HALO) if numbers else None
        self._route_piece = cache(self._draw_route_piece)
        self._range_edge = cache(self._draw_range_edge)
        self._film = cache(self._draw_film)
        self._bead = cache(self._draw_bead)

    def paint(self, canvas: Canvas) -> None:
        scene, shape = self._scene, self._shape
        window = shape.cells_under(canvas.box, shape.size)
        if scene.heat is not None:
            self._paint_heat(canvas, scene.heat, window)
        if self._hex_numbers:
            self._hex_numbers.paint(canvas)
        if scene.range_mask is not None and shape.is_detailed:
            rim = list(marks.rim_of(scene.range_mask, shape, window))
            for width, color in ((RANGE_WIDTH, RANGE), (RANGE_CORE, WHITE)):
                outline = Stencil(canvas.box)
                for side, xs, ys in rim:
                    outline.cut(self._range_edge(side, width), xs, ys)
                outline.fill(canvas, color)
        for index, trace in enumerate(self._traces):
            color = ROUTE_COLORS[index % len(ROUTE_COLORS)]
            coats = ((CREAM, max(0.75, shape.weight * CASING_WIDTH)), (color, 0))
            trace.paint(canvas, shape.reach, self._route_piece, coats)
        if scene.heat is not None and self._number_size is not None:
            self._paint_beads(canvas, scene.heat, window)
        self._pinboard.paint(canvas, shape.reach)

    def paint_fog(self, canvas: Canvas) -> None:
        """Last of all, so that it covers a style's own labels."""
        if self._scene.sight_mask is not None:
            marks.paint_fog(canvas, self._scene.sight_mask, self._shape, over_notches=True)

    def _paint_heat(self, canvas: Canvas, heat: Heat, window: Window) -> None:
        levels = heat.levels[window.slices].astype(np.int64)
        shades = levels[levels >= 0] * (HEAT_SHADES - 1) // max(heat.top, 1)
        canvas.blit_by_key(self._film, shades, *self._shape.corners_where(levels >= 0, window))

    def _draw_film(self, shade: int) -> Sprite:
        if not self.shows_heat:
            return fade(self._shape.tile(CREAM), RANGE_OPACITY)
        red, green, blue = palette.wave_colors(shade, HEAT_SHADES - 1).tolist()
        return fade(self._shape.tile((red, green, blue)), HEAT_OPACITY)

    def _draw_range_edge(self, side: int, width: float) -> Sprite:
        pen = self._shape.pen(self._shape.size)
        pen.line(self._shape.edge(side), self._shape.size * width, DARK)
        return pen.sprite()

    def _draw_route_piece(self, sides: tuple[int, int], casing: float) -> Sprite:
        """A curve from side to side, which leaves each at right angles."""
        shape = self._shape
        is_dashed = shape.size >= SMALLEST_DASHED
        width = max(1.5, shape.weight * ROUTE_WIDTH * (1 if is_dashed else 1.5))
        start, end = (
            np.zeros(2) if side == marks.NO_SIDE else np.divide(shape.spokes[side], 2)
            for side in sides
        )
        dashes, ink = (DASHES, DASH_SHARE) if is_dashed else (1, 1)
        if marks.NO_SIDE in sides:
            dashes = 1
        pen = shape.pen(shape.size + width + casing)
        for dash in range(dashes):
            share = (dash + 0.5 + ink * np.linspace(-0.5, 0.5, 7)[:, None]) / dashes
            pen.line((1 - share) ** 2 * start + share**2 * end, width + 2 * casing, DARK)
        return pen.sprite()

    def _paint_beads(self, canvas: Canvas, heat: Heat, window: Window) -> None:
        shape, is_reached = self._shape, heat.levels[window.slices] >= 0
        for is_on_route in (False, True):
            chosen = is_reached & (self._scene.route_mask[window.slices] == is_on_route)
            values, which = np.unique(heat.values[window.slices][chosen], return_inverse=True)
            xs, ys = shape.corners_where(chosen, window)
            canvas.blit(self._bead(is_on_route), xs, ys)
            texts = [self._number(heat.text(value)) for value in values.tolist()]
            canvas.blit_each(texts, which, *shape.middles(xs, ys))

    def _draw_bead(self, is_on_route: bool) -> Sprite:
        pen = self._shape.pen()
        pen.dot((0, 0), self._shape.size * BEAD_RADIUS, RED if is_on_route else (*RANGE, 215))
        return pen.sprite()

    def _number(self, text: str) -> Sprite:
        size = self._shape.size
        fitted = fitting_size(text, size * NUMBER_SIZE, size * NUMBER_ROOM, bold=True)
        return text_sprite(text, fitted, CREAM, bold=True)

    def _pin(self, pin: Pin) -> Sprite:
        geometry = self._shape.geometry
        center = (geometry.width / 2, geometry.height / 2)
        return pin_sprite(pin, self._shape.weight_of_pin(is_end=True), center)
