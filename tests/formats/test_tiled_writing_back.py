"""A Tiled map keeps all that was not changed, and reads back with what was."""

import json
import re
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tests.support.maps import awkward_board, board_from, random_cell, random_edit
from tests.support.tiled import differing_pixels, layer, properties, rasterize, tmx
from tilewright.cli import main

SMALL = 0.25
WALL_TILE = f'<tile id="1">{properties(collides=True)}</tile>'
OBJECTS = (
    '<objectgroup name="Things"><!-- <object name="no"/> -->'
    f'<object id="1" name="hero" x="4" y="36" width="20" height="20">{properties(hp=7)}</object>'
    '<object id="2" name="exit" x="80" y="16"><point/></object>'
    f'<object id="3" name="chest" x="48" y="48">{properties(gold=5)}<point/></object>'
    "</objectgroup>"
)


def maps_in(corpus):
    found = [*corpus.glob("tiled/**/*.tm[xj]"), *corpus.glob("tiled/**/map.json")]
    return [path for path in sorted(found) if b"staggered" not in path.read_bytes()[:600]]


def copy_sample(corpus, name, folder):
    (path,) = corpus.glob(f"tiled/**/{name}")
    shutil.copytree(path.parent, folder / "map", copy_function=shutil.copyfile)
    (folder / "map").chmod(0o755)
    return folder / "map" / name


@pytest.fixture
def level(tmp_path):
    body = layer("1,2,1,1,1,1") + OBJECTS
    (tmp_path / "level.tmx").write_text(tmx(body, WALL_TILE, nextobjectid=4, nextlayerid=3))
    return tmp_path / "level.tmx"


def test_unedited_it_is_the_same_bytes_and_takes_its_tiles_along(corpus, tmp_path):
    path = copy_sample(corpus, "orthogonal-outside.tmx", tmp_path)
    board, content = tw.load(path), path.read_bytes()
    tw.save(board, tmp_path / "a.twmap")
    picture = tw.render(board)
    tw.save(board, path)
    tw.save(board, tmp_path / "elsewhere.tmx")
    assert path.read_bytes() == (tmp_path / "elsewhere.tmx").read_bytes() == content
    shutil.rmtree(path.parent)
    assert tw.render(tw.load(tmp_path / "elsewhere.tmx")) == picture
    kept = tw.load(tmp_path / "a.twmap")
    assert tw.render(kept) == picture
    (tmp_path / "later").mkdir()
    tw.save(kept, tmp_path / "later" / "a.tmx")
    assert (tmp_path / "later" / "a.tmx").read_bytes() == content
    assert tw.render(tw.load(tmp_path / "later" / "a.tmx")) == picture


def test_one_more_marker_adds_one_object(corpus, tmp_path):
    path = copy_sample(corpus, "orthogonal-outside.tmx", tmp_path)
    board, before = tw.load(path), path.read_text()
    with board.edit() as edit:
        edit.mark("camp & <fire>", (3, 4))
    tw.save(board, path)
    assert tw.load(path) == board
    ids, added = r'next\w+id="\d+"', r'\n <objectgroup [^>]*name="Markers".*?</objectgroup>'
    assert re.sub(f"{ids}|{added}", "", path.read_text(), flags=re.S) == re.sub(ids, "", before)


