"""Stores a board's attachments in a zip archive, and gives each back to its format."""

import zipfile
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

from tilewright.board import Attachment, Board
from tilewright.formats.archives import read_part
from tilewright.formats.format import deferred

# The formats whose attachments have behavior of their own. Others are kept as they are.
CLASSES = {
    "tiled": deferred("tiled.attachment", "TiledMap"),
    "uvtt": deferred("tabletop.uvtt_reader", "TabletopMap"),
}


def described(attachments: Iterable[Attachment]) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
    """Their entries in the manifest, and their files by the members that those name.

    Members are numbered, so that a user's file name is never a path in the archive.
    """
    entries, members, numbers = [], dict[str, bytes](), count()
    for each in attachments:
        places = {name: f"attachments/{next(numbers)}" for name in each.files}
        members |= {places[name]: content for name, content in each.files.items()}
        entries.append(
            {"format": each.format, "name": each.name, "files": places}
            | {"facts": each.facts, "extras": each.extras}
        )
    return entries, members


def members_of(entries: Iterable[Mapping[str, Any]]) -> list[str]:
    return [member for entry in entries for member in entry["files"].values()]


def attach(board: Board, entries: Iterable[Mapping[str, Any]], archive: zipfile.ZipFile) -> None:
    for entry in entries:
        kind, name = str(entry["format"]), entry["name"]
        contents = {key: read_part(archive, member) for key, member in entry["files"].items()}
        if name not in contents:
            raise KeyError(name)
        facts, extras = dict(entry["facts"]), str(entry["extras"])
        board.attachments[kind] = CLASSES.get(kind, Attachment)(kind, name, contents, facts, extras)
