"""One user's selection, and what they do with it."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from tilewright.board import Board
from tilewright.board.markers import LAYER_PREFIX
from tilewright.board.queries import middle_cell
from tilewright.editor.commands import Command
from tilewright.editor.commands.contents import Describe
from tilewright.editor.commands.dungeon import ResizeRoom
from tilewright.editor.commands.moving import Clip, Delete, Move, Paste, Placing, tile_attributes
from tilewright.editor.commands.secrets import SetSecret
from tilewright.editor.document import Document
from tilewright.editor.rerolling import reroll
from tilewright.editor.selection import Kind, Selection, exists, room_index, things_at
from tilewright.editor.user_tiles import tilesets_of
from tilewright.errors import InputError
from tilewright.grid import Cell, Cells, CellSet
from tilewright.grid.transform import Transform
from tilewright.io import twmap


class Floating(NamedTuple):
    """A selection that was just moved or pasted.

    Moving it again takes that step back and makes it anew, so nothing that it passes over is lost.
    """

    command: Callable[[Placing], Command]
    clip: Clip
    placing: Placing
    stroke: str
    # What was selected before, for an undo.
    origin: Selection | None


class Selector:
    def __init__(self, document: Document) -> None:
        self._document, self._revision = document, document.revision
        self._selection: Selection | None = None
        self._floating: Floating | None = None
        self._clicked: tuple[Cell, Selection | None] | None = None

    @property
    def _board(self) -> Board:
        return self._document.board

    @property
    def selection(self) -> Selection | None:
        """Any other edit sets a floating selection down, and may take the selected thing away."""
        if self._revision != self._document.revision:
            is_there = self._selection and exists(self._board, self._selection)
            self._select(self._selection if is_there else None)
        return self._selection

    def _select(self, selection: Selection | None, floating: Floating | None = None) -> None:
        self._selection, self._floating = selection, floating
        self._revision = self._document.revision

    def _required(self) -> Selection:
        if (selection := self.selection) is None:
            raise InputError("Select something first.")
        return selection

    # Selecting

    def clear(self) -> None:
        self._select(None)

    def click(self, cell: Cell) -> None:
        """Each further click on the same cell selects the next thing down."""
        things, selection = list(things_at(self._board, cell)), self.selection
        is_again = (
            selection is not None and self._clicked == (cell, selection) and selection in things
        )
        after = things.index(selection) + 1 if selection and is_again else 0
        self._select(things[after % len(things)])
        self._clicked = cell, self._selection

    def select_area(self, cells: CellSet) -> None:
        self._select(Selection.of("area", cells))

    def select_thing(self, cell: Cell, kind: Kind, name: str = "") -> None:
        found = (each for each in things_at(self._board, cell) if each.kind == kind)
        self._select(next((each for each in found if name in ("", each.name)), None))

    def undo(self) -> None:
        """A selection goes back with what it holds."""
        floating = self.selection and self._floating
        self._document.undo()
        if floating:
            self._select(floating.origin)

    # Moving

    def move(self, start: Cell, end: Cell) -> None:
        """As far as it is from one cell to another."""
        grid, floating = self._board.grid, self._lifted()
        (at,) = Transform(grid, grid, start, end).cells(Cells(floating.placing.at))
        self._place(floating, replace(floating.placing, at=at))

    def turn(self, turns: int, *, mirror: bool = False) -> None:
        """Mirror it from left to right first, if asked. Its middle stays where it is."""
        floating, board = self._lifted(), self._board
        old = floating.placing
        new = replace(
            old, turns=turns + (-old.turns if mirror else old.turns), mirror=old.mirror != mirror
        )
        if not board.grid.is_hex:
            before, after = (
                CellSet(floating.clip.landing(board, each)).window for each in (old, new)
            )
            # Halves are rounded toward zero, so that two turns do not drift.
            corner = before[:2] + np.trunc(np.subtract(before.shape, after.shape) / 2).astype(int)
            new = replace(new, at=tuple((new.at + corner - after[:2]).tolist()))
        self._place(floating, new)

    def _lifted(self) -> Floating:
        selection = self._required()
        if self._floating is not None:
            return self._floating
        clip = Clip.of(self._board, selection)
        anchor = middle_cell(clip.selection.cells.cells.array)
        placing = Placing(anchor, (anchor.row + clip.corner[0], anchor.col + clip.corner[1]))
        return Floating(partial(Move, selection), clip, placing, secrets.token_hex(8), selection)

    def _place(self, floating: Floating, placing: Placing) -> None:
        board, clip, placing = self._board, floating.clip, self._kept_on_map(floating, placing)
        landing = [cell for cell in clip.landing(board, placing) if cell in board.grid]
        is_cut = len(landing) < len(clip.selection.cells)
        if not landing or (is_cut and floating.origin):
            raise InputError("It would not fit on the map. To make that larger, choose Map.")
        try:
            self._document.amend([floating.command(placing)], floating.stroke)
        finally:  # a refusal undoes and redoes, which must not pass for another edit
            self._revision = self._document.revision
        kind, name = clip.selection.kind, clip.selection.name
        if kind == "area":
            self.select_area(CellSet(landing))
        else:
            self.select_thing(middle_cell(np.array(landing)), kind, name)
        self._select(self._selection, floating._replace(placing=placing))

    def _kept_on_map(self, floating: Floating, placing: Placing) -> Placing:
        """A room keeps a cell for its walls. A step along hexes may stagger, so it takes a few."""
        board, margin = self._board, int(floating.clip.selection.kind == "room")
        for _ in range(3):
            window = CellSet(floating.clip.landing(board, placing)).window.grown(margin)
            past_end = np.minimum(np.subtract(board.shape, window[2:]), 0)
            shift = np.maximum(past_end, np.negative(window[:2]))
            placing = replace(placing, at=tuple((placing.at + shift).tolist()))
        return placing

    def resize(self, walls: list[int], by: tuple[int, int]) -> None:
        index = room_index(self._board, self._required())
        self._document.execute([ResizeRoom(index, walls, by)])
        self._select(Selection.of("room", CellSet(self._board.rooms[index].cells)))

    # The clipboard

    def copy(self) -> None:
        self._document.clipboard = Clip.of(self._board, self._required())

    def delete(self) -> None:
        self._document.execute([Delete(self._required())])
        self.clear()

    def paste(self, cell: Cell) -> None:
        """Its middle lands on the cell."""
        self._select(self.selection)  # which sets down what was floating
        if (clip := self._document.clipboard) is None:
            raise InputError("There is nothing to paste. Select something, and copy it first.")
        piece = clip.piece.copy()
        if piece.grid.directions != self._board.grid.directions:
            raise InputError("What was copied has cells of another shape than this map's.")
        layers, tilesets = (
            {name for name in piece.attribute_names if name.startswith(LAYER_PREFIX)},
            tilesets_of(self._board),
        )
        if tilesets is None:
            with piece.edit() as edit:
                for name in tile_attributes(piece):
                    edit.clear_attribute(name, np.ones(piece.shape, bool))
        elif layers and (tilesets != clip.tilesets or layers - set(self._board.attribute_names)):
            raise InputError("What was copied is of other tilesets or layers than this map has.")
        placing = Placing(middle_cell(clip.selection.cells.cells.array), cell)
        command = partial(Paste, twmap.to_base64(piece), clip.selection)
        self._place(Floating(command, clip, placing, secrets.token_hex(8), None), placing)

    # Its own settings

    def describe(self, selection: Selection, stroke: str, **fields: Any) -> Selection:
        """It need not be the present one, as a click elsewhere is what ends the typing.

        Returns it under any new name.
        """
        was_selected = selection == self.selection
        if not exists(self._board, selection):
            raise InputError(f"That {selection.kind} is no longer there.")
        self._document.execute([Describe(selection, **fields)], stroke)
        renamed = replace(selection, name=selection.name and (fields["name"] or selection.name))
        if was_selected:
            self._select(renamed)
        return renamed

    def set_secret(self, is_secret: bool) -> None:
        self._document.execute([SetSecret(self._required(), is_secret)])

    def reroll(self) -> None:
        self._document.execute(
            [reroll(self._board, self._required().cells, secrets.randbelow(2**31))]
        )
