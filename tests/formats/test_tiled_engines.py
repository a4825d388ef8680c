"""Our Tiled maps in game engines: Phaser itself, and the rules by which YATI imports for Godot."""

import io
import json
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tests.support.maps import board_from
from tests.support.tiled import differing_pixels, rasterize_map, unlabeled_world
from tilewright.export.tiled import new_map

HEX_LAYOUTS = ["odd-q", "even-q", "odd-r", "even-r"]
# Loads a map as Phaser's manual says to, and resolves once it has been drawn.
SHOW_IN_PHASER = """([tilesets, width, height]) => new Promise((resolve) => {
  new Phaser.Game({
    type: Phaser.WEBGL, width, height, antialias: false, banner: false, audio: { noAudio: true },
    scene: {
      preload() {
        this.load.tilemapTiledJSON("map", "a.tmj");
        for (const { name, image } of tilesets) this.load.image(name, image);
      },
      create() {
        const map = this.make.tilemap({ key: "map" });
        const sets = tilesets.map(({ name }) => map.addTilesetImage(name));
        for (const layer of map.layers) map.createLayer(layer.name, sets);
        this.game.renderer.snapshot((image) => {
          this.game.loop.stop();
          resolve([...Uint8Array.from(atob(image.src.split(",")[1]), (c) => c.charCodeAt(0))]);
        });
      },
    },
  });
})"""


