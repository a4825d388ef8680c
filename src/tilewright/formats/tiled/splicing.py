"""Adds a route to the user's own map. The rest stays byte for byte, but for the next free ids.

If the copy goes to another folder, its references to other files are made to lead back.
"""

import html
import json
import os
import re
from itertools import chain, count
from pathlib import Path, PurePosixPath, PureWindowsPath

from tilewright import files
from tilewright.drawing import Scene
from tilewright.errors import InputError
from tilewright.formats.json_files import Json
from tilewright.formats.markup import escaped
from tilewright.formats.tiled.document import Document, as_tiled, is_xml
from tilewright.formats.tiled.objects import Objects, object_layer
from tilewright.formats.tiled.referred import ReferredFiles
from tilewright.formats.tiled.to_xml import layer_lines

HIGHEST_ID = 2**31 - 1
XML_REFERENCE = re.compile(
    r"""(<(?:tileset|image|object)\s[^<>]*?\b(?:source|template)\s*=\s*|"""
    r"""<property\s[^<>]*?type="file"[^<>]*?\bvalue=)(["'])((?:(?!\2).)+)\2"""
)
JSON_REFERENCE = re.compile(
    r'("(?:source|image|template)"\s*:\s*|"type"\s*:\s*"file",\s*"value"\s*:\s*)("(?:[^"\\]|\\.)+")'
)


def with_route(content: bytes, folder: Path, scene: Scene, new_folder: Path) -> bytes:
    if b"\0" in content[: files.BYTES_SNIFFED]:
        raise InputError("The map is in UTF-16. Save it again in Tiled, and then add the route.")
    with as_tiled():
        document = Document(content, ReferredFiles({}, folder))
        things = [thing.facts for layer in document.layers for thing in layer.things]
        objects = Objects(
            document.lattice, document.window[:2], _next_id(document, "object", things)
        )
        number = _next_id(document, "layer", [layer.facts for layer in document.layers])
        taken = {layer.name for layer in document.layers}
        name = next(
            name for name in chain(["Route"], (f"Route {n}" for n in count(2))) if name not in taken
        )
        layer = object_layer(name, number, objects.routes(scene), is_visible=True)
    next_ids = {"nextlayerid": number + 1, "nextobjectid": objects.next_id()}
    # Bytes that are not UTF-8 pass through as they are.
    text = content.decode(errors="surrogateescape")
    newline = "\r\n" if "\r\n" in text else "\n"
    splice = _into_xml if is_xml(content) else _into_json
    return splice(text, layer, next_ids, newline, _Paths(folder, new_folder)).encode(
        errors="surrogateescape"
    )


def _next_id(document: Document, what: str, items: list[Json]) -> int:
    used = max((int(item.get("id", 0)) for item in items), default=0)
    number = max(int(document.facts.get(f"next{what}id", 1)), used + 1, len(items) + 1)
    if number > HIGHEST_ID:
        raise InputError(
            f"The map's {what} ids run past {HIGHEST_ID:,}, which is Tiled's limit. Correct "
            f"next{what}id and any id that high."
        )
    return number


class _Paths:
    def __init__(self, folder: Path, new_folder: Path) -> None:
        self._folder, self._new_folder = folder.resolve(), new_folder.resolve()
        self.are_moved = self._folder != self._new_folder

    def moved(self, reference: str) -> str:
        if (
            PurePosixPath(reference).is_absolute()
            or PureWindowsPath(reference).drive
            or ":/" in reference
        ):
            return reference
        target = files.referred(self._folder, reference)
        if not os.path.lexists(target):  # then it is some other text, or leads nowhere anyway
            return reference
        is_same_drive = target.drive == self._new_folder.drive
        return Path(
            os.path.relpath(target, self._new_folder) if is_same_drive else target
        ).as_posix()


def _into_xml(text: str, layer: Json, next_ids: dict[str, int], newline: str, paths: _Paths) -> str:
    if paths.are_moved:
        text = XML_REFERENCE.sub(
            lambda found: f'{found[1]}"{escaped(paths.moved(html.unescape(found[3])))}"', text
        )
    for key, number in next_ids.items():
        text = re.sub(rf"""(\s{key}\s*=\s*["'])\d+""", rf"\g<1>{number}", text, count=1)
    end = text.rfind("</map")
    if end < 0:
        raise InputError("The map has no layers. Add one in Tiled.")
    return text[:end] + "".join(f" {line}{newline}" for line in layer_lines(layer)) + text[end:]


def _into_json(
    text: str, layer: Json, next_ids: dict[str, int], newline: str, paths: _Paths
) -> str:
    if paths.are_moved:
        text = JSON_REFERENCE.sub(
            lambda found: found[1] + json.dumps(paths.moved(json.loads(found[2]))), text
        )
    for key, number in next_ids.items():
        text = re.sub(rf'("{key}"\s*:\s*)\d+', rf"\g<1>{number}", text, count=1)
    end, is_empty = _end_of_layers(text)
    return f"{text[:end]}{'' if is_empty else ','}{newline}        {json.dumps(layer)}{text[end:]}"


def _end_of_layers(text: str) -> tuple[int, bool]:
    """Where the map's own list of layers closes, and whether it is empty. Groups have lists too."""
    decoder = json.JSONDecoder()
    place = text.index("{") + 1
    while True:
        key, place = decoder.raw_decode(text, text.index('"', place))
        start = re.compile(r"\s*:\s*").match(text, place)
        assert start is not None
        value, place = decoder.raw_decode(text, start.end())
        if key == "layers":
            return place - 1, not value
