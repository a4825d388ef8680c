"""What the cells of a drawn map show, before any of it is given a meaning."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board.colors import code_of
from tilewright.errors import InputError, Option, quote
from tilewright.grid import Cell, Window, a1_name, check_size
from tilewright.grid.cell import parse_a1
from tilewright.scene.palette import Color, rgb

WHOLE_SHEET = Window(0, 0, 2**20, 2**14)
# Formatting and notes that lie this many cells from all else have nothing to do with the map.
FAR = 16
INVISIBLE = "\ufeff\u200b"
# These stand in an entry's `fill`, and are decided as colors are: an empty merged block, a
# conditional color that we cannot work out, and the prefix of a font color, as in "font:#FF0000".
MERGED, CONDITIONAL, FONT = "merged", "conditional", "font:"
# The text of a date, which would otherwise pass for a cost.
DATE = "(a date)"
# The weights of border, lightest first. 0 is none, and "colored" is a thin line in a color.
BORDER_NAMES = ("", "hair", "dashed", "thin", "colored", "medium", "thick")
HAIR, DASHED, THIN, COLORED, MEDIUM, THICK = range(1, len(BORDER_NAMES))
# A cell's own borders, clockwise from the top.
NO_BORDERS = (0, 0, 0, 0)
# Limits on the channels of a color, out of 255.
DARKEST_PAPER = 250
LIGHTEST_DARK_GRAY = 195
LIGHTEST_BLACK = 64
PALEST_LINE = 160
WIDEST_GRAY = 24


class Entry(NamedTuple):
    """What a cell shows. Cells that look alike share an entry, and so get one meaning."""

    text: str = ""
    fill: str = ""  # none, or #RRGGBB
    is_uncalculated: bool = False  # a formula that was saved without its result
    is_covered: bool = False  # a cell of a merged block that shows the text of the block's first
    is_missing: bool = False  # a cell past the end of a short line of text


BLANK, BLANK_INDEX = Entry(), 0
# Its text is its name in a legend.
MISSING = Entry("missing", is_missing=True)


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
        """Any window of the file. Where this sheet does not reach, it is blank."""
        if window == self.window:
            return self
        (rows, cols), corner = window.shape, Cell(window.top, window.left)
        top, left = window.top - self.origin.row, window.left - self.origin.col
        borders = self.borders and Borders(
            _cut_plane(self.borders.across, top, left, rows + 1, cols),
            _cut_plane(self.borders.down, top, left, rows, cols + 1),
        )
        return Sheet(self.entries, _cut_plane(self.cells, top, left, rows, cols), corner, borders)

    def counts(self) -> dict[int, int]:
        """The number of cells of each entry that is present."""
        counts = np.zeros(len(self.entries), np.int64)
        for band in Window(0, 0, *self.cells.shape)._bands():
            counts += np.bincount(self.cells[band.slices].ravel(), minlength=len(counts))
        present = np.flatnonzero(counts)
        return dict(zip(present.tolist(), counts[present].tolist(), strict=True))

    def where(self, indices: Iterable[int]) -> NDArray[np.bool_]:
        """Which cells hold one of these entries."""
        chosen = list(indices)
        if len(chosen) < 2:  # a comparison is several times quicker than a table
            return np.asarray(self.cells == (chosen[0] if chosen else -1))
        is_chosen = np.zeros(len(self.entries), bool)
        is_chosen[chosen] = True
        return is_chosen[self.cells]

    def address(self, row: int, col: int) -> str:
        """A cell's name in the file."""
        return a1_name(self.origin.row + row, self.origin.col + col)

    def first_address(self, indices: Iterable[int]) -> str:
        """Where one of these entries first occurs."""
        return self.address(*divmod(int(self.where(indices).argmax()), self.cells.shape[1]))


class FontColors(NamedTuple):
    """`variety` is how many a sheet has. `within` gives that of each cell, which takes time."""

    variety: int
    within: Callable[[Window], NDArray[np.str_]]


class SheetSource(NamedTuple):
    """A sheet, and what its file tells about where a map on it may end."""

    sheet: Sheet
    used: Window  # the part of the file that has cells
    is_cropped: bool = False  # the sheet is exactly the map, as when a range was given
    stores_blanks: bool = True  # as text does. A workbook's sheet goes on for ever instead
    row_lengths: Sequence[int] = ()  # for text: the number of cells on each line
    font_colors: FontColors | None = None
    is_picture: bool = False  # then users call its blank cells white, and its borders lines


def tidy(text: str) -> str:
    return text.strip(INVISIBLE).strip()


def _cut_plane(plane: NDArray[Any], top: int, left: int, rows: int, cols: int) -> NDArray[Any]:
    wanted = Window(top, left, top + rows, left + cols)
    shared = wanted.within(Window(0, 0, *plane.shape))
    if shared == wanted:
        return plane[shared.slices]
    part = np.zeros((rows, cols), plane.dtype)
    if shared.area:
        part[shared.moved(-top, -left).slices] = plane[shared.slices]
    return part


def cell_window(row: int, col: int) -> Window:
    return Window(row, col, row + 1, col + 1)


def range_option(window: Window) -> Option:
    return Option("range", range_name(window))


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


def read_range(text: str, used: Window) -> Window:
    """The window that the user chose. `used` is the part of the file that has cells."""
    window = parse_range(str(text)) if ":" in str(text) else None
    if window is None:
        raise InputError(f"{quote(text)} is not a range: give two corners, as in B2:Z26.")
    check_size(*window.shape)
    if window.top >= used.bottom or window.left >= used.right:
        raise InputError(f"{text} lies outside the file, which covers {range_name(used)}.")
    return window


def fill_of(color: Color) -> str:
    """White is no fill at all."""
    return "" if min(color) >= DARKEST_PAPER else code_of(color)


def visible_weight(weight: int, color: Color) -> int:
    """A pale border is no more than a grid line, and a white one is nothing."""
    if min(color) >= DARKEST_PAPER:
        return 0
    if min(color) > PALEST_LINE:
        return HAIR
    return COLORED if weight == THIN and max(color) - min(color) > WIDEST_GRAY else weight


def is_dark(fill: str) -> bool:
    """Whether a fill is black, or so dark a gray that it reads as wall."""
    if not fill.startswith("#"):
        return False
    color = rgb(fill)
    is_gray = max(color) - min(color) <= WIDEST_GRAY
    return max(color) <= (LIGHTEST_DARK_GRAY if is_gray else LIGHTEST_BLACK)
