"""The documents that a board was read from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self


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

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # its document never changes, so copies of a board share it

    def __repr__(self) -> str:
        return f"<Attachment {self.name!r}: {self.format}>"
