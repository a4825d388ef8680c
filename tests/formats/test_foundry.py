"""Foundry scenes, against Foundry's published geometry and its rule for who sees a note."""

import json
import math
from urllib.parse import unquote

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tests.support.maps import board_from
from tests.support.tiled import layer, tmx
from tests.support.tilesets import drawn
from tilewright.cli import main

SMALL = 0.3
GRID_TYPES = {"square": 1, "odd-r": 3, "even-r": 2, "odd-q": 5, "even-q": 4}
LAYOUTS = list(GRID_TYPES)


def saved(board, tmp_path, name="a", **options):
    tw.save(board, path := tmp_path / f"{name}.foundry.json", **({"scale": SMALL} | options))
    return json.loads(path.read_text())


def picture_of(scene, tmp_path):
    with Image.open(tmp_path / unquote(scene["background"]["src"])) as image:
        return image.convert("RGB")


def middle(scene, cell):
    """Of Foundry's own cell there. Its first raised hex is cut in half, so ours is the next."""
    size, kind = scene["grid"]["size"], scene["grid"]["type"]
    if kind == 1:
        return np.add(cell[::-1], 0.5) * size
    along, lane = cell if kind >= 4 else cell[::-1]
    is_lowered = lane % 2 == (kind in (2, 4))
    across = (0.75 * lane + 0.5) * 2 * size / math.sqrt(3)
    down = along * size + (size / 2 if is_lowered else size)
    return np.array((across, down) if kind >= 4 else (down, across))


def crossed(walls, start, end):
    """The walls that a line meets, even at an end."""
    ends = np.reshape([wall["c"] for wall in walls], (-1, 2, 2)).astype(float)

    def turn(a, b, c):
        return (b - a)[..., 0] * (c - a)[..., 1] - (b - a)[..., 1] * (c - a)[..., 0]

    first, last = ends[:, 0], ends[:, 1]
    is_across = turn(start, end, first) * turn(start, end, last) <= 0
    is_across &= turn(first, last, start) * turn(first, last, end) < 0
    return [walls[index] for index in np.flatnonzero(is_across)]


def level(layout):
    if layout == "square":
        return tw.generate("crypt", seed=1, locks=2)
    board = drawn("#########", "#...#...#", "#...?...#", "#...#...#", "##+######", layout=layout)
    with board.edit() as edit:
        edit.add_room("room", tw.Outline.rectangle(1, 1, 3, 3))
    return board


@pytest.mark.parametrize("layout", LAYOUTS)
def test_walls_stop_exactly_the_steps_into_rock_and_secret_doors(tmp_path, layout):
    board = level(layout)
    with board.edit() as edit:
        edit.clear_attribute("furniture", np.ones(board.shape, bool))
    scene = saved(board, tmp_path)
    assert (scene["grid"]["type"], scene["padding"]) == (GRID_TYPES[layout], 0)
    assert picture_of(scene, tmp_path).size == (scene["width"], scene["height"])
    walls = [wall for wall in scene["walls"] if wall["door"] != 1]
    is_rock, is_secret = board.masks("wall") != 0, board.masks("secret_door") != 0
    assert is_secret.any()
    for cell in map(tuple, np.argwhere(~is_rock)):
        for other in board.grid.neighbors(cell):
            if layout == "square" and cell[0] != other[0] and cell[1] != other[1]:
                continue
            found = {
                wall["door"] for wall in crossed(walls, middle(scene, cell), middle(scene, other))
            }
            expected = (
                {0} if is_rock[other] else {2} if is_secret[cell] != is_secret[other] else set()
            )
            assert found == expected, (cell, other)


@pytest.mark.parametrize("theme", ["crypt", "mine"])
def test_no_light_leaks_between_the_walls_of_a_cave_with_secret_doors(tmp_path, theme):
    board = tw.generate(theme, seed=3, rows=22, cols=30)
    is_floor = board.masks("wall") == 0
    with board.edit() as edit:
        edit.set_attribute("rough", is_floor, True)
        for row, col in np.argwhere(is_floor[:-2] & ~is_floor[1:-1] & is_floor[2:]):
            edit.erase("wall", (row + 1, col))
            edit.paint("secret_door", (row + 1, col))
    scene = saved(board, tmp_path, scale=0.5)
    assert sum(wall["door"] == 2 for wall in scene["walls"]) >= 4
    closed = [wall["c"] for wall in scene["walls"] if wall["door"] != 1 and wall["c"][0]]
    _, counts = np.unique(np.reshape(closed, (-1, 2)), axis=0, return_counts=True)
    assert counts.min() >= 2  # no wall has a loose end


def test_doors_are_ordinary_open_locked_or_secret(tmp_path):
    board = drawn("#########", ".+.+.+.?.", "#########")
    with board.edit() as edit:
        for name, cell in (("open_door", (1, 3)), ("locked_door", (1, 5))):
            edit.erase("door", cell)
            edit.paint(name, cell)
    doors = [wall for wall in saved(board, tmp_path, scale=1)["walls"] if wall["door"]]
    assert sorted((wall["c"][0], wall["door"], wall["ds"]) for wall in doors) == [
        (150, 1, 0),
        (350, 1, 1),
        (550, 1, 2),
        (700, 2, 0),
        (800, 2, 0),
    ]
    assert all(sorted(wall["c"][1::2]) == [100, 200] for wall in doors)


