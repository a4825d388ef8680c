"""The walls, portals and lights that a tabletop needs for what a board holds, as JSON.

Points are (x, y) in cells.
"""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Room, Terrain
from tilewright.board.queries import has_tag
from tilewright.board.terrain import THIN_WALL
from tilewright.drawing.ink.contours import Walls
from tilewright.drawing.shape import CellShape
from tilewright.export.tabletop.fixtures import cells_with, lights_of, pillar_outline
from tilewright.grid import Cell
from tilewright.io.coverage import Points, edges_of
from tilewright.io.parsing import Json
from tilewright.io.uvtt import DOOR, PORTALS, WALLS, UvttMap

FEWEST_PIXELS_PER_CELL = 20
DECIMALS = 4
# Foundry's importer drops segments that are shorter than 0.3 of a cell.
SHORTEST_SEGMENT = 0.302
# In simplifying a wall: how many points one segment may skip, and the cost of each corner.
MAX_SKIPPED, CORNER_COST = 15, 1e-7
# How far from a segment's ends a simplified one may end.
NEAR_ENDS = (0.1, 0.2, 0.31)


def point_json(x: float, y: float) -> dict[str, float]:
    rounded = {"x": round(x, DECIMALS), "y": round(y, DECIMALS)}
    return {axis: int(value) if value % 1 == 0 else value for axis, value in rounded.items()}


def line_json(points: Points) -> list[dict[str, float]]:
    return [point_json(x, y) for x, y in points.tolist()]


def portal_json(ends: Points, *, is_closed: bool) -> Json:
    x, y = (ends[1] - ends[0]).tolist()
    return {
        "position": point_json(*ends.mean(axis=0).tolist()),
        "bounds": line_json(ends),
        "rotation": round(float(np.arctan2(y, x) % np.pi), 6),
        "closed": is_closed,
        "freestanding": False,
    }


def add_borders(document: UvttMap, terrain: Terrain, borders: NDArray[np.bool_]) -> None:
    """Walls are merged into long lines. Each side has a portal of its own, to be opened alone."""
    is_wall = terrain == THIN_WALL
    items = document.items(WALLS if is_wall else PORTALS)
    for is_upright, plane in enumerate((borders[0], borders[1].T)):
        if is_wall:
            spans = np.argwhere(np.diff(plane, prepend=False, append=False)).reshape(-1, 2, 2)
        else:
            spans = np.argwhere(plane)[:, None] + np.array([(0, 0), (0, 1)])
        for ends in (spans if is_upright else spans[..., ::-1]) + document.corner:
            item = line_json(ends) if is_wall else portal_json(ends, is_closed=terrain == DOOR)
            items.append(item)


def level_parts(board: Board, rooms: Iterable[Room], size: int, corner: Points) -> Json:
    """What whole cells need, by the keys of the file's lists. Cells are `size` pixels wide."""
    walls = Walls(board, CellShape.of_size(board.grid, size), has_tag(board, "wall"))
    lines = list(map(_remove_short_segments, walls.lines()))
    edges = np.concatenate([np.zeros((0, 2, 2)), *(edges_of(at, is_closed=False) for at in lines)])
    # An open doorway has no portal: tabletops take one that is not closed for a window.
    cells = np.argwhere(has_tag(board, "shut")).tolist()
    doors = (np.array([_snap_to_wall(end, edges) for end in walls.door(Cell(*at))]) for at in cells)
    pillars = (pillar_outline() + walls.middle(cell) for cell in cells_with(board, "pillar"))
    return {
        # Foundry's importer reads the objects' own list only if it is asked to.
        WALLS: [line_json(line + corner) for line in (*lines, *pillars)],
        PORTALS: [portal_json(ends + corner, is_closed=True) for ends in doors],
        "lights": [
            {"position": point_json(*(walls.middle(cell) + corner).tolist()), "range": light.range}
            | {"intensity": 1, "color": f"ff{light.color}", "shadows": True}
            for cell, light in lights_of(board, rooms)
        ],
    }


def _remove_short_segments(line: Points) -> Points:
    """The nearest line that has no short segment, as a shortest path over points along this one."""
    corners = line[:, 0] + 1j * line[:, 1]
    if np.abs(np.diff(corners)).min() >= SHORTEST_SEGMENT:
        return line
    points = np.array(
        [*(at for pair in pairwise(corners) for at in _candidate_points(*pair)), corners[-1]]
    )
    # For each point, the way back to each of those before it, the nearest first.
    earlier = np.arange(len(points))[:, None] - np.arange(1, MAX_SKIPPED + 2)
    chords = points[earlier.clip(0)] - points[:, None]
    costs = np.where((earlier >= 0) & (np.abs(chords) >= SHORTEST_SEGMENT), CORNER_COST, np.inf)
    for skipped in range(1, MAX_SKIPPED + 1):
        chord, between = chords[:, skipped, None], chords[:, :skipped]
        along = (between * chord.conj()).real / np.maximum(np.abs(chord) ** 2, 1e-9)
        # The fourth power makes one wide miss worse than many slight ones.
        costs[:, skipped] += (np.abs(between - along.clip(0, 1) * chord) ** 4).sum(axis=1)
    totals, before = np.zeros(len(points)), [0] * len(points)
    for index in range(1, len(points)):
        ways = totals[earlier[index].clip(0)] + costs[index]
        totals[index], before[index] = ways.min(), index - 1 - int(ways.argmin())
    kept = [len(points) - 1]
    while kept[-1]:
        kept.append(before[kept[-1]])
    return np.stack([points.real, points.imag], axis=1)[kept[::-1]]


def _candidate_points(start: complex, end: complex) -> list[complex]:
    """A segment's start, and the points near its ends at which a longer one might end."""
    length = abs(end - start)
    near = [way for way in NEAR_ENDS if way < length / 2]
    ways = [0, *near, length / 2, *(length - way for way in reversed(near))]
    return [start + (end - start) * way / (length or 1) for way in ways]


def _snap_to_wall(end: Points, edges: Points) -> Points:
    """A door's end moves with the wall beside it, so that no slit is left."""
    steps = edges[:, 1] - edges[:, 0]
    along = ((end - edges[:, 0]) * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-9)
    nearest = edges[:, 0] + along.clip(0, 1)[:, None] * steps
    gaps = np.hypot(*(nearest - end).T)
    moved: Points = nearest[gaps.argmin()] if gaps.min(initial=1) < SHORTEST_SEGMENT / 2 else end
    return moved
