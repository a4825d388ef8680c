"""What lies along the sides of cells: cliffs, fences and thin walls."""

from collections.abc import Callable

import numpy as np

from tilewright.drawing.canvas import Sprite
from tilewright.drawing.ink.contours import Points
from tilewright.drawing.ink.sketch import MIDDLE, Sketch
from tilewright.drawing.printed.pens import HAIR, HEAVY, LINE, Pens
from tilewright.scene.palette import BLACK, WHITE

# Draws one side, given its two ends and the unit vector that points out of the cell.
SidePainter = Callable[[Sketch, Points, Points], None]

WALL_WIDTH = 0.13
HACHURE_GAP, POST_GAP = 0.115, 0.3
# How far the brink of a cliff strays from the side, at each hachure.
CRAGS = (0.02, -0.025, -0.01, 0.035, 0.01)


def side_sprite(pens: Pens, paint: SidePainter, mask: int) -> Sprite:
    shape, sketch = pens.shape, pens.on_cell(0.9)
    sides = shape.sides_in(mask)
    if not sides:
        sketch.disc(MIDDLE, HEAVY, BLACK, rim=0)
    for side in sides:
        outward = np.divide(shape.spokes[side], np.hypot(*shape.spokes[side]))
        paint(sketch, np.divide(shape.edge(side), shape.size), outward)
    return sketch.pen.sprite()


def _along(ends: Points, gap: float) -> Points:
    """Points about `gap` apart, and half of that from each end."""
    count = max(1, round(float(np.hypot(*(ends[1] - ends[0]))) / gap))
    points: Points = ends[0] + (ends[1] - ends[0]) * ((np.arange(count) + 0.5) / count)[:, None]
    return points


def escarpment(sketch: Sketch, ends: Points, outward: Points) -> None:
    """Hachures run down the slope, which is climbed to enter the cell."""
    tops = _along(ends, HACHURE_GAP)
    tops += outward * np.resize(CRAGS, len(tops))[:, None]
    sketch.line(ends[0], *tops, ends[1], width=0.055)
    for index, top in enumerate(tops):
        sketch.line(top, top + outward * (0.13 if index % 2 else 0.22), width=HAIR)


def ledge(sketch: Sketch, ends: Points, outward: Points) -> None:
    """Its teeth point the way that it can be crossed."""
    sketch.line(*ends, width=0.055)
    aside = outward[::-1] * (0.08, -0.08)
    for middle in _along(ends, POST_GAP):
        sketch.shape([middle - aside, middle + 0.17 * outward, middle + aside], BLACK, rim=0)


def fence(sketch: Sketch, ends: Points, outward: Points) -> None:
    sketch.line(*ends, width=0.055)
    for post in (*ends, ends.mean(axis=0)):
        sketch.disc(post, 0.065, BLACK, rim=0)


def wall(sketch: Sketch, ends: Points, outward: Points) -> None:
    sketch.line(*ends, width=WALL_WIDTH)


def bar(sketch: Sketch, ends: Points, outward: Points) -> None:
    sketch.line(*ends, width=HEAVY)


def _panel(sketch: Sketch, ends: Points, across: Points) -> None:
    """A white box in a wall."""
    sketch.line(*ends, width=WALL_WIDTH)
    first, last = ends + (ends[::-1] - ends) * 0.18
    sketch.shape([first - across, first + across, last + across, last - across], WHITE, LINE)


def door(sketch: Sketch, ends: Points, outward: Points) -> None:
    _panel(sketch, ends, 0.12 * outward)


def window(sketch: Sketch, ends: Points, outward: Points) -> None:
    _panel(sketch, ends, 0.08 * outward)
    sketch.line(*ends, width=HAIR)
