"""Shapes on squares: rooms' outlines with their top left at (0, 0), and masks of floor."""

from collections import deque
from functools import lru_cache
from itertools import pairwise, repeat

import numpy as np

from tilewright.board import Outline, loops
from tilewright.board.rooms import sound_outline
from tilewright.grid import Flags
from tilewright.rng import Rng

SMALLEST_SHAPED = 5  # a smaller room is a plain rectangle
PLAIN_CHANCE = 0.5


def random_room(rows: int, cols: int, rng: Rng) -> Outline:
    """A rectangle, or one whose corners are clipped, rounded or cut to a cross."""
    if min(rows, cols) < SMALLEST_SHAPED or rng.chance(PLAIN_CHANCE):
        return _inset_rectangle(rows, cols, ())
    depth = (min(rows, cols) - 3) // 2
    cross = (min(depth + 1, (cols - 3) // 2),) * min(depth, 2)
    return _inset_rectangle(
        rows, cols, rng.choice([(1,), tuple(range(min(depth, 2), 0, -1)), cross])
    )


@lru_cache(maxsize=1024)
def _inset_rectangle(rows: int, cols: int, insets: tuple[int, ...]) -> Outline:
    """`insets` are how far each row is indented at both ends, from the top and from the bottom."""
    all_insets = [*insets, *repeat(0, rows - 2 * len(insets)), *reversed(insets)]
    return outline_of_runs([(inset, cols - inset) for inset in all_insets])


def random_cave(rows: int, cols: int, rng: Rng) -> Outline:
    """Each side bulges to its own widest row, and wavers on the way."""
    if min(rows, cols) < SMALLEST_SHAPED:
        return _inset_rectangle(rows, cols, ())
    slack = (cols - 3) // 2

    def side() -> list[int]:
        widest = rng.between(1, rows - 2)
        spans = [max(1, widest if row < widest else rows - 1 - widest) for row in range(rows)]
        return [
            min(slack, (row - widest) ** 2 * slack // span**2 + rng.below(2) * (row != widest))
            for row, span in enumerate(spans)
        ]

    return outline_of_runs(
        [(left, cols - right) for left, right in zip(side(), side(), strict=True)]
    )


def random_notched_room(
    rows: int, cols: int, cuts: int, bays: int, split: str, rng: Rng
) -> Outline:
    rectangle = [(0, 0), (0, cols), (rows, cols), (rows, 0)]
    last = deque(loops.random_cuts(rectangle, cuts, bays, split, rng), maxlen=1)
    return sound_outline(last[0] if last else rectangle)


def outline_of_runs(runs: list[tuple[int, int]], top: int = 0) -> Outline:
    """From each row's first col and the one past its last. Each run must overlap the next."""
    right_side, left_side = [(top, runs[0][0]), (top, runs[0][1])], []
    for row, (above, run) in enumerate(pairwise(runs), start=top + 1):
        if run[1] != above[1]:
            right_side += [(row, above[1]), (row, run[1])]
        if run[0] != above[0]:
            left_side += [(row, above[0]), (row, run[0])]
    foot = [(top + len(runs), col) for col in reversed(runs[-1])]
    return sound_outline([*right_side, *foot, *reversed(left_side)])


def trace_outline(floor: Flags) -> Outline:
    """The outer rim of one region that has no diagonal-only gap, clockwise."""
    is_floor = np.pad(floor, 1).tolist()
    first = row, col = tuple(np.argwhere(floor)[0].tolist())
    down, right, corners = 0, 1, [first]
    while (row + down, col + right) != first:
        row, col = row + down, col + right
        # The two cells ahead of this corner. The floor is always kept on the right.
        on_left = is_floor[row + (1 + down - right) // 2][col + (1 + right + down) // 2]
        on_right = is_floor[row + (1 + down + right) // 2][col + (1 + right - down) // 2]
        if on_left or not on_right:
            corners.append((row, col))
            down, right = (-right, down) if on_right else (right, -down)
    return sound_outline(corners)


# Planes of squares, where cells also touch at their corners


def with_halo(flags: Flags) -> Flags:
    """Dilate by one cell, corners too. The result is two cells larger each way."""
    rows, cols = flags.shape
    wide = np.zeros((rows + 4, cols + 2), bool)
    for shift in range(3):
        wide[2:-2, shift : shift + cols] |= flags
    halo: Flags = wide[:-2] | wide[1:-1] | wide[2:]
    return halo


def dilate_squares(flags: Flags) -> Flags:
    """Dilate by one cell, corners too, within the plane."""
    return with_halo(flags)[1:-1, 1:-1]


def diagonal_gaps(is_open: Flags) -> tuple[Flags, Flags]:
    """The 2×2 blocks of squares that are open on the falling diagonal alone, and on the rising."""
    top_left, top_right = is_open[:-1, :-1], is_open[:-1, 1:]
    is_checkered = (top_left != top_right) & (top_left == is_open[1:, 1:])
    is_checkered &= top_right == is_open[1:, :-1]
    return is_checkered & top_left, is_checkered & top_right
