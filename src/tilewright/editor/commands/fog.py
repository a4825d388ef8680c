"""Commands that lift the fog and move the party."""

import numpy as np

from tilewright.board import Board, Edit, markers
from tilewright.board.queries import cells_where
from tilewright.editor import table
from tilewright.editor.commands.base import Command, RowCol, SomeCells
from tilewright.editor.painting import clear_attributes, is_tagged, paint
from tilewright.errors import InputError
from tilewright.grid import Cells


class SetFog(Command, tag="set_fog"):
    """Cover the whole map, or take the fog away."""

    is_on: bool

    def apply(self, board: Board, edit: Edit) -> None:
        edit.clear_attribute(markers.REVEALED, board.has_attribute(markers.REVEALED).copy())
        if self.is_on:
            edit.set_attributes(markers.REVEALED, np.zeros(board.shape, bool))


class Reveal(Command, tag="reveal"):
    """On a map with no fog, all other cells become the opposite."""

    cells: SomeCells
    is_revealed: bool

    def apply(self, board: Board, edit: Edit) -> None:
        if table.revealed_cells(board) is None:
            edit.set_attributes(markers.REVEALED, np.full(board.shape, not self.is_revealed))
        edit.set_attribute(markers.REVEALED, self.cells, self.is_revealed)


class MoveParty(Command, tag="move_party"):
    """It reveals all that they see there, up to `radius` cells away."""

    cell: RowCol
    radius: int

    def apply(self, board: Board, edit: Edit) -> None:
        cell = board.cell(self.cell)
        clear_attributes(
            board, edit, [markers.SIGHT], Cells(board.markers.get(markers.PARTY_MARKER, ()))
        )
        edit.unmark(markers.PARTY_MARKER)
        edit.mark(markers.PARTY_MARKER, cell)
        edit.set_attribute(markers.SIGHT, cell, self.radius)
        Reveal(list(cells_where(table.party_sight(board, cell))), True).apply(board, edit)


class ToggleDoor(Command, tag="toggle_door"):
    """Open a shut door or a secret way, or shut an open door. The party sees what is beyond."""

    cell: RowCol

    def apply(self, board: Board, edit: Edit) -> None:
        tile = board.tile(self.cell)
        if tile.door:
            edit.open_door(self.cell)
        elif is_tagged(board, self.cell, "door"):
            paint(board, edit, "door", Cells(self.cell))
        elif markers.SECRET not in tile.attributes:
            raise InputError("There is no door or secret there. Click one to open or shut it.")
        clear_attributes(board, edit, [markers.SECRET], Cells(self.cell))
        if (party := table.party_cell(board)) and table.revealed_cells(board) is not None:
            edit.set_attribute(markers.REVEALED, table.party_sight(board, party), True)
