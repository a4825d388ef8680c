"""A user's CSV or text map is loaded, edited and saved, and keeps the rest of its bytes."""

import numpy as np
import pytest

import tilewright as tw
from tests.support.maps import board_from
from tests.support.workbooks import MAZE, dig_and_build
from tilewright.cli import main

EDITED = ["#######", "#S....#", "#.#..G#", "#.#.###", "#..#..#", "#######"]


def typed(rows, joiner="", line="{}\n", wall="#", floor=".", marker="{}"):
    cells = {"#": wall, ".": floor, "S": marker.format("S"), "G": marker.format("G")}
    return "".join(line.format(joiner.join(map(cells.get, row))) for row in rows)


# Each is a name, a way to make the file from the rows, and the options that read it.
DRAWINGS = [
    ("a.csv", lambda m: f"My maze\n\n{typed(m, ',', wall='x', floor='')}\nx is a wall", {}),
    ("a.csv", lambda m: f'"Two\nlines"\n{typed(m, ",", wall="1", floor="0")}', {"wall": "1"}),
    ("a.csv", lambda m: "sep=;\r\n" + typed(m, ";", "{}\r\n", "M", ""), {"wall": "M"}),
    ("a.csv", lambda m: typed(m, ",", "{}\r\r\n", '"q"', '""', '"{}"'), {}),
    ("a.csv", lambda m: typed(m, ", ", "{}\n\n"), {}),
    ("a.csv", lambda m: ("Лабиринт\n" + typed(m, ";", wall="\u0445")).encode("cp1251"), {}),
    ("a.csv", lambda m: ("Maze one\n" + typed(m, ",")).encode("utf-8-sig"), {}),
    ("a.tsv", lambda m: ("\ufeffMaze one\n" + typed(m, "\t", floor="")).encode("utf-16-be"), {}),
    ("a.txt", lambda m: f"Level one\n\n{typed(m, wall='x', floor=' ')}\nS = start\n", {}),
    ("a.txt", lambda m: typed(m, line="    {}\r"), {}),
    ("a.txt", lambda m: typed(m, " "), {}),
    ("a.txt", lambda m: typed(m, " ", " {}\n", floor=" "), {}),
    ("a.txt", lambda m: typed(m, "  ", wall="*"), {"wall": "*"}),
    ("a.txt", lambda m: typed(m, wall="██", floor="  ", marker="{} "), {}),
    ("a.txt", lambda m: (typed(m, wall="█") + "\x1a").encode("cp437"), {}),
    ("a.txt", lambda m: "Level one\n" + typed(m, "\t"), {}),
    (
        "a.txt",
        lambda m: typed(m, " | ", "| {} |\n").replace("\n", "\n|" + "---|" * 7 + "\n", 1),
        {},
    ),
]


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


@pytest.mark.parametrize(("name", "make", "options"), DRAWINGS, ids=range(len(DRAWINGS)))
def test_only_the_edited_cells_change(tmp_path, load, name, make, options):
    board, path = load(name, make(MAZE), **options), tmp_path / name
    tw.save(board, path)
    assert path.read_bytes() == as_bytes(make(MAZE))
    tw.save(dig_and_build(board), path)
    assert path.read_bytes() == as_bytes(make(EDITED))


@pytest.mark.parametrize(("name", "make", "options"), DRAWINGS[:8], ids=range(8))
def test_a_table_gets_settings_for_what_cells_cannot_hold(tmp_path, load, name, make, options):
    board, path = load(name, make(MAZE), **options), tmp_path / name
    for note in ("first", "second"):
        with board.edit() as edit:
            edit.set_attribute("note", (1, 1), note)
        tw.save(board, path)
        assert path.read_bytes().startswith(as_bytes(make(MAZE)))
        assert tw.load(path, **options) == board
        board = tw.load(path)


