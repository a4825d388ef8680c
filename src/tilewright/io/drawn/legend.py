"""What the user says that symbols, colors and borders mean."""

import re
from collections.abc import Iterable, Mapping

from tilewright.board import STANDARD_TERRAINS, Terrain
from tilewright.board.entry_costs import is_entry_cost
from tilewright.errors import InputError, quote
from tilewright.grid import Grid
from tilewright.io.drawn.sheet import BORDER_NAMES
from tilewright.io.drawn.symbols import Meaning, read_cell, read_number
from tilewright.io.format import ReadOptions

# The name for empty cells, which have no symbol to give.
BLANK_NAME, WHITE_NAME = "blank", "white"
BORDER_NAME, SHAPES_NAME = "border", "shapes"
COLOR = re.compile(r"#?(?:FF)?([0-9A-F]{6})", re.IGNORECASE)


class Legend:
    """The meanings that the user gave, with the conventional ones behind them.

    A symbol is matched exactly, by its number, or in the other case if that has no meaning of its
    own. In a file that `is_ours`, written by us, every number is a cost.
    """

    def __init__(
        self,
        descriptions: Mapping[str, str],
        layout: str,
        terrains: Iterable[Terrain] = (),
        *,
        is_ours: bool = False,
    ) -> None:
        self.own_terrains = {terrain.name: terrain for terrain in terrains}
        self.terrains = {**STANDARD_TERRAINS, **self.own_terrains}
        self.is_ours = is_ours
        self.grid = Grid(1, 1, layout)  # for the names of its sides
        self.end_names: list[str] = []  # what the user calls the start and the goal
        self._meanings: dict[str | float, Meaning] = {}
        given = {symbol: self._read(symbol, words) for symbol, words in descriptions.items()}
        for symbol, meaning in given.items():
            number = read_number(symbol)
            self._meanings[symbol if number is None else number] = meaning
        for symbol, meaning in given.items():
            self._meanings.setdefault(symbol.casefold(), meaning)
            if color := COLOR.fullmatch(symbol):
                self._meanings.setdefault(f"#{color[1]}".casefold(), meaning)
        if BLANK_NAME in self._meanings:
            self._meanings.setdefault("", self._meanings[BLANK_NAME])

    def _read(self, symbol: str, words: str) -> Meaning:
        is_border = symbol.casefold().startswith(BORDER_NAME)
        meaning = read_cell(
            "wall" if is_border and words == "fence" else words, self.grid, self.terrains
        )
        if meaning is None:
            raise InputError(
                f"The legend gives {quote(symbol)} the unknown meaning {quote(words)}. Use "
                "floor, start, goal, a [marker], a cost, or a terrain: "
                f"{', '.join(self.terrains)}. A side terrain needs its sides, as in fence:N."
            )
        return meaning

    def get(self, symbol: str) -> Meaning | None:
        """What the user said that a symbol means."""
        if not self._meanings and not self.is_ours:
            return None
        number = read_number(symbol)
        found = self._meanings.get(symbol if number is None else number)
        found = found or self._meanings.get(symbol.casefold())
        if not found and self.is_ours and number is not None and is_entry_cost(number):
            return Meaning(cost=number)
        return found

    def read(self, text: str) -> Meaning | None:
        """What a text means by the legend, or else by convention. A bare number has neither."""
        found = self.get(text)
        if found or read_number(text) is not None:
            return found
        return read_cell(text, self.grid, self.terrains)

    def name_marker(self, name: str) -> None:
        """Make a text the marker of that name, because the user calls the start or goal so.

        A text that means a wall or a terrain is left to a rule, which can count its cells.
        """
        self.end_names.append(name)
        known = self.read(name)
        is_free = known is None or (known.markers and name not in known.markers)
        if is_free and self.get(name) is None and read_number(name) is None:
            self._meanings[name] = Meaning(markers=(name,))

    def of_fill(self, fill: str) -> Meaning | None:
        return self._meanings.get(fill.casefold()) if fill else None

    def of_border(self, weight: int) -> Meaning | None:
        return self.get(border_symbol(weight)) or self.get(BORDER_NAME)


def border_symbol(weight: int) -> str:
    """What a legend calls the borders of a weight, as in "border:thin"."""
    return f"{BORDER_NAME}:{BORDER_NAMES[weight]}"


def legend_of(options: ReadOptions) -> Legend:
    legend = Legend(options.legend, options.layout or "square", options.terrains)
    for name in (options.start, options.goal):
        if isinstance(name, str) and name:
            legend.name_marker(name)
    return legend
