"""The workbook, table or text that a board was read from, and the checks on writing it back."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tilewright.board import Attachment, Board
from tilewright.errors import InputError, message_of, quote
from tilewright.io.attachments import options_of
from tilewright.io.drawn.writing.words import describe
from tilewright.io.format import ReadOptions, WriteOptions

NOTES = "the titles and notes"


def has_extension_of(attachment: Attachment, path: Path) -> bool:
    return Path(attachment.name).suffix.lower() == path.suffix.lower()


def write_back_text(
    attachment: Attachment,
    options: WriteOptions,
    rewrite: Callable[[ReadOptions], bytes | None],
    advice: str,
) -> bytes | None:
    """The user's text with the edits in it, or None if the map is to be written anew.

    `rewrite` makes that text, and checks that it reads back under the options that it is given.
    """
    # A file of another name must be readable by someone who does not know the options.
    reading = options_of(attachment) if options.replaces_source else ReadOptions()
    try:
        return rewrite(reading)
    except InputError as cause:
        if options.replaces_source:
            raise write_back_error(attachment, cause, advice) from None
        return None


# What a board has besides its cells, by the name that a message gives it.
PROPERTIES: dict[str, Callable[[Board], object]] = {
    "its size or place": lambda board: (board.grid, board.origin),
    "its own terrains": lambda board: board.own_terrains,
    "its rooms": lambda board: board.rooms,
    "its places": lambda board: board.places,
    "its recipe": lambda board: json.dumps(board.recipe),
}


def difference(board: Board, other: Board, *, keeps_order: bool = True) -> str:
    """Names the first thing of `board` that `other` lacks. It is "" if they are the same."""
    for name, get in PROPERTIES.items():
        if get(board) != get(other):
            return name
    if board == other:
        is_reordered = keeps_order and dict(board.markers) != dict(other.markers)
        return "the order of its markers" if is_reordered else ""
    words, other_words = (describe(each, bare_costs=False) for each in (board, other))
    for row, col in np.argwhere(words != other_words)[:1].tolist():
        place = board._addresses.short_name(board.cell((row, col)))
        return f"{quote(words[row, col] or 'floor')} at {place}"
    return "its attributes"


def check_read_back(board: Board, other: Board, *, keeps_order: bool = True) -> None:
    if lost := difference(board, other, keeps_order=keeps_order):
        raise InputError(f"it would not read back with {lost}")


def write_back_error(attachment: Attachment, cause: InputError, advice: str) -> InputError:
    ending = " " if str(cause).endswith(".") else ". "
    subject = f"Cannot write the map back into {attachment.name}: "
    return InputError(subject, message_of(cause), ending + advice)
