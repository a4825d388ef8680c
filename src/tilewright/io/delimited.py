"""CSV and TSV: a field for each cell, as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import IO

from tilewright.board import Board
from tilewright.board.costs import ENTRY_COST
from tilewright.errors import InputError
from tilewright.grid import MOST_CELLS, Window, check_size
from tilewright.io import losses, moves
from tilewright.io.attachments import options_of
from tilewright.io.drawn import settings
from tilewright.io.drawn.pipeline import DrawnMap
from tilewright.io.drawn.roundtrip import read_saved_map, surroundings
from tilewright.io.drawn.settings import Settings
from tilewright.io.drawn.sheet import Sheet
from tilewright.io.drawn.writing.attachment import (
    NOTES,
    attach,
    check_read_back,
    difference,
    has_extension_of,
    write_back_text,
)
from tilewright.io.drawn.writing.changes import Changes
from tilewright.io.drawn.writing.words import board_with_routes, describe
from tilewright.io.format import Reading, ReadOptions, WriteOptions
from tilewright.io.plaintext.lines import TextFile, decode_lines, read_rows
from tilewright.io.tables.table import place_of
from tilewright.scene import Scene

# A comma comes late, as it may be a decimal point between the others.
SEPARATORS = ("\t", ";", ",", "|")
LINES_SNIFFED = 50
# Of a table's lines, at least this share is equally long. The rest are titles and notes.
TABLE_SHARE = 0.6
SETTINGS_LINE = re.compile(rf'^"?{settings.HEADING}"?([^\n\w])', re.MULTILINE)
# Blank fields before a map keep its addresses, up to this many.
MOST_PADDING = 2**20
ROWS_AT_A_TIME = 2**14
FORMULA_STARTS = ("=", "+", "-", "@")


def is_table(text: str, options: ReadOptions) -> bool:
    """Whether a file that was named as text is separated into fields after all."""
    lines = _first_lines(text)
    return any(
        separator not in options.legend
        and _evenness(lines, separator) >= TABLE_SHARE
        and any(separator in line.strip() for line in lines)
        for separator in ("\t", ";", ",")
    )


def _first_lines(text: str) -> list[str]:
    return [found[0] for found in islice(re.finditer(r"[^\n]+", text), LINES_SNIFFED)]


def _evenness(lines: list[str], separator: str) -> float:
    """The share of lines that have the usual number of fields, and more than one."""
    counts = [count for line in lines if (count := line.count(separator))]
    return max(map(counts.count, counts), default=0) / max(len(lines), 1)


def read(content: bytes, options: ReadOptions) -> Reading:
    drawn = read_table(content, options)
    attach(drawn.board, "csv", content, options, NOTES if drawn.has_notes else "")
    return Reading(drawn.board, drawn.summary).noting(is_table=True)


def read_table(content: bytes, options: ReadOptions) -> DrawnMap:
    text, separator = _without_hint(decode_lines(content))
    if text.startswith(separator.join(moves.COLUMNS)):
        raise InputError("This table lists moves, and is no map. Save them as .json to keep both.")
    footer = SETTINGS_LINE.search(text)
    if footer:
        rows = _rows(text[footer.start() :], footer[1])
        text, separator = text[: footer.start()], footer[1]
    # Every separator and line end closes a cell, so this counts them without parsing.
    cell_count = text.count(separator) + text.rstrip("\n").count("\n")
    if cell_count >= MOST_CELLS:
        raise InputError(
            f"The file has over {cell_count:,} cells, and the limit is {MOST_CELLS:,}. "
            "Use a smaller map."
        )
    lengths = [len(row) for row in _rows(text, separator)]
    if footer:
        saved = Settings.of_rows(rows, len(lengths) + 1)
        return read_saved_map(_saved_sheet(text, separator, lengths, saved), saved, options)
    if max(lengths, default=0) == 1:  # in a single column, a blank cell is an empty line
        filled = [number for number, length in enumerate(lengths) if length]
        lengths[filled[0] : filled[-1]] = [1] * (filled[-1] - filled[0])
    return read_rows(_rows(text, separator), lengths, options)


def _saved_sheet(text: str, separator: str, lengths: list[int], saved: Settings) -> Sheet:
    # An empty line follows a table that we wrote.
    if len(lengths) < saved.window.bottom + (saved.drawing is None):
        raise InputError(
            "The map has fewer rows than it was saved with. Restore them, or delete the rows "
            f"from '{settings.HEADING}' on."
        )
    window = Window(0, 0, len(lengths), max(lengths)).joined(saved.window)
    check_size(saved.window.bottom, window.right)
    return Sheet.of_rows(_rows(text, separator), window)


def _without_hint(text: str) -> tuple[str, str]:
    """Take off Excel's "sep=;" line, or else work out the separator."""
    hint = re.match(r'"?sep=([^\n"])"?\n', text, re.IGNORECASE)
    if hint:
        return text[hint.end() :], hint[1]
    lines = _first_lines(text)
    on_every_line = (mark for mark in SEPARATORS if all(mark in line for line in lines))
    on_most = (mark for mark in SEPARATORS if _evenness(lines, mark) >= TABLE_SHARE)
    commonest = max((",", *SEPARATORS), key=lambda mark: sum(line.count(mark) for line in lines))
    return text, next(chain(on_every_line, on_most), commonest)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            yield [] if row == [""] and not text.startswith('""') else row
    except csv.Error as error:
        raise InputError(
            f"Line {reader.line_num} is not valid CSV ({error}). Check its quotes, or save the "
            "file again."
        ) from None


