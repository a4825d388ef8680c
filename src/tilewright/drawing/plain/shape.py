"""How large cells are drawn, and the points of one cell that sprites are built on."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.pen import Pen, Point
from tilewright.grid import Geometry, Grid

# At scale 1, cells shrink from the largest size until the map's longer side fits.
LONGEST_SIDE = 2048
LARGEST_SQUARE = 38
LARGEST_HEX = 56
# Smaller cells are plain blocks of color.
SMALLEST_DETAILED = 10


class CellShape:
    """Points are measured from the cell's center. `size` is its width from side to side."""

    def __init__(self, geometry: Geometry) -> None:
        grid = geometry.grid
        self.geometry = geometry
        self.size = geometry.height if grid.arrangement.staggers_cols else geometry.width
        self.is_detailed = self.size >= SMALLEST_DETAILED
        self._middle = (geometry.width / 2, geometry.height / 2)
        self.outline = [
            (x - self._middle[0], y - self._middle[1]) for x, y in geometry.sprite_outline
        ]
        left, top = geometry.corners(0, 0)
        neighbors = grid.arrangement.steps_by_shift[grid.shift(0, 0)]
        # The centers of the neighbors, by direction.
        self.spokes = [
            (x - left, y - top) for x, y in (geometry.corners(*step) for step in neighbors)
        ]

    @classmethod
    def for_grid(cls, grid: Grid, scale: float) -> "CellShape":
        largest = LARGEST_HEX if grid.is_hex else LARGEST_SQUARE
        return cls.of_size(grid, scale * max(1, min(largest, LONGEST_SIDE // max(grid.shape))))

    @classmethod
    def of_size(cls, grid: Grid, size: float) -> "CellShape":
        if not grid.is_hex:
            side = max(1, round(size))
            return cls(Geometry(grid, side, side))
        breadth = 2 * max(1, round(size / 2))
        length = round(breadth * 2 / math.sqrt(3))
        if grid.arrangement.staggers_rows:
            return cls(Geometry(grid, breadth, length))
        return cls(Geometry(grid, length, breadth))

    def pen(self, reach: float | None = None) -> Pen:
        """A pen for a stamp that is pressed at a cell's corner."""
        return Pen(reach or max(self._middle) + 1, self._middle)

    def grown_outline(self, pixels: float) -> list[Point]:
        factor = 1 + 2 * pixels / self.size
        return [(x * factor, y * factor) for x, y in self.outline]

    def edge(self, side: int) -> tuple[Point, Point]:
        """The ends of one side. A square's diagonal side is a short cut across its corner."""
        x, y = self.spokes[side]
        first, second, *_ = sorted(
            self.outline, key=lambda corner: -(corner[0] * x + corner[1] * y)
        )
        if self.geometry.grid.is_diagonal(side):
            return (first[0] * 0.55, first[1]), (first[0], first[1] * 0.55)
        return first, second

    def places(
        self, rows: NDArray[np.integer], cols: NDArray[np.integer], corner: tuple[int, int]
    ) -> Iterator[tuple[int, int]]:
        """Where to press stamps for these cells, on a map whose top left is at `corner`."""
        x, y = self.geometry.corners(rows.astype(np.intp), cols.astype(np.intp))
        return zip((x + corner[0]).tolist(), (y + corner[1]).tolist(), strict=True)
