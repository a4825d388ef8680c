import copy
import pickle
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given

import tilewright as tw
from tests.support import maps
from tests.support.crowds import as_cells, check_moves, collision, has_plan, places_apart
from tests.support.maps import FOUR_WAY, costs_from
from tests.support.reference import Steps


def check_plan(steps, plan, starts, goals):
    configurations = as_cells(plan.array)
    assert (list(configurations[0]), list(configurations[-1])) == (list(starts), list(goals))
    check_moves(steps, configurations)


def test_the_reference_sees_each_kind_of_collision():
    grid, pair = tw.Grid(2, 3), [(0, 0), (0, 1)]
    assert collision(grid, 1, pair, [(0, 1), (0, 1)]) == "a shared cell"
    assert collision(grid, 1, pair, pair[::-1]) == "a swap"
    assert collision(grid, 1, pair, [(1, 1), (1, 0)]) == "a crossing"
    assert collision(grid, 2, pair, pair) == "a shared cell"
    assert collision(grid, 1, pair, [(0, 1), (0, 2)]) is None


@given(maps.randoms)
def test_plans_obey_any_movement_on_any_grid(random):
    board = maps.random_board(random, maps.random_grid(random, longest=9), edits=6)
    movement = maps.random_movement(random)
    steps = Steps.on_board(board, movement)
    starts = places_apart(random, steps, int(random.integers(1, 16)))
    # A random walk of the crowd ends where some plan does.
    goals = list(starts)
    for unit in random.integers(len(starts), size=20 * len(starts)) if starts else ():
        options = sorted(steps.of[goals[unit]])
        if options:
            after = [*goals[:unit], options[random.integers(len(options))], *goals[unit + 1 :]]
            goals = goals if collision(board.grid, movement.size, goals, after) else after
    rough, plan = (
        tw.plan(board, starts, goals, movement=movement, improve=improve) for improve in (0, 0.1)
    )
    for found in (rough, plan):
        check_plan(steps, found, starts, goals)
    trips = zip(starts, goals, strict=True)
    assert plan.distances == tuple(steps.wave(start)[0][goal] for start, goal in trips)
    assert sum(plan.distances) <= plan.cost
    plain = Steps.on_board(board, replace(movement, diagonal_cost=1))
    if len({cost for exits in plain.of.values() for cost in exits.values()}) == 1:
        assert plan.cost <= rough.cost
        assert plan.ticks <= rough.ticks


def test_the_reason_is_impossible_exactly_when_no_plan_exists():
    random, outcomes = np.random.default_rng(1), Counter()
    for _ in range(300):
        grid = maps.random_grid(random, longest=4)
        board = maps.random_board(random, grid, edits=3)
        with board.edit() as edit:
            edit.paint("wall", random.random(grid.shape) < 0.25)
        movement = maps.random_movement(random)
        steps = Steps.on_board(board, movement)
        count = 2 if len(steps.free) > 7 else int(random.integers(2, 5))
        starts, goals = (places_apart(random, steps, count) for _ in range(2))
        starts, goals = starts[: len(goals)], goals[: len(starts)]
        try:
            check_plan(steps, tw.plan(board, starts, goals, movement=movement), starts, goals)
            outcomes["solved"] += len(starts) > 1
        except tw.NoPlan as refusal:
            named, reason = refusal.units, refusal.reason
            assert reason == "impossible"
            assert not has_plan(
                steps, *([ends[unit] for unit in named] for ends in (starts, goals))
            )
            outcomes["jammed"] += "past each other" in str(refusal)
    assert min(outcomes["solved"], outcomes["jammed"]) > 20


def test_units_turn_in_a_tight_room_but_keep_their_order_on_a_ring():
    starts = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)]
    turned = [starts[1], starts[2], starts[0], *starts[3:]]
    steps = Steps.on_array(tw.Grid(2, 3), FOUR_WAY, np.ones((2, 3)))
    check_plan(steps, tw.plan(np.ones((2, 3)), starts, turned, movement=FOUR_WAY), starts, turned)
    ring = costs_from(".../.#./...")
    with pytest.raises(tw.NoPlan, match="units 0, 1 and 2 can never get past"):
        tw.plan(ring, starts[:3], [starts[1], starts[0], starts[2]], movement=FOUR_WAY)


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("layout", ["square", "odd-q"])
def test_large_units_keep_their_bodies_apart(size, layout):
    movement, grid = tw.Movement(size=size), tw.Grid(8 * size, 8 * size, layout)
    steps = Steps.on_board(tw.Board(grid), movement)
    starts, goals = (places_apart(np.random.default_rng(seed), steps, 7) for seed in (1, 2))
    check_plan(steps, tw.plan(tw.Board(grid), starts, goals, movement=movement), starts, goals)


@pytest.mark.parametrize(
    "name", ["empty-8-8", "maze-32-32-2", "random-32-32-20", "warehouse-10-20-10-2-1"]
)
def test_every_unit_of_the_public_scenarios_arrives(corpus, name):
    board = tw.load(corpus / "mapf" / f"{name}.map")
    trips = tw.load_scenarios(corpus / "mapf" / f"{name}-random-1.scen")
    starts, goals = [trip.start for trip in trips], [trip.goal for trip in trips]
    plan = tw.plan(board, starts, goals, movement=FOUR_WAY, improve=0.02)
    assert (plan.starts, plan.goals) == (starts, goals)
    assert np.abs(np.diff(plan.array, axis=0)).sum(axis=2).max() == 1
    assert not board.masks("wall")[plan.array[..., 0], plan.array[..., 1]].any()
    configurations = as_cells(plan.array)
    for before, after in pairwise(configurations):
        strides = {pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]}
        assert len(set(after)) == len(after)
        assert not strides & {stride[::-1] for stride in strides}
    if name == "random-32-32-20":
        few = tw.plan(board, starts[:50], goals[:50], movement=FOUR_WAY)
        assert few.cost < 1.15 * sum(few.distances)


