"""Reads and writes the files that are named .csv or .tsv, whatever kind of text they hold."""

from itertools import chain, islice
from typing import IO

from tilewright.board import Board
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.errors import InputError
from tilewright.io import moves
from tilewright.io.attachments import read_again
from tilewright.io.drawn import settings
from tilewright.io.drawn.writing.attachment import difference, has_extension_of, write_back_text
from tilewright.io.drawn.writing.words import board_with_routes, describe, place_of
from tilewright.io.format import Reading, ReadOptions, WriteOptions, lost_extras, lost_results
from tilewright.io.text.delimited import (
    format_rows,
    format_settings,
    has_no_separators,
    read_table,
    rewrite_table,
)
from tilewright.io.text.lines import decode_lines
from tilewright.io.text.lists import find_lists
from tilewright.io.text.plain import TypedMap, parse, read_as, rewrite_text
from tilewright.scene import Scene

# Blank fields before a map keep its addresses, up to this many.
MAX_PADDING = 2**20
ROWS_AT_A_TIME = 2**14


def read(content: bytes, options: ReadOptions) -> Reading:
    return read_as("csv", _parse, content, options)


def _parse(content: bytes, options: ReadOptions) -> TypedMap:
    text = decode_lines(content, options.legend)
    if has_no_separators(text, options) or (text.lstrip().startswith("[") and find_lists(text)):
        return parse(content, options)
    return TypedMap(read_table(content, options), "table")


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
        return lost_results(scene)
    board, lost = board_with_routes(scene), lost_results(scene, keeps_routes=True)
    if attachment is not None and has_extension_of(attachment, path):
        drawn, arrangement = read_again(attachment, _parse)

        def rewrite(reading: ReadOptions) -> bytes | None:
            if arrangement != "table":
                return rewrite_text(attachment, board, reading, _parse)
            is_ours = attachment.content == _new_table(drawn.board, separator)
            return None if is_ours else rewrite_table(attachment, drawn, board, reading)

        advice = "Undo that edit, or choose another name."
        if (text := write_back_text(attachment, options, rewrite, advice)) is not None:
            file.write(text)
            return lost
    file.write(_new_table(board, separator))
    return lost + lost_extras(attachment)


def _new_table(board: Board, separator: str) -> bytes:
    window = place_of(board)
    if window.bottom * window.right > window.area + MAX_PADDING:
        window = board.grid.window
    margin, blank_rows = [""] * window.left, [[""] * window.right] * window.top
    rows = chain(blank_rows, ([*margin, *row] for row in describe(board)))
    text = format_rows(rows, separator)
    if not _reads_back(text, board):
        text += "\n" + format_settings(settings.setting_rows(board, window), separator)
    # Excel needs the byte order mark to read anything beyond ASCII.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _reads_back(text: str, board: Board) -> bool:
    """Whether the bare table is enough. Other programs read it more easily without settings."""
    has_more = board.rooms or board.places or board.own_terrains
    if has_more or set(board.attribute_names) - {ENTRY_COST} or board.grid.is_hex:
        return False
    try:
        twin = _parse(text.encode(), ReadOptions()).drawn.board
    except InputError:
        return False
    twin.recipe = board.recipe  # it is not worth the settings
    return not difference(board, twin)
