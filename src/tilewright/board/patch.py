"""The changes of one edit, for undo."""

from collections.abc import Iterable

from tilewright.board.changes import Change
from tilewright.board.places import windows_over
from tilewright.errors import count_of
from tilewright.grid import Grid, Window


class Patch:
    """All that one edit did. `board.undo(patch)` reverts it, and `board.redo(patch)` repeats it."""

    def __init__(self, grid: Grid, changes: Iterable[Change]) -> None:
        self.grid = grid
        self.changes = tuple(changes)

    @property
    def windows(self) -> list[Window]:
        """Windows that cover every cell whose terrain or attributes the patch changes."""
        places = (change.place for change in self.changes)
        return [window for place in places if place is not None for window in windows_over(place)]

    def inverse(self) -> "Patch":
        """The patch that takes this one back."""
        return Patch(self.grid, (change.inverse() for change in reversed(self.changes)))

    def __bool__(self) -> bool:
        return bool(self.changes)

    def __repr__(self) -> str:
        return f"<Patch of {count_of(len(self.changes), 'change')}>"
