"""Planes of squares, where cells also touch at their corners."""

import numpy as np

from tilewright.generators.places import Flags


def haloed(flags: Flags) -> Flags:
    """A plane of squares, grown by one cell each way, corners too. It is two cells larger."""
    rows, cols = flags.shape
    wide = np.zeros((rows + 4, cols + 2), bool)
    for shift in range(3):
        wide[2:-2, shift : shift + cols] |= flags
    grown: Flags = wide[:-2] | wide[1:-1] | wide[2:]
    return grown


def grown(flags: Flags) -> Flags:
    """The same, cut back to the plane's own size."""
    return haloed(flags)[1:-1, 1:-1]


def diagonal_gaps(is_open: Flags) -> tuple[Flags, Flags]:
    """The 2×2 blocks of squares that are open on the falling diagonal alone, and on the rising."""
    top_left, top_right = is_open[:-1, :-1], is_open[:-1, 1:]
    is_checkered = (top_left != top_right) & (top_left == is_open[1:, 1:])
    is_checkered &= top_right == is_open[1:, :-1]
    return is_checkered & top_left, is_checkered & top_right
