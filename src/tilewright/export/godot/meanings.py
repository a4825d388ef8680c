"""Makes a map's tiles say exactly what its board holds, as a game reads the map from them.

Our art may draw a terrain with two tiles, two terrains with one, or a road under paving with none.
Here each terrain of a cell, and its furniture, comes to have one tile that stands for it.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from tilewright.board import OPEN, Board, markers
from tilewright.drawing.canvas import EMPTY_SPRITE
from tilewright.export.tiles.tile_map import Tile, TileMap
from tilewright.grid import Flags

CLEAR = Tile("clear", 0, (), EMPTY_SPRITE)
# Room for any mask, where one is packed into a key with a tile's number.
MASK_RANGE = 512

Numbers = NDArray[np.int64]


def assign_meanings(tile_map: TileMap, board: Board) -> None:
    """The lowest tile that draws a thing stands for it. If none does, a clear one is added."""
    unstated = {name: board.masks(name).astype(np.int64) for name in (OPEN, *board.layers())}
    unshown = dict(_furniture(board))
    drawn, tile_map.layers = tile_map.layers, []
    for layer in drawn:
        tiles = tile_map.tiles_on(layer.cells)
        meant = {number: tile.terrains[0][0] for number, tile in tiles.items() if tile.terrains}
        if layer is drawn[0]:
            meant = dict.fromkeys(tiles, OPEN) | meant
        masks = np.zeros(board.shape, np.int64)
        for name in unstated.keys() & meant.values():
            is_meant = np.isin(layer.cells, [number for number in meant if meant[number] == name])
            masks[is_meant], unstated[name][is_meant] = unstated[name][is_meant], 0
            if board.terrains[name].kind == "area":
                masks[is_meant & (masks != 0)] = board.grid.center_mask
        for name in unshown.keys() & {tile.furniture for tile in tiles.values()}:
            pieces = [number for number, tile in tiles.items() if tile.furniture == name]
            unshown[name] &= ~np.isin(layer.cells, pieces)
        keys = layer.cells.astype(np.int64) * MASK_RANGE + masks
        tile_map.add_layer(layer.name, keys, partial(_restated, tile_map, meant), layer.merging)

    for name, masks in unstated.items():
        if masks.any():
            tile_map.add_layer(name, masks, partial(_clear_terrain, tile_map, name))
    pieces_left = np.zeros(board.shape, np.int64)
    for name, is_unshown in unshown.items():
        if is_unshown.any():
            pieces_left[is_unshown] = _add(tile_map, CLEAR._replace(furniture=name))
    if pieces_left.any():
        tile_map.add_layer(markers.FURNITURE, pieces_left, int)


def _furniture(board: Board) -> Iterator[tuple[str, Flags]]:
    if markers.FURNITURE in board.attribute_names:
        pieces = board.attribute(markers.FURNITURE)
        for name in dict.fromkeys(pieces[board.has_attribute(markers.FURNITURE)].tolist()):
            if name and isinstance(name, str):
                yield name, pieces == name


def _restated(tile_map: TileMap, meant: dict[int, str], key: int) -> int:
    """An area's tile keeps the mask that it shows, and any other takes the board's."""
    number, mask = divmod(key, MASK_RANGE)
    tile = tile_map.tiles[number]
    if not mask:
        return _add(tile_map, tile._replace(terrains=()))
    if tile.terrains and tile_map.terrains[meant[number]].kind == "area":
        return _add(tile_map, tile._replace(terrains=tile.terrains[:1]))
    return _add(tile_map, tile._replace(terrains=((meant[number], mask),)))


def _clear_terrain(tile_map: TileMap, name: str, mask: int) -> int:
    return _add(tile_map, CLEAR._replace(terrains=((name, mask),)))


def _add(tile_map: TileMap, tile: Tile) -> int:
    sheet, art, terrains, sprite, furniture = tile
    return tile_map.tile_number(sheet, art, terrains, lambda: sprite, furniture)
