"""Turns what the pointer did into deeds. The page knows only pixels."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tilewright.board import OPEN, Board
from tilewright.drawing.shape import CellShape
from tilewright.errors import InputError
from tilewright.grid import Cell, Grid
from tilewright.studio.messages import Json, Message, Point

TOOLS = ("brush", "fill", "erase", "marker", "room")
LARGEST_BRUSH = 12
# A click notches a corner if it is within this many cells of it.
CORNER_REACH = 0.75


def deeds_of(message: Message, board: Board, shape: CellShape) -> list[Json]:
    """A stroke comes in pieces. Each begins at the point where the last one ended."""
    tool, points = message.choice("tool", TOOLS), message.points("points")
    cells = _cells_along(points, shape)
    if tool == "room":
        return [_room(points, cells, board, shape)]
    if not cells:
        return []
    if tool == "marker":
        return [
            {"deed": "toggle_marker", "name": message.text("marker").strip(), "cell": cells[-1]}
        ]
    terrain = OPEN if tool == "erase" else message.choice("terrain", board.terrains)
    kind = board.terrains[terrain].kind
    if tool == "fill":
        if kind != "area":
            raise InputError(f"Only an area can be filled in. Draw {terrain} with the brush.")
        return [{"deed": "fill", "terrain": terrain, "cell": cells[-1]}]
    if kind == "line":
        return [{"deed": "link", "terrain": terrain, "cells": cells}]
    if kind == "side":
        return list(_toggled_side(terrain, points[-1], cells[-1], board, shape))
    radius = message.whole("size", 1, LARGEST_BRUSH) - 1
    covered = dict.fromkeys(other for cell in cells for other in board.grid.disk(cell, radius))
    return [{"deed": "paint", "terrain": terrain, "cells": list(covered)}]


def _cells_along(points: list[Point], shape: CellShape) -> list[Cell]:
    """With no gaps, however fast the pointer moved, and never across a seam."""
    geometry = shape.geometry
    plain = Grid(*geometry.grid.shape, geometry.grid.layout)
    under = [cell for cell in (geometry.cell_at(*point) for point in points) if cell is not None]
    return under[:1] + [
        cell for start, end in pairwise(under) for cell in plain.line(start, end)[1:]
    ]


def _toggled_side(
    terrain: str, point: Point, cell: Cell, board: Board, shape: CellShape
) -> Iterator[Json]:
    """A side that blocks both ways is set on both its cells."""
    grid, offset = board.grid, np.subtract(point, shape.geometry.center(cell))
    side = max(grid.straight_sides, key=lambda side: float(offset @ shape.spokes[side]))
    is_set = bool(board.masks(terrain)[cell] >> side & 1)
    sides = [(cell, side)]
    other = grid.neighbor(cell, grid.directions[side])
    if other is not None and board.terrains[terrain].two_way:
        sides.append((other, grid.opposite_side(side)))
    for place, bit in sides:
        rest = int(board.masks(terrain)[place]) & ~(1 << bit) & (grid.center_mask - 1)
        yield {
            "deed": "set_mask",
            "terrain": terrain,
            "cell": place,
            "mask": rest | (not is_set) << bit,
        }


def _room(points: list[Point], cells: list[Cell], board: Board, shape: CellShape) -> Json:
    if math.dist(points[0], points[-1]) < shape.size / 2:
        corners = [
            (math.dist(points[0], corner_point(corner, shape)), index, corner)
            for index, room in enumerate(board.rooms)
            for corner in room.outline.corners
        ]
        if corners and min(corners)[0] < CORNER_REACH * shape.size:
            _, index, corner = min(corners)
            return {"deed": "notch_room", "index": index, "corner": corner}
    if not cells or any(shape.geometry.cell_at(*point) is None for point in points):
        raise InputError("A room must begin and end on the map.")
    return {"deed": "add_room", "first": cells[0], "last": cells[-1]}


def corner_point(corner: tuple[int, int], shape: CellShape) -> Point:
    """Where the lines above a row and to the left of a column meet."""
    geometry, (row, col) = shape.geometry, corner
    around = [geometry.corners(row - up, col - back) for up in (0, 1) for back in (0, 1)]
    x, y = np.mean(around, axis=0).tolist()
    return x + geometry.width / 2, y + geometry.height / 2
