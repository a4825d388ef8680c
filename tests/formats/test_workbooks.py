"""Workbooks as people draw them: each is read rightly, or refused with the flag that reads it."""

import datetime
import io
import logging
import re
import zipfile

import numpy as np
import openpyxl
import pytest
import xlsxwriter
from openpyxl.formatting.rule import CellIsRule, FormulaRule
from openpyxl.styles import Font, GradientFill, PatternFill

import tilewright as tw
from tests.support.maps import FOUR_WAY
from tests.support.refusals import raises_with_flags
from tests.support.workbooks import BLACK, BLUE, MAZE, YELLOW, convert, draw, drawn, lines, solid

WALLS = np.array([[symbol == "#" for symbol in row] for row in MAZE])
GRAY, PALE = solid(theme=0, tint=-0.35), solid("FFFFF2CC")
RULE_BLACK = PatternFill("solid", bgColor="FF000000")


@pytest.fixture
def read(tmp_path):
    def save_and_load(sheet, /, **options):
        sheet.parent.save(tmp_path / "maze.xlsx")
        return tw.load(tmp_path / "maze.xlsx", **options)

    return save_and_load


def assert_is_the_maze(board, at=(0, 0)):
    assert board.origin == at
    assert np.array_equal(board.masks("wall") != 0, WALLS)
    assert (list(board.layers()), board.attribute_names) == (["wall"], ())
    assert board.markers == {"S": ((1, 1),), "G": ((1, 3),)}
    assert tw.wave(board, "S", "G").route.steps == 6


def changed(sheet, change):
    change(sheet)
    return sheet


def each_cell(sheet, extent, **style):
    for row in sheet[extent]:
        for cell in row:
            for name, value in style.items():
                setattr(cell, name, value)
    return sheet


def merged(**looks):
    sheet = drawn(wall=None)
    for block in ("A1:G1", "A6:G6", "A2:A5", "G2:G5", "C2:C4", "E4:F4"):
        sheet.merge_cells(block)
        corner = sheet[block[:2]]
        draw(sheet, ["#"], (corner.row - 1, corner.column - 1), **looks)
    return sheet


def ruled(sheet, rule):
    sheet.conditional_formatting.add("A1:G6", rule)
    return sheet


def on_paper(fill, **looks):
    sheet = drawn(**looks)
    sheet.column_dimensions["A"].min, sheet.column_dimensions["A"].max = 1, 16384
    sheet.column_dimensions["A"].fill = fill
    return sheet


