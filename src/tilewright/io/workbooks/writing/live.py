"""A wave that a spreadsheet recomputes as walls are typed.

A formula for one more than the lowest neighbor would be circular. So a second sheet runs the queue
of a breadth-first search, a row for each cell taken from it, and each row looks only upward.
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
from tilewright.grid.cell import column_letters
from tilewright.io.drawn.pipeline import DrawnMap
from tilewright.io.drawn.settings import SIGNATURE
from tilewright.io.drawn.symbols import WALL, WALL_SYMBOLS, WALL_WORD, read_number
from tilewright.io.drawn.writing.words import place_of
from tilewright.io.workbooks.reading.conditions import TRUTHS, CellValue
from tilewright.io.workbooks.writing.revision import (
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
    plain_rows,
)
from tilewright.io.workbooks.writing.sheets import (
    END_STYLE,
    NOTE_STYLE,
    ROUTE_STYLE,
    WALL_STYLE,
    fence_sides,
)
from tilewright.routing import Movement, Router, Wave
from tilewright.scene import Scene, captions
from tilewright.scene.palette import FLOOR, WAVE_COLORS

NOTES = (
    "Cells are numbered in reading order. Each row of the left part tells where one can step to.",
    "Each row of the right part takes the next cell from the queue, and adds its new neighbors.",
    SIGNATURE,
)
HEADINGS_ROW = len(NOTES) + 1
# Counted from 1, as formulas do.
FIRST_ROW = HEADINGS_ROW + 2
# It cannot occur in a wall's symbol, and a spreadsheet's search gives it no meaning.
DIVIDER = "¶"
# Excel takes no longer text within a formula.
LONGEST_STRING = 255


def reference(sheet: str, address: str) -> str:
    return "'{}'!{}".format(sheet.replace("'", "''"), address)


def wall_test(address: str, symbols: Iterable[str]) -> str:
    listing = DIVIDER.join(["", *dict.fromkeys(symbol.lower() for symbol in symbols), ""])
    parts = (listing[at : at + LONGEST_STRING] for at in range(0, len(listing), LONGEST_STRING))
    joined = "&".join('"{}"'.format(part.replace('"', '""')) for part in parts)
    return f'ISNUMBER(FIND("{DIVIDER}"&LOWER(TRIM({address}))&"{DIVIDER}",{joined}))'


class QueueSheet:
    """`router` knows the steps of the map with no walls. The map lies in `window` of `sheet`."""

    def __init__(self, router: Router, sheet: str, window: Window, start: str, goal: str) -> None:
        self._router, self._grid = router, router.grid
        self._sheet, self._window, self._start, self._goal = sheet, window, start, goal
        is_four_way = router.movement.diagonals == "never"
        sides = self._grid._straight_sides if is_four_way else range(len(self._grid.directions))
        self._directions = [self._grid.directions[side] for side in sides]
        self._exits = [f"To {direction}" for direction in self._directions]
        self._added = [f"New {direction}" for direction in self._directions]
        self._headings = [
            *("Address", "Holds", "Free", *self._exits, "Place", ""),
            *("Cell", "Steps", "From", *self._added, "Queued", "Is goal", "Trace"),
        ]
        self._letters = {name: column_letters(col) for col, name in enumerate(self._headings)}
        self._count = self._grid.window.area

    def _number(self, cell: Cell) -> int:
        return cell.row * self._grid.cols + cell.col + 1

    def _at(self, heading: str, number: int) -> str:
        """The reference to a column's entry for a cell, or for a place in the queue."""
        return f"${self._letters[heading]}${FIRST_ROW + number - 1}"

    def _down_to(self, heading: str, number: int) -> str:
        return f"{self._at(heading, 1)}:{self._at(heading, number)}"

    def _all(self, heading: str) -> str:
        return self._down_to(heading, self._count)

    def table(self, name: str) -> Table:
        cells = map(Cell._make, np.ndindex(self._grid.shape))
        lines = ([*self._steps_from(at), None, *self._queue_row(self._number(at))] for at in cells)
        rows = chain(
            plain_rows([[note] for note in NOTES], 0, NOTE_STYLE),
            plain_rows([self._headings], HEADINGS_ROW, BOLD),
            plain_rows(lines, HEADINGS_ROW + 1),
        )
        return Table(name, rows)

    def _steps_from(self, cell: Cell) -> Iterator[CellValue]:
        number = self._number(cell)
        address = a1_name(self._window.top + cell.row, self._window.left + cell.col)
        yield address
        yield Formula(f'TRIM({reference(self._sheet, address)}&"")')
        yield Formula(f"IF({wall_test(self._at('Holds', number), WALL_SYMBOLS)},0,1)")
        seen = {cell}  # on a narrow map that wraps, two directions may lead to one cell
        for direction in self._directions:
            other = self._grid.neighbor(cell, direction)
            if other is None or other in seen or not self._can_step(cell, other):
                yield 0
            else:
                seen.add(other)
                free = self._at("Free", self._number(other))
                needs = "*".join([free, *self._corner_conditions(cell, other, direction)])
                yield Formula(f"{self._number(other)}*{needs}")
        yield Formula(f"IFERROR(MATCH({number},{self._all('Cell')},0),0)")

    def _can_step(self, cell: Cell, other: Cell) -> bool:
        return self._router.step_cost(cell, other) < float("inf")

    def _corner_conditions(self, cell: Cell, other: Cell, direction: str) -> list[str]:
        """The factors that are 1 if the cells beside a diagonal step let it pass."""
        rule = self._router.movement.diagonals
        if rule == "always" or not self._grid._is_diagonal(self._grid.directions.index(direction)):
            return []
        corners = [
            self._at("Free", self._number(corner))
            for corner in (Cell(cell.row, other.col), Cell(other.row, cell.col))
            if self._can_step(cell, corner) and self._can_step(corner, other)
        ]
        return corners if rule == "clear" else [f"MAX({','.join(corners or ['0'])})"]

    def _queue_row(self, place: int) -> Iterator[CellValue]:
        """The row for a place in the queue. `From` is the place that put its cell there."""
        at, above = self._at, place - 1
        cell, parent, start = at("Cell", place), at("From", place), at("Cell", 1)
        if place == 1:
            yield from (Formula(f'IFERROR(MATCH("{self._start}",{self._all("Holds")},0),0)'), 0, 0)
        else:
            found = f"{at(self._added[0], 1)}:{at(self._added[-1], above)}"
            queued = self._down_to("Queued", above)
            rank = f"INDEX({queued},{parent})-{above}"
            yield Formula(f"IF({parent}=0,0,LARGE(INDEX({found},{parent},0),{rank}))")
            yield Formula(f"IF({parent}=0,0,INDEX({self._down_to('Steps', above)},{parent})+1)")
            yield Formula(f'IF({at("Queued", above)}<{place},0,COUNTIF({queued},"<{place}")+1)')
        earlier = f"{at(self._added[0], 0)}:{at(self._added[-1], above)}"
        for way in self._exits:
            other = f"INDEX({self._all(way)},{cell})"
            if_unseen = f"IF(COUNTIF({earlier},{other})>0,0,{other})"
            yield Formula(f"IF({cell}=0,0,IF(OR({other}=0,{other}={start}),0,{if_unseen}))")
        added = f'COUNTIF({at(self._added[0], place)}:{at(self._added[-1], place)},">0")'
        yield Formula(f"{at('Queued', above) if above else 1}+{added}")
        yield Formula(f'IF({cell}=0,0,IF(INDEX({self._all("Holds")},{cell})="{self._goal}",1,0))')
        if place == 1:
            yield Formula(f"IFERROR(MATCH(1,{self._all('Is goal')},0),0)")
        else:
            yield Formula(
                f"IF({at('Trace', above)}=0,0,INDEX({self._all('From')},{at('Trace', above)}))"
            )

    def results_for(self, cell: Cell, name: str) -> tuple[Formula, Formula]:
        """For another sheet: what a cell shows, and whether the route passes it."""
        free, place = (
            reference(name, self._at(key, self._number(cell))) for key in ("Free", "Place")
        )
        goal, steps = reference(name, self._at("Trace", 1)), reference(name, self._all("Steps"))
        own = f"INDEX({steps},{place})"
        # As in any wave that seeks a goal, the last round numbers the goal alone.
        shown = f'IF(OR({goal}=0,{goal}={place}),{own},IF({own}<INDEX({steps},{goal}),{own},""))'
        return (
            Formula(f'IF({free}=0,"{WALL_WORD}",IF({place}=0,"",{shown}))'),
            Formula(f"IF({place}=0,0,COUNTIF({reference(name, self._all('Trace'))},{place}))"),
        )

    def result_formula(self, name: str) -> Formula:
        goal, steps = reference(name, self._at("Trace", 1)), reference(name, self._all("Steps"))
        ends = f"from {self._start} to {self._goal}"
        return Formula(f'IF({goal}=0,"No route {ends}","Steps {ends}: "&INDEX({steps},{goal}))')


# The work grows with the square of this.
MAX_LIVE_CELLS = 2500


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
    if board.grid.window.area > MAX_LIVE_CELLS:
        raise InputError(
            f"A live sheet holds up to {MAX_LIVE_CELLS:,} cells, and this map has "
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
                style = CellFormat(FLOOR, is_centered=True, borders=sides[row][col])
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
