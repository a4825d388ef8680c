"""A theme, and reading one from TOML."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from tilewright import files
from tilewright.board.furniture import PIECES
from tilewright.board.markers import CAVE, ROOM
from tilewright.errors import InputError, quote, require_choice
from tilewright.generators.dungeon.options import check_between, check_share
from tilewright.generators.themes.arranging import ARRANGEMENTS

Value = TypeVar("Value")

MOST_COUNTED = 10_000
LARGEST_PIECE = 9
KINDS_IN_WORDS = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    dict: "a table",
    list: "a list",
}


class Furnishing(NamedTuple):
    """`size` is the piece's depth from the wall behind it, and its width."""

    piece: str
    size: tuple[int, int]
    place: str
    most: int


class RoomType(NamedTuple):
    """`kind` is "room", "cave" or "any". Up to `most` rooms of a level have the type."""

    name: str
    kind: str
    least_area: int
    most: int
    needs_lake: bool
    furniture: tuple[Furnishing, ...]


class Theme(NamedTuple):
    generator: str
    summary: str
    version: int
    options: dict[str, Any]
    titles: tuple[tuple[str, ...], ...]
    secret_doors: float
    traps: float
    rails: bool
    litter: tuple[str, ...]
    rooms: tuple[RoomType, ...]


class Table:
    """One table of the file. Its errors say where it stands."""

    def __init__(self, values: object, where: str, keys: str) -> None:
        self._where = where
        with self.naming(""):
            if not isinstance(values, dict):
                raise InputError(f"Expected a table of {keys}, not {quote(values)}.")
            for key in values:
                require_choice("key", key, keys.split(", "))
        self._values: Mapping[str, Any] = values

    @contextmanager
    def naming(self, key: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            place = ", ".join(filter(None, (self._where, key)))
            raise InputError(f"{place}: {error}" if place else str(error)) from None

    def get(self, key: str, kind: type[Value], default: Value | None = None) -> Value:
        value = self._values.get(key, default)
        with self.naming(key):
            if value is None:
                raise InputError(f"This key is missing. Give it {KINDS_IN_WORDS[kind]}.")
            if type(value) is not kind:
                raise InputError(f"Expected {KINDS_IN_WORDS[kind]}, not {quote(value)}.")
        return value

    def share(self, key: str) -> float:
        with self.naming(""):
            check_share(key, self._values.get(key, 0))
        return float(self._values.get(key, 0))

    def count(self, key: str, default: int) -> int:
        value = self.get(key, int, default)
        with self.naming(""):
            check_between(key, value, 1, MOST_COUNTED)
        return value

    def choice(self, key: str, choices: Any, default: str | None = None) -> str:
        value = self.get(key, str, default)
        with self.naming(""):
            require_choice(key, value, choices)
        return value


def read_theme(path: Path, generators: list[str]) -> Theme:
    values = files.read_toml(path)
    if isinstance(values.get("title"), str):
        values["title"] = [values["title"]]
    keys = "generator, summary, version, title, secret_doors, traps, rails, litter, options, rooms"
    top = Table(values, "", keys)
    options, litter = top.get("options", dict, {}), top.get("litter", list, [])
    for misplaced in sorted(options.keys() & set(keys.split(", ")) - {"rooms"}):  # a maze has rooms
        raise InputError(f"{misplaced} stands under [options]. Move it above every table.")
    if isinstance(options.get("templates"), str):
        options["templates"] = str(path.parent / options["templates"])
    with top.naming("litter"):
        for piece in litter:
            require_choice(
                "small piece", piece, [name for name in PIECES if PIECES[name].size == (1, 1)]
            )
    return Theme(
        generator=top.choice("generator", generators),
        summary=top.get("summary", str, f"The theme {path.stem}."),
        version=top.count("version", 1),
        options=options,
        titles=_read_titles(top),
        secret_doors=top.share("secret_doors"),
        traps=top.share("traps"),
        rails=top.get("rails", bool, False),
        litter=tuple(litter),
        rooms=tuple(_read_room(room, n) for n, room in enumerate(top.get("rooms", list, []), 1)),
    )


def _read_titles(top: Table) -> tuple[tuple[str, ...], ...]:
    parts = [part if isinstance(part, list) else [part] for part in top.get("title", list, [])]
    with top.naming("title"):
        if not all(part and all(isinstance(word, str) for word in part) for part in parts):
            raise InputError(
                'Give words and lists of words, as in ["The", ["Red", "Old"], "Keep"].'
            )
    return tuple(map(tuple, parts))


def _read_room(values: object, number: int) -> RoomType:
    name = values.get("name") if isinstance(values, dict) else None
    where = f"[[rooms]] number {number}" + (f" ({name})" if isinstance(name, str) else "")
    room = Table(values, where, "name, kind, least_area, most, lake, furniture")
    return RoomType(
        name=room.get("name", str),
        kind=room.choice("kind", (ROOM, CAVE, "any"), "any"),
        least_area=room.count("least_area", 1),
        most=room.count("most", MOST_COUNTED),
        needs_lake=room.get("lake", bool, False),
        furniture=tuple(
            _read_furnishing(Table(entry, f"{where}, furniture {n}", "piece, place, count, size"))
            for n, entry in enumerate(room.get("furniture", list, []), 1)
        ),
    )


def _read_furnishing(entry: Table) -> Furnishing:
    """A piece that has no art needs its size given, so that a misspelling is not taken for one."""
    size = entry.get("size", list, [])
    piece = entry.get("piece", str) if size else entry.choice("piece", PIECES)
    with entry.naming("piece"):
        if not piece.strip():
            raise InputError("Give the piece a name.")
    with entry.naming("size"):
        if size and len(size) != 2:
            raise InputError(f"Give a depth and a width, as in [1, 2], not {quote(size)}.")
        for side in size:
            check_between("A piece's side", side, 1, LARGEST_PIECE)
    place = entry.choice("place", ARRANGEMENTS, "scattered")
    depth, width = size or PIECES[piece].size
    return Furnishing(piece, (depth, width), place, entry.count("count", 1))
