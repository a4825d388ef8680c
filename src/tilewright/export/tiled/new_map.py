"""Builds a Tiled map in our own tiles, in the shape of Tiled's JSON."""

from itertools import count
from pathlib import Path
from typing import NamedTuple

from tilewright.board import Board
from tilewright.errors import InputError
from tilewright.export.options import ExportOptions
from tilewright.export.tiled import elements
from tilewright.export.tiled.tile_sheets import TileSheets
from tilewright.grid import Geometry
from tilewright.io.parsing import Json
from tilewright.io.tiled import gids, roundtrip
from tilewright.io.tiled.model import BOARD_PROPERTY
from tilewright.io.tiled.objects import MARKER_LAYER, ROOM_LAYER, ROUTE_LAYER
from tilewright.io.tiled.projection import Projection
from tilewright.log import log
from tilewright.scene import Scene

MAX_TILED_CELLS = 2**22
# Layers are compressed past these numbers of cells in all. Phaser reads only plain layers, and only
# TMJ, but Tiled keeps the compression when it exports a TMX as that.
MAX_PLAIN_TMX_CELLS, MAX_PLAIN_TMJ_CELLS = 2**20, 2**25
FORMAT_VERSION = "1.8"
FOLDER_SUFFIX = "_tiles"


def tilesets_folder(path: Path) -> Path:
    """A TMX and a TMJ of one name must not replace each other's pictures."""
    return path.with_name(path.stem + ("" if _is_tmx(path) else "_tmj") + FOLDER_SUFFIX)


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


def check_map_size(board: Board) -> None:
    if board.grid.window.area > MAX_TILED_CELLS:
        raise InputError(
            f"A Tiled map is written for up to {MAX_TILED_CELLS:,} cells, and this one has "
            f"{board.grid.window.area:,}. Use a smaller map, or .npz."
        )


def _draw_tiles(board: Board, options: ExportOptions) -> TileSheets:
    check_map_size(board)
    # Each of these imports a whole style.
    if board.grid.is_hex:
        from tilewright.export.tiled.hex_tiles import hex_tiles

        return hex_tiles(board, options.scale, has_settings=not options.has_first_tiles)
    from tilewright.export.tiled.square_tiles import square_tiles

    return square_tiles(board, options.scale)


def build_map(scene: Scene, options: ExportOptions) -> Json:
    """The tilesets' pictures are added to `options.companions`."""
    board = scene.board
    sheets = _draw_tiles(board, options)
    packed, folder = sheets.pack(), tilesets_folder(options.path)
    for tileset, png in zip(packed.tilesets, packed.pictures, strict=True):
        placed = options.companions.add(folder / tileset["image"], png)
        tileset["image"] = f"{folder.name}/{placed.name}"

    offset = zip(("offsetx", "offsety"), packed.layer_offset, strict=True)
    settings: Json = {key: pixels for key, pixels in offset if pixels}
    # Godot then draws nearer sprites over farther ones, as Tiled does.
    settings["properties"] = elements.properties({"y_sort_enabled": True})
    layers = [({"name": each.name} | settings, packed.gids[each.cells]) for each in sheets.layers]
    embedded = roundtrip.embed_board(board, sheets.tile_counts())
    return assemble_map(
        scene, MapTiles(sheets.geometry, packed.tilesets, layers, embedded), options
    )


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
