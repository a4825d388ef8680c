"""The tiles style: a map from another program, in its own art, under our overlays."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from tilewright.drawing.canvas import EMPTY_SPRITE, Box, Canvas, Sprite, sprite_of
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.overlay_theme import IllustratedTheme
from tilewright.drawing.scan import ScanGeometry, ScanShape, straightened
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LARGEST_PAINTED, MapPainter
from tilewright.errors import InputError
from tilewright.grid import Flags, Geometry
from tilewright.scene import Scene
from tilewright.scene.scene import no_markers
from tilewright.scene.source_art import ArtLayer, Backdrop, PlacedImage, TileImages, find_art_source


class ScanTheme(IllustratedTheme):
    """A pictured maze is shown for its route, which is bolder than on a map with art to look at."""

    route_width, smallest_dashed = 0.12, math.inf


class Painter(MapPainter):
    is_framed_by_default = names_towns_when_bare = False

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
                "tabletop or a picture. Use another style."
            )
        own, layers, self.paper, scan = source.art()
        self._zoom = zoom = max(1, min(math.ceil(options.scale), LARGEST_PAINTED // own.width))
        self.enlargement = options.scale / zoom
        sizes = (zoom * length for length in (own.width, own.height, own.pitch))
        shape = CellShape(Geometry(scene.board.grid, *sizes))
        if scan is not None:
            image, self.theme = scan.image, ScanTheme
            if options.frame is None:  # a scan's margins are its own frame
                shape = ScanShape(ScanGeometry(scene.board.grid, scan, zoom))
            else:
                image = straightened(scan, own)
            layers = [Backdrop(PlacedImage(image.convert("RGBA"))), *layers]
        if scene.is_under_fog:
            layers = [_known_part(layer, scene.is_known, own) for layer in layers]
        self._layers = [_prepare_layer(layer, CellShape(own)) for layer in layers]
        super().__init__(scene, options, shape, scene.pins(no_markers))

    def paint_map(self, canvas: Canvas) -> None:
        (left, top, right, bottom), zoom = canvas.box, self._zoom
        box = Box(left // zoom, top // zoom, -(-right // zoom), -(-bottom // zoom))
        art = Canvas.filled(box, self.paper)
        for paint_layer in self._layers:
            paint_layer(art)
        enlarged = art.pixels.repeat(zoom, axis=0).repeat(zoom, axis=1)
        canvas.pixels[:] = enlarged[canvas.box.moved(-box.left * zoom, -box.top * zoom).slices]


def _known_part(layer: ArtLayer, is_known: Flags, geometry: Geometry) -> ArtLayer:
    """The fog covers whole cells, but a tall tile or an object would reach out from under it."""
    if isinstance(layer, TileImages):
        keys = np.where(is_known, layer.keys, len(layer.images))
        return layer._replace(images=[*layer.images, None], keys=keys)
    if isinstance(layer, Backdrop):
        return layer
    feet = (geometry.cell_at(x + image.width / 2, y + image.height - 1) for image, x, y in layer)
    return [each for each, foot in zip(layer, feet, strict=True) if foot and is_known[foot]]


def _prepare_layer(layer: ArtLayer, shape: CellShape) -> Callable[[Canvas], None]:
    """A function that paints it. Its images are made into sprites only once."""
    if isinstance(layer, Backdrop):
        return partial(_paint_backdrop, layer, Sprite(np.asarray(layer.picture.image), 0, 0))
    if isinstance(layer, TileImages):
        return _prepare_tiles(layer, shape)
    sprites, zeros = [sprite_of(*placed) for placed in layer], np.zeros(len(layer), np.int64)
    return lambda canvas: canvas.blit_each(sprites, np.arange(len(sprites)), zeros, zeros)


def _prepare_tiles(layer: TileImages, shape: CellShape) -> Callable[[Canvas], None]:
    sprites = [sprite_of(*placed) if placed else EMPTY_SPRITE for placed in layer.images]
    has_image = np.array([placed is not None for placed in layer.images])
    # How far from its cell's corner a tile may show.
    reach = max(max(abs(each.left), abs(each.top)) + max(each.pixels.shape) for each in sprites)

    def paint(canvas: Canvas) -> None:
        window = shape.cells_under(canvas.box, reach)
        keys = layer.keys[window.slices]
        is_drawn = has_image[keys]
        xs, ys = shape.corners_where(is_drawn, window)
        order = np.lexsort((-xs if layer.is_leftward else xs, -ys if layer.is_upward else ys))
        canvas.blit_each(sprites, keys[is_drawn][order], xs[order], ys[order])

    return paint


def _paint_backdrop(backdrop: Backdrop, sprite: Sprite, canvas: Canvas) -> None:
    (image, left, top), box = backdrop.picture, canvas.box
    xs, ys = np.array([left]), np.array([top])
    if backdrop.repeats_x:
        xs = np.arange(box.left - (box.left - left) % image.width, box.right, image.width)
    if backdrop.repeats_y:
        ys = np.arange(box.top - (box.top - top) % image.height, box.bottom, image.height)
    canvas.blit(sprite, *np.meshgrid(xs, ys))
