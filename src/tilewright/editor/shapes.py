"""Rectangles and ellipses as cells, and the cells, sides and loops around them."""

from itertools import pairwise

import numpy as np

from tilewright.drawing.shape import CellShape
from tilewright.editor.strokes import Side, unwrapped
from tilewright.grid import Cell, Cells, CellSet, Grid


def box_between(first: Cell, last: Cell) -> CellSet:
    return CellSet.of_window(CellSet([first, last]).window)


def ellipse_between(first: Cell, last: Cell, shape: CellShape) -> CellSet:
    """The cells whose middles lie in the ellipse that fills their box."""
    box = box_between(first, last).cells.array
    centers = shape.centers(box)
    low, high = centers.min(axis=0), centers.max(axis=0)
    # A little less than half a cell, or a small ellipse would be its whole box.
    offsets = (centers - (low + high) / 2) / ((high - low) / 2 + 0.4 * shape.size)
    return CellSet(box[np.hypot(*offsets.T) <= 1])


def border_of(cells: CellSet, grid: Grid) -> Cells:
    """Those of the cells that touch the outside, even at a corner."""
    rows, cols, on_map = unwrapped(grid)._neighbor_arrays(*cells.cells.indices)
    return Cells(cells.cells.array[~(on_map & cells.holds(rows, cols)).all(axis=1)])


def sides_around(cells: CellSet, grid: Grid) -> list[Side]:
    border = border_of(cells, grid)
    rows, cols, on_map = unwrapped(grid)._neighbor_arrays(*border.indices)
    which, sides = np.nonzero(~(on_map & cells.holds(rows, cols)))
    found = np.c_[border.array[which], sides][np.isin(sides, grid._straight_sides)]
    return list(map(tuple, found.tolist()))


def loop_around(cells: CellSet, shape: CellShape) -> list[Cell]:
    """A closed chain through the outer cells of a convex shape."""
    grid = unwrapped(shape.geometry.grid)
    outer = Cells(sorted({side[:2] for side in sides_around(cells, grid)}))
    x, y = (shape.centers(outer.array) - shape.centers(cells.cells.array).mean(axis=0)).T
    ring = list(Cells(outer.array[np.argsort(np.arctan2(y, x), kind="stable")]))
    return ring[:1] + [cell for pair in pairwise([*ring, ring[0]]) for cell in grid.line(*pair)[1:]]
