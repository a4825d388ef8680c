"""Each kind of write to a board. A change holds its before and its after."""

from typing import NamedTuple, Protocol

import numpy as np

from tilewright.board.attributes import AttributePlane, converts_exactly
from tilewright.board.contents import Contents, MaskPlane
from tilewright.board.places import Place
from tilewright.board.rooms import Room
from tilewright.board.terrain import Terrain
from tilewright.grid import Cell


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
