"""Picks the sheet of a workbook that holds the map, and reads it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from tilewright.errors import InputError, Option, listing, located, quote, unknown_name
from tilewright.grid import Window
from tilewright.grid.cell import column_letters
from tilewright.io.drawn.geometry import is_ringed
from tilewright.io.drawn.legend import SHAPES_NAME, legend_of
from tilewright.io.drawn.pipeline import DrawnMap, read_map
from tilewright.io.drawn.saved import read_saved_map, surroundings
from tilewright.io.drawn.settings import (
    HEADING,
    SIGNATURE,
    DrawingSettings,
    Settings,
    sheet_named_in,
)
from tilewright.io.drawn.sheet import FAR, WHOLE_SHEET, SheetSource, range_name, read_range
from tilewright.io.drawn.symbols import FLOOR
from tilewright.io.drawn.traits import CellTraits, Trait, split_by_font_color
from tilewright.io.format import ReadOptions
from tilewright.io.workbooks.reading.worksheet import Worksheet

# The names of the sheets that we write.
MAP_SHEET, SETTINGS_SHEET = "Map", "Tilewright"
RESULT_SHEETS = ("Wave", "Costs", "Route", "Steps", "Live", "Queue")
WAVE, COSTS, ROUTE, STEPS, LIVE, QUEUE = RESULT_SHEETS
ADDED_SHEET = re.compile(rf"({'|'.join(RESULT_SHEETS)}|{SETTINGS_SHEET})( \d+)?")
# The cells of the setting that names the map's sheet.
SHEET_SETTING = Window(1, 0, 2, 3)
# A row with a word in it, and no more cells than this, is a line of prose or of a key.
WIDEST_CAPTIONED = 3
SHEETS_LISTED = 8
# So many equal merged blocks, covering this share of their range, are meant as the map's cells.
FEWEST_IN_A_LATTICE, LATTICE_SHARE = 9, 0.75


class MapSheet(NamedTuple):
    """A map, the sheet that it was read from, and the sheet of its settings if it has any."""

    drawn: DrawnMap
    worksheet: Worksheet
    settings_sheet: Worksheet | None


def read_workbook(worksheets: Sequence[Worksheet], options: ReadOptions) -> MapSheet:
    settings = {owner_of(each).sheet: each for each in worksheets if _is_settings(each)}
    settings = _follow_renamed_sheet(worksheets, settings, options)
    chosen = _choose_sheet(worksheets, settings, options)
    options = replace(options, sheet=chosen.name)
    with located(f"On sheet {quote(chosen.name)}") if len(worksheets) > 1 else nullcontext():
        if chosen.name in settings:
            drawn = _read_saved_sheet(chosen, settings[chosen.name], options)
        else:
            drawn = _read_converted_table(chosen, options) or _read_drawn_sheet(chosen, options)
    remarks = [_remark_on_hidden_cells(chosen, drawn.window)]
    if chosen.has_shapes:
        remarks.append("shapes and pictures are not read")
    remarks += (
        f"left out the settings of sheet {quote(name)}, as no sheet has that name now"
        for name in sorted(settings.keys() - {each.name for each in worksheets})
    )
    return MapSheet(drawn.with_remarks(*remarks), chosen, settings.get(chosen.name))


def is_added_by_us(worksheet: Worksheet) -> bool:
    """Whether a sheet holds our results or settings, and so is not the map."""
    return bool(ADDED_SHEET.fullmatch(worksheet.name)) and any(
        SIGNATURE in look.entry.text for look in worksheet.looks
    )


def _is_settings(worksheet: Worksheet) -> bool:
    return is_added_by_us(worksheet) and any(look.entry.text == HEADING for look in worksheet.looks)


def owner_of(settings_sheet: Worksheet) -> DrawingSettings:
    """Which sheet these are the settings of."""
    row = settings_sheet.sheet(SHEET_SETTING)
    texts = [row.entries[index].text for index in row.cells[0].tolist()]
    return sheet_named_in(texts) or DrawingSettings(MAP_SHEET)


def _follow_renamed_sheet(
    worksheets: Sequence[Worksheet], settings: dict[str, Worksheet], options: ReadOptions
) -> dict[str, Worksheet]:
    """Settings hold attributes such as `secret`, so they must not get lost with a sheet's name."""
    lost = sorted(settings.keys() - {each.name for each in worksheets})
    if not lost:
        return settings
    others = [each for each in worksheets if not is_added_by_us(each) and each.name not in settings]
    names = [each.name for each in _likely_sheets(others, options, prefers_ends=True)]
    if len(lost) == len(names) == 1:
        return {names[0] if name in lost else name: each for name, each in settings.items()}
    if names:
        raise InputError(
            f"The sheet {quote(settings[lost[0]].name)} holds the settings of a sheet "
            f"{quote(lost[0])}, and none has that name now. Give the map's sheet that name again, "
            "or delete the settings."
        )
    return settings


