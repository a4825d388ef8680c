"""Prepares a Tiled map's own tiles, objects and pictures for drawing, as Tiled shows them."""

import io
import math
import re
from collections.abc import Callable
from functools import cache, partial
from itertools import filterfalse

import numpy as np
from PIL import Image, ImageChops

from tilewright import files
from tilewright.errors import InputError, quote
from tilewright.files.images import open_image, to_rgba
from tilewright.grid import Geometry, Window
from tilewright.io.dependencies import Dependencies, resolve
from tilewright.io.tiled import gids, shapes
from tilewright.io.tiled.document import (
    Layer,
    ObjectLayer,
    TiledMap,
    TiledObject,
    TileLayer,
    Tileset,
)
from tilewright.io.tiled.model import Illustrated
from tilewright.io.tiled.objects import is_marker
from tilewright.io.tiled.vocabulary import Verdict, classify
from tilewright.scene.palette import PAPER
from tilewright.scene.source_art import ArtLayer, Backdrop, PlacedImage, SourceArt, TileImages

# In pixels: for one tile or object, and for all of a map's together.
LARGEST_OBJECT, MAX_SPRITE_PIXELS = 2**26, 2**28


def describe_art(
    document: TiledMap,
    gids_in: Callable[[TileLayer, Window], gids.Gids],
    pictures: "Pictures",
    *,
    has_actors: bool = True,
) -> SourceArt:
    """Unless it `has_actors`, it lacks the objects that are markers, actors or items."""
    builder = _ArtBuilder(document, gids_in, pictures, has_actors)
    color = document.data.backgroundcolor
    layers = [part for each in document.layers if each.is_visible for part in builder.build(each)]
    return SourceArt(builder.geometry, layers, _parse_color(color)[:3] if color else PAPER)


def _is_actor(item: TiledObject) -> bool:
    assert item.tileset is not None
    classes = (item.data.class_name, item.tileset.tile(item.tile_id).class_name)
    return is_marker(item) or Verdict.OTHER in map(classify, classes)


class Pictures:
    """Opens each of the pictures once, and cuts tiles out of them."""

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies, self._open_picture = dependencies, cache(self._read)

    def _read(self, name: str, transparent_color: str) -> Image.Image:
        dependencies = self._dependencies
        with files.naming(dependencies.path_of(name)):
            image = to_rgba(open_image(io.BytesIO(dependencies.read(name))))
        if not transparent_color:
            return image
        pixels = np.array(image)
        pixels[(pixels[..., :3] == _parse_color(transparent_color)[:3]).all(axis=-1)] = 0
        return Image.fromarray(pixels)

    def picture(self, owner: Illustrated, folder: str) -> Image.Image:
        return self._open_picture(resolve(folder, owner.image), owner.transparentcolor)

    def sheet_shape(self, tileset: Tileset) -> tuple[int, int]:
        """The rows and columns of tiles. Tiled goes by the picture, and not by what is stated."""
        data, whole = tileset.data, self.picture(tileset.data, tileset.folder)
        rows, columns = (
            max(0, length - data.margin + data.spacing) // (tile + data.spacing) if tile else 0
            for length, tile in ((whole.height, data.tileheight), (whole.width, data.tilewidth))
        )
        return rows, columns

    def tile_image(self, tileset: Tileset, tile_id: int) -> Image.Image:
        """An animated tile shows its first frame."""
        if animation := tileset.tile(tile_id).animation:
            tile_id = animation[0].tileid
        data, tile = tileset.data, tileset.tile(tile_id)
        if data.image:
            whole = self.picture(data, tileset.folder)
            longest = max(whole.size)
            width, height = min(data.tilewidth, longest), min(data.tileheight, longest)
            columns = (whole.width - data.margin + data.spacing) // max(width + data.spacing, 1)
            if min(width, height, columns) > 0 and tile_id >= 0:
                row, col = divmod(tile_id, columns)
                x = data.margin + col * (width + data.spacing)
                y = min(data.margin + row * (height + data.spacing), whole.height)
                return whole.crop((x, y, x + width, y + height))
        elif tile.image:
            whole, x, y = self.picture(tile, tileset.folder), max(tile.x, 0), max(tile.y, 0)
            right = min(x + (tile.width or whole.width), whole.width)
            bottom = min(y + (tile.height or whole.height), whole.height)
            if x < right and y < bottom:
                return whole.crop((x, y, right, bottom))
        raise InputError(
            f"Tile {tile_id} of {quote(data.name)} has no picture. Correct the tileset in Tiled, "
            "or choose another style."
        )


