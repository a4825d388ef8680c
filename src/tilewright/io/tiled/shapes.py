"""Where objects and tiles' collision shapes lie: their outlines, and the cells that they cover."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Cell, Window
from tilewright.io.coverage import NUDGE, Coverage, Points, edges_of
from tilewright.io.tiled import gids
from tilewright.io.tiled.document import TiledMap, TiledObject, Tileset
from tilewright.io.tiled.hints import collision_shapes
from tilewright.io.tiled.model import TileData

ELLIPSE_POINTS = 24
SAMPLES_PER_CELL, MAX_SAMPLES = 4, 2**16
EDGES_AT_ONCE = 2**18
# In pixels: far enough to move a point off an edge, and too little to matter otherwise.
EPSILON = 1e-3
AROUND_ORIGIN = np.array([(1, 0.1), (-0.1, 1), (-1, -0.1), (0.1, -1)]) * EPSILON
UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


class Polyline(NamedTuple):
    points: Points
    is_closed: bool


# Objects


def object_size(item: TiledObject) -> tuple[float, float]:
    """In old files a tile object has no size of its own, and is as large as its tile."""
    if item.tileset is None:
        return item.data.width, item.data.height
    tileset = item.tileset.data
    return item.data.width or tileset.tilewidth, item.data.height or tileset.tileheight


def _anchor(item: TiledObject) -> tuple[float, float]:
    """Where in its box an object's position lies, as shares of its width and height."""
    if item.tileset is None:
        return 0, 0
    alignment = item.tileset.data.objectalignment
    if alignment == "unspecified":
        return 0, 1
    across = 0 if "left" in alignment else 1 if "right" in alignment else 1 / 2
    down = 0 if "top" in alignment else 1 if "bottom" in alignment else 1 / 2
    return across, down


def object_points(item: TiledObject, *, is_isometric: bool = False) -> Points:
    """The corners of its outline. Those of a box run clockwise from its top left."""
    data, size = item.data, np.array(object_size(item), float)
    if listed := data.polygon or data.polyline:
        points = np.array([(point.x, point.y) for point in listed])
    elif is_isometric and item.tileset is not None:
        # It stands on the lower corner of its cell, and that corner belongs to the next cell.
        points = np.full((1, 2), -EPSILON)
    elif data.ellipse:
        angles = np.linspace(0, math.tau, ELLIPSE_POINTS, endpoint=False)
        points = (np.stack([np.cos(angles), np.sin(angles)], axis=1) + 1) * size / 2
    else:
        points = (UNIT_SQUARE - _anchor(item)) * size
    # An isometric layer's offset is on the screen, and moves no object off its cell.
    offset = (0, 0) if is_isometric else item.offset
    rotated = _rotate(points, math.radians(data.rotation))
    return np.asarray(rotated + np.array([data.x, data.y]) + offset)


def _rotate(points: Points, angle: float) -> Points:
    """Clockwise about (0, 0)."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.asarray(points @ np.array([[cos, sin], [-sin, cos]]))


def is_point(item: TiledObject, document: TiledMap) -> bool:
    points = object_points(item, is_isometric=document.projection.is_isometric)
    return not np.ptp(points, axis=0).any()


def object_cell(item: TiledObject, document: TiledMap) -> Cell:
    """The cell of its middle, or of a polyline's first point. It may lie off the board."""
    points = object_points(item, is_isometric=document.projection.is_isometric)
    is_line = item.data.polyline is not None
    x, y = points[0] if is_line else (points.min(axis=0) + points.max(axis=0)) / 2
    row, col = document.projection.cell_at(x, y)
    return Cell(row - document.window.top, col - document.window.left)


