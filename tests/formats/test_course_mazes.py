"""Mazes as courses and games hand them out: under any name, ragged, headed, or as code."""

import json
import random

import numpy as np
import pytest

import tilewright as tw
from tests.support.maps import FOUR_WAY
from tests.support.refusals import raises_with_flags
from tests.support.workbooks import BLACK, MAZE, dig_and_build, drawn, rows_of

IS_WALL = np.array([list(row) for row in MAZE]) == "#"
BITS = IS_WALL.astype(int).tolist()
TEXT = "\n".join(MAZE) + "\n"
RAGGED = "#####\n#S#E###\n#.....#\n#######\n"
MOVING_AI = "type octile\nheight 3\nwidth 5\nmap\nE.@.S\n..@..\n.....\n"
WESNOTH = "Xu, Xu, Xu\nXu, 1 Gg, Xu\nXu, Gg^Fp, Xu\nXu, 2 Gg, Xu\nXu, Xu, Xu\n"


def table(rows, separator=",", line="{}\n"):
    return "".join(line.format(separator.join(map(str, row))) for row in rows)


def with_column(texts):
    return table([*row, text] for row, text in zip(MAZE, texts, strict=True))


@pytest.mark.parametrize(
    ("name", "text", "options", "steps"),
    [
        ("a.map", MOVING_AI, {"start": "0,0", "goal": "0,4"}, 8),
        ("a.lay", "%%%%%%%\n%P  % %\n%%% % %\n%.    %\n%%%%%%%\n",
         {"start": "P", "goal": "B4", "wall": "%"}, 6),
        ("a.csv", "1,1,1,1,1\n2,0,1,0,3\n1,0,1,0,1\n1,0,0,0,1\n1,1,1,1,1\n",
         {"start": "A2", "goal": "E2", "wall": 1}, 8),
        ("a.txt", "   --- Puzzle 12 of the week ---\n#####\n#S#E#\n#...#\n#####\n",
         {"start": "S", "goal": "E", "range": "A2:E5"}, 4),
        ("a.txt", RAGGED, {"start": "S", "goal": "E"}, 4),
        ("a.txt", "xxxxx\nxSxGx\nxooox\nxxxxx\n", {"start": "S", "goal": "G"}, 4),
    ],
)  # fmt: skip
def test_the_route_and_its_cost(load, name, text, options, steps):
    board = load(name, text, **options)
    route = tw.route(board, options["start"], options["goal"], movement=FOUR_WAY)
    assert (route.steps, route.cost) == (steps, steps)


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.dat", table(MAZE), {}),
        ("a.map", table(MAZE, ", ").replace("#", "Wall"), {}),
        ("a.csv", TEXT, {}),
        ("a.csv", "My maze, the first\n" + table(MAZE, " "), {}),
        ("a.csv", table(BITS, ""), {"wall": 1}),
        ("a.txt", "Maze 12\n=======\n" + TEXT + "-----\nby Ann\n", {}),
        ("a.md", f"# Maze\n\n```\n{TEXT}```\n", {}),
        ("a.txt", "width 7\nheight 6\n" + TEXT, {}),
        ("a.xsb", "; 12\n" + TEXT, {}),
        ("a.txt", "My maze\n" + table(MAZE, " "), {"range": "A2:G7"}),
        ("a.in", "6 7\n1 1\n1 3\n" + table(BITS, " "), {"wall": 1}),
        ("a.in", "6\n7\n" + table(BITS, "") + "1 1\n1 3\n", {"wall": 1}),
        ("a.txt", "7,6,1,1\n" + table(BITS, ""), {"wall": 1}),
        ("a.txt", TEXT.replace("\n#.#.#", "\n\n#.#.#"), {}),
        ("a.csv", table(MAZE).replace("\n#,.,#,.,#", "\n\n#,.,#,.,#"), {}),
        ("a.tsv", table(MAZE, "\t").replace("\n", "\n  \n", 1), {}),
        ("a.csv", with_column(["Remarks", "start", "", "ok", "dead end", "ok"]), {}),
        ("a.csv", "V1,V2,V3,V4,V5,V6,V7\n" + table(BITS), {"wall": 1}),
        ("a.csv", table(MAZE, ";").replace("#", "стена").encode("cp1251"), {"wall": "стена"}),
        ("a.json", json.dumps(BITS), {"wall": 1}),
        ("a.json", json.dumps({"name": "one", "rows": MAZE}, indent=1), {}),
        ("a.py", f"STEPS = [[0, 1], [1, 0]]\nmaze = {IS_WALL.tolist()}\n", {"wall": 1}),
        ("a.java", "int[][] m = {\n" + table(BITS, ",", "{{{}}}, // a row\n") + "};", {"wall": 1}),
        ("a.txt", str(np.array(BITS)), {"wall": 1}),
        ("a.txt", table(BITS, ", ", "[{}]\n"), {"wall": 1}),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_the_walls_are_found(load, name, text, options):
    assert np.array_equal(load(name, text, **options).masks("wall") != 0, IS_WALL)


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.level"])
@pytest.mark.parametrize("text", [MOVING_AI, WESNOTH], ids=["Moving AI", "Wesnoth"])
def test_a_format_is_known_by_its_content(load, name, text):
    assert load(name, text) == load("a.map", text)


