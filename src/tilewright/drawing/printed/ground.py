"""The outlines and the grid of a map: which regions it has, and how each is traced."""

import math
from functools import cached_property

import numpy as np

from tilewright.board import Board, Terrain, markers
from tilewright.board.excerpt import Excerpt
from tilewright.board.queries import has_tag, has_terrain, is_true
from tilewright.drawing.canvas import Canvas, Sprite
from tilewright.drawing.ink.contours import SWELL, Points
from tilewright.drawing.printed import outlines
from tilewright.drawing.printed.layers import COAST, POOL, Look, Shore
from tilewright.drawing.printed.outlines import CoastTracer, EdgeRepeatingTracer
from tilewright.drawing.printed.pens import Pens
from tilewright.grid import Flags, Window
from tilewright.scene import flat
from tilewright.scene.palette import WHITE

# Painted a block at a time, so that the arrays of distances stay in the processor's cache.
BLOCK = 384
# The grid's dots are this many hairlines wide. They lie this share of a cell apart, or if that is
# more, this many of their own widths.
DOT_WIDTH, DOT_GAP, LEAST_DOT_GAP = 1.15, 0.12, 2.8
FINEST_DOT = 0.024  # of a cell


def wall_cells(board: Board, looks: dict[Terrain, Look]) -> Flags:
    """With the cells whose own entry cost blocks them."""
    is_wall = has_terrain(board, lambda terrain: looks[terrain].is_wall)
    if (costs := flat.own_costs(board)) is not None:
        is_wall |= ~(np.isfinite(costs) & (costs > 0))
    return is_wall


class GroundPainter:
    def __init__(
        self, part: Excerpt, looks: dict[Terrain, Look], pens: Pens, *, is_dungeon: bool
    ) -> None:
        self._board, self._pens, self._is_dungeon = part.source, pens, is_dungeon
        self.is_wall = part.plane(wall_cells, looks)
        self._is_rough = part.plane(is_true, markers.ROUGH)
        self._is_walkway = part.plane(has_tag, "corridor")
        # All water has one shore, and so has each other liquid. A bare terrain has its own.
        shared: dict[tuple[Shore, str], list[str]] = {}
        for terrain, (_, shore, *_) in looks.items():
            if shore is not None:
                shore = COAST if shore == POOL and not is_dungeon else shore
                key = (shore, "" if shore.is_opaque else terrain.name)
                shared.setdefault(key, []).append(terrain.name)
        self._regions = [(shore, names) for (shore, _), names in shared.items()]
        self.is_wet = part.plane(has_terrain, lambda terrain: looks[terrain].shore == POOL)
        self.is_gap = part.plane(
            has_terrain, lambda terrain: (shore := looks[terrain].shore) and shore.is_opaque
        )

    def _blocks(self, canvas: Canvas) -> list[Canvas]:
        side = max(BLOCK, 6 * self._pens.shape.size)
        return [canvas.part(block) for block in canvas.box.blocks(side)]

    def paint_shores(self, canvas: Canvas) -> None:
        for block in self._blocks(canvas):
            for shore, names in self._regions:
                self._paint_shore(block, shore, names)

    def _paint_shore(self, canvas: Canvas, shore: Shore, names: list[str]) -> None:
        pens, reach = self._pens, outlines.shore_reach(self._pens, shore)
        is_hex_coast = shore == COAST and pens.shape.geometry.grid.is_hex
        tracer = (CoastTracer if is_hex_coast else EdgeRepeatingTracer)(
            pens.shape, canvas.box, reach
        )
        is_inside = np.any([tracer.values(self._board.masks(name)) for name in names], axis=0)
        near = is_inside[tracer.without_margin]
        if not near.any():
            return
        if near.all() and not shore.stipple_depth:
            if shore.is_opaque:
                canvas.fill(WHITE)
            return
        if shore == COAST:
            # A traced region swells a little, and the land needs that room for its scenery.
            depths = tracer.distances(~is_inside, np.ones_like(is_inside), canvas.box, reach)
        else:
            planes = (self.is_wall, self._is_rough, self._is_walkway)
            is_wall, is_rough, is_walkway = map(tracer.values, planes)
            is_pool = tracer.under_walls(is_inside, ~is_wall)
            is_natural = tracer.natural_banks(is_rough, is_walkway)
            depths = -tracer.distances(is_pool, is_natural, canvas.box, reach)
            if not shore.is_opaque:  # or the borders of two neighbors would cross
                depths -= SWELL * pens.shape.size
        outlines.paint_shore(canvas, pens, shore, depths)

    def paint_walls(self, canvas: Canvas) -> None:
        """They cut off whatever has been painted where they lie."""
        paint = outlines.paint_rock if self._is_dungeon else outlines.paint_blocks
        for block in self._blocks(canvas):
            tracer = EdgeRepeatingTracer(
                self._pens.shape, block.box, outlines.rock_reach(self._pens)
            )
            is_wall = tracer.values(self.is_wall)
            near = is_wall[tracer.without_margin]
            if self._is_dungeon and near.all():
                block.fill(WHITE)
            elif near.any():
                paint(block, self._pens, tracer, ~is_wall, tracer.values(self._is_rough))

    def paint_grid(self, canvas: Canvas, window: Window) -> None:
        """Over water and pits only the cells' corners show, which leaves their patterns clear."""
        shape, is_gap = self._pens.shape, self.is_gap[window.slices]
        corners, outline = self._dots
        canvas.blit(corners, *shape.corners_where(is_gap, window))
        # A cave's rounded walls uncover a little of the cells beside it, which need no lines.
        is_floor = ~is_gap & ~self.is_wall[window.slices]
        canvas.blit(outline, *shape.corners_where(is_floor, window))

    @cached_property
    def _dots(self) -> tuple[Sprite, Sprite]:
        """Those at a cell's corners, and those all around it."""
        shape, corners = self._pens.shape, np.array(self._pens.shape.geometry.sprite_outline)
        width = math.ceil(DOT_WIDTH * self._pens.pixels(FINEST_DOT) - 0.2)
        gap = max(DOT_GAP * shape.size, LEAST_DOT_GAP * width)
        count = max(2, round(math.dist(corners[0], corners[1]) / gap))
        around = np.linspace(corners, np.roll(corners, -1, axis=0), count, endpoint=False)
        return _dotted(corners, width), _dotted(around.reshape(-1, 2), width)


def _dotted(points: Points, width: int) -> Sprite:
    """Dots look like a fine gray line, yet need no gray.

    They are whole pixels, so that two cells put the same ones on the side that they share.
    """
    corners = np.floor(points + width / 2 + 0.501).astype(np.intp)
    pixels = np.zeros((*(corners.max(axis=0)[::-1] + width), 4), np.uint8)
    offsets = np.arange(width) - (width - 1) / 2
    dot = (np.hypot(offsets, offsets[:, None]) < width / 2 + 0.1) * 255
    for x, y in corners.tolist():
        pixels[y : y + width, x : x + width, 3] = dot
    return Sprite(pixels, -width, -width)
