"""Draws our own layers again in a map that we wrote, and leaves what was added to it in Tiled."""

import json
import zlib
from dataclasses import replace

import numpy as np

from tilewright.board import Board
from tilewright.export.options import ExportOptions
from tilewright.export.tiled.hex_tiles import hex_scale
from tilewright.export.tiled.map_editor import MapEditor
from tilewright.export.tiled.map_text import Node
from tilewright.export.tiled.own_map import document_of
from tilewright.export.tiled.square_tiles import square_scale
from tilewright.io.companions import Companions
from tilewright.io.tiled import gids, own
from tilewright.io.tiled.dependencies import name_of
from tilewright.io.tiled.document import Document
from tilewright.io.tiled.tileset import BOARD_PROPERTY, CLAIM_KEYS, properties_of
from tilewright.scene import Scene

# The map property that holds the `art_checksum` of the map as we wrote it.
ART_PROPERTY = "tilewright_art"


def scale_of(document: Document) -> float:
    """The scale that gives the map's size of tile."""
    geometry = document.lattice.geometry
    return hex_scale(geometry) if geometry.grid.is_hex else square_scale(geometry)


def art_checksum(document: Document) -> str:
    """Of our tilesets and of the decoration on our layers, however Tiled has saved them since."""
    checksum = _decoration_checksum(document) + zlib.crc32(repr(document.lattice.keys()).encode())
    for tileset in own.tilesets_of(document):
        picture = name_of(tileset.folder, tileset.facts.get("image") or "")
        facts = (pair for tile in tileset.tiles for pair in properties_of(tile).items())
        shapes = sum(len(tile.get("objectgroup", {}).get("objects", ())) for tile in tileset.tiles)
        checksum += zlib.crc32(document.dependencies.kept.get(picture, b""))
        checksum += zlib.crc32(json.dumps([sorted(map(str, facts)), shapes]).encode())
    return f"{checksum % 2**32:08x}"


def _decoration_checksum(document: Document) -> int:
    checksum = 0
    for layer in own.layers_of(document):
        assert layer.gids is not None
        ids, which = gids.distinct(layer.gids)
        looks = np.array([_decoration(document, gid) for gid in ids.tolist()], np.uint32)
        checksum += zlib.crc32(looks[which].tobytes()) if looks.any() else 0
    return checksum


def _decoration(document: Document, gid: int) -> int:
    """A number for a tile that is there only for its look, and 0 for any other."""
    if not gid & gids.ID_BITS:
        return 0
    tileset, number = document.tile_of(gid)
    if own.is_ours(tileset) and CLAIM_KEYS[0][0] in properties_of(tileset.tile(number)):
        return 0
    look = f"{tileset.facts.get('name')} {number} {gid & ~gids.ID_BITS}"
    return zlib.crc32(look.encode(errors="replace"))


def is_as_we_drew_it(document: Document, options: ExportOptions) -> bool:
    """If not, drawing our layers again would destroy what someone did to them."""
    if ART_PROPERTY in document.properties:
        return bool(document.properties[ART_PROPERTY] == art_checksum(document))
    # A map of version 1 has no checksum, so it is compared with a trial drawing.
    trial = replace(options, scale=scale_of(document), companions=Companions())
    drawn = Document(document_of(Scene(own.saved_in(document)), trial), document.dependencies)
    is_as_large = drawn.lattice == document.lattice
    return is_as_large and _decoration_checksum(drawn) == _decoration_checksum(document)


def redraw(editor: MapEditor, board: Board, options: ExportOptions) -> None:
    """A layer that we draw again keeps its place among the others, and its own settings."""
    document = editor.document
    drawn = document_of(Scene(board), replace(options, scale=scale_of(document)))
    ours = own.layers_of(document)
    editor.remove_tilesets(own.tilesets_of(document), ours)
    shift = editor.add_tilesets(drawn["tilesets"])
    unused, below = {layer.name: layer for layer in ours}, editor.node(ours[0]) if ours else None
    for layer in ours:
        if unused[layer.name] is not layer:
            editor.remove_layer(layer)
    for facts in (each for each in drawn["layers"] if each["type"] == "tilelayer"):
        cells = gids.decoded(facts["data"], "base64", facts.get("compression", ""), board.shape)
        cells[cells != 0] += np.uint32(shift)
        if old := unused.pop(facts["name"], None):
            node = editor.node(old)
            editor.set_cells(old, cells)
            for key in (key for key in ("offsetx", "offsety") if key in facts or key in old.facts):
                editor.text.set(node, key, facts.get(key, 0))
        else:
            node = editor.add_tile_layer(facts, cells)
        if below is not None and node is not below and (not old or _is_below(editor, node, below)):
            editor.text.move_after(node, below)
        below = node
    for layer in unused.values():
        editor.remove_layer(layer)
    editor.set_property(BOARD_PROPERTY, properties_of(drawn)[BOARD_PROPERTY])


def _is_below(editor: MapEditor, first: Node, second: Node) -> bool:
    layers = editor.text.layers()
    return layers.index(first) < layers.index(second)
