"""The map itself: floor, the wave's colors, the grid and terrain."""

from functools import cache, cached_property

import numpy as np

from tilewright.drawing import flat
from tilewright.drawing.canvas import Box, Canvas, Sprite, faded
from tilewright.drawing.plain.sprites import grid_sprite, terrain_sprite
from tilewright.drawing.shape import CellShape
from tilewright.grid import Window
from tilewright.scene import Scene
from tilewright.scene.palette import PAPER

# Terrain under a wave or a field is faint, so that their colors and numbers show through.
OPACITY_UNDER_HEAT = 0.5


class Ground:
    def __init__(self, scene: Scene, shape: CellShape) -> None:
        self._scene = scene
        self._shape = shape
        self._colors = flat.ground_colors(scene.board)
        if not shape.is_detailed:
            flat.paint_terrain(self._colors, scene.board)
        flat.paint_heat(self._colors, scene)
        self._sprite = cache(self._terrain_sprite)

    @cached_property
    def _grid_lines(self) -> Sprite:
        return grid_sprite(self._shape)

    def paint(self, canvas: Canvas) -> None:
        shape = self._shape
        window = shape.cells_under(canvas.box, shape.size)
        if not window.area:
            return
        floor = canvas.part(Box(0, 0, *shape.geometry.size))
        floor.pixels[..., :3] = shape.spread(self._colors[window.slices], window, PAPER, floor.box)
        if shape.is_detailed:
            canvas.press(self._grid_lines, *shape.corners(*np.mgrid[window.slices]))
            self._paint_terrain(canvas, window)

    def _paint_terrain(self, canvas: Canvas, window: Window) -> None:
        board, heat = self._scene.board, self._scene.heat
        is_under_heat = np.False_ if heat is None else heat.levels[window.slices] >= 0
        layers = board.layers(window)
        # Sides last, so that a neighbor's wall cannot hide them.
        for name in sorted(layers, key=lambda name: board.terrains[name].kind == "side"):
            # One sprite serves every mask of a solid terrain.
            masks = (
                np.minimum(layers[name], 1)
                if "solid" in board.terrains[name].tags
                else layers[name]
            )
            for faint in (True, False):
                chosen = (masks != 0) & (is_under_heat == faint)
                distinct, which = np.unique(masks[chosen], return_inverse=True)
                sprites = [self._sprite(name, mask, faint) for mask in distinct.tolist()]
                canvas.press_each(sprites, which, *self._shape.corners_where(chosen, window))

    def _terrain_sprite(self, name: str, mask: int, faint: bool) -> Sprite:
        terrain = self._scene.board.terrains[name]
        sprite = terrain_sprite(self._shape, terrain, mask, lettered=not faint)
        return faded(sprite, OPACITY_UNDER_HEAT) if faint and terrain.kind != "side" else sprite
