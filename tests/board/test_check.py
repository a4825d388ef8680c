import pytest

import tilewright as tw
from tests.support.maps import board_from

KEYS = {"k": "key:1", "D": "lock:1", "j": "key:2", "E": "lock:2"}


def faults_of(board):
    return [(fault.kind, fault.cell) for fault in tw.check(board)]


@pytest.mark.parametrize(
    ("drawing", "faults"),
    [
        ("Sk.D..G", []),
        ("S.D.k.G", [("key-behind-lock", (0, 4))]),
        ("SkDj.EG", []),
        ("jDS.EkG", [("key-behind-lock", (0, 5)), ("key-behind-lock", (0, 0))]),
        ("S..D..G", [("missing-key", (0, 3))]),
        ("S.#.G/..#..", [("unreachable-goal", (0, 4))]),
    ],
)
def test_playing_a_level(drawing, faults):
    board = board_from(drawing, **KEYS)
    before = board.copy()
    assert sorted(faults_of(board)) == sorted(faults)
    assert board == before


def test_a_road_does_not_open_a_lock():
    board = board_from("S.D.k.G", **KEYS)
    with board.edit() as edit:
        edit.link("road", board.grid.line((0, 0), (0, 6)))
    assert faults_of(board) == [("key-behind-lock", (0, 4))]


def test_a_start_inside_a_wall():
    board = board_from("S.G")
    with board.edit() as edit:
        edit.paint("wall", "start")
    assert faults_of(board) == [("blocked-marker", (0, 0))]


def test_a_room_behind_a_diagonal_gap_is_cut_off():
    board = board_from("..###/##.../##...")
    with board.edit() as edit:
        edit.add_room("room", tw.Outline.rectangle(0, 0, 1, 2))
        edit.add_room("room", tw.Outline.rectangle(1, 2, 2, 3))
    assert faults_of(board) == [("cut-off-room", (1, 2))]


def test_furniture_may_fill_a_room_but_not_bar_the_way_to_one():
    board = board_from("S....")
    with board.edit() as edit:
        edit.add_room("junction", tw.Outline.rectangle(0, 2, 1, 1))
        edit.add_room("room", tw.Outline.rectangle(0, 3, 1, 2))
        edit.set_attribute("furniture", (0, 2), "statue")
    assert faults_of(board) == [("cut-off-room", (0, 3))]


def test_broken_masks():
    board = tw.Board(tw.Grid(4, 6, "even-q"))
    with board.edit() as edit:
        edit.set_mask("road", (1, 1), "S")
        edit.set_mask("forest", (2, 4), "N")
        edit.set_mask("escarpment", (3, 3), "N")
    assert [str(fault) for fault in tw.check(board)] == [
        "The forest at (2, 4) has the mask N, but its neighbors make it C.",
        "The road at (1, 1) leads S, but nothing there links back.",
    ]


def test_a_river_may_enter_the_map_swell_and_end_in_water():
    board = tw.Board(tw.Grid(3, 2, "even-q"))
    with board.edit() as edit:
        edit.set_mask("river", (0, 0), "N_S")
        edit.set_mask("super_river", (1, 0), "N_S")
    assert faults_of(board) == [("one-sided-link", (1, 0))]
    with board.edit() as edit:
        edit.paint("water", (2, 0))
    assert faults_of(board) == []


def test_a_flood_of_faults_is_counted_not_listed():
    faults = tw.check(tw.generate("scatter", seed=1, rows=100, cols=100, probability=1))
    assert len(faults) == 1000
    assert "more like this are not listed" in faults[-1].message
