"""Turns a sheet of symbols into a board. Where that would take a guess, it asks instead."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import STANDARD_TERRAINS, Board, Edit
from tilewright.board.costs import ENTRY_COST, bad_entry_cost, is_entry_cost
from tilewright.errors import InputError, count_of, quote
from tilewright.formats.format import Reading, ReadOptions
from tilewright.formats.margins import refuse_blank_margin
from tilewright.formats.sheet import Sheet
from tilewright.formats.symbols import FLOOR, WALL, Meaning, read_cell, read_number
from tilewright.grid import Grid

SYMBOLS_LISTED = 6
# Small letters that are markers if there is just one of them.
LONE_MARKERS = ("u", "s", "g", "b")


def interpret(sheet: Sheet, options: ReadOptions) -> Reading:
    grid = Grid(sheet.cells.shape[0], sheet.cells.shape[1], options.layout or "square")
    counts = np.bincount(sheet.cells.ravel(), minlength=len(sheet.symbols)).tolist()
    legend = _read_legend(options.legend, grid)
    meanings: dict[int, Meaning] = {}
    unknown, unexplained_numbers = [], {}
    for index, symbol in enumerate(sheet.symbols):
        number = read_number(symbol)
        meaning = legend.get(symbol if number is None else number) or legend.get(symbol.casefold())
        if meaning is None and number is not None:
            unexplained_numbers[index] = number
        if meaning is None:
            is_lone_marker = symbol in LONE_MARKERS and counts[index] == 1
            meaning = read_cell(symbol.upper() if is_lone_marker else symbol, grid)
        if meaning is None:
            unknown.append(index)
        else:
            meanings[index] = meaning
    if unknown:
        raise _unknown_symbols(sheet, unknown, counts)
    _check_costs(sheet, meanings)
    meanings |= _settle_zero_and_one(sheet, meanings, unexplained_numbers)
    if options.range is None:
        refuse_blank_margin(sheet, meanings)

    board = Board(grid, origin=sheet.origin)
    with board.edit() as edit:
        _place_terrain(edit, sheet, meanings)
        _place_markers_and_costs(edit, sheet, meanings)
    return Reading(board, _summary(sheet, grid, meanings, counts))


def _read_legend(legend: Mapping[str, str], grid: Grid) -> dict[str | float, Meaning]:
    """Keyed by the exact symbol, by its number, and by its lower case where that is free."""
    meanings: dict[str | float, Meaning] = {}
    for symbol, description in legend.items():
        meaning = read_cell(description, grid)
        if meaning is None:
            raise InputError(
                f"The legend gives {quote(symbol)} the unknown meaning {quote(description)}. Use "
                "floor, start, goal, a [marker], a cost, or a terrain: "
                f"{', '.join(STANDARD_TERRAINS)}. A side terrain needs its sides, as in fence:N."
            )
        number = read_number(symbol)
        meanings[symbol if number is None else number] = meaning
    for symbol in legend:
        if symbol in meanings:
            meanings.setdefault(symbol.casefold(), meanings[symbol])
    return meanings


def _unknown_symbols(sheet: Sheet, unknown: list[int], counts: list[int]) -> InputError:
    commonest = sorted(unknown, key=lambda index: -counts[index])[:SYMBOLS_LISTED]
    found = ", ".join(
        f"{quote(sheet.symbols[index])} ({count_of(counts[index], 'cell')}, "
        f"first at {sheet.first_address(index)})"
        for index in commonest
    )
    more = f" and {len(unknown) - len(commonest):,} more" if len(unknown) > len(commonest) else ""
    example = sheet.symbols[commonest[0]][:20]
    return InputError(
        f"Unknown symbol{'s' * (len(unknown) > 1)} {found}{more}. Say what each means, as in "
        f"--wall {example!r} or --legend {example + '=floor'!r} (or =start, =goal, =forest), or "
        "leave titles and notes out with --range."
    )


def _check_costs(sheet: Sheet, meanings: Mapping[int, Meaning]) -> None:
    for index, (_, _, cost) in meanings.items():
        if cost is not None and not is_entry_cost(cost):
            symbol = sheet.symbols[index]
            problem = bad_entry_cost(symbol, sheet.first_address(index))
            raise InputError(f"{problem} If it stands for a wall, add --wall={symbol[:20]}.")


def _settle_zero_and_one(
    sheet: Sheet, meanings: Mapping[int, Meaning], numbers: Mapping[int, float]
) -> dict[int, Meaning]:
    """Decide the bare numbers that are not plainly costs.

    Mazes use 0 for walls and 1 for floor about as often as the reverse, and a wrong guess would
    give a wrong route without a sign of it.
    """
    values = set(numbers.values())
    has_other_floor = FLOOR in meanings.values()
    wall_numbers = [
        symbol
        for index, symbol in enumerate(sheet.symbols)
        if meanings[index] == WALL and read_number(symbol) is not None
    ]
    if len(values) == 1 and values <= {0, 1} and wall_numbers and not has_other_floor:
        return dict.fromkeys(numbers, FLOOR)
    for index, number in numbers.items():
        if number == 0 or (number == 1 and has_other_floor):
            symbol = sheet.symbols[index]
            other = "--wall 1" if values == {0, 1} else f"--legend {symbol}=floor"
            raise InputError(
                f"The number {symbol} (first at {sheet.first_address(index)}) could be wall or "
                f"floor. Add --wall {symbol} if it is wall, or else {other}."
            )
    return {index: WALL for index, number in numbers.items() if number == np.inf}


def _spread(sheet: Sheet, values: Mapping[int, float], dtype: type) -> NDArray[Any]:
    """A plane with each symbol's value, and zero for the symbols that have none."""
    table: NDArray[Any] = np.zeros(len(sheet.symbols), dtype)
    table[list(values)] = list(values.values())
    return table[sheet.cells]


