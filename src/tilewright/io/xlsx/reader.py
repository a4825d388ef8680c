"""Reads the sheets of a workbook as worksheets."""

import re
from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element

from tilewright.grid import Window
from tilewright.grid.cell import parse_a1
from tilewright.io.drawn.sheet import DATE, WHOLE_SHEET, Entry, parse_range, tidy
from tilewright.io.drawn.symbols import read_number
from tilewright.io.markup import local_name, read_elements
from tilewright.io.worksheets import conditions
from tilewright.io.worksheets.conditions import Condition, Scale, Test
from tilewright.io.worksheets.worksheet import StyledCell, Worksheet
from tilewright.io.xlsx.package import Package, is_true
from tilewright.io.xlsx.styles import Styles

SIGNS = {
    **{"equal": "=", "notEqual": "<>", "lessThan": "<", "greaterThan": ">"},
    **{"lessThanOrEqual": "<=", "greaterThanOrEqual": ">="},
}
DIGITS = "0123456789"
TEXTS = ("s", "str", "inlineStr")


def read_worksheets(package: Package) -> list[Worksheet]:
    styles, strings = Styles(package), _shared_strings(package)
    settings = package.workbook.find("{*}calcPr")
    is_uncalculated = settings is not None and is_true(settings, "fullCalcOnLoad")
    readers = []
    for sheet, part in package.worksheets():
        worksheet = Worksheet(
            sheet.attrib["name"], is_hidden=sheet.get("state", "visible") != "visible"
        )
        with package.archive.open(part) as stream:
            namespace, elements = read_elements(stream)
            reader = _SheetReader(worksheet, namespace, styles, strings)
            for element in elements:
                if element.tag in reader.handlers:
                    reader.handlers[element.tag](element)
        if worksheet.has_shapes:
            worksheet.shape_windows = list(_shape_windows(package, part))
        readers.append(reader)
    # A program that cannot calculate writes 0 for every result, and asks Excel to do it.
    are_placeholders = is_uncalculated and set().union(*(item.results for item in readers)) == {"0"}
    return [reader.finish(are_placeholders) for reader in readers]


def _shape_windows(package: Package, sheet_part: str) -> Iterator[Window]:
    """The cells under each line, shape and picture. Where its end is not given, it has none."""
    parts = package.archive.NameToInfo
    links = package.links_of(sheet_part) if package.links_part(sheet_part) in parts else []
    for link in links:
        for anchor in (
            package.tree(link.part) if link.kind == "drawing" and link.part in parts else ()
        ):
            is_shape = any(
                local_name(each.tag) in ("sp", "cxnSp", "grpSp", "pic") for each in anchor
            )
            if is_shape and anchor.find("{*}sp/*/{*}cNvSpPr[@txBox='1']") is None:
                top, left, bottom, right = (
                    int(anchor.findtext(f"{{*}}{corner}/{{*}}{axis}") or unknown)
                    for corner, unknown in (("from", 0), ("to", WHOLE_SHEET.bottom))
                    for axis in ("row", "col")
                )
                yield Window(top, left, bottom + 1, right + 1)


def _shared_strings(package: Package) -> list[str]:
    part = package.part_of("sharedStrings")
    return [] if part is None else [_text_of(item) for item in package.tree(part).iterfind("{*}si")]


def _text_of(item: Element) -> str:
    """Its plain text or its runs, but not a phonetic reading."""
    parts = item.findall("{*}t") + item.findall("{*}r/{*}t")
    text = "".join(part.text or "" for part in parts)
    return re.sub("_x([0-9A-F]{4})_", lambda code: chr(int(code[1], 16)), text)


@cache
def _column(letters: str) -> int:
    cell = parse_a1(letters + "1")
    if cell is None or cell.col >= WHOLE_SHEET.right:
        raise ValueError(f"there is no column {letters}")
    return cell.col


def _windows(ranges: str) -> list[Window]:
    """Ranges may also be whole columns, as in A:C."""
    spelled = re.sub(r"\b([A-Z]+):([A-Z]+)\b", rf"\g<1>1:\g<2>{WHOLE_SHEET.bottom}", ranges)
    return [window for window in map(parse_range, spelled.split()) if window is not None]


