"""Stores a board's attachments and their reading options, and gives each back to its format."""

import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from tilewright.board import Attachment, Board
from tilewright.errors import InputError
from tilewright.grid import CellLike
from tilewright.grid.addresses import read_pair
from tilewright.io.archives import read_part
from tilewright.io.damage import MALFORMED
from tilewright.io.format import ReadOptions, deferred

# The formats whose attachments have behavior of their own. Others are kept as they are.
CLASSES = {
    "tiled": deferred("io.tiled.attachment", "TiledMap"),
    "uvtt": deferred("io.tabletop.uvtt_reader", "TabletopMap"),
}


def facts_of(options: ReadOptions) -> dict[str, Any]:
    """The options that a document was read with, as JSON values."""
    stored = {
        "legend": dict(options.legend),
        "layout": options.layout,
        "range": _as_text(options.range),
        "sheet": _as_text(options.sheet),
        "start": _as_address(options.start),
        "goal": _as_address(options.goal),
    }
    return {"options": {name: value for name, value in stored.items() if value}}


def _as_text(value: object) -> str | None:
    return None if value is None else str(value)


def _as_address(cell: CellLike | None) -> str | list[int]:
    return cell if isinstance(cell, str) else list(read_pair(cell) or ())


def options_of(attachment: Attachment) -> ReadOptions:
    try:
        stored = dict(attachment.facts.get("options", {}))
        start, goal = stored.pop("start", None), stored.pop("goal", None)
        return replace(ReadOptions.of(**stored), start=start, goal=goal)
    except MALFORMED:
        raise InputError(
            f"The options stored with {attachment.name} are damaged. Load that file itself again."
        ) from None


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
