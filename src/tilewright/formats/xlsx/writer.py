"""Adds sheets to a workbook's archive. A new workbook is an empty one with sheets added."""

import posixpath
from collections.abc import Container
from itertools import count
from typing import IO

from tilewright.formats import archives
from tilewright.formats.archives import read_part
from tilewright.formats.markup import EditedXml, escaped
from tilewright.formats.tables.table import Table
from tilewright.formats.xlsx.package import TYPES_PART, Package
from tilewright.formats.xlsx.sheets import worksheet
from tilewright.formats.xlsx.stylebook import Stylebook

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
LINKS = f"{SCHEMAS}/officeDocument/2006/relationships"
TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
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


def sheet_names(package: Package) -> list[str]:
    return [sheet.attrib["name"] for sheet in package.workbook.iterfind("{*}sheets/{*}sheet")]


def add_tables(package: Package, tables: list[Table], file: IO[bytes], *, calculates: bool) -> None:
    """Every part is copied as it is, but for the lists that name sheets and styles."""
    book = _Book(package)
    for table in tables:
        book.add(table)
    if calculates:
        book.ask_for_calculation()
    archives.copy_with(package.archive, file, book.parts())


class _Book:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._documents: dict[str, EditedXml] = {}
        self._sheets: dict[str, list[bytes]] = {}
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
            self._documents[part] = EditedXml(blank.encode())
        self._styles = Stylebook(self._documents.get(part) or self._open(part))

    def _open(self, part: str) -> EditedXml:
        return self._documents.setdefault(part, EditedXml(read_part(self._package.archive, part)))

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
        pieces = worksheet(table, self._styles, self._workbook.namespace)
        self._sheets[part] = archives.encoded(pieces)
        sheets = self._workbook.child("sheets")
        numbers = [int(sheet.getAttribute("sheetId")) for sheet in self._workbook.children(sheets)]
        self._workbook.append(
            sheets,
            f'<sheet xmlns:r="{self._link_namespace}" name="{escaped(table.name)}" '
            f'sheetId="{max(numbers, default=0) + 1}" r:id="{link}"/>',
        )

    def ask_for_calculation(self) -> None:
        self._workbook.child("calcPr", before=AFTER_CALCULATION).setAttribute("fullCalcOnLoad", "1")

    def parts(self) -> dict[str, list[bytes]]:
        return {
            name: [bytes(document)] for name, document in self._documents.items()
        } | self._sheets


def _unused(pattern: str, taken: Container[str]) -> str:
    return next(name for name in map(pattern.format, count(1)) if name not in taken)
