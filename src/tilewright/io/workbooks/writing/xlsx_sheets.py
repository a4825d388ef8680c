"""The XML of a worksheet: writing a new one, and editing the cells of an existing one."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, reduce

from tilewright.errors import InputError, quote
from tilewright.grid import Cell, Window, a1_name
from tilewright.grid.cell import column_letters, parse_a1
from tilewright.io.drawn.sheet import cell_window, parse_range, range_name
from tilewright.io.drawn.symbols import number_text
from tilewright.io.markup import escape_xml
from tilewright.io.parsing import DamageError
from tilewright.io.workbooks.reading.conditions import CellValue
from tilewright.io.workbooks.reading.worksheet import read_int
from tilewright.io.workbooks.writing.revision import (
    CELL_HEIGHT,
    CellEdit,
    ColorScale,
    Formula,
    FormulaRule,
    Rule,
    Table,
)
from tilewright.io.workbooks.writing.xlsx_styles import Stylebook, color_element
from tilewright.io.xml_editing import (
    XmlElement,
    find_elements,
    insertion_point,
    parse_element,
    splice,
)

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'
MARGINS = '<pageMargins left="0.5" right="0.5" top="0.6" bottom="0.6" header="0.3" footer="0.3"/>'
SCALE_STOPS = '<cfvo type="min"/><cfvo type="percent" val="50"/><cfvo type="max"/>'
LONGEST_TEXT = 32767
# Excel reads _x0041_ as A, unless the underscore is itself escaped.
LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")

_letters = cache(column_letters)
# The type of a cell's value, and its links to further data.
VALUE_ATTRIBUTES = ("t", "vm")
# It marks a formula as a dynamic array.
FORMULA_METADATA = "cm"


def write_sheet(table: Table, styles: Stylebook, namespace: str) -> Iterator[str]:
    """Its elements come in the order that the standard demands."""
    yield f'{DECLARATION}\n<worksheet xmlns="{namespace}">'
    yield '<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>'
    height = f' ht="{CELL_HEIGHT}" customHeight="1"' if table.is_map else ""
    if table.columns:
        yield "<cols>"
        for left, right, width in table.columns:
            size = f'width="{width}" customWidth="1"' if width else 'width="1" hidden="1"'
            yield f'<col min="{left + 1}" max="{right}" {size}/>'
        yield "</cols>"
    yield "<sheetData>"
    for row, cells in table.rows:
        yield (
            f'<row r="{row + 1}"{height}>'
            + "".join(
                f'<c r="{_letters(col)}{row + 1}" s="{styles.number(style)}"{cell_content(value)}'
                for col, value, style in cells
            )
            + "</row>"
        )
    yield "</sheetData>"
    for priority, rule in enumerate(table.rules, start=1):
        yield f'<conditionalFormatting sqref="{range_name(rule.window)}">'
        yield f'<cfRule priority="{priority}" {_rule(rule, styles)}</cfRule>'
        yield "</conditionalFormatting>"
    yield f'{MARGINS}<pageSetup fitToHeight="{int(table.is_map)}"/></worksheet>'


def cell_content(value: CellValue) -> str:
    """All that follows a cell's style. A formula has no cached value, so never a stale one."""
    if value is None:
        return "/>"
    if isinstance(value, Formula):
        return f"><f>{escape_xml(value)}</f></c>"
    if isinstance(value, str):
        if len(value) > LONGEST_TEXT:
            raise InputError(
                f"The text {quote(value)} has {len(value):,} characters, and Excel holds "
                f"{LONGEST_TEXT:,} in a cell. Shorten it, or save the map as .twmap."
            )
        text = LIKE_AN_ESCAPE.sub("_x005F_", escape_xml(value))
        return f' t="inlineStr"><is><t>{text}</t></is></c>'
    return f"><v>{number_text(value)}</v></c>"


def _rule(rule: Rule, styles: Stylebook) -> str:
    if isinstance(rule, ColorScale):
        colors = "".join(color_element("color", color) for color in rule.colors)
        return f'type="colorScale"><colorScale>{SCALE_STOPS}{colors}</colorScale>'
    if isinstance(rule, FormulaRule):
        kind, formula = 'type="expression"', rule.formula
    elif rule.is_partial:
        kind = f'type="containsText" operator="containsText" text="{escape_xml(rule.text)}"'
        corner = a1_name(rule.window.top, rule.window.left)
        formula = f'NOT(ISERROR(SEARCH("{rule.text}",{corner})))'
    else:
        kind, formula = 'type="cellIs" operator="equal"', f'"{rule.text}"'
    style = styles.rule_number(rule.style)
    return f'{kind} dxfId="{style}" stopIfTrue="1"><formula>{escape_xml(formula)}</formula>'


