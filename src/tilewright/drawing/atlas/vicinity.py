"""The terrain and attributes in and around a window of the atlas."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import STANDARD_TERRAINS, Board
from tilewright.board.areas import area_masks
from tilewright.drawing.atlas.art.easel import phase_of
from tilewright.drawing.procedural import hash_cells
from tilewright.drawing.shape import SubGrid
from tilewright.grid import Window
from tilewright.grid.hex_sides import SIDES

Flags = NDArray[np.bool_]
Masks = NDArray[np.int64]

# No sprite depends on a hex farther away than this. The deepest water looks the farthest.
MARGIN = 7


class Neighborhood(SubGrid):
    """Planes over a window and a margin. Beyond the map, they repeat its edge or its far side.

    That fills the notches along the map's edge, so that the picture is a clean rectangle.
    """

    def __init__(self, board: Board, window: Window) -> None:
        super().__init__(board.grid, window, MARGIN)
        self.board = board
        whole, (top, left, bottom, right) = board.grid, self.window
        self.rows, self.cols = np.arange(top, bottom)[:, None], np.arange(left, right)[None]
        self.wanted = np.s_[window.top - top : -MARGIN, window.left - left : -MARGIN]
        rows = self.rows if whole.wraps_rows else self.rows.clip(0, whole.rows - 1)
        cols = self.cols if whole.wraps_cols else self.cols.clip(0, whole.cols - 1)
        self.is_on_map: Flags = (rows == self.rows) & (cols == self.cols)
        self._on_board = (rows % whole.rows, cols % whole.cols)
        self._nearest_on_map = (rows - top, cols - left)
        self._edges_continue = board.edges == "continue"
        self.nowhere: Flags = np.zeros(self.grid.shape, bool)
        self._masks: dict[str, Masks] = {}
        # A standard name's art suits one kind of terrain. A board's own terrain of another kind
        # is listed under a name of its own, and leaves the standard one absent.
        self.terrains = dict(board.terrains)
        for own in board.own_terrains:
            if STANDARD_TERRAINS.get(own.name, own).kind != own.kind:
                self.terrains |= {own.name: STANDARD_TERRAINS[own.name], f"own {own.name}": own}
                self._masks[own.name] = np.zeros(self.grid.shape, np.int64)

    def masks(self, terrain: str) -> Masks:
        """The stored masks, and 0 off the map."""
        if terrain not in self._masks:
            stored = self.board.masks(self.terrains[terrain].name)[self._on_board]
            self._masks[terrain] = stored.astype(np.int64) * self.is_on_map
        return self._masks[terrain]

    def has(self, *terrains: str) -> Flags:
        """Where any of these areas lies, off the map too if areas continue there."""
        return self._continued(np.any([self.masks(name) != 0 for name in terrains], axis=0))

    def is_joined(self, terrain: str) -> Flags:
        """Where an area's mask agrees with its neighbors, as painting keeps it."""
        masks = self.masks(terrain)
        if not masks.any():
            return self.nowhere
        present = (masks != 0) | (~self.is_on_map & self._edges_continue)
        return self._continued((masks != 0) & (masks == self.area(present)))

    def _continued(self, flags: Flags) -> Flags:
        return flags[self._nearest_on_map] if self._edges_continue else flags

    def number(self, attribute: str, default: float) -> NDArray[Any]:
        board = self.board
        if holds_numbers(board, attribute):
            is_set = board.has_attribute(attribute)[self._on_board]
            return np.where(is_set, board.attribute(attribute)[self._on_board], default)
        return np.full(self.grid.shape, default)

    # Neighbors

    def across(self, plane: NDArray[Any], side: int) -> NDArray[Any]:
        return self.grid.neighbor_plane(plane, side % SIDES, outside=0)

    def sides_where(self, flags: Flags) -> Masks:
        """For each hex, the mask of the sides whose neighbor is flagged."""
        masks = np.zeros(self.grid.shape, np.int64)
        for side in range(SIDES if flags.any() else 0):
            masks |= self.across(flags, side).astype(np.int64) << side
        return masks

    def links_into(self, links: Masks) -> Masks:
        """For each hex, the mask of the sides whose neighbor links to it."""
        masks = np.zeros(self.grid.shape, np.int64)
        for side in range(SIDES if links.any() else 0):
            masks |= (self.across(links, side) >> self.grid.opposite_side(side) & 1) << side
        return masks

    def area(self, flags: Flags) -> Masks:
        return area_masks(self.grid, flags, edges_continue=False).astype(np.int64)

    def grown(self, flags: Flags) -> Flags:
        grown: Flags = flags | (self.sides_where(flags) != 0)
        return grown

    def shrunk(self, flags: Flags) -> Flags:
        return ~self.grown(~flags)

    # Variants

    def phases(self) -> Masks:
        return phase_of(*self.board.grid.axial_arrays(self.rows, self.cols))

    def hash_cells(self, name: str, count: int) -> Masks:
        return hash_cells(self.rows, self.cols, name, count)


def holds_numbers(board: Board, attribute: str) -> bool:
    """A user's map may give one of our attributes as text, which the atlas passes over."""
    return attribute in board.attribute_names and board.attribute(attribute).dtype.kind in "biuf"
