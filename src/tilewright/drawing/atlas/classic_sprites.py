"""One sprite that is all of a terrain on a hex: for classic sheets, and for engines' brushes."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from tilewright.board import OPEN, Terrain
from tilewright.drawing.atlas.art import art_of, ground
from tilewright.drawing.atlas.art.catalog import AreaArt, TextureSheets
from tilewright.drawing.atlas.art.lines import PINNED
from tilewright.drawing.atlas.cache import SpriteCache
from tilewright.drawing.canvas import Box, Canvas, Sprite, resize
from tilewright.grid import Geometry
from tilewright.grid.hex_sides import EVERY_SIDE

# Props rise from their feet, so a classic sprite moves them down by this share of what they shrank.
SETTLING = 0.3


def classic_sprite(cache: SpriteCache, terrain: Terrain, mask: int) -> Sprite:
    """It fills the hex's bounding box, and is clear outside the hex."""
    geometry = cache.shape.geometry
    canvas = Canvas.blank(Box(0, 0, geometry.width, geometry.height))
    for part in _classic_parts(cache, terrain, mask):
        canvas.blit(part, 0, 0)
    return cache.shape.clip(np.asarray(canvas.image().convert("RGBA")))


def brush_sprite(cache: SpriteCache, terrain: Terrain, mask: int, variant: int) -> Sprite:
    """Its ground is the classic one, and its props have their full size, so they may overhang."""
    art = art_of(terrain)
    if terrain.name == OPEN:
        return cache.scale_ground(ground.GRASS.classic(cache.context, EVERY_SIDE))
    if not isinstance(art, AreaArt):
        return cache.sprite(art.sheet, mask, art.classic_variant % art.sheet.variants)
    parts = [_classic_ground(cache, texture, mask) for texture in art.ground]
    if art.decoration is not None:
        sheet = art.decoration.sheet
        parts.append(cache.sprite(sheet, mask, (art.classic_variant + variant) % sheet.variants))
    if len(parts) == 1:
        return parts[0]
    boxes = (Box(0, 0, *part.pixels.shape[1::-1]).moved(part.left, part.top) for part in parts)
    canvas = Canvas.blank(reduce(Box.joined, boxes))
    for part in parts:
        canvas.blit(part, 0, 0)
    return canvas.sprite()


def _classic_ground(cache: SpriteCache, texture: TextureSheets, mask: int) -> Sprite:
    """As a sheet, so that it is cached."""
    sheet = texture.inner._replace(
        suffix="_classic", paint=lambda context, mask, _: texture.paint_classic(context, mask)
    )
    return cache.sprite(sheet, mask, 0)


def _classic_parts(cache: SpriteCache, terrain: Terrain, mask: int) -> Iterator[Sprite]:
    art = art_of(terrain)
    if terrain.name == OPEN:
        yield cache.scale_ground(ground.GRASS.classic(cache.context, EVERY_SIDE))
        yield cache.paint(ground.GRID, EVERY_SIDE, 0)
    elif isinstance(art, AreaArt):
        for texture in art.ground:
            yield cache.scale_ground(texture.paint_classic(cache.context, mask))
        if art.decoration is not None:
            sprite = cache.paint(art.decoration.sheet, mask, art.classic_variant)
            yield _shrink(sprite, art.classic_size, cache.shape.geometry)
    else:
        yield _shrink(cache.paint(art.sheet, mask, PINNED), art.classic_size, cache.shape.geometry)


def _shrink(sprite: Sprite, size: float, geometry: Geometry) -> Sprite:
    """Toward the middle of its hex."""
    if size == 1:
        return sprite
    small, overhangs = resize(sprite, size), sprite.top < 0
    across = geometry.width * (1 - size) / 2
    down = geometry.height * (1 - size) * (0.5 + SETTLING if overhangs else 0.5)
    return Sprite(small.pixels, small.left + round(across), small.top + round(down))
