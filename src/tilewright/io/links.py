"""Masks that join a set of cells, for formats that store cells and not their sides."""

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Grid


def links_among(grid: Grid, is_line: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The masks that link all neighboring cells, except where a link would close a triangle."""
    count, links = len(grid.directions), np.zeros(grid.shape, np.int64)
    around = [grid._neighbor_plane(is_line, side, outside=False) for side in range(count)]
    for side in range(count // 2):
        is_linked = is_line & around[side]
        # Every triangle has one such link, and is joined up without it.
        if grid._is_diagonal(side) or (grid.is_hex and side == count // 2 - 1):
            is_linked &= ~around[side - 1] & ~around[side + 1]
        links |= both_ends(grid, is_linked, side)
    return links


def both_ends(grid: Grid, is_linked: NDArray[np.bool_], side: int) -> NDArray[np.int64]:
    """The masks, at both ends, of links that leave these cells through one side."""
    back = grid._opposite_side(side)
    is_reached = grid._neighbor_plane(is_linked, back, outside=False)
    return is_linked.astype(np.int64) << side | is_reached.astype(np.int64) << back


def sides_between(grid: Grid, is_chosen: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """The sides whose steps touch only chosen cells. A diagonal touches the two beside it too."""
    count, masks = len(grid.directions), np.zeros(grid.shape, np.uint8)
    around = [grid._neighbor_plane(is_chosen, side, outside=False) for side in range(count)]
    for side in range(count):
        is_between = is_chosen & around[side]
        if grid._is_diagonal(side):
            is_between &= around[side - 1] & around[(side + 1) % count]
        masks[is_between] |= 1 << side
    return masks
