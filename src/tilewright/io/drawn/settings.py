"""What a table of cells cannot hold, as rows that follow the map or fill a sheet of their own.

docs/spreadsheets.md specifies them. What a release wrote must open in every later one, so a change
to what is stored needs a new VERSION and a reader for each older one.
"""

import base64
import json
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any
from urllib.parse import unquote as percent_decode

from tilewright import schema
from tilewright.board import ICONS, Board, Outline, Place, Recipe, Room, Terrain
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.errors import InputError, quote, require_choice
from tilewright.grid import Cell, Flags, Window, a1_name, check_size
from tilewright.io.drawn.fences import FENCE
from tilewright.io.drawn.geometry import row_runs
from tilewright.io.drawn.sheet import parse_range, range_name
from tilewright.io.manifest import StoredRecipe
from tilewright.io.parsing import DamageError, parse_json

HEADING, VERSION = "# Tilewright", 3
SIGNATURE = "Made by Tilewright."
KEY_MARK = "# "
EMPTY_TEXT = "%"
# What a spreadsheet would trim or alter, and the % that we escape those with.
ESCAPED = re.compile(
    r"[%\x00-\x1f\x7f\ud800-\udfff\ufeff\u200b\ufffe\uffff]|^['\s]|\s$|_(?=x[0-9A-F]{4}_)"
)
# Spreadsheets keep 15 digits.
LARGEST_NUMBER = 10**15
KINDS = {"b": "boolean", "i": "whole", "f": "number", "O": "text"}

ADDRESSES_IN_A_ROW = 100
# A cell holds 32,767 characters, and escaping makes one character up to nine.
LONGEST_PIECE = 3600

NO_CELLS = Window(0, 0, 0, 0)

LOOK_KEYS = ("like", "color", "sprite", "sheet")

Field = str | float


@dataclass
class DrawingSettings:
    """What is needed to read a map that the user drew, in their symbols and among their notes."""

    sheet: str = ""  # its name in a workbook
    is_default: bool = False  # whether that sheet is read when none is chosen
    beside: int = 0  # the symbols and lines around it. More of them show that it moved or grew
    legend: dict[str, str] = field(default_factory=dict)
    walled: list[Window] = field(default_factory=list)  # blank cells outside its outer wall


def setting_rows(
    board: Board,
    window: Window,
    drawing: DrawingSettings | None = None,
    in_cells: Container[str] = (ENTRY_COST,),
) -> Iterator[list[Field]]:
    """`window` is where the map lies in the file, and its cells hold the attributes `in_cells`."""
    yield [HEADING, VERSION, f"{SIGNATURE} These rows hold what the map's cells do not."]
    rows = _board_settings(board, window, in_cells)
    if drawing is not None:
        is_under_wall = board.has_attribute(ENTRY_COST) & (board.masks("wall") != 0)
        hidden = _attribute_runs(board, ENTRY_COST, window, is_under_wall)
        rows = chain(_drawing_settings(drawing), rows, hidden if is_under_wall.any() else ())
    for key, *values in rows:
        yield [KEY_MARK + key, *values]


def _drawing_settings(drawing: DrawingSettings) -> Iterator[list[Any]]:
    if drawing.sheet:
        yield ["sheet", _escape(drawing.sheet), int(drawing.is_default)]
    yield ["beside", drawing.beside]
    for symbol, meaning in drawing.legend.items():
        yield ["legend", _escape(symbol), _escape(meaning)]
    for window in drawing.walled:
        yield ["walled", range_name(window)]