@pytest.mark.parametrize("part", range(4))
def test_every_sample_map_reads_back_with_random_edits(corpus, tmp_path, part):
    for number, path in list(enumerate(maps_in(corpus)))[part::4]:
        board, random = tw.load(path), np.random.default_rng(number)
        if board.grid.window.area > 20_000:
            continue
        suffix = (".tmx", ".tmj")[number // 4 % 2]
        for _ in range(2):  # the second time, the map has our edits in it already
            with board.edit() as edit:
                for _ in range(4):
                    random_edit(random, edit, board.grid)
                edit.mark("camp\x01", random_cell(random, board.grid))
                edit.mark("wall", random_cell(random, board.grid))
                edit.unmark(next(iter(board.markers)))
            (folder := tmp_path / str(number)).mkdir(exist_ok=True)
            tw.save(board, folder / f"a{suffix}")
            board, edited = tw.load(folder / f"a{suffix}"), board
            assert board == edited, path


def test_objects_follow_their_markers_and_keep_their_properties(level):
    board = tw.load(level)
    with board.edit() as edit:
        edit.move("hero", (0, 2))
        edit.unmark("exit")
        edit.unmark("chest")
    tw.save(board, level)
    assert tw.load(level) == board
    found = [
        (item.get("name"), item.get("x"), item.get("y"), item.find(".//property").get("name"))
        for item in ElementTree.parse(level).iter("object")
    ]
    assert found == [("hero", "68", "4", "hp"), ("", "48", "48", "gold")]


def test_an_object_that_a_property_refers_to_only_loses_its_name(level):
    level.write_text(level.read_text().replace('type="int" value="7"', 'type="object" value="2"'))
    board = tw.load(level)
    with board.edit() as edit:
        edit.unmark("exit")
    tw.save(board, level)
    assert '<object id="2" name=""' in level.read_text()


def test_terrain_goes_on_a_layer_of_its_own_which_tiled_can_change(level):
    board, before = tw.load(level), level.read_text()
    with board.edit() as edit:
        edit.erase("wall", (0, 1))
        edit.paint("water", (1, 2))
    tw.save(board, level)
    assert layer("1,2,1,1,1,1") in level.read_text()
    assert tw.load(level) == board
    text = level.read_text()
    level.write_text(
        re.sub(r'<layer [^>]*name="Tilewright edits".*?</layer>', "", text, flags=re.S)
    )
    assert list(tw.load(level).layers()) == ["wall"]
    level.write_text(text)
    board = tw.load(level)
    with board.edit() as edit:
        edit.paint("wall", (0, 1))
        edit.erase("water", (1, 2))
    tw.save(board, level)
    assert re.sub(r'nextlayerid="\d"', "", level.read_text()) == re.sub(
        r'nextlayerid="\d"', "", before
    )


@pytest.mark.parametrize(
    "name",
    [
        "tiled_csv.tmx",
        "tiled_xml.tmx",
        "tiled_base64_gzip.tmx",
        "tiled_base64_zstandard.tmx",
        "infinite_flat_top_odd.tmx",
    ],
)
def test_a_changed_tile_is_written_in_its_layers_own_encoding(corpus, tmp_path, name):
    (path,) = corpus.glob(f"tiled/**/{name}")
    board = tw.load(path)
    with board.edit() as edit:
        for attribute in board.attribute_names:
            edit.set_attribute(attribute, [(0, 0), np.subtract(board.shape, 1)], 2)
    tw.save(board, tmp_path / name)
    assert tw.load(tmp_path / name) == board
    after, before = (
        re.findall(rb"<data[^>]*>", each.read_bytes()) for each in (tmp_path / name, path)
    )
    assert (after, b"ilewright" in (tmp_path / name).read_bytes()) == (before, False)


def test_a_changed_tile_means_what_that_tile_means(level):
    board = tw.load(level)
    with board.edit() as edit:
        edit.set_attribute("layer:Ground", [(0, 1), (1, 2)], [1, 2])
    tw.save(board, level)
    assert np.argwhere(tw.load(level).masks("wall")).tolist() == [[1, 2]]
    with board.edit() as edit:
        edit.set_attribute("layer:Ground", (0, 0), -1)
    with pytest.raises(tw.InputError, match="'layer:Ground' holds a layer's tiles"):
        tw.save(board, level)


def test_a_new_route_takes_the_old_ones_place(level):
    for goal in ("exit", "chest"):
        board = tw.load(level)
        tw.save(board, level, route := tw.route(board, "hero", goal))
    (line,) = ElementTree.parse(level).iter("polyline")
    assert len(line.get("points").split()) == len(route.cells) == 2


def export_with_tiled(tiled, path, output):
    """As Tiled understands it, whatever the syntax and the encoding."""
    tiled("tiled", "--embed-tilesets", "--export-map", "lua", path, output)
    return re.sub(r'"[^"\n]*/', '"', output.read_text())


@pytest.mark.long
def test_the_other_syntax_is_the_same_map_to_tiled(corpus, tiled, tmp_path):
    for number, path in enumerate(maps_in(corpus)):
        if re.search(rb'type="(class|list)"', path.read_bytes()):
            continue  # Tiled's JSON does not give the types of a class's members
        (folder := tmp_path / str(number)).mkdir()
        other = folder / ("a.tmj" if path.suffix == ".tmx" else "a.tmx")
        tw.save(tw.load(path), other)
        tw.save(tw.load(other), back := folder / f"b{'.tmx' if path.suffix == '.tmx' else '.tmj'}")
        wanted = export_with_tiled(tiled, path, folder / "wanted.lua")
        for each in (other, back):
            assert export_with_tiled(tiled, each, folder / "found.lua") == wanted, (path, each)


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "orientation"),
    [
        ("desert.tmx", "orthogonal"),
        ("desert.tmx", "isometric"),
        ("hexagonal-mini.tmx", "hexagonal"),
    ],
)
def test_tiled_shows_an_edit_on_its_cell_and_nowhere_else(
    corpus, tiled, tmp_path, name, orientation
):
    path = copy_sample(corpus, name, tmp_path)
    path.write_text(path.read_text().replace("orthogonal", orientation))
    board, before = tw.load(path), rasterize(tiled, path, tmp_path / "before.png")
    with board.edit() as edit:
        edit.paint("lava", (5, 6))
    tw.save(board, path)
    ys, xs = np.nonzero(differing_pixels(before, rasterize(tiled, path, tmp_path / "after.png")))
    facts = ElementTree.parse(path).getroot().attrib
    width, height = int(facts["tilewidth"]), int(facts["tileheight"])
    assert 0.4 * width * height < len(xs) <= width * height
    if orientation != "isometric":
        assert tw.lay_out(board, style="tiles").cell_at(xs.mean(), ys.mean()) == (5, 6)


