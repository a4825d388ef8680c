"""A token that walks the map. It plays on a copy, so that opening a door changes no file."""

import numpy as np

from tilewright.board import Board
from tilewright.board.markers import GOAL_MARKERS, KEY_PREFIX, is_key
from tilewright.errors import count_of
from tilewright.grid import Cell
from tilewright.grid.layouts import COMPASS
from tilewright.routing import Movement, Router
from tilewright.sight import visible
from tilewright.studio.overlays import Overlay, fog_overlay

SIGHT_RADIUS = 8
OPENINGS = {
    "door": "You open the door.",
    "secret_door": "You find a secret door.",
    "locked_door": "You unlock the door.",
}


class Explorer:
    def __init__(self, board: Board, start: Cell, movement: Movement) -> None:
        self.cell, self.words = start, "Walk with the arrow keys."
        self.keys: list[str] = []
        self.steps = 0
        self._movement = movement
        self._opened: list[Cell] = []
        self._is_known = np.zeros(board.shape, bool)
        self.follow(board)

    def follow(self, board: Board) -> None:
        """Take up the board as it now is, with the doors that were opened."""
        self._board = board.copy()
        self._router = Router(self._board, self._movement)
        self._open(self._opened)

    def _open(self, cells: list[Cell]) -> None:
        with self._board.edit() as edit:
            for cell in cells:
                if self._board.tile(cell).door:
                    edit.open_door(cell)

    def overlay(self) -> Overlay:
        is_seen = visible(self._board, self.cell, SIGHT_RADIUS).mask
        self._is_known |= is_seen
        return fog_overlay(is_seen, self._is_known)

    def walk(self, heading: str) -> None:
        """Any of the eight headings. One that hexes lack keeps to the row or the column."""
        grid = self._board.grid
        if heading in grid.directions:
            target = grid.neighbor(self.cell, heading)
        else:
            down, right = COMPASS[heading]
            beside = Cell(self.cell.row + down, self.cell.col + right)
            target = beside if beside in grid else None
        if target is None:
            self.words = "The map ends here."
            return
        tile = self._board.tile(target)
        door, key = tile.door, tile.needed_key
        if door == "locked_door" and key and key.removeprefix(KEY_PREFIX) not in self.keys:
            self.words = f"The door is locked. It needs key {key.removeprefix(KEY_PREFIX)}."
        elif self._router.step_cost(self.cell, target) == np.inf:
            barrier = (
                ", ".join(tile.terrain).replace("_", " ")
                if not self._router.is_free(target)
                else ""
            )
            self.words = f"The way is blocked{f' by {barrier}' * bool(barrier)}."
        elif door is not None:
            self._opened.append(target)
            self._open([target])
            self.words = OPENINGS[door]
        else:
            self._enter(target)

    def _enter(self, cell: Cell) -> None:
        tile, self.cell, self.steps = self._board.tile(cell), cell, self.steps + 1
        found = [name.removeprefix(KEY_PREFIX) for name in tile.markers if is_key(name)]
        new_keys = [key for key in found if key not in self.keys]
        self.keys += new_keys
        if new_keys:
            self.words = f"You pick up key {new_keys[0]}."
        elif set(tile.markers) & set(GOAL_MARKERS):
            self.words = f"You reach the goal in {count_of(self.steps, 'step')}."
        else:
            self.words = (
                ", ".join(tile.terrain).replace("_", " ") or "open ground"
            ).capitalize() + "."
