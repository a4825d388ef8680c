"""The file that a board was read from."""

from pathlib import Path
from typing import Any, NamedTuple


class Source(NamedTuple):
    """What a board remembers of its file. It is not saved, and does not count in comparisons.

    `path` is as it was given, and `whole_path` still holds if the working folder changes.
    """

    path: Path | None = None
    whole_path: Path | None = None
    format: str = ""
    # Whether the user knows its cells by their A1 names.
    is_table: bool = False
    # What the file holds that neither the board nor an attachment does, in words.
    unread: str = ""
    # The Plan or Gathering that was saved with the map, and the board's state that it suits.
    moves: Any = None
    state: tuple[object, ...] = ()

    def __repr__(self) -> str:
        return f"<Source {self.path}>"
