"""Traces the border of a region of cells as line segments, rounded where it is natural rock."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.noise import noise
from tilewright._kernels.signed_distance import fill_distances
from tilewright.board import Board
from tilewright.board.markers import ROUGH
from tilewright.board.terrain import WALL
from tilewright.drawing.canvas import Box
from tilewright.drawing.ink import contents
from tilewright.drawing.ink.contents import is_true
from tilewright.drawing.shape import CellShape, SubGrid
from tilewright.grid import Cell

Flags = NDArray[np.bool_]
Points = NDArray[np.float64]

PIECES_PER_SIDE = 4
SMOOTHINGS = 9
# Smoothing carries a change this many cells at most, so a tracer needs this margin.
MARGIN = 5
# Shares of a cell. Rounding shrinks a narrow place, and the swell makes up for it.
SWELL, WOBBLE, WOBBLE_LENGTH = 0.07, 0.085, 1.5
NOISE_GRAIN, NOISE_DEVIATION = 256, 1000
# In cells: how far a merged line may stray from a rounded wall, and a door look for its jambs.
TOLERANCE, LONGEST_HALF_DOOR = 0.02, 0.95
ON_THE_EDGE = 1e-6


class ContourTracer(SubGrid):
    """Finds borders among the cells around a box of pixels. Off the map everything is false."""

    def __init__(self, shape: CellShape, box: Box, reach: int) -> None:
        super().__init__(shape.geometry.grid, shape.cells_around(box, reach), MARGIN)
        self.shape = shape
        self.sides = self.grid.straight_sides

    def take(self, plane: NDArray[Any]) -> Flags:
        """Where an array over the whole map is nonzero, among the tracer's cells."""
        top, left, bottom, right = on_map = self.window.within(self.shape.geometry.grid.window)
        flags = np.zeros(self.grid.shape, bool)
        rows, cols = top - self.window.top, left - self.window.left
        flags[rows : rows + bottom - top, cols : cols + right - left] = plane[on_map.slices]
        return flags

    def is_beside(self, flags: Flags, *, corners: bool = False) -> Flags:
        sides = range(len(self.grid.directions)) if corners else self.sides
        is_beside: Flags = np.any(
            [self.grid.neighbor_plane(flags, s, outside=False) for s in sides], 0
        )
        return is_beside

    def distances(
        self, is_inside: Flags, is_rough: Flags, box: Box, reach: float
    ) -> NDArray[np.float32]:
        """From each pixel to the region's border, negative inside, and never beyond `reach`."""
        inside = self.shape.rasterize(is_inside.view(np.uint8), self.window, 0, box)
        distances = np.where(inside, np.float32(-reach), np.float32(reach))
        fill_distances(distances, self.edges(is_inside, is_rough), box.left, box.top, reach)
        return distances

    def edges(self, is_inside: Flags, is_rough: Flags) -> Points:
        """Rows of x and y of a start and an end. The region lies to the right of each."""
        points, after = self.border_points(is_inside, is_rough)
        return np.hstack([points, points[after]])

    def border_points(self, is_inside: Flags, is_rough: Flags) -> tuple[Points, NDArray[np.intp]]:
        """The points of the border, and the index of the one after each."""
        border = _trace_border(self, is_inside)
        rows, cols = border.rows + self.window.top, border.cols + self.window.left
        geometry, outline = self.shape.geometry, self._corners()
        half_cell = np.divide((geometry.width, geometry.height), 2)
        middles = np.stack(self.shape.corners(rows, cols), 1) + half_cell
        first, last = outline[border.turns], outline[(border.turns + 1) % len(outline)]
        shares = (np.arange(PIECES_PER_SIDE) / PIECES_PER_SIDE)[:, None]
        by_side = middles[:, None] + first[:, None] + (last - first)[:, None] * shares
        points = by_side.reshape(-1, 2)
        after = np.arange(1, len(points) + 1)
        after[PIECES_PER_SIDE - 1 :: PIECES_PER_SIDE] = border.following * PIECES_PER_SIDE
        is_soft = np.repeat(is_rough[border.rows, border.cols], PIECES_PER_SIDE)
        if is_soft.any():
            points = _round_off(points, after, is_soft, self.shape.size)
        return points, after

    def _corners(self) -> Points:
        """The corner at which each side begins, going clockwise."""
        spokes = np.array([self.shape.spokes[side] for side in self.sides], float)
        corners: Points = (spokes + np.roll(spokes, 1, axis=0)) / (len(spokes) / 2)
        return corners


class _Border(NamedTuple):
    """Each side of a cell where the region ends, and the index of the next one clockwise."""

    rows: NDArray[np.intp]
    cols: NDArray[np.intp]
    turns: NDArray[np.intp]
    following: NDArray[np.intp]


