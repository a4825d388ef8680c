"""What an end looks like: its ink is cut out of the picture, and matched with templates."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.grid import Cell, Flags, Window
from tilewright.io.drawn.geometry import bounding_box
from tilewright.io.pictures.candidate import Candidate
from tilewright.io.pictures.edges import box_around, connected_groups
from tilewright.io.pictures.marks import Mark
from tilewright.io.pictures.sampling import LUMA
from tilewright.io.pictures.templates import PLAIN, UNKNOWN, Ink, best_match

Indices = NDArray[np.intp]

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
# Ink within this many cells of an end is surely its label, if it is at most that many long.
NEAR_CELLS, SHORT_CELLS = 1.5, 4
# Any label lies within this share of the map's side from its end, and is at most that share long.
FARTHEST_LABEL, LONGEST_LABEL = 0.15, 0.6
# Its letters are at most this many pixels apart, or that share of the map's side.
LETTER_GAP, LETTER_GAP_SHARE = 6, 0.015
# Ink with less than this share of the walls' contrast is the paper's grid.
GRID_SHARE = 0.35
CAPTION = "caption"


def shape_of_mark(image: Image.Image, mark: Mark, box: Window) -> str:
    """`box` is the map's. A letter on a colored ground counts for more than that ground's shape."""
    if max(mark.box.shape) < SHORTEST:
        return PLAIN
    place = _place_in(box, *mark.middle)
    is_ground = len(mark.ys) > GROUND_SHARE * mark.box.area
    if is_ground and (letter := _letter_on(image, mark, place)) not in (PLAIN, UNKNOWN):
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
    ink = np.abs((_pixels_in(image, mark.box) - np.array(mark.color, np.float32)) @ LUMA)
    return _shape_of_ink(ink * is_surrounded, place)


def drawing_box(image: Image.Image, marks: Sequence[Mark]) -> Window:
    """What is drawn besides the marks, without the margin around it."""
    lightness = _lightness_in(image, whole := _box_of(image))
    is_ink = np.abs(lightness - _median_of_rim(lightness)) > LEAST_CONTRAST
    for mark in marks:
        is_ink[mark.box.grown(2 * FRINGE).within(whole).slices] = False
    return bounding_box(is_ink) or whole


def shape_in_cell(image: Image.Image, candidate: Candidate, cell: Cell) -> str:
    box = candidate.lattice.box_of(Window(*cell, cell.row + 1, cell.col + 1))
    place = _place_in(candidate.box, *_middle_of(box))
    inner = box.grown(-_half_a_line(candidate) - 1)
    if min(inner.shape) < SHORTEST:
        return UNKNOWN
    lightness = _lightness_in(image, inner)
    return _shape_of_ink(_without_lines(np.abs(lightness - _median_of_rim(lightness))), place)


def shape_of_label(image: Image.Image, candidate: Candidate, end: Cell, mark: Mark | None) -> str:
    """That of the nearest ink outside the map, besides the end's own mark. PLAIN if there is none.

    A line of text is a CAPTION, and so is unreadable ink that is long or far off.
    """
    cell = candidate.lattice.box_of(Window(*end, end.row + 1, end.col + 1))
    own = cell.joined(mark.box) if mark else cell
    side, pitch = max(candidate.box.shape), max(cell.shape)
    longest, farthest = LONGEST_LABEL * side, max(NEAR_CELLS * pitch, FARTHEST_LABEL * side)
    gap = max(LETTER_GAP, round(LETTER_GAP_SHARE * side))
    around = own.grown(math.ceil(farthest + longest + gap)).within(_box_of(image))
    is_outside = np.ones(around.shape, bool)
    for box in (candidate.box.grown(_half_a_line(candidate)), *([mark.box] if mark else [])):
        is_outside[box.grown(FRINGE).within(around).moved(-around.top, -around.left).slices] = False
    if not is_outside.any():
        return PLAIN
    lightness = _lightness_in(image, around)
    ink = np.abs(lightness - np.median(lightness[::2, ::2][is_outside[::2, ::2]]))
    is_ink = is_outside & (ink > max(LEAST_CONTRAST, GRID_SHARE * ink.max()))
    ys, xs = np.nonzero(is_ink)
    # A frame goes first, so that it does not take a label beside it along.
    for within in (1, gap):
        ys, xs, groups = _short_groups(ys, xs, within, longest)
    top, left, bottom, right = own.moved(-around.top, -around.left)
    distances = np.hypot(ys - ys.clip(top, bottom), xs - xs.clip(left, right))
    if not (distances <= farthest).any():
        return PLAIN
    is_label = groups == groups[distances.argmin()]
    label = box_around(ys[is_label], xs[is_label])
    if max(label.shape) < SHORTEST:
        return PLAIN
    if _length_of_line(is_ink, label) > max(SHORT_CELLS * pitch, longest):
        return CAPTION
    place = _place_in(candidate.box, *_middle_of(label.moved(around.top, around.left)))
    cut = label.grown(FRINGE).within(Window(0, 0, *around.shape)).slices
    shape = best_match(ink[cut] * is_outside[cut], place)
    is_near = distances.min() <= NEAR_CELLS * pitch and max(label.shape) <= SHORT_CELLS * pitch
    return CAPTION if shape == UNKNOWN and not is_near else shape


def _length_of_line(is_ink: Flags, word: Window) -> int:
    """That of the text that a word is part of. A space is narrower than the word is high."""
    xs = np.flatnonzero(is_ink[word.top : word.bottom].any(axis=0))
    lines = np.split(xs, np.flatnonzero(np.diff(xs) > word.shape[0]) + 1)
    return next(int(np.ptp(line)) for line in lines if word.left in line)


def _short_groups(ys: Indices, xs: Indices, gap: int, longest: float) -> tuple[Indices, ...]:
    """The pixels whose group is no longer than that, and the number of each one's group."""
    groups = connected_groups(ys, xs, gap).astype(np.intp) if len(ys) else ys
    is_short = np.ones(len(ys), bool)
    for places in (ys, xs):
        first, last = np.full((2, groups.max(initial=0) + 1), [[math.inf], [0]])
        np.minimum.at(first, groups, places)
        np.maximum.at(last, groups, places)
        is_short &= (last - first)[groups] <= longest
    return ys[is_short], xs[is_short], groups[is_short]


