"""Reads the Tiled maps that we wrote, with whatever was changed in Tiled since.

A map property holds the whole board as it was saved. The tiles and objects are compared with that.
"""

import base64
import copy
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Outline, Room
from tilewright.errors import InputError, count_of, listing, quote
from tilewright.io import twmap
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.markup import writable
from tilewright.io.tiled import blobs, foreign, things
from tilewright.io.tiled.document import Document, Layer, Thing
from tilewright.io.tiled.gids import ID_BITS, Gids, turned_mask
from tilewright.io.tiled.objects import COLORS, ROOM_CLASS, is_on_the_ground, markers_of
from tilewright.io.tiled.tileset import (
    BOARD_PROPERTY,
    CLAIM_KEYS,
    Tileset,
    class_of,
    properties_of,
)

# In the saved board, these attributes count the tiles that stood for each terrain on each cell.
COUNT_PREFIX = "tilewright tiles of "
# The one layer of ours that no tileset is named after.
GROUND_LAYER = "grass"

Masks = NDArray[np.int64]


def saved_board(board: Board, counts: Mapping[str, NDArray[np.uint8]]) -> str:
    """A .twmap file in base64. Only counts other than one are stored."""
    twin = board.copy()
    with twin.edit() as edit:
        for name, masks in board.layers().items():
            count = counts.get(name, np.zeros(board.shape, np.uint8))
            is_unusual = (masks != 0) & (count != 1)
            edit.set_attribute(COUNT_PREFIX + name, is_unusual, count[is_unusual])
    return base64.b64encode(twmap.packed(twin, with_attachments=False)).decode()


def is_ours(tileset: Tileset) -> bool:
    return BOARD_PROPERTY in properties_of(tileset.facts)


def tilesets_of(document: Document) -> list[Tileset]:
    return list(filter(is_ours, document.tilesets))


def layers_of(document: Document) -> list[Layer]:
    """The tile layers that we drew. Each is named after a tileset, and may have a number."""
    sheets = [str(tileset.facts.get("name")) for tileset in tilesets_of(document)]

    def is_drawn(layer: Layer) -> bool:
        name = re.sub(r"\W", "_", re.sub(r" \d+$", "", layer.name))
        return name == GROUND_LAYER or any(re.fullmatch(rf"{name}([_-].*)?", s) for s in sheets)

    return [layer for layer in document.layers if layer.gids is not None and is_drawn(layer)]


def added_layers(document: Document) -> list[Layer]:
    """Those that someone added in Tiled, and those of our objects that they put shapes on."""
    ours = set(map(id, layers_of(document)))

    def is_added(layer: Layer) -> bool:
        if layer.gids is None and layer.name.partition(" ")[0] in COLORS:
            return any(is_on_the_ground(t) and not t.facts.get("point") for t in layer.things)
        return id(layer) not in ours

    return list(filter(is_added, document.layers))


def additions_to(document: Document) -> str:
    """In words, or "" if there are none."""
    is_added_to = (
        added_layers(document)
        or not all(map(is_ours, document.tilesets))
        or not all(name.startswith(BOARD_PROPERTY) for name in document.properties)
    )
    return "what was added in Tiled" if is_added_to else ""


def read_own(document: Document, options: ReadOptions) -> Reading:
    """What was added in Tiled is read as it would be in anyone's map."""
    has_other_tiles = not all(map(is_ours, document.tilesets))
    if not (added_layers(document) or has_other_tiles):
        options.refuse("This map was written by Tilewright, and describes itself")
    board, remarks = read_own_layers(document)
    if added_layers(document) or has_other_tiles:
        found = foreign.read_ground(board, *_as_foreign(document), options)
        remarks.append(f"in what was added in Tiled, {found}")
    return Reading(board, "; ".join(remarks))


def _as_foreign(document: Document) -> tuple[Document, list[Layer]]:
    """Our tiles have said what they stand for. On an added layer they mean what that layer does."""
    plain, ours, added = (
        copy.copy(document),
        layers_of(document),
        set(map(id, added_layers(document))),
    )
    plain.tilesets = [Tileset({}, "") if is_ours(each) else each for each in document.tilesets]
    is_theirs = np.array([False, *(not is_ours(each) for each in document.tilesets)])
    layers = []
    for layer in document.layers:
        if id(layer) in added:
            layers.append(layer)
        elif is_theirs.any() and any(layer is each for each in ours):
            assert layer.gids is not None
            owners = np.searchsorted(document.first_gids, layer.gids & np.uint32(ID_BITS), "right")
            if (theirs := layer.gids * is_theirs[owners]).any():
                layers.append(Layer({"type": "tilelayer"}, layer.look, (), theirs))
    return plain, layers


def saved_in(document: Document) -> Board:
    try:
        content = base64.b64decode(document.properties[BOARD_PROPERTY])
        return twmap.read(content, ReadOptions()).board
    except ValueError as error:
        raise InputError(
            f"Cannot read the map property {BOARD_PROPERTY!r}: {error} Or delete the property."
        ) from None


