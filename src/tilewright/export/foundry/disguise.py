"""The board that a scene's picture shows. Players get the whole picture, under Foundry's fog.

So it has the hidden rooms, which walls conceal, and no other secret. Each secret door, and each
end of a secret corridor, is rock in it.
"""

from typing import NamedTuple

import numpy as np

from tilewright.board import Board, markers
from tilewright.board.queries import has_tag, has_terrain, is_beside
from tilewright.board.secrets import is_walling, secret_features
from tilewright.grid import Flags
from tilewright.scene.players import players_view, secret_ways
from tilewright.scene.rock import rock_for_players, without_gates


class Disguise(NamedTuple):
    """`is_entrance` flags the cells that only look like rock, and `is_passage` the ways between."""

    board: Board
    is_entrance: Flags
    is_passage: Flags


def walled_cells(board: Board) -> Flags:
    is_barrier = has_terrain(board, lambda each: each.kind == "area" and is_walling(each))
    return has_tag(board, "wall") | without_gates(board, is_barrier)


def disguise(board: Board) -> Disguise:
    is_open = ~walled_cells(board)
    is_way = secret_ways(board) & is_open
    is_entrance = is_way & (has_tag(board, "secret") | is_beside(board.grid, is_open & ~is_way))
    sealed = board.copy()
    rocks, _ = rock_for_players(board, board.layers(), is_entrance)
    with sealed.edit() as edit:
        for name in board.layers():
            edit.erase(name, is_entrance)
        for terrain, cells in rocks.items():
            edit.paint(terrain, cells & is_entrance)
        edit.clear_attribute(markers.FURNITURE, is_entrance)
        edit.clear_attribute(markers.SECRET, is_way)
        if is_way.any():  # the name of a place in a hidden room may reach out of it
            edit.set_places([])
    seen = players_view(sealed).board
    with seen.edit() as edit:
        for name in seen.markers.keys() - {markers.TOWN_MARKER}:
            edit.unmark(name)
    if not np.any(is_way | secret_features(board)):
        # A file's own art is drawn as long as it shows this terrain, and so has no trap.
        seen.attachments |= board.attachments
    return Disguise(seen, is_entrance, is_way & ~is_entrance)