WAYS = {
    **{f"typed {s!a}": lambda s=s: drawn(wall=s) for s in "qQ#xXwW█■\u0445\u0425×\uff38"},
    "typed with spaces": lambda: drawn(wall=" x ", floor=" "),
    "named": lambda: drawn(wall="Wall", floor="floor"),
    "RGB": lambda: drawn(wall=BLACK),
    "RGB with no alpha": lambda: drawn(wall=solid("00333333")),
    "indexed": lambda: drawn(wall=solid(indexed=8)),
    "indexed gray": lambda: drawn(wall=solid(indexed=22)),
    "theme": lambda: drawn(wall=solid(theme=1)),
    "tinted black": lambda: drawn(wall=solid(theme=1, tint=0.5)),
    "tinted white": lambda: drawn(wall=GRAY),
    "pale gray": lambda: drawn(wall=solid(theme=0, tint=-0.15)),
    "accent": lambda: drawn(wall=BLUE),
    "hatched": lambda: drawn(wall=PatternFill("darkGrid")),
    "accent on white": lambda: drawn(wall=BLUE, floor=solid(theme=0)),
    "accent over dots": lambda: drawn(wall=(".", BLUE), floor="."),
    "accent, marked ends": lambda: drawn(wall=BLUE, S=("S", YELLOW), G=("G", solid("FF00FF00"))),
    "black on a pale floor": lambda: drawn(wall=BLACK, floor=PALE),
    "black on a gray floor": lambda: drawn(wall=BLACK, floor=GRAY, S=("S", GRAY), G=("G", GRAY)),
    "two colors": lambda: drawn(wall=BLUE, floor=PALE, S=("S", PALE), G=("G", PALE)),
    "two colors, bare ends": lambda: drawn(wall=BLUE, floor=PALE, S=("S", YELLOW), G=("G", GRAY)),
    "typed on a pale sheet": lambda: each_cell(drawn(), "A1:K12", fill=PALE),
    "black paper": lambda: on_paper(BLACK, wall=BLACK, floor=solid(theme=0)),
    "ones on black": lambda: drawn(wall=(1, BLACK), floor=0),
    "zeros on black": lambda: drawn(wall=(0, BLACK), floor=1),
    "ones on blue": lambda: drawn(wall=(1, BLUE), floor=0),
    "black over zeros": lambda: drawn(wall=(0, BLACK), floor=0),
    "ones": lambda: drawn(wall=1, floor=0),
    "zeros": lambda: drawn(wall=0, floor=1),
    "numbers as text": lambda: drawn(wall="1", floor="0"),
    "checkboxes": lambda: drawn(wall=True, floor=False),
    "ones by a rule": lambda: ruled(drawn(wall=1), CellIsRule("equal", ["1"], fill=RULE_BLACK)),
    "letters by a formula": lambda: ruled(
        drawn(wall="M"), FormulaRule(['A1="m"'], fill=RULE_BLACK)
    ),
    "merged and typed": lambda: merged(wall="q"),
    "merged and filled": lambda: merged(wall=BLUE),
    "merged alone": lambda: merged(wall=None),
    "ruled all over": lambda: each_cell(drawn(), "A1:Z40", border=lines()),
    "filled and ruled": lambda: each_cell(drawn(wall=BLUE), "A1:G6", border=lines()),
}


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_ways_to_draw_walls(read, way):
    assert_is_the_maze(read(way()))


def typed(**texts):
    def change(sheet):
        for address, text in texts.items():
            sheet[address] = text

    return change


def banner(sheet):
    sheet["C4"], sheet["C4"].fill = "The maze of the week", YELLOW
    sheet.merge_cells("C4:I4")


def rulers(sheet):
    for col in range(7):
        sheet.cell(4, 3 + col, col)
    for row in range(6):
        sheet.cell(5 + row, 2, row)


def key(sheet):
    typed(K5="Key", K6="q", L6="wall", K7="S", L7="start", K8="G", L8="goal", L9="path")(sheet)
    sheet["K9"].fill = YELLOW


def far_formatting(sheet):
    sheet["B1000000"].fill, sheet["XFD3"].border, sheet["A900"].font = BLACK, lines(), Font(b=True)


AROUND = {
    "empty rows": lambda sheet: None,
    "a title": typed(A1="Homework 3"),
    "a title right above": typed(C4="Лабиринт", E4=2024),
    "a dated title": typed(C2="Drawn", D2=datetime.date(2024, 5, 1)),
    "a merged banner": banner,
    "a band of color": lambda sheet: typed(C4="Level one")(each_cell(sheet, "A4:L4", fill=YELLOW)),
    "an underlined title": lambda sheet: typed(C3="Maze")(
        each_cell(sheet, "C3:K3", border=lines(sides=["bottom"]))
    ),
    "notes": typed(C11="q is a wall", J6="mind the gap", A7="entrance"),
    "a key": key,
    "rulers": rulers,
    "letters": typed(**{f"{col}4": name for col, name in zip("CDEFGHI", "ABCDEFG", strict=True)}),
    "dimensions": typed(C4=7, D4=6),
    "a stray fill": lambda sheet: each_cell(sheet, "M14:M14", fill=YELLOW),
    "far formatting": far_formatting,
    "a far note": typed(C5000="the end"),
    "other sheets": lambda sheet: (
        typed(A1="How to play", A2="S", B2="start", A3="G", B3="goal")(
            sheet.parent.create_sheet("Help", 0)
        ),
        sheet.parent.create_sheet("Empty"),
        setattr(draw(sheet.parent.create_sheet("Old")), "sheet_state", "hidden"),
    ),
}


