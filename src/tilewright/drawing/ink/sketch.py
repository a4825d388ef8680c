"""The ink style's colors, and its outlined shapes, measured in cells from their middle."""

import math
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.pen import Pen, Point, PointLike
from tilewright.drawing.procedural import SpriteRng
from tilewright.drawing.shape import CellShape
from tilewright.scene.palette import Color, rgb

INK, FAINT_INK, RED = rgb("#2A2420"), rgb("#6B5B45"), rgb("#A8392B")
PAPER, FLOOR, SHADE = rgb("#EBDDBC"), rgb("#FAF3E1"), rgb("#D9CFB8")
WOOD, BRASS, IRON = rgb("#E3C99A"), rgb("#D9A860"), rgb("#8A8478")
WATER, RIPPLE = rgb("#A5CDD0"), rgb("#5C909C")
FLAME, CAP, CRYSTAL, CLOTH = rgb("#E58A3A"), rgb("#D9957A"), rgb("#B9B3E0"), rgb("#C98474")


MIDDLE = (0, 0)
# The widths of strokes.
BOLD, FINE = 0.05, 0.03
STONE_CORNERS = 6
UNIT_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])

# Takes the arguments of `Pen`. Another style may give one that draws in its own colors.
PenMaker = Callable[[float, Point, float], Pen]


class Sketch:
    """Points are turned clockwise by `angle`, so a thing is drawn once with its back to the top.

    They are also multiplied by `scale`, which leaves widths and radii as they are.
    """

    def __init__(
        self,
        size: float,
        reach: float = 1,
        center: Point = (0, 0),
        angle: float = 0,
        *,
        scale: float = 1,
        make_pen: PenMaker = Pen,
    ) -> None:
        self.pen = make_pen(reach, center, size)
        cosine, sine = round(math.cos(angle), 9), round(math.sin(angle), 9)
        self._turn = np.array([[cosine, sine], [-sine, cosine]]) * scale

    @classmethod
    def on_cell(cls, shape: CellShape, angle: float = 0, make_pen: PenMaker = Pen) -> "Sketch":
        """For a sprite that is blitted at a cell's corner."""
        return cls(shape.size, 1, shape.middle, angle, make_pen=make_pen)

    def _rotate(self, points: Iterable[PointLike]) -> NDArray[np.float64]:
        turned: NDArray[np.float64] = np.array(list(points), float) @ self._turn
        return turned

    def line(self, *points: PointLike, width: float = FINE, color: Color = INK) -> None:
        self.pen.line(self._rotate(points), width, color)

    def shape(self, points: Iterable[PointLike], fill: Color = FLOOR, rim: float = BOLD) -> None:
        corners = self._rotate(points)
        self.pen.polygon(corners, fill)
        if rim:
            self.pen.loop(corners, rim, INK)

    def box(
        self,
        x: float,
        y: float,
        half_width: float,
        half_height: float,
        fill: Color = FLOOR,
        rim: float = BOLD,
    ) -> None:
        self.shape(np.add((x, y), UNIT_SQUARE * (half_width, half_height)), fill, rim)

    def disc(
        self,
        point: PointLike,
        radius: float,
        fill: Color = FLOOR,
        rim: float = BOLD,
        ink: Color = INK,
    ) -> None:
        (middle,) = self._rotate([point])
        if rim:
            self.pen.dot(middle, radius + rim / 2, ink)
        self.pen.dot(middle, radius - rim / 2, fill)

    def stone(self, point: PointLike, radius: float, rng: SpriteRng, fill: Color = FLOOR) -> None:
        steps = np.arange(STONE_CORNERS) + rng.jitters(0.3, STONE_CORNERS)
        angles = steps * math.tau / STONE_CORNERS
        radii = radius * (0.95 + rng.jitters(0.2, STONE_CORNERS, 1))
        self.shape(np.add(point, np.stack([np.cos(angles), np.sin(angles)], 1) * radii), fill, FINE)
