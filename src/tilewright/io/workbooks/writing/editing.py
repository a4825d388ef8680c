"""A board's changes as edits to the cells of its sheet, and of the sheet of its settings."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

import numpy as np

from tilewright.errors import InputError, quote
from tilewright.grid import Cell, Window, a1_name
from tilewright.io.drawn.pipeline import DrawnMap
from tilewright.io.drawn.settings import Field
from tilewright.io.drawn.sheet import cell_window, range_name
from tilewright.io.drawn.symbols import number_text
from tilewright.io.drawn.writing.changes import UNFORMATTED, Changes
from tilewright.io.workbooks.reading.formulas import find_stale_formulas
from tilewright.io.workbooks.reading.maps import MapSheet, is_added_by_us
from tilewright.io.workbooks.reading.worksheet import Worksheet
from tilewright.io.workbooks.writing.revision import MAX_WORKBOOK_CELLS, CellEdit
from tilewright.io.workbooks.writing.sheets import as_value

# The step to the neighbor on each side, clockwise from the top.
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))


def workbook_edits(
    changes: Changes, map_sheet: MapSheet, worksheets: Sequence[Worksheet]
) -> dict[str, dict[Cell, CellEdit]]:
    """By sheet, the edits to the map's cells and to the formulas that depend on them."""
    drawn, worksheet, _ = map_sheet
    edits = _map_edits(changes, drawn, worksheet)
    if not edits:
        return {}
    edited = _stale_value_edits(worksheets, worksheet.name, edits)
    stale = edited.get(worksheet.name, {})
    if found := _first_within([drawn.window], stale):
        raise InputError(
            f"the map's formula in {a1_name(*found[1])} may depend on the edit, and only a "
            "spreadsheet program can calculate it"
        )
    return edited | {worksheet.name: edits | stale}


def _map_edits(changes: Changes, drawn: DrawnMap, worksheet: Worksheet) -> dict[Cell, CellEdit]:
    edits = {
        cell: CellEdit(as_value(text or ""), text is None, fill_from, font_from, model)
        for cell, (text, fill_from, font_from, model) in changes.cells.items()
    }
    _check_not_merged(worksheet, edits)
    if changes.lines:
        for cell, border in _border_edits(changes.lines, drawn, worksheet):
            edit = edits.get(cell, CellEdit(keeps_value=True))
            edits[cell] = edit._replace(borders=(*edit.borders, border))
    _check_no_formula(worksheet, edits)
    return edits


def _border_edits(
    lines: Mapping[tuple[Cell, int], bool], drawn: DrawnMap, worksheet: Worksheet
) -> Iterable[tuple[Cell, tuple[int, Cell, int]]]:
    """Each changed side copies the commonest border of the maze's walls, or of its gaps."""
    frame = drawn.window.grown(1)
    weights = worksheet.own_borders(frame)
    is_wall, inner = np.isin(weights, drawn.fences), weights[1:-1, 1:-1]

    def find_model(is_like: np.ndarray, within: np.ndarray, margin: int) -> tuple[Cell, int]:
        if not is_like.any():
            return UNFORMATTED, 0
        is_usual = is_like & (within == np.bincount(within[is_like]).argmax())
        row, col, side = np.argwhere(is_usual)[0].tolist()
        return Cell(frame.top + margin + row, frame.left + margin + col), side

    wall, gap = find_model(is_wall, weights, 0), find_model(~is_wall[1:-1, 1:-1], inner, 1)
    for (cell, side), is_walled in lines.items():
        yield cell, (side, *(wall if is_walled else gap))
        # A line of the outer wall may belong to the cell outside.
        row, col, facing = cell.row + STEPS[side][0], cell.col + STEPS[side][1], (side + 2) % 4
        is_outside = not drawn.window.covers(cell_window(row, col))
        if is_outside and not is_walled and is_wall[row - frame.top, col - frame.left, facing]:
            yield Cell(row, col), (facing, UNFORMATTED, 0)


def _stale_value_edits(
    worksheets: Sequence[Worksheet], name: str, edits: Mapping[Cell, CellEdit]
) -> dict[str, dict[Cell, CellEdit]]:
    """By sheet, edits that clear each cached value that edits to the sheet `name` make wrong.

    A spreadsheet program then has to calculate those, and nothing can read the old ones.
    """
    theirs = {
        each.name: each for each in worksheets if each.name == name or not is_added_by_us(each)
    }
    typed = [cell for cell, edit in edits.items() if not edit.keeps_value]
    stale = find_stale_formulas({key: each.formulas for key, each in theirs.items()}, name, typed)
    cleared: dict[str, dict[Cell, CellEdit]] = {}
    for key, windows in stale.items():
        stored = theirs[key].full_window()
        inside = [window.within(stored) for window in windows]
        if sum(window.area for window in inside) > MAX_WORKBOOK_CELLS:
            raise InputError(f"too many formulas on sheet {quote(key)} depend on the edit")
        cleared[key] = {
            Cell(row, col): CellEdit()
            for top, left, bottom, right in inside
            for row, col in product(range(top, bottom), range(left, right))
        }
    return cleared


def settings_edits(rows: Sequence[Sequence[Field]], worksheet: Worksheet) -> dict[Cell, CellEdit]:
    old = {
        Cell(row, col): text
        for row, line in enumerate(worksheet.lines())
        for col, text in enumerate(line)
        if text
    }
    edits = dict.fromkeys(old, CellEdit())
    for row, line in enumerate(rows):
        for col, value in enumerate(line):
            cell = Cell(row, col)
            if old.get(cell) == (value if isinstance(value, str) else number_text(value)):
                del edits[cell]
            else:
                edits[cell] = CellEdit(value)
    _check_no_formula(worksheet, edits)
    return edits


def _first_within(blocks: Sequence[Window], cells: Iterable[Cell]) -> tuple[Window, Cell] | None:
    chosen = set(cells)
    for block in blocks:
        top, left, bottom, right = block
        for cell in [Cell(top, left)] if block.area == 1 else sorted(chosen):
            if cell in chosen and top <= cell.row < bottom and left <= cell.col < right:
                return block, cell
    return None


def _check_no_formula(worksheet: Worksheet, edits: Mapping[Cell, CellEdit]) -> None:
    overwritten = (cell for cell, edit in edits.items() if not edit.keeps_value)
    if found := _first_within([each.window for each in worksheet.formulas], overwritten):
        raise InputError(
            f"the edit would replace the formula in {a1_name(*found[1])} of sheet "
            f"{quote(worksheet.name)}"
        )


def _check_not_merged(worksheet: Worksheet, cells: Iterable[Cell]) -> None:
    if found := _first_within(worksheet.merged, cells):
        raise InputError(
            f"{a1_name(*found[1])} of sheet {quote(worksheet.name)} has changed, and is part of "
            f"the merged cells {range_name(found[0])}"
        )
