"""A picture as a map. The colors of its cells are read as a spreadsheet's fills are."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.errors import InputError, Message, Option, count_of, listing
from tilewright.grid import Cell, Flags, Window, a1_name
from tilewright.io.drawn.geometry import FOUR_WAY, rim_sides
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
from tilewright.io.pictures.candidate import Candidate
from tilewright.io.pictures.color_names import ColorNames, symbol_of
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
from tilewright.io.pictures.detection import find_map
from tilewright.io.pictures.ends import End, ends_among_pixels, ends_on_lattice, with_ends_at_gates
from tilewright.io.pictures.grid_lines import close_grid_lines
from tilewright.io.pictures.marks import Mark, hue_of
from tilewright.io.pictures.outer_wall import fence_off_margin
from tilewright.routing import Router
from tilewright.scene.palette import WHITE, Color, code_of
from tilewright.scene.source_art import Placement

AUTO = Option("cells", "auto")
ONE_TO_ONE = Placement(corner=(0, 0), across=(1, 0), down=(0, 1))
# A picture with fewer pixels than this on a side was most likely drawn with one to a cell.
SCREENSHOT_SIDE = 100
# What a legend calls the cells that have a letter or a symbol, where nothing else could be wall.
INK_NAME = "ink"
# Beside black walls, a gray that is lighter than this is as likely to be mud.
LIGHTEST_SECOND_WALL = 128
# A color with more chroma than this is seldom a floor.
STRONG_CHROMA = 128
# Pixels around a mark that may have its color, from blur or shrinking.
MARK_FRINGE = 3


class PicturedMap(NamedTuple):
    """What a picture shows, cell by cell. `meanings` are what its layout tells of colors.

    `words` stand for colors in place of a fill, so that they are asked about if no legend tells.
    """

    palette: Palette
    ends: Sequence[End]
    placement: Placement = ONE_TO_ONE
    meanings: Mapping[Color, str] = {}
    words: Mapping[int, str] = {}
    lines: Borders | None = None
    remarks: Sequence[str] = ()


def read(content: bytes, options: ReadOptions) -> Reading:
    image, names = flat_image(content), ColorNames(options)
    if options.cells in (None, (image.height, image.width)):
        placement, drawn = ONE_TO_ONE, _read_pixels(image, names, options)
    else:
        pictured = _by_cells(image, names, options)
        placement, drawn = pictured.placement, _read_cells(pictured, names, options)
    if options.cells is not None:
        drawn = with_ends_at_gates(drawn)
    if options.range is None and fence_off_margin(drawn.board):
        remark = "fences across the margin keep routes in the maze, unless "
        drawn = drawn.with_remarks(Message(remark, range_option(drawn.window), " is given"))
    if not drawn.board.grid.is_hex:
        attach_picture(drawn.board, content, options, placement.moved(*drawn.window[:2]))
    return Reading(drawn.board, drawn.summary).with_source(unread="the original picture")


# A pixel to a cell


def _read_pixels(image: Image.Image, names: ColorNames, options: ReadOptions) -> DrawnMap:
    is_unstated = options.cells is None and options.range is None
    may_be_screenshot = is_unstated and min(image.size) >= SCREENSHOT_SIDE
    try:
        pictured = _by_pixels(image, names)
        drawn = _read_cells(pictured, names, options)
    except InputError as error:
        if may_be_screenshot and _has_lattice(image):
            advice = "It looks like a screenshot or a scan of a map: add ", AUTO, ". Otherwise: "
            error.args = (Message(*advice, *error.args),)
        raise
    if not may_be_screenshot:
        return drawn
    if _is_boxed_in(drawn, pictured.ends) and _has_lattice(image):
        raise InputError(
            "It looks like a screenshot whose grid lines would wall in the start: add ",
            AUTO,
            ". For a cell to each pixel all the same, add ",
            Option("cells", f"{image.height},{image.width}"),
            ".",
        )
    if close_grid_lines(drawn.board, image):
        remark = "grid lines are wall where they run through walls, unless "
        drawn = drawn.with_remarks(Message(remark, range_option(drawn.window), " is given"))
    return drawn.with_remarks(Message("each pixel is a cell, unless ", AUTO, " is given"))


def _has_lattice(image: Image.Image) -> bool:
    try:
        return min(find_map(image, None, is_quick=True).placement(image).cell_size) >= 2
    except InputError:
        return False


def _is_boxed_in(drawn: DrawnMap, ends: Sequence[End]) -> bool:
    """Whether a mark leads to no more than the few cells of a lattice around it."""
    for end in ends:
        if end.mark is not None:
            near = end.mark.box.grown(2 * max(end.mark.box.shape)).within(drawn.board.grid.window)
            regions = Router(drawn.board.masks("wall")[near.slices] == 0, FOUR_WAY).regions()
            if regions[end.cell.row - near.top, end.cell.col - near.left] not in np.concatenate(
                rim_sides(regions)
            ):
                return True
    return False


def _by_pixels(image: Image.Image, names: ColorNames) -> PicturedMap:
    named = list(names.codes)
    palette = sharp_palette(image, named)
    drawn = [] if palette else drawn_colors(image)
    ends = ends_among_pixels(image, names, is_soft=palette is None)
    marks = [end.mark for end in ends if end.mark]
    if palette is None:
        indices, colors = soft_palette(image, drawn, [mark.color for mark in marks])
        palette = without_pale_grays(Palette(indices, as_meant(colors, named)), named)
    if not marks:
        return PicturedMap(palette, [])
    is_marks = _are_only_in(marks, palette)
    others = [color for color, is_own in zip(palette.colors, is_marks, strict=True) if not is_own]
    if not others or (len({mark.hue for mark in marks}) < 2 and all(map(is_white, others))):
        return PicturedMap(palette, [])  # they are all the walls that there are
    paper = max(others, key=lambda color: (names.meaning_of(color) == "floor", sum(color)))
    colors = [paper if is_own else c for c, is_own in zip(palette.colors, is_marks, strict=True)]
    pictured = PicturedMap(palette._replace(colors=colors), ends)
    if (
        len(marks) == 2
        and _may_be_dark_theme(pictured, paper)
        and not any(map(names.names, others))
    ):
        dark, light = code_of(min(others, key=sum)), symbol_of(paper)
        raise InputError(
            f"Cannot tell whether {dark} is the floor or the wall. Add ",
            Option("legend", f"{dark}=floor,{light}=wall"),
            ", or else ",
            Option("legend", f"{dark}=wall,{light}=floor"),
            ".",
        )
    return pictured


def _may_be_dark_theme(pictured: PicturedMap, lightest: Color) -> bool:
    """Black is wall by custom, but not if the rest is a strong color, or far from the ends."""
    indices, colors = pictured.palette
    if not any(is_dark(code_of(color)) for color in colors) or is_dark(code_of(lightest)):
        return False
    if np.ptp(lightest) > STRONG_CHROMA:
        return True
    is_light = np.array([color == lightest for color in colors])
    picture = Window(0, 0, *indices.shape)
    for end in pictured.ends:
        if end.mark is not None:
            around = end.mark.box.grown(MARK_FRINGE + max(end.mark.box.shape) // 2).within(picture)
            if not is_light[np.concatenate(rim_sides(indices[around.slices]))].any():
                return True
    return False


def _are_only_in(marks: Sequence[Mark], palette: Palette) -> list[bool]:
    """For each color, whether it is a mark's own. A hedge may have the hue of a green dot."""
    hues, boxes = {mark.hue for mark in marks}, [mark.box.grown(MARK_FRINGE) for mark in marks]
    picture = Window(0, 0, *palette.indices.shape)

    def is_own(index: int) -> bool:
        is_there = palette.indices == index
        within = sum(np.count_nonzero(is_there[box.within(picture).slices]) for box in boxes)
        return bool(2 * within >= np.count_nonzero(is_there))

    return [hue_of(color) in hues and is_own(index) for index, color in enumerate(palette.colors)]


