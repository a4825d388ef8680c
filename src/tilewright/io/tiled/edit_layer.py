"""How a Tiled map stores the edits that its own layers cannot express.

Changed terrain is a layer of our tiles, which shows in Tiled and can be painted and erased there.
Changed attributes, rooms and terrain definitions are a map property.
"""

import json
from collections.abc import Mapping

from msgspec import Struct

from tilewright.board import OPEN, Board
from tilewright.board.difference import BY_NEIGHBORS, Difference, TerrainDifference
from tilewright.errors import InputError, located, message_of
from tilewright.io import twmap
from tilewright.io.parsing import parse_json
from tilewright.io.tiled import gids
from tilewright.io.tiled.document import TiledMap, TileLayer, Tileset
from tilewright.io.tiled.model import Mask, TileData, validate

LAYER_NAME = "Tilewright edits"
# Marks that layer and its tileset.
FLAG_PROPERTY = "tilewright_edits"
# On each of its tiles, the terrain that replaces a cell's.
TERRAIN_PROPERTY = "tilewright_terrain"
# On the map, all else.
CHANGES_PROPERTY = "tilewright_changes"


class _StoredChanges(Struct):
    """A `Difference`, with each board as a .twmap in base64."""

    added: str
    removed: str
    has_rooms: bool
    has_places: bool = False


def find_layers(document: TiledMap) -> list[TileLayer]:
    return [each for each in document.tile_layers if FLAG_PROPERTY in each.data.property_values()]


def find_tilesets(document: TiledMap) -> list[Tileset]:
    return [each for each in document.tilesets if FLAG_PROPERTY in each.data.property_values()]


def without_edits(document: TiledMap) -> TiledMap:
    edits = find_layers(document)
    return document.with_layers(layer for layer in document.layers if layer not in edits)


def format_terrain(masks: Mapping[str, int]) -> str:
    """As in "forest road:5"."""
    words = (name if mask == BY_NEIGHBORS else f"{name}:{mask}" for name, mask in masks.items())
    return " ".join(words) or OPEN


def _tile_masks(tile: TileData) -> dict[str, int]:
    """Every tile that is an edit lists open ground, which marks its cells as edited."""
    text = tile.property_values().get(TERRAIN_PROPERTY)
    if not text:
        return {}
    parts = (word.partition(":") for word in str(text).split())
    with located(f"The tile property {TERRAIN_PROPERTY!r}"):
        masks = {name: validate(mask, Mask) if mask else BY_NEIGHBORS for name, _, mask in parts}
    return masks | {OPEN: BY_NEIGHBORS}


def format_changes(changes: Difference) -> str:
    added, removed = twmap.to_base64(changes.added), twmap.to_base64(changes.removed)
    return json.dumps(changes._asdict() | {"added": added, "removed": removed})


def _parse_changes(text: str) -> Difference:
    stored = validate(parse_json(text), _StoredChanges)
    added, removed = twmap.from_base64(stored.added), twmap.from_base64(stored.removed)
    return Difference(added, removed, stored.has_rooms, stored.has_places)


def apply_edits(board: Board, document: TiledMap) -> None:
    """To a board that was read from the map's other layers."""
    if CHANGES_PROPERTY in document.properties:
        try:
            _parse_changes(str(document.properties[CHANGES_PROPERTY])).apply(board)
        except InputError as error:
            raise InputError(
                f"The map property {CHANGES_PROPERTY!r} no longer fits the map: ",
                message_of(error),
                " Undo that change in Tiled, or delete the property.",
            ) from None
    for layer in find_layers(document):
        masks = gids.look_up_masks(layer.tile_ids, lambda gid: _tile_masks(document.tile(gid)))
        if OPEN in masks:
            TerrainDifference(masks.pop(OPEN) != 0, masks).apply(board)
