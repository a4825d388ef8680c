"""The small drawings that stand for the land: trees, hills, peaks, tufts and waves.

Each fits a circle of about radius 1, and is lit from the upper left. Those that stand upright are
filled with white, so that they hide what lies behind them.
"""

import math
from collections.abc import Callable

import numpy as np

from tilewright.drawing.ink.contours import Points
from tilewright.drawing.ink.sketch import Sketch
from tilewright.drawing.pen import bezier, circle_points
from tilewright.drawing.printed.pens import HAIR, LINE
from tilewright.drawing.procedural import SpriteRng
from tilewright.scene.palette import BLACK, WHITE

Motif = Callable[[Sketch, SpriteRng], None]

RIDGE_WIDTH = 0.05
SPECK = 0.024


def _shaky(rng: SpriteRng, most: float, *points: tuple[float, float]) -> Points:
    shaken: Points = np.array(points) + rng.jitters(most, len(points), 2)
    return shaken


def _skyline(sketch: Sketch, points: Points, width: float) -> None:
    """An outline that is open at its foot."""
    sketch.shape(points, WHITE, rim=0)
    sketch.line(*points, width=width)


# Woods


def tree(sketch: Sketch, rng: SpriteRng) -> None:
    lobes, turn = rng.choice((5, 6)), rng.uniform(0, math.tau)
    angles = np.linspace(0, math.tau, 6 * lobes, endpoint=False)
    radii = 0.74 + 0.2 * np.abs(np.sin(angles * lobes / 2))
    crown = np.stack([np.cos(angles + turn), 0.88 * np.sin(angles + turn)], 1) * radii[:, None]
    crown[:, 1] -= 0.2
    sketch.line((0, 0.4), (rng.jitter(0.06), 1.05), width=0.05)
    sketch.shape(np.add(crown, (0.1, 0.12)), BLACK, rim=0)  # its shaded side
    sketch.shape(crown, WHITE, HAIR)


def pine(sketch: Sketch, rng: SpriteRng) -> None:
    tip = (rng.jitter(0.08), -1.25 + rng.jitter(0.12))
    right = _shaky(rng, 0.04, (0.46, -0.15), (0.24, -0.15), (0.74, 0.68))
    sketch.line((0, 0.6), (0, 1.05), width=0.05)
    sketch.shape([tip, *right, *(right[::-1] * (-1, 1))], WHITE, HAIR)
    sketch.shape([tip, *right, (0.38, 0.68), (0.1, -0.1)], BLACK, rim=0)


def palm(sketch: Sketch, rng: SpriteRng) -> None:
    top = np.array([rng.jitter(0.25), -0.42])
    sketch.line(*bezier((-top[0], 1), (-1.3 * top[0], 0.2), top), width=0.045)
    for x, y in ((-0.95, 0.5), (0.95, 0.5), (-0.9, -0.2), (0.9, -0.2), (rng.jitter(0.4), -0.68)):
        tip, middle = np.add(top, (x, y)) + rng.jitters(0.07, 2), top + np.multiply((x, y), 0.55)
        arch = np.array([0, -0.5]) if y > -0.5 else np.array([-0.35, 0])
        leaf = [*bezier(top, middle + arch, tip), *bezier(tip, middle + arch / 2, top)]
        sketch.shape(leaf, BLACK, 0.012)


def fern(sketch: Sketch, rng: SpriteRng) -> None:
    for x, y in ((-1, 0), (-0.5, -0.7), (0.5, -0.7), (1, 0)):
        sketch.line(*bezier((0, 0.7), (0.25 * x, y - 0.3), (x, y + rng.jitter(0.1))), width=HAIR)


# Relief


def hill(sketch: Sketch, rng: SpriteRng) -> None:
    xs = np.linspace(-1, 1, 15)
    heights = np.cos(xs * math.pi / 2) ** 1.1 * rng.uniform(0.68, 0.85)
    crest = np.stack([xs + heights * rng.jitter(0.2), 0.35 - heights], 1)
    _skyline(sketch, crest, LINE)
    for index, length in ((9, 0.4), (11, 0.3)):
        sketch.line(crest[index], crest[index] + np.multiply((-0.5, 1.1), length), width=HAIR)


