"""The rule for area masks: a side is flagged where the neighbor has the same terrain."""

import numpy as np
from numpy.typing import NDArray

from tilewright.board.contents import MaskPlane, mask_dtype
from tilewright.grid import Grid


def area_masks(grid: Grid, present: NDArray[np.bool_], edges_continue: bool) -> MaskPlane:
    """The masks of an area over the whole map."""
    masks = np.zeros(grid.shape, mask_dtype(grid))
    for side in range(len(grid.directions)):
        continues = grid.neighbor_plane(present, side, outside=edges_continue)
        masks |= continues * masks.dtype.type(1 << side)
    return _finished(grid, masks, present)


def area_masks_at(
    grid: Grid, present: NDArray[np.bool_], neighbors_present: NDArray[np.bool_]
) -> MaskPlane:
    """The masks of a list of cells, given the terrain's presence on each side of each."""
    bits = 1 << np.arange(len(grid.directions))
    return _finished(grid, (neighbors_present @ bits).astype(mask_dtype(grid)), present)


def _finished(grid: Grid, sides: MaskPlane, present: NDArray[np.bool_]) -> MaskPlane:
    sides[sides == 0] = grid.center_mask
    sides *= present
    return sides


def sides_alike(grid: Grid, kinds: NDArray[np.uint8]) -> MaskPlane:
    """The masks of many areas at once, where each cell has one kind and areas stop at the edge."""
    masks = np.zeros(grid.shape, mask_dtype(grid))
    for side in range(len(grid.directions)):
        is_alike = grid.neighbor_plane(kinds, side, outside=np.iinfo(np.uint8).max) == kinds
        masks |= is_alike * masks.dtype.type(1 << side)
    masks[masks == 0] = grid.center_mask
    return masks
