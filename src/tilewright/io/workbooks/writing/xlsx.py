"""Revises a workbook's archive. A new workbook is an empty one with sheets added."""

import posixpath
from collections.abc import Container, Mapping
from itertools import count
from typing import IO
from xml.etree.ElementTree import Element

from tilewright.grid import Cell
from tilewright.io import archives
from tilewright.io.archives import read_part
from tilewright.io.markup import XmlDom, escape_xml
from tilewright.io.workbooks.reading.worksheet import decode_part, read_int
from tilewright.io.workbooks.reading.xlsx_package import TYPES_PART, Package
from tilewright.io.workbooks.writing.table import CellEdit, Revision, Table
from tilewright.io.workbooks.writing.xlsx_sheets import edit_sheet, write_sheet
from tilewright.io.workbooks.writing.xlsx_styles import Stylebook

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
        book.remove(name)
    for name, edits in revision.edited.items():
        book.edit(name, edits)
    for table in revision.added:
        book.add(table)
    if revision.calculation is not None:
        book.ask_for_calculation(is_live=revision.calculation == "live")
    if extension is not None:
        book.set_kind(extension)
    archives.copy_archive(
        package.archive, file, book.parts(), without=book.removed, note=revision.note
    )


class _WorkbookEditor:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._documents: dict[str, XmlDom] = {}
        self._sheets: dict[str, list[bytes]] = {}
        self.removed: set[str] = set()
        self._workbook = self._open(package.workbook_part)
        self._links = self._open(package.links_part(package.workbook_part))
        self._types = self._open(package.stored_name(TYPES_PART))
        # Strict files have namespaces of their own.
        self._link_namespace = next(
            (
                key[1:].removesuffix("}id")
                for sheet in package.workbook.iterfind("{*}sheets/{*}sheet")
                for key in sheet.attrib
                if key.endswith("}id")
            ),
            LINKS,
        )
        part = package.part_of("styles")
        if part is None:
            linked = (link.part for link in package.links if link.kind == "styles")
            part = next(linked, None) or self._new_part("styles", "styles{}.xml")[0]
            blank = f'<styleSheet xmlns="{self._workbook.namespace}"/>'
            self._documents[part] = XmlDom(blank.encode())
        self._styles = Stylebook(self._documents.get(part) or self._open(part))

    def _open(self, part: str) -> XmlDom:
        return self._documents.setdefault(part, XmlDom(read_part(self._package.archive, part)))

    def _new_part(self, kind: str, pattern: str) -> tuple[str, str]:
        """A part's name, and the id of the workbook's link to it."""
        folder = posixpath.dirname(self._package.workbook_part)
        taken = {name.casefold() for name in (*self._package.archive.namelist(), *self._sheets)}
        part = _unused(posixpath.join(folder, pattern), taken)
        if kind == "styles" and (usual := posixpath.join(folder, "styles.xml")) not in taken:
            part = usual  # some readers look nowhere else
        ids = {link.getAttribute("Id") for link in self._links.children(self._links.root)}
        link, target = _unused("rId{}", ids), posixpath.relpath(part, folder or ".")
        self._links.append(
            self._links.root,
            f'<Relationship Id="{link}" Type="{self._link_namespace}/{kind}" Target="{target}"/>',
        )
        self._types.append(
            self._types.root, f'<Override PartName="/{part}" ContentType="{TYPE.format(kind)}"/>'
        )
        return part, link

    def add(self, table: Table) -> None:
        part, link = self._new_part("worksheet", "worksheets/sheet{}.xml")
        pieces = write_sheet(table, self._styles, self._workbook.namespace)
        self._sheets[part] = archives.encode_part(pieces)
        sheets = self._workbook.child("sheets")
        numbers = [
            read_int(sheet.getAttribute("sheetId")) for sheet in self._workbook.children(sheets)
        ]
        self._workbook.append(
            sheets,
            f'<sheet xmlns:r="{self._link_namespace}" name="{escape_xml(table.name)}" '
            f'sheetId="{max(numbers, default=0) + 1}" r:id="{link}"/>',
        )

    def _sheet(self, name: str) -> tuple[Element, str]:
        return next(sheet for sheet in self._package.worksheets() if sheet[0].get("name") == name)

    def edit(self, name: str, edits: Mapping[Cell, CellEdit]) -> None:
        _, part = self._sheet(name)
        text = decode_part(read_part(self._package.archive, part))
        self._sheets[part] = [edit_sheet(text, edits, self._styles).encode()]

    def remove(self, name: str) -> None:
        """Only for a sheet that we added, as nothing else refers to those."""
        self._workbook.remove(self._workbook.child("sheets"), "name", name)
        self._remove_part(self._sheet(name)[1])

    def _remove_part(self, part: str) -> None:
        self.removed |= {part, self._package.links_part(part)}
        self._types.remove(self._types.root, "PartName", f"/{part}")
        for link in self._package.links:
            if link.part == part:
                self._links.remove(self._links.root, "Id", link.id)

    def set_kind(self, extension: str) -> None:
        part = f"/{self._package.workbook_part}"
        self._types.remove(self._types.root, "PartName", part)
        override = f'<Override PartName="{escape_xml(part)}" ContentType="{KINDS[extension]}"/>'
        self._types.append(self._types.root, override)
        if extension == ".xlsx" and (macros := self._package.part_of("vbaProject")):
            self._remove_part(macros)

    def ask_for_calculation(self, *, is_live: bool) -> None:
        """When the workbook is opened, and if it `is_live`, after every entry too."""
        settings = self._workbook.child("calcPr", before=AFTER_CALCULATION)
        settings.setAttribute("fullCalcOnLoad", "1")
        if is_live and settings.hasAttribute("calcMode"):
            settings.setAttribute("calcMode", "auto")

    def parts(self) -> dict[str, list[bytes]]:
        return {
            name: [bytes(document)] for name, document in self._documents.items()
        } | self._sheets


def _unused(pattern: str, taken: Container[str]) -> str:
    return next(name for name in map(pattern.format, count(1)) if name not in taken)
