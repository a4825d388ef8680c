"""Sends a tab the tiles of the map that it needs, and patches them after each edit.

The page places everything in "map pixels", those of the picture at scale 1. A zoom level is the
picture at one size of cell. Levels round their cells differently, so each is stretched to fit.
"""

import math
from collections import OrderedDict
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.attributes import same_values
from tilewright.board.markers import NAME
from tilewright.board.secrets import places_to_draw
from tilewright.drawing import PictureOptions, lay_out_for
from tilewright.drawing.canvas import Box
from tilewright.drawing.layout import style_of
from tilewright.drawing.picture import (
    Picture,
    cell_spacing,
    edit_reach,
    follows_edits,
    keep_regions,
    render_strips,
)
from tilewright.drawing.registry import FALLBACK_STYLE, HEX_SIZE, SQUARE_SIZE, STYLES
from tilewright.drawing.shape import CellShape
from tilewright.grid import Grid, Window
from tilewright.scene import Scene
from tilewright.scene.geography import REGION_ATTRIBUTES
from tilewright.scene.tileset import UserTileset
from tilewright.studio.messages import Frame, View

TILE = 512
MAX_TILES = 160
# The sizes of a cell that are drawn. Under SMALLEST_STYLED, cells are plain blocks of color.
HEX_LEVELS, SQUARE_LEVELS = (2, 6, 14, 26, HEX_SIZE, 2 * HEX_SIZE), (1, 3, 8, 16, 32, 64, 128)
SMALLEST_STYLED = 8
# A level serves until it would be enlarged by more than this.
MAX_STRETCH = 1.2
LARGEST_PATCH = 2**21  # pixels


def base_shape(grid: Grid) -> CellShape:
    return CellShape.of_size(grid, HEX_SIZE if grid.is_hex else SQUARE_SIZE)


