"""A question lists all that is unclear, and its first answer reads the file as it is printed."""

import io
import re
import shlex

import numpy as np
import pytest
from openpyxl.styles import PatternFill

import tilewright as tw
from tests.support.refusals import raises_with_flags
from tests.support.workbooks import BLACK, BLUE, MAZE, YELLOW, draw, drawn, lines, solid
from tilewright.cli import main
from tilewright.studio.forms import answers_to

GREEN, RED = solid("FF00B050"), solid("FFFF0000")
FLAG = r"""--(?:wall|legend|range|sheet|from|to)[ =](?:(?:'[^']*'|"'")+|\S+?(?=[,.]?(?: |$)))"""


def saved(sheet):
    file = io.BytesIO()
    sheet.parent.save(file)
    return file.getvalue()


def first_answer(printed):
    """The words that a shell makes of the first flags in a message."""
    return shlex.split(re.search(rf"{FLAG}(?: {FLAG})*", printed.strip())[0])


@pytest.fixture
def answer(tmp_path, capsys):
    """Convert a file, pasting the first answer to any question. Gives the board and the answer."""

    def convert(name, content):
        path, copy = tmp_path / name, tmp_path / "copy.twmap"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        command, flags = ["convert", str(path), str(copy)], []
        if main(command):
            flags = first_answer(capsys.readouterr().err)
            assert main(command + flags) == 0, capsys.readouterr().err
        capsys.readouterr()
        return tw.load(copy), flags

    return convert


def is_wall(rows):
    return np.array([list(row) for row in rows]) == "#"


def random_maze(random):
    board = tw.generate("maze", seed=int(random.integers(1000)), rows=7, cols=9)
    cells = np.where(board.masks("wall") != 0, "#", ".")
    floor = random.permutation(np.argwhere(cells == "."))
    cells[tuple(floor[0])], cells[tuple(floor[1])] = "S", "G"
    return ["".join(row) for row in cells]


def messy_text(random, rows):
    symbols = {
        "#": random.choice(list("#%*1M@=")),
        ".": random.choice(list(" .0o-")),
        "S": random.choice(list("SPa")),
        "G": random.choice(list("GZ$")),
    }
    separator = random.choice(["", "", ",", ";", "\t"])
    typed = [separator.join(map(symbols.get, row)) for row in rows]
    if random.random() < 0.3:
        typed[-1] += separator + symbols["#"]
    above = random.choice(["", "Week 3, maze 2\n", "My maze\n\n"])
    below = random.choice(["", "\nDrawn by Ann\n"])
    return above + "\n".join(typed) + "\n" + below


@pytest.mark.parametrize("seed", range(16))
def test_the_first_answer_finds_the_walls_of_a_messy_text(answer, seed):
    random = np.random.default_rng(seed)
    rows = random_maze(random)
    board, _ = answer(f"a.{random.choice(['txt', 'csv', 'lay'])}", messy_text(random, rows))
    assert np.array_equal(board.masks("wall")[:, :9] != 0, is_wall(rows))


def messy_sheet(random, rows):
    walls = [BLACK, BLUE, "M", (1, GREEN), -1]
    wall = walls[random.integers(len(walls))]
    floor = 0 if wall in walls[3:] else None
    sheet = drawn(rows, wall=wall, floor=floor, S=random.choice(["S", "P"]), G="G")
    spots = (sheet.cell(*at + 1) for at in random.permutation(np.argwhere(~is_wall(rows))))
    spots = (cell for cell in spots if cell.value == floor)
    if random.random() < 0.5:
        next(spots).fill = next(spots).fill = YELLOW
    if random.random() < 0.5:
        next(spots).value = random.choice(["?", "it's a trap, go back", "x=3"])
    if random.random() < 0.5:
        next(spots).border = lines()
    if random.random() < 0.3:
        draw(sheet.parent.create_sheet("Bo's try"))
    return sheet


@pytest.mark.parametrize("seed", range(8))
def test_the_first_answer_finds_the_walls_of_a_messy_sheet(answer, seed):
    random = np.random.default_rng(seed)
    rows = random_maze(random)
    board, _ = answer("a.xlsx", saved(messy_sheet(random, rows)))
    assert np.array_equal(board.masks("wall") != 0, is_wall(rows))


