"""Rooms, and the outlines that run between their floor and their walls."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilewright.errors import InputError, quote, whole_number
from tilewright.grid import MOST_CELLS, Cell, Cells, Window
from tilewright.grid.addresses import read_pair

FEWEST_CORNERS = 4


class Wall(NamedTuple):
    """An edge of an outline: from the corner (row, col), so far down or else so far right."""

    row: int
    col: int
    down: int
    right: int


@dataclass(frozen=True, init=False)
class Outline:
    """A closed loop of horizontal and vertical edges that runs between cells.

    The corner (row, col) is the top left point of the cell (row, col).

    >>> outline = Outline.rectangle(top=1, left=2, rows=8, cols=12)
    >>> outline.area, outline.walls[0]
    (96, Wall(row=1, col=2, down=0, right=12))
    """

    corners: tuple[Cell, ...]

    def __init__(self, corners: Iterable[tuple[int, int]]) -> None:
        object.__setattr__(self, "corners", tuple(map(_read_corner, corners)))
        if len(self.corners) < FEWEST_CORNERS:
            raise InputError(f"An outline needs at least 4 corners, not {len(self.corners)}.")
        for wall in self.walls:
            if (wall.down == 0) == (wall.right == 0):
                raise InputError(
                    f"The outline's edge from {Cell(wall.row, wall.col)} to "
                    f"{Cell(wall.row + wall.down, wall.col + wall.right)} must run along one "
                    "row or one column: add or move a corner."
                )

    @classmethod
    def rectangle(cls, top: int, left: int, rows: int, cols: int) -> "Outline":
        """The outline around a block of cells, clockwise from its top left."""
        bottom = top + whole_number("rows", rows, least=1)
        right = left + whole_number("cols", cols, least=1)
        return cls([(top, left), (top, right), (bottom, right), (bottom, left)])

    @property
    def walls(self) -> tuple[Wall, ...]:
        """The edges, each from a corner to the next."""
        ends = (*self.corners[1:], self.corners[0])
        return tuple(
            Wall(start.row, start.col, end.row - start.row, end.col - start.col)
            for start, end in zip(self.corners, ends, strict=True)
        )

    @property
    def area(self) -> int:
        """The number of cells inside."""
        return abs(sum(wall.col * wall.down for wall in self.walls))

    @property
    def window(self) -> Window:
        """The smallest window that holds the cells inside."""
        rows, cols = zip(*self.corners, strict=True)
        return Window(min(rows), min(cols), max(rows), max(cols))

    @cached_property
    def cells(self) -> Cells:
        """The cells inside, in reading order."""
        top, left, bottom, right = self.window
        # A cell is inside if an odd number of vertical edges lie to its left.
        crossings = np.zeros((bottom - top, right - left + 1), bool)
        for wall in self.walls:
            first, last = sorted((wall.row - top, wall.row - top + wall.down))
            crossings[first:last, wall.col - left] ^= True
        inside = np.logical_xor.accumulate(crossings, axis=1)
        return Cells(np.argwhere(inside) + np.array([top, left]))


def _read_corner(corner: object) -> Cell:
    pair = read_pair(corner)
    if pair is None or max(map(abs, pair)) > MOST_CELLS:
        raise InputError(f"{quote(corner)} is not a corner: give two whole numbers as (row, col).")
    return Cell(*pair)


@dataclass(frozen=True)
class Room:
    """A room's kind, its outline, and the indices in `board.rooms` of the rooms it is joined to."""

    kind: str
    outline: Outline
    links: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.kind, str) or not isinstance(self.outline, Outline):
            raise InputError(
                f"A room needs a kind as text and an Outline, not {quote(self.kind)} and "
                f"{quote(self.outline)}."
            )
        links = {whole_number("A room's link", link, least=0) for link in self.links}
        object.__setattr__(self, "links", tuple(sorted(links)))

    @property
    def cells(self) -> Cells:
        """The room's floor."""
        return self.outline.cells
