"""A dungeon's fixtures where they stand in open country: doors, stairs and traps."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tilewright.drawing.atlas.art.catalog import IGNORED, AreaArt, Decoration, SpriteSheet, register
from tilewright.drawing.atlas.art.context import ArtContext, Points
from tilewright.drawing.atlas.art.decorations import SHADOW
from tilewright.drawing.atlas.art.towns import MASONRY, STREETS
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.pen import Pen
from tilewright.drawing.procedural import shade
from tilewright.scene.palette import OUTLINE, Color, mix, rgb

WOOD, IRON, BRASS = rgb("#B57A42"), rgb("#5A5E70"), rgb("#F0C850")
DARK, EARTH, STEEL = rgb("#26242F"), rgb("#8A6D52"), rgb("#E6EAF0")
# The color of secret doors in the other styles.
SECRET = rgb("#8B7FA8")
STEPS = 5


def _outlined(pen: Pen, outline: Points, color: Color) -> None:
    pen.polygon(outline, color)
    pen.loop(outline, 0.7, OUTLINE)


def _box(left: float, top: float, right: float, bottom: float) -> Points:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def _arch(half_width: float) -> Points:
    turns = np.linspace(0, np.pi, 13)
    curve = np.stack([np.cos(turns), -np.sin(turns)], axis=1) * half_width - (0, 1)
    return np.vstack([curve, [(-half_width, 11), (half_width, 11)]])


def _gateway(pen: Pen, opening: Color) -> None:
    """A piece of wall with an arch in it."""
    pen.oval((3, 11), 19, 4, (*SHADOW, 70))
    _outlined(pen, _box(-16, -3, 16, 11), shade(MASONRY, 0.86))
    for y in (1.5, 6):
        pen.line([(-15.5, y), (15.5, y)], 0.5, shade(MASONRY, 0.62))
    outer, inner = _arch(11), _arch(7)
    _outlined(pen, outer, MASONRY)
    for joint in zip(outer[:13:2], inner[:13:2], strict=True):
        pen.line(joint, 0.5, shade(MASONRY, 0.55))
    _outlined(pen, inner, opening)


def _door(pen: Pen) -> None:
    _gateway(pen, WOOD)
    for x in (-3.5, 0, 3.5):
        pen.line([(x, -6.6), (x, 10.6)], 0.5, shade(WOOD, 0.6))
    for y in (-1.5, 7):
        pen.line([(-6.2, y), (6.2, y)], 1.3, IRON)
    pen.dot((4.4, 3), 1, BRASS)


def _open_door(pen: Pen) -> None:
    _gateway(pen, DARK)
    _outlined(pen, np.array([(-7, -3), (-2.5, -2), (-2.5, 14), (-7, 11)]), WOOD)


def _locked_door(pen: Pen) -> None:
    _gateway(pen, IRON)
    pen.line(_arch(2.2)[:13] + np.array([0, 1.5]), 1.2, STEEL)
    _outlined(pen, _box(-3.8, 0.8, 3.8, 7.2), BRASS)
    pen.line([(0, 3), (0, 5)], 1.3, DARK)


def _secret_door(pen: Pen) -> None:
    _gateway(pen, mix(MASONRY, SECRET, 0.4))
    pen.text((0, 2.5), "S", 13, shade(SECRET, 0.5), "sans bold")


def _stairs_up(pen: Pen) -> None:
    pen.polygon([(13, 13), (19, 9), (13, -11), (8, -11)], (*SHADOW, 70))
    for step in range(STEPS):
        half, y = 13 - 1.3 * step, 13 - 5.2 * step
        _outlined(pen, _box(-half, y - 3, half, y), shade(MASONRY, 0.72))
        tread = [(-half, y - 3), (1.3 - half, y - 5.2), (half - 1.3, y - 5.2), (half, y - 3)]
        _outlined(pen, np.array(tread), shade(MASONRY, 1.08))


def _stairs_down(pen: Pen) -> None:
    _outlined(pen, _box(-14, -13, 14, 12), MASONRY)
    _outlined(pen, _box(-10.5, -9.5, 10.5, 12), DARK)
    for step in range(STEPS):
        half, y = 10 - step, 11.6 - 4 * step
        pen.polygon(_box(-half, y - 3, half, y), mix(MASONRY, DARK, step / STEPS))


def _trap(pen: Pen) -> None:
    """A pit of spikes."""
    for half_width, color in ((16, OUTLINE), (15.3, EARTH)):
        pen.oval((0, 2), half_width, half_width - 6, color)
    pen.oval((0, 3.6), 13.2, 7, DARK)
    for x, y in ((-4, 2), (4, 2), (-8.5, 6), (8.5, 6), (0, 8)):
        _outlined(pen, np.array([(x - 2, y), (x, y - 10), (x + 2, y)]), STEEL)


def _paint(draw: Callable[[Pen], None], context: ArtContext, mask: int, variant: int) -> Sprite:
    pen = context.hex_pen(24)
    draw(pen)
    return pen.sprite()


FIXTURES = {
    "door": _door,
    "open_door": _open_door,
    "locked_door": _locked_door,
    "secret_door": _secret_door,
    "stairs_up": _stairs_up,
    "stairs_down": _stairs_down,
    "trap": _trap,
}
for _name, _draw in FIXTURES.items():
    _sheet = SpriteSheet(_name, partial(_paint, _draw), IGNORED, 1)
    register(_name, AreaArt(ground=(STREETS,), decoration=Decoration(_sheet, "tall"), clutter=5))
