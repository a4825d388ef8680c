"""Reads the user's own names for a world, from lists or from a file."""

import csv
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from tilewright import files
from tilewright.errors import InputError, located, quote, require_choice, unknown_name
from tilewright.files.decoding import encoding_of
from tilewright.generators.world.names import LISTS, languages

LONGEST_NAME, MOST_NAMES = 60, 100_000
LONGEST_LINE = 100_000
INLINE_HEADING = re.compile(r"\s*(?:\[\s*(\w+)\s*\]|(\w+)\s*:)")
# What a first row may call each list. Further down, only a list's own name is a heading.
HEADINGS = {kind: kind for kind in LISTS} | {"country": "countries"}
HEADINGS |= dict.fromkeys(("town", "name", "names", "city", "cities"), "towns")
SKIPPED = ("#", "```", "sep=")
# Cyrillic, Greek or Japanese in an old code page, taken for Western letters.
MISREAD = re.compile("[\xa1-\xff\u0152-\u0192\u2018-\u2122]{4,}")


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
        text = files.decode(content := files.read_bytes(path))
        if encoding_of(content) == "cp1252" and (mangled := MISREAD.search(text)):
            raise InputError(
                f"{quote(mangled[0])} is in an unknown encoding. Save the file as UTF-8."
            )
        return _checked(_lists_in(text))


def _lists_in(text: str) -> dict[str, list[str]]:
    """A table, of one column or more. A row of headings says what lies below, at first towns."""
    lists, kinds = dict[str, list[str]](), [LISTS[0]]
    lines = ["" if line.strip().startswith(SKIPPED) else line for line in text.split("\n")]
    delimiter = max(",;\t", key=lambda mark: sum(mark in line for line in lines))
    for number, line in enumerate(lines, start=1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"Line {number} has {len(line):,} characters. Put one name on a line.")
        if heading := INLINE_HEADING.match(line):
            line = line[heading.end() :]
        cells = [
            each.strip()
            for each in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        ]
        is_header = any(each.lower() in (LISTS if lists else HEADINGS) for each in cells)
        if heading or is_header:
            with located(f"Line {number}"):
                kinds = list(map(_list_called, [heading[1] or heading[2]] if heading else cells))
        for column, name in enumerate([] if is_header and not heading else cells):
            if name:
                lists.setdefault(kinds[min(column, len(kinds) - 1)], []).append(name)
    return lists


def _list_called(heading: str) -> str:
    """A column with no heading has towns."""
    if (kind := HEADINGS.get(heading.lower() or LISTS[0])) is None:
        raise unknown_name("list of names", heading, LISTS)
    return kind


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
    if lists.get("countries") and isinstance(lists.get("towns"), dict):
        with located("towns"):
            for country in lists["towns"]:
                if country not in lists["countries"]:
                    raise unknown_name("country", country, lists["countries"])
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
