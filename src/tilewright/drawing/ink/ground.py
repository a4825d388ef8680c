"""Rock, walls, floors and lakes, painted from each pixel's distance to their borders."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.markers import DARK, ROUGH
from tilewright.drawing.canvas import Box, Canvas, Sprite
from tilewright.drawing.ink import colors, textures
from tilewright.drawing.ink.contents import is_true
from tilewright.drawing.ink.contours import ContourTracer, Flags
from tilewright.drawing.ink.sketch import Sketch
from tilewright.drawing.procedural import ColorRamp, Floats, SpriteRng, hash_cells
from tilewright.drawing.shape import CellShape
from tilewright.scene.palette import rgb

Distances = NDArray[np.float32]

# Shares of a cell.
WALL_WIDTH, SHADOW_WIDTH = 0.18, 0.16
REACH, HATCH_MARGIN = 1.05, 0.5
SMALLEST_HATCHED = 14  # pixels
STAIN, STAIN_OPACITY = rgb("#CDBC98"), 150
SHADOW, SHADOW_OPACITY = rgb("#5A4A38"), 46
GLOOM = 56
FLAGSTONES, PEBBLES = 12, 16


def _ringed(*stops: tuple[float, str], rim: str) -> ColorRamp:
    """By the distance outside a shore, in cells."""
    return ColorRamp(*stops, (-0.045, stops[-1][1]), (-0.02, rim), (0.02, rim), (0.045, rim, 0))


# In painting order. Shallows lie under all water, as its shore.
LIQUIDS = {
    "shallows": _ringed(
        (-1, "#A5CDD0"),
        (-0.34, "#B2D5D5"),
        (-0.31, "#7FAEB5"),
        (-0.28, "#B6D8D7"),
        (-0.1, "#CFE5E0"),
        rim="#2F5560",
    ),
    "water": ColorRamp(
        (-1, "#7FB3C0"), (-0.2, "#8BBCC6"), (-0.03, "#97C4CB"), (0, "#5C909C"), (0.04, "#5C909C", 0)
    ),
    "lava": _ringed((-1, "#F6C453"), (-0.5, "#EE9440"), (-0.15, "#D9622F"), rim="#3A2420"),
    "chasm": _ringed((-1, "#3A322C"), (-0.5, "#5C5042"), (-0.1, "#A3937A"), rim="#2A2420"),
}


class Ground:
    def __init__(self, board: Board, shape: CellShape) -> None:
        self._board = board
        self._shape = shape
        self._is_open = board.masks("wall") == 0
        self._is_rough = is_true(board, ROUGH)
        self.is_dark = is_true(board, DARK)
        self._flagstone = cache(self._draw_flagstone)
        self._pebbles = cache(self._draw_pebbles)

    def paint(self, canvas: Canvas, furnish: Callable[[Canvas], None]) -> None:
        """`furnish` paints what stands on the floor, and so is cut off by the walls."""
        size, box = self._shape.size, canvas.box
        margin = round(HATCH_MARGIN * size) + 2
        tracer = ContourTracer(self._shape, box, margin + round(REACH * size))
        is_open, is_rough = tracer.take(self._is_open), tracer.take(self._is_rough)
        if not is_open.any():
            return
        wide = tracer.distances(is_open, is_rough, box.grown(margin), REACH * size)
        distances = wide[margin:-margin, margin:-margin]
        canvas.tint(
            STAIN, _bytes((REACH - distances / size) * (STAIN_OPACITY / 255 / 0.7), STAIN_OPACITY)
        )
        if size >= SMALLEST_HATCHED:
            canvas.tint(colors.INK, self._hatching(wide, margin, box))
        canvas.tint(colors.INK, _bytes(max(1, WALL_WIDTH * size) + 0.5 - distances))

        floor = Canvas.filled(box, colors.FLOOR)
        self._strew(floor, tracer, is_open, is_rough)
        self._flood(floor, tracer, is_open, is_rough)
        self._pave(floor, tracer, is_open)
        if (is_dark := tracer.take(self.is_dark)).any():
            floor.tint(
                SHADOW, self._shape.rasterize(is_dark * np.uint8(GLOOM), tracer.window, 0, box)
            )
        shift = margin - max(1, round(SHADOW_WIDTH * size))
        behind = wide[shift : shift + box.height, shift : shift + box.width]
        floor.tint(SHADOW, _bytes((behind + 0.5) * (SHADOW_OPACITY / 255), SHADOW_OPACITY))
        furnish(floor)
        floor.pixels[..., 3] = _bytes(0.5 - distances)
        canvas.blit(Sprite(floor.pixels, 0, 0), box.left, box.top)

    def _hatching(self, wide: Distances, margin: int, box: Box) -> NDArray[np.uint8]:
        ink, down, right, depth = (
            textures.repeated(part, box) for part in textures.hatching(self._shape.size)
        )
        rows, cols = np.ogrid[margin : margin + box.height, margin : margin + box.width]
        hatched: NDArray[np.uint8] = ink * (
            wide.take((rows + down) * wide.shape[1] + cols + right) < depth
        )
        return hatched

    def _flood(self, floor: Canvas, tracer: ContourTracer, is_open: Flags, is_rough: Flags) -> None:
        size = self._shape.size
        # A canal between walkways keeps its straight banks.
        is_natural = ~tracer.is_beside(tracer.take(self._board.masks("corridor")), corners=True)
        is_natural |= tracer.is_beside(is_rough, corners=True)
        for liquid, coat in LIQUIDS.items():
            terrains = (liquid, "water") if liquid == "shallows" else (liquid,)
            is_wet = np.any([tracer.take(self._board.masks(name)) for name in terrains], axis=0)
            if is_wet.any():
                # It runs on under the walls, so that no shore shows along them.
                is_under = ~is_open & tracer.is_beside(is_wet, corners=True)
                is_wet |= is_under & ~tracer.is_beside(is_open & ~is_wet)
                depths = tracer.distances(is_wet, is_natural, floor.box, size)
                floor.blit(Sprite(coat(depths / size), 0, 0), floor.box.left, floor.box.top)

    def _press(
        self,
        floor: Canvas,
        tracer: ContourTracer,
        where: Flags,
        draw: Callable[[int], Sprite],
        count: int,
    ) -> None:
        if self._shape.is_detailed:
            rows, cols = np.nonzero(where)
            rows, cols = rows + tracer.window.top, cols + tracer.window.left
            floor.blit_by_key(
                draw, hash_cells(rows, cols, "ink", count), *self._shape.corners(rows, cols)
            )

    def _pave(self, floor: Canvas, tracer: ContourTracer, is_open: Flags) -> None:
        is_pit = tracer.take(self._board.masks("chasm")) | tracer.take(self._board.masks("lava"))
        self._press(floor, tracer, is_open & ~is_pit, self._flagstone, FLAGSTONES)

    def _strew(self, floor: Canvas, tracer: ContourTracer, is_open: Flags, is_rough: Flags) -> None:
        """Grit lies all over a cave, and stones gather along its walls."""
        is_bare = is_rough & is_open
        is_by_wall = tracer.is_beside(~is_open)
        self._press(floor, tracer, is_bare & is_by_wall, self._pebbles, PEBBLES)
        self._press(
            floor, tracer, is_bare & ~is_by_wall, lambda lot: self._pebbles(lot | 1), PEBBLES
        )

    def _draw_flagstone(self, variant: int) -> Sprite:
        """Half of a cell's sides, with gaps as a pen leaves them. Its neighbors draw the rest."""
        shape, rng = self._shape, SpriteRng("flagstone", variant)
        pen, corners = shape.pen(), np.array(shape.outline)
        if variant % 4 == 0:
            pen.polygon(corners * 0.93, (*colors.FAINT_INK, 11))
        for start, end in pairwise(corners[: len(corners) // 2 + 1]):
            ends = [
                start + (end - start) * share
                for share in (rng.uniform(0, 0.1), rng.uniform(0.9, 1))
            ]
            pen.line(ends, max(0.7, 0.03 * shape.size), (*colors.FAINT_INK, rng.between(80, 120)))
        if variant == 1:
            crack = np.cumsum(rng.jitters(0.11, 4, 2) + 0.07, axis=0) - 0.3
            pen.line(crack * shape.size, 0.025 * shape.size, (*colors.FAINT_INK, 170))
        return pen.sprite()

    def _draw_pebbles(self, variant: int) -> Sprite:
        rng, sketch = SpriteRng("pebbles", variant), Sketch.on_cell(self._shape)
        for _ in range(3):
            sketch.pen.dot(rng.jitters(0.45, 2), 0.012, colors.FAINT_INK)
        if variant % 2 == 0:
            for radius in (rng.uniform(0.1, 0.2), 0.07):
                sketch.stone(rng.jitters(0.28, 2), radius, rng)
        return sketch.pen.sprite()


def _bytes(coverage: Floats, most: int = 255) -> NDArray[np.uint8]:
    opacity: NDArray[np.uint8] = np.clip(coverage * 255, 0, most).astype(np.uint8)
    return opacity
