"""Reads a map that we saved with settings. They leave nothing to infer, but it may be edited."""

from dataclasses import replace
from itertools import compress

import numpy as np

from tilewright.board import STANDARD_TERRAINS, Board
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.board.terrain import THIN_WALL
from tilewright.errors import InputError, Option
from tilewright.grid import Cell, Grid, Window
from tilewright.io.drawn.assignments import Assignments
from tilewright.io.drawn.fences import FENCE, find_fences
from tilewright.io.drawn.geometry import bounding_box
from tilewright.io.drawn.legend import Legend, border_symbol
from tilewright.io.drawn.pipeline import DrawnMap, assign_meanings, paint_board
from tilewright.io.drawn.settings import Settings
from tilewright.io.drawn.sheet import (
    BORDER_NAMES,
    FAR,
    WHOLE_SHEET,
    Sheet,
    range_name,
    range_option,
    read_range,
)
from tilewright.io.drawn.summary import border_names, summarize
from tilewright.io.drawn.symbols import FLOOR
from tilewright.io.drawn.traits import CellTraits, Trait, traits_of
from tilewright.io.format import ReadOptions
from tilewright.io.renaming import is_name_on


def read_saved_map(sheet: Sheet, settings: Settings, options: ReadOptions) -> DrawnMap:
    """`sheet` holds the map, and what lies around it.

    The legend may name its terrains and markers, as well as the symbols that were typed since.
    """
    terrains = {
        *STANDARD_TERRAINS,
        *(each.name for each in (*settings.terrains, *options.terrains)),
    }
    texts = {entry.text for entry in sheet.entries}
    names = [name for name in options.legend if name in terrains or name not in texts]
    if not names:
        return _read_cells(sheet, settings, options)
    board = _read_cells(sheet, settings, options.without(terrains)).board
    renamed = {name: options.legend[name] for name in names if is_name_on(board, name)}
    # Once more, so that the summary reports the names that the map lacks.
    return _read_cells(sheet, settings, options.without(renamed))._replace(renamed=renamed)


def _read_cells(sheet: Sheet, settings: Settings, options: ReadOptions) -> DrawnMap:
    saved = settings.window
    window = saved if options.range is None else read_range(options.range, sheet.window)
    is_whole = window == saved
    saved_grid = Grid(1, 1, settings.layout)
    legend = Legend(
        {**settings.legend, **options.legend},
        options.layout or saved_grid._layout_from(window.top - saved.top, window.left - saved.left),
        (*settings.terrains, *options.terrains),
        is_ours=is_whole or settings.drawing is None,
    )
    if options.range is None:
        _check_not_grown(sheet, settings, legend)
    state = assign_meanings(Assignments.of(sheet.cut(window), legend))
    weights = range(len(BORDER_NAMES))
    fences = [each for each in weights if settings.legend.get(border_symbol(each)) == "wall"]
    fences = fences or find_fences(state)
    board = _build_board(state, fences, settings)
    remarks = []
    if not is_whole and (settings.attributes or settings.rooms or settings.places):
        remarks.append("left out the saved attributes, rooms and places")
    lines = border_names(fences) if board.four_way else []
    summary = summarize(board, state, window, options, lines, remarks)
    has_notes = bool(np.count_nonzero(sheet.cells) > np.count_nonzero(state.sheet.cells))
    return DrawnMap(board, summary, state, window, fences, has_notes, settings)


def surroundings(window: Window) -> Window:
    return window.grown(FAR).within(WHOLE_SHEET.joined(window))


def count_beside(sheet: Sheet, window: Window) -> int:
    """The symbols, fills and lines near a window and outside it. Titles and notes do not count."""
    legend, near = Legend({}, "square"), sheet.cut(surroundings(window))
    traits = {index: traits_of(near.entries[index], legend) for index in near.counts()}
    drawn = [index for index, own in traits.items() if own and not own & Trait.NOTE]

    def count(part: Sheet) -> int:
        planes = [part.where(drawn), *(part.borders or ())]
        return sum(int(np.count_nonzero(plane)) for plane in planes)

    return count(near) - count(near.cut(window))


def _check_not_grown(sheet: Sheet, settings: Settings, legend: Legend) -> None:
    """The user may have moved or extended the map since it was saved."""
    saved = settings.window
    if settings.drawing is not None:
        if count_beside(sheet, saved) > settings.drawing.beside:
            raise InputError(
                f"The map was saved as {range_name(saved)}, but more is drawn beside that now. "
                "Give its corners with ",
                Option("range"),
                ", which is ",
                range_option(saved),
                " if it has not moved.",
            )
        return
    traits = CellTraits(sheet, legend)
    drawn = bounding_box(traits.where(Trait.TEXT) & ~traits.where(Trait.NOTE))
    if drawn is not None and not saved.covers(drawn.moved(*sheet.origin)):
        raise InputError(
            f"The map was saved as {range_name(saved)}, but cells are drawn beyond that. Add ",
            range_option(drawn.moved(*sheet.origin)),
            " to read what is drawn now.",
        )


def _build_board(state: Assignments, fences: list[int], settings: Settings) -> Board:
    sheet, is_whole = state.sheet, state.sheet.window == settings.window
    names = {name for meaning in state.meanings.values() for name, _ in meaning.terrains}
    # Where the settings do not say, borders alone make a maze with walls between its cells.
    is_maze = bool(fences) and names <= {FENCE} and settings.four_way is None
    terrains = {THIN_WALL.name: THIN_WALL} if is_maze else {}
    terrains |= state.legend.own_terrains
    board = Board(
        Grid(*sheet.window.shape, state.legend.grid.layout, settings.wrap if is_whole else "none"),
        terrains=terrains.values(),
        edges=settings.edges,
        origin=settings.origin if is_whole and settings.origin else sheet.origin,
        four_way=is_maze or bool(settings.four_way),
    )
    paint_board(board, sheet, state, fences)
    if is_whole:
        _restore_settings(board, settings, state)
    return board


def _restore_settings(board: Board, settings: Settings, state: Assignments) -> None:
    top, left = settings.window.top, settings.window.left
    with board.edit() as edit:
        if settings.drawing and settings.drawing.walled:
            is_walled = np.zeros(board.shape, bool)
            for run in settings.drawing.walled:
                is_walled[run.within(settings.window).moved(-top, -left).slices] = True
            edit.paint("wall", is_walled & state.sheet.where(state.entries_meaning(FLOOR)))
        for name, order in settings.orders.items():
            # The cells say where the marker is, as the user may have edited them since.
            ranks = {(row - top, col - left): rank for rank, (row, col) in enumerate(order)}
            marked = sorted(board.markers.get(name, ()), key=lambda at: ranks.get(at, len(order)))
            edit.unmark(name)
            edit.mark(name, marked)
        for name, (cells, values) in settings.attributes.items():
            places = np.array(cells, int).reshape(-1, 2) - (top, left)
            if name == ENTRY_COST and settings.drawing:
                # These costs lie under walls, and go once the user has typed something else there.
                is_bare = (board.masks("wall") != 0) & ~board.has_attribute(ENTRY_COST)
                is_kept = is_bare[board._addresses.cells(places).indices]
                places, values = places[is_kept], list(compress(values, is_kept))
            edit.set_attribute(name, places, values)
        edit.set_rooms(settings.rooms)
        edit.set_places(
            replace(place, cell=Cell(place.cell.row - top, place.cell.col - left))
            for place in settings.places
        )
    board.recipe = settings.recipe
