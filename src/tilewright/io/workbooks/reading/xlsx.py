"""Reads the sheets of a workbook, with the fills and borders that their styles show."""

import colorsys
import math
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tilewright.board.colors import code_of
from tilewright.errors import quote
from tilewright.grid import Window
from tilewright.grid.cell import parse_a1
from tilewright.io.archives import open_part
from tilewright.io.drawn.sheet import (
    DASHED,
    DATE,
    HAIR,
    MEDIUM,
    NO_BORDERS,
    THICK,
    THIN,
    WHOLE_SHEET,
    Entry,
    cell_window,
    fill_of,
    parse_range,
    tidy,
    visible_weight,
)
from tilewright.io.drawn.symbols import read_number
from tilewright.io.markup import local_name, read_elements
from tilewright.io.parsing import DamageError
from tilewright.io.workbooks.reading import conditions
from tilewright.io.workbooks.reading.conditions import FillRule, FillScale, Test
from tilewright.io.workbooks.reading.formulas import StoredFormula
from tilewright.io.workbooks.reading.worksheet import StyledCell, Worksheet, read_int
from tilewright.io.workbooks.reading.xlsx_package import Package, is_true, item_at, required
from tilewright.scene.palette import WHITE, Color, mix, rgb

SIGNS = {
    **{"equal": "=", "notEqual": "<>", "lessThan": "<", "greaterThan": ">"},
    **{"lessThanOrEqual": "<=", "greaterThanOrEqual": ">="},
}
DIGITS = "0123456789"
TEXTS = ("s", "str", "inlineStr")
BLACK = (0, 0, 0)
# The standard's indexed colors from 8 on. The first eight of them are also 0 to 7.
INDEXED = """
    000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF
    800000 008000 000080 808000 800080 008080 C0C0C0 808080
    9999FF 993366 FFFFCC CCFFFF 660066 FF8080 0066CC CCCCFF
    000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF
    00CCFF CCFFFF CCFFCC FFFF99 99CCFF FF99CC CC99FF FFCC99
    3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696
    003366 339966 003300 333300 993300 993366 333399 333333
"""
# In the order that styles number them, with Office's own colors for a file that has no theme.
THEME = {
    **{"lt1": "FFFFFF", "dk1": "000000", "lt2": "E7E6E6", "dk2": "44546A"},
    **{"accent1": "4472C4", "accent2": "ED7D31", "accent3": "A5A5A5", "accent4": "FFC000"},
    **{"accent5": "5B9BD5", "accent6": "70AD47", "hlink": "0563C1", "folHlink": "954F72"},
}
BORDER_WEIGHTS = {"hair": HAIR, "dotted": HAIR, "thin": THIN, "thick": THICK, "double": THICK}
SIDE_NAMES = (("top",), ("right", "end"), ("bottom",), ("left", "start"))
# The share of a cell that a pattern inks.
PATTERN_SHARES = {"solid": 1, "darkGray": 0.75, "lightGray": 0.25, "gray125": 0.125}
DATE_FORMATS = {*range(14, 23), *range(27, 37), *range(45, 48)}


def read_worksheets(package: Package) -> list[Worksheet]:
    styles, strings = _Styles(package), _shared_strings(package)
    settings = package.workbook.find("{*}calcPr")
    is_uncalculated = settings is not None and is_true(settings, "fullCalcOnLoad")
    readers = []
    for sheet, part in package.worksheets():
        worksheet = Worksheet(
            required(sheet, "name"), is_hidden=sheet.get("state", "visible") != "visible"
        )
        with open_part(package.archive, part) as stream:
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
    """The cells under each line, shape and picture. One with no stated end covers the rest."""
    parts = package.archive.NameToInfo
    links = package.links_of(sheet_part) if package.links_part(sheet_part) in parts else []
    drawings = [link.part for link in links if link.kind == "drawing" and link.part in parts]
    for anchor in chain.from_iterable(map(package.tree, drawings)):
        is_shape = any(local_name(each.tag) in ("sp", "cxnSp", "grpSp", "pic") for each in anchor)
        if is_shape and anchor.find("{*}sp/*/{*}cNvSpPr[@txBox='1']") is None:
            top, left, bottom, right = (
                read_int(anchor.findtext(f"{{*}}{corner}/{{*}}{axis}") or unknown)
                for corner, unknown in (("from", 0), ("to", WHOLE_SHEET.bottom))
                for axis in ("row", "col")
            )
            yield Window(top, left, bottom + 1, right + 1)


