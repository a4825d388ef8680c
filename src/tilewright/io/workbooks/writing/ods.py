"""Revises a spreadsheet's content. A new spreadsheet is an empty one with tables added."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, partial
from itertools import accumulate
from typing import IO
from zipfile import ZipFile

from tilewright.board.colors import code_of
from tilewright.errors import InputError
from tilewright.grid import Cell
from tilewright.io.archives import read_part
from tilewright.io.drawn.symbols import number_text
from tilewright.io.markup import escape_xml
from tilewright.io.workbooks import container
from tilewright.io.workbooks.reading.conditions import CellValue
from tilewright.io.workbooks.reading.ods import CONTENT, NAMESPACES, SIDES, Styles
from tilewright.io.workbooks.reading.worksheet import decode_part, read_int
from tilewright.io.workbooks.writing.revision import (
    CELL_HEIGHT,
    CellEdit,
    CellFormat,
    Revision,
    Table,
    TextRule,
)
from tilewright.io.xml_editing import XmlElement, find_elements, parse_element, splice
from tilewright.scene.palette import INK

MEDIA_TYPE = "application/vnd.oasis.opendocument.spreadsheet"
DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
POINTS_PER_CHARACTER = 5.6
CENTERING = '<style:paragraph-properties fo:text-align="center"/>'
EMPTY_PARTS = {
    "mimetype": MEDIA_TYPE,
    "META-INF/manifest.xml": '<manifest:manifest manifest:version="1.2" '
    'xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">'
    f'<manifest:file-entry manifest:full-path="/" manifest:media-type="{MEDIA_TYPE}"/>'
    f'<manifest:file-entry manifest:full-path="{CONTENT}" manifest:media-type="text/xml"/>'
    "</manifest:manifest>",
    CONTENT: '<?xml version="1.0" encoding="UTF-8"?>\n'
    f'<office:document-content {DECLARED} office:version="1.2"><office:body>'
    "<office:spreadsheet></office:spreadsheet></office:body></office:document-content>",
}
# Where new styles and tables go. The content is spliced, so the user's own stays byte for byte.
STYLES_END = re.compile(
    r"</office:automatic-styles>|<office:automatic-styles\s*/>|(?=<office:body)"
)
# LibreOffice works formulas out again only in a file that another program wrote last.
META, GENERATOR = "meta.xml", re.compile(rb"(<meta:generator>)[^<]*")
REPEATED_ROWS, REPEATED_COLS = "table:number-rows-repeated", "table:number-columns-repeated"
STYLE_NAME, DEFAULT_STYLE = "table:style-name", "table:default-cell-style-name"
VALUE_ATTRIBUTES = (
    *("office:value-type", "office:value", "office:string-value", "office:boolean-value"),
    *("office:date-value", "office:time-value", "office:currency", "calcext:value-type"),
)
CELL_PROPERTIES = "style:table-cell-properties"
FONT_PROPERTIES = ("style:paragraph-properties", "style:text-properties")
BLANK_CELL = XmlElement("table:table-cell")
BLANK_ROW = XmlElement("table:table-row", body=str(BLANK_CELL))
BLANK_COLUMN = XmlElement("table:table-column")


def revise(archive: ZipFile, revision: Revision, file: IO[bytes]) -> None:
    content = decode_part(read_part(archive, CONTENT))
    styles = _NewStyles(content)
    if revision.removed or revision.edited:
        content = _change_tables(archive, content, revision, styles)
    added = container.encode_part(
        piece for table in revision.added for piece in _write_table(table, styles)
    )
    last_table, styles_end = content.rfind("</table:table>"), STYLES_END.search(content)
    place = content.rfind("</office:spreadsheet>")
    place = place if last_table < 0 else last_table + len("</table:table>")
    if styles_end is None or place < 0:
        raise InputError("Sheets cannot be added to this file. Save it again in LibreOffice.")
    opening = "" if styles_end[0].startswith("</") else "<office:automatic-styles>"
    head = f"{content[: styles_end.start()]}{opening}{styles}</office:automatic-styles>"
    pieces = [head.encode(), content[styles_end.end() : place].encode(), *added]
    parts = {CONTENT: [*pieces, content[place:].encode()]}
    if revision.calculation is not None and META in archive.NameToInfo:
        parts[META] = [GENERATOR.sub(rb"\1Tilewright", read_part(archive, META))]
    container.copy_archive(archive, file, parts, note=revision.note)


def _change_tables(archive: ZipFile, content: str, revision: Revision, styles: "_NewStyles") -> str:
    mixer, changes = _StyleMixer(archive, content, styles.add), []
    for table in find_elements(content, "table"):
        name = table.get("table:name")
        if name in revision.removed:
            changes.append((table, ""))
        elif name in revision.edited:
            changes.append((table, str(_edit_table(table, revision.edited[name], mixer))))
    content = splice(content, changes)
    # Our styles go with the last cell that has them, or each save would add more.
    used = set(re.findall(r'style-name="([^"]*)"', content + str(styles)))
    ours = (style for style in find_elements(content, "style") if DECLARED in style.attributes)
    return splice(content, ((style, "") for style in ours if style.get("style:name") not in used))


class _NewStyles:
    def __init__(self, content: str) -> None:
        self._prefix = "tw"
        while f'style:name="{self._prefix}' in content:
            self._prefix += "x"
        self._names: dict[tuple[str, str], str] = {}
        self._cells: dict[CellFormat, str] = {}

    def add(self, attributes: str, properties: str) -> str:
        key = attributes, properties
        return self._names.setdefault(key, f"{self._prefix}{len(self._names)}")

    def name(self, family: str, properties: str) -> str:
        return self.add(f' style:family="{family}"', properties)

    def of_cell(self, style: CellFormat) -> str:
        if style not in self._cells:
            cell = f' fo:background-color="{code_of(style.fill)}"' if style.fill else ""
            for side, weight in zip(SIDES, style.borders, strict=True):
                if weight:
                    cell += f' fo:border-{side}="2.5pt solid {code_of(INK)}"'
            weight_name = "bold" if style.is_bold else "normal"
            self._cells[style] = self.name(
                "table-cell",
                f'<style:table-cell-properties style:vertical-align="middle"{cell}/>'
                + (CENTERING if style.is_centered else "")
                + f'<style:text-properties fo:color="{code_of(style.ink or INK)}" '
                f'fo:font-weight="{weight_name}"/>',
            )
        return self._cells[style]

    def __str__(self) -> str:
        return "".join(
            f'<style:style {DECLARED} style:name="{name}"{attributes}>{properties}</style:style>'
            for (attributes, properties), name in self._names.items()
        )


def _write_table(table: Table, styles: _NewStyles) -> Iterator[str]:
    yield f'<table:table {DECLARED} table:name="{escape_xml(table.name)}">'
    # Every cell must lie in a declared column. A map's are known, and its rows may be very many.
    rows, columns = table.rows if table.is_map else list(table.rows), list(table.columns)
    if not table.is_map:
        widest = max(cells[-1][0] + 1 for _, cells in rows)
        columns[-1] = columns[-1]._replace(right=max(columns[-1].right, widest))
    for left, right, width in columns:
        size = f'style:column-width="{width * POINTS_PER_CHARACTER:.1f}pt"'
        name = styles.name("table-column", f"<style:table-column-properties {size}/>")
        count = _repeated("columns", right - left)
        yield f'<table:table-column table:style-name="{name}" {count}/>'
    height = f'<style:table-row-properties style:row-height="{CELL_HEIGHT}pt"/>'
    row_name = styles.name("table-row", height)
    row_style = f' table:style-name="{row_name}"' if table.is_map else ""
    rules = [rule for rule in table.rules if isinstance(rule, TextRule)]
    next_row = 0
    for row, cells in rows:
        if row > next_row:
            yield f"<table:table-row {_repeated('rows', row - next_row)}>"
            yield "<table:table-cell/></table:table-row>"
        yield f"<table:table-row{row_style}>"
        if cells[0][0]:
            yield f"<table:table-cell {_repeated('columns', cells[0][0])}/>"
        names = (styles.of_cell(_apply_rules(style, value, rules)) for _, value, style in cells)
        yield "".join(
            f'<table:table-cell table:style-name="{name}"{_cell_content(value)}'
            for name, (_, value, _) in zip(names, cells, strict=True)
        )
        yield "</table:table-row>"
        next_row = row + 1
    yield "</table:table>"


def _repeated(what: str, count: int) -> str:
    return f'table:number-{what}-repeated="{count}"'


def _apply_rules(style: CellFormat, value: CellValue, rules: list[TextRule]) -> CellFormat:
    """We write no conditional formats into this format, so a rule becomes a fixed style."""
    for rule in rules if isinstance(value, str) else ():
        if rule.text == value or (rule.is_partial and rule.text in str(value)):
            return style._replace(fill=rule.style.fill, ink=rule.style.ink)
    return style


def _cell_content(value: CellValue) -> str:
    """All that follows a cell's style."""
    if value is None:
        return "/>"
    if isinstance(value, str):
        kind, text = 'office:value-type="string"', escape_xml(value).replace("  ", " <text:s/>")
    else:
        text = number_text(value)
        kind = f'office:value-type="float" office:value="{text}"'
    return f" {kind}><text:p>{text}</text:p></table:table-cell>"


