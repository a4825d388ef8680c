"""A level as its players may see it."""

import numpy as np

from tilewright.board import Board, markers
from tilewright.routing import Movement, Router

HIDDEN_MARKERS = (markers.MONSTER, markers.GOLD, markers.ITEM, markers.AMULET)
# Players can find their way past anything but rock.
PAST_ALL_BUT_ROCK = Movement(
    diagonals="never", other_terrain_cost=0, terrain_costs={"wall": np.inf}
)


def as_players_see(board: Board) -> Board:
    """Secret ways are rock, as is all that only they lead to. Traps, finds and rooms are gone."""
    seen, is_secret = board.copy(), board.masks("secret_door") != 0
    if markers.SECRET in board.attribute_names:
        is_secret |= board.attribute(markers.SECRET).astype(bool)
    start = markers.first_of(markers.START_MARKERS, board.markers)
    if start is not None and is_secret.any():
        router = Router(board, PAST_ALL_BUT_ROCK)
        if sources := list(filter(router.is_free, board.markers[start])):
            is_secret |= router.field(sources).mask & ~router.field(sources, avoid=is_secret).mask
    with seen.edit() as edit:
        edit.erase("trap", board.masks("trap") != 0)
        is_locked = board.masks("locked_door") != 0
        edit.erase("locked_door", is_locked)
        edit.paint("door", is_locked)
        edit.paint("open", is_secret)
        edit.paint("wall", is_secret)
        for name in board.attribute_names:
            edit.clear_attribute(name, is_secret)
        for name in board.markers:
            is_hidden = name in HIDDEN_MARKERS or name.startswith(
                (markers.KEY_PREFIX, markers.LOCK_PREFIX)
            )
            edit.unmark(name, None if is_hidden else is_secret)
        edit.set_rooms([])
    return seen
