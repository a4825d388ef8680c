"""A user's workbook is loaded, edited and saved, and keeps all that the edit did not change."""

import io
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
import xlsxwriter
from openpyxl.comments import Comment
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Border, Font, PatternFill, Side

import tilewright as tw
from tests.support.maps import board_from
from tests.support.workbooks import (
    BLACK,
    BLUE,
    EVERY_SHEET_AS_CSV,
    MAZE,
    YELLOW,
    convert,
    dig_and_build,
    draw,
    drawn,
    lines,
    rows_of,
)
from tilewright.cli import main
from tilewright.io.workbooks.writing.ods import DECLARED, EMPTY_PARTS


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_parts(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def saved(sheet, path):
    sheet.parent.save(path)
    return path


def save_and_check(board, path, *results, **options):
    tw.save(board, path, *results)
    twin = tw.load(path, **options)
    assert twin == board
    assert dict(twin.markers) == dict(board.markers)
    return twin


@pytest.fixture
def homework(tmp_path):
    """A maze at B3 under a title, with a comment, and a sheet with a formula and a chart."""
    with xlsxwriter.Workbook(tmp_path / "maze.xlsx") as book:
        sheet, black = book.add_worksheet("Maze"), book.add_format({"bg_color": "black"})
        sheet.write("B1", "Homework for Monday")
        for row, line in enumerate(MAZE, start=2):
            for col, symbol in enumerate(line, start=1):
                sheet.write(row, col, symbol.strip("#."), black if symbol == "#" else None)
        sheet.write_comment("D4", "Dig here")
        notes = book.add_worksheet("Notes")
        notes.write_formula("A1", "=COUNTA(Maze!B3:H5)+40", None, 42)
        notes.write_formula("B1", "=COUNTA(Maze!B1)+6", None, 7)
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Notes!A1:A1"})
        notes.insert_chart("D4", chart)
    return tmp_path / "maze.xlsx"


def test_an_unedited_workbook_is_the_same_bytes(tmp_path, homework):
    board = tw.load(homework)
    with board.edit() as edit:
        edit.paint("wall", (4, 3))
    board.undo(edit.patch)
    tw.save(board, tmp_path / "copy.xlsx")
    assert (tmp_path / "copy.xlsx").read_bytes() == homework.read_bytes()


def test_an_edit_changes_only_its_cells(homework):
    before = parts_of(homework)
    save_and_check(dig_and_build(tw.load(homework)), homework)
    after = parts_of(homework)
    assert after.keys() == before.keys()
    altered = {name for name in before if before[name] != after[name]}
    assert "xl/worksheets/sheet1.xml" in altered
    assert not [name for name in altered if "chart" in name or "omm" in name]
    book = openpyxl.load_workbook(homework, data_only=True)
    sheet = book["Maze"]
    assert (book.sheetnames, book["Notes"]["B1"].value) == (["Maze", "Notes"], 7)
    # The formula in A1 counts the maze's cells, so it loses its cached value.
    assert book["Notes"]["A1"].value is None
    assert openpyxl.load_workbook(homework)["Notes"]["A1"].value == "=COUNTA(Maze!B3:H5)+40"
    assert (sheet["D4"].comment.text, sheet["D4"].fill.patternType) == ("Dig here", None)
    assert (sheet["E7"].value, sheet["E7"].fill.fgColor.rgb) == (None, "FF000000")
    assert (sheet["E4"].value, sheet["G5"].value) == (None, "G")


def workbook_with_formulas(path, formulas):
    """MAZE at A1 of 'My maze'. The formulas go down a sheet Sums, with the cached value 7."""
    with xlsxwriter.Workbook(path) as book:
        sheet, sums = book.add_worksheet("My maze"), book.add_worksheet("Sums")
        for row, line in enumerate(MAZE):
            sheet.write_row(row, 0, [symbol.strip(".") for symbol in line])
        book.define_name("walls", "='My maze'!$A$1:$G$6")
        for row, formula in enumerate(formulas):
            sums.write_formula(row, 0, formula, None, 7)
    return path


def cached_values_after_building_at_d5(path):
    board = tw.load(path, sheet="My maze")
    with board.edit() as edit:
        edit.paint("wall", "D5")
    save_and_check(board, path, sheet="My maze")
    assert all(cell.value.startswith("=") for cell in openpyxl.load_workbook(path)["Sums"]["A"])
    return [cell.value for cell in openpyxl.load_workbook(path, data_only=True)["Sums"]["A"]]


def test_only_formulas_that_may_read_an_edited_cell_lose_their_cached_values(tmp_path):
    stale = ["='My maze'!$D$5", "=A1+1", "=A2*2", "=COUNTA('My maze'!C:D)", "=SUM('My maze'!5:5)"]
    stale += ["=COUNTA(walls)", '=INDIRECT("A"&1)']
    fresh = ["='My maze'!D4", "=D5", '="D5"&TRUE', "=LOG10(1E5)", "=COUNTA('My maze'!A1:C6)+A8"]
    path = workbook_with_formulas(tmp_path / "a.xlsx", stale + fresh)
    assert cached_values_after_building_at_d5(path) == [None] * len(stale) + [7] * len(fresh)


def test_sheets_whose_formulas_read_no_edited_cell_keep_their_bytes(tmp_path):
    path, sums = workbook_with_formulas(tmp_path / "a.xlsx", ["=1"]), "xl/worksheets/sheet2.xml"
    before = parts_of(path)[sums]
    assert cached_values_after_building_at_d5(path) == [7]
    assert parts_of(path)[sums] == before


def test_a_shared_formula_reads_other_cells_in_each_place(tmp_path):
    parts = parts_of(workbook_with_formulas(tmp_path / "a.xlsx", ["='My maze'!D4", "=1", "=1"]))
    sums = parts["xl/worksheets/sheet2.xml"].replace(b"<f>1</f>", b'<f t="shared" si="0"/>')
    parts["xl/worksheets/sheet2.xml"] = sums.replace(b"<f>", b'<f t="shared" ref="A1:A3" si="0">')
    path = write_parts(tmp_path / "a.xlsx", parts)
    assert cached_values_after_building_at_d5(path) == [7, None, 7]


def test_an_edit_that_a_formula_of_the_map_depends_on_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for row, line in enumerate(MAZE):
            sheet.write_row(row, 0, [symbol.strip(".") for symbol in line])
        sheet.write_formula("C3", "=C2", None, "#")
    with pytest.raises(tw.InputError, match="formula in C3 may depend on the edit"):
        tw.save(dig_and_build(tw.load(tmp_path / "a.xlsx")), tmp_path / "b.xlsx")


def test_the_workbook_survives_a_twmap(tmp_path, homework):
    tw.save(dig_and_build(tw.load(homework)), tmp_path / "a.twmap")
    board = tw.load(tmp_path / "a.twmap")
    assert "the sheet 'Notes'" in board.attachments["xlsx"].extras
    save_and_check(board, tmp_path / "again.xlsx")
    assert openpyxl.load_workbook(tmp_path / "again.xlsx").sheetnames == ["Maze", "Notes"]


def test_damaged_options_of_an_attachment_are_named(tmp_path, homework):
    board = tw.load(homework)
    board.attachments["xlsx"] = replace(board.attachments["xlsx"], facts={"options": {"x": 1}})
    with pytest.raises(tw.InputError, match=r"options stored with maze\.xlsx are damaged"):
        tw.save(board, tmp_path / "a.xlsx")


def test_a_wall_on_a_cost_is_drawn_as_a_wall_and_the_cost_lasts_as_long(tmp_path):
    path = saved(drawn(["S35", "3#G"], wall="x", **{"3": 3, "5": 5}), tmp_path / "a.xlsx")
    board = tw.load(path)
    with board.edit() as edit:
        edit.paint("wall", (0, 2))
    save_and_check(board, path)
    book = openpyxl.load_workbook(path)
    assert book["Sheet"]["C1"].value == "x"
    book["Sheet"]["C1"] = 8
    book.save(path)
    assert tw.load(path).attribute("entry_cost")[0, 2] == 8


def test_gathering_over_the_input_keeps_its_sheets(tmp_path):
    sheet = drawn(["#####", "#U.R#", "#.B.#", "#####"], R="Res")
    sheet.parent.create_sheet("Notes")["A1"] = "Remember the milk"
    path = saved(sheet, tmp_path / "o.xlsx")
    before = path.read_bytes()
    assert main(["gather", str(path), "-o", str(path), "--force"]) == 0
    assert path.read_bytes() == before


def conditional_maze():
    sheet = drawn(wall=1, floor=0)
    rule = CellIsRule("equal", ["1"], fill=PatternFill(bgColor="FF000000"))
    sheet.conditional_formatting.add("A1:G6", rule)
    return sheet


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (lambda: drawn(wall="x"), {}),
        (lambda: drawn(wall="M", floor="."), {"wall": "M"}),
        (lambda: drawn(wall=BLUE), {}),
        (lambda: drawn(wall=(1, BLACK), floor=0), {}),
        (lambda: drawn(wall=BLACK, floor=YELLOW, S=("S", YELLOW), G=("G", YELLOW)), {}),
        (lambda: drawn(wall=True, floor=False), {"wall": 1}),
        (conditional_maze, {}),
    ],
)
def test_changed_cells_are_drawn_as_the_user_draws(tmp_path, make, options):
    path = saved(make(), tmp_path / "a.xlsx")
    save_and_check(dig_and_build(tw.load(path, **options)), path, **options)
    sheet = openpyxl.load_workbook(path).active

    def look(address):
        return repr(sheet[address].value), sheet[address].fill.fgColor

    assert look("D5") == look("A1")
    assert look("C2") == look("D2") == look("B3")


