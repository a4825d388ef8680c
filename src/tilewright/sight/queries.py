"""`visible` and `sees`, which check their arguments and choose the kind of sight."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright.board import Board
from tilewright.board.terrain import GREATEST_HEIGHT
from tilewright.errors import InputError, quote, real_number
from tilewright.grid import AddressBook, CellLike, CellsLike, Grid
from tilewright.sight.heights import is_line_clear, view_over_heights
from tilewright.sight.result import Sight, compact_views
from tilewright.sight.shadows import level_view

_grid_of = lru_cache(maxsize=64)(Grid)


def visible(
    source: Board | ArrayLike,
    origin: CellsLike,
    radius: float | None = None,
    *,
    eye: float | None = None,
    layout: str | None = None,
    wrap: str | None = None,
) -> Sight:
    """The cells seen from `origin`, within `radius` if one is given.

    `origin` is one cell or several, and the result has all that any of them sees. `source` is a
    board, whose terrains say what blocks sight, or an array with its `layout` and `wrap`, in which
    what is truthy is transparent. Between transparent cells sight is symmetric. An opaque cell is
    seen if any part of it is.

    With `eye`, sight heeds a board's attribute `height`. A line runs from that far above the
    observer's ground to as far above the target's, and a terrain blocks up to its own `height`.

    >>> (0, 2) in visible([[1, 0, 1], [1, 1, 1]], (0, 0))
    False
    >>> (0, 2) in visible([[1, 0, 1], [1, 1, 1]], [(0, 0), (1, 2)])
    True
    """
    plane, grid, addresses = _read_source(source, layout, wrap)
    origins = addresses.pairs(origin)
    farthest = grid.rows + grid.cols
    if radius is None:
        radius = farthest
    elif not (type(radius) is int and radius >= 0) and not real_number("radius", radius) >= 0:
        raise InputError(f"radius cannot be {quote(radius)}: give 0 or more.")
    radius = radius if radius < farthest else farthest
    if eye is None and len(origins) == 1:  # the usual call, which takes only microseconds
        views = [level_view(plane, grid, origins[0], radius)]
        return Sight(grid, addresses, origins, views, plane, radius)
    return _sight_of_all(plane, grid, addresses, list(dict.fromkeys(origins)), radius, eye)


def _sight_of_all(
    source: Board | NDArray[Any],
    grid: Grid,
    addresses: AddressBook,
    origins: list[tuple[int, int]],
    radius: float,
    eye: float | None,
) -> Sight:
    if eye is None:
        views = (level_view(source, grid, cell, radius) for cell in origins)
    else:
        board, height = _read_eye(source, eye)
        views = (view_over_heights(board, cell, radius, height) for cell in origins)
    return Sight(grid, addresses, origins, compact_views(grid, views), source, radius, eye)


def sees(
    source: Board | ArrayLike,
    origin: CellLike,
    target: CellLike,
    *,
    eye: float | None = None,
    layout: str | None = None,
    wrap: str | None = None,
) -> bool:
    """Whether `target` is among the cells `visible` from the one cell `origin`.

    `source`, `eye`, `layout` and `wrap` are as for `visible`.

    >>> sees([[1, 0, 1], [1, 1, 1]], (1, 0), (1, 2))
    True
    """
    plane, grid, addresses = _read_source(source, layout, wrap)
    start, end = addresses.cell(origin), addresses.cell(target)
    if eye is not None:
        board, height = _read_eye(plane, eye)
        return is_line_clear(board, start, end, height)
    # One cell more, for an opaque target that is lit at a corner.
    radius = grid.distance(start, end) * (1 if grid.is_hex else math.sqrt(2)) + 1
    return end in visible(plane, start, radius, layout=layout, wrap=wrap)


def _read_eye(source: Board | NDArray[Any], eye: float) -> tuple[Board, float]:
    height = real_number("eye", eye)
    if not 0 <= height <= GREATEST_HEIGHT:
        raise InputError(
            f"eye cannot be {quote(eye)}: give a height above the ground, from 0 to "
            f"{GREATEST_HEIGHT:,}."
        )
    if not isinstance(source, Board):
        raise InputError(
            f"eye={quote(eye)} needs heights, but an array only says what is transparent. Give a "
            "Board with the attribute 'height', or leave out eye."
        )
    return source, height


def _read_source(
    source: Board | ArrayLike, layout: str | None, wrap: str | None
) -> tuple[Board | NDArray[Any], Grid, AddressBook]:
    if isinstance(source, Board):
        source.grid._check_array_options(layout, wrap)
        return source, source.grid, source._addresses
    try:
        plane = np.asarray(source)
    except ValueError:
        plane = np.empty(0)
    if plane.ndim != 2 or plane.dtype.kind not in "biuf":
        raise InputError(
            f"Cannot look across {quote(source)}: give a Board, or a 2-D array of booleans or "
            "numbers with rows of one length."
        )
    rows, cols = plane.shape
    grid = _grid_of(rows, cols, layout or "square", wrap or "none")
    return plane, grid, grid._addresses
