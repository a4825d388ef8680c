"""Smooth shapes and lettering on top of Pillow, which draws shapes with hard edges."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFont

from tilewright.drawing.palette import Color

Point = tuple[float, float]

FONTS = Path(__file__).parent / "fonts"
SUPERSAMPLING = 4
# Larger shapes have smooth enough edges at less, and would take too much memory.
LARGEST_SUPERSAMPLED = 2048


@lru_cache(maxsize=64)
def font(size: float, *, bold: bool = False) -> ImageFont.FreeTypeFont:
    path = FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    # The basic engine is always there, so text is laid out alike on every machine.
    return ImageFont.truetype(path, max(size, 1), layout_engine=ImageFont.Layout.BASIC)


def fitting_size(text: str, size: float, width: float, *, bold: bool = False) -> float:
    """`size`, or less if `text` would be wider than `width`."""
    return size * min(1, width / max(font(size, bold=bold).getlength(text), 1))


class Stamp(NamedTuple):
    """A small picture, and where its top left lies from the point that it is placed at."""

    image: Image.Image
    left: int
    top: int

    def press(self, picture: Image.Image, x: int, y: int) -> None:
        picture.paste(self.image, (x + self.left, y + self.top), self.image)

    def faded(self, opacity: float) -> "Stamp":
        image = self.image.copy()
        image.putalpha(image.getchannel("A").point(lambda alpha: round(alpha * opacity)))
        return self._replace(image=image)


def press_as_one(
    picture: Image.Image, pressings: Iterable[tuple[Stamp, tuple[int, int]]], color: Color
) -> None:
    """Color the union of overlapping stamps. Pressed one by one, their soft edges would add up."""
    coverage = np.zeros((picture.height, picture.width), np.uint8)
    for stamp, (x, y) in pressings:
        left, top = x + stamp.left, y + stamp.top
        alpha = np.asarray(stamp.image.getchannel("A"))[max(-top, 0) :, max(-left, 0) :]
        covered = coverage[max(top, 0) :, max(left, 0) :][: alpha.shape[0], : alpha.shape[1]]
        np.maximum(covered, alpha[: covered.shape[0], : covered.shape[1]], out=covered)
    picture.paste(color, mask=Image.fromarray(coverage))


class Pen:
    """Draws a stamp at a larger size. Points are in final pixels, measured from `center`."""

    def __init__(self, reach: float, center: Point = (0, 0)) -> None:
        """Make room for `reach` pixels each way around `center`."""
        self._left, self._top = (math.floor(middle - reach) - 1 for middle in center)
        side = math.ceil(2 * reach) + 4
        self._center = center
        self._zoom = max(1, min(SUPERSAMPLING, LARGEST_SUPERSAMPLED // side))
        self._image = Image.new("RGBA", (side * self._zoom, side * self._zoom))
        self._draw = ImageDraw.Draw(self._image)

    def _zoomed(self, point: Point) -> Point:
        # Pillow's coordinates name the middles of pixels; ours name their corners.
        x = (point[0] + self._center[0] - self._left) * self._zoom - 0.5
        y = (point[1] + self._center[1] - self._top) * self._zoom - 0.5
        return round(x), round(y)

    def polygon(self, points: Sequence[Point], color: Color) -> None:
        self._draw.polygon([self._zoomed(point) for point in points], color)

    def dot(self, point: Point, radius: float, color: Color) -> None:
        x, y = self._zoomed(point)
        reach = radius * self._zoom
        self._draw.ellipse((x - reach, y - reach, x + reach, y + reach), color)

    def line(self, points: Sequence[Point], width: float, color: Color) -> None:
        """A stroke with round ends and joints."""
        zoomed = [self._zoomed(point) for point in points]
        self._draw.line(zoomed, color, max(1, round(width * self._zoom)))
        for point in points:
            self.dot(point, max(0, width / 2 - 0.5 / self._zoom), color)

    def loop(self, points: Sequence[Point], width: float, color: Color) -> None:
        self.line([*points, points[0]], width, color)

    def text(
        self, point: Point, text: str, size: float, color: Color, *, bold: bool = False
    ) -> None:
        """Text centered on `point`."""
        lettering = font(size * self._zoom, bold=bold)
        self._draw.text(self._zoomed(point), text, color, lettering, anchor="mm")

    def points(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The x of each column and the y of each row that `fill` can color, ready to broadcast."""
        middles = (np.arange(self._image.width) + 0.5) / self._zoom
        return middles + self._left - self._center[0], middles[:, None] + self._top - self._center[
            1
        ]

    def fill(self, where: NDArray[np.bool_], color: Color) -> None:
        self._image.paste(color, mask=Image.fromarray(where))

    def clip(self, points: Sequence[Point]) -> None:
        """Erase all that lies outside a polygon."""
        inside = Image.new("L", self._image.size)
        ImageDraw.Draw(inside).polygon([self._zoomed(point) for point in points], 255)
        self._image.putalpha(ImageChops.darker(self._image.getchannel("A"), inside))

    def stamp(self) -> Stamp:
        image = self._image.reduce(self._zoom)
        left, top, right, bottom = image.getbbox() or (0, 0, 1, 1)
        return Stamp(image.crop((left, top, right, bottom)), self._left + left, self._top + top)