class _StyleMixer:
    """Makes styles of parts of others. `add` takes one's attributes and body, and names it."""

    def __init__(self, archive: ZipFile, content: str, add: Callable[[str, str], str]) -> None:
        self._archive, self._add = archive, add
        self._automatic = {
            style.get("style:name"): style for style in find_elements(content, "style")
        }

    @cached_property
    def _styles(self) -> Styles:
        return Styles.of_parts(self._archive, "styles.xml", CONTENT)

    def _definition(self, name: str) -> XmlElement:
        """An automatic style is copied, as it cannot be a parent. A named one is inherited."""
        child = XmlElement("style:style", ' style:family="table-cell"')
        return self._automatic.get(name) or child.with_attribute(
            "style:parent-style-name", name or None
        )

    def mix(
        self, own: str, fill_from: str, font_from: str, borders: tuple[tuple[int, str, int], ...]
    ) -> str:
        """`borders` are a side, and the style and side to copy."""
        if fill_from == font_from == own and not borders:
            return own
        is_unstyled = own in ("", "Default") and not borders
        if is_unstyled and fill_from != own and not any(self._styles.look(fill_from).borders):
            return fill_from or own
        style = self._definition(own).with_attribute("style:name", None)
        parts = list(find_elements(style.body))
        cell = next(
            (part for part in parts if part.name == CELL_PROPERTIES), XmlElement(CELL_PROPERTIES)
        )
        if fill_from != own:
            color = self._styles.property_of(fill_from, "background-color") or "transparent"
            cell = cell.with_attribute("fo:background-color", color)
        if borders:
            lines = {side: self._styles.border(own, side) for side in SIDES}
            lines |= {SIDES[side]: self._styles.border(of, SIDES[its]) for side, of, its in borders}
            cell = cell.with_attribute("fo:border", None)
            for side, line in lines.items():
                cell = cell.with_attribute(f"fo:border-{side}", line)
        font_style = find_elements(self._definition(font_from).body)
        font = [part for part in font_style if part.name in FONT_PROPERTIES]
        rest = [part for part in parts if part.name not in (CELL_PROPERTIES, *FONT_PROPERTIES)]
        for prefix in NAMESPACES:  # an added style declares these itself
            style = style.with_attribute(f"xmlns:{prefix}", None)
        return self._add(style.attributes, "".join(map(str, [cell, *font, *rest])))


