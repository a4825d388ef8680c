"""Places: what a map's author names, draws an icon for and writes a note on."""

import os
import re
from dataclasses import KW_ONLY, dataclass
from pathlib import PurePath
from typing import Any

from tilewright.errors import InputError, quote, unknown_name
from tilewright.grid import Cell
from tilewright.grid.addresses import read_pair

# `drawing/icons` has a painter for each.
ICONS = (
    *("battlefield", "bridge", "camp", "castle", "cave", "dungeon", "farm", "graveyard", "inn"),
    *("lair", "lighthouse", "mill", "mine", "port", "portal", "ruin", "shrine", "spring"),
    *("stones", "temple", "tower", "treasure", "tree", "village", "wreck"),
)
LONGEST_NOTE = 100_000
# A line of a note that ends in the command for another map, and the words that lead up to that.
COMMAND = re.compile(r"^(?:(.*):)?[ \t]*(tilewright generate .*)$", re.MULTILINE)


@dataclass(frozen=True, repr=False)
class Place:
    """Something on a `cell` with a `name`, which is an address of that cell.

    `icon` is the name of one of ours, or your own picture, which is kept as the bytes of a PNG.
    The `note` is for the game master alone. Players see nothing of a `secret` place.

    >>> Place((4, 7), "Ash Tower", icon="ruin").cell
    Cell(row=4, col=7)
    """

    cell: Cell
    name: str
    _: KW_ONLY
    icon: Any = None
    note: str = ""
    secret: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise InputError(f"{quote(self.name)} cannot name a place: give some text.")
        subject = f"the place {quote(self.name)}"
        if (pair := read_pair(self.cell)) is None:
            raise InputError(f"The cell of {subject} must be (row, col), not {quote(self.cell)}.")
        check_note(subject, self.note)
        if self.secret not in (True, False):
            raise InputError(f"For {subject}, secret must be true or false: {quote(self.secret)}.")
        icon = _read_icon(subject, self.icon)
        vars(self).update(cell=Cell(*pair), icon=icon, secret=bool(self.secret))

    def __repr__(self) -> str:
        shown = {"icon": self.icon, "note": self.note, "secret": self.secret}
        parts = [
            f"{key}={'<PNG>' if isinstance(each, bytes) else quote(each)}"
            for key, each in shown.items()
            if each
        ]
        return f"Place({', '.join([str(self.cell), repr(self.name), *parts])})"


def check_note(subject: str, note: object) -> None:
    if not isinstance(note, str):
        raise InputError(f"The note of {subject} must be text, not {quote(note)}.")
    if len(note) > LONGEST_NOTE:
        raise InputError(
            f"The note of {subject} has {len(note):,} characters, and the limit is "
            f"{LONGEST_NOTE:,}. Shorten it."
        )


def _read_icon(subject: str, icon: object) -> str | bytes | None:
    if icon is None or (isinstance(icon, str) and icon.lower() in ("", *ICONS)):
        return icon.lower() if icon else None
    if isinstance(icon, str) and not PurePath(icon).suffix and os.sep not in icon:
        raise InputError(
            f"For {subject}: {unknown_name('icon', icon, ICONS)} For your own, give a PNG's path."
        )
    from tilewright.board import artwork

    return artwork.read_picture(f"The icon of {subject}", icon)
