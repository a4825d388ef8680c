"""From the points of a pointer's stroke to cells and sides, however fast or shaky the hand."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from tilewright.drawing.shape import CellShape
from tilewright.errors import InputError
from tilewright.grid import Cell, Grid

Name = Annotated[str, Meta(max_length=2000)]
Point = tuple[float, float]
Side = tuple[int, int, int]  # a row, a col and the number of a side

# Shares of the way from a cell's middle to the next. A path moves on once the pointer is FAR from
# its last cell, and moves along an axis only if the pointer is CLEARLY in the next row or col.
FAR, CLEARLY = 0.92, 0.66
# How far ahead of the pointer it looks to tell that.
FORESIGHT = 0.3
# A line along sides takes the next one once the pointer is this share of it nearer to its far end.
NEARER = 0.35
SAMPLES_PER_CELL = 6


def corner_point(corner: tuple[int, int], shape: CellShape) -> Point:
    """Where the lines above a row and to the left of a column meet."""
    geometry, (row, col) = shape.geometry, corner
    xs, ys = zip(
        *(geometry.corners(row - up, col - back) for up in (0, 1) for back in (0, 1)), strict=True
    )
    return sum(xs) / 4 + geometry.width / 2, sum(ys) / 4 + geometry.height / 2


def spacing(shape: CellShape) -> Point:
    """The pixels from one column to the next, and from one row to the next."""
    (x, y), (far_x, far_y) = shape.geometry.corners(0, 0), shape.geometry.corners(2, 2)
    return (far_x - x) / 2, (far_y - y) / 2


def clamped(point: Point, shape: CellShape) -> Point:
    width, height = shape.geometry.size
    return min(max(point[0], 0), width - 1), min(max(point[1], 0), height - 1)


def nearest_cell(point: Point, shape: CellShape) -> Cell:
    """The one under a point, or the nearest if that is off the map."""
    geometry, (x, y) = shape.geometry, clamped(point, shape)
    row, col = geometry._owner(math.floor(x), math.floor(y))
    return Cell(min(max(row, 0), geometry.grid.rows - 1), min(max(col, 0), geometry.grid.cols - 1))


def unwrapped(grid: Grid) -> Grid:
    """A stroke is on the screen, so it never crosses a wrapped map's seam."""
    return Grid(*grid.shape, grid.layout)


def cells_under(points: Sequence[Point], shape: CellShape) -> list[Cell]:
    """With no gaps, and with no two cells that touch only at a corner."""
    grid = unwrapped(shape.geometry.grid)
    under = [cell for point in points if (cell := shape.geometry.cell_at(*point)) is not None]
    line = under[:1] + [cell for pair in pairwise(under) for cell in grid.line(*pair)[1:]]
    return without_diagonals(line, grid)


def without_diagonals(chain: list[Cell], grid: Grid) -> list[Cell]:
    joined = chain[:1]
    for before, after in pairwise(chain):
        if not grid.is_hex and before.row != after.row and before.col != after.col:
            joined.append(Cell(before.row, after.col))
        joined.append(after)
    return joined


def _sampled(points: Sequence[Point], shape: CellShape) -> Iterator[Point]:
    points = [clamped(point, shape) for point in points]
    yield points[0]
    for (x, y), end in pairwise(points):
        count = math.ceil(SAMPLES_PER_CELL * math.dist((x, y), end) / shape.size)
        for step in range(1, count + 1):
            yield x + (end[0] - x) * step / count, y + (end[1] - y) * step / count


class PathTracer:
    """A chain of neighbors. It lags behind the pointer, so that a wobble leaves no spur or kink."""

    def __init__(self, shape: CellShape, first: Point) -> None:
        self._shape, self._grid = shape, unwrapped(shape.geometry.grid)
        self.chain = [nearest_cell(first, shape)]
        # Where the pointer was as each cell was added.
        self._passed = [clamped(first, shape)]

    def follow(self, point: Point, least: float = FAR, foresight: float = FORESIGHT) -> None:
        grid, last, center = self._grid, self.chain[-1], self._shape.geometry.center
        middle, size = center(last), self._shape.size
        x, y = (point[0] - middle[0]) / size, (point[1] - middle[1]) / size
        if (math.hypot(x, y) if grid.is_hex else max(abs(x), abs(y))) < least:
            return
        if grid.is_hex:
            cell = min(grid.neighbors(last) or [last], key=lambda it: math.dist(center(it), point))
        else:
            # On a slant, the other axis is about to follow, and waiting for it would make a stair.
            heading = np.subtract(point, self._passed[-2:][0])
            right, down = (x, y) + foresight * heading / (np.abs(heading).max() or 1)
            steps = (int(np.sign(each)) * (abs(each) >= CLEARLY) for each in (down, right))
            cell = Cell(*np.add(last, list(steps)).tolist())
        if cell in grid and math.dist(center(cell), point) < math.dist(middle, point):
            self.chain.append(cell)
            self._passed.append(point)


