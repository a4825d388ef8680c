"""`Sight`: all that one or more observers see."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.errors import InputError, count_of
from tilewright.grid import AddressBook, Cell, CellLike, Cells, Grid
from tilewright.notebook import ResultOnMap

# Top, left, bottom and right. It may run on across a seam. A plain tuple is quicker than a Window.
Bounds = tuple[int, int, int, int]
# A part of the map, and for each of its cells in reading order whether it is seen.
View = tuple[Bounds, bytearray]


class Sight(ResultOnMap):
    """The cells seen from any of `origins`. It is a snapshot, which later edits do not change."""

    def __init__(
        self,
        grid: Grid,
        addresses: AddressBook,
        origins: Sequence[tuple[int, int]],
        views: Sequence[View],
        source: Board | NDArray[Any],
        radius: float,
        eye: float | None = None,
    ) -> None:
        self._source = source
        self._radius = radius
        self._eye = eye
        self.grid = grid
        self._addresses = addresses
        self._origins = origins
        self._views = views

    @property
    def origins(self) -> Cells:
        """The observers' cells, each once, in the order given."""
        return Cells(self._origins)

    @property
    def origin(self) -> Cell:
        """The observer's cell, or the first of several."""
        if not self._origins:
            raise InputError("This sight has no observer, and so no origin: use .origins.")
        return Cell(*self._origins[0])

    @cached_property
    def _numbers(self) -> NDArray[np.intp]:
        """The cells seen, as sorted indices into the flattened map."""
        parts = [_cell_numbers(self.grid, view) for view in self._views]
        return np.unique(np.concatenate(parts)) if parts else np.empty(0, np.intp)

    @cached_property
    def cells(self) -> Cells:
        """The cells seen, in reading order."""
        return Cells(np.stack(np.divmod(self._numbers, self.grid.cols), axis=1))

    @property
    def array(self) -> NDArray[np.int32]:
        """The same cells as n×2 (row, col) pairs."""
        return self.cells.array

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """Which cells of the whole map are seen, read-only."""
        mask = _mask_of(self.grid, self._views)
        mask.flags.writeable = False
        return mask

    def __contains__(self, cell: CellLike) -> bool:
        if self.grid._is_off_map(cell):
            return False
        row, col = self._addresses.pair(cell)
        if self.grid.wrap != "none" or len(self._views) != 1:
            numbers, number = self._numbers, row * self.grid.cols + col
            place = numbers.searchsorted(number)
            return bool(place < len(numbers) and numbers[place] == number)
        (top, left, bottom, right), seen = self._views[0]
        is_inside = top <= row < bottom and left <= col < right
        return is_inside and seen[(row - top) * (right - left) + col - left] != 0

    def _underlying_map(self) -> object:
        """An array is shown as a mask, because its values need not be valid costs."""
        return self._source != 0 if isinstance(self._source, np.ndarray) else self._source

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sight):
            return NotImplemented
        return (self.grid, self.origins, self.cells) == (other.grid, other.origins, other.cells)

    def __hash__(self) -> int:
        return hash((self.grid, *self._origins))

    def __repr__(self) -> str:
        count = len(self._origins)
        observers = self.origin if count == 1 else count_of(count, "observer")
        return f"<Sight from {observers}: {count_of(len(self.cells), 'cell')}>"


def compact_views(grid: Grid, views: Iterable[View]) -> list[View]:
    """The same cells. Views are merged into one whenever they take more room than two maps."""
    kept: list[View] = []
    size, area = grid.rows * grid.cols, 0
    for view in views:
        kept.append(view)
        area += len(view[1])
        if area > 2 * size:
            kept, area = [(grid.window, bytearray(_mask_of(grid, kept).data))], size
    return kept


def _cell_numbers(grid: Grid, view: View) -> NDArray[np.intp]:
    (top, left, _, right), seen = view
    rows, cols = np.divmod(np.flatnonzero(np.frombuffer(seen, bool)), right - left)
    numbers: NDArray[np.intp] = (rows + top) % grid.rows * grid.cols + (cols + left) % grid.cols
    return numbers


def _mask_of(grid: Grid, views: Iterable[View]) -> NDArray[np.bool_]:
    mask = np.zeros(grid.shape, bool)
    for view in views:
        (top, left, bottom, right), seen = view
        if top >= 0 and left >= 0 and bottom <= grid.rows and right <= grid.cols:
            mask[top:bottom, left:right] |= np.frombuffer(seen, bool).reshape(bottom - top, -1)
        else:
            mask.put(_cell_numbers(grid, view), True)
    return mask
