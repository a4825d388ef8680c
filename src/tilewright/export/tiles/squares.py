"""A map of squares as tiles in the ink style, with a set of walls for a terrain brush."""

from functools import partial

import numpy as np

from tilewright.board import Board
from tilewright.board.brushes import area_masks
from tilewright.board.queries import has_tag, has_terrain
from tilewright.board.terrain import tagged
from tilewright.drawing.canvas import Box, Canvas, Sprite, crop, fade, sprite_of
from tilewright.drawing.ink import contents
from tilewright.drawing.ink.furniture import piece_sprite
from tilewright.drawing.ink.ground import GroundPainter
from tilewright.drawing.ink.layers import SHALLOWS, CellArt, Liquid, TerrainArt, art_of
from tilewright.drawing.ink.sketch import PAPER, SHADE
from tilewright.drawing.ink.symbols import Symbol, SymbolArt, symbol_sprite
from tilewright.drawing.registry import SQUARE_SIZE
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LARGEST_PAINTED
from tilewright.export.tiles.tile_map import Brush, TileMap
from tilewright.grid import Geometry
from tilewright.grid.layouts import COMPASS_STEPS
from tilewright.io.tiled import blobs
from tilewright.scene.autotiling import BLOB_COUNT, hash_cells

SMALLEST_TILE = 8
MASK_COUNT = blobs.CENTER + 1
FLOOR_VARIANTS = 8
# A tile of floor or wall is painted in the middle of a small map this many cells wide.
SAMPLE = 5
WALKWAY_OPACITY = 0.35
SHORE_INSET = 0.06  # of a cell


def tile_size(scale: float) -> int:
    return min(max(round(SQUARE_SIZE * scale), SMALLEST_TILE), LARGEST_PAINTED)


def square_tiles(board: Board, scale: float) -> TileMap:
    size = tile_size(scale)
    shape = CellShape.of_size(board.grid, size)
    tile_map = TileMap(shape.geometry, board.terrains)
    rows, cols = np.ogrid[board.grid.window.slices]
    tile_map.add_layer(
        "floor",
        hash_cells(rows, cols, "floor tiles", FLOOR_VARIANTS) + 1,
        lambda key: tile_map.tile_number("floor", key, [], partial(_floor_tile, size, key - 1)),
        merging="apart",
    )
    walls = tagged("wall", among=board.terrains)
    layers = {name: art_of(board.terrains[name]) for name in board.layers() if name not in walls}
    for name, art in layers.items():
        if not isinstance(art, SymbolArt):
            _add_terrain(tile_map, shape, board, name, art)
    _add_furniture(tile_map, shape, board)
    for name in walls:
        _add_walls(tile_map, board, size, name)
    for name, art in layers.items():
        if isinstance(art, SymbolArt):
            _add_symbols(tile_map, shape, board, name, art)
    return tile_map


def square_scale(geometry: Geometry) -> float:
    """The scale at which `square_tiles` gives this size."""
    return geometry.width / SQUARE_SIZE


def _crop_tile(sprite: Sprite, size: int, row: int = 0, col: int = 0) -> Sprite:
    return Sprite(crop(sprite, Box(0, 0, size, size).moved(col * size, row * size)), 0, 0)


def _add_terrain(
    tile_map: TileMap, shape: CellShape, board: Board, name: str, art: Liquid | CellArt | None
) -> None:
    keys = board.masks(name).astype(np.int64)
    if _is_water(art):
        # All water shares one shore. It runs on under the walls, so that none shows along them.
        is_pool = has_terrain(board, lambda each: _is_water(art_of(each))) | has_tag(board, "wall")
        keys += (keys != 0) * area_masks(board.grid, is_pool, True).astype(np.int64) * MASK_COUNT

    def draw(mask: int, pool_mask: int) -> Sprite:
        if isinstance(art, Liquid):
            sprite = _liquid_tile(shape.size, art, mask, pool_mask)
        elif isinstance(art, CellArt):
            sprite = art.paint(shape, board.terrains[name], mask)
        else:
            sprite = fade(shape.tile(SHADE), WALKWAY_OPACITY)
        return _crop_tile(sprite, shape.size)

    def number_of(key: int) -> int:
        pool_mask, mask = divmod(key, MASK_COUNT)
        return tile_map.tile_number(name, key, [(name, mask)], partial(draw, mask, pool_mask))

    tile_map.add_layer(name, keys, number_of, merging="together")


def _is_water(art: TerrainArt) -> bool:
    return isinstance(art, Liquid) and art.is_water