def _choose_sheet(
    worksheets: Sequence[Worksheet], settings: Mapping[str, Worksheet], options: ReadOptions
) -> Worksheet:
    if options.sheet is not None:
        return _find_sheet(worksheets, options.sheet)
    shown = [each for each in worksheets if not each.is_hidden and not is_added_by_us(each)]
    if not shown:
        raise InputError(
            "The workbook shows no sheet of your own. Choose one with ", Option("sheet"), "."
        )
    if len(shown) == 1:
        return shown[0]
    for each in shown:
        if each.name in settings and owner_of(settings[each.name]).is_default:
            return each
    is_marked = options.start is None and options.goal is None
    likely = _likely_sheets(shown, options, prefers_ends=is_marked)
    likely = likely or [each for each in shown if len(each.looks) > 1]
    if len(likely) > 1:
        first, *others = (Option("sheet", each.name) for each in likely[:SHEETS_LISTED])
        alternatives = [part for option in others for part in (" or ", option)]
        raise InputError(
            f"{len(likely)} sheets could hold the map. Add ", first, *alternatives, "."
        )
    return (likely or shown)[0]


def _find_sheet(worksheets: Sequence[Worksheet], name: str | int) -> Worksheet:
    for worksheet in worksheets:
        if worksheet.name.casefold() == str(name).strip().casefold():
            return worksheet
    if re.fullmatch(r"\d{1,9}", str(name)) and 1 <= int(name) <= len(worksheets):
        return worksheets[int(name) - 1]
    raise unknown_name("sheet", name, [worksheet.name for worksheet in worksheets])


def _likely_sheets(
    worksheets: Sequence[Worksheet], options: ReadOptions, *, prefers_ends: bool
) -> list[Worksheet]:
    """Those that have a drawing. With `prefers_ends`, any that have a start or a goal win."""
    drawn, with_ends = [], []
    for worksheet in worksheets:
        try:
            window = worksheet.content_window()
        except InputError:  # it has too much to look at
            drawn.append(worksheet)
            continue
        traits = window and CellTraits(worksheet.sheet(window), legend_of(options))
        if traits and _has_drawing(traits):
            drawn.append(worksheet)
            if prefers_ends and traits.entries_with(Trait.START | Trait.GOAL):
                with_ends.append(worksheet)
    return with_ends or drawn


def _has_drawing(traits: CellTraits) -> bool:
    is_wordy = traits.where(Trait.NOTE | Trait.WORD).any(axis=1)
    row_sizes = np.count_nonzero(traits.where(Trait.DRAWN), axis=1)
    # A page of instructions may have a start and a goal in its key, with a caption for each.
    symbols = row_sizes[~is_wordy | (row_sizes > WIDEST_CAPTIONED)].sum()
    return bool(symbols) or (traits.sheet.borders is not None and not is_wordy.any())