def test_a_secret_corridor_has_a_door_at_each_end_and_none_within(tmp_path):
    board = drawn("..####..", "..::::..", "..####..")
    with board.edit() as edit:
        edit.set_attribute("secret", board.masks("corridor") != 0, True)
    scene = saved(board, tmp_path, scale=1)
    met = crossed(scene["walls"], middle(scene, (1, 0)), middle(scene, (1, 7)))
    assert sorted((wall["c"][0], wall["door"]) for wall in met) == [(200, 2), (600, 2)]


def test_a_door_on_the_side_of_a_secret_cell_is_only_secret(tmp_path):
    board = board_from("#######/#S....#/#######")
    with board.edit() as edit:
        edit.define(tw.Terrain("gate", "side", two_way=True, blocks_sight=True))
        edit.set_mask("gate", (1, 2), "E")
        edit.set_attribute("secret", (1, 2), True)
    assert {wall["door"] for wall in saved(board, tmp_path)["walls"]} == {0, 2}


@pytest.mark.parametrize("layout", ["square", "even-q", "odd-r"])
def test_a_fence_on_both_of_its_cells_is_one_wall_that_sight_passes(tmp_path, layout):
    board = tw.Board(tw.Grid(3, 3, layout))
    with board.edit() as edit:
        for side, back in (("NE", "SW"),) if layout != "square" else (("E", "W"),):
            edit.set_mask("fence", (1, 1), side)
            edit.set_mask("fence", other := board.grid.neighbor((1, 1), side), back)
    scene = saved(board, tmp_path)
    (wall,) = crossed(scene["walls"], middle(scene, (1, 1)), middle(scene, other))
    assert (wall["move"], wall["sight"], len(scene["walls"])) == (20, 0, 1)


def test_the_picture_has_the_hidden_room_and_no_secret(tmp_path):
    rows = ("#########", "#...#...#", "#...?...#", "#.+.#...#", "#########")
    board, plain = drawn(*rows), drawn(*(row.replace("?", "#") for row in rows))
    with board.edit() as edit:
        edit.paint("trap", (1, 1))
        edit.erase("door", (3, 2))
        edit.paint("locked_door", (3, 2))
        for name, cell in {
            "start": (1, 2),
            "key:1": (1, 3),
            "lock:1": (3, 2),
            "goal": (2, 6),
        }.items():
            edit.mark(name, cell)
        edit.add_place((1, 6), "Hoard", icon="treasure")
        edit.add_room("room", tw.Outline.rectangle(1, 5, 3, 3))
    pictures = [
        picture_of(saved(each, tmp_path, str(n)), tmp_path) for n, each in enumerate((board, plain))
    ]
    assert pictures[0] == pictures[1]
    scene = saved(board, tmp_path)
    assert {"trap", "key:1"} <= {each["text"] for each in scene["drawings"]}
    assert all(each["hidden"] for each in scene["drawings"])


@pytest.mark.parametrize("name", ["crypt", "world"])
def test_the_key_is_in_notes_that_no_token_can_see(tmp_path, name):
    board = tw.generate(name, seed=1, rows=22, cols=30)
    with board.edit() as edit:
        edit.add_place(board.cell("goal"), "Ash <Tower>", note="A lich sleeps here.", secret=True)
    scene = saved(board, tmp_path)
    tw.save(board, tmp_path / "key.md")
    text = "\n".join(note["text"] for note in scene["notes"])
    assert "A lich sleeps here." in text
    assert len(scene["notes"]) >= (tmp_path / "key.md").read_text("utf-8").count("\n### ") > 3
    assert scene["tokenVision"]
    lasting = [wall for wall in scene["walls"] if wall["sight"] and not wall["door"]]
    eyes = [middle(scene, cell) for cell in np.argwhere(board.masks("wall") == 0)]
    for note in scene["notes"]:
        assert (note["global"], 0 <= note["x"] <= scene["width"]) == (False, True)
        place = np.array([note["x"], note["y"]])
        for eye in sorted(eyes, key=lambda eye: np.hypot(*(eye - place)))[:12]:
            for way in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
                assert crossed(lasting, eye, place + np.multiply(way, note["iconSize"] / 4))


def test_a_tiled_map_keeps_its_art_but_for_its_markers_and_yields_it_for_a_trap(tmp_path, caplog):
    tiles = Image.new("RGB", (96, 32), "green")
    tiles.paste("red", (32, 0, 96, 32))
    tiles.save(tmp_path / "set.png")
    sheet = '<image source="set.png"/><tile id="2" type="trap"/>'
    objects = '<object name="key:1" gid="2" x="0" y="32" width="32" height="32"/>'
    objects += '<object type="monster" gid="2" x="32" y="32" width="32" height="32"/>'
    for last, is_own in ((1, True), (3, False)):
        body = f"{layer(f'1,1,1,1,1,{last}')}<objectgroup>{objects}</objectgroup>"
        (tmp_path / "a.tmx").write_text(tmx(body, sheet))
        scene = saved(tw.load(tmp_path / "a.tmx"), tmp_path)
        colors = {color for _, color in picture_of(scene, tmp_path).getcolors(2**16)}
        assert (colors == {(0, 128, 0)}, (255, 0, 0) in colors) == (is_own, False)
        assert ("own art, which may show secrets" in caplog.text) != is_own


