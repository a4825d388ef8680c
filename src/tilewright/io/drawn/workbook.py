"""Picks the sheet of a workbook that holds the map, and reads it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from tilewright.errors import InputError, for_shell, listing, quote, unknown_name
from tilewright.grid import Window
from tilewright.grid.cell import column_letters
from tilewright.io.ambiguity import AmbiguousMap, Choice
from tilewright.io.drawn import own
from tilewright.io.drawn.blocks import is_ringed
from tilewright.io.drawn.census import Census, Trait
from tilewright.io.drawn.fonts import with_font_colors
from tilewright.io.drawn.legend import SHAPES_NAME
from tilewright.io.drawn.margins import Extent
from tilewright.io.drawn.page import FAR, Page
from tilewright.io.drawn.reading import DrawnMap, legend_of, locate, read_site
from tilewright.io.drawn.sheet import range_name, read_range
from tilewright.io.drawn.symbols import FLOOR
from tilewright.io.format import ReadOptions

# A row with a word in it, and no more cells than this, is a line of prose or of a key.
WIDEST_CAPTIONED = 3
SHEETS_LISTED = 8
# So many equal merged blocks, covering this share of their range, are the map's cells.
FEWEST_IN_A_LATTICE, LATTICE_SHARE = 9, 0.75


class Prospect(NamedTuple):
    """How much a sheet looks like the map: has it a start or goal, or any drawing at all?"""

    has_ends: bool
    has_drawing: bool


class DrawnSheet(NamedTuple):
    """A map, the sheet that it was read from, and that of its settings if it has any."""

    drawn: DrawnMap
    page: Page
    settings_page: Page | None


def read_workbook(pages: Sequence[Page], options: ReadOptions) -> DrawnSheet:
    settings = {own.sheet_of(page).sheet: page for page in pages if own.is_settings(page)}
    settings = _following_a_new_name(pages, settings, options)
    page = _choose(pages, settings, options)
    options = replace(options, sheet=page.name)
    try:
        if page.name in settings:
            drawn = own.read_map_sheet(page, settings[page.name], options)
        else:
            drawn = _read_page(page, options)
    except InputError as error:
        if len(pages) > 1:  # the same error goes on, with any choices that it holds
            error.args = (f"On sheet {quote(page.name)}: {error}",)
        raise
    remarks = _hidden_lines(page, drawn.window)
    if page.has_shapes:
        remarks.append("shapes and pictures are not read")
    remarks += (
        f"left out the settings of sheet {quote(name)}, as no sheet has that name now"
        for name in sorted(settings.keys() - {each.name for each in pages})
    )
    return DrawnSheet(drawn.remarking(*remarks), page, settings.get(page.name))


def _following_a_new_name(
    pages: Sequence[Page], settings: dict[str, Page], options: ReadOptions
) -> dict[str, Page]:
    """Settings hold attributes such as `secret`, so they must not get lost with a sheet's name."""
    lost = sorted(settings.keys() - {page.name for page in pages})
    others = [
        page for page in pages if lost and not own.is_ours(page) and page.name not in settings
    ]
    prospects = [(page, _prospect(page, options)) for page in others]
    heirs = [page for page, each in prospects if each.has_ends]
    heirs = heirs or [page for page, each in prospects if each.has_drawing]
    if len(lost) == len(heirs) == 1:
        return {heirs[0].name if name in lost else name: page for name, page in settings.items()}
    if heirs:
        raise InputError(
            f"The sheet {quote(settings[lost[0]].name)} holds the settings of a sheet "
            f"{quote(lost[0])}, and none has that name now. Give the map's sheet that name again, "
            "or delete the settings."
        )
    return settings


def _choose(pages: Sequence[Page], settings: Mapping[str, Page], options: ReadOptions) -> Page:
    if options.sheet is not None:
        return _named(pages, options.sheet)
    shown = [page for page in pages if not page.is_hidden and not own.is_ours(page)]
    if not shown:
        raise InputError("The workbook shows no sheet of your own. Choose one with --sheet.")
    if len(shown) == 1:
        return shown[0]
    for page in shown:
        if page.name in settings and own.sheet_of(settings[page.name]).is_default:
            return page
    prospects = [_prospect(page, options) for page in shown]
    rivals = [page for page, prospect in zip(shown, prospects, strict=True) if prospect.has_ends]
    if options.start is not None or options.goal is not None or not rivals:
        rivals = [page for page, (_, drawn) in zip(shown, prospects, strict=True) if drawn]
    rivals = rivals or [page for page in shown if len(page.looks) > 1]
    if len(rivals) > 1:
        choices = [Choice("sheet", page.name) for page in rivals[:SHEETS_LISTED]]
        flags = " or ".join(f"--sheet {for_shell(name)}" for _, name in choices)
        raise AmbiguousMap(f"{len(rivals)} sheets could hold the map. Add {flags}.", choices)
    return (rivals or shown)[0]


