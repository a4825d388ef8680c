"""Reads the ways that people name cells: (row, col), "13,17", "R14", "1814", markers and places."""

import operator
import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, nearest_name, quote, unknown_name
from tilewright.grid.cell import (
    Cell,
    Cells,
    a1_name,
    hexcrawl_number,
    parse_a1,
    parse_hexcrawl_number,
)

CellLike = tuple[int, int] | Sequence[int] | NDArray[Any] | str
CellsLike = CellLike | Iterable[CellLike]

NO_MARKERS: Mapping[str, tuple[Cell, ...]] = MappingProxyType({})
PLACES_LISTED = 4


def read_pair(value: Any) -> tuple[int, int] | None:
    """`value` as two plain ints, or None if it is not a pair of whole numbers."""
    if not isinstance(value, tuple | list | np.ndarray):
        return None
    try:
        first, second = value
        if isinstance(first, bool | np.bool_) or isinstance(second, bool | np.bool_):
            return None
        return operator.index(first), operator.index(second)
    except (TypeError, ValueError):
        return None


def read_typed_pair(text: str) -> tuple[int, int] | None:
    """The same for "13,17" or "(13, 17)"."""
    numbers = re.fullmatch(r"[\s(\[]*(-?\d{1,18})\s*,\s*(-?\d{1,18})[\s)\]]*", text)
    return None if numbers is None else (int(numbers[1]), int(numbers[2]))


def _is_numpy_index(value: object) -> bool:
    """Whether `value` is a tuple of rows and of cols, as `np.where` and `.indices` give."""
    return (
        isinstance(value, tuple)
        and len(value) == 2
        and all(isinstance(axis, np.ndarray) and axis.ndim == 1 for axis in value)
        and len(value[0]) == len(value[1])
    )


