"""Universal VTT: a level's picture with its walls, doors and lights. Places are in cells."""

import base64
import io
import json
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any, NamedTuple

import numpy as np

from tilewright.board import Board, markers
from tilewright.drawing import Scene, ink
from tilewright.drawing.ink.contents import DOORS, numbered_rooms
from tilewright.drawing.ink.contours import Points
from tilewright.drawing.ink.ground import is_true
from tilewright.drawing.ink.sketch import around
from tilewright.drawing.ink.walls import Walls
from tilewright.drawing.shape import CellShape
from tilewright.errors import InputError
from tilewright.formats import losses, png
from tilewright.formats.drawn.blocks import runs_of
from tilewright.formats.drawn.fences import fence_borders
from tilewright.formats.format import WriteOptions
from tilewright.grid import Cell

FORMAT = 0.3
PIXELS_PER_CELL, FEWEST_PIXELS_PER_CELL = 70, 20
# Larger pictures do not fit the graphics cards that tabletops draw with.
LONGEST_SIDE = 16384
DECIMALS = 4
# An open doorway has no portal: tabletops take one that is not closed for a window.
SHUT_DOORS = [name for name in DOORS if name != "open_door"]
PILLAR_RADIUS, PILLAR_SIDES = 0.3, 8
DARKNESS, DAYLIGHT = "ff303038", "ffffffff"


class Light(NamedTuple):
    """Its range in cells, and its color as AARRGGBB."""

    range: float
    color: str


GLOWING = {"brazier": Light(6, "ffffad58"), "crystals": Light(3, "ffb9b3e0")}
ROOM_LIGHT = "ffffe9c4"


def write(file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    whole = scene.board
    board = scene.for_players().board if options.for_players else whole
    if board.grid.is_hex:
        raise InputError(
            "Universal VTT has no hexes. Write a PNG with --vtt foundry or --vtt roll20."
        )
    size = _cell_size(board, options.scale)
    shape, picture = CellShape.of_size(board.grid, size), io.BytesIO()
    scale = size / ink.cell_size(board.grid)
    drawn = replace(
        options,
        style="ink",
        sheets=None,
        pitch=None,
        scale=scale,
        frame=False,
        window=None,
        vtt=None,
    )
    png.write(picture, scene, drawn)
    walls, corner = Walls(board, shape), np.array(board.origin[::-1])

    def points(line: Points) -> list[dict[str, float]]:
        return [_point(x, y) for x, y in (line + corner).tolist()]

    def portal(ends: Points) -> dict[str, Any]:
        (x, y), middle = (ends[1] - ends[0]).tolist(), points(ends.mean(axis=0)[None])[0]
        rotation = round(math.atan2(y, x) % math.pi, 6)
        return {
            "position": middle,
            "bounds": points(ends),
            "rotation": rotation,
            "closed": True,
            "freestanding": False,
        }

    lights = [
        {
            "position": points(place[None])[0],
            "range": light.range,
            "intensity": 1,
            "color": light.color,
            "shadows": True,
        }
        for place, light in _lights(whole)
        if not board.masks("wall")[int(place[1]), int(place[0])]
    ]
    doors = np.argwhere(np.any([board.masks(name) for name in SHUT_DOORS], axis=0)).tolist()
    document = {
        "format": FORMAT,
        "resolution": {
            "map_origin": _point(*corner.tolist()),
            "map_size": _point(board.grid.cols, board.grid.rows),
            "pixels_per_grid": size,
        },
        "line_of_sight": [points(line) for line in (*walls.lines(), *_fences(board))],
        "objects_line_of_sight": list(map(points, _pillars(board))),
        "portals": [portal(walls.door(Cell(*cell))) for cell in doors],
        "environment": {"baked_lighting": False, "ambient_light": DARKNESS if lights else DAYLIGHT},
        "lights": lights,
        "image": base64.b64encode(picture.getvalue()).decode(),
    }
    file.write(json.dumps(document).encode())
    return losses.lost_of_source(scene)


def _cell_size(board: Board, scale: float) -> int:
    size = min(
        round(PIXELS_PER_CELL * scale), LONGEST_SIDE // max(board.shape), ink.LARGEST_PAINTED
    )
    if size < FEWEST_PIXELS_PER_CELL:
        raise InputError(
            f"Cells would be {size} pixels wide, and a tabletop needs {FEWEST_PIXELS_PER_CELL}. "
            "Use a larger scale, or a map of up to "
            f"{LONGEST_SIDE // FEWEST_PIXELS_PER_CELL} cells a side."
        )
    return size


def _point(x: float, y: float) -> dict[str, float]:
    rounded = (round(value, DECIMALS) for value in (x, y))
    return {
        axis: int(value) if value % 1 == 0 else value
        for axis, value in zip("xy", rounded, strict=True)
    }


def _fences(board: Board) -> Iterator[Points]:
    across, down = fence_borders(board, 1)
    for y in np.flatnonzero(across.any(axis=1)).tolist():
        yield from (
            np.array([(left, y), (right, y)], float) for left, right in runs_of(across[y] > 0)
        )
    for x in np.flatnonzero(down.any(axis=0)).tolist():
        yield from (
            np.array([(x, top), (x, bottom)], float) for top, bottom in runs_of(down[:, x] > 0)
        )


def _middles(board: Board, piece: str) -> Points:
    if markers.FURNITURE not in board.attribute_names:
        return np.zeros((0, 2))
    return np.argwhere(board.attribute(markers.FURNITURE) == piece)[:, ::-1] + np.float64(0.5)


def _pillars(board: Board) -> Iterator[Points]:
    ring = np.array(around(PILLAR_SIDES, PILLAR_RADIUS))
    return (np.vstack([ring, ring[:1]]) + middle for middle in _middles(board, "pillar"))


def _lights(board: Board) -> Iterator[tuple[Points, Light]]:
    """What glows, and one for each room that is not dark and has no fire of its own."""
    is_lit = np.zeros(board.shape, bool)
    for piece, light in GLOWING.items():
        for middle in _middles(board, piece):
            is_lit[int(middle[1]), int(middle[0])] = True
            yield middle, light
    is_unlit = is_lit | is_true(board, markers.DARK)
    is_blocked = (board.masks("wall") != 0) | board.has_attribute(markers.FURNITURE)
    for room in numbered_rooms(board):
        cells = room.cells.array[~is_blocked[room.cells.indices]]
        if len(cells) and not is_unlit[room.cells.indices].any():
            middle = cells[np.hypot(*(cells - cells.mean(axis=0)).T).argmin()]
            reach = math.ceil(np.hypot(*(cells - middle).T).max()) + 1
            yield middle[::-1] + 0.5, Light(reach, ROOM_LIGHT)
