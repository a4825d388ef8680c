"""What a table of cells cannot hold, as rows that follow the map or fill a sheet of their own.

docs/spreadsheets.md specifies them. What a release wrote must open in every later one, so a change
to what is stored needs a new VERSION and a reader for each older one.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any
from urllib.parse import unquote as percent_decode

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Outline, Recipe, Room, Terrain
from tilewright.board.costs import ENTRY_COST
from tilewright.errors import InputError, quote
from tilewright.grid import Cell, Window, a1_name, check_size
from tilewright.io.damage import MALFORMED
from tilewright.io.drawn.blocks import runs_of
from tilewright.io.drawn.fences import FENCE
from tilewright.io.drawn.sheet import parse_range, range_name
from tilewright.io.manifest import read_recipe

HEADING, VERSION = "# Tilewright", 2
SIGNATURE = "Made by Tilewright."
KEY_MARK = "# "
EMPTY_TEXT = "%"
# What a spreadsheet would trim or alter, and the mark that escapes it.
AWKWARD = re.compile(
    r"[%\x00-\x1f\x7f\ud800-\udfff\ufeff\u200b\ufffe\uffff]|^['\s]|\s$|_(?=x[0-9A-F]{4}_)"
)
# Spreadsheets keep 15 digits.
LARGEST_NUMBER = 10**15
KINDS = {"b": "boolean", "i": "whole", "f": "number", "O": "text"}

ADDRESSES_IN_A_ROW = 100

NO_CELLS = Window(0, 0, 0, 0)

Field = str | float


@dataclass
class Drawing:
    """How a map is read that the user drew, in their own symbols and among their own notes.

    `sheet` names it in a workbook, and it `is_default` if it is read when none is chosen. `beside`
    counts the symbols and lines around it, to notice that it has moved or grown. `walled` are the
    blank cells outside its outer wall, which count as wall.
    """

    sheet: str = ""
    is_default: bool = False
    beside: int = 0
    legend: dict[str, str] = field(default_factory=dict)
    walled: list[Window] = field(default_factory=list)


def setting_rows(
    board: Board,
    window: Window,
    drawing: Drawing | None = None,
    in_cells: Container[str] = (ENTRY_COST,),
) -> Iterator[list[Field]]:
    """`window` is where the map lies in the file, and its cells hold the attributes `in_cells`."""
    yield [HEADING, VERSION, f"{SIGNATURE} These rows hold what the map's cells do not."]
    rows = _settings(board, window, in_cells)
    if drawing is not None:
        is_under_wall = board.has_attribute(ENTRY_COST) & (board.masks("wall") != 0)
        hidden = _attribute_runs(board, ENTRY_COST, window, is_under_wall)
        rows = chain(_drawing_settings(drawing), rows, hidden if is_under_wall.any() else ())
    for key, *values in rows:
        yield [KEY_MARK + key, *values]


def _drawing_settings(drawing: Drawing) -> Iterator[list[Any]]:
    if drawing.sheet:
        yield ["sheet", _text(drawing.sheet), int(drawing.is_default)]
    yield ["beside", drawing.beside]
    for symbol, meaning in drawing.legend.items():
        yield ["legend", _text(symbol), _text(meaning)]
    for window in drawing.walled:
        yield ["walled", range_name(window)]


def _settings(board: Board, window: Window, in_cells: Container[str]) -> Iterator[list[Any]]:
    yield ["range", range_name(window)]
    yield ["grid", board.grid.layout, board.grid.wrap, board.edges]
    if board.four_way or FENCE in board.layers():
        yield ["four_way", int(board.four_way)]
    if board.origin != window[:2]:
        yield ["origin", *board.origin]
    for own in board.own_terrains:
        flags = int(own.blocks_sight), int(own.two_way)
        yield ["terrain", own.name, own.kind, _number(own.cost), *flags, *map(_text, own.joins)]
    for name, cells in board.markers.items():
        if list(cells) != sorted(cells):
            addresses = [a1_name(window.top + row, window.left + col) for row, col in cells]
            for first in range(0, len(cells), ADDRESSES_IN_A_ROW):
                yield ["order", _text(name), *addresses[first : first + ADDRESSES_IN_A_ROW]]
    if board.recipe is not None:
        yield ["recipe", _text(json.dumps(board.recipe._asdict()))]
    for room in board.rooms:
        corners = " ".join(f"{row},{col}" for row, col in room.outline.corners)
        links = " ".join(map(str, ("to", *room.links)))
        yield ["room", _text(room.kind), _text(room.name), links, corners]
    for name in board.attribute_names:
        if name not in in_cells:
            yield from _attribute_runs(board, name, window, board.has_attribute(name))


def _attribute_runs(
    board: Board, name: str, window: Window, is_set: NDArray[np.bool_]
) -> Iterator[list[Any]]:
    values = board.attribute(name)
    kind = KINDS[values.dtype.kind]
    written: Callable[[Any], Field] = _text if kind == "text" else _number
    for row in np.flatnonzero(is_set.any(axis=1)).tolist():
        for left, right in runs_of(is_set[row]):
            address = a1_name(window.top + row, window.left + left)
            run = map(written, values[row, left:right].tolist())
            yield ["attribute", _text(name), kind, address, *run]


def _number(value: float) -> Field:
    return +value if abs(value) < LARGEST_NUMBER else repr(value)


def _text(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in found[0].encode(errors="surrogatepass"))

    return AWKWARD.sub(escape, text) or EMPTY_TEXT


def _read_text(text: str) -> str:
    """In CSV, an apostrophe keeps a text from being taken for a formula."""
    if text == EMPTY_TEXT:
        return ""
    return percent_decode(text.removeprefix("'"), errors="surrogatepass")


def _read_number(text: str) -> float:
    return float(text.removeprefix("'").replace(",", "."))


def _read_whole(text: str) -> int:
    digits = text.removeprefix("'")
    return int(digits) if digits.lstrip("-").isdecimal() else int(_read_number(text))


READERS: dict[str, Callable[[str], Any]] = {
    "boolean": lambda text: bool(_read_whole(text)),
    "whole": _read_whole,
    "number": _read_number,
    "text": _read_text,
}


@dataclass
class Settings:
    """Attributes are by name: their cells and their values. Cells are counted in the file.

    `four_way` is None where the rows do not say, as those of version 1 never do.
    """

    window: Window = NO_CELLS
    layout: str = "square"
    wrap: str = "none"
    edges: str = "stop"
    four_way: bool | None = None
    drawing: Drawing | None = None
    orders: dict[str, list[Cell]] = field(default_factory=dict)
    origin: tuple[int, int] | None = None
    recipe: Recipe | None = None
    terrains: list[Terrain] = field(default_factory=list)
    rooms: list[Room] = field(default_factory=list)
    attributes: defaultdict[str, tuple[list[tuple[int, int]], list[Any]]] = field(
        default_factory=lambda: defaultdict(lambda: ([], []))
    )

    @classmethod
    def of_rows(cls, rows: Iterable[Sequence[str]], first_number: int) -> "Settings":
        settings = cls()
        for number, row in enumerate(rows, start=first_number):
            fields = [text.strip() for text in row]
            while fields and not fields[-1]:
                fields.pop()
            try:
                if fields:
                    settings._read(fields[0], fields[1:])
            except MALFORMED as error:
                problem = str(error) if isinstance(error, InputError) else "It has been altered."
                raise InputError(
                    f"Cannot read the setting {quote(fields[0])} in row {number}. {problem} "
                    "Restore it, or delete all of Tilewright's settings."
                ) from None
        if not settings.window.area:
            raise InputError(f"The setting '{KEY_MARK}range' is missing. Save the map again.")
        return settings

    def _read(self, key: str, fields: list[str]) -> None:
        match key.removeprefix(KEY_MARK), *fields:
            case "Tilewright", version, *_:
                if _read_whole(version) > VERSION:
                    raise InputError("A newer Tilewright wrote it: upgrade, if you can.")
            case "range", extent:
                self.window = _window(extent)
                check_size(*self.window.shape)
            case "grid", layout, wrap, edges:
                self.layout, self.wrap, self.edges = layout, wrap, edges
            case "four_way", flag:
                self.four_way = READERS["boolean"](flag)
            case "order", name, *addresses:
                order = self.orders.setdefault(_read_text(name), [])
                order += (Cell(*_window(address)[:2]) for address in addresses)
            case "sheet", name, flag:
                self.drawing = Drawing(_read_text(name), READERS["boolean"](flag))
            case "beside", count:
                self.drawing = self.drawing or Drawing()
                self.drawing.beside = _read_whole(count)
            case "legend", symbol, meaning if self.drawing:
                self.drawing.legend[_read_text(symbol)] = _read_text(meaning)
            case "walled", extent if self.drawing:
                self.drawing.walled.append(_window(extent))
            case "origin", row, col:
                self.origin = _read_whole(row), _read_whole(col)
            case "terrain", name, kind, cost, blocks_sight, two_way, *joins:
                sight, both_ways = map(READERS["boolean"], (blocks_sight, two_way))
                extras: dict[str, Any] = {
                    "blocks_sight": sight,
                    "two_way": both_ways,
                    "joins": list(map(_read_text, joins)),
                }
                self.terrains.append(Terrain(name, kind, _read_number(cost), **extras))  # type: ignore[arg-type]
            case "recipe", recipe:
                self.recipe = read_recipe(**json.loads(_read_text(recipe)))
            case "room", kind, name, links, corners:
                pairs = (corner.split(",") for corner in corners.split())
                outline = Outline([(int(row), int(col)) for row, col in pairs])
                joined = tuple(map(int, links.split()[1:]))
                self.rooms.append(Room(_read_text(kind), outline, joined, _read_text(name)))
            case "attribute", name, kind, address, *run:
                (top, left), (cells, values) = (
                    _window(address)[:2],
                    self.attributes[_read_text(name)],
                )
                cells += [(top, left + place) for place in range(len(run))]
                values += map(READERS[kind], run)
            case _:
                raise ValueError(key)


def sheet_named_in(row: Sequence[str]) -> Drawing | None:
    """What the row under the heading says of the map's sheet, without reading all the rest."""
    match row:
        case key, name, flag if key == f"{KEY_MARK}sheet":
            return Drawing(_read_text(name), is_default=flag != "0")
    return None


def _window(text: str) -> Window:
    window = parse_range(text)
    if window is None:
        raise ValueError(text)
    return window
