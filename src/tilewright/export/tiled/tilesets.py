"""Our tiles as Tiled's tilesets, with what each tile stands for and its collision shapes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tilewright.drawing.canvas import Box
from tilewright.export.tiled import elements
from tilewright.export.tiles.packing import Page, centered_box, pack
from tilewright.export.tiles.tile_map import TerrainMask, Tile, TileMap, solid_parts
from tilewright.grid.layouts import COMPASS_STEPS
from tilewright.io.parsing import Json
from tilewright.io.tiled.gids import Gids
from tilewright.io.tiled.model import BOARD_PROPERTY, TERRAIN_KEYS

# The value of the property that marks a tileset as ours.
TILESET_VERSION = 1
WANG_COLOR = {"name": "Wall", "color": "#2a2420", "tile": -1, "probability": 1}


class Tilesets(NamedTuple):
    """Each tileset has a PNG in `pictures`. `gids` give the global id of each tile's number."""

    tilesets: list[Json]
    pictures: list[bytes]
    gids: Gids
    layer_offset: tuple[int, int]


class _Padding(NamedTuple):
    """The padding and offsets that put our tiles on their cells in Tiled, Phaser and Godot alike.

    Tiled stands a tile on its cell's bottom left corner and adds the tileset's offset. Phaser hangs
    it from the top left corner and subtracts that offset. Both add the layer's offset. So every
    tile has `side` pixels of padding left and right, which the layers' offset takes back, and equal
    padding above and below. `shift` is added to every layer, and taken from every tileset.
    """

    side: int
    shift: tuple[int, int]

    @classmethod
    def of(cls, tile_map: TileMap) -> "_Padding":
        geometry = tile_map.geometry
        if not geometry.grid.is_hex:
            return cls(0, (0, 0))
        # On even layouts Phaser begins half a hex before Tiled. A shift cancels out in Tiled and
        # counts twice in Phaser, so a quarter of a hex makes up for that.
        shifts = {"even-r": (geometry.width // 4, 0), "even-q": (0, geometry.height // 4)}
        shift = shifts.get(geometry.grid.layout, (0, 0))
        sprites = (tile.sprite for tile in tile_map.tiles.values())
        # YATI, which imports maps into Godot, doubles an offset that exactly centers a tile.
        return cls(-centered_box(geometry, sprites, least_side=shift[0] + 1).left, shift)

    @property
    def layer_offset(self) -> tuple[int, int]:
        return self.shift[0] - self.side, self.shift[1]

    def tile_offset(self, box: Box) -> dict[str, int]:
        return {"x": -self.shift[0], "y": -box.top - self.shift[1]}


def tilesets_of(tile_map: TileMap) -> Tilesets:
    padding, first_gid, tilesets = _Padding.of(tile_map), 1, list[Json]()
    # A terrain brush needs all of its tiles in one tileset.
    brushes = {tile_map.tiles[each.numbers[0]].sheet for each in tile_map.brushes.values()}
    pages = pack(tile_map.geometry, tile_map.tiles, least_side=padding.side, unbroken=brushes)
    gids = np.zeros(len(tile_map.tiles) + 1, np.uint32)
    for page in pages:
        name, offset = f"tiles-{len(tilesets) + 1}", padding.tile_offset(page.box)
        tileset = {"firstgid": first_gid, "name": name, "image": f"{name}.png"}
        tilesets.append(tileset | _tileset(tile_map, page) | {"tileoffset": offset})
        gids[list(page.tiles)] = np.arange(len(page.tiles)) + first_gid
        first_gid += tilesets[-1]["tilecount"]
    return Tilesets(tilesets, [page.png() for page in pages], gids, padding.layer_offset)


def _tileset(tile_map: TileMap, page: Page) -> Json:
    ids = {number: tile_id for tile_id, number in enumerate(page.tiles)}
    wang_sets = [
        _wang_set(name, {ids[number]: page.tiles[number] for number in brush.numbers})
        for name, brush in tile_map.brushes.items()
        if brush.numbers[0] in ids
    ]
    return {
        **elements.tileset_layout((page.box.width, page.box.height), *page.shape),
        "properties": elements.properties({BOARD_PROPERTY: TILESET_VERSION}),
        "tiles": [
            {
                "id": ids[number],
                "properties": _terrain_properties(tile.terrains),
                **_collision(tile_map, tile, page.box),
            }
            for number, tile in page.tiles.items()
            if tile.terrains
        ],
        **({"wangsets": wang_sets} if wang_sets else {}),
    }


def _wang_set(name: str, tiles: dict[int, Tile]) -> Json:
    # Tiled's eight places run clockwise from the top, as our bits do.
    places = range(len(COMPASS_STEPS))
    return {
        "name": f"{name.capitalize()}s",
        "type": "mixed",
        "tile": -1,
        "colors": [WANG_COLOR],
        "wangtiles": [
            {"tileid": tile_id, "wangid": [tile.terrains[0][1] >> side & 1 for side in places]}
            for tile_id, tile in tiles.items()
        ],
    }


def _collision(tile_map: TileMap, tile: Tile, box: Box) -> Json:
    """The shapes from which an engine makes a tile's body."""
    outlines = [
        outline
        for name, mask in tile.terrains
        for outline in solid_parts(tile_map.geometry, tile_map.terrains[name], mask)
    ]
    shapes = [
        elements.shape_object("polygon", outline - (box.left, box.top)) | {"id": number}
        for number, outline in enumerate(outlines, start=1)
    ]
    if not shapes:
        return {}
    return {"objectgroup": elements.object_layer("", 1, shapes, is_visible=True)}


def _terrain_properties(terrains: Sequence[TerrainMask]) -> list[Json]:
    values: dict[str, float | str] = {}
    for (terrain_key, mask_key), (terrain, mask) in zip(TERRAIN_KEYS, terrains, strict=False):
        values |= {terrain_key: terrain, mask_key: mask}
    return elements.properties(values)