def _check_not_merged_lattice(worksheet: Worksheet) -> None:
    shapes = Counter(block.shape for block in worksheet.merged).most_common(1)
    if shapes and shapes[0][1] >= FEWEST_IN_A_LATTICE:
        ((rows, cols), count), whole = shapes[0], reduce(Window.joined, worksheet.merged)
        if rows * cols * count >= LATTICE_SHARE * whole.area:
            raise InputError(
                f"{range_name(whole)} is made of merged blocks of {rows}×{cols}, each of which "
                "would count as several cells. Unmerge them, and draw each as one cell."
            )


def _read_saved_sheet(
    worksheet: Worksheet, settings_sheet: Worksheet, options: ReadOptions
) -> DrawnMap:
    settings = Settings.of_rows(settings_sheet.lines(), 1)
    if settings.drawing is None:
        window = (worksheet.content_window() or settings.window).joined(settings.window)
    elif options.range is None:
        window = surroundings(settings.window)
    else:
        window = read_range(options.range, WHOLE_SHEET)
    symbols = [*settings.legend, *options.legend]
    sheet = split_by_font_color(worksheet.sheet(window), worksheet.font_colors, symbols)
    return read_saved_map(sheet, settings, options)


def _read_converted_table(worksheet: Worksheet, options: ReadOptions) -> DrawnMap | None:
    """A CSV of ours that a spreadsheet has saved as a workbook has its settings under the map."""
    if is_added_by_us(worksheet) or all(look.entry.text != HEADING for look in worksheet.looks):
        return None
    rows = list(worksheet.lines())
    first = next((number for number, row in enumerate(rows) if row[:1] == [HEADING]), None)
    if first is None:
        return None
    settings = Settings.of_rows(rows[first:], first + 1)
    window = Window(0, 0, first, max(map(len, rows))).joined(settings.window)
    return read_saved_map(worksheet.sheet(window), settings, options)


def _read_drawn_sheet(worksheet: Worksheet, options: ReadOptions) -> DrawnMap:
    _check_not_merged_lattice(worksheet)
    if options.range is not None:
        used = read_range(options.range, worksheet.full_window())
    elif (content := worksheet.content_window()) is None:
        raise InputError("The sheet holds no cells. Draw a map in it, or choose another.")
    elif worksheet.used and content.grown(FAR).covers(worksheet.used):
        used = worksheet.used.joined(content)
    else:
        used = content
    source = SheetSource(
        worksheet.sheet(used),
        used,
        is_cropped=options.range is not None,
        stores_blanks=False,
        font_colors=worksheet.font_colors,
    )
    drawn = read_map(source, options)
    if drawn.assignments.legend.get(SHAPES_NAME) != FLOOR:
        _check_walls_are_not_shapes(worksheet, drawn)
    return drawn


def _check_walls_are_not_shapes(worksheet: Worksheet, drawn: DrawnMap) -> None:
    """Shapes over a map whose cells have nothing in the way are likely to be its walls."""
    if not any(each.within(drawn.window.grown(1)).area for each in worksheet.shape_windows):
        return
    board, is_wall = drawn.board, drawn.board.masks("wall") != 0
    has_walls = (is_wall[1:-1, 1:-1] if is_ringed(is_wall) else is_wall).any()
    if not (has_walls or board.layers().keys() - {"wall"} or board.attribute_names):
        raise InputError(
            f"Shapes or pictures lie over {range_name(drawn.window)}, and its cells have no walls "
            "inside. If those are the walls, draw them with fills, borders or symbols. If not, "
            "add ",
            Option("legend", f"{SHAPES_NAME}=floor"),
            ".",
        )


def _remark_on_hidden_cells(worksheet: Worksheet, window: Window) -> str:
    """Hidden rows and columns count as cells, though the user cannot see them."""
    names = [
        f"row {max(rows.start, window.top) + 1}"
        for rows in worksheet.hidden_rows
        if rows.start < window.bottom and rows.stop > window.top
    ] + [
        f"column {column_letters(max(cols.start, window.left))}"
        for cols in worksheet.hidden_cols
        if cols.start < window.right and cols.stop > window.left
    ]
    return f"hidden cells count too: {listing(names)}" if names else ""
