"""Godot scenes, read with a plain parser. tests/godot has Godot itself check them."""

import json
import math

import numpy as np
import pytest

import tilewright as tw
from tests.support.godot import GodotScene, TileSet
from tests.support.maps import awkward_board, board_from
from tests.support.tiled import differing_pixels, unlabeled_world
from tests.support.tilesets import drawn, write_tileset
from tilewright.cli import main
from tilewright.drawing.picture import cells_of_pixels

SMALL = 0.25
FLAT = ["top", "top_right", "bottom_right", "bottom", "bottom_left", "top_left"]
TILES = 'open = [0, 1]\nwall = "16-62"\nwater = "64-79"\ndoor = 2\ntable = { parts = [3, 4, 5] }'


def saved(board, tmp_path, *results, **options):
    tw.save(board, tmp_path / "map.tscn", *results, **({"scale": SMALL} | options))
    return GodotScene(tmp_path / "map.tscn")


def assert_tiles_tell_the_terrain(scene, board):
    for cell in np.ndindex(board.shape):
        found = [data for data in scene.data_at(cell) if "data:terrain" in data]
        terrain = board.tile(cell).terrain or {"open": 0}
        assert sorted(data["data:terrain"] for data in found) == sorted(terrain), cell
        for data in found:
            rules = board.terrains[data["data:terrain"]]
            assert data["data:cost"] == rules.cost
            assert rules.kind == "area" or data["data:mask"] == terrain[rules.name]


@pytest.mark.long
@pytest.mark.parametrize("layout", ["even-q", "odd-q", "even-r", "odd-r"])
def test_a_world_shows_the_atlas(tmp_path, layout):
    world = unlabeled_world(layout)
    scene, picture = saved(world, tmp_path, scale=1), tw.lay_out(world, frame=False)
    rows, cols = cells_of_pixels(picture)
    # The atlas also draws hexes off the map, which overhang the outermost ones.
    is_inner = (rows > 0) & (rows < 13) & (cols > 0) & (cols < 15)
    assert not differing_pixels(picture.draw(), scene.picture(picture.size))[is_inner].any()
    assert_tiles_tell_the_terrain(scene, world)
    assert max(max(each["image"].size) for each in scene.tile_set.sources.values()) <= 2048


@pytest.mark.parametrize("seed", range(6))
def test_each_terrain_of_any_board_has_one_tile(tmp_path, seed):
    board = awkward_board(np.random.default_rng(seed))
    scene = saved(board, tmp_path)
    assert_tiles_tell_the_terrain(scene, board)
    names = scene.root.properties["metadata/attributes"]["name"]
    assert names.keys() == {(col, row) for row, col in np.argwhere(board.has_attribute("name"))}


def test_squares_look_as_they_do_in_tiled(tmp_path):
    crypt = tw.generate("crypt", seed=5)
    with crypt.edit() as edit:
        edit.set_masks("fence", (np.arange(crypt.grid.window.area) % 7).reshape(crypt.shape))
        for name in list(crypt.markers):
            edit.unmark(name)
    tw.save(crypt, tmp_path / "a.tmj", scale=SMALL)
    in_tiled = tw.render(tw.load(tmp_path / "a.tmj"), style="tiles", frame=False)
    assert not differing_pixels(in_tiled, saved(crypt, tmp_path).picture(in_tiled.size)).any()


def test_woods_on_a_hill_and_a_road_under_paving_are_there_though_unseen(tmp_path):
    board = tw.Board(tw.Grid(3, 4, "odd-q"))
    with board.edit() as edit:
        edit.paint("hills", (0, 0))
        edit.paint("forest", (0, 0))
        edit.link("road", [(0, 2), (1, 2), (2, 2)])
        edit.set_attribute("paved", [(0, 2), (1, 2), (2, 2)], True)
        edit.set_attribute("furniture", (2, 0), "statue")
    scene = saved(board, tmp_path)
    assert_tiles_tell_the_terrain(scene, board)
    assert [data["data:cost"] for data in scene.data_at((2, 0)) if "data:furniture" in data] == [
        math.inf
    ]
    every_mask = {
        frozenset(f"{side}_side" for bit, side in enumerate(FLAT) if mask >> bit & 1)
        for mask in range(64)
    }
    assert set(scene.tile_set.brush("forest")) == set(scene.tile_set.brush("road")) == every_mask
    assert len(scene.tile_set.brush("road")) == 64


