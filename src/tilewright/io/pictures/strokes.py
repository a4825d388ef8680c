"""Where a picture's edges fall on a lattice: along the sides of cells, or within them."""

import math

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Flags
from tilewright.io.drawn.sheet import Borders
from tilewright.io.pictures.edges import EdgeMap, Edges
from tilewright.io.pictures.lattice import Axis, Lattice
from tilewright.io.pictures.sampling import SAMPLED_SHARE

# A cell has something drawn in it if the edges there are as long as this share of its width.
INKED_SHARE = 0.4
# Fewer pixels of edge than this are a speck, however small the cell.
FEWEST_INKED_PIXELS = 4
# An edge of this share of a cell's length crosses it. The strokes of a letter are shorter.
CROSSING_SHARE = 0.8
# A side has an edge if that runs along this share of it.
SIDE_SHARE = 0.7


def drawn_cells(edges: EdgeMap, lattice: Lattice, shape: tuple[int, int]) -> tuple[Flags, Flags]:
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


def drawn_sides(
    edges: EdgeMap, lattice: Lattice, shape: tuple[int, int], share: float = SIDE_SHARE
) -> Borders:
    """The sides along which there is an edge, be it of a wall, a grid line or a frame."""
    (rows, cols), (height, width) = lattice, shape
    across = _edges_along(edges.level, rows, cols, (height + 1, width)) >= share
    down = (_edges_along(edges.upright, cols, rows, (width + 1, height)) >= share).T
    return Borders(across.view(np.uint8), down.view(np.uint8))


def used_lines(sides: Borders) -> tuple[Flags, Flags]:
    """The level lines and the upright ones along which these sides run, or at which they end."""
    across, down = (np.pad(each != 0, 1) for each in sides)
    level = across[1:-1].any(axis=1) | np.diff(down, axis=0).any(axis=1)
    upright = down[:, 1:-1].any(axis=0) | np.diff(across, axis=1).any(axis=0)
    return np.asarray(level), np.asarray(upright)


def _edges_along(
    edges: Edges, axis: Axis, other: Axis, shape: tuple[int, int]
) -> NDArray[np.float64]:
    """The share of each side that they cover, by line of the `axis` and cell along the `other`."""
    edges = edges.where(~_is_well_inside(edges.at, axis))
    lines = np.rint((edges.at - axis.first) / axis.pitch).astype(np.intp)
    places = ((edges.along - other.first) // other.pitch).astype(np.intp)
    is_on_map = (lines >= 0) & (lines < shape[0]) & (places >= 0) & (places < shape[1])
    # A line has an edge of each sign, which must not count twice.
    keys = 2 * (lines * shape[1] + places) + (edges.step > 0)
    counts = np.bincount(keys[is_on_map], minlength=2 * math.prod(shape)).reshape(*shape, 2)
    return np.asarray(np.maximum(counts[..., 0], counts[..., 1]) / other.pitch)
