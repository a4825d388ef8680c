"""What stands where in a level: furniture, doors, stairs and marks."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, markers
from tilewright.board.excerpt import Excerpt
from tilewright.board.furniture import PIECES
from tilewright.board.queries import cells_where, has_tag
from tilewright.board.secrets import places_to_draw, secret_cells, secret_corridors
from tilewright.drawing.ink import symbols
from tilewright.drawing.ink.layers import terrain_layers
from tilewright.drawing.ink.symbols import Symbol, SymbolArt
from tilewright.drawing.shape import CellShape
from tilewright.grid import Cell, Flags, Grid, Window
from tilewright.grid.block import Block
from tilewright.scene.scene import Pin, Scene

MARKER_SYMBOLS = {
    markers.MONSTER: symbols.monster,
    markers.GOLD: symbols.gold,
    markers.ITEM: symbols.item,
    markers.AMULET: symbols.amulet,
}
VARIANTS = 4


class PlacedPiece(NamedTuple):
    """It covers `rows` × `cols`, and is turned by `turns` quarters from having its back north."""

    name: str
    rows: int
    cols: int
    turns: int
    variant: int


def angle_toward_floor(is_wall: Flags, shape: CellShape, cell: tuple[int, int]) -> float:
    """The angle that turns a door or stairs toward open floor, with a wall behind if possible."""
    grid = shape.geometry.grid
    sides = grid._straight_sides
    neighbors = (grid.neighbor(cell, grid.directions[side]) for side in sides)
    is_open = [other is not None and not is_wall[other] for other in neighbors]
    turns = range(len(sides))
    ways = [shape.spokes[sides[turn]] for turn in turns if is_open[turn]]
    if len(ways) == 2 and not any(is_open[turn] and is_open[turn - 1] for turn in turns):
        x, y = np.subtract(ways[0], ways[1])  # along a passage
    else:
        best = max(turns, key=lambda turn: (is_open[turn], not is_open[turn - len(sides) // 2]))
        x, y = shape.spokes[sides[best]]
    return math.atan2(-x, y)


def terrain_symbols(
    masks: NDArray[Any], is_wall: Flags, shape: CellShape, art: SymbolArt
) -> dict[Cell, Symbol]:
    return _symbols_on(cells_where(masks), is_wall, shape, art)


def _symbols_on(
    cells: list[Cell], is_wall: Flags, shape: CellShape, art: SymbolArt
) -> dict[Cell, Symbol]:
    return {
        cell: Symbol(art, angle_toward_floor(is_wall, shape, cell) if art.is_fixture else 0)
        for cell in cells
    }


def _cells_lettered_secret(part: Excerpt) -> list[Cell]:
    """A town or a place has a ring instead, unless it lies in a secret corridor."""
    board = part.source
    cells = part.cells_where(secret_cells(board, Block(board.grid, part.window, 0)))
    if ringed := cells and {each.cell for each in places_to_draw(board)}.intersection(cells):
        is_corridor = part.spread(secret_corridors(board, Block(board.grid, part.window, 0)))
        return [cell for cell in cells if cell not in ringed or is_corridor[cell]]
    return cells


def symbols_of(part: Excerpt, shape: CellShape) -> dict[Cell, Symbol]:
    board, is_wall = part.source, part.plane(has_tag, "wall")
    found = dict.fromkeys(_cells_lettered_secret(part), Symbol(symbols.secret_passage))
    for terrain, art in terrain_layers(part.board).items():
        if isinstance(art, SymbolArt):
            present = part.cells_where(part.board.masks(terrain.name))
            found |= _symbols_on(present, is_wall, shape, art)
    for marker, cells in part.markers.items():
        number = marker.partition(":")[2]
        for cell in cells:
            if markers.is_key(marker):
                found[cell] = Symbol(symbols.key, text=number)
            elif markers.is_lock(marker):
                found[cell] = Symbol(
                    symbols.locked_door, angle_toward_floor(is_wall, shape, cell), number
                )
            elif marker == markers.MONSTER and cell not in found:
                kind = str(board.tile(cell).attributes.get(marker, ""))
                found[cell] = Symbol(symbols.monster, text=kind[:1].upper())
            elif marker in MARKER_SYMBOLS and cell not in found:
                found[cell] = Symbol(MARKER_SYMBOLS[marker])
    return found


def pins_of(scene: Scene) -> dict[Cell, Pin]:
    """Markers that have a symbol get no pin, and nor does a start or a goal on stairs."""
    has_stairs = scene.pinned_part.plane(has_tag, "stairs")

    def is_shown(marker: str, cell: Cell) -> bool:
        if marker in (*markers.START_MARKERS, *markers.GOAL_MARKERS):
            return not has_stairs[cell]
        return marker not in MARKER_SYMBOLS and not markers.is_key_or_lock(marker)

    return scene.pins(is_shown)


def pieces_of(board: Board) -> Iterator[tuple[Cell, PlacedPiece]]:
    """Each piece of furniture, with its top left cell. A large one is a rectangle of cells."""
    return _pieces_in(Excerpt(board))


def pieces_to_draw(scene: Scene) -> dict[Cell, PlacedPiece]:
    """Shadows overlap, so a part of the map keeps the order that the whole has."""
    pieces = list(_pieces_in(scene.part))
    if pieces and not scene.part.is_whole:
        ranks = scene.basis.fact(_furniture_ranks)
        pieces.sort(key=lambda placed: ranks.get(placed[1].name, len(ranks)))
    return dict(pieces)


def _furniture_ranks(board: Board) -> dict[str, int]:
    """Each name's place in the order in which they first appear."""
    if markers.FURNITURE not in board.attribute_names:
        return {}
    names = board.attribute(markers.FURNITURE)[board.has_attribute(markers.FURNITURE)].tolist()
    return {str(name): rank for rank, name in enumerate(dict.fromkeys(names))}


