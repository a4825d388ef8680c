"""Changes to a board, each holding its before and after, and the patches that group them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tilewright.board.attributes import AttributePlane, same_values
from tilewright.board.contents import Contents, MaskPlane
from tilewright.board.rooms import Room
from tilewright.board.terrain import Terrain
from tilewright.errors import InputError, count_of
from tilewright.grid import Cell, Grid, Window

# Some cells of a plane: a block of slices, or a list of rows and a list of cols.
Place = tuple[slice, slice] | tuple[NDArray[np.intp], NDArray[np.intp]]

# Scattered cells are reported as one window for each block of this side that holds any.
BLOCK_SIDE = 64


def windows_over(place: Place) -> list[Window]:
    """A few windows that cover `place` closely."""
    rows, cols = place
    if isinstance(rows, slice) or isinstance(cols, slice):
        assert isinstance(rows, slice)
        assert isinstance(cols, slice)
        return [Window(rows.start, cols.start, rows.stop, cols.stop)]
    if len(rows) == 0:
        return []
    whole = Window(int(rows.min()), int(cols.min()), int(rows.max()) + 1, int(cols.max()) + 1)
    if whole.area <= BLOCK_SIDE * max(BLOCK_SIDE, len(rows)):
        return [whole]
    blocks = rows // BLOCK_SIDE * whole.right + cols // BLOCK_SIDE
    order = np.argsort(blocks, kind="stable")
    firsts = np.flatnonzero(np.diff(blocks[order], prepend=-1))
    rows, cols = rows[order], cols[order]
    edges = (
        np.minimum.reduceat(rows, firsts),
        np.minimum.reduceat(cols, firsts),
        np.maximum.reduceat(rows, firsts) + 1,
        np.maximum.reduceat(cols, firsts) + 1,
    )
    return [Window(*window) for window in np.stack(edges, axis=1).tolist()]


class Change(Protocol):
    """One write to a board."""

    @property
    def subject(self) -> str:
        """What it changes, in words."""

    @property
    def place(self) -> Place | None:
        """The cells it changes, if it changes a plane."""

    def fits(self, contents: Contents) -> bool:
        """Whether the board holds what this change expects to replace."""

    def apply(self, contents: Contents) -> None: ...

    def inverse(self) -> "Change": ...


class MaskChange(NamedTuple):
    terrain: str
    place: Place
    before: MaskPlane
    after: MaskPlane

    @property
    def subject(self) -> str:
        return f"terrain {self.terrain!r}"

    def fits(self, contents: Contents) -> bool:
        if self.terrain not in contents.terrains:
            return False
        return np.array_equal(contents.mask_plane(self.terrain)[self.place], self.before)

    def apply(self, contents: Contents) -> None:
        contents.mask_plane(self.terrain)[self.place] = self.after

    def inverse(self) -> "MaskChange":
        return self._replace(before=self.after, after=self.before)


class AttributeChange(NamedTuple):
    name: str
    place: Place
    before: AttributePlane
    after: AttributePlane

    @property
    def subject(self) -> str:
        return f"attribute {self.name!r}"

    def fits(self, contents: Contents) -> bool:
        plane = contents.attributes.get(self.name)
        if plane is None:
            return not self.before.is_set.any()
        return np.array_equal(plane.is_set[self.place], self.before.is_set) and same_values(
            plane.values[self.place], self.before.values
        )

    def apply(self, contents: Contents) -> None:
        contents.attributes[self.name].values[self.place] = self.after.values
        contents.attributes[self.name].is_set[self.place] = self.after.is_set

    def inverse(self) -> "AttributeChange":
        return self._replace(before=self.after, after=self.before)


class AttributeTypeChange(NamedTuple):
    """An attribute appears or disappears (the type None), or needs a wider type of number."""

    name: str
    before: np.dtype[Any] | None
    after: np.dtype[Any] | None

    @property
    def subject(self) -> str:
        return f"attribute {self.name!r}"

    @property
    def place(self) -> None:
        return None

    def fits(self, contents: Contents) -> bool:
        plane = contents.attributes.get(self.name)
        if plane is None or not plane.is_set.any():
            return True
        return self.after is None or plane.holds_text == (self.after.kind == "O")

    def apply(self, contents: Contents) -> None:
        plane = contents.attributes.get(self.name)
        if plane is None or not plane.is_set.any():
            contents.attributes.pop(self.name, None)
            if self.after is not None:
                blank = AttributePlane.blank(contents.grid.shape, self.after)
                contents.attributes[self.name] = blank
        elif self.after is not None:
            with np.errstate(invalid="ignore"):
                values = plane.values.astype(self.after)
            # Values from a later edit may not fit the narrower type. They are never cut to fit.
            if np.can_cast(plane.values.dtype, self.after) or same_values(values, plane.values):
                contents.attributes[self.name] = plane._replace(values=values)

    def inverse(self) -> "AttributeTypeChange":
        return self._replace(before=self.after, after=self.before)


class MarkerChange(NamedTuple):
    name: str
    before: tuple[Cell, ...]
    after: tuple[Cell, ...]

    @property
    def subject(self) -> str:
        return f"marker {self.name!r}"

    @property
    def place(self) -> None:
        return None

    def fits(self, contents: Contents) -> bool:
        return contents.markers.get(self.name, ()) == self.before

    def apply(self, contents: Contents) -> None:
        contents.markers[self.name] = self.after
        if not self.after:
            del contents.markers[self.name]

    def inverse(self) -> "MarkerChange":
        return self._replace(before=self.after, after=self.before)


class RoomsChange(NamedTuple):
    before: tuple[Room, ...]
    after: tuple[Room, ...]

    @property
    def subject(self) -> str:
        return "list of rooms"

    @property
    def place(self) -> None:
        return None

    def fits(self, contents: Contents) -> bool:
        return contents.rooms == self.before

    def apply(self, contents: Contents) -> None:
        contents.rooms = self.after

    def inverse(self) -> "RoomsChange":
        return self._replace(before=self.after, after=self.before)


class DefinitionChange(NamedTuple):
    """A terrain of the user's own is added to the board, or withdrawn."""

    terrain: Terrain
    is_added: bool

    @property
    def subject(self) -> str:
        return f"terrain {self.terrain.name!r}"

    @property
    def place(self) -> None:
        return None

    def fits(self, contents: Contents) -> bool:
        name = self.terrain.name
        if self.is_added:
            return name not in contents.terrains
        is_in_use = name in contents.masks and contents.masks[name].any()
        return contents.terrains.get(name) == self.terrain and not is_in_use

    def apply(self, contents: Contents) -> None:
        if self.is_added:
            contents.terrains[self.terrain.name] = self.terrain
        else:
            del contents.terrains[self.terrain.name]
            contents.masks.pop(self.terrain.name, None)

    def inverse(self) -> "DefinitionChange":
        return self._replace(is_added=not self.is_added)


