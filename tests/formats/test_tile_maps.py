"""Merged layers and packed pictures, which Tiled maps and Godot scenes share."""

import io
import json

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tests.support.maps import awkward_board
from tilewright.export.tiles.merging import merge_layers
from tilewright.export.tiles.packing import pack
from tilewright.export.tiles.styles import draw_tiles
from tilewright.export.tiles.tile_map import numbered


def drawn(tile_map, layers):
    """With Pillow, and each layer from the top of the map down."""
    geometry, margin = tile_map.geometry, 2 * tile_map.geometry.width
    picture = Image.new("RGBA", tuple(np.add(geometry.size, 2 * margin).tolist()))
    for layer in layers:
        corners = {geometry.corner(cell)[::-1]: tuple(cell) for cell in np.argwhere(layer.cells)}
        for (y, x), cell in sorted(corners.items()):
            sprite = tile_map.tiles[layer.cells[cell]].sprite
            place = (margin + x + sprite.left, margin + y + sprite.top)
            picture.alpha_composite(Image.fromarray(sprite.pixels), place)
    return picture


def world(layout, **options):
    return tw.generate("world", seed=2, rows=14, cols=16, layout=layout, **options)


BOARDS = {
    "even-q": lambda: world("even-q"),
    "odd-r": lambda: world("odd-r", rivers="sides"),
    "crypt": lambda: tw.generate("crypt", seed=5, locks=1),
    **{f"awkward {n}": lambda n=n: awkward_board(np.random.default_rng(n)) for n in range(4)},
}


@pytest.mark.parametrize("name", BOARDS)
def test_merged_layers_have_the_same_tiles_and_the_same_pixels(name):
    tile_map = draw_tiles(BOARDS[name](), 0.5)
    merged = merge_layers(tile_map)
    before, after = (
        np.sort([each.cells for each in all_], 0) for all_ in (tile_map.layers, merged)
    )
    assert np.array_equal(before[-len(after) :], after)
    assert not before[: -len(after)].any()
    assert drawn(tile_map, merged) == drawn(tile_map, tile_map.layers)


@pytest.mark.long
def test_a_default_world_has_few_layers_and_a_few_pictures(tmp_path):
    board = tw.generate("world", seed=1)
    tw.save(board, tmp_path / "a.tmj")
    document = json.loads((tmp_path / "a.tmj").read_text())
    names = [each["name"] for each in document["layers"] if each["type"] == "tilelayer"]
    deepest = sum((each.cells != 0).astype(int) for each in draw_tiles(board, 1).layers).max()
    assert deepest <= len(names) <= deepest + 3
    assert {"river", "road"} <= set(names)
    sizes = [Image.open(io.BytesIO(each.read_bytes())).size for each in tmp_path.glob("*/*.png")]
    assert len(sizes) == len(document["tilesets"]) <= 6
    assert np.max(sizes) <= 2048


def test_a_line_is_all_on_its_own_layer():
    board = tw.generate("world", seed=1, rows=14, cols=22)
    tile_map = draw_tiles(board, 0.5)
    layers = {each.name: each.cells for each in merge_layers(tile_map)}
    assert np.array_equal(tile_map.stands_for("road")[layers["road"]], board.masks("road") != 0)
    assert list(layers).index("river") < list(layers).index("road")


def test_the_walls_of_a_hex_cave_are_on_their_own_layer():
    cave = tw.generate("cellular", seed=1, rows=14, cols=16, layout="odd-r")
    tile_map = draw_tiles(cave, 0.25)
    walls = next(each.cells for each in merge_layers(tile_map) if each.name == "wall")
    assert np.array_equal(tile_map.stands_for("wall")[walls], cave.masks("wall") != 0)


@pytest.mark.long
def test_every_sprite_is_whole_in_its_box():
    tile_map = draw_tiles(world("odd-r"), 0.5)
    pages = pack(tile_map.geometry, tile_map.tiles)
    assert sorted(number for page in pages for number in page.tiles) == list(tile_map.tiles)
    for page in pages:
        pixels, box = np.asarray(Image.open(io.BytesIO(page.png()))), page.box
        for place, tile in enumerate(page.tiles.values()):
            row, col = divmod(place, page.shape[1])
            x, y = col * box.width - box.left, row * box.height - box.top
            sprite = tile.sprite
            found = pixels[y + sprite.top :, x + sprite.left :]
            assert np.array_equal(
                found[: len(sprite.pixels), : sprite.pixels.shape[1]], sprite.pixels
            )


def test_numbered_names_differ_even_from_those_that_had_a_number():
    assert numbered(["a", "a 2", "a", "a 2", "b"]) == ["a", "a 2", "a 3", "a 2 2", "b"]


def test_hexes_too_large_for_any_picture_are_refused(tmp_path):
    with pytest.raises(tw.InputError, match="up to 8 for tiles of hexes"):
        tw.save(tw.Board(tw.Grid(2, 2, "odd-q")), tmp_path / "a.tmx", scale=40)
