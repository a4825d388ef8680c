"""The sprite of one terrain with one mask."""

import math

import numpy as np

from tilewright.board import Terrain
from tilewright.board.terrain import STANDARD_TERRAINS, UNKNOWN_GLYPH
from tilewright.drawing.canvas import Sprite, faded
from tilewright.drawing.pen import Pen
from tilewright.drawing.shape import CellShape
from tilewright.scene.palette import INK, WHITE, Color, color_of, ink_on, mixed

# Sizes are shares of a cell's width.
PATCH_INSET = 0.09
RIM_WIDTH = 0.035
GLYPH_SIZE = 0.46
SIDE_WIDTH = 0.16
LINE_WIDTHS = {"super_river": 0.42, "river": 0.24, "rail": 0.1}
USUAL_LINE_WIDTH = 0.13
# A map from a tabletop defines these itself.
SIDE_COLORS = {
    "window": color_of(STANDARD_TERRAINS["water"]),
    "side_door": color_of(STANDARD_TERRAINS["door"]),
}
HATCHES_PER_CELL = 4
# Higher values give patches sharper corners.
PULL_FALLOFF = 7
# Sprites overlap by this many pixels, so that no seam shows between their soft edges.
OVERLAP = 0.6
CENTER = (0.0, 0.0)
UNLETTERED = ("corridor", "water", "shallows")


def terrain_sprite(shape: CellShape, terrain: Terrain, mask: int, *, lettered: bool) -> Sprite:
    color, pen = color_of(terrain), shape.pen()
    sides = [side for side in range(len(shape.spokes)) if mask >> side & 1]
    if terrain.kind == "line":
        _draw_line(pen, shape, sides, color, LINE_WIDTHS.get(terrain.name, USUAL_LINE_WIDTH))
    elif terrain.kind == "side":
        color = SIDE_COLORS.get(terrain.name, color)
        _draw_sides(pen, shape, sides, color, ticked=not terrain.two_way)
    else:
        if "solid" in terrain.tags:
            pen.polygon(shape.grown_outline(1), color)
        else:
            _draw_patch(pen, shape, sides, color)
        if terrain.name == "wall":
            _draw_hatching(pen, shape, mixed(color, WHITE, 0.13))
        elif lettered and terrain.name not in UNLETTERED:
            glyph = terrain.name[0] if terrain.glyph == UNKNOWN_GLYPH else terrain.glyph
            ink = mixed(color, ink_on(color), 0.75 if "solid" in terrain.tags else 0.5)
            pen.text(CENTER, glyph, shape.size * GLYPH_SIZE, ink, bold="solid" in terrain.tags)
    # Squares meet on pixel boundaries, so they need no overlap.
    pen.clip(shape.grown_outline(OVERLAP if shape.geometry.grid.is_hex else 0))
    return pen.sprite()


def grid_sprite(shape: CellShape) -> Sprite:
    pen = shape.pen()
    pen.loop(shape.outline, max(1, shape.size / 40), WHITE)
    return faded(pen.sprite(), 0.6)


def _draw_patch(pen: Pen, shape: CellShape, sides: list[int], color: Color) -> None:
    """Cover the middle, reach each flagged side, and fill the corner between two of them.

    Every nearby cell pulls on a point, the nearer the harder, and the patch lies where the
    terrain's cells win clearly. Two cells see the same pulls along their border, so they join.
    """
    x, y = pen.points()
    pulls = [
        np.exp(-PULL_FALLOFF * ((x - center_x) ** 2 + (y - center_y) ** 2) / shape.size**2)
        for center_x, center_y in (*shape.spokes, CENTER)
    ]
    inside = sum((pulls[side] for side in sides), pulls[-1])
    outside = sum(pull for side, pull in enumerate(pulls[:-1]) if side not in sides)
    rim = max(1 / shape.size, RIM_WIDTH)
    for shade, inset in ((mixed(color, INK, 0.4), PATCH_INSET), (color, PATCH_INSET + rim)):
        pen.fill(inside > outside * math.exp(2 * PULL_FALLOFF * inset), shade)


def _draw_line(pen: Pen, shape: CellShape, sides: list[int], color: Color, share: float) -> None:
    inner, rim = shape.size * share, max(1, shape.size * RIM_WIDTH)
    for shade, width in ((mixed(color, INK, 0.4), inner + 2 * rim), (color, inner)):
        if len(sides) < 2:  # an end, or a pond
            pen.dot(CENTER, width / 2 + shape.size * 0.06, shade)
        for side in sides:
            pen.line([CENTER, shape.spokes[side]], width, shade)


def _draw_sides(
    pen: Pen, shape: CellShape, sides: list[int], color: Color, *, ticked: bool
) -> None:
    """A bar just inside each flagged side. Ticks show which cell a one-sided feature belongs to."""
    width = shape.size * SIDE_WIDTH
    if not sides:
        pen.dot(CENTER, width / 2, color)
    for side in sides:
        start, end = shape.edge(side)
        pen.line([start, end], width, color)
        x, y = shape.spokes[side]
        inward = -1.3 * width / math.hypot(x, y)
        for share in (0.25, 0.5, 0.75) if ticked else ():
            foot = (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)
            pen.line([foot, (foot[0] + x * inward, foot[1] + y * inward)], width / 3.5, color)


def _draw_hatching(pen: Pen, shape: CellShape, color: Color) -> None:
    """Strokes that run on unbroken into the next wall, along one of the lattice's diagonals."""
    slanted = next(side for side, (x, y) in enumerate(shape.spokes) if x > 0 > y)
    along, across = shape.spokes[slanted], shape.spokes[slanted + 1]
    for stroke in range(-HATCHES_PER_CELL, HATCHES_PER_CELL + 1):
        x, y = (part * stroke / HATCHES_PER_CELL for part in across)
        ends = [(x + reach * along[0], y + reach * along[1]) for reach in (-2, 2)]
        pen.line(ends, max(0.75, shape.size * RIM_WIDTH), color)