def test_a_universal_vtt_file_keeps_its_picture_walls_and_lights_unless_it_shows_secrets(
    tmp_path, caplog
):
    crypt = tw.generate("crypt", seed=1, rows=22, cols=30)
    tw.save(crypt, tmp_path / "ours.dd2vtt", scale=SMALL)
    saved(tw.load(tmp_path / "ours.dd2vtt"), tmp_path)
    assert "own art, which may show secrets" in caplog.text
    tw.save(crypt, tmp_path / "a.dd2vtt", scale=SMALL, for_players=True)
    source, scene = (
        json.loads((tmp_path / "a.dd2vtt").read_text()),
        saved(tw.load(tmp_path / "a.dd2vtt"), tmp_path),
    )
    assert len(scene["walls"]) == sum(len(line) - 1 for line in source["line_of_sight"]) + len(
        source["portals"]
    )
    assert (
        [(each["x"], each["y"]) for each in scene["lights"]]
        == [(30 * each["position"]["x"], 30 * each["position"]["y"]) for each in source["lights"]]
        != []
    )


def test_a_public_place_is_drawn_and_so_is_what_is_declared_public(tmp_path):
    board = drawn("#########", "#...?...#", "#########")
    with board.edit() as edit:
        edit.mark("start", (1, 1))
        edit.paint("trap", (1, 2))
    bare = picture_of(saved(board, tmp_path, for_players=True), tmp_path)
    assert picture_of(saved(board, tmp_path, for_players=True, public="trap"), tmp_path) != bare
    without = picture_of(saved(board, tmp_path), tmp_path)
    for cell, is_drawn in (((1, 6), False), ((1, 3), True)):
        with board.edit() as edit:
            edit.add_place(cell, f"Shrine {cell}", icon="shrine")
        assert (picture_of(saved(board, tmp_path), tmp_path) != without) == is_drawn


def test_lights_are_in_the_grids_units(tmp_path):
    board = board_from("#####/#...#/#####")
    with board.edit() as edit:
        edit.set_attribute("furniture", (1, 1), "brazier")
        edit.set_title("Den", cell="1.5 m")
    scene = saved(board, tmp_path, scale=1)
    (light,) = scene["lights"]
    assert (scene["name"], scene["grid"]["distance"], scene["grid"]["units"]) == ("Den", 1.5, "m")
    assert (light["x"], light["y"], light["config"]["dim"]) == (150, 150, 9)


def test_the_players_scene_holds_no_secret(tmp_path):
    crypt = level("square")
    scene = saved(crypt, tmp_path, for_players=True)
    assert {(wall["door"], wall["ds"]) for wall in scene["walls"]} == {(0, 0), (1, 0)}
    assert not any(word in json.dumps(scene).lower() for word in ("secret", "trap", "key:", "seed"))


def test_levels_are_numbered_and_find_their_pictures_in_foundrys_data(tmp_path):
    (folder := tmp_path / "Data" / "worlds" / "my world").mkdir(parents=True)
    command = f"generate crypt --levels 2 --seed 2 --rows 22 --cols 30 --scale {SMALL} -o".split()
    assert main([*command, str(folder / "a.foundry.json")]) == 0
    scene = json.loads((folder / "a-2.foundry.json").read_text())
    assert scene["background"]["src"] == "worlds/my%20world/a-2.foundry.webp"
    assert scene["levels"][0]["background"] == scene["background"]
    assert picture_of(scene, tmp_path / "Data").size == (900, 660)
    with pytest.raises(tw.InputError, match="A Foundry scene is not read"):
        tw.load(folder / "a-2.foundry.json")


def test_a_map_too_large_for_foundry_is_refused(tmp_path):
    with pytest.raises(tw.InputError, match=r"up to about 819 of them a side.*has 820"):
        saved(tw.Board(tw.Grid(2, 820)), tmp_path)
    assert saved(tw.Board(tw.Grid(2, 400)), tmp_path, scale=1)["grid"]["size"] == 40


@pytest.mark.parametrize("theme", ["crypt", "maze"])  # with lights, and without
@pytest.mark.parametrize("indent", [None, "\t"])  # as 0.1.0 wrote, and as Dungeondraft does
def test_our_universal_vtt_files_that_do_not_say_are_taken_to_show_secrets(
    tmp_path, caplog, theme, indent
):
    path = tmp_path / "a.dd2vtt"
    tw.save(tw.generate(theme, seed=1, rows=23, cols=31), path, scale=SMALL)
    document = json.loads(path.read_text())
    del document["tilewright_secrets"]
    path.write_text(json.dumps(document, indent=indent))
    saved(tw.load(path), tmp_path)
    assert ("own art, which may show secrets" in caplog.text) == (indent is None)
