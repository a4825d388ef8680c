"""Sends a tab the tiles of the map that it needs, and patches them after each edit.

The page places everything in "map pixels", those of the picture at scale 1. A zoom level is the
picture at one size of cell. Levels round their cells differently, so each is stretched to fit.
"""

import math
import time
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tilewright.board import Board
from tilewright.drawing import PictureOptions
from tilewright.drawing.canvas import Box
from tilewright.drawing.layout import styles_to_try
from tilewright.drawing.live import Contents, LivePicture
from tilewright.drawing.picture import Picture, cell_spacing, render_strips
from tilewright.drawing.registry import FALLBACK_STYLE, HEX_SIZE, SQUARE_SIZE, STYLES
from tilewright.drawing.shape import CellShape
from tilewright.errors import InputError
from tilewright.grid import Grid
from tilewright.scene import Scene
from tilewright.scene.changes import Changes, ChangeTracker
from tilewright.scene.tileset import UserTileset
from tilewright.studio.messages import Frame, View

TILE = 512
MAX_TILES = 160
# The sizes of a cell that are drawn. Under SMALLEST_STYLED, cells are plain blocks of color.
HEX_LEVELS, SQUARE_LEVELS = (2, 6, 14, 26, HEX_SIZE, 2 * HEX_SIZE), (1, 3, 8, 16, 32, 64, 128)
SMALLEST_STYLED = 8
# A level serves until it would be enlarged by more than this.
MAX_STRETCH = 1.2
# The first patch after an edit shows this many cells around it, where nearly all of the change is.
FIRST_PATCH_REACH = 1
LARGEST_FIRST_PATCH = 2 * TILE**2  # pixels
# On a map of up to this many cells, a pass over all of them is too quick to be felt.
LARGEST_SMALL_MAP = 128**2
# In seconds: how long a call may work with no pixels to show for it, and how long the user must
# have paused before a large map's names are placed again, as that could hold up a stroke.
TIME_SLICE, PAUSE = 0.003, 0.4

Key = tuple[int, int]


def base_shape(grid: Grid) -> CellShape:
    return CellShape.of_size(grid, HEX_SIZE if grid.is_hex else SQUARE_SIZE)


class _Level(NamedTuple):
    """What one zoom level is laid out from. The first of `styles` that can draw the map is used."""

    styles: tuple[str, ...]
    size: int
    is_dungeon: bool
    is_private: bool
    tileset: UserTileset | None


@dataclass
class _Tile:
    """What the tab has of it: the `contents` at a `revision`, and a box that edits have spoiled."""

    box: Box
    contents: Contents
    revision: int
    dirty: Box | None = None

    def spoil(self, boxes: Iterable[Box]) -> None:
        for box in filter(self.box.touches, boxes):
            part = box.within(self.box)
            self.dirty = part.joined(self.dirty or part)


