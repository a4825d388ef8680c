"""Paper, rock, walls, floors and lakes, painted from each pixel's distance to their borders."""

import math
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.excerpt import Excerpt
from tilewright.board.markers import DARK, ROUGH
from tilewright.board.queries import has_tag, is_beside, is_true
from tilewright.drawing.canvas import Box, Canvas, Sprite
from tilewright.drawing.ink.contours import ContourTracer
from tilewright.drawing.ink.layers import SHALLOWS, Liquid, terrain_layers
from tilewright.drawing.ink.sketch import FAINT_INK, FLOOR, INK, Sketch
from tilewright.drawing.procedural import ColorRamp, Floats, SpriteRng
from tilewright.drawing.shape import CellShape
from tilewright.grid import Flags
from tilewright.scene.autotiling import hash_cells
from tilewright.scene.palette import rgb

# Shares of a cell.
WALL_WIDTH, SHADOW_WIDTH = 0.18, 0.16
REACH, HATCH_MARGIN = 1.05, 0.5
SMALLEST_HATCHED = 14  # pixels
STAIN, STAIN_OPACITY = rgb("#CDBC98"), 150
SHADOW, SHADOW_OPACITY = rgb("#5A4A38"), 46
DARKNESS_OPACITY = 56
FLAGSTONES, PEBBLES = 12, 16  # variants

# Paper and hatching both repeat, so they are worked out once and looked up by position.

PAPER_SIDE = 640  # pixels
PAPER_RAMP = ColorRamp((-4, "#F1E6CA"), (0, "#EBDDBC"), (4, "#E3D2AC"))
FIBERS = 0.45

# Hatching repeats after this many cells, which hold this many patches each way.
HATCH_CELLS, PATCHES = 7, 15
# Shares of a cell.
STROKE_GAP, STROKE_WIDTH = 0.135, 0.04
HATCH_DEPTH = (0.52, 0.8)
HATCH_OPACITY = 225


