"""CSV and TSV: a field for each cell, as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO

import numpy as np
from numpy.typing import NDArray

from tilewright import files
from tilewright.board import STANDARD_TERRAINS, Board
from tilewright.board.areas import area_masks
from tilewright.board.costs import ENTRY_COST
from tilewright.board.markers import ROUTE_MARKER
from tilewright.drawing import PictureOptions, Scene, flat
from tilewright.errors import InputError
from tilewright.formats import losses
from tilewright.formats.format import Format, Reading, ReadOptions
from tilewright.formats.interpret import interpret
from tilewright.formats.margins import find_rulers, refuse_rulers
from tilewright.formats.sheet import Sheet, map_window
from tilewright.formats.symbols import COST_PREFIX, marker_word
from tilewright.grid import MOST_CELLS, Cells

# A comma comes late, as it may be a decimal point between the others.
SEPARATORS = ("\t", ";", ",", "|")
LINES_SNIFFED = 50
WALL_WORD = "q"


def is_table(text: str, options: ReadOptions) -> bool:
    """Whether a file that was named as text is separated into fields after all."""
    lines = _first_lines(text)
    return any(
        separator not in options.legend
        and len(counts := {line.count(separator) for line in lines}) == 1
        and counts != {0}
        and any(separator in line.strip() for line in lines)
        for separator in ("\t", ";", ",")
    )


def _first_lines(text: str) -> list[str]:
    return [found[0] for found in islice(re.finditer(r"[^\n]+", text), LINES_SNIFFED)]


def read(content: bytes, options: ReadOptions) -> Reading:
    text, separator = _without_hint(files.decode(content))
    # Every separator and line end closes a cell, so this counts them without parsing.
    cell_count = text.count(separator) + text.rstrip("\n").count("\n")
    if cell_count >= MOST_CELLS:
        raise InputError(
            f"The file has over {cell_count:,} cells, and the limit is {MOST_CELLS:,}. "
            "Use a smaller map."
        )
    lengths = [len(row) for row in _rows(text, separator)]
    if max(lengths, default=0) == 1:  # in a single column, a blank cell is an empty line
        filled = np.flatnonzero(lengths)
        lengths[filled[0] : filled[-1]] = [1] * (filled[-1] - filled[0])
    window = map_window(lengths, options.range)
    sheet = Sheet.of_rows(islice(_rows(text, separator), window.top, window.bottom), window)
    if options.range is None:
        refuse_rulers(sheet)
    return interpret(sheet, options)


def _without_hint(text: str) -> tuple[str, str]:
    """Take off Excel's "sep=;" line, or else work out the separator."""
    hint = re.match(r'"?sep=([^\n"])"?\n', text, re.IGNORECASE)
    if hint:
        return text[hint.end() :], hint[1]
    lines = _first_lines(text)
    on_every_line = (mark for mark in SEPARATORS if all(mark in line for line in lines))
    commonest = max((",", *SEPARATORS), key=lambda mark: sum(line.count(mark) for line in lines))
    return text, next(on_every_line, commonest)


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
    board = scene.board
    cells = np.full(board.shape, "", object)
    _describe_terrain(cells, board)
    markers = {name: Cells(places).indices for name, places in board.markers.items()}
    for name, place in markers.items():
        _append(cells, place, marker_word(name))
    for route in scene.routes:
        _append(cells, route.cells[1:-1].indices, marker_word(ROUTE_MARKER))
    has_costs = _describe_costs(cells, board)
    # Excel needs the byte order mark to read anything beyond ASCII.
    is_ascii = all(name.isascii() for name in (*board.markers, *board.layers()))
    text = io.TextIOWrapper(file, "utf-8" if is_ascii else "utf-8-sig", newline="")
    try:
        csv.writer(text, delimiter=separator, lineterminator="\n").writerows(map(list, cells))
    finally:
        text.detach()
    own_terrains = [name for name in board.layers() if name not in STANDARD_TERRAINS]
    return [
        *losses.listed("the definitions of", own_terrains),
        *losses.lost_structure(scene, keeps_attributes=[ENTRY_COST] * has_costs),
        *losses.lost_results(scene, keeps_routes=True),
    ]


def _append(cells: NDArray[np.object_], place: object, words: str | NDArray[np.object_]) -> None:
    earlier = cells[place]  # type: ignore[call-overload]
    earlier[earlier != ""] += " "
    cells[place] = earlier + words  # type: ignore[call-overload]


def _describe_terrain(cells: NDArray[np.object_], board: Board) -> None:
    grid = board.grid
    for name, masks in board.layers().items():
        is_implied = np.zeros(board.shape, bool)
        if board.terrains[name].kind == "area":
            is_implied = (masks != 0) & (masks == area_masks(grid, masks != 0, False))
            _append(cells, is_implied, WALL_WORD if name == "wall" else name)
        is_stated = (masks != 0) & ~is_implied
        words = [f"{name}:{grid.mask_name(mask)}" for mask in range(1, grid.center_mask + 1)]
        _append(cells, is_stated, np.array(words, object)[masks[is_stated] - 1])


def _describe_costs(cells: NDArray[np.object_], board: Board) -> bool:
    costs = flat.own_costs(board)
    if costs is None:
        return False
    is_priced = board.has_attribute(ENTRY_COST)
    values = costs[is_priced]
    # Bare numbers are what people expect, but beside blanks a 0 or 1 would read as ambiguous.
    is_plain = (is_priced | (cells != "")).all() and (np.isfinite(values) & (values > 0)).all()
    bare = np.where(is_priced & (cells == ""), costs, None)  # type: ignore[call-overload]
    looks_ruled = any(find_rulers(bare[0].tolist(), bare[:, 0].tolist()))
    prefix = "" if is_plain and not looks_ruled else COST_PREFIX
    words = [prefix + repr(value).removesuffix(".0") for value in values.tolist()]
    _append(cells, is_priced, np.array(words, object))
    return True


CSV = Format("CSV", (".csv",), read, partial(write, ","))
TSV = Format("TSV", (".tsv",), read, partial(write, "\t"))
