"""Writes a board as a scene of `TileMapLayer`s, with its tile set in a folder beside it."""

import base64
import re
from collections.abc import Mapping
from pathlib import Path
from typing import IO

import numpy as np

from tilewright.board import Board, markers
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.drawing.canvas import Box, Sprite, crop
from tilewright.drawing.shape import CellShape
from tilewright.errors import InputError
from tilewright.export.godot.atlases import user_atlas
from tilewright.export.godot.meanings import assign_meanings
from tilewright.export.godot.nodes import Node, metadata, object_nodes, sections_of
from tilewright.export.godot.steps import unusual_steps
from tilewright.export.godot.syntax import Code, call, cell_vector, literal, node_name, section
from tilewright.export.godot.tileset import (
    Properties,
    TileId,
    TileSetWriter,
    cell_neighbors,
    tile_size,
)
from tilewright.export.options import GODOT_FOLDER, ExportOptions
from tilewright.export.tiles.merging import merge_layers
from tilewright.export.tiles.styles import draw_tiles
from tilewright.export.tiles.tile_map import TileLayer, TileMap, check_map_size
from tilewright.io.format import lost_extras, lost_overlays, lost_results
from tilewright.io.tilesets import TilesetFile
from tilewright.log import log
from tilewright.scene import Scene

# A cell's place is stored as two 16-bit numbers.
LONGEST_SIDE = 32_767
TILE_SET_NAME = "tiles.tres"
# Smoothing would blend the hard edge of each hex with nothing, and show seams.
NEAREST_FILTER = 1
# By default Godot recolors the faintest pixels after their neighbors, which only smoothing needs.
IMPORT_SETTINGS = section("remap", {"importer": "texture"}) + section(
    "params", {"process/fix_alpha_border": False}
)


def write(file: IO[bytes], scene: Scene, options: ExportOptions) -> list[str]:
    board, tileset = scene.board, options.style_options.get("tileset")
    _check_size(board)
    tile_map = _draw_tiles(board, options.scale, tileset)
    geometry = tile_map.geometry
    path, ids = _add_tile_set(tile_map, tileset, options)
    shape, nodes = CellShape(geometry), list[Node]()
    # Where Godot's tile has another size than ours, this keeps the first cell in its place.
    shift = (np.subtract((geometry.width, geometry.height), tile_size(geometry)) / 2).tolist()
    for layer in tile_map.layers:
        properties: Properties = {"position": call("Vector2", *shift)} if any(shift) else {}
        if any(_overhangs(tile.sprite, shape) for tile in tile_map.tiles_on(layer.cells).values()):
            properties["y_sort_enabled"] = True
        properties |= {
            "tile_map_data": _cell_data(layer, ids),
            "tile_set": call("ExtResource", "1"),
        }
        nodes.append(Node(layer.name, "TileMapLayer", properties))

    root = {"texture_filter": NEAREST_FILTER} | _map_metadata(board)
    file.write(section("gd_scene", format=4).encode())
    file.write(section("ext_resource", type="TileSet", path=path, id="1").encode())
    file.write(section("node", root, name=node_name(options.path.stem), type="Node2D").encode())
    file.writelines(map(str.encode, sections_of(nodes + object_nodes(scene, geometry))))
    documents = lost_extras(*board.attachments.values())
    return [*lost_results(scene, keeps_routes=True), *lost_overlays(scene), *documents]


def _check_size(board: Board) -> None:
    if max(board.shape) > LONGEST_SIDE:
        raise InputError(
            f"Godot's maps have up to {LONGEST_SIDE:,} cells a side, and this one has "
            f"{max(board.shape):,}. Use a smaller map, or write .json and load it in a script."
        )
    check_map_size(board, "A Godot scene")


