"""The file that a board was read from, and the documents that it keeps to write them back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from tilewright.grid import Window

if TYPE_CHECKING:
    from tilewright.board.board import Board


class Source(NamedTuple):
    """What a board remembers of its file. It is not saved, and does not count in comparisons.

    `path` is as it was given, and `absolute_path` still holds if the working folder changes.
    """

    path: Path | None = None
    absolute_path: Path | None = None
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


@dataclass(frozen=True, eq=False, repr=False)
class Attachment:
    """A document that only its `format` understands, kept so that it can be written back.

    `files` holds the document under its `name`, and whatever it refers to. `facts` are JSON values
    that the format needs to read it the same way again. `extras` says in words what it holds that
    the board does not. A format adds its own behavior in a subclass.
    """

    format: str
    name: str
    files: Mapping[str, bytes]
    facts: Mapping[str, Any] = field(default_factory=dict)
    extras: str = ""
    # Of what its board has saved over the document since. Copies of the board share these.
    saved_digests: set[bytes] = field(default_factory=set)

    @property
    def content(self) -> bytes:
        return self.files[self.name]

    def cropped(self, window: Window) -> "Attachment | None":
        """The one for `board.crop(window)`, or None if the document cannot change its size."""
        return None

    def upgrade(self, board: "Board") -> None:
        """Add to a stored board what the version that stored it did not read from the document."""

    def __getstate__(self) -> dict[str, Any]:
        """Without what a subclass has cached, which may not be fit to pickle."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # its document never changes, so copies of a board share it

    def __repr__(self) -> str:
        return f"<Attachment {self.name!r}: {self.format}>"
