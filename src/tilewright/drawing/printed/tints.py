"""Hatching and halftone dots, which stand in for the colors that lie over a map."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.canvas import Sprite
from tilewright.drawing.countries import CountryPainter, Land, Layout
from tilewright.drawing.procedural import Floats
from tilewright.drawing.shape import CellShape
from tilewright.drawing.tints import (
    BAND_WIDTH,
    HEAT_SHADES,
    LINE_WIDTH,
    TintPainter,
    cell_sprite,
    coverage_within,
    pixel_centers,
)
from tilewright.scene.palette import BLACK, WHITE, Color

# Shares of a cell's width.
STROKE_WIDTH, LARGEST_DOT = 0.016, 0.1
# Patterns differ in the angle of their strokes, and then in how many cross a cell.
ANGLES, STROKE_COUNTS = (45, 135, 0, 90), (3, 5, 7)
DOTS_ACROSS = 4
# The band along a country's border: where it ends, and its dots.
BAND_EDGE, STIPPLES_ACROSS, STIPPLE = 0.2, 8, 0.032


class HatchedTintPainter(TintPainter):
    def _name_color(self, region: int) -> Color:
        return BLACK

    def _draw_region(self, look: int, borders: int) -> Sprite:
        shape, distance = self._shape, self._distance_to_border(borders)
        # Strokes would clutter the whole of a region, so a bordered one has a band of them.
        strokes = self._strokes(self._tint._index_of(look), 2 if self._tint._has_borders else 1)
        if self._tint._has_borders:
            strokes *= distance < BAND_WIDTH
        line = coverage_within(shape, distance, LINE_WIDTH)
        return cell_sprite(shape, BLACK, np.maximum(line, strokes))

    def _strokes(self, index: int, density: int) -> Floats:
        (xs, ys), angle = pixel_centers(self._shape), math.radians(ANGLES[index % len(ANGLES)])
        count = density * STROKE_COUNTS[index // len(ANGLES) % len(STROKE_COUNTS)]
        across = (xs * math.sin(angle) + ys * math.cos(angle)) * count
        distance = np.abs(across - np.rint(across)) / count
        return coverage_within(self._shape, distance, STROKE_WIDTH / 2)

    def _draw_heat(self, level: int) -> Sprite:
        return halftone(self._shape, LARGEST_DOT * math.sqrt((level + 0.3) / HEAT_SHADES))


class PrintCountryPainter(CountryPainter):
    """A heavy line in a stippled band, which sets it apart from rivers, roads and coasts."""

    line_width = 0.05

    def name_color(self, country: int) -> Color:
        return BLACK

    def legend(self, shape: CellShape) -> Iterator[tuple[Sprite, str]]:
        pen, ends = shape.pen(), np.array([(-0.5, 0), (0.5, 0)]) * shape.size
        pen.line(ends, 2 * self.line_width * shape.size, BLACK)
        for x, y in product(np.linspace(-0.45, 0.45, 6), (-0.32, -0.18, 0.18, 0.32)):
            pen.dot((x * shape.size, y * shape.size), 0.035 * shape.size, BLACK)
        yield pen.sprite(), "border"

    def _shade(self, lands: Sequence[Land], layout: Layout) -> NDArray[np.uint8]:
        owner, _, band, line, land = layout
        across, down = (axis * STIPPLES_ACROSS % 1 - 0.5 for axis in pixel_centers(self._shape))
        dots = coverage_within(self._shape, np.hypot(across, down) / STIPPLES_ACROSS, STIPPLE)
        is_in_band = (band > BAND_EDGE) & np.take([each.is_claimed for each in lands], owner)
        ink = np.maximum(line, dots * is_in_band * self._shape.is_detailed)
        # The band is white between its dots, or the border would be lost in a forest.
        gray = np.multiply.outer(1 - ink, WHITE)
        opacity = np.maximum(line, is_in_band) * (land > 0.1)
        return np.dstack([gray, 255 * opacity]).round().astype(np.uint8)


def halftone(shape: CellShape, radius: float) -> Sprite:
    """Black dots over one cell."""
    across, down = (axis * DOTS_ACROSS % 1 - 0.5 for axis in pixel_centers(shape))
    distance = np.hypot(across, down) / DOTS_ACROSS
    return cell_sprite(shape, BLACK, coverage_within(shape, distance, radius))
