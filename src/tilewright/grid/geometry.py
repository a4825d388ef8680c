"""Where cells are in a picture, and which cell a pixel belongs to."""

import math
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, real_number, whole_number
from tilewright.grid.addresses import CellLike
from tilewright.grid.cell import Cell
from tilewright.grid.grid import Coordinate, Grid, MaskLike

Point = tuple[float, float]
Value = TypeVar("Value")

PER_SHEET_SIDE = 8


def sheet_place(mask: int) -> tuple[int, int]:
    """The column and row of a mask's sprite in a sheet, whose sprites run down each column."""
    return divmod(mask - 1, PER_SHEET_SIDE)


@dataclass(frozen=True, init=False)
class Geometry:
    """A grid drawn with sprites of `width` × `height` pixels. Pixels are (x, y), y downward.

    `pitch` is the distance between columns of flat hexes, or between rows of pointy ones. It
    defaults to three quarters of the sprite, as for a regular hexagon, and squares ignore it.
    Every other lane of hexes is shifted by half a sprite, rounded down.

    >>> geometry = Geometry(Grid(10, 10, "even-q"), width=51, height=44, pitch=40)
    >>> geometry.size, geometry.corner((3, 2)), geometry.cell_at(145, 110)
    ((411, 462), (80, 154), Cell(row=2, col=3))
    """

    grid: Grid
    width: int
    height: int
    pitch: int

    def __init__(self, grid: Grid, width: int, height: int, pitch: int | None = None) -> None:
        object.__setattr__(self, "grid", grid)
        object.__setattr__(self, "width", whole_number("width", width, least=1))
        object.__setattr__(self, "height", whole_number("height", height, least=1))
        length = self._upright(self.width, self.height)[0]
        if not grid.is_hex:
            pitch = length
        elif pitch is None:
            pitch = (3 * length + 2) // 4
        object.__setattr__(self, "pitch", whole_number("pitch", pitch, least=1))
        if not length <= 2 * self.pitch <= 2 * length:
            raise InputError(
                f"A pitch of {pitch} does not fit hexes {length} pixels from point to point: "
                f"use {math.ceil(length / 2)} to {length}."
            )

    def _upright(self, first: Value, second: Value) -> tuple[Value, Value]:
        """Swap a pair for pointy hexes, which are flat ones with the axes exchanged."""
        return (second, first) if self.grid._layout_table.staggers_rows else (first, second)

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of the whole picture."""
        length, breadth = self._upright(self.width, self.height)
        lanes, cells_per_lane = self._upright(self.grid.cols, self.grid.rows)
        overhang = breadth // 2 if self.grid.is_hex else 0
        return self._upright((lanes - 1) * self.pitch + length, cells_per_lane * breadth + overhang)

    @property
    def sprite_outline(self) -> list[Point]:
        """The corners of one cell, clockwise, measured from its sprite's top left."""
        length, breadth = self._upright(self.width, self.height)
        if not self.grid.is_hex:
            return [(0, 0), (length, 0), (length, breadth), (0, breadth)]
        inset, middle = length - self.pitch, breadth // 2
        flat = [(inset, 0), (self.pitch, 0), (length, middle)]
        flat += [(self.pitch, breadth), (inset, breadth), (0, middle)]
        if self.grid._layout_table.staggers_rows:
            return [(y, x) for x, y in reversed(flat)]
        return list(flat)

    def corner(self, cell: CellLike) -> tuple[int, int]:
        """The top left of a cell's sprite."""
        return self.corners(*self.grid.cell(cell))

    def corners(self, row: Coordinate, col: Coordinate) -> tuple[Coordinate, Coordinate]:
        """The same as `corner` for arrays of rows and cols, which may lie off the map."""
        breadth = self._upright(self.width, self.height)[1]
        lane, place = self._upright(col, row)
        along = place * breadth + self.grid._shift(row, col) * (breadth // 2)
        return self._upright(lane * self.pitch, along)

    def center(self, cell: CellLike) -> Point:
        """The middle of a cell."""
        x, y = self.corner(cell)
        return x + self.width / 2, y + self.height / 2

    def outline(self, cell: CellLike) -> list[Point]:
        """The corners of a cell, clockwise."""
        left, top = self.corner(cell)
        return [(left + x, top + y) for x, y in self.sprite_outline]

    def cell_at(self, x: float, y: float) -> Cell | None:
        """The cell whose sprite owns the pixel at (x, y), or None off the map."""
        if not (math.isfinite(real_number("x", x)) and math.isfinite(real_number("y", y))):
            return None
        cell = Cell(*self._owner(math.floor(x), math.floor(y)))
        return cell if cell in self.grid else None

    def _cells_at(self, x: NDArray[np.intp], y: NDArray[np.intp]) -> tuple[NDArray[np.intp], ...]:
        """The rows and cols that own arrays of pixels. They may lie off the map."""
        return tuple(np.broadcast_arrays(*self._owner(x, y)))

    def _owner(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        if not self.grid.is_hex:
            return y // self.height, x // self.width
        length, breadth = self._upright(self.width, self.height)
        across, along = self._upright(x, y)

        def along_lane(lane: Coordinate) -> Coordinate:
            unshifted: Coordinate = along - self.grid._shift(lane, lane) * (breadth // 2)
            return unshifted

        # Doubled, so that pixel centers are whole numbers.
        into_lane = 2 * (across % self.pitch) + 1
        lane = across // self.pitch
        off_middle = abs(2 * (along_lane(lane) % breadth) + 1 - breadth)
        lane = lane - (into_lane * breadth < 2 * (length - self.pitch) * off_middle)
        return self._upright(along_lane(lane) // breadth, lane)

    def sheet_corner(self, mask: MaskLike) -> tuple[int, int]:
        """The top left of a mask's sprite in a sheet."""
        column, row = sheet_place(self.grid.mask(mask))
        return column * self.width, row * self.height
