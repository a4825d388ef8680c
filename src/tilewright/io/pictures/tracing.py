"""The cells and walls that a picture shows on one lattice."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.grid import Cell, Flags, Window
from tilewright.io.drawn.geometry import runs_of
from tilewright.io.pictures.colors import Palette, cluster
from tilewright.io.pictures.edges import EdgeMap, Edges
from tilewright.io.pictures.lattice import FEWEST_CELLS, SMALLEST_LINED, Axis, Lattice
from tilewright.io.pictures.sampling import SAMPLED_SHARE, Samples
from tilewright.io.pictures.thin_walls import ThinWalls, find_thin_walls

MAX_CELLS_TRACED = 2**21
MAX_CELL_COLORS = 16
# A color on no more cells than this marks an end, and is neither wall nor floor.
MAX_END_CELLS = 2
# A cell has something drawn in it if that much of its width lies in edges, and so many pixels.
INKED_SHARE, FEWEST_INKED_PIXELS = 0.4, 4
# An edge crosses a cell if it is this share of the cell's length.
CROSSING_SHARE = 0.8
# A row is no part of the map if this share of its cells is split, or if that share has letters
# while nearly no other row has.
SPLIT_ROW_SHARE, LETTERED_ROW_SHARE, RARELY = 0.3, 0.6, 0.05
# Up to so many cells may be unclear, or this share of them, but never more than that one.
FEW_UNCLEAR, UNCLEAR_SHARE, MAX_UNCLEAR_SHARE = 4, 0.005, 0.125


class Tracing(NamedTuple):
    """`lattice` is counted from the first cell.

    A cell is inked if something is drawn in it, and split if a wall seems to run through it. A map
    is closed if it has an outer wall. `wall` and `floor` are indices of colors, where known.
    """

    lattice: Lattice
    palette: Palette
    is_inked: Flags
    is_split: Flags
    lines: ThinWalls = ThinWalls()
    is_closed: bool = False
    wall: int | None = None
    floor: int | None = None

    @property
    def window(self) -> Window:
        return Window(0, 0, *self.is_split.shape)

    @property
    def box(self) -> Window:
        """In pixels."""
        return self.lattice.box_of(self.window)

    def cut(self, window: Window) -> "Tracing":
        return self._replace(
            lattice=self.lattice.moved(window.top, window.left),
            palette=self.palette._replace(indices=self.palette.indices[window.slices]),
            is_inked=self.is_inked[window.slices],
            is_split=self.is_split[window.slices],
            lines=self.lines.cut(window),
        )

    def with_own_colors(self) -> "Tracing":
        """Without the colors that only cells beyond its window had."""
        indices, colors = self.palette
        used = np.flatnonzero(np.bincount(indices.ravel())).tolist()
        wall, floor = (used.index(i) if i in used else None for i in (self.wall, self.floor))
        palette = Palette(np.searchsorted(used, indices), [colors[index] for index in used])
        return self._replace(palette=palette, wall=wall, floor=floor)

    @property
    def unclear_cells(self) -> list[Cell]:
        """Those that are split, or lie behind a side that is neither open nor walled."""
        is_unclear = self.is_split.copy()
        if self.lines.unclear is not None:
            across, down = self.lines.unclear
            is_unclear |= (across[:-1] | down[:, :-1]) > 0
            is_unclear[-1] |= across[-1] > 0
            is_unclear[:, -1] |= down[:, -1] > 0
        return [Cell(row, col) for row, col in np.argwhere(is_unclear).tolist()]

    @property
    def main_colors(self) -> list[int]:
        """The commonest first."""
        counts = np.bincount(self.palette.indices.ravel())
        return [int(index) for index in np.argsort(-counts) if counts[index] > MAX_END_CELLS]

    @property
    def is_maze(self) -> bool:
        return self.is_closed and (self.lines.walls is not None or self.wall is not None)

    @property
    def is_map(self) -> bool:
        """Whether it has walls, a few flat colors, and next to nothing that is unclear."""
        if min(self.window.shape) < FEWEST_CELLS:
            return False
        area, colors = self.window.area, len(np.unique(self.palette.indices))
        most_unclear = min(max(FEW_UNCLEAR, UNCLEAR_SHARE * area), MAX_UNCLEAR_SHARE * area)
        has_walls = self.lines.walls is not None or colors > 1
        return has_walls and colors <= MAX_CELL_COLORS and len(self.unclear_cells) <= most_unclear


def trace(
    image: Image.Image, edges: EdgeMap, lattice: Lattice, region: Window, core: Window | None = None
) -> tuple[Tracing, Window] | None:
    """The cells of a `region` of the lattice, and the part of them in which the map must lie.

    That is what is left of a `core` without the clutter around it, or else the whole region.
    """
    shape, lattice = region.shape, lattice.moved(region.top, region.left)
    inner = (core or region).within(region).moved(-region.top, -region.left)
    if min(inner.shape) < 1 or region.area > MAX_CELLS_TRACED:
        return None
    samples = Samples(image, lattice, shape)
    palette = cluster(samples.colors)
    if palette is None:
        return None
    is_split = samples.split_cells(samples.contrast(inner))
    is_inked, is_crossed = _drawn_cells(edges, lattice, shape)
    is_split[is_crossed] |= ~samples.are_tinted(is_crossed)  # a colored line is a drawn route
    tracing = Tracing(lattice, palette, is_inked, is_split)
    inner = inner if core is None else _without_clutter(tracing, inner)
    if not inner.area:
        return None
    if min(axis.pitch for axis in lattice) < SMALLEST_LINED:
        return tracing, inner
    paper = int(np.bincount(palette.indices[inner.slices].ravel()).argmax())
    is_paper = palette.indices == paper
    lines = find_thin_walls(samples, palette.colors[paper], is_paper, inner)
    return tracing._replace(lines=lines, floor=paper if lines.walls else None), inner


def _drawn_cells(edges: EdgeMap, lattice: Lattice, shape: tuple[int, int]) -> tuple[Flags, Flags]:
    """The cells with edges well away from their sides, and those that a straight one crosses."""
    (rows, cols), (height, width) = lattice, shape
    level, is_crossed_level = _edges_inside(edges.level, rows, cols, shape)
    upright, is_crossed_upright = _edges_inside(edges.upright, cols, rows, (width, height))
    least = max(FEWEST_INKED_PIXELS, INKED_SHARE * min(rows.pitch, cols.pitch))
    return level + upright.T >= least, is_crossed_level | is_crossed_upright.T


def _edges_inside(
    edges: Edges, axis: Axis, other: Axis, shape: tuple[int, int]
) -> tuple[NDArray[np.intp], Flags]:
    """For each cell, by `axis` and then the `other`: their count, and whether one crosses it."""
    edges = edges.where(_is_well_inside(edges.at, axis))
    lanes = ((edges.at - axis.first) // axis.pitch).astype(np.intp)
    places = ((edges.along - other.first) // other.pitch).astype(np.intp)
    is_on_map = (lanes >= 0) & (lanes < shape[0]) & (places >= 0) & (places < shape[1])
    edges, cells = edges.where(is_on_map), (lanes * shape[1] + places)[is_on_map]
    counts = np.bincount(cells[_is_well_inside(edges.along, other)], minlength=math.prod(shape))
    is_crossed, stride = np.zeros(len(counts), bool), edges.at.max(initial=0) + 3
    # An edge that wavers between two pixels falls into one pair of them, odd or even.
    for parity in (0, 1):
        keys = cells * stride + (edges.at + parity) // 2 * 2 + (edges.step > 0)
        found, lengths = np.unique(keys, return_counts=True)
        is_long = lengths >= max(FEWEST_INKED_PIXELS, CROSSING_SHARE * other.pitch)
        is_crossed[found[is_long] // stride] = True
    return counts.reshape(shape), is_crossed.reshape(shape)


def _is_well_inside(pixels: NDArray[np.intp], axis: Axis) -> Flags:
    reach = SAMPLED_SHARE * (1 - axis.thickness) * axis.pitch / 2 - 0.5
    return np.abs((pixels - axis.first) % axis.pitch - axis.pitch / 2) < reach


def _without_clutter(tracing: Tracing, core: Window) -> Window:
    """The longest run of rows and of columns between a program's bars, rulers and captions."""
    is_split, is_inked = tracing.is_split[core.slices], tracing.is_inked[core.slices]
    spans = []
    for axis in (1, 0):
        lettered = is_inked.mean(axis)
        is_clutter = is_split.mean(axis) > SPLIT_ROW_SHARE
        if np.median(lettered) <= RARELY + 2 / is_inked.shape[axis]:
            is_clutter |= lettered > LETTERED_ROW_SHARE
        spans.append(max(runs_of(~is_clutter), key=lambda run: run[1] - run[0], default=(0, 0)))
    (top, bottom), (left, right) = spans
    return Window(top, left, bottom, right).moved(core.top, core.left)
