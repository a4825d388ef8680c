"""The one switch that keeps anything from the players, or shows it to them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numpy.typing import NDArray

from tilewright.board import OPEN, Board, Edit, markers
from tilewright.board.nearby import block_of
from tilewright.board.secrets import secret_cells
from tilewright.editor import digging
from tilewright.editor.commands.base import Command
from tilewright.editor.commands.contents import change_place
from tilewright.editor.digging import DOOR, LOCKED_DOOR, SECRET_DOOR
from tilewright.editor.painting import (
    clear_attributes,
    is_obstacle,
    is_tagged,
    overlapping_rooms,
    paint,
    tag_flags,
    terrain_flags,
)
from tilewright.editor.selection import Selection, place_of
from tilewright.errors import InputError
from tilewright.grid import Cell, Cells, CellSet
from tilewright.scene.players import is_public_marker


def is_secret(board: Board, selection: Selection) -> bool | None:
    """None if players never see it anyway."""
    if selection.kind == "marker" and not is_public_marker(selection.name):
        return None
    if selection.kind == "fixture" and is_tagged(board, selection.cell, "trap"):
        return None
    if (place := place_of(board, selection)) and (place.secret or selection.kind == "place"):
        return place.secret
    if _is_entrance(board, selection):
        return False
    return _are_secret(board, _cells_to_hide(board, selection)) or _has_secret_floor(
        board, selection
    )


def _is_entrance(board: Board, selection: Selection) -> bool:
    """Whether it is the start, or the room that the players come in by."""
    start = markers.first_of(markers.START_MARKERS, board.markers)
    if selection.kind != "room":
        return selection.kind == "marker" and selection.name == start
    if start is None:
        return bool(tag_flags(board, selection.cells.cells, "upward").any())
    return bool(selection.cells.among(board.markers[start]))


def _has_secret_floor(board: Board, selection: Selection) -> bool:
    """A room that had no way in was hidden so."""
    return selection.kind == "room" and _are_secret(board, selection.cells.cells)


def _are_secret(board: Board, cells: Cells) -> bool:
    return bool(cells) and all(_is_secret_cell(board, cell) for cell in cells)


def _is_secret_cell(board: Board, cell: Cell) -> bool:
    return is_tagged(board, cell, "secret") or bool(
        secret_cells(board, block_of(board, cell)).item()
    )


def _cells_to_hide(board: Board, selection: Selection) -> Cells:
    """A room is hidden by hiding the ways into it."""
    cells = selection.cells
    if selection.kind == "room" and (exits := digging.exits_of(board, cells)):
        return Cells([cell for cell, _ in exits])
    return Cells(cells.cells.array[~tag_flags(board, cells.cells, "wall")])


class SetSecret(Command, tag="set_secret"):
    selection: Selection
    is_secret: bool

    def apply(self, board: Board, edit: Edit) -> None:
        selection, cells = self.selection, _cells_to_hide(board, self.selection)
        if self.is_secret and _is_entrance(board, selection):
            raise InputError("The players come in here, so it cannot be secret. Move the start.")
        if selection.kind in ("town", "place"):
            change_place(board, edit, selection, secret=self.is_secret)
            if selection.kind == "town" and not self.is_secret:
                clear_attributes(board, edit, [markers.SECRET], cells)
            return
        if not cells:
            raise InputError("There is only rock there. For a secret door, use the Door tool.")
        if _has_secret_floor(board, selection):
            clear_attributes(board, edit, [markers.SECRET], selection.cells.cells)
        is_door = tag_flags(board, cells, "door")
        for cell in Cells(cells.array[is_door]):
            locks = list(filter(markers.is_lock, board.tile(cell).markers))
            if self.is_secret != is_tagged(board, cell, "secret"):
                paint(board, edit, OPEN, Cells(cell))
                edit.paint(SECRET_DOOR if self.is_secret else LOCKED_DOOR if locks else DOOR, cell)
            for name in locks:
                edit.mark(name, cell)
        if not self.is_secret:
            clear_attributes(board, edit, [markers.SECRET], cells)
            return
        is_text = (
            markers.SECRET in board.attribute_names
            and board.attribute(markers.SECRET).dtype == object
        )
        edit.set_attribute(markers.SECRET, cells.array[~is_door], "true" if is_text else True)


def _room(board: Board, index: int) -> Selection:
    return Selection.of("room", CellSet(board.rooms[index].cells))


@contextmanager
def keeping_secret(board: Board, edit: Edit, index: int) -> Iterator[None]:
    """A secret room stays so, wherever the block moves it or its walls."""
    was_secret = is_secret(board, _room(board, index))
    yield
    if was_secret:
        SetSecret(_room(board, index), True).apply(board, edit)


def _with_secrets_nearby(board: Board, indices: list[int]) -> Iterator[int]:
    """A quick first test, as filling a large map's rock touches thousands of rooms."""
    planes: list[NDArray[Any]] = [
        masks for terrain, masks in board._planes() if "secret" in terrain.tags
    ]
    planes += (
        [board.has_attribute(markers.SECRET)] if markers.SECRET in board.attribute_names else []
    )
    for index in indices:
        around = board.rooms[index].outline.window.grown(1).within(board.grid.window)
        if any(plane[around.slices].any() for plane in planes):
            yield index


@contextmanager
def hiding_new_ways(board: Board, edit: Edit, cells: Cells) -> Iterator[None]:
    """Any way into a secret room that the block digs through these cells is secret too.

    Rooms are found again by their floor, as the block may cut or renumber them.
    """
    walls = CellSet(cells.array[terrain_flags(board, cells, is_obstacle)])
    near = overlapping_rooms(board, CellSet.of_window(walls.window.grown(1))) if walls else []
    rooms = (_room(board, index) for index in _with_secrets_nearby(board, near))
    floors = [room.cells for room in rooms if is_secret(board, room)]
    yield
    for floor in floors:
        for room in [_room(board, index) for index in overlapping_rooms(board, floor)]:
            if floor.holds(*room.cells.cells.indices).all() and not _is_entrance(board, room):
                SetSecret(room, True).apply(board, edit)
