"""Which cells of a drawing must change to show an edited board, in the user's way of drawing."""

import re
from typing import NamedTuple

import numpy as np

from tilewright.board import Board
from tilewright.board.attributes import TEXT
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.board.markers import STOCK
from tilewright.errors import InputError
from tilewright.grid import Cell
from tilewright.io.drawn.assignments import Assignments
from tilewright.io.drawn.fences import FENCE, fence_masks
from tilewright.io.drawn.geometry import row_runs
from tilewright.io.drawn.legend import BLANK_NAME, border_symbol
from tilewright.io.drawn.pipeline import DrawnMap
from tilewright.io.drawn.saved import count_beside
from tilewright.io.drawn.settings import DrawingSettings, Field, setting_rows
from tilewright.io.drawn.sheet import BLANK, DATE, MERGED, Borders, Entry, Sheet
from tilewright.io.drawn.symbols import (
    COST_PREFIX,
    FLOOR,
    WALL_WORD,
    read_cell,
    read_number,
    write_cell,
)
from tilewright.io.drawn.writing.words import Texts, describe

# A cell off the sheet, to copy from when formatting is to be removed.
UNFORMATTED = Cell(-1, -1)


class ExampleCell(NamedTuple):
    """A cell of the file to imitate, and what it shows."""

    cell: Cell
    entry: Entry


class CellChange(NamedTuple):
    """None keeps what is there. `model` is a cell that has the new text, if there is one."""

    text: str | None
    fill_from: Cell | None
    font_from: Cell | None
    model: Cell | None


