"""What icons are drawn with: outlined shapes in materials, lit from the upper left.

An icon lies within 46 units of its middle each way, with y downward, and its size is 100 units.
A path is text, such as "0,0 10,0 ~20,5 10,10". Its points are joined by straight lines, but one
marked with ~ is the control point of a curve between its neighbors.
"""

import copy
import math
from collections.abc import Sequence

import numpy as np
from PIL import ImageFilter

from tilewright.drawing.canvas import Box, Canvas, Sprite, fade, image_of
from tilewright.drawing.icons.palettes import Material, Palette
from tilewright.drawing.pen import Pen, Point, bezier
from tilewright.scene.palette import Color, rgb

Curve = str | Sequence[Point]

UNITS, REACH = 100, 64
CURVE_STEPS, OVAL_STEPS = 10, 48
# An outline's width in pixels at the usual size. It grows more slowly than the icon does.
USUAL_SIZE, LINE_WIDTH, LINE_GROWTH = 42, 0.8, 0.72
# In widths of an outline.
CONTOUR, HALO, DETAIL = 1.8, 5.2, 0.8
# On a smaller icon, in pixels, fine strokes would only muddy the shapes.
SMALLEST_DETAILED = 26
SHADOW = rgb("#14242C")
SHADOW_SHIFT, SHADOW_BLUR = 3, 2.4


def points_of(path: Curve) -> list[Point]:
    if not isinstance(path, str):
        return list(path)
    points: list[Point] = []
    control = None
    for word in path.split():
        x, y = map(float, word.removeprefix("~").split(","))
        if word.startswith("~"):
            control = x, y
            continue
        if control is not None:
            points += map(
                tuple, bezier(points[-1], control, (x, y), CURVE_STEPS + 1)[1:-1].tolist()
            )
        points.append((x, y))
        control = None
    return points


def symmetric(half: Curve) -> list[Point]:
    """A path, and then its mirror image across x = 0, backward."""
    points = points_of(half)
    return points + [(-x, y) for x, y in reversed(points)]