def test_a_changed_cell_keeps_its_other_formatting(tmp_path):
    sheet = drawn(wall=BLACK)
    sheet["D5"].font, sheet["D5"].number_format = Font(i=True), "0.00%"
    sheet["D5"].comment, sheet["F3"].fill = Comment("A trap?", "Ann"), YELLOW
    path, options = saved(sheet, tmp_path / "a.xlsx"), {"legend": "#FFFF00=floor"}
    save_and_check(dig_and_build(tw.load(path, **options)), path, **options)
    sheet = openpyxl.load_workbook(path).active
    wall, goal = sheet["D5"], sheet["F3"]
    assert (wall.font.i, wall.number_format, wall.comment.text) == (True, "0.00%", "A trap?")
    assert (goal.value, goal.fill.fgColor.rgb) == ("G", "FFFFFF00")


def bordered_maze():
    """Thick red walls on a thin grid at B2:D3. The north wall belongs to the cells above."""
    sheet = drawn(["SG.", "..."], at=(1, 1))
    walls = {"B2": "lr", "C2": "lb", "D2": "r", "B3": "lb", "C3": "b", "D3": "rb"}
    for address, sides in walls.items():
        sheet[address].border = Border(
            **{
                side: Side("thick", "FFC00000") if side[0] in sides else Side("thin")
                for side in ("left", "right", "top", "bottom")
            }
        )
    for address in ("B1", "C1", "D1"):
        sheet[address].border = lines("thick", ["bottom"], "FFC00000")
    return sheet


