"""The `.scen` files of the Moving AI benchmarks: trips on a map, with their true lengths."""

import math
import re

from tilewright import files
from tilewright.board import Board
from tilewright.errors import InputError, quote
from tilewright.grid import Cell
from tilewright.routing import Scenario

SCENARIO_FIELDS = "bucket, map, width, height, start x, start y, goal x, goal y, length"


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
