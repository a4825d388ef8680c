"""Text mazes in which `_` is the wall below a cell and `|` the wall beside it, as in `|_ _|`."""

import math
import re

import numpy as np

from tilewright.grid import Window, check_size
from tilewright.io.drawn.sheet import THIN, Borders, Sheet
from tilewright.io.text.posts import FEWEST_LINES, PostMaze

# The top wall has a line to itself. Some programs draw dots for posts.
TOP_WALL = re.compile(r"[ .]*_[_ .]*")
WALLS = "_|."


def find_underscore_maze(text: str) -> PostMaze | None:
    """None if the text is not such a maze."""
    if "_" not in text or "|" not in text:
        return None
    lines = [line.rstrip() for line in text.split("\n")]
    walled = [number for number, line in enumerate(lines) if "|" in line]
    first, last = walled[0] - 1, walled[-1]
    if first < 0 or len(walled) < FEWEST_LINES - 1 or not TOP_WALL.fullmatch(lines[first]):
        return None
    uprights = {found.start() for number in walled for found in re.finditer(r"\|", lines[number])}
    left, right = min(uprights), max(uprights)
    width = math.gcd(*(place - left for place in uprights))
    if width < 2 or "_" not in lines[last]:
        return None
    rows, cols = last - first, (right - left) // width
    check_size(rows, cols)
    borders, symbols = Borders.none(rows, cols), []
    for row, line in enumerate(
        line[left:].ljust(right - left + 1) for line in lines[first : last + 1]
    ):
        cells = [line[col * width + 1 : (col + 1) * width] for col in range(cols)]
        borders.across[row] = THIN * np.array(["_" in cell for cell in cells])
        if row:
            borders.down[row - 1] = THIN * (np.array(list(line[::width][: cols + 1])) == "|")
            symbols.append([cell.strip(WALLS + " ") for cell in cells])
    sheet = Sheet.of_rows(symbols, Window(0, 0, rows, cols))._replace(borders=borders)
    notes = [line.strip() for line in lines[:first] + lines[last + 1 :] if line.strip()]
    return PostMaze(sheet, notes, (first, left), None)