def move_a_thin_wall(board):
    masks, mask = board.masks("fence").copy(), board.grid.mask
    for cell, side in (((0, 0), "E"), ((0, 1), "W"), ((0, 2), "S"), ((1, 2), "N"), ((0, 2), "N")):
        masks[cell] ^= mask(side)
    with board.edit() as edit:
        edit.set_masks("fence", masks)
    return board


def test_walls_between_cells_are_drawn_with_the_users_borders(tmp_path):
    path = saved(bordered_maze(), tmp_path / "a.xlsx")
    save_and_check(move_a_thin_wall(tw.load(path)), path)
    sheet = openpyxl.load_workbook(path).active
    built = sheet["D2"].border.bottom
    assert (built.style, built.color.rgb) == ("thick", "FFC00000")
    assert (sheet["B2"].border.right.style, sheet["B2"].border.left.style) == ("thin", "thick")
    assert [cell.value for row in sheet["B2:D3"] for cell in row if cell.value] == ["S", "G"]


def add_what_cells_cannot_hold(board):
    with board.edit() as edit:
        edit.paint(tw.Terrain("ice", cost=2), (4, 2))
        edit.set_attribute("note", (1, 1), "=start here")
        edit.mark("coin", [(4, 4), (2, 1)])
        edit.erase("wall", np.indices(board.shape)[0] == 0)
    return board


def test_what_cells_cannot_hold_goes_into_a_sheet_of_settings(homework):
    twin = save_and_check(add_what_cells_cannot_hold(tw.load(homework)), homework)
    with twin.edit() as edit:
        edit.clear_attribute("note", (1, 1))
        edit.paint("wall", (0, 0))
    save_and_check(twin, homework)
    book = openpyxl.load_workbook(homework)
    assert book.sheetnames == ["Maze", "Notes", "Tilewright"]
    assert book["Maze"]["B3"].fill.fgColor.rgb == "FF000000"
    book["Maze"]["J4"] = "A further note"
    book.save(homework)
    assert tw.load(homework) == twin
    book["Maze"].insert_rows(2)
    book.save(homework)
    with pytest.raises(tw.InputError, match="saved as B3:H8, but more is drawn"):
        tw.load(homework)


