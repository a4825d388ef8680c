"""Reads the Tiled maps that we wrote, with whatever was changed in Tiled since.

A map property embeds the whole board as it was saved. The tiles and objects are compared with that.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Room
from tilewright.errors import (
    InputError,
    Message,
    count_of,
    join_clauses,
    located,
    message_of,
    quote,
)
from tilewright.io import twmap
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.markup import replace_unwritable
from tilewright.io.renaming import is_name_on
from tilewright.io.tiled import blobs, gids, objects, user_tiles
from tilewright.io.tiled.document import Layer, TiledMap, TileLayer, Tileset
from tilewright.io.tiled.inference import infer_terrain
from tilewright.io.tiled.model import (
    BOARD_PROPERTY,
    LAYER_PROPERTY,
    LayerData,
    TilesetData,
    validate,
)

# In the embedded board, these attributes count the tiles that stood for each terrain on each cell.
COUNT_PREFIX = "tilewright tiles of "
# In a map with a tileset for each sheet, the one layer of ours that none is named after.
GROUND_LAYER = "grass"

Masks = NDArray[np.int64]


def embed_board(board: Board, tile_counts: Mapping[str, NDArray[np.uint8]]) -> str:
    """The value of the map property. Only counts other than one are stored."""
    counted = board
    for name, masks in board.layers().items():
        count = tile_counts.get(name, np.zeros(board.shape, np.uint8))
        if (is_unusual := (masks != 0) & (count != 1)).any():
            if counted is board:  # most maps need no copy, which is slow with many rooms
                counted = board.copy()
            with counted.edit() as edit:
                edit.set_attribute(COUNT_PREFIX + name, is_unusual, count[is_unusual])
    return twmap.to_base64(counted)


def embedded_board(document: TiledMap) -> Board:
    try:
        return twmap.from_base64(str(document.properties[BOARD_PROPERTY]))
    except InputError as error:
        raise InputError(
            f"Cannot read the map property {BOARD_PROPERTY!r}: ",
            message_of(error),
            " Or delete the property.",
        ) from None


def our_tilesets(document: TiledMap) -> list[Tileset]:
    return [tileset for tileset in document.tilesets if tileset.is_ours]


def our_layers(document: TiledMap) -> list[TileLayer]:
    """The tile layers that we drew."""
    if document.user_tileset is not None:
        return list(user_tiles.drawn_layers(document).values())
    given = {each: each.data.property_values().get(LAYER_PROPERTY) for each in document.tile_layers}
    if any(given.values()):
        return [layer for layer, name in given.items() if layer.name == name]
    # In a map without that property, each is named after a tileset, and may have a number.
    sheets = [tileset.data.name for tileset in our_tilesets(document)]

    def is_ours(layer: Layer) -> bool:
        name = re.sub(r"\W", "_", re.sub(r" \d+$", "", layer.name))
        return name == GROUND_LAYER or any(re.fullmatch(rf"{name}([_-].*)?", s) for s in sheets)

    return list(filter(is_ours, document.tile_layers))


def _added_layers(document: TiledMap) -> set[Layer]:
    """Those that someone added in Tiled, and our own object layers if they drew shapes there."""
    ours: set[Layer] = set(our_layers(document))
    for layer in filter(objects.has_our_name, document.object_layers):
        if all(objects.is_overlay(item) or item.data.point for item in layer.objects):
            ours.add(layer)
    return set(document.layers) - ours


def _has_added_content(document: TiledMap) -> bool:
    return bool(_added_layers(document)) or any(_foreign_tilesets(document))


def _foreign_tilesets(document: TiledMap) -> list[bool]:
    """For each tileset, whether it was added in Tiled."""
    drawn_with = document.user_tileset
    return [not (each.is_ours or each is drawn_with) for each in document.tilesets]


def has_additions(document: TiledMap) -> bool:
    """Whether any layer, tileset, map property or decoration was added in Tiled."""
    has_properties = not all(name.startswith(BOARD_PROPERTY) for name in document.properties)
    if has_properties or _has_added_content(document):
        return True
    tileset = document.user_tileset
    return tileset is not None and user_tiles.is_decorated(
        document, tileset, embedded_board(document)
    )


def names_on_board(document: TiledMap, legend: Mapping[str, str]) -> dict[str, str]:
    """The part of a legend that is about our terrains and markers, and not what was added."""
    if not legend or not _has_added_content(document):
        return dict(legend)
    board = embedded_board(document)
    added = {layer.name for layer in _added_layers(document)}
    return {
        name: each for name, each in legend.items() if is_name_on(board, name) and name not in added
    }


def read_map(document: TiledMap, options: ReadOptions) -> Reading:
    """What was added in Tiled is read as it would be in anyone's map."""
    board, remarks = read_our_layers(document)
    reading = Reading(board, join_clauses(remarks)).with_terrains(options.terrains)
    if not _has_added_content(document):
        return reading
    found = infer_terrain(board, _only_additions(document), options)
    return Reading(board, Message(join_clauses([*remarks, "in what was added in Tiled, "]), found))


