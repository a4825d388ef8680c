"""Revises a spreadsheet's content. A new spreadsheet is an empty one with tables added."""

import re
from collections.abc import Iterator
from typing import IO
from zipfile import ZipFile

from tilewright.errors import InputError
from tilewright.io import archives
from tilewright.io.archives import read_part
from tilewright.io.markup import escaped
from tilewright.io.ods import CONTENT, NAMESPACES
from tilewright.io.ods.cells import StyleMixer, cell_content, with_edits
from tilewright.io.tables.table import CELL_HEIGHT, Revision, Style, Table, TextRule, Value
from tilewright.io.xml_editing import find_elements, splice
from tilewright.scene.palette import INK, code_of

MEDIA_TYPE = "application/vnd.oasis.opendocument.spreadsheet"
DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
POINTS_PER_CHARACTER = 5.6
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


def revise(archive: ZipFile, revision: Revision, file: IO[bytes]) -> None:
    content = read_part(archive, CONTENT).decode()
    styles = _Styles(content)
    if revision.removed or revision.edited:
        content = _with_tables_changed(archive, content, revision, styles)
    added = archives.encoded(piece for table in revision.added for piece in _table(table, styles))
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
    archives.copy_with(archive, file, parts, note=revision.note)


def _with_tables_changed(
    archive: ZipFile, content: str, revision: Revision, styles: "_Styles"
) -> str:
    mixer, changes = StyleMixer(archive, content, styles.add), []
    for table in find_elements(content, "table"):
        name = table.get("table:name")
        if name in revision.removed:
            changes.append((table, ""))
        elif name in revision.edited:
            changes.append((table, str(with_edits(table, revision.edited[name], mixer))))
    content = splice(content, changes)
    # Our styles go with the last cell that has them, or each save would add more.
    used = set(re.findall(r'style-name="([^"]*)"', content + str(styles)))
    ours = (style for style in find_elements(content, "style") if DECLARED in style.attributes)
    return splice(content, ((style, "") for style in ours if style.get("style:name") not in used))


class _Styles:
    def __init__(self, content: str) -> None:
        self._prefix = "tw"
        while f'style:name="{self._prefix}' in content:
            self._prefix += "x"
        self._names: dict[tuple[str, str], str] = {}
        self._cells: dict[Style, str] = {}

    def add(self, attributes: str, properties: str) -> str:
        key = attributes, properties
        return self._names.setdefault(key, f"{self._prefix}{len(self._names)}")

    def name(self, family: str, properties: str) -> str:
        return self.add(f' style:family="{family}"', properties)

    def of_cell(self, style: Style) -> str:
        if style not in self._cells:
            cell = f' fo:background-color="{code_of(style.fill)}"' if style.fill else ""
            for side, weight in zip(("top", "right", "bottom", "left"), style.borders, strict=True):
                cell += f' fo:border-{side}="2.5pt solid {code_of(INK)}"' * bool(weight)
            weight_name = "bold" if style.is_bold else "normal"
            self._cells[style] = self.name(
                "table-cell",
                f'<style:table-cell-properties style:vertical-align="middle"{cell}/>'
                + '<style:paragraph-properties fo:text-align="center"/>' * style.is_centered
                + f'<style:text-properties fo:color="{code_of(style.ink or INK)}" '
                f'fo:font-weight="{weight_name}"/>',
            )
        return self._cells[style]

    def __str__(self) -> str:
        return "".join(
            f'<style:style {DECLARED} style:name="{name}"{attributes}>{properties}</style:style>'
            for (attributes, properties), name in self._names.items()
        )


def _table(table: Table, styles: _Styles) -> Iterator[str]:
    yield f'<table:table {DECLARED} table:name="{escaped(table.name)}">'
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
    row_style = f' table:style-name="{styles.name("table-row", height)}"' * table.is_map
    rules = [rule for rule in table.rules if isinstance(rule, TextRule)]
    next_row = 0
    for row, cells in rows:
        if row > next_row:
            yield f"<table:table-row {_repeated('rows', row - next_row)}>"
            yield "<table:table-cell/></table:table-row>"
        yield f"<table:table-row{row_style}>"
        if cells[0][0]:
            yield f"<table:table-cell {_repeated('columns', cells[0][0])}/>"
        names = (styles.of_cell(_ruled(style, value, rules)) for _, value, style in cells)
        yield "".join(
            f'<table:table-cell table:style-name="{name}"{cell_content(value)}'
            for name, (_, value, _) in zip(names, cells, strict=True)
        )
        yield "</table:table-row>"
        next_row = row + 1
    yield "</table:table>"


def _repeated(what: str, count: int) -> str:
    return f'table:number-{what}-repeated="{count}"'


def _ruled(style: Style, value: Value, rules: list[TextRule]) -> Style:
    """Rules are applied once, here."""
    for rule in rules if isinstance(value, str) else ():
        if rule.text == value or (rule.is_partial and rule.text in str(value)):
            return style._replace(fill=rule.style.fill, ink=rule.style.ink)
    return style