def test_each_map_of_a_workbook_has_its_own_settings(tmp_path):
    first = drawn()
    draw(first.parent.create_sheet("Second"), wall="x")
    path, boards = saved(first, tmp_path / "a.xlsx"), {}
    for name in ("Sheet", "Second"):
        boards[name] = board = tw.load(path, sheet=name)
        with board.edit() as edit:
            edit.set_attribute("name", (1, 1), name)
        tw.save(board, path)
    assert {name: tw.load(path, sheet=name) for name in boards} == boards
    with pytest.raises(tw.InputError, match="2 sheets could hold the map"):
        tw.load(path)


def test_the_blank_cells_beside_a_gate_stay_blank_and_stay_wall(tmp_path):
    sheet = drawn([" S     ", "#.#####", *MAZE[2:4], "#....G#", MAZE[5]], **{" ": None})
    path = saved(sheet, tmp_path / "a.xlsx")
    board = tw.load(path)
    assert board.masks("wall")[0, 3]
    with board.edit() as edit:
        edit.set_attribute("name", (0, 1), "Gate")
    save_and_check(board, path)
    assert openpyxl.load_workbook(path)["Sheet"]["D1"].value is None


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda sheet: sheet.write_formula("D5", '=""', None, " "), "formula in D5"),
        (lambda sheet: sheet.write_array_formula("C5:D5", '{="."}', None, "."), "formula in D5"),
        (lambda sheet: sheet.merge_range("C5:D5", "."), "D5 .* merged cells C5:D5"),
    ],
)
def test_what_would_be_destroyed_is_refused_before_the_write(tmp_path, spoil, message):
    path = tmp_path / "a.xlsx"
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for row, line in enumerate(MAZE):
            sheet.write_row(row, 0, line)
        spoil(sheet)
    before, board = path.read_bytes(), dig_and_build(tw.load(path, legend="0=floor"))
    with pytest.raises(tw.InputError, match=message):
        tw.save(board, path)
    assert path.read_bytes() == before


def test_part_of_a_saved_map_cannot_replace_the_settings_of_the_whole(tmp_path):
    path = tmp_path / "a.xlsx"
    tw.save(add_what_cells_cannot_hold(board_from("/".join(MAZE))), path)
    part = tw.load(path, range="A1:C3")
    with part.edit() as edit:
        edit.set_attribute("name", (0, 0), "Corner")
    with pytest.raises(tw.InputError, match="only a part of the map"):
        tw.save(part, path)


def solve(path):
    board = tw.load(path)
    tw.save(board, path, tw.route(board, "S", "G"))
    return openpyxl.load_workbook(path)


def test_results_replace_our_earlier_ones_until_the_user_has_touched_the_file(tmp_path):
    path = saved(drawn(wall=BLACK), tmp_path / "a.xlsx")
    solve(path)
    tw.save(dig_and_build(tw.load(path)), path)
    book = solve(path)
    assert book.sheetnames == ["Sheet", "Route", "Steps"]
    assert book["Route"]["F3"].value == 4
    size = len(parts_of(path)["xl/styles.xml"])
    solve(path)
    assert len(parts_of(path)["xl/styles.xml"]) == size
    book["Steps"]["J1"] = "My remark"
    book.save(path)
    book = solve(path)
    assert book.sheetnames == ["Sheet", "Route", "Steps", "Route 2", "Steps 2"]
    assert book["Steps"]["J1"].value == "My remark"


@pytest.mark.parametrize("extension", ["xlsx", "ods"])
def test_a_workbook_that_is_purely_ours_has_no_extras(tmp_path, extension):
    path, board = tmp_path / f"a.{extension}", board_from("/".join(MAZE), S="S", G="G")
    tw.save(board, path, tw.route(board, "S", "G"))
    twin = dig_and_build(tw.load(path))
    twin = save_and_check(twin, path, tw.route(twin, "S", "G"))
    twin = save_and_check(add_what_cells_cannot_hold(twin), path, tw.route(twin, "S", "G"))
    assert twin.attachments[extension].extras == ""
    assert b"Route 2" not in b"".join(parts_of(path).values())


