"""Many units on uneven ground, against the plain Python steps and SciPy's Dijkstra."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import tilewright as tw
from tests.support import maps
from tests.support.crowds import as_cells, check_moves, has_plan, places_apart
from tests.support.maps import FOUR_WAY, costs_from
from tests.support.reference import Steps
from tilewright.routing.crowds import context

GROUNDS = {
    "mixed": lambda random, shape: random.integers(1, 10, shape),
    "fractions": lambda random, shape: random.uniform(0.1, 3, shape),
    "specks": lambda random, shape: np.where(random.random(shape) < 0.25, 1000, 1),
    "vast": lambda random, shape: 10 ** random.uniform(-6, 12, shape),
    "roads": lambda random, shape: np.where((np.indices(shape) % 4 == 1).any(axis=0), 1, 50),
}
on_every_ground = pytest.mark.parametrize("ground", GROUNDS)


def weighted(costs, grid=None):
    board = tw.Board(grid or tw.Grid(*np.shape(costs)))
    with board.edit() as edit:
        edit.set_attributes("entry_cost", np.asarray(costs, float))
    return board


def uneven_maps(ground, count):
    """Boards of every layout, with roads, fences and so on, under any movement."""
    for seed in range(count):
        random = np.random.default_rng(seed)
        grid, movement = maps.random_grid(random, longest=9), maps.random_movement(random)
        board = weighted(GROUNDS[ground](random, grid.shape), grid)
        with board.edit() as edit:
            for _ in range(random.integers(6)):
                maps.random_edit(random, edit, grid)
        if ground in ("fractions", "vast"):  # where a bonus could make a step free
            movement = replace(movement, terrain_costs={})
        steps = Steps.on_board(board, movement)
        # Even steps have one cost, or two with diagonals.
        is_uneven = len({cost for exits in steps.of.values() for cost in exits.values()}) > 2
        if is_uneven and places_apart(random, steps, 1):
            yield random, board, steps


def walk(crowd, starts, goals, ticks=200):
    configurations = [list(starts)]
    while configurations[-1] != list(goals) and len(configurations) <= ticks:
        configurations.append(list(crowd.step(configurations[-1], goals)))
    return configurations


def paid(steps, configurations):
    """The cost of all steps, and of the waits before each unit's last step."""
    wait = min(cost for exits in steps.of.values() for cost in exits.values())
    costs = []
    for way in map(list, zip(*configurations, strict=True)):
        while len(way) > 1 and way[-1] == way[-2]:
            way.pop()
        costs += [wait if cell == to else steps.of[cell][to] for cell, to in pairwise(way)]
    return math.fsum(costs)


def close(cost):
    return pytest.approx(cost, rel=1e-9, abs=0)


def test_a_unit_walks_around_a_costly_cell():
    assert tw.Crowd([[1, 1000, 1], [1, 1, 1]]).step([(0, 0)], [(0, 2)]) == [(1, 1)]
    plan = tw.plan([[1, 1000, 1], [1, 1, 1]], [(0, 0)], [(0, 2)], movement=FOUR_WAY)
    assert (plan.ticks, plan.cost, plan.distances) == (4, 4, (2,))


@on_every_ground
def test_a_lone_unit_takes_a_cheapest_route(ground):
    trips = 0
    for random, board, steps in uneven_maps(ground, 80):
        router, [start] = tw.Router(board, steps.movement), places_apart(random, steps, 1)
        least = steps.cheapest_costs(start)
        goal = list(least)[random.integers(len(least))]
        plans = [tw.plan(router, [start], [goal], improve=improve) for improve in (0, 1)]
        ways = [walk(tw.Crowd(router), [start], [goal]), *(as_cells(plan.array) for plan in plans)]
        for way in ways:
            assert list(way[-1]) == [goal]
            assert steps.cost_along([cell for [cell] in way]) == close(least[goal])
        assert router.route(start, goal).cost == close(least[goal])
        assert plans[0].distances == (steps.wave(start)[0][goal],)
        trips += start != goal
    assert trips > 20


