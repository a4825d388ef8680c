"""Coasts, pools, pits and walls, painted from each pixel's distance to their outlines."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.canvas import Box, Canvas
from tilewright.drawing.ink.contours import MARGIN, SWELL, ContourTracer
from tilewright.drawing.ink.ground import hatching_texture, tile_over
from tilewright.drawing.printed.layers import Shore
from tilewright.drawing.printed.pens import HAIR, Pens
from tilewright.drawing.procedural import Floats, SpriteRng
from tilewright.grid import Flags
from tilewright.scene.palette import BLACK, WHITE

Opacity = NDArray[np.uint8]

# Shares of a cell.
WALL_WIDTH, BLOCK_OUTLINE = 0.15, 0.08
ROCK_REACH, HATCH_MARGIN = 0.8, 0.6
RULING_GAP, STIPPLE_GAP = 0.24, 0.125
# The ink style's hatching, with its strokes farther apart. Its band is just deep enough to leave no
# holes where thin walls meet.
HATCH_ENLARGEMENT, HATCH_DEPTH = 1.25, 0.63
SMALLEST_HATCHED = 12  # pixels
# Textures repeat after this many cells.
TEXTURE_CELLS = 6
# Distances are looked up in steps of this share of a pixel.
STEPS_PER_PIXEL = 8


class EdgeRepeatingTracer(ContourTracer):
    """The cells around a box. Beyond the map they repeat its edge, or its far side if it wraps.

    So no coast runs along the map's edge.
    """

    # The cells whose borders may show. Rounding moves a border by less than a cell.
    without_margin = np.s_[MARGIN - 1 : 1 - MARGIN, MARGIN - 1 : 1 - MARGIN]

    def values(self, plane: NDArray[Any]) -> NDArray[Any]:
        grid, (top, left, bottom, right) = self.shape.geometry.grid, self.window
        rows, cols = np.arange(top, bottom), np.arange(left, right)
        rows = rows % grid.rows if grid.wraps_rows else rows.clip(0, grid.rows - 1)
        cols = cols % grid.cols if grid.wraps_cols else cols.clip(0, grid.cols - 1)
        return plane[rows[:, None], cols]


class CoastTracer(EdgeRepeatingTracer):
    """Smooth enough to hide the zigzag of hexes, and within what the tracer's margin allows."""

    smoothings = 15


def shore_reach(pens: Pens, shore: Shore) -> int:
    """In pixels. Farther from the outline, nothing depends on the distance to it."""
    depth = max(shore.width + SWELL, shore.stipple_depth, *shore.ripples)
    return math.ceil(depth * pens.shape.size + pens.pixels(HAIR)) + 2


def paint_shore(canvas: Canvas, pens: Pens, shore: Shore, depths: Floats) -> None:
    """`depths` are the pixels' distances into the region."""
    size, reach = pens.shape.size, shore_reach(pens, shore)
    steps = ((depths + reach) * STEPS_PER_PIXEL).astype(np.intp)
    overlay = _shore_colors(pens, shore).take(steps, axis=0, mode="clip")
    if len(shore.ripples) > 1:
        is_far = depths > sum(shore.ripples[-2:]) / 2 * size
        overlay[is_far & tile_over(_breaks(size), canvas.box), :3] = 255
    canvas.overlay(overlay)
    if shore.stipple_depth:
        ink, ranks = (tile_over(part, canvas.box) for part in _stipple(size, pens.pixels(0.055)))
        # The dots thin out away from the brink, but never vanish.
        density = np.maximum(1 - depths / (shore.stipple_depth * size), 0.14)
        canvas.tint(BLACK, ink * ((depths > 0) & (ranks < density)))


@lru_cache(maxsize=16)
def _shore_colors(pens: Pens, shore: Shore) -> NDArray[np.uint8]:
    """The RGBA of each step of distance."""
    reach = shore_reach(pens, shore)
    depths = (np.arange(2 * reach * STEPS_PER_PIXEL) + 0.5) / STEPS_PER_PIXEL - reach
    ink = _stroke(depths, pens.pixels(shore.width))
    for ripple in shore.ripples:
        ink = np.maximum(ink, _stroke(depths - ripple * pens.shape.size, pens.pixels(HAIR)))
    is_covered = (depths > 0) & shore.is_opaque
    gray = np.where(is_covered, 255 - ink, 0)
    return np.stack([gray, gray, gray, np.where(is_covered, 255, ink)], axis=1).astype(np.uint8)


