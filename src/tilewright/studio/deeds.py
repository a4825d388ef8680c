"""The edits that the studio makes. Each is plain JSON, so that a journal can repeat it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from tilewright.board import OPEN, Board, Edit, Outline, Room
from tilewright.board.markers import GOAL_MARKERS, ROOM, START_MARKERS
from tilewright.board.terrain import displaces
from tilewright.errors import InputError
from tilewright.grid import Cell, Cells, Window
from tilewright.routing import Movement, Router

SINGLE_MARKERS = (START_MARKERS[0], GOAL_MARKERS[0])
SMALLEST_ROOM = 2


def paint(board: Board, edit: Edit, terrain: str, cells: Any) -> None:
    """Paint a terrain, and erase those that cannot share a cell with it."""
    cells = Cells(cells)
    painted = board.terrains[terrain]
    if terrain == OPEN:
        edit.paint(OPEN, cells)
        return
    (top, left), (bottom, right) = (
        cells.array.min(axis=0).tolist(),
        (cells.array.max(axis=0) + 1).tolist(),
    )
    for name in board.layers(Window(top, left, bottom, right)):
        if displaces(painted, board.terrains[name]):
            edit.erase(name, cells)
    edit.paint(terrain, cells)


def fill(board: Board, edit: Edit, terrain: str, cell: Any) -> None:
    """Paint the connected cells that have the same areas as this one."""
    start, is_alike = board.cell(cell), np.ones(board.shape, bool)
    for name, masks in board.layers().items():
        if board.terrains[name].kind == "area":
            is_alike &= (masks != 0) == bool(masks[start])
    grid = board.grid
    regions = Router(
        is_alike, Movement(diagonals="never"), layout=grid.layout, wrap=grid.wrap
    ).regions()
    paint(board, edit, terrain, np.argwhere(regions == regions[start]))


def link(board: Board, edit: Edit, terrain: str, cells: Any) -> None:
    if len(cells) > 1:
        edit.link(terrain, cells)
    elif not board.masks(terrain)[board.cell(cells[0])]:
        edit.paint(terrain, cells)


def set_mask(board: Board, edit: Edit, terrain: str, cell: Any, mask: int) -> None:
    """0 takes the terrain away."""
    if mask:
        edit.set_mask(terrain, cell, mask)
    else:
        edit.erase(terrain, cell)


def toggle_marker(board: Board, edit: Edit, name: str, cell: Any) -> None:
    if board.cell(cell) in board.markers.get(name, ()):
        edit.unmark(name, cell)
        return
    if name in SINGLE_MARKERS:
        edit.unmark(name)
    edit.mark(name, cell)


def set_attribute(board: Board, edit: Edit, name: str, cell: Any, value: Any) -> None:
    """None takes it away."""
    if value is None:
        edit.clear_attribute(name, cell)
    else:
        edit.set_attribute(name, cell, value)


def add_room(board: Board, edit: Edit, first: Any, last: Any) -> None:
    """Its floor is cleared, and the cells around become wall, but for the ways into it."""
    (top, bottom), (left, right) = map(sorted, zip(first, last, strict=True))
    rows, cols = bottom - top + 1, right - left + 1
    if min(rows, cols) < SMALLEST_ROOM:
        raise InputError(
            "Drag across the cells of a new room, or click a room's corner to notch it."
        )
    outline = Outline.rectangle(top, left, rows, cols)
    if any(cell in outline.cells for room in board.rooms for cell in _near(room, outline)):
        raise InputError("That would overlap another room. Drag it out beside the rooms there are.")
    _dig(board, edit, outline, set())
    edit.add_room(ROOM, outline)


def notch_room(board: Board, edit: Edit, index: int, corner: Any) -> None:
    rooms = list(board.rooms)
    before, after = rooms[index].outline, rooms[index].outline.notch(tuple(corner))
    rooms[index] = replace(rooms[index], outline=after)
    edit.set_rooms(rooms)
    lost = sorted(set(before.cells) - set(after.cells))
    if lost:
        paint(board, edit, "wall", lost)
    _dig(board, edit, after, set(before.cells))


def _dig(board: Board, edit: Edit, outline: Outline, kept: set[Cell]) -> None:
    inside = set(outline.cells)
    dug = sorted(inside - kept)
    taken = {cell for room in board.rooms for cell in _near(room, outline)}
    around = {other for cell in dug for other in board.grid.neighbors(cell)} - inside - taken
    is_dungeon = bool(board.rooms) or "wall" in board.layers()
    walls = [cell for cell in sorted(around) if not (is_dungeon and board.tile(cell).terrain)]
    if dug:
        edit.paint(OPEN, dug)
    if walls:
        paint(board, edit, "wall", walls)


def _near(room: Room, outline: Outline) -> Cells:
    is_near = room.outline.window.within(outline.window.grown(1)).area
    return room.cells if is_near else Cells([])


DEEDS: dict[str, Callable[..., None]] = {
    deed.__name__: deed
    for deed in (paint, fill, link, set_mask, toggle_marker, set_attribute, add_room, notch_room)
}
