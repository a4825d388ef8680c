"""The file that a board was read from."""

from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

from tilewright.files import is_same_file


class Source(NamedTuple):
    """What a board remembers of its file. It does not count in comparisons.

    `content` is kept only by formats that write results back into the user's own file, and is good
    only while the board is as `state` describes. `kind` is the extension that suits the content,
    and `sheet` names the part of it that was read.
    """

    path: Path | None = None
    whole_path: Path | None = None
    format: str = ""
    content: bytes = b""
    kind: str = ""
    state: tuple[object, ...] = ()
    sheet: str = ""
    # Whether the user knows its cells by their A1 names.
    is_table: bool = False
    # What the file holds that the board does not, in words.
    unread: str = ""
    # The texts that stood for walls, and the cells that held them.
    wall_texts: tuple[str, ...] = ()
    is_typed_wall: NDArray[Any] | None = None
    # The Plan or Gathering that was saved with the map.
    moves: Any = None

    def is_at(self, path: Path) -> bool:
        return self.whole_path is not None and is_same_file(self.whole_path, path)

    def __repr__(self) -> str:
        return f"<Source {self.path}{f', sheet {self.sheet!r}' * bool(self.sheet)}>"
