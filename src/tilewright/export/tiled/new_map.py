"""Builds a Tiled map in our own tiles, in the shape of Tiled's JSON."""

from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.export.options import TILED_FOLDER, ExportOptions
from tilewright.export.tiled import elements
from tilewright.export.tiled.tilesets import tilesets_of
from tilewright.export.tiles.merging import merge_layers
from tilewright.export.tiles.styles import draw_tiles
from tilewright.export.tiles.tile_map import TileMap, check_map_size
from tilewright.grid import Geometry
from tilewright.io.parsing import Json
from tilewright.io.tiled import gids, roundtrip
from tilewright.io.tiled.model import BOARD_PROPERTY, LAYER_PROPERTY
from tilewright.io.tiled.objects import MARKER_LAYER, ROOM_LAYER, ROUTE_LAYER
from tilewright.io.tiled.projection import Projection
from tilewright.log import log
from tilewright.scene import Scene

TILED_MAP = "A Tiled map"
# Layers are compressed past these numbers of cells in all. Phaser reads only plain layers, and only
# TMJ, but Tiled keeps the compression when it exports a TMX as that.
MAX_PLAIN_TMX_CELLS, MAX_PLAIN_TMJ_CELLS = 2**20, 2**25
FORMAT_VERSION = "1.8"


def tilesets_folder(path: Path) -> Path:
    """A TMX and a TMJ of one name must not replace each other's pictures."""
    return path.with_name(path.stem + ("" if _is_tmx(path) else "_tmj") + TILED_FOLDER)


def _is_tmx(path: Path) -> bool:
    return path.suffix.lower() == ".tmx"


def _needs_compression(layer_cells: int, path: Path) -> bool:
    if _is_tmx(path):
        return layer_cells > MAX_PLAIN_TMX_CELLS
    if layer_cells > MAX_PLAIN_TMJ_CELLS:
        log.warning(
            f"{path} has {layer_cells:,} cells over all its layers, so they are compressed, and "
            f"Phaser will skip them. Use a map of up to {MAX_PLAIN_TMJ_CELLS:,} for Phaser."
        )
    return layer_cells > MAX_PLAIN_TMJ_CELLS


class MapTiles(NamedTuple):
    """`layers` pair each one's name and settings with its cells. `embedded` is the board."""

    geometry: Geometry
    tilesets: list[Json]
    layers: list[tuple[Json, gids.Gids]]
    embedded: str


def build_map(scene: Scene, options: ExportOptions) -> Json:
    """The tilesets' pictures are added to `options.companions`."""
    board = scene.board
    check_map_size(board, TILED_MAP)
    tile_map = draw_tiles(board, options.scale)
    packed, folder = tilesets_of(tile_map), tilesets_folder(options.path)
    for tileset, png in zip(packed.tilesets, packed.pictures, strict=True):
        placed = options.companions.add(folder / tileset["image"], png)
        tileset["image"] = f"{folder.name}/{placed.name}"

    offset = zip(("offsetx", "offsety"), packed.layer_offset, strict=True)
    shared: Json = {key: pixels for key, pixels in offset if pixels}
    layers = []
    for name, cells, _ in merge_layers(tile_map):
        # With the first, Godot draws nearer sprites over farther ones, as Tiled does.
        properties = elements.properties({"y_sort_enabled": True, LAYER_PROPERTY: name})
        layers.append(({"name": name, **shared, "properties": properties}, packed.gids[cells]))
    embedded = roundtrip.embed_board(board, _tile_counts(tile_map))
    tiles = MapTiles(tile_map.geometry, packed.tilesets, layers, embedded)
    return assemble_map(scene, tiles, options)


def _tile_counts(tile_map: TileMap) -> dict[str, NDArray[np.uint8]]:
    """How many tiles stand for each terrain on each cell."""
    shape = tile_map.geometry.grid.shape
    counts = defaultdict[str, NDArray[np.uint8]](lambda: np.zeros(shape, np.uint8))
    for layer in tile_map.layers:
        for name in tile_map.terrains_on(layer.cells):
            counts[name] += tile_map.stands_for(name)[layer.cells]
    return counts


def assemble_map(scene: Scene, tiles: MapTiles, options: ExportOptions) -> Json:
    """The tile layers, under the objects for rooms, markers and routes."""
    board = scene.board
    compresses = _needs_compression(len(tiles.layers) * board.grid.window.area, options.path)
    layers = [
        {"type": "tilelayer", "id": layer_id, "name": settings["name"]}
        | elements.tile_layer_keys(board.shape)
        | settings
        | gids.encode(cells, compresses=compresses)
        for layer_id, (settings, cells) in enumerate(tiles.layers, start=1)
    ]

    projection = Projection(tiles.geometry)
    factory, object_ids = elements.ObjectFactory(projection), count(1)
    # Markers and rooms begin hidden, as Tiled would draw them over the picture.
    for name, objects, is_visible in (
        (ROOM_LAYER, factory.rooms(board), False),
        (MARKER_LAYER, factory.markers(board.markers), False),
        (ROUTE_LAYER, factory.routes(scene), True),
    ):
        if objects := [item | {"id": next(object_ids)} for item in objects]:
            layers.append(
                elements.object_layer(name, len(layers) + 1, objects, is_visible=is_visible)
            )

    return {
        "type": "map",
        "version": FORMAT_VERSION,
        **projection.to_json(),
        "width": board.grid.cols,
        "height": board.grid.rows,
        "renderorder": "right-down",
        "infinite": False,
        "nextlayerid": len(layers) + 1,
        "nextobjectid": next(object_ids),
        "properties": elements.properties({BOARD_PROPERTY: tiles.embedded}),
        "tilesets": tiles.tilesets,
        "layers": layers,
    }
