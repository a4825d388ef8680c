"""Puts collision shapes, of objects and of tiles, where they lie on the map."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tilewright.io.coverage import NUDGE, Coverage, Points, edges_of
from tilewright.io.json_files import Json
from tilewright.io.tiled import gids, things
from tilewright.io.tiled.document import Document, Layer, Look, Thing
from tilewright.io.tiled.lattice import pixels_of
from tilewright.io.tiled.meanings import collision_shapes
from tilewright.io.tiled.tileset import Tileset

# Its points, and whether they close.
Outline = tuple[Points, bool]

EDGES_AT_ONCE = 2**18
AROUND_A_POINT = np.array([(1, 0.1), (-0.1, 1), (-1, -0.1), (0.1, -1)]) * things.NUDGE


def coverage_of(document: Document) -> Coverage:
    """A shape covers a middle on its top or left edge, and not one on the opposite edges."""
    lattice, window = document.lattice, document.window
    middle = lattice.centers(np.array(window.top), np.array(window.left))
    return Coverage(lattice.grid_over(window), middle, lattice.steps, np.negative(NUDGE))


def add_outlines(coverage: Coverage, outlines: list[Outline]) -> None:
    for is_closed in (True, False):
        edges = [edges_of(points, is_closed=kind) for points, kind in outlines if kind == is_closed]
        if edges:
            coverage.add(np.concatenate(edges), is_closed=is_closed)


def outlines_of_thing(thing: Thing, layer: Layer, *, by_shapes: bool) -> list[Outline]:
    """Its own outline, or the collision shapes of its tile, which stretch and turn with it."""
    box = things.outline_of(thing, layer)
    if not by_shapes or thing.tileset is None:
        return [(box, "polyline" not in thing.facts)]
    size, gid = _size_of_tile(thing.tileset, thing.tile), int(thing.facts["gid"])
    corner = box[0] + _offset_of(thing.tileset) / size @ (box[[1, 3]] - box[0])
    return [
        (corner + (_mirrored(points / size - 0.5, gid) + 0.5) @ (box[[1, 3]] - box[0]), is_closed)
        for points, is_closed in _drawn(thing.tileset.tile(thing.tile))
    ]


def outlines_of_tile(gid: int, document: Document) -> list[Outline]:
    """Measured from the middle of the tile's cell, and flipped as the id's flags say."""
    return [
        (_around_middle(points, gid, document), is_closed)
        for points, is_closed in _drawn(_tile_facts(gid, document))
    ]


def covers_middle(outlines: list[Outline]) -> bool:
    """An edge counts, so that a tile that is half solid blocks whichever half that is."""
    return any(
        is_closed and things.is_inside(points, *AROUND_A_POINT.T).any()
        for points, is_closed in outlines
    )


def is_within_cell(outlines: list[Outline], document: Document) -> bool:
    geometry = document.lattice.geometry
    half = np.array([geometry.width, geometry.height]) / 2
    return all((np.abs(points) <= half + things.NUDGE).all() for points, _ in outlines)


def add_tiles(
    coverage: Coverage, outlines: list[Outline], cells: NDArray[np.intp], document: Document
) -> None:
    """`cells` are flat indices into the board."""
    rows, cols = np.divmod(cells, document.window.shape[1])
    centers = document.lattice.centers(rows + document.window.top, cols + document.window.left)
    middles = np.stack(centers, axis=1)[:, None, None]
    for points, is_closed in outlines:
        edges = edges_of(points, is_closed=is_closed)
        for part in np.array_split(middles, len(middles) * len(edges) // EDGES_AT_ONCE + 1):
            coverage.add(part + edges, is_closed=is_closed)


def _tile_facts(gid: int, document: Document) -> Json:
    tileset, number = document.tile_of(gid)
    return tileset.tile(number)


def _drawn(tile: Json) -> Iterator[Outline]:
    """In the pixels of the tile's picture."""
    for shape in collision_shapes(tile):
        yield things.outline_of(Thing(shape), Layer({}, Look(), ())), "polyline" not in shape


def _size_of_tile(tileset: Tileset, number: int) -> Points:
    own = tileset.tile(number)
    lengths = [
        pixels_of(own, key)
        or pixels_of(own, f"image{key}")
        or pixels_of(tileset.facts, f"tile{key}")
        for key in ("width", "height")
    ]
    return np.maximum(lengths, 1)


def _offset_of(tileset: Tileset) -> Points:
    offset = tileset.facts.get("tileoffset", {})
    return np.array([pixels_of(offset, "x"), pixels_of(offset, "y")])


def _mirrored(points: Points, gid: int) -> Points:
    return points * (-1 if gid & gids.MIRRORED else 1, -1 if gid & gids.UPSIDE_DOWN else 1)


def _around_middle(drawn: Points, gid: int, document: Document) -> Points:
    tileset, number = document.tile_of(gid)
    lattice, size = document.lattice, _size_of_tile(tileset, number)
    cell = np.array([pixels_of(document.facts, f"tile{key}") for key in ("width", "height")])
    grid = tileset.facts.get("grid", {})
    if lattice.is_isometric and grid.get("orientation") == "isometric":
        # Such a tileset's shapes are already on the lattice. A mirror exchanges its axes.
        points: Points = (drawn / max(pixels_of(grid, "height"), 1) - 0.5) * cell[1]
        return points[:, ::-1] if gid & gids.MIRRORED else points
    points = drawn - size / 2
    if tileset.facts.get("tilerendersize") == "grid":
        points, size = points * cell / size, cell
    is_hex = lattice.geometry.grid.is_hex
    if gid & gids.SWAPPED and not is_hex:
        points, size = points[:, ::-1], size[::-1]
    points = _mirrored(points, gid)
    if is_hex:
        sixths = bool(gid & gids.SWAPPED) + 2 * bool(gid & gids.TURNED_TWICE)
        points = things.turned(points, math.tau * sixths / 6)
    # A tile stands on its cell's bottom left corner.
    points = points + (size - cell) / 2 * (1, -1) + _offset_of(tileset)
    if lattice.is_isometric:
        points = points / cell @ np.array([(1, -1), (1, 1)]) * cell[1]
    return np.asarray(points)
