"""CSV and TSV: a field for each cell, as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from tilewright.board import Attachment, Board
from tilewright.errors import InputError
from tilewright.grid import MAX_CELLS, Window, check_size
from tilewright.io import moves
from tilewright.io.attachments import options_of
from tilewright.io.drawn import settings
from tilewright.io.drawn.legend import legend_of
from tilewright.io.drawn.pipeline import DrawnMap
from tilewright.io.drawn.saved import read_saved_map, surroundings
from tilewright.io.drawn.settings import HEADING, Settings
from tilewright.io.drawn.sheet import Sheet
from tilewright.io.drawn.writing.attachment import (
    check_read_back,
)
from tilewright.io.drawn.writing.changes import Changes
from tilewright.io.format import ReadOptions
from tilewright.io.text.headings import is_prose
from tilewright.io.text.lines import (
    TextFile,
    decode_lines,
    read_rows,
)

# In order of preference. A comma comes late, as it may be a decimal point between the others.
SEPARATORS = "\t;,|"
LINES_SAMPLED, CHARACTERS_SNIFFED = 50, 1000
# Of a table's lines, at least this share is equally long. The rest are titles and notes.
TABLE_SHARE = 0.6
# Excel's way to state the separator, on a line of its own.
SEPARATOR_HINT = re.compile(r'"?sep=([^\n"])"?\n', re.IGNORECASE)
SETTINGS_LINE = re.compile(rf'^"?{HEADING}"?([^\n\w"])', re.MULTILINE)
SINGLE_CELL = re.compile(r'"?(.?|[-+]?[0-9]{1,9}([.,][0-9]+)?|Res)"?')
# These would pass for one cell: a number, or a description in several words.
ROW_OF_CELLS = re.compile(r"[01]{3,}|[0-9]{5,}|\S( +\S){2,}")
FORMULA_STARTS = ("=", "+", "-", "@")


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
    rows = [line.split(separator) for line in lines if separator in line]
    lengths = list(map(len, rows))
    # Rows may differ in length, if their fields are plainly single cells.
    plain = [row for row in rows if all(SINGLE_CELL.fullmatch(field.strip()) for field in row)]
    return max(len(plain), *map(lengths.count, lengths)) >= TABLE_SHARE * len(lines)


def has_no_separators(text: str, options: ReadOptions) -> bool:
    """Whether a file that is named CSV holds a text map. A table of one column has none either."""
    legend = legend_of(options)
    lines = [line for line in _first_lines(text) if not is_prose(line.strip(), legend)]
    separators = [mark for mark in SEPARATORS if mark not in options.legend]
    if any(2 * sum(mark in line for line in lines) >= len(lines) for mark in separators):
        return False
    rows = [
        line
        for line in map(str.strip, lines)
        if ROW_OF_CELLS.fullmatch(line) or not (SINGLE_CELL.fullmatch(line) or legend.read(line))
    ]
    names_a_separator = SEPARATOR_HINT.match(text) or SETTINGS_LINE.search(text)
    return 2 * len(rows) > len(lines) and not names_a_separator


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


def read_table(content: bytes, options: ReadOptions) -> DrawnMap:
    separator, text, footer, _ = split_sections(decode_lines(content, options.legend))
    if text.startswith(separator.join(moves.COLUMNS)):
        raise InputError("This table lists moves, and is no map. Save them as .json to keep both.")
    # Every separator and line end closes a cell, so this counts them without parsing.
    cell_count = text.count(separator) + text.rstrip("\n").count("\n")
    if cell_count >= MAX_CELLS:
        raise InputError(
            f"The file has over {cell_count:,} cells, and the limit is {MAX_CELLS:,}. "
            "Use a smaller map."
        )
    lengths = [len(row) for row in parse_rows(text, separator)]
    if footer:
        saved = Settings.of_rows(parse_rows(footer, separator), len(lengths) + 1)
        return read_saved_map(_saved_sheet(text, separator, lengths, saved), saved, options)
    if max(lengths, default=0) == 1:  # in a single column, a blank cell is an empty line
        filled = [number for number, length in enumerate(lengths) if length]
        lengths[filled[0] : filled[-1]] = [1] * (filled[-1] - filled[0])
    return read_rows(parse_rows(text, separator), lengths, options)


def _saved_sheet(text: str, separator: str, lengths: list[int], saved: Settings) -> Sheet:
    # An empty line follows a table that we wrote.
    if len(lengths) < saved.window.bottom + (saved.drawing is None):
        raise InputError(
            "The map has fewer rows than it was saved with. Restore them, or delete the rows "
            f"from '{settings.HEADING}' on."
        )
    window = Window(0, 0, len(lengths), max(lengths, default=0)).joined(saved.window)
    check_size(saved.window.bottom, window.right)
    return Sheet.of_rows(parse_rows(text, separator), window)


def rewrite_table(
    attachment: Attachment, drawn: DrawnMap, board: Board, options: ReadOptions
) -> bytes:
    """The user's table with the board's changes, and with settings if those are not enough."""
    content, symbols = attachment.content, options_of(attachment).legend
    text, changes = TextFile(content, symbols), Changes(drawn, board)
    separator, table, footer, first = split_sections(decode_lines(content, symbols))
    lines = table.removesuffix("\n").split("\n")
    end = first + len(lines)
    starts = record_starts(lines, separator)
    missing = drawn.window.bottom - len(starts)
    if missing > 0 and not footer:  # a range may reach beyond the file
        starts += range(len(lines), len(lines) + missing)
        text.set_tail(end, [""] * missing)
        end += missing
    for (row, col), change in changes.cells.items():
        if change.text is not None:
            number = first + starts[row]
            text.lines[number] = replace_field(text.lines[number], col, change.text, separator)

    def encode_and_check() -> bytes:
        # As in a new table, Excel needs the byte order mark.
        text.has_bom |= content.isascii() and not bytes(text).isascii()
        check_read_back(board, read_table(bytes(text), options).board)
        return bytes(text)

    with suppress(InputError):
        return encode_and_check()
    near = surroundings(drawn.window)
    around = Sheet.of_rows(islice(parse_rows(table, separator), near.top, near.bottom), near)
    rows = format_settings(changes.settings(around), separator).removesuffix("\n").split("\n")
    text.set_tail(end, rows if text.is_double_spaced or not text.lines[end - 1] else ["", *rows])
    return encode_and_check()


def format_settings(rows: Iterable[list[settings.Field]], separator: str) -> str:
    return format_rows((map(_escape_formula, row) for row in rows), separator)


def _escape_formula(field: settings.Field) -> settings.Field:
    """A spreadsheet would run a text that begins as a formula does."""
    return f"'{field}" if isinstance(field, str) and field.startswith(FORMULA_STARTS) else field
