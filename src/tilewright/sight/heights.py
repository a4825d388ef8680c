"""Sight over heights: all that one observer sees, and a single line.

The viewshed kernel follows lines between centers. A wall is also seen if only a part of it is lit,
so shadowcasting tells the kernel which are, among the cover that is taller than the eye.
"""

from functools import cache
from itertools import product

import numpy as np

from tilewright._kernels.viewshed import Viewshed
from tilewright.board import Board
from tilewright.grid import Cell, Grid, Window
from tilewright.sight.relief import Band, Relief, in_units, read_relief
from tilewright.sight.result import Bounds, View
from tilewright.sight.shadows import bounds_around, lit_cells

# How far from the line to a wall's center a cell can bear on whether some part of it is lit.
LINE_MARGIN = 3


def view_over_heights(board: Board, origin: tuple[int, int], radius: float, eye: float) -> View:
    grid, (row, col), height = board.grid, origin, in_units(eye)
    top, left, bottom, right = bounds = bounds_around(grid, origin, int(radius))
    band = Band.around(grid, Window(*bounds), margin=2)
    relief = read_relief(board, band)
    is_tall, sides = relief.taller_than(height)
    inner = np.s_[2:-2, 2:-2]
    sides = None if sides is None else sides[inner]
    lit = lit_cells(grid, bounds, ~is_tall[inner], sides, origin, radius)
    window = (top - row, left - col, bottom - row, right - col)
    return bounds, _viewshed(grid, band, relief, origin, height).scan(window, radius, lit)


def is_line_clear(board: Board, start: Cell, end: Cell, eye: float) -> bool:
    """Halfway around a wrapped map, a cell lies in more than one direction. Any will do."""
    grid = board.grid
    top, left, bottom, right = bounds = bounds_around(grid, start, grid.rows + grid.cols)
    rows = range(top + (end.row - top) % grid.rows, bottom, grid.rows)
    cols = range(left + (end.col - left) % grid.cols, right, grid.cols)
    return any(
        _sees(board, bounds, start, Cell(*image), in_units(eye)) for image in product(rows, cols)
    )


def _sees(board: Board, bounds: Bounds, start: Cell, end: Cell, eye: int) -> bool:
    """`end` may lie beyond a seam."""
    grid = board.grid
    band = Band.along(grid, start, end, LINE_MARGIN)
    relief = read_relief(board, band)
    viewshed = _viewshed(grid, band, relief, start, eye)
    down, across = end.row - start.row, end.col - start.col
    if viewshed.sees(down, across, is_lit=False):
        return True
    if not viewshed.sees(down, across, is_lit=True):
        return False
    # It is a wall whose center is hidden. Shadowcasting looks for another part, within the band.
    rows, cols = np.broadcast_arrays(band.rows, band.cols)
    is_inside = (rows >= bounds[0]) & (cols >= bounds[1]) & (rows < bounds[2]) & (cols < bounds[3])
    rows, cols = rows[is_inside], cols[is_inside]
    box = Window(int(rows.min()), int(cols.min()), int(rows.max()) + 1, int(cols.max()) + 1)
    places = rows - box.top, cols - box.left
    is_tall, tall_sides = relief.taller_than(eye)
    clear, sides = np.zeros(box.shape, bool), None
    clear[places] = ~is_tall[is_inside]
    if tall_sides is not None:
        sides = np.zeros(box.shape, np.uint8)
        sides[places] = tall_sides[is_inside]
    lit = lit_cells(grid, box, clear, sides, start, sum(box.shape))
    return lit[(end.row - box.top) * box.shape[1] + end.col - box.left] != 0


def _viewshed(
    grid: Grid, band: Band, relief: Relief, origin: tuple[int, int], eye: int
) -> Viewshed:
    return Viewshed(
        relief.ground,
        relief.cover,
        relief.side_masks,
        relief.side_heights,
        top=band.top - origin[0],
        lefts=band.lefts - origin[1],
        eye=eye,
        steps=_axial_steps(grid.layout),
        staggers_rows=grid._layout_table.staggers_rows,
        staggers_cols=grid._layout_table.staggers_cols,
        shift=grid._shift(*origin),
    )


@cache
def _axial_steps(layout: str) -> list[tuple[int, int]]:
    """The (r, q) of a step in each direction."""
    grid = Grid(1, 1, layout)
    steps = grid._layout_table.steps_by_shift[grid._shift(0, 0)]
    return [(r, q) for q, r in map(grid.to_axial, steps)]
