"""The user's own picture as an icon."""

import math

import numpy as np
from PIL import Image, ImageOps

from tilewright.board.artwork import decode_picture
from tilewright.drawing.canvas import OPAQUE, Box, Canvas, Sprite, sprite_of
from tilewright.drawing.icons.canvas import blurred_silhouette
from tilewright.drawing.icons.palettes import IconLook
from tilewright.drawing.user_art import fitted_roughly, trimmed
from tilewright.scene.palette import BLACK, WHITE, Color

# A picture with a smaller range of grays is one flat color, and prints as a black silhouette.
FLAT_RANGE = 24
# In print, as shares of the size, and at the least in pixels.
EDGE, THINNEST_EDGE, HALO = 0.015, 0.6, 0.045
# Multiplies a blurred silhouette's opacity, which makes it a larger silhouette.
HARDENING = 6


def picture_sprite(png: bytes, size: float, look: IconLook) -> Sprite:
    image = fitted_roughly(trimmed(decode_picture(png)), size)
    if look == "print":
        return _for_print(image, size)
    return _centered(image)


def _centered(image: Image.Image) -> Sprite:
    return sprite_of(image, -(image.width // 2), -(image.height // 2))


def _for_print(image: Image.Image, size: float) -> Sprite:
    """Grays from black to white, with a black edge so that pale parts show on paper."""
    gray, alpha = image.convert("L"), image.getchannel("A")
    opacity = np.asarray(alpha)
    is_shown = opacity >= opacity.max() / 2
    if np.ptp(np.asarray(gray)[is_shown]) < FLAT_RANGE:
        gray = Image.new("L", image.size)
    else:
        gray = ImageOps.autocontrast(gray, mask=Image.fromarray(is_shown))
    sprite = _centered(Image.merge("LA", (gray, alpha)))
    # Faint parts, such as a shadow, get no edge.
    solid = _centered(Image.merge("LA", (gray, Image.fromarray(is_shown).convert("L"))))
    edge = _grown(solid, max(THINNEST_EDGE, EDGE * size) / 2, BLACK)
    canvas = Canvas.blank(Box(0, 0, 0, 0).grown(math.ceil(size) + 4))
    for layer in (_grown(edge, HALO * size / 2, WHITE), edge, sprite):
        canvas.blit(layer, 0, 0)
    return canvas.sprite()


def _grown(sprite: Sprite, radius: float, color: Color) -> Sprite:
    blurred = blurred_silhouette(sprite, radius, color)
    pixels = blurred.pixels.copy()
    pixels[..., 3] = np.minimum(pixels[..., 3].astype(int) * HARDENING, OPAQUE)
    return Sprite(pixels, blurred.left, blurred.top)
