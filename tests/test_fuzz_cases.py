"""One small case for each kind of input that once crashed a reader, or took it far too long.

The slow ones would take minutes if their fault came back. `python -m fuzz` looks for more.
"""

import base64
import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest
from PIL import Image

import tilewright as tw
from tests.support.workbooks import drawn
from tilewright.io.workbooks.reading import worksheet
from tilewright.io.workbooks.writing.ods import DECLARED

LONG = 200_000
SAVED = ".,.\n\n# Tilewright,1\n# range,A1:B1\n"


@pytest.fixture
def load(tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "tile.png")

    def write_and_load(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tw.load(tmp_path / name, **options)

    return write_and_load


def zip_members(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return file.getvalue()


def workbook(sheet, part="xl/styles.xml", old="", new=""):
    file = io.BytesIO()
    sheet.parent.save(file)
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    assert old in members[part]
    return zip_members(members | {part: members[part].replace(old, new)})


def spreadsheet(border="", rule="", text="S"):
    content = f"""<office:document-content {DECLARED}>
    <style:style style:name="a" style:family="table-cell">
    <style:table-cell-properties fo:background-color="#ffffff" fo:border="{border}"/></style:style>
    <table:table><table:table-row><table:table-cell table:style-name="a">
    <text:p>{text}</text:p></table:table-cell></table:table-row>
    <calcext:conditional-format calcext:target-range-address="a.C3">
    <calcext:condition calcext:apply-style-name="a" calcext:value="{rule}"/>
    </calcext:conditional-format></table:table></office:document-content>"""
    return zip_members({"content.xml": content})


def tiled(layers, tile=""):
    return f"""<map orientation="orthogonal" width="3" height="1" tilewidth="4" tileheight="4">
    <tileset firstgid="1"><tile id="0" {tile}><image source="tile.png"/></tile></tileset>
    {layers}</map>"""


def objects(items):
    return tiled(f'<objectgroup name="walls">{items}</objectgroup>')


REFUSED = {
    "half a character in a Tiled key": (
        "a.tmj",
        r'{"layers": [], "\ud800": 1}',
        "not valid Unicode",
    ),
    "half a character in a tabletop's key": ("a.uvtt", r'{"\ud800": 1}', "not valid Unicode"),
    "half a character in our key": (
        "a.json",
        r'{"format": "tilewright-map", "\ud800": 1}',
        "Unicode",
    ),
    "digits and then a letter": ("a.csv", "1," + "1" * (LONG // 2) + "x\n1,1\n", "Cannot tell"),
    "digits on a line of their own": ("a.txt", ". .\n" + "1" * (LONG // 2), "line 2 has 100000"),
    "spaces in a header": ("a.map", "usage=" + " " * LONG + "?", "nothing inside"),
    "a vast maze of short lines": (
        "a.txt",
        "{0}\n{1}|\n{0}".format("+" + "-+" * 5000, "|\n+\n" * 5000),
        "On line 2, the maze stops far short",
    ),
    "a deep recipe": ("a.csv", SAVED + "# recipe," + "[" * 5000, "'# recipe' in row 5"),
    "a deep paragraph": (
        "a.ods",
        spreadsheet(text="<text:span>" * 5000 + "S" + "</text:span>" * 5000),
        "nested too deeply",
    ),
    "a recipe with an unknown key": (
        "a.csv",
        SAVED
        + '# recipe,"{""generator"":""a"",""version"":1,""seed"":1,""options"":{},""sead"":2}"',
        "'# recipe' in row 5.*Unknown key 'sead'",
    ),
    "a corner of three numbers": (
        "a.csv",
        SAVED + '# room,a,%,to,"0,0 0,1,5 1,1 1,0"',
        "'# room' in row 5",
    ),
    "a recipe of the wrong types": (
        "a.csv",
        SAVED + '# recipe,"{""generator"":""a"",""version"":1,""seed"":1,""options"":3}"',
        "'# recipe' in row 5",
    ),
    "an infinite size": (
        "a.tmx",
        objects('<object width="inf"/>'),
        r"'walls': objects\[0\].width is 'inf'",
    ),
    "a far place": (
        "a.tmx",
        objects('<object name="a" x="1e308"/>'),
        r"'walls': objects\[0\].x is '1e308'",
    ),
    "a far layer": ("a.tmx", tiled('<imagelayer offsety="nan"/>'), r"layers\[0\].offsety is 'nan'"),
}


@pytest.mark.parametrize(("name", "content", "message"), REFUSED.values(), ids=REFUSED)
def test_it_is_refused(load, name, content, message):
    with pytest.raises(tw.InputError, match=message):
        load(name, content)


@pytest.mark.parametrize("name", ["a.twmap", "a.npz", "a.xlsx"])
def test_a_zip_method_that_unpacks_without_bound_is_refused(load, name):
    with pytest.raises(tw.InputError, match=r"'board\.json' is packed by zip method 14"):
        load(name, zip_members({"board.json": "{}"}, zipfile.ZIP_LZMA))


def test_a_workbook_that_is_nested_too_deeply_to_edit_is_refused(load, tmp_path):
    deep = "<a>" * 5000 + "</a>" * 5000 + "</styleSheet>"
    sheet = drawn(["####", "#SG#", "####"])
    board = load("a.xlsx", workbook(sheet, old="</styleSheet>", new=deep))
    with board.edit() as edit:
        edit.paint("open", (0, 1))
    with pytest.raises(tw.InputError, match="nested too deeply"):
        tw.save(board, tmp_path / "b.xlsx")


def test_long_texts_in_styles_are_passed_over(load):
    assert load("a.ods", spreadsheet(border="1" * LONG)).markers
    assert load("a.ods", spreadsheet(rule="between(" + "," * LONG)).markers
    formats = f'<numFmts><numFmt formatCode="{"[" * LONG}"/></numFmts><fonts'
    assert load("a.xlsx", workbook(drawn(), old="<fonts", new=formats)).markers


def test_a_sheet_number_too_long_to_convert_is_unknown(load):
    with pytest.raises(tw.InputError, match="Unknown sheet"):
        load("a.ods", spreadsheet(), sheet="9" * 5000)


def test_a_saved_range_far_from_the_cells_is_too_large(load):
    sheet = drawn()
    sheet.title = "Map"
    settings = sheet.parent.create_sheet("Tilewright")
    settings.append(["# Tilewright", 1, "Made by Tilewright."])
    settings.append(["# range", "XFD1048576"])
    with pytest.raises(tw.InputError, match="too large"):
        load("a.xlsx", workbook(sheet))


def test_piles_of_merged_blocks_are_refused(load, monkeypatch):
    monkeypatch.setattr(worksheet, "CELLS_ALWAYS_ALLOWED", 1000)
    sheet = drawn()
    sheet.merge_cells("A1:G6")
    content = workbook(
        sheet,
        "xl/worksheets/sheet1.xml",
        'Cell ref="',
        'Cell ref="' + "A1:G6 " * 200 + "Z999:Z1000 ",
    )
    with pytest.raises(tw.InputError, match="times over"):
        load("a.xlsx", content, range="A1:G6")


def test_layers_of_one_name_are_numbered(load):
    layer = '<layer name="{}" width="3" height="1"><data encoding="csv">0,0,0</data></layer>'
    board = load("a.tmx", tiled("".join(map(layer.format, ["a", "a (2)", "a", "a"]))))
    assert [name[-3:] for name in board.attribute_names][1:] == ["(2)", "(3)", "(4)"]


def test_a_line_from_afar_is_followed_only_over_the_map(load):
    line = '<object x="6"><polyline points="{}"/></object>'.format("0,-60000 0,60000 " * 200)
    assert (load("a.tmx", objects(line)).masks("wall") != 0).tolist() == [[False, True, False]]


def test_a_route_is_added_past_a_long_comment(load, tmp_path):
    board = load("a.tmx", tiled(f"<!--{'<image ' * 30_000}-->"))
    (tmp_path / "other").mkdir()
    tw.save(board, tmp_path / "other" / "b.tmx", tw.route(board, (0, 0), (0, 2)))
    saved = (tmp_path / "other" / "b.tmx").read_text()
    assert saved.count("<image ") == 30_000 + 1
    assert '<polyline points="0,0 4,0 8,0"/>' in saved


def test_an_attachment_that_wrongly_claims_to_be_our_map_is_written_back(load, tmp_path):
    board = load("a.tmx", tiled(""))
    board.attachments["tiled"] = replace(board.attachments["tiled"], facts={"is_own": True})
    with board.edit() as edit:
        edit.paint("wall", (0, 0))
    tw.save(board, tmp_path / "b.tmx")
    assert tw.load(tmp_path / "b.tmx") == board


@pytest.mark.parametrize("extension", ["tmx", "uvtt", "xlsx", "ods", "csv", "txt"])
def test_the_document_of_a_map_of_another_size_gives_no_wrong_file(tmp_path, extension):
    first, second = (tmp_path / f"{name}.{extension}" for name in "ab")
    tw.save(tw.Board.from_costs([[0, 1, 1], [1, 1, 0]]), first, scale=0.25)
    board = tw.Board.from_costs([[0, 1, 1, 1, 0], [1, 1, 0, 1, 1]])
    board.attachments = tw.load(first).attachments
    if extension in ("tmx", "uvtt"):
        with pytest.raises(tw.InputError, match="cannot be written back"):
            tw.save(board, second)
    else:
        tw.save(board, second)
        assert tw.load(second) == board


def test_a_route_is_drawn_on_a_tabletop_map_of_less_than_a_pixel(load, tmp_path):
    resolution = {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 2, "y": 0.01}}
    image = base64.b64encode((tmp_path / "tile.png").read_bytes()).decode()
    board = load("a.uvtt", json.dumps({"resolution": resolution, "image": image}))
    tw.save(board, tmp_path / "b.uvtt", tw.route(board, (0, 0), (0, 1)))
    assert tw.load(tmp_path / "b.uvtt") == board


def test_a_route_needs_a_free_id(load, tmp_path):
    board = load("a.tmx", objects(f'<object id="{"9" * 4300}" x="-9"/>'))
    with pytest.raises(tw.InputError, match="object ids run past"):
        tw.save(board, tmp_path / "b.tmx", tw.route(board, (0, 0), (0, 2)))


def test_a_tile_is_cut_from_within_its_picture(load):
    layer = '<layer width="3" height="1"><data encoding="csv">1,1,1</data></layer>'
    board = load("a.tmx", tiled(layer, 'x="-99999" y="-99999" width="999999" height="999999"'))
    assert tw.render(board, style="tiles").convert("RGB").getcolors() == [(12 * 4, (0, 0, 0))]


def test_a_thin_object_is_measured_as_it_is_turned(load):
    board = load("a.tmx", objects('<object gid="1" width="999999" height="1" rotation="45"/>'))
    with pytest.raises(tw.InputError, match="999,999 × 1 pixels is too large"):
        tw.render(board, style="tiles")


def test_objects_have_a_limit_together(load):
    board = load("a.tmx", objects('<object gid="1" width="8000" height="8000"/>' * 5))
    with pytest.raises(tw.InputError, match="268,435,456 pixels in all"):
        tw.render(board, style="tiles")


def test_a_tabletop_map_of_next_to_no_width_has_no_picture(load, tmp_path):
    resolution = {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 1e-320, "y": 1}}
    image = base64.b64encode((tmp_path / "tile.png").read_bytes()).decode()
    board = load("a.uvtt", json.dumps({"resolution": resolution, "image": image}))
    with pytest.raises(tw.InputError, match="map_size"):
        tw.render(board, style="tiles")


@pytest.mark.parametrize(
    "extension", ["twmap", "json", "npz", "tmx", "tmj", "uvtt", "xlsx", "ods", "csv"]
)
@pytest.mark.parametrize("bug", [TypeError, KeyError, AttributeError, ValueError, RuntimeError])
def test_our_own_bug_is_not_reported_as_a_damaged_file(tmp_path, monkeypatch, extension, bug):
    path = tmp_path / f"a.{extension}"
    tw.save(tw.Board(tw.Grid(1, 2)), path, scale=0.25)

    def fail(board):
        raise bug("our own")

    monkeypatch.setattr(tw.Board, "edit", fail)
    with pytest.raises(bug, match="our own") as raised:
        tw.load(path)
    assert not isinstance(raised.value, tw.InputError)


def test_reading_a_map_imports_no_drawing(tmp_path):
    paths = [tmp_path / f"a.{extension}" for extension in ("twmap", "tmx", "uvtt")]
    for path in paths:
        tw.save(tw.Board(tw.Grid(1, 2)), path, scale=0.25)
    script = """import sys, tilewright
for path in sys.argv[1:]: tilewright.load(path)
print([name for name in sys.modules if name.startswith("tilewright.drawing")])"""
    assert subprocess.check_output([sys.executable, "-c", script, *paths], text=True) == "[]\n"
