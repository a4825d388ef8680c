"""A map of squares as tiles in the ink style, with a wall set for Tiled's terrain brush."""

from functools import partial

import numpy as np

from tilewright.board import Board
from tilewright.board.areas import area_masks
from tilewright.drawing.canvas import Box, Sprite, crop
from tilewright.drawing.ink import LARGEST_PAINTED, contents
from tilewright.drawing.ink import tiles as art
from tilewright.drawing.ink.sprites import piece_sprite, symbol_sprite
from tilewright.drawing.options import SQUARE_SIZE
from tilewright.drawing.procedural import hash_cells
from tilewright.drawing.shape import CellShape
from tilewright.export.tiled.tile_sheets import TileSheets
from tilewright.grid import Geometry
from tilewright.io.tiled import blobs

SMALLEST_TILE = 8
MASK_COUNT = blobs.CENTER + 1
SYMBOL_TERRAINS = {**contents.DOORS, **contents.STAIRS, "trap": "Trap"}
WANG_COLOR = {"name": "Wall", "color": "#2a2420", "tile": -1, "probability": 1}


def square_tiles(board: Board, scale: float) -> TileSheets:
    size = min(max(round(SQUARE_SIZE * scale), SMALLEST_TILE), LARGEST_PAINTED)
    shape = CellShape.of_size(board.grid, size)
    sheets = TileSheets(shape.geometry, board.terrains)
    rows, cols = np.ogrid[board.grid.window.slices]
    sheets.add_layer(
        "floor",
        hash_cells(rows, cols, "floor tiles", art.FLOORS) + 1,
        lambda key: sheets.number("floor", key, [], partial(art.floor_tile, size, key - 1)),
    )
    present = [name for name in board.layers() if name != blobs.WALL]
    for name in (name for name in present if name not in SYMBOL_TERRAINS):
        _add_terrain(sheets, shape, board, name)
    _add_furniture(sheets, shape, board)
    _add_walls(sheets, board, size)
    for name in (name for name in present if name in SYMBOL_TERRAINS):
        _add_symbols(sheets, shape, board, name)
    return sheets


def square_scale(geometry: Geometry) -> float:
    """The scale at which `square_tiles` gives this size."""
    return geometry.width / SQUARE_SIZE


def _cut(sprite: Sprite, size: int, row: int = 0, col: int = 0) -> Sprite:
    return Sprite(crop(sprite, Box(0, 0, size, size).moved(col * size, row * size)), 0, 0)


def _add_terrain(sheets: TileSheets, shape: CellShape, board: Board, name: str) -> None:
    keys = board.masks(name).astype(np.int64)
    if name in art.POOL:  # it runs on under the walls, so that no shore shows along them
        is_pool = np.any([board.masks(other) for other in (*art.POOL, blobs.WALL)], axis=0)
        keys += (keys != 0) * area_masks(board.grid, is_pool, True).astype(np.int64) * MASK_COUNT

    def number_of(key: int) -> int:
        pool, mask = divmod(key, MASK_COUNT)

        def draw() -> Sprite:
            return _cut(art.terrain_tile(shape, board.terrains[name], mask, pool), shape.size)

        return sheets.number(name, pool, [(name, mask)], draw)

    sheets.add_layer(name, keys, number_of)


def _add_walls(sheets: TileSheets, board: Board, size: int) -> None:
    """The whole set is there even on a map with no walls, ready to be painted."""
    numbers = {
        blob: sheets.number(
            blobs.WALL, blob, [(blobs.WALL, blob)], partial(art.wall_tile, size, blob)
        )
        for blob in blobs.BLOBS
    }
    # Tiled's eight places run clockwise from the top, as our bits do.
    wang_tiles = [
        {
            "tileid": place,
            "wangid": [blob >> side & 1 for side in range(len(board.grid.directions))],
        }
        for place, blob in enumerate(blobs.BLOBS)
    ]
    sheets.wang_sets[blobs.WALL] = {
        **{"name": "Walls", "type": "mixed", "tile": -1},
        **{"colors": [WANG_COLOR], "wangtiles": wang_tiles},
    }
    shown = blobs.as_shown(board, blobs.WALL, board.masks(blobs.WALL))
    sheets.add_layer(blobs.WALL, shown, numbers.__getitem__)


def _add_symbols(sheets: TileSheets, shape: CellShape, board: Board, name: str) -> None:
    masks = board.masks(name)
    numbers = np.zeros(board.shape, np.int64)
    for row, col in np.argwhere(masks).tolist():
        angle = 0 if name == "trap" else contents.toward_floor(board, shape, (row, col))
        symbol, mask = contents.Symbol(SYMBOL_TERRAINS[name], angle), int(masks[row, col])
        draw = partial(_symbol_tile, shape, symbol)
        numbers[row, col] = sheets.number(name, symbol, [(name, mask)], draw)
    sheets.add_layer(name, numbers, int)


def _symbol_tile(shape: CellShape, symbol: contents.Symbol) -> Sprite:
    return _cut(symbol_sprite(shape, symbol), shape.size)


def _add_furniture(sheets: TileSheets, shape: CellShape, board: Board) -> None:
    numbers = np.zeros(board.shape, np.int64)
    for (top, left), piece in contents.pieces_of(board):
        for row, col in np.ndindex(piece.rows, piece.cols):
            draw = partial(_piece_tile, shape, piece, row, col)
            numbers[top + row, left + col] = sheets.number("furniture", (piece, row, col), [], draw)
    if numbers.any():
        sheets.add_layer("furniture", numbers, int)


def _piece_tile(shape: CellShape, piece: contents.Piece, row: int, col: int) -> Sprite:
    return _cut(piece_sprite(shape, piece), shape.size, row, col)
