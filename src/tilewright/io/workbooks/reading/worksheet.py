"""One sheet of a workbook, kept as runs of equal cells, so that empty rows cost nothing."""

from array import array
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import groupby, repeat
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, Option, quote
from tilewright.grid import Cell, Window, check_size
from tilewright.io.drawn.sheet import (
    BLANK,
    CONDITIONAL,
    FAR,
    MERGED,
    NO_BORDERS,
    WHOLE_SHEET,
    Borders,
    Entry,
    FontColors,
    Sheet,
    cell_window,
    is_dark,
    range_name,
    range_option,
)
from tilewright.io.drawn.symbols import SHORTEST_WORD, read_number
from tilewright.io.parsing import DamageError
from tilewright.io.workbooks.reading.conditions import CellValue, FillRule, FillScale
from tilewright.io.workbooks.reading.formulas import StoredFormula

# A run this tall is the formatting of a whole column. That of a whole row is a wide run that ends
# at the last column of some spreadsheet program.
ENDLESS_ROWS = 2**15
LAST_COLS, ENDLESS_COLS = (256, 1024, 2**14), 128
WIDENINGS = 3
# Past this many cells, a sheet that is nearly empty is more likely a map and a stray symbol.
LARGEST_SPARSE, SPARSE_SHARE = 2**22, 0.05
MAX_EQUAL_LINES = 16
# Runs, merged blocks and rules may overlap, and each takes time by the cells that it covers.
DEEPEST_OVERLAP, CELLS_ALWAYS_ALLOWED = 64, 2**28


class StyledCell(NamedTuple):
    """The content and formatting of a cell."""

    entry: Entry = BLANK
    borders: tuple[int, int, int, int] = NO_BORDERS  # their weights, clockwise from the top
    ink: str = ""  # the color of its text
    is_text: bool = False  # stored as text, even if that is empty or spells a number

    @property
    def value(self) -> CellValue:
        text = self.entry.text
        number = None if self.is_text else read_number(text)
        return number if number is not None else text if text or self.is_text else None


