"""Routes on small drawn maps, with answers worked out from the rules."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

import tilewright as tw
from tests.support import maps
from tests.support.maps import FOUR_WAY, board_from, costs_from
from tilewright.routing import graph


def steps_or_none(source, start, goal, movement):
    try:
        return tw.route(source, start, goal, movement=movement).steps
    except tw.NoRoute:
        return None


def test_weights_are_not_read_as_plain_floor():
    route = tw.route(costs_from("191/111"), (0, 0), (0, 2), movement=FOUR_WAY)
    assert (route.cost, route.cells[2]) == (4, (1, 1))


def test_a_costly_goal_is_entered_orthogonally():
    assert tw.route([[1, 1, 1], [1, 50, 1], [1, 1, 1]], (0, 0), (1, 1)).cost == 51


@pytest.mark.parametrize(
    ("drawing", "steps_by_rule"), [("S#/.G", [2, 1, 1, 2]), ("S#/#G", [None, None, 1, None])]
)
def test_diagonal_rules(drawing, steps_by_rule):
    movements = [tw.Movement(diagonals=rule) for rule in maps.RULES]
    found = [steps_or_none(board_from(drawing), "start", "goal", rule) for rule in movements]
    assert found == steps_by_rule


def test_standing_on_the_goal():
    route = tw.route(costs_from("..."), (0, 1), (0, 1))
    assert (route.cells, route.steps, route.cost, route.complete) == ([(0, 1)], 0, 0, True)


@pytest.mark.parametrize(
    ("drawing", "reason"),
    [("S.#.G", "unreachable"), ("S...#", "goal-blocked"), ("#...#", "start-blocked")],
)
def test_no_route_says_why(drawing, reason):
    with pytest.raises(tw.NoRoute) as caught:
        tw.route(costs_from(drawing), (0, 0), (0, 4))
    assert isinstance(caught.value, tw.TilewrightError)
    assert caught.value.reason == pickle.loads(pickle.dumps(caught.value)).reason == reason


def test_of_several_goals_the_cheapest_counts():
    assert tw.route(costs_from("G9S..G#G"), (0, 2), [(0, 0), (0, 5), (0, 6), (0, 7)]).goal == (0, 5)


def test_a_fence_blocks_both_ways_and_a_ledge_one():
    fenced, ledged = board_from("../.."), board_from("...")
    with fenced.edit() as edit:
        edit.set_mask("fence", (0, 0), "E")
    with ledged.edit() as edit:
        edit.set_mask("ledge", (0, 1), "E")
    assert steps_or_none(fenced, (0, 0), (0, 1), FOUR_WAY) == 3
    assert steps_or_none(fenced, (0, 1), (0, 0), FOUR_WAY) == 3
    assert steps_or_none(ledged, (0, 0), (0, 2), FOUR_WAY) == 2
    assert steps_or_none(ledged, (0, 2), (0, 0), FOUR_WAY) is None
    assert tw.Router(ledged).regions().tolist() == [[1, 1, 1]]


def test_corner_does_not_slip_between_a_wall_and_a_fence():
    board = board_from("S#/.G")
    with board.edit() as edit:
        edit.set_mask("fence", "start", "S")
    assert steps_or_none(board, "start", "goal", tw.Movement(diagonals="corner")) is None


@pytest.mark.parametrize(
    ("terrain", "side", "cost"),
    [
        ({}, "N", 1),
        ({"hills": "C"}, "N", 3),
        ({"hills": "C", "forest": "C"}, "N", 5),
        ({"hills": "C", "forest": "C", "road": "N_S"}, "N", 1),
        ({"hills": "C", "forest": "C", "road": "N_S"}, "NE", 5),
        ({"river": "NE_SW"}, "N", 3),
        ({"super_river": "NE_SW"}, "S", math.inf),
        ({"super_river": "NE_SW", "road": "N_S"}, "S", 1),
        ({"escarpment": "N"}, "N", 4),
        ({"escarpment": "N"}, "S", 1),
        ({"locked_door": "C"}, "S", 1),
        ({"road": "N_S", "fence": "N"}, "N", math.inf),
    ],
)
def test_the_standard_price_of_entering_a_hex(terrain, side, cost):
    board = tw.Board(tw.Grid(4, 5, "even-q"))
    with board.edit() as edit:
        for name, mask in terrain.items():
            edit.set_mask(name, (2, 2), mask)
    assert tw.Router(board).step_cost(board.grid.neighbor((2, 2), side), (2, 2)) == cost


@given(maps.randoms)
def test_open_ground_gives_the_straight_line(random):
    grid = maps.random_grid(random, longest=40)
    start, goal = maps.random_cell(random, grid), maps.random_cell(random, grid)
    board = tw.Board(grid)
    for movement in ("standard", "king"):
        assert tw.route(board, start, goal, movement=movement).cells == grid.line(start, goal)
    assert tw.wave(board, start, goal).route.cells == grid.line(start, goal)


@pytest.mark.parametrize("far_cost", [1, 2.5], ids=["jump point search", "weighted A*"])
@pytest.mark.parametrize("backward", [False, True])
def test_a_route_around_a_wall_bends_only_at_the_wall(far_cost, backward):
    costs = np.ones((60, 160))
    costs[:30, 80], costs[59, 0] = 0, far_cost
    ends = [(5, 2), (8, 150)]
    rows, cols = tw.route(costs, *(ends[::-1] if backward else ends)).indices
    taut = np.interp(cols, [2, 79, 81, 150], [5, 30, 30, 8])
    assert np.abs(rows - taut).max() <= 1.5


def test_a_route_as_an_array_and_as_an_index():
    costs = costs_from("123/456")
    route = tw.route(costs, (0, 0), (1, 2), movement=FOUR_WAY)
    assert route.array.tolist() == [[0, 0], [0, 1], [0, 2], [1, 2]]
    assert costs[route.indices][1:].sum() == route.cost
    assert pickle.loads(pickle.dumps(route)) == route


@pytest.mark.parametrize(
    "convert",
    [
        lambda costs: costs.tolist(),
        lambda costs: costs.astype(np.uint8),
        lambda costs: costs.astype(">f4"),
        lambda costs: np.where(costs, costs, np.inf).astype(np.float16),
        lambda costs: np.asfortranarray(costs),
        lambda costs: np.repeat(costs, 2, axis=1)[:, ::2],
        lambda costs: np.ma.masked_array(np.where(costs, costs, -9), costs == 0),
        lambda costs: [[Fraction(int(cost)) for cost in row] for row in costs],
    ],
)
def test_any_kind_of_array_works(convert):
    assert tw.route(convert(costs_from("1#12/1231")), (0, 0), (0, 3), movement=FOUR_WAY).cost == 9


def test_an_array_is_copied():
    costs = np.ones((2, 3))
    router = tw.Router(costs)
    costs[:, 1] = 0
    router.set_cost((0, 2), 7)
    assert router.route((0, 0), (0, 2)).cost == 8
    assert costs[0, 2] == 1


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([[1, 1], [1, -3]], r"cost at \(1, 1\) is -3"),
        ([[1, math.nan]], r"cost at \(0, 1\) is nan"),
        ([[1, -math.inf]], r"cost at \(0, 1\) is -inf"),
        ([[1, 1e308]], "infinity for a wall"),
        ([[1, 1], [1]], "Row 1 of the costs has 1 cells, but row 0 has 2"),
        ([[1, None]], r"cost at \(0, 1\) is None"),
        ([["#", "."]], r"cost at \(0, 0\) is '#'"),
        ([[1j]], "real number"),
        ([1, 1], r"shape \(2,\)"),
        ([[]], r"shape \(1, 0\)"),
        ("maze.csv", "tw.load"),
        (np.broadcast_to(1, (9000, 9000)), "too large"),
    ],
)
def test_bad_costs_are_refused(source, message):
    with pytest.raises(tw.InputError, match=message):
        tw.Router(source)


def test_bad_rules_are_refused():
    with pytest.raises(tw.InputError, match="Did you mean 'king'"):
        tw.Router([[1]], "kings")
    with pytest.raises(tw.InputError, match="diagonal_cost cannot be 0"):
        tw.Movement(diagonal_cost=0)
    with pytest.raises(tw.InputError, match=r"cost at \(0, 0\) is -1"):
        tw.Router([[1]]).set_cost((0, 0), -1)
    with pytest.raises(tw.InputError, match="leave out layout="):
        tw.Router(board_from(".."), layout="odd-r")


def test_a_door_that_has_just_closed_is_avoided():
    board = board_from("S.G/...")
    router = tw.Router(board, FOUR_WAY)
    assert router.route("start", "goal").steps == 2
    with board.edit() as edit:
        edit.paint("wall", (0, 1))
    assert router.route("start", "goal").steps == 4
    board.undo(edit.patch)
    assert router.route("start", "goal").steps == 2


def test_a_router_left_far_behind_catches_up():
    board = board_from("S.G/...")
    router = tw.Router(board, FOUR_WAY)
    with board.edit() as edit:
        edit.paint("wall", (0, 1))
        for number in range(5000):
            edit.set_attribute("visits", (1, 2), number)
    assert router.route("start", "goal").steps == 4


@pytest.mark.parametrize("kind", ["uniform", "whole", "fractional"])
def test_regions_are_labeled_for_a_hopeless_query_but_not_for_a_short_one(kind, monkeypatch):
    labelings, label = [], graph.label_regions
    monkeypatch.setattr(graph, "label_regions", lambda steps: labelings.append(1) or label(steps))
    costs = np.random.default_rng(1).choice([0, 1], (300, 400), p=[0.1, 0.9]).astype(float)
    costs[:4, :4] = costs[-1, -1] = {"uniform": 1, "whole": 2, "fractional": 1.5}[kind]
    costs[:, 300] = 0
    router = tw.Router(costs, "king")
    router.route((0, 0), (3, 3))
    assert not labelings
    for _ in range(10):
        with pytest.raises(tw.NoRoute):
            router.route((0, 0), (299, 399))
    assert len(labelings) == 1


@pytest.mark.parametrize("cost", [1, 1e12])
def test_a_long_corridor_does_not_overflow(cost):
    costs = np.full((1501, 1500), float(cost))
    costs[1::4, :-1] = costs[3::4, 1:] = 0
    costs[0, 0] = 1
    route = tw.route(costs, (0, 0), (1500, 1499), movement=FOUR_WAY)
    assert route.steps == np.count_nonzero(costs) - 1
    assert route.cost == pytest.approx(cost * route.steps)


def test_threads_can_share_a_router():
    costs = np.random.default_rng(1).integers(1, 9, (90, 120))
    router, goals = tw.Router(costs), [(89, col) for col in range(120)]
    expected = [router.route((0, 0), goal) for goal in goals]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda goal: router.route((0, 0), goal), goals)) == expected
