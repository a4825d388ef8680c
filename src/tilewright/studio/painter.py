"""Decides which pixels a tab needs next, and draws them with the library's renderer.

The page places everything in the pixels of one geometry, the map's "plan". A level is the picture
at one size of cell, cut into tiles. Levels round their cells differently, so each is stretched.
"""

import math
from collections import OrderedDict
from functools import reduce
from typing import NamedTuple

import numpy as np

from tilewright.board import Board
from tilewright.board.markers import NAME
from tilewright.drawing import PictureOptions, lay_out_for, usual_style
from tilewright.drawing.canvas import Box
from tilewright.drawing.options import FALLBACK_STYLE, HEX_SIZE, SQUARE_SIZE
from tilewright.drawing.picture import (
    Picture,
    cell_spacing,
    edit_reach,
    follows_edits,
    render_strips,
)
from tilewright.drawing.shape import CellShape
from tilewright.drawing.source_art import illustrated
from tilewright.grid import Grid, Window
from tilewright.scene import Scene
from tilewright.studio.messages import Json

TILE = 512
MOST_TILES = 160
# The sizes of a cell that are drawn. Under SMALLEST_STYLED, cells are plain blocks of color.
HEX_LEVELS, SQUARE_LEVELS = (2, 6, 14, 26, HEX_SIZE, 2 * HEX_SIZE), (1, 3, 8, 16, 32, 64, 128)
SMALLEST_STYLED = 8
# A level serves until it would be enlarged by more than this.
MOST_STRETCH = 1.2
LARGEST_PATCH = 2**21  # pixels


class Frame(NamedTuple):
    """A message with bytes after it."""

    heading: Json
    payload: bytes = b""


class View(NamedTuple):
    """What a tab shows: a box of the plan, at `zoom` screen pixels to each of the plan's."""

    box: tuple[float, ...]
    zoom: float
    style: str | None


def plan_of(grid: Grid) -> CellShape:
    return CellShape.of_size(grid, HEX_SIZE if grid.is_hex else SQUARE_SIZE)