def _board_settings(board: Board, window: Window, in_cells: Container[str]) -> Iterator[list[Any]]:
    yield ["range", range_name(window)]
    yield ["grid", board.grid.layout, board.grid.wrap, board.edges]
    if board.four_way or FENCE in board.layers():
        yield ["four_way", int(board.four_way)]
    if board.origin != (window.top, window.left):
        yield ["origin", *board.origin]
    drawn = [each._picture for each in board.own_terrains]
    drawn += [place.icon for place in board.places if isinstance(place.icon, bytes)]
    distinct = dict.fromkeys(filter(None, drawn))
    pictures: dict[Any, int] = {png: number for number, png in enumerate(distinct)}
    for png, number in pictures.items():
        for piece in _pieces(base64.b64encode(png).decode()):
            yield ["picture", number, piece]
    for own in board.own_terrains:
        flags = int(own.blocks_sight), int(own.two_way)
        joins = map(_escape, own.joins)
        yield ["terrain", own.name, own.kind, _number_field(own.cost), *flags, *joins]
        for key in LOOK_KEYS:
            if value := own._own_color if key == "color" else getattr(own, key):
                yield ["terrain_look", own.name, key, pictures.get(value, value)]
        if own._own_height is not None:
            yield ["terrain_height", own.name, _number_field(own._own_height)]
    for name, cells in board.markers.items():
        if list(cells) != sorted(cells):
            addresses = [a1_name(window.top + row, window.left + col) for row, col in cells]
            for first in range(0, len(cells), ADDRESSES_IN_A_ROW):
                yield ["order", _escape(name), *addresses[first : first + ADDRESSES_IN_A_ROW]]
    if board.recipe is not None:
        yield ["recipe", *_pieces(json.dumps(board.recipe._asdict()))]
    for room in board.rooms:
        corners = " ".join(f"{row},{col}" for row, col in room.outline.corners)
        links = " ".join(map(str, ("to", *room.links)))
        yield ["room", _escape(room.kind), _escape(room.name), links, corners]
        if room.note:
            yield ["room_note", *_pieces(room.note)]
    for place in board.places:
        address = a1_name(window.top + place.cell.row, window.left + place.cell.col)
        icon = pictures.get(place.icon, place.icon or EMPTY_TEXT)
        yield ["place", address, _escape(place.name), icon, int(place.secret), *_pieces(place.note)]
    for name in board.attribute_names:
        if name not in in_cells:
            yield from _attribute_runs(board, name, window, board.has_attribute(name))


def _attribute_runs(board: Board, name: str, window: Window, is_set: Flags) -> Iterator[list[Any]]:
    values = board.attribute(name)
    kind = KINDS[values.dtype.kind]
    write: Callable[[Any], Field] = _escape if kind == "text" else _number_field
    for run in row_runs(is_set):
        address = a1_name(window.top + run.top, window.left + run.left)
        fields = map(write, values[run.slices][0].tolist())
        yield ["attribute", _escape(name), kind, address, *fields]


def _number_field(value: float) -> Field:
    # The + makes a boolean a number.
    return +value if abs(value) < LARGEST_NUMBER else repr(value)


def _escape(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in found[0].encode(errors="surrogatepass"))

    return ESCAPED.sub(escape, text) or EMPTY_TEXT


def _pieces(text: str) -> list[str]:
    return [_escape(text[at : at + LONGEST_PIECE]) for at in range(0, len(text), LONGEST_PIECE)]


def _join(pieces: Iterable[str]) -> str:
    return "".join(map(_unescape, pieces))


def _unescape(text: str) -> str:
    """In CSV, an apostrophe keeps a text from being taken for a formula."""
    if text == EMPTY_TEXT:
        return ""
    try:
        return percent_decode(text.removeprefix("'"), errors="surrogatepass")
    except UnicodeDecodeError:
        raise DamageError(text) from None


def _read_number(text: str) -> float:
    try:
        return float(text.removeprefix("'").replace(",", "."))
    except ValueError:
        raise DamageError(text) from None


def _read_whole(text: str) -> int:
    digits = text.removeprefix("'")
    try:
        return int(digits) if digits.lstrip("-").isdecimal() else int(_read_number(text))
    except (ValueError, OverflowError):
        raise DamageError(text) from None


def _read_flag(text: str) -> bool:
    return bool(_read_whole(text))


def _read_integers(texts: Iterable[str]) -> tuple[int, ...]:
    """These lie within a text, which no spreadsheet reformats as it does a number."""
    try:
        return tuple(map(int, texts))
    except ValueError as error:
        raise DamageError(str(error)) from None


class _StrictRecipe(StoredRecipe, forbid_unknown_fields=True):
    """People can edit a sheet, so an unknown key is a mistake."""


def _read_recipe(text: str) -> Recipe:
    stored = schema.convert(parse_json(text), _StrictRecipe, fix="It has been altered.")
    return Recipe(stored.generator, stored.version, stored.seed, stored.options)


READERS: dict[str, Callable[[str], Any]] = {
    "boolean": _read_flag,
    "whole": _read_whole,
    "number": _read_number,
    "text": _unescape,
}