def green_ones_with_exceptions():
    sheet = drawn([re.sub("[SG]", ".", row) for row in MAZE], wall=(1, GREEN), floor=0)
    sheet["A3"].fill = sheet["C3"].fill = PatternFill()
    sheet["E3"].fill = GREEN
    return saved(sheet)


def test_values_and_a_fill_that_disagree_are_one_question(load, answer):
    with raises_with_flags(r"2 things are unclear.*'1' \(2 cells.*fill #00B050 \(1 cell"):
        load("a.xlsx", green_ones_with_exceptions())
    board, flags = answer("a.xlsx", green_ones_with_exceptions())
    assert flags == ["--wall", "1", "--legend", "#00B050=floor"]
    assert np.array_equal(board.masks("wall") != 0, is_wall(MAZE))


def test_the_studio_has_one_button_for_the_whole_answer(load):
    with pytest.raises(tw.InputError) as caught:
        load("a.xlsx", green_ones_with_exceptions())
    first = answers_to(caught.value)["choices"][0]
    assert first == {"wall": "1", "legend": "#00B050=floor"}
    with pytest.raises(tw.InputError) as caught:
        load("a.txt", f"One\n{TEXT}\nTwo\n{TEXT}".replace("#", "%"))
    assert answers_to(caught.value)["choices"][0] == {"range": "A2:G7", "wall": "%"}


TEXT = "\n".join(MAZE) + "\n"


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("a.lay", "%%%%%\n%P.o%\n%o..%\n%%%%%\n", "--wall % --legend o=floor,P=start"),
        ("a.csv", "1,1,1\n2,0,3\n1,0,1\n", "--wall 1 --legend 0=floor,2=start,3=goal"),
        ("a.txt", TEXT.replace("#", "o").replace(".", "x"), "--wall o --legend x=floor"),
        ("a.csv", "S,1,1,1,1\n1,0,0,0,1\n1,1,3,1,1\n1,0,1,0,1\n1,1,1,1,G\n",
         "--wall 0 --legend 1=floor,3=3"),
        ("a.csv", "S,1,1,1\n0,0,3,1\n0,0,0,G\n", "--wall 0 --legend 1=floor,3=3"),
        ("a.txt", "#####\n#🟥.🟩#\n#####\n", "--legend 🟥=goal,🟩=start"),
        ("a.txt", "#####\n#🔴.🔵#\n#####\n", "--legend 🔴=goal,🔵=start"),
        ("a.txt", "#####\n#🔴..#\n#####\n", "--legend 🔴=goal"),
        ("a.csv", "S;2,5;3\n4;1.200;G\n", "--legend 1.200=1200"),
        ("a.txt", "Sgg\nggG\n", "--legend g=floor,G=G"),
        ("a.txt", "S  #\n   #\n     G\n", "--legend missing=floor"),
        ("a.csv", "2,4\n0,0\nS,#,.,.\n.,.,.,G\n", "--range A3:D4"),
        ("a.txt", f"One\n{TEXT}\nTwo\n{TEXT}".replace("#", "%"), "--range A2:G7 --wall %"),
        ("a.txt", re.sub("(?m)^#", "  #", f"{TEXT}\n{TEXT}"), "--range C1:I6"),
        ("a.map", "Gg, Gg, Gg, Gg\nGg, Wzz^Yab, Zz, Gg\nGg, Gg, Gg, Gg\n",
         "--legend Wzz=shallows,^Yab=floor,Zz=floor"),
    ],
)  # fmt: skip
def test_the_likeliest_answer_comes_first(answer, name, text, flags):
    assert answer(name, text)[1] == flags.split()


def test_what_no_option_mends_is_told_with_the_question(load):
    sheet = drawn()
    draw(sheet.parent.create_sheet("Other"))
    sheet["B3"] = "=A1"
    with raises_with_flags(r"--sheet Sheet .*Besides that: .*formula in B3"):
        load("a.xlsx", saved(sheet))


