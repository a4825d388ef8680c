"""Where a workbook keeps its parts."""

import posixpath
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from tilewright.io.markup import local_name, read_tree

TYPES_PART = "[Content_Types].xml"


class Link(NamedTuple):
    """`kind` is the last word of a relationship's type, as in "worksheet"."""

    id: str
    kind: str
    part: str


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self._names = {name.replace("\\", "/").casefold(): name for name in archive.namelist()}
        self.workbook_part = next(
            link.part for link in self.links_of("") if link.kind == "officeDocument"
        )
        self.links = self.links_of(self.workbook_part)
        self.workbook = self.tree(self.workbook_part)
        if local_name(self.workbook.tag) != "workbook":
            raise ValueError("it is another kind of document")

    def tree(self, part: str) -> Element:
        with self.archive.open(part) as stream:
            return read_tree(stream)

    def stored_name(self, part: str) -> str:
        """Parts' names ignore case."""
        return self._names.get(part.casefold(), part)

    def links_part(self, part: str) -> str:
        folder, name = posixpath.split(part)
        return self.stored_name(posixpath.join(folder, "_rels", f"{name}.rels"))

    def links_of(self, part: str) -> list[Link]:
        links = []
        for link in self.tree(self.links_part(part)):
            target = posixpath.join("/", posixpath.dirname(part), unquote(link.attrib["Target"]))
            name = self.stored_name(posixpath.normpath(target).lstrip("/"))
            links.append(Link(link.attrib["Id"], link.attrib["Type"].rpartition("/")[2], name))
        return links

    def part_of(self, kind: str) -> str | None:
        parts = (link.part for link in self.links if link.kind == kind)
        return next((part for part in parts if part in self.archive.NameToInfo), None)

    def worksheets(self) -> list[tuple[Element, str]]:
        """Each sheet of cells, as its entry in the workbook and its part."""
        parts = {link.id: link.part for link in self.links if link.kind == "worksheet"}
        return [
            (sheet, parts[value])
            for sheet in self.workbook.iterfind("{*}sheets/{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id") and value in parts
        ]


def is_true(element: Element, attribute: str) -> bool:
    return element.get(attribute) in ("1", "true")
