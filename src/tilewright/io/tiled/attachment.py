"""The Tiled map that a board was read from, with all that it refers to."""

from functools import cached_property
from typing import TYPE_CHECKING

from tilewright.board import Board
from tilewright.drawing.source_art import IllustratedAttachment, has_same_terrain
from tilewright.io.attachments import options_of
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.tiled import edit_layer, foreign, own
from tilewright.io.tiled.dependencies import Dependencies
from tilewright.io.tiled.document import Document, as_tiled, parse
from tilewright.io.tiled.tileset import BOARD_PROPERTY
from tilewright.log import collected_notes

if TYPE_CHECKING:
    from tilewright.drawing.tiles import Art

FORMAT = "tiled"


def read_document(document: Document, options: ReadOptions) -> Reading:
    read = own.read_own if BOARD_PROPERTY in document.properties else foreign.read_foreign
    reading = read(edit_layer.without_edits(document), options)
    edit_layer.follow_edits(reading.board, document)
    return reading


class TiledMap(IllustratedAttachment):
    """Its `facts` also say whether it `has_art` and `is_own`."""

    def document(self, content: bytes | None = None) -> Document:
        """Of the map itself, or of other `content` that refers to the same files."""
        with as_tiled():
            return Document(parse(content or self.content), Dependencies(self.files))

    @property
    def options(self) -> ReadOptions:
        return options_of(self)

    @property
    def is_own(self) -> bool:
        return bool(self.facts.get("is_own"))

    @cached_property
    def as_read(self) -> Board:
        with as_tiled(), collected_notes():  # which were given when it was first read
            return read_document(self.document(), self.options).board

    @property
    def has_art(self) -> bool:
        return bool(self.facts.get("has_art"))

    def art(self) -> "Art":
        from tilewright.io.tiled.art import TiledArt

        return TiledArt(self.document())

    def is_usual_for(self, board: Board) -> bool:
        return not self.is_own and has_same_terrain(board, self.as_read)