def read_own_layers(document: Document) -> tuple[Board, list[str]]:
    """The saved board, with what was changed in our own tiles and objects, and remarks on that."""
    board = saved_in(document)
    grid = document.lattice.grid_over(document.window)
    if (grid.shape, grid.layout, document.window[:2]) != (board.shape, board.grid.layout, (0, 0)):
        raise InputError(
            f"The map was saved as {board.grid}, and is now {grid}, so its attributes no longer "
            f"fit. Undo that in Tiled, or delete the map property {BOARD_PROPERTY!r} to read the "
            "tiles alone."
        )
    changed = _follow_tiles(board, document)
    astray = _follow_markers(board, document)
    _follow_rooms(board, document)
    remarks = [f"{count_of(changed, 'cell')} changed since Tilewright wrote it"] if changed else []
    return board, remarks + ([f"left out {listing(astray)}, off the map"] if astray else [])


def _claims(gids: Gids, document: Document, board: Board) -> dict[str, Masks]:
    """The mask that each tile of a layer gives each terrain."""
    ids, which = np.unique(gids, return_inverse=True)
    tables: defaultdict[str, Masks] = defaultdict(lambda: np.zeros(len(ids), np.int64))
    for place, gid in enumerate(ids.tolist()):
        if gid & ID_BITS:
            tileset, number = document.tile_of(gid)
            facts = properties_of(tileset.tile(number))
            for terrain, mask in CLAIM_KEYS:
                if terrain in facts and (is_ours(tileset) or mask in facts):
                    board.masks(facts[terrain])  # refuses an unknown name
                    stored = int(facts.get(mask, board.grid.center_mask))
                    tables[facts[terrain]][place] = turned_mask(stored, gid, board.grid)
    return {name: table[which].reshape(gids.shape) for name, table in tables.items()}


def _follow_tiles(board: Board, document: Document) -> int:
    """A tile that differs from the saved board wins. One that is gone takes its terrain along."""
    saved = {name: masks.copy() for name, masks in board.layers().items()}
    nothing = np.zeros(board.shape, np.int64)
    counts: defaultdict[str, Masks] = defaultdict(nothing.copy)
    novel: defaultdict[str, Masks] = defaultdict(nothing.copy)
    shown = {name: blobs.as_shown(board, name, masks) for name, masks in saved.items()}
    for gids in (layer.gids for layer in document.layers if layer.gids is not None):
        for name, masks in _claims(gids, document, board).items():
            counts[name] += masks != 0
            np.copyto(novel[name], masks, where=(masks != 0) & (masks != shown.get(name, 0)))
    is_changed = np.zeros(board.shape, bool)
    with board.edit() as edit:
        for name in dict.fromkeys([*saved, *counts]):
            before, key = saved.get(name, nothing), COUNT_PREFIX + name
            is_unusual = board.has_attribute(key).copy()
            expected = np.where(is_unusual, board.attribute(key), 1) if is_unusual.any() else 1
            edit.clear_attribute(key, is_unusual)
            kept = np.where(counts[name] < expected, 0, before)
            after = blobs.as_stored(board, name, before, kept, novel[name])
            if not np.array_equal(after, before):
                is_changed |= after != before
                edit.set_masks(name, after)
    return int(np.count_nonzero(is_changed))


def _follow_markers(board: Board, document: Document) -> list[str]:
    markers, astray = markers_of(document, board)
    # XML cannot hold every character of a name, and an object with a blank one is no marker.
    names = {writable(name): name for name in board.markers}
    with board.edit() as edit:
        for name in list(filter(str.strip, board.markers)):
            edit.unmark(name)
        for name, cells in markers.items():
            edit.mark(names.get(name, name), cells)
    return astray


def outline_of(room: Thing, layer: Layer, document: Document) -> Outline:
    corners = np.rint(things.outline_of(room, layer) / document.lattice.steps).astype(int)
    try:
        return Outline(corners[:, ::-1].tolist())
    except InputError as error:
        raise InputError(f"The room {quote(room.facts.get('name', ''))}: {error}") from None


def _as_saved(text: str, saved: str) -> str:
    """XML cannot hold every character, so text that differs only in those was not edited."""
    return saved if text == writable(saved) else text


def _follow_rooms(board: Board, document: Document) -> None:
    kept = dict[int, Room]()
    for layer in document.layers:
        for thing in (item for item in layer.things if class_of(item.facts) == ROOM_CLASS):
            facts = properties_of(thing.facts)
            name, index = str(thing.facts.get("name", "")), int(facts.get("index", -1))
            room = Room(
                str(facts.get("kind", "room")), outline_of(thing, layer, document), name=name
            )
            if 0 <= index < len(board.rooms) and index not in kept:
                saved = board.rooms[index]
                kept[index] = replace(
                    room,
                    kind=_as_saved(room.kind, saved.kind),
                    name=_as_saved(room.name, saved.name),
                    links=saved.links,
                )
            else:
                kept[len(board.rooms) + len(kept)] = room
    places = {index: place for place, index in enumerate(sorted(kept))}
    with board.edit() as edit:
        edit.set_rooms(
            replace(
                kept[index],
                links=tuple(places[link] for link in kept[index].links if link in places),
            )
            for index in places
        )
