"""The colors, lines and ends of the cells that were found in a screenshot or a scan."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.board.colors import code_of
from tilewright.errors import InputError, Option, count_of, listing
from tilewright.grid import Flags, a1_name
from tilewright.io.drawn.sheet import is_dark
from tilewright.io.format import ReadOptions
from tilewright.io.pictures.candidate import Candidate
from tilewright.io.pictures.color_names import ColorNames, dark_floor_question, symbol_of
from tilewright.io.pictures.colors import Palette, as_meant
from tilewright.io.pictures.detection import find_map, lattice_not_found
from tilewright.io.pictures.ends import ends_on_lattice
from tilewright.io.pictures.evidence import is_refuted_by
from tilewright.io.pictures.labels import shape_of_label
from tilewright.io.pictures.marks import hue_of
from tilewright.io.pictures.pictured import PicturedMap
from tilewright.io.pictures.roles import End
from tilewright.io.pictures.wall_color import darkest_first, may_have_dark_floor
from tilewright.scene.palette import WHITE, Color
from tilewright.scene.source_art import Placement

# What a legend calls the cells that have a letter or a symbol, where nothing else could be wall.
INK_NAME = "ink"
# Beside black walls, a gray that is lighter than this is as likely to be mud.
LIGHTEST_SECOND_WALL = 128


def cells_on_lattice(image: Image.Image, names: ColorNames, options: ReadOptions) -> PicturedMap:
    if options.layout not in (None, "square"):
        raise InputError(
            "Only a lattice of squares is found in a picture: leave out ", Option("layout"), "."
        )
    stated = None if options.cells == "auto" else options.cells
    found = find_map(image, stated)
    candidate, placement = found.candidate.with_own_colors(), found.placement(image)
    ends = ends_on_lattice(found.image, candidate, names)
    if not stated and any(is_refuted_by(candidate, end.mark) for end in ends if end.mark):
        raise lattice_not_found()
    indices, is_covered = _without_marks(candidate, ends)
    colors = as_meant(candidate.palette.colors, list(names.codes))
    if may_have_dark_floor(candidate):
        dark, light = (colors[index] for index in darkest_first(candidate))
        if is_dark(code_of(dark)) and not (names.names(dark) or names.names(light)):
            raise dark_floor_question(dark, light)
    roles = (candidate.wall, "wall"), (candidate.floor, "floor")
    meanings = {colors[index]: meaning for index, meaning in roles if index is not None}
    asked = [*_second_grays(colors, meanings), *_lined_darks(candidate, colors)]
    words = {index: code_of(colors[index]) for index in asked}
    remarks = [_lattice_in_words(candidate, placement, found.skew)]
    if unclear := [a1_name(*cell) for cell in np.argwhere(candidate.is_split & ~is_covered)]:
        remarks.append(f"the picture is unclear at {listing(unclear)}")
    is_inked = candidate.is_inked & ~is_covered
    has_blocks = len({symbol_of(colors[index]) for index in candidate.main_colors}) > 1
    if is_inked.any() and not (has_blocks or candidate.lines.walls):
        words[len(colors)], indices[is_inked] = INK_NAME, len(colors)
        colors.append(WHITE)
    elif not (has_blocks or candidate.lines.walls or candidate.lines.has_grid or stated):
        raise lattice_not_found()  # the marks were all that was found
    elif is_inked.any():
        remarks.append(f"left out what is drawn within {count_of(int(is_inked.sum()), 'cell')}")
    return PicturedMap(
        Palette(indices, colors),
        ends,
        placement,
        meanings,
        words,
        candidate.lines,
        remarks,
        has_outer_wall=candidate.is_closed,
        label_at=partial(shape_of_label, found.image, candidate, mark=None),
    )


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


def _lined_darks(candidate: Candidate, colors: Sequence[Color]) -> list[int]:
    """Dark colors among whose cells a maze's walls run, so that they are hardly wall themselves."""
    if candidate.lines.walls is None:
        return []
    (across, down), indices = candidate.lines.walls, candidate.palette.indices
    level = indices[1:][(across[1:-1] > 0) & (indices[1:] == indices[:-1])]
    upright = indices[:, 1:][(down[:, 1:-1] > 0) & (indices[:, 1:] == indices[:, :-1])]
    lined = set(np.union1d(level, upright).tolist()) - {candidate.floor}
    return [index for index in lined if is_dark(code_of(colors[index]))]


def _lattice_in_words(candidate: Candidate, placement: Placement, skew: float) -> str:
    (rows, cols), (x, y) = candidate.window.shape, map(round, placement.corner)
    size = " × ".join(dict.fromkeys(f"{length:.3g}" for length in placement.cell_size))
    degrees = round(abs(math.degrees(skew)), 1)
    turned = f", turned by {degrees}°" if degrees else ""
    return f"{rows} rows and {cols} columns of {size} pixels from x {x}, y {y}{turned}"
