"""Edits cells in the XML of an existing table. A repeated row or cell is split where it changes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, cached_property, partial
from itertools import accumulate
from zipfile import ZipFile

from tilewright.grid import Cell
from tilewright.io.drawn.symbols import number_text
from tilewright.io.markup import escaped
from tilewright.io.ods import CONTENT, NAMESPACES
from tilewright.io.ods.styles import SIDES, Styles
from tilewright.io.tables.table import CellEdit, Value
from tilewright.io.xml_editing import XmlElement, find_elements, splice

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


def cell_content(value: Value) -> str:
    """All that follows a cell's style."""
    if value is None:
        return "/>"
    if isinstance(value, str):
        kind, text = 'office:value-type="string"', escaped(value).replace("  ", " <text:s/>")
    else:
        text = number_text(value)
        kind = f'office:value-type="float" office:value="{text}"'
    return f" {kind}><text:p>{text}</text:p></table:table-cell>"


class StyleMixer:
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

    def mixed(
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
        lettering = find_elements(self._definition(font_from).body)
        font = [part for part in lettering if part.name in FONT_PROPERTIES]
        rest = [part for part in parts if part.name not in (CELL_PROPERTIES, *FONT_PROPERTIES)]
        for prefix in NAMESPACES:  # an added style declares these itself
            style = style.with_attribute(f"xmlns:{prefix}", None)
        return self._add(style.attributes, "".join(map(str, [cell, *font, *rest])))


class _Runs:
    """Rows, columns or cells, of which each may stand for several."""

    def __init__(self, text: str, name: str, repeat: str, blank: XmlElement) -> None:
        self._text, self._repeat = text, repeat
        self._spans = list(find_elements(text, name))
        self._starts = [0, *accumulate(int(span.get(repeat, "1")) for span in self._spans)]
        end = self._spans[-1].end if self._spans else 0
        self._spans.append(blank._replace(start=end, end=end))  # for all that lie beyond

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, number: int) -> XmlElement:
        return self._spans[bisect_right(self._starts, number) - 1]

    def _repeated(self, span: XmlElement, count: int) -> str:
        return str(span.with_attribute(self._repeat, count if count > 1 else None)) if count else ""

    def with_changed(self, new: Mapping[int, XmlElement]) -> str:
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


def with_edits(table: XmlElement, edits: Mapping[Cell, CellEdit], mixer: StyleMixer) -> XmlElement:
    columns_in = partial(_Runs, name="table-column", repeat=REPEATED_COLS, blank=BLANK_COLUMN)
    columns, rows = columns_in(table.body), _Runs(table.body, "table-row", REPEATED_ROWS, BLANK_ROW)
    mixed = cache(mixer.mixed)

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
            style = mixed(style_of(place), fill, font, borders)
            cell = cell.with_attribute(STYLE_NAME, style or None)
        if not edit.keeps_value:
            like = edit.type_from and cells_of(edit.type_from.row)[edit.type_from.col]
            is_checkbox = like is not None and like.get("office:value-type") == "boolean"
            cell = _with_value(cell, edit.value, is_checkbox=is_checkbox)
        by_row[place.row][place.col] = cell
    body = rows.with_changed(
        {row: rows[row].with_body(cells_of(row).with_changed(by_row[row])) for row in by_row}
    )
    last = max((cell.col for cell in edits), default=0)
    if last >= len(columns):
        body = columns_in(body).with_changed({last: BLANK_COLUMN})
    return table.with_body(body)


def _with_value(cell: XmlElement, value: Value, *, is_checkbox: bool) -> XmlElement:
    """A comment, and any shape that is anchored to the cell, stay."""
    new = next(find_elements(f"<table:table-cell{cell_content(value)}"))
    if is_checkbox:
        truth = "true" if value else "false"
        kind = f' office:value-type="boolean" office:boolean-value="{truth}"'
        new = new._replace(attributes=kind, body=f"<text:p>{truth.upper()}</text:p>")
    for key in VALUE_ATTRIBUTES:
        cell = cell.with_attribute(key, None)
    kept = "".join(str(part) for part in find_elements(cell.body) if part.name != "text:p")
    return cell._replace(attributes=cell.attributes + new.attributes, body=kept + new.body)
