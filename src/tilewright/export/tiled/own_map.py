"""A board as a Tiled map with our own tilesets, in the shape of Tiled's JSON."""

from pathlib import Path

from tilewright.errors import InputError
from tilewright.export.options import ExportOptions
from tilewright.export.tiled.tile_sheets import TileSheets
from tilewright.io.json_files import Json
from tilewright.io.tiled import gids, own
from tilewright.io.tiled.lattice import Lattice
from tilewright.io.tiled.objects import Objects, object_layer, properties
from tilewright.io.tiled.tileset import BOARD_PROPERTY
from tilewright.log import log
from tilewright.scene import Scene

MOST_TILED_CELLS = 2**22
# Layers are compressed past these numbers of cells in all. Phaser reads only plain layers, and only
# TMJ, but Tiled keeps the compression when it exports a TMX as that.
MOST_PLAIN_TMX_CELLS, MOST_PLAIN_TMJ_CELLS = 2**20, 2**25
FORMAT_VERSION = "1.8"
FOLDER_SUFFIX = "_tiles"


def tilesets_folder(path: Path) -> Path:
    """A TMX and a TMJ of one name must not replace each other's pictures."""
    return path.with_name(path.stem + ("" if _is_tmx(path) else "_tmj") + FOLDER_SUFFIX)


def _is_tmx(path: Path) -> bool:
    return path.suffix.lower() == ".tmx"


def _is_compressed(layer_cells: int, path: Path) -> bool:
    if _is_tmx(path):
        return layer_cells > MOST_PLAIN_TMX_CELLS
    if layer_cells > MOST_PLAIN_TMJ_CELLS:
        log.warning(
            f"{path} has {layer_cells:,} cells over all its layers, so they are compressed, and "
            f"Phaser will skip them. Use a map of up to {MOST_PLAIN_TMJ_CELLS:,} for Phaser."
        )
    return layer_cells > MOST_PLAIN_TMJ_CELLS


def _tiles_of(scene: Scene, options: ExportOptions) -> TileSheets:
    board = scene.board
    if board.grid.window.area > MOST_TILED_CELLS:
        raise InputError(
            f"A Tiled map is written for up to {MOST_TILED_CELLS:,} cells, and this one has "
            f"{board.grid.window.area:,}. Use a smaller map, or .npz."
        )
    if board.grid.is_hex:
        from tilewright.export.tiled.hex_tiles import hex_tiles

        return hex_tiles(board, options.scale)
    from tilewright.export.tiled.square_tiles import square_tiles

    return square_tiles(board, options.scale)


def document_of(scene: Scene, options: ExportOptions) -> Json:
    board, sheets = scene.board, _tiles_of(scene, options)
    folder = tilesets_folder(options.path).name
    packed = sheets.packed(folder)
    for tileset, (name, png) in zip(packed.tilesets, packed.pictures.items(), strict=True):
        placed = options.companions.add(options.path.parent / folder / name, png)
        tileset["image"] = f"{folder}/{placed.name}"
    size = {"width": board.grid.cols, "height": board.grid.rows}
    is_compressed = _is_compressed(len(sheets.layers) * board.grid.window.area, options.path)
    offsets = zip(("offsetx", "offsety"), packed.layer_offset, strict=True)
    shared = {
        **{**size, "x": 0, "y": 0, "opacity": 1, "visible": True},
        **{key: pixels for key, pixels in offsets if pixels},
        # Godot then draws nearer sprites over farther ones, as Tiled does.
        "properties": properties(y_sort_enabled=True),
    }
    layers = [
        {"type": "tilelayer", "id": number, "name": layer.name, **shared}
        | gids.encoded(packed.gids[layer.cells], is_compressed=is_compressed)
        for number, layer in enumerate(sheets.layers, start=1)
    ]
    lattice = Lattice(sheets.geometry)
    objects = Objects(lattice, (0, 0), 1)
    # Markers and rooms begin hidden, as Tiled would draw them over the picture.
    groups = {
        "Rooms": objects.rooms(board),
        "Markers": objects.markers(board),
        "Route": objects.routes(scene),
    }
    for name, items in groups.items():
        layer = object_layer(name, len(layers) + 1, items, is_visible=name == "Route")
        if layer["objects"]:
            layers.append(layer)
    return {
        **{"type": "map", "version": FORMAT_VERSION, **lattice.keys(), **size},
        **{"renderorder": "right-down", "infinite": False},
        **{"nextlayerid": len(layers) + 1, "nextobjectid": objects.next_id()},
        "properties": properties(**{BOARD_PROPERTY: own.saved_board(board, sheets.counts())}),
        "tilesets": packed.tilesets,
        "layers": layers,
    }
