"""Digging by hand: rooms, the corridors that join them, and where a door fits."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from tilewright.board import OPEN, Board, Edit
from tilewright.board.pasting import Rim
from tilewright.board.queries import is_beside
from tilewright.board.terrain import WALL
from tilewright.editor.painting import (
    STANDING,
    is_cut_from_rock,
    is_obstacle,
    is_tagged,
    paint,
    tag_flags,
    terrain_flags,
)
from tilewright.grid import Cell, Cells, CellSet, Grid, Window
from tilewright.routing import Movement, Router

CORRIDOR, DOOR, LOCKED_DOOR, SECRET_DOOR = "corridor", "door", "locked_door", "secret_door"
# How far beyond the box of its ends a corridor may stray, and how far an end looks for floor.
DETOUR, SNAP = 4, 2
# What a corridor pays, beyond 1 for each cell, to cut a room's wall, to graze other floor, to
# bridge a pool or remove furniture, and to break the map's border.
ROOM_WALL_COST, GRAZING_COST, OBSTACLE_COST, BORDER_COST = 3, 1, 8, 6
WIDEST_DOORWAY = 2


def straight_neighbors(grid: Grid, cell: Cell) -> list[Cell]:
    around = (grid._across(cell, side) for side in grid._straight_sides)
    return [other for other in around if other is not None]


def room_cells(board: Board, window: Window) -> CellSet:
    """Those of all the rooms that reach into a window."""
    near = CellSet([window[:2], (window.bottom - 1, window.right - 1)])
    parts = [room.cells.array for room in board.rooms if near.is_near(room.outline.window)]
    return CellSet(np.concatenate(parts) if parts else ())


def _around(grid: Grid, cells: CellSet) -> Cells:
    return CellSet(np.transpose(Rim.of(grid, cells).outer)).cells


def dig_floor(board: Board, edit: Edit, cells: CellSet, inside: CellSet) -> None:
    """Clear some cells of the room on `inside`, and wall them in but for the ways into it."""
    is_in_the_way = terrain_flags(
        board, cells.cells, lambda each: each.tags.isdisjoint(("stairs", "trap"))
    )
    paint(board, edit, OPEN, Cells(cells.cells.array[is_in_the_way]))
    wall_in(board, edit, cells, inside)


def wall_in(board: Board, edit: Edit, cells: CellSet, inside: CellSet) -> None:
    """In rock there is nothing to do. In the open, corridors, roads, doors and rooms stay."""
    if not cells or is_cut_from_rock(board):
        return
    around = _around(board.grid, cells)
    is_spared = terrain_flags(
        board, around, lambda each: "country" not in each.tags or "track" in each.tags
    )
    is_spared |= inside.holds(*around.indices)
    is_spared |= room_cells(board, cells.window.grown(1)).holds(*around.indices)
    paint(board, edit, WALL, Cells(around.array[~is_spared]))


def fill_in(board: Board, edit: Edit, cells: CellSet, *, is_rock: bool) -> None:
    """Floor that is given up becomes rock. In the open, the walls that only it needed go too."""
    if is_rock or not cells:
        paint(board, edit, WALL, cells.cells)
        return
    rooms = room_cells(board, cells.window.grown(2))

    def is_needed(cell: Cell) -> bool:
        others = (other for other in board.grid.neighbors(cell) if other not in cells)
        return any(other in rooms or is_tagged(board, other, "passage") for other in others)

    around = _around(board.grid, cells)
    walls = Cells(around.array[tag_flags(board, around, "wall")])
    needed = [cell for cell in cells if is_needed(cell)]
    paint(board, edit, OPEN, Cells([*cells, *(cell for cell in walls if not is_needed(cell))]))
    paint(board, edit, WALL, Cells(needed))


# Corridors


def corridor_bounds(grid: Grid, ends: Iterable[Cell]) -> CellSet:
    """The cells that a corridor between any of these may take."""
    return CellSet.of_window(CellSet(list(ends)).window.grown(DETOUR).within(grid.window))


def corridor_between(board: Board, first: Cell, last: Cell, *, keeps_apart: bool) -> Cells:
    """The way with the fewest bends that goes through walls, and not along them.

    One that `keeps_apart` goes far around other floor, so as to make no new way into it.
    """
    grid, every = board.grid, corridor_bounds(board.grid, [first, last])
    window = every.window
    part = Grid(*window.shape, grid._layout_from(*window[:2]))
    is_wall = tag_flags(board, every.cells, "wall").reshape(window.shape)
    is_room = room_cells(board, window).holds(*every.cells.indices).reshape(window.shape)
    is_blocked = terrain_flags(board, every.cells, is_obstacle).reshape(window.shape) & ~is_wall
    is_by_room = is_beside(part, is_room, corners=True) & ~is_room
    is_grazing = is_wall & ~is_by_room & is_beside(part, ~is_wall)
    rows, cols = np.ogrid[window.slices]
    is_border = (rows % (grid.rows - 1 or 1) == 0) | (cols % (grid.cols - 1 or 1) == 0)
    costs = 1 + ROOM_WALL_COST * is_by_room + GRAZING_COST * is_grazing
    costs += OBSTACLE_COST * is_blocked + BORDER_COST * is_border
    if keeps_apart:
        is_floor = is_room | tag_flags(board, every.cells, "passage").reshape(window.shape)
        costs += OBSTACLE_COST * (is_floor | is_beside(part, is_floor))
    router = Router(costs, Movement(diagonals="never"), layout=part.layout)
    start, goal = (Cell(row - window.top, col - window.left) for row, col in (first, last))
    return Cells(router.route(start, goal, ties="fewest-bends").array + window[:2])


def snapped_to_floor(board: Board, end: Cell, other_end: Cell) -> Cell:
    """An end that stops just short of a room or a passage reaches it."""
    grid = board.grid
    near = Cells(grid.disk(end, SNAP))
    is_floor = room_cells(board, CellSet(near).window).holds(*near.indices)
    is_floor |= tag_flags(board, near, "passage")
    if is_cut_from_rock(board):
        is_floor |= ~tag_flags(board, near, "wall")
    # Floor that lies back toward the other end is where the corridor comes from.
    ahead = (
        cell
        for cell in Cells(near.array[is_floor])
        if math.dist(cell, end) <= SNAP and math.dist(cell, other_end) >= math.dist(end, other_end)
    )
    return min(ahead, key=partial(math.dist, end), default=end)


def dig_corridor(board: Board, edit: Edit, first: Cell, last: Cell, *, keeps_apart: bool) -> None:
    path = corridor_between(board, first, last, keeps_apart=keeps_apart)
    is_dug = terrain_flags(board, path, is_obstacle)
    if not is_cut_from_rock(board):
        is_dug |= ~room_cells(board, CellSet(path).window).holds(*path.indices)
        is_dug &= ~tag_flags(board, path, "passage", "built", "track")
    dug = Cells(path.array[is_dug])
    paint(board, edit, OPEN, dug)
    paint(board, edit, CORRIDOR, dug)
    # An end that lies in the open stays a way in.
    wall_in(
        board, edit, CellSet([cell for cell in dug if cell not in (first, last)]), CellSet(path)
    )


def exits_of(board: Board, room: CellSet) -> list[tuple[Cell, int]]:
    """The open cells beside a room's floor, each with the side that leads there from the room."""
    rim = Rim.of(board.grid, room)
    rim = rim.where(np.isin(rim.sides, board.grid._straight_sides))
    outer = Cells(np.transpose(rim.outer))
    is_open = ~terrain_flags(board, outer, is_obstacle)
    return list(
        dict(zip(Cells(outer.array[is_open]), rim.sides[is_open].tolist(), strict=True)).items()
    )


