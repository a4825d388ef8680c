"""A level as its players may see it."""

import numpy as np
from numpy.typing import NDArray

from tilewright.board import IMPASSABLE, Board, markers
from tilewright.grid import Cell
from tilewright.routing import Movement, Router

FINDS = (markers.MONSTER, markers.GOLD, markers.ITEM, markers.AMULET)
# Players can find their way past anything but rock.
PAST_ALL_BUT_ROCK = Movement(
    diagonals="never", other_terrain_cost=0, terrain_costs={"wall": IMPASSABLE}
)


def as_players_see(board: Board) -> Board:
    """Secret ways are rock. Traps, locks, keys, finds and rooms are gone."""
    seen, is_hidden = board.copy(), _with_stubs(board, _is_hidden(board))
    seen.source, seen.attachments = None, {}  # the file has the secrets
    is_trap, is_locked = board.masks("trap") != 0, board.masks("locked_door") != 0
    with seen.edit() as edit:
        edit.erase("trap", is_trap)
        if "corridor" in board.layers():  # or a gap in the corridor would give the trap away
            edit.paint("corridor", is_trap & ~_is_in_room(board))
        edit.erase("locked_door", is_locked)
        edit.paint("door", is_locked)
        edit.paint("open", is_hidden)
        edit.paint("wall", is_hidden)
        for name in board.attribute_names:
            is_telltale = name in (*FINDS, markers.TRAP, markers.SECRET)
            is_telltale |= name.startswith(markers.LAYER_PREFIX)
            edit.clear_attribute(name, board.has_attribute(name) & (is_hidden | is_telltale))
        for name in board.markers:
            is_find = name in FINDS or markers.is_key_or_lock(name)
            edit.unmark(name, None if is_find else is_hidden)
        edit.set_rooms([])
    return seen


def _is_hidden(board: Board) -> NDArray[np.bool_]:
    """The secret ways, and all that only they lead to, unless that would take the goal too."""
    is_secret: NDArray[np.bool_] = board.masks("secret_door") != 0
    if markers.SECRET in board.attribute_names:
        is_secret |= board.attribute(markers.SECRET).astype(bool)
    start = markers.first_of(markers.START_MARKERS, board.markers)
    if start is None or not is_secret.any():
        return is_secret
    router = Router(board, PAST_ALL_BUT_ROCK)
    sources = list(filter(router.is_free, board.markers[start]))
    if not sources:
        return is_secret
    is_beyond = router.field(sources).mask & ~router.field(sources, avoid=is_secret).mask
    goals = (cell for name in markers.GOAL_MARKERS for cell in board.markers.get(name, ()))
    return is_secret if any(is_beyond[cell] for cell in goals) else is_secret | is_beyond


def _with_stubs(board: Board, is_hidden: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Also the dead ends that would be left pointing at what is hidden."""
    grid, is_open = board.grid, (board.masks("wall") == 0) & ~is_hidden
    is_passage = (board.masks("corridor") | board.masks("door") | board.masks("trap")) != 0
    is_passage &= ~_is_in_room(board)
    names = [grid.directions[side] for side in grid.straight_sides]

    def open_beside(cell: Cell) -> list[Cell]:
        around = (grid.neighbor(cell, name) for name in names)
        return [other for other in around if other is not None and is_open[other]]

    ends = [Cell(row, col) for row, col in np.argwhere(is_hidden).tolist()]
    while ends:
        for cell in open_beside(ends.pop()):
            if is_passage[cell] and len(open_beside(cell)) <= 1:
                is_open[cell], is_hidden[cell] = False, True
                ends.append(cell)
    return is_hidden


def _is_in_room(board: Board) -> NDArray[np.bool_]:
    is_inside = np.zeros(board.shape, bool)
    for room in board.rooms:
        is_inside[room.outline.window.slices] |= room.outline.mask
    return is_inside
