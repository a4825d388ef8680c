"""The tables that a map's key is written from: their schema, and finding those for a board.

Import it only to read them, as msgspec is slow to import.
"""

import os
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct, structs

from tilewright import files, schema
from tilewright.board import Board
from tilewright.board.furniture import PIECES
from tilewright.errors import (
    CLOSE_LIKENESS,
    InputError,
    Message,
    Option,
    located,
    message_of,
    nearest_name,
    quote,
    require_choice,
)
from tilewright.generators.themes import STANDARD_THEMES
from tilewright.log import log

Lines = tuple[str, ...]

GENERAL_TABLES = sorted((Path(__file__).parent / "tables").glob("*.toml"))
# In a table by name, the row for whatever has none of its own.
ANY = "any"
SHAPES = (
    *("small", "large", "long", "square", "oblong", "cross", "stepped", "irregular", "maze"),
    *("cave", "small_cave", "large_cave"),
)
# What a vignette may need besides furniture: of a room, and of a town.
ROOM_FEATURES = (
    *("room", "cave", "dark", "water", "shallows", "lava", "chasm", "rail"),
    *("stairs_up", "stairs_down"),
)
TOWN_FEATURES = (
    *("village", "town", "fort", "castle", "road", "water", "river", "mountains", "hills"),
    *("forest", "marsh", "sand", "croplands"),
)
IRREGULAR_PLURALS = {"shelf": "shelves", "rubble": "rubble", "ore": "ore"}
BLANK = re.compile(r"\{(\w+)\}")
# The blanks that the lines of a table may have. Those of other tables have none.
BLANKS = {"things": ("where", "count"), "hooks": ("neighbor",), "towns": ("person",)}
EXAMPLE = (
    'Write tables as in creatures = ["A blind heron."], traps.any = ["A pit."] and '
    'rooms.Crypt = [{ heading = "the twins", aloud = "Two coffins.", needs = "coffins" }].'
)


class Vignette(Struct, frozen=True, forbid_unknown_fields=True):
    """Words for one room or town that belong together. It suits those with all that it `needs`.

    `aloud` is for the players, and `closer` is what they find if they look into it.
    """

    aloud: Annotated[str, Meta(min_length=1)]
    heading: str = ""
    closer: str = ""
    creature: str = ""
    treasure: str = ""
    needs: str = ""

    @property
    def needed(self) -> list[str]:
        return self.needs.replace(",", " ").split()


class Words(Struct, frozen=True, forbid_unknown_fields=True):
    """With every table empty, a key holds only what is on the board."""

    openings: Lines = ()
    wanderers: Lines = ()
    creatures: Lines = ()
    moods: Lines = ()
    treasures: Lines = ()
    secret_doors: Lines = ()
    keys: Lines = ()
    hooks: Lines = ()
    given_names: Lines = ()
    family_names: Lines = ()
    towns: tuple[Vignette, ...] = ()
    rooms: dict[str, tuple[Vignette, ...]] = {}
    shapes: dict[str, Lines] = {}
    things: dict[str, Lines] = {}
    hiding_places: dict[str, Lines] = {}
    traps: dict[str, Lines] = {}
    items: dict[str, Lines] = {}


class ThemeWords(NamedTuple):
    """`room_names` are those that the board's theme gives, and so are not the user's own.

    `generators` are the names of the board's generator and of those that its theme builds on.
    """

    words: Words
    room_names: frozenset[str] = frozenset()
    generators: tuple[str, ...] = ()


def plural(piece: str) -> str:
    return IRREGULAR_PLURALS.get(piece, piece if piece.endswith("s") else f"{piece}s")


def parse_words(values: object) -> dict[str, Any]:
    """The tables that a file gives, checked."""
    if isinstance(values, dict):  # row by row, so that errors name the row
        for table in values.keys() & Words.__struct_fields__:
            if isinstance(values[table], dict) and isinstance(getattr(Words(), table), dict):
                kind = tuple[Vignette, ...] if table == "rooms" else Lines
                for name, row in values[table].items():
                    with located(f"{table}.{name}"):
                        schema.convert(row, kind, fix=EXAMPLE)
    words = schema.convert(values, Words, fix=EXAMPLE)
    assert isinstance(values, dict)
    with located("shapes"):
        for name in words.shapes:
            require_choice("shape", name, SHAPES)
    features = dict.fromkeys((*ROOM_FEATURES, *PIECES, *map(plural, PIECES), *words.things))
    for name, vignettes in words.rooms.items():
        _check_needs(f"rooms.{name}", vignettes, tuple(features))
    _check_needs("towns", words.towns, TOWN_FEATURES)
    for table, blanks in BLANKS.items():
        with located(table):
            for blank in BLANK.findall(str(getattr(words, table))):
                require_choice("blank", blank, blanks)
    return {table: getattr(words, table) for table in values}


