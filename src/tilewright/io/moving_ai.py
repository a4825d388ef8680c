"""Maps of the Moving AI pathfinding benchmarks."""

import re
from functools import cache
from typing import IO

import numpy as np
from numpy.typing import NDArray

from tilewright import files
from tilewright.board import Board
from tilewright.errors import InputError, count_of, quote
from tilewright.grid import Cell, Grid
from tilewright.io import losses
from tilewright.io.format import Reading, ReadOptions, WriteOptions
from tilewright.routing import Router
from tilewright.scene import Scene

# Swamp (S) is ground and water (W) is not: that reading gives the published lengths.
GROUND, WALLS, WATER = ".GS", "@OT", "W"
HEADER_LINES = 4


def recognizes(content: bytes) -> bool:
    start = content[: files.BYTES_SNIFFED].replace(b"\0", b"")
    return re.match(rb"\W*(type|height|width)\s", start, re.IGNORECASE) is not None


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("A Moving AI map has fixed symbols and its own size", except_layout=True)
    text = files.decode(content)
    first_line = text[: len(text) - len(text.lstrip())].count("\n") + 1
    *header, body = text.strip().split("\n", HEADER_LINES)
    grid = Grid(*_read_header(header, first_line), options.layout or "square")
    symbols = _read_rows(body, grid, first_line + HEADER_LINES)
    board = Board(grid)
    with board.edit() as edit:
        for terrain, letters in (("wall", WALLS), ("water", WATER)):
            present = _byte_table(letters)[symbols]
            if present.any():
                edit.paint(terrain, present)
    # The writer has one letter for ground and one for walls, so saving would lose the others.
    merged = [letter for letter in GROUND[1:] + WALLS[1:] if letter in body]
    return Reading(board).noting(unread=f"the letters {', '.join(merged)}" if merged else "")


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


def _read_rows(body: str, grid: Grid, first_line: int) -> NDArray[np.uint8]:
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
    symbols = np.frombuffer("".join(rows).encode("ascii", "replace"), np.uint8).reshape(grid.shape)
    is_known = _byte_table(GROUND + WALLS + WATER)[symbols]
    if not is_known.all():
        row_number, col = divmod(int(is_known.argmin()), grid.cols)
        raise InputError(
            f"Line {first_line + row_number} has the unknown symbol {rows[row_number][col]!r} at "
            f"{Cell(row_number, col)}. Use one of {GROUND} for ground, or of {WALLS + WATER}."
        )
    return symbols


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
        *losses.name_loss("all but the passability of", terrains),
        *losses.name_loss("the markers", board.markers),
        *losses.lost_structure(scene),
        *losses.lost_results(scene),
    ]
