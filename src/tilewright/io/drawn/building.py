"""Builds the board, once every entry of a sheet has its meaning."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Edit
from tilewright.board.costs import ENTRY_COST
from tilewright.board.markers import STOCK
from tilewright.board.terrain import THIN_WALL
from tilewright.grid import Grid
from tilewright.io.drawn.fences import FENCE, fence_masks
from tilewright.io.drawn.sheet import Sheet
from tilewright.io.drawn.symbols import Meaning


def blank_board(grid: Grid, sheet: Sheet, fences: list[int]) -> Board:
    """Lines between a maze's cells are walls: they block sight, and moves are four-way."""
    terrains = [THIN_WALL] if fences else []
    return Board(grid, terrains=terrains, origin=sheet.origin, four_way=bool(fences))


def fill_board(
    board: Board, sheet: Sheet, meanings: Mapping[int, Meaning], fences: list[int]
) -> Board:
    """`fences` are the weights of border that count."""
    with board.edit() as edit:
        _place_terrain(edit, sheet, meanings)
        _place_markers_and_numbers(edit, sheet, meanings)
        if fences and sheet.borders is not None:
            edit.set_masks(FENCE, board.masks(FENCE) | fence_masks(sheet.borders, fences, board))
    return board


def _spread(sheet: Sheet, values: Mapping[int, float], dtype: type) -> NDArray[Any]:
    """A plane with each entry's value, and zero for the entries that have none."""
    table: NDArray[Any] = np.zeros(len(sheet.entries), dtype)
    table[list(values)] = list(values.values())
    return table[sheet.cells]


def _place_terrain(edit: Edit, sheet: Sheet, meanings: Mapping[int, Meaning]) -> None:
    masks: defaultdict[str, dict[int, int | None]] = defaultdict(dict)
    for index, meaning in meanings.items():
        for name, mask in meaning.terrains:
            masks[name][index] = mask
    for name, by_entry in masks.items():
        if None in by_entry.values():
            edit.paint(name, sheet.where(by_entry))
        stated = {index: mask for index, mask in by_entry.items() if mask is not None}
        if stated:
            plane = _spread(sheet, stated, np.uint16)
            for mask in set(stated.values()):
                edit.set_mask(name, plane == mask, mask)


def _place_markers_and_numbers(edit: Edit, sheet: Sheet, meanings: Mapping[int, Meaning]) -> None:
    is_marked = sheet.where(index for index, meaning in meanings.items() if meaning.markers)
    markers = defaultdict(list)
    for row, col in np.argwhere(is_marked).tolist():
        for name in meanings[sheet.cells[row, col]].markers:
            markers[name].append((row, col))
    for name, cells in markers.items():
        edit.mark(name, cells)
    costs = {index: item.cost for index, item in meanings.items() if item.cost is not None}
    stocks = {index: item.stock for index, item in meanings.items() if item.stock is not None}
    for name, values in ((ENTRY_COST, costs), (STOCK, stocks)):
        if values:
            is_set = sheet.where(values)
            edit.set_attribute(name, is_set, _spread(sheet, values, float)[is_set])