def make(change: Change, contents: Contents) -> None:
    """Apply a change, and tell the journal."""
    change.apply(contents)
    if change.place is not None:
        contents.note_change(windows_over(change.place))


def revert(changes: Sequence[Change], contents: Contents) -> None:
    """Take back changes that were the last ones made."""
    for change in reversed(changes):
        make(change.inverse(), contents)


class Patch:
    """All that one edit did. `board.undo(patch)` reverts it, and `board.redo(patch)` repeats it."""

    def __init__(self, grid: Grid, changes: Iterable[Change]) -> None:
        self._grid = grid
        self._changes = tuple(changes)

    @property
    def windows(self) -> list[Window]:
        """Windows that cover every cell whose terrain or attributes the patch changes."""
        places = (change.place for change in self._changes)
        return [window for place in places if place is not None for window in windows_over(place)]

    def inverse(self) -> "Patch":
        """The patch that takes this one back."""
        return Patch(self._grid, (change.inverse() for change in reversed(self._changes)))

    def apply(self, contents: Contents) -> None:
        """Make every change, or none if the board no longer holds what one of them replaces."""
        if contents.grid != self._grid:
            raise InputError(f"This patch was made on {self._grid}, not on {contents.grid}.")
        for done, change in enumerate(self._changes):
            if not change.fits(contents):
                revert(self._changes[:done], contents)
                raise InputError(
                    f"This patch does not fit: the {change.subject} has changed since. "
                    "Undo later edits first, and undo or redo each patch only once."
                )
            make(change, contents)

    def __bool__(self) -> bool:
        return bool(self._changes)

    def __repr__(self) -> str:
        return f"<Patch of {count_of(len(self._changes), 'change')}>"
