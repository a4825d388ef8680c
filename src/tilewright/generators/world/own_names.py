"""Reads the user's own names for a world, from lists or from a file."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from tilewright import files
from tilewright.errors import InputError, located, quote, require_choice, unknown_name
from tilewright.generators.world.names import LISTS, languages

LONGEST_NAME, MOST_NAMES = 60, 100_000
HEADING = re.compile(r"\[\s*(\w+)\s*\]|(\w+)\s*:")


def read_names(source: object) -> str | dict[str, Any]:
    """A language's name, or else lists by their kind. A bare list is of towns."""
    if isinstance(source, str) and source.lower() in languages():
        return source.lower()
    if not isinstance(source, str | os.PathLike):
        with located("The names"):
            return _checked(source)
    if isinstance(source, str) and source.isalpha():
        raise InputError(
            f"{unknown_name('language', source, languages())} For a file, give its whole name or "
            f"./{source}."
        )
    with files.naming(path := files.as_path(source)):
        if path.suffix.lower() == ".toml":
            return _checked(files.read_toml(path))
        return _checked(_lists_in(files.decode(files.read_bytes(path))))


def _lists_in(text: str) -> dict[str, list[str]]:
    """Names lie between commas, semicolons, tabs and line ends, under headings such as [seas]."""
    lists, kind = dict[str, list[str]](), LISTS[0]
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if heading := HEADING.match(line):
            kind, line = (heading[1] or heading[2]).lower(), line[heading.end() :]
            with located(f"Line {number}"):
                require_choice("list of names", kind, LISTS)
        if not line.startswith("#"):
            lists.setdefault(kind, []).extend(name.strip('" ') for name in re.split("[,;\t]", line))
    return lists


def _checked(given: object) -> dict[str, Any]:
    lists: dict[str, Any] = {}
    for kind, names in (given if isinstance(given, Mapping) else {LISTS[0]: given}).items():
        require_choice("list of names", kind, LISTS)
        if kind == LISTS[0] and isinstance(names, Mapping):
            lists[kind] = {
                country: _checked_list(f"{kind}.{key}", each)
                for key, each in names.items()
                for country in _checked_list(kind, [key])
            }
        else:
            lists[kind] = _checked_list(kind, names)
    if not any(lists.values()):
        raise InputError("There is no name here. Give one on each line, or a list of them.")
    return lists


def _checked_list(place: str, names: object) -> list[str]:
    """Without blanks and repeats."""
    if isinstance(names, str | bytes | Mapping) or not isinstance(names, Iterable):
        raise InputError(f'{place} cannot be {quote(names)}: give a list, as in ["Ur", "Kish"].')
    # A set has no order of its own, and one seed must give one map.
    listed = sorted(names, key=str) if isinstance(names, set | frozenset) else list(names)
    if len(listed) > MOST_NAMES:
        raise InputError(f"{place} has {len(listed):,} names: give at most {MOST_NAMES:,}.")
    for name in listed:
        if not isinstance(name, str) or len(name.strip()) > LONGEST_NAME:
            raise InputError(
                f"{place} cannot have {quote(name)}: give text of up to {LONGEST_NAME} characters."
            )
    return list(dict.fromkeys(filter(None, (" ".join(name.split()) for name in listed))))
