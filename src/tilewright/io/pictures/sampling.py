"""What a picture shows on a lattice: the color of each cell, and the pixels across each side."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.board.colors import LUMA
from tilewright.grid import Flags, Window
from tilewright.io.pictures.lattice import Axis, Lattice
from tilewright.scene.palette import Color

Floats = NDArray[np.float32]

# A cell is sampled in this many patches each way.
PATCHES = 3
# They cover this share of what the cell's lines leave of it, and so keep clear of blur.
SAMPLED_SHARE = 0.6
# A cell is split if its corners differ by this share of the picture's contrast.
SPLIT_SHARE = 0.5
# A stripe of wall gives a patch this share, and a thin line less.
STRIPE_SHARE = 0.75
# With less contrast than this, noise would split cells.
LEAST_CONTRAST = 48
PIXELS_FOR_CONTRAST = 100_000
# Something colored is drawn in a cell if its patches differ this much in chroma.
TINT = 12


class Lines(NamedTuple):
    """A value above each cell, and one to its left, with one more at the end."""

    across: NDArray[Any]
    down: NDArray[Any]

    def cut(self, window: Window) -> "Lines":
        top, left, bottom, right = window
        return Lines(
            self.across[top : bottom + 1, left:right], self.down[top:bottom, left : right + 1]
        )


class Profiles(NamedTuple):
    """The pixels from the middle of each cell to that of the next, across one axis's lines.

    `pixels` go by step, strip, lane of cells, line and channel. `offsets` go by step and line, and
    say how far each pixel lies beyond the middle of its line.
    """

    pixels: Floats
    offsets: Floats

    def of(self, sides: Flags, most: int | None = None) -> "Profiles":
        """Those of some sides, or of an even sample of them, with one axis for lanes and lines."""
        lanes, lines = np.nonzero(sides)
        chosen = np.s_[:: 1 + len(lines) // most if most else 1]
        return Profiles(
            self.pixels[:, :, lanes[chosen], lines[chosen]], self.offsets[:, lines[chosen]]
        )


class Samples:
    """The cells of a lattice from its first, and one more all around for the outer lines."""

    def __init__(self, image: Image.Image, lattice: Lattice, shape: tuple[int, int]) -> None:
        rows, cols = (
            _patch_spans(axis, count, length)
            for axis, count, length in zip(lattice, shape, image.size[::-1], strict=True)
        )
        top, left, bottom, right = map(int, (rows[0, 0], cols[0, 0], rows[1, -1], cols[1, -1]))
        self._image = image.crop((left, top, right, bottom))
        self._rows, self._cols = rows - top, cols - left
        self._axes = [
            axis._replace(first=axis.first - start)
            for axis, start in zip(lattice, (top, left), strict=True)
        ]
        # At these edges of the picture there is no room for a cell beyond the outer line.
        self._is_cut = [
            (spans[1, PATCHES - 1] <= 1, spans[0, -PATCHES] >= length - 1)
            for spans, length in ((rows, image.height), (cols, image.width))
        ]
        self._strips = _means(np.asarray(self._image), self._rows)
        turned = np.ascontiguousarray(self._strips.swapaxes(0, 1))
        self._patches = _means(turned, self._cols).swapaxes(0, 1)
        inner = self._patches[PATCHES:-PATCHES, PATCHES:-PATCHES]
        self._nine = np.stack(
            [inner[row::PATCHES, col::PATCHES] for row in range(PATCHES) for col in range(PATCHES)]
        )
        # A dot or a letter covers few of a cell's patches, and leaves their median alone.
        self.colors: Floats = median_of_three(map(median_of_three, np.split(self._nine, PATCHES)))

    def contrast(self, cells: Window) -> float:
        """From the darkest to the lightest in a window, be that in cells or in lines."""
        top, left, bottom, right = (PATCHES * (edge + 1) for edge in cells)
        part = self._strips[top:bottom, self._cols[0, left] : self._cols[1, right - 1]]
        stride = 1 + math.isqrt(part.size // PIXELS_FOR_CONTRAST)
        darkest, lightest = np.percentile(part[::stride, ::stride], (0.5, 99.5), axis=(0, 1))
        return max(float((lightest - darkest).max()), LEAST_CONTRAST)

    def split_cells(self, contrast: float) -> Flags:
        """Those that an edge runs through. A dot or a letter keeps away from the corners."""
        corners = self._nine[[0, PATCHES - 1, -PATCHES, -1]] @ LUMA
        return np.asarray(np.ptp(corners, axis=0) > SPLIT_SHARE * contrast)

    def striped_cells(self, contrast: float) -> Flags:
        """Those in which some patch has quite another color, as no thin line could give it."""
        return np.asarray(np.ptp(self._nine @ LUMA, axis=0) > STRIPE_SHARE * contrast)

    def are_tinted(self, cells: Flags) -> Flags:
        """For each of these cells, whether something colored is drawn in it."""
        return np.asarray(np.ptp(np.ptp(self._nine[:, cells], axis=-1), axis=0) > TINT)

    def profiles(self, paper: Color) -> list[Profiles]:
        """Those across the level lines, with a lane for each column, and then the upright ones."""
        turned = np.asarray(self._image.transpose(Image.Transpose.TRANSPOSE))
        strips = _means(turned, self._cols), self._strips
        patches, spans = (self._patches.swapaxes(0, 1), self._patches), (self._rows, self._cols)
        return [
            _profiles(*each, paper)
            for each in zip(strips, patches, spans, self._axes, self._is_cut, strict=True)
        ]


def sides_between(cells: Flags, *, outside: bool) -> list[Flags]:
    """Those with such a cell on both sides, by lane and line as in `Samples.profiles`."""
    padded = np.pad(cells, 1, constant_values=outside)
    return [each[1:-1, :-1] & each[1:-1, 1:] for each in (padded.T, padded)]


def _patch_spans(axis: Axis, count: int, length: int) -> NDArray[np.intp]:
    """The first pixel of each patch, and that after its last. None is empty or off the picture."""
    width = SAMPLED_SHARE * (1 - axis.thickness) / PATCHES
    offsets = 0.5 + width * (np.arange(PATCHES) - PATCHES // 2)
    middles = (np.arange(-1, count + 1)[:, None] + offsets).ravel()
    half = max(width * axis.pitch / 2, 0.5)
    first, last = (np.floor(axis.place(middles) + side * half + 0.5) for side in (-1, 1))
    first = np.clip(first, 0, length - 1)
    return np.stack([first, np.clip(last, first + 1, length)]).astype(np.intp)


def _means(rows: NDArray[Any], spans: NDArray[np.intp]) -> Floats:
    """The mean of each span of rows. Spans differ in length by little."""
    first, last = spans
    sums: Floats = rows[first].astype(np.float32)
    for offset in range(1, (last - first).max()):
        is_long = first + offset < last
        sums[np.s_[:] if is_long.all() else is_long] += rows[first[is_long] + offset]
    sums /= (last - first).astype(np.float32)[:, None, None]
    return sums


def median_of_three(three: Iterable[Floats]) -> Floats:
    first, second, third = three
    return np.maximum(np.minimum(first, second), np.minimum(np.maximum(first, second), third))


def _profiles(
    strips: Floats,
    patches: Floats,
    spans: NDArray[np.intp],
    axis: Axis,
    is_cut: tuple[bool, bool],
    paper: Color,
) -> Profiles:
    strips, patches = strips[PATCHES:-PATCHES], patches[PATCHES:-PATCHES]
    before, after = patches[:, PATCHES - 1 : -1 : PATCHES], patches[:, PATCHES::PATCHES]
    starts, stops = spans[1, PATCHES - 1 : -1 : PATCHES].copy(), spans[0, PATCHES::PATCHES].copy()
    length = strips.shape[1]
    # An outer wall may lie at the very edge of the picture. Beyond that is taken to be paper.
    before, after = before.copy(), after.copy()
    if is_cut[0]:
        before[:, 0], starts[0] = paper, 0
    if is_cut[1]:
        after[:, -1], stops[-1] = paper, length
    pixels = [before]
    for offset in range((stops - starts).max()):
        found = strips[:, np.minimum(starts + offset, length - 1)]
        pixels.append(np.where((starts + offset < stops)[:, None], found, after))
    by_lane = np.stack([*pixels, after]).reshape(len(pixels) + 1, -1, PATCHES, *after.shape[1:])
    offsets = np.arange(len(by_lane))[:, None] - 0.5 + starts - axis.place(np.arange(len(starts)))
    return Profiles(by_lane.swapaxes(1, 2), offsets.astype(np.float32))
