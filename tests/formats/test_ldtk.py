"""LDtk projects, against LDtk's own schema and the projects that its editor saved."""

import json
import shutil

import jsonschema
import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tests.support.maps import awkward_board, board_from
from tests.support.tiled import differing_pixels
from tests.support.tilesets import drawn, write_tileset
from tilewright.cli import main
from tilewright.export.ldtk.auto_layers import refresh_tiles
from tilewright.io.dependencies import Dependencies
from tilewright.io.ldtk.project import Project, tables_in

SMALL = 0.25
TOP_DOWN, EVERYTHING = "Typical_TopDown_example", "Test_file_for_API_showing_all_features"
SAMPLES = [TOP_DOWN, EVERYTHING, "AutoLayers_1_basic"]


def read(path):
    return json.loads(path.read_bytes())


def layer(project, name, level=0):
    layers = project["levels"][level]["layerInstances"]
    return next(each for each in layers if each["__identifier"] == name)


def values_of(grid):
    return np.reshape(grid["intGridCsv"], (grid["__cHei"], grid["__cWid"]))


@pytest.fixture(scope="module")
def check(corpus):
    """By LDtk's schema, and for the lengths and ids that it does not check."""
    validator = jsonschema.Draft7Validator(read(corpus / "ldtk" / "JSON_SCHEMA.json"))

    def checked(path):
        validator.validate(project := read(path))
        tables = list(tables_in([project["defs"], project["levels"]]))
        uids = [each["uid"] for each in tables if "uid" in each and len(each) > 3]
        iids = [each["iid"] for each in tables if "iid" in each]
        assert (len(set(uids)), len(set(iids))) == (len(uids), len(iids))
        assert max(uids) < project["nextUid"]
        assert {each["defUid"] for each in tables if "defUid" in each} <= set(uids)
        for level in project["levels"]:
            pairs = zip(level["layerInstances"], project["defs"]["layers"], strict=True)
            for each, definition in pairs:
                assert (each["layerDefUid"], each["levelId"]) == (definition["uid"], level["uid"])
                if each["__type"] == "IntGrid":
                    known = {0, *(value["value"] for value in definition["intGridValues"])}
                    assert set(values_of(each).flat) <= known
        return project

    return checked


@pytest.fixture
def sample(corpus, tmp_path):
    return lambda name: (
        tmp_path / shutil.copyfile(corpus / "ldtk" / f"{name}.ldtk", tmp_path / "a.ldtk")
    )


def picture_of(path, level=0):
    """As a game draws it: each tile of each layer, from the bottom up."""
    own = read(path)["levels"][level]
    picture = Image.new("RGBA", (own["pxWid"], own["pxHei"]))
    for each in reversed(own["layerInstances"]):
        if tiles := each["gridTiles"] + each["autoLayerTiles"]:
            with Image.open(path.parent / each["__tilesetRelPath"]) as sheet:
                for tile in tiles:
                    (x, y), size = tile["src"], each["__gridSize"]
                    picture.alpha_composite(
                        sheet.crop((x, y, x + size, y + size)), tuple(tile["px"])
                    )
    return picture


def as_in_tiled(board, tmp_path):
    tw.save(board, tmp_path / "tiled.tmj", scale=SMALL)
    with (seen := tw.load(tmp_path / "tiled.tmj")).edit() as edit:
        for name in list(seen.markers):
            edit.unmark(name)
    return tw.render(seen, style="tiles", frame=False)


def project_with(tmp_path, name, values, csv):
    """A level of one row, made from one of ours."""
    tw.save(tw.Board(tw.Grid(1, len(csv))), path := tmp_path / "a.ldtk", scale=SMALL)
    project = read(path)
    definition = project["defs"]["layers"][-1] | {"identifier": name, "uiFilterTags": []}
    definition["intGridValues"] = [
        {"value": value, "identifier": each, "color": "#000000", "groupUid": 0}
        for value, each in enumerate(values, start=1)
    ]
    grid = layer(project, "Terrain") | {"__identifier": name, "intGridCsv": csv}
    project["defs"] |= {"layers": [definition], "tilesets": []}
    project["levels"][0]["layerInstances"] = [grid]
    path.write_text(json.dumps(project, indent="\t"))
    return path