def _opacity(coverage: Floats) -> Opacity:
    opacity: Opacity = np.clip(coverage * 255, 0, 255).astype(np.uint8)
    return opacity


def _stroke(offsets: Floats, width: float) -> Opacity:
    return _opacity(width / 2 + 0.5 - np.abs(offsets))


@lru_cache(maxsize=4)
def _breaks(size: int) -> Flags:
    """Blotches about half a cell wide, where a line is left out."""
    turns = np.arange(TEXTURE_CELLS * size) * math.tau / (TEXTURE_CELLS * size)
    x, y = turns, turns[:, None]
    waves = np.sin(7 * x + 2 * np.sin(3 * y)) + np.sin(8 * y + 2 * np.sin(2 * x))
    is_broken: Flags = np.abs(waves) < 0.38
    return is_broken


@lru_cache(maxsize=4)
def _stipple(size: int, dot: float) -> tuple[Opacity, Floats]:
    """A dot in each square of a lattice: the ink, and for each pixel a rank of its dot."""
    count, rng = round(TEXTURE_CELLS / STIPPLE_GAP), SpriteRng("stipple")
    pitch = max(STIPPLE_GAP * size, 2.2 * dot)
    side = round(count * pitch)
    places = (np.arange(side) + 0.5) * count / side
    own = np.ix_(places.astype(np.intp), places.astype(np.intp))
    down, right = 0.5 + rng.jitters(0.24, 2, count, count)
    offsets = np.hypot(places[:, None] % 1 - down[own], places % 1 - right[own]) * pitch
    return _stroke(offsets, dot), (0.5 + rng.jitters(0.5, count, count))[own].astype(np.float32)


def rock_reach(pens: Pens) -> int:
    return round((HATCH_MARGIN + ROCK_REACH) * pens.shape.size) + 2


def paint_rock(
    canvas: Canvas, pens: Pens, tracer: ContourTracer, is_open: Flags, is_rough: Flags
) -> None:
    """A dungeon's walls: a bold line, a band of hatching, and bare paper beyond."""
    size, box = pens.shape.size, canvas.box
    margin = round(HATCH_MARGIN * size) + 2
    padded = tracer.distances(is_open, is_rough, box.grown(margin), ROCK_REACH * size)
    depths = padded[margin:-margin, margin:-margin]
    ink = _opacity(pens.pixels(WALL_WIDTH) + 0.5 - depths)
    if size >= SMALLEST_HATCHED:
        ink = np.maximum(ink, _hatching(padded, margin, box, size))
    _cover(canvas, depths, ink)


def _hatching(depths: Floats, margin: int, box: Box, size: int) -> Opacity:
    """Each patch of strokes is drawn whole if its middle is near the floor."""
    texture = hatching_texture(round(size * HATCH_ENLARGEMENT))
    ink, down, right = (tile_over(part, box) for part in (texture.ink, texture.down, texture.right))
    rows, cols = np.ogrid[margin : margin + box.height, margin : margin + box.width]
    at_middle = depths.take((rows + down) * depths.shape[1] + cols + right)
    full = np.float32(1 / texture.ink.max())
    return _opacity(ink * (at_middle < HATCH_DEPTH * size) * full)


def paint_blocks(
    canvas: Canvas, pens: Pens, tracer: ContourTracer, is_open: Flags, is_rough: Flags
) -> None:
    """Walls that stand on open ground: outlined, and ruled all over."""
    width, box = pens.pixels(BLOCK_OUTLINE), canvas.box
    depths = tracer.distances(is_open, is_rough, box, 0.4 * pens.shape.size + 2)
    gap = max(4, round(RULING_GAP * pens.shape.size * math.sqrt(2)))
    ruling = _stroke((np.arange(gap) - gap // 2) / math.sqrt(2), pens.pixels(HAIR))
    diagonals = np.add.outer(np.arange(box.top, box.bottom), np.arange(box.left, box.right))
    ink = np.maximum(ruling.take(diagonals % gap), _opacity(width + 0.5 - depths))
    _cover(canvas, depths, ink)


def _cover(canvas: Canvas, depths: Floats, ink: Opacity) -> None:
    """Replace all that lies within a region by this much ink on white."""
    overlay = Canvas.filled(canvas.box, WHITE).pixels
    overlay[..., :3] -= ink[..., None]
    overlay[..., 3] = _opacity(depths + 0.5)
    canvas.overlay(overlay)