class TileStream:
    """It remembers which tiles its tab holds, and keeps them up to date.

    Call `show` before each `next_frame`. `style` is the name of the style in use.
    """

    def __init__(self, grid: Grid) -> None:
        self.shape, self.style = base_shape(grid), FALLBACK_STYLE
        self._is_small = grid.window.area <= LARGEST_SMALL_MAP
        self.show(Scene(Board(grid)))
        self._tracker = ChangeTracker(self._scene)
        self._suited_styles: tuple[str, ...] = ()
        self._is_dungeon, self._is_style_stale = False, True
        self._edited_at = -math.inf
        self._stretch, self._shift = np.ones(2), np.zeros(2)
        self._level: _Level | None = None
        self._picture: LivePicture
        # By column and row, least recently seen first.
        self._tiles: OrderedDict[Key, _Tile] = OrderedDict()
        self._is_tab_waiting = False

    def show(
        self,
        scene: Scene,
        *,
        is_private: bool = False,
        tileset: UserTileset | None = None,
        usual_style: str | None = None,
    ) -> None:
        """If it `is_private`, the page must not keep the pixels that it had before."""
        self._scene, self._is_private, self._tileset = scene, is_private, tileset
        self._usual_style = usual_style or ("tileset" if tileset else None)

    def next_frame(self, view: View) -> Frame | None:
        """The most urgent of what the tab lacks, or None if it is up to date.

        A frame of the type `working` says only that there is more to come. It lets edits in.
        """
        board = self._tracker.shown.board
        if changes := self._tracker.changes(self._scene):
            self._is_style_stale, self._edited_at = True, time.monotonic()
            if not changes.are_comparable:
                self._level = None
        # A stroke on a large map does not wait to learn whether another style now suits it.
        can_wait = not self._is_small and self._tracker.shown.board is board
        if self._is_style_stale and not (can_wait and self._level_for(view) == self._level):
            self._choose_style()
        if (level := self._level_for(view)) != self._level:
            return self._begin_level(level)
        if changes and (patch := self._first_patch(changes, view)):
            return patch
        keys = self._keys_in(view)
        return self._missing_tile(keys) or self._end_of_tiles() or self._catch_up(keys, view)

    # Levels

    def _choose_style(self) -> None:
        scene = replace(self._tracker.shown)  # without what it had worked out before the edit
        self._suited_styles, self._is_dungeon = styles_to_try(scene), scene.is_dungeon
        self._is_style_stale = False

    def _level_for(self, view: View) -> _Level:
        sizes = HEX_LEVELS if self.shape.geometry.grid.is_hex else SQUARE_LEVELS
        wanted = view.zoom * self.shape.size
        size = next((size for size in sizes if size * MAX_STRETCH >= wanted), sizes[-1])
        chosen = view.style or self._usual_style
        styles = (chosen,) if chosen else self._suited_styles
        return _Level(styles, size, self._is_dungeon, self._is_private, self._tileset)

    def _lay_out(self, level: _Level, style: str) -> LivePicture:
        drawn = style if level.size >= SMALLEST_STYLED else FALLBACK_STYLE
        own = {"tileset": level.tileset} if drawn == "tileset" else {}
        options = PictureOptions(style=drawn, frame=False, style_options=own)
        picture = LivePicture(self._tracker.shown, options, level.size)
        self.style = style
        return picture

    def _begin_level(self, level: _Level) -> Frame:
        self._level = None
        try:
            self._picture = self._lay_out(level, level.styles[0])
        except InputError:
            if len(level.styles) == 1:
                raise
            self._picture = self._lay_out(level, level.styles[-1])
        self._level, self._is_tab_waiting = level, True
        self._tiles.clear()
        outline, geometry = self._picture.outline, self.shape.geometry
        own_steps = np.subtract(geometry.corners(2, 2), geometry.corners(0, 0)) / 2
        self._stretch = own_steps / cell_spacing(outline)
        self._shift = geometry.center((0, 0)) - self._stretch * outline.center((0, 0))
        return Frame(
            {
                "type": "level",
                "tile": TILE,
                "mapStyle": self.style,
                "isSourceArt": STYLES[self.style].needs_source_art,
                "isPrivate": level.is_private,
                "stretch": self._stretch.tolist(),
                "shift": self._shift.tolist(),
            }
        )

    # Tiles

    def _visible_box(self, view: View) -> Box:
        corners = (np.reshape(view.box, (2, 2)) - self._shift) / self._stretch
        box = Box(
            *np.floor(corners[0]).astype(int).tolist(), *np.ceil(corners[1]).astype(int).tolist()
        )
        return box.within(self._picture.box)

    def _keys_in(self, view: View) -> list[Key]:
        """Those of the tiles in view, from the middle outward."""
        seen = self._visible_box(view)
        if seen.is_empty:
            return []
        x, y = (seen.left + seen.right) // 2 // TILE, (seen.top + seen.bottom) // 2 // TILE
        reach = math.isqrt(MAX_TILES) // 2
        cols = range(max(seen.left // TILE, x - reach), min(-(-seen.right // TILE), x + reach))
        rows = range(max(seen.top // TILE, y - reach), min(-(-seen.bottom // TILE), y + reach))
        keys = ((col, row) for col in cols for row in rows)
        return sorted(keys, key=lambda key: math.dist(key, (x, y)))

    def _missing_tile(self, keys: list[Key]) -> Frame | None:
        tiles, live = self._tiles, self._picture
        for seen in tiles.keys() & set(keys):
            tiles.move_to_end(seen)
        if (key := next((key for key in keys if key not in tiles), None)) is None:
            return None
        box = Box(0, 0, TILE, TILE).moved(key[0] * TILE, key[1] * TILE).within(live.box)
        picture = live.picture_of(box)
        pixels = _pixels(picture, box)
        tiles[key] = _Tile(box, live.contents_of(picture, box), live.revision)
        self._is_tab_waiting = True
        dropped = [tiles.popitem(last=False)[0] for _ in range(len(tiles) - MAX_TILES)]
        return Frame({"type": "pixels", "box": box, "dropped": dropped}, pixels)

    def _end_of_tiles(self) -> Frame | None:
        """No tile can be marked as the last: the view may move so that it needs none after it."""
        was_waiting, self._is_tab_waiting = self._is_tab_waiting, False
        return Frame({"type": "covered"}) if was_waiting else None

    # Patches

    def _first_patch(self, changes: Changes, view: View) -> Frame | None:
        """The cells of the latest edits, which are painted again later with all that they reach."""
        live, seen = self._picture, self._visible_box(view)
        renamed, reached = live.update(self._tracker.shown, changes)
        edited = [live.box_around(each.grown(FIRST_PATCH_REACH)) for each in changes.windows]
        patch = None
        for box in filter(seen.touches, (*edited, *renamed)):
            joined = box.joined(patch or box).within(live.box)
            is_compact = _area(joined) <= 2 * (_area(box) + _area(patch or box))
            if is_compact and _area(joined) <= LARGEST_FIRST_PATCH:
                patch = joined
        for tile in self._tiles.values():
            tile.spoil([*reached, patch] if patch else reached)
        return patch and _patch_frame(live.picture_of(patch), patch)

    def _catch_up(self, keys: list[Key], view: View) -> Frame | None:
        """Repair the tiles in view, and then work out what the edits changed far from them."""
        live, tiles = self._picture, [self._tiles[key] for key in keys]
        deadline = time.monotonic() + TIME_SLICE
        while time.monotonic() < deadline:
            if stale := [tile for tile in tiles if tile.revision != live.revision]:
                if patch := self._repair(min(stale, key=lambda tile: tile.dirty is None)):
                    return patch
            elif self._is_style_stale:
                self._choose_style()
                if (level := self._level_for(view)) != self._level:
                    return self._begin_level(level)
            elif self._must_wait():
                time.sleep(TIME_SLICE)
            elif not live.settle():
                return None
        return Frame({"type": "working"})

    def _must_wait(self) -> bool:
        is_slow = self._picture.has_names and not self._is_small
        return is_slow and time.monotonic() < self._edited_at + PAUSE

    def _repair(self, tile: _Tile) -> Frame | None:
        live = self._picture
        picture = live.picture_of(tile.box)
        contents = live.contents_of(picture, tile.box)
        tile.spoil(tile.contents.differences(contents, tile.box))
        patch = tile.dirty and _patch_frame(picture, tile.dirty)
        tile.contents, tile.revision, tile.dirty = contents, live.revision, None
        return patch


def _area(box: Box) -> int:
    return box.width * box.height


def _pixels(picture: Picture, box: Box) -> bytes:
    return b"".join(strip.tobytes() for strip in render_strips(picture, box))


def _patch_frame(picture: Picture, box: Box) -> Frame:
    return Frame({"type": "pixels", "box": box, "isPatch": True}, _pixels(picture, box))