class GroundPainter:
    def __init__(self, board: Board, shape: CellShape, part: Excerpt | None = None) -> None:
        """If a `part` of the board is given, no other will be painted."""
        self._board, self._shape, part = board, shape, part or Excerpt(board)
        self._is_open = part.spread(~has_tag(part.board, "wall"))
        self._is_walkway = part.plane(has_tag, "corridor")
        self._is_rough = part.plane(is_true, ROUGH)
        self.is_dark = part.plane(is_true, DARK)
        layers = terrain_layers(part.board)
        liquids = {each.name: art for each, art in layers.items() if isinstance(art, Liquid)}
        self._pits = [name for name, art in liquids.items() if not art.is_water]
        # Each liquid from the bottom up, with the terrains that it lies under.
        self._liquids = {SHALLOWS: [name for name, art in liquids.items() if art.is_water]}
        for name, art in liquids.items():
            if art is not SHALLOWS:
                self._liquids.setdefault(art, []).append(name)
        self._flagstone = shape.cached("flagstone", self._draw_flagstone)
        self._pebbles = shape.cached("pebbles", self._draw_pebbles)

    def paint(self, canvas: Canvas, furnish: Callable[[Canvas], None]) -> None:
        """`furnish` paints what stands on the floor, and so is cut off by the walls."""
        shape, size, box = self._shape, self._shape.size, canvas.box
        margin = round(HATCH_MARGIN * size) + 2
        tracer = ContourTracer(shape, box, margin + round(REACH * size))
        is_open, is_rough = tracer.take(self._is_open), tracer.take(self._is_rough)
        if not is_open.any():
            return
        padded = tracer.distances(is_open, is_rough, box.grown(margin), REACH * size)
        distances = padded[margin:-margin, margin:-margin]
        stain = (REACH - distances / size) * (STAIN_OPACITY / 255 / 0.7)
        canvas.tint(STAIN, _to_opacity(stain, STAIN_OPACITY))
        if size >= SMALLEST_HATCHED:
            canvas.tint(INK, _hatching(padded, margin, box, size))
        canvas.tint(INK, _to_opacity(max(1, WALL_WIDTH * size) + 0.5 - distances))

        floor = Canvas.filled(box, FLOOR)

        def scatter(where: Flags, draw: Callable[[int], Sprite], variants: int) -> None:
            if shape.is_detailed:
                rows, cols = np.nonzero(where)
                rows, cols = rows + tracer.window.top, cols + tracer.window.left
                keys = hash_cells(rows, cols, "ink", variants)
                floor.blit_by_key(draw, keys, *shape.corners(rows, cols))

        # Grit lies all over a cave. Stones, which the even variants have, gather along its walls.
        is_cave, is_by_wall = is_rough & is_open, is_beside(tracer.grid, ~is_open)
        scatter(is_cave & is_by_wall, self._pebbles, PEBBLES)
        scatter(is_cave & ~is_by_wall, lambda variant: self._pebbles(variant | 1), PEBBLES)
        self._paint_liquids(floor, tracer, is_open, is_rough)
        scatter(is_open & ~self._where(tracer, self._pits), self._flagstone, FLAGSTONES)
        if (darkness := tracer.take(self.is_dark) * np.uint8(DARKNESS_OPACITY)).any():
            floor.tint(SHADOW, shape.rasterize(darkness, tracer.window, 0, box))
        shift = margin - max(1, round(SHADOW_WIDTH * size))
        behind = padded[shift : shift + box.height, shift : shift + box.width]
        floor.tint(SHADOW, _to_opacity((behind + 0.5) * (SHADOW_OPACITY / 255), SHADOW_OPACITY))
        furnish(floor)
        floor.pixels[..., 3] = _to_opacity(0.5 - distances)
        canvas.overlay(floor.pixels)

    def _paint_liquids(
        self, floor: Canvas, tracer: ContourTracer, is_open: Flags, is_rough: Flags
    ) -> None:
        size = self._shape.size
        is_natural = tracer.natural_banks(is_rough, tracer.take(self._is_walkway))
        for liquid, terrains in self._liquids.items():
            is_wet = self._where(tracer, terrains)
            if is_wet.any():
                is_wet = tracer.under_walls(is_wet, is_open)
                depths = tracer.distances(is_wet, is_natural, floor.box, size)
                floor.overlay(liquid.ramp(depths / size))

    def _where(self, tracer: ContourTracer, terrains: Iterable[str]) -> Flags:
        found = np.zeros(tracer.grid.shape, bool)
        for name in terrains:
            found |= tracer.take(self._board.masks(name))
        return found

    def _draw_flagstone(self, variant: int) -> Sprite:
        """Half of a cell's sides, with gaps as if drawn by hand. Its neighbors draw the rest."""
        shape, rng = self._shape, SpriteRng("flagstone", variant)
        pen, corners = shape.pen(), np.array(shape.outline)
        if variant % 4 == 0:
            pen.polygon(corners * 0.93, (*FAINT_INK, 11))
        for start, end in pairwise(corners[: len(corners) // 2 + 1]):
            shares = rng.uniform(0, 0.1), rng.uniform(0.9, 1)
            ends = [start + (end - start) * share for share in shares]
            pen.line(ends, max(0.7, 0.03 * shape.size), (*FAINT_INK, rng.between(80, 120)))
        if variant == 1:
            crack = np.cumsum(rng.jitters(0.11, 4, 2) + 0.07, axis=0) - 0.3
            pen.line(crack * shape.size, 0.025 * shape.size, (*FAINT_INK, 170))
        return pen.sprite()

    def _draw_pebbles(self, variant: int) -> Sprite:
        rng, sketch = SpriteRng("pebbles", variant), Sketch.on_cell(self._shape)
        for _ in range(3):
            sketch.pen.dot(rng.jitters(0.45, 2), 0.012, FAINT_INK)
        if variant % 2 == 0:
            for radius in (rng.uniform(0.1, 0.2), 0.07):
                sketch.stone(rng.jitters(0.28, 2), radius, rng)
        return sketch.pen.sprite()


def _to_opacity(coverage: Floats, most: int = 255) -> NDArray[np.uint8]:
    opacity: NDArray[np.uint8] = np.clip(coverage * 255, 0, most).astype(np.uint8)
    return opacity


def tile_over(texture: NDArray[Any], box: Box) -> NDArray[Any]:
    """A texture repeated over a box."""
    rows = texture.take(np.arange(box.top, box.bottom), axis=0, mode="wrap")
    return rows.take(np.arange(box.left, box.right), axis=1, mode="wrap")


@cache
def paper_texture() -> NDArray[np.uint8]:
    """RGBA. White noise, filtered so that broad stains are the strongest part of it."""
    grain = SpriteRng("paper").jitters(1, PAPER_SIDE, PAPER_SIDE)
    waves = np.hypot(np.fft.fftfreq(PAPER_SIDE)[:, None], np.fft.rfftfreq(PAPER_SIDE)) * PAPER_SIDE
    stains = np.fft.irfft2(np.fft.rfft2(grain) / (waves + 3) ** 1.3 * (waves > 0))
    return PAPER_RAMP(stains / stains.std() * 0.8 + grain * FIBERS)


def _hatching(distances: Floats, margin: int, box: Box, size: int) -> NDArray[np.uint8]:
    """The opacity of the hatching over a box. `distances` covers a margin around the box too."""
    ink, down, right, depth = (tile_over(part, box) for part in hatching_texture(size))
    rows, cols = np.ogrid[margin : margin + box.height, margin : margin + box.width]
    at_middle = distances.take((rows + down) * distances.shape[1] + cols + right)
    opacity: NDArray[np.uint8] = ink * (at_middle < depth)
    return opacity


class Hatching(NamedTuple):
    """Patches of parallel strokes, each at its own angle.

    For each pixel: its ink, the offset to its patch's middle, and how far from the floor that
    middle may lie. A patch is drawn whole or not at all, which gives the ragged edge.
    """

    ink: NDArray[np.uint8]
    down: NDArray[np.int16]
    right: NDArray[np.int16]
    depth: NDArray[np.float32]


@lru_cache(maxsize=2)
def hatching_texture(size: int) -> Hatching:
    rng, side = SpriteRng("hatching"), HATCH_CELLS * size
    pitch = side / PATCHES
    nudges = (0.5 + rng.jitters(0.35, 2, PATCHES, PATCHES)).astype(np.float32)
    places = np.arange(side, dtype=np.float32) + 0.5
    own = (places // pitch).astype(np.intp)
    nearest = np.full((side, side), np.inf, np.float32)
    down, right = np.zeros((2, side, side), np.float32)
    patch = np.zeros((side, side), np.int16)
    for row_step, col_step in np.ndindex(3, 3):
        rows, cols = own[:, None] + row_step - 1, own + col_step - 1
        nudge = nudges[:, rows % PATCHES, cols % PATCHES]
        dy, dx = (rows + nudge[0]) * pitch - places[:, None], (cols + nudge[1]) * pitch - places
        is_nearer = dx * dx + dy * dy < nearest
        number = rows % PATCHES * PATCHES + cols % PATCHES
        for kept, value in ((nearest, dx * dx + dy * dy), (down, dy), (right, dx), (patch, number)):
            np.copyto(kept, value, where=is_nearer)
    # Neighbors differ by about a third of a half turn, so that no two run together.
    rows, cols = np.indices((PATCHES, PATCHES))
    angles = ((cols + 2 * rows) * math.pi / 3 + rng.jitters(0.4, PATCHES, PATCHES)).ravel()
    across = (right * np.cos(angles)[patch] + down * np.sin(angles)[patch]) / (STROKE_GAP * size)
    off_stroke = np.abs(across - np.rint(across)) * STROKE_GAP * size
    width = STROKE_WIDTH * size
    ink = np.clip(width / 2 - off_stroke + 0.5, 0, min(1, width)) * HATCH_OPACITY
    depths = np.interp(rng.jitters(1, PATCHES**2), (-1, 1), HATCH_DEPTH) * size
    rows_down, cols_right = (np.rint(offset).astype(np.int16) for offset in (down, right))
    return Hatching(ink.astype(np.uint8), rows_down, cols_right, depths[patch].astype(np.float32))
