"""One thing that is wrong with a board."""

from typing import NamedTuple

from tilewright.grid import Cell


class Fault(NamedTuple):
    """Its kind, the cell to look at, and a sentence about it.

    The kinds are "area-mask", "one-sided-link", "blocked-marker", "unreachable-goal",
    "cut-off-room", "idle-lock", "missing-key" and "key-behind-lock".
    """

    kind: str
    cell: Cell
    message: str

    def __str__(self) -> str:
        return self.message
