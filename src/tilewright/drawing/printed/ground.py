"""The outlines and the grid of a map: which regions it has, and how each is traced."""

from functools import cached_property

import numpy as np

from tilewright.board import Board, Terrain, markers
from tilewright.board.queries import has_tag, has_terrain, is_true
from tilewright.drawing.canvas import Canvas, Sprite
from tilewright.drawing.printed import regions
from tilewright.drawing.printed.layers import COAST, POOL, Look, Shore
from tilewright.drawing.printed.pens import BLACK, HAIR, WHITE, Pens
from tilewright.drawing.printed.regions import CoastTracer, Surroundings
from tilewright.grid import Flags, Window
from tilewright.scene import flat

# Painted a block at a time, so that the arrays of distances stay in the processor's cache.
BLOCK = 384
# Shares of a cell.
GRID_DOT, GRID_GAP = 0.019, 0.1
SMALLEST_GRID_GAP = 3.5  # hairlines
CORNER_TICK = 0.075


def wall_cells(board: Board, looks: dict[Terrain, Look]) -> Flags:
    """With the cells whose own entry cost blocks them."""
    is_wall = has_terrain(board, lambda terrain: looks[terrain].is_wall)
    if (costs := flat.own_costs(board)) is not None:
        is_wall |= ~(np.isfinite(costs) & (costs > 0))
    return is_wall


class GroundPainter:
    def __init__(
        self, board: Board, looks: dict[Terrain, Look], pens: Pens, *, is_dungeon: bool
    ) -> None:
        self._board, self._pens, self._is_dungeon = board, pens, is_dungeon
        self.is_wall = wall_cells(board, looks)
        self._is_rough, self._is_walkway = is_true(board, markers.ROUGH), has_tag(board, "corridor")
        # All water has one shore, and so has each other liquid. A bare terrain has its own.
        shared: dict[tuple[Shore, str], list[str]] = {}
        for terrain, (_, shore, *_) in looks.items():
            if shore is not None:
                shore = COAST if shore == POOL and not is_dungeon else shore
                key = (shore, "" if shore.is_opaque else terrain.name)
                shared.setdefault(key, []).append(terrain.name)
        self._regions = [(shore, names) for (shore, _), names in shared.items()]
        self.is_wet = has_terrain(board, lambda terrain: looks[terrain].shore == POOL)
        self.is_gap = has_terrain(
            board, lambda terrain: (shore := looks[terrain].shore) and shore.is_opaque
        )

    def _blocks(self, canvas: Canvas) -> list[Canvas]:
        side = max(BLOCK, 6 * self._pens.shape.size)
        return [canvas.part(block) for block in canvas.box.blocks(side)]

    def paint_shores(self, canvas: Canvas) -> None:
        for block in self._blocks(canvas):
            for shore, names in self._regions:
                self._paint_shore(block, shore, names)

    def _paint_shore(self, canvas: Canvas, shore: Shore, names: list[str]) -> None:
        pens, reach = self._pens, regions.shore_reach(self._pens, shore)
        tracer = (Surroundings if self._is_dungeon else CoastTracer)(pens.shape, canvas.box, reach)
        is_inside = np.any([tracer.values(self._board.masks(name)) for name in names], axis=0)
        near = is_inside[tracer.without_margin]
        if not near.any():
            return
        if near.all() and not shore.stipple_depth:
            if shore.is_opaque:
                canvas.fill(WHITE)
            return
        if self._is_dungeon:
            is_pool, is_natural = self._pool(tracer, is_inside)
            depths = -tracer.distances(is_pool, is_natural, canvas.box, reach)
        else:
            # A traced region swells a little, and the land needs that room for its scenery.
            depths = tracer.distances(~is_inside, np.ones_like(is_inside), canvas.box, reach)
        regions.paint_shore(canvas, pens, shore, depths)

    def _pool(self, tracer: Surroundings, is_wet: Flags) -> tuple[Flags, Flags]:
        planes = (self.is_wall, self._is_rough, self._is_walkway)
        is_wall, is_rough, is_walkway = map(tracer.values, planes)
        return tracer.under_walls(is_wet, ~is_wall), tracer.natural_banks(is_rough, is_walkway)

    def paint_walls(self, canvas: Canvas) -> None:
        """They cut off whatever has been painted where they lie."""
        paint = regions.paint_rock if self._is_dungeon else regions.paint_blocks
        for block in self._blocks(canvas):
            tracer = Surroundings(self._pens.shape, block.box, regions.rock_reach(self._pens))
            is_wall = tracer.values(self.is_wall)
            near = is_wall[tracer.without_margin]
            if self._is_dungeon and near.all():
                block.fill(WHITE)
            elif near.any():
                paint(block, self._pens, tracer, ~is_wall, tracer.values(self._is_rough))

    def paint_grid(self, canvas: Canvas, window: Window) -> None:
        """Over water and pits only the cells' corners show, which leaves their patterns clear."""
        shape, is_gap = self._pens.shape, self.is_gap[window.slices]
        canvas.blit(self._corner_ticks, *shape.corners_where(is_gap, window))
        # A cave's rounded walls uncover a little of the cells beside it, which need no lines.
        is_floor = ~is_gap & ~self.is_wall[window.slices]
        canvas.blit(self._dotted_outline, *shape.corners_where(is_floor, window))

    @cached_property
    def _edges(self) -> list[tuple[np.ndarray, np.ndarray]]:
        corners = np.array(self._pens.shape.outline) / self._pens.shape.size
        return list(zip(corners, np.roll(corners, -1, axis=0), strict=True))

    @cached_property
    def _dotted_outline(self) -> Sprite:
        """Dots look like a fine gray line, yet need no gray."""
        sketch, pens = self._pens.on_cell(), self._pens
        gap = max(GRID_GAP, SMALLEST_GRID_GAP * pens.hairline / pens.shape.size)
        for start, end in self._edges:
            count = max(2, round(float(np.hypot(*self._edges[0][0] - self._edges[0][1])) / gap))
            for point in np.linspace(start, end, count, endpoint=False):
                sketch.disc(point, GRID_DOT, BLACK, rim=0)
        return sketch.pen.sprite()

    @cached_property
    def _corner_ticks(self) -> Sprite:
        sketch = self._pens.on_cell()
        for start, end in self._edges:
            step = (end - start) / np.hypot(*end - start) * CORNER_TICK
            sketch.line(start, start + step, width=0.8 * HAIR)
            sketch.line(end, end - step, width=0.8 * HAIR)
        return sketch.pen.sprite()