def box(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def oval(x: float, y: float, half_width: float, half_height: float | None = None) -> list[Point]:
    down = half_width if half_height is None else half_height
    angles = (math.tau * step / OVAL_STEPS for step in range(OVAL_STEPS))
    return [(x + half_width * math.cos(at), y + down * math.sin(at)) for at in angles]


def arch(x: float, top: float, half_width: float, bottom: float) -> list[Point]:
    """A doorway with a round head."""
    head = oval(x, top + half_width, half_width)
    return [(x - half_width, bottom), *head[OVAL_STEPS // 2 :], head[0], (x + half_width, bottom)]


def _right_of(points: list[Point], edge: float) -> list[Point]:
    """Sutherland–Hodgman clipping, against one upright line."""
    kept = []
    for (x, y), (next_x, next_y) in zip(points, points[1:] + points[:1], strict=True):
        if x >= edge:
            kept.append((x, y))
        if (x >= edge) != (next_x >= edge):
            kept.append((edge, y + (next_y - y) * (edge - x) / (next_x - x)))
    return kept


class IconCanvas:
    """Later shapes cover earlier ones. All that is outlined also adds to the contour and halo."""

    def __init__(self, size: float, palette: Palette) -> None:
        self._palette, self._unit = palette, size / UNITS
        self._halo, self._contour, self._pen = (Pen(REACH, unit=self._unit) for _ in range(3))
        self._line = palette.weight * LINE_WIDTH * (size / USUAL_SIZE) ** LINE_GROWTH / self._unit
        self._is_detailed = size >= SMALLEST_DETAILED
        # A point is a complex number, so that one product turns and scales it.
        self._origin, self._factor = 0j, 1 + 0j

    def at(self, x: float, y: float, scale: float = 1, turn: float = 0) -> "IconCanvas":
        """Draws on the same icon from another origin, turned clockwise by `turn` degrees."""
        moved, angle = copy.copy(self), math.radians(turn)
        moved._origin = self._origin + self._factor * complex(x, y)
        moved._factor = self._factor * scale * complex(math.cos(angle), math.sin(angle))
        return moved

    def shape(self, path: Curve, material: Material, shade: float | Curve | None = None) -> None:
        """`shade` is the part that lies in shade, or the x at which that part begins."""
        paint, points = self._palette.paints[material], self._placed(path)
        self._surround([*points, points[0]], 0)
        self._pen.polygon(points, paint.lit)
        if isinstance(shade, int | float):
            shade = _right_of(points_of(path), shade)
        if shade:
            self._pen.polygon(self._placed(shade), paint.shaded)
        self._pen.loop(points, self._line, paint.line)

    def patch(self, path: Curve, material: Material, *, is_shaded: bool = False) -> None:
        """A shape with no outline, on top of another."""
        paint = self._palette.paints[material]
        self._pen.polygon(self._placed(path), paint.shaded if is_shaded else paint.lit)

    def bar(self, path: Curve, width: float, material: Material) -> None:
        """An outlined stroke, such as a pole or a rope."""
        paint, points = self._palette.paints[material], self._placed(path)
        width *= abs(self._factor)
        self._surround(points, width + self._line)
        self._pen.line(points, width + 2 * self._line, paint.line)
        self._pen.line(points, width, paint.lit)

    def stroke(self, path: Curve, width: float, material: Material) -> None:
        """A stroke with no outline, on top of a shape."""
        color = self._palette.paints[material].lit
        self._pen.line(self._placed(path), width * abs(self._factor), color)

    def wire(self, path: Curve) -> None:
        """A thin dark line that stands free, such as a flagpole."""
        points = self._placed(path)
        self._halo.line(points, HALO * self._line, self._palette.halo)
        self._pen.line(points, 1.4 * self._line, self._palette.contour)

    def details(self, material: Material, *paths: Curve) -> None:
        """Fine strokes on a material, such as the joints of stones. Small icons leave them out."""
        if self._is_detailed:
            color = self._palette.paints[material].detail
            for path in paths:
                self._pen.line(self._placed(path), DETAIL * self._line, color)

    def sprite(self) -> Sprite:
        halo, palette = self._halo.sprite(), self._palette
        layers = [fade(halo, palette.halo_opacity), self._contour.sprite(), self._pen.sprite()]
        canvas = Canvas.blank(Box(0, 0, 0, 0).grown(math.ceil(REACH * self._unit) + 4))
        if palette.shadow_opacity:
            shift = round(SHADOW_SHIFT * self._unit)
            shadow = blurred_silhouette(halo, SHADOW_BLUR * self._unit, SHADOW)
            canvas.blit(fade(shadow, palette.shadow_opacity), shift, shift)
        for layer in layers:
            canvas.blit(layer, 0, 0)
        return canvas.sprite()

    def _placed(self, path: Curve) -> list[Point]:
        placed = (self._origin + self._factor * complex(x, y) for x, y in points_of(path))
        return [(point.real, point.imag) for point in placed]

    def _surround(self, points: list[Point], width: float) -> None:
        self._halo.line(points, width + HALO * self._line, self._palette.halo)
        self._contour.line(points, width + CONTOUR * self._line, self._palette.contour)


def blurred_silhouette(sprite: Sprite, radius: float, color: Color) -> Sprite:
    margin = math.ceil(2 * radius)
    alpha = image_of(sprite).getchannel("A")
    alpha = alpha.crop(Box(0, 0, *alpha.size).grown(margin))
    pixels = np.empty((alpha.height, alpha.width, 4), np.uint8)
    pixels[..., :3] = color
    pixels[..., 3] = np.asarray(alpha.filter(ImageFilter.GaussianBlur(radius)))
    return Sprite(pixels, sprite.left - margin, sprite.top - margin)
