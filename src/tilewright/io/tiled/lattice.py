"""Where Tiled puts its cells, in the pixels that objects are placed by."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, quote
from tilewright.grid import Geometry, Grid, Window
from tilewright.io.json_files import Json

AXES = {"x": "q", "y": "r"}
LARGEST_TILE = 2**14
# Sums of places must still fit NumPy's whole numbers.
FARTHEST_PIXEL = 2**48


def pixels_of(facts: Json, key: str, usual: float | None = 0) -> float:
    """A place or a length, which must be given if there is no `usual` one."""
    pixels = float(facts[key] if usual is None else facts.get(key, usual))
    if not abs(pixels) < FARTHEST_PIXEL:
        owner = f" of {quote(facts['name'])}" if facts.get("name") else ""
        raise InputError(
            f"The {key}{owner} is {quote(facts[key])}, which is no finite place on a map. "
            "Correct it in Tiled."
        )
    return pixels


class Lattice(NamedTuple):
    """`geometry` counts from Tiled's own cell (0, 0). Isometric objects lie on a square one."""

    geometry: Geometry
    is_isometric: bool = False

    @classmethod
    def of(cls, facts: Json) -> "Lattice":
        orientation = facts.get("orientation")
        width, height = int(facts["tilewidth"]), int(facts["tileheight"])
        if not (min(width, height) >= 1 and max(width, height) <= LARGEST_TILE):
            raise InputError(f"Tiles of {width:,} × {height:,} pixels: use 1 to {LARGEST_TILE:,}.")
        if orientation in ("orthogonal", "isometric"):
            is_isometric = orientation == "isometric"
            return cls(
                Geometry(Grid(1, 1), height if is_isometric else width, height), is_isometric
            )
        if orientation != "hexagonal":
            kind = "staggered isometric" if orientation == "staggered" else quote(orientation)
            raise InputError(
                f"This map is {kind}, which has no grid here. Use an orthogonal, isometric or "
                "hexagonal one."
            )
        axis = facts.get("staggeraxis", "y")
        grid = Grid(1, 1, f"{facts.get('staggerindex', 'odd')}-{AXES[axis]}")
        # Tiled rounds a hex's size down to even numbers.
        width, height, side = width & ~1, height & ~1, int(facts.get("hexsidelength", 0))
        length = width if axis == "x" else height
        return cls(Geometry(grid, width, height, (length + min(side, length)) // 2))

    def keys(self) -> Json:
        """The reverse, for a map that we write."""
        geometry, grid = self.geometry, self.geometry.grid
        size = {"tilewidth": geometry.width, "tileheight": geometry.height}
        if not grid.is_hex:
            return {"orientation": "orthogonal", **size}
        is_flat = grid.arrangement.staggers_cols
        return {
            "orientation": "hexagonal",
            **size,
            "hexsidelength": 2 * geometry.pitch - (geometry.width if is_flat else geometry.height),
            "staggeraxis": "x" if is_flat else "y",
            "staggerindex": grid.layout.partition("-")[0],
        }

    def grid_over(self, window: Window) -> Grid:
        return Grid(*window.shape, self.geometry.grid.layout_from(window.top, window.left))

    @property
    def steps(self) -> NDArray[np.float64]:
        """The pixels from one column to the next, and from one row to the next."""
        steps: NDArray[np.float64] = (
            np.subtract(self.geometry.corners(2, 2), self.geometry.corners(0, 0)) / 2
        )
        return steps

    def centers(self, rows: NDArray[Any], cols: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        xs, ys = self.geometry.corners(rows, cols)
        return xs + self.geometry.width / 2, ys + self.geometry.height / 2

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        row, col = self.geometry.owners(np.array(int(x // 1)), np.array(int(y // 1)))
        return int(row), int(col)
