"""A window of a board as a small board, so that code for whole maps can work on a part of one."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board.attributes import AttributePlane
from tilewright.board.board import Board
from tilewright.grid import Cell, Grid, Window


class Excerpt:
    """`board` has the terrain and the attributes of `source` in `window`, and is only for reading.

    Its planes are views, so it costs nothing to make. All other members use the source's cells.
    What depends on a cell's neighbors is wrong along the cut, so ask for a window with a margin.
    """

    def __init__(self, source: Board, wanted: Window | None = None) -> None:
        """By default it is of the whole map."""
        grid = source.grid
        self.source = source
        self.window = grid.window if wanted is None else _fitted(grid, wanted)
        self.is_whole = self.window == grid.window
        self.board = source if self.is_whole else _view(source, self.window)

    def spread(self, plane: NDArray[Any]) -> NDArray[Any]:
        """A plane of the excerpt as one of the whole map, which is zero elsewhere."""
        if self.is_whole:
            return plane
        whole = np.zeros((*self.source.shape, *plane.shape[2:]), plane.dtype)
        whole[self.window.slices] = plane
        return whole

    def plane(self, query: Callable[..., NDArray[Any]], *arguments: object) -> NDArray[Any]:
        """What a query such as `has_tag` gives for the excerpt, spread over the whole map."""
        return self.spread(query(self.board, *arguments))

    def cells_where(self, plane: NDArray[Any]) -> list[Cell]:
        """The nonzero cells of a plane of the excerpt, in reading order."""
        return [Cell(row, col) for row, col in (np.argwhere(plane) + self.window[:2]).tolist()]

    def holds(self, cell: Cell) -> bool:
        top, left, bottom, right = self.window
        return top <= cell.row < bottom and left <= cell.col < right

    @cached_property
    def markers(self) -> dict[str, tuple[Cell, ...]]:
        """Those in the window, in the source's order."""
        if self.is_whole:
            return dict(self.source.markers.items())
        top, left, bottom, right = self.window
        return {
            name: tuple(
                cell for cell in cells if top <= cell[0] < bottom and left <= cell[1] < right
            )
            for name, cells in self.source.markers.items()
        }


def _fitted(grid: Grid, wanted: Window) -> Window:
    """On the map. One that crosses a seam goes all the way round, and so wraps as the map does."""
    top, left, bottom, right = wanted
    if grid.wraps_rows and (top < 0 or bottom > grid.rows):
        top, bottom = 0, grid.rows
    if grid.wraps_cols and (left < 0 or right > grid.cols):
        left, right = 0, grid.cols
    # An even corner keeps the stagger of hexes.
    return Window(top // 2 * 2, left // 2 * 2, bottom, right).within(grid.window)


def _view(source: Board, window: Window) -> Board:
    whole, (rows, cols), part = source.grid, window.shape, window.slices
    wrap = whole._wrap_of_part(rows == whole.rows, cols == whole.cols)
    board = Board(Grid(rows, cols, whole.layout, wrap), edges=source.edges)
    contents, given = board._contents, source._contents
    contents.terrains = given.terrains
    contents.masks = {name: plane[part] for name, plane in given.masks.copy().items()}
    contents.attributes = {
        name: AttributePlane(values[part], is_set[part])
        for name, (values, is_set) in given.attributes.copy().items()
    }
    return board
