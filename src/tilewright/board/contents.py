"""What a board stores, and a short log of where it last changed."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from tilewright.board.attributes import AttributePlane
from tilewright.board.markers import NAME, TITLE, MarkerTable
from tilewright.board.places import Place
from tilewright.board.rooms import Room
from tilewright.board.terrain import STANDARD_TERRAINS, Terrain, in_painting_order
from tilewright.grid import Cell, Grid, Window
from tilewright.grid.cell import parse_a1

MaskPlane = NDArray[np.unsignedinteger]
Item = TypeVar("Item")

# A reader that falls further behind than this starts afresh.
LOG_LENGTH = 4096
_STANDARD = in_painting_order(STANDARD_TERRAINS)


def mask_dtype(grid: Grid) -> np.dtype[np.unsignedinteger]:
    return np.dtype(np.uint8 if grid.is_hex else np.uint16)


class VersionedList(Generic[Item]):
    """A list that readers get as a tuple, which is built once for each version that is read."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self._version = 0
        self._cached: tuple[int, tuple[Item, ...]] = (0, ())

    def replace(self, span: slice, items: tuple[Item, ...]) -> None:
        self.items[span] = items
        self._version += 1

    def snapshot(self) -> tuple[Item, ...]:
        version, cached = self._version, self._cached
        if cached[0] != version:
            cached = self._cached = version, tuple(self.items)
        return cached[1]


class Contents:
    """Only the changes in `changes.py` write here, so that every write can be undone and seen.

    A terrain's plane stays allocated once it has been used, as there are few terrains. There may
    be any number of attributes, so their cells are counted, and an empty plane is freed.

    Other threads read without a lock. So a reader looks a name up once, copies a dictionary before
    it loops over it, and takes a version number before the data that it will cache under it.
    """

    def __init__(self, grid: Grid, edges_continue: bool) -> None:
        self.grid = grid
        self.edges_continue = edges_continue
        self.terrains: Mapping[str, Terrain] = _STANDARD  # replaced whole, never changed in place
        self.masks: dict[str, MaskPlane] = {}
        self.attributes: dict[str, AttributePlane] = {}
        self.attribute_counts: dict[str, int] = {}
        # Of freed attributes too, which still read as blank planes.
        self.attribute_types: dict[str, np.dtype[Any]] = {}
        self.markers = MarkerTable()
        self.rooms: VersionedList[Room] = VersionedList()
        self.places: VersionedList[Place] = VersionedList()
        self.is_being_edited = False
        self.version = 0
        self._change_log: dict[int, Window] = {}  # by the version that each change led to
        self._named_cells: tuple[object, dict[str, tuple[Cell, ...]]] = (None, {})
        self.names_revision = 0  # grows when the places or the attribute `name` change

    def mask_plane(self, terrain: str) -> MaskPlane:
        """A terrain's plane, allocated if need be."""
        if terrain not in self.masks:
            self.masks[terrain] = np.zeros(self.grid.shape, mask_dtype(self.grid))
        return self.masks[terrain]

    def text_cell(self, name: str) -> Cell | None:
        """The cell whose attribute of this name is the map's title, subtitle or scale, if any."""
        if (plane := self.attributes.get(name)) is None:
            return None
        first = Cell(*divmod(int(plane.is_set.argmax()), self.grid.cols))
        # A theme puts its title on the start.
        is_only_title = name == TITLE and self.attribute_counts.get(name) == 1
        return first if first == (0, 0) or is_only_title else None

    @cached_property
    def place_numbers(self) -> dict[tuple[Cell, str], int]:
        """The index of each place. Only edits read it."""
        return {(each.cell, each.name): n for n, each in enumerate(self.places.items)}

    def replace_places(self, span: slice, places: tuple[Place, ...]) -> None:
        if span.start == len(self.places.items):  # so that adding many takes linear time
            for number, each in enumerate(places, span.start):
                self.place_numbers[each.cell, each.name] = number
        else:
            vars(self).pop("place_numbers", None)
        self.places.replace(span, places)
        self.names_revision += 1

    def named_cells(self) -> dict[str, tuple[Cell, ...]]:
        """The cells of each town and place. The map is searched only when names change.

        A place called K2 is meant by that name. The attribute `name` never hides A1 notation.
        """
        revision, names = self.names_revision, self.attributes.get(NAME)
        if self._named_cells[0] != revision:
            found: dict[str, dict[Cell, None]] = {}
            if names is not None and names.holds_text:
                for row, col in np.argwhere(names.is_set.copy()).tolist():
                    if parse_a1(name := names.values[row, col]) is None:
                        found.setdefault(name, {})[Cell(row, col)] = None
            for place in self.places.snapshot():
                found.setdefault(place.name, {})[place.cell] = None
            self._named_cells = revision, {name: tuple(cells) for name, cells in found.items()}
        return self._named_cells[1]

    def note_change(self, windows: list[Window]) -> None:
        for window in windows:
            self._change_log[self.version + 1] = window
            self._change_log.pop(self.version + 1 - LOG_LENGTH, None)
            self.version += 1

    def changes_since(self, version: int) -> tuple[int, list[Window]]:
        """The present version, and windows that cover every cell changed after `version`."""
        # Entries are looked up, not iterated over, as another thread may be editing.
        present = self.version
        try:
            windows = [self._change_log[later] for later in range(version + 1, present + 1)]
        except KeyError:
            windows = [self.grid.window]
        return present, list(dict.fromkeys(reversed(windows)))
