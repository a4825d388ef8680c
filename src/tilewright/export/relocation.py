"""Keeps a map's references to tilesets, templates and pictures valid wherever it is saved."""

import html
import json
import os
import re
from collections.abc import Callable, Container, Mapping
from functools import cache, partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from posixpath import dirname

from tilewright import files
from tilewright.board import Attachment, Board
from tilewright.export.options import ExportOptions
from tilewright.io.markup import escape_xml
from tilewright.io.tiled.document import resolve
from tilewright.io.tiled.tmx import is_xml

XML_REFERENCE = re.compile(
    r"""(<(?:tileset|image|object)\s[^<>]*?\b(?:source|template)\s*=\s*|"""
    r"""<property\s[^<>]*?type="file"[^<>]*?\bvalue=)(["'])((?:(?!\2).)+)\2"""
)
JSON_REFERENCE = re.compile(
    r'("(?:source|image|template)"\s*:\s*|"type"\s*:\s*"file",\s*"value"\s*:\s*)("(?:[^"\\]|\\.)+")'
)
DOCUMENT_EXTENSIONS = (".tsx", ".tsj", ".tx", ".tj", ".json", ".xml")
PICTURE_EXTENSIONS = (
    ".png",
    ".jpg",
    ".jpeg",
    ".webp",
    ".gif",
    ".bmp",
    ".tga",
    ".tif",
    ".tiff",
    ".svg",
)


def source_folder(board: Board, source: Attachment, options: ExportOptions) -> Path | None:
    """Where a document lies. None if the board has been through another file since."""
    if options.replaces_source:
        return options.path.parent
    path = board.source and board.source.absolute_path
    return path.parent if path and path.name == source.name else None


class Relocation:
    """`contents` are the files that the map refers to. They lay in `origin`, if that is known.

    They are copied to the same place beside the output, unless the output `links_to_originals`.
    `our_pictures` are those of our own tiles, which go to the `own_folder` beside it.
    """

    def __init__(
        self,
        contents: Mapping[str, bytes],
        origin: Path | None,
        options: ExportOptions,
        own_folder: str,
        *,
        links_to_originals: bool = False,
        our_pictures: Container[str] = (),
    ) -> None:
        self._contents, self._companions = contents, options.companions
        self._links_to_originals, self._our_pictures = links_to_originals, our_pictures
        # These were made for this output, and already lie where they should.
        self._new_files = options.companions.beside(options.path)
        self._origin = origin and origin.resolve()
        self._folder = options.path.parent.resolve()
        self._tiles_folder = self._folder / own_folder
        self._place = cache(self._choose_place)
        self._being_copied: set[str] = set()

    def moved(self, reference: str, folder: str = "", new_folder: Path | None = None) -> str:
        """A reference in a file that moves from `folder`, a path from the map's own."""
        start, place = new_folder or self._folder, self._place(resolve(folder, reference))
        if place is None or place == files.referred(start, reference):
            return reference
        is_same_drive = place.drive == start.drive
        return Path(os.path.relpath(place, start) if is_same_drive else place).as_posix()

    def rewrite(self, content: bytes, folder: str = "", new_folder: Path | None = None) -> bytes:
        """Update every reference in one of Tiled's files."""
        update = partial(self.moved, folder=folder, new_folder=new_folder)
        text = content.decode(errors="surrogateescape")
        text = _replace_references(text, update, is_xml=is_xml(content))
        return text.encode(errors="surrogateescape")

    def _choose_place(self, name: str) -> Path | None:
        """Where a file will lie. None leaves the reference alone, as when it leads nowhere."""
        if "\0" in name or name in self._new_files:
            return None
        original = self._origin and files.referred(self._origin, name)
        if original is not None and not os.path.lexists(original):
            original = None
        if name not in self._contents or name in self._being_copied:
            return original
        beside, is_ours = files.referred(self._folder, name), name in self._our_pictures
        if original and (self._links_to_originals or not (is_ours or _is_safe_to_copy(name))):
            return original
        if is_ours:
            return self._copy(name, self._tiles_folder / beside.name)
        if original == beside:  # it is never replaced, even if it has changed since it was read
            return beside
        if _is_safe_to_copy(name):
            return self._copy(name, beside)
        if files.holds(beside, self._contents[name]):
            return beside
        safe = beside.name if _is_safe_to_copy(beside.name) else "file"
        return self._copy(name, self._tiles_folder / safe)

    def _copy(self, name: str, place: Path) -> Path:
        content = self._contents[name]
        if place.suffix.lower() in DOCUMENT_EXTENSIONS:
            self._being_copied.add(name)
            content = self.rewrite(content, dirname(name), place.parent)
        return self._companions.add(place, content)


def _is_safe_to_copy(name: str) -> bool:
    """Whether to copy it under this name. A stranger's map must not plant just any file."""
    is_known = PurePosixPath(name).suffix.lower() in DOCUMENT_EXTENSIONS + PICTURE_EXTENSIONS
    return is_known and is_plain_path(name)


def is_plain_path(name: str) -> bool:
    """Whether it leads down from a folder, and through nothing hidden."""
    path = PurePosixPath(name)
    is_relative = not (path.is_absolute() or PureWindowsPath(name).drive)
    return is_relative and not any(part.startswith(".") for part in path.parts)


def _replace_references(text: str, update: Callable[[str], str], *, is_xml: bool) -> str:
    def replacement(found: re.Match[str]) -> str:
        old = html.unescape(found[3]) if is_xml else json.loads(found[2])
        new = update(old)
        if new == old:
            return found[0]
        return found[1] + (f'"{escape_xml(new)}"' if is_xml else json.dumps(new))

    return (XML_REFERENCE if is_xml else JSON_REFERENCE).sub(replacement, text)
