"""The tiles style: a map from another program, in its own art, under our overlays."""

import math
import threading
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.board import Board
from tilewright.board.difference import BY_NEIGHBORS
from tilewright.drawing.canvas import EMPTY_SPRITE, Box, Canvas, Sprite, fade, sprite_of
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.overlay_theme import IllustratedTheme
from tilewright.drawing.plain import terrain_sprite
from tilewright.drawing.scan import ScanGeometry, ScanShape, straightened
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LARGEST_PAINTED, MapPainter
from tilewright.errors import InputError, Option
from tilewright.grid import Flags, Geometry, Window
from tilewright.scene import Scene
from tilewright.scene.palette import FLOOR
from tilewright.scene.players import ART
from tilewright.scene.scene import no_markers
from tilewright.scene.source_art import Backdrop, PlacedImage, TileImages, find_art_source

# The map's own art shows faintly through a cell that was painted over.
FLOOR_OPACITY = 0.8
# Tiles or terrain that change a cell may decide whether those this near count as painted over.
PAINT_REACH = 2


class ScanTheme(IllustratedTheme):
    """A pictured maze is shown for its route, which is bolder than on a map with art to look at."""

    route_width, smallest_dashed = 0.12, math.inf


class Painter(MapPainter):
    is_framed_by_default = names_towns_when_bare = False
    follows_edits = True

    def __init__(self, scene: Scene, options: PictureOptions) -> None:
        source = find_art_source(scene.board)
        if scene.is_for_players and source is None:
            raise InputError(
                "A file's own art may show secrets, so the players' version is not drawn in the "
                "style tiles. Use another style, or allow it with ",
                Option("public", ART),
                ".",
            )
        if source is None:
            raise InputError(
                "The style tiles needs an orthogonal or hex map from Tiled, or one from a virtual "
                "tabletop or a picture. Use another style."
            )
        # A board under fog has lost the terrain that tells what was painted over.
        self._whole_board = board = scene.whole_board or scene.board
        self._version, self._lock = board.version, threading.Lock()
        own, layers, self.paper, scan = source.art(board)
        if own.grid.shape != board.shape:
            raise InputError("The map no longer has the size of its file's art. Use another style.")
        own_shape = CellShape(own)
        self._zoom = zoom = max(1, min(math.ceil(options.scale), LARGEST_PAINTED // own.width))
        self.enlargement = options.scale / zoom
        sizes = (zoom * length for length in (own.width, own.height, own.pitch))
        shape = CellShape(Geometry(scene.board.grid, *sizes))
        if scan is not None:
            image, self.theme = scan.image, ScanTheme
            if options.frame is None:  # a scan's margins are its own frame
                shape = ScanShape(ScanGeometry(scene.board.grid, scan, zoom))
                own_shape = ScanShape(ScanGeometry(scene.board.grid, scan, 1))
            else:
                image = straightened(scan, own)
            layers = [Backdrop(PlacedImage(image.convert("RGBA"))), *layers]
        # The fog covers whole cells, but a tall tile or an object would reach out from under it.
        is_known = scene.is_known if scene.is_under_fog else None
        self._tile_layers: list[_TileLayer] = []
        self._layers: list[Callable[[Canvas], None]] = []
        for layer in (*layers, _PaintedCells(board, own).tiles):
            if isinstance(layer, TileImages):
                self._tile_layers.append(_TileLayer(layer, own_shape, is_known))
                self._layers.append(self._tile_layers[-1].paint)
            elif isinstance(layer, Backdrop):
                sprite = Sprite(np.asarray(layer.picture.image), 0, 0)
                self._layers.append(partial(_paint_backdrop, layer, sprite))
            else:
                self._layers.append(_prepare_objects(layer, own, is_known))
        self._own_step = max(1, min(own.width, own.height, own.pitch))
        super().__init__(scene, options, shape, scene.pins(no_markers))

    def _follow_edits(self) -> None:
        with self._lock:
            version, windows = self._whole_board.changes_since(self._version)
            # A stroke changes several planes in nearly the same place.
            whole = self._whole_board.grid.window
            for window in _merged([each.grown(PAINT_REACH).within(whole) for each in windows]):
                for layer in self._tile_layers:
                    layer.update(window)
            self._version = version

    def edit_reach(self, window: Window) -> int:
        self._follow_edits()
        reach = max(layer.reach for layer in self._tile_layers) // self._own_step
        return max(reach + PAINT_REACH, super().edit_reach(window))

    def paint_map(self, canvas: Canvas) -> None:
        self._follow_edits()
        (left, top, right, bottom), zoom = canvas.box, self._zoom
        box = Box(left // zoom, top // zoom, -(-right // zoom), -(-bottom // zoom))
        art = Canvas.filled(box, self.paper)
        for paint_layer in self._layers:
            paint_layer(art)
        enlarged = art.pixels.repeat(zoom, axis=0).repeat(zoom, axis=1)
        canvas.pixels[:] = enlarged[canvas.box.moved(-box.left * zoom, -box.top * zoom).slices]


def _merged(windows: list[Window]) -> list[Window]:
    """Joins those whose joint window is no larger than both together."""
    merged: list[Window] = []
    for window in windows:
        if merged and merged[-1].joined(window).area <= merged[-1].area + window.area:
            window = merged.pop().joined(window)
        merged.append(window)
    return merged


class _TileLayer:
    """Each tile is made into a sprite once. `reach` is how far from its corner any may show."""

    def __init__(self, tiles: TileImages, shape: CellShape, is_known: Flags | None) -> None:
        self._tiles, self._shape, self._is_known = tiles, shape, is_known
        self._sprites, self._indices, self.reach = [EMPTY_SPRITE], {0: 0}, 0
        self._keys = np.zeros(shape.geometry.grid.shape, np.int32)
        self.update(shape.geometry.grid.window)

    def update(self, window: Window) -> None:
        ids = self._tiles.ids_in(window)
        if self._is_known is not None:
            ids = np.where(self._is_known[window.slices], ids, 0)
        if ids.max(initial=0) > ids.size:
            used = np.unique(ids)
            ids = np.searchsorted(used, ids)
            table = np.array(list(map(self._index_of, used.tolist())))
        else:  # counting is much faster than sorting
            table = np.bincount(ids.ravel())
            table[table > 0] = list(map(self._index_of, np.flatnonzero(table).tolist()))
        self._keys[window.slices] = table[ids]

    def _index_of(self, tile: int) -> int:
        if tile not in self._indices:
            placed = self._tiles.image_of(tile)
            sprite = sprite_of(*placed) if placed else EMPTY_SPRITE
            self._indices[tile] = len(self._sprites)
            self._sprites.append(sprite)
            reach = max(abs(sprite.left), abs(sprite.top)) + max(sprite.pixels.shape)
            self.reach = max(self.reach, reach)
        return self._indices[tile]

    def paint(self, canvas: Canvas) -> None:
        tiles, window = self._tiles, self._shape.cells_under(canvas.box, self.reach)
        keys = self._keys[window.slices]
        if (is_drawn := keys != 0).any():
            xs, ys = self._shape.corners_where(is_drawn, window)
            order = np.lexsort((-xs if tiles.is_leftward else xs, -ys if tiles.is_upward else ys))
            which = keys[is_drawn][order].astype(np.intp)
            canvas.blit_each(self._sprites, which, xs[order], ys[order])


class _PaintedCells:
    """The terrain that the art does not show, with a tile for each kind of cell."""

    def __init__(self, board: Board, geometry: Geometry) -> None:
        self._board, self._geometry = board, geometry
        self._ids: dict[tuple[tuple[str, int], ...], int] = {}
        self.tiles = TileImages(self._ids_in, self._image_of)

    def _ids_in(self, window: Window) -> NDArray[Any]:
        board, ids = self._board, np.zeros(window.shape, np.intp)
        source = find_art_source(board)
        if source is None or not (is_painted := source.painted_over(board, window)).any():
            return ids
        planes = {
            name: masks[is_painted].astype(int) for name, masks in board.layers(window).items()
        }
        kinds = np.zeros(np.count_nonzero(is_painted), np.int64)
        for name, masks in planes.items():
            if board.terrains[name].kind == "area":
                masks[masks != 0] = BY_NEIGHBORS
            kinds = np.unique(kinds << 16 | masks & 0xFFFF, return_inverse=True)[1]
        terrains = (
            tuple((name, int(masks[first])) for name, masks in planes.items() if masks[first])
            for first in np.unique(kinds, return_index=True)[1]
        )
        table = [self._ids.setdefault(each, len(self._ids) + 1) for each in terrains]
        ids[is_painted] = np.array(table)[kinds]
        return ids

    def _image_of(self, tile: int) -> PlacedImage:
        image = edited_cell(self._geometry, self._board, dict(list(self._ids)[tile - 1]))
        return PlacedImage(image.resize((self._geometry.width, self._geometry.height)))


def edited_cell(geometry: Geometry, board: Board, terrain: Mapping[str, int]) -> Image.Image:
    """A cell with these masks in the plain style, to lie over a map's art. A huge one is shrunk."""
    shrink = math.ceil(max(geometry.width, geometry.height) / LARGEST_PAINTED)
    sizes = (max(1, n // shrink) for n in (geometry.width, geometry.height, geometry.pitch))
    shape = CellShape(Geometry(board.grid, *sizes))
    canvas, pen = Canvas.blank(Box(0, 0, shape.geometry.width, shape.geometry.height)), shape.pen()
    pen.polygon(shape.outline, FLOOR)
    canvas.blit(fade(pen.sprite(), FLOOR_OPACITY), 0, 0)
    for name, mask in terrain.items():
        shown = board.grid.center_mask - 1 if mask == BY_NEIGHBORS else mask
        canvas.blit(terrain_sprite(shape, board.terrains[name], shown, lettered=True), 0, 0)
    return canvas.image()


def _prepare_objects(
    objects: list[PlacedImage], geometry: Geometry, is_known: Flags | None
) -> Callable[[Canvas], None]:
    if is_known is not None:
        feet = (geometry.cell_at(x + each.width / 2, y + each.height - 1) for each, x, y in objects)
        objects = [each for each, at in zip(objects, feet, strict=True) if at and is_known[at]]
    sprites, zeros = [sprite_of(*placed) for placed in objects], np.zeros(len(objects), np.int64)
    return lambda canvas: canvas.blit_each(sprites, np.arange(len(sprites)), zeros, zeros)


def _paint_backdrop(backdrop: Backdrop, sprite: Sprite, canvas: Canvas) -> None:
    (image, left, top), box = backdrop.picture, canvas.box
    xs, ys = np.array([left]), np.array([top])
    if backdrop.repeats_x:
        xs = np.arange(box.left - (box.left - left) % image.width, box.right, image.width)
    if backdrop.repeats_y:
        ys = np.arange(box.top - (box.top - top) % image.height, box.bottom, image.height)
    canvas.blit(sprite, *np.meshgrid(xs, ys))