@pytest.mark.parametrize("extension", ["tmx", "tmj", "json"])
def test_a_document_is_known_under_another_name(tmp_path, load, extension):
    board = tw.Board.from_costs([[1, 0, 1], [1, 1, 1]])
    tw.save(board, tmp_path / f"a.{extension}", scale=0.25)
    assert load("a.level", (tmp_path / f"a.{extension}").read_bytes()) == board


@pytest.mark.parametrize(
    ("text", "shape"),
    [("10\n20\n30\n", (3, 1)), ("My column\nS\n\nq\nG\n", (4, 1)), ("S\nforest\nG\n", (3, 1))],
)
def test_a_table_of_one_column_stays_one(load, text, shape):
    assert load("a.csv", text).shape == shape


@pytest.mark.parametrize(
    ("text", "shape"),
    [("1 5 3\n4 2 6\n9 8 7\n", (3, 3)), ("1   1  \nS  #  G\n   #   \n       \n", (4, 7))],
)
def test_a_row_of_numbers_is_no_heading(load, text, shape):
    assert load("a.txt", text, legend="1=2").shape == shape


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (random.Random(1).randbytes(300).replace(b"\0", b"a"), "is not text"),
        ("Dear all,\n\nthe maze for week 12 is late.\nSorry about that.\n", "words and no map"),
        ("#include <stdio.h>\nint main()\n{\n  return 0;\n}\n", "line 1 is '#include"),
        ("Sacbdefg\nacdfhjkl\nmnoptvyz\n", r"meaning of 'a' \(2 cells, first at B1"),
    ],
    ids=["bytes", "prose", "code", "letters"],
)
def test_what_is_no_map_is_refused(load, content, message):
    with raises_with_flags(message):
        load("a.dat", content)


def test_cells_missing_beyond_the_outer_wall_are_wall_and_the_summary_says_so(load, caplog):
    caplog.set_level("INFO", "tilewright")
    assert load("a.txt", RAGGED).masks("wall")[0].all()
    assert "wall #, missing;" in caplog.text
    assert "line 1 is short" in caplog.text


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("S.#.G\n..#..\n..\n", {}),
        ("S.#.G\n..#..\n..\n", {"range": "A1:E3"}),
        (TEXT.replace("#S#G", "#SG"), {}),
        (TEXT.replace("#S#G", "#S..#G"), {}),
    ],
)
def test_missing_cells_that_could_change_a_route_are_asked_about(load, text, options):
    with raises_with_flags(r"Line \d has \d cells, but .*--wall missing"):
        load("a.txt", text, **options)


def test_the_legend_says_what_missing_cells_are(load):
    text = "S.#.G\n..#..\n..\n"
    assert tw.route(load("a.txt", text, legend="missing=floor"), "S", "G").steps > 4
    with pytest.raises(tw.NoRoute):
        tw.route(load("a.txt", text, wall="missing"), "S", "G")


def test_a_black_corner_between_start_and_goal_is_an_obstacle(tmp_path):
    rows = ["......", ".#S...", ".#....", ".#....", ".####.", "....G."]
    drawn(rows, wall=BLACK).parent.save(tmp_path / "a.xlsx")
    assert np.count_nonzero(tw.load(tmp_path / "a.xlsx", range="A1:F6").masks("wall")) == 7


EDITED = ["#######", "#S....#", "#.#..G#", "#.#.###", "#..#..#", "#######"]


