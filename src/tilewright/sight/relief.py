"""Reads the heights of the ground, and of what stands on it, from a part of a board."""

import math
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.viewshed import OFF_MAP, UNLIMITED
from tilewright.board import Board
from tilewright.board.markers import HEIGHT
from tilewright.board.terrain import GREATEST_HEIGHT
from tilewright.errors import InputError, quote
from tilewright.grid import Cell, Grid, Window

# The kernel counts heights in whole units, so that no rounding can favor one end of a line.
UNITS_PER_METER = 10_000


def in_units(height: float) -> int:
    return UNLIMITED if height == math.inf else round(height * UNITS_PER_METER)


class Band:
    """`width` cells from each row, from row `top` down. Each row begins at its col in `lefts`.

    It may run over an edge or a seam.
    """

    def __init__(self, grid: Grid, top: int, lefts: NDArray[np.int64], width: int) -> None:
        self.top, self.lefts = top, lefts
        self.rows = np.arange(top, top + len(lefts))[:, None]
        self.cols = lefts[:, None] + np.arange(width)
        rows, cols = grid._wrapped(self.rows, self.cols)
        self.is_off_map = (rows < 0) | (rows >= grid.rows) | (cols < 0) | (cols >= grid.cols)
        self._numbers = np.where(self.is_off_map, 0, rows * grid.cols + cols)

    @classmethod
    def around(cls, grid: Grid, window: Window, margin: int) -> "Band":
        rows, cols = window.shape
        lefts = np.full(rows + 2 * margin, window.left - margin, np.int64)
        return cls(grid, window.top - margin, lefts, cols + 2 * margin)

    @classmethod
    def along(cls, grid: Grid, start: Cell, end: Cell, margin: int) -> "Band":
        """At least the cells within `margin` rows and cols of a straight line."""
        upper, lower = sorted((start, end))
        rows = np.arange(upper.row - margin, lower.row + margin + 1)
        # Where the line is just before it comes within the margin of each row, and just after.
        before, after = (
            np.interp(rows + step, (upper.row, lower.row), (upper.col, lower.col))
            for step in (-margin - 0.5, margin + 0.5)
        )
        lefts = np.minimum(before, after).astype(np.int64) - margin - 1
        width = int(np.abs(after - before).max()) + 2 * margin + 4
        return cls(grid, upper.row - margin, lefts, width)

    def take(self, plane: NDArray[Any]) -> NDArray[Any]:
        """The band's part of a whole-map plane of numbers. It is 0 off the map."""
        part: NDArray[Any] = plane.take(self._numbers)
        part[self.is_off_map] = 0
        return part


class Relief(NamedTuple):
    """A band's `ground`, the `cover` on each cell, and the masks of the sides of each height."""

    ground: NDArray[np.int64]
    cover: NDArray[np.int64]
    side_masks: NDArray[np.uint8]
    side_heights: NDArray[np.int64]

    def taller_than(self, eye: int) -> tuple[NDArray[np.bool_], NDArray[np.uint8] | None]:
        """The cells whose cover is taller, and the sides that are, if any."""
        sides = self.side_masks[self.side_heights > eye]
        return self.cover > eye, np.bitwise_or.reduce(sides) if len(sides) else None


def read_relief(board: Board, band: Band) -> Relief:
    ground, is_measured = _read_ground(board, band)
    cover = np.zeros_like(ground)
    side_masks, side_heights = [], []
    for terrain, plane in board._planes():
        if not terrain.blocks_sight or not (masks := band.take(plane)).any():
            continue
        height = in_units(cast(float, terrain.height))
        if terrain.kind == "side":
            side_masks.append(masks)
            side_heights.append(height)
            continue
        is_present = masks != 0
        np.maximum(cover, height, out=cover, where=is_present)
        if height == 0 and "peak" in terrain.tags:  # a mountain of unknown height is not a plain
            cover[is_present & ~is_measured] = UNLIMITED
    sides = np.array(side_masks).astype(np.uint8).reshape(-1, *ground.shape)
    return Relief(ground, cover, sides, np.array(side_heights, np.int64))


def _read_ground(board: Board, band: Band) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The attribute `height` in units, and which cells have it."""
    heights, is_measured = np.zeros(band.cols.shape), np.zeros(band.cols.shape, bool)
    if plane := board._contents.attributes.get(HEIGHT):
        if plane.holds_text:
            raise _bad_height(board, Cell(*divmod(int(plane.is_set.argmax()), board.grid.cols)))
        heights, is_measured = band.take(plane.values).astype(float), band.take(plane.is_set)
        is_valid = np.abs(heights) <= GREATEST_HEIGHT
        if not is_valid.all():
            row, col = np.argwhere(~is_valid)[0]
            raise _bad_height(
                board, Cell(*board.grid._wrapped(band.top + row, band.cols[row, col]))
            )
    ground = np.rint(heights * UNITS_PER_METER).astype(np.int64)
    ground[band.is_off_map] = OFF_MAP
    return ground, is_measured


def _bad_height(board: Board, cell: Cell) -> InputError:
    return InputError(
        f"The attribute {HEIGHT!r} is {quote(board.attribute(HEIGHT).item(cell))} at "
        f"{board._addresses.shown(cell)}, but sight with an eye needs a number from "
        f"{-GREATEST_HEIGHT:,} to {GREATEST_HEIGHT:,}. Set one there, or remove the attribute."
    )
