"""Our layouts as Tiled's orientation and stagger, both ways, and its cells in pixels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, quote
from tilewright.grid import Geometry, Grid, Window
from tilewright.io.parsing import Json
from tilewright.io.tiled.model import MapData

LAYOUT_AXES = {"x": "q", "y": "r"}


class Projection(NamedTuple):
    """`geometry` counts from Tiled's cell (0, 0).

    An isometric map stores its objects as if its cells were squares of the tiles' height.
    """

    geometry: Geometry
    is_isometric: bool = False

    @classmethod
    def of(cls, data: MapData) -> "Projection":
        width, height = data.tilewidth, data.tileheight
        if data.orientation == "orthogonal":
            return cls(Geometry(Grid(1, 1), width, height))
        if data.orientation == "isometric":
            return cls(Geometry(Grid(1, 1), height, height), is_isometric=True)
        if data.orientation != "hexagonal":
            is_staggered = data.orientation == "staggered"
            raise InputError(
                f"This map is {'staggered isometric' if is_staggered else quote(data.orientation)}"
                ", which has no grid here. Use an orthogonal, isometric or hexagonal one."
            )
        grid = Grid(1, 1, f"{data.staggerindex}-{LAYOUT_AXES[data.staggeraxis]}")
        # Tiled rounds a hex's size down to even numbers.
        width, height = width & ~1, height & ~1
        length = width if data.staggeraxis == "x" else height
        return cls(Geometry(grid, width, height, (length + min(data.hexsidelength, length)) // 2))

    def to_json(self) -> Json:
        """The keys of a map that we write."""
        geometry, grid = self.geometry, self.geometry.grid
        size = {"tilewidth": geometry.width, "tileheight": geometry.height}
        if not grid.is_hex:
            return {"orientation": "orthogonal", **size}
        is_flat = grid._layout_table.staggers_cols
        return {
            "orientation": "hexagonal",
            **size,
            "hexsidelength": 2 * geometry.pitch - (geometry.width if is_flat else geometry.height),
            "staggeraxis": "x" if is_flat else "y",
            "staggerindex": grid.layout.partition("-")[0],
        }

    @property
    def is_orthogonal(self) -> bool:
        return not (self.is_isometric or self.geometry.grid.is_hex)

    def grid_over(self, window: Window) -> Grid:
        return Grid(*window.shape, self.geometry.grid._layout_from(window.top, window.left))

    @property
    def spacing(self) -> NDArray[np.float64]:
        """The pixels from one column to the next, and from one row to the next."""
        two_steps = np.subtract(self.geometry.corners(2, 2), self.geometry.corners(0, 0))
        return np.asarray(two_steps / 2)

    def centers(self, rows: NDArray[Any], cols: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        xs, ys = self.geometry.corners(rows, cols)
        return xs + self.geometry.width / 2, ys + self.geometry.height / 2

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        row, col = self.geometry._cells_at(np.array(int(x // 1)), np.array(int(y // 1)))
        return int(row), int(col)