@pytest.mark.parametrize("index", [1, 12])
def test_a_converted_file_reads_with_no_options(tmp_path, load, index):
    name, make, options = DRAWINGS[index]
    board = load(name, make(MAZE), **options)
    tw.save(board, tmp_path / f"copy-{name}")
    assert tw.load(tmp_path / f"copy-{name}") == board


def test_a_csv_saved_as_tsv_has_tabs_and_names_what_it_leaves_out(tmp_path, load, caplog):
    board = load("a.csv", DRAWINGS[0][1](MAZE))
    tw.save(board, tmp_path / "a.tsv")
    assert "q\tS\tq\tG" in (tmp_path / "a.tsv").read_text()
    assert caplog.text.count("the titles and notes of a.csv") == 1


def test_walls_between_cells_are_typed_as_the_user_types_them(tmp_path, load):
    before = (
        "My maze\n\no───o───o───o\n│ S │ G     │\no   o───o   o\n│           │\no───o───o───o\n"
    )
    after = "My maze\n\no───o───o───o\n│ S         │\no   o───o───o\n│         G │\no───o───o───o\n"
    board = load("a.txt", before)
    with board.edit() as edit:
        edit.set_masks("fence", load("b.txt", after).masks("fence"))
        edit.move("G", (1, 2))
    tw.save(board, tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text(encoding="utf-8") == after


def test_an_edit_that_text_cannot_hold_is_refused_only_over_the_source(tmp_path, load, caplog):
    text = "Level one\n\n" + typed(MAZE)
    board = load("a.txt", text)
    with board.edit() as edit:
        edit.mark("treasure", (4, 4))
    with pytest.raises(tw.InputError, match=r"'\[treasure\]' does not fit into the cell E7"):
        tw.save(board, tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == text
    tw.save(board, tmp_path / "b.txt")
    assert "the markers treasure" in caplog.text
    assert "the titles and notes of a.txt" in caplog.text


def test_a_new_start_is_typed_as_its_letter(tmp_path, load):
    board = load("a.txt", "Level one\n\nxxxx\nx..x\nxxxx\n")
    with board.edit() as edit:
        edit.mark("start", (1, 1))
    tw.save(board, tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == "Level one\n\nxxxx\nxS.x\nxxxx\n"


def test_a_table_of_moves_never_replaces_the_map(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("U,,Res\n,B,\n")
    assert main(["gather", str(path), "-o", str(path), "--force"]) == 2
    assert path.read_text() == "U,,Res\n,B,\n"


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize("title", ["", "Level one\n"])
def test_a_new_route_replaces_the_one_that_was_saved(tmp_path, name, title):
    path = tmp_path / name
    tw.save(board_from("/".join(MAZE), S="S", G="G"), path)
    path.write_text(title + path.read_text())
    for change in (lambda board: board, dig_and_build):
        board = change(tw.load(path))
        route = tw.route(board, "S", "G")
        tw.save(board, path, route)
        assert set(tw.load(path).markers["route"]) == set(route.cells[1:-1])
    assert path.read_text(encoding="utf-8").startswith(title)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("astar-terrain.csv", {"wall": "0"}),
        ("raycaster-maze.csv", {"wall": "1"}),
        ("small-maze.csv", {"wall": "M"}),
    ],
)
def test_real_tables_take_random_edits(tmp_path, corpus, name, options):
    path, random = tmp_path / name, np.random.default_rng(1)
    path.write_bytes(original := (corpus / "drawn" / name).read_bytes())
    for _ in range(3):
        board = tw.load(path, **options)
        with board.edit() as edit:
            edit.paint("wall", random.random(board.shape) < 0.1)
            edit.erase("wall", random.random(board.shape) < 0.1)
            edit.erase("wall", [cell for cells in board.markers.values() for cell in cells])
        tw.save(board, path)
        assert tw.load(path, **options) == board
        assert b"q" not in path.read_bytes().partition(b"# Tilewright")[0]
        assert path.read_bytes().count(b"\r") >= original.count(b"\r")


BLOCKS = "█████\r\n█S.G█\r\n█████\r\n"


@pytest.mark.parametrize(
    ("text", "encoding", "dot"),
    [
        ("My maze\r\n\r\n" + BLOCKS, "cp437", "\u2219"),
        ("Лабиринт\r\n\r\n" + BLOCKS, "cp866", "\u2219"),
        ("迷路その一\r\n\r\n" + BLOCKS.replace("█", "×"), "cp932", "◎"),
        ("迷路の問題です\r\n\r\n" + BLOCKS.replace("█", "■"), "cp932", "◎"),
        ("迷宫游戏\r\n\r\n" + BLOCKS.replace("█", "■"), "gbk", "◎"),
        ("┌─┬─┬─┐\r\n│S . G│\r\n└─┴─┴─┘\r\n", "cp437", "\u2219"),
        *(
            (f"{title}\r\n\r\n" + BLOCKS.replace("█", "#"), encoding, "•")
            for title, encoding in [
                ("Bob\u2019s “maze”", "cp1252"),
                ("Labyrinthe de l\u2019été", "cp1252"),
                ("ЗАДАНИЕ ДЛЯ ДЕТЕЙ", "cp1251"),
                ("Найди выход из лабиринта", "cp1251"),
            ]
        ),
    ],
)
def test_a_route_is_written_in_the_files_own_code_page(tmp_path, text, encoding, dot):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    board = tw.load(tmp_path / "a.txt")
    tw.save(board, tmp_path / "b.txt", tw.route(board, "S", "G"))
    assert (tmp_path / "b.txt").read_bytes().decode(encoding) == text.replace(".", dot)


def test_a_new_text_file_keeps_the_walls_between_cells(tmp_path, caplog):
    text = "+---+---+---+\n| S         |\n+---+---+   +\n| G | #     |\n+   +---+   +\n"
    text += "|           |\n+---+---+---+\n"
    (tmp_path / "a.txt").write_text(text)
    board = tw.load(tmp_path / "a.txt")
    board.attachments.clear()
    tw.save(board, tmp_path / "b.txt")
    assert (tmp_path / "b.txt").read_text() == text
    assert "leaves out" not in caplog.text


@pytest.mark.parametrize("letter", ["X", "Q"])
def test_a_copy_keeps_the_goal_that_the_trip_named(tmp_path, capsys, letter):
    maze, copy = tmp_path / "maze.txt", tmp_path / "copy.txt"
    maze.write_text(f"#######\n#S..#.#\n#.#...#\n#...#{letter}#\n#######\n")
    assert main(["route", str(maze), "--to", letter, "-o", str(copy)]) == 0
    assert f"the name {letter}, as that end is written G" in capsys.readouterr().err
    assert tw.load(copy).markers["G"] == ((3, 5),)


def test_a_copy_keeps_a_named_goal_beside_the_maps_own(tmp_path, capsys):
    maze, copy = tmp_path / "maze.txt", tmp_path / "copy.txt"
    maze.write_text("#######\n#S..#G#\n#.#...#\n#..X..#\n#######\n")
    assert main(["route", str(maze), "--to", "X", "-o", str(copy)]) == 0
    assert "the name X, as that end is written F" in capsys.readouterr().err
    board = tw.load(copy)
    assert (board.markers["F"], board.markers["G"]) == (((3, 3),), ((1, 5),))
    assert np.array_equal(board.masks("wall"), tw.load(maze, goal="X").masks("wall"))


def test_a_goal_does_not_take_the_place_of_a_cost_in_text(tmp_path):
    board = tw.Board.from_costs([[1, 2, 9], [3, 4, 5]])
    with board.edit() as edit:
        edit.mark("chest", (0, 2))
    tw.save(board, tmp_path / "a.txt", tw.route(board, (0, 1), "chest"))
    assert (tmp_path / "a.txt").read_text().splitlines()[0].endswith("9")
