"""One cell's contents."""

from typing import NamedTuple

from tilewright.board.attributes import AttributeValue
from tilewright.board.markers import is_key, is_lock, key_to
from tilewright.board.terrain import tagged
from tilewright.grid import Cell


class Tile(NamedTuple):
    """What one cell held when it was asked for. Open ground has no terrain."""

    cell: Cell
    terrain: dict[str, int]
    attributes: dict[str, AttributeValue]
    markers: tuple[str, ...]

    @property
    def door(self) -> str | None:
        """The kind of shut door here, if any: "door", "secret_door" or "locked_door"."""
        return next((name for name in reversed(tagged("shut")) if name in self.terrain), None)

    @property
    def key(self) -> str | None:
        """The marker of the key that lies here, such as "key:1"."""
        return next(filter(is_key, self.markers), None)

    @property
    def needed_key(self) -> str | None:
        """The marker of the key that fits the lock here."""
        return next(map(key_to, filter(is_lock, self.markers)), None)
