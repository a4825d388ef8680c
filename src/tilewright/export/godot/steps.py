"""The steps whose cost a game cannot tell from the tiles of their two cells."""

import numpy as np

from tilewright.board import Board
from tilewright.board.queries import cells_where, has_terrain
from tilewright.grid import Cell
from tilewright.routing import Router


def unusual_steps(board: Board) -> dict[tuple[Cell, Cell], float]:
    """Those across the seam of a map that wraps, and the diagonals by a line or a side terrain."""
    grid, steps = board.grid, dict[tuple[Cell, Cell], float]()
    is_crossed = has_terrain(board, lambda terrain: terrain.kind != "area")
    rows, cols = np.indices(board.shape)
    router = None
    for side, direction in enumerate(grid.directions):
        is_diagonal = grid._is_diagonal(side)
        if is_diagonal and board.four_way:
            continue
        to_rows, to_cols = (grid._neighbor_plane(each, side, outside=-1) for each in (rows, cols))
        is_unusual = (abs(to_rows - rows) > 1) | (abs(to_cols - cols) > 1)
        if is_diagonal:
            is_unusual |= is_crossed
            for turn in (-1, 0, 1):
                beside = (side + turn) % len(grid.directions)
                is_unusual |= grid._neighbor_plane(is_crossed, beside, outside=False)
        for cell in cells_where(is_unusual & (to_rows >= 0)):
            router, other = router or Router(board), grid.neighbor(cell, direction)
            assert other is not None
            steps[cell, other] = router.step_cost(cell, other)
    return steps
