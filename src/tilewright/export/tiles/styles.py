"""Chooses the art that a board's tiles come from. Each is imported only when it is used."""

from tilewright.board import OPEN, Board
from tilewright.export.tiles.tile_map import TileMap
from tilewright.scene.tileset import UserTileset


def draw_tiles(
    board: Board,
    scale: float,
    tileset: UserTileset | None = None,
    *,
    has_hex_brushes: bool = False,
    is_first_version: bool = False,
) -> TileMap:
    """An editor with no brush for hexes gets a tile for each mask instead.

    For `is_first_version`, see the atlas's `TileLayers`.
    """
    if tileset is not None:
        from tilewright.export.tiles.user import user_tile_map

        return user_tile_map(board, tileset)
    if not board.grid.is_hex:
        from tilewright.export.tiles.squares import square_tiles

        return square_tiles(board, scale)
    from tilewright.export.tiles import hexes

    geometry = hexes.hex_geometry(board.grid, scale, for_brushes=has_hex_brushes)
    tile_map, present = TileMap(geometry, board.terrains), list(board.layers())
    if has_hex_brushes:
        hexes.add_brushes(tile_map, (board.terrains[name] for name in (OPEN, *present)))
    else:
        hexes.add_mask_tiles(tile_map, (board.terrains[name] for name in present))
    hexes.add_hex_layers(tile_map, board, is_first_version=is_first_version)
    return tile_map
