"""Themes and room templates that users write."""

import subprocess
import sys

import numpy as np
import pytest

import tilewright as tw
from tests.support.dungeons import assert_solvable, assert_sound, having

ROOMS = """\
s = statue

[Shrine]
###+###
#s....#
#..~~.+
#.....#
#..####
####

[Vault]
c = chest
#########
#...#c..#
#...+...#
#.#.#####
#...#
#####
"""
THEME = """\
generator = "accretion"
title = ["The", ["Old", "Low"], "Cellar"]

[options]
caves = 0
templates = "rooms.txt"

[[rooms]]
name = "Winery"
furniture = [{ piece = "barrel", place = "walls", count = 2 }, { piece = "press", size = [2, 2] }]
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "rooms.txt").write_text(ROOMS)
    (tmp_path / "cellar.toml").write_text(THEME)
    return tmp_path


def test_a_theme_is_a_file(folder):
    board = tw.generate(folder / "cellar.toml", seed=1, rows=40)
    assert board.shape == (40, 48)
    assert {room.name for room in board.rooms} == {"Winery", "Shrine", "Vault"}
    assert {"barrel", "press"} <= set(board.attribute("furniture").flat)
    assert board.tile("start").attributes["title"] in ("The Old Cellar", "The Low Cellar")
    assert tw.generate(board.recipe.generator, seed=1, **board.recipe.options) == board


def test_renaming_a_theme_changes_no_map(folder):
    before = tw.generate(folder / "cellar.toml", seed=1)
    after = tw.generate((folder / "cellar.toml").rename(folder / "vault.toml"), seed=1)
    after.recipe = before.recipe
    assert after == before


def test_a_template_with_no_way_in_is_refused(folder):
    (folder / "rooms.txt").write_text("[Moat]\n#####\n#~~~#\n#~.~#\n#~~~#\n#####")
    with pytest.raises(tw.InputError, match=r"rooms.txt: the room 'Moat' cannot be joined"):
        tw.generate("accretion", seed=1, templates=folder / "rooms.txt")


def test_templates_are_grown_in_every_orientation_and_keep_levels_sound(folder):
    shapes = set()
    for seed in range(40):
        board = tw.generate(folder / "cellar.toml", seed=seed, locks=seed % 3, lakes=0.2)
        assert_sound(board)
        assert_solvable(board, seed % 3)
        for room in (room for room in board.rooms if room.name == "Shrine"):
            assert (board.attribute("furniture")[room.cells.indices] == "statue").sum() == 1
            shapes.add((room.outline.mask.shape, room.outline.mask.tobytes()))
    assert len(shapes) == 8


def test_a_template_is_placed_turned_and_mirrored(folder):
    shrine = tw.Template.load(folder / "rooms.txt")[0]
    assert shrine.turned(4) == shrine == shrine.mirrored().mirrored()
    board = tw.Board(tw.Grid(10, 10))
    index = shrine.mirrored().turned(1).place(board, (1, 2))
    assert tw.render_text(board).replace(" ", "").split("\n")[1:8] == [
        "...##+##..",
        "...#...#..",
        "...#.~.#..",
        "..##.~.+..",
        "..#....#..",
        "..#....#..",
        "..######..",
    ]
    assert board.attribute("furniture")[6, 6] == "statue"
    assert (board.rooms[index].name, board.rooms[index].outline.area) == ("Shrine", 17)
    assert not having(board, "wall")[board.rooms[index].cells.indices].any()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them_read_alike(folder, encoding):
    expected = tw.generate(folder / "cellar.toml", seed=1)
    for name, text in (("rooms.txt", ROOMS), ("cellar.toml", THEME)):
        (folder / name).write_bytes(text.replace("\n", " \r\n").encode(encoding))
    assert tw.generate(folder / "cellar.toml", seed=1) == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("#..~~.+", "#..~x.+", "Line 6: unknown symbol 'x'"),
        ("= statue", "= statu", "Line 1: .*Did you mean 'statue'"),
        ("#.....#", "#......", "Line 7, cell 7: the room is open"),
        ("#...+...#", "#...#...#", "Line 14, cell 6: this floor is cut off"),
        ("#...+...#", "#...+c..#", "Line 14, cell 7: this floor is cut off"),
        ("#.....#", "#.+...#", "Line 7, cell 3: a door needs a wall on each side"),
        ("[Vault]", "[Empty]\n[Vault]", "Line 12: there is no drawing"),
    ],
)
def test_a_faulty_template_names_its_file_and_line(folder, old, new, message):
    (folder / "rooms.txt").write_text(ROOMS.replace(old, new))
    with pytest.raises(tw.InputError, match=f"rooms.txt: {message}"):
        tw.generate("accretion", templates=folder / "rooms.txt")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"accretion"', '"acretion"', "Did you mean 'accretion'"),
        ('generator = "accretion"', "", "The key generator is missing"),
        ("title =", "titel =", "Did you mean 'title'"),
        ("caves = 0", "caves = 7", r"\[options\]: caves cannot be 7"),
        ("caves = 0", "cave = 0", r"\[options\]: Unknown option 'cave'"),
        ("caves = 0", "traps = 0.1", r"traps stands under \[options\]"),
        ("caves = 0", "caves = ", "not valid TOML.*line 5"),
        ('"barrel"', '"barel"', r"number 1 \(Winery\), furniture 1: .*Did you mean 'barrel'"),
        ("count = 2", 'count = "many"', r"furniture 1: count is 'many': Expected a whole number"),
        ("[2, 2]", "[2]", r"furniture 2: size is \[2\]: .*length 2.*size = \[2, 1\]"),
        ('name = "Winery"', "", "number 1: The key name is missing"),
        (
            "[[rooms]]",
            "[rooms]",
            r"rooms is a table with 2 keys: Expected a list.*under \[\[rooms\]\]",
        ),
        ("count = 2", "cuont = 2", "Winery.*Did you mean 'count'"),
        ('"Cellar"]', "[]]", r"title\[2\] is \[\]: .*length >= 1"),
    ],
)
def test_a_faulty_theme_names_its_file_and_key(folder, old, new, message):
    (folder / "cellar.toml").write_text(THEME.replace(old, new))
    with pytest.raises(tw.InputError, match=f"cellar.toml: .*{message}"):
        tw.generate(folder / "cellar.toml")


def test_a_themes_error_names_its_place_once(folder):
    (folder / "cellar.toml").write_text(THEME.replace("count = 2", "count = true"))
    with pytest.raises(tw.InputError) as refusal:
        tw.generate(folder / "cellar.toml")
    assert str(refusal.value).count("Winery") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": ["###", "#.#", "###"]}, "drawing must be text"),
        ({"name": 7}, "name must be text"),
        ({"legend": "t = table"}, "legend cannot be 't = table'"),
        ({"legend": {"t": "table", 1: "urn"}}, "symbol 1 is not text"),
        ({"first_line": None}, "first_line must be a whole number"),
    ],
)
def test_a_template_refuses_values_of_the_wrong_type(arguments, message):
    with pytest.raises(tw.InputError, match=message):
        tw.Template.of(**{"text": "###\n#.#\n###"} | arguments)


def test_a_template_is_placed_only_on_a_board(folder):
    with pytest.raises(tw.InputError, match="placed on a Board"):
        tw.Template.load(folder / "rooms.txt")[0].place(np.ones((9, 9)), (0, 0))


def test_a_template_too_large_for_the_level_is_refused(folder):
    (folder / "rooms.txt").write_text("\n".join(["#" * 20, *["#" + "." * 18 + "#"] * 18, "#" * 20]))
    with pytest.raises(tw.InputError, match=r"rooms.txt.*at least 20 rows × 20 cols"):
        tw.generate("accretion", templates=folder / "rooms.txt", rows=15)
    assert np.any(
        [
            room.outline.area == 324
            for room in tw.generate("accretion", seed=1, templates=folder / "rooms.txt").rooms
        ]
    )


def test_the_command_line_finds_a_packages_generator_and_a_themes_file(folder):
    (folder / "my_levels.py").write_text(
        "import numpy as np, tilewright as tw\n"
        "@tw.register_generator('arena', dungeon=True)\n"
        "def arena(rng, rows, cols, gap=2):\n"
        "    return np.pad(np.ones((rows - 2 * gap, cols - 2 * gap), bool), gap)\n"
    )
    (about := folder / "my_levels-1.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: my-levels\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[tilewright.generators]\narena = my_levels\n")
    for arguments in ("arena --gap 3 -o arena.twmap", "cellar.toml --seed 1 -o cellar.twmap"):
        command = [sys.executable, "-m", "tilewright", "generate", *arguments.split()]
        subprocess.run(command, cwd=folder, check=True)
    assert (tw.load(folder / "arena.twmap").masks("wall") == 0).sum() == 24 * 42
    assert (
        tw.load(folder / "cellar.twmap").rooms == tw.generate(folder / "cellar.toml", seed=1).rooms
    )