@pytest.mark.parametrize("look", ["q", BLUE], ids=["typed", "filled"])
@pytest.mark.parametrize("surround", AROUND.values(), ids=AROUND)
def test_what_lies_around_a_maze(read, surround, look):
    board = read(changed(drawn(at=(4, 2), wall=look), surround))
    assert_is_the_maze(board, at=(4, 2))
    assert (board.a1("G"), board.cell("D6")) == ("F6", (1, 1))


def bordered(at=(0, 0), style="thin", grid=None, from_right=False):
    """S | G over two rows, and then a way round: five steps without diagonals."""
    sheet, (top, left) = drawn(["SG", "..", ".."], at), at
    for row in range(3):
        for col in range(2):
            sides = {"top": row == 0, "bottom": row == 2, "left": col == 0, "right": col == 1}
            if row < 2 and col == from_right:
                sides["left" if from_right else "right"] = True
            styles = {side: style if is_wall else grid for side, is_wall in sides.items()}
            border = openpyxl.styles.Border(
                **{s: openpyxl.styles.Side(w) for s, w in styles.items()}
            )
            sheet.cell(top + row + 1, left + col + 1).border = border
    return sheet


BORDERED = {
    "thin": bordered,
    "from the other cell": lambda: bordered(from_right=True),
    "thick over a grid": lambda: bordered(style="thick", grid="thin"),
    "under a title": lambda: changed(bordered((2, 2), "medium"), typed(C2="My maze")),
}


@pytest.mark.parametrize("way", BORDERED.values(), ids=BORDERED)
def test_borders_are_fences_and_moves_are_four_way(read, way, caplog):
    with caplog.at_level(logging.INFO, "tilewright"):
        board = read(way())
    assert (board.shape, list(board.layers()), tw.check(board)) == ((3, 2), ["fence"], [])
    assert tw.wave(board, "S", "G").route.steps == tw.route(board, "S", "G").steps == 5
    assert tw.wave(board, "S", "G", movement="king").route.steps == 4
    assert "borders" in caplog.text
    assert "four-way" in caplog.text


@pytest.mark.long
def test_libreoffice_saves_all_of_these_so_that_they_read_the_same(tmp_path, office):
    # LibreOffice itself forgets merged blocks that have neither text nor style.
    sheets = [way() for name, way in (WAYS | BORDERED).items() if name != "merged alone"]
    sheets += [changed(drawn(at=(4, 2), wall=BLUE), surround) for surround in AROUND.values()]
    paths = [tmp_path / f"{number}.xlsx" for number in range(len(sheets))]
    for sheet, path in zip(sheets, paths, strict=True):
        sheet.parent.save(path)
    for kind in ("ods", "xlsx"):
        convert(office, paths, kind, tmp_path / kind)
        for path in paths:
            assert tw.load(tmp_path / kind / f"{path.stem}.{kind}") == tw.load(path), path.name


def test_theme_and_rgb_fills_are_walls_and_no_fill_is_floor(read):
    board = read(drawn(["ab.", "S.G"], a=solid(theme=1), b=BLACK))
    assert (board.masks("wall")[0] != 0).tolist() == [True, True, False]


def test_a_gradient_is_a_fill(read):
    sheet = drawn(["S.G", "..."])
    sheet["B1"].fill, sheet["A2"] = GradientFill(stop=("000000", "444444")), "."
    assert read(sheet).tile("B1").terrain.keys() == {"wall"}


def test_terrain_names_costs_and_hexes(read):
    board = read(drawn(["Sfh", "2wG"], f="Forest", h="light woods", w="water"), layout="odd-r")
    assert board.grid == tw.Grid(2, 3, "odd-r")
    assert list(board.layers()) == ["water", "forest", "light_woods"]
    assert board.tile("A2").attributes == {"entry_cost": 2}


def two_sheets():
    sheet = drawn()
    draw(sheet.parent.create_sheet("Level 2"), ["S.G"])
    return sheet


def two_mazes():
    return draw(drawn(), at=(0, 9))


def with_sums():
    sheet = drawn()
    for row in range(1, 7):
        sheet.cell(row, 8, 5 + row % 2)
    return sheet


