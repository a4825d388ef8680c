"""What picks a cell's tile in any tileset: the blob masks, and a hash for variants.

Blob autotiling draws any area on squares with 47 tiles. A corner shows only if the area continues
on both sides of it, so many masks share one tile.
"""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board.brushes import area_masks
from tilewright.grid import Grid

Masks = NDArray[Any]

SIDES, STRAIGHT = 0xFF, 0x55
HASH_PRIMES = (0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D)
# `hash_cells` has no more values than this.
HASH_RANGE = 2**16


def visible_corners(masks: Masks) -> Masks:
    """The bits of the corners whose two sides are both flagged."""
    straight = masks.astype(np.int64) & STRAIGHT
    corners: Masks = (straight << 1) & (straight >> 1 | straight << 7) & SIDES
    return corners


def blob_sides(masks: Masks) -> Masks:
    """The sides and corners that each mask's tile shows."""
    shown: Masks = masks & (STRAIGHT | visible_corners(masks))
    return shown


_EVERY_MASK = np.arange(SIDES + 1)
_STRAIGHT_SET, _STRAIGHT_POSITIONS = np.unique(_EVERY_MASK & STRAIGHT, return_inverse=True)
_BLOB_SET, _BLOB_POSITIONS = np.unique(blob_sides(_EVERY_MASK), return_inverse=True)

STRAIGHT_COUNT, BLOB_COUNT, HEX_COUNT = 16, 47, 64
# By the size of a set: the sides that the tile at each position shows, in rising order from none.
SET_MASKS: dict[int, list[int]] = {
    STRAIGHT_COUNT: _STRAIGHT_SET.tolist(),
    BLOB_COUNT: _BLOB_SET.tolist(),
    HEX_COUNT: list(range(HEX_COUNT)),
}
# The reverse: the position of the tile that draws any sides.
SET_POSITIONS: dict[int, NDArray[np.intp]] = {
    1: np.zeros(SIDES + 1, np.intp),
    STRAIGHT_COUNT: _STRAIGHT_POSITIONS,
    BLOB_COUNT: _BLOB_POSITIONS,
    HEX_COUNT: np.arange(HEX_COUNT),
}


def off_map_sides(grid: Grid) -> Masks:
    """Each cell's sides that lead off the map."""
    inner = area_masks(grid, np.ones(grid.shape, bool), edges_continue=False)
    sides: Masks = ~inner & (grid.center_mask - 1)
    return sides


def hash_cells(rows: NDArray[Any], cols: NDArray[Any], name: str, count: int) -> NDArray[np.int64]:
    """One of 0 to `count` − 1 for each cell, which depends on its place and the name alone."""
    first, second, third = HASH_PRIMES
    mixed = rows.astype(np.int64) * first + cols.astype(np.int64) * second
    word = (mixed + zlib.crc32(name.encode())).astype(np.uint32)
    for mixer in (third, first):
        word = (word ^ word >> 15) * np.uint32(mixer)
    return (word >> 16).astype(np.int64) % count
