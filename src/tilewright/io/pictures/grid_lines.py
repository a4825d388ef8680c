"""Pale grid lines that cut a screenshot's walls into blocks, between which a route would slip."""

import numpy as np

from tilewright.board import Board
from tilewright.grid import Flags
from tilewright.io.drawn.geometry import bounding_box

LINES_SAMPLED = 64
# A gap is at most this share of the blocks on both sides of it.
GAP_SHARE = 0.4
# It is a grid if gaps are so many, and that share of all the runs of floor; if the blocks differ in
# length by at most this share; and if the gaps are at most that share of the floor.
FEWEST_GAPS, GAPS_SHARE, EVEN_SHARE, FLOOR_SHARE = 20, 0.1, 0.25, 0.25


def close_grid_lines(board: Board) -> bool:
    """Make them wall where they run through walls, and return whether there were any."""
    is_wall = board.masks("wall") != 0
    box = None if board.grid.is_hex else bounding_box(is_wall)
    widths = (
        [_gap_width(plane) for plane in (is_wall[box.slices], is_wall[box.slices].T)]
        if box
        else [0]
    )
    if not all(widths):
        return False
    closed = is_wall.copy()
    for plane, width in zip((closed, closed.T), widths, strict=True):
        # A morphological closing along the rows.
        spread = plane.copy(order="K")
        for shift in range(1, width + 1):
            spread[:, shift:] |= plane[:, :-shift]
        filled = spread[:, :-width].copy(order="K")
        for shift in range(1, width + 1):
            filled &= spread[:, shift : spread.shape[1] - width + shift]
        plane[:, :-width] |= filled
    with board.edit() as edit:
        edit.paint("wall", closed & ~is_wall)
    return True


def _gap_width(is_wall: Flags) -> int:
    """The most pixels that a grid line takes out of a row, or 0 if there is no grid."""
    floors, blocks = [], []
    for line in is_wall[:: 1 + len(is_wall) // LINES_SAMPLED]:
        lengths = np.diff(np.flatnonzero(np.diff(line, prepend=False, append=False)))
        floors.append(lengths[1::2])
        blocks.append(np.minimum(lengths[:-1:2], lengths[2::2]))
    floor, block = np.concatenate(floors), np.concatenate(blocks)
    is_gap = floor <= GAP_SHARE * block
    if is_gap.sum() < max(FEWEST_GAPS, GAPS_SHARE * len(floor)):
        return 0
    shorter, usual, longer = np.percentile(block[is_gap], (15, 50, 60))
    is_even = longer - shorter <= max(1, EVEN_SHARE * usual)
    has_wider_floor = floor[is_gap].sum() <= FLOOR_SHARE * floor[floor <= 2 * usual].sum()
    return int(GAP_SHARE * usual) if is_even and has_wider_floor else 0