class Changes:
    """The difference between a drawn map and an edited board.

    `cells` are those whose text or fill changes. `lines` are the sides that gain or lose a wall,
    listed for both cells. Cells are counted in the file, and sides clockwise from the top.
    """

    def __init__(self, drawn: DrawnMap, board: Board) -> None:
        if board.shape != drawn.board.shape:
            raise InputError("it has another size now")
        self._drawn, self._board, self._sheet = drawn, board, drawn.sheet
        # Stock is typed into cells only where the user does so, and never if it is a text.
        meanings = drawn.assignments.meanings.values()
        is_text = STOCK in board.attribute_names and board.attribute(STOCK).dtype == TEXT
        self._has_stock = any(each.stock is not None for each in meanings) and not is_text
        old_lines, new_lines = self._lines()
        self._old = self._describe(drawn.board, old_lines)
        self._new = self._describe(board, new_lines)
        self._hide_costs_under_walls()
        empty = [*drawn.assignments.entries_meaning(FLOOR), *drawn.assignments.missing]
        # The cells outside the outer wall that are empty in the file, and wall on the board.
        self._is_walled = self._sheet.where(empty) & (self._old == WALL_WORD)
        self._legend = _unconventional_meanings(drawn.assignments)
        self._models = self._find_models()
        self.cells = {
            self._in_file(row, col): self._change(Cell(row, col))
            for row, col in np.argwhere(self._old != self._new).tolist()
        }
        self.lines = {
            (self._in_file(row, col), side): bool(new[row, col])
            for side, (old, new) in enumerate(
                zip(old_lines.sides.values(), new_lines.sides.values(), strict=True)
            )
            for row, col in np.argwhere(old != new).tolist()
        }

    def _in_file(self, row: int, col: int) -> Cell:
        return Cell(self._drawn.window.top + row, self._drawn.window.left + col)

    def _lines(self) -> tuple[Borders, Borders]:
        """The borders that are walls, before and after. Any other fence is written in words."""
        borders, fences = self._sheet.borders, self._drawn.fences
        if borders is None or not fences:
            return Borders.none(*self._board.shape), Borders.none(*self._board.shape)
        old = Borders(*(np.isin(lines, fences).astype(np.uint8) for lines in borders))
        before, after = _two_sided_fences(self._drawn.board), _two_sided_fences(self._board)
        planes = zip(old, before, after, strict=True)
        return old, Borders(*(np.where(was == now, drawn, now) for drawn, was, now in planes))

    def _describe(self, board: Board, lines: Borders) -> Texts:
        bordered = fence_masks(lines, [1], board) if self._drawn.fences else None
        return describe(board, bordered, bare_costs=False, with_stock=self._has_stock)

    def _hide_costs_under_walls(self) -> None:
        """A wall is drawn as the user's others are, and the settings hold any cost beneath it."""
        meanings = self._drawn.assignments.meanings.items()
        is_typed = self._sheet.where(index for index, each in meanings if each.cost is not None)
        stays_typed = is_typed & (self._old == self._new)
        pairs = (self._old, self._drawn.board, is_typed), (self._new, self._board, stays_typed)
        for words, board, is_kept in pairs:
            is_hidden = board.has_attribute(ENTRY_COST) & (board.masks("wall") != 0) & ~is_kept
            words[is_hidden] = [
                re.sub(rf" {COST_PREFIX}\S+", "", each) for each in words[is_hidden]
            ]

    def _find_models(self) -> dict[str, ExampleCell]:
        """For each description, a cell with the commonest way of drawing it."""
        places = np.flatnonzero(~self._is_walled)
        indices, firsts, counts = np.unique(
            self._sheet.cells.ravel()[places], return_index=True, return_counts=True
        )
        models: dict[str, ExampleCell] = {}
        for rank in np.argsort(-counts, kind="stable").tolist():
            entry = self._sheet.entries[indices[rank]]
            row, col = divmod(int(places[firsts[rank]]), self._board.grid.cols)
            is_typed = not (entry.is_covered or entry.is_missing or entry.text == DATE)
            if is_typed and entry.fill != MERGED:
                models.setdefault(self._old[row, col], ExampleCell(self._in_file(row, col), entry))
        return models

    def _change(self, cell: Cell) -> CellChange:
        own, words = self._sheet.entries[self._sheet.cells[cell]], self._new[cell]
        floor = self._models.get("", ExampleCell(UNFORMATTED, BLANK))
        model = self._models.get(words)
        text = self._spell(words) if model is None else model.entry.text
        # New words take the color of their wall, or else of the terrain that they begin with.
        ground = WALL_WORD if WALL_WORD in words.split() else words.partition(" ")[0]
        background = model or self._models.get(ground, floor)
        # A color on the floor is the user's decoration, unless the new drawing needs another.
        is_decorated = self._old[cell] == "" and background.entry.fill == floor.entry.fill
        keeps_fill = own.fill == background.entry.fill or is_decorated
        takes_font = text and (model is not None or own.text) and not (keeps_fill and own.text)
        return CellChange(
            None if text == own.text else text,
            None if keeps_fill else background.cell,
            background.cell if takes_font else None,
            None if model is None else model.cell,
        )

    def _spell(self, words: str) -> str:
        """Our own words for a cell, in a spelling to which the user gave no other meaning."""
        legend, number = self._drawn.assignments.legend, words.removeprefix(COST_PREFIX)
        if (read_number(number) or 0) > 1 and number not in self._legend:
            return number
        if (words or BLANK_NAME) not in self._legend and (legend.is_ours or not legend.get(words)):
            return words
        return {"": "floor", WALL_WORD: "wall"}.get(words, f"[{words}]")

    def settings(
        self, around: Sheet, sheet: str = "", is_default: bool = False
    ) -> list[list[Field]]:
        """The rows of settings for the edited map. `around` holds the cells in and near it."""
        drawn, saved = self._drawn, self._drawn.settings
        if saved is not None and saved.window != drawn.window:
            raise InputError("it is only a part of the map whose settings the file holds")
        legend = (saved.legend if saved else {}) | self._legend
        weights = {weight for lines in self._sheet.borders or () for weight in np.unique(lines)}
        for weight in sorted({*weights, *drawn.fences} - {0}):
            legend[border_symbol(weight)] = "wall" if weight in drawn.fences else "floor"
        runs = row_runs(self._is_walled & (self._new == WALL_WORD))
        walled = [run.moved(drawn.window.top, drawn.window.left) for run in runs]
        drawing = DrawingSettings(
            sheet, is_default, count_beside(around, drawn.window), legend, walled
        )
        in_cells = (ENTRY_COST, STOCK) if self._has_stock else (ENTRY_COST,)
        return list(setting_rows(self._board, drawn.window, drawing, in_cells))


def _unconventional_meanings(state: Assignments) -> dict[str, str]:
    """A legend for the symbols and fills that do not have their conventional meaning."""
    legend: dict[str, str] = {}
    grid = state.legend.grid
    for index in state.counts:
        entry, meaning = state.sheet.entries[index], state.meanings[index]
        if entry.fill and state.causes[index] == entry.fill:
            legend[entry.fill] = write_cell(meaning, grid)
            continue
        is_conventional = meaning == read_cell(entry.text, grid, state.legend.terrains)
        if not (is_conventional or entry.is_covered or entry.is_missing):
            legend[entry.text or BLANK_NAME] = write_cell(meaning, grid)
        if entry.fill and not (meaning.terrains or meaning.markers):
            legend.setdefault(entry.fill, "floor")
    return legend


def _two_sided_fences(board: Board) -> Borders:
    """Ones where every cell beside a line has a fence along it."""
    lines = Borders(*(plane + 1 for plane in Borders.none(*board.shape)))
    for direction, plane in lines.sides.items():
        plane[(board.masks(FENCE) & board.grid.mask(direction)) == 0] = 0
    return lines
