"""A picture as a map. The colors of its cells are read as a spreadsheet's fills are."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from tilewright.errors import InputError, Message, Option, count_of, listing
from tilewright.grid import Cell, Flags, a1_name
from tilewright.io.drawn.legend import BLANK_NAME, COLOR
from tilewright.io.drawn.pipeline import DrawnMap, read_map
from tilewright.io.drawn.sheet import (
    Borders,
    Entry,
    Sheet,
    SheetSource,
    is_dark,
    range_option,
    read_range,
)
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.pictures.attachment import attach_picture, flat_image
from tilewright.io.pictures.colors import (
    UNEXPLORED,
    Palette,
    as_meant,
    drawn_colors,
    is_white,
    sharp_palette,
    soft_palette,
    without_pale_grays,
)
from tilewright.io.pictures.ends import (
    GOAL,
    START,
    End,
    Stated,
    ends_among_pixels,
    ends_on_lattice,
    with_ends_at_gates,
)
from tilewright.io.pictures.grid_lines import close_grid_lines
from tilewright.io.pictures.marks import HUE_NAMES, hue_of
from tilewright.io.pictures.outer_wall import fence_off_margin
from tilewright.io.pictures.search import find_map
from tilewright.io.pictures.tracing import Tracing
from tilewright.scene.palette import Color, code_of, rgb
from tilewright.scene.source_art import Placement

AUTO = Option("cells", "auto")
# A picture with fewer pixels than this on a side was most likely drawn with one to a cell.
SCREENSHOT_SIDE = 100
ONE_TO_ONE = Placement(corner=(0, 0), across=(1, 0), down=(0, 1))
# The summary is written for a sheet.
PICTURE_WORDS = {f" {BLANK_NAME}": " white", "thick borders": "lines"}


class PicturedMap(NamedTuple):
    """What a picture shows, cell by cell. `meanings` are what its layout tells of colors."""

    palette: Palette
    ends: Sequence[End]
    placement: Placement = ONE_TO_ONE
    meanings: Mapping[Color, str] = {}
    lines: Borders | None = None
    remarks: Sequence[str] = ()


def read(content: bytes, options: ReadOptions) -> Reading:
    image = flat_image(content)
    is_by_pixels = options.cells in (None, (image.height, image.width))
    try:
        pictured = (_by_pixels if is_by_pixels else _by_cells)(image, options)
        drawn = _read_cells(pictured, options)
    except InputError as error:
        if options.cells is None and options.range is None and _has_lattice(image):
            advice = "It looks like a screenshot or a scan of a map: add ", AUTO, ". Otherwise: "
            error.args = (Message(*advice, *error.args),)
        raise
    if options.cells is None and min(image.size) >= SCREENSHOT_SIDE:
        drawn = drawn.with_remarks(Message("each pixel is a cell, unless ", AUTO, " is given"))
    if options.cells is not None:
        drawn = with_ends_at_gates(drawn)
    elif close_grid_lines(drawn.board):
        drawn = drawn.with_remarks("grid lines are wall where they run through walls")
    if options.range is None and fence_off_margin(drawn.board):
        remark = "fences across the margin keep routes in the maze, unless "
        drawn = drawn.with_remarks(Message(remark, range_option(drawn.window), " is given"))
    if not drawn.board.grid.is_hex:
        placement = pictured.placement.moved(drawn.window.top, drawn.window.left)
        attach_picture(drawn.board, content, options, placement)
    summary = Message(*map(_reworded, Message(drawn.summary).parts))
    return Reading(drawn.board, summary).with_source(unread="the original picture")


def _has_lattice(image: Image.Image) -> bool:
    try:
        return (
            min(image.size) >= SCREENSHOT_SIDE
            and min(find_map(image, None).placement(image).cell_size) >= 2
        )
    except InputError:
        return False


def _reworded(part: str | Option) -> str | Option:
    for sheets_word, word in PICTURE_WORDS.items() if isinstance(part, str) else ():
        part = str(part).replace(sheets_word, word)
    return part


def _named_colors(options: ReadOptions) -> dict[Color, str]:
    found = ((COLOR.fullmatch(symbol), meaning) for symbol, meaning in options.legend.items())
    return {rgb(code[1]): meaning for code, meaning in found if code}


def _stated_hues(options: ReadOptions) -> Stated:
    """A hue is named by its word, in the legend or as an end, or by any color that has it."""
    stated = {hue_of(color): meaning for color, meaning in _named_colors(options).items()}
    for word, role in (*options.legend.items(), (options.start, START), (options.goal, GOAL)):
        if isinstance(word, str) and word.lower() in HUE_NAMES:
            stated[word.lower()] = role
    return stated


# From pixels to cells


def _by_pixels(image: Image.Image, options: ReadOptions) -> PicturedMap:
    named, stated = list(_named_colors(options)), _stated_hues(options)
    palette = sharp_palette(image, named)
    if palette is not None:  # a color that the legend names means that on each of its pixels
        stated = {**stated, **dict.fromkeys(map(hue_of, named), "")}
    drawn = [] if palette else drawn_colors(image)
    ends = ends_among_pixels(image, stated, is_soft=palette is None)
    marks = [end.mark for end in ends if end.mark]
    if palette is None:
        indices, colors = soft_palette(image, drawn, [mark.color for mark in marks])
        palette = Palette(indices, as_meant(colors, named))
        palette = without_pale_grays(palette, named)
    hues = {mark.hue for mark in marks}
    others = [color for color in palette.colors if hue_of(color) not in hues]
    if not others or (len(hues) < 2 and all(map(is_white, others))):
        return PicturedMap(palette, [])  # they are all the walls that there are
    paper = max(others, key=sum)
    colors = [color if color in others else paper for color in palette.colors]
    return PicturedMap(palette._replace(colors=colors), ends)


def _by_cells(image: Image.Image, options: ReadOptions) -> PicturedMap:
    if options.layout not in (None, "square"):
        raise InputError(
            "Only a lattice of squares is found in a picture: leave out ", Option("layout"), "."
        )
    found = find_map(image, None if options.cells == "auto" else options.cells)
    tracing, placement = found.tracing.with_own_colors(), found.placement(image)
    ends = ends_on_lattice(found.image, tracing, _stated_hues(options))
    indices, is_covered = _without_marks(tracing, ends)
    colors = as_meant(tracing.palette.colors, list(_named_colors(options)))
    roles = (tracing.wall, "wall"), (tracing.floor, "floor")
    meanings = {colors[index]: meaning for index, meaning in roles if index is not None}
    remarks = [_lattice_in_words(tracing, placement, found.skew)]
    if unclear := [a1_name(*cell) for cell in tracing.unclear_cells if not is_covered[cell]]:
        remarks.append(f"the picture is unclear at {listing(unclear)}")
    if inked := int(np.count_nonzero(tracing.is_inked & ~is_covered)):
        remarks.append(f"left out what is drawn within {count_of(inked, 'cell')}")
    return PicturedMap(
        Palette(indices, colors), ends, placement, meanings, tracing.lines.walls, remarks
    )


def _without_marks(tracing: Tracing, ends: Sequence[End]) -> tuple[np.ndarray, Flags]:
    """Each cell's color, with floor where a mark has tinted it, and the cells that marks touch."""
    (indices, colors), main = tracing.palette, tracing.main_colors
    is_covered, hues = np.zeros(indices.shape, bool), set()
    for end in ends:
        is_covered[end.cell] = True
        if end.mark is not None:
            is_covered[tracing.lattice.cells_under(end.mark.box).within(tracing.window).slices] = 1
            hues.add(end.mark.hue)
    is_tint = np.array([i not in main or hue_of(color) in hues for i, color in enumerate(colors)])
    lightest = max(main, key=lambda index: sum(colors[index]), default=0)
    floor = lightest if tracing.floor is None else tracing.floor
    return np.where(is_covered & is_tint[indices], floor, indices), is_covered