def test_macros_stay_in_an_xlsm_and_are_named_as_lost_in_an_xlsx(tmp_path, caplog):
    macros, path = io.BytesIO(b"\xd0\xcf\x11\xe0 a project"), tmp_path / "a.xlsm"
    with xlsxwriter.Workbook(path) as book:
        book.add_vba_project(macros, is_stream=True)
        sheet = book.add_worksheet()
        for row, line in enumerate(MAZE):
            sheet.write_row(row, 0, line)
    board = dig_and_build(tw.load(path))
    save_and_check(board, path, tw.route(board, "S", "G"))
    assert parts_of(path)["xl/vbaProject.bin"].endswith(b"a project")
    assert b"macroEnabled" in parts_of(path)["[Content_Types].xml"]
    save_and_check(board, tmp_path / "plain.xlsx")
    plain = parts_of(tmp_path / "plain.xlsx")
    assert "xl/vbaProject.bin" not in plain
    assert b"macroEnabled" not in plain["[Content_Types].xml"]
    assert "leaves out the macros" in caplog.text


def test_a_live_sheet_switches_manual_calculation_off(tmp_path):
    sheet = drawn()
    sheet.parent.calculation.calcMode = "manual"
    board = tw.load(saved(sheet, tmp_path / "a.xlsx"))
    tw.save(board, tmp_path / "live.xlsx", tw.wave(board, "S", "G"), live=True)
    assert openpyxl.load_workbook(tmp_path / "live.xlsx").calculation.calcMode == "auto"


def test_a_strict_workbook_gets_strict_styles(tmp_path):
    parts = parts_of(saved(bordered_maze(), tmp_path / "a.xlsx"))
    strict = {
        b"schemas.openxmlformats.org/spreadsheetml/2006": b"purl.oclc.org/ooxml/spreadsheetml",
        b"schemas.openxmlformats.org/officeDocument/2006": b"purl.oclc.org/ooxml/officeDocument",
        **{b"<left": b"<start", b"</left": b"</start", b"<right": b"<end", b"</right": b"</end"},
    }
    for old, new in strict.items():
        parts = {name: content.replace(old, new) for name, content in parts.items()}
    path = write_parts(tmp_path / "strict.xlsx", parts)
    board = move_a_thin_wall(tw.load(path))
    save_and_check(board, path, tw.route(board, "S", "G"))
    styles = parts_of(path)["xl/styles.xml"]
    assert styles.count(b"<start") > parts["xl/styles.xml"].count(b"<start")
    assert b"<left" not in styles
    assert b"<right" not in styles


def ods_cell(text="", style="", repeat=1, more=""):
    value = f' office:value-type="string">{more}<text:p>{text}</text:p>' if text else f">{more}"
    style = style and f' table:style-name="{style}"'
    repeated = f'table:number-columns-repeated="{repeat}"'
    return f"<table:table-cell {repeated}{style}{value}</table:table-cell>"


def test_an_ods_formula_that_reads_an_edited_cell_loses_its_cached_value(tmp_path):
    rows = ["".join(ods_cell(symbol.strip(".")) for symbol in line) for line in MAZE]
    sums = [
        f'<table:table-cell table:formula="of:=COUNTA([{cells}])" office:value-type="float" '
        f'office:value="{value}"><text:p>{value}</text:p></table:table-cell>'
        for cells, value in (("$Maze.A5:.G5", 71), ("$Maze.$A$1:.G1", 72), (".A1", 73))
    ]
    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{row}</table:table-row>" for row in lines)
        + "</table:table>"
        for name, lines in (("Maze", rows), ("Sums", sums))
    )
    content = EMPTY_PARTS["content.xml"].replace("</office:spr", f"{tables}</office:spr")
    path = write_parts(tmp_path / "a.ods", EMPTY_PARTS | {"content.xml": content})
    save_and_check(dig_and_build(tw.load(path)), path)
    saved_content = parts_of(path)["content.xml"].decode()
    assert saved_content.count("table:formula") == 3
    assert [value for value in (71, 72, 73) if f">{value}<" in saved_content] == [72]


