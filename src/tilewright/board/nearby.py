"""Reads one part of a board for a query, while another thread may be editing it.

An edit shows in the board's version once it is made, so a reader that met half of one reads again.
Until then any answer will do, but an error will not.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board.board import Board
from tilewright.board.contents import MaskPlane, mask_dtype
from tilewright.board.terrain import Terrain
from tilewright.errors import InputError
from tilewright.grid import Cell, Window
from tilewright.grid.block import Block


def terrains_near(board: Board, window: Window, margin: int) -> list[Terrain]:
    """The terrains present in a window or within `margin` cells of it, in painting order."""
    parts = board.grid._surroundings(window, margin)
    present = {name for part in parts for name in board.layers(part)}
    return [terrain for name, terrain in board.terrains.items() if name in present]


def masks_in(board: Board, terrain: str, block: Block) -> MaskPlane:
    """A terrain's masks over a block. They may be a view."""
    try:
        return block.take(board.masks(terrain))
    except InputError:  # its definition has just been undone
        return np.zeros(block.shape, mask_dtype(board.grid))


def attribute_in(
    board: Board, name: str, block: Block
) -> tuple[NDArray[np.bool_], NDArray[Any]] | None:
    """Which cells of a block have an attribute, and a view of its values. None if none has."""
    is_set = block.take(board.has_attribute(name))
    return (is_set.copy(), block.take(board.attribute(name))) if is_set.any() else None


def block_of(board: Board, cell: Cell) -> Block:
    return Block(board.grid, Window(cell.row, cell.col, cell.row + 1, cell.col + 1), 0)


def widened(block: Block) -> Block:
    """A block whose window is all of this one, margin included, with one more cell around it."""
    (top, left, bottom, right), margin = block.window, block.margin
    return Block(
        block.grid, Window(top - margin, left - margin, bottom + margin, right + margin), 1
    )