def _shape_of_ink(ink: Ink, place: NDArray[np.float64]) -> str:
    return best_match(ink, place) if ink.max() >= LEAST_CONTRAST else UNKNOWN


def _median_of_rim(plane: Ink) -> int:
    return int(np.median(np.concatenate([plane[0], plane[-1], plane[:, 0], plane[:, -1]])))


def _without_lines(ink: Ink) -> Ink:
    """Ink that runs from side to side is a frame or a wall's blur."""
    return np.asarray(ink - np.maximum(ink.min(0, keepdims=True), ink.min(1, keepdims=True)))


def _pixels_in(image: Image.Image, box: Window) -> Ink:
    return np.asarray(_cropped(image, box), np.float32)


def _lightness_in(image: Image.Image, box: Window) -> Ink:
    return np.asarray(_cropped(image, box).convert("L"), np.float32)


def _cropped(image: Image.Image, box: Window) -> Image.Image:
    top, left, bottom, right = box.within(_box_of(image))
    return image.crop((left, top, right, bottom))


def _box_of(image: Image.Image) -> Window:
    return Window(0, 0, image.height, image.width)


def _half_a_line(candidate: Candidate) -> int:
    return math.ceil(max(axis.thickness * axis.pitch for axis in candidate.lattice) / 2)


def _middle_of(box: Window) -> tuple[float, float]:
    return (box.top + box.bottom) / 2, (box.left + box.right) / 2


def _place_in(box: Window, y: float, x: float) -> NDArray[np.float64]:
    return np.asarray(2 * np.subtract((y, x), _middle_of(box)) / box.shape)
