"""A wave in words, as an animation, and as a page."""

import numpy as np
import pytest
from PIL import Image, ImageSequence

import tilewright as tw
from tests.support.maps import board_from
from tilewright.scene.palette import FLOOR, ROUTE_COLORS, wave_colors

SEVEN = "..#..../.U#R.../..##.../..##.../...#.../......./......."
SEALED = "U.#.R/..#../..#.."
SCENES = [(SEVEN, "square"), (SEVEN, "odd-r"), (SEVEN, "even-q"), (SEALED, "square")]


def searched(drawing, layout="square"):
    board = board_from(drawing, layout, U="U", R="Res")
    return board, tw.wave(board, "U", "Res", ties="reading-order")


def test_every_round_and_every_step_back_has_a_caption():
    lines = searched(SEVEN)[1].explain().splitlines()
    assert len(lines) == 9 + 8 + 1
    assert lines[0] == "Round 0: the start, U at B2, gets the number 0."
    assert lines[2] == "Round 2: 2 free cells one step from the 1s get 2. A4, B4."
    assert lines[8].startswith("Round 8: the goal, Res at D2,")
    assert lines[9] == "Step back 1: from 8 at D2, SE to 7 at E3."
    assert lines[-1].endswith("8 steps. B2, A3, B4, C5, D6, E5, E4, E3, D2.")


def test_the_caption_for_no_route_says_what_was_reached():
    assert searched(SEALED)[1].explain().splitlines()[-1] == (
        "Round 3 finds no new cell, so there is no route to Res at E1. The wave reached 6 cells."
    )


def test_a_start_that_is_the_goal():
    assert tw.wave([[1]], (0, 0), (0, 0)).explain().endswith("0 steps. A1.")


def expected_color(wave, stage, cell):
    if wave.route and cell in wave.route.cells[::-1][: stage.traced]:
        return ROUTE_COLORS[0]
    if 0 <= wave[cell] <= stage.round:
        return wave_colors(wave[cell], wave.last_round)
    return FLOOR


def open_cells(board):
    marked = {cell for cells in board.markers.values() for cell in cells}
    return [
        cell for cell in map(tuple, np.argwhere(board.masks("wall") == 0)) if cell not in marked
    ]


@pytest.mark.parametrize(("drawing", "layout"), SCENES)
def test_each_frame_of_the_gif_shows_its_stage(tmp_path, drawing, layout):
    board, wave = searched(drawing, layout)
    tw.save(board, tmp_path / "wave.gif", wave)
    picture = tw.lay_out(board, wave, style="plain")
    with Image.open(tmp_path / "wave.gif") as gif:
        frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]
    for frame, stage in zip(frames, wave.stages(), strict=True):
        for cell in open_cells(board):
            x, y = picture.center(cell)
            shown = np.array(frame.getpixel((x - 10, y)))
            assert np.abs(shown - expected_color(wave, stage, cell)).max() < 14, (stage, cell)


def test_a_long_wave_has_a_bounded_number_of_frames(tmp_path):
    board = tw.Board(tw.Grid(1, 400))
    tw.save(board, tmp_path / "wave.gif", tw.wave(board, (0, 0), (0, 399)), scale=0.5, frame=False)
    with Image.open(tmp_path / "wave.gif") as gif:
        assert 150 <= gif.n_frames <= 200


@pytest.mark.parametrize("name", ["a.gif", "a.html"])
def test_a_lesson_needs_a_wave(tmp_path, name):
    with pytest.raises(tw.InputError, match="with the command wave"):
        tw.save(tw.Board(tw.Grid(2, 2)), tmp_path / name)


@pytest.mark.long
@pytest.mark.parametrize(("drawing", "layout"), SCENES)
def test_the_page_steps_forward_and_back_by_keyboard(open_lesson, drawing, layout):
    board, wave = searched(drawing, layout)
    page, stages, cells = open_lesson(board, wave), wave.stages(), open_cells(board)
    numbers = [int(row * board.grid.cols + col) for row, col in cells]
    last = len(stages) - 1
    presses = [("ArrowLeft", 0), *(("ArrowRight", step + 1) for step in range(last))]
    for key, step in [
        *presses,
        ("ArrowRight", last),
        ("ArrowLeft", last - 1),
        ("Home", 0),
        ("End", last),
    ]:
        page.keyboard.press(key)
        assert page.inner_text("#caption") == stages[step].caption
        expected = [expected_color(wave, stages[step], cell) for cell in cells]
        # To the left of a cell's middle is clear of its number and its ring.
        assert np.abs(page.colors(numbers, offset=(-0.27, 0)) - expected).max() < 4


def test_names_stay_text_in_the_page(open_lesson):
    name = "</script><script>alert(1)</script><b>$x"
    board = board_from("a.G", a=name)
    page = open_lesson(board, tw.wave(board, name, "goal"))
    assert name in page.inner_text("h1")
    assert name in page.inner_text("#caption")
    assert page.locator("b").count() == 0


@pytest.mark.long
def test_space_plays_after_a_button_was_clicked(open_lesson):
    page = open_lesson(*searched(SEVEN))
    page.click("#last")
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Pause"
    assert page.inner_text("#caption").startswith("Round")
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Play"


@pytest.mark.long
@pytest.mark.parametrize("is_race", [False, True])
def test_on_a_phone_the_maps_and_the_buttons_are_in_view(open_lesson, is_race):
    board, wave = searched(SEVEN)
    race = [tw.trace(board, "U", "Res", name) for name in ("bfs", "dijkstra", "astar", "greedy")]
    page = open_lesson(board, *(race if is_race else [wave]), phone=True)
    for each in page.locator(".view canvas, button, select, #slider").all():
        box = each.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 390
        assert 0 <= box["y"] < box["y"] + box["height"] <= 844


@pytest.mark.long
def test_zooming_in_on_a_large_map_shows_its_numbers(open_lesson):
    board = tw.Board(tw.Grid(101, 101))
    page = open_lesson(board, tw.wave(board, (0, 0)))
    page.evaluate(
        "() => { globalThis.written = []; "
        "CanvasRenderingContext2D.prototype.fillText = text => written.push(text); }"
    )
    page.keyboard.press("End")
    page.settle()
    assert page.evaluate("written").count("52") < 5  # on a ruler, if at all
    for _ in range(3):
        page.keyboard.press("+")
    page.settle()
    assert page.evaluate("written").count("52") > 10
