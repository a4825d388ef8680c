"""Reads a picture with a cell for each pixel, and notices if it is a screenshot of larger ones."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from tilewright.board.colors import code_of
from tilewright.errors import InputError, Message, Option
from tilewright.grid import Window
from tilewright.io.drawn.geometry import FOUR_WAY, rim_sides
from tilewright.io.drawn.pipeline import DrawnMap
from tilewright.io.drawn.sheet import is_dark, range_option
from tilewright.io.format import ReadOptions
from tilewright.io.pictures.color_names import ColorNames, dark_floor_question
from tilewright.io.pictures.colors import (
    Palette,
    as_meant,
    drawn_colors,
    is_white,
    sharp_palette,
    soft_palette,
    without_pale_grays,
)
from tilewright.io.pictures.detection import find_map
from tilewright.io.pictures.ends import ends_among_pixels
from tilewright.io.pictures.grid_lines import close_grid_lines
from tilewright.io.pictures.marks import Mark, hue_of
from tilewright.io.pictures.pictured import PicturedMap, read_cells
from tilewright.io.pictures.roles import End
from tilewright.routing import Router
from tilewright.scene.palette import Color

AUTO = Option("cells", "auto")
# A picture with fewer pixels than this on a side was most likely drawn with one to a cell.
SCREENSHOT_SIDE = 100
# A color with more chroma than this is seldom a floor.
STRONG_CHROMA = 128
# Pixels around a mark that may have its color, from blur or shrinking.
MARK_FRINGE = 3


def read_pixels(image: Image.Image, names: ColorNames, options: ReadOptions) -> DrawnMap:
    is_unstated = options.cells is None and options.range is None
    may_be_screenshot = is_unstated and min(image.size) >= SCREENSHOT_SIDE
    try:
        pictured = _cells_of_pixels(image, names)
        drawn = read_cells(pictured, names, options)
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


def _cells_of_pixels(image: Image.Image, names: ColorNames) -> PicturedMap:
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
        raise dark_floor_question(min(others, key=sum), paper)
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
