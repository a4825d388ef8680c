"""What the cells of a drawn map show, before any of it is given a meaning."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, quote
from tilewright.grid import Cell, Window, a1_name, check_size
from tilewright.grid.cell import parse_a1

INVISIBLE = "\ufeff\u200b"
# Two looks that are told apart like fills. The second is a rule's color that we cannot work out.
MERGED, CONDITIONAL = "merged", "conditional"
# So are the colors of a symbol, as in "font:#FF0000", where nothing else tells its cells apart.
FONT = "font:"
# The text of a date, which would otherwise pass for a cost.
DATE = "(a date)"
# Weights of border, lightest first. 0 is none, and a thin line in a color stands apart.
BORDER_NAMES = ("", "hair", "dashed", "thin", "colored", "medium", "thick")
HAIR, DASHED, THIN, COLORED, MEDIUM, THICK = range(1, len(BORDER_NAMES))


class Entry(NamedTuple):
    """`fill` is "" or #RRGGBB. `is_pending` marks a formula that was saved without its result.

    `is_spread` marks the cells that show a merged block's text, but for the first, which holds it.
    """

    text: str = ""
    fill: str = ""
    is_pending: bool = False
    is_spread: bool = False


BLANK = Entry()


class Borders(NamedTuple):
    """The weight of the line above each cell, and of that to its left, with one more at the end."""

    across: NDArray[np.uint8]
    down: NDArray[np.uint8]

    @classmethod
    def none(cls, rows: int, cols: int) -> "Borders":
        return cls(np.zeros((rows + 1, cols), np.uint8), np.zeros((rows, cols + 1), np.uint8))

    @property
    def sides(self) -> dict[str, NDArray[np.uint8]]:
        """Views of the lines on each side of every cell, clockwise from the top."""
        across, down = self
        return {"N": across[:-1], "E": down[:, 1:], "S": across[1:], "W": down[:, :-1]}


class Sheet(NamedTuple):
    """Each cell is an index into `entries`, whose first is blank. Windows count from A1."""

    entries: list[Entry]
    cells: NDArray[np.int32]
    origin: Cell
    borders: Borders | None = None

    @classmethod
    def of_rows(cls, rows: Iterable[Sequence[str]], window: Window) -> "Sheet":
        """A window of a file, given its rows from the window's top. What they lack is blank."""
        numbers: defaultdict[str, int] = defaultdict(lambda: len(numbers), {"": 0})
        cells = np.zeros(window.shape, np.int32)
        for coded, row in zip(cells, chain(rows, repeat(())), strict=False):
            part = row[window.left : window.right]
            coded[: len(part)] = np.fromiter(map(numbers.__getitem__, part), np.int32, len(part))
        entries = [Entry(tidy(text)) for text in numbers]
        return cls.of_entries(entries, cells, Cell(window.top, window.left))

    @classmethod
    def of_entries(cls, entries: list[Entry], cells: NDArray[np.int32], origin: Cell) -> "Sheet":
        """Equal entries are merged."""
        numbers = {BLANK: 0}
        merged = [numbers.setdefault(entry, len(numbers)) for entry in entries]
        if list(numbers) != entries:
            cells = np.array(merged, np.int32)[cells]
        return cls(list(numbers), cells, origin)

    @property
    def window(self) -> Window:
        (top, left), (rows, cols) = self.origin, self.cells.shape
        return Window(top, left, top + rows, left + cols)

    def cut(self, window: Window) -> "Sheet":
        """Any window of the file. What this sheet lacks of it is blank."""
        if window == self.window:
            return self
        (rows, cols), corner = window.shape, Cell(window.top, window.left)
        top, left = window.top - self.origin.row, window.left - self.origin.col
        borders = self.borders and Borders(
            _padded(self.borders.across, top, left, rows + 1, cols),
            _padded(self.borders.down, top, left, rows, cols + 1),
        )
        return Sheet(self.entries, _padded(self.cells, top, left, rows, cols), corner, borders)

    def counts(self) -> dict[int, int]:
        """The number of cells of each entry that is present."""
        counts = np.zeros(len(self.entries), np.int64)
        for band in Window(0, 0, *self.cells.shape).bands():
            counts += np.bincount(self.cells[band.slices].ravel(), minlength=len(counts))
        present = np.flatnonzero(counts)
        return dict(zip(present.tolist(), counts[present].tolist(), strict=True))

    def where(self, indices: Iterable[int]) -> NDArray[np.bool_]:
        """Which cells hold one of these entries."""
        is_chosen = np.zeros(len(self.entries), bool)
        is_chosen[list(indices)] = True
        return is_chosen[self.cells]

    def address(self, row: int, col: int) -> str:
        """A cell's name in the file."""
        return a1_name(self.origin.row + row, self.origin.col + col)

    def first_address(self, indices: Iterable[int]) -> str:
        """Where one of these entries first occurs."""
        return self.address(*divmod(int(self.where(indices).argmax()), self.cells.shape[1]))


def tidy(text: str) -> str:
    return text.strip(INVISIBLE).strip()


def _padded(plane: NDArray[Any], top: int, left: int, rows: int, cols: int) -> NDArray[Any]:
    wanted = Window(top, left, top + rows, left + cols)
    shared = wanted.within(Window(0, 0, *plane.shape))
    if shared == wanted:
        return plane[shared.slices]
    part = np.zeros((rows, cols), plane.dtype)
    if shared.area:
        part[shared.moved(-top, -left).slices] = plane[shared.slices]
    return part


def range_name(window: Window) -> str:
    """As in B2:Z26, or B2 for one cell."""
    first = a1_name(window.top, window.left)
    return first if window.area == 1 else f"{first}:{a1_name(window.bottom - 1, window.right - 1)}"


def parse_range(text: str) -> Window | None:
    """The window that B2:Z26 or B2 names."""
    corners = [parse_a1(corner) for corner in text.split(":")]
    first, last = corners[0], corners[-1]
    if len(corners) > 2 or first is None or last is None or min(first.row, last.row) < 0:
        return None
    (top, bottom), (left, right) = sorted((first.row, last.row)), sorted((first.col, last.col))
    return Window(top, left, bottom + 1, right + 1)


def read_range(text: str, covered: Window) -> Window:
    """The window that the user chose of a file, whose cells lie in `covered`."""
    window = parse_range(str(text)) if ":" in str(text) else None
    if window is None:
        raise InputError(f"{quote(text)} is not a range: give two corners, as in B2:Z26.")
    check_size(*window.shape)
    if window.top >= covered.bottom or window.left >= covered.right:
        raise InputError(f"{text} lies outside the file, which covers {range_name(covered)}.")
    return window
