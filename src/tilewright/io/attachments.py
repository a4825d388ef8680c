"""The documents that boards were read from: attaching them, and reading them again.

A format that writes back calls `attach` in its reader. Its writer learns what was edited by calling
`read_again` and comparing, so nothing has to track changes. `twmap` stores attachments.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from msgspec import Struct

from tilewright import schema
from tilewright.board import Attachment, Board
from tilewright.errors import InputError, located
from tilewright.grid import Grid
from tilewright.grid.addresses import read_pair
from tilewright.io.format import ReadOptions
from tilewright.log import collected_notes

Parsed = TypeVar("Parsed")
Attached = TypeVar("Attached", bound=Attachment)

# The formats whose attachments are a subclass. Names are below `tilewright.io`.
SUBCLASSES = {
    "picture": "pictures.attachment:PictureAttachment",
    "tiled": "tiled.reader:TiledAttachment",
    "tileset": "kept_tilesets:TilesetAttachment",
    "uvtt": "uvtt:UvttAttachment",
}

_parsed = WeakKeyDictionary[Attachment, Any]()


def attach(
    board: Board,
    format: str,
    content: bytes,
    options: ReadOptions,
    extras: str,
    *,
    dependencies: Mapping[str, bytes] | None = None,
    parsed: object = None,
    **facts: Any,
) -> None:
    """Keep the document that a board has just been read from.

    `parsed` is what `read_again` would return, for a format that is slow to read. `dependencies`
    are the files that the document refers to. See `Attachment` for `extras` and `facts`.
    """
    files = {**(dependencies or {}), options.name: content}
    facts["options"] = _options_json(options)
    # In the order that .twmap files have them.
    restore(board, format, options.name, files, dict(sorted(facts.items(), reverse=True)), extras)
    if parsed is not None:
        _parsed[board.attachments[format]] = parsed


def read_again(attachment: Attachment, parse: Callable[[bytes, ReadOptions], Parsed]) -> Parsed:
    """What its format's one `parse` makes of it. The result is cached, so do not change it."""
    if attachment not in _parsed:
        with collected_notes():  # which the user saw the first time
            _parsed[attachment] = parse(attachment.content, options_of(attachment))
    result: Parsed = _parsed[attachment]
    return result


def with_facts(attachment: Attached, **facts: Any) -> Attached:
    """The same document with further facts. What was read from it is not read again."""
    other = replace(attachment)
    vars(other).update(vars(attachment), facts={**attachment.facts, **facts})
    if attachment in _parsed:
        _parsed[other] = _parsed[attachment]
    return other


def check_same_grid(board: Board, original: Board, attachment: Attachment) -> None:
    """A document that is edited in place cannot change its size or layout."""
    if board.grid != original.grid:
        raise InputError(
            f"The map is on {board.grid}, and cannot be written back into {attachment.name}, which "
            f"is on {original.grid}. Clear its attachments, or convert it to .json first."
        )


def restore(
    board: Board,
    format: str,
    name: str,
    files: Mapping[str, bytes],
    facts: Mapping[str, Any],
    extras: str,
) -> None:
    """Attach a stored document. One of a format that we do not know is kept, to be stored again."""
    reference = SUBCLASSES.get(format)
    kind = resolve_name(f"tilewright.io.{reference}") if reference else Attachment
    board.attachments[format] = kind(format, name, files, facts, extras)


class _StoredOptions(Struct, forbid_unknown_fields=True):
    legend: dict[str, str] = {}
    layout: str | None = None
    range: str | None = None
    sheet: str | None = None
    start: str | tuple[int, int] | None = None
    goal: str | tuple[int, int] | None = None
    terrains: str | None = None  # a .twmap of one cell that defines them, in base64


def _options_json(options: ReadOptions) -> dict[str, Any]:
    stored: dict[str, Any] = {"legend": dict(options.legend)}
    for name in ("layout", "range", "sheet"):
        if (value := getattr(options, name)) is not None:
            stored[name] = str(value)
    for name, cell in (("start", options.start), ("goal", options.goal)):
        stored[name] = cell if isinstance(cell, str) else list(read_pair(cell) or ())
    if options.terrains:
        from tilewright.io import twmap  # which imports this module

        stored["terrains"] = twmap.to_base64(Board(Grid(1, 1), terrains=options.terrains))
    return {name: value for name, value in stored.items() if value}


def options_of(attachment: Attachment) -> ReadOptions:
    """The options that it was read with."""
    with located(f"The options stored with {attachment.name} are damaged"):
        data = attachment.facts.get("options", {})
        stored = schema.convert(data, _StoredOptions, fix="Load that file itself again.")
        options = ReadOptions.of(
            legend=stored.legend, layout=stored.layout, range=stored.range, sheet=stored.sheet
        )
        if stored.terrains is not None:
            from tilewright.io import twmap

            options = replace(options, terrains=twmap.from_base64(stored.terrains).own_terrains)
    return replace(options, start=stored.start, goal=stored.goal, is_repeated=True)