def test_an_ods_is_split_where_its_repeated_rows_and_cells_change(tmp_path):
    wall, comment = (
        ods_cell(style="dark"),
        "<office:annotation><text:p>Hi</text:p></office:annotation>",
    )
    rows = [
        (1, ods_cell(style="dark", repeat=6)),
        (1, wall + ods_cell("S", more=comment) + ods_cell(repeat=2) + ods_cell("G") + wall),
        (3, wall + ods_cell(repeat=4) + wall),
        (1, ods_cell(style="dark", repeat=6)),
    ]
    notes = f'<table:table table:name="Notes"><table:table-row>{ods_cell("Call Ann")}'
    content = (
        f"<office:document-content {DECLARED}><office:automatic-styles>"
        '<style:style style:name="dark" style:family="table-cell">'
        '<style:table-cell-properties fo:background-color="#000000"/></style:style>'
        '</office:automatic-styles><office:body><office:spreadsheet><table:table table:name="Maze">'
        '<table:table-column table:number-columns-repeated="6"/>'
        + "".join(
            f'<table:table-row table:number-rows-repeated="{count}">{cells}</table:table-row>'
            for count, cells in rows
        )
        + f"</table:table>{notes}</table:table-row></table:table>"
        "</office:spreadsheet></office:body></office:document-content>"
    )
    path = write_parts(tmp_path / "a.ods", EMPTY_PARTS | {"content.xml": content})
    board = tw.load(path)
    with board.edit() as edit:
        edit.paint("wall", (3, 2))
        edit.erase("wall", (5, 2))
        edit.move("S", (4, 4))
    save_and_check(board, path)
    after = parts_of(path)["content.xml"].decode()
    assert comment in after
    assert notes in after
    assert "Tilewright" not in after


def width(parts):
    repeats = ([int(n) for key, n in part.items() if "columns-repeated" in key] for part in parts)
    return sum(max(counts, default=1) for counts in repeats)


def test_every_cell_of_an_ods_lies_in_a_declared_column(tmp_path):
    path, board = tmp_path / "a.ods", board_from("S......./.......G", "odd-r")
    for row in (0, 1):
        with board.edit() as edit:
            edit.set_attribute("height", [(row, col) for col in range(4 + 4 * row)], 7)
        board = save_and_check(board, path, tw.route(board, "start", "goal"))
        for table in ElementTree.fromstring(parts_of(path)["content.xml"]).findall(".//{*}table"):
            declared = width(table.findall("{*}table-column"))
            assert max(map(width, table.findall("{*}table-row"))) <= declared


@pytest.mark.long
def test_libreoffice_agrees_with_edited_workbooks(tmp_path, office, homework):
    bordered = saved(bordered_maze(), tmp_path / "bordered.xlsx")
    convert(office, [homework, bordered], "ods", tmp_path / "ods")
    boards = {}
    for path in (homework, bordered, *(tmp_path / "ods").glob("*.ods")):
        board = tw.load(path)
        if path.stem == "maze":
            with add_what_cells_cannot_hold(dig_and_build(board)).edit() as edit:
                edit.mark("B", (1, 4))
        else:
            move_a_thin_wall(board)
        copy = tmp_path / f"{path.stem}-{path.suffix[1:]}{path.suffix}"
        boards[copy] = save_and_check(board, copy, tw.route(board, "S", "G"))
    convert(office, list(boards), "xlsx", tmp_path / "again")
    for path, board in boards.items():
        assert tw.load(tmp_path / "again" / f"{path.stem}.xlsx") == board
    convert(office, list(boards), EVERY_SHEET_AS_CSV, tmp_path)
    # The formula counts the markers in the first three rows.
    for kind in ("ods", "xlsx"):
        assert rows_of(tmp_path / f"maze-{kind}-Notes.csv") == [["44", "7"]]
    assert openpyxl.load_workbook(tmp_path / "maze-xlsx.xlsx").calculation.fullCalcOnLoad


@pytest.mark.parametrize(
    ("name", "options"),
    [("gba-maze.xlsx", {"sheet": "Sheet2"}), ("small-maze.ods", {"wall": "M"})],
)
def test_real_workbooks_take_random_edits(tmp_path, corpus, name, options):
    path, random = tmp_path / name, np.random.default_rng(1)
    path.write_bytes((corpus / "drawn" / name).read_bytes())
    board = tw.load(path, **options)
    for _ in range(3):
        with board.edit() as edit:
            edit.paint("wall", random.random(board.shape) < 0.1)
            edit.erase("wall", random.random(board.shape) < 0.1)
            edit.mark("U", tuple(random.integers(board.shape)))
        board = save_and_check(board, path, **options)


def test_a_sheet_that_reads_but_cannot_be_edited_is_named_as_damaged(tmp_path):
    parts = parts_of(saved(drawn(), tmp_path / "a.xlsx"))
    parts = {name: content.replace(b"sheetData", b"data") for name, content in parts.items()}
    path = write_parts(tmp_path / "a.xlsx", parts)
    with pytest.raises(tw.InputError, match="came from is damaged"):
        tw.save(dig_and_build(tw.load(path)), path)
