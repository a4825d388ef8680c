"""Each kind of write to a board, with its before and its after, and the patch that holds them."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tilewright.board.attributes import AttributePlane, converts_exactly
from tilewright.board.contents import Contents, MaskPlane
from tilewright.board.markers import NAME, Ranks, checksum_of
from tilewright.board.terrain import Terrain, in_painting_order
from tilewright.errors import count_of
from tilewright.grid import Grid, Window

# Some cells of a plane: a block of slices, lists of rows and of cols, or a plane of booleans.
Selection = tuple[slice, slice] | tuple[NDArray[np.intp], NDArray[np.intp]] | NDArray[np.bool_]

# Scattered cells are reported as one window for each block of this side that holds any.
BLOCK_SIDE = 64


def windows_over(selection: Selection) -> list[Window]:
    """A few windows that cover `selection` closely."""
    if isinstance(selection, np.ndarray):
        used_rows, used_cols = (np.flatnonzero(selection.any(axis)).tolist() for axis in (1, 0))
        return [Window(used_rows[0], used_cols[0], used_rows[-1] + 1, used_cols[-1] + 1)]
    rows, cols = selection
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
    def selection(self) -> Selection | None:
        """The cells it changes, if it changes a plane."""

    def fits(self, contents: Contents) -> bool:
        """Whether the board holds what this change expects to replace."""

    def apply(self, contents: Contents) -> None: ...

    def inverse(self) -> "Change": ...


class MaskChange(NamedTuple):
    terrain: str
    selection: Selection
    before: MaskPlane
    after: MaskPlane

    @property
    def subject(self) -> str:
        return f"terrain {self.terrain!r}"

    def fits(self, contents: Contents) -> bool:
        if self.terrain not in contents.terrains:
            return False
        return np.array_equal(contents.mask_plane(self.terrain)[self.selection], self.before)

    def apply(self, contents: Contents) -> None:
        contents.mask_plane(self.terrain)[self.selection] = self.after

    def inverse(self) -> "MaskChange":
        return self._replace(before=self.after, after=self.before)


class AttributeChange(NamedTuple):
    """`before` and `after` each carry the type that the whole plane had, or is to have."""

    name: str
    selection: Selection
    before: AttributePlane
    after: AttributePlane

    @property
    def subject(self) -> str:
        return f"attribute {self.name!r}"

    def fits(self, contents: Contents) -> bool:
        plane = contents.attributes.get(self.name)
        if plane is None:
            return not self.before.is_set.any()
        return plane.at(self.selection).equals(self.before) and (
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
        count = contents.attribute_counts.get(self.name, 0) + np.count_nonzero(after.is_set)
        count -= np.count_nonzero(plane.is_set[self.selection])
        values[self.selection] = after.values
        plane.is_set[self.selection] = after.is_set
        # Undoing narrows the type again, unless a later edit's values need the wider one.
        if plane.holds_text == self.after.holds_text and converts_exactly(values, wanted):
            values = values.astype(wanted, copy=False)
        contents.attribute_types[self.name] = values.dtype
        if count <= 0:  # counted again before it is freed, as Ctrl-C can leave a count too low
            count = np.count_nonzero(plane.is_set)
        if count:
            contents.attributes[self.name] = plane._replace(values=values)
            contents.attribute_counts[self.name] = int(count)
        else:
            contents.attributes.pop(self.name, None)
            contents.attribute_counts.pop(self.name, None)
        if self.name == NAME:
            contents.names_revision += 1

    def inverse(self) -> "AttributeChange":
        return self._replace(before=self.after, after=self.before)


class MarkerChange(NamedTuple):
    """`checksum` is that of all the marker's cells before the change."""

    name: str
    checksum: int
    removed: Ranks
    added: Ranks

    @property
    def subject(self) -> str:
        return f"marker {self.name!r}"

    @property
    def selection(self) -> None:
        return None

    def fits(self, contents: Contents) -> bool:
        return contents.markers.checksum(self.name) == self.checksum

    def apply(self, contents: Contents) -> None:
        contents.markers.exchange(self.name, self.removed, self.added)

    def inverse(self) -> "MarkerChange":
        checksum = self.checksum + checksum_of(self.added) - checksum_of(self.removed)
        return MarkerChange(self.name, checksum, self.added, self.removed)


class ListChange(NamedTuple):
    """Replaces the rooms or the places from the index `first` on, all but the last `kept`."""

    items: Literal["rooms", "places"]
    first: int
    kept: int
    before: tuple[Any, ...]
    after: tuple[Any, ...]

    @property
    def subject(self) -> str:
        return f"list of {self.items}"

    @property
    def selection(self) -> None:
        return None

    def fits(self, contents: Contents) -> bool:
        listed = self._list(contents)
        is_as_long = len(listed) == self.first + len(self.before) + self.kept
        return is_as_long and tuple(listed[self._span(contents)]) == self.before

    def apply(self, contents: Contents) -> None:
        replace = contents.rooms.replace if self.items == "rooms" else contents.replace_places
        replace(self._span(contents), self.after)

    def inverse(self) -> "ListChange":
        return self._replace(before=self.after, after=self.before)

    def _list(self, contents: Contents) -> list[Any]:
        return contents.rooms.items if self.items == "rooms" else contents.places.items

    def _span(self, contents: Contents) -> slice:
        return slice(self.first, len(self._list(contents)) - self.kept)


class DefinitionChange(NamedTuple):
    """What a terrain's name means on the board. None is that it means nothing."""

    name: str
    before: Terrain | None
    after: Terrain | None
    # The whole map, if the name already had a meaning, so that routers price it again.
    selection: Selection | None = None

    @property
    def subject(self) -> str:
        return f"terrain {self.name!r}"

    def fits(self, contents: Contents) -> bool:
        if contents.terrains.get(self.name) != self.before:
            return False
        is_same_kind = self.before and self.after and self.before.kind == self.after.kind
        plane = contents.masks.get(self.name)
        return bool(is_same_kind) or plane is None or not plane.any()

    def apply(self, contents: Contents) -> None:
        if self.after is None:
            known = contents.terrains.items()
            contents.terrains = {name: each for name, each in known if name != self.name}
            contents.masks.pop(self.name, None)
        else:
            contents.terrains = in_painting_order({**contents.terrains, self.name: self.after})

    def inverse(self) -> "DefinitionChange":
        return self._replace(before=self.after, after=self.before)


class Patch:
    """All that one edit did. `board.undo(patch)` reverts it, and `board.redo(patch)` repeats it."""

    def __init__(self, grid: Grid, changes: Iterable[Change]) -> None:
        self.grid = grid
        self._changes = tuple(changes)

    @property
    def windows(self) -> list[Window]:
        """Windows that cover every cell whose terrain or attributes the patch changes."""
        selections = (change.selection for change in self._changes)
        return [
            window
            for selection in selections
            if selection is not None
            for window in windows_over(selection)
        ]

    def inverse(self) -> "Patch":
        """The patch that takes this one back."""
        return Patch(self.grid, (change.inverse() for change in reversed(self._changes)))

    def __bool__(self) -> bool:
        return bool(self._changes)

    def __repr__(self) -> str:
        return f"<Patch of {count_of(len(self._changes), 'change')}>"
