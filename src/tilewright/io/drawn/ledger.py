"""Which entries of a map have a meaning so far, and which still wait for one."""

from collections import defaultdict
from collections.abc import Iterable

from tilewright.board.markers import GOAL_MARKERS, START_MARKERS
from tilewright.grid import Cell
from tilewright.io.drawn.evidence import Ends, Plane
from tilewright.io.drawn.legend import BLANK_NAME, Legend
from tilewright.io.drawn.sheet import Sheet
from tilewright.io.drawn.symbols import WALL, Meaning, read_number

# A cell's number, so that 1 and 1.0 are one value, or else its text.
Value = str | float


def value_of(text: str) -> Value:
    number = read_number(text)
    return text if number is None else number


class Ledger:
    """Entries are known by their index in the sheet.

    `start` and `goal` are cells that the user named. `causes` holds the symbol or color that gave
    each entry its meaning.
    """

    def __init__(self, sheet: Sheet, legend: Legend, start: Cell | None, goal: Cell | None) -> None:
        self.sheet, self.legend = sheet, legend
        self.start, self.goal = start, goal
        self.counts = sheet.counts()
        self.meanings: dict[int, Meaning] = {}
        self.causes: dict[int, str] = {}
        self.by_value: defaultdict[Value, list[int]] = defaultdict(list)
        for index in self.counts:
            self.by_value[value_of(self.text(index))].append(index)
        self.waiting_fills: dict[str, list[int]] = {}
        self.waiting_values: dict[Value, list[int]] = {}

    def text(self, index: int) -> str:
        return self.sheet.entries[index].text

    def fill(self, index: int) -> str:
        return self.sheet.entries[index].fill

    def size(self, indices: Iterable[int]) -> int:
        """The number of cells that hold these entries."""
        return sum(self.counts[index] for index in indices)

    def decide(self, indices: Iterable[int], meaning: Meaning, cause: str = "") -> None:
        for index in indices:
            self.meanings[index] = meaning
            self.causes[index] = cause or self.text(index) or BLANK_NAME

    def decide_value(self, value: Value, meaning: Meaning) -> None:
        self.decide(self.waiting_values.pop(value), meaning)

    def wait_on_value(self, index: int) -> None:
        self.waiting_values.setdefault(value_of(self.text(index)), []).append(index)

    def having(self, meaning: Meaning) -> list[int]:
        return [index for index, found in self.meanings.items() if found == meaning]

    def has(self, meaning: Meaning) -> bool:
        return meaning in self.meanings.values()

    def under_given_ends(self) -> list[int]:
        return [int(self.sheet.cells[cell]) for cell in (self.start, self.goal) if cell is not None]

    def ends(self) -> Ends:
        starts = self._named_or_marked(self.start, START_MARKERS)
        return Ends(self.legend.grid.layout, starts, self._named_or_marked(self.goal, GOAL_MARKERS))

    def _named_or_marked(self, cell: Cell | None, names: tuple[str, ...]) -> Plane:
        marked = self.meanings.items() if cell is None else ()
        plane = self.sheet.where(
            index for index, meaning in marked if any(name in names for name in meaning.markers)
        )
        if cell is not None:
            plane[cell] = True
        return plane

    def as_wall(self, indices: list[int]) -> tuple[Plane, Plane, Ends]:
        """The wall, the floor and the ends that there would be if these entries were wall."""
        is_floor = ~self.sheet.where([*indices, *self.having(WALL)])
        return self.sheet.where(indices), is_floor, self.ends()