# Reading people's projects


def test_walls_and_entities_of_each_level_are_read(corpus):
    project = read(path := corpus / "ldtk" / f"{TOP_DOWN}.ldtk")
    for number, level in enumerate(project["levels"]):
        board = tw.load(path, sheet=level["identifier"].lower())
        assert board == tw.load(path, sheet=number + 1)
        assert np.array_equal(
            board.masks("wall") != 0, values_of(layer(project, "Collisions", number))
        )
        entities = layer(project, "Entities", number)["entityInstances"]
        assert {(name, cell) for name, cells in board.markers.items() for cell in cells} == {
            (each["__identifier"], tuple(each["__grid"][::-1])) for each in entities
        }
    with pytest.raises(tw.InputError, match=r"no level 'Cellar'.*up to 3.*World_Level_2"):
        tw.load(path, sheet="Cellar")


def test_the_cells_are_those_of_the_finest_int_grid_that_means_anything(corpus, caplog):
    project = read(path := corpus / "ldtk" / f"{EVERYTHING}.ldtk")
    walls = values_of(layer(project, "IntGrid_with_rules")) != 0
    assert np.array_equal(tw.load(path).masks("wall") != 0, walls)
    assert "'first'" in caplog.text
    fine = values_of(layer(project, "IntGrid_8px_grid")) != 0
    both = fine | walls.repeat(2, 0).repeat(2, 1)[: len(fine), : fine.shape[1]]
    assert np.array_equal(tw.load(path, wall="IntGrid_8px_grid").masks("wall") != 0, both)


@pytest.mark.parametrize(
    ("name", "values", "expected", "warning"),
    [
        ("Collisions", ["dirt", "ladder", "stone", None], "wall open wall wall", "'dirt' to block"),
        ("Map", ["Floor", "StoneWalls", "Deep_water", "door"], "open wall water door", ""),
        ("Walls", ["floor", None, "lava", "walkable"], "open wall lava open", ""),
        (
            "IntGrid",
            ["grass", "crate", "solid", "spawn"],
            "open open wall open",
            "'crate' as floor",
        ),
    ],
)
def test_a_value_means_what_its_name_or_its_layer_says(
    tmp_path, caplog, name, values, expected, warning
):
    board = tw.load(project_with(tmp_path, name, values, [1, 2, 3, 4]))
    assert [
        next(iter(board.tile((0, col)).terrain), "open") for col in range(4)
    ] == expected.split()
    assert warning in caplog.text if warning else not caplog.text


def test_a_legend_names_values_layers_and_entities(corpus, tmp_path):
    path = project_with(tmp_path, "Map", ["crate", None], [1, 2, 0])
    board = tw.load(path, wall=["CRATE", "blank"], legend="2=water")
    assert [set(board.tile((0, col)).terrain) for col in range(3)] == [
        {"wall"},
        {"water"},
        {"wall"},
    ]
    with pytest.raises(tw.InputError, match=r"called 'crates'.*'crate'"):
        tw.load(path, wall="crates")
    board = tw.load(corpus / "ldtk" / f"{TOP_DOWN}.ldtk", legend="Player=start,Door=door")
    assert (board.cell("start"), board.masks("door")[7, 10:12].all()) == ((10, 10), True)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda project: layer(project, "Map")["intGridCsv"].pop(), "has 1 values, and 2 × 1"),
        (lambda project: project["levels"][0].update(pxWid="wide"), "pxWid is 'wide'"),
        (lambda project: project["levels"][0].update(pxWid=2**24, pxHei=2**24), "cells"),
        (lambda project: project["levels"].clear(), "has no level"),
        (lambda project: project["defs"]["layers"].clear(), "'Map' has no definition"),
        (lambda project: project.pop("defs"), "The key defs is missing"),
    ],
)
def test_a_damaged_project_is_refused_with_the_place(tmp_path, spoil, message):
    spoil(project := read(path := project_with(tmp_path, "Map", ["wall"], [1, 0])))
    path.write_text(json.dumps(project))
    with pytest.raises(tw.InputError, match=message):
        tw.load(path)


