"""Pens that have only black and white, and no stroke too thin to print."""

from collections.abc import Iterable
from operator import truediv
from typing import NamedTuple

from tilewright.drawing.ink.sketch import Sketch
from tilewright.drawing.pen import Ink, Pen, Point, PointLike
from tilewright.drawing.shape import CellShape
from tilewright.drawing.typefaces import Face
from tilewright.scene.palette import BLACK, WHITE, Color

# The widths of strokes, as shares of a cell.
HAIR, LINE, HEAVY = 0.028, 0.04, 0.07
# Colors whose red, green and blue add up to less than this are black.
DARKEST_WHITE = 340
# The dots across and along a framed map on a sheet of A4, at 150 to the inch.
DOTS_PER_PAGE = (850, 1500)
# However large the map, the thinnest stroke is at most this share of a cell.
WIDEST_HAIRLINE = 0.055


def black_or_white(ink: Ink) -> Color:
    return BLACK if sum(ink[:3]) < DARKEST_WHITE else WHITE


class MonochromePen(Pen):
    """With this, the ink style's painters draw in black and white."""

    def __init__(self, reach: float, center: Point, unit: float, hairline: float) -> None:
        super().__init__(reach, center, unit)
        self._thinnest = hairline / unit

    def polygon(self, points: Iterable[PointLike], ink: Ink) -> None:
        super().polygon(points, black_or_white(ink))

    def oval(self, point: PointLike, half_width: float, half_height: float, ink: Ink) -> None:
        # A dot needs more width than a stroke, if it is to blacken a whole pixel.
        least = 0.7 * self._thinnest
        super().oval(point, max(half_width, least), max(half_height, least), black_or_white(ink))

    def line(self, points: Iterable[PointLike], width: float, ink: Ink) -> None:
        super().line(points, max(width, self._thinnest), black_or_white(ink))

    def text(self, point: Point, text: str, size: float, color: Color, face: Face = "sans") -> None:
        super().text(point, text, size, black_or_white(color), face)


class Pens(NamedTuple):
    """The pens for cells of one shape. `hairline` is the thinnest stroke, in pixels."""

    shape: CellShape
    hairline: float = 1

    @classmethod
    def for_map(cls, shape: CellShape) -> "Pens":
        """Strokes thicken on a large map, as it will be shrunk to fit a page."""
        dot = max(map(truediv, sorted(shape.geometry.size), DOTS_PER_PAGE))
        return cls(shape, max(1, min(dot, WIDEST_HAIRLINE * shape.size)))

    def pixels(self, share: float) -> float:
        """The width of a stroke that is this share of a cell."""
        return max(self.hairline, share * self.shape.size)

    def make_pen(self, reach: float, center: Point, unit: float) -> Pen:
        return MonochromePen(reach, center, unit, self.hairline)

    def on_cell(self, reach: float = 0.8) -> Sketch:
        """For a sprite that is blitted at a cell's corner."""
        return Sketch(self.shape.size, reach, self.shape.middle, make_pen=self.make_pen)

    def figure(self, radius: float) -> Sketch:
        """For a sprite that is blitted at its own middle. Points are measured in radii."""
        reach = 1.8 * radius + HEAVY
        return Sketch(self.shape.size, reach, scale=radius, make_pen=self.make_pen)
