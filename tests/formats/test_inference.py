"""What text and CSV maps leave unsaid, and the real files that people drew."""

import csv
import io

import numpy as np
import openpyxl
import pytest
from hypothesis import given

import tilewright as tw
from tests.support import maps
from tests.support.maps import FOUR_WAY, board_from
from tests.support.refusals import raises_with_flags
from tests.support.workbooks import MAZE

BOARD = board_from("/".join(MAZE), S="S", G="G")


def table(rows, separator=",", **symbols):
    names = {"#": symbols.get("wall", "q"), ".": symbols.get("floor", "")}
    return "".join(separator.join(names.get(mark, mark) for mark in row) + "\n" for row in rows)


def assert_is_the_maze(board):
    assert np.array_equal(board.masks("wall"), BOARD.masks("wall"))
    assert (board.markers, board.attribute_names) == (BOARD.markers, ())


CSV, TEXT = table(MAZE), "\n".join(MAZE) + "\n"


@pytest.mark.parametrize(
    ("name", "text", "start"),
    [
        ("a.csv", "My maze\n\n" + CSV + "\nq is a wall\n", "B4"),
        ("a.csv", "My maze; by Ann,,,,,,\n" + CSV, "B3"),
        ("a.csv", "Maze, the first\n" + table(MAZE, ";"), "B3"),
        ("a.csv", ",,,,,,,\n" + table(f".{row}" for row in MAZE) + ",,,,,,,\n", "C3"),
        ("a.csv", "7,6\n" + CSV, "B3"),
        ("a.csv", "6,7,,,,,\n" + table(MAZE, wall="1", floor="0"), "B3"),
        ("a.csv", ",0,1,2,3,4,5,6\n" + table(f"{n}{row}" for n, row in enumerate(MAZE)), "C3"),
        ("a.csv", "0,1,2,3,4,5,6\n" + table(MAZE, wall="1", floor="0"), "B3"),
        ("a.csv", CSV.replace("q\n", "q,the north wall\n", 1), "B2"),
        ("a.txt", "Level one\n" + table(MAZE, "\t"), "B3"),
        ("a.txt", "Level one\n\n" + TEXT + "# is a wall\n", "B4"),
        ("a.txt", TEXT + "\nS = start\nG = goal\n# = wall\n", "B2"),
        ("a.csv", CSV.replace("\n", "\n\n"), "B2"),
        (
            "a.txt",
            table(MAZE, "", wall="██", floor="  ").replace("S", "S ").replace("G", " G"),
            "B2",
        ),
        ("a.txt", "".join(f"| {line} |\n" for line in table(MAZE, " | ").splitlines()), "B2"),
        ("a.txt", "7 6\n" + TEXT, "B3"),
        ("a.txt", "0123456\n" + TEXT, "B3"),
        ("a.txt", TEXT.replace("#", "▓").replace(".", " "), "B2"),
        ("a.txt", TEXT.replace("#", "█").replace(".", "░"), "B2"),
        ("a.txt", TEXT.replace("#", "█").encode("cp437"), "B2"),
        ("a.csv", ("Лабиринт\n" + table(MAZE, ";")).encode("cp1251"), "B3"),
        ("a.csv", "Лабиринт\n" + table(MAZE, ";", wall="\u0445"), "B3"),
        ("a.csv", table(MAZE, wall="\u0425"), "B2"),
        ("a.csv", table(MAZE, wall="■"), "B2"),
    ],
)
def test_the_maze_is_found_and_keeps_its_addresses(load, name, text, start):
    board = load(name, text)
    assert_is_the_maze(board)
    assert board.a1("S") == start


@pytest.mark.parametrize(("wall", "floor"), ["10", "01"])
def test_the_value_under_a_given_start_and_goal_is_floor(load, wall, floor):
    bare = table([row.replace("S", ".").replace("G", ".") for row in MAZE], wall=wall, floor=floor)
    with raises_with_flags(f"Add --wall {wall} if {wall} is wall"):
        load("a.csv", bare)
    for ends in ({"start": "B2", "goal": "D2"}, {"start": (1, 1), "goal": "1,3"}):
        assert np.array_equal(load("a.csv", bare, **ends).masks("wall"), BOARD.masks("wall"))


def test_a_start_given_on_an_unknown_wall_does_not_make_it_floor(load):
    with raises_with_flags("--wall M"):
        load("a.csv", table(MAZE, wall="M"), start="A1", goal="D2")


@given(maps.randoms)
def test_an_open_field_is_never_inverted(tmp_path, random):
    rows, cols = random.integers(3, 13, 2)
    field = np.full((rows, cols), ".")
    for _ in range(random.integers(1, 5)):
        top, left = random.integers(1, (rows - 1, cols - 1))
        field[top : random.integers(top + 1, rows), left : random.integers(left + 1, cols)] = "#"
    start, goal = random.permutation(np.argwhere(field == "."))[:2]
    field[tuple(start)], field[tuple(goal)] = "S", "G"
    wall, floor = random.choice(["01", "10"])
    (tmp_path / "a.csv").write_text(table(field, wall=wall, floor=floor))
    try:
        walls = tw.load(tmp_path / "a.csv").masks("wall") != 0
    except tw.InputError:
        walls = tw.load(tmp_path / "a.csv", wall=wall).masks("wall") != 0
    assert np.array_equal(walls, field == "#")


