"""The masks of walls on squares, as the 47 tiles of blob autotiling and back."""

import numpy as np

from tilewright.board import Board
from tilewright.board.brushes import area_masks
from tilewright.board.terrain import tagged
from tilewright.scene.autotiling import (
    SIDES,
    STRAIGHT,
    Masks,
    blob_sides,
    off_map_sides,
    visible_corners,
)

CENTER = 0x100


def _blob_masks(masks: Masks) -> Masks:
    """The mask of the tile that draws each mask."""
    sides = blob_sides(masks)
    return np.where((sides == 0) & (masks != 0), CENTER, sides)


BLOBS: list[int] = np.unique(_blob_masks(np.arange(1, CENTER + 1))).tolist()


def _is_blob(board: Board, terrain: str) -> bool:
    return terrain in tagged("wall", among=board.terrains) and not board.grid.is_hex


def tile_masks(board: Board, terrain: str, masks: Masks) -> Masks:
    """The masks of the tiles that draw a terrain. Rock is drawn as going on past the map's edge."""
    if not _is_blob(board, terrain):
        return masks
    sides = masks & SIDES | off_map_sides(board.grid)
    return np.where(masks != 0, _blob_masks(np.where(sides == 0, CENTER, sides)), 0)


def board_masks(board: Board, terrain: str, before: Masks, kept: Masks, painted: Masks) -> Masks:
    """The reverse: from the masks `kept` of those `before`, and the tiles `painted` in Tiled."""
    after = np.where(painted != 0, painted, kept)
    if not _is_blob(board, terrain) or np.array_equal(after, before):
        return after
    tiles = np.where(painted != 0, painted, tile_masks(board, terrain, kept))
    now = _complete_masks(board, tiles)
    earlier = _complete_masks(board, tile_masks(board, terrain, before))
    return np.where(now == earlier, before, now)


def _complete_masks(board: Board, tiles: Masks) -> Masks:
    """Full masks for these tiles. What a tile does not show is taken from the neighbors."""
    natural = area_masks(board.grid, tiles != 0, board.edges == "continue")
    unshown = SIDES & ~(STRAIGHT | visible_corners(tiles)) | off_map_sides(board.grid)
    sides = tiles & SIDES & ~unshown | natural & unshown
    return np.where(tiles == 0, 0, np.where(sides == 0, CENTER, sides))
