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
from tilewright.export.tiled.tile_sheets import TileSheets
from tilewright.grid import Geometry
from tilewright.io.tiled.model import TERRAIN_KEYS

# The bits of one mask, where a tile and the masks under it are packed into one integer.
MASK_BITS = 7


def hex_tiles(board: Board, scale: float) -> TileSheets:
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
    layers = TileLayers(board, board.grid.window)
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
    a tile's key packs the sprite together with the masks of the terrains that it stands for.
    """
    tiles, which, counts = np.unique(plane, return_inverse=True, return_counts=True)
    sheet_of = {tile: layers.sprite_of(tile)[0] for tile in tiles.tolist() if tile}
    meant = {sheet: _terrains_meant_by(sheet, board) for sheet in set(sheet_of.values())}
    slots = max(map(len, meant.values()))
    keys = plane << MASK_BITS * slots
    for sheet, names in meant.items():
        has_sheet = np.array([sheet_of.get(tile) == sheet for tile in tiles.tolist()])
        for slot, name in enumerate(names):
            stored = board.masks(name).astype(np.int64) * has_sheet[which].reshape(plane.shape)
            keys |= stored << MASK_BITS * (slots - 1 - slot)

    def number_of(key: int) -> int:
        sheet, mask, variant = layers.sprite_of(key >> MASK_BITS * slots)
        stored = [(key >> MASK_BITS * slot) % 2**MASK_BITS for slot in reversed(range(slots))]
        claims = [(name, own) for name, own in zip(meant[sheet], stored, strict=False) if own]
        draw = partial(cache.sprite, sheet, mask, variant)
        return sheets.tile_number(
            _file_name(sheet), (sheet.name, mask, variant), claims[: len(TERRAIN_KEYS)], draw
        )

    hexes = Counter[SpriteSheet]()
    for tile, count in zip(tiles.tolist(), counts.tolist(), strict=True):
        if tile:
            hexes[sheet_of[tile]] += count
    commonest = max(hexes, key=hexes.__getitem__)
    sheets.add_layer("grass" if commonest == OPEN_GROUND else commonest.stem, keys, number_of)