# Writing back


@pytest.mark.parametrize("name", SAMPLES)
def test_our_auto_layers_are_the_editors(corpus, name):
    saved = read(path := corpus / "ldtk" / f"{name}.ldtk")
    project = Project(read(path), Dependencies({}))
    # A rule with Perlin noise keeps the tiles that it has.
    noisy = {each["uid"] for each in tables_in(saved["defs"]) if each.get("perlinActive")}
    for level in project.headings:
        for each in level["layerInstances"]:
            each["autoLayerTiles"] = [one for one in each["autoLayerTiles"] if one["d"][0] in noisy]
        grids = [each for each in level["layerInstances"] if each["__type"] == "IntGrid"]
        refresh_tiles(project, level, {each["layerDefUid"]: values_of(each) >= 0 for each in grids})
    assert project.json == saved
    tiles = [
        each["autoLayerTiles"] for level in project.headings for each in level["layerInstances"]
    ]
    assert sum(map(len, tiles)) > 300


def test_an_unedited_project_is_written_byte_for_byte(sample, tmp_path):
    path = sample(TOP_DOWN)
    tw.save(tw.load(path, sheet=2), tmp_path / "kept.twmap")
    tw.save(tw.load(tmp_path / "kept.twmap"), tmp_path / "b.ldtk")
    assert (tmp_path / "b.ldtk").read_bytes() == path.read_bytes()


def test_edits_go_into_the_projects_own_layers_and_the_rest_stays(sample, check, caplog):
    before, lines = read(path := sample(TOP_DOWN)), path.read_text().splitlines()
    board = tw.load(path)
    with board.edit() as edit:
        edit.paint("wall", (10, 14))
        edit.erase("wall", (2, 16))
        edit.unmark("Player")
        edit.mark("Player", (11, 12))
    tw.save(board, path)
    after = check(path)
    assert (tw.load(path), caplog.text) == (board, "")
    assert np.array_equal(values_of(layer(after, "Collisions")), board.masks("wall") != 0)
    assert (after["defs"], after["levels"][1:]) == (before["defs"], before["levels"][1:])
    old, new = (layer(each, "Entities")["entityInstances"][2] for each in (before, after))
    assert new == old | {"px": [200, 184], "__grid": [12, 11], "__worldX": 456, "__worldY": 184}
    assert after["toc"][0]["instancesData"][0]["worldX"] == 456
    cell = 10 * 32 + 14
    assert cell in [tile["d"][1] for tile in layer(after, "Collisions")["autoLayerTiles"]]
    assert cell not in [tile["d"][1] for tile in layer(after, "Default_floor")["autoLayerTiles"]]
    assert len(set(lines) - set(path.read_text().splitlines())) < 60


@pytest.mark.parametrize("name", SAMPLES)
def test_what_a_project_has_no_place_for_gets_one(sample, check, name):
    board = tw.load(path := sample(name))
    with board.edit() as edit:
        edit.paint("water", [(3, 3), (3, 4)])
        edit.set_mask("fence", (4, 4), "N_E")
        edit.mark("key:1", (5, 5))
        edit.mark("Item", (6, 6))
        edit.add_place((6, 7), "Ash Tower", note="A lich.\nIt sleeps.")
        edit.set_attribute("smell", (1, 1), "damp")
    tw.save(board, path)
    project = check(path)
    assert tw.load(path) == board
    project["levels"][0]["fieldInstances"].pop()
    path.write_text(json.dumps(project))
    with board.edit() as edit:
        edit.clear_attribute("smell", (1, 1))
    assert tw.load(path) == board


def test_an_entity_that_another_refers_to_stays(sample, check, caplog):
    board = tw.load(path := sample(TOP_DOWN))
    with board.edit() as edit:
        edit.unmark("Door")
        edit.unmark("Player")
    tw.save(board, path)
    project = check(path)
    names = [each["__identifier"] for each in layer(project, "Entities")["entityInstances"]]
    assert ("Door" in names, "Player" in names, project["toc"][0]["instancesData"]) == (
        True,
        False,
        [],
    )
    assert "the markers Door are only in the level's field" in caplog.text
    assert tw.load(path) == board