def retract(board: Board, edit: Edit, end: Cell, *, is_rock: bool) -> Cell:
    """Fill in a bare corridor from its dead end up to a junction or a room, and return that."""
    filled: list[Cell] = []

    def ways_on(cell: Cell) -> list[Cell]:
        around = (each for each in straight_neighbors(board.grid, cell) if each not in filled)
        return [each for each in around if not is_tagged(board, each, "wall")]

    while _is_bare_corridor(board, end) and len(ways := ways_on(end)) == 1:
        filled.append(end)
        (end,) = ways
    fill_in(board, edit, CellSet(filled), is_rock=is_rock)
    return end


def _is_bare_corridor(board: Board, cell: Cell) -> bool:
    tile = board.tile(cell)
    has_content = tile.markers or tile.attributes.keys() & set(STANDING)
    return list(tile.terrain) == [CORRIDOR] and not has_content


# Doors


def doorway_among(board: Board, cells: Iterable[Cell]) -> list[Cell]:
    """The cells of the first doorway there, or else the first wall that has floor beside it."""
    candidates = list(cells)
    for cell in candidates:
        if spans := list(_doorways(board, cell)):
            return min(spans, key=len)
    for cell in candidates:
        around = Cells(straight_neighbors(board.grid, cell))
        if is_tagged(board, cell, "wall") and not tag_flags(board, around, "wall").all():
            return [cell]
    return []


def _doorways(board: Board, cell: Cell) -> Iterator[list[Cell]]:
    """Each short span through a cell that runs from wall to wall, with floor before and behind."""
    grid, sides = board.grid, board.grid._straight_sides
    half = len(sides) // 2

    def is_wall(other: Cell | None) -> bool:
        return other is None or is_tagged(board, other, "wall")

    is_open = [not is_wall(grid._across(cell, side)) for side in sides]
    # A passage of hexes zigzags, so any hex between two separate openings will do.
    if grid.is_hex and sum(is_open[n] and not is_open[n - 1] for n in range(len(sides))) > 1:
        yield [cell]
    for turn in range(half):
        span = [cell]
        for side in sides[turn], sides[turn + half]:
            other = grid._across(cell, side)
            while other is not None and not is_wall(other) and len(span) <= WIDEST_DOORWAY:
                span.append(other)
                other = grid._across(other, side)
        flanks = [
            [sides[(first + n) % len(sides)] for n in range(1, half)]
            for first in (turn, turn + half)
        ]
        leads_through = all(
            not all(is_wall(grid._across(each, side)) for side in flank)
            for each in span
            for flank in flanks
        )
        if leads_through and len(span) <= (1 if is_wall(cell) else WIDEST_DOORWAY):
            yield span
