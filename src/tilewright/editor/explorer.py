"""A token that walks the map. It plays on a copy, so that opening a door changes no file."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Attachment, Board, Terrain
from tilewright.board.markers import (
    FINDS,
    FURNITURE,
    GOAL_MARKERS,
    KEY_PREFIX,
    SECRET,
    is_key,
    is_key_or_lock,
)
from tilewright.board.terrain import Tag, tagged
from tilewright.drawing import usual_style
from tilewright.errors import count_of
from tilewright.grid import Cell, Cells
from tilewright.grid.layouts import COMPASS
from tilewright.routing import Movement, Router
from tilewright.scene.players import players_view, secret_ways
from tilewright.scene.source_art import find_art_source
from tilewright.sight import visible

SIGHT_RADIUS = 8


def _opening_message(door: Terrain) -> str:
    if "secret" in door.tags:
        return "You find a secret door."
    return "You unlock the door." if "locked" in door.tags else "You open the door."


class Explorer:
    """`shown` is the board as the token knows it: what it has not found yet is rock or floor."""

    def __init__(self, board: Board, start: Cell, movement: Movement) -> None:
        self.cell, self.words = start, "Walk with the arrow keys."
        self.keys: list[str] = []
        self.steps = 0
        self._movement = movement
        self._found = np.zeros(board.shape, bool)  # doors, passages and traps
        self._found[start] = True
        self._is_known = np.zeros(board.shape, bool)
        self.set_board(board)

    def set_board(self, board: Board) -> None:
        """Take up the board as it now is, with all that was opened and found."""
        self._board = board.copy()
        # A file's own art would show every trap and secret door.
        if SECRET in board.attribute_names or board.layers().keys() & set(
            self._tagged("trap", "secret")
        ):
            self._board.attachments = {}
        self.style = usual_style(self._board)
        # The token opens doors itself, so a movement that they stop is not stopped here.
        doors, costs = self._tagged("door"), self._movement.terrain_costs
        opened = {name: cost for name, cost in costs.items() if name not in doors}
        self._router = Router(self._board, replace(self._movement, terrain_costs=opened))
        self._reveal(Cells(np.argwhere(self._found)))

    def _tagged(self, *tags: Tag) -> tuple[str, ...]:
        return tagged(*tags, among=self._board.terrains)

    def _reveal(self, cells: Iterable[Cell]) -> None:
        board = self._board
        with board.edit() as edit:
            for cell in cells:
                self._found[cell] = True
                edit.clear_attribute(SECRET, cell)
                if board.tile(cell).door:
                    edit.open_door(cell)
            for key in self.keys:
                edit.unmark(KEY_PREFIX + key)
        # The token sees keys, locks and treasure, but not the game master's own markers.
        public = [*filter(is_key_or_lock, board.markers), *FINDS, *self._tagged("locked")]
        view = players_view(board, public, explored_from=self.cell)
        self.shown, self._is_hidden = view.board, view.is_hidden
        if isinstance(art := find_art_source(board), Attachment):
            self.shown.attachments[art.format] = art.with_tiles_of(board)
        with self.shown.edit() as edit:
            for trap in self._tagged("trap"):
                if (is_sprung := self._found & (board.masks(trap) != 0) & ~view.is_hidden).any():
                    edit.paint(board.terrains[trap], is_sprung)

    def look(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """The cells that are in sight, and those that ever were."""
        is_seen = visible(self.shown, self.cell, SIGHT_RADIUS).mask
        self._is_known |= is_seen
        return is_seen, self._is_known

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
        if self._is_hidden[target]:
            self._search(target)
        elif (
            door in self._tagged("locked") and key and key.removeprefix(KEY_PREFIX) not in self.keys
        ):
            self.words = f"The door is locked. It needs key {key.removeprefix(KEY_PREFIX)}."
        elif self._router.step_cost(self.cell, target) == np.inf:
            barrier = "" if self._router.is_free(target) else f" by {self._barrier_at(target)}"
            self.words = f"The way is blocked{barrier}."
        elif door is not None:
            self._reveal([target])
            self.words = _opening_message(self._board.terrains[door])
        else:
            self._enter(target)

    def _search(self, cell: Cell) -> None:
        """Walking straight at a secret way finds it."""
        grid = self._board.grid
        straight = [grid.directions[side] for side in grid._straight_sides]
        if grid.direction(self.cell, cell) in straight and secret_ways(self._board)[cell]:
            door = self._board.tile(cell).door
            found = door and _opening_message(self._board.terrains[door])
            self.words = found or "You find a secret passage."
            self._reveal([cell])
        else:
            self.words = f"The way is blocked by {self._terrain_at(cell)}."

    def _terrain_at(self, cell: Cell) -> str:
        return ", ".join(self.shown.tile(cell).terrain).replace("_", " ")

    def _barrier_at(self, cell: Cell) -> str:
        furniture = self.shown.tile(cell).attributes.get(FURNITURE)
        return str(furniture or self._terrain_at(cell))

    def _enter(self, cell: Cell) -> None:
        tile, self.cell, self.steps = self._board.tile(cell), cell, self.steps + 1
        found = [name.removeprefix(KEY_PREFIX) for name in tile.markers if is_key(name)]
        new_keys = [key for key in found if key not in self.keys]
        self.keys += new_keys
        is_trap = not tile.terrain.keys().isdisjoint(self._tagged("trap")) and not self._found[cell]
        if is_trap or new_keys or tile.attributes.get(SECRET):
            self._reveal([cell])
        if is_trap:
            self.words = "You set off a trap."
        elif new_keys:
            self.words = f"You pick up key {new_keys[0]}."
        elif set(tile.markers) & set(GOAL_MARKERS):
            self.words = f"You reach the goal in {count_of(self.steps, 'step')}."
        else:
            self.words = f"{(self._terrain_at(cell) or 'open ground').capitalize()}."
