"""Other units, as the cells that they take from one mover."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Cells, Grid
from tilewright.routing.footprint import footprint
from tilewright.routing.movement import Movement

Numbers = NDArray[np.intp]


class Occupants(NamedTuple):
    """Cells by their number in reading order."""

    occupied: Numbers
    zones: Numbers
    origins: Numbers

    @classmethod
    def of(
        cls, grid: Grid, movement: Movement, avoid: Cells, enemies: Cells, origins: Cells
    ) -> "Occupants":
        occupied = Cells(np.concatenate([avoid.array, enemies.array]))
        return cls(
            cell_numbers(grid, places_covering(grid, movement, occupied, mover=origins)),
            cell_numbers(grid, places_beside(grid, movement, enemies)),
            cell_numbers(grid, origins),
        )

    def over_many_turns(self, movement: Movement) -> "Occupants":
        """What hinders a whole march. A zone that only stops a unit ends a turn, not the route."""
        return self._replace(zones=self.zones[:0]) if movement.zones == "stop" else self


def places_beside(grid: Grid, movement: Movement, cells: Cells) -> Cells:
    """The places where the mover would be next to one of `cells`."""
    return places_covering(grid, movement, _cells_beside(grid, movement, cells))


def _cells_beside(grid: Grid, movement: Movement, cells: Cells) -> Cells:
    """The neighbors of some cells. For a mover without diagonals, diagonal ones do not count."""
    rows, cols, counts = grid.neighbor_arrays(*cells.array.astype(np.intp).T)
    if movement.diagonals == "never":
        counts &= [not grid.is_diagonal(side) for side in range(len(grid.directions))]
    return Cells(np.stack([rows[counts], cols[counts]], axis=1))


def places_covering(
    grid: Grid, movement: Movement, cells: Cells, mover: Cells | None = None
) -> Cells:
    """The places where the mover would cover one of `cells`, other than those it covers now."""
    if movement.size == 1:
        return cells
    if mover is not None:
        own = cell_numbers(grid, cells_covered(grid, movement, mover))
        cells = Cells(cells.array[~np.isin(cell_numbers(grid, cells), own)])
    # A disk of hexes is the same turned about, so only squares need their steps reversed.
    return _spread(grid, movement, cells, 1 if grid.is_hex else -1)


def cells_covered(grid: Grid, movement: Movement, places: Cells) -> Cells:
    """All that movers on these places cover, mover by mover."""
    return places if movement.size == 1 else _spread(grid, movement, places, 1)


def _spread(grid: Grid, movement: Movement, cells: Cells, way: int) -> Cells:
    steps = np.array([part.steps for part in footprint(grid.layout, movement.size)]).swapaxes(0, 1)
    moved = (cells.array[:, None] + way * steps[grid.shift(*cells.indices)]).reshape(-1, 2)
    moved = np.where([grid.wraps_rows, grid.wraps_cols], moved % grid.shape, moved)
    return Cells(moved[((moved >= 0) & (moved < grid.shape)).all(axis=1)])


def cell_numbers(grid: Grid, cells: Cells) -> Numbers:
    rows, cols = cells.indices
    return rows.astype(np.intp) * grid.cols + cols
