"""The Tiled map that a board was read from, with all that it refers to."""

from functools import cached_property
from typing import TYPE_CHECKING

from tilewright.board import Board
from tilewright.drawing.source_art import IllustratedAttachment, has_same_terrain
from tilewright.formats.format import ReadOptions
from tilewright.formats.tiled import foreign, own
from tilewright.formats.tiled.document import Document, as_tiled
from tilewright.formats.tiled.referred import ReferredFiles

if TYPE_CHECKING:
    from tilewright.drawing.tiles import Art

FORMAT = "tiled"


class TiledMap(IllustratedAttachment):
    """Its `facts` are the `legend` that it was read with, and whether it `has_art` and `is_own`."""

    def document(self) -> Document:
        with as_tiled():
            return Document(self.content, ReferredFiles(self.files))

    @property
    def options(self) -> ReadOptions:
        return ReadOptions.of(legend=self.facts.get("legend"))

    @cached_property
    def as_read(self) -> Board:
        with as_tiled():
            read = own.read_own if self.facts.get("is_own") else foreign.read_foreign
            return read(self.document(), self.options).board

    @property
    def has_art(self) -> bool:
        return bool(self.facts.get("has_art"))

    def art(self) -> "Art":
        from tilewright.formats.tiled.art import TiledArt

        return TiledArt(self.document())

    def is_usual_for(self, board: Board) -> bool:
        return not self.facts.get("is_own") and has_same_terrain(board, self.as_read)
