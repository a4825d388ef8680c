"""Where a workbook keeps its parts, and checked access to what their XML must have.

What is missing or malformed raises `DamageError`, which the caller words for the user.
"""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple, TypeVar
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from tilewright.io.archives import open_part
from tilewright.io.markup import local_name, read_tree
from tilewright.io.parsing import DamageError
from tilewright.io.workbooks.reading.worksheet import read_int

Item = TypeVar("Item")

TYPES_PART = "[Content_Types].xml"


class Relationship(NamedTuple):
    """`kind` is the last word of a relationship's type, as in "worksheet"."""

    id: str
    kind: str
    part: str


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self._names = {name.replace("\\", "/").casefold(): name for name in archive.namelist()}
        main_parts = [link.part for link in self.links_of("") if link.kind == "officeDocument"]
        if not main_parts:
            raise DamageError("it has no main part")
        self.workbook_part = main_parts[0]
        self.links = self.links_of(self.workbook_part)
        self.workbook = self.tree(self.workbook_part)
        if local_name(self.workbook.tag) != "workbook":
            raise DamageError("it is another kind of document")
        self.sheets = self.workbook.findall("{*}sheets/{*}sheet")

    def tree(self, part: str) -> Element:
        with open_part(self.archive, part) as stream:
            return read_tree(stream)

    def stored_name(self, part: str) -> str:
        """Parts' names ignore case."""
        return self._names.get(part.casefold(), part)

    def links_part(self, part: str) -> str:
        folder, name = posixpath.split(part)
        return self.stored_name(posixpath.join(folder, "_rels", f"{name}.rels"))

    def links_of(self, part: str) -> list[Relationship]:
        links = []
        for link in self.tree(self.links_part(part)):
            target = posixpath.join("/", posixpath.dirname(part), unquote(required(link, "Target")))
            name = self.stored_name(posixpath.normpath(target).lstrip("/"))
            links.append(
                Relationship(required(link, "Id"), required(link, "Type").rpartition("/")[2], name)
            )
        return links

    def part_of(self, kind: str) -> str | None:
        parts = (link.part for link in self.links if link.kind == kind)
        return next((part for part in parts if part in self.archive.NameToInfo), None)

    def worksheets(self) -> list[tuple[Element, str]]:
        """Each sheet of cells, as its entry in the workbook and its part."""
        parts = {link.id: link.part for link in self.links if link.kind == "worksheet"}
        return [
            (sheet, parts[value])
            for sheet in self.sheets
            for key, value in sheet.items()
            if key.endswith("}id") and value in parts
        ]


def is_true(element: Element, attribute: str) -> bool:
    return element.get(attribute) in ("1", "true")


def required(element: Element, attribute: str) -> str:
    if attribute not in element.attrib:
        raise DamageError(f"a {local_name(element.tag)} has no {attribute}")
    return element.attrib[attribute]


def item_at(items: Sequence[Item], number: str | int, what: str) -> Item:
    """The item that the file refers to by its number."""
    index = read_int(number)
    if not 0 <= index < len(items):
        raise DamageError(f"there is no {what} {index}")
    return items[index]