def _named(pages: Sequence[Page], name: str | int) -> Page:
    for page in pages:
        if page.name.casefold() == str(name).strip().casefold():
            return page
    if re.fullmatch(r"\d{1,9}", str(name)) and 1 <= int(name) <= len(pages):
        return pages[int(name) - 1]
    raise unknown_name("sheet", name, [page.name for page in pages])


def _prospect(page: Page, options: ReadOptions) -> Prospect:
    try:
        window = page.inhabited()
    except InputError:
        return Prospect(False, True)
    if window is None:
        return Prospect(False, False)
    census = Census(page.sheet(window), legend_of(options))
    is_wordy = census.where(Trait.NOTE | Trait.WORD).any(axis=1)
    row_sizes = np.count_nonzero(census.where(Trait.DRAWN), axis=1)
    # A page of instructions may have a start and a goal in its key, with a caption for each.
    symbols = row_sizes[~is_wordy | (row_sizes > WIDEST_CAPTIONED)].sum()
    has_drawing = bool(symbols) or (census.sheet.borders is not None and not is_wordy.any())
    return Prospect(bool(has_drawing and census.having(Trait.START | Trait.GOAL)), has_drawing)


def _refuse_merged_lattice(page: Page) -> None:
    shapes = Counter(block.shape for block in page.merged).most_common(1)
    if shapes and shapes[0][1] >= FEWEST_IN_A_LATTICE:
        ((rows, cols), count), whole = shapes[0], reduce(Window.joined, page.merged)
        if rows * cols * count >= LATTICE_SHARE * whole.area:
            raise InputError(
                f"{range_name(whole)} is made of merged blocks of {rows}×{cols}, each of which "
                "would count as several cells. Unmerge them, and draw each as one cell."
            )


def _read_page(page: Page, options: ReadOptions) -> DrawnMap:
    _refuse_merged_lattice(page)
    if options.range is not None:
        covered = window = read_range(options.range, page.reach())
    else:
        inhabited = page.inhabited()
        if inhabited is None:
            raise InputError("The sheet holds no cells. Draw a map in it, or choose another.")
        near = inhabited.grown(FAR)
        used = page.used if page.used and near.covers(page.used) else inhabited
        covered = window = used.joined(inhabited)
    sheet = page.sheet(window)
    extent = Extent(covered, is_exact=False)
    site = locate(sheet, options, extent)
    sheet = with_font_colors(page, sheet.cut(site.drawn), options.legend)
    drawn = read_site(sheet, site, options, extent)
    if drawn.ledger.legend.get(SHAPES_NAME) != FLOOR:
        _refuse_walls_of_shapes(page, drawn)
    return drawn


def _refuse_walls_of_shapes(page: Page, drawn: DrawnMap) -> None:
    """Shapes over a map whose cells have nothing in the way are likely to be its walls."""
    if not any(each.within(drawn.window.grown(1)).area for each in page.sketches):
        return
    board, is_wall = drawn.board, drawn.board.masks("wall") != 0
    has_walls = (is_wall[1:-1, 1:-1] if is_ringed(is_wall) else is_wall).any()
    if not (has_walls or board.layers().keys() - {"wall"} or board.attribute_names):
        raise AmbiguousMap(
            f"Shapes or pictures lie over {range_name(drawn.window)}, and its cells have no walls "
            "inside. If those are the walls, draw them with fills, borders or symbols. If not, "
            f"add --legend {SHAPES_NAME}=floor.",
            [Choice("legend", f"{SHAPES_NAME}=floor")],
        )


def _hidden_lines(page: Page, window: Window) -> list[str]:
    """They count as cells, though the user cannot see them."""
    names = [
        f"row {max(rows.start, window.top) + 1}"
        for rows in page.hidden_rows
        if rows.start < window.bottom and rows.stop > window.top
    ] + [
        f"column {column_letters(max(cols.start, window.left))}"
        for cols in page.hidden_cols
        if cols.start < window.right and cols.stop > window.left
    ]
    return [f"hidden cells count too: {listing(names)}"] if names else []
