"""A wave that a spreadsheet recomputes as walls are typed.

A formula for "one more than my lowest neighbor" would be circular. So a second sheet runs the
wave's queue, a row for each cell taken from it, and each row looks only at the rows above.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.markers import RESOURCE_MARKER, UNIT_MARKER
from tilewright.errors import InputError, Option
from tilewright.grid import Cell, Window, a1_name
from tilewright.io.drawn.pipeline import DrawnMap
from tilewright.io.drawn.settings import SIGNATURE
from tilewright.io.drawn.sheet import NO_BORDERS
from tilewright.io.drawn.symbols import WALL, WALL_SYMBOLS, WALL_WORD, read_number
from tilewright.io.workbooks.reading.conditions import TRUTHS, CellValue
from tilewright.io.workbooks.writing.maps import WALL_STYLE, fence_sides
from tilewright.io.workbooks.writing.queue import QueueSheet, reference, wall_test
from tilewright.io.workbooks.writing.results import END_STYLE, NOTE_STYLE, ROUTE_STYLE
from tilewright.io.workbooks.writing.table import (
    BOLD,
    CELL_WIDTH,
    HIDDEN,
    CellFormat,
    ColorScale,
    Columns,
    Formula,
    FormulaRule,
    Row,
    Rule,
    Table,
    TextRule,
    check_fits_on_sheet,
    place_of,
    plain_rows,
)
from tilewright.routing import Movement, Router, Wave
from tilewright.scene import Scene, captions
from tilewright.scene.palette import FLOOR, WAVE_COLORS

# The work grows with the square of this.
MOST_LIVE_CELLS = 2500


class TypedWalls(NamedTuple):
    """The map that a live sheet follows: its place, its typed walls, and their symbols."""

    sheet: str
    window: Window
    is_typed: NDArray[np.bool_]
    texts: tuple[str, ...] = WALL_SYMBOLS


def typed_walls(sheet: str, drawn: DrawnMap) -> TypedWalls:
    state = drawn.assignments
    typed = [
        index
        for index in state.entries_meaning(WALL)
        if state.causes.get(index) == state.text(index)
        and not state.sheet.entries[index].is_covered
    ]
    texts = [text for index in typed for text in _spellings(state.text(index))]
    texts += [text for text in WALL_SYMBOLS if state.legend.read(text) == WALL]
    return TypedWalls(sheet, drawn.window, drawn.sheet.where(typed), tuple(texts) or WALL_SYMBOLS)


def _spellings(text: str) -> list[str]:
    """The ways that a formula may spell a cell's value. A 1 or a 0 may be a checkbox."""
    number = read_number(text)
    truths = [name for name, value in TRUTHS.items() if value == number]
    return [text] if number is None else [text, f"{number:.15g}", *truths]


def live_tables(scene: Scene, name: str, queue_name: str, source: TypedWalls) -> list[Table]:
    wave, board = scene.wave, scene.board
    if wave is None:
        raise InputError(
            "A live sheet recomputes a wave. Save one, or leave out ", Option("live"), "."
        )
    if board.grid.window.area > MOST_LIVE_CELLS:
        raise InputError(
            f"A live sheet holds up to {MOST_LIVE_CELLS:,} cells, and this map has "
            f"{board.grid.window.area:,}. Pick a part with ",
            Option("range"),
            ", or leave out ",
            Option("live"),
            ".",
        )
    sheet = _LiveSheet(scene, wave, name, queue_name, source)
    return [sheet.table(), sheet.queue.table(queue_name)]


def _copy_side_terrains(board: Board) -> Board:
    bare = Board(board.grid)
    with bare.edit() as edit:
        for name, masks in board.layers().items():
            if board.terrains[name].kind == "side":
                edit.define(board.terrains[name])
                edit.set_masks(name, masks)
    return bare