def _shared_strings(package: Package) -> list[str]:
    part = package.part_of("sharedStrings")
    return [] if part is None else [_text_of(item) for item in package.tree(part).iterfind("{*}si")]


def _text_of(item: Element) -> str:
    """A string's plain or formatted text, without any phonetic reading."""
    parts = item.findall("{*}t") + item.findall("{*}r/{*}t")
    text = "".join(part.text or "" for part in parts)
    return re.sub("_x([0-9A-F]{4})_", lambda code: chr(int(code[1], 16)), text)


@cache
def _column(letters: str) -> int:
    cell = parse_a1(letters + "1")
    if cell is None or cell.col >= WHOLE_SHEET.right:
        raise DamageError(f"there is no column {letters}")
    return cell.col


def _windows(ranges: str) -> list[Window]:
    """Ranges may also be whole columns, as in A:C."""
    spelled = re.sub(r"\b([A-Z]+):([A-Z]+)\b", rf"\g<1>1:\g<2>{WHOLE_SHEET.bottom}", ranges)
    return [window for window in map(parse_range, spelled.split()) if window is not None]


class _SheetReader:
    def __init__(
        self, worksheet: Worksheet, namespace: str, styles: "_Styles", strings: list[str]
    ) -> None:
        self._worksheet, self._styles, self._strings = worksheet, styles, strings
        self._value, self._formula = namespace + "v", namespace + "f"
        self._row = -1
        self._number_of = cache(self._look_number)
        self.results: set[str | None] = set()
        self._shared: dict[str | None, tuple[str, int, int]] = {}
        self._rules: list[tuple[int, FillRule]] = []
        handlers = {
            "row": self._read_row,
            "col": self._read_columns,
            "dimension": self._read_dimension,
            "mergeCell": lambda block: worksheet.merged.extend(_windows(required(block, "ref"))),
            "conditionalFormatting": self._read_rules,
            "drawing": lambda _: setattr(worksheet, "has_shapes", True),
            "extLst": self._read_extensions,
        }
        self.handlers = {namespace + name: handler for name, handler in handlers.items()}

    def _look_number(
        self, style: str, kind: str | None, value: str | None, is_formula: bool
    ) -> int:
        fill, borders, is_date, ink = item_at(self._styles.cells, style, "style")
        text = value or ""
        if kind == "s" and text:
            text = item_at(self._strings, text, "shared string")
        elif is_date and text and kind in (None, "n"):
            text = DATE
        is_uncalculated = is_formula and (value is None or (not value and kind != "str"))
        entry = Entry(tidy(text), fill, is_uncalculated)
        is_text = kind in TEXTS and value is not None
        look = StyledCell(entry, borders, ink if entry.text else "", is_text)
        return self._worksheet.number(look)

    def _read_row(self, row: Element) -> None:
        top = self._row = read_int(row.get("r", self._row + 2)) - 1
        if not 0 <= top < WHOLE_SHEET.bottom:
            raise DamageError(f"there is no row {top + 1}")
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
                self._read_formula(formula, top, col)
            look = self._number_of(cell.get("s", "0"), kind, value, formula is not None)
            runs.extend((top, col, top + 1, col + 1, look))
        row.clear()

    def _read_formula(self, formula: Element, row: int, col: int) -> None:
        kind, text, shift = formula.get("t"), formula.text or "", (0, 0)
        if kind == "shared":  # only the first cell of a group spells it out
            text, top, left = self._shared.setdefault(formula.get("si"), (text, row, col))
            shift = row - top, col - left
        # An array formula also fills cells that have none of their own.
        windows = _windows(formula.get("ref", "")) if kind == "array" else []
        for window in windows or [cell_window(row, col)]:
            self._worksheet.formulas.append(StoredFormula(window, text, shift))

    def _read_columns(self, columns: Element) -> None:
        left, right = read_int(required(columns, "min")) - 1, read_int(required(columns, "max"))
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
                self._worksheet.scales.append(FillScale(windows, low, high))
            if "dxfId" in rule.attrib:
                fill = item_at(self._styles.rule_fills, rule.attrib["dxfId"], "rule style")
            else:
                style = rule.find("{*}dxf")
                fill = None if style is None else self._styles.rule_fill(style)
            if windows and fill is not None:
                condition = FillRule(windows, _test_of(rule, windows), fill)
                self._rules.append((read_int(rule.get("priority", 0)), condition))

    def _read_extensions(self, extensions: Element) -> None:
        """Rules that refer to other sheets are kept here."""
        for rules in extensions.iterfind(".//{*}conditionalFormatting"):
            self._read_rules(rules)

    def finish(self, are_placeholders: bool) -> Worksheet:
        worksheet = self._worksheet
        worksheet.conditions = [rule for _, rule in sorted(self._rules, key=lambda item: item[0])]
        if are_placeholders:
            for (row, col, _, _), _, _ in worksheet.formulas:
                look = worksheet.number(StyledCell(Entry(is_uncalculated=True)))
                worksheet.runs.extend((*cell_window(row, col), look))
        return worksheet