def _peak(sketch: Sketch, rng: SpriteRng, height: float) -> tuple[Points, Points, Points]:
    """Draws the outline. Returns the left slope, the ridge and the right, each from the summit."""
    top, foot = (rng.jitter(0.12), 0.62 - height), 0.62
    levels = [foot - height * share for share in (0.62, 0.52, 0.22, 0)]
    left, ridge, right = (
        np.array([top, *_shaky(rng, 0.05, *zip(xs, levels, strict=True))])
        for xs in ((-0.3, -0.46, -0.68, -1), (0.1, -0.04, 0.16, 0.04), (0.34, 0.5, 0.7, 1))
    )
    _skyline(sketch, np.array([*left[::-1], *right[1:]]), RIDGE_WIDTH)
    return left, ridge, right


def mountain(sketch: Sketch, rng: SpriteRng) -> None:
    _, ridge, right = _peak(sketch, rng, rng.uniform(1.3, 1.5))
    sketch.line(*ridge, width=HAIR)
    for share in (0.3, 0.5, 0.7, 0.88):
        y = ridge[0, 1] + share * (ridge[-1, 1] - ridge[0, 1])
        start = np.array([np.interp(y, right[:, 1], right[:, 0]), y])
        end = np.array([np.interp(y + 0.2, ridge[:, 1], ridge[:, 0]), y + 0.25 * share + 0.08])
        sketch.line(start, start + (end - start) * (1.25 - 0.7 * share), width=HAIR)


def snowy_peak(sketch: Sketch, rng: SpriteRng) -> None:
    """Taller than a mountain, with a jagged snowline and a flank in deep shade."""
    left, _, right = _peak(sketch, rng, rng.uniform(1.7, 1.85))
    y = left[2, 1]
    sketch.line(left[2], (-0.3, y + 0.24), (-0.17, y + 0.02), (0.05, y + 0.26), width=HAIR)
    gully = _shaky(rng, 0.03, (0.62, 0.36), (0.5, 0.5), (0.36, y + 0.3), (0.2, y + 0.42))
    sketch.shape([*right, *gully, (0.16, y), (0.2, y - 0.25)], BLACK, rim=0)
    sketch.line((-0.45, y + 0.5), (-0.55, y + 0.75), width=HAIR)


def volcano(sketch: Sketch, rng: SpriteRng) -> None:
    right = bezier((0.26, -0.32), (0.45, 0.35), (1, 0.75))
    _skyline(sketch, np.array([*(right[::-1] * (-1, 1)), *right]), RIDGE_WIDTH)
    sketch.shape([(x, y * 0.4 - 0.32) for x, y in circle_points(12, 0.27)], BLACK, HAIR)
    for x, length in ((-0.14, 0.3), (0.03, 0.6), (0.17, 0.45)):
        sketch.line(*bezier((x, -0.25), (1.3 * x, 0.1), (2.6 * x, length)), width=HAIR)
    drift = rng.choice((-1, 1))
    for x, y, radius in ((0.04, -0.62, 0.12), (0.2, -0.82, 0.17), (0.5, -0.95, 0.22)):
        puff = np.add(circle_points(10, radius), (drift * x, y))
        sketch.shape(puff, WHITE, HAIR)


def boulder(sketch: Sketch, rng: SpriteRng) -> None:
    corners = _shaky(rng, 0.13, (-1, 0.6), (-0.7, -0.35), (0.1, -0.75), (0.75, -0.2), (1, 0.6))
    sketch.shape(corners, WHITE, HAIR)
    sketch.shape([*corners[2:], (0.35, 0.6), (0.42, 0)], BLACK, rim=0)


# Open ground


