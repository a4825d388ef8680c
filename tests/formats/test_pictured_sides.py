"""Which sides of a cell are walled, where a picture of lines colors or marks that cell."""

import shlex

import numpy as np
import pytest
from PIL import ImageDraw

import tilewright as tw
from tests.support import screenshots as shots
from tests.support.refusals import raises_with_flags
from tests.support.screenshots import GREEN, RED, draw, fault_of, spoil
from tilewright.cli import main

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


@pytest.mark.parametrize("line", [1, 2, 3])
@pytest.mark.parametrize("harm", [{}, {"blur": 0.8}, {"scale": 0.8}, {"quality": 95}])
def test_a_line_that_is_lighter_than_the_cell_beside_it(load, line, harm):
    pictured = lined(line, scheme=PALE, marks="cells")
    assert fault_of(load("a.png", spoil(pictured.image, **harm), cells="auto"), pictured) == ""


@pytest.mark.parametrize("seed", [107, 304, 373, 375, 10381])
def test_sides_that_jpeg_has_hidden_are_asked_about_and_the_others_are_right(load, seed):
    pictured, content, _ = shots.at_random(seed)
    truth = {}
    for row, col in (pictured.start, pictured.goal):
        for word, (down, across) in {
            "above": (0, 1),
            "below": (2, 1),
            "left of": (1, 0),
            "right of": (1, 2),
        }.items():
            is_wall = pictured.is_wall[2 * row + down, 2 * col + across]
            truth[f"{word} {tw.grid.a1_name(row, col)}"] = "wall" if is_wall else "floor"
    assert fault_of(load("a.jpg", content, cells="auto", legend=truth), pictured) == ""
    try:
        fault = fault_of(load("a.jpg", content, cells="auto"), pictured)
    except tw.InputError as error:
        fault = "" if "Cannot tell whether a wall runs" in str(error) else str(error)
    assert fault == ""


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
    board = load("a.png", content, cells="auto", legend="Left of a1=floor,below A1=wall")
    assert board.masks("fence")[0, 0] & board.grid.mask("W") == 0
    assert board.masks("fence")[1, 0] & board.grid.mask("N")
    for legend in ("above K1=wall", "above A0=wall", "above it=wall", "above A1=water"):
        with raises_with_flags(f"Cannot read '{legend}' in the legend. Name a cell from A1 to J8"):
            load("a.png", content, cells="auto", legend=legend)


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