def test_each_of_several_entities_of_one_kind_keeps_its_fields(sample):
    def items():
        entities = layer(read(path), "Entities")["entityInstances"]
        own = (each for each in entities if each["__identifier"] == "Item")
        return {each["iid"]: tuple(each["__grid"][::-1]) for each in own}

    board = tw.load(path := sample(TOP_DOWN))
    _, *kept = items().items()
    with board.edit() as edit:
        edit.unmark("Item")
        edit.mark("Item", [(row + 1, col) for _, (row, col) in reversed(kept)])
    tw.save(board, path)
    assert items() == {iid: (row + 1, col) for iid, (row, col) in kept} != {}


def test_a_project_that_is_named_json_stays_a_project(tmp_path):
    path = project_with(tmp_path, "Map", ["wall"], [1, 0]).rename(tmp_path / "a.json")
    with (board := tw.load(path, sheet=1)).edit() as edit:
        edit.paint("wall", (0, 1))
    tw.save(board, path)
    assert layer(read(path), "Map")["intGridCsv"] == [1, 1]


def test_an_erased_wall_takes_the_projects_value_for_floor(tmp_path):
    board = tw.load(path := project_with(tmp_path, "Map", ["floor", "wall"], [1, 1, 2, 1]))
    with board.edit() as edit:
        edit.erase("wall", (0, 2))
        edit.paint("wall", (0, 0))
    tw.save(board, path)
    assert layer(read(path), "Map")["intGridCsv"] == [2, 1, 1, 1]


def test_levels_in_files_of_their_own_are_read_and_follow_the_project(sample, tmp_path):
    project, whole = read(path := sample(TOP_DOWN)), tw.load(path, sheet=2)
    for folder in ("a", "atlas", "copy"):
        (tmp_path / folder).mkdir()
    Image.new("RGB", (176, 176)).save(tmp_path / "atlas" / "TopDown_by_deepnight.png")
    for level in project["levels"]:
        (tmp_path / (name := f"a/{level['identifier']}.ldtkl")).write_text(json.dumps(level))
        level |= {"layerInstances": None, "externalRelPath": name}
    world = {"iid": "w", "levels": project["levels"]}
    path.write_text(json.dumps(project | {"levels": [], "worlds": [world]}))
    board = tw.load(path, sheet=2)
    assert board == whole
    with board.edit() as edit:
        edit.paint("wall", (8, 8))
    for target in (tmp_path / "copy" / "b.ldtk", path):
        tw.save(board, target)
        assert (tw.load(target, sheet=2), tw.load(target).shape) == (board, (16, 32))
    with board.edit() as edit:
        edit.erase("wall", (8, 8))
    tw.save(board, path)
    assert tw.load(path, sheet=2) == board == whole
    assert (
        len(list((tmp_path / "a").iterdir())) == len(list((tmp_path / "copy" / "b").iterdir())) == 3
    )
    with board.edit() as edit:
        edit.paint("wall", (8, 8))
    assert (tmp_path / "copy" / "atlas" / "TopDown_by_deepnight.png").exists()
    with pytest.raises(tw.InputError, match=r"Open the project's \.ldtk"):
        tw.load(tmp_path / "a" / "World_Level_1.ldtkl")
    (tmp_path / "a" / "World_Level_1.ldtkl").write_text("{}")
    with pytest.raises(tw.InputError, match="has been changed since it was read"):
        tw.save(board, path)


# Our own projects


def test_a_crypt_has_an_int_grid_entities_and_our_picture(tmp_path, check):
    crypt = tw.generate("crypt", seed=5, locks=2)
    tw.save(crypt, path := tmp_path / "a.ldtk", scale=SMALL)
    project = check(path)
    assert np.array_equal(values_of(layer(project, "Terrain")) == 1, crypt.masks("wall") != 0)
    entities = layer(project, "Entities")["entityInstances"]
    assert {each["__identifier"]: tuple(each["__grid"][::-1]) for each in entities} == {
        name.replace(":", "_"): cell for name, (cell,) in crypt.markers.items()
    }
    assert not differing_pixels(picture_of(path), as_in_tiled(crypt, tmp_path)).any()
    assert tw.load(path) == crypt