def test_a_maze_from_a_to_b_suggests_those_ends(tmp_path, capsys):
    path = tmp_path / "a.txt"
    path.write_text("#####\n#A#B#\n#   #\n#####\n")
    assert main(["route", str(path)]) == 2
    flags = first_answer(capsys.readouterr().err)
    assert flags == ["--from", "A", "--to", "B"]
    assert main(["route", str(path), *flags, "--json"]) == 0
    assert '"steps": 4' in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "ends", "wall"),
    [
        ("1,1,1,1,1/1,0,0,0,1/1,1,3,1,1/1,0,1,0,2/1,1,1,1,1", ("0,0", "4,4"), "0"),
        ("1,1,1,1,1/1,0,0,0,1/1,0,3,0,1/1,0,0,0,2/1,1,1,1,1", ("0,0", "4,4"), "0"),
        ("1,1,1,1,1/1,0,0,0,1/1,0,3,0,1/1,0,0,0,2/1,1,1,1,1", ("1,1", "3,3"), None),
        ("S,%,%,%,%/%,o,o,o,%/%,o,o,o,%/%,o,o,o,%/%,%,%,%,G", ("S", "G"), None),
    ],
)
def test_the_first_answer_leaves_a_route_between_known_ends(tmp_path, capsys, text, ends, wall):
    (tmp_path / "a.csv").write_text(text.replace("/", "\n"))
    command = ["route", str(tmp_path / "a.csv"), "--from", ends[0], "--to", ends[1]]
    flags = first_answer(capsys.readouterr().err) if main(command) else []
    assert main(command + flags) == 0
    assert wall is None or flags[:2] == ["--wall", wall]


KEY = [(GREEN, "start"), (RED, "goal"), (BLACK, "wall")]
KEYS = {
    "beside": (KEY, (1, 9)),
    "words first": ([row[::-1] for row in KEY], (1, 9)),
    "with a gap": ([(fill, None, word) for fill, word in KEY], (1, 9)),
    "in one row": ([[part for row in KEY for part in row]], (8, 0)),
    "on the swatches": ([[row] for row in KEY], (1, 9)),
    "among notes": ([["Key"], *KEY, (None, "floor"), (YELLOW, "a hint")], (0, 9)),
}


def with_key(rows, key, at):
    sheet = drawn(rows, wall=BLACK, S=GREEN, G=RED)
    for row, looks in enumerate(key):
        for col, look in enumerate(looks):
            draw(sheet, ["k"], (at[0] + row, at[1] + col), k=look)
    return saved(sheet)


@pytest.mark.parametrize(
    ("rows", "key"),
    [*((MAZE, key) for key in KEYS), (["......", ".S.G..", "..#...", "....#."], "beside")],
)
def test_a_color_key_is_a_note(answer, rows, key):
    board, flags = answer("a.xlsx", with_key(rows, *KEYS[key]))
    assert flags == ["--legend", "#00B050=start,#FF0000=goal"]
    assert [board.a1(board.cell(end)) for end in ("start", "goal")] == ["B2", "D2"]


def test_a_color_key_outweighs_the_usual_colors(answer):
    _, flags = answer("a.xlsx", with_key(MAZE, [(RED, "Start"), (GREEN, "Finish")], (1, 9)))
    assert flags == ["--legend", "#00B050=finish,#FF0000=start"]


def test_ends_beside_obstacles_in_a_field_are_no_key(load):
    sheet = drawn(["#S.....", ".......", "...#...", ".......", ".....#G"], wall=BLACK)
    sheet["B1"], sheet["G5"] = "start", "goal"
    assert load("a.xlsx", saved(sheet)).markers.keys() == {"start", "goal"}


@pytest.mark.parametrize(("symbol", "terrains"), [("X", set()), (">", {"stairs_down"})])
def test_a_lone_symbol_that_is_named_as_an_end_is_that_end(load, symbol, terrains):
    board = load("a.txt", TEXT.replace("G", symbol), goal=symbol)
    assert board.cell(symbol) == (1, 3)
    assert board.tile((1, 3)).terrain.keys() - {"open"} == terrains


def test_walls_stay_walls_whatever_an_end_is_called(load):
    assert not load("a.txt", TEXT.replace("#", "X"), goal="X").markers.keys() - {"S", "G"}
