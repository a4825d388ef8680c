"""The one map model: terrains, tiles, markers, rooms and edits."""

from tilewright.board.board import Board, Recipe, Tile
from tilewright.board.changes import Patch
from tilewright.board.edit import Edit
from tilewright.board.places import ICONS, Place
from tilewright.board.rooms import Outline, Room, Wall
from tilewright.board.source import Attachment, Source
from tilewright.board.terrain import IMPASSABLE, OPEN, STANDARD_TERRAINS, Terrain

__all__ = [
    "ICONS",
    "IMPASSABLE",
    "OPEN",
    "STANDARD_TERRAINS",
    "Attachment",
    "Board",
    "Edit",
    "Outline",
    "Patch",
    "Place",
    "Recipe",
    "Room",
    "Source",
    "Terrain",
    "Tile",
    "Wall",
]