@pytest.mark.parametrize("seed", range(8))
def test_any_board_reads_back_and_its_layers_alone_have_the_terrain_and_markers(tmp_path, seed):
    boards = (awkward_board(np.random.default_rng([seed, attempt])) for attempt in range(99))
    board = next(each for each in boards if not each.grid.is_hex)
    tw.save(board, path := tmp_path / "a.ldtk", scale=SMALL)
    assert tw.load(path) == board
    project = read(path)
    project["levels"][0]["fieldInstances"] = []
    path.write_text(json.dumps(project))
    plain = tw.load(path, terrains=board.own_terrains)
    assert dict(plain.markers) == dict(board.markers)
    for cell in np.ndindex(board.shape):
        assert plain.tile(cell).terrain.keys() == board.tile(cell).terrain.keys()


def test_hexes_are_refused_with_what_to_use(tmp_path):
    with pytest.raises(tw.InputError, match=r"LDtk has no hexes\. Write \.tscn"):
        tw.save(tw.Board(tw.Grid(2, 2, "odd-r")), tmp_path / "a.ldtk")
    assert not list(tmp_path.iterdir())


def test_a_project_of_ours_with_no_walls_reads_without_a_warning(tmp_path, caplog):
    tw.save(board_from("S.G"), tmp_path / "a.ldtk", scale=SMALL)
    assert (tw.load(tmp_path / "a.ldtk"), caplog.text) == (board_from("S.G"), "")


def test_a_renamed_layer_of_ours_is_left_alone_with_a_warning(tmp_path, caplog):
    tw.save(board_from("S.G"), path := tmp_path / "a.ldtk", scale=SMALL)
    path.write_text(path.read_text().replace('"Features"', '"Mine"'))
    with (board := tw.load(path)).edit() as edit:
        edit.paint("lava", (0, 1))
    tw.save(board, path)
    assert "lacks the layers Features" in caplog.text


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda project: project.update(toc=None), "toc is None"),
        (lambda project: project.update(toc=[{"instancesData": [{}]}]), "iids is missing"),
        (lambda project: project["levels"][0].update(worldX=None), "worldX is None"),
        (lambda project: layer(project, "Floor")["gridTiles"][0].pop("d"), "d is missing"),
    ],
)
def test_damage_that_only_writing_back_meets_is_refused_then(tmp_path, spoil, message):
    tw.save(board_from("S.G"), path := tmp_path / "a.ldtk", scale=SMALL)
    spoil(project := read(path))
    path.write_text(json.dumps(project))
    with (board := tw.load(path)).edit() as edit:
        edit.paint("lava", (0, 1))
    with pytest.raises(tw.InputError, match=message):
        tw.save(board, path)


def test_a_stack_is_one_project(tmp_path, check):
    command = f"generate crypt --levels 3 --seed 2 --rows 22 --cols 30 --scale {SMALL} -o".split()
    assert main([*command, f"{tmp_path}/a.ldtk", "-o", f"{tmp_path}/a.twmap"]) == 0
    assert len(check(tmp_path / "a.ldtk")["levels"]) == 3
    for number in (1, 2, 3):
        assert tw.load(tmp_path / "a.ldtk", sheet=number) == tw.load(tmp_path / f"a-{number}.twmap")
    assert main([*command, f"{tmp_path}/b.ldtk", "--for-players"]) == 0
    seen = tw.load(tmp_path / "b.ldtk", sheet=2)
    assert seen == tw.players_version(tw.load(tmp_path / "a-2.twmap"))


def test_changes_made_in_ldtk_are_followed(tmp_path):
    board = board_from("S.#./...G")
    with board.edit() as edit:
        edit.add_room("room", tw.Outline.rectangle(0, 0, 2, 2))
        edit.add_place((1, 0), "Well", icon=Image.new("RGB", (4, 4), "red"))
    tw.save(board, path := tmp_path / "a.ldtk", scale=SMALL)
    project = read(path)
    layer(project, "Terrain")["intGridCsv"][2:4] = [0, 1]
    for entity in layer(project, "Entities")["entityInstances"]:
        entity["px"][0] += 8 * (entity["__identifier"] != "goal")
    path.write_text(json.dumps(project))
    found = tw.load(path)
    assert np.argwhere(found.masks("wall")).tolist() == [[0, 3]]
    assert (found.cell("start"), found.cell("Well"), found.rooms) == ((0, 1), (1, 1), board.rooms)
    assert found.places[0].icon == board.places[0].icon
    project["levels"][0]["pxWid"] += 8
    path.write_text(json.dumps(project))
    with pytest.raises(tw.InputError, match="clear the level's field 'tilewright'"):
        tw.load(path)