class Worksheet:
    """A format's reader fills this in. Later runs cover earlier ones."""

    def __init__(self, name: str, *, is_hidden: bool = False) -> None:
        self.name, self.is_hidden = name, is_hidden
        self.used: Window | None = None  # the range that the file says is in use
        self.merged: list[Window] = []
        self.formulas: list[StoredFormula] = []
        self.conditions: list[FillRule] = []  # the strongest first
        self.scales: list[FillScale] = []
        self.hidden_rows: list[range] = []
        self.hidden_cols: list[range] = []
        self.has_shapes = False
        self.shape_windows: list[Window] = []  # the cells under lines, shapes and pictures
        # Each distinct look of a cell, with its number.
        self.looks = {StyledCell(): 0}
        # Five numbers for each: top, left, bottom, right and the number of its look.
        self.runs = array("i")

    def number(self, look: StyledCell) -> int:
        return self.looks.setdefault(look, len(self.looks))

    def _table(self) -> NDArray[np.int64]:
        return np.array(self.runs, np.int64).reshape(-1, 5)

    def _background(self) -> StyledCell:
        """The look of the whole sheet, if it was all selected and formatted."""
        runs = self._table()
        by_look = np.bincount(runs[:, 4], _areas(runs), minlength=1)
        is_vast = by_look.max() > ENDLESS_ROWS * ENDLESS_COLS
        look = list(self.looks)[int(by_look.argmax())]
        return look if is_vast and not look.entry.text else StyledCell()

    def full_window(self) -> Window:
        """From A1 to the last cell that has anything."""
        runs = self._table()
        corner = runs[runs[:, 4] > 0, 2:4].max(axis=0, initial=1).tolist()
        return reduce(Window.joined, self.merged, Window(0, 0, *corner))

    def content_window(self) -> Window | None:
        """The part of the sheet that holds its symbols, and the formatting near them."""
        looks, background = list(self.looks), self._background()
        merged = [(*window, len(looks)) for window in self.merged]
        runs = np.concatenate([self._table(), np.array(merged, np.int64).reshape(-1, 5)])
        lengths = np.array(
            [len(look.entry.text) or look.entry.is_uncalculated for look in looks] + [0]
        )
        plain = background.entry, background.borders
        is_shown = np.array([(look.entry, look.borders) != plain for look in looks] + [True])
        heights, widths = runs[:, 2] - runs[:, 0], runs[:, 3] - runs[:, 1]
        is_wide = np.isin(runs[:, 3], LAST_COLS) & (widths > ENDLESS_COLS)
        is_endless = ((heights >= ENDLESS_ROWS) | is_wide) & (lengths[runs[:, 4]] == 0)
        groups = _cluster(runs[is_shown[runs[:, 4]] & ~is_endless])
        if not groups:
            return None
        largest = max(groups, key=len)
        is_symbol = (lengths > 0) & (lengths <= SHORTEST_WORD)
        is_symbol |= [look.entry.text.lower() in ("start", "goal") for look in looks] + [False]
        kept = [group for group in groups if group is largest or is_symbol[group[:, 4]].any()]
        whole = reduce(Window.joined, map(_bounding_box, kept))
        # Walls in a wide open field may lie far from each other, but not from the field.
        for _ in range(WIDENINGS):
            near = (
                part for part in map(_bounding_box, groups) if part.within(whole.grown(FAR)).area
            )
            whole = reduce(Window.joined, near, whole)
        is_tall = (largest[:, 2] - largest[:, 0]).max() >= ENDLESS_ROWS
        if is_tall or whole.area > max(LARGEST_SPARSE, len(runs) / SPARSE_SHARE):
            raise InputError(
                f"The sheet's cells reach over {range_name(whole)}. Pick out the map with ",
                Option("range") if is_tall else range_option(_bounding_box(largest)),
                ".",
            )
        # A map that is cleared out of a black sheet has the sheet for its outer wall.
        return whole.grown(1).within(WHOLE_SHEET) if is_dark(background.entry.fill) else whole

    def sheet(self, window: Window) -> Sheet:
        """What a window shows. A cell's border may be its neighbor's, so those are looked at."""
        frame, looks = window.grown(1), list(self.looks)
        check_size(*window.shape)
        self._check_overlap(frame)
        numbers = self._rasterize(frame)
        background = self._background()
        entries, paper = [look.entry for look in looks], background.entry.fill
        if paper and not is_dark(paper):  # a light fill over the whole sheet means nothing
            entries = [each._replace(fill="") if each.fill == paper else each for each in entries]
        weights = np.array([look.borders for look in looks], np.uint8)
        weights[weights <= min(background.borders)] = 0
        borders = _borders(weights, numbers) if weights.any() else None
        values = [look.value for look in looks] if self.conditions or self.scales else []
        for block in self.merged:
            first = self._merge(block, frame, numbers, entries, weights, borders)
            if values:
                values += [values[first]] * (len(entries) - len(values))
        self._apply_conditions(frame, numbers, entries, values)
        sheet = Sheet.of_entries(entries, numbers, Cell(frame.top, frame.left))
        return sheet._replace(borders=borders).cut(window)

    @property
    def font_colors(self) -> FontColors:
        inks = [look.ink for look in self.looks]
        return FontColors(
            len(set(inks) - {""}), lambda window: np.array(inks)[self._rasterize(window)]
        )

    def own_borders(self, window: Window) -> NDArray[np.uint8]:
        """Each cell's weights, clockwise from the top, without those of its neighbors."""
        return np.array([look.borders for look in self.looks], np.uint8)[self._rasterize(window)]

    def lines(self) -> Iterator[list[str]]:
        """The text of each row, as far as its last."""
        texts, runs = [look.entry.text for look in self.looks], self._table()
        runs = runs[np.array([bool(text) for text in texts])[runs[:, 4]]]
        done = 0
        for top, group in groupby(runs.tolist(), key=itemgetter(0)):
            line, row = list[str](), list(group)
            bottom = row[0][2]
            for _, left, _, right, number in row:
                line += [""] * (left - len(line)) + [texts[number]] * (right - left)
            yield from repeat([], top - done)
            yield from repeat(line, min(bottom - top, MAX_EQUAL_LINES))
            done = bottom

    def _check_overlap(self, window: Window) -> None:
        rules: list[FillRule | FillScale] = [*self.conditions, *self.scales]
        blocks = [*self.merged, *(part for rule in rules for part in rule.windows)]
        covered = sum(block.within(window).area for block in blocks)
        covered += int(_areas(self._runs_within(window)).sum())
        if covered > max(CELLS_ALWAYS_ALLOWED, DEEPEST_OVERLAP * window.area):
            raise InputError(
                f"Formatting and merged cells cover the sheet {covered // window.area:,} times "
                "over. Clear its conditional formats, or paste the map into a new workbook."
            )

    def _runs_within(self, window: Window) -> NDArray[np.int64]:
        """Cut to a window, and counted from its corner."""
        runs = self._table()
        (top, left, _, _), (rows, cols) = window, window.shape
        runs[:, :4] = np.clip(runs[:, :4] - (top, left, top, left), 0, (rows, cols, rows, cols))
        return runs

    def _rasterize(self, window: Window) -> NDArray[np.int32]:
        runs = self._runs_within(window)
        areas = _areas(runs)
        numbers = np.zeros(window.shape, np.int32)
        for top, left, bottom, right, number in runs[areas > 1].tolist():
            numbers[top:bottom, left:right] = number
        cells = runs[areas == 1]
        numbers[cells[:, 0], cells[:, 1]] = cells[:, 4]
        return numbers

    def _merge(
        self,
        block: Window,
        frame: Window,
        numbers: NDArray[np.int32],
        entries: list[Entry],
        weights: NDArray[np.uint8],
        borders: Borders | None,
    ) -> int:
        """Spread a block's first cell over it, clear its inner lines, and return that entry."""
        part = block.within(frame).moved(-frame.top, -frame.left)
        if not part.area:
            return 0
        corner = cell_window(block.top, block.left)
        is_near = frame.covers(corner)
        first = int(numbers[part.top, part.left] if is_near else self._rasterize(corner)[0, 0])
        entry = entries[first]
        if entry == BLANK:
            entry = Entry(fill=MERGED)
        entries += [entry, entry._replace(is_covered=bool(entry.text))]
        numbers[part.slices] = len(entries) - 1
        if is_near:
            numbers[part.top, part.left] = len(entries) - 2
        if borders is not None and first < len(weights):
            top, left, bottom, right = part
            across, down = borders
            across[top + 1 : bottom, left:right] = 0
            down[top:bottom, left + 1 : right] = 0
            rim = [across[top, left:right], down[top:bottom, right]]
            rim += [across[bottom, left:right], down[top:bottom, left]]
            for line, weight in zip(rim, weights[first], strict=True):
                np.maximum(line, weight, out=line)
        return first

    def _apply_conditions(
        self,
        frame: Window,
        numbers: NDArray[np.int32],
        entries: list[Entry],
        values: list[CellValue],
    ) -> None:
        def part_in(window: Window) -> NDArray[np.int32]:
            return numbers[window.within(frame).moved(-frame.top, -frame.left).slices]

        conditions = list(self.conditions)
        for scale in self.scales:
            shown = (values[index] for each in scale.windows for index in np.unique(part_in(each)))
            conditions += scale.conditions({value for value in shown if isinstance(value, float)})
        for windows, test, fill in reversed(conditions):
            for part in map(part_in, windows):
                recolored = np.arange(len(entries), dtype=np.int32)
                for number in np.unique(part).tolist():
                    if test is None or test(values[number]):
                        recolored[number] = len(entries)
                        entries.append(entries[number]._replace(fill=fill if test else CONDITIONAL))
                        values.append(values[number])
                part[:] = recolored[part]


