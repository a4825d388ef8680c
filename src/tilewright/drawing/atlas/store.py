"""The atlas's sprites at any size. They are painted at a few sizes, and reduced from those."""

import math
from functools import cache, lru_cache

import numpy as np
from PIL import Image

from tilewright.drawing.atlas.art.catalog import IGNORED, Sheet
from tilewright.drawing.atlas.art.easel import BREADTH, LENGTH, PITCH, ArtContext
from tilewright.drawing.atlas.shelf import DiskCache
from tilewright.drawing.canvas import Box, Sprite, crop, image_of, sprite_of
from tilewright.drawing.recent import RECENT_SPRITES
from tilewright.drawing.shape import CellShape
from tilewright.grid import Geometry, Grid
from tilewright.grid.hex_sides import EVERY_SIDE

ZOOMS = (1, 2, 4, 8)
# Larger ones would fill the disk. Props are few, and are kept at any size.
LARGEST_SHELVED = 2
SIZES_REMEMBERED = 16


def geometry_at(grid: Grid, scale: float) -> Geometry:
    breadth, length = 2 * max(1, round(BREADTH * scale / 2)), max(2, round(LENGTH * scale))
    size = (breadth, length) if grid.arrangement.staggers_rows else (length, breadth)
    return Geometry(grid, *size)


def lone_hex(is_pointy: bool) -> Grid:
    """A grid of one hex, whose corner is pixel (0, 0)."""
    return Grid(1, 1, "odd-r" if is_pointy else "odd-q")


def _shelf_for(is_pointy: bool, zoom: int) -> DiskCache:
    return DiskCache(f"{'pointy' if is_pointy else 'flat'}-{zoom}")


@cache
def art_context(is_pointy: bool, zoom: int) -> ArtContext:
    return ArtContext(is_pointy, zoom, _shelf_for(is_pointy, zoom).keep)


class SpriteCache:
    """Sprites for hexes of one size, to be pressed at a hex's corner."""

    def __init__(self, is_pointy: bool, width: int, height: int, pitch: int) -> None:
        self._size = (width, height)
        zoom = next((zoom for zoom in ZOOMS if zoom * LENGTH >= max(self._size)), ZOOMS[-1])
        self.context = art_context(is_pointy, zoom)
        self.shape = CellShape(Geometry(lone_hex(is_pointy), width, height, pitch))
        self._shelf = _shelf_for(is_pointy, zoom)
        self._key = (is_pointy, width, height, pitch)

    @staticmethod
    def of(geometry: Geometry) -> "SpriteCache":
        is_pointy = geometry.grid.arrangement.staggers_rows
        return _shared_store(is_pointy, geometry.width, geometry.height, geometry.pitch)

    def sprite(self, sheet: Sheet, mask: int, variant: int) -> Sprite:
        mask = EVERY_SIDE if sheet.masks == IGNORED else mask
        key = (self._key, sheet.name, mask, variant)
        return RECENT_SPRITES.get(key, lambda: self._from_shelf(sheet, mask, variant))

    def paint(self, sheet: Sheet, mask: int, variant: int) -> Sprite:
        """The same sprite, painted afresh and not kept."""
        return self._finished(sheet, sheet.paint(self.context, mask, variant))

    def _from_shelf(self, sheet: Sheet, mask: int, variant: int) -> Sprite:
        context, name = self.context, f"{sheet.name}-{mask}-{variant}"
        if context.zoom > LARGEST_SHELVED:
            return self.paint(sheet, mask, variant)
        pitch = self.shape.geometry.pitch
        if sheet.is_ground and (self._size, pitch) == (self._master_size, PITCH * context.zoom):
            # Cutting takes as long as reading, so at the usual sizes it is kept too.
            return self._shelf.keep(f"{name}-cut", lambda: self.paint(sheet, mask, variant))
        master = self._shelf.keep(name, lambda: sheet.paint(context, mask, variant))
        return self._finished(sheet, master)

    def _finished(self, sheet: Sheet, master: Sprite) -> Sprite:
        return self.cut(master) if sheet.is_ground else self._fitted(master)

    @property
    def _master_size(self) -> tuple[int, int]:
        return self.context.width * self.context.zoom, self.context.height * self.context.zoom

    def cut(self, master: Sprite) -> Sprite:
        """Reduce first and cut after, so that each pixel has one owner and no seam shows."""
        box = crop(master, Box(0, 0, *self._master_size))
        if self._size != self._master_size:
            box = np.asarray(Image.fromarray(box).resize(self._size, Image.Resampling.HAMMING))
        return self.shape.clip(box)

    def _fitted(self, master: Sprite) -> Sprite:
        if self._size == self._master_size:
            return master
        across, down = np.divide(self._size, self._master_size).tolist()
        height, width, _ = master.pixels.shape
        left, top = math.floor(master.left * across) - 1, math.floor(master.top * down) - 1
        right = math.ceil((master.left + width) * across) + 1
        bottom = math.ceil((master.top + height) * down) + 1
        # The same box in the master's pixels, inside a clear margin.
        margin = math.ceil(3 / min(across, down))
        padded = Image.new("RGBA", (width + 2 * margin, height + 2 * margin))
        padded.paste(image_of(master), (margin, margin))
        x, y = margin - master.left, margin - master.top
        source = (left / across + x, top / down + y, right / across + x, bottom / down + y)
        reduced = padded.resize((right - left, bottom - top), Image.Resampling.HAMMING, source)
        return sprite_of(reduced, left, top)


_shared_store = lru_cache(maxsize=SIZES_REMEMBERED)(SpriteCache)
