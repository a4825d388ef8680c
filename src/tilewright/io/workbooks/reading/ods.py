"""Reads a spreadsheet's tables and their styles. A repeated row or cell stays one run."""

import re
from bisect import bisect_right
from functools import cache
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from tilewright.grid import Window
from tilewright.io.archives import open_part, read_part
from tilewright.io.drawn.sheet import (
    DASHED,
    DATE,
    HAIR,
    MEDIUM,
    THICK,
    THIN,
    WHOLE_SHEET,
    Entry,
    fill_of,
    parse_range,
    tidy,
    visible_weight,
)
from tilewright.io.drawn.symbols import read_number
from tilewright.io.markup import read_elements, read_tree
from tilewright.io.parsing import refusing_deep_nesting
from tilewright.io.workbooks import container
from tilewright.io.workbooks.reading import conditions
from tilewright.io.workbooks.reading.conditions import FillRule, FillScale, Test
from tilewright.io.workbooks.reading.formulas import StoredFormula
from tilewright.io.workbooks.reading.worksheet import StyledCell, Worksheet, read_int
from tilewright.scene.palette import rgb

NAMESPACES = {
    "office": "urn:oasis:names:tc:opendocument:xmlns:office:1.0",
    "style": "urn:oasis:names:tc:opendocument:xmlns:style:1.0",
    "table": "urn:oasis:names:tc:opendocument:xmlns:table:1.0",
    "text": "urn:oasis:names:tc:opendocument:xmlns:text:1.0",
    "fo": "urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0",
    "calcext": "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0",
}
OFFICE, STYLE, TABLE, TEXT, FO, CALCEXT = (f"{{{name}}}" for name in NAMESPACES.values())
CONTENT, MANIFEST = "content.xml", "META-INF/manifest.xml"
DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
LINK = "{http://www.w3.org/1999/xlink}href"
SHAPES = ("custom-shape", "rect", "line", "polyline", "polygon", "path", "connector", "image")
RANGE_IN_FORMULA = re.compile(r"\[\$?('(?:[^']|'')*+'|\w*+)\.([$\w]++)(?::\.([$\w]++))?\]")
MAX_SPACES = 1000
NUMERIC = ("float", "percentage", "currency")
REPEATED_COLS, STYLE_NAME = TABLE + "number-columns-repeated", TABLE + "style-name"
DEFAULT_STYLE = TABLE + "default-cell-style-name"
SPANNED_ROWS, SPANNED_COLS = TABLE + "number-rows-spanned", TABLE + "number-columns-spanned"
ARRAY_ROWS = TABLE + "number-matrix-rows-spanned"
ARRAY_COLS = TABLE + "number-matrix-columns-spanned"
VALUE_TYPE, FORMULA, PARAGRAPH = OFFICE + "value-type", TABLE + "formula", TEXT + "p"
POINTS_PER_UNIT = {"pt": 1, "cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "px": 0.75}
# The least width of each weight, in points.
WIDTHS = ((2.2, THICK), (1.2, MEDIUM), (0.3, THIN), (0, HAIR))
SIDES = ("top", "right", "bottom", "left")
COLOR = re.compile("#[0-9A-Fa-f]{6}")


def read_worksheets(archive: ZipFile) -> list[Worksheet]:
    names = archive.namelist()
    if MANIFEST in names and b"encryption-data" in read_part(archive, MANIFEST):
        raise container.password_error()
    styles = Styles.of_parts(archive, "styles.xml")
    worksheets, table = [], _TableReader(styles)
    with open_part(archive, CONTENT) as stream:
        for element in read_elements(stream)[1]:
            if element.tag in table.handlers:
                table.handlers[element.tag](element)
            elif element.tag == TABLE + "table":
                worksheets.append(table.finish(element))
                table = _TableReader(styles)
    return worksheets


def _count(element: Element, attribute: str) -> int:
    text = element.get(attribute)
    return 1 if text is None else min(max(read_int(text), 1), WHOLE_SHEET.bottom)


def _is_hidden(line: Element) -> bool:
    return line.get(TABLE + "visibility", "visible") != "visible"


class _TableReader:
    def __init__(self, styles: "Styles") -> None:
        self._worksheet, self._styles = Worksheet(""), styles
        self._row = 0
        # Where each span of columns ends, and the style of its cells that name none.
        self._column_ends, self._column_styles = [0], [""]
        self._number_of = cache(self._look_number)
        self.handlers = {
            STYLE + "style": styles.add,
            TABLE + "table-column": self._read_columns,
            TABLE + "table-row": self._read_row,
            TABLE + "shapes": lambda _: setattr(self._worksheet, "has_shapes", True),
            CALCEXT + "conditional-format": self._read_rules,
            **{DRAW + name: self._read_shape for name in SHAPES},
        }

    def _look_number(self, style: str, text: str, is_uncalculated: bool, is_text: bool) -> int:
        entry, borders, ink, _ = self._styles.look(style)
        entry = entry._replace(text=text, is_uncalculated=is_uncalculated)
        return self._worksheet.number(StyledCell(entry, borders, ink if text else "", is_text))

    def _read_shape(self, shape: Element) -> None:
        """Its place is not given in cells, so it may lie over any. A chart's preview is skipped."""
        if "ObjectReplacements" not in shape.get(LINK, ""):
            self._worksheet.has_shapes, self._worksheet.shape_windows = True, [WHOLE_SHEET]

    def _read_columns(self, columns: Element) -> None:
        left = self._column_ends[-1]
        right, style = left + _count(columns, REPEATED_COLS), columns.get(DEFAULT_STYLE, "")
        if _is_hidden(columns):
            self._worksheet.hidden_cols.append(range(left, right))
        if style == self._column_styles[-1]:
            self._column_ends[-1] = right
        else:
            self._column_ends.append(right)
            self._column_styles.append(style)

    def _read_row(self, row: Element) -> None:
        worksheet, top, left = self._worksheet, self._row, 0
        bottom = self._row = min(
            top + _count(row, TABLE + "number-rows-repeated"), WHOLE_SHEET.bottom
        )
        if _is_hidden(row):
            worksheet.hidden_rows.append(range(top, bottom))
        for cell in row if top < bottom else ():
            right = min(left + _count(cell, REPEATED_COLS), WHOLE_SHEET.right)
            if SPANNED_ROWS in cell.attrib or SPANNED_COLS in cell.attrib:
                block = Window(0, 0, _count(cell, SPANNED_ROWS), _count(cell, SPANNED_COLS))
                if block.area > 1:
                    worksheet.merged.append(block.moved(top, left))
            text = _text_of(cell)
            is_uncalculated = FORMULA in cell.attrib and text is None
            if FORMULA in cell.attrib:  # an array formula also fills cells that have none
                rows, cols = _count(cell, ARRAY_ROWS), _count(cell, ARRAY_COLS)
                filled = Window(top, left, bottom + rows - 1, right + cols - 1)
                worksheet.formulas.append(
                    StoredFormula(filled, _in_excel_syntax(cell.attrib[FORMULA]))
                )
            is_text = text is not None and cell.get(VALUE_TYPE, "string") == "string"
            own_style = cell.get(STYLE_NAME) or row.get(DEFAULT_STYLE)
            while left < right:
                style, end = (own_style, right) if own_style else self._column_style(left, right)
                look = self._number_of(style, text or "", is_uncalculated, is_text)
                worksheet.runs.extend((top, left, bottom, end, look))
                left = end
        row.clear()

    def _column_style(self, left: int, right: int) -> tuple[str, int]:
        """The style of column `left`, and how far toward `right` it goes."""
        span = bisect_right(self._column_ends, left)
        if span == len(self._column_ends):
            return "", right
        return self._column_styles[span], min(self._column_ends[span], right)

    def _read_rules(self, rules: Element) -> None:
        ranges = re.findall(
            r"\.\$?([A-Z]+\$?[0-9]+)(?::(?:'[^']*'|[^.]*)\.\$?([A-Z]+\$?[0-9]+))?(?: |$)",
            rules.get(CALCEXT + "target-range-address", ""),
        )
        windows = [
            window for ends in ranges if (window := parse_range(":".join(filter(None, ends))))
        ]
        for scale in rules.iterfind(CALCEXT + "color-scale"):
            if len(scale):
                self._worksheet.scales.append(FillScale(windows, _stop(scale[0]), _stop(scale[-1])))
        for rule in rules.iterfind(CALCEXT + "condition") if windows else ():
            fill = self._styles.fill(rule.get(CALCEXT + "apply-style-name", ""))
            if fill is not None:
                base = parse_range(rule.get(CALCEXT + "base-cell-address", "").rpartition(".")[2])
                test = _test_of(rule.get(CALCEXT + "value", ""), [base] if base else windows)
                self._worksheet.conditions.append(FillRule(windows, test, fill))

    def finish(self, table: Element) -> Worksheet:
        self._worksheet.name = table.get(TABLE + "name", "")
        self._worksheet.is_hidden = table.get(STYLE_NAME) in self._styles.hidden_tables
        return self._worksheet


def _in_excel_syntax(formula: str) -> str:
    """As far as ranges go: of:=[$Maze.B2:.C3] becomes Maze!B2:C3."""

    def rewrite(found: re.Match[str]) -> str:
        sheet, first, last = found.groups()
        return (f"{sheet}!" if sheet else "") + first + (f":{last}" if last else "")

    return RANGE_IN_FORMULA.sub(rewrite, formula.partition("=")[2])


def _stop(entry: Element) -> tuple[str, float | None]:
    is_fixed = entry.get(CALCEXT + "type") == "number"
    number = read_number(entry.get(CALCEXT + "value", "")) if is_fixed else None
    return _as_fill(entry.get(CALCEXT + "color", "")), number


def _text_of(cell: Element) -> str | None:
    """None if it has no value. A comment's paragraphs lie deeper, and so are passed over."""
    kind = cell.get(VALUE_TYPE)
    if kind in NUMERIC:
        return cell.get(OFFICE + "value")
    if kind == "boolean":
        return str(int(cell.get(OFFICE + "boolean-value") == "true"))
    if kind in ("date", "time"):
        return DATE
    paragraphs = cell.findall(PARAGRAPH)
    if not paragraphs:
        return cell.get(OFFICE + "string-value")
    return tidy("\n".join(map(_paragraph_text, paragraphs)))


def _paragraph_text(element: Element) -> str:
    """Spaces after the first are stored as a count."""
    own = element.text or ""
    if element.tag == TEXT + "s":
        own = " " * min(_count(element, TEXT + "c"), MAX_SPACES)
    if not len(element):
        return own
    with refusing_deep_nesting():
        return own + "".join(_paragraph_text(part) + (part.tail or "") for part in element)


def _test_of(rule: str, windows: list[Window]) -> Test | None:
    if found := re.fullmatch(rf"(!=|{conditions.SIGN})(.*)", rule):
        return conditions.comparison_test(found[1].replace("!=", "<>"), found[2])
    if found := re.fullmatch(r"between\((?>(.*),)(.*)\)", rule):
        return conditions.between_test(found[1], found[2])
    if found := re.fullmatch(r'contains-text\("(.*)"\)', rule):
        return conditions.substring_test(found[1])
    if found := re.fullmatch(r"formula-is\((.*)\)", rule):
        return conditions.formula_test(found[1], windows)
    return None


class Styles:
    """The fill, borders and font color that each named style shows."""

    def __init__(self) -> None:
        self._cells: dict[str, dict[str, str]] = {}
        self._parents: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self.hidden_tables: set[str] = set()

    @classmethod
    def of_parts(cls, archive: ZipFile, *parts: str) -> "Styles":
        styles = cls()
        for part in parts:
            if part in archive.NameToInfo:
                with open_part(archive, part) as stream:
                    for style in read_tree(stream).iter(STYLE + "style"):
                        styles.add(style)
        return styles

    def add(self, style: Element) -> None:
        name = style.get(STYLE + "name", "")
        if style.get(STYLE + "family") == "table-cell":
            properties = style.find(STYLE + "table-cell-properties")
            self._cells[name] = {} if properties is None else dict(properties.attrib)
            font = style.find(STYLE + "text-properties")
            if font is not None and (ink := font.get(FO + "color")):
                self._cells[name][FO + "color"] = ink
            self._parents[name] = style.get(STYLE + "parent-style-name", "")
            self._names[style.get(STYLE + "display-name", name)] = name
        elif any(part.get(TABLE + "display") == "false" for part in style):
            self.hidden_tables.add(name)

    def property_of(self, name: str, *keys: str) -> str | None:
        """From the style or its nearest ancestor. A damaged file's parents may form a loop."""
        for _ in range(len(self._cells)):
            if name not in self._cells:
                break
            for key in keys:
                if FO + key in self._cells[name]:
                    return self._cells[name][FO + key]
            name = self._parents[name]
        return None

    def fill(self, name: str) -> str | None:
        """None if the style does not say. Rules know a style by the name that is displayed."""
        color = self.property_of(self._names.get(name, name), "background-color")
        return color and _as_fill(color)

    def border(self, name: str, side: str) -> str:
        return self.property_of(name, f"border-{side}", "border") or "none"

    def look(self, name: str) -> StyledCell:
        top, right, bottom, left = (_weight(self.border(name, side)) for side in SIDES)
        ink = (self.property_of(name, "color") or "#000000").upper()
        return StyledCell(Entry(fill=self.fill(name) or ""), (top, right, bottom, left), ink)


def _as_fill(color: str) -> str:
    return fill_of(rgb(color)) if COLOR.fullmatch(color) else ""


def _weight(border: str) -> int:
    """From the likes of "0.74pt solid #000000"."""
    width = re.search(r"(?<![0-9.])([0-9]++\.?[0-9]*+|\.[0-9]+)(pt|cm|mm|in|px)", border)
    color = COLOR.search(border)
    if width is None or "none" in border or "hidden" in border:
        return 0
    points = float(width[1]) * POINTS_PER_UNIT[width[2]]
    weight = next(weight for least, weight in WIDTHS if points >= least)
    if "double" in border:
        weight = THICK
    elif "solid" not in border and weight < MEDIUM:
        weight = DASHED if "dash" in border else HAIR
    return visible_weight(weight, rgb(color[0]) if color else (0, 0, 0))
