"""The shape of a map: its size, its layout, and which cells are neighbors."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels import lattice
from tilewright.errors import InputError, require_choice, whole_number
from tilewright.grid import masks
from tilewright.grid.addresses import AddressBook, CellLike, read_pair
from tilewright.grid.cell import Cell
from tilewright.grid.layouts import LAYOUTS, Layout
from tilewright.grid.masks import MaskLike
from tilewright.grid.window import Window

if TYPE_CHECKING:
    from tilewright._kernels.lattice import Lattice

__all__ = ["MAX_CELLS", "Grid", "MaskLike", "check_size"]

Index = NDArray[np.intp]
Coordinate = TypeVar("Coordinate", int, NDArray[Any])

MAX_CELLS = 2**26
NOWHERE = -1
WRAPS = ("none", "cols", "rows", "both")
# Around anything smaller, a cell would be its own neighbor, or another's twice.
SHORTEST_WRAP = 3


def check_size(rows: int, cols: int) -> None:
    """Refuse a map past the limit. Readers call this before they allocate."""
    if rows * cols > MAX_CELLS:
        raise InputError(
            f"A map of {rows:,} rows × {cols:,} cols is too large: the limit is "
            f"{MAX_CELLS:,} cells (8192 × 8192). Use a smaller map."
        )


@dataclass(frozen=True)
class Grid:
    """Squares, or hexes in one of four layouts. A cell is (row, col).

    >>> grid = Grid(rows=10, cols=10, layout="even-q")
    >>> grid.neighbor((2, 2), "SE"), grid.distance((0, 0), (9, 9)), grid.mask("SE_S")
    (Cell(row=3, col=3), 13, 12)
    """

    rows: int
    cols: int
    layout: str = "square"
    wrap: str = "none"

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", whole_number("rows", self.rows, least=1))
        object.__setattr__(self, "cols", whole_number("cols", self.cols, least=1))
        require_choice("layout", self.layout, LAYOUTS)
        require_choice("wrap", self.wrap, WRAPS)
        check_size(self.rows, self.cols)
        if self.wraps_rows:
            self._check_seam("rows", self.rows, self._layout_table.staggers_rows)
        if self.wraps_cols:
            self._check_seam("cols", self.cols, self._layout_table.staggers_cols)

    def _check_seam(self, axis: str, size: int, staggered: bool) -> None:
        if size < SHORTEST_WRAP:
            raise InputError(f"Cannot wrap {size} {axis}: use at least {SHORTEST_WRAP}.")
        if staggered and size % 2:
            raise InputError(
                f"Cannot wrap {size} {axis} of {self.layout} hexes: every other one is shifted, "
                f"so an odd number does not fit at the seam. Use an even number, like {size + 1}."
            )

    # Size and layout

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, cols), as NumPy gives it."""
        return self.rows, self.cols

    @property
    def window(self) -> Window:
        """The window that covers the whole map."""
        return Window(0, 0, self.rows, self.cols)

    @cached_property
    def _layout_table(self) -> Layout:
        """The tables behind the layout's name."""
        return LAYOUTS[self.layout]

    @cached_property
    def is_hex(self) -> bool:
        """Whether the cells are hexes, and not squares."""
        return self.layout != "square"

    @cached_property
    def wraps_rows(self) -> bool:
        """Whether the last row joins the first."""
        return self.wrap in ("rows", "both")

    @cached_property
    def wraps_cols(self) -> bool:
        """Whether the last column joins the first."""
        return self.wrap in ("cols", "both")

    @cached_property
    def _lattice(self) -> "Lattice":
        """This grid as the kernels take it."""
        return {
            "rows": self.rows,
            "cols": self.cols,
            "staggers_rows": self._layout_table.staggers_rows,
            "staggers_cols": self._layout_table.staggers_cols,
            "shifted_parity": self._layout_table.shifted_parity,
            "wraps_rows": self.wraps_rows,
            "wraps_cols": self.wraps_cols,
        }

    def _shift(self, row: Coordinate, col: Coordinate) -> Coordinate:
        """1 where a hex sits half a cell right of or below its neighbors, else 0."""
        layout = self._layout_table
        staggered = row if layout.staggers_rows else col
        shift: Coordinate = (staggered + layout.shifted_parity + 1) & self.is_hex
        return shift

    def _layout_from(self, row: int, col: int) -> str:
        """The layout of a part that begins at this cell. An odd number of lanes in, it flips."""
        if not self.is_hex:
            return self.layout
        return f"{'even' if self._shift(row, col) else 'odd'}-{self.layout[-1]}"

    def _wrap_of_part(self, has_all_rows: bool, has_all_cols: bool) -> str:
        """A part wraps only along an axis of which it has the whole."""
        return WRAPS[2 * (self.wraps_rows and has_all_rows) + (self.wraps_cols and has_all_cols)]

    def _check_array_options(self, layout: str | None, wrap: str | None) -> None:
        """Refuse the keywords that describe an array, where they contradict a board's grid."""
        if layout not in (None, self.layout) or wrap not in (None, self.wrap):
            raise InputError(
                f"This board is on {self}: leave out layout= and wrap=, which describe arrays."
            )

    # Cells

    @cached_property
    def _addresses(self) -> AddressBook:
        """The reader of this grid's cell addresses."""
        return AddressBook(self.rows, self.cols)

    def cell(self, cell: CellLike) -> Cell:
        """Read (row, col) or A1 notation, and refuse a cell off the map."""
        return self._addresses.cell(cell)

    def __contains__(self, cell: object) -> bool:
        pair = read_pair(cell)
        return pair is not None and 0 <= pair[0] < self.rows and 0 <= pair[1] < self.cols

    def _is_off_map(self, cell: object) -> bool:
        """Whether `cell` is a (row, col) off the map, which is simply not `in` any result."""
        return read_pair(cell) is not None and cell not in self

    # Directions and neighbors

    @property
    def directions(self) -> tuple[str, ...]:
        """The names of a cell's sides, clockwise from north."""
        return self._layout_table.directions

    def opposite(self, direction: str) -> str:
        """The direction that leads back."""
        side = masks.direction_index(self.directions, direction)
        return self.directions[self._opposite_side(side)]

    def _opposite_side(self, side: Coordinate) -> Coordinate:
        """The same as `opposite`, for a direction's bit number."""
        back: Coordinate = (side + len(self.directions) // 2) % len(self.directions)
        return back

    def _is_diagonal(self, side: int) -> bool:
        """Whether the neighbor across this side, given by bit number, touches at a point only."""
        return not self.is_hex and side % 2 == 1

    @property
    def _straight_sides(self) -> list[int]:
        """The sides that cells really share: four on squares, and all six on hexes."""
        return [side for side in range(len(self.directions)) if not self._is_diagonal(side)]

    def neighbor(self, cell: CellLike, direction: str) -> Cell | None:
        """The next cell in this direction, or None off the map."""
        return self._across(self.cell(cell), masks.direction_index(self.directions, direction))

    def neighbors(self, cell: CellLike) -> list[Cell]:
        """The cells that touch this one, clockwise from north."""
        center = self.cell(cell)
        around = (self._across(center, side) for side in range(len(self.directions)))
        return [neighbor for neighbor in around if neighbor is not None]

    def direction(self, start: CellLike, end: CellLike) -> str | None:
        """The direction from a cell to its neighbor, or None if they do not touch."""
        first, last = self.cell(start), self.cell(end)
        for side, name in enumerate(self.directions):
            if self._across(first, side) == last:
                return name
        return None

    def _across(self, cell: Cell, side: int) -> Cell | None:
        down, right = self._layout_table.steps_by_shift[self._shift(*cell)][side]
        return self._on_map(cell.row + down, cell.col + right)

    def _wrapped(self, row: Coordinate, col: Coordinate) -> tuple[Coordinate, Coordinate]:
        return (
            row % self.rows if self.wraps_rows else row,
            col % self.cols if self.wraps_cols else col,
        )

    def _on_map(self, row: int, col: int) -> Cell | None:
        row, col = self._wrapped(row, col)
        return Cell(row, col) if 0 <= row < self.rows and 0 <= col < self.cols else None

    def _neighbor_arrays(
        self, rows: NDArray[Any], cols: NDArray[Any]
    ) -> tuple[Index, Index, NDArray[np.bool_]]:
        """The rows and cols of many cells' neighbors, and which of those are on the map.

        Each result has one more axis, last, for the direction. A neighbor off the map is moved
        to the nearest edge, so that indexing with it is safe.
        """
        rows, cols = np.broadcast_arrays(rows, cols)
        steps = np.array(self._layout_table.steps_by_shift)[self._shift(rows, cols)]
        rows, cols = self._wrapped(rows[..., None] + steps[..., 0], cols[..., None] + steps[..., 1])
        safe_rows = np.minimum(np.maximum(rows, 0), self.rows - 1)
        safe_cols = np.minimum(np.maximum(cols, 0), self.cols - 1)
        return safe_rows, safe_cols, (rows == safe_rows) & (cols == safe_cols)

    def _sides_along(self, rows: NDArray[np.integer], cols: NDArray[np.integer]) -> Index:
        """The side by which a chain of cells leaves each but its last; -1 where it jumps."""
        rows, cols = rows.astype(np.intp), cols.astype(np.intp)
        next_rows, next_cols, on_map = self._neighbor_arrays(rows[:-1], cols[:-1])
        leads_on = on_map & (next_rows == rows[1:, None]) & (next_cols == cols[1:, None])
        return np.where(leads_on.any(axis=1), leads_on.argmax(axis=1), -1)

    def _neighbor_plane(self, plane: NDArray[Any], side: int, *, outside: Any) -> NDArray[Any]:
        """For every cell, the value of `plane` across one side, or `outside` off the map."""
        padded = np.full((self.rows + 2, self.cols + 2), outside, plane.dtype)
        padded[1:-1, 1:-1] = plane
        if self.wraps_rows:
            padded[0], padded[-1] = padded[-2], padded[1]
        if self.wraps_cols:
            padded[:, 0], padded[:, -1] = padded[:, -2], padded[:, 1]
        steps = [by_side[side] for by_side in self._layout_table.steps_by_shift]
        plain, shifted = (
            padded[1 + down : 1 + down + self.rows, 1 + right : 1 + right + self.cols]
            for down, right in steps
        )
        if steps[0] == steps[1]:
            return plain
        # Every second row or column is shifted. Copying those is much quicker than `np.where`.
        lanes = slice(1 - self._shift(0, 0), None, 2)
        place = lanes if self._layout_table.staggers_rows else (slice(None), lanes)
        across = plain.copy()
        across[place] = shifted[place]
        return across

    def _neighbor_table(self) -> NDArray[np.int32]:
        """For each cell in reading order, the number of the cell across each straight side.

        Off the map it is `NOWHERE`.
        """
        numbers = np.arange(self.rows * self.cols, dtype=np.int32).reshape(self.shape)
        planes = [
            self._neighbor_plane(numbers, side, outside=NOWHERE) for side in self._straight_sides
        ]
        return np.stack(planes, axis=-1).reshape(-1, len(planes))

    def _surroundings(self, window: Window, margin: int = 1) -> list[Window]:
        """Windows that cover `window` and a margin around it, across seams too."""
        top, left, bottom, right = window
        row_spans = _spans_on_map(top - margin, bottom + margin, self.rows, self.wraps_rows)
        col_spans = _spans_on_map(left - margin, right + margin, self.cols, self.wraps_cols)
        return [
            Window(top, left, bottom, right)
            for top, bottom in row_spans
            for left, right in col_spans
        ]

    # Distances and shapes

    def distance(self, start: CellLike, end: CellLike) -> int:
        """The fewest steps between two cells on open ground. A diagonal is one step."""
        return lattice.distance(self._lattice, self.cell(start), self.cell(end))

    def line(self, start: CellLike, end: CellLike) -> list[Cell]:
        """The straight line between two cells, ends included. It is the same both ways."""
        return [
            Cell(*pair) for pair in lattice.line(self._lattice, self.cell(start), self.cell(end))
        ]

    def ring(self, center: CellLike, radius: int) -> list[Cell]:
        """The cells exactly `radius` steps from `center`, clockwise from the first direction."""
        middle = self.cell(center)
        radius = whole_number("radius", radius, least=0)
        if radius == 0:
            return [middle]
        if radius > self.rows + self.cols:
            return []
        middle_q, middle_r = self.to_axial(middle)
        spokes = [
            tuple(map(operator.sub, self.to_axial(step), self.to_axial((0, 0))))
            for step in self._layout_table.steps_by_shift[self._shift(0, 0)]
        ]
        rim = (
            self.from_axial(
                middle_q + q * (radius - along) + next_q * along,
                middle_r + r * (radius - along) + next_r * along,
            )
            for (q, r), (next_q, next_r) in zip(spokes, [*spokes[1:], spokes[0]], strict=True)
            for along in range(radius)
        )
        cells = [cell for cell in (self._on_map(*cell) for cell in rim) if cell is not None]
        if self.wrap == "none":
            return cells
        # A ring that meets itself around the seam repeats cells, and passes nearer ones.
        return [cell for cell in dict.fromkeys(cells) if self.distance(middle, cell) == radius]

    def disk(self, center: CellLike, radius: int) -> list[Cell]:
        """The cells at most `radius` steps from `center`, nearest first."""
        cells: list[Cell] = []
        for distance in range(whole_number("radius", radius, least=0) + 1):
            ring = self.ring(center, distance)
            if not ring:
                break
            cells += ring
        return cells

    def to_axial(self, cell: tuple[int, int]) -> tuple[int, int]:
        """The axial (q, r) of any (row, col), on the map or not. On squares it is (col, row)."""
        pair = read_pair(cell)
        row, col = pair if pair is not None else self.cell(cell)
        return self._axial_arrays(row, col)

    def _axial_arrays(self, row: Coordinate, col: Coordinate) -> tuple[Coordinate, Coordinate]:
        """The same as `to_axial` for arrays of rows and cols."""
        return col - self._slant_of_row(row), row - self._slant_of_col(col)

    def from_axial(self, q: int | tuple[int, int], r: int | None = None) -> Cell:
        """The cell at axial `q` and `r`, or at one such pair. It may lie off the map."""
        pair = read_pair(q) if r is None else None
        q, r = pair or (whole_number("q", q), whole_number("r", r))
        return Cell(r + self._slant_of_col(q), q + self._slant_of_row(r))

    def _slant_of_row(self, row: Coordinate) -> Coordinate:
        layout = self._layout_table
        slant: Coordinate = (row + 1 - layout.shifted_parity) // 2 * layout.staggers_rows
        return slant

    def _slant_of_col(self, col: Coordinate) -> Coordinate:
        layout = self._layout_table
        slant: Coordinate = (col + 1 - layout.shifted_parity) // 2 * layout.staggers_cols
        return slant

    # Masks

    @property
    def center_mask(self) -> int:
        """The mask C, the center alone: 64 on hexes and 256 on squares."""
        return masks.center_mask(self.directions)

    def mask(self, mask: MaskLike) -> int:
        """The number of a mask given by name ("SE_S"), as a set of directions, or by number."""
        return masks.read_mask(self.directions, mask)

    def mask_name(self, mask: MaskLike) -> str:
        """A mask's directions, clockwise from north and joined by underscores."""
        return "_".join(masks.names_in(self.directions, self.mask(mask)))

    def sides(self, mask: MaskLike) -> set[str]:
        """A mask's set of directions; {"C"} for the center alone."""
        return set(masks.names_in(self.directions, self.mask(mask)))

    def has_side(self, mask: MaskLike, directions: str | Iterable[str]) -> bool:
        """Whether a mask holds any of these `directions`."""
        return bool(self.mask(mask) & masks.side_bits(self.directions, directions))


def _spans_on_map(low: int, high: int, size: int, wraps: bool) -> list[tuple[int, int]]:
    spans = [(max(low, 0), min(high, size))]
    if wraps and low < 0 and high < size:
        spans.append((max(low + size, high), size))
    if wraps and high > size and low > 0:
        spans.append((0, min(high - size, low)))
    return spans
