"""Moving, turning and mirroring cells and their masks, on squares and on hexes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.grid.cell import Cells
from tilewright.grid.grid import Grid

# Matrices that act on the axial (q, r): one turn clockwise, and a mirror from left to right.
TURN_SQUARES, TURN_HEXES = ((0, -1), (1, 0)), ((0, -1), (1, 1))
MIRROR_SQUARES, MIRROR_FLAT, MIRROR_POINTY = (
    ((-1, 0), (0, 1)),
    ((-1, 0), (1, 1)),
    ((-1, -1), (0, 1)),
)


class Transform(NamedTuple):
    """Takes the cell `anchor` of one grid to the cell `at` of another, with the same directions.

    About that cell it mirrors first, and then turns by quarters, or on hexes by sixths.
    """

    source: Grid
    target: Grid
    anchor: tuple[int, int]
    at: tuple[int, int]
    turns: int = 0
    mirror: bool = False

    @property
    def _matrix(self) -> NDArray[np.int64]:
        grid = self.source
        turn, mirror = TURN_SQUARES, MIRROR_SQUARES
        if grid.is_hex:
            turn = TURN_HEXES
            mirror = MIRROR_POINTY if grid._layout_table.staggers_rows else MIRROR_FLAT
        turned = np.linalg.matrix_power(np.array(turn), self.turns % len(grid._straight_sides))
        return turned @ mirror if self.mirror else turned

    def cells(self, cells: Cells) -> Cells:
        """Where they land, in the same order. That may be off the map."""
        source, target = self.source, self.target
        offsets = np.array(source._axial_arrays(*cells.indices)).T - source.to_axial(self.anchor)
        q, r = (offsets @ self._matrix.T + target.to_axial(self.at)).T
        return Cells(np.c_[r + target._slant_of_col(q), q + target._slant_of_row(r)])

    def masks(self, masks: NDArray[Any]) -> NDArray[Any]:
        grid = self.source
        steps = grid._layout_table.steps_by_shift[grid._shift(0, 0)]
        spokes = [grid.to_axial(step) for step in steps]
        moved: NDArray[Any] = masks & grid.center_mask
        for side, spoke in enumerate(spokes):
            moved |= (masks >> side & 1) << spokes.index(tuple(self._matrix @ spoke))
        return moved