def flag_cells(item: TiledObject, document: TiledMap, is_covered: NDArray[np.bool_]) -> None:
    """Flag the cells whose middles it covers. A line or a thin shape takes all that it passes."""
    projection, whole = document.projection, document.window
    points = object_points(item, is_isometric=projection.is_isometric)
    top, left = projection.cell_at(*points.min(axis=0))
    bottom, right = projection.cell_at(*points.max(axis=0))
    window = Window(top, left, bottom + 1, right + 1).grown(1).within(whole)
    if not window.area:
        return
    if item.data.polyline is None:
        is_within = _is_inside(points, *projection.centers(*np.mgrid[window.slices]))
        is_covered[window.moved(-whole.top, -whole.left).slices] |= is_within
        if is_within.any():
            return
        # Shrunk a little, so that an edge on a cell's side does not take the next cell too.
        points = np.vstack([points, points[:1]])
        points += np.sign(points.mean(axis=0) - points) * EPSILON
    near, geometry = whole.grown(2), projection.geometry
    box = np.array(
        [geometry.corners(near.top, near.left), geometry.corners(near.bottom, near.right)]
    )
    for start, end in pairwise(points):
        samples = _sample_line(start, end, projection.spacing, box)
        rows, cols = geometry._cells_at(*np.floor(samples).astype(int).T)
        rows, cols = rows - whole.top, cols - whole.left
        is_on_map = (rows >= 0) & (rows < whole.shape[0]) & (cols >= 0) & (cols < whole.shape[1])
        is_covered[rows[is_on_map], cols[is_on_map]] = True


def _sample_line(start: Points, end: Points, cell_spacing: Points, box: Points) -> Points:
    """Points along a line, less those far outside a box, which is given by two corners."""
    span = end - start
    count = min(math.ceil(SAMPLES_PER_CELL * np.abs(span / cell_spacing).max()), MAX_SAMPLES)
    if count <= SAMPLES_PER_CELL:
        return np.linspace(start, end, count + 1)
    axis, step = np.abs(span).argmax(), span / count
    first, last = np.clip(np.sort((box[:, axis] - start[axis]) / step[axis]), 0, count)
    return np.vstack([start + np.arange(math.floor(first), math.ceil(last))[:, None] * step, end])


def _is_inside(polygon: Points, xs: Points, ys: Points) -> NDArray[np.bool_]:
    """By the even-odd rule: a point is inside if an odd number of edges pass to its right."""
    is_odd = np.zeros(xs.shape, bool)
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y0 != y1:
            with np.errstate(over="ignore"):  # an edge may be all but level
                is_odd ^= ((y0 > ys) != (y1 > ys)) & (xs < x0 + (ys - y0) * (x1 - x0) / (y1 - y0))
    return is_odd


def object_outlines(item: TiledObject, *, uses_tile_shapes: bool) -> list[Polyline]:
    """Its own outline, or the collision shapes of its tile, which stretch and rotate with it."""
    box = object_points(item)
    if not uses_tile_shapes or item.tileset is None or len(box) != len(UNIT_SQUARE):
        return [Polyline(box, item.data.polyline is None)]
    size, axes = tile_size(item.tileset, item.tile_id), box[[1, 3]] - box[0]
    corner = box[0] + tile_offset(item.tileset) / size @ axes
    return [
        Polyline(corner + (_flip(points / size - 0.5, item.data.gid) + 0.5) @ axes, is_closed)
        for points, is_closed in _collision_outlines(item.tileset.tile(item.tile_id))
    ]


# Tiles


def tile_outlines(gid: int, document: TiledMap) -> list[Polyline]:
    """Its collision shapes, measured from the middle of its cell and flipped as its flags say."""
    return [
        Polyline(_relative_to_cell(points, gid, document), is_closed)
        for points, is_closed in _collision_outlines(document.tile(gid))
    ]


def covers_middle(outlines: list[Polyline]) -> bool:
    """An edge counts, so that a tile that is half solid blocks whichever half that is."""
    return any(
        is_closed and _is_inside(points, *AROUND_ORIGIN.T).any() for points, is_closed in outlines
    )