class _LiveSheet:
    """Three grids side by side: the map to type in, the wave, and hidden flags of the route."""

    def __init__(
        self, scene: Scene, wave: Wave, name: str, queue_name: str, source: TypedWalls
    ) -> None:
        board = self._board = scene.board
        self._scene, self._name, self._source = scene, name, source
        self._map = place_of(board)
        self._wave = self._map.moved(0, board.grid.cols + 1)
        self._flags = self._wave.moved(0, board.grid.cols)
        check_fits_on_sheet(self._flags, board)
        self._is_free = Router(board, wave.movement).free_cells()
        bare, rule = _copy_side_terrains(board), Movement(diagonals=wave.movement.diagonals)
        self._check_rules_are_modeled(bare.copy(), rule, wave)
        pins = scene.pins()
        self._start = pins[wave.start].label if pins[wave.start].role == "start" else "S"
        self._goal = RESOURCE_MARKER if self._start == UNIT_MARKER else "G"
        self._ends = dict.fromkeys(wave.goals, self._goal) | {wave.start: self._start}
        goal = self._start if wave.start in wave.goals else self._goal
        self.queue = QueueSheet(Router(bare, rule), name, self._map, self._start, goal)
        self._queue_name = queue_name

    def _check_rules_are_modeled(self, model: Board, rule: Movement, wave: Wave) -> None:
        with model.edit() as edit:
            edit.paint("wall", ~self._is_free)
        modeled = Router(model, rule).wave(wave.start, wave.goals or None)
        if wave.movement.size > 1 or not np.array_equal(modeled.labels, wave.labels):
            raise InputError(
                "A live sheet knows walls, fences and diagonals, but this wave turns on more, such "
                "as a bridge or a unit's size. Leave out ",
                Option("live"),
                ".",
            )

    def table(self) -> Table:
        flag = a1_name(self._flags.top, self._flags.left)
        corner = a1_name(self._map.top, self._map.left)
        rules: list[Rule] = [
            FormulaRule(self._map, wall_test(corner, WALL_SYMBOLS), WALL_STYLE),
            TextRule(self._wave, WALL_WORD, WALL_STYLE),
            *(TextRule(self._map, label, END_STYLE) for label in (self._start, self._goal)),
            FormulaRule(self._wave, f"{flag}>0", ROUTE_STYLE),
            ColorScale(self._wave, (WAVE_COLORS[0], WAVE_COLORS[2], WAVE_COLORS[-1])),
        ]
        columns = [
            Columns(0, self._wave.right, CELL_WIDTH),
            Columns(self._flags.left, self._flags.right, HIDDEN),
        ]
        return Table(self._name, chain(self._grids(), self._notes()), columns, rules, is_map=True)

    def _grids(self) -> Iterator[Row]:
        sides, (rows, cols) = fence_sides(self._board), self._board.shape
        for row in range(rows):
            cells: list[tuple[int, CellValue, CellFormat]] = []
            for col in range(cols):
                cell = Cell(row, col)
                style = CellFormat(
                    FLOOR, is_centered=True, borders=sides[row][col] if sides else NO_BORDERS
                )
                label, flag = self.queue.results_for(cell, self._queue_name)
                cells += [
                    (self._map.left + col, self._input_cell(cell), style),
                    (self._wave.left + col, label, style),
                    (self._flags.left + col, flag, CellFormat()),
                ]
            yield self._map.top + row, sorted(cells, key=lambda item: item[0])

    def _input_cell(self, cell: Cell) -> CellValue:
        """A formula that follows the user's sheet, or a fixed wall where that has a fill."""
        if cell in self._ends:
            return self._ends[cell]
        source = self._source
        if not (self._is_free[cell] or source.is_typed[cell]):
            return WALL_WORD
        top, left = source.window.top, source.window.left
        original = reference(source.sheet, a1_name(top + cell.row, left + cell.col))
        test = wall_test(original, source.texts)
        return Formula(f'IF({test},"{WALL_WORD}","")')

    def _notes(self) -> Iterable[Row]:
        scene, top, left = self._scene, self._map.bottom + 1, self._map.left
        assert scene.wave is not None
        notes = [
            f"Type {WALL_WORD} for a wall, on the left or on the sheet {self._source.sheet}.",
            f"Delete a wall to open it. Retype {self._start} or {self._goal} to move it.",
            f"{captions.moves_in_words(scene.wave.grid, scene.wave.movement)} {SIGNATURE}",
        ]
        return chain(
            plain_rows([[self.queue.result_formula(self._queue_name)]], top, BOLD, left),
            plain_rows([[note] for note in notes], top + 1, NOTE_STYLE, left),
        )
