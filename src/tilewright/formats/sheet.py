"""A table of symbols, as a text or CSV file holds it, before any is given a meaning."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, count_of, quote
from tilewright.grid import Cell, Window, a1_name, check_size
from tilewright.grid.cell import parse_a1
from tilewright.log import log

INVISIBLE = "\ufeff\u200b"


class Sheet(NamedTuple):
    """Each cell is an index into `symbols`. `origin` is the first cell's place in the file."""

    symbols: list[str]
    cells: NDArray[np.int32]
    origin: Cell

    @classmethod
    def of_rows(cls, rows: Iterable[Sequence[str]], window: Window) -> "Sheet":
        """A window of a file, given its rows from the window's top. What they lack is blank."""
        numbers: defaultdict[str, int] = defaultdict(lambda: len(numbers))
        cells = np.empty(window.shape, np.int32)
        for coded, row in zip(cells, chain(rows, repeat(())), strict=False):
            part = row[window.left : window.right]
            coded[: len(part)] = np.fromiter(map(numbers.__getitem__, part), np.int32, len(part))
            if len(part) < len(coded):
                coded[len(part) :] = numbers[""]
        return cls._tidied(list(numbers), cells, Cell(window.top, window.left))

    @classmethod
    def _tidied(cls, texts: list[str], cells: NDArray[np.int32], origin: Cell) -> "Sheet":
        """Merge the texts that differ only in the spaces around them."""
        numbers: dict[str, int] = {}
        stripped = (text.strip(INVISIBLE).strip() for text in texts)
        merged = [numbers.setdefault(text, len(numbers)) for text in stripped]
        return cls(list(numbers), np.array(merged, np.int32)[cells], origin)

    def address(self, row: int, col: int) -> str:
        """A cell's name in the file."""
        return a1_name(self.origin.row + row, self.origin.col + col)

    def extent(self, top: int = 0, left: int = 0) -> str:
        """The range from a cell to the last one, as in A1:Y25."""
        rows, cols = self.cells.shape
        return f"{self.address(top, left)}:{self.address(rows - 1, cols - 1)}"

    def first_address(self, number: int) -> str:
        """Where a symbol first occurs."""
        return self.address(*divmod(int((self.cells == number).argmax()), self.cells.shape[1]))


def read_range(text: str) -> Window:
    """The window that a range such as B2:Z26 names."""
    corners = [parse_a1(corner) for corner in str(text).split(":")]
    first, last = corners[0], corners[-1]
    if len(corners) != 2 or first is None or last is None or min(first.row, last.row) < 0:
        raise InputError(f"{quote(text)} is not a range: give two corners, as in B2:Z26.")
    (top, bottom), (left, right) = sorted((first.row, last.row)), sorted((first.col, last.col))
    check_size(bottom - top + 1, right - left + 1)
    return Window(top, left, bottom + 1, right + 1)


def map_window(lengths: Sequence[int], chosen_range: str | None, advice: str = "") -> Window:
    """Where the map lies, given the number of cells on each line of the file.

    Without a range it is every line between the first and last that are not empty, and those
    must be equally long.
    """
    filled = np.flatnonzero(lengths)
    if len(filled) == 0:
        raise InputError("The file holds no cells. Draw a map in it, or save the map again.")
    top, bottom = int(filled[0]), int(filled[-1]) + 1
    if chosen_range is not None:
        window = read_range(chosen_range)
        extent = f"A1:{a1_name(bottom - 1, max(lengths) - 1)}"
        if window.top >= bottom or window.left >= max(lengths):
            raise InputError(f"{chosen_range} lies outside the file, which covers {extent}.")
        if window.bottom > bottom or window.right > max(lengths):
            log.warning("The file covers only %s. The rest of %s is floor.", extent, chosen_range)
        return window
    counts = np.asarray(lengths[top:bottom])
    widths, lines_that_wide = np.unique(counts[counts > 0], return_counts=True)
    first_width = counts[0]
    is_usual = lines_that_wide == lines_that_wide.max()
    width = int(first_width if first_width in widths[is_usual] else widths[is_usual][-1])
    check_size(len(counts), width)
    if (counts != width).any():
        odd, usual = int((counts != width).argmax()), int((counts == width).argmax())
        raise InputError(
            f"Line {top + odd + 1} has {count_of(int(counts[odd]), 'cell')}, but line "
            f"{top + usual + 1} has {width}. Make every row the same length{advice}, "
            "or pick out the map with --range."
        )
    return Window(top, 0, bottom, width)
