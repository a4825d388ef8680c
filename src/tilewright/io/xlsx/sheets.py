"""A table as the XML of a worksheet."""

import re
from collections.abc import Iterator
from functools import cache

from tilewright.errors import InputError, quote
from tilewright.grid import a1_name
from tilewright.grid.cell import column_letters
from tilewright.io.drawn.sheet import range_name
from tilewright.io.drawn.symbols import number_text
from tilewright.io.markup import escaped
from tilewright.io.tables.table import (
    CELL_HEIGHT,
    ColorScale,
    Formula,
    FormulaRule,
    Rule,
    Table,
    Value,
)
from tilewright.io.xlsx.stylebook import Stylebook, color_element

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
MARGINS = '<pageMargins left="0.5" right="0.5" top="0.6" bottom="0.6" header="0.3" footer="0.3"/>'
SCALE_STOPS = '<cfvo type="min"/><cfvo type="percent" val="50"/><cfvo type="max"/>'
LONGEST_TEXT = 32767
# Excel reads _x0041_ as A, unless the underscore is itself escaped.
LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")

_letters = cache(column_letters)


def worksheet(table: Table, styles: Stylebook, namespace: str) -> Iterator[str]:
    """In the order that the standard demands."""
    yield f'{DECLARATION}<worksheet xmlns="{namespace}">'
    yield '<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>'
    height = f' ht="{CELL_HEIGHT}" customHeight="1"' * table.is_map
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


def cell_content(value: Value) -> str:
    """All that follows a cell's style. A formula has no cached value, so never a stale one."""
    if value is None:
        return "/>"
    if isinstance(value, Formula):
        return f"><f>{escaped(value)}</f></c>"
    if isinstance(value, str):
        if len(value) > LONGEST_TEXT:
            raise InputError(
                f"The text {quote(value)} has {len(value):,} characters, and Excel holds "
                f"{LONGEST_TEXT:,} in a cell. Shorten it, or save the map as .twmap."
            )
        text = LIKE_AN_ESCAPE.sub("_x005F_", escaped(value))
        return f' t="inlineStr"><is><t>{text}</t></is></c>'
    return f"><v>{number_text(value)}</v></c>"


def _rule(rule: Rule, styles: Stylebook) -> str:
    if isinstance(rule, ColorScale):
        colors = "".join(color_element("color", color) for color in rule.colors)
        return f'type="colorScale"><colorScale>{SCALE_STOPS}{colors}</colorScale>'
    if isinstance(rule, FormulaRule):
        kind, formula = 'type="expression"', rule.formula
    elif rule.is_partial:
        kind = f'type="containsText" operator="containsText" text="{escaped(rule.text)}"'
        formula = f'NOT(ISERROR(SEARCH("{rule.text}",{a1_name(*rule.window[:2])})))'
    else:
        kind, formula = 'type="cellIs" operator="equal"', f'"{rule.text}"'
    style = styles.rule_number(rule.style)
    return f'{kind} dxfId="{style}" stopIfTrue="1"><formula>{escaped(formula)}</formula>'