def reeds(sketch: Sketch, rng: SpriteRng) -> None:
    for x, height in ((-0.75, 0.55), (-0.3, 0.95), (0.3, 0.95), (0.75, 0.55)):
        sketch.line((0.5 * x, 0.3), (x, 0.3 - height + rng.jitter(0.1)), width=HAIR)
    sketch.line((-1.1, 0.35), (1.1, 0.35), width=HAIR)
    sketch.line((rng.jitter(0.2) - 0.45, 0.8), (0.55, 0.8), width=HAIR)


def dune(sketch: Sketch, rng: SpriteRng) -> None:
    crest = (rng.uniform(0, 0.3), -0.3)
    sketch.line(*bezier((-1, 0.2), (-0.3, 0.1), crest), *bezier(crest, (0.5, 0.1), (1, 0.15)))
    for spot in _shaky(rng, 0.06, (0.15, 0.2), (0.5, 0.45), (-0.2, 0.5)):
        sketch.disc(spot, SPECK, BLACK, rim=0)


def specks(sketch: Sketch, rng: SpriteRng) -> None:
    for spot in _shaky(rng, 0.3, *circle_points(3, 0.85)):
        sketch.disc(spot, SPECK, BLACK, rim=0)


def tussock(sketch: Sketch, rng: SpriteRng) -> None:
    sketch.line((-0.35, -0.45 + rng.jitter(0.1)), (0, 0.3), (0.35, -0.45), width=HAIR)
    for sign in (-1, 1):
        sketch.disc((sign * 0.85, 0.3), SPECK, BLACK, rim=0)


def floe(sketch: Sketch, rng: SpriteRng) -> None:
    """A slab of ice, with a crack."""
    top = _shaky(rng, 0.12, (-1, 0), (-0.4, 0.35), (0.6, 0.3), (1, -0.2), (0.3, -0.6), (-0.6, -0.5))
    sketch.shape([top[3], top[0], *np.add(top[:4], (0, 0.3))], WHITE, HAIR)
    sketch.shape(top, WHITE, HAIR)
    sketch.line(top[4], (0, -0.25), (0.15, -0.05), width=HAIR)


def snowflake(sketch: Sketch, rng: SpriteRng) -> None:
    for x, y in circle_points(3, 1):
        sketch.line((x, y), (-x, -y), width=HAIR)


def field(sketch: Sketch, rng: SpriteRng) -> None:
    """A parcel of furrows."""
    angle = rng.choice((-0.5, 0.35, 1.1, 1.9)) + rng.jitter(0.1)
    along = np.array([math.cos(angle), math.sin(angle)])
    for offset in (-0.72, -0.24, 0.24, 0.72):
        middle = along[::-1] * (-offset, offset)
        sketch.line(middle - 0.75 * along, middle + 0.75 * along, width=HAIR)


def paving(sketch: Sketch, rng: SpriteRng) -> None:
    for x, y in ((-0.5, 0.3), (0.5, 0.3), (0, -0.3)):
        sketch.box(x, y, 0.5, 0.3, WHITE, HAIR)


# Liquids


def wave(sketch: Sketch, rng: SpriteRng) -> None:
    xs = np.linspace(-1, 1, 17)
    sketch.line(*np.stack([xs, 0.17 * np.sin(xs * 1.5 * math.pi)], 1), width=HAIR)


def ripple(sketch: Sketch, rng: SpriteRng) -> None:
    sketch.line((-1, 0), (rng.uniform(0.5, 1), 0), width=HAIR)


def flame(sketch: Sketch, rng: SpriteRng) -> None:
    tongues = _shaky(rng, 0.1, (0.8, -0.5), (0.35, 0), (0.1, -1.2), (-0.35, 0), (-0.8, -0.6))
    bowl = bezier(tongues[-1], (-1.1, 0.9), (0, 0.9)), bezier((0, 0.9), (1.1, 0.9), tongues[0])
    sketch.shape([*tongues, *bowl[0], *bowl[1]], BLACK, rim=0)


def bubble(sketch: Sketch, rng: SpriteRng) -> None:
    sketch.shape(circle_points(12, 1), WHITE, HAIR)
