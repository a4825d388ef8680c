"""What a board has that its Tiled map's own layers do not say, kept on top of those layers.

Changed terrain is a layer of our tiles, which shows in Tiled and can be painted and erased there.
The rest is a board in a map property, which holds only what differs.
"""

import base64
import copy
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Edit, Outline
from tilewright.errors import InputError
from tilewright.formats import twmap
from tilewright.formats.format import ReadOptions
from tilewright.formats.tiled.document import Document, Layer
from tilewright.formats.tiled.gids import ID_BITS
from tilewright.formats.tiled.tileset import properties_of
from tilewright.grid import Cells

LAYER_NAME = "Tilewright edits"
# On the layer and the tileset it is true, on a tile it lists the terrain, and on the map it is the
# rest.
PROPERTY = "tilewright_edits"
# In that rest, attributes and markers of these names flag what was taken off.
REMOVED_PREFIX = "tilewright removed "
ROOMS_FLAG = "tilewright rooms"
# In a plane of masks, this stands for whatever the neighbors make it.
BY_NEIGHBORS = -1

Flags = NDArray[np.bool_]
Masks = Mapping[str, NDArray[np.int16]]


def is_layer_of_edits(layer: Layer) -> bool:
    return layer.gids is not None and PROPERTY in properties_of(layer.facts)


def without_edits(document: Document) -> Document:
    bare = copy.copy(document)
    bare.layers = [layer for layer in document.layers if not is_layer_of_edits(layer)]
    return bare


# Terrain


def differing(before: Board, after: Board, *, is_exact: bool = False) -> Flags:
    """Unless it `is_exact`, an area differs only where it came or went, and not by its mask."""
    is_changed = np.zeros(after.shape, bool)
    old, new = before.layers(), after.layers()
    for name in old.keys() | new.keys():
        first, second = old.get(name, 0), new.get(name, 0)
        is_loose = not is_exact and name in new and after.terrains[name].kind == "area"
        is_changed |= np.not_equal(first != 0, second != 0) if is_loose else first != second
    return is_changed


def terrain_changes(before: Board, after: Board) -> tuple[Flags, Masks]:
    """The cells to replace, and their masks. An area's is given only where it is unusual."""
    is_changed = differing(before, after)
    masks = {
        name: np.where(plane != 0, BY_NEIGHBORS, 0).astype(np.int16)
        if after.terrains[name].kind == "area"
        else plane.astype(np.int16)
        for name, plane in after.layers().items()
    }
    trial = before.copy()
    with trial.edit() as edit:
        for terrain in after.own_terrains:
            edit.define(terrain)
    replace_terrain(trial, is_changed, masks)
    is_odd = differing(trial, after, is_exact=True)
    for name, plane in masks.items():
        plane[is_odd] = after.masks(name)[is_odd]
    return is_changed | is_odd, masks


def replace_terrain(board: Board, cells: Flags, masks: Masks) -> None:
    if not cells.any():
        return
    with board.edit() as edit:
        for name in dict.fromkeys([*board.layers(), *masks]):
            present, wanted = board.masks(name) != 0, masks.get(name, np.int16(0))
            if board.terrains[name].kind == "area":
                edit.erase(name, cells & present & (wanted == 0))
                edit.paint(name, cells & ~present & (wanted != 0))
            is_stated = cells & (wanted != BY_NEIGHBORS)
            edit.set_masks(name, np.where(is_stated, wanted, board.masks(name)))


def in_words(terrain: Mapping[str, int]) -> str:
    """As in "forest road:5", for a tile's property."""
    words = (name if mask == BY_NEIGHBORS else f"{name}:{mask}" for name, mask in terrain.items())
    return " ".join(words) or "open"


def _from_words(words: str) -> dict[str, int]:
    parts = (word.partition(":") for word in words.split() if word != "open")
    return {name: int(mask or BY_NEIGHBORS) for name, _, mask in parts}


# Attributes, markers, rooms and the board's own terrains


