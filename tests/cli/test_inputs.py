"""A command replaces a file that it read only with --force, and a save destroys nothing."""

import json
import re
import shutil
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

import tilewright as tw
from tests.support.maps import board_from
from tests.support.tiled import layer, tmx
from tests.support.workbooks import draw, drawn

ROOMS = "#####\n#...#\n#...#\n#####\n"


@pytest.mark.parametrize(
    ("line", "victim"),
    [
        ("convert level.tmx tiles.png", "tiles.png"),
        ("route level.tmx --from 0,0 --to 1,2 -o other.png -o tiles.png", "tiles.png"),
        ("generate accretion --seed 1 --templates rooms.txt -o rooms.txt", "rooms.txt"),
        ("generate accretion --seed 1 --templates rooms.txt -o link.txt", "rooms.txt"),
    ],
)
def test_no_file_that_was_read_is_replaced_without_force(run, line, victim):
    Image.new("RGB", (32, 32), "red").save("tiles.png")
    Path("level.tmx").write_text(tmx(layer("1,1,1,1,1,1"), '<image source="tiles.png"/>'))
    Path("rooms.txt").write_text(ROOMS)
    Path("link.txt").symlink_to("rooms.txt")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    outcome = run(line)
    assert (outcome.code, "is an input" in outcome.err, "--force" in outcome.err) == (2, True, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    assert run(f"{line} --force").code == 0
    assert Path(victim).read_bytes() != before[Path(victim)]


def test_the_players_version_never_takes_the_maps_place(run):
    tw.save(tw.generate("crypt", seed=1), "crypt.twmap")
    outcome = run("convert crypt.twmap crypt.twmap --for-players --force")
    assert (outcome.code, "would destroy all that the players" in outcome.err) == (2, True)
    assert run("convert crypt.twmap seen.twmap --for-players --public rooms").code == 0
    assert 0 < len(tw.load("seen.twmap").rooms) < len(tw.load("crypt.twmap").rooms)


def test_a_file_is_not_saved_over_as_another_format_of_its_extension(run):
    Path("maze.map").write_text("#####\n#S.G#\n#####\n")
    with pytest.raises(tw.InputError, match="would destroy it as text"):
        tw.save(tw.load("maze.map"), "maze.map")
    assert "S" in Path("maze.map").read_text()


@pytest.mark.parametrize("extension", ["tmj", "uvtt"])
def test_a_document_that_is_named_json_stays_what_it_is(run, extension):
    tw.save(board_from("S.#/..G"), f"a.{extension}", scale=0.5)
    shutil.move(f"a.{extension}", "a.json")
    keys = json.loads(Path("a.json").read_text()).keys()
    tw.save(tw.load("a.json"), "a.json")
    assert json.loads(Path("a.json").read_text()).keys() == keys
    assert run("convert a.json ours.json").code == 0
    assert json.loads(Path("ours.json").read_text())["format"] == "tilewright-map"


def test_another_format_says_that_it_leaves_the_document_out(run):
    Path("level.tmx").write_text(tmx(layer("1,1,1,1,1,1")))
    assert "leaves out the tiles and layers of level.tmx" in run("convert level.tmx a.npz").err
    assert "leaves out" not in run("convert level.tmx a.twmap").err


def test_a_note_on_what_was_left_out_names_a_flag(run):
    tw.save(tw.Board(tw.Grid(2, 2, "odd-r")), "hexes.twmap")
    assert "read it with --layout odd-r" in run("convert hexes.twmap a.txt").err


def test_the_players_version_never_replaces_the_document_by_another_way(run):
    Path("gm.csv").write_text("The vault\n\n#,#,#,#,#\n#,S,¿,G,#\n#,#,#,#,#\n", "utf-8")
    before = Path("gm.csv").read_bytes()
    assert run("convert gm.csv gm.twmap").code == 0
    assert "would destroy" in run("convert gm.twmap gm.csv --for-players").err
    with pytest.raises(tw.InputError, match="would destroy all that the players"):
        tw.save(tw.players_version(tw.load("gm.csv")), "gm.csv")
    assert Path("gm.csv").read_bytes() == before


def test_a_save_does_not_undo_what_was_changed_in_the_file_since(run):
    Path("maze.csv").write_text("#,#,#,#,#\n#,S,.,G,#\n#,.,.,.,#\n#,#,#,#,#\n")
    first, second = tw.load("maze.csv"), tw.load("maze.csv")
    for col in (1, 2):
        with first.edit() as edit:
            edit.paint("wall", (2, col))
        tw.save(first.copy(), "maze.csv")
    with pytest.raises(tw.InputError, match="has been changed since it was read"):
        tw.save(second, "maze.csv")
    assert tw.load("maze.csv") == first


def test_saved_moves_stay_in_their_file(run):
    board = board_from("S../..G")
    tw.save(board, "plan.json", plan := tw.plan(board, ["start"], ["goal"]))
    tw.save(board := tw.load("plan.json"), "plan.json")
    assert tw.load("plan.json").source.moves == plan
    with board.edit() as edit:
        edit.paint("wall", (0, 1))
    with pytest.raises(tw.InputError, match="would destroy the units' moves"):
        tw.save(board, "plan.json")


def change_workbook(path, change):
    book = openpyxl.load_workbook(path)
    change(book)
    book.save(path)


def test_what_a_workbook_has_gained_since_is_kept(run):
    book = drawn().parent
    draw(book.create_sheet("Second"))
    book.save("m.xlsx")
    boards = [tw.load("m.xlsx", sheet=number) for number in (1, 2)]
    tw.save(boards[0], "m.twmap")
    boards[0] = tw.load("m.twmap")
    change_workbook("m.xlsx", lambda book: book.create_sheet("Grades"))
    for col, board in enumerate(boards, start=2):
        with board.edit() as edit:
            edit.paint("wall", (4, col))
        tw.save(board, "m.xlsx")
    assert [tw.load("m.xlsx", sheet=number) for number in (1, 2)] == boards
    assert "Grades" in openpyxl.load_workbook("m.xlsx").sheetnames


def test_settings_follow_a_renamed_sheet(run):
    board = board_from("#####/#S.G#/#####")
    with board.edit() as edit:
        edit.set_attribute("secret", (1, 2), True)
    tw.save(board, "m.xlsx")
    change_workbook("m.xlsx", lambda book: setattr(book["Map"], "title", "Level 1"))
    assert tw.load("m.xlsx") == board
    change_workbook("m.xlsx", lambda book: draw(book.create_sheet("Level 2")))
    with pytest.raises(tw.InputError, match="settings of a sheet 'Map', and none has that name"):
        tw.load("m.xlsx", sheet="Level 1")


def test_a_map_keeps_its_tileset_though_that_was_changed_since(run):
    tileset = '<tileset name="{}" tilewidth="32" tileheight="32"/>'
    Path("set.tsx").write_text(tileset.format("old"))
    text = re.sub(
        "<tileset.*</tileset>",
        '<tileset firstgid="1" source="set.tsx"/>',
        tmx(layer("1,1,1,1,1,1")),
    )
    Path("a.tmx").write_text(text)
    assert run("convert a.tmx a.twmap").code == 0
    Path("set.tsx").write_text(tileset.format("new"))
    assert run("convert a.twmap a.tmx").code == 0
    assert Path("a.tmx").read_text() == text


def test_words_and_json_for_the_players_tell_no_secret(run):
    Path("d.txt").write_text("#######\n#S^±¿G#\n#######\n", "utf-8")
    for command in ("route", "wave", "reach --budget 9"):
        refused = run(f"{command} d.txt --for-players --json")
        assert (refused.code, refused.out) == (2, "")
    told = run("route d.txt --for-players --to 1,3 --explain").out
    assert "1 (open)" in told
    assert "1 (door)" in told
    assert "trap" not in told
    assert "locked" not in told


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("generate accretion --hall-length 0", "--hall-length cannot be 0"),
        ("generate rogue --sector-rows 0", "--sector-rows must be at least 1"),
        ("generate world --water 40", "--water cannot be 40"),
        ("generate maze --scale 500 -o a.png", "--scale cannot be 500"),
        ("survey maze --seeds 0:2 --workers 0", "--workers must be at least 1"),
        ("generate own.toml", r"[options]: hall_length cannot be 0"),
    ],
)
def test_a_bad_value_is_named_as_it_was_given(run, command, words):
    Path("own.toml").write_text('generator = "accretion"\n[options]\nhall_length = 0\n')
    assert words in run(command).err