@pytest.fixture
def address(tmp_path):
    """Where the test's folder is served."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def save_as_json(board, tmp_path, *results, **options):
    tw.save(board, tmp_path / "a.tmj", *results, **options)
    return json.loads((tmp_path / "a.tmj").read_text())


@pytest.mark.long
@pytest.mark.parametrize("layout", ["square", *HEX_LAYOUTS])
@pytest.mark.parametrize("package", ["phaser", "phaser4"])
def test_phaser_shows_what_tiled_shows(
    tmp_path, checkout, tiled, browser, address, package, layout
):
    script = checkout / "node_modules" / package / "dist" / "phaser.min.js"
    if not script.exists():
        pytest.skip("Phaser is not installed: run npm install")
    board = tw.generate("crypt", seed=5) if layout == "square" else unlabeled_world(layout)
    tilesets = [
        {"name": each["name"], "image": each["image"]}
        for each in save_as_json(board, tmp_path)["tilesets"]
    ]
    expected = rasterize_map(tiled, tmp_path / "a.tmj", tmp_path / "tiled.png")
    # Phaser 3 moves its camera by a pixel on a canvas of odd size.
    expected = expected.crop((0, 0, expected.width // 2 * 2, expected.height // 2 * 2))
    with browser.new_page() as page:
        page.goto(address)
        page.add_script_tag(path=script)
        png = bytes(page.evaluate(SHOW_IN_PHASER, [tilesets, *expected.size]))
    shown = Image.open(io.BytesIO(png))
    on_black = Image.alpha_composite(Image.new("RGBA", expected.size, "black"), expected)
    # Phaser draws a row from left to right, and Tiled its raised hexes first, so on columns of
    # hexes some peaks overlap the other way. A picture that is one pixel off differs in a quarter.
    allowed = 0.015 if layout.endswith("q") else 0
    assert differing_pixels(shown, on_black).mean() <= allowed


def property_values(holder):
    return {item["name"]: item["value"] for item in holder.get("properties", ())}


@pytest.mark.parametrize("layout", HEX_LAYOUTS)
def test_tiled_phaser_and_yati_all_center_a_tile_on_its_cell(tmp_path, layout):
    board = tw.Board(tw.Grid(3, 4, layout))
    with board.edit() as edit:
        edit.paint("forest", (1, 1))
    document = save_as_json(board, tmp_path, scale=4 / 13)
    cell = np.array([document["tilewidth"], document["tileheight"]])
    early = {"even-r": (cell[0] / 2, 0), "even-q": (0, cell[1] / 2)}.get(layout, (0, 0))
    for layer in document["layers"]:
        assert "compression" not in layer
        assert property_values(layer)["y_sort_enabled"] is True
        shift = np.array([layer.get("offsetx", 0), layer.get("offsety", 0)])
        for tileset in document["tilesets"]:
            offset = np.array([tileset["tileoffset"][axis] for axis in "xy"])
            padding = (np.array([tileset["tilewidth"], tileset["tileheight"]]) - cell) / 2
            origin = padding * (-1, 1) - offset
            assert origin.any()  # or YATI would apply the offset again
            assert (shift - origin).tolist() == [0, 0]  # Tiled and YATI
            assert (shift - offset - early + padding).tolist() == [0, 0]  # Phaser


def collision_shapes(document):
    """For each terrain and mask, the box of each collision shape of its tiles."""
    bodies = {}
    for tile in (tile for tileset in document["tilesets"] for tile in tileset.get("tiles", ())):
        for shape in tile.get("objectgroup", {}).get("objects", ()):
            points = np.array([(at["x"], at["y"]) for at in shape["polygon"]])
            points = points + np.array([shape["x"], shape["y"]])
            box = (*points.min(axis=0).tolist(), *points.max(axis=0).tolist())
            bodies.setdefault(property_values(tile)["terrain"], set()).add(box)
    return bodies


def test_walls_and_fences_collide_in_tmj_and_tmx(tmp_path, tiled):
    board = board_from("#../~..")
    with board.edit() as edit:
        edit.set_mask("fence", (0, 1), "E")
    expected = {"wall": {(0, 0, 32, 32)}, "fence": {(30, 0, 32, 32)}}
    assert collision_shapes(save_as_json(board, tmp_path)) == expected
    tw.save(board, tmp_path / "a.tmx")
    tiled("tiled", "--export-map", "json", tmp_path / "a.tmx", tmp_path / "export.tmj")
    exported = json.loads((tmp_path / "export.tmj").read_text())
    assert collision_shapes(exported) == expected
    assert property_values(exported["layers"][0])["y_sort_enabled"] is True
    assert not exported["layers"][0].get("compression")


def test_rooms_and_routes_are_no_solid_bodies_in_godot(tmp_path):
    board = board_from("S../..G")
    with board.edit() as edit:
        edit.add_room("room", tw.Outline([(0, 0), (0, 3), (2, 3), (2, 0)]))
    document = save_as_json(board, tmp_path, tw.route(board, (0, 0), (1, 2)), scale=0.25)
    shapes = (item for layer in document["layers"] for item in layer.get("objects", ()))
    nodes = {item["type"]: property_values(item) for item in shapes if not item.get("point")}
    assert {kind: values["godot_node_type"] for kind, values in nodes.items()} == {
        "tilewright-room": "area",
        "tilewright-route": "line",
    }


def test_a_large_sheet_is_split_into_pictures_that_unity_does_not_shrink(tmp_path):
    board = tw.Board(tw.Grid(16, 16))
    with board.edit() as edit:
        edit.set_masks("fence", np.arange(256).reshape(16, 16))
    tilesets = save_as_json(board, tmp_path, scale=4.25)["tilesets"]
    assert max(each[key] for each in tilesets for key in ("imagewidth", "imageheight")) <= 2048
    assert len({each["name"] for each in tilesets}) == len(tilesets) == 2
    assert tw.load(tmp_path / "a.tmj") == board


def test_a_map_too_large_for_plain_layers_is_compressed(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(new_map, "MAX_PLAIN_TMJ_CELLS", 11)
    board = board_from("#../...")
    assert save_as_json(board, tmp_path, scale=0.25)["layers"][0]["compression"] == "zlib"
    assert "Phaser will skip them" in caplog.text
    assert tw.load(tmp_path / "a.tmj") == board


@pytest.mark.parametrize("name", ["hexes.tmj", "squares.tmx"])
def test_maps_with_compressed_layers_and_no_layer_offsets_still_read(tmp_path, checkout, name):
    """The first release wrote these, and each board beside its map."""
    with zipfile.ZipFile(checkout / "tests/formats/samples/first-tiled-maps.zip") as archive:
        archive.extractall(tmp_path)
    assert tw.load(tmp_path / name) == tw.load((tmp_path / name).with_suffix(".twmap"))
