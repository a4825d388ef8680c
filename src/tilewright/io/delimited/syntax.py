"""The syntax of CSV: separators, records and fields."""

import csv
import io
import re
from collections.abc import Container, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from tilewright.errors import InputError
from tilewright.io.drawn.settings import HEADING

# In order of preference. A comma comes late, as it may be a decimal point between the others.
SEPARATORS = "\t;,|"
LINES_SAMPLED, CHARACTERS_SNIFFED = 50, 1000
# Of a table's lines, at least this share is equally long. The rest are titles and notes.
TABLE_SHARE = 0.6
# Excel's way to state the separator, on a line of its own.
SEPARATOR_HINT = re.compile(r'"?sep=([^\n"])"?\n', re.IGNORECASE)
SETTINGS_LINE = re.compile(rf'^"?{HEADING}"?([^\n\w"])', re.MULTILINE)


class Sections(NamedTuple):
    """The parts of a file's text."""

    separator: str
    table: str
    settings: str  # our rows under the table, if it has them
    first_line: int  # that of the table


def split_sections(text: str) -> Sections:
    hint = SEPARATOR_HINT.match(text)
    first_line, text = (1, text[hint.end() :]) if hint else (0, text)
    if footer := SETTINGS_LINE.search(text):
        return Sections(footer[1], text[: footer.start()], text[footer.start() :], first_line)
    return Sections(
        hint[1] if hint else _sniff(_first_lines(text), SEPARATORS), text, "", first_line
    )


def is_table(text: str, symbols: Container[str]) -> bool:
    """Whether a text map is CSV after all. Bars, and the legend's `symbols`, are cells there."""
    lines = _first_lines(text)
    separators = "".join(mark for mark in SEPARATORS if mark != "|" and mark not in symbols)
    separator = _sniff(lines, separators)
    if separator not in separators or not any(separator in line.strip() for line in lines):
        return False
    counts = [count for line in lines if (count := line.count(separator))]
    return max(map(counts.count, counts)) >= TABLE_SHARE * len(lines)


def _first_lines(text: str) -> list[str]:
    return [found[0] for found in islice(re.finditer(r"[^\n]+", text), LINES_SAMPLED)]


def _sniff(lines: list[str], separators: str) -> str:
    """The sniffer gives up on lines of unequal length, such as titles, so it gets a typical one."""

    def count(line: str) -> int:
        return sum(map(line.count, separators))

    separated = sorted(filter(count, lines), key=count)
    typical = separated[len(separated) // 2] if separated else ""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(separators)
    try:
        return sniffer.sniff(typical[:CHARACTERS_SNIFFED], separators).delimiter
    except csv.Error:  # the table has a single column
        return ","


def parse_rows(text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            yield [] if row == [""] and not text.startswith('""') else row
    except csv.Error as error:
        raise InputError(
            f"Line {reader.line_num} is not valid CSV ({error}). Check its quotes, or save the "
            "file again."
        ) from None


def format_rows(rows: Iterable[Iterable[object]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def record_starts(lines: list[str], separator: str) -> list[int]:
    """The line on which each row begins. A note in quotes may take several."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [0, *(reader.line_num for _ in reader)][:-1]


def replace_field(line: str, col: int, text: str, separator: str) -> str:
    """The field keeps its quotes, and the spaces before it."""
    mark = re.escape(separator)
    fields = re.findall(rf'( *"(?:[^"]|"")*"|[^{mark}]*){mark}', line + separator)
    fields += [""] * (col + 1 - len(fields))
    old = fields[col].lstrip(" ")
    if old.startswith('"') or separator in text or '"' in text:
        text = '"' + text.replace('"', '""') + '"'
    fields[col] = (fields[col].removesuffix(old) if old or not text else "") + text
    return separator.join(fields)
