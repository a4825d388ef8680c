"""Which formulas depend on edited cells, and so have a cached value that is out of date."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Cell, Window
from tilewright.grid.cell import parse_a1
from tilewright.io.drawn.sheet import WHOLE_SHEET

COLUMN, ROW = r"\$?[A-Z]{1,3}", r"\$?[0-9]{1,7}"
RANGE = f"{COLUMN}{ROW}(?::{COLUMN}{ROW})?|{COLUMN}:{COLUMN}|{ROW}:{ROW}"
SHEET = r"'(?:[^']|'')++'|[\w.]++(?::[\w.]++)?"
# A text, a range, a number, or a word: a function, a name, or the sign of another kind of range.
TOKEN = re.compile(
    r'"[^"]*"'
    rf"|(?:(?P<sheet>{SHEET})!)?(?P<range>{RANGE})(?![\w(:])"
    r"|[0-9.]+(?:[Ee][-+]?[0-9]+)?"
    r"|(?P<word>[\w.]+\(?|[\[:])"
)
# These functions work out which cells they read as they run.
INDIRECT_FUNCTIONS = ("INDIRECT(", "OFFSET(")


class StoredFormula(NamedTuple):
    """A formula of a sheet, in Excel's syntax, and the cells that it fills."""

    window: Window
    text: str
    shift: tuple[int, int] = (0, 0)  # rows and columns from the cell that `text` was written for


def find_stale_formulas(
    formulas: Mapping[str, Sequence[StoredFormula]], sheet: str, edited: Collection[Cell]
) -> dict[str, list[Window]]:
    """By sheet, the cells of the formulas that read the edited cells, directly or through others.

    A formula counts if we cannot tell what it reads, as with a defined name.
    """
    numbers = {name.casefold(): number for number, name in enumerate(formulas)}
    owners = [(name, formula) for name, own in formulas.items() for formula in own]
    # A row for each range that a formula reads: the formula, the range's sheet, and its window.
    ranges = np.array(
        [
            (index, *found)
            for index, (name, formula) in enumerate(owners)
            for found in _read_ranges(formula, name, numbers)
        ],
        np.int64,
    ).reshape(-1, 6)
    stale = defaultdict(list)
    changed = [(sheet, Window(row, col, row + 1, col + 1)) for row, col in edited]
    while changed and len(ranges):
        is_hit = _overlap(ranges[:, 1:], ((numbers[name.casefold()], at) for name, at in changed))
        found = np.unique(ranges[is_hit, 0])
        ranges = ranges[~np.isin(ranges[:, 0], found)]
        changed = [(owners[index][0], owners[index][1].window) for index in found.tolist()]
        for name, window in changed:
            stale[name].append(window)
    return stale


def _read_ranges(
    formula: StoredFormula, own: str, sheets: Mapping[str, int]
) -> Iterator[tuple[int, ...]]:
    """The number of the sheet, and the window, of each range that a formula may read."""
    for token in TOKEN.finditer(formula.text):
        word = (token["word"] or "").upper()
        name = token["sheet"].strip("'").replace("''", "'") if token["sheet"] else own
        is_harmless = word in ("", "TRUE", "FALSE") or word.endswith("(")
        if not is_harmless or word in INDIRECT_FUNCTIONS or name.casefold() not in sheets:
            yield from ((number, *WHOLE_SHEET) for number in sheets.values())
            return
        if token["range"]:
            yield sheets[name.casefold()], *_window_of(token["range"], formula.shift)


def _window_of(text: str, shift: tuple[int, int]) -> Window:
    """A row or column with no $ before it is shifted. A:C and 2:5 go right across the sheet."""
    rows = [
        int(digits) - 1 + (0 if fixed else shift[0])
        for fixed, digits in re.findall(r"(\$?)([0-9]+)", text)
    ]
    cols = [
        cell.col + (0 if fixed else shift[1])
        for fixed, letters in re.findall(r"(\$?)([A-Z]+)", text)
        if (cell := parse_a1(letters + "1"))
    ]
    rows, cols = rows or [0, WHOLE_SHEET.bottom], cols or [0, WHOLE_SHEET.right]
    return Window(min(rows), min(cols), max(rows) + 1, max(cols) + 1)


def _overlap(ranges: NDArray[np.int64], changed: Iterable[tuple[int, Window]]) -> NDArray[np.bool_]:
    """Which ranges overlap a changed window. Those with the same rows are tested all at once."""
    bands = defaultdict(list)
    for sheet, window in changed:
        bands[sheet, window.top, window.bottom].append((window.left, window.right))
    sheets, tops, lefts, bottoms, rights = ranges.T
    is_hit = np.zeros(len(ranges), bool)
    for (sheet, top, bottom), spans in bands.items():
        near = np.flatnonzero((sheets == sheet) & (tops < bottom) & (bottoms > top))
        starts, ends = np.sort(spans, axis=0).T
        # More spans begin before a range's end than end before its beginning.
        is_hit[near] |= np.searchsorted(starts, rights[near]) > np.searchsorted(
            ends, lefts[near], "right"
        )
    return is_hit