def _draw_tiles(board: Board, scale: float, tileset: TilesetFile | None) -> TileMap:
    tile_map = draw_tiles(board, scale, tileset, has_hex_brushes=True)
    assign_meanings(tile_map, board)
    if tileset is None:
        tile_map.layers = merge_layers(tile_map)
    else:
        _warn_of_pitch(tile_map, tileset)
    return tile_map


def _warn_of_pitch(tile_map: TileMap, tileset: TilesetFile) -> None:
    geometry = tile_map.geometry
    length, _ = geometry._upright(*tile_size(geometry))
    if geometry.grid.is_hex and 3 * length != 4 * geometry.pitch:
        log.warning(
            f"{tileset.path}: Godot cannot lay hexes at a pitch of {geometry.pitch}, and lays "
            f"these at {3 * length / 4:g}. Any multiple of 3 is exact."
        )


def _add_tile_set(
    tile_map: TileMap, tileset: TilesetFile | None, options: ExportOptions
) -> tuple[str, dict[int, TileId]]:
    """Its files join the companions. Returns its path from the scene, and the tiles' ids."""
    folder = options.path.with_name(re.sub(r"[^\w-]", "_", options.path.stem) + GODOT_FOLDER)

    def store(name: str, content: bytes) -> str:
        path = options.companions.add(folder / name, content)
        # Godot rewrites that file, so one that is there already is its own.
        if name != TILE_SET_NAME and not (settings := Path(f"{path}.import")).exists():
            options.companions.add(settings, IMPORT_SETTINGS.encode())
        return path.name

    own = user_atlas(tile_map.geometry, tileset, options.path.parent, store) if tileset else None
    writer = TileSetWriter(tile_map, store, own)
    return f"{folder.name}/{store(TILE_SET_NAME, writer.text().encode())}", writer.ids


def _overhangs(sprite: Sprite, shape: CellShape) -> bool:
    inside = crop(sprite, Box(0, 0, *shape.is_owned.shape[::-1]))[..., 3] * shape.is_owned
    return bool(np.count_nonzero(inside) != np.count_nonzero(sprite.pixels[..., 3]))


def _cell_data(layer: TileLayer, ids: Mapping[int, TileId]) -> Code:
    """A version, and then six little-endian numbers for each cell that has a tile."""
    table = np.zeros((max(ids) + 1, len(TileId._fields)), "<u2")
    table[list(ids)] = list(ids.values())
    rows, cols = np.nonzero(layer.cells)
    cells = np.column_stack(
        [cols.astype("<u2"), rows.astype("<u2"), table[layer.cells[rows, cols]]]
    )
    return Code(f'PackedByteArray("{base64.b64encode(bytes(2) + cells.tobytes()).decode()}")')


def _map_metadata(board: Board) -> Properties:
    steps = {
        Code(f"Vector4i({start.col}, {start.row}, {end.col}, {end.row})"): cost
        for (start, end), cost in unusual_steps(board).items()
    }
    names = (name for name in board.attribute_names if not name.startswith(markers.TILE_PREFIXES))
    return metadata(
        size=cell_vector(board.shape),
        sides=cell_neighbors(board.grid),
        diagonals=not (board.grid.is_hex or board.four_way),
        steps=steps,
        attributes={name: _values_by_cell(board, name) for name in names},
    )


def _values_by_cell(board: Board, attribute: str) -> Code:
    """As a dictionary. Each distinct value is spelled only once, as a map may have millions."""
    is_set = board.has_attribute(attribute)
    values = board.attribute(attribute)[is_set]
    if attribute == ENTRY_COST:
        values = np.where(values == 0, np.inf, values)
    distinct, which = np.unique(values, return_inverse=True)
    spelled = [literal(value) for value in distinct.tolist()]
    cells = zip(*(axis.tolist() for axis in np.nonzero(is_set)), which.tolist(), strict=True)
    pairs = (f"Vector2i({col}, {row}): {spelled[index]}" for row, col, index in cells)
    return Code("{" + ", ".join(pairs) + "}")