def _trace_border(tracer: ContourTracer, is_inside: Flags) -> _Border:
    grid, count = tracer.grid, len(tracer.sides)
    neighbors = grid.neighbor_table()
    leads_on = (neighbors >= 0) & is_inside.ravel()[neighbors]
    is_border = is_inside.reshape(-1, 1) & ~leads_on
    cells, turns = np.nonzero(is_border)
    # Pivot around the side's last corner, through the region, until it ends again.
    at, turn = cells, (turns + 1) % count
    for _ in range(2):
        moves = leads_on[at, turn]
        at = np.where(moves, neighbors[at, turn], at)
        turn = np.where(moves, (turn + count // 2 + 1) % count, turn)
    following = is_border.cumsum().reshape(is_border.shape)[at, turn] - 1
    return _Border(cells // grid.cols, cells % grid.cols, turns, following)


def _round_off(points: Points, after: NDArray[np.intp], is_soft: Flags, size: int) -> Points:
    """Laplacian smoothing of the soft points, which then move outward by a noisy amount."""
    before = np.empty_like(after)
    before[after] = np.arange(len(after))
    freedom = (is_soft & is_soft[before])[:, None] * 1.0
    xs, ys = np.ascontiguousarray(np.rint(points.T / size * NOISE_GRAIN), np.int32)
    wobble = noise(xs, ys, 1, round(WOBBLE_LENGTH * NOISE_GRAIN), 2)[:, None] / NOISE_DEVIATION
    for _ in range(SMOOTHINGS):
        points = points + freedom * ((points[before] + points[after]) / 2 - points) / 2
    heading = points[after] - points[before]
    outward = heading[:, ::-1] * (1, -1) / (np.sqrt((heading**2).sum(axis=1, keepdims=True)) + 1e-9)
    # It eases off toward masonry, so that the two meet without a step.
    ease = (
        freedom
        * (freedom[before] + freedom[after] + freedom[before[before]] + freedom[after[after]])
        / 4
    )
    wobbled: Points = points + outward * ease * size * (SWELL + WOBBLE * wobble.clip(-1.5, 1.5))
    return wobbled


class Walls:
    """A level's walls and doors as lines, exactly where they are inked. Points are (x, y) cells."""

    def __init__(self, board: Board, shape: CellShape) -> None:
        self._board, self._shape = board, shape
        tracer = ContourTracer(shape, Box(0, 0, *shape.geometry.size), 0)
        is_open, is_rough = (
            tracer.take(board.masks(WALL) == 0),
            tracer.take(is_true(board, ROUGH)),
        )
        if is_open.any():
            points, self._after = tracer.border_points(is_open, is_rough)
        else:
            points, self._after = np.zeros((0, 2)), np.zeros(0, np.intp)
        self._points = points / shape.size

    def lines(self) -> Iterator[Points]:
        """Merged into long runs. Where floor reaches the map's edge there is no wall."""
        size = np.array(self._board.shape[::-1])
        middles = (self._points + self._points[self._after]) / 2
        is_drawn = ((middles > ON_THE_EDGE) & (middles < size - ON_THE_EDGE)).all(axis=1).tolist()
        after = self._after.tolist()
        openings = [after[index] for index, drawn in enumerate(is_drawn) if not drawn]
        # A closed loop begins at a corner, so that no straight wall is cut in two.
        steps = self._points[self._after] - self._points
        corners = self._after[
            np.abs(steps[self._after] - steps).max(axis=1, initial=0) > ON_THE_EDGE
        ].tolist()
        for index in (*openings, *corners):
            run = [index]
            while is_drawn[index]:
                is_drawn[index], index = False, after[index]
                run.append(index)
            if len(run) > 1:
                yield _simplify(self._points[run])

    def door(self, cell: Cell) -> Points:
        """Its two ends, on the walls at either side."""
        angle = contents.toward_floor(self._board, self._shape, cell)
        middle, along = np.array(cell[::-1]) + 0.5, np.array([math.cos(angle), math.sin(angle)])
        return np.array([middle + way * self._distance(middle, way) for way in (-along, along)])

    def _distance(self, start: Points, way: Points) -> float:
        near = np.flatnonzero(
            np.abs(self._points - start).max(axis=1, initial=0) < 2 * LONGEST_HALF_DOOR
        )
        first, last = self._points[near] - start, self._points[self._after[near]] - start
        aside = [ends @ (-way[1], way[0]) for ends in (first, last)]
        crosses = (aside[0] * aside[1] <= 0) & (aside[0] != aside[1])
        share = (aside[0][crosses] / (aside[0] - aside[1])[crosses])[:, None]
        reached = (first[crosses] + share * (last - first)[crosses]) @ way
        reached = reached[(reached > 0) & (reached < LONGEST_HALF_DOOR)]
        return float(reached.min()) if len(reached) else 0.5


def _simplify(points: Points) -> Points:
    """Douglas-Peucker: keep the point farthest from each chord, until none strays."""
    steps = np.diff(points, axis=0)
    points = points[
        np.r_[True, np.abs(np.diff(steps, axis=0)).max(axis=1, initial=0) > ON_THE_EDGE, True]
    ]
    is_kept, spans = np.zeros(len(points), bool), [(0, len(points) - 1)]
    is_kept[[0, -1]] = True
    while spans:
        first, last = spans.pop()
        offsets, chord = points[first:last] - points[first], points[last] - points[first]
        along = (offsets @ chord / (chord @ chord or 1)).clip(0, 1)
        strays = np.hypot(*(offsets - along[:, None] * chord).T)
        if strays.max() > TOLERANCE:
            farthest = first + int(strays.argmax())
            is_kept[farthest] = True
            spans += [(first, farthest), (farthest, last)]
    simplified: Points = points[is_kept]
    return simplified
