"""Where each room's number goes: on the clear floor that is nearest to the room's middle."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from tilewright.board import Room, markers
from tilewright.board.excerpt import Excerpt
from tilewright.board.queries import has_tag, has_terrain
from tilewright.board.rooms import Outline
from tilewright.drawing.ink.symbols import Symbol, room_number
from tilewright.grid import Cell, Window
from tilewright.scene import Scene

# How far from the focus a number may lie and still show, in cells.
NUMBER_REACH = 2


class _Index(NamedTuple):
    """It holds on to `every` room, so that no other tuple can take the id that it is cached by."""

    every: tuple[Room, ...]
    numbered: list[Room]
    windows: NDArray[np.int64]


@cached(LRUCache(4), key=id, lock=Lock())
def _index(rooms: tuple[Room, ...]) -> _Index:
    numbered = [room for room in rooms if room.kind != markers.JUNCTION]
    edges = chain.from_iterable(room.outline.window for room in numbered)
    return _Index(rooms, numbered, np.fromiter(edges, np.int64).reshape(-1, 4))


def room_numbers(
    scene: Scene, taken: Iterable[Cell], taken_in: Callable[[Scene], Iterable[Cell]]
) -> dict[Cell, Symbol]:
    """`taken` are the cells with symbols or pins, and `taken_in` finds them for another focus."""
    board, focus = scene.board, scene.focus
    wanted = board.grid.window if focus is None else focus.window
    if not board.rooms or wanted is None:
        return {}
    _, rooms, windows = _index(board.rooms)
    near = wanted.grown(NUMBER_REACH)
    is_near = (windows[:, :2] < near[2:]).all(axis=1) & (windows[:, 2:] > near[:2]).all(axis=1)
    floor, numbers = _Floor(scene.part, taken), {}
    for index in np.flatnonzero(is_near).tolist():
        outline, radius = rooms[index].outline, 1
        cell = floor.best_cell(outline)
        while cell is None:  # the room reaches out of the part that was read
            assert focus is not None
            around = _square(_middle(outline), radius).within(board.grid.window)
            other = replace(scene, focus=focus._replace(window=around))
            cell, radius = _Floor(other.part, taken_in(other)).best_cell(outline), 8 * radius
        numbers[cell] = Symbol(room_number, text=str(index + 1))
    return numbers


class _Floor:
    """How cluttered each cell of an excerpt is."""

    def __init__(self, part: Excerpt, taken: Iterable[Cell]) -> None:
        board, grid, self._corner = part.board, part.source.grid, part.window[:2]
        clutter = board.has_attribute(markers.FURNITURE) * 2 + has_terrain(board, bool)
        clutter += 4 * has_tag(board, "wall")
        if markers.FURNITURE in board.attribute_names:  # chairs stand around a table
            is_table = board.attribute(markers.FURNITURE) == "table"
            for side in board.grid._straight_sides:
                clutter += board.grid._neighbor_plane(is_table, side, outside=False)
        top, left, bottom, right = part.window
        for cell in filter(part.holds, (*taken, *(place.cell for place in part.source.places))):
            clutter[cell.row - top, cell.col - left] += 4
        self._clutter = clutter
        # Along a cut, the neighbors are not known.
        down = int(bottom - top < grid.rows)
        across = int(right - left < grid.cols)
        self._known = Window(
            top + (down and (top > 0 or grid.wraps_rows)),
            left + (across and (left > 0 or grid.wraps_cols)),
            bottom - (down and (bottom < grid.rows or grid.wraps_rows)),
            right - (across and (right < grid.cols or grid.wraps_cols)),
        )

    def best_cell(self, outline: Outline) -> Cell | None:
        """None if a better one might lie outside the excerpt."""
        window = outline.window
        if is_covered := self._known.covers(window):
            cells = outline.cells.array
            middle = cells.mean(axis=0)
        else:
            shared, middle = window.within(self._known), _middle(outline)
            inside = outline.mask[shared.moved(-window.top, -window.left).slices]
            if not len(cells := np.argwhere(inside) + shared[:2]):
                return None
        off_middle = ((cells - middle) ** 2).sum(axis=1)
        clutter = self._clutter[tuple((cells - self._corner).T)]
        best = np.lexsort((off_middle, clutter))[0]
        if not is_covered:
            rivals = _square(middle, math.sqrt(off_middle[best])).within(window)
            if clutter[best] or not self._known.covers(rivals):
                return None
        return Cell(*cells[best].tolist())


@lru_cache(maxsize=64)
def _middle(outline: Outline) -> NDArray[np.float64]:
    middle: NDArray[np.float64] = outline.cells.array.mean(axis=0)
    return middle


def _square(middle: NDArray[np.float64], radius: float) -> Window:
    """It holds every cell within this distance."""
    row, col = middle.tolist()
    first = (math.floor(row - radius), math.floor(col - radius))
    return Window(*first, math.ceil(row + radius) + 1, math.ceil(col + radius) + 1)
