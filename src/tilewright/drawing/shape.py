"""How large cells are drawn, and the points of one cell that sprites are built on."""

import math
from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache
from itertools import starmap
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.canvas import Box, Coordinates, Sprite
from tilewright.drawing.pen import Pen, Point
from tilewright.grid import Flags, Geometry, Grid, Window
from tilewright.scene.autotiling import hash_cells
from tilewright.scene.focus import SpriteCaches
from tilewright.scene.palette import Color

Drawn = TypeVar("Drawn")

# Smaller cells are plain blocks of color.
SMALLEST_DETAILED = 10
# A route and its ends must be found even on the largest map, so they are drawn as if for cells of
# at least these shares of the map's shorter side.
LEAST_ROUTE_SHARE = 1 / 64
LEAST_PIN_SHARE = 1 / 48
# Cells this large are not seen all at once, so their routes are not enlarged.
LARGEST_ENLARGED = 48
PIXELS_PER_BAND = 2**18


class CellShape:
    """Points are measured from the cell's center. `size` is its width from side to side."""

    def __init__(self, geometry: Geometry) -> None:
        grid = geometry.grid
        self.geometry = geometry
        self.size = geometry.height if grid._layout_table.staggers_cols else geometry.width
        self.is_detailed = self.size >= SMALLEST_DETAILED
        across, down = self.middle = (geometry.width / 2, geometry.height / 2)
        self.outline = [(x - across, y - down) for x, y in geometry.sprite_outline]
        # The sizes of cell that routes and pins are drawn for.
        self.route_size, self.pin_size = (
            max(self.size, min(min(geometry.size) * share, LARGEST_ENLARGED))
            for share in (LEAST_ROUTE_SHARE, LEAST_PIN_SHARE)
        )
        # No route, pin or number extends farther than this from its cell's corner.
        self.reach = math.ceil(3 * self.pin_size)
        left, top = geometry.corners(0, 0)
        neighbors = grid._layout_table.steps_by_shift[grid._shift(0, 0)]
        # The centers of the neighbors, by direction.
        self.spokes = [(x - left, y - top) for x, y in starmap(geometry.corners, neighbors)]
        self.sprite_caches: SpriteCaches = {}

    @classmethod
    def of_size(cls, grid: Grid, size: float) -> "CellShape":
        if not grid.is_hex:
            side = max(1, round(size))
            return cls(Geometry(grid, side, side))
        breadth = 2 * max(1, round(size / 2))
        length = round(breadth * 2 / math.sqrt(3))
        if grid._layout_table.staggers_rows:
            return cls(Geometry(grid, breadth, length))
        return cls(Geometry(grid, length, breadth))

    def cached(
        self, key: Hashable, draw: Callable[..., Drawn], most: int | None = None
    ) -> Callable[..., Drawn]:
        """`draw` with a cache. It may be an earlier painter's, so it must not read the board."""
        if key not in self.sprite_caches:
            self.sprite_caches[key] = lru_cache(most)(draw)
        return self.sprite_caches[key]

    def pen(self, reach: float | None = None) -> Pen:
        """A pen for a sprite that is blitted at a cell's corner."""
        return Pen(reach or max(self.middle) + 1, self.middle)

    def swatch(self, color: Color) -> Sprite:
        """One cell of plain color, with smooth edges."""
        pen = self.pen()
        pen.polygon(self.outline, color)
        return pen.sprite()

    @cached_property
    def is_owned(self) -> NDArray[np.bool_]:
        """Which pixels of a cell's bounding box are its own. Each pixel has exactly one owner."""
        geometry = self.geometry
        left, top = geometry.corners(0, 0)
        xs, ys = left + np.arange(geometry.width), top + np.arange(geometry.height)[:, None]
        rows, cols = geometry._cells_at(xs, ys)
        is_owned: NDArray[np.bool_] = (rows == 0) & (cols == 0)
        return is_owned

    def clip(self, pixels: NDArray[np.uint8]) -> Sprite:
        """Clear all but a cell's own pixels of its bounding box. Such sprites tile with no seam."""
        packed = pixels.view(np.uint32) * self.is_owned[..., None]
        return Sprite(packed.view(np.uint8), 0, 0)

    def tile(self, color: Color) -> Sprite:
        """One cell of plain color, with hard edges."""
        return self.clip(np.full((*self.is_owned.shape, 4), (*color, 255), np.uint8))

    def sides_in(self, mask: int) -> list[int]:
        return [side for side in range(len(self.spokes)) if mask >> side & 1]

    def grown_outline(self, pixels: float) -> list[Point]:
        factor = 1 + 2 * pixels / self.size
        return [(x * factor, y * factor) for x, y in self.outline]

    def edge(self, side: int) -> tuple[Point, Point]:
        """The ends of one side. A square's diagonal side is a short cut across its corner."""
        x, y = self.spokes[side]
        first, second, *_ = sorted(self.outline, key=lambda at: -(at[0] * x + at[1] * y))
        if self.geometry.grid._is_diagonal(side):
            return (first[0] * 0.55, first[1]), (first[0], first[1] * 0.55)
        return first, second

    def corners(self, rows: NDArray[Any], cols: NDArray[Any]) -> tuple[Coordinates, Coordinates]:
        """The top left of these cells' bounding boxes, where their sprites are blitted."""
        return self.geometry.corners(rows.astype(np.int64), cols.astype(np.int64))

    def centers(self, cells: NDArray[Any]) -> NDArray[np.float64]:
        """The (x, y) of the middle of each (row, col), both on a last axis."""
        corners = np.stack(self.corners(cells[..., 0], cells[..., 1]), axis=-1)
        return np.asarray(corners + np.array(self.middle), np.float64)

    def corners_where(
        self, is_chosen: NDArray[np.bool_], window: Window
    ) -> tuple[Coordinates, Coordinates]:
        """The corners of some of a window's cells, in reading order."""
        rows, cols = np.nonzero(is_chosen)
        return self.corners(rows + window.top, cols + window.left)

    def middles(self, xs: Coordinates, ys: Coordinates) -> tuple[Coordinates, Coordinates]:
        """The pixel at the middle of the cell at each corner."""
        return xs + self.geometry.width // 2, ys + self.geometry.height // 2

    def first_centers(self) -> list[Point]:
        """The centers of the first 2 × 2 cells, and of (2, 2), where every layout repeats."""
        corners = starmap(self.geometry.corners, ((0, 0), (0, 1), (1, 0), (1, 1), (2, 2)))
        return [(x + self.middle[0], y + self.middle[1]) for x, y in corners]

    def cells_around(self, box: Box, reach: int = 0) -> Window:
        """All cells, off the map too, whose sprites come within `reach` pixels of a box."""
        geometry = self.geometry
        left, top, right, bottom = box.grown(reach)
        # Over two cells, as the stagger shifts every other one.
        corner, beyond = geometry.corners(0, 0), geometry.corners(2, 2)
        step_x, step_y = (beyond[0] - corner[0]) // 2, (beyond[1] - corner[1]) // 2
        return Window(
            top // step_y - 1, left // step_x - 1, -(-bottom // step_y), -(-right // step_x)
        )

    def cells_under(self, box: Box, reach: int = 0) -> Window:
        """As `cells_around`, but only the cells on the map. The window may be empty."""
        return self.cells_around(box, reach).within(self.geometry.grid.window)

    def rasterize(
        self, values: NDArray[np.uint8], window: Window, outside: int | Color, box: Box
    ) -> NDArray[np.uint8]:
        """Give each pixel of a box the value of its cell. `values` covers the cells under it."""
        rows, cols, *channels = values.shape
        bordered = np.full((rows + 2, cols + 2, *channels), outside, np.uint8)
        bordered[1:-1, 1:-1] = values
        pixels = np.empty((box.height, box.width, *channels), np.uint8)
        if box.is_empty:
            return pixels
        for band in box.strips(PIXELS_PER_BAND):
            xs, ys = np.arange(band.left, band.right), np.arange(band.top, band.bottom)[:, None]
            row, col = self.geometry._cells_at(xs, ys)
            row = np.clip(row - window.top + 1, 0, rows + 1)
            col = np.clip(col - window.left + 1, 0, cols + 1)
            band_rows = slice(band.top - box.top, band.bottom - box.top)
            pixels[band_rows] = bordered.reshape(-1, *channels).take(row * (cols + 2) + col, axis=0)
        return pixels


class SubGrid:
    """A window of a map and a margin around it, as a small grid of its own.

    `window` is where it lies on the map, margin included. It may run over the map's edges.
    """

    def __init__(self, whole: Grid, wanted: Window, margin: int) -> None:
        top, left, bottom, right = wanted.grown(margin)
        # An even corner keeps the stagger of hexes.
        self.window = Window(top // 2 * 2, left // 2 * 2, bottom, right)
        self.grid = Grid(*self.window.shape, whole.layout)

    def sides_where(self, flags: Flags) -> NDArray[np.int64]:
        """For each cell, the mask of the sides whose neighbor is flagged."""
        masks = np.zeros(self.grid.shape, np.int64)
        if flags.any():
            for side in range(len(self.grid.directions)):
                masks |= self.grid._neighbor_plane(flags, side, outside=0).astype(np.int64) << side
        return masks

    def hashes(self, name: str, count: int) -> NDArray[np.int64]:
        rows, cols = np.ogrid[self.window.slices]
        return hash_cells(rows, cols, name, count)