class _ArtBuilder:
    def __init__(
        self,
        document: TiledMap,
        gids_in: Callable[[TileLayer, Window], gids.Gids],
        pictures: Pictures,
        has_actors: bool,
    ) -> None:
        self._document, self._has_actors, self._pixels_used = document, has_actors, 0
        self._gids_in, self._pictures = gids_in, pictures
        tiled, window = document.projection.geometry, document.window
        self.geometry = Geometry(document.grid, tiled.width, tiled.height, tiled.pitch)
        # From Tiled's pixels to the board's.
        first_corner = tiled.corners(window.top, window.left)
        self._shift = np.subtract(self.geometry.corners(0, 0), first_corner)

    def build(self, layer: Layer) -> list[ArtLayer]:
        if isinstance(layer, TileLayer):
            return [self._tile_layer(layer)]
        if isinstance(layer, ObjectLayer):
            shown = [item for item in layer.objects if item.tileset and item.data.visible]
            shown = shown if self._has_actors else list(filterfalse(_is_actor, shown))
            for item in shown:  # all of them first, so that a refusal costs no memory
                self._check_size(_pixel_size(item), item.data.rotation)
            if layer.data.draworder == "topdown":
                shown.sort(key=lambda item: item.data.y)
            return [[self._object(item, item.tileset, layer) for item in shown if item.tileset]]
        if not layer.data.image:
            return []
        image = self._pictures.picture(layer.data, "")
        self._count_pixels(image.width * image.height)
        left, top = np.rint(self._shift + layer.offset).astype(int).tolist()
        placed = PlacedImage(_tint(image, layer), left, top)
        return [Backdrop(placed, repeats_x=layer.data.repeatx, repeats_y=layer.data.repeaty)]

    def _tile_layer(self, layer: TileLayer) -> TileImages:
        order = "right-down" if self._document.grid.is_hex else self._document.data.renderorder
        return TileImages(
            partial(self._gids_in, layer),
            lambda gid: self._tile(gid, layer) if gid & gids.ID_BITS else None,
            is_leftward="left" in order,
            is_upward="up" in order,
        )

    def _tile(self, gid: int, layer: Layer) -> PlacedImage:
        """A tile stands on its cell's bottom left corner."""
        tileset, tile_id = self._document.find_tile(gid)
        image, is_hex = self._pictures.tile_image(tileset, tile_id), self._document.grid.is_hex
        cell_size, offset = (self.geometry.width, self.geometry.height), shapes.tile_offset(tileset)
        if tileset.data.tilerendersize == "grid":
            factors = _fit(image, cell_size, tileset)
            self._check_size(_scaled_size(image, factors), 0)
            image = image.resize(_scaled_size(image, factors), Image.Resampling.NEAREST)
            # A tile that keeps its proportions is centered in the cell.
            offset = offset * factors + np.subtract(cell_size, image.size) / 2 * (1, -1)
        if gid & gids.FLIPPED_DIAGONALLY and not is_hex:
            image = image.transpose(Image.Transpose.TRANSPOSE)
        x, y = offset + layer.offset
        y = y + self.geometry.height - image.height
        degrees = 60 * gids.hex_rotation(gid) if is_hex else 0
        self._check_size(image.size, degrees)
        middle = (x + image.width / 2, y + image.height / 2)
        return _place(_tint(_flip(image, gid), layer), middle, degrees)

    def _object(self, item: TiledObject, tileset: Tileset, layer: Layer) -> PlacedImage:
        image = _flip(self._pictures.tile_image(tileset, item.tile_id), item.data.gid)
        factors = _fit(image, _pixel_size(item), tileset)
        middle = shapes.object_points(item).mean(axis=0) + shapes.tile_offset(tileset) * factors
        image = image.resize(_scaled_size(image, factors), Image.Resampling.NEAREST)
        return _place(_tint(image, layer), middle + self._shift, item.data.rotation)

    def _check_size(self, size: tuple[int, int], degrees: float) -> None:
        """A long, thin image needs a far larger box once it is rotated."""
        (width, height), angle = size, math.radians(degrees)
        cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
        area = round((width * cos + height * sin) * (width * sin + height * cos))
        if area > LARGEST_OBJECT:
            raise InputError(
                f"An object of {width:,} × {height:,} pixels is too large to draw. Shrink it in "
                "Tiled, or choose another style."
            )
        self._count_pixels(area)

    def _count_pixels(self, pixels: int) -> None:
        self._pixels_used += pixels
        if self._pixels_used > MAX_SPRITE_PIXELS:
            raise InputError(
                f"The map's tiles and objects have over {MAX_SPRITE_PIXELS:,} pixels in all, "
                "which is too many to draw. Hide some layers in Tiled, or choose another style."
            )


