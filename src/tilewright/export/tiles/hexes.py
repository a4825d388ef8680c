"""The atlas's layers of sprites as tiles, with every transition already chosen."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

import numpy as np

from tilewright.board import OPEN, Board, Terrain
from tilewright.drawing.atlas.art import art_name, art_of
from tilewright.drawing.atlas.art.catalog import AreaArt, SpriteSheet, named_sheet
from tilewright.drawing.atlas.art.ground import OPEN_GROUND
from tilewright.drawing.atlas.cache import ZOOMS, SpriteCache, geometry_at
from tilewright.drawing.atlas.classic_sprites import brush_sprite
from tilewright.drawing.atlas.layers import TileLayers, Tiles
from tilewright.drawing.registry import HEX_SIZE
from tilewright.drawing.shape import CellShape
from tilewright.errors import bad_value
from tilewright.export.tiles.tile_map import MOST_TERRAINS, Brush, TerrainMask, TileMap
from tilewright.grid import Geometry, Grid
from tilewright.grid.hex_sides import CENTER, EVERY_SIDE
from tilewright.scene.autotiling import HEX_COUNT

# The bits of one mask, where it is packed into an integer.
MASK_BITS = 7
# Of the props in the middle of an area, where one mask would repeat most.
BRUSH_VARIANTS = 4


def hex_geometry(grid: Grid, scale: float, *, for_brushes: bool) -> Geometry:
    """Its length from point to point is even, as versions of Tiled round odd sizes differently.

    Godot, which has the brushes, needs a multiple of 4 for its lanes to lie on whole pixels.
    """
    if scale > ZOOMS[-1]:
        raise bad_value("scale", scale, f"give up to {ZOOMS[-1]} for tiles of hexes")
    sized = geometry_at(grid, scale)
    step = 4 if for_brushes else 2
    length, breadth = sized._upright(sized.width, sized.height)
    return Geometry(grid, *sized._upright(length + -length % step, breadth))


def add_mask_tiles(tile_map: TileMap, terrains: Iterable[Terrain]) -> None:
    """A tile for every mask, so that any shape of a terrain can be laid by hand."""
    cache = SpriteCache.of(tile_map.geometry)
    for terrain in terrains:
        sheet = named_sheet(art_name(terrain), art_of(terrain))
        for mask in range(1, CENTER + 1):
            draw, meant = partial(cache.sprite, sheet, mask, 0), [(terrain.name, mask)]
            tile_map.tile_number(_sheet_name(sheet), (sheet.name, mask, 0), meant, draw)


def add_brushes(tile_map: TileMap, terrains: Iterable[Terrain]) -> None:
    """For an editor that autotiles hexes. It lays one tile on each, and so no fringe."""
    cache = SpriteCache.of(tile_map.geometry)

    def number_of(terrain: Terrain, mask: int, variant: int) -> int:
        shown = EVERY_SIDE if terrain.name == OPEN else mask
        draw, meant = partial(brush_sprite, cache, terrain, shown, variant), [(terrain.name, mask)]
        return tile_map.tile_number(f"{art_name(terrain)} brush", (shown, variant), meant, draw)

    for terrain in terrains:
        art, choices = art_of(terrain), [(mask, 0) for mask in range(1, CENTER + 1)]
        if isinstance(art, AreaArt) and art.decoration:
            count = min(BRUSH_VARIANTS, art.decoration.sheet.variants)
            choices += [(EVERY_SIDE, variant) for variant in range(1, count)]
        numbers = [number_of(terrain, mask, variant) for mask, variant in choices]
        tile_map.brushes[terrain.name] = Brush(HEX_COUNT, numbers)


def add_hex_layers(tile_map: TileMap, board: Board, *, is_first_version: bool = False) -> None:
    cache = SpriteCache.of(tile_map.geometry)
    layers = TileLayers(board, board.grid.window, is_first_version=is_first_version)
    for plane in layers:
        if plane.any():
            _add_layer(tile_map, cache, board, layers, plane)


def hex_scale(geometry: Geometry) -> float:
    """The scale at which `hex_geometry` gives this size. A hex's two lengths are rounded apart."""
    size = CellShape(geometry).size

    def misfit(scale: float) -> tuple[int, float]:
        drawn = geometry_at(geometry.grid, scale)
        gaps = (geometry.width - drawn.width, geometry.height - drawn.height)
        return sum(gap not in (0, 1) for gap in gaps), abs(scale * HEX_SIZE - size)

    return min(((size + share / 50) / HEX_SIZE for share in range(-50, 51)), key=misfit)


def _terrains_meant_by(sheet: SpriteSheet, board: Board) -> list[str]:
    stands_for = (sheet.stem,) if sheet.stands_for is None else sheet.stands_for
    return [name for name, terrain in board.terrains.items() if art_name(terrain) in stands_for]


def _sheet_name(sheet: SpriteSheet) -> str:
    return "".join(letter if letter.isalnum() else "_" for letter in sheet.name)


def _add_layer(
    tile_map: TileMap, cache: SpriteCache, board: Board, layers: TileLayers, plane: Tiles
) -> None:
    """Add one plane as a layer of tiles.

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
        return tile_map.tile_number(
            _sheet_name(sheet), (sheet.name, mask, variant), claimed[:MOST_TERRAINS], draw
        )

    hexes = Counter[SpriteSheet]()
    for tile, count in zip(tiles.tolist(), counts.tolist(), strict=True):
        if tile:
            hexes[sheet_of[tile]] += count
    commonest = max(hexes, key=hexes.__getitem__)
    tile_map.add_layer("grass" if commonest == OPEN_GROUND else commonest.stem, keys, number_of)
