"""Draws a `Tint`: regions with their borders, or heat."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.canvas import Canvas, Sprite
from tilewright.drawing.procedural import Floats, shade
from tilewright.drawing.shape import CellShape
from tilewright.grid import Cell, Window
from tilewright.grid.block import Block
from tilewright.scene import palette
from tilewright.scene.captions import number_in_words
from tilewright.scene.palette import Color
from tilewright.scene.tint import UNKNOWN, Tint

HEAT_SHADES, HEAT_OPACITY = 32, 0.62
# A bordered region is paler, as a band of its color runs inside its border.
REGION_OPACITY, BORDERED_OPACITY, BAND_OPACITY = 0.42, 0.17, 0.85
BODY_PALENESS, BAND_STEPS = 0.3, 256
# Shares of a cell's width. Each side of a border draws half of its line.
BAND_WIDTH, LINE_WIDTH = 0.3, 0.03
SMALLEST_BORDERED = 4  # pixels
MAX_REGIONS_LISTED = 24
# A region's name lies as deep inside it as this many cells, if it can.
DEEPEST = 6
SPOTS_TRIED = 24


class TintPainter:
    def __init__(self, tint: Tint, shape: CellShape) -> None:
        self._tint, self._shape = tint, shape
        self._region_sprite, self._heat_sprite = cache(self._draw_region), cache(self._draw_heat)
        self._distance, self._band = cache(self._distance_to_side), cache(self._color_band)

    def paint(self, canvas: Canvas, window: Window) -> None:
        tint, shape = self._tint, self._shape
        if tint._is_heat:
            levels = tint._heat.levels[window.slices]
            shades = levels[levels >= 0] * (HEAT_SHADES - 1) // tint._heat.top
            canvas.blit_by_key(self._heat_sprite, shades, *shape.corners_where(levels >= 0, window))
            return
        regions = tint._values[window.slices]
        is_tinted, masks = regions >= 0, shape.geometry.grid.center_mask
        looks = tint._looks_of(regions[is_tinted])
        canvas.blit_by_key(
            lambda key: self._region_sprite(*divmod(key, masks)),
            looks * masks + self._borders(window)[is_tinted],
            *shape.corners_where(is_tinted, window),
        )

    def _borders(self, window: Window) -> NDArray[np.int64]:
        """For each cell, the mask of the sides where its region ends."""
        masks, own = np.zeros(window.shape, np.int64), self._tint._values[window.slices]
        if self._tint._has_borders and self._shape.size >= SMALLEST_BORDERED:
            for side, beyond in self._neighbors(self._tint._values, window, UNKNOWN):
                masks[(beyond != own) & (beyond != UNKNOWN)] += 1 << side
        return masks

    def _neighbors(
        self, plane: NDArray[np.int64], window: Window, outside: int
    ) -> Iterator[tuple[int, NDArray[np.int64]]]:
        grid = self._shape.geometry.grid
        block = Block(grid, window, 1)
        part = block.take(plane, outside)
        for side, steps in enumerate(zip(*grid._layout_table.steps_by_shift, strict=True)):
            if not grid._is_diagonal(side):
                yield side, block.at(part, *steps)

    def name_spots(self) -> Iterator[tuple[str, Color, int, list[Cell]]]:
        """Each region's name and color, its depth in cells, and its innermost cells in order."""
        tint, window = self._tint, self._shape.geometry.grid.window
        named = [region for region in tint._regions if tint._names.get(region, "").strip()]
        if not named:
            return
        inner, depths = tint._values, np.ones(window.shape, np.int64)
        for _ in range(DEEPEST - 1):
            around = [beyond == inner for _, beyond in self._neighbors(inner, window, UNKNOWN)]
            inner = np.where(np.all(around, axis=0), inner, UNKNOWN)
            depths += inner >= 0
        order = np.argsort(tint._values, axis=None, kind="stable")
        spans = np.searchsorted(tint._values.flat[order], np.add.outer(named, (0, 1)))
        for region, (first, last) in zip(named, spans.tolist(), strict=True):
            cells = np.stack(np.divmod(order[first:last], window.shape[1]), axis=1)
            own = depths.flat[order[first:last]]
            off_middle = ((cells - cells.mean(axis=0)) ** 2).sum(axis=1)
            best = cells[np.lexsort((off_middle, -own))[:SPOTS_TRIED]].tolist()
            color = self._name_color(region)
            yield tint._names[region], color, int(own.max()), [Cell(*each) for each in best]

    def _name_color(self, region: int) -> Color:
        return shade(self._tint._color_of(region), 0.5)

    def legend(self, shape: CellShape) -> Iterator[tuple[Sprite, str]]:
        tint = self._tint
        small = type(self)(tint, shape)
        if not tint._is_heat:
            named = [region for region in tint._regions if tint._names.get(region)]
            all_sides = sum(1 << side for side in shape.geometry.grid._straight_sides)
            for region in named[:MAX_REGIONS_LISTED]:
                yield small._draw_region(region, all_sides * tint._has_borders), tint._names[region]
        elif (tint._heat.levels >= 0).any():
            ends = {tint._heat.highest: HEAT_SHADES - 1, tint._heat.lowest: 0}
            for value in sorted(ends):
                yield (
                    small._draw_heat(ends[value]),
                    ": ".join(filter(None, (tint._label, number_in_words(value)))),
                )

    # Sprites

    def _distance_to_side(self, side: int) -> Floats:
        (xs, ys), size = pixel_centers(self._shape), self._shape.size
        (x, y), (end_x, end_y) = np.divide(self._shape.edge(side), size).tolist()
        dx, dy = end_x - x, end_y - y
        share = np.clip(((xs - x) * dx + (ys - y) * dy) / (dx * dx + dy * dy), 0, 1)
        distance: Floats = np.hypot(xs - x - share * dx, ys - y - share * dy)
        return distance

    def _distance_to_border(self, borders: int) -> Floats:
        """No farther than the band reaches."""
        distance = np.full(self._shape.is_owned.shape, BAND_WIDTH, np.float32)
        for side in self._shape.sides_in(borders):
            np.minimum(distance, self._distance(side), out=distance)
        return distance

    def _draw_region(self, look: int, borders: int) -> Sprite:
        distance = self._distance_to_border(borders)
        steps = (distance * ((BAND_STEPS - 1) / BAND_WIDTH) + 0.5).astype(np.uint8)
        return self._shape.clip(self._band(look).take(steps, axis=0))

    def _color_band(self, look: int) -> NDArray[np.uint8]:
        """A region's RGBA at each step from its border to its body."""
        share, color = np.linspace(0, 1, BAND_STEPS), self._tint._color_of(look)
        line = coverage_within(self._shape, share * BAND_WIDTH, LINE_WIDTH) * (share < 1)
        body = BORDERED_OPACITY if self._tint._has_borders else REGION_OPACITY
        opacity = np.maximum(line, body + (1 - share) ** 1.5 * (BAND_OPACITY - body))
        # A strong color turns grass to mud, so the body's is a pastel.
        colors = color + np.subtract(255, color) * BODY_PALENESS * share[:, None]
        band = np.column_stack([colors * (1 - 0.5 * line[:, None]), 255 * opacity])
        return band.round().astype(np.uint8)

    def _draw_heat(self, level: int) -> Sprite:
        color = palette.wave_colors(level, HEAT_SHADES - 1, palette.WARM_COLORS)
        return cell_sprite(self._shape, color, np.full(self._shape.is_owned.shape, HEAT_OPACITY))


def pixel_centers(shape: CellShape) -> tuple[Floats, Floats]:
    """Of one cell, from its center and in shares of its width."""
    xs, ys = (np.arange(2 * half, dtype=np.float32) + 0.5 - half for half in shape.middle)
    return xs[None] / shape.size, ys[:, None] / shape.size


def coverage_within(shape: CellShape, distance: Floats, width: float) -> Floats:
    """How much of each pixel lies less than `width` away."""
    coverage: Floats = np.clip((width - distance) * shape.size + 0.5, 0, 1)
    return coverage


def cell_sprite(shape: CellShape, colors: Color | NDArray[np.number], opacity: Floats) -> Sprite:
    pixels = np.empty((*opacity.shape, 4), np.uint8)
    pixels[..., :3], pixels[..., 3] = colors, opacity * 255 + 0.5
    return shape.clip(pixels)