def is_within_cell(outlines: list[Polyline], document: TiledMap) -> bool:
    geometry = document.projection.geometry
    half = np.array([geometry.width, geometry.height]) / 2
    return all((np.abs(points) <= half + EPSILON).all() for points, _ in outlines)


def tile_offset(tileset: Tileset) -> Points:
    return np.array([tileset.data.tileoffset.x, tileset.data.tileoffset.y], float)


def _collision_outlines(tile: TileData) -> Iterator[Polyline]:
    """In the pixels of the tile's picture."""
    for shape in collision_shapes(tile):
        yield Polyline(object_points(TiledObject(shape)), shape.polyline is None)


def tile_size(tileset: Tileset, tile_id: int) -> Points:
    tile = tileset.tile(tile_id)
    width = tile.width or tile.imagewidth or tileset.data.tilewidth
    height = tile.height or tile.imageheight or tileset.data.tileheight
    return np.maximum([width, height], 1.0)


def _flip(points: Points, gid: int) -> Points:
    across = -1 if gid & gids.FLIPPED_HORIZONTALLY else 1
    down = -1 if gid & gids.FLIPPED_VERTICALLY else 1
    return points * (across, down)


def _relative_to_cell(on_picture: Points, gid: int, document: TiledMap) -> Points:
    tileset, tile_id = document.find_tile(gid)
    is_isometric, size = document.projection.is_isometric, tile_size(tileset, tile_id)
    cell = np.array([document.data.tilewidth, document.data.tileheight], float)
    if is_isometric and tileset.data.grid.orientation == "isometric":
        # Such a tileset's shapes already have the map's axes, which a flip exchanges.
        points: Points = (on_picture / max(tileset.data.grid.height, 1) - 0.5) * cell[1]
        return points[:, ::-1] if gid & gids.FLIPPED_HORIZONTALLY else points
    points = on_picture - size / 2
    if tileset.data.tilerendersize == "grid":
        points, size = points * cell / size, cell
    if gid & gids.FLIPPED_DIAGONALLY and not document.grid.is_hex:
        points, size = points[:, ::-1], size[::-1]
    points = _flip(points, gid)
    if document.grid.is_hex:
        points = _rotate(points, math.tau * gids.hex_rotation(gid) / 6)
    # A tile stands on its cell's bottom left corner.
    points = points + (size - cell) / 2 * (1, -1) + tile_offset(tileset)
    if is_isometric:
        points = points / cell @ np.array([(1, -1), (1, 1)]) * cell[1]
    return np.asarray(points)


# Both


class MapCoverage(Coverage):
    """The cells and steps of a Tiled map that its blocking shapes take.

    A shape covers a middle on its top or left edge, and not one on the opposite edges.
    """

    def __init__(self, document: TiledMap) -> None:
        projection, window = document.projection, document.window
        middle = projection.centers(np.array(window.top), np.array(window.left))
        super().__init__(document.grid, middle, projection.spacing, np.negative(NUDGE))
        self._projection, self._window = projection, window

    def add_objects(self, outlines: list[Polyline]) -> None:
        for is_closed in (True, False):
            chosen = [each.points for each in outlines if each.is_closed == is_closed]
            if chosen:
                edges = [edges_of(points, is_closed=is_closed) for points in chosen]
                self.add(np.concatenate(edges), is_closed=is_closed)

    def add_tiles(self, outlines: list[Polyline], cells: NDArray[np.intp]) -> None:
        """One tile's outlines on each of `cells`, which are flat indices into the board."""
        rows, cols = np.divmod(cells, self._window.shape[1])
        centers = self._projection.centers(rows + self._window.top, cols + self._window.left)
        middles = np.stack(centers, axis=1)[:, None, None]
        for points, is_closed in outlines:
            edges = edges_of(points, is_closed=is_closed)
            for part in np.array_split(middles, len(middles) * len(edges) // EDGES_AT_ONCE + 1):
                self.add(part + edges, is_closed=is_closed)
