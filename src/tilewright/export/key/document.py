"""A key as plain text in sections and entries. The PDF and Markdown each lay it out."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from tilewright.board.places import COMMAND
from tilewright.grid import Cell

# "aloud" is read to the players, "facts" is the line under a heading, and an "item" is in a list.
# A "command" is one line, which must come out exactly as it was typed.
Role = Literal["plain", "aloud", "facts", "item", "command"]
CLOSING_MARKS = "\"')\u201d\u2019"


class Paragraph(NamedTuple):
    """The `label` stands before the `text`, in bold. The text may have line breaks."""

    text: str
    label: str = ""
    role: Role = "plain"


class Entry(NamedTuple):
    """`number` finds it on the map: a room's number, or a cell's. `cell` lies in its middle."""

    number: str
    heading: str
    paragraphs: Sequence[Paragraph]
    cell: Cell | None = None


class Section(NamedTuple):
    heading: str
    paragraphs: Sequence[Paragraph] = ()
    entries: Sequence[Entry] = ()


class Key(NamedTuple):
    title: str
    subtitle: str
    sections: Sequence[Section]


def note_paragraphs(note: str) -> list[Paragraph]:
    """A user's note, whole."""
    text = "\n".join(line.strip() for line in note.splitlines()).strip()
    paragraphs, end = list[Paragraph](), 0
    for found in COMMAND.finditer(text):
        paragraphs += _plain(text[end : found.start()])
        paragraphs.append(Paragraph(found[2], found[1] or "", "command"))
        end = found.end()
    return paragraphs + _plain(text[end:])


def _plain(text: str) -> list[Paragraph]:
    return [Paragraph(part) for part in re.split(r"\n{2,}", text.strip()) if part]


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the names within it alone."""
    return text[:1].upper() + text[1:]


def sentences(*phrases: str) -> str:
    """Each with a capital and a full stop. Empty ones are left out."""
    ended = (each if each.rstrip(CLOSING_MARKS)[-1:] in ".!?…" else f"{each}." for each in phrases)
    return " ".join(capitalized(each) for each in ended if each)


def joined(phrases: Iterable[str]) -> str:
    """As in "a, b and c"."""
    *rest, last = list(phrases) or [""]
    return f"{', '.join(rest)} and {last}" if rest else last
