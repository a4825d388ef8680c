"""Rectangles of drawn cells, as the eye groups them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright.grid import Window
from tilewright.io.drawn.sheet import Borders

MOST_BLOCKS = 2000
SMALLEST_ENCLOSURE = 3
# A rim encloses what it surrounds when each side is more than this much filled.
RIM_SHARE = 0.6


def bounds(is_drawn: NDArray[np.bool_]) -> Window | None:
    """The smallest window around the true cells."""
    rows, cols = (np.flatnonzero(is_drawn.any(axis)).tolist() for axis in (1, 0))
    return Window(rows[0], cols[0], rows[-1] + 1, cols[-1] + 1) if rows else None


def blocks_of(is_drawn: NDArray[np.bool_]) -> list[Window]:
    """The parts that empty rows and columns keep apart, in reading order.

    Very many are a field of scattered things, and count as one.
    """
    blocks: list[Window] = []
    waiting = [Window(0, 0, *is_drawn.shape)]
    while waiting:
        if len(blocks) + len(waiting) > MOST_BLOCKS:
            return list(filter(None, [bounds(is_drawn)]))
        window = waiting.pop()
        row_runs, col_runs = (runs_of(is_drawn[window.slices].any(axis)) for axis in (1, 0))
        if len(row_runs) > 1:
            parts = [Window(top, 0, bottom, window.shape[1]) for top, bottom in row_runs]
        else:
            parts = [
                Window(top, left, bottom, right)
                for top, bottom in row_runs
                for left, right in col_runs
            ]
        placed = [part.moved(window.top, window.left) for part in parts]
        (blocks if len(placed) == 1 else waiting).extend(placed)
    return sorted(blocks)


def runs_of(line: ArrayLike) -> list[tuple[int, int]]:
    """The start and end of each run of true values."""
    changes = np.flatnonzero(np.diff(line, prepend=False, append=False)).tolist()
    return list(zip(changes[::2], changes[1::2], strict=True))


def rim_sides(plane: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    return plane[0], plane[-1], plane[:, 0], plane[:, -1]


def is_ringed(is_filled: NDArray[np.bool_]) -> bool:
    """Whether true cells run around the rim, but for a few openings."""
    return min(is_filled.shape) >= SMALLEST_ENCLOSURE and all(
        side.mean() > RIM_SHARE for side in rim_sides(is_filled)
    )


def is_framed(borders: Borders | None) -> bool:
    """The same for lines around the outside."""
    return borders is not None and all(
        np.count_nonzero(side) > RIM_SHARE * len(side)
        for side in (*rim_sides(borders.across)[:2], *rim_sides(borders.down)[2:])
    )


def bordered_cells(
    borders: Borders, is_drawn: NDArray[np.bool_], is_note: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """The cells within each group of lines. A line that boxes or underlines a note is not one."""
    rows, cols = is_note.shape
    near_note = np.pad(is_note, 1)
    across = (borders.across > 0) & ~near_note[:-1, 1:-1] & ~near_note[1:, 1:-1]
    down = (borders.down > 0) & ~near_note[1:-1, :-1] & ~near_note[1:-1, 1:]
    # Corners are at even places of this lattice, and lines join them.
    lattice = np.zeros((2 * rows + 1, 2 * cols + 1), bool)
    for start in range(3):
        lattice[::2, start : start + 2 * cols : 2] |= across
        lattice[start : start + 2 * rows : 2, ::2] |= down
    content = bounds(is_drawn) or Window(0, 0, rows, cols)
    is_inside = np.zeros((rows, cols), bool)
    for block in blocks_of(lattice):
        top, left, bottom, right = (edge // 2 for edge in block)
        if top == bottom and is_note[max(top - 1, 0) : top + 1].any():
            continue
        # A lone straight line has no inside, and belongs to the cells on the side of the rest.
        if top == bottom:
            top, bottom = (top - 1, top) if top > content.top else (top, top + 1)
        if left == right:
            left, right = (left - 1, left) if left > content.left else (left, left + 1)
        is_inside[top:bottom, left:right] = True
    return is_inside
