"""Revises a workbook's archive. A new workbook is an empty one with sheets added."""

import posixpath
from collections.abc import Container, Iterable, Mapping
from itertools import count
from typing import IO

from tilewright.grid import Cell
from tilewright.io.archives import read_part
from tilewright.io.markup import escape_xml, normalize_xml
from tilewright.io.workbooks import container
from tilewright.io.workbooks.reading.worksheet import decode_part, read_int
from tilewright.io.workbooks.reading.xlsx_package import TYPES_PART, Package
from tilewright.io.workbooks.writing.revision import CellEdit, Revision, Table
from tilewright.io.workbooks.writing.xlsx_sheets import DECLARATION, edit_sheet, write_sheet
from tilewright.io.workbooks.writing.xlsx_styles import Stylebook
from tilewright.io.xml_editing import XmlElement, find_elements, namespace_of, parse_element

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
LINKS = f"{SCHEMAS}/officeDocument/2006/relationships"
TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
KINDS = {
    ".xlsx": TYPE.format("sheet.main"),
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.main+xml",
}
# What follows the calculation settings in a workbook, by the standard.
AFTER_CALCULATION = (
    *("oleSize", "customWorkbookViews", "pivotCaches", "smartTagPr", "smartTagTypes"),
    *("webPublishing", "fileRecoveryPr", "webPublishObjects", "extLst"),
)
_RELATIONSHIPS = f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{{}}</Relationships>'
EMPTY_PARTS = {
    TYPES_PART: f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{TYPE.format("sheet.main")}"/></Types>',
    "_rels/.rels": _RELATIONSHIPS.format(
        f'<Relationship Id="rId1" Type="{LINKS}/officeDocument" Target="xl/workbook.xml"/>'
    ),
    "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}">'
    "<bookViews><workbookView/></bookViews><sheets/></workbook>",
    "xl/_rels/workbook.xml.rels": _RELATIONSHIPS.format(""),
}


def revise(package: Package, revision: Revision, file: IO[bytes], extension: str | None) -> None:
    """Every part that the revision does not concern is copied as it is.

    With an `extension`, the workbook becomes that kind: one with macros, or one without.
    """
    book = _WorkbookEditor(package)
    for name in revision.removed:
        book.remove_sheet(name)
    for name, edits in revision.edited.items():
        book.edit_sheet(name, edits)
    for table in revision.added:
        book.add_sheet(table)
    if revision.calculation is not None:
        book.ask_for_calculation(is_live=revision.calculation == "live")
    if extension is not None:
        book.set_kind(extension)
    container.copy_archive(
        package.archive, file, book.parts(), without=book.removed, note=revision.note
    )


