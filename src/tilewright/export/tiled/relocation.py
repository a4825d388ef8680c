"""Updates the references in a Tiled map, and in the tilesets and templates that go with it."""

import html
import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from posixpath import dirname

from tilewright.export.relocation import PICTURE_EXTENSIONS, Relocation
from tilewright.io.markup import escape_xml
from tilewright.io.tiled.tmx import is_xml

XML_REFERENCE = re.compile(
    r"""(<(?:tileset|image|object)\s[^<>]*?\b(?:source|template)\s*=\s*|"""
    r"""<property\s[^<>]*?type="file"[^<>]*?\bvalue=)(["'])((?:(?!\2).)+)\2"""
)
JSON_REFERENCE = re.compile(
    r'("(?:source|image|template)"\s*:\s*|"type"\s*:\s*"file",\s*"value"\s*:\s*)("(?:[^"\\]|\\.)+")'
)
DOCUMENT_EXTENSIONS = (".tsx", ".tsj", ".tx", ".tj", ".json", ".xml")


class TiledRelocation(Relocation):
    extensions = DOCUMENT_EXTENSIONS + PICTURE_EXTENSIONS

    def rewrite(self, content: bytes, folder: str = "", new_folder: Path | None = None) -> bytes:
        """Update every reference in one of Tiled's files."""
        update = partial(self.moved, folder=folder, new_folder=new_folder)
        text = content.decode(errors="surrogateescape")
        text = _replace_references(text, update, is_xml=is_xml(content))
        return text.encode(errors="surrogateescape")

    def _copy(self, name: str, place: Path) -> Path:
        content = self._contents[name]
        if place.suffix.lower() in DOCUMENT_EXTENSIONS:
            self._being_copied.add(name)
            content = self.rewrite(content, dirname(name), place.parent)
        return self._companions.add(place, content)


def _replace_references(text: str, update: Callable[[str], str], *, is_xml: bool) -> str:
    def replacement(found: re.Match[str]) -> str:
        old = html.unescape(found[3]) if is_xml else json.loads(found[2])
        new = update(old)
        if new == old:
            return found[0]
        return found[1] + (f'"{escape_xml(new)}"' if is_xml else json.dumps(new))

    return (XML_REFERENCE if is_xml else JSON_REFERENCE).sub(replacement, text)
