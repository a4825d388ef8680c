"""Traces the border of a region of cells as line segments, rounded where it is natural rock."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.noise import noise
from tilewright._kernels.signed_distance import fill_distances
from tilewright.board import Board
from tilewright.board.markers import ROUGH
from tilewright.board.queries import is_beside, is_true
from tilewright.drawing.canvas import Box
from tilewright.drawing.ink import contents
from tilewright.drawing.shape import CellShape, SubGrid
from tilewright.grid import Cell, Flags, Grid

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
EPSILON = 1e-6


class ContourTracer(SubGrid):
    """Finds borders among the cells around a box of pixels. Off the map everything is false."""

    smoothings = SMOOTHINGS

    def __init__(self, shape: CellShape, box: Box, reach: int) -> None:
        super().__init__(shape.geometry.grid, shape.cells_around(box, reach), MARGIN)
        self.shape = shape

    def take(self, plane: NDArray[Any]) -> Flags:
        """Where an array over the whole map is nonzero, among the tracer's cells."""
        on_map = self.window.within(self.shape.geometry.grid.window)
        flags = np.zeros(self.grid.shape, bool)
        flags[on_map.moved(-self.window.top, -self.window.left).slices] = plane[on_map.slices]
        return flags

    def natural_banks(self, is_rough: Flags, is_walkway: Flags) -> Flags:
        """Where a pool's shore is rounded. A canal between walkways keeps its straight banks."""
        is_by_walkway = is_beside(self.grid, is_walkway, corners=True)
        return ~is_by_walkway | is_beside(self.grid, is_rough, corners=True)

    def under_walls(self, is_wet: Flags, is_open: Flags) -> Flags:
        """A pool that runs on under the walls, so that no shore shows along them."""
        is_under = ~is_open & is_beside(self.grid, is_wet, corners=True)
        return is_wet | (is_under & ~is_beside(self.grid, is_open & ~is_wet))

    def distances(
        self, is_inside: Flags, is_rough: Flags, box: Box, reach: float
    ) -> NDArray[np.float32]:
        """From each pixel to the region's border, negative inside, and never beyond `reach`."""
        inside = self.shape.rasterize(is_inside.view(np.uint8), self.window, 0, box)
        distances = np.where(inside, np.float32(-reach), np.float32(reach))
        points, after = self.border_points(is_inside, is_rough)
        fill_distances(distances, np.hstack([points, points[after]]), box.left, box.top, reach)
        return distances

    def border_points(self, is_inside: Flags, is_rough: Flags) -> tuple[Points, NDArray[np.intp]]:
        """The points of the border, and the index of the one after each, going clockwise."""
        cells, sides, following = _trace_border(self.grid, is_inside)
        middles = self.shape.centers(np.add(cells, (self.window.top, self.window.left)))
        corners = _corners_of(self.shape)
        first, last = corners[sides], corners[(sides + 1) % len(corners)]
        shares = (np.arange(PIECES_PER_SIDE) / PIECES_PER_SIDE)[:, None]
        by_side = middles[:, None] + first[:, None] + (last - first)[:, None] * shares
        points = by_side.reshape(-1, 2)
        after = np.arange(1, len(points) + 1)
        after[PIECES_PER_SIDE - 1 :: PIECES_PER_SIDE] = following * PIECES_PER_SIDE
        is_soft = np.repeat(is_rough[tuple(cells.T)], PIECES_PER_SIDE)
        if is_soft.any():
            points = _round_off(points, after, is_soft, self.shape.size, self.smoothings)
        return points, after


def _corners_of(shape: CellShape) -> Points:
    """From a cell's middle to where each of its straight sides begins, going clockwise."""
    spokes = np.array([shape.spokes[side] for side in shape.geometry.grid._straight_sides], float)
    corners: Points = (spokes + np.roll(spokes, 1, axis=0)) / (len(spokes) / 2)
    return corners


