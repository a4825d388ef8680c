"""The cells that a change writes to, and windows that cover them."""

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Window

# Some cells of a plane: a block of slices, lists of rows and of cols, or a plane of booleans.
Place = tuple[slice, slice] | tuple[NDArray[np.intp], NDArray[np.intp]] | NDArray[np.bool_]

# Scattered cells are reported as one window for each block of this side that holds any.
BLOCK_SIDE = 64


def windows_over(place: Place) -> list[Window]:
    """A few windows that cover `place` closely."""
    if isinstance(place, np.ndarray):
        used_rows, used_cols = (np.flatnonzero(place.any(axis)).tolist() for axis in (1, 0))
        return [Window(used_rows[0], used_cols[0], used_rows[-1] + 1, used_cols[-1] + 1)]
    rows, cols = place
    if isinstance(rows, slice) and isinstance(cols, slice):
        return [Window(rows.start, cols.start, rows.stop, cols.stop)]
    return _windows_over_list(np.asarray(rows), np.asarray(cols))


def _windows_over_list(rows: NDArray[np.intp], cols: NDArray[np.intp]) -> list[Window]:
    if len(rows) == 0:
        return []
    whole = Window(int(rows.min()), int(cols.min()), int(rows.max()) + 1, int(cols.max()) + 1)
    if whole.area <= BLOCK_SIDE * max(BLOCK_SIDE, len(rows)):
        return [whole]
    blocks = rows // BLOCK_SIDE * whole.right + cols // BLOCK_SIDE
    order = np.argsort(blocks, kind="stable")
    firsts = np.flatnonzero(np.diff(blocks[order], prepend=-1))
    rows, cols = rows[order], cols[order]
    edges = (
        np.minimum.reduceat(rows, firsts),
        np.minimum.reduceat(cols, firsts),
        np.maximum.reduceat(rows, firsts) + 1,
        np.maximum.reduceat(cols, firsts) + 1,
    )
    return [Window(*window) for window in np.stack(edges, axis=1).tolist()]