class _Runs:
    """Rows, columns or cells, of which each may stand for several."""

    def __init__(self, text: str, name: str, repeat: str, blank: XmlElement) -> None:
        self._text, self._repeat = text, repeat
        self._spans = list(find_elements(text, name))
        self._starts = [
            0,
            *accumulate(max(read_int(span.get(repeat, "1")), 1) for span in self._spans),
        ]
        end = self._spans[-1].end if self._spans else 0
        self._spans.append(blank._replace(start=end, end=end))  # for all that lie beyond

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, number: int) -> XmlElement:
        return self._spans[bisect_right(self._starts, number) - 1]

    def _repeated(self, span: XmlElement, count: int) -> str:
        return str(span.with_attribute(self._repeat, count if count > 1 else None)) if count else ""

    def replace(self, new: Mapping[int, XmlElement]) -> str:
        by_run = defaultdict(list)
        for number in sorted(new):
            by_run[bisect_right(self._starts, number) - 1].append(number)
        changes = []
        for run, numbers in by_run.items():
            span, done, pieces = self._spans[run], self._starts[run], []
            for number in numbers:
                pieces += [self._repeated(span, number - done), self._repeated(new[number], 1)]
                done = number + 1
            if run + 1 < len(self._starts):
                pieces.append(self._repeated(span, self._starts[run + 1] - done))
            changes.append((span, "".join(pieces)))
        return splice(self._text, changes)


