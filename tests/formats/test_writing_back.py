"""Workbooks and CSV that we write, as we and other programs read them."""

import zipfile

import numpy as np
import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings

import tilewright as tw
from tests.support import maps
from tests.support.maps import NAMES, awkward_board, board_from
from tests.support.refusals import raises_with_flags
from tests.support.workbooks import BLUE, EVERY_SHEET_AS_CSV, MAZE, convert, drawn, rows_of


@pytest.mark.parametrize("extension", ["csv", "xlsx", "ods", "json", "npz"])
@settings(max_examples=40)
@given(random=maps.randoms)
def test_any_board_reads_back(tmp_path, extension, random):
    plain = maps.random_board(random, maps.random_grid(random, longest=6, wraps=False), 4)
    for board in (awkward_board(random), plain):
        tw.save(board, tmp_path / f"board.{extension}")
        assert tw.load(tmp_path / f"board.{extension}") == board


@pytest.fixture(scope="module")
def generated():
    world = tw.generate("world", seed=1, rows=16, cols=20)
    return {"world": world, "crypt": tw.generate("crypt", seed=1)}


@pytest.mark.parametrize("extension", ["tsv", "xlsx", "ods", "json", "npz"])
def test_generated_maps_read_back_with_their_recipes(tmp_path, generated, extension):
    for board in generated.values():
        tw.save(board, tmp_path / f"board.{extension}")
        twin = tw.load(tmp_path / f"board.{extension}")
        assert (twin, twin.recipe[:3]) == (board, board.recipe[:3])


@pytest.mark.long
def test_our_files_survive_libreoffice(tmp_path, office, generated):
    named = board_from("S" + "." * (len(NAMES) - 1))
    with named.edit() as edit:
        edit.set_attributes("name", [NAMES])
    boards = {**generated, "named": named}
    files = {f"{name}-{kind}.{kind}": boards[name] for name in boards for kind in ("xlsx", "ods")}
    for name, board in files.items():
        tw.save(board, tmp_path / name)
    convert(office, [tmp_path / name for name in files], "xlsx", tmp_path / "again")
    for name, board in files.items():
        assert tw.load((tmp_path / "again" / name).with_suffix(".xlsx")) == board


def test_a_simple_map_is_a_bare_table(tmp_path):
    tw.save(board_from("S.#/..G"), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "start,,q\n,,goal\n"


def test_no_text_becomes_a_formula(tmp_path):
    board = board_from("S..G")
    with board.edit() as edit:
        edit.set_attributes("name", [NAMES[:4]])
        edit.mark("=2+2", (0, 1))
    tw.save(board, tmp_path / "a.csv")
    tw.save(board, tmp_path / "a.xlsx", tw.wave(board, "start", "goal"))
    assert not [
        text for row in rows_of(tmp_path / "a.csv") for text in row if text[:1] in tuple("=+-@")
    ]
    cells = [
        cell
        for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx")
        for row in sheet
        for cell in row
    ]
    assert "=1+1" in [cell.value for cell in cells]
    assert "f" not in [cell.data_type for cell in cells]


def test_edits_to_our_workbook_come_back(tmp_path):
    path = tmp_path / "a.xlsx"
    tw.save(board_from("S#G/...", "odd-r"), path)
    book = openpyxl.load_workbook(path)
    book["Map"]["B1"], book["Map"]["B2"] = None, "X"
    book.save(path)
    assert tw.load(path) == board_from("S.G/.#.", "odd-r")
    assert tw.load(path, range="A2:C2").grid == tw.Grid(1, 3, "even-r")
    book["Map"]["A3"] = "q"
    book.save(path)
    with raises_with_flags(r"saved as A1:C2.*--range A1:C3"):
        tw.load(path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("Tilewright,3", "Tilewright,4", "newer Tilewright"), ("# grid", "# grit", "'# grit' in row")],
)
def test_altered_settings_are_refused(tmp_path, load, old, new, message):
    tw.save(board_from("S#G", "odd-r"), tmp_path / "a.csv")
    with raises_with_flags(message):
        load("b.csv", (tmp_path / "a.csv").read_text().replace(old, new))