def test_a_tile_can_be_drawn_at_the_size_of_the_grid(tmp_path):
    Image.new("RGB", (8, 4), "red").save(tmp_path / "small.png")
    for mode, rows in (("stretch", 32), ("preserve-aspect-fit", 16)):
        tileset = f'tilewidth="8" tileheight="4" tilerendersize="grid" fillmode="{mode}">'
        text = tmx(layer("1,0,0,0,0,0"), '<image source="small.png"/>')
        (tmp_path / "a.tmx").write_text(
            text.replace('"set" tilewidth="32" tileheight="32">', f'"set" {tileset}')
        )
        is_red = (np.asarray(tw.render(tw.load(tmp_path / "a.tmx")))[..., :3] == (255, 0, 0)).all(
            -1
        )
        assert is_red[16 - rows // 2 : 16 + rows // 2, :32].all()
        assert is_red.sum() == 32 * rows


# Our own maps


def add_in_tiled(path, markup):
    path.write_text(path.read_text().replace("</map>", f"{markup}</map>"))


@pytest.mark.parametrize("seed", range(6))
def test_our_own_map_is_drawn_again_at_its_own_scale(tmp_path, seed):
    random, path = np.random.default_rng(seed), tmp_path / f"a.{('tmx', 'tmj')[seed % 2]}"
    scale = 0.25 + 0.03 * seed
    tw.save(awkward_board(random), path, scale=scale)
    board = tw.load(path)
    with board.edit() as edit:
        for _ in range(4):
            random_edit(random, edit, board.grid)
    tw.save(board, path)
    assert tw.load(path) == board
    board.attachments.clear()
    tw.save(board, fresh := path.with_stem("fresh"), scale=scale)
    assert tw.render(tw.load(path), style="tiles") == tw.render(tw.load(fresh), style="tiles")


@pytest.mark.parametrize(
    "markup",
    [
        '<objectgroup name="Collision"><object x="16" y="0" width="8" height="16"/></objectgroup>',
        layer("0,0,1,0,0,0,0,1,0,0,0,0,0,0,0", "Collision", 5, 3),
    ],
)
def test_a_layer_that_was_added_to_our_map_blocks_and_is_kept(tmp_path, markup):
    tw.save(board_from("S...G/...../....#"), path := tmp_path / "a.tmx", scale=SMALL)
    add_in_tiled(path, markup)
    board = tw.load(path)
    assert board == board_from("S.#.G/..#../....#")
    with board.edit() as edit:
        edit.paint("water", (2, 0))
    tw.save(board, path)
    assert (markup in path.read_text(), tw.load(path) == board) == (True, True)
    path.write_text(path.read_text().replace(markup, ""))
    assert np.argwhere(tw.load(path).masks("wall")).tolist() == [[2, 4]]
    add_in_tiled(path, markup)
    with pytest.raises(tw.InputError, match="would destroy what was added in Tiled"):
        tw.save(tw.load(path), path, scale=2)


def test_our_tiles_are_not_drawn_again_once_someone_has_repainted_them(tmp_path):
    tw.save(board_from("S.#/..G"), path := tmp_path / "a.tmx", scale=SMALL)
    with Image.open(tmp_path / "a_tiles" / "tiles-1.png") as ours:
        Image.new("RGBA", ours.size, "blue").save(tmp_path / "a_tiles" / "tiles-1.png")
    board = tw.load(path)
    with board.edit() as edit:
        edit.paint("water", (1, 0))
    tw.save(board, path)
    assert tw.load(path) == board
    assert tw.render(tw.load(path), style="tiles").getpixel((20, 4))[:3] == (0, 0, 255)


def test_a_copy_of_one_of_our_layers_is_the_users_and_stays(tmp_path):
    tw.save(board_from("S.#/..G"), path := tmp_path / "a.tmj", scale=SMALL)
    document = json.loads(path.read_text())
    copy = document["layers"][0] | {"name": "floor 2", "id": 99}
    path.write_text(json.dumps(document | {"layers": [*document["layers"], copy]}))
    board = tw.load(path)
    with board.edit() as edit:
        edit.paint("water", (1, 0))
    tw.save(board, path)
    layers = json.loads(path.read_text())["layers"]
    assert (copy in layers, "Tilewright edits" in path.read_text()) == (True, False)
    assert tw.load(path) == board


def test_a_map_of_version_1_is_drawn_again_unless_it_was_decorated(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("samples") / "first-tiled-maps.zip") as samples:
        samples.extractall(tmp_path)
    (tmp_path / "copies").mkdir()
    for path in tmp_path.glob("*.tm[xj]"):
        board = tw.load(path)
        with board.edit() as edit:
            edit.paint("lava", (0, 0))
        tw.save(board, copy := tmp_path / "copies" / path.name)
        assert (tw.load(copy), "Tilewright edits" in copy.read_text()) == (board, False)
    document = json.loads((path := next(tmp_path.glob("*.tmj"))).read_text())
    document["layers"][0] |= {
        "data": [0] * document["width"] * document["height"],
        "encoding": "csv",
    }
    path.write_text(json.dumps(document))
    board = tw.load(path)
    with board.edit() as edit:
        edit.paint("lava", (0, 0))
    tw.save(board, path)
    assert json.loads(path.read_text())["layers"][0] == document["layers"][0]
    assert tw.load(path) == board


def test_rooms_keep_their_objects(tmp_path):
    tw.save(tw.generate("crypt", seed=1, rows=22, cols=30), path := tmp_path / "a.tmj", scale=SMALL)
    document = json.loads(path.read_text())
    rooms = next(each for each in document["layers"] if each["name"] == "Rooms")["objects"]
    rooms[2]["properties"].append({"name": "smell", "type": "string", "value": "damp"})
    path.write_text(json.dumps(document))
    board = tw.load(path)
    with board.edit() as edit:
        edit.set_rooms(tw.Room("cave", room.outline, name="Den") for room in board.rooms[2:])
        edit.add_room("room", tw.Outline.rectangle(0, 0, 2, 2))
    tw.save(board, path)
    assert (tw.load(path) == board, "damp" in path.read_text()) == (True, True)


def test_tile_pictures_never_replace_other_content(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "level_tiles").mkdir()
    (tmp_path / "level_tiles" / "tiles-1.png").write_bytes(b"mine")
    command = "generate crypt --rows 22 --cols 30 --scale 0.25 -o level.tmx --seed"
    assert main([*command.split(), "1"]) == 0
    shutil.copy("level.tmx", "copy.tmx")
    picture = tw.render(tw.load("copy.tmx"), style="tiles")
    assert main([*command.split(), "2"]) == 0
    before = set((tmp_path / "level_tiles").iterdir())
    assert main([*command.split(), "2"]) == 0
    assert set((tmp_path / "level_tiles").iterdir()) == before
    assert (tmp_path / "level_tiles" / "tiles-1.png").read_bytes() == b"mine"
    assert tw.render(tw.load("copy.tmx"), style="tiles") == picture


def test_a_tileset_that_would_clash_takes_another_name(corpus, tmp_path):
    (desert,) = corpus.glob("tiled/**/desert.tmx")
    for name in ("desert.tsx", "tmw_desert_spacing.png"):
        (tmp_path / name).write_bytes(b"mine")
    tw.save(tw.load(desert), tmp_path / "a.tmx")
    assert (tmp_path / "desert.tsx").read_bytes() == b"mine"
    assert tw.render(tw.load(tmp_path / "a.tmx")) == tw.render(tw.load(desert))


def test_only_pictures_and_tilesets_travel_with_a_map(tmp_path):
    (tmp_path / "diary.png").write_text("not a picture")
    (tmp_path / "a.tmx").write_text(tmx(layer("1,0,0,0,0,0"), '<image source="diary.png"/>'))
    assert list(tw.load(tmp_path / "a.tmx").attachments["tiled"].files) == ["a.tmx"]