def _edit_table(
    table: XmlElement, edits: Mapping[Cell, CellEdit], mixer: _StyleMixer
) -> XmlElement:
    columns_in = partial(_Runs, name="table-column", repeat=REPEATED_COLS, blank=BLANK_COLUMN)
    columns, rows = columns_in(table.body), _Runs(table.body, "table-row", REPEATED_ROWS, BLANK_ROW)
    mix = cache(mixer.mix)

    @cache
    def cells_of(row: int) -> _Runs:
        return _Runs(rows[row].body, "(?:covered-)?table-cell", REPEATED_COLS, BLANK_CELL)

    def style_of(cell: Cell) -> str:
        if min(cell) < 0:
            return "Default"
        inherited = rows[cell.row].get(DEFAULT_STYLE) or columns[cell.col].get(DEFAULT_STYLE)
        return cells_of(cell.row)[cell.col].get(STYLE_NAME) or inherited

    by_row: defaultdict[int, dict[int, XmlElement]] = defaultdict(dict)
    for place, edit in edits.items():
        cell = cells_of(place.row)[place.col]
        if not edit.keeps_style:
            fill, font = (style_of(model or place) for model in (edit.fill_from, edit.font_from))
            borders = tuple((side, style_of(model), its) for side, model, its in edit.borders)
            style = mix(style_of(place), fill, font, borders)
            cell = cell.with_attribute(STYLE_NAME, style or None)
        if not edit.keeps_value:
            like = edit.type_from and cells_of(edit.type_from.row)[edit.type_from.col]
            is_checkbox = like is not None and like.get("office:value-type") == "boolean"
            cell = _with_value(cell, edit.value, is_checkbox=is_checkbox)
        by_row[place.row][place.col] = cell
    body = rows.replace(
        {row: rows[row].with_body(cells_of(row).replace(by_row[row])) for row in by_row}
    )
    last = max((cell.col for cell in edits), default=0)
    if last >= len(columns):
        body = columns_in(body).replace({last: BLANK_COLUMN})
    return table.with_body(body)


def _with_value(cell: XmlElement, value: CellValue, *, is_checkbox: bool) -> XmlElement:
    """Its formula, its comment and any shape that is anchored to it stay."""
    new = parse_element(f"<table:table-cell{_cell_content(value)}")
    if is_checkbox:
        truth = "true" if value else "false"
        kind = f' office:value-type="boolean" office:boolean-value="{truth}"'
        new = new._replace(attributes=kind, body=f"<text:p>{truth.upper()}</text:p>")
    for key in VALUE_ATTRIBUTES:
        cell = cell.with_attribute(key, None)
    kept = "".join(str(part) for part in find_elements(cell.body) if part.name != "text:p")
    return cell._replace(attributes=cell.attributes + new.attributes, body=kept + new.body)
