"""Maps typed as a program's data: a list of rows, each a list of cells or a string.

This is how Python, JSON, JavaScript, Java and C spell a table. Nothing in the file is run.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from tilewright.errors import InputError
from tilewright.grid import a1_name
from tilewright.io.drawn.pipeline import DrawnMap
from tilewright.io.drawn.symbols import read_number
from tilewright.io.drawn.writing.changes import Changes
from tilewright.io.format import ReadOptions
from tilewright.io.parsing import has_key, is_ours
from tilewright.io.text.lines import read_rows
from tilewright.io.text.spacing import changed_symbols

# The + after a quantifier forbids backtracking, so a long file takes linear time.
STRING = r""""[^"\n]*+"|'[^'\n]*+'"""
VALUE = rf"{STRING}|[-+]?[0-9][0-9.e+-]*+|[Tt]rue|[Ff]alse|-?inf"
# These have limits, as the rows of a maze look like comments too.
COMMENT = r"(?:#|//)[^\n]{0,200}+"
GAP = rf"\s*+(?:{COMMENT}\s*+){{0,5}}+"
LIST_ROW = rf"[\[{{]\s*+(?:(?:{VALUE})[,\s]*+)++[\]}}]"
BRACKETED = rf"[\[{{]{GAP}((?:(?:{LIST_ROW}|{STRING}){GAP},?{GAP}){{2,}}+)[\]}}]"
# A program that prints its table row by row leaves out the outer brackets.
PRINTED = rf"^((?:{LIST_ROW},? *+(?:\n|\Z)){{2,}}+)"
TABLE = re.compile(f"{BRACKETED}|{PRINTED}", re.MULTILINE)
ROW = re.compile(rf"{COMMENT}|({LIST_ROW})|({STRING})")
TRUTH_VALUES = {"true": "1", "false": "0"}
# A smaller table is a program's other data, such as its directions or its names.
SMALLEST_SIDE = 3


class Item(NamedTuple):
    """A cell's text, and where that lies in the file's."""

    text: str
    start: int
    end: int
    is_bare: bool  # it is not within quotes


@dataclass(frozen=True)
class Lists:
    """The rows of every table in a file, with an empty row between two tables."""

    rows: list[list[Item]]
    is_of_strings: bool
    has_more: bool  # the file has other code too


def find_lists(text: str) -> Lists | None:
    if "[" not in text and "{" not in text:
        return None
    rows: list[list[Item]] = []
    is_of_strings, covered = False, 0
    for table in TABLE.finditer(text):
        parts = ROW.finditer(text, *table.span(table.lastindex or 0))
        found = [each for each in parts if each.lastindex]  # less the comments
        own = [_values_in(each) if each[1] else _characters_in(each) for each in found]
        are_strings = any(each[2] for each in found)
        if min(len(own), *map(len, own)) >= SMALLEST_SIDE and not (are_strings and _are_words(own)):
            rows += [[], *own] if rows else own
            is_of_strings |= are_strings
            covered += len(table[0])
    return Lists(rows, is_of_strings, covered < len(text.strip())) if rows else None


def is_json_table(content: bytes) -> bool:
    """Our own JSON has lists of rows too, and its masks or its format tell it apart."""
    if has_key("masks", content) or is_ours(content):
        return False
    return find_lists(content.replace(b"\0", b"").decode(errors="replace")) is not None


def _values_in(row: re.Match[str]) -> list[Item]:
    items = []
    for value in re.compile(VALUE).finditer(row.string, *row.span()):
        is_bare = value[0][0] not in "\"'"
        start, end = value.span() if is_bare else (value.start() + 1, value.end() - 1)
        text = row.string[start:end]
        items.append(Item(TRUTH_VALUES.get(text.lower(), text), start, end, is_bare))
    return items


def _characters_in(row: re.Match[str]) -> list[Item]:
    places = range(row.start() + 1, row.end() - 1)
    return [Item(row.string[place], place, place + 1, is_bare=False) for place in places]


def _are_words(rows: list[list[Item]]) -> bool:
    return all(any(item.text.islower() for item in row) for row in rows) and (
        len(set(map(len, rows))) > 1
    )


def read_lists(lists: Lists, options: ReadOptions) -> DrawnMap:
    """Cells count from the first row's first item, wherever that lies in the file."""
    texts = [[item.text for item in row] for row in lists.rows]
    drawn = read_rows(texts, list(map(len, texts)), options)
    drawn = drawn.with_remarks("the rows are those of a list")
    return drawn._replace(has_notes=drawn.has_notes or lists.has_more)


def retype_lists(lines: list[str], lists: Lists, changes: Changes) -> None:
    line_starts = [0, *accumulate(len(line) + 1 for line in lines)]
    # From the end, so that a longer text does not move the items that are still to be changed.
    symbols = sorted(changed_symbols(changes, 1 if lists.is_of_strings else None), reverse=True)
    for (row, col), symbol in symbols:
        if row >= len(lists.rows) or col >= len(lists.rows[row]):
            raise InputError(f"the list has no cell {a1_name(row, col)}")
        item = lists.rows[row][col]
        number = bisect_right(line_starts, item.start) - 1
        line, start, end = lines[number], *(at - line_starts[number] for at in item[1:3])
        text = _spell(symbol, line[start:end]) if item.is_bare else symbol or " "
        lines[number] = line[:start] + text + line[end:]


def _spell(symbol: str, old: str) -> str:
    """A symbol in place of a bare value, in a form that keeps the program valid."""
    words = {digit: word for word, digit in TRUTH_VALUES.items()}
    if old.lower() in TRUTH_VALUES and symbol in words:
        return words[symbol].capitalize() if old.istitle() else words[symbol]
    return symbol if read_number(symbol) is not None else f'"{symbol}"'