class Painter:
    """It remembers which tiles its tab holds, and keeps them true.

    The board that a token knows has no rooms to choose a style by, so it comes `explored_in` one.
    """

    def __init__(self, board: Board, explored_in: str | None = None) -> None:
        self.board, self.plan, self._is_explored = board, plan_of(board.grid), bool(explored_in)
        self._usual_style = explored_in or usual_style(board)
        self._version, self._marks = board.version, self._marks_now()
        self._stretch, self._shift = np.ones(2), np.zeros(2)
        self._level: tuple[str, int] | None = None
        self._picture: Picture | None = None
        self._held: OrderedDict[tuple[int, int], bool] = OrderedDict()  # whether each is still true

    def _marks_now(self) -> tuple[object, ...]:
        return dict(self.board.markers), self.board.rooms, self._labels()

    def _labels(self) -> tuple[object, ...]:
        """Where names lie and what they are. A large world has a few thousand."""
        places = np.flatnonzero(self.board.has_attribute(NAME))
        return (
            (places.tolist(), self.board.attribute(NAME).flat[places].tolist())
            if len(places)
            else ()
        )

    def style_for(self, view: View) -> str:
        if illustrated(self.board) and not self._is_explored:  # which fits only until an edit
            self._usual_style = usual_style(self.board)
        return view.style or self._usual_style

    def next_frame(self, view: View) -> Frame | None:
        """The most urgent of what the tab lacks, or None if it is up to date."""
        sizes = HEX_LEVELS if self.board.grid.is_hex else SQUARE_LEVELS
        size = next(
            (size for size in sizes if size * MOST_STRETCH >= view.zoom * self.plan.size), sizes[-1]
        )
        level = (self.style_for(view) if size >= SMALLEST_STYLED else FALLBACK_STYLE, size)
        if level != self._level:
            return self._begin(level, self.style_for(view))
        return self._patch(view) or self._tile(view)

    def _laid_out(self, level: tuple[str, int]) -> Picture:
        style, size = level
        return lay_out_for(Scene(self.board), PictureOptions(style=style, frame=False), size)

    def _begin(self, level: tuple[str, int], style: str) -> Frame:
        self._picture, self._level = self._laid_out(level), level
        self._version, self._marks = self.board.version, self._marks_now()
        self._held.clear()
        steps, first = cell_spacing(self._picture), self._picture.center((0, 0))
        geometry = self.plan.geometry
        own_steps = np.subtract(geometry.corners(2, 2), geometry.corners(0, 0)) / 2
        self._stretch = own_steps / steps
        self._shift = geometry.center((0, 0)) - self._stretch * first
        placing = {"stretch": self._stretch.tolist(), "shift": self._shift.tolist()}
        return Frame(
            {
                "type": "level",
                "tile": TILE,
                "mapStyle": style,
                "isExplored": self._is_explored,
                **placing,
            }
        )

    def _seen(self, view: View) -> Box:
        assert self._picture is not None
        corners = (np.reshape(view.box, (2, 2)) - self._shift) / self._stretch
        box = Box(
            *np.floor(corners[0]).astype(int).tolist(), *np.ceil(corners[1]).astype(int).tolist()
        )
        return box.within(Box(0, 0, *self._picture.size))

    def _drawn(self, box: Box, **facts: object) -> Frame:
        assert self._picture is not None
        pixels = b"".join(strip.tobytes() for strip in render_strips(self._picture, box))
        return Frame({"type": "pixels", "box": box, **facts}, pixels)

    def _patch(self, view: View) -> Frame | None:
        """Repaint around what changed. Tiles that one patch cannot mend are drawn again later."""
        assert self._level is not None
        self._version, windows = self.board.changes_since(self._version)
        marks = self._marks_now()
        is_remarked, self._marks = marks != self._marks, marks
        if not windows and not is_remarked:
            return None
        assert self._picture is not None
        if is_remarked or not follows_edits(self._picture):
            self._picture = self._laid_out(self._level)
        whole = Box(0, 0, *self._picture.size)
        changed = whole if is_remarked else self._box_around(reduce(Window.joined, windows))
        mended = changed.within(self._seen(view).grown(TILE))
        if mended.width * mended.height > LARGEST_PATCH:
            mended = Box(0, 0, 0, 0)
        for key in self._held:
            touched = _box_of(key).within(changed).within(whole)
            if not touched.is_empty and touched.within(mended) != touched:
                self._held[key] = False
        return None if mended.is_empty else self._drawn(mended, isPatch=True)

    def _box_around(self, window: Window) -> Box:
        assert self._picture is not None
        near = window.grown(edit_reach(self._picture, window))
        (across, down), (x, y) = cell_spacing(self._picture), self._picture.center((0, 0))
        corners = (
            x + (near.left - 1) * across,
            y + (near.top - 1) * down,
            x + near.right * across,
            y + near.bottom * down,
        )
        return Box(*map(math.floor, corners)).within(Box(0, 0, *self._picture.size))

    def _tile(self, view: View) -> Frame | None:
        """The missing tile that is nearest to the middle of the view."""
        assert self._picture is not None
        seen = self._seen(view)
        if seen.is_empty:
            return None
        x, y = (seen.left + seen.right) // 2 // TILE, (seen.top + seen.bottom) // 2 // TILE
        reach = math.isqrt(MOST_TILES) // 2
        keys = [
            (col, row)
            for col in range(
                max(seen.left // TILE, x - reach), min(math.ceil(seen.right / TILE), x + reach)
            )
            for row in range(
                max(seen.top // TILE, y - reach), min(math.ceil(seen.bottom / TILE), y + reach)
            )
        ]
        for key in self._held.keys() & set(keys):
            self._held.move_to_end(key)
        missing = [key for key in keys if not self._held.get(key)]
        if not missing:
            return None
        key = min(missing, key=lambda key: math.dist(key, (x, y)))
        self._held[key] = True
        dropped = [self._held.popitem(last=False)[0] for _ in range(len(self._held) - MOST_TILES)]
        box = _box_of(key).within(Box(0, 0, *self._picture.size))
        return self._drawn(box, dropped=dropped, isLast=len(missing) == 1)


def _box_of(key: tuple[int, int]) -> Box:
    return Box(0, 0, TILE, TILE).moved(key[0] * TILE, key[1] * TILE)
