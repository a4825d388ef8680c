"""Hatching and halftone dots, which stand in for the colors that lie over a map."""

import math

import numpy as np

from tilewright.drawing.canvas import Sprite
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
from tilewright.scene.palette import BLACK, Color

# Shares of a cell's width.
STROKE_WIDTH, LARGEST_DOT = 0.016, 0.1
# Patterns differ in the angle of their strokes, and then in how many cross a cell.
ANGLES, STROKE_COUNTS = (45, 135, 0, 90), (3, 5, 7)
DOTS_ACROSS = 4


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


def halftone(shape: CellShape, radius: float) -> Sprite:
    """Black dots over one cell."""
    across, down = (axis * DOTS_ACROSS % 1 - 0.5 for axis in pixel_centers(shape))
    distance = np.hypot(across, down) / DOTS_ACROSS
    return cell_sprite(shape, BLACK, coverage_within(shape, distance, radius))
