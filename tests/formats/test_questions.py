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
from tilewright.studio.serializers import answers_to

GREEN = solid("FF00B050")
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
    assert first == {"option": "legend", "value": "1=wall,#00B050=floor"}


TEXT = "\n".join(MAZE) + "\n"


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("a.lay", "%%%%%\n%P.o%\n%o..%\n%%%%%\n", "--wall % --legend o=floor,P=start"),
        ("a.csv", "1,1,1\n2,0,3\n1,0,1\n", "--wall 1 --legend 0=floor,2=start,3=goal"),
        ("a.txt", TEXT.replace("#", "o").replace(".", "x"), "--wall o --legend x=floor"),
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