def other_changes(before: Board, after: Board) -> Board:
    """A board that holds what must be added to the one, and taken from it, to give the other."""
    terrains = [each for each in after.own_terrains if each not in before.own_terrains]
    rest = Board(after.grid, terrains=terrains, origin=after.origin)
    with rest.edit() as edit:
        for name in dict.fromkeys((*before.attribute_names, *after.attribute_names)):
            is_set, was_set = after.has_attribute(name), before.has_attribute(name)
            is_same = is_set & was_set
            if is_same.any():
                old, new = before.attribute(name), after.attribute(name)
                is_same &= (old == new) | ((old != old) & (new != new))  # NaN is itself here
            edit.set_attribute(REMOVED_PREFIX + name, was_set & ~is_same, True)
            if is_set.any():
                edit.set_attribute(
                    name, is_set & ~is_same, after.attribute(name)[is_set & ~is_same]
                )
        for name in dict.fromkeys((*before.markers, *after.markers)):
            was_on, is_on = (dict.fromkeys(each.markers.get(name, ())) for each in (before, after))
            edit.mark(REMOVED_PREFIX + name, [cell for cell in was_on if cell not in is_on])
            edit.mark(name, [cell for cell in is_on if cell not in was_on])
        if before.rooms != after.rooms:
            edit.mark(ROOMS_FLAG, (0, 0))
            edit.set_rooms(after.rooms)
    return rest


def make_other_changes(board: Board, rest: Board) -> None:
    """An infinite map may have grown since, so cells are placed by the two boards' origins."""
    shift = np.subtract(rest.origin, board.origin)
    with board.edit() as edit:
        for terrain in rest.own_terrains:
            edit.define(terrain)
        # What was taken off comes first, as a text may take the place of a number.
        for name in sorted(
            rest.attribute_names, key=lambda name: not name.startswith(REMOVED_PREFIX)
        ):
            is_set = rest.has_attribute(name)
            cells = np.argwhere(is_set) + shift
            if name.startswith(REMOVED_PREFIX):
                edit.clear_attribute(name.removeprefix(REMOVED_PREFIX), cells)
            else:
                edit.set_attribute(name, cells, rest.attribute(name)[is_set])
        _change_markers_and_rooms(edit, rest, shift)


def _change_markers_and_rooms(edit: Edit, rest: Board, shift: NDArray[np.int64]) -> None:
    for name, cells in rest.markers.items():
        if name == ROOMS_FLAG:
            edit.set_rooms(
                replace(room, outline=Outline((room.outline.corners + shift).tolist()))
                for room in rest.rooms
            )
        elif name.startswith(REMOVED_PREFIX):
            edit.unmark(name.removeprefix(REMOVED_PREFIX), Cells(cells).array + shift)
        else:
            edit.mark(name, Cells(cells).array + shift)


def packed(rest: Board) -> str | None:
    """For the map's property, or None if nothing differs."""
    if not (rest.own_terrains or rest.attribute_names or rest.markers):
        return None
    return base64.b64encode(twmap.packed(rest)).decode()


def follow_edits(board: Board, document: Document) -> None:
    """Bring a board that was read from the map's own layers up to date."""
    if PROPERTY in document.properties:
        try:
            content = base64.b64decode(document.properties[PROPERTY])
            make_other_changes(board, twmap.read(content, ReadOptions()).board)
        except ValueError as error:
            raise InputError(
                f"The map property {PROPERTY!r} no longer fits the map: {error} Undo that change "
                "in Tiled, or delete the property."
            ) from None
    for layer in filter(is_layer_of_edits, document.layers):
        assert layer.gids is not None
        ids, which = np.unique(layer.gids & np.uint32(ID_BITS), return_inverse=True)
        is_ours, tables = np.zeros(len(ids), bool), dict[str, NDArray[np.int16]]()
        for place, gid in enumerate(ids.tolist()):
            tileset, number = document.tile_of(gid) if gid else (None, 0)
            words = tileset and properties_of(tileset.tile(number)).get(PROPERTY)
            is_ours[place] = bool(words)
            for name, mask in _from_words(words or "").items():
                tables.setdefault(name, np.zeros(len(ids), np.int16))[place] = mask
        which = which.reshape(board.shape)
        replace_terrain(
            board, is_ours[which], {name: table[which] for name, table in tables.items()}
        )
