"""The user's own pictures of terrains, cut out and sized for a cell."""

import numpy as np
from PIL import Image

from tilewright.board import Terrain
from tilewright.board.artwork import PER_SHEET_SIDE, decode_picture
from tilewright.grid.hex_sides import CENTER

# A picture that is enlarged this much is pixel art, which must keep its edges.
PIXEL_ART_ZOOM = 1.5


def sprite_from_sheet(sheet: Image.Image, mask: int) -> Image.Image:
    width, height = (side // PER_SHEET_SIDE for side in sheet.size)
    col, row = divmod(mask - 1, PER_SHEET_SIDE)
    return sheet.crop((col * width, row * height, (col + 1) * width, (row + 1) * height))


def picture_of(terrain: Terrain) -> Image.Image | None:
    """Its sprite, or that of its sheet for a lone cell."""
    if terrain.sheet is not None:
        return sprite_from_sheet(decode_picture(terrain.sheet), CENTER)
    return None if terrain.sprite is None else decode_picture(terrain.sprite)


def is_opaque(image: Image.Image) -> bool:
    return bool(np.asarray(image.getchannel("A")).min() == 255)


def stretched(image: Image.Image, width: float, height: float) -> Image.Image:
    size = max(1, round(width)), max(1, round(height))
    is_pixel_art = size[0] >= PIXEL_ART_ZOOM * image.width
    return image.resize(
        size, Image.Resampling.NEAREST if is_pixel_art else Image.Resampling.LANCZOS
    )


def fitted(image: Image.Image, width: float, height: float) -> Image.Image:
    """As large as fits, in its own proportions."""
    factor = min(width / image.width, height / image.height)
    return stretched(image, image.width * factor, image.height * factor)
