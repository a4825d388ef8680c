"""Ordinary sight, which knows no heights: what one observer sees by shadowcasting."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.shadowcast import cast_shadows
from tilewright.board import Board
from tilewright.board.nearby import masks_in, terrains_near
from tilewright.grid import Grid, Window
from tilewright.grid.block import Block
from tilewright.sight.result import Bounds, View

BOOL = np.dtype(bool)


def bounds_around(grid: Grid, origin: tuple[int, int], reach: int) -> Bounds:
    """The rows and cols in range. Sight goes at most halfway around a wrapped map."""
    row, col = origin
    rows, cols = grid.rows, grid.cols
    top, left, bottom, right = row - reach, col - reach, row + reach + 1, col + reach + 1
    # Conditions, and no calls, as this is a fair part of the time that a small view takes.
    if not grid.wraps_rows:
        top, bottom = (top if top > 0 else 0), (bottom if bottom < rows else rows)
    elif reach > rows // 2:
        top, bottom = row - rows // 2, row + rows // 2 + 1
    if not grid.wraps_cols:
        left, right = (left if left > 0 else 0), (right if right < cols else cols)
    elif reach > cols // 2:
        left, right = col - cols // 2, col + cols // 2 + 1
    return top, left, bottom, right


def level_view(
    source: Board | NDArray[Any], grid: Grid, origin: tuple[int, int], radius: float
) -> View:
    top, left, bottom, right = bounds = bounds_around(grid, origin, int(radius))
    opaque_sides = None
    if isinstance(source, Board):
        clear, opaque_sides = _read_opacity(source, Block(grid, Window(*bounds), 0))
    elif grid.wrap != "none":
        clear = Block(grid, Window(*bounds), 0).take(source)
    else:
        clear = source[top:bottom, left:right]
    return bounds, lit_cells(grid, bounds, clear, opaque_sides, origin, radius)


def lit_cells(
    grid: Grid,
    bounds: Bounds,
    clear: NDArray[Any],
    opaque_sides: NDArray[Any] | None,
    origin: tuple[int, int],
    radius: float,
) -> bytearray:
    """Which cells within `bounds` are seen. Both planes cover just those."""
    row, col = origin
    is_hex = grid.is_hex
    return cast_shadows(
        clear if clear.dtype is BOOL else clear.astype(BOOL),
        None if opaque_sides is None else opaque_sides.astype(np.uint8).tobytes(),
        (row - bounds[0], col - bounds[1]),
        radius,
        is_hex,
        is_hex and grid._layout_table.staggers_cols,
        is_hex and grid._shift(row, col),
    )


def _read_opacity(board: Board, block: Block) -> tuple[NDArray[Any], NDArray[Any] | None]:
    """The block's transparent cells, and the sides of each that block sight, if any do."""
    clear, sides = np.ones(block.shape, bool), None
    for terrain in terrains_near(board, block.window, 0):
        if not terrain.blocks_sight:
            continue
        masks = masks_in(board, terrain.name, block)
        if terrain.kind == "side":
            sides = masks if sides is None else sides | masks
        else:
            clear &= masks == 0
    return clear, sides
