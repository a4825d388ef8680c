"""Reads a map from CSV or TSV."""

from tilewright.errors import InputError
from tilewright.grid import MOST_CELLS, Window, check_size
from tilewright.io import moves
from tilewright.io.attachments import attach
from tilewright.io.delimited.syntax import parse_rows, split_sections
from tilewright.io.drawn import settings
from tilewright.io.drawn.pipeline import DrawnMap
from tilewright.io.drawn.roundtrip import read_saved_map
from tilewright.io.drawn.settings import Settings
from tilewright.io.drawn.sheet import Sheet
from tilewright.io.drawn.writing.attachment import (
    NOTES,
)
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.plaintext.lines import decode_lines, naming_code_page, read_rows


def read(content: bytes, options: ReadOptions) -> Reading:
    with naming_code_page(content) as remark:
        drawn = read_table(content, options).with_remarks(remark)
    attach(drawn.board, "csv", content, options, NOTES if drawn.has_notes else "")
    return Reading(drawn.board, drawn.summary).noting(is_table=True)


def read_table(content: bytes, options: ReadOptions) -> DrawnMap:
    separator, text, footer, _ = split_sections(decode_lines(content))
    if text.startswith(separator.join(moves.COLUMNS)):
        raise InputError("This table lists moves, and is no map. Save them as .json to keep both.")
    # Every separator and line end closes a cell, so this counts them without parsing.
    cell_count = text.count(separator) + text.rstrip("\n").count("\n")
    if cell_count >= MOST_CELLS:
        raise InputError(
            f"The file has over {cell_count:,} cells, and the limit is {MOST_CELLS:,}. "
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
