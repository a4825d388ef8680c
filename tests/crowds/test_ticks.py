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
    configurations = [places_apart(random, steps, int(random.integers(1, 20)))]
    for _ in range(3):
        goals = [
            None if random.random() < 0.2 else maps.random_cell(random, board.grid)
            for _ in configurations[0]
        ]
        for _ in range(4):
            held = np.flatnonzero(random.random(len(goals)) < 0.1)
            configurations.append(list(crowd.step(configurations[-1], goals, hold=held)))
            assert all(configurations[-1][unit] == configurations[-2][unit] for unit in held)
    check_moves(steps, configurations)


@pytest.mark.parametrize(("layout", "size"), [("square", 2), ("square", 3), ("even-r", 2)])
def test_a_packed_crowd_of_large_units_never_collides(layout, size):
    board, random = tw.Board(tw.Grid(16, 16, layout)), np.random.default_rng(size)
    steps = Steps.on_board(board, tw.Movement(size=size))
    configurations, crowd = [places_apart(random, steps, 99)], tw.Crowd(board, steps.movement)
    for _ in range(10):
        goals = random.permutation(configurations[0])
        for _ in range(6):
            configurations.append(list(crowd.step(configurations[-1], goals)))
    check_moves(steps, configurations)
    assert configurations[-1] != configurations[0]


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


@pytest.mark.parametrize("size", [1, 2])
def test_a_held_unit_is_walked_around_or_up_to_and_never_pushed(size):
    crowd = tw.Crowd(np.ones((12, 20)), tw.Movement(diagonals="never", size=size))
    cells = {"hero": (5, 16), "guard": (5, 6), "orc": (5, 0), "imp": (5, 2)}
    for _ in range(40):
        goals = dict.fromkeys(["orc", "imp", "guard"], cells["hero"])
        cells = crowd.step(cells, goals, hold=["hero", "guard"])
    assert (cells["hero"], cells["guard"]) == ((5, 16), (5, 6))
    assert min(cells["orc"].col, cells["imp"].col) >= 16 - 2 * size


def test_units_that_share_a_goal_come_to_rest_around_it():
    crowd, goals = tw.Crowd(np.ones((9, 9))), [(5, 5)] * 6
    cells = walked(crowd, [(0, col) for col in range(6)], goals, 12)
    assert crowd.step(cells, goals) == cells
    assert (5, 5) in cells


def test_a_goal_that_keeps_moving_is_followed():
    router = tw.Router(np.ones((3, 60)))
    crowd, cells = tw.Crowd(router), [(1, 0)]
    for col in range(1, 50):
        cells = crowd.step(cells, [(1, col)])
        assert cells == [(1, col)]
    router.set_cost((1, 51), 0)
    assert crowd.step(cells, [(1, 51)]) == cells
    assert crowd.cut_off == (0,)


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
