"""The arrow, letter or word that stands outside a map beside one of its ends."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from tilewright.grid import Cell, Flags, Window
from tilewright.io.pictures.candidate import Candidate
from tilewright.io.pictures.edges import box_around, connected_groups, image_box
from tilewright.io.pictures.marks import Mark
from tilewright.io.pictures.shapes import (
    FRINGE,
    LEAST_CONTRAST,
    SHORTEST,
    half_a_line,
    lightness_in,
    middle_of,
    place_in,
)
from tilewright.io.pictures.templates import PLAIN, UNKNOWN, WORDS, Ink, best_match

# The shape of text that may have nothing to do with the end beside it.
CAPTION = "caption"
# Only an end in so many of the outermost rows or columns has a label.
RIM_CELLS = 2
# Unreadable ink is a label if it is within NEAR_CELLS of an end, and is either centered on that end
# or at most SHORT_CELLS long.
NEAR_CELLS, SHORT_CELLS = 1.5, 4
# A label is believed up to this many cells from its end, or that share of the map's side.
FARTHEST_CELLS, FARTHEST_SHARE = 2.5, 0.15
# Up to this many times as far, it is asked about.
DOUBTFUL_REACH = 4
# A stroke longer than this share of that side is a frame, and text as long is a sentence.
LONGEST_SHARE = 0.6
# A word's letters are at most this many pixels apart, or that share of the map's side.
LETTER_GAP, LETTER_GAP_SHARE = 6, 0.015
# Ink with less than this share of the darkest ink's contrast may be the paper's grid.
GRID_SHARE = 0.35


class _Surroundings(NamedTuple):
    """A part of the picture around an `end`. Its `ink` is 0 within the `map`, and on a mark."""

    ink: Ink
    end: Window
    map: Window
    pitch: int


def shape_of_label(image: Image.Image, candidate: Candidate, end: Cell, mark: Mark | None) -> str:
    """The shape of the nearest ink outside the map, or PLAIN if there is none."""
    cells = Window(*end, end.row + 1, end.col + 1)
    if candidate.window.grown(-RIM_CELLS).covers(cells):
        return PLAIN
    cell = candidate.lattice.box_of(cells)
    own, pitch = cell.joined(mark.box) if mark else cell, max(cell.shape)
    side = max(candidate.box.shape)
    farthest = max(FARTHEST_CELLS * pitch, FARTHEST_SHARE * side)
    reach = max(farthest + LONGEST_SHARE * side, DOUBTFUL_REACH * farthest)
    around = own.grown(math.ceil(reach)).within(image_box(image))
    origin, is_outside = (-around.top, -around.left), np.ones(around.shape, bool)
    for box in (candidate.box.grown(half_a_line(candidate)), *([mark.box] if mark else [])):
        is_outside[box.grown(FRINGE).within(around).moved(*origin).slices] = False
    if not is_outside.any():
        return PLAIN
    lightness = lightness_in(image, around)
    ink = np.abs(lightness - np.median(lightness[is_outside]))
    near = _Surroundings(ink * is_outside, own.moved(*origin), candidate.box.moved(*origin), pitch)
    within_reach = near.end.grown(math.ceil(farthest))
    darkest = near.ink[within_reach.within(Window(0, 0, *around.shape)).slices].max()
    shape, distance = _nearest_label(near, max(LEAST_CONTRAST, GRID_SHARE * darkest))
    if distance > farthest:
        # It may belong to something else on the page, but to ignore it could swap the ends.
        return UNKNOWN if shape in WORDS else PLAIN
    # Pale ink counts only if it can be read, as it is more often the remains of a grid.
    return shape if shape in WORDS or darkest > GRID_SHARE * ink.max() else PLAIN


def _nearest_label(near: _Surroundings, least_contrast: float) -> tuple[str, float]:
    """Its shape, and its distance from the end in pixels."""
    side, (top, left, bottom, right) = max(near.map.shape), near.end
    is_ink = _without_frames(near.ink > least_contrast, LONGEST_SHARE * side)
    ys, xs = np.nonzero(is_ink)
    if not len(ys):
        return PLAIN, math.inf
    distances = np.hypot(ys - ys.clip(top, bottom), xs - xs.clip(left, right))
    distance = float(distances.min())
    words = connected_groups(ys, xs, max(LETTER_GAP, round(LETTER_GAP_SHARE * side)))
    is_word = words == words[distances.argmin()]
    word = box_around(ys[is_word], xs[is_word])
    if max(word.shape) < SHORTEST:
        return PLAIN, distance
    line, short = _line_of(word, is_ink), SHORT_CELLS * near.pitch
    if line == word or line.shape[1] <= max(short, LONGEST_SHARE * side):
        ink = near.ink[word.grown(FRINGE).within(Window(0, 0, *is_ink.shape)).slices]
        # The B of "Level B" names no end.
        shape = best_match(ink, place_in(near.map, *middle_of(word)), may_be_letter=line == word)
        if shape != UNKNOWN:
            return shape, distance
    is_centered = abs(middle_of(line)[1] - middle_of(near.end)[1]) <= near.pitch / 2
    is_near = distance <= NEAR_CELLS * near.pitch
    return (UNKNOWN if is_near and (is_centered or max(line.shape) <= short) else CAPTION), distance


def _without_frames(is_ink: Flags, longest: float) -> Flags:
    ys, xs = np.nonzero(is_ink)
    if not len(ys):
        return is_ink
    strokes, is_short = connected_groups(ys, xs, 1), is_ink.copy()
    for places in (ys, xs):
        first, last = np.full((2, strokes.max() + 1), [[math.inf], [0]])
        np.minimum.at(first, strokes, places)
        np.maximum.at(last, strokes, places)
        is_short[ys, xs] &= (last - first)[strokes] <= longest
    return is_short


def _line_of(word: Window, is_ink: Flags) -> Window:
    """The text that a word is part of. A space is narrower than the word is high."""
    xs = np.union1d(
        np.flatnonzero(is_ink[word.top : word.bottom].any(axis=0)), range(word.left, word.right)
    )
    lines = np.split(xs, np.flatnonzero(np.diff(xs) > word.shape[0]) + 1)
    line = next(each for each in lines if word.left in each)
    return word._replace(left=int(line[0]), right=int(line[-1]) + 1)
