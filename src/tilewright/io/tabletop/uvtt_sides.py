"""The walls, doors and windows of Universal VTT, and the side terrains that they are here.

Places are (x, y) in cells, from the picture's top left corner.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import IMPASSABLE, Board, Terrain
from tilewright.board.terrain import THIN_WALL
from tilewright.errors import require_choice
from tilewright.grid import Grid
from tilewright.io.coverage import NUDGE, Coverage, Points, edges_of
from tilewright.io.drawn.geometry import runs_of
from tilewright.io.json_files import Json

Masks = NDArray[Any]

WINDOW = Terrain("window", "side", IMPASSABLE, two_way=True)
DOOR = Terrain("side_door", "side", two_way=True, blocks_sight=True)
SIDE_TERRAINS = (THIN_WALL, WINDOW, DOOR)
# The kinds of thing in a file, by the names that a legend gives them.
MEANINGS = {"wall": THIN_WALL, "object": THIN_WALL, "door": DOOR, "window": WINDOW}
LEGEND_MEANINGS = {"floor": None, "open": None, "fence": THIN_WALL, DOOR.name: DOOR} | MEANINGS
WALLS, OBJECTS, PORTALS = "line_of_sight", "objects_line_of_sight", "portals"
DECIMALS = 4
NARROWEST_PORTAL = 0.2  # of a cell


def meanings_of(legend: Mapping[str, str]) -> dict[str, Terrain | None]:
    meanings: dict[str, Terrain | None] = dict(MEANINGS)
    for symbol, meaning in legend.items():
        kind = symbol.casefold().removesuffix("s")
        require_choice("part of a Universal VTT file", kind, MEANINGS)
        require_choice(f"meaning for a {kind}", meaning.casefold(), LEGEND_MEANINGS)
        meanings[kind] = LEGEND_MEANINGS[meaning.casefold()]
    return meanings


def pair_of(point: Json) -> Points:
    pair = np.array([point["x"], point["y"]], float)
    if not (np.abs(pair) < 2**31).all():
        raise ValueError(f"{point} is no place on a map")
    return pair


def corner_of(document: Json) -> Points:
    return pair_of(document["resolution"]["map_origin"])


def parts_of(document: Json) -> Iterator[tuple[str, str, Any, Points]]:
    """Each line and portal: the key of its list, its kind, its JSON, and its points."""
    corner = corner_of(document)
    for key in (WALLS, OBJECTS, PORTALS):
        for item in document.get(key) or ():
            kind, line = "wall" if key == WALLS else "object", item
            if key == PORTALS:
                kind, line = "door" if item.get("closed", True) else "window", item["bounds"]
            yield key, kind, item, np.reshape(list(map(pair_of, line)), (-1, 2)) - corner


def read_sides(document: Json, grid: Grid, legend: Mapping[str, str]) -> dict[Terrain, Masks]:
    """The masks of the steps that each terrain's lines cross."""
    meanings = meanings_of(legend)
    edges: dict[Terrain, list[Points]] = {terrain: [] for terrain in SIDE_TERRAINS}
    openings: list[Points] = []
    for key, kind, _, points in parts_of(document):
        terrain, lines = meanings[kind], edges_of(points, is_closed=False)
        if key == PORTALS and terrain != THIN_WALL and (moved := onto_a_step(points)) is not None:
            openings.append(lines := edges_of(moved, is_closed=False))
        if terrain:
            edges[terrain].append(lines)
    masks = {terrain: _crossed(grid, lines) for terrain, lines in edges.items()}
    masks[THIN_WALL] = masks[THIN_WALL] & ~_crossed(grid, openings)
    return masks


def onto_a_step(ends: Points) -> Points | None:
    """A narrow portal between two rows of middles would join no cells, so it takes the nearer."""
    if len(ends) != 2:
        return None
    axis = int(np.abs(ends[1] - ends[0]).argmax())
    first, last = np.sort(ends[:, axis]) + NUDGE[axis] - 0.5
    if last - first < NARROWEST_PORTAL or np.floor(first) != np.floor(last):
        return None
    middle = ends.mean(axis=0)
    moved: Points = np.array([middle, middle])
    moved[:, axis] = np.floor(middle[axis]) + 0.5 + np.array([-1, 1]) * NARROWEST_PORTAL / 2
    return moved


def _crossed(grid: Grid, edges: list[Points]) -> Masks:
    if not edges:
        return np.zeros(grid.shape, np.uint8)
    coverage = Coverage(grid, (0.5, 0.5), (1, 1), NUDGE)
    coverage.add(np.concatenate(edges), is_closed=False)
    return coverage.crossed()


def written_as(terrain: Terrain) -> Terrain | None:
    """A tabletop has no fence that sight passes but a window, so any `fence` is a wall."""
    if terrain.kind != "side":
        return None
    if terrain.impassable and (terrain.blocks_sight or terrain.name == THIN_WALL.name):
        return THIN_WALL
    if terrain.blocks_sight:
        return DOOR
    return WINDOW if terrain.impassable and terrain.two_way else None


def borders_of(grid: Grid, masks: Masks) -> NDArray[np.bool_]:
    """The lines between cells that either cell flags: those above each cell, then those left of it.

    Each plane has one more row and col than the map.
    """
    borders = np.zeros((2, grid.rows + 1, grid.cols + 1), bool)
    north, east, south, west = (masks & grid.mask(side) != 0 for side in "NESW")
    borders[0, :-1, :-1] |= north
    borders[0, 1:, :-1] |= south
    borders[1, :-1, :-1] |= west
    borders[1, :-1, 1:] |= east
    return borders


def written_borders(board: Board, terrain: Terrain) -> NDArray[np.bool_]:
    """Those of all the board's side terrains that are written as this one."""
    masks = np.zeros(board.shape, np.uint16)
    for name, layer in board.layers().items():
        if written_as(board.terrains[name]) == terrain:
            masks |= layer
    return borders_of(board.grid, masks)


def add_borders(document: Json, terrain: Terrain, borders: NDArray[np.bool_]) -> None:
    """Walls are merged into long lines. Each side has a portal of its own, to be opened alone."""
    for axis, plane in enumerate((borders[0], borders[1].T)):
        for line in np.flatnonzero(plane.any(axis=1)).tolist():
            singles = ((first, first + 1) for first in np.flatnonzero(plane[line]).tolist())
            for first, last in runs_of(plane[line]) if terrain == THIN_WALL else singles:
                ends = np.array([(first, line), (last, line)], float)
                placed = (ends[:, ::-1] if axis else ends) + corner_of(document)
                if terrain == THIN_WALL:
                    document[WALLS].append(line_of(placed))
                else:
                    document[PORTALS].append(portal_of(placed, is_closed=terrain == DOOR))


def point_of(x: float, y: float) -> dict[str, float]:
    rounded = (round(value, DECIMALS) for value in (x, y))
    return {
        axis: int(value) if value % 1 == 0 else value
        for axis, value in zip("xy", rounded, strict=True)
    }


def line_of(points: Points) -> list[dict[str, float]]:
    return [point_of(x, y) for x, y in points.tolist()]


def portal_of(ends: Points, *, is_closed: bool) -> Json:
    x, y = (ends[1] - ends[0]).tolist()
    return {
        "position": point_of(*ends.mean(axis=0).tolist()),
        "bounds": line_of(ends),
        "rotation": round(float(np.arctan2(y, x) % np.pi), 6),
        "closed": is_closed,
        "freestanding": False,
    }