@on_every_ground
def test_a_lone_gatherer_goes_to_the_cheapest_resource_and_base(ground):
    hauls = 0
    for random, board, steps in uneven_maps(ground, 60):
        [start] = places_apart(random, steps, 1)
        both_ways = steps.cheapest_costs(start).keys() & steps.cheapest_costs(start, toward=True)
        sites = list(map(tuple, random.permutation(sorted(both_ways - {start})).tolist()))
        if len(sites) < 5:
            continue
        resources, bases = sites[:3], sites[3:5]
        with board.edit() as edit:
            for name, cells in (("U", [start]), ("Res", resources), ("B", bases)):
                edit.mark(name, cells)
        gathering = tw.gather(board, movement=steps.movement, stock=1)
        way, tick = [cell for [cell] in as_cells(gathering.array)], 0
        for haul in gathering.hauls:
            for ends, arrival in ((resources, haul.loaded), (bases, haul.delivered)):
                least = steps.cheapest_costs(*ends, toward=True)[way[tick]]
                assert steps.cost_along(way[tick : arrival + 1]) == close(least)
                tick = arrival
            resources.remove(haul.resource)
            hauls += 1
        assert (gathering.outcome, resources) == ("done", [])
    assert hauls > 45


def test_of_several_goals_the_cheapest_counts():
    assert tw.Crowd(costs_from(".9....")).step([(0, 2)], [[(0, 0), (0, 5)]]) == [(0, 3)]


@pytest.mark.parametrize("cost", [0.3, 7])
@pytest.mark.parametrize("diagonal_cost", [1, math.sqrt(2), 3])
def test_even_ground_counts_steps_whatever_they_cost(cost, diagonal_cost):
    random = np.random.default_rng(0)
    board = weighted(np.ones((7, 9)))
    with board.edit() as edit:
        edit.set_mask("fence", [(2, 3), (3, 3)], "E")
    plain = tw.Movement(diagonal_cost=1)
    priced = replace(plain, base_cost=cost, diagonal_cost=diagonal_cost)
    ends = [places_apart(random, Steps.on_board(board, plain), 20) for _ in range(2)]
    plans = [tw.plan(board, *ends, movement=each, improve=0.1) for each in (plain, priced)]
    assert as_cells(plans[0].array) == as_cells(plans[1].array)
    assert walk(tw.Crowd(board, plain), *ends, 20) == walk(tw.Crowd(board, priced), *ends, 20)


@on_every_ground
def test_crowds_never_collide_and_shortening_never_costs_more(ground):
    savings = 0
    for random, board, steps in uneven_maps(ground, 40):
        starts, wishes = (places_apart(random, steps, 10) for _ in range(2))
        goals = [wishes[unit % len(wishes)] for unit in range(len(starts))]
        configurations = walk(tw.Crowd(board, steps.movement), starts, goals, 15)
        check_moves(steps, configurations)
        costs = []
        for improve in (0, 0.02, 0.1):
            plan = tw.plan(
                board, starts, configurations[-1], movement=steps.movement, improve=improve
            )
            check_moves(steps, as_cells(plan.array))
            assert (plan.starts, plan.goals) == (starts, configurations[-1])
            assert sum(plan.distances) <= plan.cost == sum(plan.arrivals)
            costs.append(paid(steps, as_cells(plan.array)))
        assert max(costs[1:]) <= costs[0] * (1 + 1e-14)
        savings += costs[-1] < costs[0]
    assert savings > 5


def test_shortening_trades_ticks_for_a_lower_cost():
    """Two units meet on a ring road. A step off it is quick, and the way around is cheap."""
    board = weighted([[1] * 7, [1, *[99] * 5, 1], [1] * 7])
    steps, ends = Steps.on_board(board, FOUR_WAY), [(0, 1), (0, 5)]
    rough, plan = (
        tw.plan(board, ends, ends[::-1], movement=FOUR_WAY, improve=improve) for improve in (0, 1)
    )
    assert paid(steps, as_cells(plan.array)) == 4 + 12 < paid(steps, as_cells(rough.array))
    assert plan.ticks > rough.ticks


@on_every_ground
def test_a_plan_is_found_exactly_when_there_is_one(ground):
    for seed in range(30):
        random = np.random.default_rng(seed)
        board = weighted(GROUNDS[ground](random, (2, 4)) * (random.random((2, 4)) < 0.8))
        steps = Steps.on_board(board, FOUR_WAY)
        starts, goals = (places_apart(random, steps, 3) for _ in range(2))
        try:
            outcome = tw.plan(board, starts, goals, movement=FOUR_WAY, improve=0).kind
        except tw.NoPlan as error:
            outcome = error.reason
        assert outcome == ("plan" if has_plan(steps, starts, goals) else "impossible")