@pytest.fixture
def homework(tmp_path):
    """A workbook with a maze at C3, a formula with its cached value, a chart and a sheet Wave."""
    with xlsxwriter.Workbook(tmp_path / "maze.xlsx") as book:
        sheet, black = book.add_worksheet("Ann's maze"), book.add_format({"bg_color": "black"})
        for row, line in enumerate(MAZE, start=2):
            for col, symbol in enumerate(line, start=2):
                sheet.write(row, col, symbol.strip("#."), black if symbol == "#" else None)
        notes = book.add_worksheet("Wave")
        notes.write_row(0, 0, ["The answer"])
        notes.write_formula("B1", "=6*7", None, 42)
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Wave!B1:B1"})
        notes.insert_chart("D4", chart)
    return tmp_path / "maze.xlsx"


def solve(path, output, **options):
    board = tw.load(path)
    wave = tw.wave(board, "S", "G")
    tw.save(board, output, wave, **options)
    return wave


def test_results_go_into_a_copy_of_the_users_workbook(tmp_path, homework):
    solved = tmp_path / "solved.xlsx"
    wave = solve(homework, solved)
    with zipfile.ZipFile(homework) as before, zipfile.ZipFile(solved) as after:
        altered = {name for name in before.namelist() if before.read(name) != after.read(name)}
    assert altered == {
        "[Content_Types].xml",
        "xl/workbook.xml",
        "xl/_rels/workbook.xml.rels",
        "xl/styles.xml",
    }
    book = openpyxl.load_workbook(solved, data_only=True)
    assert book.sheetnames == ["Ann's maze", "Wave", "Wave 2", "Steps 2"]
    assert book["Wave"]["B1"].value == 42
    assert book["Ann's maze"]["C3"].fill.fgColor.rgb == "FF000000"
    heat = book["Wave 2"]["C3:I8"]
    assert [
        [-1 if c.value is None else c.value for c in row] for row in heat
    ] == wave.labels.tolist()
    marked = {c.coordinate for row in heat for c in row if c.fill.fgColor.rgb == "FFFFAA33"}
    steps = [row[1] for row in book["Steps 2"].iter_rows(2, 8, values_only=True)]
    assert steps == ["D4", "D5", "D6", "E7", "F6", "F5", "F4"]
    assert marked == set(steps)
    assert tw.load(solved) == tw.load(homework)


def test_a_players_copy_is_written_afresh(tmp_path, homework):
    board = tw.load(homework)
    tw.save(board, tmp_path / "players.xlsx", tw.route(board, "S", "G"), for_players=True)
    sheets = openpyxl.load_workbook(tmp_path / "players.xlsx").sheetnames
    assert sheets == ["Map", "Route", "Steps", "Tilewright"]


@pytest.mark.long
def test_an_ods_gets_its_sheets_too(tmp_path, office, homework):
    convert(office, [homework], "ods", tmp_path)
    solve(tmp_path / "maze.ods", tmp_path / "solved.ods")
    assert tw.load(tmp_path / "solved.ods") == tw.load(homework)
    convert(office, [tmp_path / "solved.ods"], EVERY_SHEET_AS_CSV, tmp_path)
    assert rows_of(tmp_path / "solved-Wave.csv")[0][:2] == ["The answer", "42"]
    assert rows_of(tmp_path / "solved-Wave 2.csv")[3][3:6] == ["0", "", "6"]


def live_cases():
    """Boards and rules, each with a wall to type and one to delete."""
    random = np.random.default_rng(5)
    rules = [("square", rule) for rule in maps.RULES] + [("odd-r", "clear"), ("even-q", "clear")]
    for number, (layout, rule) in enumerate(rules * 2):
        is_fenced = number >= len(rules)
        board = tw.Board(tw.Grid(6, 8, layout, "cols" if is_fenced else "none"), origin=(1, 2))
        is_wall = random.random(board.shape) < 0.2
        is_wall[0, 0] = is_wall[5, 4] = is_wall[1, 1] = False
        with board.edit() as edit:
            edit.paint("wall", is_wall)
            edit.paint("wall", (3, 3))
            edit.mark("S", (0, 0))
            edit.mark("G", (5, 4))
            if is_fenced:
                for side in board.grid._straight_sides:
                    edit.set_mask("fence", random.random(board.shape) < 0.08, 1 << side)
        yield board, tw.Movement(diagonals=rule)
    yield board_from("S.#./..#./..#./..##/.##G", S="S", G="G"), tw.MOVEMENTS["standard"]