def _only_additions(document: TiledMap) -> TiledMap:
    """The added layers, and other people's tiles on our layers.

    Our tiles have said what they stand for, so here they mean only what their layer does.
    """
    added, layers = _added_layers(document), list[Layer]()
    is_foreign = np.array([False, *_foreign_tilesets(document)])
    for layer in document.layers:
        if layer in added:
            layers.append(layer)
        elif isinstance(layer, TileLayer) and is_foreign.any():
            tilesets = np.searchsorted(document.first_gids, layer.tile_ids, "right")
            if (cells := layer.gids * is_foreign[tilesets]).any():
                x, y = layer.offset
                unnamed = LayerData(type="tilelayer", offsetx=x, offsety=y)
                layers.append(TileLayer(unnamed, (), cells))
    additions, blank = document.with_layers(layers), Tileset(TilesetData(), "")
    additions.tilesets = [blank if each.is_ours else each for each in document.tilesets]
    return additions


def read_our_layers(document: TiledMap) -> tuple[Board, list[str]]:
    """The embedded board with what was changed in our tiles and objects, and remarks on that."""
    board, grid, window = embedded_board(document), document.grid, document.window
    if (grid.shape, grid.layout) != (board.shape, board.grid.layout) or window.top or window.left:
        raise InputError(
            f"The map was saved as {board.grid}, and is now {grid}, so its attributes no longer "
            f"fit. Undo that in Tiled, or delete the map property {BOARD_PROPERTY!r} to read the "
            "tiles alone."
        )
    if (tileset := document.user_tileset) is None:
        changed, on_markers = _update_terrain(board, document), _update_markers(board, document)
    else:
        # A marker is both a tile and an object there, and follows whichever of them was changed.
        changes = user_tiles.follow_tiles(board, document, tileset)
        on_markers = _update_markers(board, document)
        changed = user_tiles.apply_changes(board, changes)
    remarks = [f"{count_of(changed, 'cell')} changed since Tilewright wrote it"] if changed else []
    remarks += on_markers
    _update_rooms(board, document)
    return board, remarks


def _tile_masks(document: TiledMap, board: Board, gid: int) -> dict[str, int]:
    """The mask that a tile gives each terrain."""
    tileset, tile_id = document.find_tile(gid)
    masks = {}
    for name, mask in tileset.tile(tile_id).terrain_masks():
        if tileset.is_ours or mask is not None:
            board.masks(name)  # refuses an unknown name
            stored = board.grid.center_mask if mask is None else mask
            masks[name] = gids.transform_mask(stored, gid, board.grid)
    return masks


def _update_terrain(board: Board, document: TiledMap) -> int:
    """A tile that differs from the board wins, and one that was erased takes its terrain along.

    Returns the number of cells that changed.
    """
    saved = {name: masks.copy() for name, masks in board.layers().items()}
    drawn = {name: blobs.tile_masks(board, name, masks) for name, masks in saved.items()}
    nothing = np.zeros(board.shape, np.int64)
    counts: defaultdict[str, Masks] = defaultdict(nothing.copy)
    painted: defaultdict[str, Masks] = defaultdict(nothing.copy)
    for layer in document.tile_layers:
        planes = gids.look_up_masks(layer.gids, partial(_tile_masks, document, board))
        for name, masks in planes.items():
            counts[name] += masks != 0
            np.copyto(painted[name], masks, where=(masks != 0) & (masks != drawn.get(name, 0)))
    is_changed = np.zeros(board.shape, bool)
    with board.edit() as edit:
        for name in dict.fromkeys([*saved, *counts]):
            before, attribute = saved.get(name, nothing), COUNT_PREFIX + name
            is_unusual = board.has_attribute(attribute).copy()
            expected = (
                np.where(is_unusual, board.attribute(attribute), 1) if is_unusual.any() else 1
            )
            edit.clear_attribute(attribute, is_unusual)
            kept = np.where(counts[name] < expected, 0, before)
            after = blobs.board_masks(board, name, before, kept, painted[name])
            if not np.array_equal(after, before):
                is_changed |= after != before
                edit.set_masks(name, after)
    return int(np.count_nonzero(is_changed))


def _update_markers(board: Board, document: TiledMap) -> list[str]:
    markers, remarks = objects.find_markers(document)
    # XML cannot hold every character of a name, and an object with a blank one is no marker.
    names = {replace_unwritable(name): name for name in board.markers}
    with board.edit() as edit:
        for name in list(filter(str.strip, board.markers)):
            edit.unmark(name)
        for name, cells in markers.items():
            edit.mark(names.get(name, name), cells)
    return remarks


def _restore_text(text: str, saved: str) -> str:
    """XML cannot hold every character, so text that differs only in those was not edited."""
    return saved if text == replace_unwritable(saved) else text


def _update_rooms(board: Board, document: TiledMap) -> None:
    """A room's object has its index as a property, by which it keeps its links."""
    rooms = dict[int, Room]()
    for item in (item for item in document.objects if item.data.class_name == objects.ROOM_CLASS):
        values, name = item.data.property_values(), item.data.name
        with located(f"The index of the room {quote(name)}"):
            index = validate(values.get("index", -1), int)
        kind, outline = str(values.get("kind", "room")), objects.room_outline(item, document)
        if 0 <= index < len(board.rooms) and index not in rooms:
            saved = board.rooms[index]
            kind, name = _restore_text(kind, saved.kind), _restore_text(name, saved.name)
            rooms[index] = Room(kind, outline, saved.links, name, saved.note)
        else:
            rooms[len(board.rooms) + len(rooms)] = Room(kind, outline, name=name)
    new_index = {index: position for position, index in enumerate(sorted(rooms))}

    def relink(room: Room) -> Room:
        return replace(room, links=tuple(new_index[link] for link in room.links if link in rooms))

    with board.edit() as edit:
        edit.set_rooms(relink(rooms[index]) for index in new_index)
