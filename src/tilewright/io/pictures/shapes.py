"""What an end looks like: its ink is cut out of the picture, and matched with templates."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.board.colors import LUMA
from tilewright.grid import Cell, Window
from tilewright.io.drawn.geometry import bounding_box
from tilewright.io.pictures.candidate import Candidate
from tilewright.io.pictures.edges import image_box
from tilewright.io.pictures.marks import Mark
from tilewright.io.pictures.templates import PLAIN, UNKNOWN, Ink, best_match

# Ink of fewer pixels than this along its longer side has no shape.
SHORTEST = 5
# Blur and JPEG spread ink by about this many pixels.
FRINGE = 2
# Ink differs from its paper by at least this much in lightness, out of 255.
LEAST_CONTRAST = 40
# A pixel with this share of a mark's chroma may be part of it.
LEAST_TINT = 0.25
# A mark that fills this share of its box may be the ground for a letter.
GROUND_SHARE = 0.5
# At least this share of such a ground's outline is the same upside down.
SYMMETRIC_SHARE = 0.92


def shape_of_mark(image: Image.Image, mark: Mark, box: Window) -> str:
    """`box` is the map's. A letter on a colored ground counts for more than that ground's shape."""
    if max(mark.box.shape) < SHORTEST:
        return PLAIN
    place = place_in(box, *mark.middle)
    if (letter := _letter_on(image, mark, place)) not in (PLAIN, UNKNOWN):
        return letter
    # Blur fades a thin shaft, so it may reach well beyond the pixels that are clearly colored.
    around = mark.box.grown(FRINGE + max(mark.box.shape) // 2)
    pixels, color = _pixels_in(image, around), np.array(mark.color, np.float32)
    paper = np.median(pixels, axis=(0, 1))
    tint = (color - paper) - (color - paper).mean()
    by_chroma = np.maximum((pixels - paper) @ tint / max(tint @ tint, 1), 0)
    shapes = {best_match(by_chroma, place)}
    if shapes != {PLAIN}:  # JPEG keeps lightness sharper than color, but walls have lightness too
        lightness = (pixels - paper) @ LUMA * np.sign((color - paper) @ LUMA)
        shapes.add(best_match(np.maximum(lightness, 0) * (by_chroma > LEAST_TINT), place))
    shapes.discard(UNKNOWN)
    return shapes.pop() if len(shapes) == 1 else UNKNOWN


def _letter_on(image: Image.Image, mark: Mark, place: NDArray[np.float64]) -> str:
    """Only what the mark surrounds counts, as the paper around a disk would look like an X."""
    is_mark = np.zeros(mark.box.shape, bool)
    is_mark[mark.ys - mark.box.top, mark.xs - mark.box.left] = True
    is_surrounded = np.ones_like(is_mark)
    for axis in (0, 1):
        before = is_mark.cumsum(axis) - is_mark
        is_surrounded &= np.minimum(before, is_mark.sum(axis, keepdims=True) - before - 1) >= FRINGE
    # A disk or a square is the same upside down. The holes of a bold B are no letter.
    outline = is_mark | is_surrounded
    if is_mark.mean() < GROUND_SHARE or (outline == outline[::-1, ::-1]).mean() < SYMMETRIC_SHARE:
        return UNKNOWN
    ink = np.abs((_pixels_in(image, mark.box) - np.array(mark.color, np.float32)) @ LUMA)
    return _shape_of_ink(ink * is_surrounded, place)


def drawing_box(image: Image.Image, marks: Sequence[Mark]) -> Window:
    """What is drawn besides the marks, without the margin around it."""
    lightness = lightness_in(image, whole := image_box(image))
    is_ink = np.abs(lightness - _median_of_rim(lightness)) > LEAST_CONTRAST
    for mark in marks:
        is_ink[mark.box.grown(2 * FRINGE).within(whole).slices] = False
    return bounding_box(is_ink) or whole


def shape_in_cell(image: Image.Image, candidate: Candidate, cell: Cell) -> str:
    box = candidate.lattice.box_of(Window(*cell, cell.row + 1, cell.col + 1))
    place = place_in(candidate.box, *middle_of(box))
    inner = box.grown(-half_a_line(candidate) - 1)
    if min(inner.shape) < SHORTEST:
        return UNKNOWN
    lightness = lightness_in(image, inner)
    return _shape_of_ink(_without_lines(np.abs(lightness - _median_of_rim(lightness))), place)


def _shape_of_ink(ink: Ink, place: NDArray[np.float64]) -> str:
    return best_match(ink, place) if ink.max() >= LEAST_CONTRAST else UNKNOWN


def _median_of_rim(plane: Ink) -> int:
    return int(np.median(np.concatenate([plane[0], plane[-1], plane[:, 0], plane[:, -1]])))


def _without_lines(ink: Ink) -> Ink:
    """Ink that runs from side to side is a frame or a wall's blur."""
    return np.asarray(ink - np.maximum(ink.min(0, keepdims=True), ink.min(1, keepdims=True)))


def _pixels_in(image: Image.Image, box: Window) -> Ink:
    return np.asarray(_cropped(image, box), np.float32)


def lightness_in(image: Image.Image, box: Window) -> Ink:
    return np.asarray(_cropped(image, box).convert("L"), np.float32)


def _cropped(image: Image.Image, box: Window) -> Image.Image:
    top, left, bottom, right = box.within(image_box(image))
    return image.crop((left, top, right, bottom))


def half_a_line(candidate: Candidate) -> int:
    return math.ceil(max(axis.line_width for axis in candidate.lattice) / 2)


def middle_of(box: Window) -> tuple[float, float]:
    return (box.top + box.bottom) / 2, (box.left + box.right) / 2


def place_in(box: Window, y: float, x: float) -> NDArray[np.float64]:
    return np.asarray(2 * np.subtract((y, x), middle_of(box)) / box.shape)
