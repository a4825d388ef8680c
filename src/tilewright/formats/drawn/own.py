"""Reads the tables that we wrote. Their settings leave nothing to infer, but they may be edited."""

import re

import numpy as np

from tilewright.board import Board
from tilewright.formats.ambiguity import either_range
from tilewright.formats.drawn.blocks import bounds
from tilewright.formats.drawn.building import fill_board
from tilewright.formats.drawn.census import Census, Trait
from tilewright.formats.drawn.fences import FENCE, settle_fences
from tilewright.formats.drawn.ledger import Ledger
from tilewright.formats.drawn.legend import Legend
from tilewright.formats.drawn.meanings import settle
from tilewright.formats.drawn.page import Page
from tilewright.formats.drawn.reading import with_summary
from tilewright.formats.drawn.settings import HEADING, SIGNATURE, Settings
from tilewright.formats.drawn.sheet import BORDER_NAMES, Sheet, range_name, read_range
from tilewright.formats.drawn.symbols import WALL
from tilewright.formats.format import Reading, ReadOptions
from tilewright.grid import Grid, Window

MAP_SHEET, SETTINGS_SHEET = "Map", "Tilewright"
RESULT_SHEETS = ("Wave", "Costs", "Route", "Steps", "Live", "Queue")
WAVE, COSTS, ROUTE, STEPS, LIVE, QUEUE = RESULT_SHEETS
ADDED_SHEET = re.compile(rf"({'|'.join(RESULT_SHEETS)}|{SETTINGS_SHEET})( \d+)?")


def is_ours(page: Page) -> bool:
    """Whether a sheet is one that we add to a workbook, and so is not the map."""
    return bool(ADDED_SHEET.fullmatch(page.name)) and any(
        SIGNATURE in look.entry.text for look in page.looks
    )


def is_settings(page: Page) -> bool:
    return is_ours(page) and any(look.entry.text == HEADING for look in page.looks)


def read_map_sheet(page: Page, settings_page: Page, options: ReadOptions) -> Reading:
    settings = Settings.of_rows(settings_page.lines(), 1)
    window = (page.inhabited() or settings.window).joined(settings.window)
    return read_saved(page.sheet(window), settings, options)


def read_saved(sheet: Sheet, settings: Settings, options: ReadOptions) -> Reading:
    saved = settings.window
    window = saved if options.range is None else read_range(options.range, sheet.window)
    layout = options.layout or Grid(1, 1, settings.layout).layout_from(
        window.top - saved.top, window.left - saved.left
    )
    legend = Legend(options.legend, layout, settings.terrains, is_own=True)
    if options.range is None:
        _refuse_additions(sheet, saved, legend)
    sheet = sheet.cut(window)
    ledger = Ledger(sheet, legend, None, None)
    settle(ledger)
    fences = settle_fences(sheet, sheet.where(ledger.having(WALL)), legend)
    is_whole = window == saved
    board = Board(
        Grid(*window.shape, layout, settings.wrap if is_whole else "none"),
        terrains=settings.terrains,
        edges=settings.edges,
        origin=(is_whole and settings.origin) or sheet.origin,
    )
    fill_board(board, sheet, ledger.meanings, fences)
    if is_whole:
        _restore(board, settings)
    has_more = settings.attributes or settings.rooms
    remark = "left out the saved attributes and rooms" * bool(has_more and not is_whole)
    is_maze = list(board.layers()) == [FENCE]
    lines = [f"{BORDER_NAMES[weight]} borders" for weight in fences if is_maze]
    return with_summary(board, ledger, window, options, lines, [remark])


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


def _restore(board: Board, settings: Settings) -> None:
    with board.edit() as edit:
        for name, (cells, values) in settings.attributes.items():
            edit.set_attribute(
                name, np.array(cells, int).reshape(-1, 2) - settings.window[:2], values
            )
        edit.set_rooms(settings.rooms)
    board.recipe = settings.recipe
