"""The painting tools, which turn a stroke of the pointer into commands.

To add one, write a function, add it to `TOOLS`, and give it a button in the page's Paint panel.
"""

import math
import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tilewright.board import OPEN, Board, Terrain
from tilewright.board.markers import NAME
from tilewright.drawing.shape import CellShape
from tilewright.editor.commands import Command
from tilewright.editor.commands.terrain import (
    AddRoom,
    Fill,
    Link,
    NotchRoom,
    Paint,
    SetMask,
    ToggleMarker,
)
from tilewright.errors import InputError, require_choice
from tilewright.grid import Cell, Grid

Point = tuple[float, float]

# A click notches a corner if it is within this many cells of it.
CORNER_REACH = 0.75
# Stricter than float(), which would take the name Nan and the code 1_2.
NUMBER = re.compile(r"[-+]?((?P<whole>\d+)|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|inf)")


class Stroke(NamedTuple):
    """A piece of a stroke, which begins where the last piece ended, and the tool's settings.

    `points` are pixels of the map as `shape` lays it out. `size` is 1 for a brush of one cell.
    """

    shape: CellShape
    points: list[Point]
    terrain: str = ""
    size: int = 1
    marker: str = ""

    @property
    def cells(self) -> list[Cell]:
        """With no gaps, however fast the pointer moved, and never across a wrapped map's seam."""
        geometry = self.shape.geometry
        unwrapped = Grid(*geometry.grid.shape, geometry.grid.layout)
        under = [cell for point in self.points if (cell := geometry.cell_at(*point)) is not None]
        return under[:1] + [
            cell for start, end in pairwise(under) for cell in unwrapped.line(start, end)[1:]
        ]


def brush(stroke: Stroke, board: Board) -> list[Command]:
    terrain, cells = _terrain_of(stroke, board), stroke.cells
    if not cells:
        return []
    if terrain.kind == "line":
        return [Link(terrain.name, list(cells))]
    if terrain.kind == "side":
        return _toggle_side(terrain, stroke, cells[-1], board)
    disks = (board.grid.disk(cell, stroke.size - 1) for cell in cells)
    return [Paint(terrain.name, list(dict.fromkeys(cell for disk in disks for cell in disk)))]


def erase(stroke: Stroke, board: Board) -> list[Command]:
    return brush(stroke._replace(terrain=OPEN), board)


def fill(stroke: Stroke, board: Board) -> list[Command]:
    if _terrain_of(stroke, board).kind != "area":
        raise InputError(f"Only an area can be filled in. Draw {stroke.terrain} with the brush.")
    return [Fill(stroke.terrain, cell) for cell in stroke.cells[-1:]]


def marker(stroke: Stroke, board: Board) -> list[Command]:
    return [ToggleMarker(stroke.marker.strip(), cell) for cell in stroke.cells[-1:]]


def room(stroke: Stroke, board: Board) -> list[Command]:
    """A drag makes a room, and a click on a room's corner notches it."""
    shape, points, cells = stroke.shape, stroke.points, stroke.cells
    if math.dist(points[0], points[-1]) < shape.size / 2:
        corners = [
            (math.dist(points[0], corner_point(corner, shape)), index, corner)
            for index, each in enumerate(board.rooms)
            for corner in each.outline.corners
        ]
        if corners and min(corners)[0] < CORNER_REACH * shape.size:
            _, index, corner = min(corners)
            return [NotchRoom(index, corner)]
    if any(shape.geometry.cell_at(*point) is None for point in points):
        raise InputError("A room must begin and end on the map.")
    return [AddRoom(cells[0], cells[-1])]


TOOLS: dict[str, Callable[[Stroke, Board], list[Command]]] = {
    tool.__name__: tool for tool in (brush, fill, erase, marker, room)
}


def _terrain_of(stroke: Stroke, board: Board) -> Terrain:
    require_choice("terrain", stroke.terrain, board.terrains)
    return board.terrains[stroke.terrain]


def _toggle_side(terrain: Terrain, stroke: Stroke, cell: Cell, board: Board) -> list[Command]:
    """The side nearest to the pointer. One that blocks both ways is set on both its cells."""
    grid, shape, masks = board.grid, stroke.shape, board.masks(terrain.name)
    offset = np.subtract(stroke.points[-1], shape.geometry.center(cell))
    side = max(grid._straight_sides, key=lambda side: float(offset @ shape.spokes[side]))
    was_set = bool(masks[cell] >> side & 1)
    sides = [(cell, side)]
    other = grid.neighbor(cell, grid.directions[side])
    if other is not None and terrain.two_way:
        sides.append((other, grid._opposite_side(side)))
    commands: list[Command] = []
    for place, bit in sides:
        rest = int(masks[place]) & ~(1 << bit) & (grid.center_mask - 1)
        commands.append(SetMask(terrain.name, place, rest if was_set else rest | 1 << bit))
    return commands


def corner_point(corner: tuple[int, int], shape: CellShape) -> Point:
    """Where the lines above a row and to the left of a column meet."""
    geometry, (row, col) = shape.geometry, corner
    around = [geometry.corners(row - up, col - back) for up in (0, 1) for back in (0, 1)]
    x, y = np.mean(around, axis=0).tolist()
    return x + geometry.width / 2, y + geometry.height / 2


def parse_attribute(board: Board, name: str, text: str) -> bool | int | float | str:
    """A typed value is a flag or a number if it looks like one, unless the attribute holds text."""
    if name == NAME or (name in board.attribute_names and board.attribute(name).dtype == object):
        return text
    if name not in board.attribute_names and re.match(r"0\d", text):  # a code such as 007
        return text
    if text.strip().lower() in ("true", "false"):
        return text.strip().lower() == "true"
    number = NUMBER.fullmatch(text.strip())
    if number is None:
        return text
    return int(text) if number["whole"] else float(text)