@pytest.mark.parametrize(
    ("way", "message", "options"),
    [
        (two_sheets, "--sheet Sheet or --sheet 'Level 2'", {"sheet": "sheet"}),
        (two_sheets, "2 sheets", {"sheet": 1}),
        (two_mazes, "--range A1:G6 to read the first", {"range": "A1:G6"}),
        (with_sums, "--range A1:G6 to leave them out", {"range": "A1:G6"}),
        (lambda: drawn(wall="M"), r"'M' \(27 cells, first at A1\). Add --wall M", {"wall": "M"}),
        (lambda: drawn(wall=9, floor=1), "--wall 9", None),
        (
            lambda: each_cell(drawn(), "B3:B5", fill=YELLOW),
            r"fill #FFFF00 \(3 cells, first at B3\).*--legend '#FFFF00=floor'",
            {"legend": "#FFFF00=floor"},
        ),
        (
            lambda: each_cell(drawn(wall=BLUE), "C2:C4", fill=YELLOW),
            r"#4F81BD \(24 cells.*#FFFF00 \(3 cells",
            {"wall": ["#4f81bd", "FFFF00"]},
        ),
        (
            lambda: each_cell(drawn(), "B5:C5", border=lines(sides=["right"])),
            "2 thin borders.*--legend border:thin=floor",
            {"legend": "border:thin=floor"},
        ),
        (
            lambda: ruled(drawn(), FormulaRule(["MOD(ROW(),2)=0"], fill=RULE_BLACK)),
            "conditional formatting.*--legend conditional=floor",
            {"legend": "conditional=floor"},
        ),
        (
            lambda: drawn(wall=None, floor=BLUE),
            "Add --wall blank --legend '#4F81BD=floor'",
            {"legend": "#4F81BD=floor", "wall": "blank", "range": "A1:G6"},
        ),
    ],
)
def test_an_ambiguity_names_the_flag_that_settles_it(read, way, message, options):
    with raises_with_flags(message):
        read(way())
    if options is not None:
        assert_is_the_maze(read(way(), **options))


SEVEN = ["..#", ".U#R", "..##", "..##", "...#"]


def test_a_field_with_no_edge_is_not_cut_short_in_silence(read):
    with raises_with_flags("--range A1:E6 to allow that, or --range B1:D5"):
        read(drawn(SEVEN))
    assert tw.wave(read(drawn(SEVEN), range="A1:E6"), "U", "Res").route.steps == 8
    boxed = each_cell(drawn(SEVEN), "A1:G7", border=lines())
    assert read(boxed).shape == (7, 7)


def test_an_open_field_begins_at_a1_and_reaches_a_named_goal(read):
    sheet = changed(drawn([]), typed(B2="U", R14="Res", D15="B"))
    board = read(sheet)
    assert (board.cell("Res"), tw.wave(board, "U", "Res").route.steps) == ((13, 17), 16)
    assert read(sheet, goal="Y25").shape == (25, 25)


def test_markers_outside_the_gates_cannot_walk_around(read):
    gated = [".S....", "#.###.", "#...#.", "###.#.", "#...#.", "#.###.", "#....G", "#####."]
    assert tw.route(read(drawn(gated)), "S", "G", movement=FOUR_WAY).steps == 14


def written_by_xlsxwriter(value):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        for row, line in enumerate(MAZE):
            for col, symbol in enumerate(line):
                if symbol in "#.":
                    result = {"#": "q", ".": " "}[symbol] if value else 0
                    sheet.write_formula(row, col, f'="{result}"', None, result)
                else:
                    sheet.write(row, col, symbol)
    return content.getvalue()


def test_formulas_are_read_by_their_cached_values(load, read):
    assert_is_the_maze(load("maze.xlsx", written_by_xlsxwriter(value=True)))
    with pytest.raises(tw.InputError, match="formula in A1 has no cached value"):
        load("maze.xlsx", written_by_xlsxwriter(value=False))
    with pytest.raises(tw.InputError, match=r"formula in C3 has no cached value \(1 cell"):
        read(changed(drawn(), typed(C3="=C2")))


