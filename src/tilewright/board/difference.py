"""What one board has that another lacks, in a form that can be stored and applied to a third."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board.board import Board
from tilewright.board.rooms import Outline
from tilewright.grid import Flags

# In a plane of masks, this stands for whatever the neighbors make it.
BY_NEIGHBORS = -1


def differing(before: Board, after: Board, *, is_exact: bool = False) -> Flags:
    """Unless it `is_exact`, an area differs only where it came or went, and not by its mask."""
    is_changed = np.zeros(after.shape, bool)
    old, new = before.layers(), after.layers()
    for name in old.keys() | new.keys():
        first, second = old.get(name, 0), new.get(name, 0)
        is_loose = not is_exact and name in new and after.terrains[name].kind == "area"
        is_changed |= np.not_equal(first != 0, second != 0) if is_loose else first != second
    return is_changed


class TerrainDifference(NamedTuple):
    """The `cells` whose terrain is replaced, and their `masks`, which may be `BY_NEIGHBORS`."""

    cells: Flags
    masks: Mapping[str, NDArray[np.int16]]

    @classmethod
    def between(cls, before: Board, after: Board) -> "TerrainDifference":
        """An area's mask is given only where it is unusual, so its neighbors need not change."""
        masks = {name: plane.astype(np.int16) for name, plane in after.layers().items()}
        for name, plane in masks.items():
            if after.terrains[name].kind == "area":
                plane[plane != 0] = BY_NEIGHBORS
        loose, trial = cls(differing(before, after), masks), before.copy()
        with trial.edit() as edit:
            for terrain in after.own_terrains:
                edit.define(terrain, replace=True)
        loose.apply(trial)
        is_odd = differing(trial, after, is_exact=True)
        for name, plane in masks.items():
            plane[is_odd] = after.masks(name)[is_odd]
        return cls(loose.cells | is_odd, masks)

    def apply(self, board: Board) -> None:
        cells, masks = self
        if not cells.any():
            return
        with board.edit() as edit:
            for name in dict.fromkeys([*board.layers(), *masks]):
                present, wanted = board.masks(name) != 0, masks.get(name, np.int16(0))
                if board.terrains[name].kind == "area":
                    edit.erase(name, cells & present & (wanted == 0))
                    edit.paint(name, cells & ~present & (wanted != 0))
                is_stated = cells & (wanted != BY_NEIGHBORS)
                edit.set_masks(name, np.where(is_stated, wanted, board.masks(name)))


class Difference(NamedTuple):
    """Of all but terrain: the attributes and markers `added` and `removed`, each as a board.

    `added` also defines any new terrains, and lists all the rooms if it `has_rooms`, and all the
    places if it `has_places`.
    """

    added: Board
    removed: Board
    has_rooms: bool
    has_places: bool

    @classmethod
    def between(cls, before: Board, after: Board) -> "Difference":
        terrains = [each for each in after.own_terrains if each not in before.own_terrains]
        added = Board(after.grid, terrains=terrains, origin=after.origin)
        removed, has_rooms = Board(after.grid, origin=after.origin), before.rooms != after.rooms
        with added.edit() as adding, removed.edit() as removing:
            for name in dict.fromkeys((*before.attribute_names, *after.attribute_names)):
                is_set, was_set = after.has_attribute(name), before.has_attribute(name)
                is_same = is_set & was_set
                if is_same.any():
                    old, new = before.attribute(name), after.attribute(name)
                    is_same &= (old == new) | ((old != old) & (new != new))  # NaN is itself here
                removing.set_attribute(name, was_set & ~is_same, True)
                if (is_new := is_set & ~is_same).any():
                    adding.set_attribute(name, is_new, after.attribute(name)[is_new])
            for name in dict.fromkeys((*before.markers, *after.markers)):
                was_on, is_on = (dict.fromkeys(b.markers.get(name, ())) for b in (before, after))
                removing.mark(name, [cell for cell in was_on if cell not in is_on])
                adding.mark(name, [cell for cell in is_on if cell not in was_on])
            if has_rooms:
                adding.set_rooms(after.rooms)
            if has_places := before.places != after.places:
                adding.set_places(after.places)
        return cls(added, removed, has_rooms, has_places)

    @property
    def is_empty(self) -> bool:
        has_cells = any(b.attribute_names or b.markers for b in (self.added, self.removed))
        return not (has_cells or self.has_rooms or self.has_places or self.added.own_terrains)

    def apply(self, board: Board) -> None:
        """Cells are placed by the boards' origins, as an infinite map may have grown since."""
        added, removed, has_rooms, has_places = self
        shift = np.subtract(added.origin, board.origin)
        with board.edit() as edit:
            for terrain in added.own_terrains:
                edit.define(terrain, replace=True)
            for name in removed.attribute_names:
                edit.clear_attribute(name, np.argwhere(removed.has_attribute(name)) + shift)
            for name in added.attribute_names:
                is_set = added.has_attribute(name)
                edit.set_attribute(name, np.argwhere(is_set) + shift, added.attribute(name)[is_set])
            for name, cells in removed.markers.items():
                edit.unmark(name, cells + shift)
            for name, cells in added.markers.items():
                edit.mark(name, cells + shift)
            if has_rooms:
                edit.set_rooms(
                    replace(room, outline=Outline((room.outline.corners + shift).tolist()))
                    for room in added.rooms
                )
            if has_places:
                edit.set_places(
                    replace(place, cell=(place.cell + shift).tolist()) for place in added.places
                )
