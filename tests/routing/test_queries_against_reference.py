"""Every query under random rules and random edits, against SciPy on an explicit graph."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import assume, given

import tilewright as tw
from tests.support import maps, reference
from tests.support.reference import Steps
from tilewright.routing import graph, searcher


@pytest.fixture(autouse=True)
def small_budgets(monkeypatch):
    """Make small maps rebuild labels and landmarks, and widen searches, as large ones do."""
    for module in (graph, searcher):
        monkeypatch.setattr(module, "SHORT_QUERY_EFFORT", 8)
    monkeypatch.setattr(graph, "LANDMARK_EFFORT_PER_CELL", 0.5)
    monkeypatch.setattr(searcher, "FIRST_RADIUS", 1)
    monkeypatch.setattr(searcher, "SHARE_FOR_BLOCKS", 0.5)


def close(value):
    return pytest.approx(value, rel=1e-6, abs=0)


def random_world(random, longest=11):
    """A router, and the reference for its map, which has changed since the router was used."""
    movement, grid = maps.random_movement(random), maps.random_grid(random, longest)
    if grid.wrap != "none" and min(grid.shape) < 2 * movement.size + 1:  # a unit would meet itself
        grid = tw.Grid(*grid.shape, grid.layout)
    on_board = random.random() < 0.6
    source = maps.random_board(random, grid) if on_board else maps.random_costs(random, grid.shape)
    router = tw.Router(source, movement, layout=grid.layout, wrap=grid.wrap).prepare()
    for _ in range(random.integers(3)):
        if on_board:
            with source.edit() as edit:
                maps.random_edit(random, edit, grid)
        else:
            cell = maps.random_cell(random, grid)
            source[cell] = random.integers(3)
            router.set_cost(cell, source[cell])
        router.regions()
    if random.random() < 0.5:
        router.prepare()
    steps = Steps.on_board(source, movement) if on_board else Steps.on_array(grid, movement, source)
    return (router, steps) if steps.free else random_world(random, longest)


def pick(random, cells, count=1):
    listed = sorted(cells)
    return [listed[index] for index in random.integers(len(listed), size=count)]


def random_units(random, steps):
    return {name: pick(random, steps.of, random.integers(3)) for name in ("avoid", "enemies")}


def check_legal(route, steps):
    cells = list(route.cells)
    assert route.step_costs.tolist() == close(
        [steps.of[a][b] for a, b in itertools.pairwise(cells)]
    )
    assert route.cost == close(steps.cost_along(cells))


def check_field(random, field, steps, best, sources):
    expected = [best.get(cell, math.inf) for cell in steps.of]
    assert field.cost.ravel().tolist() == close(expected)
    assert field.cells == sorted(best)
    assert [cell in field for cell in steps.of] == [cell in best for cell in steps.of]
    for cell in pick(random, best, 4):
        route = field.route(cell)
        check_legal(route, steps)
        assert route.cost == field[cell]
        here, source = (route.start, route.goal) if field.toward else (route.goal, route.start)
        assert here == cell
        assert source in sources


@given(maps.randoms)
def test_steps_and_regions(random):
    router, steps = random_world(random)
    assert set(tw.Cells(np.argwhere(router.free_cells()))) == steps.free
    pairs = [(cell, target) for cell in steps.of for target in router.grid.neighbors(cell)]
    expected = [steps.of[cell].get(target, math.inf) for cell, target in pairs]
    np.testing.assert_allclose([router.step_cost(*pair) for pair in pairs], expected, rtol=1e-6)
    regions = steps.regions()
    assert router.regions().ravel().tolist() == [regions.get(cell, 0) for cell in steps.of]


@given(maps.randoms)
def test_routes_among_other_units_with_every_fallback(random):
    router, plain = random_world(random)
    grid = router.grid
    for _ in range(4):
        (start,), (goal,) = pick(random, plain.free), pick(random, plain.of)
        units = random_units(random, plain) if random.random() < 0.6 else {}
        steps = plain.among(start, **units, one_turn=False) if units else plain
        best = steps.cheapest_costs(start)
        beside = [best[cell] for cell in plain.covering(plain.beside(goal)) if cell in best]
        for fallback in (None, "adjacent", "nearest"):
            if goal not in best and (fallback is None or (fallback == "adjacent" and not beside)):
                with pytest.raises(tw.NoRoute) as caught:
                    router.route(start, goal, fallback=fallback, **units)
                assert caught.value.reason == (
                    "unreachable" if goal in steps.free else "goal-blocked"
                )
                continue
            route = router.route(start, goal, fallback=fallback, **units)
            check_legal(route, steps)
            assert (route.start, route.complete) == (start, goal in best)
            assert route.cost == close(best[route.goal])
            if goal in best:
                assert route.goal == goal
            elif beside:
                assert route.cost == close(min(beside))
            else:
                rule = "never" if router.movement.diagonals == "never" else "always"
                open_ground = Steps.on_array(grid, tw.Movement(diagonals=rule), np.ones(grid.shape))
                distances = open_ground.wave(goal)[0]
                assert distances[route.goal] == min(distances[cell] for cell in best)


@given(maps.randoms)
def test_fields_both_ways(random):
    router, steps = random_world(random)
    sources = pick(random, steps.free, random.integers(1, 4))
    for toward in (False, True):
        best = steps.cheapest_costs(*sources, toward=toward)
        check_field(random, router.field(sources, toward=toward), steps, best, sources)


@given(maps.randoms)
def test_reach_among_other_units(random):
    router, plain = random_world(random, longest=16)
    (start,), units = pick(random, plain.free), random_units(random, plain)
    steps = plain.among(start, **units)
    best = steps.cheapest_costs(start)
    budget = best[pick(random, best)[0]] * random.choice([1, 0.4])
    within = {cell: cost for cell, cost in best.items() if cost <= budget * (1 + 1e-9)}
    check_field(random, router.reach(start, budget, **units), steps, within, [start])


@given(maps.randoms)
def test_stepping_and_fleeing(random):
    router, steps = random_world(random, longest=7)
    (goal,) = pick(random, steps.free)
    chase, best = router.field(goal, toward=True), steps.cheapest_costs(goal, toward=True)
    flight = chase.flee()
    for cell in steps.of:
        step = chase.step(cell)
        if cell == goal or cell not in best:
            assert step is None
        else:
            assert steps.of[cell][step] + best[step] == close(best[cell])
    assert flight.cells == sorted(best)
    away = {
        cell: {to: cost for to, cost in ways.items() if to != goal}
        for cell, ways in steps.of.items()
    }
    escapes = steps.with_steps(away, steps.free)
    for cell in pick(random, best, 4):
        onward = escapes.cheapest_costs(cell)
        safest = min(cost - 1.2 * best[to] for to, cost in onward.items() if to in best)
        assert flight[cell] == pytest.approx(safest, abs=1e-9 * max(best.values()))


@given(maps.randoms)
def test_fewest_bends(random):
    router, steps = random_world(random)
    (start,) = pick(random, steps.free)
    best = steps.cheapest_costs(start)
    assume(max(best.values()) < 1e4)  # costs further apart tie by rounding
    bends = {start: {None: -1}}  # by cell, then by the direction of arrival
    for cell in sorted(best, key=best.get):
        for way, target in reference.neighbors(router.grid, cell).items():
            if best[cell] + steps.of[cell].get(target, math.inf) <= best.get(target, -1) + 1e-9:
                fewest = min(count + (came != way) for came, count in bends[cell].items())
                bends.setdefault(target, {})[way] = fewest
    for goal in pick(random, best, 4):
        route = router.route(start, goal, ties="fewest-bends")
        check_legal(route, steps)
        assert (route.start, route.goal, route.cost) == (start, goal, close(best[goal]))
        ways = [router.grid.direction(*step) for step in itertools.pairwise(route.cells)]
        assert len(list(itertools.groupby(ways))) - 1 == min(bends[goal].values())


@given(maps.randoms)
def test_lines_between_waypoints_touch_no_wall(random):
    grid = maps.random_grid(random, longest=18, wraps=False)
    costs = ~maps.random_walls(random, grid.shape)
    costs[0, 0] = True
    router = tw.Router(costs, layout=grid.layout)
    route = router.route((0, 0), pick(random, router.field((0, 0)).cells)[0])
    waypoints = route.waypoints()
    assert [cell for cell in route.cells if cell in waypoints] == list(waypoints)
    assert (waypoints[0], waypoints[-1]) == (route.start, route.goal)
    geometry = tw.Geometry(
        grid, *{"q": (4000, 3464), "r": (3464, 4000), "e": (4000, 4000)}[grid.layout[-1]]
    )
    for start, end in itertools.pairwise(waypoints):
        for point in np.linspace(geometry.center(start), geometry.center(end), 200):
            cell = geometry.cell_at(*point)
            assert cell is not None
            assert costs[cell]


@pytest.mark.parametrize("scale", [1e-6, 1, 1e12])
@pytest.mark.parametrize("spread", [0, 1, 9])
def test_costs_on_any_scale_before_and_after_preparing(scale, spread):
    random, grid = np.random.default_rng(spread), tw.Grid(40, 55)
    costs = scale * 10 ** random.uniform(-spread, 0, grid.shape) * (random.random(grid.shape) > 0.2)
    costs[0, 0] = costs[0, 1] = costs[1, 0] = scale
    router = tw.Router(costs)
    best = Steps.on_array(grid, tw.Movement(), costs).cheapest_costs((0, 0))
    pairs = [((0, 0), goal) for goal in pick(random, best, 60)]
    for _ in range(2):
        assert [route.cost for route in router.routes(pairs)] == close(
            [best[to] for _, to in pairs]
        )
        router.prepare()