def _parse_color(text: str) -> tuple[int, int, int, int]:
    """From #RRGGBB or #AARRGGBB to RGBA."""
    found = re.fullmatch("#?([0-9a-f]{2})?([0-9a-f]{6})", text, re.IGNORECASE)
    if found is None:
        raise InputError(f"The color {quote(text)} is not #RRGGBB. Correct it in Tiled.")
    red, green, blue, alpha = bytes.fromhex(found[2] + (found[1] or "ff"))
    return red, green, blue, alpha


def _pixel_size(item: TiledObject) -> tuple[int, int]:
    width, height = shapes.object_size(item)
    return max(1, round(width)), max(1, round(height))


def _fit(image: Image.Image, size: tuple[int, int], tileset: Tileset) -> tuple[float, float]:
    """The factors that scale a tile to this size."""
    across, down = size[0] / image.width, size[1] / image.height
    if tileset.data.fillmode == "preserve-aspect-fit":
        across = down = min(across, down)
    return across, down


def _scaled_size(image: Image.Image, factors: tuple[float, float]) -> tuple[int, int]:
    return max(1, round(image.width * factors[0])), max(1, round(image.height * factors[1]))


def _flip(image: Image.Image, gid: int) -> Image.Image:
    if gid & gids.FLIPPED_HORIZONTALLY:
        image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    if gid & gids.FLIPPED_VERTICALLY:
        image = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    return image


def _tint(image: Image.Image, layer: Layer) -> Image.Image:
    """Multiply by the opacity and the tint colors of the layer and its groups."""
    opacity = math.prod(each.opacity for each in layer.lineage)
    colors = [_parse_color(each.tintcolor) for each in layer.lineage if each.tintcolor]
    if opacity < 1:
        colors.insert(0, (255, 255, 255, round(255 * max(opacity, 0))))
    for color in colors:
        image = ImageChops.multiply(image, Image.new("RGBA", image.size, color))
    return image


def _place(image: Image.Image, middle: tuple[float, float], degrees: float) -> PlacedImage:
    """Rotated clockwise around its middle."""
    if degrees:
        image = image.rotate(-degrees, Image.Resampling.NEAREST, expand=True)
    left = math.floor(middle[0] - image.width / 2 + 0.5)
    return PlacedImage(image, left, math.floor(middle[1] - image.height / 2 + 0.5))
