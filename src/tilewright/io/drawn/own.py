"""Reads the tables that we wrote. Their settings leave nothing to infer, but they may be edited."""

import re
from itertools import compress

import numpy as np

from tilewright.board import Board
from tilewright.board.costs import ENTRY_COST
from tilewright.board.terrain import THIN_WALL
from tilewright.grid import Grid, Window
from tilewright.io.ambiguity import either_range
from tilewright.io.drawn.blocks import bounds
from tilewright.io.drawn.building import fill_board
from tilewright.io.drawn.census import Census, Trait, traits_of
from tilewright.io.drawn.fences import FENCE, settle_fences
from tilewright.io.drawn.fonts import with_font_colors
from tilewright.io.drawn.ledger import Ledger
from tilewright.io.drawn.legend import BORDER_NAME, Legend
from tilewright.io.drawn.meanings import settle
from tilewright.io.drawn.page import FAR, WHOLE_SHEET, Page
from tilewright.io.drawn.reading import DrawnMap, summary_of
from tilewright.io.drawn.settings import HEADING, SIGNATURE, Drawing, Settings, sheet_named_in
from tilewright.io.drawn.sheet import BORDER_NAMES, Sheet, range_name, read_range
from tilewright.io.drawn.symbols import FLOOR, WALL
from tilewright.io.format import ReadOptions

MAP_SHEET, SETTINGS_SHEET = "Map", "Tilewright"
RESULT_SHEETS = ("Wave", "Costs", "Route", "Steps", "Live", "Queue")
WAVE, COSTS, ROUTE, STEPS, LIVE, QUEUE = RESULT_SHEETS
ADDED_SHEET = re.compile(rf"({'|'.join(RESULT_SHEETS)}|{SETTINGS_SHEET})( \d+)?")
SHEET_SETTING = Window(1, 0, 2, 3)


def is_ours(page: Page) -> bool:
    """Whether a sheet is one that we add to a workbook, and so is not the map."""
    return bool(ADDED_SHEET.fullmatch(page.name)) and any(
        SIGNATURE in look.entry.text for look in page.looks
    )


def is_settings(page: Page) -> bool:
    return is_ours(page) and any(look.entry.text == HEADING for look in page.looks)


def sheet_of(settings_page: Page) -> Drawing:
    """Which sheet these are the settings of."""
    row = settings_page.sheet(SHEET_SETTING)
    texts = [row.entries[index].text for index in row.cells[0].tolist()]
    return sheet_named_in(texts) or Drawing(MAP_SHEET)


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


def read_map_sheet(page: Page, settings_page: Page, options: ReadOptions) -> DrawnMap:
    settings = Settings.of_rows(settings_page.lines(), 1)
    if settings.drawing is None:
        window = (page.inhabited() or settings.window).joined(settings.window)
    elif options.range is None:
        window = surroundings(settings.window)
    else:
        window = read_range(options.range, WHOLE_SHEET)
    legend = {**(settings.drawing.legend if settings.drawing else {}), **options.legend}
    return read_saved(with_font_colors(page, page.sheet(window), legend), settings, options)


def read_saved(sheet: Sheet, settings: Settings, options: ReadOptions) -> DrawnMap:
    saved, drawing = settings.window, settings.drawing
    window = saved if options.range is None else read_range(options.range, sheet.window)
    is_whole = window == saved
    layout = options.layout or Grid(1, 1, settings.layout).layout_from(
        window.top - saved.top, window.left - saved.left
    )
    described = {**(drawing.legend if drawing else {}), **options.legend}
    legend = Legend(described, layout, settings.terrains, is_own=is_whole or drawing is None)
    if options.range is None and drawing is None:
        _refuse_additions(sheet, saved, legend)
    elif options.range is None and drawing and count_beside(sheet, saved) > drawing.beside:
        raise either_range(
            f"The map was saved as {range_name(saved)}, but more is drawn beside that now. Give "
            f"its corners with --range, which is --range {range_name(saved)} if it has not moved.",
            range_name(saved),
        )
    whole, sheet = sheet, sheet.cut(window)
    has_notes = bool(np.count_nonzero(whole.cells) > np.count_nonzero(sheet.cells))
    ledger = Ledger(sheet, legend, None, None)
    settle(ledger)
    named = [weight for weight, name in enumerate(BORDER_NAMES) if _is_fence(drawing, name)]
    fences = named or settle_fences(sheet, sheet.where(ledger.having(WALL)), legend)
    has_only_borders = bool(fences) and all(
        name == FENCE for meaning in ledger.meanings.values() for name, _ in meaning.terrains
    )
    # Where the settings do not say, borders alone make a maze with walls between its cells.
    is_maze = has_only_borders and settings.four_way is None
    terrains = {each.name: each for each in ([THIN_WALL] if is_maze else []) + settings.terrains}
    board = Board(
        Grid(*window.shape, layout, settings.wrap if is_whole else "none"),
        terrains=terrains.values(),
        edges=settings.edges,
        origin=(is_whole and settings.origin) or sheet.origin,
        four_way=is_maze or bool(settings.four_way),
    )
    fill_board(board, sheet, ledger.meanings, fences)
    if is_whole:
        _restore(board, settings, ledger)
    has_more = settings.attributes or settings.rooms
    remarks = ["left out the saved attributes and rooms"] if has_more and not is_whole else []
    lines = [f"{BORDER_NAMES[weight]} borders" for weight in fences if board.four_way]
    understood = summary_of(board, ledger, window, options, lines, remarks)
    return DrawnMap(board, understood, ledger, window, fences, has_notes, settings)


def _is_fence(drawing: Drawing | None, border: str) -> bool:
    return drawing is not None and drawing.legend.get(f"{BORDER_NAME}:{border}") == "wall"


def _refuse_additions(sheet: Sheet, saved: Window, legend: Legend) -> None:
    census = Census(sheet, legend)
    drawn = bounds(census.where(Trait.TEXT) & ~census.where(Trait.NOTE))
    whole = saved if drawn is None else saved.joined(drawn.moved(*sheet.origin))
    if drawn is not None and whole != saved:
        name = range_name(drawn.moved(*sheet.origin))
        raise either_range(
            f"The map was saved as {range_name(saved)}, but cells are drawn beyond that. Add "
            f"--range {name} to read what is drawn now.",
            name,
        )


def _restore(board: Board, settings: Settings, ledger: Ledger) -> None:
    top, left = settings.window[:2]
    with board.edit() as edit:
        if settings.drawing and settings.drawing.walled:
            is_walled = np.zeros(board.shape, bool)
            for run in settings.drawing.walled:
                is_walled[run.within(settings.window).moved(-top, -left).slices] = True
            edit.paint("wall", is_walled & ledger.sheet.where(ledger.having(FLOOR)))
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
                is_kept = is_bare[board.addresses.cells(places).indices]
                places, values = places[is_kept], list(compress(values, is_kept))
            edit.set_attribute(name, places, values)
        edit.set_rooms(settings.rooms)
    board.recipe = settings.recipe