@dataclass
class Settings:
    """The rows of settings, parsed. Cells are counted from A1 of the file.

    `attributes` has the cells and the values of each. `four_way` is None where the rows do not say,
    and those of version 1 never do. `drawing` is None for a table that we wrote from scratch.
    """

    window: Window = NO_CELLS
    layout: str = "square"
    wrap: str = "none"
    edges: str = "stop"
    four_way: bool | None = None
    drawing: DrawingSettings | None = None
    orders: dict[str, list[Cell]] = field(default_factory=dict)
    origin: tuple[int, int] | None = None
    recipe: Recipe | None = None
    terrains: list[Terrain] = field(default_factory=list)
    rooms: list[Room] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    # The base64 of each picture, in pieces, and the arguments that the last terrain has so far.
    _pictures: defaultdict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    _terrain: dict[str, Any] = field(default_factory=dict)
    attributes: defaultdict[str, tuple[list[tuple[int, int]], list[Any]]] = field(
        default_factory=lambda: defaultdict(lambda: ([], []))
    )

    @property
    def legend(self) -> dict[str, str]:
        return {} if self.drawing is None else self.drawing.legend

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
            except (InputError, DamageError) as error:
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
                self.window = _read_window(extent)
                check_size(*self.window.shape)
            case "grid", layout, wrap, edges:
                self.layout, self.wrap, self.edges = layout, wrap, edges
            case "four_way", flag:
                self.four_way = _read_flag(flag)
            case "order", name, *addresses:
                order = self.orders.setdefault(_unescape(name), [])
                order += map(_read_cell, addresses)
            case "sheet", name, flag:
                self.drawing = DrawingSettings(_unescape(name), _read_flag(flag))
            case "beside", count:
                self.drawing = self.drawing or DrawingSettings()
                self.drawing.beside = _read_whole(count)
            case "legend", symbol, meaning if self.drawing:
                self.drawing.legend[_unescape(symbol)] = _unescape(meaning)
            case "walled", extent if self.drawing:
                self.drawing.walled.append(_read_window(extent))
            case "origin", row, col:
                self.origin = _read_whole(row), _read_whole(col)
            case "terrain", name, kind, cost, blocks_sight, two_way, *joins:
                self._terrain = {
                    "name": name,
                    "kind": kind,
                    "cost": _read_number(cost),
                    "blocks_sight": _read_flag(blocks_sight),
                    "two_way": _read_flag(two_way),
                    "joins": tuple(map(_unescape, joins)),
                }
                self.terrains.append(Terrain(**self._terrain))
            case "terrain_height", name, height if name == self._terrain.get("name"):
                self._amend_terrain(height=_read_number(height))
            case "terrain_look", name, part, value if (
                name == self._terrain.get("name") and part in LOOK_KEYS
            ):
                is_picture = part in ("sprite", "sheet")
                self._amend_terrain(**{part: self._read_picture(value) if is_picture else value})
            case "recipe", *recipe:
                self.recipe = _read_recipe(_join(recipe))
            case "room", kind, name, links, corners:
                pairs = (_read_integers(corner.partition(",")[::2]) for corner in corners.split())
                outline = Outline([(row, col) for row, col in pairs])
                joined = _read_integers(links.split()[1:])
                self.rooms.append(Room(_unescape(kind), outline, joined, _unescape(name)))
            case "room_note", *note if self.rooms:
                self.rooms[-1] = replace(self.rooms[-1], note=_join(note))
            case "place", address, name, icon, secret, *note:
                place = Place(
                    _read_cell(address),
                    _unescape(name),
                    icon=self._read_icon(_unescape(icon)),
                    note=_join(note),
                    secret=_read_flag(secret),
                )
                self.places.append(place)
            case "picture", number, piece:
                self._pictures[_read_whole(number)].append(piece)
            case "attribute", name, kind, address, *run if kind in READERS:
                top, left = _read_cell(address)
                cells, values = self.attributes[_unescape(name)]
                cells += [(top, left + place) for place in range(len(run))]
                values += map(READERS[kind], run)
            case _:
                raise DamageError(key)

    def _amend_terrain(self, **arguments: object) -> None:
        """It is made anew, as its default color and height depend on its look."""
        self._terrain |= arguments
        self.terrains[-1] = Terrain(**self._terrain)

    def _read_picture(self, number: str) -> bytes:
        try:
            return base64.b64decode(_join(self._pictures[_read_whole(number)]))
        except ValueError:
            raise DamageError(number) from None

    def _read_icon(self, text: str) -> str | bytes:
        if text[:1].isdigit():
            return self._read_picture(text)
        if text:  # which must never be taken for a file's path
            require_choice("icon", text, ICONS)
        return text


def sheet_named_in(row: Sequence[str]) -> DrawingSettings | None:
    """What the row under the heading says of the map's sheet, without reading all the rest."""
    match row:
        case key, name, flag if key == f"{KEY_MARK}sheet":
            return DrawingSettings(_unescape(name), is_default=flag != "0")
    return None


def _read_window(text: str) -> Window:
    window = parse_range(text)
    if window is None:
        raise DamageError(text)
    return window


def _read_cell(text: str) -> Cell:
    window = _read_window(text)
    return Cell(window.top, window.left)