def _pieces_in(part: Excerpt) -> Iterator[tuple[Cell, PlacedPiece]]:
    board = part.source
    cells_by_name: dict[str, dict[Cell, None]] = defaultdict(dict)
    if not (cells := part.cells_where(part.board.has_attribute(markers.FURNITURE))):
        return
    names, is_wall = board.attribute(markers.FURNITURE), part.plane(has_tag, "wall")
    for cell in cells:
        cells_by_name[str(names[cell])][cell] = None
    for name, unclaimed in cells_by_name.items():
        size = PIECES[name].size if name in PIECES else None
        is_large = size != (1, 1) and not board.grid.is_hex
        for corner in list(unclaimed):
            if corner not in unclaimed:  # a large piece has taken it
                continue
            spot = Window(*corner, corner.row + 1, corner.col + 1)
            if is_large:
                spot = _rectangle_from(corner, unclaimed, size)
            for row, col in product(range(spot.top, spot.bottom), range(spot.left, spot.right)):
                del unclaimed[Cell(row, col)]
            variant = (corner.row * 3 + corner.col * 5 + corner.row // 2) % VARIANTS
            yield (
                corner,
                PlacedPiece(name, *spot.shape, _turns(board.grid, is_wall, spot, size), variant),
            )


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


def _turns(grid: Grid, is_wall: Flags, spot: Window, size: tuple[int, int] | None) -> int:
    """Of the turns that fit its shape, the first that puts its back to a wall."""
    (rows, cols), (depth, width) = spot.shape, size or spot.shape
    fitting = [
        turn for turn in range(4) if rows == cols or ((rows > cols) == (depth > width)) != turn % 2
    ]
    top, left, bottom, right = spot
    behind = (top - 1, left), (top, right), (bottom, left), (top, left - 1)
    backed = (turn for turn in fitting if behind[turn] in grid and is_wall[behind[turn]])
    return next(backed, fitting[0])
