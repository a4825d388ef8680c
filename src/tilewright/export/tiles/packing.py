"""Packs tiles into a few pictures, each a grid of boxes of one size."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from tilewright.drawing.canvas import Box, Sprite, crop
from tilewright.export.png import encode_rgba
from tilewright.export.tiles.tile_map import Tile
from tilewright.grid import Geometry

FEWEST_COLUMNS = 8
# In pixels. Unity shrinks larger pictures, and its importer of Tiled maps then fails.
LONGEST_PICTURE = 2048


class Page(NamedTuple):
    """One picture's `tiles` in reading order, by their numbers. Each is cut to the `box`."""

    box: Box
    tiles: dict[int, Tile]

    @property
    def shape(self) -> tuple[int, int]:
        """Its rows and columns. The picture is about as wide as it is high."""
        count, (most_rows, most_columns) = len(self.tiles), _room_for(self.box)
        square = math.ceil(math.sqrt(count * self.box.height / self.box.width))
        wanted = max(square, min(count, FEWEST_COLUMNS), math.ceil(count / most_rows))
        columns = min(wanted, count, most_columns)
        return math.ceil(count / columns), columns

    def png(self) -> bytes:
        (rows, columns), box = self.shape, self.box
        pixels = np.zeros((rows, box.height, columns, box.width, 4), np.uint8)
        for place, tile in enumerate(self.tiles.values()):
            pixels[place // columns, :, place % columns] = crop(tile.sprite, box)
        return encode_rgba(pixels.reshape(rows * box.height, -1, 4))


def centered_box(geometry: Geometry, sprites: Iterable[Sprite], least_side: int = 0) -> Box:
    """The smallest that holds them all. A tile cut to it stays in place when it is flipped."""
    side, above = least_side, 0
    for sprite in sprites:
        height, width, _ = sprite.pixels.shape
        side = max(side, -sprite.left, sprite.left + width - geometry.width)
        above = max(above, -sprite.top, sprite.top + height - geometry.height)
    return Box(-side, -above, geometry.width + side, geometry.height + above)


def pack(
    geometry: Geometry,
    tiles: Mapping[int, Tile],
    *,
    least_side: int = 0,
    unbroken: Container[str] = (),
) -> list[Page]:
    """A sheet's tiles follow each other, and those of an `unbroken` one share a picture.

    The sheets with the largest sprites come first, so that a picture's tiles are of about one size.
    """
    sheets = defaultdict[str, dict[int, Tile]](dict)
    for number, tile in tiles.items():
        sheets[tile.sheet][number] = tile
    boxes = {
        name: centered_box(geometry, (tile.sprite for tile in own.values()), least_side)
        for name, own in sheets.items()
    }
    pages: list[Page] = []
    for name in sorted(sheets, key=lambda name: -boxes[name].width * boxes[name].height):
        own = sheets[name]
        for part in [own] if name in unbroken else ({number: own[number]} for number in own):
            box = boxes[name].joined(pages[-1].box) if pages else None
            if box and len(pages[-1].tiles) + len(part) <= math.prod(_room_for(box)):
                pages[-1].tiles.update(part)
                pages[-1] = pages[-1]._replace(box=box)
            else:
                pages.append(Page(boxes[name], part))
    return pages


def _room_for(box: Box) -> tuple[int, int]:
    """The most rows and columns of a picture."""
    return max(1, LONGEST_PICTURE // box.height), max(1, LONGEST_PICTURE // box.width)
