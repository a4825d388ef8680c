"""The board that a scene's picture shows. Players get the whole picture, under Foundry's fog.

So it has the hidden rooms, which walls conceal, and no other secret. Each secret door, and each
end of a secret corridor, is rock in it.
"""

from typing import NamedTuple

import numpy as np

from tilewright.board import Attachment, Board, Place, markers
from tilewright.board.queries import has_tag, has_terrain, is_beside
from tilewright.board.secrets import is_walling, secret_features
from tilewright.errors import InputError
from tilewright.grid import Flags
from tilewright.scene import Scene
from tilewright.scene.players import players_view, secret_ways
from tilewright.scene.rock import rock_for_players, without_gates
from tilewright.scene.source_art import public_art


class Disguise(NamedTuple):
    """`is_entrance` flags the cells that only look like rock, and `is_passage` the ways between."""

    board: Board
    is_entrance: Flags
    is_passage: Flags


def walled_cells(board: Board) -> Flags:
    is_barrier = has_terrain(board, lambda each: each.kind == "area" and is_walling(each))
    return has_tag(board, "wall") | without_gates(board, is_barrier)


def disguise(scene: Scene) -> Disguise:
    board = scene.board
    is_open = ~walled_cells(board)
    is_way = secret_ways(board) & is_open
    is_entrance = is_way & (has_tag(board, "secret") | is_beside(board.grid, is_open & ~is_way))
    # The players' board has only what is public already, with all that was declared so.
    seen = board.copy() if scene.is_for_players else _sealed(board, is_way, is_entrance)
    with seen.edit() as edit:
        for name in (*markers.START_MARKERS, *markers.GOAL_MARKERS):
            edit.unmark(name)
    public = public_art(board)
    if isinstance(public, Attachment) and not np.any(is_way | secret_features(board)):
        # It is drawn only if it shows this terrain, and so has no trap.
        seen.attachments[public.format] = public
    return Disguise(seen, is_entrance, is_way & ~is_entrance)


def _sealed(board: Board, is_way: Flags, is_entrance: Flags) -> Board:
    """With rock in the entrances, it has no secret way, so its players' version has every room."""
    sealed = board.copy()
    rocks, _ = rock_for_players(board, board.layers(), is_entrance)
    with sealed.edit() as edit:
        for name in board.layers():
            edit.erase(name, is_entrance)
        for terrain, cells in rocks.items():
            edit.paint(terrain, cells & is_entrance)
        edit.clear_attribute(markers.FURNITURE, is_entrance)
        edit.clear_attribute(markers.SECRET, is_way)
        if is_way.any() and board.places:  # a name in a hidden room may reach out of it
            edit.set_places(_public_places(board))
    return players_view(sealed).board


def _public_places(board: Board) -> tuple[Place, ...]:
    try:
        return players_view(board).board.places
    except InputError:  # nothing says where the players come in
        return ()
