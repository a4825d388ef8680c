"""Antialiased shapes. Pillow alone draws shapes with hard edges."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageChops, ImageDraw

from tilewright.drawing.canvas import Sprite, sprite_of
from tilewright.drawing.lettering import draw_text
from tilewright.drawing.typefaces import Face
from tilewright.scene.palette import Color

Point = tuple[float, float]
PointLike = Point | NDArray[Any]
# With a fourth number, the opacity. It replaces what lies beneath, and does not blend with it.
Ink = Color | tuple[int, int, int, int]

SUPERSAMPLING = 4
# Larger shapes have smooth enough edges at less, and would take too much memory.
LARGEST_SUPERSAMPLED = 2048
# A thinner line, in samples, looks the same without round ends.
THINNEST_ROUNDED = 3


class Pen:
    """Draws a supersampled sprite. Points are measured from `center`, in units of `unit` pixels."""

    def __init__(self, reach: float, center: Point = (0, 0), unit: float = 1) -> None:
        """Make room for `reach` units each way around `center`, which is in pixels."""
        self._left, self._top = (math.floor(middle - reach * unit) - 1 for middle in center)
        side = math.ceil(2 * reach * unit) + 4
        self._zoom = max(1, min(SUPERSAMPLING, LARGEST_SUPERSAMPLED // side))
        self._samples_per_unit = unit * self._zoom
        # Pillow's whole coordinates are the middles of pixels, and ours are their corners.
        self._origin_x = (center[0] - self._left) * self._zoom - 0.5
        self._origin_y = (center[1] - self._top) * self._zoom - 0.5
        self._image = Image.new("RGBA", (side * self._zoom, side * self._zoom))
        self._draw = ImageDraw.Draw(self._image)

    def _to_samples(self, point: PointLike) -> Point:
        x, y = float(point[0]), float(point[1])
        samples = self._samples_per_unit
        return round(self._origin_x + x * samples), round(self._origin_y + y * samples)

    def polygon(self, points: Iterable[PointLike], ink: Ink) -> None:
        self._draw.polygon([self._to_samples(point) for point in points], ink)

    def dot(self, point: PointLike, radius: float, ink: Ink) -> None:
        self.oval(point, radius, radius, ink)

    def oval(self, point: PointLike, half_width: float, half_height: float, ink: Ink) -> None:
        x, y = self._to_samples(point)
        across, down = half_width * self._samples_per_unit, half_height * self._samples_per_unit
        self._draw.ellipse((x - across, y - down, x + across, y + down), ink)

    def line(self, points: Iterable[PointLike], width: float, ink: Ink) -> None:
        """A stroke with round ends and joints."""
        zoomed = [self._to_samples(point) for point in points]
        samples = width * self._samples_per_unit
        self._draw.line(zoomed, ink, max(1, round(samples)))
        radius = (samples - 1) / 2
        if samples >= THINNEST_ROUNDED:
            for x, y in zoomed:
                self._draw.ellipse((x - radius, y - radius, x + radius, y + radius), ink)

    def loop(self, points: Iterable[PointLike], width: float, ink: Ink) -> None:
        corners = list(points)
        self.line([*corners, corners[0]], width, ink)

    def text(self, point: Point, text: str, size: float, color: Color, face: Face = "sans") -> None:
        """Text centered on `point`."""
        size *= self._samples_per_unit
        draw_text(self._draw, self._to_samples(point), text, size, color, face)

    def sample_points(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The x of each column and the y of each row that `fill` can color, ready to broadcast."""
        samples = np.arange(self._image.width, dtype=np.float64)
        return (
            (samples - self._origin_x) / self._samples_per_unit,
            (samples[:, None] - self._origin_y) / self._samples_per_unit,
        )

    def fill(self, where: NDArray[np.bool_], color: Color) -> None:
        self._image.paste(color, mask=Image.fromarray(where))

    def clip(self, points: Sequence[Point]) -> None:
        """Erase all that lies outside a polygon."""
        inside = Image.new("L", self._image.size)
        ImageDraw.Draw(inside).polygon([self._to_samples(point) for point in points], 255)
        self._image.putalpha(ImageChops.darker(self._image.getchannel("A"), inside))

    def sprite(self) -> Sprite:
        # Only the part that was drawn on is reduced, for speed.
        drawn, zoom = self._image.getbbox() or (0, 0, 1, 1), self._zoom
        left, top = (edge // zoom for edge in drawn[:2])
        right, bottom = (-(-edge // zoom) for edge in drawn[2:])
        part = self._image.crop((left * zoom, top * zoom, right * zoom, bottom * zoom))
        return sprite_of(part.reduce(zoom), self._left + left, self._top + top)


def circle_points(count: int, radius: float, step: int = 1) -> list[Point]:
    """Points on a circle, clockwise from the top, taking every `step`th."""
    angles = (math.tau * index * step / count for index in range(count))
    return [(radius * math.sin(angle), -radius * math.cos(angle)) for angle in angles]


def bezier(
    start: ArrayLike, control: ArrayLike, end: ArrayLike, count: int = 7
) -> NDArray[np.float64]:
    """Points along a quadratic Bézier curve."""
    share = np.linspace(0, 1, count)[:, None]
    first, middle, last = np.array([start, control, end], float)
    return np.asarray((1 - share) ** 2 * first + 2 * share * (1 - share) * middle + share**2 * last)
