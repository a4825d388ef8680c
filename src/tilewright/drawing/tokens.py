"""Many units as colored tokens, with their goals and their trails."""

import math
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.canvas import Canvas, Sprite, fade
from tilewright.drawing.lettering import fitting_size, text_sprite
from tilewright.drawing.pen import Pen
from tilewright.grid import Cells
from tilewright.routing.crowds.moves import Gathering, Moves, Plan
from tilewright.scene.palette import INK, LOAD, UNIT_COLORS, WHITE, Color

# Takes (row, col) pairs on a last axis, and gives the (x, y) of their middles.
Centers = Callable[[NDArray[Any]], NDArray[np.float64]]

# Shares of a cell's width.
TOKEN_RADIUS, RING_RADIUS, TRAIL_WIDTH = 0.4, 0.3, 0.1
STOCK_SIZE, STOCK_OFFSET = 0.36, 0.42
# Pixels.
SMALLEST_RADIUS, SMALLEST_RIMMED, SMALLEST_NUMBERED = 2, 4, 8
TRAIL_OPACITY, RING_OPACITY = 0.6, 0.85
# A longer step crosses the seam of a wrapped map.
LONGEST_STEP = 1.6
STEPS_AT_A_TIME = 2**20


def _color_of(unit: int) -> Color:
    return UNIT_COLORS[unit % len(UNIT_COLORS)]