def _trace_border(grid: Grid, is_inside: Flags) -> tuple[NDArray[np.intp], ...]:
    """For each straight side where the region ends: its cell, its number, and the next's index."""
    neighbors, count = grid._neighbor_table(), len(grid._straight_sides)
    leads_on = (neighbors >= 0) & is_inside.ravel()[neighbors]
    is_border = is_inside.reshape(-1, 1) & ~leads_on
    cells, sides = np.nonzero(is_border)
    # Pivot around the side's last corner, through the region, until it ends again.
    at, turn = cells, (sides + 1) % count
    for _ in range(2):
        moves = leads_on[at, turn]
        at = np.where(moves, neighbors[at, turn], at)
        turn = np.where(moves, (turn + count // 2 + 1) % count, turn)
    following = is_border.cumsum().reshape(is_border.shape)[at, turn] - 1
    return np.stack(np.divmod(cells, grid.cols), axis=1), sides, following


def _round_off(
    points: Points, after: NDArray[np.intp], is_soft: Flags, size: int, smoothings: int
) -> Points:
    """Laplacian smoothing of the soft points, which then move outward by a noisy amount."""
    before = np.empty_like(after)
    before[after] = np.arange(len(after))
    freedom = (is_soft & is_soft[before])[:, None] * 1.0
    xs, ys = np.ascontiguousarray(np.rint(points.T / size * NOISE_GRAIN), np.int32)
    wobble = noise(xs, ys, 1, round(WOBBLE_LENGTH * NOISE_GRAIN), 2)[:, None] / NOISE_DEVIATION
    for _ in range(smoothings):
        points = points + freedom * ((points[before] + points[after]) / 2 - points) / 2
    heading = points[after] - points[before]
    outward = heading[:, ::-1] * (1, -1) / (np.sqrt((heading**2).sum(axis=1, keepdims=True)) + 1e-9)
    # It eases off toward masonry, so that the two meet without a step.
    nearby = freedom[before] + freedom[after] + freedom[before[before]] + freedom[after[after]]
    ease = freedom * nearby / 4
    wobbled: Points = points + outward * ease * size * (SWELL + WOBBLE * wobble.clip(-1.5, 1.5))
    return wobbled


class Walls:
    """A level's walls and doors as lines, exactly where they are inked.

    Points are (x, y), in widths of a cell from side to side.
    """

    def __init__(self, board: Board, shape: CellShape, is_wall: Flags) -> None:
        self._is_wall, self._shape = is_wall, shape
        tracer = self._tracer = ContourTracer(shape, Box(0, 0, *shape.geometry.size), 0)
        is_open, is_rough = tracer.take(~is_wall), tracer.take(is_true(board, ROUGH))
        points, self._after = tracer.border_points(is_open, is_rough)
        self._points = points / shape.size
        # For each side of the border, its number and the tracer's cell beyond it.
        cells, self._sides, _ = _trace_border(tracer.grid, is_open)
        numbers = np.ravel_multi_index(tuple(cells.T), tracer.grid.shape)
        self._beyond = tracer.grid._neighbor_table()[numbers, self._sides]

    def middle(self, cell: Cell) -> Points:
        return np.divide(self._shape.geometry.center(cell), self._shape.size)

    def side(self, cell: Cell, side: int) -> Points:
        """The ends of a cell's straight side, clockwise, where no wall is rounded."""
        place = self._shape.geometry.grid._straight_sides.index(side)
        ends = _corners_of(self._shape).take([place, place + 1], axis=0, mode="wrap")
        return self.middle(cell) + ends / self._shape.size

    def faces(self, walls: Flags) -> dict[tuple[Cell, int], Points]:
        """The same as inked, by cell and side, for each side of these walls that faces floor."""
        grid, window, found = self._tracer.grid, self._tracer.window, {}
        for index in np.flatnonzero(self._tracer.take(walls).flat[self._beyond]).tolist():
            row, col = divmod(int(self._beyond[index]), grid.cols)
            side = grid._opposite_side(grid._straight_sides[self._sides[index]])
            first = index * PIECES_PER_SIDE
            ends = self._points[[self._after[first + PIECES_PER_SIDE - 1], first]]
            found[Cell(row + window.top, col + window.left), side] = ends
        return found

    def lines(self, gaps: Flags | None = None) -> Iterator[Points]:
        """Merged into long runs. There is none along the map's edge, or along the `gaps`."""
        is_walled = self._tracer.take(self._is_wall if gaps is None else self._is_wall & ~gaps)
        is_drawn = np.repeat(is_walled.flat[self._beyond], PIECES_PER_SIDE).tolist()
        after = self._after.tolist()
        openings = [after[index] for index, drawn in enumerate(is_drawn) if not drawn]
        # A closed loop begins at a corner, so that no straight wall is cut in two.
        steps = self._points[self._after] - self._points
        is_bend = np.abs(steps[self._after] - steps).max(axis=1, initial=0) > EPSILON
        for index in (*openings, *self._after[is_bend].tolist()):
            run = [index]
            while is_drawn[index]:
                is_drawn[index], index = False, after[index]
                run.append(index)
            if len(run) > 1:
                yield _simplify(self._points[run])

    def door(self, cell: Cell) -> Points:
        """Its two ends, on the walls at either side."""
        angle = contents.angle_toward_floor(self._is_wall, self._shape, cell)
        middle, along = self.middle(cell), np.array([math.cos(angle), math.sin(angle)])
        return np.array(
            [middle + way * self._distance_to_wall(middle, way) for way in (-along, along)]
        )

    def _distance_to_wall(self, start: Points, way: Points) -> float:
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
    is_bend = np.abs(np.diff(points, 2, axis=0)).max(axis=1, initial=0) > EPSILON
    points = points[np.r_[True, is_bend, True]]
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
