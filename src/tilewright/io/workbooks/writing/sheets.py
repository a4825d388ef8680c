"""The sheets that we add: a map that can be edited, its settings, a heat map, a route's steps."""

import math
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, chain

import numpy as np

from tilewright.board import Board
from tilewright.board.markers import NAME
from tilewright.grid import a1_name
from tilewright.io.drawn.fences import FENCE, fence_borders, fence_masks
from tilewright.io.drawn.settings import SIGNATURE, Field
from tilewright.io.drawn.sheet import NO_BORDERS, THICK
from tilewright.io.drawn.symbols import WALL_WORD, read_number
from tilewright.io.drawn.writing.words import describe, place_of
from tilewright.io.workbooks.reading.conditions import CellValue
from tilewright.io.workbooks.reading.maps import COSTS, MAP_SHEET, ROUTE, WAVE
from tilewright.io.workbooks.writing.revision import (
    BOLD,
    CELL_WIDTH,
    CENTERED,
    PLAIN,
    CellFormat,
    Columns,
    Row,
    Table,
    TextRule,
    plain_rows,
)
from tilewright.routing import Route
from tilewright.scene import Scene, captions, flat
from tilewright.scene.palette import (
    FAINT_INK,
    INK,
    ROUTE_COLORS,
    WALL_COLOR,
    WHITE,
    Color,
    color_of,
    ink_on,
)

SETTING_WIDTH = 14
LONGEST_CENTERED = 3


def fill_style(color: Color) -> CellFormat:
    return CellFormat(color, ink_on(color), is_centered=True)


WALL_STYLE = fill_style(WALL_COLOR)


def fence_sides(board: Board) -> list[list[tuple[int, int, int, int]]]:
    """Each cell's borders, which show the fences of a board of squares."""
    if board.grid.is_hex or FENCE not in board.layers():
        return [[NO_BORDERS] * board.grid.cols] * board.grid.rows
    sides = np.stack(list(fence_borders(board, THICK).sides.values()), axis=-1)
    return [list(map(tuple, row)) for row in sides.tolist()]


def map_table(board: Board) -> Table:
    """Colors come from rules, so that they follow what the user types."""
    window = place_of(board)
    rules = [TextRule(window, WALL_WORD, WALL_STYLE)]
    for name in reversed(board.layers()):  # the topmost terrain wins
        if board.terrains[name].kind != "side":
            rules.append(
                TextRule(window, name, fill_style(color_of(board.terrains[name])), is_partial=True)
            )
    columns = [Columns(0, window.right, CELL_WIDTH)]
    return Table(MAP_SHEET, _map_rows(board), columns, rules, is_map=True)


def _map_rows(board: Board) -> Iterator[Row]:
    top, left, _, _ = place_of(board)
    has_borders = _can_draw_fences_as_borders(board)
    sides = fence_sides(board)
    texts = describe(board, board.masks(FENCE) if has_borders else None)
    for row, line in enumerate(texts.tolist()):
        cells: list[tuple[int, CellValue, CellFormat]] = []
        for col, text in enumerate(line):
            # Long words begin at the left, where they are cut off least.
            style = CENTERED if len(text) <= LONGEST_CENTERED else PLAIN
            if has_borders:
                style = style._replace(borders=sides[row][col])
            cells.append((left + col, as_value(text), style))
        yield top + row, cells


def as_value(text: str) -> CellValue:
    """What a spreadsheet makes of a text that is typed into it."""
    number = read_number(text) if text.removeprefix("-")[:1].isdigit() else None
    return (text or None) if number is None or math.isinf(number) else number


def _can_draw_fences_as_borders(board: Board) -> bool:
    """A border is read as a fence on both its sides, and only between cells that are open."""
    if board.grid.is_hex or list(board.layers()) != [FENCE]:
        return False
    borders = fence_borders(board, THICK)
    inner = np.concatenate([borders.across[1:-1].ravel(), borders.down[:, 1:-1].ravel()])
    is_same = np.array_equal(fence_masks(borders, [THICK], board), board.masks(FENCE))
    return bool(is_same and inner.any() and not inner.all())


def settings_table(name: str, rows: Iterable[list[Field]]) -> Table:
    return Table(name, plain_rows(rows, 0), [Columns(0, 4, SETTING_WIDTH)])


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
        styles = map(style, map(tuple, colors[row].tolist()), is_bold[row].tolist(), sides[row])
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
        plain_rows([[captions.rules_used(scene)], [SIGNATURE]], below + 1, NOTE_STYLE),
    )
    return Table(name, rows, [Columns(0, len(STEP_HEADINGS), STEP_WIDTH)])


def _steps(scene: Scene, route: Route) -> Iterator[list[CellValue]]:
    board, (top, left, _, _) = scene.board, place_of(scene.board)
    directions = [board.grid.directions[side] for side in board.grid._sides_along(*route.indices)]
    costs = route.step_costs.tolist()
    moves = zip([None, *directions], [0, *costs], accumulate(costs, initial=0), strict=True)
    for step, (cell, (direction, cost, spent)) in enumerate(zip(route.cells, moves, strict=True)):
        address = a1_name(top + cell.row, left + cell.col)
        amounts = round(cost, DECIMALS + 2), round(spent, DECIMALS + 2)
        yield [step, address, *cell, direction, *amounts, _describe_cell(board, cell)]


def _describe_cell(board: Board, cell: tuple[int, int]) -> str | None:
    tile = board.tile(cell)
    areas = [name for name in tile.terrain if board.terrains[name].kind != "side"]
    names = [str(tile.attributes.get(NAME, "")), *tile.markers, *areas]
    return ", ".join(filter(None, names)) or None
