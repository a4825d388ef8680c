"""Where things are on a board, as arrays with one flag for each cell."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board.board import Board
from tilewright.board.markers import CASTLE, FURNITURE, JUNCTION, NAME, ROUGH, TOWN_MARKER, is_lock
from tilewright.board.places import Place
from tilewright.board.rooms import Room
from tilewright.board.terrain import Tag, Terrain
from tilewright.grid import Cell, Cells, Flags, Grid


def has_terrain(board: Board, is_wanted: Callable[[Terrain], object]) -> Flags:
    """The cells with any wanted terrain. It asks only about those present, and not open ground."""
    found = np.zeros(board.shape, bool)
    for terrain, masks in board._planes():
        if masks.any() and is_wanted(terrain):
            found |= masks != 0
    return found


def has_tag(board: Board, tag: Tag) -> Flags:
    """The cells with any terrain that has this tag. It reads no other terrain's masks."""
    found = np.zeros(board.shape, bool)
    for terrain, masks in board._planes():
        if tag in terrain.tags:
            found |= masks != 0
    return found


def is_true(board: Board, attribute: str) -> Flags:
    """The cells where an attribute is set and true."""
    if attribute not in board.attribute_names:
        return np.zeros(board.shape, bool)
    return board.attribute(attribute).astype(bool)


def is_beside(grid: Grid, flags: Flags, *, corners: bool = False) -> Flags:
    """The cells that share a side with a flagged cell, or with `corners`, a corner too."""
    sides = range(len(grid.directions)) if corners else grid._straight_sides
    found: Flags = np.any([grid._neighbor_plane(flags, side, outside=False) for side in sides], 0)
    return found


def cells_where(plane: NDArray[Any]) -> list[Cell]:
    """The nonzero cells, in reading order."""
    return [Cell(row, col) for row, col in np.argwhere(plane).tolist()]


def middle_cell(cells: NDArray[Any]) -> Cell:
    """Of these rows and columns, the one that is nearest to their mean."""
    return Cell(*cells[np.hypot(*(cells - cells.mean(axis=0)).T).argmin()].tolist())


def has_numbers(board: Board, attribute: str) -> bool:
    """A user's map may give one of our attributes as text, which is then ignored."""
    return attribute in board.attribute_names and board.attribute(attribute).dtype.kind in "biuf"


def town_ranks(fortification: NDArray[Any] | float) -> NDArray[np.int64]:
    """From 1 for a town with a church to `CASTLE`."""
    ranks: NDArray[np.int64] = np.nan_to_num(fortification).clip(1, CASTLE).astype(np.int64)
    return ranks


def has_town(board: Board) -> Flags:
    """The cells with a town's terrain or its marker."""
    is_town = has_tag(board, "town")
    for cell in board.markers.get(TOWN_MARKER, ()):
        is_town[cell] = True
    return is_town


def locked_doors(board: Board) -> Flags:
    """By their terrain, or by a lock's marker on a door that is shut."""
    has_lock = np.zeros(board.shape, bool)
    for name in filter(is_lock, board.markers):
        has_lock[Cells(board.markers[name]).indices] = True
    return has_tag(board, "locked") | (has_lock & has_tag(board, "shut"))


def has_name_of_cell(board: Board, place: Place) -> bool:
    """Whether a place stands for the town, or whatever else the attribute `name` names there."""
    if not board.has_attribute(NAME)[place.cell]:
        return False
    name = str(board.attribute(NAME)[place.cell])
    return name.strip().casefold() == place.name.strip().casefold()


def numbered_rooms(board: Board) -> list[Room]:
    return [room for room in board.rooms if room.kind != JUNCTION]


def is_country(board: Board) -> Flags:
    """The cells with woods, hills or the like. Water and tracks lie in dungeons too."""
    found = has_terrain(board, lambda terrain: "country" in terrain.tags)
    return found & ~has_tag(board, "hazard") & ~has_tag(board, "track")


def is_dungeon(board: Board, *, has_rooms: bool = False) -> bool:
    """Whether it has rooms, stairs, corridors, furniture or caves, and more wall than country.

    Furniture needs no wall, but on a world of hexes. `has_rooms` is for a board that lists none.
    """
    is_built = has_rooms or board.rooms or {FURNITURE, ROUGH} & set(board.attribute_names)
    if not (is_built or has_tag(board, "stairs").any() or has_tag(board, "corridor").any()):
        return False
    country = is_country(board).sum()
    is_furnished_floor = FURNITURE in board.attribute_names and not (country and board.grid.is_hex)
    return bool(is_furnished_floor or has_tag(board, "wall").sum() > country)
