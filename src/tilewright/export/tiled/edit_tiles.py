"""Adds the layer of edits to a map, with a tile for each kind of cell in it."""

import io
import math

import numpy as np
from PIL import Image

from tilewright.board import Board
from tilewright.board.difference import BY_NEIGHBORS, TerrainDifference
from tilewright.drawing.canvas import Box, Canvas, fade
from tilewright.drawing.plain import terrain_sprite
from tilewright.drawing.shape import CellShape
from tilewright.errors import InputError
from tilewright.export.options import ExportOptions
from tilewright.export.tiled.map_editor import MapEditor
from tilewright.export.tiled.own_map import tilesets_folder
from tilewright.grid import Geometry
from tilewright.io.tiled import edit_layer
from tilewright.io.tiled.document import Document
from tilewright.io.tiled.objects import properties
from tilewright.scene.palette import FLOOR

PICTURE_NAME = "edits.png"
# The map's own art shows faintly through the floor of a tile.
FLOOR_OPACITY = 0.8
LARGEST_TILE, MOST_TILES = 256, 2**12


def add_layer_of_edits(
    editor: MapEditor, board: Board, terrain: TerrainDifference, options: ExportOptions
) -> None:
    cells, masks = terrain
    # The last plane is blank, so that there is one even if no terrain is left.
    stacked = np.stack([plane[cells] for plane in (*masks.values(), np.zeros(board.shape, int))], 1)
    rows, which = np.unique(stacked, axis=0, return_inverse=True)
    if len(rows) > MOST_TILES:
        raise InputError(
            f"The edits make {len(rows):,} kinds of cell, and up to {MOST_TILES:,} can be added to "
            "a Tiled map. Save the board as .twmap, which keeps the map too."
        )
    kinds = [
        {n: mask for n, mask in zip(masks, row, strict=False) if mask} for row in rows.tolist()
    ]
    tiles = [_tile(editor.document, board, kind) for kind in kinds]
    (width, height), columns = tiles[0].size, math.isqrt(len(tiles) - 1) + 1
    sheet = Image.new("RGBA", (columns * width, math.ceil(len(tiles) / columns) * height))
    for number, tile in enumerate(tiles):
        sheet.paste(tile, (number % columns * width, number // columns * height))
    sheet.save(png := io.BytesIO(), "PNG")
    path = options.companions.add(tilesets_folder(options.path) / PICTURE_NAME, png.getvalue())
    flag = properties(**{edit_layer.FLAG: True})
    tileset = {
        **{
            "firstgid": 1,
            "name": edit_layer.LAYER_NAME,
            "image": f"{path.parent.name}/{path.name}",
        },
        **{"tilewidth": width, "tileheight": height, "margin": 0, "spacing": 0},
        **{"tilecount": columns * (sheet.height // height), "columns": columns},
        **{"imagewidth": sheet.width, "imageheight": sheet.height, "properties": flag},
        "tiles": [
            {
                "id": number,
                "properties": properties(**{edit_layer.TERRAIN: edit_layer.in_words(kind)}),
            }
            for number, kind in enumerate(kinds)
        ],
    }
    gids = np.zeros(board.shape, np.uint32)
    gids[cells] = which.ravel() + 1 + editor.add_tilesets([tileset])
    editor.add_tile_layer({"name": edit_layer.LAYER_NAME, "properties": flag}, gids)


def _tile(document: Document, board: Board, terrain: dict[str, int]) -> Image.Image:
    """In the plain style, on the map's own shape of cell."""
    own = document.lattice.geometry
    shrink = math.ceil(max(own.width, own.height) / LARGEST_TILE)
    sizes = (max(1, length // shrink) for length in (own.width, own.height, own.pitch))
    shape = CellShape(Geometry(board.grid, *sizes))
    canvas, pen = Canvas.blank(Box(0, 0, shape.geometry.width, shape.geometry.height)), shape.pen()
    pen.polygon(shape.outline, FLOOR)
    canvas.blit(fade(pen.sprite(), FLOOR_OPACITY), 0, 0)
    for name, mask in terrain.items():
        shown = board.grid.center_mask - 1 if mask == BY_NEIGHBORS else mask
        canvas.blit(terrain_sprite(shape, board.terrains[name], shown, lettered=True), 0, 0)
    if not document.lattice.is_isometric:
        return canvas.image()
    diamond = canvas.image().rotate(-45, Image.Resampling.BILINEAR, expand=True)
    return diamond.resize((max(1, int(document.facts["tilewidth"]) // shrink), canvas.box.height))
