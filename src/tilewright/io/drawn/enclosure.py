"""The outer wall of a maze, where the sheet's formatting or its markers reach beyond that."""

from typing import NamedTuple

import numpy as np

from tilewright.grid import Window
from tilewright.io.ambiguity import either_range
from tilewright.io.drawn.blocks import bounds, is_framed, is_ringed
from tilewright.io.drawn.evidence import Plane
from tilewright.io.drawn.ledger import Ledger
from tilewright.io.drawn.sheet import Borders, range_name
from tilewright.io.drawn.symbols import FLOOR, WALL


class Enclosure(NamedTuple):
    """`window` takes in any markers at the gates. `beyond` are its blank cells outside the wall."""

    window: Window
    beyond: Plane


def find_enclosure(ledger: Ledger, fences: list[int]) -> Enclosure | None:
    """None unless there is an outer wall, and nothing but blank floor and such markers outside."""
    sheet = ledger.sheet
    is_wall = sheet.where(ledger.having(WALL))
    walls = _fenced(ledger, fences) if fences else bounds(is_wall)
    if walls is None or not (fences or is_ringed(is_wall[walls.slices])):
        return None
    is_outside = np.ones(is_wall.shape, bool)
    is_outside[walls.slices] = False
    if not is_outside.any():
        return None
    _refuse_numbers_outside(ledger, is_outside, walls)
    is_end = ledger.ends().cells & is_outside
    is_blank = sheet.where(index for index in ledger.having(FLOOR) if not ledger.text(index))
    if (is_outside & ~is_blank & ~is_end).any():
        return None
    window = walls
    for row, col in np.argwhere(is_end).tolist():
        gate = np.clip((row, col), walls[:2], (walls.bottom - 1, walls.right - 1))
        if is_wall[tuple(gate)] or np.abs(gate - (row, col)).sum() > 1:
            return None
        window = window.joined(Window(row, col, row + 1, col + 1))
    return Enclosure(window.moved(*sheet.origin), (is_outside & ~is_end)[window.slices])


def _fenced(ledger: Ledger, fences: list[int]) -> Window | None:
    """The window that the fences frame, if they do."""
    assert ledger.sheet.borders is not None
    across, down = (np.isin(lines, fences) for lines in ledger.sheet.borders)
    wide, tall = bounds(across), bounds(down)
    if wide is None or tall is None:
        return None
    window = Window(wide.top, tall.left, wide.bottom - 1, tall.right - 1)
    if (tall.top, wide.left, tall.bottom, wide.right) != window:
        return None
    rim = Borders(across[wide.slices].view(np.uint8), down[tall.slices].view(np.uint8))
    return window if is_framed(rim) else None


def _refuse_numbers_outside(ledger: Ledger, is_outside: Plane, walls: Window) -> None:
    sheet = ledger.sheet
    is_cost = sheet.where(index for index, item in ledger.meanings.items() if item.cost is not None)
    if is_cost.any() and not is_cost[~is_outside].any():
        narrow, wide = range_name(walls.moved(*sheet.origin)), range_name(sheet.window)
        raise either_range(
            "Numbers lie outside the outer wall, and may be labels or sums. Add --range "
            f"{narrow} to leave them out, or --range {wide} to read them as costs.",
            narrow,
            wide,
        )