class _SheetReader:
    def __init__(
        self, worksheet: Worksheet, namespace: str, styles: Styles, strings: list[str]
    ) -> None:
        self._worksheet, self._styles, self._strings = worksheet, styles, strings
        self._value, self._formula = namespace + "v", namespace + "f"
        self._row = -1
        self._number_of = cache(self._look_number)
        self.results: set[str | None] = set()
        self._rules: list[tuple[int, Condition]] = []
        handlers = {
            "row": self._read_row,
            "col": self._read_columns,
            "dimension": self._read_dimension,
            "mergeCell": lambda block: worksheet.merged.extend(_windows(block.attrib["ref"])),
            "conditionalFormatting": self._read_rules,
            "drawing": lambda _: setattr(worksheet, "has_shapes", True),
            "extLst": self._read_extensions,
        }
        self.handlers = {namespace + name: handler for name, handler in handlers.items()}

    def _look_number(
        self, style: str, kind: str | None, value: str | None, is_formula: bool
    ) -> int:
        fill, borders, is_date, ink = self._styles.cells[int(style)]
        text = value or ""
        if kind == "s" and text:
            text = self._strings[int(text)]
        elif is_date and text and kind in (None, "n"):
            text = DATE
        is_uncalculated = is_formula and (value is None or (not value and kind != "str"))
        entry, is_text = (
            Entry(tidy(text), fill, is_uncalculated),
            kind in TEXTS and value is not None,
        )
        return self._worksheet.number(
            StyledCell(entry, borders, ink if entry.text else "", is_text)
        )

    def _read_row(self, row: Element) -> None:
        top = self._row = int(row.get("r", self._row + 2)) - 1
        if not 0 <= top < WHOLE_SHEET.bottom:
            raise ValueError(f"there is no row {top + 1}")
        runs, col = self._worksheet.runs, -1
        if is_true(row, "customFormat"):
            look = self._number_of(row.get("s", "0"), None, None, False)
            runs.extend((top, 0, top + 1, WHOLE_SHEET.right, look))
        if is_true(row, "hidden"):
            self._worksheet.hidden_rows.append(range(top, top + 1))
        for cell in row:
            address, kind = cell.get("r"), cell.get("t")
            col = col + 1 if address is None else _column(address.rstrip(DIGITS))
            value, formula = cell.findtext(self._value), cell.find(self._formula)
            if kind == "inlineStr":
                texts = [_text_of(item) for item in cell if local_name(item.tag) == "is"]
                value = "".join(texts) if texts else None
            if formula is not None:
                self.results.add(value)
                # An array formula also fills cells that have none of their own.
                filled = _windows(formula.get("ref", "")) if formula.get("t") == "array" else []
                self._worksheet.formulas += filled or [Window(top, col, top + 1, col + 1)]
            look = self._number_of(cell.get("s", "0"), kind, value, formula is not None)
            runs.extend((top, col, top + 1, col + 1, look))
        row.clear()

    def _read_columns(self, columns: Element) -> None:
        left, right = int(columns.attrib["min"]) - 1, int(columns.attrib["max"])
        look = self._number_of(columns.get("style", "0"), None, None, False)
        self._worksheet.runs.extend((0, left, WHOLE_SHEET.bottom, right, look))
        if is_true(columns, "hidden"):
            self._worksheet.hidden_cols.append(range(left, right))

    def _read_dimension(self, dimension: Element) -> None:
        self._worksheet.used = parse_range(dimension.get("ref", ""))

    def _read_rules(self, rules: Element) -> None:
        windows = _windows(rules.get("sqref") or rules.findtext("{*}sqref") or "")
        for rule in rules.iterfind("{*}cfRule"):
            stops, colors = (
                rule.findall(f"{{*}}colorScale/{{*}}{tag}") for tag in ("cfvo", "color")
            )
            if stops and colors:
                low, high = (
                    (self._styles.color_fill(colors[end]), _stop_number(stops[end]))
                    for end in (0, -1)
                )
                self._worksheet.scales.append(Scale(windows, low, high))
            if "dxfId" in rule.attrib:
                fill = self._styles.rule_fills[int(rule.attrib["dxfId"])]
            else:
                style = rule.find("{*}dxf")
                fill = None if style is None else self._styles.rule_fill(style)
            if windows and fill is not None:
                condition = Condition(windows, _test_of(rule, windows), fill)
                self._rules.append((int(rule.get("priority", 0)), condition))

    def _read_extensions(self, extensions: Element) -> None:
        """Rules that refer to other sheets are kept here."""
        for rules in extensions.iterfind(".//{*}conditionalFormatting"):
            self._read_rules(rules)

    def finish(self, are_placeholders: bool) -> Worksheet:
        worksheet = self._worksheet
        worksheet.conditions = [rule for _, rule in sorted(self._rules, key=lambda item: item[0])]
        for row, col, _, _ in worksheet.formulas if are_placeholders else ():
            worksheet.runs.extend(
                (
                    row,
                    col,
                    row + 1,
                    col + 1,
                    worksheet.number(StyledCell(Entry(is_uncalculated=True))),
                )
            )
        return worksheet


def _stop_number(stop: Element) -> float | None:
    return read_number(stop.get("val", "")) if stop.get("type") == "num" else None


def _test_of(rule: Element, windows: list[Window]) -> Test | None:
    formulas = [item.text or "" for item in rule if local_name(item.tag) in ("formula", "f")]
    kind, operator = rule.get("type"), rule.get("operator", "")
    if kind == "cellIs" and operator in SIGNS:
        return conditions.comparison_test(SIGNS[operator], formulas[0])
    if kind == "cellIs" and operator == "between":
        return conditions.between_test(*formulas)
    if kind == "containsText" and "text" in rule.attrib:
        return conditions.substring_test(rule.attrib["text"])
    if kind in ("containsBlanks", "notContainsBlanks"):
        return conditions.comparison_test("=" if kind == "containsBlanks" else "<>", '""')
    return conditions.formula_test(formulas[0], windows) if kind == "expression" else None
