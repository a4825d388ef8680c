"""The Moving AI pathfinding benchmarks: maps, and `.scen` files of trips with true lengths."""

import math
import re
from dataclasses import replace
from functools import cache
from typing import IO

import numpy as np
from numpy.typing import NDArray

from tilewright import files
from tilewright.board import Board
from tilewright.errors import InputError, count_of, quote
from tilewright.grid import Cell, Grid
from tilewright.io.format import (
    Reading,
    ReadOptions,
    WriteOptions,
    lost_results,
    lost_structure,
    name_loss,
)
from tilewright.routing import Router, Scenario
from tilewright.scene import Scene

# Swamp (S) is ground and water (W) is not: that reading gives the published lengths.
GROUND, WALLS, WATER = ".GS", "@OT", "W"
MEANINGS = dict.fromkeys(GROUND, "floor") | dict.fromkeys(WALLS, "wall") | {WATER: "water"}
HEADER_LINES = 4
SCENARIO_FIELDS = "bucket, map, width, height, start x, start y, goal x, goal y, length"


def recognizes(content: bytes) -> bool:
    """A text map's heading may give its width and height too, but has no line `map`."""
    start = content[: files.BYTES_SNIFFED].replace(b"\0", b"")
    header = rb"\W*(type\s+octile|((type|height|width)\s[^\r\n]*\s+){2,3}map\s)"
    return re.match(header, start, re.IGNORECASE) is not None


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("A Moving AI map has its own size", except_layout=True)
    text = files.decode(content)
    first_line = text[: len(text) - len(text.lstrip())].count("\n") + 1
    *header, body = text.strip().split("\n", HEADER_LINES)
    grid = Grid(*_read_header(header, first_line), options.layout or "square")
    rows = _read_rows(body, grid, first_line + HEADER_LINES)
    symbols = np.frombuffer("".join(rows).encode("ascii", "replace"), np.uint8).reshape(grid.shape)
    if options.legend or not _byte_table(GROUND + WALLS + WATER)[symbols].all():
        return _read_as_drawn(rows, grid, options)
    board = Board(grid)
    with board.edit() as edit:
        for terrain, letters in (("wall", WALLS), ("water", WATER)):
            present = _byte_table(letters)[symbols]
            if present.any():
                edit.paint(terrain, present)
    # The writer has one letter for ground and one for walls, so saving would lose the others.
    merged = [letter for letter in GROUND[1:] + WALLS[1:] if letter in body]
    return Reading(board).with_source(unread=f"the letters {', '.join(merged)}" if merged else "")


def _read_as_drawn(rows: list[str], grid: Grid, options: ReadOptions) -> Reading:
    """Letters that the format lacks, or that the legend names, are read as in any text map."""
    # These are slow to import, and the published maps do not need them.
    from tilewright.io.drawn.pipeline import read_map
    from tilewright.io.drawn.sheet import Sheet, SheetSource
    from tilewright.io.renaming import apply_legend

    sheet = Sheet.of_rows(rows, grid.window)
    usual = {each.text: MEANINGS[each.text] for each in sheet.entries if each.text in MEANINGS}
    renamed = {name: each for name, each in options.legend.items() if name in ("wall", "water")}
    legend = usual | dict(options.without(renamed).legend)
    source = SheetSource(sheet, grid.window, is_cropped=True)
    drawn = read_map(source, replace(options, legend=legend))
    reading = Reading(drawn.board, drawn.summary).with_source(unread="its own letters")
    return apply_legend(reading, renamed)


@cache
def _byte_table(letters: str) -> NDArray[np.bool_]:
    """A table of which bytes are among `letters`."""
    return np.array([chr(byte) in letters for byte in range(256)])


