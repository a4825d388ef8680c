"""Tells a folder's maps from its tilesets, and from the pictures that those are made of."""

import html
import os
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tilewright import files
from tilewright.api.formats import FORMATS, NOT_MAPS, extension_of
from tilewright.errors import InputError
from tilewright.export.options import COMPANION_ENDINGS
from tilewright.io import parsing
from tilewright.io.dependencies import is_within_reach
from tilewright.io.text.lists import is_json_table

MAX_FOLDERS_SEARCHED = 5000
SKIPPED_FOLDERS = ("node_modules", "__pycache__", "site-packages")
# Of a longer file, this many bytes are read at each end.
BYTES_READ = 2**18
READABLE = {extension for item in FORMATS if item.read for extension in item.extensions} - {""}
PICTURES = {extension for item in FORMATS if item.has_pixels for extension in item.extensions} - {
    ""
}
TILED_TILESETS, TEMPLATES = (".tsx", ".tsj"), (".tx", ".tj")
# The files that may name pictures, or whose extension does not tell what they are.
DOCUMENTS = (*TILED_TILESETS, *TEMPLATES, ".tmx", ".tmj", ".json", ".toml", ".ldtk", ".xml")
PICTURE_REFERENCE = re.compile(
    r"""\b(?:source|image|sprite|relPath|bgRelPath)"?\s*[=:]\s*(["'])((?:(?!\1).){1,1000})\1"""
)
PROSE = re.compile(r"(readme|licen[cs]e|copying|credits|changelog|requirements|cmakelists)\b", re.I)


class SortedFiles(NamedTuple):
    """`pictures` may be maps, as nothing uses them. So may the files of `unknown` kinds."""

    maps: list[Path]
    pictures: list[Path]
    tilesets: list[Path]
    unknown: list[Path]


def files_below(folder: Path) -> Iterator[Path]:
    """Nearer folders come first, so that a huge one cannot use up the search."""
    queue = deque([folder])
    for _ in range(MAX_FOLDERS_SEARCHED):
        if not queue:
            return
        with suppress(OSError), os.scandir(queue.popleft()) as entries:
            for entry in sorted(entries, key=lambda each: each.name):
                if entry.name.endswith(COMPANION_ENDINGS):
                    continue
                if entry.is_file():
                    yield Path(entry)
                elif entry.is_dir(follow_symlinks=False) and not _is_skipped(entry.name):
                    queue.append(Path(entry))


def _is_skipped(folder: str) -> bool:
    return folder.startswith(".") or folder in SKIPPED_FOLDERS


def sort_files(paths: Iterable[Path], *, is_flat: bool) -> SortedFiles:
    """If they lie in one folder that `is_flat`, they refer to each other by their base names."""
    found, used = SortedFiles([], [], [], []), set[Path]()
    for path in paths:
        extension = extension_of(path)
        content = _both_ends(path) if extension in DOCUMENTS else b""
        for picture in _references(path, content):
            used.add(path.parent / picture.name if is_flat else picture)
        if _is_tileset(extension, content):
            found.tilesets.append(path)
        elif extension in PICTURES:
            found.pictures.append(path)
        elif _is_map(path, extension, content):
            found.maps.append(path)
        elif extension not in TEMPLATES and not parsing.has_key("object", content):
            found.unknown.append(path)
    # In a folder where most pictures are sprites, the others are spare ones.
    balance = Counter[Path]()
    for path in found.pictures:
        balance[path.parent] += 1 if path in used else -1
    with_maps = {path.parent for path in found.maps}
    found.pictures[:] = (
        path
        for path in found.pictures
        if path not in used
        and (is_flat or balance[path.parent] <= (3 if path.parent in with_maps else 0))
    )
    return found


def _both_ends(path: Path) -> bytes:
    if not is_within_reach(path):
        return b""
    with suppress(OSError), path.open("rb") as file:
        start = file.read(BYTES_READ)
        file.seek(max(len(start), path.stat().st_size - BYTES_READ))
        return start + file.read(BYTES_READ)
    return b""


def _references(path: Path, content: bytes) -> Iterator[Path]:
    for found in PICTURE_REFERENCE.finditer(content.decode(errors="replace")):
        with suppress(InputError):
            yield files.referred(path.parent, html.unescape(found[2]).replace("\\/", "/"))


def _is_tileset(extension: str, content: bytes) -> bool:
    if extension == ".toml":
        text = content.replace(b"\0", b"")
        return re.search(rb"(?m)^\W*(\[tiles\]|tileset\s*=|tiles\s*[=.])", text) is not None
    if extension in (".tsx", ".xml"):  # TypeScript has .tsx files too
        return re.search(rb"<tileset\s", content) is not None and not parsing.is_tmx(content)
    is_tiled = extension in (".tsj", ".json") and parsing.is_tiled(content)
    return is_tiled and not (
        parsing.has_key("layers", content) or parsing.has_key("object", content)
    )


def _is_map(path: Path, extension: str, content: bytes) -> bool:
    if extension == ".json":
        if parsing.is_tiled(content):
            return parsing.has_key("layers", content)
        signs = (parsing.is_ours, parsing.is_ldtk, parsing.is_uvtt, is_json_table)
        return any(is_kind(content) for is_kind in signs)
    if extension == ".xml":
        return parsing.is_tmx(content)
    is_prose = extension == ".txt" and PROSE.match(path.name)
    return extension in READABLE and extension not in NOT_MAPS and not is_prose
