"""From a sheet to a board, in steps that each take values and return one."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Edit
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.board.markers import STOCK
from tilewright.board.terrain import THIN_WALL
from tilewright.errors import join_clauses
from tilewright.grid import Grid, Window
from tilewright.io.drawn.ambiguity import check_unambiguous
from tilewright.io.drawn.assignments import Assignments
from tilewright.io.drawn.bounds import find_bounds
from tilewright.io.drawn.fences import FENCE, check_fences_leave_a_route, fence_masks, find_fences
from tilewright.io.drawn.legend import BLANK_NAME, WHITE_NAME, legend_of
from tilewright.io.drawn.margins import Extent, choose_extent, place_endpoints
from tilewright.io.drawn.ragged import (
    decide_missing_cells,
    mark_missing_cells,
    missing_remark,
    trim_used_range,
)
from tilewright.io.drawn.rules import apply_rules
from tilewright.io.drawn.settings import Settings
from tilewright.io.drawn.sheet import BLANK_INDEX, Sheet, SheetSource
from tilewright.io.drawn.summary import border_names, left_out_remark, summarize
from tilewright.io.drawn.symbols import Meaning
from tilewright.io.drawn.traits import split_by_font_color
from tilewright.io.format import ReadOptions


class DrawnMap(NamedTuple):
    """A board, and how it is drawn in its file, which is what writing it back needs to know."""

    board: Board
    summary: str
    assignments: Assignments
    window: Window  # where the board lies in the file
    fences: list[int]  # the weights of border that are walls
    has_notes: bool = False
    settings: Settings | None = None  # those that the file holds, if we saved it
    renamed: Mapping[str, str] = {}  # the part of the legend that is still to be applied by name

    @property
    def sheet(self) -> Sheet:
        return self.assignments.sheet.cut(self.window)

    def with_remarks(self, *remarks: str) -> "DrawnMap":
        return self._replace(summary=join_clauses([self.summary, *remarks]))


def read_map(source: SheetSource, options: ReadOptions) -> DrawnMap:
    """The whole pipeline: find the map, give its cells meanings, and build the board."""
    legend = legend_of(options)
    bounds = find_bounds(source, legend)
    source = trim_used_range(source, bounds.drawn, has_notes=bool(bounds.left_out))
    sheet = split_by_font_color(source.sheet.cut(bounds.drawn), source.font_colors, options.legend)
    sheet, start, goal = place_endpoints(sheet, bounds, source, options)
    sheet = mark_missing_cells(sheet, bounds.drawn, source)
    unassigned = replace(Assignments.of(sheet, legend, start, goal), captions=bounds.captions)
    assignments = decide_missing_cells(assign_meanings(unassigned), source)
    fences = find_fences(assignments)
    extent = choose_extent(assignments, fences, bounds, source)
    board = build_board(assignments, fences, extent)
    check_fences_leave_a_route(board, assignments, fences)
    remarks = [missing_remark(assignments), left_out_remark(bounds.left_out), extent.remark]
    lines = ["lines"] if source.is_picture and fences else border_names(fences)
    blank = WHITE_NAME if source.is_picture else BLANK_NAME
    summary = summarize(board, assignments, extent.window, options, lines, remarks, blank)
    return DrawnMap(board, summary, assignments, extent.window, fences, bool(bounds.left_out))


def assign_meanings(unassigned: Assignments) -> Assignments:
    """Give every entry a meaning, or raise the question about those that have none."""
    assignments = apply_rules(unassigned)
    check_unambiguous(assignments)
    return assignments


def build_board(assignments: Assignments, fences: list[int], extent: Extent) -> Board:
    """Lines between a maze's cells are walls: they block sight, and make moves four-way."""
    sheet = assignments.sheet.cut(extent.window)
    terrains = ({THIN_WALL.name: THIN_WALL} if fences else {}) | assignments.legend.own_terrains
    board = Board(
        Grid(*extent.window.shape, assignments.legend.grid.layout),
        terrains=terrains.values(),
        origin=sheet.origin,
        four_way=bool(fences),
    )
    paint_board(board, sheet, assignments, fences)
    if extent.outside_wall is not None:
        with board.edit() as edit:
            edit.paint("wall", extent.outside_wall)
    return board


def paint_board(board: Board, sheet: Sheet, assignments: Assignments, fences: list[int]) -> None:
    """Put what a sheet's cells mean onto an empty board of the same size."""
    # A margin may add blank cells to a drawing that had none.
    meanings = {**assignments.meanings, BLANK_INDEX: assignments.blank_meaning}
    with board.edit() as edit:
        _paint_terrain(edit, sheet, meanings)
        _place_markers(edit, sheet, meanings)
        _set_numbers(edit, sheet, ENTRY_COST, {i: each.cost for i, each in meanings.items()})
        _set_numbers(edit, sheet, STOCK, {i: each.stock for i, each in meanings.items()})
        if fences and sheet.borders is not None:
            edit.set_masks(FENCE, board.masks(FENCE) | fence_masks(sheet.borders, fences, board))


def _value_plane(sheet: Sheet, values: Mapping[int, float], dtype: type) -> NDArray[Any]:
    """Each cell's value by its entry, and zero for the entries that have none."""
    table: NDArray[Any] = np.zeros(len(sheet.entries), dtype)
    table[list(values)] = list(values.values())
    return table[sheet.cells]


def _paint_terrain(edit: Edit, sheet: Sheet, meanings: Mapping[int, Meaning]) -> None:
    masks: defaultdict[str, dict[int, int | None]] = defaultdict(dict)
    for index, meaning in meanings.items():
        for name, mask in meaning.terrains:
            masks[name][index] = mask
    for name, by_entry in masks.items():
        if None in by_entry.values():
            edit.paint(name, sheet.where(by_entry))
        stated = {index: mask for index, mask in by_entry.items() if mask is not None}
        if stated:
            plane = _value_plane(sheet, stated, np.uint16)
            for mask in set(stated.values()):
                edit.set_mask(name, plane == mask, mask)


def _place_markers(edit: Edit, sheet: Sheet, meanings: Mapping[int, Meaning]) -> None:
    is_marked = sheet.where(index for index, meaning in meanings.items() if meaning.markers)
    markers = defaultdict(list)
    for row, col in np.argwhere(is_marked).tolist():
        for name in meanings[sheet.cells[row, col]].markers:
            markers[name].append((row, col))
    for name, cells in markers.items():
        edit.mark(name, cells)


def _set_numbers(edit: Edit, sheet: Sheet, name: str, numbers: Mapping[int, float | None]) -> None:
    known = {index: number for index, number in numbers.items() if number is not None}
    if known:
        is_set = sheet.where(known)
        edit.set_attribute(name, is_set, _value_plane(sheet, known, float)[is_set])
