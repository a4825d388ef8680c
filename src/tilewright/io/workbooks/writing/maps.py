"""A board as a sheet that can be edited and read back, and the sheet of its settings."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from tilewright.board import Board
from tilewright.io.drawn.fences import FENCE, fence_borders, fence_masks
from tilewright.io.drawn.settings import Field
from tilewright.io.drawn.sheet import THICK
from tilewright.io.drawn.symbols import WALL_WORD, read_number
from tilewright.io.drawn.writing.words import describe
from tilewright.io.workbooks.reading.conditions import CellValue
from tilewright.io.workbooks.reading.maps import MAP_SHEET
from tilewright.io.workbooks.writing.table import (
    CELL_WIDTH,
    CENTERED,
    CellFormat,
    Columns,
    Row,
    Table,
    TextRule,
    place_of,
    plain_rows,
)
from tilewright.scene.palette import WALL_COLOR, Color, color_of, ink_on

SETTING_WIDTH = 14
LONGEST_CENTERED = 3


def fill_style(color: Color) -> CellFormat:
    return CellFormat(color, ink_on(color), is_centered=True)


WALL_STYLE = fill_style(WALL_COLOR)


def fence_sides(board: Board) -> list[list[tuple[int, int, int, int]]] | None:
    """Each cell's borders, if the board has fences on squares."""
    if board.grid.is_hex or FENCE not in board.layers():
        return None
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
    sides = fence_sides(board) if _can_draw_fences_as_borders(board) else None
    texts = describe(board, None if sides is None else board.masks(FENCE))
    for row, line in enumerate(texts.tolist()):
        cells: list[tuple[int, CellValue, CellFormat]] = []
        for col, text in enumerate(line):
            # Long words begin at the left, where they are cut off least.
            style = CENTERED if len(text) <= LONGEST_CENTERED else CellFormat()
            if sides is not None:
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
