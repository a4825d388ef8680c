"""What a map's objects are to a board: markers, rooms, and secrets."""

from collections import defaultdict

import numpy as np

from tilewright.board import Board, Outline, markers
from tilewright.board.difference import Flags
from tilewright.board.secrets import DENIALS
from tilewright.errors import listing, located, quote
from tilewright.grid import Cell
from tilewright.io.tiled import shapes
from tilewright.io.tiled.document import ObjectLayer, TiledMap, TiledObject
from tilewright.io.tiled.model import Element

ROOM_CLASS, ROUTE_CLASS = "tilewright-room", "tilewright-route"
# The object layers that we write, and their colors in Tiled.
MARKER_LAYER, ROOM_LAYER, ROUTE_LAYER = "Markers", "Rooms", "Route"
LAYER_COLORS = {MARKER_LAYER: "#22346e", ROOM_LAYER: "#a8392b", ROUTE_LAYER: "#d8352a"}


def is_overlay(item: TiledObject) -> bool:
    """Our rooms and routes are drawn over a map, and are neither terrain nor markers."""
    return item.data.class_name in (ROOM_CLASS, ROUTE_CLASS)


def is_marker(item: TiledObject) -> bool:
    return bool(item.data.name.strip()) and not is_overlay(item)


def has_our_name(layer: ObjectLayer) -> bool:
    """A second layer of a name has a number after it."""
    return layer.name.partition(" ")[0] in LAYER_COLORS


def find_markers(document: TiledMap) -> tuple[dict[str, list[Cell]], list[str]]:
    """The cells of the named objects, and a remark on any that lie off the map."""
    found, off_map = defaultdict(list), []
    for item in filter(is_marker, document.objects):
        cell = shapes.object_cell(item, document)
        if cell in document.grid:
            found[item.data.name].append(cell)
        else:
            off_map.append(quote(item.data.name))
    return found, [f"left out {listing(off_map)}, off the map"] if off_map else []


def room_outline(room: TiledObject, document: TiledMap) -> Outline:
    corners = np.rint(shapes.object_points(room) / document.projection.spacing).astype(int)
    with located(f"The room {quote(room.data.name)}"):
        return Outline(corners[:, ::-1].tolist())


def mark_secrets(board: Board, document: TiledMap) -> None:
    """Set the attribute `secret` where an object says that it is secret, or is hidden in Tiled.

    Games also hide layers that merely are not art, such as collisions and spawn points. So a hidden
    object counts only where it put something on the board that players could be shown.
    """
    is_secret, is_hidden = np.zeros((2, *board.shape), bool)
    hidden_markers: list[tuple[str, Cell]] = []
    has_our_tiles = any(tileset.is_ours for tileset in document.tilesets)
    for layer in document.object_layers:
        # Our own layers begin hidden only so that they do not cover the picture.
        is_layer_shown = layer.is_visible or (has_our_tiles and has_our_name(layer))
        is_layer_secret = any(map(_says_secret, layer.lineage))
        for item in (item for item in layer.objects if not is_overlay(item)):
            is_tile_secret = item.tileset and _says_secret(item.tileset.tile(item.tile_id))
            if is_layer_secret or is_tile_secret or _says_secret(item.data):
                shapes.flag_cells(item, document, is_secret)
            elif is_layer_shown and item.data.visible:
                continue
            else:
                shapes.flag_cells(item, document, is_hidden)
            if is_marker(item) and (cell := shapes.object_cell(item, document)) in board.grid:
                hidden_markers.append((item.data.name, cell))
    for name in board.layers() if is_hidden.any() else ():
        if board.terrains[name].tags & {"built", "door"}:
            is_secret |= is_hidden & (board.masks(name) != 0)
    if is_secret.any():
        _set_secret(board, is_secret)
    if hidden_markers:
        _hide_markers(board, hidden_markers)


def _says_secret(element: Element) -> bool:
    return str(element.property_values().get(markers.SECRET, "")).casefold() not in DENIALS


def _hide_markers(board: Board, hidden: list[tuple[str, Cell]]) -> None:
    """A secret cell in a passage is a secret way, behind which the players see nothing.

    A hidden monster must not have that effect, and need not, as its marker is not public anyway.
    """
    from tilewright.scene.players import secret_ways  # which imports the routers

    is_public, is_private = np.zeros((2, *board.shape), bool)
    for name, cell in hidden:
        if name in (*markers.GOAL_MARKERS, markers.TOWN_MARKER):
            is_public[cell] = True
        elif name not in markers.START_MARKERS and not name.startswith(markers.PLAYER_PREFIX):
            is_private[cell] = True
    trial = board.copy()
    _set_secret(trial, is_public | is_private)
    _set_secret(board, is_public | (is_private & ~secret_ways(trial)))


def _set_secret(board: Board, cells: Flags) -> None:
    """The attribute may already hold notes as text."""
    is_text = (
        markers.SECRET in board.attribute_names and board.attribute(markers.SECRET).dtype == object
    )
    with board.edit() as edit:
        edit.set_attribute(
            markers.SECRET,
            cells & ~board.has_attribute(markers.SECRET),
            "true" if is_text else True,
        )
