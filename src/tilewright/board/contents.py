"""What a board stores, and a short journal of where it last changed."""

from collections import deque
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from tilewright.board.attributes import AttributePlane
from tilewright.board.rooms import Room
from tilewright.board.terrain import STANDARD_TERRAINS, Terrain
from tilewright.grid import Cell, Grid, Window

MaskPlane = NDArray[np.unsignedinteger]

# A reader that falls further behind than this starts afresh.
JOURNAL_LENGTH = 4096


def mask_dtype(grid: Grid) -> np.dtype[np.unsignedinteger]:
    return np.dtype(np.uint8 if grid.is_hex else np.uint16)


class Contents:
    """Only the changes in `changes.py` write here, so that every write can be undone and seen.

    A plane stays allocated once it has been used, even if it is all zeros again. Telling whether
    it is would make a small edit cost as much as the map is large.
    """

    def __init__(self, grid: Grid, edges_continue: bool) -> None:
        self.grid = grid
        self.edges_continue = edges_continue
        self.terrains: dict[str, Terrain] = dict(STANDARD_TERRAINS)
        self.masks: dict[str, MaskPlane] = {}
        self.attributes: dict[str, AttributePlane] = {}
        self.markers: dict[str, tuple[Cell, ...]] = {}
        self.marker_names: set[str] = set()  # all that were ever used
        self.rooms: tuple[Room, ...] = ()
        self.is_being_edited = False
        self.version = 0
        self._journal: deque[tuple[int, Window]] = deque(maxlen=JOURNAL_LENGTH)

    def mask_plane(self, terrain: str) -> MaskPlane:
        """A terrain's plane, allocated if need be."""
        if terrain not in self.masks:
            self.masks[terrain] = np.zeros(self.grid.shape, mask_dtype(self.grid))
        return self.masks[terrain]

    def note_change(self, windows: list[Window]) -> None:
        for window in windows:
            self._journal.append((self.version + 1, window))
            self.version += 1

    def changes_since(self, version: int) -> tuple[int, list[Window]]:
        """The present version, and windows that cover every cell changed after `version`."""
        # Entries carry their version and are copied in one step, as another thread may be editing.
        present = self.version
        latest = list(islice(reversed(self._journal), present - version))
        if latest and latest[-1][0] != version + 1:
            return present, [self.grid.window]
        return present, list(dict.fromkeys(window for _, window in latest))
