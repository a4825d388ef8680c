"""Rasterizes shapes onto a grid: the cells whose middles they cover, and the steps they cross.

In axial coordinates the middles of squares and of hexes are whole numbers, and the steps in one
direction lie on parallel lines. So each direction is one scanline pass over the shapes' edges.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright.grid import Grid

Points = NDArray[np.float64]
Indices = NDArray[np.intp]

# An edge often runs right through cells' middles. Moving it by this (x, y) breaks those ties.
NUDGE = (1.3e-4, 0.7e-4)
# A line passes through a middle if it comes within this share of a step.
TOUCH_TOLERANCE = 5e-4
CROSSINGS_AT_ONCE = 2**20
ALONG_LANE = (1, 0)


def edges_of(points: Points, *, is_closed: bool) -> Points:
    """An array of (start, end) pairs. Those of a closed outline run clockwise."""
    if not is_closed:
        return np.stack([points[:-1], points[1:]], axis=1)
    edges = np.stack([points, np.roll(points, -1, axis=0)], axis=1)
    (x0, y0), (x1, y1) = (edges - points[0]).transpose(1, 2, 0)
    return edges if (x0 * y1 - x1 * y0).sum() >= 0 else edges[:, ::-1]


class Coverage:
    """Accumulates shapes, in any unit of length.

    `middle` is the (x, y) of cell (0, 0), and `spacing` the distances to the next column and row.
    Shapes are moved by `nudge`, in cells.
    """

    def __init__(self, grid: Grid, middle: ArrayLike, spacing: ArrayLike, nudge: ArrayLike) -> None:
        self._grid, self._middle, self._spacing = grid, np.array(middle), np.array(spacing)
        self._nudge = np.array(nudge)
        # A lane is a row, or on flat hexes a column. The planes here are by lane and place.
        self._is_transposed = grid._layout_table.staggers_cols
        lanes, places = grid.shape[::-1] if self._is_transposed else grid.shape
        # Summed along a lane, these give each cell's winding number.
        self._windings = np.zeros((lanes, places + 1), np.int32)
        self._touched = np.zeros((lanes, places), np.uint8)
        # The sides that are crossed with the nudge, and those that are with the opposite one.
        self._crossed = np.zeros((2, lanes, places), np.uint8)

    def add(self, edges: Points, *, is_closed: bool) -> None:
        """`edges` are those of any number of shapes, from `edges_of`."""
        in_cells = (edges.reshape(-1, 2, 2) - self._middle) / self._spacing
        nudged = [self._to_axial(in_cells + way * self._nudge) for way in (1, -1)]
        for side, step in self._forward_steps():
            for way in range(1 if is_closed and not self._grid._is_diagonal(side) else 2):
                for starts, shares, signs in self._crossings(nudged[way], step):
                    ends, back = starts + step, self._grid._opposite_side(side)
                    self._flag(self._crossed[way], starts, 1 << side)
                    self._flag(self._crossed[way], ends, 1 << back)
                    if not is_closed:
                        self._flag(self._touched, starts[shares < TOUCH_TOLERANCE], 1)
                        self._flag(self._touched, ends[shares > 1 - TOUCH_TOLERANCE], 1)
                    elif step == ALONG_LANE:
                        self._add_windings(ends, signs)

    def covered(self) -> NDArray[np.bool_]:
        """The cells whose middles lie inside an outline, or on a line."""
        is_inside = self._windings.cumsum(axis=1, dtype=np.int32)[:, :-1] != 0
        is_covered: NDArray[np.bool_] = is_inside | (self._touched != 0)
        return is_covered.T if self._is_transposed else is_covered

    def crossed(self) -> NDArray[np.uint8]:
        """Each cell's mask of the sides whose steps cross an edge.

        A diagonal is left out if it only grazes a corner, leads off the map, or if both ways
        around it are closed.
        """
        masks, opposite = self._crossed.transpose(0, 2, 1) if self._is_transposed else self._crossed
        grid, masks = self._grid, masks.copy()
        for side in filter(grid._is_diagonal, range(len(grid.directions))):
            is_needless = np.ones(grid.shape, bool)
            flanks = side - 1, (side + 1) % len(grid.directions)
            for first, second in (flanks, flanks[::-1]):
                beyond = grid._neighbor_plane(masks, first, outside=0xFF)
                is_needless &= (masks >> first | beyond >> second) & 1 == 1
            is_needless |= opposite >> side & 1 == 0
            is_needless |= ~grid._neighbor_plane(np.ones(grid.shape, bool), side, outside=False)
            masks[is_needless] &= 0xFF ^ 1 << side
        crossed: NDArray[np.uint8] = masks
        return crossed

    def _to_axial(self, points: Points) -> Points:
        """From columns and rows in the picture to (place along the lane, lane)."""
        axial = (points[..., ::-1] if self._is_transposed else points).copy()
        if self._grid.is_hex:
            axial[..., 0] -= axial[..., 1] / 2
        return axial

    def _axial_offset(self, lanes: Indices) -> Indices:
        """A cell's place in its lane, minus its first axial coordinate."""
        if not self._grid.is_hex:
            return np.zeros_like(lanes)
        slant: Indices = (lanes - self._grid._shift(lanes, lanes) + self._grid._shift(0, 0)) // 2
        return slant

    def _forward_steps(self) -> Iterator[tuple[int, tuple[int, int]]]:
        """Of each two opposite sides, the one that leads along the lane or to the next lane."""
        steps = self._grid._layout_table.steps_by_shift[self._grid._shift(0, 0)]
        for side, (down, right) in enumerate(steps):
            lane, place = (right, down) if self._is_transposed else (down, right)
            if (lane, place) > (0, 0):
                yield side, (place - int(self._axial_offset(np.array(lane))), lane)

    def _crossings(
        self, edges: Points, step: tuple[int, int]
    ) -> Iterator[tuple[Indices, Points, Indices]]:
        """For each such step that an edge crosses: its first cell, how far along, and which way."""
        basis = np.array([step, (0, 1) if step == ALONG_LANE else ALONG_LANE])
        inverse = np.linalg.inv(basis).round()
        lanes, places = self._crossed.shape[1:]
        corners = [(x, y) for x in (-1 - lanes // 2, places) for y in (-1, lanes)]
        on_map = (np.array(corners) @ inverse)[:, 1]
        alongs, lines = (edges @ inverse).transpose(2, 0, 1)
        bounds = np.ceil(np.sort(lines, axis=1)).clip(on_map.min(), on_map.max() + 1)
        firsts, counts = bounds[:, 0].astype(np.intp), np.diff(bounds)[:, 0].astype(np.intp)
        for part in np.array_split(np.flatnonzero(counts), counts.sum() // CROSSINGS_AT_ONCE + 1):
            edge = np.repeat(part, counts[part])
            line = firsts[edge] + np.arange(len(edge)) - np.searchsorted(edge, edge)
            (x0, x1), (y0, y1) = alongs[edge].T, lines[edge].T
            along, shares = np.divmod(x0 + (line - y0) / (y1 - y0) * (x1 - x0), 1)
            starts = np.stack([along.astype(np.intp), line], axis=1) @ basis
            yield starts, shares, np.where(y1 > y0, 1, -1)

    def _flag(self, masks: NDArray[np.uint8], cells: Indices, bit: int) -> None:
        lanes, places = cells[:, 1], cells[:, 0] + self._axial_offset(cells[:, 1])
        is_on_map = (lanes >= 0) & (lanes < len(masks)) & (places >= 0) & (places < masks.shape[1])
        masks[lanes[is_on_map], places[is_on_map]] |= bit

    def _add_windings(self, cells: Indices, signs: Indices) -> None:
        """From each of these cells on, its lane has entered or left a shape."""
        lanes, places = cells[:, 1], cells[:, 0] + self._axial_offset(cells[:, 1])
        is_on_map = (lanes >= 0) & (lanes < len(self._windings))
        places = places.clip(0, self._windings.shape[1] - 1)
        np.add.at(self._windings, (lanes[is_on_map], places[is_on_map]), signs[is_on_map])
