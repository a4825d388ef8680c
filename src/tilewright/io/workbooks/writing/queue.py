"""The sheet that computes a live wave: a breadth-first search in formulas that are not circular."""

from collections.abc import Iterable, Iterator
from itertools import chain

from tilewright.grid import Cell, Window, a1_name
from tilewright.grid.cell import column_letters
from tilewright.io.drawn.settings import SIGNATURE
from tilewright.io.drawn.symbols import WALL_SYMBOLS, WALL_WORD
from tilewright.io.workbooks.reading.conditions import CellValue
from tilewright.io.workbooks.writing.results import NOTE_STYLE
from tilewright.io.workbooks.writing.table import BOLD, Formula, Table, plain_rows
from tilewright.routing import Router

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
        sides = self._grid.straight_sides if is_four_way else range(len(self._grid.directions))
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
        lines = (
            [
                *self._steps_from(Cell(*divmod(index, self._grid.cols))),
                None,
                *self._queue_row(index + 1),
            ]
            for index in range(self._count)
        )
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
                needs = "*".join(
                    [
                        self._at("Free", self._number(other)),
                        *self._corner_conditions(cell, other, direction),
                    ]
                )
                yield Formula(f"{self._number(other)}*{needs}")
        yield Formula(f"IFERROR(MATCH({number},{self._all('Cell')},0),0)")

    def _can_step(self, cell: Cell, other: Cell) -> bool:
        return self._router.step_cost(cell, other) < float("inf")

    def _corner_conditions(self, cell: Cell, other: Cell, direction: str) -> list[str]:
        """The factors that are 1 if the cells beside a diagonal step let it pass."""
        rule = self._router.movement.diagonals
        if rule == "always" or not self._grid.is_diagonal(self._grid.directions.index(direction)):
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
