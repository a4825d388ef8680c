"""The level's field that holds what LDtk has no place for, such as rooms and attributes.

It has two boards: the one that was saved, and what the level's IntGrids and entities said then.
Whatever they say otherwise now was changed in LDtk, and is changed in the saved board too.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilewright.board import Board, Terrain
from tilewright.board.difference import Difference, TerrainDifference
from tilewright.errors import InputError, message_of
from tilewright.grid import Grid
from tilewright.io import twmap
from tilewright.io.ldtk.project import field_values
from tilewright.io.parsing import Json

FIELD = "tilewright"


class Stored(NamedTuple):
    saved: Board
    plain: Board

    @property
    def text(self) -> str:
        return " ".join(map(twmap.to_base64, self))

    def merged_with(self, now: Board) -> Board:
        """The saved board, with the changes from `plain` to what the level gives `now`."""
        board = self.saved.copy()
        if now == self.plain:
            return board
        icons = {each.name: each.icon for each in board.places if isinstance(each.icon, bytes)}
        Difference.between(self.plain, now).apply(board)
        cells, masks = TerrainDifference.between(self.plain, now)
        # A side terrain that no IntGrid has must outlast a change to its cell's other terrain.
        unseen = board.layers().keys() - self.plain.layers().keys() - masks.keys()
        sides = {
            n: board.masks(n).astype(np.int16) for n in unseen if board.terrains[n].kind == "side"
        }
        TerrainDifference(cells, {**masks, **sides}).apply(board)
        with board.edit() as edit:
            edit.set_places(replace(p, icon=p.icon or icons.get(p.name)) for p in board.places)
        return board


def read(level: Json) -> Stored | None:
    if not (text := field_values(level).get(FIELD)):
        return None
    saved, _, plain = str(text).partition(" ")
    try:
        stored = Stored(twmap.from_base64(saved), twmap.from_base64(plain))
        if stored.saved.grid != stored.plain.grid:
            raise InputError("Its two maps differ in size.")
    except InputError as error:
        raise InputError(
            f"Cannot read the level's field {FIELD!r}: ", message_of(error), " Or clear the field."
        ) from None
    return stored


def blank_board(saved: Board | None, grid: Grid, terrains: Iterable[Terrain]) -> Board:
    """With the settings of the saved board, if there is one."""
    if saved is None:
        return Board(grid, terrains=terrains)
    if saved.shape != grid.shape or saved.grid.is_hex:
        raise InputError(
            f"The level was saved as {saved.grid}, and is now {grid}, so its rooms and attributes "
            f"no longer fit. Undo that in LDtk, or clear the level's field {FIELD!r} to read the "
            "IntGrids and entities alone."
        )
    return Board(saved.grid, terrains=terrains, edges=saved.edges, origin=saved.origin)
