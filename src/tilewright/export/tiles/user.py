"""A board in the user's own tiles, with ours standing in for what those lack."""

from functools import partial

import numpy as np
from PIL import Image

from tilewright.board import OPEN, Board
from tilewright.drawing.canvas import Sprite, sprite_of
from tilewright.drawing.stand_ins import stand_in, stand_in_masks
from tilewright.drawing.tileset import arrange
from tilewright.export.tiles.tile_map import Brush, TerrainMask, TileLayer, TileMap, numbered
from tilewright.scene.autotiling import SET_MASKS
from tilewright.scene.tile_layers import Subject, TilePlacement
from tilewright.scene.tileset import TRANSPOSED, UserTileset

# The `art` of a tile on this sheet is its index in the user's tileset.
USER_SHEET, STAND_IN_SHEET = "user", "stand-ins"


def user_tile_map(board: Board, tileset: UserTileset) -> TileMap:
    """Each terrain that the tileset has tiles for gets a brush, on the map or not."""
    geometry, layers = arrange(board, tileset)
    tile_map = TileMap(geometry, board.terrains)
    keys = {name: tileset.rules.terrain_key(each) for name, each in board.terrains.items()}
    # For each terrain, the mask that each tile of its set shows.
    shown: dict[str, dict[int, int]] = {}
    for name, key in keys.items():
        choices = key and tileset.rules.by_key[key].choices_on(board.grid)
        is_own = key == tileset.rules.key_for(name) or name == OPEN or name in board.layers()
        if choices and is_own:
            masks = [mask or board.grid.center_mask for mask in SET_MASKS.get(len(choices), [0])]
            pairs = [(n, mask) for mask, tiles in zip(masks, choices, strict=True) for n in tiles]
            numbers = [_add_tile(tile_map, tileset, n, [(name, mask)]) for n, mask in pairs]
            tile_map.brushes[name], shown[name] = Brush(len(choices), numbers), dict(pairs)

    def number_of(placed: TilePlacement, tile: int) -> int:
        (kind, name, _), center = placed.subject, board.grid.center_mask
        mask = shown.get(name, {}).get(tile, center) if placed.key else tile or center
        terrains = [(name, mask)] if kind == "terrain" else []
        furniture = name if kind == "furniture" else ""
        if placed.key:
            return _add_tile(tile_map, tileset, tile, terrains, furniture)
        draw = partial(_stand_in_sprite, board, tile_map, placed.subject, tile)
        return tile_map.tile_number(STAND_IN_SHEET, (name, kind, tile), terrains, draw, furniture)

    for layer, title in zip(layers, numbered([each.title for each in layers]), strict=True):
        cells = np.zeros(board.shape, np.uint32)
        for placed in layer.contents:
            tiles = placed.tiles if placed.key else stand_in_masks(board, placed)
            distinct, which = np.unique(tiles, return_inverse=True)
            numbers = [number_of(placed, tile) for tile in distinct.tolist()]
            cells.flat[placed.cells] = np.array(numbers, np.uint32)[which]
        tile_map.layers.append(TileLayer(title, cells))
    return tile_map


def _add_tile(
    tile_map: TileMap,
    tileset: UserTileset,
    index: int,
    terrains: list[TerrainMask],
    furniture: str = "",
) -> int:
    def draw() -> Sprite:
        image, (x, y) = tileset.images[index & ~TRANSPOSED], tileset.offset
        if index & TRANSPOSED:
            image = image.transpose(Image.Transpose.TRANSPOSE)
        return sprite_of(image, x, y + tile_map.geometry.height - image.height)

    return tile_map.tile_number(USER_SHEET, index, terrains, draw, furniture)


def _stand_in_sprite(board: Board, tile_map: TileMap, subject: Subject, mask: int) -> Sprite:
    return sprite_of(stand_in(board, tile_map.geometry, subject, mask))