@pytest.mark.parametrize(
    "drawing",
    [
        "......./...##../.####../.#####./.#####./..###../..SG...",
        "....../.G..../.####./.####./.####./....#./..S.#./.####./......",
        "...../.###./.GS../.##../..#../..#../..#../.....",
        "......../.######./.######./.######./..#...../..#...#./.S#...../.G......",
    ],
)
def test_obstacles_in_a_field_are_not_taken_for_a_maze(load, drawing):
    field = drawing.split("/")
    with raises_with_flags("Either could be wall or floor"):
        load("a.csv", table(field, wall="0", floor="1"))


def test_a_blank_margin_is_floor_unless_it_may_be_an_exports(load):
    seven = ["..#....", ".U#R...", "..##...", "..##...", "...#...", ".......", "......."]
    assert tw.wave(load("a.csv", table(seven)), "U", "Res").route.steps == 8
    assert load("a.csv", "Homework\n\n" + table(seven)).shape == (7, 7)
    with raises_with_flags("--range A1:C5 to allow that, or --range A2:C5"):
        load("a.csv", table(["...", "S#G", ".#.", ".#.", "..B"]))


POSTED = """
+--+--+--+
|S |G    |
+  +--+  +
|        |
+--+--+--+
"""


@pytest.mark.parametrize(
    "text",
    [
        POSTED,
        POSTED.replace("\n", "\r\n"),
        "A small maze\n" + POSTED.replace("\n", "\n   ") + "\nS is the start",
        POSTED.replace("+", "o")
        .replace("--", "---")
        .replace("o  o", "o   o")
        .replace("|S |G    |", "| S | G     |")
        .replace("|        |", "|           |"),
        "+-+-+-+\n|S|G  |\n+ +-+ +\n|     |\n+-+-+-+",
        "┌──┬─────┐\n│S │G    │\n│  └───  │\n│        │\n└────────┘",
    ],
)
def test_walls_between_cells(load, text):
    board = load("maze.txt", text)
    assert (board.shape, board.markers) == ((2, 3), {"S": ((0, 0),), "G": ((0, 1),)})
    assert list(tw.wave(board, "S", "G").route.cells) == [
        (0, 0),
        (1, 0),
        (1, 1),
        (1, 2),
        (0, 2),
        (0, 1),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("|S |G ", "|S  |G", "line 3, the wall at character 5 is not in line"),
        ("+  +--+", "+  +- +", "line 4, '- ' is half wall"),
        ("G  ", "G? ", r"'G\?'"),
        ("|        |\n+--+--+--+", "|        |", "Line 5 lies outside"),
    ],
)
def test_a_crooked_maze_is_refused(load, old, new, message):
    with raises_with_flags(message):
        load("maze.txt", POSTED.replace(old, new))


def test_a_real_micromouse_maze_against_a_walk_through_its_characters(corpus):
    path = corpus / "drawn" / "micromouse-japan2019.txt"
    marks = np.array([list(line[::2]) for line in path.read_text().splitlines()])
    walk = tw.wave(
        np.isin(marks, list(" SG")), np.argwhere(marks == "S")[0], marks == "G", movement=FOUR_WAY
    )
    board = tw.load(path)
    assert (board.shape, len(board.markers["G"])) == ((16, 16), 4)
    assert 2 * tw.wave(board, "S", "G").route.steps == walk.route.steps


@pytest.mark.parametrize(
    ("name", "wall", "others", "top"),
    [
        ("raycaster-maze.csv", "1", "X", 0),
        ("astar-terrain.csv", "0", "", 0),
        ("small-maze.csv", "M", "", 1),
        ("small-maze.ods", "M", "", 1),
    ],
)
def test_real_sheets_are_refused_with_the_flag_that_reads_them(corpus, name, wall, others, top):
    path = corpus / "drawn" / name
    with raises_with_flags(f"Add --wall {wall} "):
        tw.load(path)
    text = path.with_suffix(".csv").read_text().replace(";", ",")
    fields = np.array([row for row in csv.reader(io.StringIO(text)) if row][top:])
    board = tw.load(path, wall=wall)
    assert board.origin == (top, 0)
    assert np.array_equal(board.masks("wall") != 0, np.isin(fields, [wall, *others]))


@pytest.mark.parametrize(
    ("sheet", "extent", "legend"),
    [("Sheet1", "B2:AE21", "1=floor,■=start,#2E75B6=goal"), ("Sheet2", "A1:AD20", None)],
)
def test_a_real_workbook_has_its_walls_where_it_is_black(corpus, sheet, extent, legend):
    path = corpus / "drawn" / "gba-maze.xlsx"
    with raises_with_flags(f"--sheet {sheet}"):
        tw.load(path)
    if legend:
        with pytest.raises(tw.InputError, match=r"'1' .2 cells.*'■'.*#2E75B6"):
            tw.load(path, sheet=sheet)
    rows = openpyxl.load_workbook(path)[sheet][extent]
    colors = [[cell.fill.fill_type and cell.fill.fgColor.value for cell in row] for row in rows]
    is_black = [[color in (1, "FF000000") for color in row] for row in colors]
    assert np.array_equal(tw.load(path, sheet=sheet, legend=legend).masks("wall") != 0, is_black)
