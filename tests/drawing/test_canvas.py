"""Compositing, against Pillow and NumPy."""

import numpy as np
from PIL import Image

from tilewright.drawing.canvas import Box, Canvas, Sprite

BOX, BLUE = Box(0, 0, 40, 30), (9, 80, 200)


def random_sprites():
    """Sprites with runs of clear, solid and translucent pixels, anywhere on or off the box."""
    random = np.random.default_rng(4)
    for _ in range(400):
        height, width = random.integers(1, 70, 2).tolist()
        art = random.integers(256, size=(height, width, 4), dtype=np.uint8)
        for row in art[..., 3]:
            for opacity in (0, 255):
                row[slice(*sorted(random.integers(width + 1, size=2)))] = opacity
        yield art, *random.integers(-70, 45, 2).tolist()


def test_blitting_matches_pillow():
    canvas, expected = Canvas.filled(BOX, BLUE), Image.new("RGB", (40, 30), BLUE)
    for art, x, y in random_sprites():
        canvas.blit(Sprite(art, 2, -3), x, y)
        expected.paste(Image.fromarray(art), (x + 2, y - 3), Image.fromarray(art))
        assert np.array_equal(canvas.pixels[..., :3], expected)


def test_a_union_of_sprites_keeps_the_greatest_opacity():
    shapes, widest = [], np.zeros((200, 200), np.uint8)
    for art, x, y in list(random_sprites())[:12]:
        shapes.append((Sprite(art, 0, 0), np.array([x]), np.array([y])))
        place = widest[y + 70 :, x + 70 :][: len(art), : art.shape[1]]
        np.maximum(place, art[..., 3], out=place)
    canvas = Canvas.filled(BOX, (0, 0, 0))
    canvas.fill_union((255, 255, 255), shapes)
    assert widest[70:100, 70:110].any()
    assert np.array_equal(canvas.pixels[..., 0], widest[70:100, 70:110])
