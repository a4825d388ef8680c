"""Draws our own layers again in a map that we wrote, and leaves what was added to it in Tiled."""

from collections import Counter
from dataclasses import replace

import numpy as np

from tilewright.board import Board
from tilewright.export.options import ExportOptions
from tilewright.export.text_tree import Node
from tilewright.export.tiled.map_editor import MapEditor
from tilewright.export.tiled.new_map import build_map
from tilewright.export.tiles.hexes import hex_scale
from tilewright.export.tiles.squares import square_scale
from tilewright.export.tiles.styles import draw_tiles
from tilewright.export.tiles.tile_map import TileMap
from tilewright.io.tiled import roundtrip
from tilewright.io.tiled.checksum import (
    CHECKSUM_PROPERTY,
    art_checksum,
    decoration_checksum,
    layer_checksum,
    tile_hash,
)
from tilewright.io.tiled.document import TiledMap
from tilewright.io.tiled.model import BOARD_PROPERTY, LAYER_PROPERTY
from tilewright.io.tiled.projection import Projection
from tilewright.scene import Scene


def scale_of(document: TiledMap) -> float:
    """The scale that gives the map's size of tile."""
    geometry = document.projection.geometry
    return hex_scale(geometry) if geometry.grid.is_hex else square_scale(geometry)


def _first_decoration_checksum(tile_map: TileMap) -> int:
    """As version 1 wrote these tiles: each sheet as a tileset, and the layers unmerged."""
    counts, hashes = Counter[str](), np.zeros(len(tile_map.tiles) + 1, np.uint32)
    for number, tile in tile_map.tiles.items():
        hashes[number] = 0 if tile.terrains else tile_hash(tile.sheet, counts[tile.sheet])
        counts[tile.sheet] += 1
    return sum(layer_checksum(hashes[layer.cells]) for layer in tile_map.layers)


def is_art_untouched(document: TiledMap) -> bool:
    """If not, drawing our layers again would destroy what someone did to them."""
    if CHECKSUM_PROPERTY in document.properties:
        return bool(document.properties[CHECKSUM_PROPERTY] == art_checksum(document))
    # A map of version 1 has no checksum, so it is compared with a trial drawing.
    drawn = draw_tiles(
        roundtrip.embedded_board(document), scale_of(document), is_first_version=True
    )
    is_same_size = Projection(drawn.geometry).to_json() == document.projection.to_json()
    return is_same_size and _first_decoration_checksum(drawn) == decoration_checksum(document)


def redraw(editor: MapEditor, board: Board, options: ExportOptions) -> None:
    """A layer that we draw again keeps its place among the others, and its own settings."""
    document = editor.document
    new_json = build_map(Scene(board), replace(options, scale=scale_of(document)))
    new_map, ours = TiledMap(new_json, document.dependencies), roundtrip.our_layers(document)
    editor.remove_unused_tilesets(roundtrip.our_tilesets(document), ignoring=ours)
    shift = editor.add_tilesets(new_json["tilesets"])
    # Of several layers with one name, the highest is reused.
    reusable = {layer.name: layer for layer in ours}
    below = editor.node(ours[0]) if ours else None
    for layer in ours:
        if reusable[layer.name] is not layer:
            editor.remove_layer(layer)
    for new, settings in zip(new_map.tile_layers, new_json["layers"], strict=False):
        cells = np.where(new.gids != 0, new.gids + np.uint32(shift), np.uint32(0))
        if old := reusable.pop(new.name, None):
            node = editor.node(old)
            editor.set_cells(old, cells)
            editor.set_property(LAYER_PROPERTY, new.name, node)
            for key in ("offsetx", "offsety"):
                if key in settings or getattr(old.data, key) is not None:
                    editor.text.set(node, key, settings.get(key, 0))
        else:
            node = editor.add_tile_layer(settings, cells)
        if below is not None and node is not below and (not old or _is_below(editor, node, below)):
            node.move_after(below)
        below = node
    for layer in reusable.values():
        editor.remove_layer(layer)
    editor.set_property(BOARD_PROPERTY, new_map.properties[BOARD_PROPERTY])


def _is_below(editor: MapEditor, first: Node, second: Node) -> bool:
    layers = list(editor.text.layers())
    return layers.index(first) < layers.index(second)