def _lattice_in_words(tracing: Tracing, placement: Placement, skew: float) -> str:
    (rows, cols), (x, y) = tracing.window.shape, placement.corner
    size = " × ".join(dict.fromkeys(f"{length:.3g}" for length in placement.cell_size))
    degrees = round(abs(math.degrees(skew)), 1)
    turned = f", turned by {degrees}°" if degrees else ""
    return (
        f"{rows} rows and {cols} columns of {size} pixels from x {round(x)}, y {round(y)}{turned}"
    )


# From cells to a board


def _read_cells(pictured: PicturedMap, options: ReadOptions) -> DrawnMap:
    sheet = _sheet_of(pictured)
    whole = sheet.window
    window = whole if options.range is None else read_range(options.range, whole).within(whole)
    usual, given = _usual_legend(pictured, options), _given_legend(pictured, options)
    source = SheetSource(sheet.cut(window), whole, is_cropped=True)
    drawn = read_map(source, replace(options, legend=usual | given))
    remarks = list(pictured.remarks)
    if code_of(UNEXPLORED) in usual and not pictured.meanings:
        remarks.append(f"{code_of(UNEXPLORED)} is the gray of unexplored ground in robots' maps")
    return drawn.with_remarks(*remarks)


def _sheet_of(pictured: PicturedMap) -> Sheet:
    entries = [Entry(fill=_fill_of(color)) for color in pictured.palette.colors]
    cells = pictured.palette.indices.astype(np.int32)
    for end in pictured.ends:
        cells[end.cell] = len(entries)
        entries.append(Entry(end.word))
    return Sheet.of_entries(entries, cells, Cell(0, 0))._replace(borders=pictured.lines)


def _fill_of(color: Color) -> str:
    return "" if is_white(color) else code_of(color)


def _given_legend(pictured: PicturedMap, options: ReadOptions) -> dict[str, str]:
    """A hue's name stands for each color that has it. A color that named a mark is left out."""
    marked, given = {end.mark.hue for end in pictured.ends if end.mark}, dict[str, str]()
    for symbol, meaning in options.legend.items():
        code = COLOR.fullmatch(symbol)
        if not (code and hue_of(rgb(code[1])) in marked):
            colors = [each for each in pictured.palette.colors if hue_of(each) == symbol.lower()]
            is_hue = symbol and colors and symbol.lower() not in marked
            given |= dict.fromkeys(map(code_of, colors) if is_hue else [symbol], meaning)
    return given


def _usual_legend(pictured: PicturedMap, options: ReadOptions) -> dict[str, str]:
    """What the picture itself tells of its colors and marks, where the user says nothing."""
    colors, named = pictured.palette.colors, _named_colors(options)
    meanings = dict(pictured.meanings)
    has_robots_colors = any(map(is_white, colors)) and any(is_dark(code_of(c)) for c in colors)
    if UNEXPLORED in colors and has_robots_colors:
        meanings.setdefault(UNEXPLORED, "wall")
    said = {symbol.casefold() for symbol in options.legend}
    if BLANK_NAME in said or named.keys() & pictured.meanings.keys():
        meanings = {
            color: each for color, each in meanings.items() if color not in pictured.meanings
        }
    usual = {_fill_of(c) or BLANK_NAME: each for c, each in meanings.items() if c not in named}
    said |= {name for name in (options.start, options.goal) if isinstance(name, str)}
    words = {end.word: end.role for end in pictured.ends if end.role not in ("", end.word)}
    return usual | {word: role for word, role in words.items() if word not in said}