@on_every_ground
@pytest.mark.parametrize("diagonals", ["never", "clear"])
def test_a_crowd_on_open_ground_does_not_stall(ground, diagonals):
    for seed in range(3):
        random = np.random.default_rng(seed)
        board = weighted(GROUNDS[ground](random, (10, 12)))
        steps = Steps.on_board(board, tw.Movement(diagonals=diagonals))
        starts, goals = (places_apart(random, steps, 30) for _ in range(2))
        configurations = walk(tw.Crowd(board, steps.movement), starts, goals, 300)
        check_moves(steps, configurations)
        assert configurations[-1] == goals
        with board.edit() as edit:
            for name, cells in (("U", starts[:15]), ("Res", goals[:2]), ("B", goals[2:3])):
                edit.mark(name, cells)
        gathering = tw.gather(board, movement=steps.movement, stock=10, ticks=1000)
        check_moves(steps, as_cells(gathering.array))
        assert (gathering.outcome, sum(gathering.deliveries)) == ("done", 20)


def test_units_that_meet_on_a_road_pass_at_once():
    costs = np.full((3, 30), 4)
    costs[1] = 1
    ends = [(1, 0), (1, 29)]
    assert len(walk(tw.Crowd(costs, FOUR_WAY), ends, ends[::-1])) < 35


def test_edits_that_change_only_costs_are_followed():
    board = weighted(np.ones((2, 3)))
    router = tw.Router(np.ones((2, 3)), FOUR_WAY)
    crowds = [tw.Crowd(board, FOUR_WAY), tw.Crowd(router)]
    for cost, step in [(1, (0, 1)), (9, (1, 0)), (2, (0, 1)), (4, (1, 0)), (1, (0, 1))]:
        router.set_cost((0, 1), cost)
        with board.edit() as edit:
            edit.set_attribute("entry_cost", (0, 1), cost)
        for crowd in crowds:
            assert crowd.step([(0, 0)], [(0, 2)]) == [step]
        assert tw.plan(router, [(0, 0)], [(0, 2)]).at(1) == [step]


def test_a_held_unit_is_passed_on_the_cheaper_side():
    crowd = tw.Crowd(costs_from(".9./.../.2."), FOUR_WAY)
    assert crowd.step([(1, 0), (1, 1)], [(1, 2), None], hold=[1]) == [(2, 0), (1, 1)]


def test_tables_cover_only_the_ground_near_a_short_trip(monkeypatch):
    monkeypatch.setattr(context, "MAX_TABLE_CELLS", 20_000)
    router = tw.Router(GROUNDS["mixed"](np.random.default_rng(0), (300, 400)))
    crowd, ends = tw.Crowd(router), [(150, 200), (156, 208)]
    assert tw.plan(router, ends, ends[::-1]).goals == ends[::-1]
    with pytest.raises(tw.InputError, match="half as many on uneven ground"):
        crowd.step([(0, 0)], [(299, 399)])
    assert walk(crowd, ends, ends[::-1])[-1] == ends[::-1]


@pytest.mark.parametrize(
    ("scale", "most_cells"), [(1, 2**29), (3000, 2**29), (1, 20_000), (1, 30_000)]
)
def test_a_table_widens_as_farther_units_ask(monkeypatch, scale, most_cells):
    """Blocks fill it until their integers or the memory run out, and then A* takes over."""
    monkeypatch.setattr(context, "MAX_TABLE_CELLS", most_cells)
    costs = np.random.default_rng(0).integers(1, 5, (40, 120)) * scale
    costs[0, 0], costs[:30, 60], costs[35:, 110:113] = 1, 0, 0
    router, goal, holder = tw.Router(costs), (5, 5), (33, 60)
    crowd, field = tw.Crowd(router), router.field(goal, toward=True, avoid=[holder])
    for start in [(6, 7), (20, 25), (35, 50), (34, 62), (3, 70), (39, 119), (6, 8)]:
        step, _ = crowd.step([start, holder], [goal, None], hold=[1])
        assert router.step_cost(start, step) + field[step] == pytest.approx(field[start], rel=1e-7)
