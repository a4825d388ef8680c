"""Houses, and the one large building that marks a town."""

from collections.abc import Sequence

from tilewright.drawing.atlas.art.easel import ArtContext
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.pen import Pen, Point
from tilewright.drawing.procedural import SpriteRng, shade
from tilewright.scene.palette import OUTLINE, Color, rgb

SHAPES = 10
INK, INK_WIDTH = OUTLINE, 0.5
PLASTER, MASONRY = rgb("#F6EBD0"), rgb("#E2DCCB")
ROOFS = tuple(map(rgb, ("#C9553A", "#D9743F", "#B5483A", "#C9553A", "#6B7F99")))
SLATE, ROYAL_BLUE, BANNER = rgb("#5C7594"), rgb("#46689B"), rgb("#E0402F")
SHADE = 0.75


def house(context: ArtContext, shape: int) -> Sprite:
    rng, pen, roof = SpriteRng("house", shape), context.pen(11, 1.05), ROOFS[shape % len(ROOFS)]
    if shape % 2:
        _gable_end(pen, rng.uniform(2.7, 3.3), roof)
    else:
        _long_side(pen, rng.uniform(3.6, 4.8), roof)
    return pen.sprite()


def church(context: ArtContext) -> Sprite:
    pen = context.pen(19, 1.25)
    _long_side(pen, 4.6, ROOFS[0])
    _tower(pen, (-4.5, 0.5), 2.1, 9.5, PLASTER)
    _spire(pen, (-4.5, -9), 2.8, 7, SLATE)
    return pen.sprite()


def fort(context: ArtContext) -> Sprite:
    pen = context.pen(22, 1.3)
    _tower(pen, (0, -1.5), 3.4, 12, MASONRY)
    _battlements(pen, -3.9, 3.9, -13.5)
    _curtain_wall(pen, 6.5, 4.5)
    _flag(pen, (0, -15))
    return pen.sprite()


def castle(context: ArtContext) -> Sprite:
    pen = context.pen(29, 1.45)
    _tower(pen, (0, -3), 3.6, 13, MASONRY)
    _spire(pen, (0, -16), 4.3, 6.5, ROYAL_BLUE)
    _curtain_wall(pen, 8, 6)
    for x in (-8, 8):
        _tower(pen, (x, 1.6), 2.4, 10, MASONRY)
        _spire(pen, (x, -8.4), 3.1, 5, ROYAL_BLUE)
    _flag(pen, (0, -22))
    return pen.sprite()


def _inked(pen: Pen, outline: Sequence[Point], color: Color) -> None:
    pen.polygon(outline, color)
    pen.loop(outline, INK_WIDTH, INK)


def _box(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _gable_end(pen: Pen, half: float, roof: Color) -> None:
    _inked(pen, [(-half, 0), (-half, -3.4), (0, -6), (half, -3.4), (half, 0)], PLASTER)
    for hand, light in ((-1, 1.12), (1, SHADE)):
        eave = hand * (half + 0.7)
        _inked(pen, [(eave, -3), (0, -6), (0, -9.5), (eave, -6.5)], shade(roof, light))
    pen.polygon(_box(-0.5, -2.1, 0.5, 0), INK)


def _long_side(pen: Pen, half: float, roof: Color) -> None:
    _inked(pen, _box(-half, -3.4, half, 0), PLASTER)
    pen.line([(0.5 - half, -2.6), (half - 0.5, -2.6)], 0.6, shade(PLASTER, SHADE))
    _inked(pen, [(-half - 0.7, -3), (0.6 - half, -7.2), (half - 0.6, -7.2), (half + 0.7, -3)], roof)
    pen.line([(1 - half, -6.4), (half - 1, -6.4)], 0.6, shade(roof, 1.25))
    pen.polygon(_box(-1.7, -1.9, -0.9, 0), INK)
    pen.polygon(_box(1.2, -1.9, 1.9, -1.2), INK)


def _tower(pen: Pen, foot: Point, half: float, height: float, wall: Color) -> None:
    x, y = foot
    outline = _box(x - half, y - height, x + half, y)
    pen.polygon(outline, wall)
    pen.polygon(_box(x + 0.3 * half, y - height, x + half, y), shade(wall, SHADE))
    pen.loop(outline, INK_WIDTH, INK)
    pen.polygon(_box(x - 0.7, y - height + 1.8, x - 0.1, y - height + 3.3), INK)


def _spire(pen: Pen, base: Point, half: float, height: float, color: Color) -> None:
    x, y = base
    outline = [(x - half, y), (x, y - height), (x + half, y)]
    pen.polygon(outline, color)
    pen.polygon([(x + 0.5, y), *outline[1:]], shade(color, SHADE))
    pen.loop(outline, INK_WIDTH, INK)


def _battlements(pen: Pen, left: float, right: float, y: float) -> None:
    merlons = round((right - left + 1.3) / 3)
    width = (right - left) / (2 * merlons - 1)
    for merlon in range(merlons):
        x = left + 2 * merlon * width
        _inked(pen, _box(x, y - 1.4, x + width, y), MASONRY)


def _curtain_wall(pen: Pen, half: float, height: float) -> None:
    _battlements(pen, -half, half, -height)
    _inked(pen, _box(-half, -height, half, 1), shade(MASONRY, 0.94))
    pen.dot((0, -1.6), 1.45, INK)
    pen.polygon(_box(-1.45, -1.6, 1.45, 1), INK)


def _flag(pen: Pen, foot: Point) -> None:
    x, y = foot
    pen.polygon([(x, y - 5), (x + 5, y - 3.7), (x, y - 2.4)], BANNER)
    pen.line([foot, (x, y - 5)], INK_WIDTH, INK)