def _liquid_tile(size: int, liquid: Liquid, mask: int, pool_mask: int) -> Sprite:
    canvas = Canvas.blank(Box(0, 0, size, size))
    if liquid.is_water:
        canvas.overlay(SHALLOWS.ramp(_shore_distances(size, pool_mask)))
    if liquid is not SHALLOWS:
        canvas.overlay(liquid.ramp(_shore_distances(size, mask)))
    return sprite_of(canvas.image())


def _shore_distances(size: int, mask: int) -> np.ndarray:
    """Each pixel's distance outside a pool that goes on through these sides, in cells."""
    places = (np.arange(size) + 0.5) / size - 0.5
    xs, ys, depth = places[None], places[:, None], np.full((size, size), 1.0)
    for side, (down, right) in enumerate(COMPASS_STEPS):
        if not mask >> side & 1:
            across, along = (
                np.maximum(np.abs(at - step) - 0.5, 0) for at, step in ((xs, right), (ys, down))
            )
            depth = np.minimum(depth, np.hypot(across, along))
    distances: np.ndarray = SHORE_INSET - depth
    return distances


def _ground_tile(is_wall: np.ndarray, size: int, row: int, col: int) -> Sprite:
    board = Board.from_costs(~is_wall)
    canvas = Canvas.filled(Box(0, 0, size, size).moved(col * size, row * size), PAPER)
    GroundPainter(board, CellShape.of_size(board.grid, size)).paint(canvas, lambda floor: None)
    return Sprite(canvas.pixels, 0, 0)


def _floor_tile(size: int, variant: int) -> Sprite:
    is_wall, middle = np.zeros((SAMPLE, SAMPLE + FLOOR_VARIANTS), bool), SAMPLE // 2
    return _ground_tile(is_wall, size, middle, middle + variant)


def _wall_tile(size: int, mask: int) -> Sprite:
    is_wall, middle = np.ones((SAMPLE, SAMPLE), bool), SAMPLE // 2
    for side, (down, right) in enumerate(COMPASS_STEPS):
        is_wall[middle + down, middle + right] = mask >> side & 1
    # A corner beside an open side is open too, so that the wall's face runs on to the tile's edge.
    for down, right in COMPASS_STEPS[1::2]:
        beside = is_wall[middle + down, middle], is_wall[middle, middle + right]
        is_wall[middle + down, middle + right] &= all(beside)
    return _ground_tile(is_wall, size, middle, middle)


def _add_walls(tile_map: TileMap, board: Board, size: int, name: str) -> None:
    """The whole set is there even on a map with no walls, ready to be painted."""
    numbers = {
        blob: tile_map.tile_number(name, blob, [(name, blob)], partial(_wall_tile, size, blob))
        for blob in blobs.BLOBS
    }
    tile_map.brushes[name] = Brush(BLOB_COUNT, list(numbers.values()))
    shown = blobs.tile_masks(board, name, board.masks(name))
    tile_map.add_layer(name, shown, numbers.__getitem__, merging="apart")


def _add_symbols(
    tile_map: TileMap, shape: CellShape, board: Board, name: str, art: SymbolArt
) -> None:
    masks = board.masks(name)
    numbers = np.zeros(board.shape, np.int64)
    for cell, symbol in contents.terrain_symbols(masks, has_tag(board, "wall"), shape, art).items():
        draw = partial(_symbol_tile, shape, symbol)
        numbers[cell] = tile_map.tile_number(name, symbol, [(name, int(masks[cell]))], draw)
    tile_map.add_layer(name, numbers, int, merging="together")


def _symbol_tile(shape: CellShape, symbol: Symbol) -> Sprite:
    return _crop_tile(symbol_sprite(shape, symbol), shape.size)


def _add_furniture(tile_map: TileMap, shape: CellShape, board: Board) -> None:
    numbers = np.zeros(board.shape, np.int64)
    for (top, left), piece in contents.pieces_of(board):
        for row, col in np.ndindex(piece.rows, piece.cols):
            draw = partial(_piece_tile, shape, piece, row, col)
            numbers[top + row, left + col] = tile_map.tile_number(
                "furniture", (piece, row, col), [], draw, piece.name
            )
    if numbers.any():
        tile_map.add_layer("furniture", numbers, int, merging="apart")


def _piece_tile(shape: CellShape, piece: contents.PlacedPiece, row: int, col: int) -> Sprite:
    return _crop_tile(piece_sprite(shape, piece), shape.size, row, col)