def crowded_hall(seed=0, units=60):
    cells = np.argwhere(np.ones((12, 12)))
    random = np.random.default_rng(seed)
    return [random.permutation(cells)[:units] for _ in range(2)]


def test_one_seed_gives_one_plan():
    plans = [tw.plan(np.ones((12, 12)), *crowded_hall(), seed=n, improve=0.1) for n in (0, 0, 1)]
    assert plans[0] == plans[1] != plans[2]


def test_a_plan_tells_its_units_cells_and_arrivals():
    plan = tw.plan(costs_from("..../...."), [(0, 0), (1, 3)], [(0, 3), (1, 3)], movement="king")
    assert (plan.ticks, plan.units, plan.arrivals, plan.cost) == (3, 2, (3, 0), 3)
    assert plan.cells_of(0) == [(0, 0), (0, 1), (0, 2), (0, 3)]  # with no idle zigzag
    assert plan.at(1) == [(0, 1), (1, 3)]
    assert plan.at(99) == plan.goals
    assert pickle.loads(pickle.dumps(plan)) == copy.deepcopy(plan) == plan
    with pytest.raises(tw.InputError, match="no unit 2"):
        plan.cells_of(2)
    assert tw.plan([[1]], [], []).array.shape == (1, 0, 2)


def test_an_impossible_swap_is_named_among_many_units():
    costs = np.ones((14, 12))
    costs[12] = 0
    starts, goals = crowded_hall()
    with pytest.raises(tw.NoPlan) as caught:
        tw.plan(costs, [*starts, (13, 2), (13, 9)], [*goals, (13, 9), (13, 2)], effort=0.1)
    assert (caught.value.reason, caught.value.units) == ("impossible", (60, 61))
    assert "Unit 60 goes from (13, 2) to (13, 9); 61 goes" in str(caught.value)
    assert pickle.loads(pickle.dumps(caught.value)).units == (60, 61)


def test_order_is_kept_in_a_corridor_or_a_ring_of_any_length():
    with pytest.raises(tw.NoPlan, match="units 1 and 2 can never"):
        tw.plan(
            [[1] * 3000], [(0, 0), (0, 5), (0, 2999)], [(0, 9), (0, 2999), (0, 10)], effort=0.01
        )
    ring = np.pad(np.zeros((10, 11)), 1, constant_values=1)
    starts = [(0, 1), (0, 5), (3, 12), (9, 12), (11, 6), (11, 2), (7, 0), (2, 0)]
    with pytest.raises(tw.NoPlan, match="can never") as caught:
        tw.plan(ring, starts, [starts[1], starts[0], *starts[2:]], effort=0.01)
    assert {0, 1} < set(caught.value.units)
    for turn in range(1, 8):  # a search cut short must not call these impossible
        with pytest.raises(tw.NoPlan, match="Gave up"):
            tw.plan(ring, starts, starts[turn:] + starts[:turn], effort=1e-9)


def test_too_little_effort_is_not_called_impossible():
    with pytest.raises(tw.NoPlan, match="a plan may exist") as caught:
        tw.plan(np.ones((12, 12)), *crowded_hall(), effort=1e-6)
    assert caught.value.reason == "gave-up"
    assert caught.value.units


@pytest.mark.parametrize(
    ("starts", "goals", "error", "words"),
    [
        (
            [(0, 0), (0, 0)],
            [(0, 1), (1, 1)],
            tw.InputError,
            r"Units 0 and 1 both start on \(0, 0\)",
        ),
        ([(0, 0), (1, 0)], [(1, 1), (1, 1)], tw.InputError, r"Units 0 and 1 both end on \(1, 1\)"),
        ([(0, 0), (1, 0)], [(1, 1)], tw.InputError, "2 starts and 1 goal"),
        ([(0, 0), (0, 3)], [(1, 1), (1, 0)], tw.NoPlan, r"unit 1 at \(0, 3\) is walled off"),
        ([(0, 0), (0, 2)], [(1, 1), (1, 0)], tw.NoPlan, r"unit 1, the start \(0, 2\) is blocked"),
        ([(0, 0)], [(9, 9)], tw.InputError, "off the map"),
    ],
)
def test_bad_ends_are_named(starts, goals, error, words):
    with pytest.raises(error, match=words):
        tw.plan(costs_from("..#./..##"), starts, goals)


@pytest.mark.parametrize(
    "options", [{"effort": 0}, {"effort": np.inf}, {"improve": -1}, {"seed": 0.5}, {"effort": "x"}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(tw.InputError, match=next(iter(options))):
        tw.plan([[1, 1]], (0, 0), (0, 1), **options)


def test_a_plan_past_the_limit_is_refused():
    starts = np.argwhere(np.ones((1, 9000)))
    with pytest.raises(tw.InputError, match="too large"):
        tw.plan(np.ones((1, 18000)), starts, starts + np.array([0, 9000]))


def test_a_long_queue_moves_as_one():
    starts = np.argwhere(np.ones((1, 3000)))
    assert tw.plan(np.ones((1, 3002)), starts, starts + np.array([0, 2])).ticks <= 6
