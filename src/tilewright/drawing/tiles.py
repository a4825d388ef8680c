"""The tiles style: a map from another program, in its own art, under our overlays."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from tilewright.drawing.canvas import Box, Canvas, Sprite, sprite_of
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.overlays import Overlays
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LegendEntry, MapPainter
from tilewright.errors import InputError
from tilewright.grid import Geometry
from tilewright.scene import Scene
from tilewright.scene.source_art import ArtLayer, Backdrop, TileImages, find_art_source

# Up to this many pixels a cell, overlays are drawn sharp. Beyond, they are enlarged with the art.
LARGEST_PAINTED = 256


class Painter(MapPainter):
    is_framed_by_default = False

    def __init__(self, scene: Scene, options: PictureOptions) -> None:
        source = find_art_source(scene.board)
        if scene.is_for_players:
            raise InputError(
                "A file's own art may show secrets, so the players' version is not drawn in the "
                "style tiles. Use another style."
            )
        if source is None:
            raise InputError(
                "The style tiles needs an orthogonal or hex map from Tiled, or one from a virtual "
                "tabletop. Use another style."
            )
        own, layers, self.paper = source.art()
        self._layers = [_prepare_layer(layer, CellShape(own)) for layer in layers]
        self._zoom = zoom = max(1, min(math.ceil(options.scale), LARGEST_PAINTED // own.width))
        self.enlargement = options.scale / zoom
        sizes = (zoom * length for length in (own.width, own.height, own.pitch))
        self.shape = CellShape(Geometry(scene.board.grid, *sizes))
        self._overlays = Overlays(scene, self.shape, scene.pins({}), numbers=options.numbers)
        self.shows_heat = self._overlays.shows_heat

    def paint(self, canvas: Canvas) -> None:
        on_map, zoom = canvas.part(self.box), self._zoom
        if on_map.box.is_empty:
            return
        left, top, right, bottom = on_map.box
        small = Canvas.filled(
            Box(left // zoom, top // zoom, -(-right // zoom), -(-bottom // zoom)), self.paper
        )
        for paint_layer in self._layers:
            paint_layer(small)
        enlarged = small.pixels.repeat(zoom, axis=0).repeat(zoom, axis=1)
        on_map.pixels[:] = enlarged[
            on_map.box.moved(-small.box.left * zoom, -small.box.top * zoom).slices
        ]
        self._overlays.paint(on_map)
        self._overlays.paint_fog(on_map)

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        return iter(())


def _prepare_layer(layer: ArtLayer, shape: CellShape) -> Callable[[Canvas], None]:
    """A function that paints it. Its images are made into sprites only once."""
    if isinstance(layer, Backdrop):
        return partial(_paint_backdrop, layer, Sprite(np.asarray(layer.picture.image), 0, 0))
    if isinstance(layer, TileImages):
        return _TileLayerPainter(layer, shape).paint
    sprites, zeros = [sprite_of(*placed) for placed in layer], np.zeros(len(layer), np.int64)
    return lambda canvas: canvas.blit_each(sprites, np.arange(len(sprites)), zeros, zeros)


class _TileLayerPainter:
    def __init__(self, layer: TileImages, shape: CellShape) -> None:
        self._keys, self._shape = layer.keys, shape
        self._x_order, self._y_order = -1 if layer.is_leftward else 1, -1 if layer.is_upward else 1
        blank = Sprite(np.zeros((1, 1, 4), np.uint8), 0, 0)
        self._sprites = [sprite_of(*placed) if placed else blank for placed in layer.images]
        self._has_image = np.array([placed is not None for placed in layer.images])
        # How far from its cell's corner a tile may show.
        self._reach = max(
            max(abs(each.left), abs(each.top)) + max(each.pixels.shape) for each in self._sprites
        )

    def paint(self, canvas: Canvas) -> None:
        window = self._shape.cells_under(canvas.box, self._reach)
        keys = self._keys[window.slices]
        is_drawn = self._has_image[keys]
        xs, ys = self._shape.corners_where(is_drawn, window)
        order = np.lexsort((xs * self._x_order, ys * self._y_order))
        canvas.blit_each(self._sprites, keys[is_drawn][order], xs[order], ys[order])


def _paint_backdrop(backdrop: Backdrop, sprite: Sprite, canvas: Canvas) -> None:
    (image, left, top), box = backdrop.picture, canvas.box
    xs, ys = np.array([left]), np.array([top])
    if backdrop.repeats_x:
        xs = np.arange(box.left - (box.left - left) % image.width, box.right, image.width)
    if backdrop.repeats_y:
        ys = np.arange(box.top - (box.top - top) % image.height, box.bottom, image.height)
    canvas.blit(sprite, *np.meshgrid(xs, ys))
