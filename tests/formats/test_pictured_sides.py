"""Which sides of a cell are walled, where a picture of lines colors or marks that cell."""

import re
import shlex

import numpy as np
import pytest
from PIL import ImageDraw

import tilewright as tw
from tests.support import screenshots as shots
from tests.support.refusals import raises_with_flags
from tests.support.screenshots import GREEN, RED, draw, fault_of, spoil
from tilewright.cli import main
from tilewright.grid.cell import parse_a1

PITCH, MARGIN = 40, 20
IS_WALL, _ = shots.maze(3, 8, 10)
IS_WALL[[0, -1]] = True
# Each of these has both walls and open sides.
ENDS = [(2, 3), (5, 7)]
PALE = (255, 255, 255), (90, 160, 220)


def lined(line=2, **look):
    ends = [(2 * row + 1, 2 * col + 1) for row, col in ENDS]
    margin = (MARGIN - line / 2,) * 4
    return draw(IS_WALL, ends, pitch=(PITCH, PITCH), line=line, margin=margin, **look)


def box_of(cell, inset=0):
    y, x = MARGIN + PITCH * np.array(cell)
    return x + inset, y + inset, x + PITCH - 1 - inset, y + PITCH - 1 - inset


def lettered(pen, cell, color):
    pen.rectangle(box_of(cell, 1), color)
    left, top, right, bottom = box_of(cell)
    pen.text(((left + right) / 2, (top + bottom) / 2), "G", "white", font_size=26, anchor="mm")


MARKS = {
    "a white letter": lettered,
    "an outlined square": lambda pen, cell, color: pen.rectangle(box_of(cell, 6), color, "black"),
    "an outlined dot": lambda pen, cell, color: pen.ellipse(box_of(cell, 4), color, "black", 2),
    "a ring": lambda pen, cell, color: pen.ellipse(box_of(cell, 5), None, color, 3),
    "a frame": lambda pen, cell, color: pen.rectangle(box_of(cell, 6), None, color, 3),
}


def marked(pictured, mark):
    for cell, color in zip(ENDS, (GREEN, RED), strict=True):
        mark(ImageDraw.Draw(pictured.image), cell, color)
    return spoil(pictured.image)


@pytest.mark.parametrize("mark", MARKS)
def test_no_part_of_a_mark_is_a_wall(load, mark):
    pictured = lined()
    assert fault_of(load("a.png", marked(pictured, MARKS[mark]), cells="auto"), pictured) == ""


def test_a_cell_that_is_painted_over_its_walls_keeps_them(load):
    pictured = lined(line=4)
    content = marked(pictured, lambda pen, cell, color: pen.rectangle(box_of(cell, -1), color))
    assert fault_of(load("a.png", content, cells="auto"), pictured) == ""


@pytest.mark.long
@pytest.mark.parametrize("line", [1, 2, 3])
@pytest.mark.parametrize("harm", [{}, {"blur": 0.8}, {"scale": 0.8}, {"quality": 95}])
def test_a_line_that_is_lighter_than_the_cell_beside_it(load, line, harm):
    pictured = lined(line, scheme=PALE, marks="cells")
    assert fault_of(load("a.png", spoil(pictured.image, **harm), cells="auto"), pictured) == ""


SIDES = {"above": (0, 1), "below": (2, 1), "left of": (1, 0), "right of": (1, 2)}


@pytest.mark.long
@pytest.mark.parametrize("seed", [107, 304, 373, 10381])
def test_sides_that_jpeg_has_hidden_are_asked_about_and_the_others_are_right(load, seed):
    pictured, content, _ = shots.at_random(seed)
    with pytest.raises(tw.InputError, match="Cannot tell whether a wall runs") as question:
        load("a.jpg", content, cells="auto")
    truth = {}
    for name, word, address in re.findall(r"((above|below|\w+ of) (\w+))=", str(question.value)):
        row, col = 2 * np.array(parse_a1(address)) + SIDES[word]
        truth[name] = "wall" if pictured.is_wall[row, col] else "floor"
    assert fault_of(load("a.jpg", content, cells="auto", legend=truth), pictured) == ""


@pytest.mark.parametrize("options", [{"range": "A3:C8"}, {"legend": "border=floor"}])
def test_sides_that_cannot_matter_are_not_asked_about(load, options):
    assert load("a.jpg", shots.at_random(304)[1], cells="auto", **options).shape[1] == 3


def test_an_outline_that_would_wall_an_end_in_is_asked_about(tmp_path, capsys):
    def outlined(pen, cell, color):
        pen.rectangle(box_of(cell, 1), color, "black", 2)

    path, copy = tmp_path / "a.png", tmp_path / "a.twmap"
    pictured = lined()
    path.write_bytes(marked(pictured, outlined))
    command = ["convert", str(path), str(copy), "--cells", "auto"]
    assert main(command) == 2
    question = capsys.readouterr().err
    assert "Cannot tell whether a wall runs above D3, " in question
    answer = question.partition(" Add ")[2].partition(", swapping")[0]
    assert main(command + shlex.split(answer)) == 0
    assert fault_of(tw.load(copy), pictured) == ""


def test_a_legend_corrects_any_side(load):
    content = spoil(lined().image)
    board = load("a.png", content, cells="auto", legend="Left  of a1=Open", wall="below A1")
    assert board.masks("fence")[0, 0] & board.grid.mask("W") == 0
    assert board.masks("fence")[1, 0] & board.grid.mask("N")
    for legend in ("above K1=wall", "above A0=wall", "above it=wall", "above A1=water"):
        with raises_with_flags(f"Cannot read '{legend}' in the legend. Name a cell from A1 to J8"):
            load("a.png", content, cells="auto", legend=legend)


def test_a_side_that_cannot_be_corrected_is_named(load):
    with raises_with_flags("'below B1=floor' contradicts another entry"):
        load("a.png", spoil(lined().image), cells="auto", legend="above B2=wall,below B1=floor")
    with raises_with_flags("names the side 'above B2', but this picture has no lines"):
        load("a.png", spoil(draw(IS_WALL, ENDS).image), cells="auto", wall="above B2")


def painted(scheme, paint, is_painted):
    """Under the lines, as a search's visited cells are."""
    pictured, plain = (lined(scheme=(each, scheme[1]), marks="dots") for each in (scheme[0], paint))
    for cell in np.argwhere(is_painted):
        left, top, right, bottom = box_of(cell)
        pictured.image.paste(plain.image.crop((left, top, right + 1, bottom + 1)), (left, top))
    return pictured


def test_paint_in_a_maze_of_lines_is_likelier_floor_than_wall(load):
    is_painted = np.zeros((8, 10), bool)
    is_painted[:, :3] = True
    pictured = painted(shots.SCHEMES[0], (170, 210, 255), is_painted)
    with raises_with_flags("Add --legend '#AAD2FF=floor', or else --wall"):
        load("a.png", spoil(pictured.image), cells="auto")
    board = load("a.png", spoil(pictured.image), cells="auto", legend="#AAD2FF=floor")
    assert fault_of(board, pictured) == ""


def test_black_cells_among_white_lines_are_not_taken_for_wall(load):
    is_painted = np.ones((8, 10), bool)
    is_painted[:3, 6:] = False
    pictured = painted(((0, 0, 0), (255, 255, 255)), (0, 0, 255), is_painted)
    with raises_with_flags("Cannot tell the meaning of '#000000' .12 cells"):
        load("a.png", spoil(pictured.image), cells="auto")
