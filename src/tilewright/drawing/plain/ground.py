"""The map itself: floor, the wave's colors, the grid and terrain."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.drawing import flat
from tilewright.drawing.palette import PAPER, Color, look_of
from tilewright.drawing.plain.shape import CellShape
from tilewright.drawing.plain.sprites import grid_sprite, terrain_sprite
from tilewright.drawing.scene import Scene
from tilewright.grid import Geometry, Window

# Terrain under a wave or a field is faint, so that their colors and numbers show through.
OPACITY_UNDER_HEAT = 0.5


def draw_ground(
    scene: Scene, shape: CellShape, size: tuple[int, int], corner: tuple[int, int]
) -> Image.Image:
    """A new picture of this size, with the map's top left at `corner`."""
    picture = Image.new("RGB", size, PAPER)
    colors = flat.ground_colors(scene.board)
    if not shape.is_detailed:
        flat.paint_terrain(colors, scene.board)
    flat.paint_heat(colors, scene)
    for pixels, place in pixels_of(colors, PAPER, shape.geometry, corner):
        picture.paste(pixels, place)
    if shape.is_detailed:
        lines = grid_sprite(shape)
        rows, cols = np.indices(scene.board.shape).reshape(2, -1)
        for place in shape.places(rows, cols, corner):
            lines.press(picture, *place)
        _draw_terrain(picture, scene, shape, corner)
    return picture


def pixels_of(
    values: NDArray[np.uint8], outside: int | Color, geometry: Geometry, corner: tuple[int, int]
) -> Iterator[tuple[Image.Image, tuple[int, int]]]:
    """Strips in which each pixel has the color or gray of its cell, and where each strip goes."""
    width, height = geometry.size
    rows, cols, *channels = values.shape
    bordered = np.full((rows + 2, cols + 2, *channels), outside, np.uint8)
    bordered[1:-1, 1:-1] = values
    for band in Window(0, 0, height, width).bands():
        row, col = geometry.owners(np.arange(width), np.arange(band.top, band.bottom)[:, None])
        pixels = bordered.reshape(-1, *channels).take((row + 1) * (cols + 2) + col + 1, axis=0)
        yield Image.fromarray(pixels), (corner[0], corner[1] + band.top)


def _draw_terrain(
    picture: Image.Image, scene: Scene, shape: CellShape, corner: tuple[int, int]
) -> None:
    board = scene.board
    is_under_heat = np.zeros(board.shape, bool) if scene.heat is None else scene.heat.levels >= 0
    layers = board.layers()
    # Sides last, so that a neighbor's wall cannot hide them.
    for name in sorted(layers, key=lambda name: board.terrains[name].kind == "side"):
        terrain, masks = board.terrains[name], layers[name]
        if look_of(name).solid:  # one sprite serves every mask
            masks = np.minimum(masks, 1)
        for faint in (True, False):
            rows, cols = np.nonzero((masks != 0) & (is_under_heat == faint))
            cell_masks = masks[rows, cols]
            for mask in np.unique(cell_masks).tolist():
                sprite = terrain_sprite(shape, terrain, mask, lettered=not faint)
                if faint and terrain.kind != "side":
                    sprite = sprite.faded(OPACITY_UNDER_HEAT)
                chosen = cell_masks == mask
                for place in shape.places(rows[chosen], cols[chosen], corner):
                    sprite.press(picture, *place)