def test_walls_collide_and_cast_shadows_and_a_fence_only_collides(tmp_path):
    board = board_from("#../~..")
    with board.edit() as edit:
        edit.set_mask("fence", (0, 1), "E")
        edit.set_attribute("furniture", (1, 2), "pillar")
    scene, bodies = saved(board, tmp_path, scale=1), {}
    for cell in np.ndindex(board.shape):
        for key, value in (pair for data in scene.data_at(cell) for pair in data.items()):
            if key.startswith("occlusion"):
                value = scene.tile_set.parts[value.id].properties["polygon"]
            if key.startswith(("physics", "occlusion")):
                bodies[cell, key.split("/")[0]] = (min(value[::2]), max(value[::2]))
    assert bodies == {
        ((0, 0), "physics_layer_0"): (-16, 16),
        ((0, 0), "occlusion_layer_0"): (-16, 16),
        ((0, 1), "physics_layer_0"): (14, 16),
        ((1, 2), "physics_layer_1"): (-16, 16),
    }
    assert len(set(scene.tile_set.brush("wall"))) == 47


def test_markers_places_rooms_and_routes_are_nodes(tmp_path):
    board = board_from("S../..G")
    with board.edit() as edit:
        edit.mark("lock:1", [(0, 1), (1, 1)])
        edit.add_place((1, 0), "Ash Tower", icon="ruin", note="A lich.", secret=True)
        edit.set_rooms([tw.Room("room", tw.Outline.rectangle(0, 1, 2, 2), name="Den")])
    scene = saved(board, tmp_path, tw.route(board, (0, 0), (0, 2)), scale=1)
    points = {each.heading["name"]: each.properties for each in scene.of_type("Marker2D")}
    assert points["lock_1 2"] == {
        "position": (48, 48),
        "metadata/name": "lock:1",
        "metadata/cell": (1, 1),
    }
    assert (points["Ash Tower"]["metadata/note"], points["Ash Tower"]["position"]) == (
        "A lich.",
        (16, 48),
    )
    (area,), (shape,) = scene.of_type("Area2D"), scene.of_type("CollisionPolygon2D")
    assert (area.heading["name"], shape.heading["parent"]) == ("Den", "Rooms/Den")
    assert shape.properties["polygon"] == (32, 0, 96, 0, 96, 64, 32, 64)
    assert scene.of_type("Line2D")[0].properties["points"] == (16, 16, 48, 16, 80, 16)


def test_names_stay_text(tmp_path):
    trick = '"]\n[ext_resource type="Script" path="res://x.gd" id="9"]\nscript = ExtResource("9")\\'
    board = board_from("S../..G")
    with board.edit() as edit:
        edit.mark(trick, (0, 1))
        edit.mark("../%@:", (0, 1))
        edit.add_place((1, 0), trick, note=trick + "\0\ud800")
        edit.set_rooms([tw.Room(trick, tw.Outline.rectangle(0, 1, 2, 2), name=trick)])
        edit.set_attribute(trick, (0, 0), trick)
        edit.set_attribute("furniture", (1, 1), trick)
    tw.save(board, path := tmp_path / '.res:"a".tscn', scale=SMALL)
    scene = GodotScene(path)
    assert [each.heading for each in scene.sections if each.tag == "ext_resource"] == [
        {"type": "TileSet", "path": "_res__a__godot/tiles.tres", "id": "1"}
    ]
    assert not any("script" in each.properties for each in scene.sections)
    assert not any(set(each.heading["name"]) & set('.:@/"%') for each in [scene.root, *scene.nodes])
    assert sum(each.properties.get("metadata/name") == trick for each in scene.nodes) == 3
    assert scene.root.properties["metadata/attributes"][trick] == {(0, 0): trick}
    assert trick in [data.get("data:furniture") for data in scene.data_at((1, 1))]


def test_the_players_scene_holds_no_secret(tmp_path):
    crypt = tw.generate("crypt", seed=5, locks=1)
    scene = saved(crypt, tmp_path, for_players=True)
    assert_tiles_tell_the_terrain(scene, tw.players_version(crypt))
    assert {each.heading["name"] for each in scene.of_type("Marker2D")} <= {"start", "goal"}
    texts = "".join(path.read_text("utf-8") for path in tmp_path.rglob("*.t[sr]*"))
    assert not any(word in texts for word in ("secret", "trap", "locked", crypt.rooms[0].name))


