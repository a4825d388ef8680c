"""From the points of a pointer's stroke to cells and sides, however fast or shaky the hand."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from tilewright.drawing.shape import CellShape
from tilewright.grid import Cell, Cells, CellSet, Grid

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


def trace_path(points: Sequence[Point], shape: CellShape, *, is_whole: bool) -> list[Cell]:
    """A chain of neighbors. It lags behind the pointer, so that a wobble leaves no spur or kink.

    Further points only add to it. If the stroke `is_whole`, it runs on to the last point.
    """
    geometry, grid = shape.geometry, unwrapped(shape.geometry.grid)
    chain, passed = [nearest_cell(points[0], shape)], [clamped(points[0], shape)]

    def follow(point: Point, least: float, foresight: float) -> None:
        middle = geometry.center(chain[-1])
        x, y = (point[0] - middle[0]) / shape.size, (point[1] - middle[1]) / shape.size
        if (math.hypot(x, y) if grid.is_hex else max(abs(x), abs(y))) < least:
            return
        if grid.is_hex:
            around = grid.neighbors(chain[-1]) or chain[-1:]
            cell = min(around, key=lambda each: math.dist(geometry.center(each), point))
        else:
            # On a slant, the other axis is about to follow, and waiting for it would make a stair.
            heading = np.subtract(point, passed[-2:][0])
            right, down = (x, y) + foresight * heading / (np.abs(heading).max() or 1)
            steps = (int(np.sign(each)) * (abs(each) >= CLEARLY) for each in (down, right))
            cell = Cell(*np.add(chain[-1], list(steps)).tolist())
        if cell in grid and math.dist(geometry.center(cell), point) < math.dist(middle, point):
            chain.append(cell)
            passed.append(point)

    for point in _sampled(points, shape):
        follow(point, FAR, FORESIGHT)
    if is_whole:
        follow(clamped(points[-1], shape), CLEARLY, 0)
    return chain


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


def trace_sides(points: Sequence[Point], shape: CellShape) -> list[Side]:
    """A chain of sides from corner to corner. Each is that of the cell nearer to the pointer."""

    def leaving(corner: Point) -> list[tuple[Side, Point]]:
        return [
            (side, far)
            for side, *ends in _sides_near(corner, shape)
            for near, far in (ends, ends[::-1])
            if math.dist(near, corner) < shape.size / 8
        ]

    first = clamped(points[0], shape)
    corners = (end for _, *ends in _sides_near(first, shape) for end in ends)
    corner, chain = min(corners, key=lambda end: math.dist(end, first)), list[Side]()
    ways = leaving(corner)
    for point in _sampled(points, shape):
        far = min((end for _, end in ways), key=lambda end: math.dist(end, point))
        if math.dist(corner, point) - math.dist(far, point) > NEARER * math.dist(corner, far):
            twins = [side for side, end in ways if math.dist(end, far) < shape.size / 8]
            gaps = [math.dist(shape.geometry.center(side[:2]), point) for side in twins]
            chain.append(twins[gaps.index(min(gaps))])
            corner, ways = far, leaving(far)
    return chain


def box_between(first: Cell, last: Cell) -> CellSet:
    return CellSet.of_window(CellSet([first, last]).window)


def ellipse_between(first: Cell, last: Cell, shape: CellShape) -> CellSet:
    """The cells whose middles lie in the ellipse that fills their box."""
    box = box_between(first, last).cells.array
    centers = shape.centers(box)
    low, high = centers.min(axis=0), centers.max(axis=0)
    # A little less than half a cell, or a small ellipse would be its whole box.
    offsets = (centers - (low + high) / 2) / ((high - low) / 2 + 0.4 * shape.size)
    return CellSet(box[np.hypot(*offsets.T) <= 1])


def border_of(cells: CellSet, grid: Grid) -> Cells:
    """Those of the cells that touch the outside, even at a corner."""
    rows, cols, on_map = unwrapped(grid)._neighbor_arrays(*cells.cells.indices)
    return Cells(cells.cells.array[~(on_map & cells.holds(rows, cols)).all(axis=1)])


def sides_around(cells: CellSet, grid: Grid) -> list[Side]:
    border = border_of(cells, grid)
    rows, cols, on_map = unwrapped(grid)._neighbor_arrays(*border.indices)
    which, sides = np.nonzero(~(on_map & cells.holds(rows, cols)))
    found = np.c_[border.array[which], sides][np.isin(sides, grid._straight_sides)]
    return list(map(tuple, found.tolist()))


def loop_around(cells: CellSet, shape: CellShape) -> list[Cell]:
    """A closed chain through the outer cells of a convex shape."""
    grid = unwrapped(shape.geometry.grid)
    outer = Cells(sorted({side[:2] for side in sides_around(cells, grid)}))
    x, y = (shape.centers(outer.array) - shape.centers(cells.cells.array).mean(axis=0)).T
    ring = list(Cells(outer.array[np.argsort(np.arctan2(y, x), kind="stable")]))
    return ring[:1] + [cell for pair in pairwise([*ring, ring[0]]) for cell in grid.line(*pair)[1:]]
