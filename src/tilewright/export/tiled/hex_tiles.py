"""The atlas's layers of sprites as Tiled tiles, with every transition already chosen."""

from collections import Counter
from functools import partial

import numpy as np

from tilewright.board import Board
from tilewright.drawing.atlas.art import art_name, art_of
from tilewright.drawing.atlas.art.catalog import SpriteSheet, named_sheet
from tilewright.drawing.atlas.art.ground import OPEN_GROUND
from tilewright.drawing.atlas.cache import SpriteCache, geometry_at
from tilewright.drawing.atlas.layers import TileLayers, Tiles
from tilewright.drawing.registry import HEX_SIZE
from tilewright.drawing.shape import CellShape
from tilewright.export.tiled.tile_sheets import TerrainMask, TileSheets
from tilewright.grid import Geometry
from tilewright.io.tiled.model import TERRAIN_KEYS

# The bits of one mask, where it is packed into an integer.
MASK_BITS = 7


def hex_tiles(board: Board, scale: float, *, has_settings: bool) -> TileSheets:
    sized = geometry_at(board.grid, scale)
    # Versions of Tiled round odd sizes differently.
    geometry = Geometry(board.grid, sized.width + sized.width % 2, sized.height + sized.height % 2)
    sheets, cache = TileSheets(geometry, board.terrains), SpriteCache.of(geometry)
    # Every mask gets a tile, so that any shape of a terrain can be painted in Tiled.
    for name in board.layers():
        terrain = board.terrains[name]
        sheet = named_sheet(art_name(terrain), art_of(terrain))
        for mask in range(1, board.grid.center_mask + 1):
            draw = partial(cache.sprite, sheet, mask, 0)
            sheets.tile_number(_file_name(sheet), (sheet.name, mask, 0), [(name, mask)], draw)
    layers = TileLayers(board, board.grid.window, has_settings=has_settings)
    for plane in layers:
        if plane.any():
            _add_layer(sheets, cache, board, layers, plane)
    return sheets


def hex_scale(geometry: Geometry) -> float:
    """The scale at which `hex_tiles` gives this size. A hex's two lengths are rounded apart."""
    size = CellShape(geometry).size

    def misfit(scale: float) -> tuple[int, float]:
        drawn = geometry_at(geometry.grid, scale)
        gaps = (geometry.width - drawn.width, geometry.height - drawn.height)
        return sum(gap not in (0, 1) for gap in gaps), abs(scale * HEX_SIZE - size)

    return min(((size + share / 50) / HEX_SIZE for share in range(-50, 51)), key=misfit)


def _terrains_meant_by(sheet: SpriteSheet, board: Board) -> list[str]:
    stands_for = (sheet.stem,) if sheet.stands_for is None else sheet.stands_for
    return [name for name, terrain in board.terrains.items() if art_name(terrain) in stands_for]


def _file_name(sheet: SpriteSheet) -> str:
    return "".join(letter if letter.isalnum() else "_" for letter in sheet.name)


def _add_layer(
    sheets: TileSheets, cache: SpriteCache, board: Board, layers: TileLayers, plane: Tiles
) -> None:
    """Add one plane as a layer of Tiled's tiles.

    A sprite's mask may differ from the board's, which the tile must give back when it is read. So
    a tile's key names the sprite together with the masks of the terrains that it stands for.
    """
    tiles, which, counts = np.unique(plane, return_inverse=True, return_counts=True)
    sheet_of = {tile: layers.sprite_of(tile)[0] for tile in tiles.tolist() if tile}
    meant = {sheet: _terrains_meant_by(sheet, board) for sheet in set(sheet_of.values())}
    claims: list[list[TerrainMask]] = [[]]
    numbers = np.zeros(plane.shape, np.int64)  # of each cell's entry in `claims`
    for name in dict.fromkeys(name for names in meant.values() for name in names):
        stands_for = np.array(
            [tile != 0 and name in meant[sheet_of[tile]] for tile in tiles.tolist()]
        )
        stored = board.masks(name) * stands_for[which].reshape(plane.shape)
        if stored.any():
            pairs, numbers = np.unique(numbers << MASK_BITS | stored, return_inverse=True)
            numbers = numbers.reshape(plane.shape)
            split = (divmod(pair, 1 << MASK_BITS) for pair in pairs.tolist())
            claims = [[*claims[old], (name, mask)] if mask else claims[old] for old, mask in split]
    keys = np.where(plane != 0, plane * len(claims) + numbers, 0)

    def number_of(key: int) -> int:
        tile, number = divmod(key, len(claims))
        sheet, mask, variant = layers.sprite_of(tile)
        draw, claimed = partial(cache.sprite, sheet, mask, variant), claims[number]
        return sheets.tile_number(
            _file_name(sheet), (sheet.name, mask, variant), claimed[: len(TERRAIN_KEYS)], draw
        )

    hexes = Counter[SpriteSheet]()
    for tile, count in zip(tiles.tolist(), counts.tolist(), strict=True):
        if tile:
            hexes[sheet_of[tile]] += count
    commonest = max(hexes, key=hexes.__getitem__)
    sheets.add_layer("grass" if commonest == OPEN_GROUND else commonest.stem, keys, number_of)
