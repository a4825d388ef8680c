"""What a map's objects are to a board: markers, rooms, and secrets."""

from collections import defaultdict

import numpy as np

from tilewright.board import Board, Outline, Terrain, markers
from tilewright.board.markers import PLAYERS_START
from tilewright.board.queries import has_terrain
from tilewright.board.secrets import DENIALS
from tilewright.errors import listing, located, quote
from tilewright.grid import Cell, Flags
from tilewright.io.tiled import shapes
from tilewright.io.tiled.document import ObjectLayer, TiledMap, TiledObject
from tilewright.io.tiled.model import Element
from tilewright.scene.players import secret_ways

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


# Secrets


def is_hidden(item: TiledObject, layer: ObjectLayer, document: TiledMap) -> bool:
    """Our own layers begin hidden only so that they do not cover the picture."""
    if not item.data.visible:
        return True
    if layer.is_visible:
        return False
    was_drawn = document.user_tileset or any(tileset.is_ours for tileset in document.tilesets)
    return not (has_our_name(layer) and was_drawn)


def is_feature(terrain: Terrain) -> bool:
    """Whether it stands on the ground, so that the attribute `secret` hides it."""
    return bool(terrain.tags & {"built", "door"})


def mark_secrets(board: Board, document: TiledMap) -> None:
    """Set the attribute `secret` under objects that say they are secret, and on hidden markers."""
    is_secret = np.zeros(board.shape, bool)
    hidden_markers: set[tuple[str, Cell]] = set()
    for layer in document.object_layers:
        is_layer_secret = any(map(_says_secret, layer.lineage))
        for item in (item for item in layer.objects if not is_overlay(item)):
            is_tile_secret = item.tileset and _says_secret(item.tileset.tile(item.tile_id))
            says_secret = is_layer_secret or is_tile_secret or _says_secret(item.data)
            if says_secret:
                shapes.flag_cells(item, document, is_secret)
            if is_marker(item) and (says_secret or is_hidden(item, layer, document)):
                cell = shapes.object_cell(item, document)
                if cell in board.grid and says_secret:
                    is_secret[cell] = True
                elif cell in board.grid:
                    hidden_markers.add((item.data.name, cell))
    set_secret(board, is_secret)
    if hidden_markers:
        _hide_markers(board, hidden_markers)


def _says_secret(element: Element) -> bool:
    return str(element.property_values().get(markers.SECRET, "")).casefold() not in DENIALS


def _hide_markers(board: Board, hidden: set[tuple[str, Cell]]) -> None:
    """Games also hide whatever is not art, such as spawn points and triggers.

    So starts stay public. And a marker that players would not see anyway leaves its cell alone if
    a secret there would hide more: stairs, another marker, or all that lies beyond a passage.
    """
    must_hide, may_hide = np.zeros((2, *board.shape), bool)
    shown = {(name, cell) for name, cells in board.markers.items() for cell in cells} - hidden
    for name, cell in hidden:
        if name in (*markers.GOAL_MARKERS, markers.TOWN_MARKER):
            must_hide[cell] = True
        elif name in markers.START_MARKERS or PLAYERS_START.fullmatch(name):
            shown.add((name, cell))
        else:
            may_hide[cell] = True
    for _, cell in shown:
        may_hide[cell] = False
    may_hide &= ~has_terrain(board, is_feature)
    if may_hide.any():
        trial = board.copy()
        set_secret(trial, must_hide | may_hide)
        may_hide &= ~secret_ways(trial)
    set_secret(board, must_hide | may_hide)


def set_secret(board: Board, cells: Flags) -> None:
    """In a map that we wrote, the attribute may already hold notes as text."""
    if not cells.any():
        return
    name = markers.SECRET
    is_text = name in board.attribute_names and board.attribute(name).dtype == object
    with board.edit() as edit:
        edit.set_attribute(name, cells & ~board.has_attribute(name), "true" if is_text else True)
