"""The documents that boards were read from: attaching them, reading them again, and storing them.

A writer learns what was edited by reading the document again and comparing, so nothing has to track
changes. To let a format write back, subclass `SourceDocument`, list it in `DOCUMENT_CLASSES`, and
call `attach` in the reader.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from msgspec import Struct

from tilewright import schema
from tilewright.board import Attachment, Board
from tilewright.errors import located
from tilewright.grid import CellLike
from tilewright.grid.addresses import read_pair
from tilewright.io.format import ReadOptions
from tilewright.log import collected_notes

# By the attachment's format, as "module:name" below `tilewright.io`.
DOCUMENT_CLASSES = {
    "tiled": "tiled.reader:TiledAttachment",
    "uvtt": "uvtt:UvttAttachment",
}


class SourceDocument(Attachment):
    """An attachment that its format can read again."""

    def read_again(self) -> Board:
        raise NotImplementedError

    @cached_property
    def original_board(self) -> Board:
        """The board as it was read. It is shared, so it must not be edited."""
        with collected_notes():  # which the user saw the first time
            return self.read_again()

    @property
    def options(self) -> ReadOptions:
        return options_of(self)


def attach(
    board: Board,
    format: str,
    content: bytes,
    options: ReadOptions,
    extras: str,
    *,
    dependencies: Mapping[str, bytes] | None = None,
    **facts: Any,
) -> None:
    """Keep the document that a board has just been read from. See `Attachment` for the rest."""
    files = {**(dependencies or {}), options.name: content}
    restore(board, format, options.name, files, facts_of(options) | facts, extras)


def restore(
    board: Board,
    format: str,
    name: str,
    files: Mapping[str, bytes],
    facts: Mapping[str, Any],
    extras: str,
) -> None:
    """A format that this version does not know is kept as it is, to be stored again."""
    reference = DOCUMENT_CLASSES.get(format)
    kind = resolve_name(f"tilewright.io.{reference}") if reference else Attachment
    board.attachments[format] = kind(format, name, files, facts, extras)


class _StoredOptions(Struct, forbid_unknown_fields=True):
    legend: dict[str, str] = {}
    layout: str | None = None
    range: str | None = None
    sheet: str | None = None
    start: str | tuple[int, int] | None = None
    goal: str | tuple[int, int] | None = None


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
    """Those that it was read with."""
    with located(f"The options stored with {attachment.name} are damaged"):
        data = attachment.facts.get("options", {})
        stored = schema.convert(data, _StoredOptions, fix="Load that file itself again.")
        options = ReadOptions.of(
            legend=stored.legend, layout=stored.layout, range=stored.range, sheet=stored.sheet
        )
    return replace(options, start=stored.start, goal=stored.goal)