def edit_sheet(worksheet: str, edits: Mapping[Cell, CellEdit], styles: Stylebook) -> str:
    data = next(find_elements(worksheet, "sheetData"), None)
    if data is None:
        raise DamageError("a sheet has no sheetData")
    changes: list[tuple[XmlElement, XmlElement]] = []
    for dimension in find_elements(worksheet[: data.start], "dimension"):
        if used := parse_range(dimension.get("ref")):
            cells = (cell_window(row, col) for row, col in edits)
            name = range_name(reduce(Window.joined, cells, used))
            changes.append((dimension, dimension.with_attribute("ref", name)))
    body = _SheetData(worksheet, data, styles).apply(edits)
    return splice(worksheet, [*changes, (data, data.with_body(body))])


class _SheetData:
    def __init__(self, worksheet: str, data: XmlElement, styles: Stylebook) -> None:
        self._data, self._mix = data, cache(styles.mix)
        self._prefix = data.prefix
        self._columns = list(find_elements(worksheet[: data.start], "col"))
        self._rows = _number_elements(data.body, "row", lambda number: read_int(number) - 1)
        self._cells = cache(self._cells_of)

    def _cells_of(self, row: int) -> dict[int, XmlElement]:
        return _number_elements(self._rows[row].body, "c", _column_of) if row in self._rows else {}

    def _style(self, cell: Cell) -> int:
        """A cell that is not stored has the style of its row, or else of its column."""
        if cell.col in self._cells(cell.row):
            return read_int(self._cells(cell.row)[cell.col].get("s", "0"))
        row = self._rows.get(cell.row)
        if row is not None and row.get("customFormat") in ("1", "true"):
            return read_int(row.get("s", "0"))
        for columns in self._columns:
            if read_int(columns.get("min")) <= cell.col + 1 <= read_int(columns.get("max")):
                return read_int(columns.get("style", "0"))
        return 0

    def apply(self, edits: Mapping[Cell, CellEdit]) -> str:
        by_row: defaultdict[int, dict[int, XmlElement]] = defaultdict(dict)
        for cell, edit in edits.items():
            by_row[cell.row][cell.col] = self._edit_cell(cell, edit)
        rows = {}
        for number, cells in by_row.items():
            row = self._rows.get(number, XmlElement(f"{self._prefix}row"))
            row = row.with_attribute("r", number + 1).with_attribute("spans", None)
            rows[number] = row.with_body(_merge_elements(row.body, self._cells(number), cells))
        return _merge_elements(self._data.body, self._rows, rows)

    def _edit_cell(self, place: Cell, edit: CellEdit) -> XmlElement:
        cell = self._cells(place.row).get(place.col, XmlElement(f"{self._prefix}c"))
        style = self._style(place)
        if not edit.keeps_style:
            fill, font = (self._style(model or place) for model in (edit.fill_from, edit.font_from))
            borders = tuple((side, self._style(model), its) for side, model, its in edit.borders)
            style = self._mix(style, fill, font, borders)
        cell = cell.with_attribute("r", a1_name(*place)).with_attribute("s", style)
        return cell if edit.keeps_value else self._with_value(cell, edit)

    def _with_value(self, cell: XmlElement, edit: CellEdit) -> XmlElement:
        new = parse_element(f"<c{cell_content(edit.value)}")
        model = edit.type_from and self._cells(edit.type_from.row).get(edit.type_from.col)
        is_checkbox = model is not None and model.get("t") == "b"
        formula = "".join(map(str, find_elements(cell.body, "f")))
        for key in VALUE_ATTRIBUTES if formula else (*VALUE_ATTRIBUTES, FORMULA_METADATA):
            cell = cell.with_attribute(key, None)
        cell = cell.with_attribute("t", "b" if is_checkbox else new.get("t") or None)
        return cell.with_body(formula + re.sub("</?", lambda tag: tag[0] + self._prefix, new.body))


def _column_of(address: str) -> int:
    cell = parse_a1(address)
    if cell is None:
        raise DamageError(f"there is no cell {address}")
    return cell.col


def _number_elements(
    text: str, name: str, number_of: Callable[[str], int]
) -> dict[int, XmlElement]:
    """A row or a cell that does not say where it lies follows the one before it."""
    spans, number = {}, -1
    for span in find_elements(text, name):
        place = span.get("r")
        number = number_of(place) if place else number + 1
        spans[number] = span
    return spans


def _merge_elements(text: str, old: Mapping[int, XmlElement], new: Mapping[int, XmlElement]) -> str:
    """Each new element replaces the old one of its number, or goes after the last lower one."""
    numbers, changes = sorted(old), []
    for number in sorted(new):
        earlier = bisect_left(numbers, number)
        place = old[numbers[earlier - 1]].end if earlier else 0
        changes.append((old.get(number, insertion_point(place)), new[number]))
    return splice(text, changes)
