"""Changes to a board, each holding its before and after, and the patches that group them."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tilewright.board.attributes import AttributePlane, converts_exactly
from tilewright.board.contents import Contents, MaskPlane
from tilewright.board.rooms import Room
from tilewright.board.terrain import Terrain
from tilewright.errors import count_of
from tilewright.grid import Cell, Grid, Window

# Some cells of a plane: a block of slices, lists of rows and of cols, or a plane of booleans.
Place = tuple[slice, slice] | tuple[NDArray[np.intp], NDArray[np.intp]] | NDArray[np.bool_]

# Scattered cells are reported as one window for each block of this side that holds any.
BLOCK_SIDE = 64


def windows_over(place: Place) -> list[Window]:
    """A few windows that cover `place` closely."""
    if isinstance(place, np.ndarray):
        used_rows, used_cols = (np.flatnonzero(place.any(axis)).tolist() for axis in (1, 0))
        return [Window(used_rows[0], used_cols[0], used_rows[-1] + 1, used_cols[-1] + 1)]
    rows, cols = place
    if isinstance(rows, slice) and isinstance(cols, slice):
        return [Window(rows.start, cols.start, rows.stop, cols.stop)]
    return _windows_over_list(np.asarray(rows), np.asarray(cols))


def _windows_over_list(rows: NDArray[np.intp], cols: NDArray[np.intp]) -> list[Window]:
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
    """`before` and `after` each carry the type that the whole plane had, or is to have."""

    name: str
    place: Place
    before: AttributePlane
    after: AttributePlane
    existed: bool = True
    remains: bool = True

    @property
    def subject(self) -> str:
        return f"attribute {self.name!r}"

    def fits(self, contents: Contents) -> bool:
        plane = contents.attributes.get(self.name)
        if plane is None:
            return not self.before.is_set.any()
        return plane.at(self.place).equals(self.before) and (
            not self.after.is_set.any() or plane.can_take(self.after.values)
        )

    def apply(self, contents: Contents) -> None:
        wanted, plane = self.after.values.dtype, contents.attributes.get(self.name)
        after = self.after
        if plane is None or (plane.holds_text != after.holds_text and after.is_set.any()):
            plane = AttributePlane.blank(contents.grid.shape, wanted)
        if not after.is_set.any():
            after = AttributePlane.blank(after.is_set.shape, plane.values.dtype)
        values = plane.values.astype(np.result_type(plane.values, after.values), copy=False)
        values[self.place] = after.values
        plane.is_set[self.place] = after.is_set
        # Undoing narrows the type again, unless a later edit's values need the wider one.
        if plane.holds_text == self.after.holds_text and converts_exactly(values, wanted):
            values = values.astype(wanted, copy=False)
        contents.attributes[self.name] = plane._replace(values=values)
        if not self.remains and not plane.is_set.any():
            del contents.attributes[self.name]

    def inverse(self) -> "AttributeChange":
        return self._replace(
            before=self.after, after=self.before, existed=self.remains, remains=self.existed
        )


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
        contents.marker_names.add(self.name)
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