def read_int(text: str | int) -> int:
    """A count or an index from a file's XML. It fits into the numbers of a run."""
    with suppress(ValueError):
        if abs(number := int(text)) < 2**31 - 1:
            return number
    raise DamageError(f"{quote(text)} is not a count")


def decode_part(content: bytes) -> str:
    """The XML of a sheet, to be edited as text."""
    try:
        return content.decode()
    except UnicodeDecodeError:
        raise DamageError("its XML is not UTF-8") from None


def _borders(weights: NDArray[np.uint8], numbers: NDArray[np.int32]) -> Borders:
    borders = Borders.none(*numbers.shape)
    for side, lines in enumerate(borders.sides.values()):
        np.maximum(lines, weights[:, side][numbers], out=lines)
    return borders


def _areas(runs: NDArray[np.int64]) -> NDArray[np.int64]:
    return (runs[:, 2] - runs[:, 0]) * (runs[:, 3] - runs[:, 1])


def _bounding_box(runs: NDArray[np.int64]) -> Window:
    top, left, _, _, _ = runs.min(axis=0).tolist()
    _, _, bottom, right, _ = runs.max(axis=0).tolist()
    return Window(top, left, bottom, right)


def _cluster(runs: NDArray[np.int64]) -> list[NDArray[np.int64]]:
    """Groups of runs, split at wide gaps between rows and then between columns."""
    groups = [runs] if len(runs) else []
    for axis in (0, 1):
        parts = []
        for group in groups:
            ordered = group[np.argsort(group[:, axis], kind="stable")]
            reach = np.maximum.accumulate(ordered[:, axis + 2])
            parts += np.split(ordered, np.flatnonzero(ordered[1:, axis] - reach[:-1] > FAR) + 1)
        groups = parts
    return groups
