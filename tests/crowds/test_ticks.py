import numpy as np
import pytest
from hypothesis import given

import tilewright as tw
from tests.support import maps
from tests.support.crowds import check_moves, places_apart
from tests.support.maps import FOUR_WAY, board_from, costs_from
from tests.support.reference import Steps


@given(maps.randoms)
def test_ticks_never_collide_whatever_the_goals(random):
    board = maps.random_board(random, maps.random_grid(random, longest=8), edits=6)
    movement = maps.random_movement(random)
    steps, crowd = Steps.on_board(board, movement), tw.Crowd(board, movement)
    lineups = [places_apart(random, steps, int(random.integers(1, 20)))]
    for _ in range(3):
        goals = [
            None if random.random() < 0.2 else maps.random_cell(random, board.grid)
            for _ in lineups[0]
        ]
        for _ in range(4):
            lineups.append(list(crowd.step(lineups[-1], goals)))
    check_moves(steps, lineups)


def walked(crowd, cells, goals, ticks):
    for _ in range(ticks):
        cells = crowd.step(cells, goals)
    return cells


@pytest.mark.parametrize("seed", range(5))
def test_two_units_pass_in_a_corridor_by_its_one_nook(seed):
    crowd = tw.Crowd(costs_from("........./#.#######"), FOUR_WAY, seed=seed)
    ends = [(0, 5), (0, 8)]
    assert walked(crowd, ends, ends[::-1], 20) == ends[::-1]


def test_an_idle_unit_is_led_out_of_a_dead_end():
    crowd = tw.Crowd(costs_from("....../#.####"), FOUR_WAY)
    cells = walked(crowd, {"idler": (0, 5), "courier": (0, 3)}, {"courier": (0, 5)}, 16)
    assert cells["courier"] == (0, 5)


def test_units_come_and_go_and_follow_edits_and_markers():
    board = board_from("...../###.#/G....")
    crowd = tw.Crowd(board, FOUR_WAY)
    assert crowd.step({"a": (0, 1)}, {"a": "goal", "fallen": (0, 0)}) == {"a": (0, 2)}
    with board.edit() as edit:
        edit.erase("wall", (1, 0))
    assert crowd.step({"a": (0, 1), "b": (2, 4)}, {"a": "goal", "b": "goal"}) == {
        "a": (0, 0),
        "b": (2, 3),
    }
    assert crowd.step([(0, 0), (2, 4)], "goal") == [(1, 0), (2, 3)]
    assert crowd.step([], []) == []


def test_a_goal_that_keeps_moving_is_followed():
    router = tw.Router(np.ones((3, 60)))
    crowd, cells = tw.Crowd(router), [(1, 0)]
    for col in range(1, 50):
        cells = crowd.step(cells, [(1, col)])
        assert cells == [(1, col)]
    router.set_cost((1, 51), 0)
    assert crowd.step(cells, [(1, 51)]) == cells


@pytest.mark.parametrize(
    ("cells", "goals", "words"),
    [
        ({"a": (0, 0), "b": (0, 0)}, {}, "Units 'a' and 'b' both stand on"),
        ({"a": (0, 2)}, {}, r"unit 'a', the cell \(0, 2\) is blocked"),
        ({"a": (0, 0)}, [(0, 1)], "both as lists"),
        ([(0, 0), (0, 1)], (0, 3), "list a goal or None for each"),
        ([(0, 0), (0, 1)], np.array([0, 3]), "list a goal or None for each"),
        ([(0, 0)], [], "no goals for 1 unit"),
    ],
)
def test_bad_ticks_are_refused(cells, goals, words):
    with pytest.raises(tw.InputError, match=words):
        tw.Crowd(costs_from("..#.")).step(cells, goals)
