"""A result as sheets: its numbers as a heat map with the route marked, and the route's steps."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate, chain

import numpy as np

from tilewright.board import Board
from tilewright.board.markers import NAME
from tilewright.grid import a1_name
from tilewright.io.drawn.settings import SIGNATURE
from tilewright.io.drawn.sheet import NO_BORDERS
from tilewright.io.workbooks.reading.conditions import CellValue
from tilewright.io.workbooks.reading.maps import COSTS, ROUTE, WAVE
from tilewright.io.workbooks.writing.maps import fence_sides
from tilewright.io.workbooks.writing.table import (
    BOLD,
    CELL_WIDTH,
    CENTERED,
    CellFormat,
    Columns,
    Row,
    Table,
    place_of,
    plain_rows,
)
from tilewright.routing import Route
from tilewright.scene import Scene, captions, flat
from tilewright.scene.palette import FAINT_INK, INK, ROUTE_COLORS, WHITE, Color, ink_on

ROUTE_STYLE = CellFormat(ROUTE_COLORS[0], INK, is_bold=True, is_centered=True)
END_STYLE = CellFormat(WHITE, INK, is_bold=True, is_centered=True)
NOTE_STYLE = CellFormat(ink=FAINT_INK)
STEP_HEADINGS = ("Step", "Cell", "Row", "Col", "Direction", "Cost", "So far", "Here")
STEP_WIDTH = 10
DECIMALS = 2


def heat_name(scene: Scene) -> str:
    return WAVE if scene.wave else COSTS if scene.field else ROUTE


def heat_table(scene: Scene, name: str) -> Table:
    """Each cell has the address that it has on the map."""
    window = place_of(scene.board)
    notes = [
        [captions.subtitle(scene)],
        [f"The route is orange. {SIGNATURE}" if scene.routes else SIGNATURE],
    ]
    if scene.board.grid.is_hex:
        notes.insert(1, [f"The cells are {captions.stagger_in_words(scene.board.grid)}."])
    rows = chain(
        _heat_rows(scene),
        plain_rows([[captions.title(scene)]], window.bottom + 1, BOLD, window.left),
        plain_rows(notes, window.bottom + 2, NOTE_STYLE, window.left),
    )
    return Table(name, rows, [Columns(0, window.right, CELL_WIDTH)], is_map=True)


def _heat_rows(scene: Scene) -> Iterator[Row]:
    board, (top, left, _, _) = scene.board, place_of(scene.board)
    colors = flat.diagram_colors(scene)
    flat.paint_heat(colors, scene)
    colors[scene.route_mask] = ROUTE_COLORS[0]
    values, sides, is_bold = _numbers(scene), fence_sides(board), scene.route_mask.copy()
    for cell, pin in scene.pins().items():
        if pin.is_end and values[cell] is None:
            values[cell] = pin.label
        is_bold[cell] |= pin.is_end

    @cache
    def style(color: Color, bold: bool, borders: tuple[int, int, int, int]) -> CellFormat:
        return CellFormat(color, ink_on(color), bold, True, borders)

    for row in range(board.grid.rows):
        borders = sides[row] if sides else [NO_BORDERS] * board.grid.cols
        styles = map(style, map(tuple, colors[row].tolist()), is_bold[row].tolist(), borders)
        cols = range(left, left + board.grid.cols)
        yield top + row, list(zip(cols, values[row].tolist(), styles, strict=True))


def _numbers(scene: Scene) -> np.ndarray:
    """A wave's or a field's number on each cell, or else each step's."""
    values = np.full(scene.board.shape, None, object)
    if scene.heat is not None:
        is_reached = scene.heat.levels >= 0
        values[is_reached] = scene.heat.values[is_reached].round(DECIMALS).tolist()
    else:
        for route in scene.routes:
            values[route.indices] = list(range(route.steps + 1))
    return values


def steps_table(scene: Scene, name: str) -> Table:
    lines = [line for route in scene.routes for line in _steps(scene, route)]
    headings = [STEP_HEADINGS[: len(lines[0])]] if lines else []
    below = len(lines) + 2 if lines else 0
    rows = chain(
        plain_rows(headings, 0, CENTERED._replace(is_bold=True)),
        plain_rows(lines, 1, CENTERED),
        plain_rows([[captions.title(scene)]], below, BOLD),
        plain_rows([[SIGNATURE]], below + 1, NOTE_STYLE),
    )
    return Table(name, rows, [Columns(0, len(STEP_HEADINGS), STEP_WIDTH)])


def _steps(scene: Scene, route: Route) -> Iterator[list[CellValue]]:
    board, (top, left, _, _) = scene.board, place_of(scene.board)
    directions = [board.grid.directions[side] for side in board.grid.sides_along(*route.indices)]
    costs = route.step_costs.tolist()
    moves = zip([None, *directions], [0, *costs], accumulate(costs, initial=0), strict=True)
    for step, (cell, (direction, cost, spent)) in enumerate(zip(route.cells, moves, strict=True)):
        address = a1_name(top + cell.row, left + cell.col)
        amounts = round(cost, DECIMALS + 2), round(spent, DECIMALS + 2)
        yield [step, address, *cell, direction, *amounts, _describe_cell(board, cell)]


def _describe_cell(board: Board, cell: tuple[int, int]) -> str | None:
    tile = board.tile(cell)
    areas = [name for name in tile.terrain if board.terrains[name].kind != "side"]
    return (
        ", ".join(filter(None, [str(tile.attributes.get(NAME, "")), *tile.markers, *areas])) or None
    )
