"""Adds the layer of edits to a map, with a tile for each kind of cell in it."""

import io
import math

import numpy as np
from PIL import Image

from tilewright.board import Board
from tilewright.board.difference import TerrainDifference
from tilewright.drawing.tiles import edited_cell
from tilewright.errors import InputError
from tilewright.export.options import ExportOptions
from tilewright.export.tiled import elements
from tilewright.export.tiled.map_editor import MapEditor
from tilewright.export.tiled.new_map import tilesets_folder
from tilewright.io.tiled.document import TiledMap
from tilewright.io.tiled.edit_layer import (
    FLAG_PROPERTY,
    LAYER_NAME,
    TERRAIN_PROPERTY,
    format_terrain,
)

PICTURE_NAME = "edits.png"
MAX_TILES = 2**12


def add_edit_layer(
    editor: MapEditor, board: Board, terrain: TerrainDifference, options: ExportOptions
) -> None:
    cells, masks = terrain
    # The last plane is blank, so that there is one even if no terrain is left.
    stacked = np.stack([plane[cells] for plane in (*masks.values(), np.zeros(board.shape, int))], 1)
    rows, tile_ids = np.unique(stacked, axis=0, return_inverse=True)
    if len(rows) > MAX_TILES:
        raise InputError(
            f"The edits make {len(rows):,} kinds of cell, and up to {MAX_TILES:,} can be added to "
            "a Tiled map. Save the board as .twmap, which keeps the map too."
        )
    kinds = [
        {name: mask for name, mask in zip(masks, row, strict=False) if mask}
        for row in rows.tolist()
    ]
    tiles = [_draw_tile(editor.document, board, kind) for kind in kinds]
    (width, height), columns = tiles[0].size, math.isqrt(len(tiles) - 1) + 1
    sheet_rows = math.ceil(len(tiles) / columns)
    sheet = Image.new("RGBA", (columns * width, sheet_rows * height))
    for tile_id, tile in enumerate(tiles):
        sheet.paste(tile, (tile_id % columns * width, tile_id // columns * height))
    sheet.save(png := io.BytesIO(), "PNG")
    path = options.companions.add(tilesets_folder(options.path) / PICTURE_NAME, png.getvalue())
    flag = elements.properties({FLAG_PROPERTY: True})
    tileset = {
        "firstgid": 1,
        "name": LAYER_NAME,
        "image": f"{path.parent.name}/{path.name}",
        **elements.tileset_layout((width, height), sheet_rows, columns),
        "properties": flag,
        "tiles": [
            {"id": tile_id, "properties": elements.properties({TERRAIN_PROPERTY: text})}
            for tile_id, text in enumerate(map(format_terrain, kinds))
        ],
    }
    gids = np.zeros(board.shape, np.uint32)
    gids[cells] = tile_ids.ravel() + 1 + editor.add_tilesets([tileset])
    editor.add_tile_layer({"name": LAYER_NAME, "properties": flag}, gids)


def _draw_tile(document: TiledMap, board: Board, terrain: dict[str, int]) -> Image.Image:
    geometry = document.projection.geometry
    image = edited_cell(geometry, board, terrain)
    if not document.projection.is_isometric:
        return image
    width = max(1, document.data.tilewidth * image.height // geometry.height)
    return image.rotate(-45, Image.Resampling.BILINEAR, expand=True).resize((width, image.height))
