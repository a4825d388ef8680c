"""Pale grid lines that cut a screenshot's walls into blocks, between which a route would slip."""

import numpy as np
from PIL import Image

from tilewright.board import Board
from tilewright.grid import Flags
from tilewright.io.drawn.geometry import blocks_of, bounding_box

LINES_SAMPLED = 64
# It is a grid if this share of the runs of wall is of one length, give or take that share, and if
# so many of the runs of floor are gaps, of at most this share of that length.
EVEN_SHARE, TOLERANCE = 0.6, 0.25
FEWEST_GAPS, GAP_SHARE = 20, 0.4
# If less than this share of a map would be left as floor, the gaps are its narrow corridors.
LEAST_FLOOR_SHARE = 0.15
# A grid line is this many gray levels darker than the floor. Gaps as light as that are streets.
DARKER = 8


def close_grid_lines(board: Board, image: Image.Image) -> bool:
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
    if (
        closed[max(blocks_of(closed), key=lambda block: block.area).slices].mean()
        > 1 - LEAST_FLOOR_SHARE
    ):
        return False
    gray = np.asarray(image.convert("L"))
    if gray.mean(where=closed & ~is_wall) > gray.mean(where=~closed) - DARKER:
        return False
    with board.edit() as edit:
        edit.paint("wall", closed & ~is_wall)
    return True


def _gap_width(is_wall: Flags) -> int:
    """The most pixels that a grid line takes out of a row, or 0 if there is no grid."""
    lines = is_wall[:: 1 + len(is_wall) // LINES_SAMPLED]
    runs = [np.diff(np.flatnonzero(np.diff(line, prepend=False, append=False))) for line in lines]
    walls, floors = (np.concatenate([each[first::2] for each in runs]) for first in (0, 1))
    # Weighing the runs by their length leaves out the short ones of a caption.
    usual = np.median(np.repeat(walls, walls)) if len(walls) else 0
    is_even = np.abs(walls - usual) <= max(1, TOLERANCE * usual)
    widest = int(GAP_SHARE * usual)
    has_gaps = np.count_nonzero(floors <= widest) >= FEWEST_GAPS
    return widest if has_gaps and walls[is_even].sum() >= EVEN_SHARE * walls.sum() else 0
