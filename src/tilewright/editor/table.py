"""Play at the table: the fog that the game master lifts, and what the players then see.

The fog is stored on the board, so it is saved and undone like any edit.
"""

from collections.abc import Iterable

import numpy as np

from tilewright.board import Board, markers
from tilewright.board.queries import has_numbers
from tilewright.board.secrets import WIDEST_PASSAGE
from tilewright.grid import Cell, CellSet, Flags
from tilewright.scene import Scene
from tilewright.scene.fog import Fog
from tilewright.scene.players import (
    ART,
    DISGUISES,
    NOTES,
    PUBLIC_ATTRIBUTES,
    ROOMS,
    is_public_marker,
    players_view,
)
from tilewright.scene.source_art import public_art
from tilewright.sight import visible

USUAL_SIGHT = 8
NEVER_OFFERED = (markers.PARTY_MARKER, markers.SIGHT, markers.REVEALED, markers.SECRET)


def revealed_cells(board: Board) -> Flags | None:
    """None if the map has no fog."""
    if not has_numbers(board, markers.REVEALED):
        return None
    return board.attribute(markers.REVEALED).astype(bool, copy=False)


def party_cell(board: Board) -> Cell | None:
    return next(iter(board.markers.get(markers.PARTY_MARKER, ())), None)


def sight_radius(board: Board) -> int:
    cell = party_cell(board)
    stated = (
        board.attribute(markers.SIGHT)[cell] if cell and has_numbers(board, markers.SIGHT) else 0
    )
    return int(np.clip(np.nan_to_num(stated), 0, sum(board.shape))) or USUAL_SIGHT


def party_sight(board: Board, cell: Cell) -> Flags:
    """It is found on the map around them as they know it, so that no secret shapes it."""
    radius, grid = sight_radius(board), board.grid
    window = CellSet(cell).window.grown(radius + WIDEST_PASSAGE)
    crosses_seam = grid.wrap != "none" and not grid.window.covers(window)
    window = grid.window if crosses_seam else window.within(grid.window)
    own, is_seen = Cell(cell.row - window.top, cell.col - window.left), np.zeros(grid.shape, bool)
    known = players_view(board._crop_contents(window), explored_from=own).board
    is_seen[window.slices] = visible(known, own, radius).mask
    return is_seen


def fog_of(board: Board) -> Fog | None:
    """With a party on the map, what was revealed is dim where they do not see it."""
    revealed, party = revealed_cells(board), party_cell(board)
    if revealed is None:
        return None
    return Fog(revealed if party is None else party_sight(board, party) & revealed, revealed)


def choices_to_show(board: Board) -> list[str]:
    """What players could be shown besides what they always see."""
    disguised = (name for name in board.layers() if board.terrains[name].tags & DISGUISES.keys())
    marked = {name for name in board.markers if not is_public_marker(name)}
    written = {name for name in board.attribute_names if not name.startswith(markers.TILE_PREFIXES)}
    named = (marked | written.difference(PUBLIC_ATTRIBUTES)).difference(NEVER_OFFERED)
    has = {ART: public_art(board), ROOMS: board.rooms, NOTES: board.rooms or board.places}
    return list(dict.fromkeys([*filter(has.get, has), *disguised, *sorted(named)]))


def public_names(board: Board, chosen: Iterable[str]) -> list[str]:
    """Those that the map still has, and the party."""
    known = {*board.markers, *board.attribute_names, *choices_to_show(board)}
    return [name for name in dict.fromkeys([*chosen, markers.PARTY_MARKER]) if name in known]


def players_scene(board: Board, public: Iterable[str]) -> Scene:
    """What an export for the players draws."""
    return Scene.of(board, [fog_of(board)]).for_players(public_names(board, public))
