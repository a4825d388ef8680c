"""The user's own pictures of terrains, cut out and sized for a cell."""

import math

import numpy as np
from PIL import Image

from tilewright.board import Terrain
from tilewright.board.artwork import decode_picture
from tilewright.grid.geometry import PER_SHEET_SIDE, sheet_place
from tilewright.grid.hex_sides import CENTER

# A picture with no more colors than these is taken for pixel art, which must keep its edges.
PIXEL_ART_COLORS = 64
# Pixel art is enlarged by a whole factor if that misses the size by no more than this share.
WHOLE_FACTOR_SLACK = 0.15


def sprite_from_sheet(sheet: Image.Image, mask: int) -> Image.Image:
    width, height = (side // PER_SHEET_SIDE for side in sheet.size)
    col, row = sheet_place(mask)
    return sheet.crop((col * width, row * height, (col + 1) * width, (row + 1) * height))


def picture_of(terrain: Terrain) -> Image.Image | None:
    """Its sprite, or that of its sheet for a lone cell, or else the last that is not blank."""
    if terrain.sheet is None:
        return None if terrain.sprite is None else decode_picture(terrain.sprite)
    sheet = decode_picture(terrain.sheet)
    sprites = (sprite_from_sheet(sheet, mask) for mask in range(CENTER, 0, -1))
    return next(each for each in sprites if each.getbbox())


def trimmed(image: Image.Image) -> Image.Image:
    return image.crop(image.getbbox())


def is_opaque(image: Image.Image) -> bool:
    return bool(np.asarray(image.getchannel("A")).min() == 255)


def _is_pixel_art(image: Image.Image) -> bool:
    return image.getcolors(PIXEL_ART_COLORS) is not None


def stretched(image: Image.Image, width: float, height: float) -> Image.Image:
    size = max(1, round(width)), max(1, round(height))
    if size[0] < image.width or not _is_pixel_art(image):
        return image.resize(size, Image.Resampling.LANCZOS)
    # Each new pixel is the mean of the old ones under it, so all stay crisp and equally wide.
    larger = image.resize((4 * size[0], 4 * size[1]), Image.Resampling.NEAREST)
    return larger.reduce(4)


def fitted(image: Image.Image, width: float, height: float) -> Image.Image:
    """As large as fits, in its own proportions."""
    factor = min(width / image.width, height / image.height)
    return stretched(image, image.width * factor, image.height * factor)


def fitted_roughly(image: Image.Image, side: float) -> Image.Image:
    """For a picture that need not fill its place exactly."""
    factor = side / max(image.size)
    if _is_pixel_art(image) and math.isclose(round(factor), factor, rel_tol=WHOLE_FACTOR_SLACK):
        side = round(factor) * max(image.size)
    return fitted(image, side, side)
