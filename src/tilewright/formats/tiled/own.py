"""Reads the Tiled maps that we wrote, with whatever was changed in Tiled since.

A map property holds the whole board as it was saved. The tiles and objects are compared with that.
"""

import base64
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Outline, Room
from tilewright.errors import InputError, count_of, quote
from tilewright.formats import twmap
from tilewright.formats.format import Reading, ReadOptions
from tilewright.formats.markup import writable
from tilewright.formats.tiled import blobs, things
from tilewright.formats.tiled.document import Document
from tilewright.formats.tiled.gids import ID_BITS, Gids, turned_mask
from tilewright.formats.tiled.objects import ROOM_CLASS, markers_of
from tilewright.formats.tiled.tileset import BOARD_PROPERTY, CLAIM_KEYS, class_of, properties_of
from tilewright.formats.wording import listing

# In the saved board, these attributes count the tiles that stood for each terrain on each cell.
COUNT_PREFIX = "tilewright tiles of "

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


def read_own(document: Document, options: ReadOptions) -> Reading:
    options.refuse("This map was written by Tilewright, and describes itself")
    try:
        board = twmap.read(base64.b64decode(document.properties[BOARD_PROPERTY]), options).board
    except ValueError as error:
        raise InputError(
            f"Cannot read the map property {BOARD_PROPERTY!r}: {error} Or delete the property."
        ) from None
    grid = document.lattice.grid_over(document.window)
    if (grid.shape, grid.layout, document.window[:2]) != (board.shape, board.grid.layout, (0, 0)):
        raise InputError(
            f"The map was saved as {board.grid}, and is now {grid}, so its attributes no longer "
            f"fit. Undo that in Tiled, or delete the map property {BOARD_PROPERTY!r} to read the "
            "tiles alone."
        )
    changed, foreign = _follow_tiles(board, document)
    astray = _follow_markers(board, document)
    _follow_rooms(board, document)
    remarks = [
        f"{count_of(changed, 'cell')} changed since Tilewright wrote it" * bool(changed),
        f"tiles of {listing(foreign)} are taken as decoration" * bool(foreign),
        f"left out {listing(astray)}, off the map" * bool(astray),
    ]
    return Reading(board, "; ".join(filter(None, remarks)))


def additions_to(document: Document) -> str:
    return "what was added in Tiled"


def _claims(gids: Gids, document: Document, board: Board, foreign: list[str]) -> dict[str, Masks]:
    """The mask that each tile of a layer gives each terrain."""
    ids, which = np.unique(gids, return_inverse=True)
    tables: defaultdict[str, Masks] = defaultdict(lambda: np.zeros(len(ids), np.int64))
    for place, gid in enumerate(ids.tolist()):
        if gid & ID_BITS:
            tileset, number = document.tile_of(gid)
            if BOARD_PROPERTY not in properties_of(tileset.facts):
                foreign.append(quote(tileset.facts.get("name", "")))
            facts = properties_of(tileset.tile(number))
            for terrain, mask in CLAIM_KEYS:
                if terrain in facts:
                    board.masks(facts[terrain])  # refuses an unknown name
                    stored = int(facts.get(mask, board.grid.center_mask))
                    tables[facts[terrain]][place] = turned_mask(stored, gid, board.grid)
    return {name: table[which].reshape(gids.shape) for name, table in tables.items()}


def _follow_tiles(board: Board, document: Document) -> tuple[int, list[str]]:
    """A tile that differs from the saved board wins. One that is gone takes its terrain along."""
    saved = {name: masks.copy() for name, masks in board.layers().items()}
    nothing, foreign = np.zeros(board.shape, np.int64), list[str]()
    counts: defaultdict[str, Masks] = defaultdict(nothing.copy)
    novel: defaultdict[str, Masks] = defaultdict(nothing.copy)
    shown = {name: blobs.as_shown(board, name, masks) for name, masks in saved.items()}
    for gids in (layer.gids for layer in document.layers if layer.gids is not None):
        for name, masks in _claims(gids, document, board, foreign).items():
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
    return int(np.count_nonzero(is_changed)), foreign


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


def _follow_rooms(board: Board, document: Document) -> None:
    step, kept = document.lattice.steps, dict[int, Room]()
    for layer in document.layers:
        for thing in (item for item in layer.things if class_of(item.facts) == ROOM_CLASS):
            facts = properties_of(thing.facts)
            corners = np.rint(things.outline_of(thing, layer) / step).astype(int)[:, ::-1]
            name, index = str(thing.facts.get("name", "")), int(facts.get("index", -1))
            try:
                room = Room(str(facts.get("kind", "room")), Outline(corners.tolist()), name=name)
            except InputError as error:
                raise InputError(f"The room {quote(name)}: {error}") from None
            if 0 <= index < len(board.rooms) and index not in kept:
                saved = board.rooms[index]
                room = replace(room, links=saved.links)
                kept[index] = (
                    replace(room, name=saved.name) if name == writable(saved.name) else room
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