def _check_needs(place: str, vignettes: tuple[Vignette, ...], features: tuple[str, ...]) -> None:
    for number, vignette in enumerate(vignettes, start=1):
        with located(f"{place} number {number}, needs"):
            for name in vignette.needed:
                require_choice("feature", name, features)


def words_for(board: Board, own_file: files.FilePath | None = None) -> ThemeWords:
    """The general tables, then those of the board's theme, and then those of the user's file."""
    words, room_names = _general_words(), set[str]()
    generators = [board.recipe.generator] if board.recipe else []
    for theme in _themes_of(board):
        generators.append(theme.base)
        words = _overlaid(words, theme.tables)
        room_names.update(theme.room_names)
    if own_file is not None:
        tables = read_words(own_file)
        _warn_of_misspelled_rooms(board, own_file, tables.get("rooms", ()), room_names)
        words = _overlaid(words, tables)
    return ThemeWords(words, frozenset(room_names), tuple(generators))


def _warn_of_misspelled_rooms(
    board: Board, file: files.FilePath, keys: Collection[str], theme_names: Collection[str]
) -> None:
    """Any name may be a room's on another map, so only a near miss is remarked on."""
    names = {room.name for room in board.rooms}
    without_words = {name.lower(): name for name in sorted(names - {*keys})}
    for key in sorted({*keys} - {ANY, *names, *theme_names}):
        if near := nearest_name(key, without_words, CLOSE_LIKENESS):
            hint = f"Did you mean {quote(without_words[near])}?"
            log.warning(f"{file}: No room is called {quote(key)}. {hint}")


def read_words(location: files.FilePath) -> dict[str, Any]:
    """From a file of tables, a theme's file, or a standard theme by its name."""
    path = files.as_path(location)
    path = STANDARD_THEMES.get(str(path), path)
    with files.naming(path):
        values = files.read_toml(path)
        if "generator" in values and "words" not in values:
            raise InputError("This theme has no [words]. Add that table, or name another file.")
        return parse_words(values.get("words", values))


@cache
def _general_words() -> Words:
    return Words(
        **{name: each for path in GENERAL_TABLES for name, each in read_words(path).items()}
    )


def _overlaid(words: Words, tables: dict[str, Any]) -> Words:
    """A list replaces the list. A table by name replaces only the rows that it has."""
    merged = {
        name: getattr(words, name) | table if isinstance(table, dict) else table
        for name, table in tables.items()
    }
    # Otherwise a theme's named rooms would leave the user's words for any room unused.
    if ANY in tables.get("rooms", ()):
        merged["rooms"] = tables["rooms"]
    return structs.replace(words, **merged)


class _Theme(NamedTuple):
    base: str
    tables: dict[str, Any]
    room_names: tuple[str, ...]


def _read_theme(path: Path) -> _Theme:
    from tilewright.generators.themes.theme import parse_theme  # which imports this module

    with files.naming(path):
        theme = parse_theme(files.read_toml(path))
    names = tuple(room.name for room in theme.rooms)
    return _Theme(theme.generator, parse_words(theme.words), names)


@cache
def _standard_themes(name: str) -> tuple[_Theme, ...]:
    return (_read_theme(STANDARD_THEMES[name]),) if name in STANDARD_THEMES else ()


def _themes_of(board: Board) -> tuple[_Theme, ...]:
    """The board's theme, after the one that it builds on."""
    name = board.recipe.generator if board.recipe else ""
    if not name.lower().endswith(".toml"):
        return _standard_themes(name)
    try:
        theme = _read_theme(_theme_file(board, name))
    except InputError as error:
        log.warning(
            Message(
                "The key has the general words, as the map's theme cannot be read. ",
                message_of(error),
                " Or give the theme's file with ",
                Option("words"),
                ".",
            )
        )
        return ()
    return (*_standard_themes(theme.base), theme)


def _theme_file(board: Board, name: str) -> Path:
    """Where the recipe says, or else beside the saved map, as the two may have moved together."""
    path, saved = files.as_path(name), board.source and board.source.absolute_path
    candidates = [path, saved.parent / path, saved.parent / path.name] if saved else [path]
    return next(filter(os.path.isfile, candidates), path)
