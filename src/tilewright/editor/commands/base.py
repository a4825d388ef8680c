"""What all commands share."""

from typing import Annotated

from msgspec import Meta, Struct

from tilewright.board import Board, Edit

RowCol = tuple[int, int]
SomeCells = Annotated[list[RowCol], Meta(min_length=1)]


class Command(Struct, tag_field="deed"):  # the key in the journals that 0.1.0 left
    def apply(self, board: Board, edit: Edit) -> None:
        raise NotImplementedError
