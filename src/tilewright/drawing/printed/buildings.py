"""The motifs of towns, seen from the side."""

from tilewright.drawing.ink.sketch import Sketch
from tilewright.drawing.printed.pens import HAIR, LINE
from tilewright.drawing.procedural import SpriteRng
from tilewright.scene.palette import BLACK, WHITE

GROUND = 0.7


def _hall(sketch: Sketch, left: float, right: float, eaves: float, ridge: float) -> None:
    """White walls under a black roof."""
    sketch.shape([(left, GROUND), (left, eaves), (right, eaves), (right, GROUND)], WHITE, HAIR)
    overhang, hip = 0.1 * (right - left), min((right - left) / 2, 0.5 * (eaves - ridge))
    roof = [(left - overhang, eaves), (left + hip, ridge), (right - hip, ridge)]
    sketch.shape([*roof, (right + overhang, eaves)], BLACK, HAIR)


def _battlements(sketch: Sketch, left: float, right: float, top: float, merlons: int) -> None:
    """A wall or a tower."""
    step, outline = (right - left) / (2 * merlons - 1), [(left, GROUND)]
    for index in range(2 * merlons - 1):
        y = top + 0.17 * (index % 2)
        outline += [(left + index * step, y), (left + (index + 1) * step, y)]
    outline.append((right, GROUND))
    sketch.shape(outline, BLACK, rim=0)


def _gate(sketch: Sketch, half_width: float, top: float) -> None:
    side = [(half_width, GROUND + 0.05), (half_width, top + half_width), (half_width / 2, top)]
    sketch.shape([*side, *((-x, y) for x, y in reversed(side))], WHITE, rim=0)


def _flag(sketch: Sketch, foot: float) -> None:
    sketch.line((0, foot), (0, foot - 0.55), width=HAIR)
    sketch.shape([(0, foot - 0.58), (0.42, foot - 0.44), (0, foot - 0.3)], BLACK, rim=0)


def house(sketch: Sketch, rng: SpriteRng) -> None:
    half = rng.uniform(0.65, 0.9)
    _hall(sketch, -half, half, -0.1, rng.uniform(-0.95, -0.75))


def church(sketch: Sketch, rng: SpriteRng) -> None:
    _hall(sketch, -0.2, 0.8, 0.2, -0.2)
    _hall(sketch, -0.7, -0.2, -0.35, -1.15)
    sketch.line((-0.45, -0.08), (-0.45, 0.12), width=LINE)


def fort(sketch: Sketch, rng: SpriteRng) -> None:
    _battlements(sketch, -0.55, 0.55, -0.6, 3)
    _gate(sketch, 0.17, 0.2)
    sketch.box(0, -0.14, 0.07, 0.12, WHITE, rim=0)
    _flag(sketch, -0.6)


def castle(sketch: Sketch, rng: SpriteRng) -> None:
    _battlements(sketch, -0.3, 0.3, -0.7, 3)
    sketch.box(0, 0.38, 0.6, GROUND - 0.38, BLACK, rim=0)
    for sign in (-1, 1):
        _battlements(sketch, sign * 0.72 - 0.22, sign * 0.72 + 0.22, -0.35, 2)
        sketch.box(sign * 0.72, 0.12, 0.05, 0.11, WHITE, rim=0)
    sketch.box(0, -0.25, 0.05, 0.11, WHITE, rim=0)
    _gate(sketch, 0.16, 0.25)
    _flag(sketch, -0.7)
