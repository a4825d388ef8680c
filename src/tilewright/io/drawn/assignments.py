"""Which entries of a sheet have a meaning so far, and which are still undecided."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from tilewright.board.markers import GOAL_MARKERS, START_MARKERS
from tilewright.grid import Cell, Flags
from tilewright.io.drawn.geometry import Endpoints, WallGuess
from tilewright.io.drawn.legend import BLANK_NAME, Legend
from tilewright.io.drawn.sheet import BLANK_INDEX, FONT, Sheet
from tilewright.io.drawn.symbols import FLOOR, WALL, Meaning, read_number

# A cell's number, so that 1 and 1.0 are one value, or else its text.
ValueKey = str | float


@dataclass(frozen=True, eq=False)
class Assignments:
    """An immutable state of the inference. Entries are known by their index in the sheet.

    An entry that has no meaning yet is listed under what will decide it: its fill or its value.
    """

    sheet: Sheet
    legend: Legend
    start: Cell | None  # the cells that the user named as the ends of a route
    goal: Cell | None
    counts: Mapping[int, int]  # the number of cells of each entry
    by_value: Mapping[ValueKey, list[int]]
    meanings: Mapping[int, Meaning] = field(default_factory=dict)
    causes: Mapping[int, str] = field(default_factory=dict)  # the symbol or fill that decided
    undecided_fills: Mapping[str, list[int]] = field(default_factory=dict)
    undecided_values: Mapping[ValueKey, list[int]] = field(default_factory=dict)
    captions: Mapping[str, str] = field(default_factory=dict)  # what a color key says of each fill

    @classmethod
    def of(
        cls, sheet: Sheet, legend: Legend, start: Cell | None = None, goal: Cell | None = None
    ) -> "Assignments":
        """The state before any rule has run."""
        counts, by_value = sheet.counts(), dict[ValueKey, list[int]]()
        for index in counts:
            if not sheet.entries[index].is_missing:
                by_value.setdefault(_value_of(sheet.entries[index].text), []).append(index)
        return cls(sheet, legend, start, goal, counts, by_value)

    def text(self, index: int) -> str:
        return self.sheet.entries[index].text

    def fill(self, index: int) -> str:
        return self.sheet.entries[index].fill

    def cell_count(self, indices: Iterable[int]) -> int:
        return sum(self.counts[index] for index in indices)

    def entries_meaning(self, meaning: Meaning) -> list[int]:
        return [index for index, found in self.meanings.items() if found == meaning]

    def has(self, meaning: Meaning) -> bool:
        return meaning in self.meanings.values()

    @property
    def has_ground(self) -> bool:
        """Whether any cell is floor, a terrain or a cost, and not just a wall or a marker."""
        return any(each != WALL and not each.markers for each in self.meanings.values())

    @property
    def blank_meaning(self) -> Meaning:
        return self.meanings.get(BLANK_INDEX) or self.legend.get("") or FLOOR

    @cached_property
    def missing(self) -> list[int]:
        """The entry of the cells that short lines lack. No rule sees it, as it is decided last."""
        return [index for index in self.counts if self.sheet.entries[index].is_missing]

    @cached_property
    def is_wall(self) -> Flags:
        """Missing cells count until they are decided."""
        undecided = [index for index in self.missing if index not in self.meanings]
        return self.sheet.where([*self.entries_meaning(WALL), *undecided])

    @property
    def under_named_ends(self) -> list[int]:
        """The entry in each cell that the user named as the start or the goal."""
        return [int(self.sheet.cells[cell]) for cell in (self.start, self.goal) if cell is not None]

    def is_only_under_named_ends(self, indices: list[int]) -> bool:
        return self.cell_count(indices) <= sum(index in indices for index in self.under_named_ends)

    @cached_property
    def endpoints(self) -> Endpoints:
        starts = self._named_or_marked(self.start, START_MARKERS)
        goals = self._named_or_marked(self.goal, GOAL_MARKERS)
        return Endpoints(self.legend.grid.layout, starts, goals)

    def _named_or_marked(self, cell: Cell | None, markers: tuple[str, ...]) -> Flags:
        if cell is None:
            return self.sheet.where(i for i, each in self.meanings.items() if each.marks(markers))
        plane = self.sheet.where([])
        plane[cell] = True
        return plane

    def guess_wall(self, indices: list[int]) -> WallGuess:
        """The map as it would be if these entries were wall too."""
        is_guessed = self.sheet.where(indices)
        return WallGuess(is_guessed, ~(is_guessed | self.is_wall), self.endpoints)

    def decide(self, meanings: Mapping[int, Meaning], cause: str = "") -> "Assignments":
        """Give entries these meanings. By default the cause is each one's own text."""
        causes = {index: cause or self.text(index) or BLANK_NAME for index in meanings}
        return replace(
            self, meanings={**self.meanings, **meanings}, causes={**self.causes, **causes}
        )

    def decide_values(self, meanings: Mapping[ValueKey, Meaning]) -> "Assignments":
        undecided = dict(self.undecided_values)
        decided = {
            index: each for value, each in meanings.items() for index in undecided.pop(value)
        }
        return replace(self, undecided_values=undecided).decide(decided) if decided else self

    def decide_fills(self, meanings: Mapping[str, Meaning]) -> "Assignments":
        """A floor's color is only a background, so any text on it decides for its own cell."""
        state = self
        for fill, meaning in meanings.items():
            undecided = dict(state.undecided_fills)
            indices = undecided.pop(fill)
            is_background = meaning == FLOOR and not fill.startswith(FONT)
            typed = {
                i: self.legend.read(self.text(i)) for i in indices if is_background and self.text(i)
            }
            state = (
                replace(state, undecided_fills=undecided)
                .decide({index: meaning for index in indices if index not in typed}, cause=fill)
                .decide({index: known for index, known in typed.items() if known})
                .defer(by_value=[index for index, known in typed.items() if not known])
            )
        return state

    def defer(self, by_value: Iterable[int] = (), by_fill: Iterable[int] = ()) -> "Assignments":
        """Leave entries to be decided by their value or by their fill."""
        values = {value: list(indices) for value, indices in self.undecided_values.items()}
        fills = {fill: list(indices) for fill, indices in self.undecided_fills.items()}
        for index in by_value:
            values.setdefault(_value_of(self.text(index)), []).append(index)
        for index in by_fill:
            fills.setdefault(self.fill(index), []).append(index)
        return replace(self, undecided_values=values, undecided_fills=fills)


def _value_of(text: str) -> ValueKey:
    number = read_number(text)
    return text if number is None else number