def spreadsheet(rows, manifest=""):
    names = "office", "table", "text"
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in names)
    table = f'<table:table table:name="A">{rows}</table:table>'
    content = f"<office:document-content {spaces}>{table}</office:document-content>"
    return zipped({"content.xml": content, "META-INF/manifest.xml": manifest})


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


def ods_row(texts, repeated=1):
    cells = "".join(
        f"<table:table-cell><text:p>{text}</text:p></table:table-cell>" for text in texts
    )
    rest = '<table:table-cell table:number-columns-repeated="16000"/>'
    return (
        f'<table:table-row table:number-rows-repeated="{repeated}">{cells}{rest}</table:table-row>'
    )


def test_a_row_repeated_a_million_times(load):
    maze = "".join(map(ods_row, MAZE))
    assert_is_the_maze(load("a.ods", spreadsheet(maze + ods_row("", 1_000_000))))
    with raises_with_flags(r"reach over A1:G1000006.*--range"):
        load("a.ods", spreadsheet(maze + ods_row("#", 1_000_000)))


def declaring(size):
    """An archive whose directory says that it unpacks to this size."""
    content = zipped({"xl/workbook.xml": "x"})
    place = content.index(b"PK\x01\x02") + 24
    return content[:place] + size.to_bytes(4, "little") + content[place + 4 :]


COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
ENTITIES = '<!DOCTYPE a [<!ENTITY b "bbbb"><!ENTITY c "&b;&b;">]><a>&c;</a>'


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xls", COMPOUND, "old .xls format. Save the workbook as .xlsx"),
        ("a.xlsx", COMPOUND, "old .xls format"),
        ("a.xlsx", COMPOUND + "EncryptedPackage".encode("utf-16-le"), "has a password"),
        ("a.ods", spreadsheet("", "<manifest:encryption-data/>"), "has a password"),
        ("a.xlsx", declaring(2**31), "the limit is 268,435,456"),
        ("a.xlsx", b"S,q,G\n", "name it .csv"),
        ("a.xlsx", written_by_xlsxwriter(value=True)[:900], "workbook is damaged"),
        ("a.xlsx", zipped({"word/document.xml": ""}), "workbook is damaged"),
        ("a.ods", zipped({"content.xml": ENTITIES}), "damaged or incomplete .EntitiesForbidden"),
        ("a.ods", spreadsheet(""), "holds no cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_readable_workbook(load, name, content, message):
    with raises_with_flags(message):
        load(name, content)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        (b'<c r="A1"', b'<c r="A1" s="9"', "there is no style 9"),
        (b'<c r="A1"', b'<c r="A1" s="-1"', "there is no style -1"),
        (b'<row r="1"', b'<row r="one"', "'one' is not a count"),
        (b"<sheetData>", b"<cols><col/></cols><sheetData>", "a col has no min"),
    ],
)
def test_what_is_damaged_in_a_workbook_is_named(load, old, new, problem):
    file = io.BytesIO()
    drawn().parent.save(file)
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name).replace(old, new) for name in archive.namelist()}
    with pytest.raises(tw.InputError, match=f"damaged or incomplete .{problem}"):
        load("a.xlsx", zipped(parts))


def test_a_wrong_sheet_is_named(read, load):
    with pytest.raises(tw.InputError, match=r"Unknown sheet 'Lvl 2'.*Level 2"):
        read(two_sheets(), sheet="Lvl 2")
    with pytest.raises(tw.InputError, match="Only a workbook or an LDtk project has sheets"):
        load("a.csv", "S,G", sheet="A")


def test_the_summary_is_one_line(read, caplog):
    sheet = changed(drawn(at=(4, 2), wall=BLACK), typed(A1="Homework"))
    sheet.row_dimensions[7].hidden = True
    with caplog.at_level(logging.INFO, "tilewright"):
        read(sheet)
    assert re.sub(".*xlsx: ", "", caplog.messages[0]) == (
        "read C5:I10 of sheet 'Sheet' with wall fill #000000; floor blank; start S at D6; "
        "goal G at F6; left out 'Homework' at A1; hidden cells count too: row 7"
    )


