"""Draws a Tiled map with its own tiles, as Tiled does."""

import io
import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np
from PIL import Image, ImageChops

from tilewright import files
from tilewright.drawing.canvas import Box, Canvas, Sprite, sprite_of
from tilewright.drawing.shape import CellShape
from tilewright.drawing.tiles import Art
from tilewright.errors import InputError
from tilewright.grid import Geometry
from tilewright.io.images import open_image
from tilewright.io.json_files import Json
from tilewright.io.tiled import gids, things
from tilewright.io.tiled.dependencies import Dependencies, name_of
from tilewright.io.tiled.document import Document, Layer, Look, Thing, as_tiled
from tilewright.io.tiled.lattice import pixels_of
from tilewright.io.tiled.tileset import Tileset
from tilewright.scene.palette import PAPER, rgb

Painting = Callable[[Canvas], None]

# In pixels. The second is for all the tiles and objects of a map together.
LARGEST_OBJECT, MOST_SPRITE_PIXELS = 2**26, 2**28
HEX_TURNS = {gids.SWAPPED: 60, gids.TURNED_TWICE: 120}


class TiledArt(Art):
    """Every picture is opened here, so that a missing one is known before any is drawn."""

    def __init__(self, document: Document) -> None:
        self._image, self._pixels_used = cache(partial(_read_image, document.dependencies)), 0
        self._document = document
        with as_tiled():
            tiled, window = document.lattice.geometry, document.window
            grid = document.lattice.grid_over(window)
            self.geometry = Geometry(grid, tiled.width, tiled.height, tiled.pitch)
            self._shape = CellShape(self.geometry)
            # From Tiled's pixels to the board's.
            self._shift = np.subtract(self.geometry.corners(0, 0), tiled.corners(*window[:2]))
            background = document.facts.get("backgroundcolor")
            self.paper = rgb(background[-6:]) if background else PAPER
            self._paintings = [
                self._layer(layer) for layer in document.layers if layer.look.is_visible
            ]

    def paint(self, canvas: Canvas) -> None:
        for painting in self._paintings:
            painting(canvas)

    def _layer(self, layer: Layer) -> Painting:
        if layer.gids is not None:
            return self._tile_layer(layer.gids, layer.look)
        if layer.facts.get("image"):
            return self._image_layer(layer)
        shown = [
            thing for thing in layer.things if thing.tileset and thing.facts.get("visible", True)
        ]
        if layer.facts.get("draworder", "topdown") == "topdown":
            shown.sort(key=lambda thing: float(thing.facts.get("y", 0)))
        sprites = [self._object(thing, layer) for thing in shown]
        zeros = np.zeros(len(sprites), np.int64)
        return lambda canvas: canvas.blit_each(sprites, np.arange(len(sprites)), zeros, zeros)

    def _picture(self, facts: Json, folder: str) -> Image.Image:
        return self._image(name_of(folder, facts["image"]), facts.get("transparentcolor"))

    def _tile(self, tileset: Tileset, number: int) -> Image.Image:
        facts, own = tileset.facts, tileset.tile(number)
        if own.get("animation"):
            number = int(own["animation"][0]["tileid"])
            own = tileset.tile(number)
        if not facts.get("image"):
            if not own.get("image"):
                raise InputError(f"Tile {number} of {facts.get('name')!r} has no picture.")
            whole = self._picture(own, tileset.folder)
            x, y = (max(int(own.get(key, 0)), 0) for key in ("x", "y"))
            width, height = int(own.get("width", whole.width)), int(own.get("height", whole.height))
            return whole.crop((x, y, min(x + width, whole.width), min(y + height, whole.height)))
        whole = self._picture(facts, tileset.folder)
        width, height = (
            min(int(facts[key]), max(whole.size)) for key in ("tilewidth", "tileheight")
        )
        margin, gap = int(facts.get("margin", 0)), int(facts.get("spacing", 0))
        row, col = divmod(number, (whole.width - margin + gap) // (width + gap))
        x, y = margin + col * (width + gap), margin + row * (height + gap)
        return whole.crop((x, y, x + width, y + height))

    def _tile_layer(self, cells: gids.Gids, look: Look) -> Painting:
        ids, which = np.unique(cells, return_inverse=True)
        sprites = [self._cell_sprite(gid, look) for gid in ids.tolist()]
        which = which.reshape(cells.shape)
        reach = max(
            max(abs(sprite.left), abs(sprite.top)) + max(sprite.pixels.shape) for sprite in sprites
        )
        order = (
            "right-down"
            if self.geometry.grid.is_hex
            else self._document.facts.get("renderorder", "")
        )
        rightward, downward = -1 if "left" in order else 1, -1 if "up" in order else 1

        def paint(canvas: Canvas) -> None:
            window = self._shape.cells_under(canvas.box, reach)
            is_drawn = cells[window.slices] != 0
            xs, ys = self._shape.corners_where(is_drawn, window)
            ranks = np.lexsort((xs * rightward, ys * downward))
            canvas.blit_each(sprites, which[window.slices][is_drawn][ranks], xs[ranks], ys[ranks])

        return paint

    def _cell_sprite(self, gid: int, look: Look) -> Sprite:
        """A tile stands on its cell's bottom left corner."""
        if not gid & gids.ID_BITS:
            return sprite_of(Image.new("RGBA", (1, 1)))
        tileset, number = self._document.tile_of(gid)
        image, is_hex = self._tile(tileset, number), self.geometry.grid.is_hex
        cell = self.geometry.width, self.geometry.height
        is_fitted = tileset.facts.get("tilerendersize") == "grid"
        stretch = _stretch(image, cell, tileset) if is_fitted else (1, 1)
        if is_fitted:
            self._make_room(*_stretched(image, stretch), 0)
            image = image.resize(_stretched(image, stretch), Image.Resampling.NEAREST)
        # A tile that keeps its proportions is centered in the cell.
        spare = np.subtract(cell, image.size) / 2 if is_fitted else (0, 0)
        if gid & gids.SWAPPED and not is_hex:
            image = image.transpose(Image.Transpose.TRANSPOSE)
        image = _mirrored(image, gid)
        x, y = np.multiply(_offset(tileset), stretch) + np.multiply(spare, (1, -1))
        x, y = x + look.x, y + look.y + self.geometry.height - image.height
        turn = sum(angle for flag, angle in HEX_TURNS.items() if gid & flag) if is_hex else 0
        self._make_room(*image.size, turn)
        return _placed(_shaded(image, look), (x + image.width / 2, y + image.height / 2), turn)

    def _object(self, thing: Thing, layer: Layer) -> Sprite:
        assert thing.tileset is not None
        image = _mirrored(self._tile(thing.tileset, thing.tile), int(thing.facts["gid"]))
        width, height = (max(1, round(length)) for length in things.size_of(thing))
        turn = float(thing.facts.get("rotation", 0))
        self._make_room(width, height, turn)
        stretch = _stretch(image, (width, height), thing.tileset)
        middle = things.outline_of(thing, layer).mean(axis=0) + np.multiply(
            _offset(thing.tileset), stretch
        )
        image = _shaded(
            image.resize(_stretched(image, stretch), Image.Resampling.NEAREST), layer.look
        )
        return _placed(image, middle + self._shift, turn)

    def _make_room(self, width: int, height: int, degrees: float) -> None:
        """A long, thin sprite needs a far larger box once it is turned."""
        cos, sin = (abs(ratio(math.radians(degrees))) for ratio in (math.cos, math.sin))
        area = round((width * cos + height * sin) * (width * sin + height * cos))
        if area > LARGEST_OBJECT:
            raise InputError(
                f"An object of {width:,} × {height:,} pixels is too large to draw. Shrink it in "
                "Tiled, or choose another style."
            )
        self._spend(area)

    def _spend(self, pixels: int) -> None:
        self._pixels_used += pixels
        if self._pixels_used > MOST_SPRITE_PIXELS:
            raise InputError(
                f"The map's tiles and objects have over {MOST_SPRITE_PIXELS:,} pixels in all, "
                "which is too many to draw. Hide some layers in Tiled, or choose another style."
            )

    def _image_layer(self, layer: Layer) -> Painting:
        image = self._picture(layer.facts, "")
        self._spend(image.width * image.height)
        image = _shaded(image, layer.look)
        corner = np.rint(self._shift + np.array([layer.look.x, layer.look.y])).astype(int).tolist()
        repeats = layer.facts.get("repeatx", False), layer.facts.get("repeaty", False)
        return partial(_paint_repeated, Sprite(np.asarray(image), 0, 0), corner, repeats)


def _paint_repeated(
    sprite: Sprite, corner: list[int], repeats: tuple[bool, bool], canvas: Canvas
) -> None:
    box: Box = canvas.box
    xs, ys = (
        np.arange(first - (first - start) % length, last, length) if is_repeated else [start]
        for start, length, is_repeated, first, last in zip(
            corner, sprite.pixels.shape[1::-1], repeats, box[:2], box[2:], strict=True
        )
    )
    canvas.blit(sprite, *np.meshgrid(xs, ys))


def _read_image(dependencies: Dependencies, name: str, clear_color: str | None) -> Image.Image:
    with files.naming(dependencies.path_of(name)):
        image = open_image(io.BytesIO(dependencies.read(name))).convert("RGBA")
    if not clear_color:
        return image
    pixels = np.array(image)
    pixels[(pixels[..., :3] == rgb(clear_color[-6:])).all(axis=-1)] = 0
    return Image.fromarray(pixels)


def _offset(tileset: Tileset) -> tuple[float, float]:
    offset = tileset.facts.get("tileoffset", {})
    return pixels_of(offset, "x"), pixels_of(offset, "y")


def _stretch(image: Image.Image, size: tuple[int, int], tileset: Tileset) -> tuple[float, float]:
    """The factors that fit a tile to this size."""
    across, down = size[0] / image.width, size[1] / image.height
    keeps_proportions = tileset.facts.get("fillmode") == "preserve-aspect-fit"
    return (min(across, down),) * 2 if keeps_proportions else (across, down)


def _stretched(image: Image.Image, stretch: tuple[float, float]) -> tuple[int, int]:
    return max(1, round(image.width * stretch[0])), max(1, round(image.height * stretch[1]))


def _mirrored(image: Image.Image, gid: int) -> Image.Image:
    if gid & gids.MIRRORED:
        image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    return image.transpose(Image.Transpose.FLIP_TOP_BOTTOM) if gid & gids.UPSIDE_DOWN else image


def _shaded(image: Image.Image, look: Look) -> Image.Image:
    """A tint is #RRGGBB or #AARRGGBB, and multiplies."""
    factors = [(255, 255, 255, round(255 * min(max(look.opacity, 0), 1)))]
    factors += [(*rgb(tint[-6:]), int(tint.lstrip("#")[:-6] or "ff", 16)) for tint in look.tints]
    for factor in factors:
        image = ImageChops.multiply(image, Image.new("RGBA", image.size, factor))
    return image


def _placed(image: Image.Image, middle: tuple[float, float], degrees: float) -> Sprite:
    """Turned clockwise around its middle."""
    if degrees:
        image = image.rotate(-degrees, Image.Resampling.NEAREST, expand=True)
    left, top = (
        math.floor(at - length / 2 + 0.5) for at, length in zip(middle, image.size, strict=True)
    )
    return sprite_of(image, left, top)
