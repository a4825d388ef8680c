"""Tiled maps in the user's own tiles: written, changed in Tiled, read, edited and written again."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tests.support.tiled import differing_pixels, rasterize
from tests.support.tilesets import drawn, shown_tiles, write_tileset
from tilewright.io.tiled import gids
from tilewright.scene.palette import PAPER

LAYOUTS = ["square", "even-q", "odd-q", "even-r", "odd-r"]
THINGS = "open = [0, 1]\ndoor = 2\nchest = 3\nkey = 4\nstart = 5\ngoal = 5\nmonster = 6\nbat = 7\n"
SQUARES = THINGS + 'wall = "10-56"\nroad = "60-75"\nrail = 8\ntable = { parts = [80, 81, 82] }'
HEXES = THINGS + 'wall = { masks = "10-73" }\nroad = 9'
UNNAMED = 100


def level(layout="square"):
    board = drawn("#########", "#...#...#", "#...?...#", "#~~.#.::#", "#########", layout=layout)
    with board.edit() as edit:
        edit.link("road", [(1, 5), (1, 6)])
        edit.set_attribute("furniture", (1, 1), "chest")
        edit.set_attribute("furniture", (1, 2), "urn")
        edit.set_attribute("furniture", [(1, 3), (2, 3), (3, 3)], "table")
        edit.mark("key:1", (2, 1))
        edit.mark("start", (2, 1))
        edit.mark("monster", [(2, 6), (2, 7)])
        edit.set_attribute("monster", (2, 7), "bat")
        edit.add_room("hall", tw.Outline([(1, 1), (1, 4), (4, 4), (4, 1)]))
    return board


@pytest.fixture
def art(tmp_path):
    return write_tileset(tmp_path / "art", SQUARES, (12, 12), margin=1, spacing=2)


@pytest.fixture
def saved(tmp_path, art):
    (tmp_path / "maps").mkdir()
    tw.save(level(), path := tmp_path / "maps" / "a.tmj", tileset=art)
    return path


def tiles_in(path):
    """Each tile layer's indices into the first tileset, by its name. An empty cell is -1."""
    layers = [each for each in json.loads(path.read_text())["layers"] if "data" in each]
    cells = (gids.decode(each["data"], "base64", "", level().shape) for each in layers)
    return {each["name"]: own.astype(int) - 1 for each, own in zip(layers, cells, strict=True)}


def paint(path, name, tiles):
    """As in Tiled. A layer that the map lacks is added."""
    document = json.loads(path.read_text())
    cells = tiles_in(path).get(name, np.full(level().shape, -1))
    for cell, tile in tiles.items():
        cells[cell] = tile
    layers = document["layers"]
    if name not in tiles_in(path):
        layers.append(layers[0] | {"name": name, "id": 50, "properties": []})
    next(each for each in layers if each["name"] == name)["data"] = (cells + 1).ravel().tolist()
    for layer in (each for each in layers if isinstance(each.get("data"), list)):
        layer |= gids.encode(np.array(layer["data"], np.uint32), compresses=False)
    path.write_text(json.dumps(document))


def as_tiled_draws(tiled, path):
    image = rasterize(tiled, path, path.with_name("tiled.png"))
    return Image.alpha_composite(Image.new("RGBA", image.size, PAPER), image)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", ["a.tmx", "a.tmj"])
def test_the_board_comes_back_whole_and_is_saved_again_as_it_was(tmp_path, layout, name):
    art = write_tileset(tmp_path, SQUARES if layout == "square" else HEXES)
    tw.save(board := level(layout), path := tmp_path / name, tileset=art)
    content, loaded = path.read_bytes(), tw.load(path)
    assert loaded == board
    assert b'"sheet.png"' in content
    for options in ({}, {"tileset": art}, {"scale": 2}):
        tw.save(loaded, path, **options)
        assert path.read_bytes() == content
    assert not differing_pixels(tw.render(loaded), tw.render(board, tileset=art)).any()


@pytest.mark.long
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", [{"size": (13, 13)}, {"size": (18, 26), "cell": [14, 12]}])
def test_tiled_draws_our_pixels_before_and_after_an_edit(tmp_path, tiled, layout, shape):
    tiles = SQUARES if layout == "square" else HEXES
    art = write_tileset(
        tmp_path / "art", tiles, **shape, margin=2, spacing=1, transparent="#04FD4D"
    )
    tw.save(board := level(layout), path := tmp_path / "a.tmx", tileset=art)
    assert not differing_pixels(as_tiled_draws(tiled, path), tw.render(board, tileset=art)).any()
    tiled("tiled", "--export-map", "json", path, resaved := tmp_path / "b.tmj")
    loaded = tw.load(resaved)
    assert loaded == board
    with loaded.edit() as edit:
        edit.erase("wall", (1, 4))
        edit.paint("lava", (3, 5))
        edit.paint("water", (2, 2))
        edit.move("start", (1, 7))
    tw.save(loaded, path := tmp_path / "c.tmx")
    assert tw.load(path) == loaded
    assert not differing_pixels(as_tiled_draws(tiled, path), tw.render(loaded, tileset=art)).any()


@pytest.mark.long
def test_the_tileset_that_tiled_exports_from_our_map_serves_by_its_wang_sets(
    tmp_path, tiled, saved
):
    own = json.loads(saved.read_text())["tilesets"][0] | {"type": "tileset", "properties": []}
    saved.with_name("a.tsj").write_text(json.dumps(own))
    tiled(
        "tiled",
        "--export-tileset",
        "tsx",
        saved.with_name("a.tsj"),
        tsx := saved.with_name("a.tsx"),
    )
    board = drawn("......", ".#.##.", "...##.", "..###.")
    walls = np.array(shown_tiles(board, tsx))
    assert np.array_equal(walls, shown_tiles(board, tmp_path / "art" / "tiles.toml"))