FIELD = ["S..#...", ".#.#.#.", ".#.#.#.", ".#...#G"]
KEY_ROW = ["#", "Wall", "S", "Start", "G", "Goal"]


@pytest.mark.parametrize(
    "surround",
    [
        lambda sheet: draw(sheet, [KEY_ROW], (5, 0), wall=BLACK),
        lambda sheet: draw(sheet, [KEY_ROW], (8, 0), wall=BLACK),
        lambda sheet: draw(
            sheet, zip(KEY_ROW[::2], KEY_ROW[1::2], strict=True), (1, 7), wall=BLACK
        ),
        typed(A1="Start", G6="Goal"),
    ],
)
def test_a_key_or_a_caption_is_not_solved_in_place_of_the_maze(read, surround):
    board = read(changed(drawn(FIELD, (1, 0), wall=BLACK), surround))
    assert tw.route(board, "S", "G", movement=FOUR_WAY).steps == 15
    assert board.markers.keys() == {"S", "G"}


def banded():
    sheet = drawn()
    return each_cell(sheet, "A3:G3", fill=solid("FFD9D9D9"))


def lattice():
    sheet = drawn([])
    for row, col in np.ndindex(3, 3):
        sheet.merge_cells(None, 2 * row + 1, 2 * col + 1, 2 * row + 2, 2 * col + 2)
    return sheet


@pytest.mark.parametrize(
    ("way", "message"),
    [
        (lambda: drawn(wall="B"), "--wall B"),
        (lambda: drawn(wall="+"), r"--wall \+"),
        (lambda: drawn(wall="R", floor="W"), "--wall R"),
        (banded, "#D9D9D9=floor"),
        (lambda: changed(drawn(wall=BLACK), typed(B3="x", B4="x")), "x=floor"),
        (lambda: each_cell(drawn(), "B2:B2", border=lines("thick")), "border:thick=floor"),
        (lambda: drawn(wall=None, floor=BLACK), "--wall blank"),
        (lambda: drawn(["S#....", "..#...", "...##G"], wall=YELLOW), "#FFFF00=floor"),
        (lambda: changed(drawn(), typed(E3="Start")), "'Start' at E3 may be a caption"),
        (lambda: drawn([[row] for row in MAZE]), "typed into one cell"),
        (lambda: drawn(G="Z"), "--legend Z=goal"),
        (lattice, "merged blocks of 2×2"),
    ],
)
def test_a_symbol_used_in_an_unusual_way_is_asked_about(read, way, message):
    with raises_with_flags(message):
        read(way())


def test_colored_walls_on_a_black_grid(read):
    sheet = each_cell(drawn(["SG", "..", ".."]), "A1:B3", border=lines())
    for address in ("A1", "A2"):
        red = openpyxl.styles.Side("thin", color="FFFF0000")
        black = openpyxl.styles.Side("thin")
        sheet[address].border = openpyxl.styles.Border(black, red, black, black)
    with raises_with_flags("--wall border:colored"):
        read(sheet)
    assert tw.route(read(sheet, wall="border:colored"), "S", "G").steps == 5


def test_the_users_own_symbols_for_the_ends(read, caplog):
    assert read(drawn(G="Finish")).markers["goal"] == ((1, 3),)
    assert read(drawn(S="A", G="Z"), start="A", goal="Z").cell("Z") == (1, 3)
    colored = drawn(S=solid("FF00FF00"), G=YELLOW, wall=BLACK)
    with caplog.at_level(logging.INFO, "tilewright"):
        board = read(colored, start="B2", goal="D2", wall="#123456")
    assert np.array_equal(board.masks("wall") != 0, WALLS)
    assert "no cell has '#123456'" in caplog.text


def test_walls_far_apart_in_one_field_all_count(read):
    sheet = changed(drawn([]), typed(A30="S", BH30="G", A66="q"))
    each_cell(each_cell(sheet, "T25:T65", fill=BLACK), "AN1:AN34", fill=BLACK)
    assert np.count_nonzero(read(sheet).masks("wall")) == 1 + 41 + 34
