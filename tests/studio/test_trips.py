"""The Route panel's answers, against the command line's."""

import json

import pytest

import tilewright as tw
from tests.support.studio import Session, blank
from tilewright.cli import main


def answered(capsys, *arguments):
    capsys.readouterr()
    main([*map(str, arguments), "--json"])
    return json.loads(capsys.readouterr().out)


def steps_shown(session, **trip):
    session.send("trip", **trip)
    return len(session.frame("trip")["route"]) - 1


def test_king_moves_as_on_the_command_line_in_a_maze_with_thin_walls(tmp_path, capsys):
    board = tw.Board(tw.Grid(5, 5), four_way=True)
    with board.edit() as edit:
        edit.mark("start", (0, 0))
        edit.mark("goal", (4, 4))
    session, path = Session(tmp_path, board), tmp_path / "map.twmap"
    assert steps_shown(session, shown="route", movement="king") == 4
    assert answered(capsys, "route", path, "--movement", "king")["steps"] == 4
    assert steps_shown(session, shown="route") == answered(capsys, "route", path)["steps"] == 8


def test_the_nearest_of_two_goals_counts(tmp_path, capsys):
    session = Session(tmp_path, blank(1, 9))
    with session.board.edit() as edit:
        edit.mark("start", (0, 6))
        edit.mark("goal", [(0, 0), (0, 8)])
    tw.save(session.board, tmp_path / "two.twmap")
    assert steps_shown(session, shown="route") == 2
    assert answered(capsys, "route", tmp_path / "two.twmap")["steps"] == 2


def test_the_wave_is_the_commands(tmp_path, capsys):
    session = Session(tmp_path, tw.load("examples/maze.xlsx"))
    assert (
        steps_shown(session, shown="wave")
        == answered(capsys, "wave", "examples/maze.xlsx")["steps"]
    )


@pytest.mark.parametrize(
    ("shown", "words", "legend"),
    [
        ("range", "5 cells within a cost of 4.5.", ["0", "4"]),
        ("field", "9 cells in reach. The farthest costs 8.", ["0", "8"]),
        ("sight", "3 cells in sight.", None),
    ],
)
def test_the_headline_and_the_legend_are_about_what_is_shown(tmp_path, shown, words, legend):
    session = Session(tmp_path, blank(1, 9))
    session.send("trip", shown=shown, points=4.5, radius=2)
    trip = session.frame("trip")
    assert trip["words"].startswith(words)
    assert (trip["legend"] and trip["legend"]["ends"], trip["route"], trip["goals"]) == (
        legend,
        [],
        [],
    )
