"""Writes a board as CSV or TSV: as a new table, or as edits to the one that it came from."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, islice
from typing import IO

from tilewright.board import Board
from tilewright.board.costs import ENTRY_COST
from tilewright.errors import InputError
from tilewright.io import losses, moves
from tilewright.io.attachments import read_again
from tilewright.io.delimited.reader import read_table
from tilewright.io.delimited.syntax import (
    format_rows,
    parse_rows,
    record_starts,
    replace_field,
    split_sections,
)
from tilewright.io.drawn import settings
from tilewright.io.drawn.pipeline import DrawnMap
from tilewright.io.drawn.roundtrip import surroundings
from tilewright.io.drawn.sheet import Sheet
from tilewright.io.drawn.writing.attachment import (
    check_read_back,
    difference,
    has_extension_of,
    write_back_text,
)
from tilewright.io.drawn.writing.changes import Changes
from tilewright.io.drawn.writing.words import board_with_routes, describe
from tilewright.io.format import ReadOptions, WriteOptions
from tilewright.io.plaintext.lines import TextFile, decode_lines
from tilewright.io.tables.table import place_of
from tilewright.scene import Scene

# Blank fields before a map keep its addresses, up to this many.
MOST_PADDING = 2**20
ROWS_AT_A_TIME = 2**14
FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    return _write(",", file, scene, options)


def write_tsv(file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    return _write("\t", file, scene, options)


def _write(separator: str, file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    attachment, path = scene.board.attachments.get("csv"), options.path
    if scene.moves is not None:
        if options.replaces_source:
            raise InputError("A table of moves would replace the map. Choose another name.")
        table = moves.rows_of(scene.moves, scene.board)
        while rows_of_moves := list(islice(table, ROWS_AT_A_TIME)):
            file.write(format_rows(rows_of_moves, separator).encode())
        return losses.lost_results(scene)
    board, lost = board_with_routes(scene), losses.lost_results(scene, keeps_routes=True)
    if attachment is not None and has_extension_of(attachment, path):
        content, drawn = attachment.content, read_again(attachment, read_table)

        def rewrite(reading: ReadOptions) -> bytes | None:
            is_ours = content == _new_table(drawn.board, separator)
            return None if is_ours else rewrite_table(content, drawn, board, reading)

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
    margin, blank_rows = [""] * window.left, [[""] * window.right] * window.top
    rows = chain(blank_rows, ([*margin, *row] for row in describe(board)))
    text = format_rows(rows, separator)
    if not _reads_back(text, board):
        text += "\n" + _format_settings(settings.setting_rows(board, window), separator)
    # Excel needs the byte order mark to read anything beyond ASCII.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def rewrite_table(content: bytes, drawn: DrawnMap, board: Board, options: ReadOptions) -> bytes:
    """The user's table with the board's changes, and with settings if those are not enough."""
    text, changes = TextFile(content), Changes(drawn, board)
    separator, table, footer, first = split_sections(decode_lines(content))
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
    rows = _format_settings(changes.settings(around), separator).removesuffix("\n").split("\n")
    text.set_tail(end, rows if text.is_double_spaced or not text.lines[end - 1] else ["", *rows])
    return encode_and_check()


def _format_settings(rows: Iterable[list[settings.Field]], separator: str) -> str:
    return format_rows((map(_escape_formula, row) for row in rows), separator)


def _escape_formula(field: settings.Field) -> settings.Field:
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