class AddressBook:
    """Turns addresses into cells on one map, and refuses those that are not on it."""

    def __init__(
        self,
        rows: int,
        cols: int,
        origin: tuple[int, int] = (0, 0),
        markers: Mapping[str, tuple[Cell, ...]] = NO_MARKERS,
        former_markers: Container[str] = (),
        places: Callable[[], Mapping[str, tuple[Cell, ...]]] = dict,
        is_table: bool = False,
    ) -> None:
        self._rows = rows
        self._cols = cols
        self._origin = Cell(*origin)
        self._markers = markers
        self._former_markers = former_markers
        self._places = places  # the cells of each name, such as a town's
        self._is_table = is_table  # whether the user knows the cells by their A1 names

    def __reduce__(self) -> tuple[Any, ...]:
        return AddressBook, (self._rows, self._cols, self._origin, dict(self._markers.items()))

    def pair(self, address: CellLike) -> tuple[int, int]:
        """The same as `cell`, but hands a plain on-map tuple straight back. Queries use it."""
        return address if self._is_plain(address) else self.cell(address)  # type: ignore[return-value]

    def pairs(self, addresses: CellsLike) -> Sequence[tuple[int, int]]:
        """The same as `cells`, with that shortcut."""
        if self._is_plain(addresses):
            return (addresses,)  # type: ignore[return-value]
        return list(self.cells(addresses))

    def _is_plain(self, address: object) -> bool:
        if (type(address) is tuple or type(address) is Cell) and len(address) == 2:
            row, col = address
            if type(row) is int and type(col) is int:
                return 0 <= row < self._rows and 0 <= col < self._cols
        return False

    def cell(self, address: CellLike) -> Cell:
        """The one cell that `address` names."""
        if isinstance(address, str):
            cells = self._named(address)
            if not cells:
                raise InputError(f"The marker {address!r} is no longer on any cell: mark one.")
            if len(cells) > 1:
                places = ", ".join(map(str, cells[:PLACES_LISTED]))
                raise InputError(
                    f"The marker {address!r} is on {len(cells)} cells: {places}"
                    f"{', ...' if len(cells) > PLACES_LISTED else ''}. One cell is needed here: "
                    "name it by row and col, or remove the others."
                )
            return cells[0]
        pair = read_pair(address)
        if pair is None:
            raise InputError(
                f"{quote(address)} is not a cell: give two whole numbers as (row, col), "
                "A1 notation or a marker's name."
            )
        return self._on_map(*pair)

    def cells(self, addresses: CellsLike) -> Cells:
        """The cells named by one address, several, an n×2 array, a NumPy index, or booleans."""
        if isinstance(addresses, str):
            return Cells(self._named(addresses))
        if isinstance(addresses, np.ndarray) and addresses.dtype == bool:
            return Cells(np.argwhere(self.selection(addresses)))
        if isinstance(addresses, Cells):
            addresses = addresses.array
        elif _is_numpy_index(addresses):
            addresses = np.stack(addresses, axis=1)  # type: ignore[arg-type]
        if isinstance(addresses, np.ndarray) and addresses.shape[1:] == (2,):
            return self._rows_of_pairs(addresses)
        if not isinstance(addresses, Iterable) or getattr(addresses, "ndim", 1) == 0:
            return Cells(self.cell(addresses))  # type: ignore[arg-type]
        items: list[Any] = list(addresses)
        if items and not isinstance(items[0], Iterable):
            return Cells(self.cell(tuple(items)))
        pairs: list[tuple[int, int]] = []
        for item in items:
            pairs += self._named(item) if isinstance(item, str) else [self.pair(item)]
        return Cells(pairs)

    def selection(self, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Check that an array of booleans covers this map."""
        if chosen.shape != (self._rows, self._cols):
            raise InputError(
                f"An array of booleans with shape {chosen.shape} does not fit a map of "
                f"{self._size()}: give one value for each cell."
            )
        return chosen

    def a1(self, address: CellLike) -> str:
        """A cell's name in the sheet that the map came from."""
        row, col = self.cell(address)
        return a1_name(row + self._origin.row, col + self._origin.col)

    def short_name(self, cell: Cell) -> str:
        """Its A1 name, where it has one."""
        return self.a1(cell) if min(self._origin) >= 0 else str(cell)

    def shown(self, cell: tuple[int, int]) -> str:
        """A cell in a message: on a map from a spreadsheet, by its address too."""
        return (
            f"{self.short_name(Cell(*cell))} {Cell(*cell)}" if self._is_table else str(Cell(*cell))
        )

    def marker_on(self, cell: Cell) -> str | None:
        return next((name for name, cells in self._markers.items() if cell in cells), None)

    def _rows_of_pairs(self, pairs: NDArray[Any]) -> Cells:
        if len(pairs) and pairs.dtype.kind not in "iu":
            raise InputError(f"Cells must be whole numbers, but this array holds {pairs.dtype}.")
        outside = ((pairs < 0) | (pairs >= (self._rows, self._cols))).any(axis=1)
        if outside.any():
            raise self._off_map(*pairs[outside.argmax()].tolist())
        return Cells(pairs.copy())

    def _named(self, text: str) -> tuple[Cell, ...]:
        if (marked := self._markers.get(text)) is not None:
            return marked
        if text in self._former_markers:  # the last enemy has fallen
            return ()
        if pair := read_typed_pair(text):
            return (self._on_map(*pair),)
        if text in (places := self._places()):
            return places[text]
        shape = self._rows, self._cols
        numbered = parse_hexcrawl_number(text, shape)
        if numbered and self._fits(*numbered):
            return (numbered,)
        if re.fullmatch("([0-9]{2}){2,}", text.strip()):
            far_corner = self._rows - 1, self._cols - 1
            first, last = (hexcrawl_number(each, shape) for each in ((0, 0), far_corner))
            raise InputError(
                f"Read as a hexcrawl number, column first, {text} is off the map, which runs from "
                f"{first} to {last}."
            )
        in_sheet = parse_a1(text)
        if in_sheet is None and places:
            for name, cells in places.items():
                if name.casefold() == text.strip().casefold():
                    return cells
            if (town := nearest_name(text, places)) and not nearest_name(text, self._markers):
                raise InputError(f"No place is called {quote(text)}. Did you mean {town!r}?")
        if in_sheet is not None:
            cell = Cell(in_sheet.row - self._origin.row, in_sheet.col - self._origin.col)
            if self._fits(*cell):
                return (cell,)
            problem = f"Read as A1 notation, {text} is off the map, which covers {self._extent()}."
        else:
            problem = (
                f"{quote(text)} is not a cell: give ROW,COL or A1 notation, like 13,17 or R14."
            )
        if self._markers:
            problem += f" {unknown_name('marker', text, self._markers)}"
        raise InputError(problem)

    def _fits(self, row: int, col: int) -> bool:
        return 0 <= row < self._rows and 0 <= col < self._cols

    def _on_map(self, row: int, col: int) -> Cell:
        if not self._fits(row, col):
            raise self._off_map(row, col)
        return Cell(row, col)

    def _off_map(self, row: int, col: int) -> InputError:
        if self._fits(col, row):
            fix = f"Cells are (row, col): did you mean {Cell(col, row)}?"
        else:
            fix = f"Rows run from 0 to {self._rows - 1}, and cols from 0 to {self._cols - 1}."
        return InputError(f"Cell {Cell(row, col)} is off the map of {self._size()}. {fix}")

    def _size(self) -> str:
        return f"{self._rows} rows × {self._cols} cols"

    def _extent(self) -> str:
        return f"{self.a1((0, 0))}:{self.a1((self._rows - 1, self._cols - 1))} ({self._size()})"