def _sides_near(point: Point, shape: CellShape) -> Iterator[tuple[Side, Point, Point]]:
    """Those of the cell there and of its neighbors, with their ends. Each comes from both cells."""
    grid, cell = unwrapped(shape.geometry.grid), nearest_cell(point, shape)
    edges = {side: shape.edge(side) for side in grid._straight_sides}
    for other in (cell, *grid.neighbors(cell)):
        x, y = shape.geometry.center(other)
        for side, (first, last) in edges.items():
            yield (*other, side), (x + first[0], y + first[1]), (x + last[0], y + last[1])


def nearest_side(point: Point, shape: CellShape) -> Side:
    cell = nearest_cell(point, shape)
    offset = np.subtract(point, shape.geometry.center(cell))
    sides = shape.geometry.grid._straight_sides
    return (*cell, max(sides, key=lambda side: float(offset @ shape.spokes[side])))


class SideTracer:
    """A chain of sides from corner to corner. Each is that of the cell nearer to the pointer."""

    def __init__(self, shape: CellShape, first: Point) -> None:
        self._shape, self.chain = shape, list[Side]()
        corners = (end for _, *ends in _sides_near(first, shape) for end in ends)
        self._go_to(min(corners, key=lambda end: math.dist(end, clamped(first, shape))))

    def _is_same(self, corner: Point, other: Point) -> bool:
        """Hexes are rounded to pixels, so their corners do not quite meet."""
        return math.dist(corner, other) < self._shape.size / 8

    def _go_to(self, corner: Point) -> None:
        self._corner = corner
        self._ways = [
            (side, far)
            for side, *ends in _sides_near(corner, self._shape)
            for near, far in (ends, ends[::-1])
            if self._is_same(near, corner)
        ]

    def follow(self, point: Point) -> None:
        corner, center = self._corner, self._shape.geometry.center
        far = min((end for _, end in self._ways), key=lambda end: math.dist(end, point))
        if math.dist(corner, point) - math.dist(far, point) > NEARER * math.dist(corner, far):
            twins = (side for side, end in self._ways if self._is_same(end, far))
            self.chain.append(min(twins, key=lambda side: math.dist(center(side[:2]), point)))
            self._go_to(far)


class Settings(Struct, kw_only=True):
    """Each tool reads those that it has. A `tile` of the user's goes before the `terrain`.

    `size` is 1 for a brush of one cell. `choice` is the door, furniture, icon or country.
    """

    terrain: Name = ""
    tile: Name = ""
    layer: Name = ""
    size: Annotated[int, Meta(ge=1, le=12)] = 1
    is_hollow: bool = False
    is_rough: bool = False
    marker: Name = ""
    choice: Name = ""
    radius: Annotated[int, Meta(ge=1, le=1000)] = 8


class Stroke:
    """A stroke so far, which comes in pieces. Its points are pixels of the map in `shape`.

    A tool is called once for each piece. It asks for what is new, and so does no work twice.
    """

    def __init__(self, shape: CellShape, settings: Settings, first: Point) -> None:
        self.shape, self.settings, self.first = shape, settings, first
        self.is_whole, self.is_click = False, True
        # The latest piece, from where the one before it ended.
        self._piece = [first]
        self._path, self._sides = PathTracer(shape, first), SideTracer(shape, first)
        self._sides_given, self._has_begun = 0, False
        self._touched: set[tuple[int, int]] = set()

    def extend(self, points: Sequence[Point], *, is_last: bool) -> None:
        self._piece, self.is_whole = [self.last, *points], is_last
        self.is_click &= all(math.dist(self.first, each) < self.shape.size / 2 for each in points)

    @property
    def last(self) -> Point:
        return self._piece[-1]

    @property
    def ends(self) -> tuple[Cell, Cell]:
        return nearest_cell(self.first, self.shape), nearest_cell(self.last, self.shape)

    @property
    def cell(self) -> Cell:
        """The one that was clicked."""
        if (cell := self.shape.geometry.cell_at(*self.last)) is None:
            raise InputError("That is outside the map. To make it larger, choose Map.")
        return cell

    def cells_passed(self) -> list[Cell]:
        """By the latest piece."""
        return cells_under(self._piece, self.shape)

    def new_cells(self) -> list[tuple[int, int]]:
        """Those under the brush that it has not touched before."""
        cells = [cell for cell in self.widened(self.cells_passed()) if cell not in self._touched]
        self._touched.update(cells)
        return cells

    def new_path(self) -> list[Cell]:
        """What its chain of cells has gained, after the cell where that ended."""
        path, known = self._path, len(self._path.chain)
        for point in _sampled(self._piece, self.shape):
            path.follow(point)
        if self.is_whole:
            path.follow(clamped(self.last, self.shape), CLEARLY, 0)
        is_new, self._has_begun = len(path.chain) > known or not self._has_begun, True
        return path.chain[known - 1 :] if is_new else []

    def new_sides(self) -> list[Side]:
        """None while it may still be a click."""
        for point in _sampled(self._piece, self.shape):
            self._sides.follow(point)
        sides = [] if self.is_click else self._sides.chain[self._sides_given :]
        self._sides_given += len(sides)
        return sides

    def widened(self, cells: Iterable[Cell]) -> list[tuple[int, int]]:
        disks = (self.shape.geometry.grid.disk(cell, self.settings.size - 1) for cell in cells)
        return list(dict.fromkeys(cell for disk in disks for cell in disk))
