"""The one map model: terrains, tiles, markers, rooms and edits."""

from tilewright.board.attachment import Attachment
from tilewright.board.board import Board, Recipe
from tilewright.board.edit import Edit
from tilewright.board.outline import Outline, Wall
from tilewright.board.patch import Patch
from tilewright.board.rooms import Room
from tilewright.board.source import Source
from tilewright.board.terrain import IMPASSABLE, OPEN, STANDARD_TERRAINS, Terrain
from tilewright.board.tile import Tile

__all__ = [
    "IMPASSABLE",
    "OPEN",
    "STANDARD_TERRAINS",
    "Attachment",
    "Board",
    "Edit",
    "Outline",
    "Patch",
    "Recipe",
    "Room",
    "Source",
    "Terrain",
    "Tile",
    "Wall",
]
