"""Field of view (FOV) and line of sight, by symmetric shadowcasting on squares and hexes."""

import math
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright._kernels.shadowcast import cast_shadows
from tilewright.board import Board
from tilewright.board.nearby import masks_in, terrains_near
from tilewright.errors import InputError, count_of, quote, real_number
from tilewright.grid import AddressBook, Cell, CellLike, Cells, Grid, Window
from tilewright.grid.block import Block
from tilewright.notebook import ResultOnMap

BOOL = np.dtype(bool)

_grid_of = lru_cache(maxsize=64)(Grid)


class Sight(ResultOnMap):
    """The cells seen from `origin`. It is a snapshot, which later edits do not change."""

    def __init__(
        self,
        grid: Grid,
        addresses: AddressBook,
        origin: tuple[int, int],
        window: tuple[int, int, int, int],
        seen: bytearray,
        source: Board | NDArray[Any],
    ) -> None:
        self._source = source
        self.grid = grid
        self._addresses = addresses
        self._origin = origin
        self._window = window  # it may run on across a seam
        self._seen = seen

    @property
    def origin(self) -> Cell:
        return Cell(*self._origin)

    @cached_property
    def cells(self) -> Cells:
        """The cells seen, in reading order."""
        window = Window(*self._window)
        rows, cols = np.nonzero(np.frombuffer(self._seen, bool).reshape(window.shape))
        height, width = self.grid.shape
        numbers = np.unique((rows + window.top) % height * width + (cols + window.left) % width)
        return Cells(np.stack(np.divmod(numbers, width), axis=1))

    @property
    def array(self) -> NDArray[np.int32]:
        """The same cells as n×2 (row, col) pairs."""
        return self.cells.array

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """Which cells of the whole map are seen, read-only."""
        mask = np.zeros(self.grid.shape, bool)
        mask[self.cells.indices] = True
        mask.flags.writeable = False
        return mask

    def __contains__(self, cell: CellLike) -> bool:
        if self.grid._is_off_map(cell):
            return False
        row, col = self._addresses.pair(cell)
        if self.grid.wrap != "none":
            return (row, col) in self.cells
        top, left, bottom, right = self._window
        is_inside = top <= row < bottom and left <= col < right
        return is_inside and self._seen[(row - top) * (right - left) + col - left] != 0

    def _underlying_map(self) -> object:
        """An array is shown as a mask, because its values need not be valid costs."""
        return self._source != 0 if isinstance(self._source, np.ndarray) else self._source

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sight):
            return NotImplemented
        return (self.grid, self.origin, self.cells) == (other.grid, other.origin, other.cells)

    def __hash__(self) -> int:
        return hash((self.grid, self.origin))

    def __repr__(self) -> str:
        return f"<Sight from {self.origin}: {count_of(len(self.cells), 'cell')}>"


def visible(
    source: Board | ArrayLike,
    origin: CellLike,
    radius: float | None = None,
    *,
    layout: str | None = None,
    wrap: str | None = None,
) -> Sight:
    """The cells seen from `origin`, within `radius` if one is given.

    On a board, terrains say what blocks sight, in cells or between them. In an array, what is
    truthy is transparent. Between transparent cells sight is symmetric. An opaque cell is seen if
    any part of it is.

    >>> (0, 2) in visible([[1, 0, 1], [1, 1, 1]], (0, 0))
    False
    """
    plane, grid, addresses = _read_source(source, layout, wrap)
    row, col = addresses.pair(origin)
    farthest = grid.rows + grid.cols
    if radius is None:
        radius = farthest
    elif not (type(radius) is int and radius >= 0) and not real_number("radius", radius) >= 0:
        raise InputError(f"radius cannot be {quote(radius)}: give 0 or more.")
    radius = radius if radius < farthest else farthest
    reach = int(radius)
    top, bottom = _span(row, reach, grid.rows, grid.wraps_rows)
    left, right = _span(col, reach, grid.cols, grid.wraps_cols)
    window = (top, left, bottom, right)
    is_hex = grid.is_hex
    opaque_sides = None
    if isinstance(plane, Board):
        clear, opaque_sides = _read_opacity(plane, Block(grid, Window(*window), 0))
    elif grid.wrap != "none":
        clear = Block(grid, Window(*window), 0).take(plane)
    else:
        clear = plane[top:bottom, left:right]
    seen = cast_shadows(
        clear if clear.dtype == BOOL else clear.astype(BOOL),
        opaque_sides,
        (row - top, col - left),
        radius,
        is_hex,
        is_hex and grid._layout_table.staggers_cols,
        is_hex and grid._shift(row, col),
    )
    return Sight(grid, addresses, (row, col), window, seen, plane)


def sees(
    source: Board | ArrayLike,
    origin: CellLike,
    target: CellLike,
    *,
    layout: str | None = None,
    wrap: str | None = None,
) -> bool:
    """Whether `target` is among the cells `visible` from `origin`.

    >>> sees([[1, 0, 1], [1, 1, 1]], (1, 0), (1, 2))
    True
    """
    plane, grid, addresses = _read_source(source, layout, wrap)
    start, end = addresses.cell(origin), addresses.cell(target)
    # One cell more, for an opaque target that is lit at a corner.
    radius = grid.distance(start, end) * (1 if grid.is_hex else math.sqrt(2)) + 1
    return end in visible(plane, start, radius, layout=layout, wrap=wrap)


def _read_source(
    source: Board | ArrayLike, layout: str | None, wrap: str | None
) -> tuple[Board | NDArray[Any], Grid, AddressBook]:
    if isinstance(source, Board):
        source.grid._check_array_options(layout, wrap)
        return source, source.grid, source._addresses
    try:
        plane = np.asarray(source)
    except ValueError:
        plane = np.empty(0)
    if plane.ndim != 2 or plane.dtype.kind not in "biuf":
        raise InputError(
            f"Cannot look across {quote(source)}: give a Board, or a 2-D array of booleans or "
            "numbers with rows of one length."
        )
    grid = _grid_of(*plane.shape, layout or "square", wrap or "none")
    return plane, grid, grid._addresses


def _span(middle: int, reach: int, size: int, wraps: bool) -> tuple[int, int]:
    """The rows or cols in range. Sight goes at most halfway around a wrapped map."""
    if wraps:
        reach = min(reach, size // 2)
        return middle - reach, middle + reach + 1
    first, end = middle - reach, middle + reach + 1
    return (first if first > 0 else 0), (end if end < size else size)


def _read_opacity(board: Board, block: Block) -> tuple[NDArray[Any], bytes | None]:
    """The block's transparent cells, and the sides of each that block sight, if any do."""
    clear, sides = np.ones(block.shape, bool), None
    for terrain in terrains_near(board, block.window, 0):
        if not terrain.blocks_sight:
            continue
        masks = masks_in(board, terrain.name, block)
        if terrain.kind == "side":
            sides = masks if sides is None else sides | masks
        else:
            clear &= masks == 0
    return clear, None if sides is None else sides.astype(np.uint8).tobytes()
