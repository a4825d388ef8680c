"""Commands that paint terrain."""

from dataclasses import replace

import numpy as np

from tilewright.board import OPEN, Board, Edit, Outline
from tilewright.board.markers import GOAL_MARKERS, ROOM, START_MARKERS
from tilewright.board.terrain import WALL, displaces
from tilewright.editor.commands.base import Command, RowCol, SomeCells
from tilewright.errors import InputError, require_choice
from tilewright.grid import Cell, Cells, Window
from tilewright.routing import Movement, Router

# Placing one of these moves it, where any other marker may lie on many cells.
SINGLE_MARKERS = (START_MARKERS[0], GOAL_MARKERS[0])
SMALLEST_ROOM = 2


class Paint(Command, tag="paint"):
    terrain: str
    cells: SomeCells

    def apply(self, board: Board, edit: Edit) -> None:
        _paint(board, edit, self.terrain, Cells(self.cells))


class Fill(Command, tag="fill"):
    """Paint the connected cells that have the same areas as this one."""

    terrain: str
    cell: RowCol

    def apply(self, board: Board, edit: Edit) -> None:
        start, is_alike, grid = board.cell(self.cell), np.ones(board.shape, bool), board.grid
        for name, masks in board.layers().items():
            if board.terrains[name].kind == "area":
                is_alike &= (masks != 0) == bool(masks[start])
        router = Router(is_alike, Movement(diagonals="never"), layout=grid.layout, wrap=grid.wrap)
        regions = router.regions()
        _paint(board, edit, self.terrain, Cells(np.argwhere(regions == regions[start])))


class Link(Command, tag="link"):
    """Draw a road or a river through the cells."""

    terrain: str
    cells: SomeCells

    def apply(self, board: Board, edit: Edit) -> None:
        if len(self.cells) > 1:
            edit.link(self.terrain, self.cells)
        elif not board.masks(self.terrain)[board.cell(self.cells[0])]:
            edit.paint(self.terrain, self.cells)


class SetMask(Command, tag="set_mask"):
    """A mask of 0 takes the terrain away."""

    terrain: str
    cell: RowCol
    mask: int

    def apply(self, board: Board, edit: Edit) -> None:
        if self.mask:
            edit.set_mask(self.terrain, self.cell, self.mask)
        else:
            edit.erase(self.terrain, self.cell)


class ToggleMarker(Command, tag="toggle_marker"):
    name: str
    cell: RowCol

    def apply(self, board: Board, edit: Edit) -> None:
        if board.cell(self.cell) in board.markers.get(self.name, ()):
            edit.unmark(self.name, self.cell)
            return
        if self.name in SINGLE_MARKERS:
            edit.unmark(self.name)
        edit.mark(self.name, self.cell)


class SetAttribute(Command, tag="set_attribute"):
    """A value of None takes the attribute away."""

    name: str
    cell: RowCol
    value: bool | int | float | str | None

    def apply(self, board: Board, edit: Edit) -> None:
        if self.value is None:
            edit.clear_attribute(self.name, self.cell)
        else:
            edit.set_attribute(self.name, self.cell, self.value)


class AddRoom(Command, tag="add_room"):
    """Clear the floor between two corner cells, and wall it in but for the ways into it."""

    first: RowCol
    last: RowCol

    def apply(self, board: Board, edit: Edit) -> None:
        corners = board.cell(self.first), board.cell(self.last)
        (top, bottom), (left, right) = map(sorted, zip(*corners, strict=True))
        rows, cols = bottom - top + 1, right - left + 1
        if min(rows, cols) < SMALLEST_ROOM:
            raise InputError(
                "Drag across the cells of a new room, or click a room's corner to notch it."
            )
        outline = Outline.rectangle(top, left, rows, cols)
        if any(cell in outline.cells for cell in _room_cells_near(board, outline)):
            raise InputError(
                "That would overlap another room. Drag it out beside the rooms there are."
            )
        _dig(board, edit, outline, set())
        edit.add_room(ROOM, outline)


class NotchRoom(Command, tag="notch_room"):
    index: int
    corner: RowCol

    def apply(self, board: Board, edit: Edit) -> None:
        rooms = list(board.rooms)
        if not 0 <= self.index < len(rooms):
            raise InputError(f"There is no room {self.index}.")
        before = rooms[self.index].outline
        after = before.notch(self.corner)
        rooms[self.index] = replace(rooms[self.index], outline=after)
        edit.set_rooms(rooms)
        if lost := sorted(set(before.cells) - set(after.cells)):
            _paint(board, edit, WALL, Cells(lost))
        _dig(board, edit, after, set(before.cells))


def _paint(board: Board, edit: Edit, terrain: str, cells: Cells) -> None:
    """Paint a terrain, and erase those that cannot share a cell with it."""
    require_choice("terrain", terrain, board.terrains)
    if terrain != OPEN:  # which erases all the rest by itself
        top, left = cells.array.min(axis=0).tolist()
        bottom, right = (cells.array.max(axis=0) + 1).tolist()
        for name in board.layers(Window(top, left, bottom, right)):
            if displaces(board.terrains[terrain], board.terrains[name]):
                edit.erase(name, cells)
    edit.paint(terrain, cells)


def _dig(board: Board, edit: Edit, outline: Outline, already_dug: set[Cell]) -> None:
    inside = set(outline.cells)
    dug = sorted(inside - already_dug)
    around = {other for cell in dug for other in board.grid.neighbors(cell)}
    around -= inside | _room_cells_near(board, outline)
    walls = [cell for cell in sorted(around) if not _is_part_of_dungeon(board, cell)]
    if dug:
        edit.paint(OPEN, dug)
    if walls:
        _paint(board, edit, WALL, Cells(walls))


def _is_part_of_dungeon(board: Board, cell: Cell) -> bool:
    """Such a cell, a corridor say, stays beside a new room. Open country is walled off."""
    return any("country" not in board.terrains[name].tags for name in board.tile(cell).terrain)


def _room_cells_near(board: Board, outline: Outline) -> set[Cell]:
    near = outline.window.grown(1)
    rooms = (room for room in board.rooms if room.outline.window.within(near).area)
    return {cell for room in rooms for cell in room.cells}
