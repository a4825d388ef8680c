"""Where objects lie: the cell that each one marks, and the cells that it covers."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Cell, Window
from tilewright.io.json_files import Json
from tilewright.io.tiled.document import Document, Layer, Thing
from tilewright.io.tiled.lattice import pixels_of

Points = NDArray[np.float64]

ROUND = 24
SAMPLES_PER_CELL, MOST_SAMPLES = 4, 2**16
# An isometric tile object stands on the lower corner of its cell, which belongs to the next.
NUDGE = 1e-3


def size_of(thing: Thing) -> tuple[float, float]:
    """An old tile object has none of its own, and is as large as its tile."""
    tileset = {} if thing.tileset is None else thing.tileset.facts
    width, height = (
        pixels_of(thing.facts, key) or pixels_of(tileset, f"tile{key}")
        for key in ("width", "height")
    )
    return width, height


def anchor_of(thing: Thing) -> tuple[float, float]:
    """Where in its box an object is held, as shares of its width and height."""
    if thing.tileset is None:
        return 0, 0
    name = thing.tileset.facts.get("objectalignment", "unspecified")
    name = "bottomleft" if name == "unspecified" else name
    across = 0 if "left" in name else 1 if "right" in name else 1 / 2
    return across, 0 if "top" in name else 1 if "bottom" in name else 1 / 2


def outline_of(thing: Thing, layer: Layer, *, is_isometric: bool = False) -> Points:
    facts, size = thing.facts, np.array(size_of(thing))
    listed = facts.get("polygon") or facts.get("polyline")
    if listed:
        points = np.array([_place_of(point, usual=None) for point in listed])
    elif is_isometric and thing.tileset is not None:
        points = np.full((1, 2), -NUDGE)
    elif facts.get("ellipse"):
        turns = np.linspace(0, math.tau, ROUND, endpoint=False)
        points = (np.stack([np.cos(turns), np.sin(turns)], axis=1) + 1) * size / 2
    else:
        points = (np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) - anchor_of(thing)) * size
    points = turned(points, math.radians(float(facts.get("rotation", 0))))
    # An isometric layer's offset is on the screen, and moves no object off its cell.
    offset = (0, 0) if is_isometric else (layer.look.x, layer.look.y)
    placed: Points = points + _place_of(facts) + offset
    if not np.isfinite(placed).all():
        raise ValueError("an object has no finite place")
    return placed


def turned(points: Points, angle: float) -> Points:
    """Clockwise about (0, 0)."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.asarray(points @ np.array([[cos, sin], [-sin, cos]]))


def is_point(thing: Thing, layer: Layer, document: Document) -> bool:
    points = outline_of(thing, layer, is_isometric=document.lattice.is_isometric)
    return not np.ptp(points, axis=0).any()


def _place_of(facts: Json, usual: float | None = 0) -> tuple[float, float]:
    return pixels_of(facts, "x", usual), pixels_of(facts, "y", usual)


def cell_of(thing: Thing, layer: Layer, document: Document) -> Cell:
    """That of its middle, or of a line's first point. It may lie off the board."""
    points = outline_of(thing, layer, is_isometric=document.lattice.is_isometric)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    row, col = document.lattice.cell_at(*(points[0] if "polyline" in thing.facts else middle))
    return Cell(row - document.window.top, col - document.window.left)


def cover(thing: Thing, layer: Layer, document: Document, is_covered: NDArray[np.bool_]) -> None:
    """Flag the cells whose middles it covers. A line or a thin shape takes all that it passes."""
    lattice, whole = document.lattice, document.window
    points = outline_of(thing, layer, is_isometric=lattice.is_isometric)
    first, last = lattice.cell_at(*points.min(axis=0)), lattice.cell_at(*points.max(axis=0))
    window = Window(*first, last[0] + 1, last[1] + 1).grown(1).within(whole)
    if not window.area:
        return
    if "polyline" not in thing.facts:
        is_within = is_inside(points, *lattice.centers(*np.mgrid[window.slices]))
        is_covered[window.moved(-whole.top, -whole.left).slices] |= is_within
        if is_within.any():
            return
        # Drawn in a little, so that an edge on a cell's side does not take the next cell too.
        points = np.vstack([points, points[:1]])
        points += np.sign(points.mean(axis=0) - points) * NUDGE
    near = whole.grown(2)
    box = np.array([lattice.geometry.corners(*corner) for corner in (near[:2], near[2:])])
    for start, end in pairwise(points):
        samples = _samples(start, end, lattice.steps, box)
        rows, cols = lattice.geometry.owners(*np.floor(samples).astype(int).T)
        rows, cols = rows - whole.top, cols - whole.left
        is_on_map = (rows >= 0) & (rows < whole.shape[0]) & (cols >= 0) & (cols < whole.shape[1])
        is_covered[rows[is_on_map], cols[is_on_map]] = True


def _samples(start: Points, end: Points, cell_steps: Points, box: Points) -> Points:
    """Points along a line, less those far outside a box, which is given by two corners."""
    span = end - start
    count = min(math.ceil(SAMPLES_PER_CELL * np.abs(span / cell_steps).max()), MOST_SAMPLES)
    if count <= SAMPLES_PER_CELL:
        return np.linspace(start, end, count + 1)
    axis, step = np.abs(span).argmax(), span / count
    first, last = np.clip(np.sort((box[:, axis] - start[axis]) / step[axis]), 0, count)
    return np.vstack([start + np.arange(math.floor(first), math.ceil(last))[:, None] * step, end])


def is_inside(points: Points, xs: Points, ys: Points) -> NDArray[np.bool_]:
    """A point is inside if an odd number of edges pass to its right."""
    is_odd = np.zeros(xs.shape, bool)
    for (x0, y0), (x1, y1) in zip(points, np.roll(points, 1, axis=0), strict=True):
        if y0 != y1:
            is_odd ^= ((y0 > ys) != (y1 > ys)) & (xs < x0 + (ys - y0) * (x1 - x0) / (y1 - y0))
    return is_odd
