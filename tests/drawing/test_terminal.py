import re

import pytest

import tilewright as tw
from tests.support.maps import FOUR_WAY, LAYOUTS, board_from


def test_what_cannot_be_shown_is_named():
    board = board_from("." * 30)
    with board.edit() as edit:
        edit.set_mask("fence", (0, 20), "E")
        edit.mark("player2", (0, 1))
    drawn = tw.render_text(board, tw.wave(board, (0, 0)), width=60)
    assert drawn.startswith("S p2. ")
    assert drawn.endswith("(not shown: fence, the wave's numbers)")


def test_a_route_on_squares():
    board = board_from("S#G./....")
    drawn = tw.render_text(board, tw.route(board, "start", "goal", movement=FOUR_WAY))
    assert drawn.splitlines() == ["S # G .", "* * * ."]


def test_a_wave_shows_its_numbers_and_stars_its_route():
    board = board_from("S#G./....")
    drawn = tw.render_text(board, tw.wave(board, "start", "goal", movement=FOUR_WAY))
    assert drawn.splitlines() == ["  S  #  G  .", " *1 *2 *3  ."]


@pytest.mark.parametrize(
    ("layout", "lines"),
    [
        ("odd-r", ["S # .", " . . G"]),
        ("even-r", [" S # .", ". . G"]),
        ("odd-q", ["S     .", "   #", ".     G", "   .", ""]),
        ("even-q", ["   #", "S     .", "   .", ".     G", ""]),
    ],
)
def test_hexes_are_staggered(layout, lines):
    assert tw.render_text(board_from("S#./..G", layout)).split("\n") == lines


@pytest.mark.parametrize("layout", LAYOUTS)
def test_color_adds_nothing_but_color(layout):
    board = board_from("S#G./....", layout)
    wave = tw.wave(board, "start", "goal")
    colored = tw.render_text(board, wave, color=True)
    assert "\x1b[48;5;" in colored
    stripped = [re.sub(r"\x1b\[[0-9;]*m", "", line).rstrip() for line in colored.split("\n")]
    assert stripped == tw.render_text(board, wave).split("\n")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("width", [40, 299, 300, 601])
def test_a_wide_map_shrinks_to_fit_and_keeps_its_route(layout, width):
    board = tw.Board(tw.Grid(50, 300, layout))
    drawn = tw.render_text(board, tw.route(board, (0, 0), (49, 299)), width=width)
    assert max(map(len, drawn.splitlines())) <= width
    assert set("S*G") <= set(drawn)
