"""Where things are on a board, as arrays with one flag for each cell."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board.board import Board
from tilewright.board.terrain import Tag, Terrain
from tilewright.grid import Cell, Flags, Grid


def has_terrain(board: Board, is_wanted: Callable[[Terrain], object]) -> Flags:
    """The cells with any wanted terrain. Open ground is never one."""
    found = np.zeros(board.shape, bool)
    for name, masks in board.layers().items():
        if is_wanted(board.terrains[name]):
            found |= masks != 0
    return found


def has_tag(board: Board, tag: Tag) -> Flags:
    """The cells with any terrain that has this tag."""
    found = np.zeros(board.shape, bool)
    for name, terrain in board.terrains.items():
        if tag in terrain.tags:
            found |= board.masks(name) != 0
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


def is_dungeon(board: Board, *, has_rooms: bool = False) -> bool:
    """Whether it has walls, and rooms or stairs. `has_rooms` is for one that does not list them."""
    tags = {tag for name in board.layers() for tag in board.terrains[name].tags}
    return "wall" in tags and bool(has_rooms or board.rooms or "stairs" in tags)
