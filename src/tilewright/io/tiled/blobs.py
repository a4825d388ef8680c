"""The 47 tiles that draw any wall on squares.

A corner shows only if the wall continues on both sides of it, so many masks share one tile.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.areas import area_masks

Masks = NDArray[Any]

WALL = "wall"
SIDES, STRAIGHT, CENTER = 0xFF, 0x55, 0x100


def _framed_corners(masks: Masks) -> Masks:
    """The bits of the corners whose two sides are both flagged."""
    straight = masks.astype(np.int64) & STRAIGHT
    corners: Masks = (straight << 1) & (straight >> 1 | straight << 7) & SIDES
    return corners


def blob_of(masks: Masks) -> Masks:
    sides = masks & (STRAIGHT | _framed_corners(masks))
    return np.where((sides == 0) & (masks != 0), CENTER, sides)


BLOBS: list[int] = np.unique(blob_of(np.arange(1, CENTER + 1))).tolist()


def _is_blob(board: Board, terrain: str) -> bool:
    return terrain == WALL and not board.grid.is_hex


def _outward(board: Board) -> Masks:
    """The sides that lead off the map."""
    everywhere = np.ones(board.shape, bool)
    return ~area_masks(board.grid, everywhere, edges_continue=False).astype(np.int64) & SIDES


def as_shown(board: Board, terrain: str, masks: Masks) -> Masks:
    """The masks of the tiles that draw a terrain. Rock is drawn as going on past the map's edge."""
    if not _is_blob(board, terrain):
        return masks
    sides = masks & SIDES | _outward(board)
    return np.where(masks != 0, blob_of(np.where(sides == 0, CENTER, sides)), 0)


def as_stored(board: Board, terrain: str, before: Masks, kept: Masks, novel: Masks) -> Masks:
    """A terrain's masks: those `kept` of the saved ones, and those of the `novel` tiles."""
    after = np.where(novel != 0, novel, kept)
    if not _is_blob(board, terrain) or np.array_equal(after, before):
        return after
    tiles = np.where(novel != 0, novel, as_shown(board, terrain, kept))
    now, earlier = _completed(board, tiles), _completed(board, as_shown(board, terrain, before))
    return np.where(now == earlier, before, now)


def _completed(board: Board, tiles: Masks) -> Masks:
    """What a tile does not show is taken from the neighbors."""
    natural = area_masks(board.grid, tiles != 0, board.edges == "continue")
    unshown = SIDES & ~(STRAIGHT | _framed_corners(tiles)) | _outward(board)
    sides = tiles & SIDES & ~unshown | natural & unshown
    return np.where(tiles == 0, 0, np.where(sides == 0, CENTER, sides))
