"""Edits cells in the XML of an existing worksheet."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, reduce

from tilewright.grid import Cell, Window, a1_name
from tilewright.grid.cell import parse_a1
from tilewright.io.drawn.sheet import parse_range, range_name
from tilewright.io.tables.table import CellEdit
from tilewright.io.xlsx.sheets import cell_content
from tilewright.io.xlsx.stylebook import Stylebook
from tilewright.io.xml_editing import XmlElement, find_elements, insertion_point, splice

# The type of a cell's value, and its links to further data.
VALUE_ATTRIBUTES = ("t", "cm", "vm")


def with_edits(worksheet: str, edits: Mapping[Cell, CellEdit], styles: Stylebook) -> str:
    data = next(find_elements(worksheet, "sheetData"))
    changes: list[tuple[XmlElement, XmlElement]] = []
    for dimension in find_elements(worksheet[: data.start], "dimension"):
        if used := parse_range(dimension.get("ref")):
            cells = (Window(row, col, row + 1, col + 1) for row, col in edits)
            name = range_name(reduce(Window.joined, cells, used))
            changes.append((dimension, dimension.with_attribute("ref", name)))
    body = _SheetData(worksheet, data, styles).with_edits(edits)
    return splice(worksheet, [*changes, (data, data.with_body(body))])


class _SheetData:
    def __init__(self, worksheet: str, data: XmlElement, styles: Stylebook) -> None:
        self._data, self._mixed = data, cache(styles.mixed)
        self._prefix = data.name.removesuffix("sheetData")
        self._columns = list(find_elements(worksheet[: data.start], "col"))
        self._rows = _numbered(data.body, "row", lambda number: int(number) - 1)
        self._cells = cache(self._cells_of)

    def _cells_of(self, row: int) -> dict[int, XmlElement]:
        return _numbered(self._rows[row].body, "c", _column_of) if row in self._rows else {}

    def _style(self, cell: Cell) -> int:
        """A cell that is not stored has the style of its row, or else of its column."""
        if cell.col in self._cells(cell.row):
            return int(self._cells(cell.row)[cell.col].get("s", "0"))
        row = self._rows.get(cell.row)
        if row is not None and row.get("customFormat") in ("1", "true"):
            return int(row.get("s", "0"))
        for columns in self._columns:
            if int(columns.get("min")) <= cell.col + 1 <= int(columns.get("max")):
                return int(columns.get("style", "0"))
        return 0

    def with_edits(self, edits: Mapping[Cell, CellEdit]) -> str:
        by_row: defaultdict[int, dict[int, XmlElement]] = defaultdict(dict)
        for cell, edit in edits.items():
            by_row[cell.row][cell.col] = self._edited(cell, edit)
        rows = {}
        for number, cells in by_row.items():
            row = self._rows.get(number, XmlElement(f"{self._prefix}row"))
            row = row.with_attribute("r", number + 1).with_attribute("spans", None)
            rows[number] = row.with_body(_merged(row.body, self._cells(number), cells))
        return _merged(self._data.body, self._rows, rows)

    def _edited(self, place: Cell, edit: CellEdit) -> XmlElement:
        cell = self._cells(place.row).get(place.col, XmlElement(f"{self._prefix}c"))
        style = self._style(place)
        if not edit.keeps_style:
            fill, font = (self._style(model or place) for model in (edit.fill_from, edit.font_from))
            borders = tuple((side, self._style(model), its) for side, model, its in edit.borders)
            style = self._mixed(style, fill, font, borders)
        cell = cell.with_attribute("r", a1_name(*place)).with_attribute("s", style)
        return cell if edit.keeps_value else self._with_value(cell, edit)

    def _with_value(self, cell: XmlElement, edit: CellEdit) -> XmlElement:
        new = next(find_elements(f"<c{cell_content(edit.value)}"))
        model = edit.type_from and self._cells(edit.type_from.row).get(edit.type_from.col)
        is_checkbox = model is not None and model.get("t") == "b"
        for key in VALUE_ATTRIBUTES:
            cell = cell.with_attribute(key, None)
        cell = cell.with_attribute("t", "b" if is_checkbox else new.get("t") or None)
        return cell.with_body(re.sub("</?", rf"\g<0>{self._prefix}", new.body))


def _column_of(address: str) -> int:
    cell = parse_a1(address)
    if cell is None:
        raise ValueError(f"there is no cell {address}")
    return cell.col


def _numbered(text: str, name: str, number_of: Callable[[str], int]) -> dict[int, XmlElement]:
    """A row or a cell that does not say where it lies follows the one before it."""
    spans, number = {}, -1
    for span in find_elements(text, name):
        place = span.get("r")
        number = number_of(place) if place else number + 1
        spans[number] = span
    return spans


def _merged(text: str, old: Mapping[int, XmlElement], new: Mapping[int, XmlElement]) -> str:
    """Each new element replaces the old one of its number, or goes after the last lower one."""
    numbers, changes = sorted(old), []
    for number in sorted(new):
        earlier = bisect_left(numbers, number)
        place = old[numbers[earlier - 1]].end if earlier else 0
        changes.append((old.get(number, insertion_point(place)), new[number]))
    return splice(text, changes)
