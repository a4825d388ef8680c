"""A legend for a map whose terrains and markers already have names, as in `water=floor`."""

from collections.abc import Mapping

import numpy as np

from tilewright.board import OPEN, Board, Edit
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.board.markers import STOCK
from tilewright.errors import InputError, join_clauses, listing, quote, unknown_name
from tilewright.grid import Cells, Flags
from tilewright.io.drawn.legend import Legend
from tilewright.io.drawn.symbols import FLOOR, Meaning
from tilewright.io.format import Reading


def apply_legend(reading: Reading, legend: Mapping[str, str]) -> Reading:
    """Give the named terrains and markers their new meanings, all at once, so two may swap.

    The board then lacks something that its file has, so it may not be saved over that.
    """
    if not legend:
        return reading
    board = reading.board
    words = {_name_on(board, name): each for name, each in legend.items()}
    layers = {name: np.array(masks) for name, masks in board.layers().items() if name in words}
    # A line or a side that becomes another of its kind keeps its masks.
    heirs = {name: words[name] for name in layers if _is_same_kind(board, name, words[name])}
    meanings = {name: _read(board, name, each) for name, each in words.items() if name not in heirs}
    cells = {name: _cells_of(board, name) for name in words}
    with board.edit() as edit:
        for name in words.keys() - {OPEN}:
            if name in layers:
                edit.erase(name, cells[name])
            else:
                edit.unmark(name)
        for name, heir in heirs.items():
            edit.set_masks(heir, board.masks(heir) | layers[name])
        for name, meaning in meanings.items():
            paint_meaning(edit, cells[name], meaning)
    remark = "took " + ", ".join(f"{name} as {each}" for name, each in words.items())
    unread = board.source and board.source.unread
    return Reading(board, join_clauses([reading.summary, remark])).with_source(
        unread=unread or f"the {listing(words)}, to which the legend gave another meaning"
    )


def is_name_on(board: Board, name: str) -> bool:
    return name in board.layers() or name in board.markers


def paint_meaning(edit: Edit, cells: Flags, meaning: Meaning) -> None:
    for name, mask in meaning.terrains:
        if mask is None:
            edit.paint(name, cells)
        else:
            edit.set_mask(name, cells, mask)
    for name in meaning.markers:
        edit.mark(name, cells)
    for name, number in ((ENTRY_COST, meaning.cost), (STOCK, meaning.stock)):
        if number is not None:
            edit.set_attribute(name, cells, number)


def _name_on(board: Board, given: str) -> str:
    """A name that matches nothing may be mistyped, and ignoring it would leave the map wrong."""
    names = [*board.layers(), *board.markers, OPEN]
    spellings = {"floor": OPEN} | {name.casefold(): name for name in names}
    name = given if given in names else spellings.get(given.casefold().replace(" ", "_"))
    if name is None:
        raise unknown_name("terrain or marker", given, names)
    return name


def _is_same_kind(board: Board, name: str, other: str) -> bool:
    kind = board.terrains[name].kind
    return kind != "area" and other in board.terrains and board.terrains[other].kind == kind


def _read(board: Board, name: str, words: str) -> Meaning:
    meaning = Legend({name: words}, board.grid.layout, board.own_terrains).get(name) or FLOOR
    if meaning != FLOOR and name in board.layers() and board.terrains[name].kind == "side":
        sides = [each.name for each in board.terrains.values() if each.kind == "side"]
        raise InputError(
            f"{name} lies between cells, so it cannot mean {quote(words)}. Use floor, or one of "
            f"{', '.join(sides)}."
        )
    return meaning


def _cells_of(board: Board, name: str) -> Flags:
    if name == OPEN or name in board.layers():
        cells: Flags = board.masks(name) != 0
        return cells
    cells = np.zeros(board.shape, bool)
    cells[Cells(board.markers[name]).indices] = True
    return cells
