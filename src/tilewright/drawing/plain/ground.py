"""The map itself: floor, the wave's colors, the grid and terrain."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.drawing import flat
from tilewright.drawing.palette import PAPER, look_of
from tilewright.drawing.plain.shape import CellShape
from tilewright.drawing.plain.sprites import grid_sprite, terrain_sprite
from tilewright.drawing.scene import Scene
from tilewright.grid import Geometry, Window

# Terrain under a wave is faint, so that the wave's colors and numbers show through.
OPACITY_UNDER_WAVE = 0.35


def draw_ground(
    scene: Scene, shape: CellShape, size: tuple[int, int], corner: tuple[int, int]
) -> Image.Image:
    """A new picture of this size, with the map's top left at `corner`."""
    picture = Image.new("RGB", size, PAPER)
    colors = flat.ground_colors(scene.board)
    if not shape.is_detailed:
        flat.paint_terrain(colors, scene.board)
    flat.paint_wave(colors, scene)
    _fill_cells(picture, colors, shape.geometry, corner)
    if shape.is_detailed:
        lines = grid_sprite(shape)
        rows, cols = np.indices(scene.board.shape).reshape(2, -1)
        for place in shape.places(rows, cols, corner):
            lines.press(picture, *place)
        _draw_terrain(picture, scene, shape, corner)
    return picture


def _fill_cells(
    picture: Image.Image, colors: NDArray[np.uint8], geometry: Geometry, corner: tuple[int, int]
) -> None:
    """Give every pixel the color of the cell that owns it."""
    width, height = geometry.size
    bordered = np.empty((colors.shape[0] + 2, colors.shape[1] + 2, 3), np.uint8)
    bordered[:] = PAPER
    bordered[1:-1, 1:-1] = colors
    for band in Window(0, 0, height, width).bands():
        rows, cols = geometry.owners(np.arange(width), np.arange(band.top, band.bottom)[:, None])
        pixels = bordered.reshape(-1, 3).take((rows + 1) * bordered.shape[1] + cols + 1, axis=0)
        picture.paste(Image.fromarray(pixels), (corner[0], corner[1] + band.top))


def _draw_terrain(
    picture: Image.Image, scene: Scene, shape: CellShape, corner: tuple[int, int]
) -> None:
    board = scene.board
    is_under_wave = np.zeros(board.shape, bool) if scene.wave is None else scene.wave.labels >= 0
    layers = board.layers()
    # Sides last, so that a neighbor's wall cannot hide them.
    for name in sorted(layers, key=lambda name: board.terrains[name].kind == "side"):
        terrain, masks = board.terrains[name], layers[name]
        if look_of(name).solid:  # one sprite serves every mask
            masks = np.minimum(masks, 1)
        for faint in (True, False):
            rows, cols = np.nonzero((masks != 0) & (is_under_wave == faint))
            cell_masks = masks[rows, cols]
            for mask in np.unique(cell_masks).tolist():
                sprite = terrain_sprite(shape, terrain, mask, lettered=not faint)
                if faint and terrain.kind != "side":
                    sprite = sprite.faded(OPACITY_UNDER_WAVE)
                chosen = cell_masks == mask
                for place in shape.places(rows[chosen], cols[chosen], corner):
                    sprite.press(picture, *place)
