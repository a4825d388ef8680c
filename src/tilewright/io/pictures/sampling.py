"""What a picture shows on a lattice: the color of each cell, and the line on each side of it."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.grid import Flags, Window
from tilewright.io.pictures.lattice import Axis, Lattice

Floats = NDArray[np.float32]

# A cell is sampled in 3 × 3 patches, which cover this share of what its lines leave of it.
PATCHES, SAMPLED_SHARE = 3, 0.6
# A cell is split if its corners differ by this share of the picture's contrast.
SPLIT_SHARE = 0.5
LEAST_CONTRAST = 48
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
# Something colored is drawn in a cell if its patches differ this much in chroma.
TINT = 12
# A line darkens its paper by more than this share. Less is noise.
FAINTEST_LINE = 0.06
# On darker paper than this, noise would pass for lines.
DARKEST_PAPER = 160


class Lines(NamedTuple):
    """A value above each cell, and one to its left, with one more at the end."""

    across: Floats
    down: Floats

    def cut(self, window: Window) -> "Lines":
        top, left, bottom, right = window
        return Lines(
            self.across[top : bottom + 1, left:right], self.down[top:bottom, left : right + 1]
        )


class Sampler:
    """Running sums down and across a picture, which give the mean of any strip at once."""

    def __init__(self, image: Image.Image) -> None:
        turned = image.transpose(Image.Transpose.TRANSPOSE)
        self.box = Window(0, 0, image.height, image.width)
        self.down, self.across = (_running_sums(np.asarray(each)) for each in (image, turned))


def _running_sums(pixels: NDArray[np.uint8]) -> NDArray[np.int32]:
    sums = np.zeros((len(pixels) + 1, *pixels.shape[1:]), np.int32)
    for row, values in enumerate(pixels):  # several times quicker than cumsum down the rows
        np.add(sums[row], values, out=sums[row + 1], casting="unsafe")
    return sums


class Samples:
    """The cells of a lattice from its first, and one more all around for the outer lines."""

    def __init__(self, sampler: Sampler, lattice: Lattice, shape: tuple[int, int]) -> None:
        self._sampler = sampler
        self._rows, self._cols = (
            _patch_spans(axis, count, length)
            for axis, count, length in zip(lattice, shape, sampler.box.shape, strict=True)
        )
        self._strips = _means(sampler.down, self._rows)
        by_column = _means(_running_sums(self._strips.swapaxes(0, 1).round()), self._cols)
        self._patches = by_column.swapaxes(0, 1)
        inner = self._patches[PATCHES:-PATCHES, PATCHES:-PATCHES]
        self._nine = np.stack(
            [inner[row::PATCHES, col::PATCHES] for row in range(PATCHES) for col in range(PATCHES)]
        )
        # A dot or a letter covers few of a cell's patches, and leaves their median alone.
        self.colors: Floats = _median([_median(list(row)) for row in np.split(self._nine, PATCHES)])

    def contrast(self, cells: Window) -> float:
        """From the darkest to the lightest in a window, be that in cells or in lines."""
        rows = slice(PATCHES * (cells.top + 1), PATCHES * (cells.bottom + 1))
        left, right = (
            self._cols[0, PATCHES * (cells.left + 1)],
            self._cols[1, PATCHES * cells.right],
        )
        part = self._strips[rows, left : right + 1].reshape(-1, 3)
        darkest, lightest = np.percentile(part[:: 1 + len(part) // 50_000], (0.5, 99.5), axis=0)
        return max(float((lightest - darkest).max()), LEAST_CONTRAST)

    def split_cells(self, contrast: float) -> Flags:
        """Those that an edge runs through. A dot or a letter keeps away from the corners."""
        corners = self._nine[[0, PATCHES - 1, -PATCHES, -1]] @ LUMA
        return np.asarray(np.ptp(corners, axis=0) > SPLIT_SHARE * contrast)

    def are_tinted(self, cells: Flags) -> Flags:
        """For each of these cells, whether something colored is drawn in it."""
        return np.asarray(np.ptp(np.ptp(self._nine[:, cells], axis=-1), axis=0) > TINT)

    def lines(self, *, are_light: bool) -> Lines:
        """The ink in each line, as the width in pixels of a black one. Blur does not change it."""
        columns = _means(self._sampler.across, self._cols)
        return Lines(
            _ink_between(columns, self._patches.swapaxes(0, 1), self._rows, are_light).T,
            _ink_between(self._strips, self._patches, self._cols, are_light),
        )


def _patch_spans(axis: Axis, count: int, length: int) -> NDArray[np.intp]:
    """The first pixel of each patch, and that after its last. None is empty or off the picture."""
    width = SAMPLED_SHARE * (1 - axis.thickness) / PATCHES
    offsets = 0.5 + width * (np.arange(PATCHES) - PATCHES // 2)
    middles = (np.arange(-1, count + 1)[:, None] + offsets).ravel()
    half = max(width * axis.pitch / 2, 0.5)
    first, last = (np.floor(axis.place(middles) + side * half + 0.5) for side in (-1, 1))
    first = np.clip(first, 0, length - 1)
    return np.stack([first, np.clip(last, first + 1, length)]).astype(np.intp)


def _means(sums: NDArray[np.int32], spans: NDArray[np.intp]) -> Floats:
    first, last = spans
    sizes = (last - first).astype(np.float32)[:, None, None]
    return np.asarray((sums[last] - sums[first]).astype(np.float32) / sizes)


def _median(three: list[Floats]) -> Floats:
    first, second, third = three
    return np.maximum(np.minimum(first, second), np.minimum(np.maximum(first, second), third))


def _brightnesses(colors: Floats) -> Floats:
    """Luma, which JPEG keeps best, and the brightest channel, in which a red cell is paper."""
    red, green, blue = np.moveaxis(colors, -1, 0)
    return np.stack([colors @ LUMA, np.maximum(np.maximum(red, green), blue)])


def _ink_between(
    strips: Floats, patches: Floats, spans: NDArray[np.intp], are_light: bool
) -> Floats:
    """Along each strip, the valley between two cells: what would hold water, if dark were low.

    The step from one cell's color to another's is no valley, and nor is the rim of a dot.
    """
    strips, patches = strips[PATCHES:-PATCHES], patches[PATCHES:-PATCHES]
    before, after = patches[:, PATCHES - 1 : -1 : PATCHES], patches[:, PATCHES::PATCHES]
    starts, stops = spans[1, PATCHES - 1 : -1 : PATCHES].copy(), spans[0, PATCHES::PATCHES].copy()
    length = strips.shape[1]
    pixels = [before]
    # An outer wall at the very edge of the picture has paper on one side only.
    if starts[0] <= 1:
        pixels[0], starts[0] = np.concatenate([after[:, :1], before[:, 1:]], axis=1), 0
    if stops[-1] >= length - 1:
        after, stops[-1] = np.concatenate([after[:, :-1], before[:, -1:]], axis=1), length
    for offset in range((stops - starts).max()):
        found = strips[:, np.minimum(starts + offset, length - 1)]
        pixels.append(np.where((starts + offset < stops)[:, None], found, after))
    pixels = [_brightnesses(255 - each if are_light else each) for each in (*pixels, after)]
    from_left = accumulate(pixels, np.maximum)
    from_right = list(accumulate(reversed(pixels), np.maximum))[::-1]
    ink = np.zeros_like(pixels[0])
    for pixel, left, right in zip(pixels, from_left, from_right, strict=True):
        paper = np.minimum(left, right)
        ink += np.maximum((paper - pixel) / np.maximum(paper, DARKEST_PAPER) - FAINTEST_LINE, 0)
    strongest = np.maximum(*ink)
    # An arrow or a drawn route crosses one of a side's strips, and a wall runs along them all.
    return _median([strongest[strip::PATCHES] for strip in range(PATCHES)])