def test_the_map_has_their_picture_and_their_indices(saved, art):
    tileset = json.loads(saved.read_text())["tilesets"][0]
    assert (saved.parent / tileset["image"]).read_bytes() == art.with_name("sheet.png").read_bytes()
    assert [(each["name"], each["type"]) for each in tileset["wangsets"]] == [
        ("wall", "mixed"),
        ("road", "edge"),
    ]
    layers = tiles_in(saved)
    assert (layers["secret_door"][2, 4], layers["road"][1, 5], layers["furniture"][1, 1]) == (
        2,
        62,
        3,
    )


def test_another_picture_of_the_same_name_is_not_replaced(saved, art):
    (copy := saved.parent / "a_tmj_tiles" / "sheet.png").write_bytes(b"theirs")
    tw.save(level(), saved, tileset=art)
    assert copy.read_bytes() == b"theirs"
    assert tw.render(tw.load(saved)).size == (108, 60)


def test_what_is_painted_in_tiled_is_followed_and_survives_an_edit(saved, art):
    paint(saved, "wall", {(1, 4): -1, (3, 5): 56, (0, 0): UNNAMED, (0, 1): 0})
    paint(saved, "open", {(2, 2): UNNAMED, (2, 5): 2})
    paint(saved, "road", {(1, 6): 70, (1, 7): 68})
    paint(saved, "water", {(3, 1): -1})
    paint(saved, "furniture", {(1, 1): -1, (3, 6): 3})
    paint(saved, "marker tiles", {(2, 1): -1, (3, 7): 4, (2, 7): -1, (1, 5): 7})
    paint(saved, "Mine", {(3, 2): UNNAMED})
    expected = level()
    with expected.edit() as edit:
        edit.erase("wall", [(1, 4), (0, 1)])
        edit.paint("wall", (3, 5))
        edit.paint("door", (2, 5))
        edit.link("road", [(1, 6), (1, 7)])
        edit.erase("water", (3, 1))
        edit.clear_attribute("furniture", (1, 1))
        edit.set_attribute("furniture", (3, 6), "chest")
        edit.move("key:1", (3, 7))
        edit.move("monster", (1, 5), origin=(2, 7))
        edit.clear_attribute("monster", (2, 7))
        edit.set_attribute("monster", (1, 5), "bat")
    loaded = tw.load(saved)
    assert loaded == expected

    shutil.rmtree(art.parent)
    with loaded.edit() as edit:
        edit.erase("door", (2, 5))
        edit.paint("wall", (3, 1))
        edit.link("rail", [(2, 5), (2, 6)])
        edit.unmark("key:1")
    tw.save(loaded, saved)
    assert tw.load(saved) == loaded
    layers = tiles_in(saved)
    assert [layers["open"][2, 2], layers["wall"][0, 0], layers["Mine"][3, 2]] == [UNNAMED] * 3
    assert (layers["open"][2, 5] in (0, 1), 10 <= layers["wall"][3, 1] <= 56) == (True, True)
    assert (layers["rail"][2, 5], layers["marker tiles"][3, 7]) == (8, -1)
    assert "Tilewright edits" not in layers


def test_a_line_of_one_tile_links_to_its_neighbors(saved):
    paint(saved, "open", {(3, 5): 8, (3, 6): 8})
    assert tw.load(saved).masks("rail")[3, 5:7].tolist() == [4, 64]


def test_another_tileset_draws_anew_but_destroys_no_work(saved, tmp_path, caplog):
    other = write_tileset(tmp_path / "other", "open = 9\nwall = 8")
    paint(saved, "open", {(2, 2): UNNAMED})
    loaded = tw.load(saved)
    with pytest.raises(tw.InputError, match="would destroy what was added in Tiled"):
        tw.save(loaded, saved, tileset=other)
    tw.save(loaded, copy := saved.with_name("b.tmj"), tileset=other)
    assert "leaves out what was added in Tiled, as it has another tileset" in caplog.text
    assert (tw.load(copy), tiles_in(copy)["wall"][0, 0]) == (loaded, 8)


def test_their_tileset_may_be_added_to_a_map_in_our_tiles(saved):
    tw.save(level(), ours := saved.with_name("ours.tmj"), scale=0.25)
    document = json.loads(ours.read_text())
    document["tilesets"].append(json.loads(saved.read_text())["tilesets"][0] | {"firstgid": 900})
    ours.write_text(json.dumps(document))
    assert tw.load(ours) == level()


def test_a_collection_of_pictures_keeps_its_ids(tmp_path):
    for name, color in (("a", "red"), ("b", "blue")):
        Image.new("RGB", (8, 8), color).save(tmp_path / f"{name}.png")
    (path := tmp_path / "set.tsx").write_text(
        '<tileset name="set" tilewidth="8" tileheight="8" tilecount="2" columns="0">'
        '<tile id="3" type="open"><image source="a.png"/></tile>'
        '<tile id="40" type="wall"><image source="b.png"/></tile></tileset>'
    )
    (tmp_path / "out").mkdir()
    tw.save(level(), out := tmp_path / "out" / "a.tmj", tileset=path)
    assert (tw.load(out), tiles_in(out)["wall"][0, 0]) == (level(), 40)
    assert tw.render(tw.load(out)).getpixel((0, 0)) == (0, 0, 255)