class _WorkbookEditor:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._sheets: dict[str, list[bytes]] = {}
        self.removed: set[str] = set()
        self._workbook = self._open(package.workbook_part)
        self._links = self._open(package.links_part(package.workbook_part))
        self._types = self._open(package.stored_name(TYPES_PART))
        # Strict files have namespaces of their own.
        self._namespace = namespace_of(self._workbook)
        keys = (key for sheet in package.sheets for key in sheet.attrib if key.endswith("}id"))
        self._link_namespace = next((key[1:].removesuffix("}id") for key in keys), LINKS)
        if part := package.part_of("styles"):
            styles = self._open(part)
        else:
            linked = (link.part for link in package.links if link.kind == "styles")
            part = next(linked, None) or self._new_part("styles", "styles{}.xml")[0]
            styles = XmlElement("styleSheet").with_attribute("xmlns", self._namespace)
        self._styles_part, self._styles = part, Stylebook(styles)

    def _open(self, part: str) -> XmlElement:
        return parse_element(normalize_xml(read_part(self._package.archive, part)))

    def _new_part(self, kind: str, pattern: str) -> tuple[str, str]:
        """A part's name, and the id of the workbook's link to it."""
        folder = posixpath.dirname(self._package.workbook_part)
        taken = {name.casefold() for name in (*self._package.archive.namelist(), *self._sheets)}
        part = _unused(posixpath.join(folder, pattern), taken)
        if kind == "styles" and (usual := posixpath.join(folder, "styles.xml")) not in taken:
            part = usual  # some readers look nowhere else
        link = _unused("rId{}", {link.get("Id") for link in self._links.children("Relationship")})
        target = escape_xml(posixpath.relpath(part, folder or "."))
        link_type = escape_xml(f"{self._link_namespace}/{kind}")
        item = f'<Relationship Id="{link}" Type="{link_type}" Target="{target}"/>'
        self._links = self._links.with_child(parse_element(item, self._links))
        self._set_type(part, TYPE.format(kind))
        return part, link

    def _set_type(self, part: str, content_type: str | None) -> None:
        self._types = _without(self._types, "PartName", f"/{part}")
        if content_type is not None:
            item = f'<Override PartName="/{escape_xml(part)}" ContentType="{content_type}"/>'
            self._types = self._types.with_child(parse_element(item, self._types))

    def _section(self, name: str, before: Iterable[str] = ()) -> XmlElement:
        """A child of the workbook. If there is none, it is put in ahead of any of `before`."""
        if not self._workbook.children(name):
            new = parse_element(f"<{name}/>", self._workbook)
            self._workbook = self._workbook.with_child(new, before)
        return self._workbook.children(name)[0]

    def _replace_section(self, old: XmlElement, new: XmlElement) -> None:
        self._workbook = self._workbook.with_changes([(old, new)])

    def add_sheet(self, table: Table) -> None:
        part, link = self._new_part("worksheet", "worksheets/sheet{}.xml")
        self._sheets[part] = container.encode_part(
            write_sheet(table, self._styles, self._namespace)
        )
        sheets = self._section("sheets")
        last = max((read_int(each.get("sheetId")) for each in sheets.children("sheet")), default=0)
        item = (
            f'<sheet xmlns:r="{escape_xml(self._link_namespace)}" name="{escape_xml(table.name)}" '
            f'sheetId="{last + 1}" r:id="{link}"/>'
        )
        self._replace_section(sheets, sheets.with_child(parse_element(item, self._workbook)))

    def _part_of_sheet(self, name: str) -> str:
        return next(part for sheet, part in self._package.worksheets() if sheet.get("name") == name)

    def edit_sheet(self, name: str, edits: Mapping[Cell, CellEdit]) -> None:
        part = self._part_of_sheet(name)
        text = decode_part(read_part(self._package.archive, part))
        self._sheets[part] = [edit_sheet(text, edits, self._styles).encode()]

    def remove_sheet(self, name: str) -> None:
        """Only for a sheet that we added, as nothing else refers to those."""
        sheets = self._section("sheets")
        self._replace_section(sheets, _without(sheets, "name", name))
        self._remove_part(self._part_of_sheet(name))

    def _remove_part(self, part: str) -> None:
        self.removed |= {part, self._package.links_part(part)}
        self._set_type(part, None)
        for link in self._package.links:
            if link.part == part:
                self._links = _without(self._links, "Id", link.id)

    def set_kind(self, extension: str) -> None:
        self._set_type(self._package.workbook_part, KINDS[extension])
        if extension == ".xlsx" and (macros := self._package.part_of("vbaProject")):
            self._remove_part(macros)

    def ask_for_calculation(self, *, is_live: bool) -> None:
        """When the workbook is opened, and if it `is_live`, after every entry too."""
        old = self._section("calcPr", before=AFTER_CALCULATION)
        new = old.with_attribute("fullCalcOnLoad", 1)
        if is_live and old.get("calcMode"):
            new = new.with_attribute("calcMode", "auto")
        self._replace_section(old, new)

    def parts(self) -> dict[str, list[bytes]]:
        package = self._package
        roots = {
            package.workbook_part: self._workbook,
            package.links_part(package.workbook_part): self._links,
            package.stored_name(TYPES_PART): self._types,
            self._styles_part: self._styles.finish(),
        }
        parts = {name: [f"{DECLARATION}{root}".encode()] for name, root in roots.items()}
        return parts | self._sheets


def _without(parent: XmlElement, key: str, value: str) -> XmlElement:
    """Less the children whose attribute has this value."""
    children = find_elements(parent.body)
    return parent.with_changes((child, "") for child in children if child.get(key) == value)


def _unused(pattern: str, taken: Container[str]) -> str:
    return next(name for name in map(pattern.format, count(1)) if name not in taken)