# Cells of a lattice


def _by_cells(image: Image.Image, names: ColorNames, options: ReadOptions) -> PicturedMap:
    if options.layout not in (None, "square"):
        raise InputError(
            "Only a lattice of squares is found in a picture: leave out ", Option("layout"), "."
        )
    found = find_map(image, None if options.cells == "auto" else options.cells)
    candidate, placement = found.candidate.with_own_colors(), found.placement(image)
    ends = ends_on_lattice(found.image, candidate, names)
    indices, is_covered = _without_marks(candidate, ends)
    colors = as_meant(candidate.palette.colors, list(names.codes))
    roles = (candidate.wall, "wall"), (candidate.floor, "floor")
    meanings = {colors[index]: meaning for index, meaning in roles if index is not None}
    words = {index: code_of(colors[index]) for index in _second_grays(colors, meanings)}
    remarks = [_lattice_in_words(candidate, placement, found.skew)]
    if unclear := [a1_name(*cell) for cell in candidate.unclear_cells if not is_covered[cell]]:
        remarks.append(f"the picture is unclear at {listing(unclear)}")
    is_inked = candidate.is_inked & ~is_covered
    has_blocks = len({symbol_of(colors[index]) for index in candidate.main_colors}) > 1
    if is_inked.any() and not (has_blocks or candidate.lines.walls):
        words[len(colors)], indices[is_inked] = INK_NAME, len(colors)
        colors.append(WHITE)
    elif is_inked.any():
        remarks.append(f"left out what is drawn within {count_of(int(is_inked.sum()), 'cell')}")
    palette, lines = Palette(indices, colors), candidate.lines.walls
    return PicturedMap(palette, ends, placement, meanings, words, lines, remarks)


