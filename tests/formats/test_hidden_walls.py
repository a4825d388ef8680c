"""Mazes that could be mistaken for open ground, or be walked around."""

import io
from pathlib import Path

import numpy as np
import pytest
import xlsxwriter
from openpyxl.formatting.rule import CellIsRule, ColorScaleRule
from openpyxl.styles import Font, PatternFill
from PIL import Image

import tilewright as tw
from tests.support.refusals import raises_with_flags
from tests.support.workbooks import MAZE, convert, drawn

CASES = Path(__file__).with_name("samples")
IS_WALL = np.array([list(row) for row in MAZE]) == "#"
FOUR_WAY = tw.Movement(diagonals="never")


def walls_of(path, **options):
    return (tw.load(path, **options).masks("wall") != 0).tolist()


def test_an_empty_text_is_not_zero():
    assert np.count_nonzero(walls_of(CASES / "zero-is-black.xlsx")) == 22


def test_a_rule_tells_a_text_from_the_number_that_it_spells(tmp_path):
    sheet = drawn(wall="7", floor=7)
    rule = CellIsRule("equal", ['"7"'], fill=PatternFill(bgColor="FF000000"))
    sheet.conditional_formatting.add("A1:G6", rule)
    sheet.parent.save(tmp_path / "a.xlsx")
    assert walls_of(tmp_path / "a.xlsx") == IS_WALL.tolist()


def maze_of_font_colors(path, symbol):
    sheet = drawn(wall=symbol, floor=symbol)
    for row, col in np.argwhere(IS_WALL) + 1:
        sheet.cell(row, col).font = Font(color="FFFF0000")
    sheet.parent.save(path)
    return path


@pytest.mark.parametrize("symbol", [".", "■", 1])
def test_walls_that_are_only_a_font_color(tmp_path, symbol):
    path = maze_of_font_colors(tmp_path / "a.xlsx", symbol)
    with raises_with_flags(r"the font color #FF0000 .*--wall 'font:#FF0000'"):
        tw.load(path)
    assert walls_of(path, wall="font:#FF0000") == IS_WALL.tolist()
    board = tw.load(path, wall="font:#FF0000")
    with board.edit() as edit:
        edit.erase("wall", [(0, col) for col in range(7)])
        edit.paint("wall", (4, 3))
    tw.save(board, path)
    assert tw.load(path, wall="font:#FF0000") == board


def scaled(path, rows):
    sheet = drawn(rows, wall=9, floor=2, **{"5": 5})
    rule = ColorScaleRule("min", None, "FFFFFFFF", end_type="max", end_color="FF000000")
    sheet.conditional_formatting.add("A1:G6", rule)
    sheet.parent.save(path)
    return path


def test_a_color_scale_draws_walls_over_two_numbers_and_shades_more(tmp_path):
    assert walls_of(scaled(tmp_path / "a.xlsx", ["S#.", ".#G", "..."]))[0] == [False, True, False]
    assert not np.any(walls_of(scaled(tmp_path / "a.xlsx", ["S#5", ".#G", "..."])))


def png(is_wall):
    file = io.BytesIO()
    Image.fromarray(~is_wall).save(file, "PNG")
    return file.getvalue()


def field_with_picture(path, address):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "S")
        sheet.write("F6", "G")
        sheet.insert_image(address, "maze.png", {"image_data": io.BytesIO(png(IS_WALL))})
    return path


def test_a_shape_over_open_ground_is_asked_about(tmp_path):
    path = field_with_picture(tmp_path / "a.xlsx", "C3")
    with raises_with_flags(r"lie over A1:F6.*--legend shapes=floor"):
        tw.load(path)
    assert tw.load(path, legend="shapes=floor") == tw.load(field_with_picture(path, "M20"))