def test_an_edited_project_of_ours_is_drawn_again_where_it_changed(tmp_path, check):
    tw.save(drawn("#####.", "#.+...", "#~~..."), path := tmp_path / "a.ldtk", scale=SMALL)
    project = read(path)
    painted = layer(project, "Floor")["gridTiles"][-1] | {"f": 3}
    layer(project, "Floor")["gridTiles"][-1] = painted
    path.write_text(json.dumps(project))
    board = tw.load(path)
    with board.edit() as edit:
        edit.erase("water", (2, 2))
        edit.paint("lava", (1, 4))
        edit.paint("wall", [(2, 3), (2, 1)])
    tw.save(board, path)
    assert layer(check(path), "Floor")["gridTiles"][-1] == painted
    assert not differing_pixels(picture_of(path), as_in_tiled(board, tmp_path)).any()
    assert tw.load(path) == board


def test_terrain_painted_in_ldtk_gets_its_tiles_unless_it_has_some(tmp_path):
    tw.save(drawn(".+...", "....."), path := tmp_path / "a.ldtk", scale=SMALL)
    project = read(path)
    values = project["defs"]["layers"][-1]["intGridValues"]
    lava = next(each["value"] for each in values if each["identifier"] == "lava")
    layer(project, "Terrain")["intGridCsv"][1:5] = [0, lava, 0, lava]
    own = layer(project, "Floor")["gridTiles"][4]
    layer(project, "Features")["gridTiles"].append(own)
    path.write_text(json.dumps(project))
    tw.save(tw.load(path), path)
    project = read(path)
    assert layer(project, "Fixtures")["gridTiles"] == []
    first, second = layer(project, "Features")["gridTiles"]
    assert (first["d"], second) == ([2], own)


def test_other_tiles_make_a_new_project_and_never_replace_the_old(tmp_path, caplog):
    tw.save(drawn("#.."), path := tmp_path / "a.ldtk", scale=SMALL)
    tileset = write_tileset(tmp_path, "open = 0", (4, 4))
    for options, size in (({"scale": 0.5}, 16), ({"tileset": tileset}, 4)):
        tw.save(tw.load(path), tmp_path / "b.ldtk", **options)
        assert read(tmp_path / "b.ldtk")["defaultGridSize"] == size
        with pytest.raises(tw.InputError, match="the project is made anew"):
            tw.save(tw.load(path), path, **options)
    assert "as it has another tileset" in caplog.text


@pytest.mark.parametrize(
    "settings", [{"size": (8, 8)}, {"size": (12, 20), "cell": [8, 8]}], ids=str
)
def test_the_users_tiles_show_our_picture_of_them(tmp_path, caplog, settings):
    board = drawn("#####.", "#.+:..", "#~~...", "..~..#")
    tileset = write_tileset(tmp_path, 'open = [0, 1]\nwall = "16-62"\ndoor = 2', **settings)
    tw.save(board, path := tmp_path / "a.ldtk", tileset=tileset)
    assert not differing_pixels(picture_of(path), tw.render(board, tileset=tileset)).any()
    with (board := tw.load(path)).edit() as edit:
        edit.paint("door", (3, 0))
    tw.save(board, tmp_path / "b.ldtk")
    assert "need the tileset that it was drawn with" in caplog.text
    tw.save(board, path, tileset=tileset)
    assert not differing_pixels(picture_of(path), tw.render(board, tileset=tileset)).any()
    with pytest.raises(tw.InputError, match="LDtk's cells are square"):
        tw.save(drawn("#."), tmp_path / "c.ldtk", tileset=write_tileset(tmp_path, "open = 0"))