class Tokens:
    def __init__(self, moves: Moves, centers: Centers, cell_size: float) -> None:
        self._moves, self._cell_centers, self._cell_size = moves, centers, cell_size
        size, is_hex = moves.movement.size, moves.grid.is_hex
        # A block of squares is named by its top left, and a disk of hexes by its middle.
        offset = 0 if is_hex else (size - 1) * cell_size / 2
        self._centers: Centers = lambda cells: centers(cells) + offset
        self._width = cell_size * (2 * size - 1 if is_hex else size)
        self._radius = max(TOKEN_RADIUS * self._width, SMALLEST_RADIUS)
        self._colors = np.arange(moves.units) % len(UNIT_COLORS)
        # Numbered tokens need a sprite for each unit, and others only one for each color.
        self._sprite_keys = (
            np.arange(moves.units) if self._radius >= SMALLEST_NUMBERED else self._colors
        )
        self._stock = cache(self._draw_stock)
        self._token, self._ring = cache(self._draw_token), cache(self._draw_ring)
        self._stroke = cache(self._draw_stroke)

    def paint_still(self, canvas: Canvas) -> None:
        """All of the moves in one picture: the units at their starts, and where they will go."""
        kinds, which, points = self._trails
        is_site = self._site_pixels(canvas)
        badges = canvas.pixels[is_site]
        canvas.blit_each([self._stroke(*kind) for kind in kinds], which, *points.T)
        canvas.pixels[is_site] = badges
        self.paint_goals(canvas)
        self.paint_units(canvas, 0)

    def paint_goals(self, canvas: Canvas) -> None:
        if isinstance(self._moves, Plan):
            points = self._centers(self._moves.array[-1]).round()
            canvas.blit_by_key(self._ring, self._sprite_keys, *points.T)

    def paint_units(self, canvas: Canvas, tick: float) -> None:
        """A fractional tick shows them part of the way from one cell to the next."""
        moves, last_tick = self._moves, int(tick)
        before, after = (self._centers(moves.at(last_tick + later).array) for later in (0, 1))
        points = (before + (tick - last_tick) * self._offsets(before, after)).round()
        is_loaded = moves.is_loaded[last_tick] if isinstance(moves, Gathering) else False
        canvas.blit_by_key(self._token, 2 * self._sprite_keys + is_loaded, *points.T)
        if isinstance(moves, Gathering) and self._radius >= SMALLEST_NUMBERED:
            stock = moves.stock_at(last_tick)
            corners = self._cell_centers(Cells(list(stock)).array) + STOCK_OFFSET * self._cell_size
            canvas.blit_by_key(self._stock, list(stock.values()), *corners.round().T)

    def _site_pixels(self, canvas: Canvas) -> NDArray[np.bool_]:
        """The pixels of the badges of resources and bases, which trails pass under."""
        cover, (badge, points) = Canvas.blank(canvas.box), self._sites
        cover.blit(badge, *points.T)
        return np.asarray(cover.pixels[..., 3] > 0)

    @cached_property
    def _sites(self) -> tuple[Sprite, NDArray[np.float64]]:
        hauls = self._moves.hauls if isinstance(self._moves, Gathering) else ()
        sites = sorted({site for haul in hauls for site in (haul.resource, haul.base) if site})
        pen = Pen(self._cell_size)
        pen.dot((0, 0), TOKEN_RADIUS * self._cell_size, INK)
        return pen.sprite(), self._cell_centers(Cells(sites).array).round()

    def _offsets(self, before: NDArray[Any], after: NDArray[Any]) -> NDArray[np.float64]:
        """The pixels from each point to the next, and none for a step over a seam."""
        offsets: NDArray[np.float64] = after - before
        offsets[np.linalg.norm(offsets, axis=-1) > LONGEST_STEP * self._cell_size + 1] = 0
        return offsets

    @cached_property
    def _trails(self) -> tuple[list[list[int]], NDArray[np.intp], NDArray[np.int64]]:
        """The kinds of stroke, as color and offset, and each stroke's kind and first point."""
        array = self._moves.array
        strokes = np.empty((0, 5), np.int64)
        ticks = max(1, STEPS_AT_A_TIME // max(self._moves.units, 1))
        for first in range(0, self._moves.ticks, ticks):
            points = self._centers(array[first : first + ticks + 1]).round()
            offsets = self._offsets(points[:-1], points[1:])
            colors = np.broadcast_to(self._colors[:, None], (*offsets.shape[:2], 1))
            steps = np.concatenate([colors, offsets, points[:-1]], axis=2)[offsets.any(axis=2)]
            strokes = np.unique(np.concatenate([strokes, steps.astype(np.int64)]), axis=0)
        kinds, which = np.unique(strokes[:, :3], axis=0, return_inverse=True)
        return kinds.tolist(), which, strokes[:, 3:]

    def _draw_stroke(self, color: int, across: int, down: int) -> Sprite:
        """Each color keeps to a lane of its own, so that a shared path shows them all."""
        width = max(1, TRAIL_WIDTH * self._cell_size)
        lane = (color / (len(UNIT_COLORS) - 1) - 0.5) * RING_RADIUS * self._cell_size
        pen = Pen(2 * self._cell_size + 2)
        pen.line([(lane, lane), (across + lane, down + lane)], width, UNIT_COLORS[color])
        return fade(pen.sprite(), TRAIL_OPACITY)

    def _draw_ring(self, unit: int) -> Sprite:
        radius, color = max(RING_RADIUS * self._width, SMALLEST_RADIUS), _color_of(unit)
        pen = Pen(1.2 * radius + 1)
        if radius >= SMALLEST_RIMMED:
            pen.dot((0, 0), 1.2 * radius, WHITE)
        pen.dot((0, 0), radius, color)
        pen.dot((0, 0), radius - max(1, 0.22 * radius), WHITE)
        if self._radius >= SMALLEST_NUMBERED:
            size = fitting_size(str(unit), radius, 1.3 * radius, face="sans bold")
            pen.text((0, 0), str(unit), size, color, face="sans bold")
        return fade(pen.sprite(), RING_OPACITY)

    def _draw_stock(self, loads: float) -> Sprite:
        text = "∞" if loads == math.inf else f"{loads:,.0f}"
        return text_sprite(text, STOCK_SIZE * self._cell_size, INK, face="sans bold", halo=WHITE)

    def _draw_token(self, key: int) -> Sprite:
        (unit, is_loaded), radius = divmod(key, 2), self._radius
        pen = Pen(1.5 * radius + 1)
        if radius >= SMALLEST_RIMMED:
            pen.dot((0, 0), radius * 1.12, WHITE)
        pen.dot((0, 0), radius, _color_of(unit))
        if radius >= SMALLEST_NUMBERED:
            size = fitting_size(str(unit), radius * 1.15, radius * 1.55, face="sans bold")
            pen.text((0, 0), str(unit), size, WHITE, face="sans bold")
        if is_loaded:
            x, y = (0.72 * radius, -0.72 * radius) if radius >= SMALLEST_NUMBERED else (0, 0)
            for reach, color in ((0.72 * radius, INK), (0.54 * radius, LOAD)):
                pen.polygon([(x, y - reach), (x + reach, y), (x, y + reach), (x - reach, y)], color)
        return pen.sprite()
