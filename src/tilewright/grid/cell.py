"""A cell, a lazy sequence of cells, and the spreadsheet's names for them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

ALPHABET_SIZE = 26
CELLS_SHOWN = 6


class Cell(NamedTuple):
    """A place on a map, row first, so that `array[cell]` works."""

    row: int
    col: int

    def __str__(self) -> str:
        return f"({self.row}, {self.col})"


class Cells(Sequence[Cell]):
    """A read-only sequence of cells that makes each `Cell` from `pairs` only when asked for it.

    >>> cells = Cells([(0, 1), (2, 3)])
    >>> (2, 3) in cells, cells[0], cells == [(0, 1), (2, 3)]
    (True, Cell(row=0, col=1), True)
    """

    __slots__ = ("_array",)

    def __init__(self, pairs: ArrayLike) -> None:
        self._array = np.asarray(pairs, dtype=np.int32).reshape(-1, 2)
        self._array.flags.writeable = False

    @property
    def array(self) -> NDArray[np.int32]:
        """The cells as n×2 (row, col) pairs."""
        return self._array

    @property
    def indices(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The rows and the columns, so that `array[cells.indices]` picks these cells."""
        return self._array[:, 0], self._array[:, 1]

    def __len__(self) -> int:
        return len(self._array)

    @overload
    def __getitem__(self, index: int) -> Cell: ...
    @overload
    def __getitem__(self, index: slice) -> "Cells": ...
    def __getitem__(self, index: int | slice) -> "Cell | Cells":
        if isinstance(index, slice):
            return Cells(self._array[index])
        return Cell(*self._array[index].tolist())

    def __iter__(self) -> Iterator[Cell]:
        return map(Cell, self._array[:, 0].tolist(), self._array[:, 1].tolist())

    def __contains__(self, cell: Any) -> bool:
        try:
            row, col = cell
            return bool(((self._array[:, 0] == row) & (self._array[:, 1] == col)).any())
        except (TypeError, ValueError):
            return False

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Cells):
            return np.array_equal(self._array, other._array)
        if isinstance(other, list | tuple):
            return list(self) == list(other)
        return NotImplemented

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self._array.astype(dtype or np.int32, copy=bool(copy))

    def __repr__(self) -> str:
        shown = ", ".join(map(str, self[:CELLS_SHOWN]))
        more = f", ... {len(self):,} in all" if len(self) > CELLS_SHOWN else ""
        return f"Cells([{shown}{more}])"


def column_letters(col: int) -> str:
    """A spreadsheet's name for a column: 0 is A and 26 is AA."""
    letters = ""
    while col >= 0:
        col, letter = divmod(col, ALPHABET_SIZE)
        letters = chr(ord("A") + letter) + letters
        col -= 1
    return letters


def a1_name(row: int, col: int) -> str:
    """A spreadsheet's name for a cell: (13, 17) is R14."""
    return f"{column_letters(col)}{row + 1}"


def hexcrawl_number(cell: tuple[int, int], shape: tuple[int, int]) -> str:
    """A cell's column and then its row, both from 1: (6, 11) is 1207.

    Each has two digits, or as many as the map's longer side needs.
    """
    digits = hexcrawl_digits(shape)
    return f"{cell[1] + 1:0{digits}}{cell[0] + 1:0{digits}}"


def hexcrawl_digits(shape: tuple[int, int]) -> int:
    return max(2, len(str(max(shape))))


def parse_hexcrawl_number(text: str, shape: tuple[int, int]) -> Cell | None:
    """None if `text` is not of that form. The cell may lie off the map."""
    half = f"([0-9]{{{hexcrawl_digits(shape)}}})"
    match = re.fullmatch(2 * half, text.strip())
    return match and Cell(int(match[2]) - 1, int(match[1]) - 1)


def parse_a1(text: str) -> Cell | None:
    """Read a name such as R14, r14 or $R$14; None if `text` is not of that form."""
    match = re.fullmatch(r"\$?([A-Za-z]{1,6})\$?([0-9]{1,9})", text.strip())
    if match is None:
        return None
    col = 0
    for letter in match[1].upper():
        col = col * ALPHABET_SIZE + ord(letter) - ord("A") + 1
    return Cell(int(match[2]) - 1, col - 1)