def write_csv(file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    return write(",", file, scene, options)


def write_tsv(file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    return write("\t", file, scene, options)


def write(separator: str, file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    attachment, path = scene.board.attachments.get("csv"), options.path
    if scene.moves is not None:
        if options.replaces_source:
            raise InputError("A table of moves would replace the map. Choose another name.")
        table = moves.rows_of(scene.moves, scene.board)
        while rows_of_moves := list(islice(table, ROWS_AT_A_TIME)):
            file.write(_joined(rows_of_moves, separator).encode())
        return losses.lost_results(scene)
    board, lost = board_with_routes(scene), losses.lost_results(scene, keeps_routes=True)
    if attachment is not None and has_extension_of(attachment, path):
        content, drawn = attachment.content, read_table(attachment.content, options_of(attachment))

        def rewrite(reading: ReadOptions) -> bytes | None:
            is_ours = content == _new_table(drawn.board, separator)
            return None if is_ours else rewritten(content, drawn, board, reading)

        advice = "Undo that edit, or choose another name."
        if (text := write_back_text(attachment, options, rewrite, advice)) is not None:
            file.write(text)
            return lost
    file.write(_new_table(board, separator))
    return lost + losses.lost_extras(attachment)


def _new_table(board: Board, separator: str) -> bytes:
    window = place_of(board)
    if window.bottom * window.right > window.area + MOST_PADDING:
        window = board.grid.window
    margin = [""] * window.left
    rows = chain([[""] * window.right] * window.top, ([*margin, *row] for row in describe(board)))
    text = _joined(rows, separator)
    if not _reads_back(text, board):
        text += "\n" + _footer(settings.setting_rows(board, window), separator)
    # Excel needs the byte order mark to read anything beyond ASCII.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def rewritten(content: bytes, drawn: DrawnMap, board: Board, options: ReadOptions) -> bytes:
    """The user's table with the board's changes, and with settings if those are not enough."""
    text, changes = TextFile(content), Changes(drawn, board)
    table, separator = _without_hint(whole := decode_lines(content))
    first = 0 if len(table) == len(whole) else 1
    if footer := SETTINGS_LINE.search(table):
        table, separator = table[: footer.start()], footer[1]
    lines = table.removesuffix("\n").split("\n")
    end = first + len(lines)
    missing = drawn.window.bottom - len(starts := _record_starts(lines, separator))
    if missing > 0 and not footer:  # a range may reach beyond the file
        starts += range(len(lines), len(lines) + missing)
        text.set_tail(end, [""] * missing)
        end += missing
    for (row, col), change in changes.cells.items():
        if change.text is not None:
            number = first + starts[row]
            text.lines[number] = _with_field(text.lines[number], col, change.text, separator)

    def checked() -> bytes:
        text.has_bom |= content.isascii() and not bytes(text).isascii()
        check_read_back(board, read_table(bytes(text), options).board)
        return bytes(text)

    with suppress(InputError):
        return checked()
    near = surroundings(drawn.window)
    around = Sheet.of_rows(islice(_rows(table, separator), near.top, near.bottom), near)
    rows = _footer(changes.settings(around), separator).removesuffix("\n").split("\n")
    text.set_tail(end, rows if text.is_double_spaced or not text.lines[end - 1] else ["", *rows])
    return checked()


def _record_starts(lines: list[str], separator: str) -> list[int]:
    """The line on which each row begins. A note in quotes may take several."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [0, *(reader.line_num for _ in reader)][:-1]


def _with_field(line: str, col: int, text: str, separator: str) -> str:
    """The field keeps its quotes, and the spaces before it."""
    mark = re.escape(separator)
    fields = re.findall(rf'( *"(?:[^"]|"")*"|[^{mark}]*){mark}', line + separator)
    fields += [""] * (col + 1 - len(fields))
    old = fields[col].lstrip(" ")
    if old.startswith('"') or separator in text or '"' in text:
        text = '"' + text.replace('"', '""') + '"'
    fields[col] = (fields[col].removesuffix(old) if old or not text else "") + text
    return separator.join(fields)


def _footer(rows: Iterable[list[settings.Field]], separator: str) -> str:
    return _joined((map(_inert, row) for row in rows), separator)


def _joined(rows: Iterable[Iterable[object]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _inert(field: settings.Field) -> settings.Field:
    """A spreadsheet would run a text that begins as a formula does."""
    return f"'{field}" if isinstance(field, str) and field.startswith(FORMULA_STARTS) else field


def _reads_back(text: str, board: Board) -> bool:
    """Whether the bare table is enough. Other programs read it more easily without settings."""
    has_more = board.rooms or board.own_terrains or set(board.attribute_names) - {ENTRY_COST}
    if has_more or board.grid.is_hex:
        return False
    try:
        twin = read_table(text.encode(), ReadOptions()).board
    except InputError:
        return False
    twin.recipe = board.recipe  # it is not worth the settings
    return not difference(board, twin)
