"""CSV and TSV: a field for each cell, as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from tilewright.board import STANDARD_TERRAINS, Board
from tilewright.board.costs import ENTRY_COST
from tilewright.board.markers import ROUTE_MARKER
from tilewright.drawing import PictureOptions, Scene
from tilewright.errors import InputError
from tilewright.formats import losses, moves
from tilewright.formats.drawn import own, settings
from tilewright.formats.drawn.describing import describe
from tilewright.formats.drawn.lines import decoded, read_lines
from tilewright.formats.drawn.settings import Settings
from tilewright.formats.drawn.sheet import Sheet
from tilewright.formats.format import Reading, ReadOptions
from tilewright.formats.tables.table import place_of
from tilewright.grid import MOST_CELLS, Window, check_size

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


def from_markdown(text: str) -> str | None:
    """A table between bars as tab-separated fields, less the rule under its first row."""
    if not text.lstrip().startswith("|"):
        return None
    rows = [line.strip().split("|") for line in text.split("\n") if line.strip()]
    if len({len(row) for row in rows}) > 1 or any(row[0] or row[-1] for row in rows):
        return None
    kept = [
        row[1:-1]
        for row in rows
        if not all(re.fullmatch(r" *:?-+:? *", field) for field in row[1:-1])
    ]
    return "".join("\t".join(row) + "\n" for row in kept) if len(rows[0]) > 3 else None


def _first_lines(text: str) -> list[str]:
    return [found[0] for found in islice(re.finditer(r"[^\n]+", text), LINES_SNIFFED)]


def _evenness(lines: list[str], separator: str) -> float:
    """The share of lines that have the usual number of fields, and more than one."""
    counts = [count for line in lines if (count := line.count(separator))]
    return max(map(counts.count, counts), default=0) / max(len(lines), 1)


def read(content: bytes, options: ReadOptions) -> Reading:
    text, separator = _without_hint(decoded(content))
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
        reading = own.read_saved(_saved_sheet(text, separator, lengths, saved), saved, options)
    else:
        if max(lengths, default=0) == 1:  # in a single column, a blank cell is an empty line
            filled = [number for number, length in enumerate(lengths) if length]
            lengths[filled[0] : filled[-1]] = [1] * (filled[-1] - filled[0])
        reading = read_lines(_rows(text, separator), lengths, options)
    return reading.noting(is_table=True)


def _saved_sheet(text: str, separator: str, lengths: list[int], saved: Settings) -> Sheet:
    if len(lengths) <= saved.window.bottom:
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


def write(separator: str, file: IO[bytes], scene: Scene, options: PictureOptions) -> list[str]:
    board, window = scene.board, place_of(scene.board)
    if scene.moves is not None:
        table = moves.rows_of(scene.moves, board)
        while rows_of_moves := list(islice(table, ROWS_AT_A_TIME)):
            file.write(_joined(rows_of_moves, separator).encode())
        return losses.lost_results(scene)
    if window.bottom * window.right > window.area + MOST_PADDING:
        window = board.grid.window
    margin = [""] * window.left
    rows = chain([[""] * window.right] * window.top, ([*margin, *row] for row in describe(scene)))
    text = _joined(rows, separator)
    if not _reads_back(text, board):
        footer = (map(_inert, row) for row in settings.setting_rows(board, window))
        text += _joined(chain([[]], footer), separator)
    # Excel needs the byte order mark to read anything beyond ASCII.
    file.write(text.encode("utf-8" if text.isascii() else "utf-8-sig"))
    return losses.lost_results(scene, keeps_routes=True)


def _joined(rows: Iterable[Iterable[object]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _inert(field: settings.Field) -> settings.Field:
    """A spreadsheet would run a text that begins as a formula does."""
    return f"'{field}" if isinstance(field, str) and field.startswith(FORMULA_STARTS) else field


def _reads_back(text: str, board: Board) -> bool:
    """Whether the bare table is enough. Other programs read it more easily without settings."""
    has_more = (
        board.rooms
        or set(board.attribute_names) - {ENTRY_COST}
        or len(board.terrains) > len(STANDARD_TERRAINS)
    )
    if has_more or board.grid.is_hex:
        return False
    try:
        twin = read(text.encode(), ReadOptions()).board
    except InputError:
        return False
    if ROUTE_MARKER not in board.markers:
        with twin.edit() as edit:
            edit.unmark(ROUTE_MARKER)
    return twin == board
