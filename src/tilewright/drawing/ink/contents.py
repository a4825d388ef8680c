"""What stands where in a level: furniture, doors, stairs, marks and room numbers."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Room, markers
from tilewright.board.furniture import PIECES
from tilewright.board.secrets import secret_cells
from tilewright.drawing.shape import CellShape
from tilewright.grid import Cell, Window
from tilewright.grid.block import Block

DOORS = {
    "door": "Door",
    "open_door": "Open door",
    "locked_door": "Locked door",
    "secret_door": "Secret door",
}
STAIRS = {"stairs_up": "Stairs up", "stairs_down": "Stairs down"}
TOKENS = {
    markers.MONSTER: "Monster",
    markers.GOLD: "Gold",
    markers.ITEM: "Item",
    markers.AMULET: "Amulet",
}
VARIANTS = 4
QUARTER = math.pi / 2


class Symbol(NamedTuple):
    name: str
    angle: float = 0
    text: str = ""


class Piece(NamedTuple):
    """It covers `rows` × `cols`, and is turned by `turns` quarters from having its back north."""

    name: str
    rows: int
    cols: int
    turns: int
    variant: int


def toward_floor(board: Board, shape: CellShape, cell: tuple[int, int]) -> float:
    """The angle at which a symbol's foot points to open floor, best of all away from a wall."""
    is_wall, grid = board.masks("wall"), board.grid
    sides = grid.straight_sides
    is_open = [
        (other := grid.neighbor(cell, grid.directions[s])) is not None and not is_wall[other]
        for s in sides
    ]
    index = max(range(len(sides)), key=lambda at: (is_open[at], not is_open[at - len(sides) // 2]))
    ways = [shape.spokes[side] for side, leads in zip(sides, is_open, strict=True) if leads]
    is_passage = len(ways) == 2 and not any(
        is_open[at] and is_open[at - 1] for at in range(len(sides))
    )
    x, y = np.subtract(ways[0], ways[1]) if is_passage else shape.spokes[sides[index]]
    return math.atan2(-x, y)


def symbols_of(board: Board, shape: CellShape) -> dict[Cell, Symbol]:
    symbols = {
        cell: Symbol("Secret passage")
        for cell in _where(secret_cells(board, Block(board.grid, board.grid.window, 0)))
    }
    symbols |= {cell: Symbol("Trap") for cell in _where(board.masks("trap"))}
    for terrain, name in (DOORS | STAIRS).items():
        symbols |= {
            cell: Symbol(name, toward_floor(board, shape, cell))
            for cell in _where(board.masks(terrain))
        }
    for marker, cells in board.markers.items():
        number = marker.partition(":")[2]
        for cell in cells:
            if markers.is_key(marker):
                symbols[cell] = Symbol("Key", text=number)
            elif markers.is_lock(marker):
                symbols[cell] = Symbol("Locked door", toward_floor(board, shape, cell), number)
            elif marker in TOKENS and cell not in symbols:
                kind = (
                    board.tile(cell).attributes.get(marker, "") if marker == markers.MONSTER else ""
                )
                symbols[cell] = Symbol(TOKENS[marker], text=str(kind)[:1].upper())
    return symbols


def is_drawn_as_symbol(board: Board, marker: str, cell: Cell) -> bool:
    if marker in (*markers.START_MARKERS, *markers.GOAL_MARKERS):
        return any(board.masks(terrain)[cell] for terrain in STAIRS)
    return marker in TOKENS or markers.is_key_or_lock(marker)


def numbered_rooms(board: Board) -> list[Room]:
    return [room for room in board.rooms if room.kind != markers.JUNCTION]


def room_numbers(board: Board, taken: list[Cell]) -> dict[Cell, Symbol]:
    """Each on the clear floor nearest to its room's middle."""
    busyness = board.has_attribute(markers.FURNITURE) * 2 + (board.masks("open") == 0)
    busyness += 4 * (board.masks("wall") != 0)
    if markers.FURNITURE in board.attribute_names:  # chairs stand around a table
        is_table = board.attribute(markers.FURNITURE) == "table"
        for side in board.grid.straight_sides:
            busyness += board.grid.neighbor_plane(is_table, side, outside=False)
    for cell in taken:
        busyness[cell] += 4
    numbers = {}
    for number, room in enumerate(numbered_rooms(board), start=1):
        cells = room.cells.array
        off_middle = ((cells - cells.mean(axis=0)) ** 2).sum(axis=1)
        best = np.lexsort((off_middle, busyness[room.cells.indices]))[0]
        numbers[Cell(*cells[best].tolist())] = Symbol("Room", text=str(number))
    return numbers


def pieces_of(board: Board) -> Iterator[tuple[Cell, Piece]]:
    """With each one's top left cell. A large piece is a whole rectangle of cells of its name."""
    cells_by_name: dict[str, dict[Cell, None]] = defaultdict(dict)
    for cell in _where(board.has_attribute(markers.FURNITURE)):
        cells_by_name[str(board.attribute(markers.FURNITURE)[cell])][cell] = None
    for name, left in cells_by_name.items():
        size = PIECES[name].size if name in PIECES else None
        is_large = size != (1, 1) and not board.grid.is_hex
        for corner in list(left):
            if corner not in left:  # a large piece has taken it
                continue
            spot = Window(*corner, corner.row + 1, corner.col + 1)
            if is_large:
                spot = _rectangle_from(corner, left, size)
            for row, col in np.ndindex(spot.shape):
                del left[Cell(corner.row + row, corner.col + col)]
            variant = (corner.row * 3 + corner.col * 5 + corner.row // 2) % VARIANTS
            yield corner, Piece(name, *spot.shape, _turns(board, spot, size), variant)


def _rectangle_from(corner: Cell, cells: dict[Cell, None], size: tuple[int, int] | None) -> Window:
    top, left = corner
    right, bottom = left + 1, top + 1
    while (top, right) in cells:
        right += 1
    while all((bottom, col) in cells for col in range(left, right)):
        bottom += 1
    if size == (2, 1) and min(bottom - top, right - left) > 1:  # a row of beds or coffins
        right, bottom = (left + 1, top + 2) if bottom - top == 2 else (left + 2, top + 1)
    return Window(top, left, bottom, right)


def _turns(board: Board, spot: Window, size: tuple[int, int] | None) -> int:
    """Of the turns that fit its shape, the first that puts its back to a wall."""
    (rows, cols), (depth, width) = spot.shape, size or spot.shape
    fitting = [
        turn for turn in range(4) if rows == cols or ((rows > cols) == (depth > width)) != turn % 2
    ]
    top, left, bottom, right = spot
    behind = (top - 1, left), (top, right), (bottom, left), (top, left - 1)
    backed = (
        turn for turn in fitting if behind[turn] in board.grid and board.masks("wall")[behind[turn]]
    )
    return next(backed, fitting[0])


def _where(plane: np.ndarray) -> list[Cell]:
    return [Cell(row, col) for row, col in np.argwhere(plane).tolist()]


def is_true(board: Board, attribute: str) -> NDArray[np.bool_]:
    is_set = board.has_attribute(attribute)
    return board.attribute(attribute).astype(bool) if attribute in board.attribute_names else is_set