def _place_terrain(edit: Edit, sheet: Sheet, meanings: Mapping[int, Meaning]) -> None:
    masks: defaultdict[str, dict[int, int | None]] = defaultdict(dict)
    for index, meaning in meanings.items():
        for name, mask in meaning.terrains:
            masks[name][index] = mask
    for name, by_symbol in masks.items():
        if None in by_symbol.values():
            edit.paint(name, _spread(sheet, dict.fromkeys(by_symbol, True), bool))
        stated = {index: mask for index, mask in by_symbol.items() if mask is not None}
        if stated:
            plane = _spread(sheet, stated, np.uint16)
            for mask in set(stated.values()):
                edit.set_mask(name, plane == mask, mask)


def _place_markers_and_costs(edit: Edit, sheet: Sheet, meanings: Mapping[int, Meaning]) -> None:
    is_marked = _spread(
        sheet, {index: bool(item.markers) for index, item in meanings.items()}, bool
    )
    markers = defaultdict(list)
    for row, col in np.argwhere(is_marked).tolist():
        for name in meanings[sheet.cells[row, col]].markers:
            markers[name].append((row, col))
    for name, cells in markers.items():
        edit.mark(name, cells)
    costs = {index: item.cost for index, item in meanings.items() if item.cost is not None}
    if costs:
        is_priced = _spread(sheet, dict.fromkeys(costs, True), bool)
        edit.set_attribute(ENTRY_COST, is_priced, _spread(sheet, costs, float)[is_priced])


def _summary(sheet: Sheet, grid: Grid, meanings: Mapping[int, Meaning], counts: list[int]) -> str:
    """One line on what was taken as what."""
    groups: dict[str, list[str]] = {"wall": [], "floor": [], "terrain": [], "markers": []}
    costs = []
    for index, meaning in meanings.items():
        symbol = sheet.symbols[index] or "blank"
        if meaning.markers:
            many = counts[index] > 1
            place = f"×{counts[index]:,}" if many else f"at {sheet.first_address(index)}"
            if len(groups["markers"]) <= SYMBOLS_LISTED:
                groups["markers"].append(f"{symbol} {place}")
        elif meaning.cost is not None:
            costs.append(meaning.cost)
        elif meaning in (WALL, FLOOR):
            groups["wall" if meaning == WALL else "floor"].append(symbol)
        else:
            names = " ".join(name for name, _ in meaning.terrains)
            groups["terrain"].append(symbol if len(symbol) > 1 else f"{symbol} ({names})")
    parts = [
        f"{group} {', '.join(symbols[:SYMBOLS_LISTED])}{', ...' * (len(symbols) > SYMBOLS_LISTED)}"
        for group, symbols in groups.items()
        if symbols
    ]
    if costs:
        parts.append(f"entry costs {min(costs):g} to {max(costs):g}")
    shape = f" as {grid.layout} hexes" if grid.is_hex else ""
    return f"read {sheet.extent()}{shape} with {'; '.join(parts)}"
