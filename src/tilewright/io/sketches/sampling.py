"""Lays a grid of hexes over a picture."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Grid
from tilewright.io.sketches.raster import Floats, Numbers

# A hex that is narrower than this many pixels is sampled at its center.
FEWEST_PIXELS = 2.5
# Below this many, a path of pixels can skip a hex, and nothing drawn is narrower than one.
FINE_PIXELS = 3


class Sampler:
    """The picture fills the grid's bounding box, but for the points of its outermost hexes.

    Around a seam it spans exactly one turn. A hex is given by its flat index.
    """

    def __init__(self, grid: Grid, shape: tuple[int, ...]) -> None:
        self.grid, self.shape = grid, shape
        self._is_pointy = grid._layout_table.staggers_rows
        spans = [float(grid.rows), float(grid.cols)]
        if not (grid.wraps_cols if self._is_pointy else grid.wraps_rows):
            spans[self._is_pointy] += 0.5
        self._pitches = shape[0] / spans[0], shape[1] / spans[1]
        self.hex_width, self.hex_length = sorted(self._pitches)
        self.is_fine = self.hex_width < FINE_PIXELS

    def centers(self, rows: Numbers, cols: Numbers) -> tuple[Floats, Floats]:
        """As y and x, where a pixel's middle is a whole number."""
        shift = self.grid._shift(rows, cols) / 2
        down, across = (rows, cols + shift) if self._is_pointy else (rows + shift, cols)
        return (down + 0.5) * self._pitches[0] - 0.5, (across + 0.5) * self._pitches[1] - 0.5

    def hexes_at(self, ys: NDArray[Any], xs: NDArray[Any]) -> Numbers:
        """The hexes with the nearest centers."""
        down, across = (ys + 0.5) / self._pitches[0] - 0.5, (xs + 0.5) / self._pitches[1] - 0.5
        order = 1 if self._is_pointy else -1
        over, along = (each.astype(np.float32) for each in (down, across)[::order])
        lanes, length = self.grid.shape[::order]
        wraps = self.grid.wraps_cols if self._is_pointy else self.grid.wraps_rows
        found, distances = [], []
        for offset in (0, 1):
            lane = np.clip(np.floor(over).astype(np.int32) + offset, 0, lanes - 1)
            unshifted = along - self.grid._shift(lane, lane).astype(np.float32) / 2
            place = np.rint(unshifted) if wraps else np.clip(np.rint(unshifted), 0, length - 1)
            distances.append(
                (unshifted - place) ** 2 + 0.75 * (over - lane.astype(np.float32)) ** 2
            )
            row, col = (lane, place.astype(np.int32) % length)[::order]
            found.append(row * self.grid.cols + col)
        return np.asarray(np.where(distances[0] <= distances[1], *found))

    @cached_property
    def owners(self) -> Numbers:
        """Each pixel's hex."""
        return self.hexes_at(*np.indices(self.shape, sparse=True))

    @cached_property
    def _sizes(self) -> Numbers:
        return np.bincount(self.owners.ravel(), minlength=self.grid.window.area)

    @cached_property
    def _centers(self) -> tuple[Floats, Floats]:
        ys, xs = self.centers(*np.indices(self.grid.shape, sparse=True))
        return np.clip(ys, 0, self.shape[0] - 1), np.clip(xs, 0, self.shape[1] - 1)

    def means(self, plane: NDArray[Any]) -> Floats:
        """The mean under each hex. Between the pixels of a small picture it is bilinear."""
        if self.hex_width >= FEWEST_PIXELS:
            if plane.dtype == bool:
                sums = np.bincount(self.owners[plane], minlength=len(self._sizes))
            else:
                sums = np.bincount(self.owners.ravel(), plane.ravel(), len(self._sizes))
            return np.asarray(sums / self._sizes).reshape(self.grid.shape)
        # Every second row or column is shifted, so the centers lie on two rectangular lattices.
        means = np.empty(self.grid.shape)
        for parity in (0, 1):
            lanes = slice(parity, None, 2)
            part = (lanes, slice(None)) if self._is_pointy else (slice(None), lanes)
            ys, xs = (np.broadcast_to(each, means.shape)[part] for each in self._centers)
            if ys.size:
                means[part] = _between(_between(plane, ys[:, 0]).T, xs[0]).T
        return means


def _between(plane: NDArray[Any], ys: Floats) -> Floats:
    above = ys.astype(np.intp)
    below, part = np.minimum(above + 1, len(plane) - 1), (ys - above)[:, None]
    return np.asarray(plane[above] * (1 - part) + plane[below] * part)
