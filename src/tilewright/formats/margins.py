"""Refuses a sheet whose edges are probably not map, and would open a way around it."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError
from tilewright.formats.sheet import Sheet
from tilewright.formats.symbols import WALL, Meaning, read_number

SHORTEST_RULER = 3
SMALLEST_WALLED_MAP = 3
# A rim counts as an outer wall when each side is more than this much wall.
OUTER_WALL_SHARE = 0.6


def refuse_rulers(sheet: Sheet) -> None:
    """Numbers along the top or the left would pass for costs."""

    def numbers(cells: NDArray[np.int32]) -> list[float | None]:
        return [read_number(sheet.symbols[cell]) for cell in cells.tolist()]

    top, left = find_rulers(numbers(sheet.cells[0]), numbers(sheet.cells[:, 0]))
    if top or left:
        edges = " and ".join(["row"] * top + ["column"] * left)
        raise InputError(
            f"The numbers in the first {edges} look like labels, not cells. Add --range "
            f"{sheet.extent(int(top), int(left))} to leave them out, or --range {sheet.extent()} "
            "to read them as costs."
        )


def find_rulers(
    first_row: Sequence[float | None], first_col: Sequence[float | None]
) -> tuple[bool, bool]:
    """Whether the first row, and the first column, count the cells or give the map's size."""
    rows, cols = len(first_col), len(first_row)
    stated = sorted(filter(None, first_row))
    is_size = stated == sorted((rows - 1, cols)) and None not in first_row[:2]
    return rows > 1 and (_counts_up(first_row) or is_size), cols > 1 and _counts_up(first_col)


def _counts_up(numbers: Sequence[float | None]) -> bool:
    """Whether numbers run 0, 1, 2 or 1, 2, 3 to the end, after at most a corner cell."""
    return any(
        len(run) >= SHORTEST_RULER and list(run) == list(range(first, first + len(run)))
        for run in (numbers, numbers[1:])
        for first in (0, 1)
    )


def refuse_blank_margin(sheet: Sheet, meanings: Mapping[int, Meaning]) -> None:
    """Blank cells around a maze would let a route leave by one opening and return by another."""
    if "" not in sheet.symbols:
        return
    is_drawn = sheet.cells != sheet.symbols.index("")
    rows, cols = (np.flatnonzero(is_drawn.any(axis)).tolist() for axis in (1, 0))
    if min(len(rows), len(cols)) < SMALLEST_WALLED_MAP:
        return
    drawn = sheet.cells[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1]
    walls = [index for index, meaning in meanings.items() if meaning == WALL]
    rims = [np.isin(rim, walls) for rim in (drawn[0], drawn[-1], drawn[:, 0], drawn[:, -1])]
    is_walled = all(rim.mean() > OUTER_WALL_SHARE for rim in rims)
    openings = sum(int(np.count_nonzero(~rim)) for rim in rims)
    if drawn.shape != sheet.cells.shape and is_walled and openings > 1:
        inner = f"{sheet.address(rows[0], cols[0])}:{sheet.address(rows[-1], cols[-1])}"
        raise InputError(
            f"Blank cells lie outside the outer wall, so a route could walk around it. Add --range "
            f"{inner} to leave them out, or --range {sheet.extent()} to keep them as floor."
        )