class TileStream:
    """It remembers which tiles its tab holds, and keeps them up to date.

    Call `show` before each `next_frame`. `style` is the name of the style in use.
    """

    def __init__(self, grid: Grid) -> None:
        self.shape, self.style = base_shape(grid), FALLBACK_STYLE
        self._scene = Scene(Board(grid))
        self._is_private = False
        self._tileset: UserTileset | None = None
        self._usual_style: str | None = None
        self._is_replaced = False
        self._version, self._features = self.board.version, self._labeled_features()
        self._region_texts: dict[str, NDArray[Any]] = {}
        self._stretch, self._shift = np.ones(2), np.zeros(2)
        self._level: tuple[str, int] | None = None
        self._picture: Picture | None = None
        # By column and row, least recently seen first: whether each is still up to date.
        self._sent_tiles: OrderedDict[tuple[int, int], bool] = OrderedDict()
        self._is_tab_waiting = False

    @property
    def board(self) -> Board:
        return self._scene.board

    def show(
        self,
        scene: Scene,
        *,
        is_private: bool = False,
        tileset: UserTileset | None = None,
        usual_style: str | None = None,
    ) -> None:
        """If it `is_private`, the page must not keep the pixels that it had before."""
        if is_private != self._is_private or tileset is not self._tileset:
            self._level = None
        self._is_replaced |= scene is not self._scene
        self._scene, self._is_private, self._tileset = scene, is_private, tileset
        self._usual_style = usual_style or ("tileset" if tileset else None)

    def _labeled_features(self) -> tuple[object, ...]:
        """A change to any of these moves labels, and so may show anywhere in the picture."""
        board = self.board
        return dict(board.markers), board.rooms, places_to_draw(board), self._labels()

    def _labels(self) -> tuple[object, ...]:
        """Where names lie and what they are. A large world has a few thousand."""
        places = np.flatnonzero(self.board.has_attribute(NAME))
        return (
            (places.tolist(), self.board.attribute(NAME).flat[places].tolist())
            if len(places)
            else ()
        )

    def _region_planes(self) -> dict[str, NDArray[Any]]:
        present = (name for name in REGION_ATTRIBUTES if name in self.board.attribute_names)
        return {name: self.board.attribute(name) for name in present}

    def _note_regions(self) -> None:
        self._region_texts = {name: plane.copy() for name, plane in self._region_planes().items()}

    def _have_regions_changed(self, windows: list[Window]) -> bool:
        """Only the edited cells are compared, as a country may have a million."""
        planes, known = self._region_planes(), self._region_texts
        return planes.keys() != known.keys() or not all(
            same_values(planes[name][window.slices], known[name][window.slices])
            for name in planes
            for window in windows
        )

    def style_for(self, view: View) -> str:
        return view.style or self._usual_style or style_of(replace(self._scene).under_fog())

    def next_frame(self, view: View) -> Frame | None:
        """The most urgent of what the tab lacks, or None if it is up to date."""
        sizes = HEX_LEVELS if self.board.grid.is_hex else SQUARE_LEVELS
        size = next(
            (size for size in sizes if size * MAX_STRETCH >= view.zoom * self.shape.size),
            sizes[-1],
        )
        style = self.style_for(view)
        level = (style if size >= SMALLEST_STYLED else FALLBACK_STYLE, size)
        if level != self._level or style != self.style:
            self.style = style
            return self._begin_level(level, style)
        return self._patch(view) or self._tile(view) or self._end_of_tiles()

    def _lay_out(self, level: tuple[str, int], earlier: Picture | None = None) -> Picture:
        """If only terrain has changed since an `earlier` picture, its regions serve again."""
        style, size = level
        own = {"tileset": self._tileset} if style == "tileset" else {}
        options = PictureOptions(style=style, frame=False, style_options=own)
        picture = lay_out_for(replace(self._scene), options, size)
        self._is_replaced = False
        if earlier is not None and self._region_texts:
            keep_regions(picture, earlier)
        return picture

    def _begin_level(self, level: tuple[str, int], style: str) -> Frame:
        self._picture, self._level = self._lay_out(level), level
        self._note_regions()
        self._version, self._features = self.board.version, self._labeled_features()
        self._sent_tiles.clear()
        self._is_tab_waiting = True
        steps, first = cell_spacing(self._picture), self._picture.center((0, 0))
        geometry = self.shape.geometry
        own_steps = np.subtract(geometry.corners(2, 2), geometry.corners(0, 0)) / 2
        self._stretch = own_steps / steps
        self._shift = geometry.center((0, 0)) - self._stretch * first
        placing = {"stretch": self._stretch.tolist(), "shift": self._shift.tolist()}
        return Frame(
            {
                "type": "level",
                "tile": TILE,
                "mapStyle": style,
                "isSourceArt": STYLES[style].needs_source_art,
                "isPrivate": self._is_private,
                **placing,
            }
        )

    def _visible_box(self, view: View) -> Box:
        assert self._picture is not None
        corners = (np.reshape(view.box, (2, 2)) - self._shift) / self._stretch
        box = Box(
            *np.floor(corners[0]).astype(int).tolist(), *np.ceil(corners[1]).astype(int).tolist()
        )
        return box.within(Box(0, 0, *self._picture.size))

    def _pixels_frame(self, box: Box, **details: object) -> Frame:
        assert self._picture is not None
        pixels = b"".join(strip.tobytes() for strip in render_strips(self._picture, box))
        return Frame({"type": "pixels", "box": box, **details}, pixels)

    def _patch(self, view: View) -> Frame | None:
        """Repaint around what changed. Tiles that one patch cannot repair are drawn again later."""
        assert self._level is not None
        self._version, windows = self.board.changes_since(self._version)
        features = self._labeled_features()
        needs_layout, self._features = features != self._features, features
        if self._is_replaced or self._have_regions_changed(windows):
            needs_layout = True
            self._note_regions()
        if not windows and not needs_layout:
            return None
        assert self._picture is not None
        if needs_layout or not follows_edits(self._picture):
            earlier = None if needs_layout else self._picture
            self._picture = self._lay_out(self._level, earlier)
        whole = Box(0, 0, *self._picture.size)
        changed = whole if needs_layout else self._box_around(reduce(Window.joined, windows))
        patched = changed.within(self._visible_box(view).grown(TILE))
        if patched.width * patched.height > LARGEST_PATCH:
            patched = Box(0, 0, 0, 0)
        for key in self._sent_tiles:
            touched = _box_of(key).within(changed).within(whole)
            if not touched.is_empty and touched.within(patched) != touched:
                self._sent_tiles[key] = False
        return None if patched.is_empty else self._pixels_frame(patched, isPatch=True)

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
        seen = self._visible_box(view)
        if seen.is_empty:
            return None
        x, y = (seen.left + seen.right) // 2 // TILE, (seen.top + seen.bottom) // 2 // TILE
        reach = math.isqrt(MAX_TILES) // 2
        keys = [
            (col, row)
            for col in range(
                max(seen.left // TILE, x - reach), min(math.ceil(seen.right / TILE), x + reach)
            )
            for row in range(
                max(seen.top // TILE, y - reach), min(math.ceil(seen.bottom / TILE), y + reach)
            )
        ]
        for key in self._sent_tiles.keys() & set(keys):
            self._sent_tiles.move_to_end(key)
        missing = [key for key in keys if not self._sent_tiles.get(key)]
        if not missing:
            return None
        key = min(missing, key=lambda key: math.dist(key, (x, y)))
        self._sent_tiles[key] = self._is_tab_waiting = True
        dropped = [
            self._sent_tiles.popitem(last=False)[0]
            for _ in range(len(self._sent_tiles) - MAX_TILES)
        ]
        box = _box_of(key).within(Box(0, 0, *self._picture.size))
        return self._pixels_frame(box, dropped=dropped)

    def _end_of_tiles(self) -> Frame | None:
        """No tile can be marked as the last: the view may move so that it needs none after it."""
        was_waiting, self._is_tab_waiting = self._is_tab_waiting, False
        return Frame({"type": "covered"}) if was_waiting else None


def _box_of(key: tuple[int, int]) -> Box:
    return Box(0, 0, TILE, TILE).moved(key[0] * TILE, key[1] * TILE)
