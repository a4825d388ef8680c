"""Reads what a board has that its Tiled map's own layers do not say.

Changed terrain is a layer of our tiles, which shows in Tiled and can be painted and erased there.
The rest is a map property.
"""

import base64
import copy
import json
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.difference import BY_NEIGHBORS, Difference, TerrainDifference
from tilewright.errors import InputError
from tilewright.io import twmap
from tilewright.io.format import ReadOptions
from tilewright.io.tiled.document import Document, Layer
from tilewright.io.tiled.gids import ID_BITS
from tilewright.io.tiled.tileset import Tileset, properties_of

LAYER_NAME = "Tilewright edits"
# The properties that mark that layer and its tileset, list a tile's terrain, and hold the rest.
FLAG, TERRAIN, DIFFERENCE = "tilewright_edits", "tilewright_terrain", "tilewright_changes"


def is_layer_of_edits(layer: Layer) -> bool:
    return layer.gids is not None and FLAG in properties_of(layer.facts)


def tilesets_of(document: Document) -> list[Tileset]:
    return [each for each in document.tilesets if FLAG in properties_of(each.facts)]


def without_edits(document: Document) -> Document:
    bare = copy.copy(document)
    bare.layers = [layer for layer in document.layers if not is_layer_of_edits(layer)]
    return bare


def in_words(terrain: Mapping[str, int]) -> str:
    """As in "forest road:5", for a tile's property."""
    words = (name if mask == BY_NEIGHBORS else f"{name}:{mask}" for name, mask in terrain.items())
    return " ".join(words) or "open"


def _from_words(words: str) -> dict[str, int]:
    parts = (word.partition(":") for word in words.split() if word != "open")
    return {name: int(mask or BY_NEIGHBORS) for name, _, mask in parts}


def packed(difference: Difference) -> str:
    """For the map's property: JSON, with each board as a .twmap in base64."""
    added, removed = (base64.b64encode(twmap.packed(each)).decode() for each in difference[:2])
    return json.dumps({"added": added, "removed": removed, "has_rooms": difference.has_rooms})


def _unpacked(text: str) -> Difference:
    stored = json.loads(text)
    contents = (base64.b64decode(stored[key]) for key in ("added", "removed"))
    added, removed = (twmap.read(content, ReadOptions()).board for content in contents)
    return Difference(added, removed, bool(stored["has_rooms"]))


def follow_edits(board: Board, document: Document) -> None:
    """Bring a board that was read from the map's own layers up to date."""
    if DIFFERENCE in document.properties:
        try:
            _unpacked(document.properties[DIFFERENCE]).apply(board)
        except ValueError as error:
            raise InputError(
                f"The map property {DIFFERENCE!r} no longer fits the map: {error} Undo that "
                "change in Tiled, or delete the property."
            ) from None
    for layer in filter(is_layer_of_edits, document.layers):
        assert layer.gids is not None
        ids, which = np.unique(layer.gids & np.uint32(ID_BITS), return_inverse=True)
        is_ours, tables = np.zeros(len(ids), bool), dict[str, NDArray[np.int16]]()
        for place, gid in enumerate(ids.tolist()):
            tileset, number = document.tile_of(gid) if gid else (None, 0)
            words = tileset and properties_of(tileset.tile(number)).get(TERRAIN)
            is_ours[place] = bool(words)
            for name, mask in _from_words(words or "").items():
                tables.setdefault(name, np.zeros(len(ids), np.int16))[place] = mask
        which = which.reshape(board.shape)
        masks = {name: table[which] for name, table in tables.items()}
        TerrainDifference(is_ours[which], masks).apply(board)
