"""Makes a map's references to tilesets, templates and pictures hold from where it is saved."""

import html
import json
import os
import re
from collections.abc import Callable, Container, Mapping
from functools import cache
from pathlib import Path, PurePosixPath, PureWindowsPath
from posixpath import dirname

from tilewright import files
from tilewright.export.options import ExportOptions
from tilewright.export.tiled.own_map import tilesets_folder
from tilewright.io.markup import escaped
from tilewright.io.tiled.dependencies import name_of
from tilewright.io.tiled.document import is_xml

XML_REFERENCE = re.compile(
    r"""(<(?:tileset|image|object)\s[^<>]*?\b(?:source|template)\s*=\s*|"""
    r"""<property\s[^<>]*?type="file"[^<>]*?\bvalue=)(["'])((?:(?!\2).)+)\2"""
)
JSON_REFERENCE = re.compile(
    r'("(?:source|image|template)"\s*:\s*|"type"\s*:\s*"file",\s*"value"\s*:\s*)("(?:[^"\\]|\\.)+")'
)
DOCUMENTS = (".tsx", ".tsj", ".tx", ".tj", ".json", ".xml")
PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tga", ".tif", ".tiff", ".svg")


class Relocation:
    """The files that are `kept` lay in the folder `origin`, if that is known.

    They are copied to the same place beside the output, unless the output `links_to_originals`.
    Those that are `ours` are the pictures of our own tiles, whose folder is named after the map.
    Those that are `placed` were made for this output, and already lie where they should.
    """

    def __init__(
        self,
        kept: Mapping[str, bytes],
        origin: Path | None,
        options: ExportOptions,
        *,
        links_to_originals: bool,
        ours: Container[str],
        placed: Container[str],
    ) -> None:
        self._placed = placed
        self._kept, self._options, self._ours, self._links_to_originals = (
            kept,
            options,
            ours,
            links_to_originals,
        )
        self._origin = origin and origin.resolve()
        self._folder = options.path.parent.resolve()
        self._tiles_folder = self._folder / tilesets_folder(options.path).name
        self._place = cache(self._new_place)
        self._being_copied: set[str] = set()

    def relocated(self, content: bytes, folder: str = "", new_folder: Path | None = None) -> bytes:
        """A file that lay in `folder`, from the map's own, as it must be in `new_folder`."""
        start = new_folder or self._folder

        def moved(reference: str) -> str:
            place = self._place(name_of(folder, reference))
            if place is None or place == files.referred(start, reference):
                return reference
            is_same_drive = place.drive == start.drive
            return Path(os.path.relpath(place, start) if is_same_drive else place).as_posix()

        text = content.decode(errors="surrogateescape")
        return _replaced(text, moved, is_xml=is_xml(content)).encode(errors="surrogateescape")

    def _new_place(self, name: str) -> Path | None:
        """None for what leads nowhere anyway, or is some other text."""
        if "\0" in name or name in self._placed:
            return None
        original = self._origin and files.referred(self._origin, name)
        if original is not None and not os.path.lexists(original):
            original = None
        if name not in self._kept or name in self._being_copied:
            return original
        beside, is_ours = files.referred(self._folder, name), name in self._ours
        if original and (self._links_to_originals or not (is_ours or _is_within(name))):
            return original
        if is_ours:
            return self._copied(name, self._tiles_folder / beside.name)
        if original == beside:  # though it may have been changed since the map was read
            return beside
        if _is_within(name):
            return self._copied(name, beside)
        if files.holds(beside, self._kept[name]):
            return beside
        safe = beside.name if _is_within(beside.name) else "file"
        return self._copied(name, self._tiles_folder / safe)

    def _copied(self, name: str, place: Path) -> Path:
        content = self._kept[name]
        if place.suffix.lower() in DOCUMENTS:
            self._being_copied.add(name)
            content = self.relocated(content, dirname(name), place.parent)
        return self._options.companions.add(place, content)


def _is_within(name: str) -> bool:
    """Whether to copy it under this name. A stranger's map must not plant just any file."""
    path = PurePosixPath(name)
    is_plain = not any(part.startswith(".") for part in path.parts)
    is_relative = not (path.is_absolute() or PureWindowsPath(name).drive)
    return is_plain and is_relative and path.suffix.lower() in DOCUMENTS + PICTURES


def _replaced(text: str, moved: Callable[[str], str], *, is_xml: bool) -> str:
    def replacement(found: re.Match[str]) -> str:
        old = html.unescape(found[3]) if is_xml else json.loads(found[2])
        new = moved(old)
        if new == old:
            return found[0]
        return found[1] + (f'"{escaped(new)}"' if is_xml else json.dumps(new))

    return (XML_REFERENCE if is_xml else JSON_REFERENCE).sub(replacement, text)
