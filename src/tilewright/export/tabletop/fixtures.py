"""What a virtual tabletop needs of a level besides its walls: lights and pillars."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tilewright.board import Board, Room, markers
from tilewright.board.queries import cells_where, has_tag, is_true, middle_cell
from tilewright.drawing.pen import circle_points
from tilewright.grid import Cell
from tilewright.io.coverage import Points

# In cells. Its sides are as long, and Foundry's importer of Universal VTT drops any under 0.3.
PILLAR_RADIUS, PILLAR_SIDES = 0.302, 6
ROOM_LIGHT = "ffe9c4"


class Light(NamedTuple):
    """Its range in cells, and its color as RRGGBB."""

    range: float
    color: str


FURNITURE_LIGHTS = {"brazier": Light(6, "ffad58"), "crystals": Light(3, "b9b3e0")}


def cells_with(board: Board, piece: str) -> list[Cell]:
    if markers.FURNITURE not in board.attribute_names:
        return []
    return cells_where(board.attribute(markers.FURNITURE) == piece)


def pillar_outline() -> Points:
    """A closed line around a cell's middle, in cells."""
    ring = np.array(circle_points(PILLAR_SIDES, PILLAR_RADIUS))
    return np.vstack([ring, ring[:1]])


def lights_of(board: Board, rooms: Iterable[Room]) -> Iterator[tuple[Cell, Light]]:
    """What glows, and one for each room that is not dark and has no fire of its own."""
    is_lit, is_wall = np.zeros(board.shape, bool), has_tag(board, "wall")
    for piece, light in FURNITURE_LIGHTS.items():
        for cell in cells_with(board, piece):
            is_lit[cell] = True
            if not is_wall[cell]:
                yield cell, light
    needs_no_light = is_lit | is_true(board, markers.DARK)
    is_blocked = is_wall | board.has_attribute(markers.FURNITURE)
    for room in (room for room in rooms if room.kind != markers.JUNCTION):
        cells = room.cells.array[~is_blocked[room.cells.indices]]
        if len(cells) and not needs_no_light[room.cells.indices].any():
            middle = middle_cell(cells)
            reach = math.ceil(np.hypot(*(cells - middle).T).max()) + 1
            yield middle, Light(reach, ROOM_LIGHT)