def _without_marks(candidate: Candidate, ends: Sequence[End]) -> tuple[NDArray[np.intp], Flags]:
    """Each cell's color, with floor where a mark has tinted it, and the cells that marks touch."""
    (indices, colors), main = candidate.palette, candidate.main_colors
    is_covered, hues = np.zeros(indices.shape, bool), set()
    for end in ends:
        is_covered[end.cell] = True
        if end.mark is not None:
            under = candidate.lattice.cells_under(end.mark.box).within(candidate.window)
            is_covered[under.slices] = True
            hues.add(end.mark.hue)
    # A mark's box may touch a wall of its own hue, which has far more cells than lie under marks.
    counts = np.bincount(indices.ravel(), minlength=len(colors))
    is_own = [hue_of(c) in hues and counts[i] <= is_covered.sum() for i, c in enumerate(colors)]
    is_tint = np.array([index not in main or own for index, own in enumerate(is_own)])
    lightest = max(main, key=lambda index: sum(colors[index]), default=0)
    floor = lightest if candidate.floor is None else candidate.floor
    return np.where(is_covered & is_tint[indices], floor, indices), is_covered


def _second_grays(colors: Sequence[Color], meanings: Mapping[Color, str]) -> list[int]:
    dark = [index for index, color in enumerate(colors) if is_dark(code_of(color))]
    light = [index for index in dark if min(colors[index]) > LIGHTEST_SECOND_WALL]
    return [index for index in light if colors[index] not in meanings and len(light) < len(dark)]


def _lattice_in_words(candidate: Candidate, placement: Placement, skew: float) -> str:
    (rows, cols), (x, y) = candidate.window.shape, map(round, placement.corner)
    size = " × ".join(dict.fromkeys(f"{length:.3g}" for length in placement.cell_size))
    degrees = round(abs(math.degrees(skew)), 1)
    turned = f", turned by {degrees}°" if degrees else ""
    return f"{rows} rows and {cols} columns of {size} pixels from x {x}, y {y}{turned}"


# From colors to a board


def _read_cells(pictured: PicturedMap, names: ColorNames, options: ReadOptions) -> DrawnMap:
    sheet, colors = _sheet_of(pictured), pictured.palette.colors
    extent = sheet.window
    window = extent if options.range is None else read_range(options.range, extent).within(extent)
    given = names.for_sheet(colors, (end.mark.hue for end in pictured.ends if end.mark))
    usual, remarks = _roles_of_words(pictured.ends, names), list(pictured.remarks)
    # The layout's two meanings hang together, so the user's word on either replaces both.
    if not any(map(names.names, pictured.meanings)):
        usual |= {symbol_of(color): meaning for color, meaning in pictured.meanings.items()}
    if (
        _is_robots_map(colors)
        and UNEXPLORED not in pictured.meanings
        and not names.names(UNEXPLORED)
    ):
        usual[code_of(UNEXPLORED)] = "wall"
        remarks.append(f"{code_of(UNEXPLORED)} is the gray of unexplored ground in robots' maps")
    source = SheetSource(sheet.cut(window), extent, is_cropped=True, is_picture=True)
    return read_map(source, replace(options, legend=usual | given)).with_remarks(*remarks)


def _sheet_of(pictured: PicturedMap) -> Sheet:
    entries = [Entry(fill="" if is_white(c) else code_of(c)) for c in pictured.palette.colors]
    for index, word in pictured.words.items():
        entries[index] = Entry(word)
    cells = pictured.palette.indices.astype(np.int32)
    for end in pictured.ends:
        cells[end.cell] = len(entries)
        entries.append(Entry(end.word))
    return Sheet.of_entries(entries, cells, Cell(0, 0))._replace(borders=pictured.lines)


def _roles_of_words(ends: Sequence[End], names: ColorNames) -> dict[str, str]:
    """A legend for the hues of the ends, but for those that the user has named."""
    known = (end for end in ends if end.role not in ("", end.word))
    return {end.word: end.role for end in known if end.word not in names.hues}


def _is_robots_map(colors: Sequence[Color]) -> bool:
    has_dark = any(is_dark(code_of(color)) for color in colors)
    return UNEXPLORED in colors and has_dark and any(map(is_white, colors))
