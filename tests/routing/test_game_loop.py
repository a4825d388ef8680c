"""Head starts, sources, many steps at once and the fewest turns, against plain references."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

import tilewright as tw
from tests.routing.test_queries_against_reference import (
    check_legal,
    close,
    pick,
    random_units,
    random_world,
)
from tests.support import maps, reference
from tests.support.maps import FOUR_WAY, costs_from

# Fields


def test_a_dict_gives_head_starts():
    field = tw.field([[1] * 5], {(0, 0): 0, (0, 4): 10})
    assert (field.cost.tolist(), field.source_index.tolist()) == ([[0, 1, 2, 3, 4]], [[0] * 5])
    field = tw.field([[1] * 5], {"E1": 1, (0, 0): 0.5})
    assert field.cost.tolist() == [[0.5, 1.5, 2.5, 2, 1]]
    assert field.source_index.tolist() == [[1, 1, 1, 0, 0]]
    assert (field.route((0, 2)).cost, field.source_index.dtype) == (2, np.int32)
    assert tw.field([[1] * 5], {(0, 0): 1e17}).route((0, 4)).cost == 4
    assert np.array_equal(pickle.loads(pickle.dumps(field)).source_index, field.source_index)


@pytest.mark.parametrize("value", [-1, math.nan, math.inf, "far", None, True])
def test_a_bad_head_start_is_named(value):
    with pytest.raises(tw.InputError, match=rf"head start of \(0, 4\).*{value}"):
        tw.field([[1] * 5], {(0, 0): 0, (0, 4): value})


def test_a_unit_stays_on_a_goal_unless_another_is_cheaper_from_there():
    for head_start, step in [(3, None), (52, None), (53, (0, 2))]:
        field = tw.field([[1, 1, 50, 1]], {(0, 0): 0, (0, 3): head_start}, toward=True)
        assert field.step((0, 3), avoid=None) == step


def test_sources_count_in_the_order_given():
    costs, sources = costs_from("1#11#1"), [(0, 4), (0, 3), (0, 0), (0, 3)]
    assert tw.field(costs, sources).source_index.tolist() == [[2, -1, 1, 1, -1, -1]]
    beside = tw.field(costs, {(0, 0): 0, (0, 4): 3}, fallback="adjacent")
    assert beside.source_index.tolist() == [[0, -1, 1, 1, -1, 1]]
    assert beside[0, 2] == 4
    assert tw.reach(np.ones((1, 99)), (0, 50), 1).source_index[0, 48:53].tolist() == [
        -1,
        0,
        0,
        0,
        -1,
    ]
    with pytest.raises(tw.InputError, match="fleeing"):
        _ = tw.field(costs, (0, 2), toward=True).flee().source_index


@given(maps.randoms)
def test_head_starts_and_provinces(random):
    router, steps = random_world(random, longest=18)
    values = random.choice([[0, 1, 2, 3], [0, 0.5, 7, 1e9], random.uniform(0, 5, 4)])
    sources = dict(zip(pick(random, steps.free, 4), values.tolist(), strict=True))
    for toward in (False, True):
        field = router.field(sources, toward=toward)
        alone = [steps.cheapest_costs(source, toward=toward) for source in sources]
        for cell in steps.of:
            offers = [
                best.get(cell, math.inf) + head_start
                for best, head_start in zip(alone, sources.values(), strict=True)
            ]
            assert field[cell] == close(min(offers))
            index = field.source_index[cell]
            assert offers[index] == close(min(offers))
            assert (index == -1) == (min(offers) == math.inf)
        for cell in pick(random, field.cells, 4):
            route = field.route(cell)
            assert (route.goal if toward else route.start) == [*sources][field.source_index[cell]]


@given(maps.randoms)
def test_a_field_among_enemies_costs_what_routes_do(random):
    router, plain = random_world(random)
    (source,), units = pick(random, plain.free), random_units(random, plain)
    steps = plain.among(source, **units, one_turn=False)
    for toward in (False, True):
        best = steps.cheapest_costs(source, toward=toward)
        field = router.field(source, toward=toward, **units)
        assert field.cost.ravel().tolist() == close([best.get(cell, math.inf) for cell in steps.of])
        check_legal(field.route(pick(random, best)[0]), steps)


@given(maps.randoms)
def test_steps_of_many_units(random):
    router, steps = random_world(random)
    field, avoid = router.field(pick(random, steps.free, 2), toward=True), pick(random, steps.of, 6)
    cells = list(steps.of)
    moved = field.steps(cells, avoid=avoid)
    assert (moved.shape, moved.dtype) == ((len(cells), 2), np.int32)
    assert tw.Cells(moved) == [field.step(cell, avoid=avoid) or cell for cell in cells]
    for cell, step in zip(cells, tw.Cells(moved), strict=True):
        own = set(reference.body(router.grid, cell, router.movement.size) or ())
        taken = steps.covering(set(avoid) - own)
        offers = {to: cost + field[to] for to, cost in steps.of[cell].items() if to not in taken}
        lower = [offer for to, offer in offers.items() if field[to] < field[cell] < math.inf]
        if lower:
            assert offers[step] == close(min(lower))
        elif step != cell:  # rounding swallowed the step's cost
            assert offers[step] == field[cell]


def test_steps_of_no_units_and_of_bad_ones():
    chase = tw.field([[1, 1]], (0, 0), toward=True)
    assert chase.steps([]).shape == (0, 2)
    with pytest.raises(tw.InputError, match=r"\(0, 2\) is off the map"):
        chase.steps(np.array([[0, 1], [0, 2]]))
    with pytest.raises(tw.InputError, match="toward=True"):
        tw.field([[1, 1]], (0, 0)).steps([(0, 1)])


# Turns


def by_repeated_reach(reach, start):
    """For each cell, the first turn in which it is reached, and the least spent in that turn."""
    best, front, turn = {start: (0, 0)}, [start], 0
    while front:
        turn, spent = turn + 1, {}
        for origin in front:
            for cell, cost in reach(origin).items():
                if cell not in best:
                    spent[cell] = min(cost, spent.get(cell, math.inf))
        best |= {cell: (turn, cost) for cell, cost in spent.items()}
        front = list(spent)
    return best


def outcome(route, points):
    turns = route.turns(points)
    return len(turns), pytest.approx(turns[-1].cost if turns else 0, abs=1e-6 * points)


@given(maps.randoms)
def test_the_fewest_turns_against_repeated_reach(random):
    router, plain = random_world(random, longest=9)
    (start,) = pick(random, plain.free)
    units = random_units(random, plain) if router.movement.size == 1 else {}
    units = {name: [cell for cell in cells if cell != start] for name, cells in units.items()}
    costs = [cost for ways in plain.of.values() for cost in ways.values()] or [1]
    points = random.choice(costs) * random.choice([1, 1.5, 2, 3, 4, 7])

    def reach(origin):
        field = router.reach(origin, points, **units)
        return {cell: field[cell] for cell in field.cells}

    best = by_repeated_reach(reach, start)
    steps = plain.among(start, **units, one_turn=False) if units else plain
    for count, ties in [(1, "straight"), (1, "straight"), (1, "fewest-bends"), (3, "straight")]:
        goals = pick(random, steps.free, count)
        reached = [best[goal] for goal in goals if goal in best]
        if not reached:
            with pytest.raises((tw.NoRoute, tw.InputError)):
                router.route(start, goals, points=points, **units)
            continue
        route = router.route(start, goals, points=points, ties=ties, **units)
        check_legal(route, steps)
        assert (route.start, route.goal in goals) == (start, True)
        assert outcome(route, points) == min(reached)


def test_a_dearer_route_can_take_fewer_turns():
    router = tw.Router(costs_from("1333331/1#####1/2222222"), FOUR_WAY)
    cheapest, quickest = (router.route((0, 0), (0, 6), points=points) for points in (None, 5))
    assert (cheapest.cost, len(cheapest.turns(5))) == (16, 5)
    assert (quickest.cost, len(quickest.turns(5))) == (17, 4)


def test_trips_across_a_world_never_take_more_turns_than_the_cheapest_and_often_fewer():
    router = tw.Router(tw.generate("world", seed=10), "foot")
    regions = router.regions()
    cells = tw.Cells(np.argwhere(regions == np.bincount(regions[regions > 0]).argmax()))
    random, saved = np.random.default_rng(1), []
    for start, goal in (pick(random, cells, 2) for _ in range(100)):
        counts = [len(router.route(start, goal, points=each).turns(4)) for each in (None, 4)]
        saved.append(counts[0] - counts[1])
    assert min(saved) == 0
    assert sum(saved) >= 5


def test_a_zone_that_stops_units_is_worth_a_detour():
    router = tw.Router(np.ones((4, 7)), replace(FOUR_WAY, zones="stop"))
    for points in (9, 1e300, math.inf):
        route = router.route((1, 0), (1, 6), enemies=[(0, 3)], points=points)
        assert (route.cost, len(route.turns(points))) == (8, 1)


def test_a_zone_ends_a_turn_of_a_fields_route_too():
    router = tw.Router([[1] * 5, [0, 0, 1, 0, 0]], replace(FOUR_WAY, zones="stop"))
    route = router.field((0, 0), enemies=[(1, 2)]).route((0, 4))
    assert [turn.goal for turn in route.turns(9)] == [(0, 2), (0, 4)]


def test_on_open_ground_the_fewest_turns_go_straight():
    grid = tw.Grid(30, 50, "odd-r")
    route = tw.route(np.ones(grid.shape), (2, 3), (27, 45), layout="odd-r", points=4.5)
    assert route.cells == grid.line((2, 3), (27, 45))


@pytest.mark.parametrize("points", [0, -1, math.nan, "4"])
def test_bad_points_are_named(points):
    with pytest.raises(tw.InputError, match=f"points.*{points}"):
        tw.route([[1, 1]], (0, 0), (0, 1), points=points)


def test_too_few_points():
    with pytest.raises(tw.InputError, match="points cannot be 2: the cheapest step costs 3"):
        tw.route([[1, 0, 4, 3, 5]], (0, 2), (0, 4), points=2)
    pairs = [((0, 0), (0, 2)), ((0, 2), (0, 3))]
    stuck, free = tw.Router([[1, 3, 1, 1]]).routes(pairs, points=2)
    assert (stuck, free.cost) == (None, 1)
    with pytest.raises(tw.NoRoute, match="more than a whole turn of 4"):
        tw.route([[1, 3, 5, 1]], (0, 0), (0, 3), points=4)
    short = tw.route([[1, 3, 5, 1, 1]], (0, 0), (0, 4), points=4, fallback="nearest")
    assert (short.goal, short.complete) == ((0, 1), False)
    assert tw.route([[9]], (0, 0), (0, 0), points=1).turns(1) == []