def _read_header(lines: list[str], first_line: int) -> tuple[int, int]:
    if len(lines) < HEADER_LINES:
        raise InputError(
            "The file ends before the map begins. It needs the lines 'type octile', 'height H', "
            "'width W' and 'map', and then the rows. Copy it again."
        )
    sizes = {}
    for number, line in enumerate(lines, first_line):
        words = " ".join(line.lower().split())
        size = re.fullmatch(r"(height|width) ([0-9]{1,18})", words)
        if size:
            sizes[size[1]] = int(size[2])
        elif words not in ("type octile", "map"):
            raise InputError(
                f"Line {number} is {quote(line)}, but the header must be 'type octile', "
                "'height H', 'width W' and 'map', with whole numbers."
            )
    for name in ("height", "width"):
        if name not in sizes:
            raise InputError(f"The header gives no {name}. Add a line such as '{name} 512'.")
    return sizes["height"], sizes["width"]


def _read_rows(body: str, grid: Grid, first_line: int) -> list[str]:
    row_count = body.count("\n") + 1
    if row_count != grid.rows:
        advice = (
            "It may be cut short: copy it again" if row_count < grid.rows else "Remove the rest"
        )
        raise InputError(
            f"The header gives height {grid.rows}, but the file has {count_of(row_count, 'row')}. "
            f"{advice}, or correct the header."
        )
    rows = [row.rstrip() for row in body.split("\n")]
    for number, row in enumerate(rows, first_line):
        if len(row) != grid.cols:
            raise InputError(
                f"Line {number} has {count_of(len(row), 'cell')}, but the header gives width "
                f"{grid.cols}. Make every row that long."
            )
    return rows


def write(file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    board = scene.board
    rows, cols = board.shape
    symbols = np.full((rows, cols + 1), ord("\n"), np.uint8)
    cells = symbols[:, :cols]
    cells[:] = ord(WALLS[0])
    cells[(board.masks("water") != 0) & (board.masks("wall") == 0)] = ord(WATER)
    cells[Router(board).free_cells()] = ord(GROUND[0])
    file.write(f"type octile\nheight {rows}\nwidth {cols}\nmap\n".encode())
    file.write(symbols.data)
    terrains = [name for name in board.layers() if name not in ("wall", "water")]
    return [
        *name_loss("all but the passability of", terrains),
        *name_loss("the markers", board.markers),
        *lost_structure(scene),
        *lost_results(scene),
    ]


# Scenarios


def load_scenarios(location: files.FilePath, board: Board | None) -> list[Scenario]:
    """The scenarios of a file, in its order."""
    path = files.as_path(location)
    with files.naming(path):
        lines = enumerate(files.decode(files.read_bytes(path)).split("\n"), start=1)
        filled = [(number, line.strip()) for number, line in lines if line.strip()]
        number, header = filled[0] if filled else (1, "")
        if header.lower().split() not in (["version", "1"], ["version", "1.0"]):
            raise InputError(
                f"Line {number} is {quote(header)}, but a scenario file begins with 'version 1'."
            )
        return [_read_scenario(number, line, board) for number, line in filled[1:]]


def _read_scenario(number: int, line: str, board: Board | None) -> Scenario:
    try:
        # From both ends, since the map's name may hold spaces.
        bucket, rest = line.split(None, 1)
        map_path, *whole_numbers, written_length = rest.rsplit(None, 7)
        width, height, start_col, start_row, goal_col, goal_row = map(int, whole_numbers)
        length, bucket_number = float(written_length), int(bucket)
    except ValueError:
        raise InputError(
            f"Line {number} is {quote(line)}, but a scenario has nine fields: {SCENARIO_FIELDS}."
        ) from None
    if not 0 <= length < math.inf:
        raise InputError(f"Line {number} gives the length {written_length}: it must be 0 or more.")
    if board is not None and board.shape != (height, width):
        raise InputError(
            f"Line {number} is for a map of {height} rows × {width} cols, but this one has "
            f"{board.grid.rows} × {board.grid.cols}. Use the map that it names, {quote(map_path)}."
        )
    start, goal = Cell(start_row, start_col), Cell(goal_row, goal_col)
    for row, col in (start, goal):
        if not (0 <= row < height and 0 <= col < width):
            raise InputError(
                f"Line {number} has x = {col}, y = {row}, which is off its map of width {width} "
                f"and height {height}. Correct or remove the line."
            )
    # The map's folder is dropped, as it is often on the author's own machine.
    return Scenario(start, goal, length, re.split(r"[/\\]", map_path)[-1], bucket_number)
