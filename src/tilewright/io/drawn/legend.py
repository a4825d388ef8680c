"""What the user says that symbols, colors and borders mean."""

import re
from collections.abc import Iterable, Mapping

from tilewright.board import STANDARD_TERRAINS, Terrain
from tilewright.board.costs import is_entry_cost
from tilewright.errors import InputError, quote
from tilewright.grid import Grid
from tilewright.io.drawn.symbols import Meaning, read_cell, read_number

# The name for empty cells, which have no symbol to give.
BLANK_NAME = "blank"
BORDER_NAME, SHAPES_NAME = "border", "shapes"
COLOR = re.compile(r"#?(?:FF)?([0-9A-F]{6})", re.IGNORECASE)


class Legend:
    """A symbol is found exactly, by its number, or in the other case where that is free.

    In a file that `is_own`, written by us, every number is a cost.
    """

    def __init__(
        self,
        described: Mapping[str, str],
        layout: str,
        terrains: Iterable[Terrain] = (),
        *,
        is_own: bool = False,
    ) -> None:
        self.terrains = {**STANDARD_TERRAINS, **{terrain.name: terrain for terrain in terrains}}
        self.is_own = is_own
        self.grid = Grid(1, 1, layout)  # for the names of its sides
        self._meanings: dict[str | float, Meaning] = {}
        given = {symbol: self._read(symbol, words) for symbol, words in described.items()}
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
                f"{', '.join(STANDARD_TERRAINS)}. A side terrain needs its sides, as in fence:N."
            )
        return meaning

    def get(self, symbol: str) -> Meaning | None:
        if not self._meanings and not self.is_own:
            return None
        number = read_number(symbol)
        found = self._meanings.get(symbol if number is None else number)
        found = found or self._meanings.get(symbol.casefold())
        if not found and self.is_own and number is not None and is_entry_cost(number):
            return Meaning(cost=number)
        return found

    def read(self, text: str) -> Meaning | None:
        """What a text means here, or else by custom. Bare numbers are left open."""
        found = self.get(text)
        if found or read_number(text) is not None:
            return found
        return read_cell(text, self.grid, self.terrains)

    def name_marker(self, name: str) -> None:
        """A trip's end is called by this name, so a cell with this text is that marker."""
        known = self.read(name)
        is_free = known is None or (known.markers and name not in known.markers)
        if is_free and self.get(name) is None and read_number(name) is None:
            self._meanings[name] = Meaning(markers=(name,))

    def of_fill(self, fill: str) -> Meaning | None:
        return self._meanings.get(fill.casefold()) if fill else None

    def of_border(self, weight: str) -> Meaning | None:
        return self.get(f"{BORDER_NAME}:{weight}") or self.get(BORDER_NAME)