@pytest.mark.parametrize(
    ("name", "make", "options"),
    [
        ("a.lay", lambda rows: "; 1\n" + table(rows, "").replace("#", "%"), {"wall": "%"}),
        ("a.csv", lambda rows: "My maze\n" + table(rows, "") + "by Ann\n", {}),
        ("a.txt", lambda rows: table([*rows[:-1], rows[-1] + "##"], ""), {}),
        ("a.csv", lambda rows: table([rows[0][:-1], *rows[1:]]), {}),
        ("a.csv", lambda rows: table(rows[:2]) + " \n" + table(rows[2:]), {}),
        ("a.txt", lambda rows: "Puzzle 12 of 30\n" + table(rows, " "), {"range": "A2:G7"}),
        ("a.py", lambda rows: "maze = [\n" + table(rows, "", "    '{}',\n") + "]\n", {}),
        ("a.js", lambda rows: f"let maze = {[list(row) for row in rows]};\n", {}),
        ("a.csv", lambda rows: table(rows).replace("#", "стена"), {"wall": "стена"}),
    ],
)
def test_edits_and_routes_are_written_back_in_place(tmp_path, load, name, make, options):
    path = tmp_path / name
    board = dig_and_build(load(name, make(MAZE).encode("cp1251"), **options))
    tw.save(board, path)
    assert path.read_text("cp1251") == make(EDITED)
    board = tw.load(path, **options)
    route = tw.route(board, "S", "G")
    tw.save(board, path, route)
    assert set(tw.load(path, **options).markers["route"]) == set(route.cells[1:-1])


def test_a_ragged_table_keeps_its_missing_cells_beside_settings(tmp_path, load):
    board = load("a.csv", table(RAGGED.split()))
    with board.edit() as edit:
        edit.set_attribute("note", "S", "here")
    tw.save(board, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().startswith(table(RAGGED.split()))
    assert tw.load(tmp_path / "a.csv") == board


def test_our_table_keeps_its_settings_when_it_is_saved_as_a_workbook(tmp_path):
    level, path = tw.generate("rogue", seed=1), tmp_path / "a.xlsx"
    tw.save(level, tmp_path / "a.csv")
    drawn([[text or None for text in row] for row in rows_of(tmp_path / "a.csv")]).parent.save(path)
    board = tw.load(path)
    assert board == level
    with board.edit() as edit:
        edit.set_attribute("note", "start", "here")
    tw.save(board, path)
    assert tw.load(path) == board


def test_a_file_of_prose_is_not_saved_over(tmp_path):
    (tmp_path / "notes.rst").write_text("Remember the maze for Monday.\n")
    with pytest.raises(tw.InputError, match=r"Cannot write \.rst files"):
        tw.save(tw.Board(tw.Grid(2, 2)), tmp_path / "notes.rst")


@pytest.mark.parametrize(
    "text",
    [
        " _____\n|S|  G|\n| |_  |\n|_____|\n",
        "Maze 4\n._._._.\n|S| .G|\n| |_. |\n|_._._|\n",
        " ________\n|S |    G|\n|  |__   |\n|________|\n",
    ],
)
def test_a_maze_of_underscores(tmp_path, load, text):
    board = load("a.txt", text)
    route = tw.route(board, "S", "G")
    assert route.cells == [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2)]
    assert tw.route(board, (1, 1), (2, 1)).steps == 3
    tw.save(board, tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == text
    tw.save(board, tmp_path / "solved.txt", route)
    assert tw.route(tw.load(tmp_path / "solved.txt"), "S", "G").cells == route.cells


def test_only_the_extension_that_a_text_map_came_with_is_written(tmp_path, load):
    board, program = load("a.lay", TEXT), tmp_path / "solver.py"
    program.write_text(f"maze = {MAZE}\n")
    tw.save(board, tmp_path / "copy.lay")
    assert (tmp_path / "copy.lay").read_text() == TEXT
    with pytest.raises(tw.InputError, match=r"Cannot write \.py files"):
        tw.save(board, program)
    with pytest.raises(tw.InputError, match="there already, and may be no map"):
        tw.save(load("a.py", program.read_text()), program)


def test_a_row_of_unknown_letters_is_asked_about_and_not_left_out(load):
    with pytest.raises(tw.InputError, match="Cannot tell the meaning of 'k'"):
        load("a.txt", "S.#.G\n..#..\n..#..\n.kqz.\n")


def test_a_key_of_several_entries_on_one_line_is_left_out(load):
    board = load("a.txt", b"#######\n#S# #E#\n#     #\n#######\n\nS = start, E = end\n")
    assert board.shape == (4, 7)


@pytest.mark.parametrize("form", ["%.18e", "%.1f"])
def test_a_wall_is_named_by_its_number_however_numpy_spells_it(tmp_path, form):
    walls = np.array([[1, 1, 1, 1], [0, 0, 1, 0], [1, 0, 0, 0]])
    np.savetxt(tmp_path / "a.txt", walls, form)
    assert np.array_equal(tw.load(tmp_path / "a.txt", wall=1).masks("wall") != 0, walls)
