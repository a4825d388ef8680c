"""The cells that units cover, and those that other units take from a mover.

A unit larger than one cell is a block of squares from its top left, or a disk of hexes.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Cells, Grid
from tilewright.grid.layouts import Step
from tilewright.routing.movement import Movement


class FootprintCell(NamedTuple):
    """One cell of a unit: the step to it from a plain or a shifted cell, and its inner sides."""

    steps: tuple[Step, Step]
    inner_sides: int


@cache
def footprint(layout: str, size: int) -> tuple[FootprintCell, ...]:
    grid, reach = Grid(4 * size, 4 * size, layout), size - 1
    centers = sorted(
        [(2 * size, 2 * size), (2 * size - 1, 2 * size - 1)], key=lambda c: grid._shift(*c)
    )

    def covered(center: tuple[int, int]) -> list[tuple[int, int]]:
        if grid.is_hex:
            return list(grid.disk(center, reach))
        return [(center[0] + down, center[1] + right) for down, right in np.ndindex(size, size)]

    plain, shifted = (
        [(row - center[0], col - center[1]) for row, col in covered(center)] for center in centers
    )
    cells, ways = covered(centers[0]), list(enumerate(grid.directions))
    inner_sides = (
        sum(1 << side for side, way in ways if grid.neighbor(cell, way) in cells) for cell in cells
    )
    return tuple(map(FootprintCell, zip(plain, shifted, strict=True), inner_sides))


def footprint_steps(grid: Grid, movement: Movement) -> NDArray[np.int32]:
    """The footprint's (down, right) steps as one array, by cell and then by shift."""
    return np.array([part.steps for part in footprint(grid.layout, movement.size)], np.int32)


Numbers = NDArray[np.intp]


class Occupants(NamedTuple):
    """Other units during one query, as cells numbered in reading order."""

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

    def for_route(self, movement: Movement) -> "Occupants":
        """For a route of many turns: under the "stop" rule a zone ends a turn, not the route."""
        return self._replace(zones=self.zones[:0]) if movement.zones == "stop" else self


def places_beside(grid: Grid, movement: Movement, cells: Cells) -> Cells:
    """The places where the mover would be next to one of `cells`, diagonally if it moves so."""
    return places_beside_each(grid, movement, cells)[0]


def places_beside_each(grid: Grid, movement: Movement, cells: Cells) -> tuple[Cells, Numbers]:
    """The same, and for each place the index of the cell that it is next to."""
    rows, cols, is_neighbor = grid._neighbor_arrays(*cells.array.astype(np.intp).T)
    if movement.diagonals == "never":
        is_neighbor &= [not grid._is_diagonal(side) for side in range(len(grid.directions))]
    places = Cells(np.stack([rows[is_neighbor], cols[is_neighbor]], axis=1))
    indices = is_neighbor.nonzero()[0]
    if movement.size == 1:
        return places, indices
    places, covered = _offset_by_footprint(grid, movement, places, is_reversed=True)
    return places, indices[covered]


def places_covering(
    grid: Grid, movement: Movement, cells: Cells, mover: Cells | None = None
) -> Cells:
    """The places where the mover would cover one of `cells`, other than those it covers now."""
    if movement.size == 1:
        return cells
    if mover is not None:
        own = cell_numbers(grid, cells_covered(grid, movement, mover))
        cells = Cells(cells.array[~np.isin(cell_numbers(grid, cells), own)])
    return _offset_by_footprint(grid, movement, cells, is_reversed=True)[0]


def cells_covered(grid: Grid, movement: Movement, places: Cells) -> Cells:
    """The cells that units on these places cover, unit by unit."""
    return places if movement.size == 1 else _offset_by_footprint(grid, movement, places)[0]


def _offset_by_footprint(
    grid: Grid, movement: Movement, cells: Cells, *, is_reversed: bool = False
) -> tuple[Cells, Numbers]:
    """The cells moved by each step of the footprint, and the index that each came from."""
    # A disk of hexes is symmetric, so only squares need their steps reversed.
    sign = -1 if is_reversed and not grid.is_hex else 1
    steps = footprint_steps(grid, movement).swapaxes(0, 1)
    moved = cells.array[:, None] + sign * steps[grid._shift(*cells.indices)]
    moved = np.where([grid.wraps_rows, grid.wraps_cols], moved % grid.shape, moved)
    is_on_map = ((moved >= 0) & (moved < grid.shape)).all(axis=2)
    return Cells(moved[is_on_map]), is_on_map.nonzero()[0]


def cell_numbers(grid: Grid, cells: Cells) -> Numbers:
    rows, cols = cells.indices
    return rows.astype(np.intp) * grid.cols + cols