@pytest.mark.long
def test_the_live_sheet_recomputes_in_libreoffice(tmp_path, office):
    expected = {}
    for number, (board, movement) in enumerate(live_cases()):
        path = tmp_path / f"{number}.xlsx"
        tw.save(board, path, tw.wave(board, "S", "G", movement=movement), live=True)
        book = openpyxl.load_workbook(path)
        sheet = book["Live" if "fence" in board.layers() else "Map"]
        sheet[board.a1((1, 1))], sheet[board.a1((3, 3))] = "X", None
        book.save(path)
        with board.edit() as edit:
            edit.paint("wall", (1, 1))
            edit.erase("wall", (3, 3))
        expected[path] = board, tw.wave(board, "S", "G", movement=movement)
    convert(office, list(expected), EVERY_SHEET_AS_CSV, tmp_path)
    for path, (board, wave) in expected.items():
        (top, left), (rows, cols) = board.origin, board.shape
        live = np.array(rows_of(tmp_path / f"{path.stem}-Live.csv"))
        labels = np.where(wave.labels < 0, "", wave.labels.astype(str))
        labels[board.masks("wall") != 0] = "q"
        assert live[top : top + rows, left + cols + 1 :][:, :cols].tolist() == labels.tolist()
        on_route = live[top : top + rows, left + 2 * cols + 1 :] == "1"
        verdict = f"Steps from S to G: {wave.route.steps}" if wave.route else "No route from S to G"
        assert live[top + rows + 1, left] == verdict
        assert sorted(wave.labels[on_route]) == list(
            range(wave.route.steps + 1 if wave.route else 0)
        )
    assert {wave.route is None for _, wave in expected.values()} == {True, False}


@pytest.mark.long
def test_a_live_sheet_keeps_filled_walls_and_follows_typed_ones(tmp_path, office):
    sheet = drawn(wall=BLUE)
    sheet.title = "Ann's maze"
    sheet.parent.save(tmp_path / "maze.xlsx")
    solve(tmp_path / "maze.xlsx", tmp_path / "live.xlsx", live=True)
    book = openpyxl.load_workbook(tmp_path / "live.xlsx")
    book["Ann's maze"]["D4"] = "q"
    book.save(tmp_path / "typed.xlsx")
    convert(office, [tmp_path / "live.xlsx", tmp_path / "typed.xlsx"], EVERY_SHEET_AS_CSV, tmp_path)
    assert [rows_of(tmp_path / f"{name}-Live.csv")[1][11] for name in ("live", "typed")] == [
        "6",
        "",
    ]


def test_what_a_workbook_cannot_hold_is_refused(tmp_path):
    large, path = tw.Board(tw.Grid(51, 50)), tmp_path / "a.xlsx"
    with pytest.raises(tw.InputError, match="up to 2,500 cells"):
        tw.save(large, path, tw.wave(large, (0, 0)), live=True)
    with pytest.raises(tw.InputError, match="recomputes a wave"):
        tw.save(large, path, live=True)
    with raises_with_flags(r"--live is for \.xlsx"):
        tw.save(large, tmp_path / "a.png", live=True)
    with pytest.raises(tw.InputError, match="too large for a workbook"):
        tw.save(tw.Board(tw.Grid(1, 20_000)), path)
    assert not list(tmp_path.iterdir())


def test_a_map_far_down_its_sheet_keeps_its_addresses(tmp_path):
    drawn(at=(8999, 1)).parent.save(tmp_path / "maze.xlsx")
    solve(tmp_path / "maze.xlsx", tmp_path / "solved.xlsx", live=True)
    book = openpyxl.load_workbook(tmp_path / "solved.xlsx")
    assert (book["Steps"]["B2"].value, book["Wave"]["C9001"].value) == ("C9001", 0)
    assert "'Sheet'!B9000" in book["Live"]["B9000"].value


def test_a_workbook_that_cannot_be_copied_is_named_as_the_cause(tmp_path, homework):
    with zipfile.ZipFile(homework) as whole, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as broken:
        for name in set(whole.namelist()) - {"[Content_Types].xml"}:
            broken.writestr(name, whole.read(name))
    with pytest.raises(tw.InputError, match="came from is damaged"):
        solve(tmp_path / "a.xlsx", tmp_path / "solved.xlsx")


def test_a_misnamed_workbook_is_not_copied_as_what_it_is_not(tmp_path, homework):
    solve(homework.rename(tmp_path / "maze.ods"), tmp_path / "solved.ods")
    assert tw.load(tmp_path / "solved.ods") == tw.load(tmp_path / "maze.ods")