@pytest.mark.long
def test_the_same_as_libreoffice_saves_them(tmp_path, office):
    paths = [
        CASES / "zero-is-black.xlsx",
        scaled(tmp_path / "scale.xlsx", ["S#.", ".#G", "..."]),
    ]
    fonts = maze_of_font_colors(tmp_path / "fonts.xlsx", ".")
    shape = field_with_picture(tmp_path / "shape.xlsx", "C3")
    convert(office, [*paths, fonts, shape], "ods", tmp_path)
    assert walls_of(tmp_path / "fonts.ods", wall="font:#FF0000") == IS_WALL.tolist()
    for path in paths:
        assert walls_of(tmp_path / f"{path.stem}.ods") == walls_of(path)
    with pytest.raises(tw.InputError, match="Shapes or pictures"):
        tw.load(tmp_path / "shape.ods")


# Its gates are near each other on the outside, and far apart within.
GATED = ["#.###.#", "#.#...#", "#.#.###", "#.#...#", "#.###.#", "#.....#", "#######"]


@pytest.mark.parametrize("movement", [FOUR_WAY, "standard", "king"])
@pytest.mark.parametrize("margin", [1, 2, 25, ((3, 0), (0, 9))])
@pytest.mark.parametrize("scale", [1, 4])
def test_a_route_goes_through_a_pictured_maze_and_not_around(load, margin, scale, movement):
    is_wall = np.kron(np.array([list(row) for row in GATED]) == "#", np.ones((scale, scale), bool))
    padded = np.pad(is_wall, margin)
    top, left = np.argwhere(padded)[0]
    gates = (0, scale), (0, 5 * scale)
    through = tw.route(load("bare.png", png(is_wall)), *gates, movement=movement)
    board = load("a.png", png(padded))
    assert np.array_equal(board.masks("wall") != 0, padded)
    ends = [(top + row, left + col) for row, col in gates]
    assert tw.route(board, *ends, movement=movement).cost == pytest.approx(through.cost)
    from_corners = tw.route(board, (0, 0), (0, board.grid.cols - 1), movement=movement)
    assert from_corners.array[:, 0].max() >= top + 5 * scale


@pytest.mark.parametrize("thickness", [1, 3, ((1, 4), (2, 1))])
@pytest.mark.parametrize("outside", [0, 2])
def test_a_maze_in_a_closed_page_frame_is_not_walked_around(load, thickness, outside):
    is_wall = np.array([list(row) for row in GATED]) == "#"
    framed = np.pad(np.pad(np.pad(is_wall, 2), thickness, constant_values=True), outside)
    top, left = np.broadcast_to(thickness, (2, 2))[:, 0] + 2 + outside
    through = tw.route(load("bare.png", png(is_wall)), (0, 1), (0, 5))
    route = tw.route(load("a.png", png(framed)), (top, left + 1), (top, left + 5))
    assert route.cost == pytest.approx(through.cost)


def test_a_hut_in_a_walled_yard_can_be_walked_around(load):
    hut = np.array([list(row) for row in ["##.##", "#...#", "#...#", "#...#", "##.##"]]) == "#"
    yard = np.pad(np.pad(hut, 1), 1, constant_values=True)
    assert list(load("a.png", png(yard)).layers()) == ["wall"]


def test_a_round_maze_with_a_caption_is_not_walked_around_either(load):
    rows, cols = np.indices((50, 44)) - 21
    radius = np.hypot(rows, cols)
    is_wall = (radius < 18) & (radius > 15) & ~((rows < 0) & (abs(abs(cols) - 5) < 2))
    is_wall[5:33, 21] = is_wall[46, 5:15] = True
    route = tw.route(load("a.png", png(is_wall)), (0, 16), (0, 26))
    assert 33 <= route.array[:, 0].max() < 37


@pytest.mark.parametrize("rows", [["#...#"] * 5, ["#####", "#...#", "#...#", "##.##"]])
def test_obstacles_in_a_pictured_field_can_be_walked_around(load, rows):
    is_wall = np.pad(np.array([list(row) for row in rows]) == "#", 2)
    assert list(load("a.png", png(is_wall)).layers()) == ["wall"]


def test_a_picture_is_not_saved_over(tmp_path, load):
    with pytest.raises(tw.InputError, match="would destroy the original picture"):
        tw.save(load("a.png", png(IS_WALL)), tmp_path / "a.png")