@pytest.mark.parametrize(
    "settings",
    [
        {"size": (8, 8)},
        {"size": (8, 6), "margin": 2, "spacing": 1},
        {"size": (8, 12), "cell": [8, 8]},
        {"size": (8, 11), "cell": [8, 8]},
        {"size": (8, 8), "transparent": "#00FF4D"},
    ],
    ids=str,
)
def test_the_users_tiles_show_our_picture_of_them(tmp_path, settings):
    board = drawn("#####.", "#.+:..", "#~~...", "..~...")
    with board.edit() as edit:
        edit.set_attribute("furniture", [(1, 4), (2, 4), (3, 4)], "table")
        edit.paint("lava", (3, 0))
    tileset = write_tileset(tmp_path / "art", TILES, **settings)
    scene, ours = saved(board, tmp_path, tileset=tileset), tw.render(board, tileset=tileset)
    theirs = scene.picture(ours.size)
    assert not differing_pixels(ours, theirs)[np.asarray(theirs)[..., 3] == 255].any()
    assert np.asarray(theirs)[..., 3].mean() > (150 if "transparent" in settings else 254)
    assert_tiles_tell_the_terrain(scene, board)
    assert [len(set(scene.tile_set.brush(name))) for name in ("wall", "water")] == [47, 16]


def test_the_users_sheet_is_used_where_it_lies_in_the_project_and_else_copied(tmp_path):
    tileset = write_tileset(tmp_path / "art", TILES)
    scene = saved(drawn("#."), tmp_path, tileset=tileset)
    assert scene.tile_set.parts["0"].heading["path"] == "../art/sheet.png"
    assert len({tile[:3] for tile in scene.tile_set.tiles if tile[0] == 0}) == 128
    scene = saved(drawn("#."), tmp_path / "game", tileset=tileset)
    assert scene.tile_set.parts["0"].heading["path"] == "sheet.png"


@pytest.mark.parametrize(("layout", "size"), [("odd-q", (16, 14)), ("even-r", (14, 18))])
def test_the_users_hexes_lie_at_their_pitch(tmp_path, caplog, layout, size):
    board = drawn("#..", ".~.", "..#", layout=layout)
    tileset = write_tileset(tmp_path, "open = 0\nwall = 1\nwater = 2", size, pitch=12)
    scene, ours = saved(board, tmp_path, tileset=tileset), tw.render(board, tileset=tileset)
    for cell in np.ndindex(board.shape):
        x, y = map(int, tw.lay_out(board, tileset=tileset).center(cell))
        assert scene.picture(ours.size).getpixel((x, y))[:3] == ours.getpixel((x, y))[:3]
    assert "pitch" not in caplog.text
    saved(board, tmp_path, tileset=write_tileset(tmp_path, "open = 0", size, pitch=13))
    assert "lays these at 12.75" in caplog.text


def test_a_map_too_long_for_godot_is_refused_and_the_old_files_stay(tmp_path):
    saved(board_from("#."), tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    with pytest.raises(tw.InputError, match=r"32,767 cells a side.*32,768.*write \.json"):
        saved(tw.Board(tw.Grid(1, 32_768)), tmp_path)
    both = [
        "-o",
        f"{tmp_path}/map.tscn",
        "-o",
        f"{tmp_path}/game/a.tscn",
        "-o",
        f"{tmp_path}/a.ldtk",
    ]
    assert main(["generate", "scatter", "--layout", "odd-q", "--scale", str(SMALL), *both]) != 0
    assert not (tmp_path / "game").exists()
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before
    assert (0, 32_766) in saved(tw.Board(tw.Grid(1, 32_767)), tmp_path).layers["floor"]


@pytest.mark.long
def test_sheets_come_with_a_complete_tile_set(tmp_path):
    assert main(["sheets", str(tmp_path), "--only", "godot", "--layout", "odd-r"]) == 0
    tile_set = TileSet(
        tmp_path / json.loads((tmp_path / "sheets.json").read_text())["godot"]["tile_set"]
    )
    assert [tile_set.settings[f"tile_{key}"] for key in ("layout", "offset_axis")] == [0, 0]
    for name in tw.STANDARD_TERRAINS:
        assert len(set(tile_set.brush(name))) == 64, name
    assert all(
        tile_set.image(tile).getbbox()
        for tile, data in tile_set.tiles.items()
        if data["data:mask"] == 63
    )
    with pytest.raises(tw.InputError, match="already exists"):
        tw.save_sheets(tmp_path, only="godot")
    assert max(max(each["image"].size) for each in tile_set.sources.values()) <= 2048
