"""A level's walls and doors as lines, exactly where the ink style draws them."""

import math
from collections.abc import Iterator

import numpy as np

from tilewright.board import Board
from tilewright.board.markers import ROUGH
from tilewright.drawing.canvas import Box
from tilewright.drawing.ink import contents
from tilewright.drawing.ink.contours import Points, Tracer
from tilewright.drawing.ink.ground import is_true
from tilewright.drawing.shape import CellShape
from tilewright.grid import Cell

# In cells: how far a merged line may stray from a rounded wall, and a door look for its jambs.
TOLERANCE, LONGEST_HALF_DOOR = 0.02, 0.95
ON_THE_EDGE = 1e-6


class Walls:
    """Points are (x, y), in cells."""

    def __init__(self, board: Board, shape: CellShape) -> None:
        self._board, self._shape = board, shape
        tracer = Tracer(shape, Box(0, 0, *shape.geometry.size), 0)
        is_open, is_rough = (
            tracer.take(board.masks("wall") == 0),
            tracer.take(is_true(board, ROUGH)),
        )
        if is_open.any():
            points, self._after = tracer.chained(is_open, is_rough)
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
                yield _simplified(self._points[run])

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


def _simplified(points: Points) -> Points:
    """Keep the point farthest from each chord, until none strays (Douglas and Peucker)."""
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
