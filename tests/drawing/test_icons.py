"""The icons of places, ours and the user's, in each look."""

import io
from itertools import combinations
from typing import get_args

import numpy as np
import pytest
from PIL import Image

from tilewright.board.places import ICONS
from tilewright.drawing.canvas import Box, crop
from tilewright.drawing.icons import PAINTERS, IconLook, icon_sprite

LOOKS = get_args(IconLook)
RED, BLUE = (200, 30, 30, 255), (150, 200, 250, 255)


def png_of(image):
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def checkers(rows, cols, margin=0):
    pixels = np.array([RED, BLUE], np.uint8)[np.indices((rows, cols)).sum(axis=0) % 2]
    return png_of(Image.fromarray(np.pad(pixels, ((margin, 0), (0, margin), (0, 0)))))


def solid_box(sprite):
    rows, cols = np.nonzero(sprite.pixels[..., 3] > 200)
    box = Box(cols.min(), rows.min(), cols.max() + 1, rows.max() + 1)
    return box.moved(sprite.left, sprite.top)


def on_white(sprite, reach=28):
    pixels = crop(sprite, Box(0, 0, 0, 0).grown(reach)).astype(float)
    return 255 - (255 - pixels[..., :3]) * pixels[..., 3:] / 255


def test_every_name_has_a_painter():
    assert sorted(PAINTERS) == sorted(ICONS)


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("size", [12, 42, 60.5])
def test_icons_are_centered_and_of_their_size(size, look):
    for name in ICONS:
        box = solid_box(icon_sprite(name, size, look))
        assert max(map(abs, box)) <= 0.56 * size + 1, name
        assert max(box.width, box.height) >= 0.8 * size, name
        assert max(abs(box.left + box.right), abs(box.top + box.bottom)) <= 0.15 * size + 1, name


@pytest.mark.parametrize("look", LOOKS)
def test_no_two_icons_are_alike(look):
    pictures = {name: on_white(icon_sprite(name, 42, look)) for name in (*ICONS, None)}
    for first, second in combinations(pictures, 2):
        differs = np.abs(pictures[first] - pictures[second]).max(axis=2) > 64
        assert differs.sum() > 250, (first, second)


@pytest.mark.parametrize("look", LOOKS)
def test_a_place_with_no_icon_has_a_small_mark(look):
    assert 12 <= solid_box(icon_sprite(None, 42, look)).width <= 22


def test_print_is_black_and_white_but_for_smooth_edges():
    for name in (*ICONS, None):
        pixels = on_white(icon_sprite(name, 126, "print"), 72)
        assert not np.ptp(pixels, axis=2).any(), name
        assert pixels.min() == 0, name
        assert ((pixels > 16) & (pixels < 240)).mean() < 0.1, name


@pytest.mark.parametrize("look", ["color", "ink"])
def test_pixel_art_is_trimmed_and_keeps_its_pixels(look):
    sprite = icon_sprite(checkers(4, 8, margin=20), 42, look)
    assert solid_box(sprite) == (-20, -10, 20, 10)
    assert set(map(tuple, sprite.pixels.reshape(-1, 4).tolist())) == {RED, BLUE}


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("shape", [(1, 1), (16, 16), (30, 20), (300, 200), (1, 900)])
def test_any_picture_is_fitted(shape, look):
    box = solid_box(icon_sprite(checkers(*shape), 42, look))
    assert 35 <= max(box.width, box.height) <= 56


def test_a_large_picture_is_filtered():
    middle = crop(icon_sprite(checkers(200, 200), 42, "color"), Box(-5, -5, 5, 5))
    assert np.abs(middle - np.mean([RED, BLUE], axis=0)).max() < 8


def test_a_picture_prints_in_grays_from_black_to_white():
    middle = crop(icon_sprite(checkers(4, 4), 40, "print"), Box(-15, -15, 15, 15))[..., :3]
    assert not np.ptp(middle, axis=2).any()
    assert (middle.min(), middle.max()) == (0, 255)


@pytest.mark.parametrize("color", ["white", "yellow", "black"])
def test_a_picture_of_one_color_prints_as_a_silhouette(color):
    sprite = icon_sprite(png_of(Image.new("RGB", (9, 9), color)), 42, "print")
    assert not on_white(sprite, 10).any()