def _stop_number(stop: Element) -> float | None:
    return read_number(stop.get("val", "")) if stop.get("type") == "num" else None


def _test_of(rule: Element, windows: list[Window]) -> Test | None:
    formulas = [item.text or "" for item in rule if local_name(item.tag) in ("formula", "f")]
    kind, operator = rule.get("type"), rule.get("operator", "")
    if kind == "cellIs" and operator in SIGNS and formulas:
        return conditions.comparison_test(SIGNS[operator], formulas[0])
    if kind == "cellIs" and operator == "between" and len(formulas) == 2:
        return conditions.between_test(*formulas)
    if kind == "containsText" and "text" in rule.attrib:
        return conditions.substring_test(rule.attrib["text"])
    if kind in ("containsBlanks", "notContainsBlanks"):
        return conditions.comparison_test("=" if kind == "containsBlanks" else "<>", '""')
    if kind == "expression" and formulas:
        return conditions.formula_test(formulas[0], windows)
    return None


class _CellStyle(NamedTuple):
    fill: str = ""
    borders: tuple[int, int, int, int] = NO_BORDERS
    is_date: bool = False
    ink: str = code_of(BLACK)


class _Styles:
    """`cells` are by a cell's style number, and `rule_fills` by a conditional rule's."""

    def __init__(self, package: Package) -> None:
        part, theme = package.part_of("styles"), package.part_of("theme")
        root = Element("") if part is None else package.tree(part)
        self._theme = _theme_colors(None if theme is None else package.tree(theme))
        own = [color.get("rgb", "") for color in root.iterfind("{*}colors/{*}indexedColors/*")]
        self._indexed = own or INDEXED.split()[:8] + INDEXED.split()
        fills = [self._fill(fill) for fill in root.iterfind("{*}fills/*")]
        borders = [self._borders(border) for border in root.iterfind("{*}borders/*")]
        fonts = root.iterfind("{*}fonts/*")
        inks = dict(enumerate(code_of(self._color(font.find("{*}color"), BLACK)) for font in fonts))
        dates = set(DATE_FORMATS)
        for number_format in root.iterfind("{*}numFmts/*"):
            code = re.sub(r'"[^"]*"|\[[^]\[]*\]|\\.', "", number_format.get("formatCode", ""))
            if re.search("[ydh]", code, re.IGNORECASE):
                dates.add(read_int(required(number_format, "numFmtId")))
        self.cells = [
            _CellStyle(
                item_at(fills, style.get("fillId", 0), "fill") if fills else "",
                item_at(borders, style.get("borderId", 0), "border") if borders else NO_BORDERS,
                read_int(style.get("numFmtId", 0)) in dates,
                inks.get(read_int(style.get("fontId", 0)), code_of(BLACK)),
            )
            for style in root.iterfind("{*}cellXfs/*")
        ] or [_CellStyle()]
        self.rule_fills = [self.rule_fill(rule) for rule in root.iterfind("{*}dxfs/*")]

    def _color(self, color: Element | None, automatic: Color) -> Color:
        if color is None:
            return automatic
        code = color.get("rgb")
        for key, palette in (("theme", self._theme), ("indexed", self._indexed)):
            if key in color.attrib and 0 <= read_int(color.attrib[key]) < len(palette):
                code = palette[read_int(color.attrib[key])]
        tint = read_number(color.get("tint", "0").strip())
        is_hex = re.fullmatch("[0-9A-Fa-f]*", (code or "")[-6:])
        if tint is None or not math.isfinite(tint) or not is_hex:
            raise DamageError(f"a color is malformed: {quote(color.attrib)}")
        return _apply_tint(automatic if code is None else rgb(code[-6:].zfill(6)), tint)

    def _fill(self, fill: Element) -> str:
        stops = [self._color(color, WHITE) for color in fill.iterfind("*/{*}stop/{*}color")]
        if stops:
            return fill_of(mix(stops[0], stops[-1], 1 / 2))
        pattern = fill.find("{*}patternFill")
        kind = "none" if pattern is None else pattern.get("patternType", "none")
        if pattern is None or kind == "none":
            return ""
        paper = self._color(pattern.find("{*}bgColor"), WHITE)
        ink = self._color(pattern.find("{*}fgColor"), BLACK)
        return fill_of(mix(paper, ink, PATTERN_SHARES.get(kind, 1 / 2)))

    def rule_fill(self, rule_style: Element) -> str | None:
        """None if the rule leaves the fill alone. A rule's solid color is its background."""
        colors = {local_name(color.tag): color for color in rule_style.iterfind("{*}fill/*/*")}
        color = colors.get("bgColor", colors.get("fgColor"))
        return None if color is None else self.color_fill(color)

    def color_fill(self, color: Element) -> str:
        return fill_of(self._color(color, WHITE))

    def _borders(self, border: Element) -> tuple[int, int, int, int]:
        weights = {local_name(side.tag): self._weight(side) for side in border}
        top, right, bottom, left = (
            max(weights.get(name, 0) for name in names) for names in SIDE_NAMES
        )
        return top, right, bottom, left

    def _weight(self, side: Element) -> int:
        style, color = side.get("style", "none"), self._color(side.find("{*}color"), BLACK)
        if style == "none":
            return 0
        weight = MEDIUM if "medium" in style else BORDER_WEIGHTS.get(style, DASHED)
        return visible_weight(weight, color)


def _theme_colors(theme: Element | None) -> list[str]:
    codes = dict(THEME)
    for slot in [] if theme is None else theme.iterfind("{*}themeElements/{*}clrScheme/*"):
        for color in slot:
            code = color.get("lastClr", color.get("val", ""))
            if local_name(slot.tag) in codes and re.fullmatch("[0-9A-Fa-f]{6}", code):
                codes[local_name(slot.tag)] = code
    return list(codes.values())


def _apply_tint(color: Color, tint: float) -> Color:
    """A tint moves the lightness that share of the way to white, or if negative, to black."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in color))
    lightness += tint * (1 - lightness if tint > 0 else lightness)
    parts = colorsys.hls_to_rgb(hue, min(max(lightness, 0), 1), saturation)
    red, green, blue = (round(255 * part) for part in parts)
    return red, green, blue
