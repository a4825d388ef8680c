"""The four classroom searches, against the plain reference, the router and the wave."""

import copy
import itertools
import math
import pickle
import re

import numpy as np
import pytest
from hypothesis import given

import tilewright as tw
from tests.support import maps
from tests.support.reference import Steps
from tilewright.scene import race

NAMES = ("bfs", "dijkstra", "astar", "greedy")


def check_verdict(searches):
    """Each claim is made exactly when it holds."""
    words, routes = " ".join(race.verdict(searches)), [each.route for each in searches]
    assert ("no route, so" in words) == (routes[0] is None)
    if routes[0] is None or routes[0].steps == 0 or len(searches) == 1:
        assert "pays" not in words
        return
    least, counts = min(route.cost for route in routes), {len(each.visited) for each in searches}
    for search in searches:
        is_costlier = search.route.cost > least * (1 + 1e-9)
        assert (f"{search._kind.title} pays" in words) == is_costlier
    is_proven = any(each.algorithm in ("dijkstra", "astar") for each in searches)
    assert ("a cheapest" in words or "none is cheaper" in words) == is_proven
    assert ("Each visited" in words) == (len(counts) == 1)
    if len(counts) > 1:
        visits = {each._kind.title: len(each.visited) for each in searches}
        claim = re.search(r"(\S+) visited (\d+) cells? where (\S+) visited (\d+)", words)
        assert visits[claim[1]] == int(claim[2]) < int(claim[4]) == visits[claim[3]]


def check_searches(random, router, steps):
    free = sorted(steps.free)
    if not free:
        return
    start, goal = (free[random.integers(len(free))] for _ in range(2))
    others = [maps.random_cell(random, steps.grid) for _ in range(random.choice([0, 0, 2, 9]))]
    goals, best = [*others, goal], steps.cheapest_costs(start)
    searches = bfs, dijkstra, astar, _ = [tw.trace(router, start, goals, name) for name in NAMES]
    wave = router.wave(start, goals)
    for search in searches:
        visited = list(search.visited)
        assert visited[0] == start
        assert len(set(visited)) == len(visited)
        assert not set(visited[:-1]) & set(goals)
        if wave.route is None:
            assert search.route is None
            assert set(visited) == {cell for cell, cost in best.items() if cost < math.inf}
            continue
        cells = list(search.route.cells)
        assert (cells[0], cells[-1]) == (start, visited[-1])
        assert cells[-1] in goals
        assert search.route.cost == pytest.approx(steps.cost_along(cells), rel=1e-12, abs=0)
    for count in range(1, 5):
        raced = [searches[index] for index in random.permutation(4)[:count]]
        check_verdict(raced)
        if dijkstra.route is not None:
            is_missed = min(each.route.cost for each in raced) > dijkstra.route.cost * (1 + 1e-9)
            assert ("but the cheapest costs" in " ".join(race.verdict(raced))) == is_missed
    costs = [best[cell] for cell in dijkstra.visited]
    assert all(first <= second * (1 + 1e-12) for first, second in itertools.pairwise(costs))
    labels = router.wave(start).labels[bfs.visited.indices]
    assert (np.diff(labels) >= 0).all()
    # The estimate is consistent, so the sums never fall, and no cell needs a second visit.
    sums = astar._history.priorities
    assert (sums[:-1] <= sums[1:] * (1 + 1e-12)).all()
    if wave.route is not None:
        cheapest = min(best.get(each, math.inf) for each in goals)
        assert bfs.route.steps == wave.route.steps
        assert set(astar.visited[:-1]) <= set(dijkstra.visited)
        for search in (dijkstra, astar):
            assert search.route.cost == pytest.approx(cheapest, rel=1e-12, abs=0)
            assert search.route.cost == pytest.approx(router.route(start, goals).cost, rel=1e-6)


@given(maps.randoms, maps.movements)
def test_on_arrays(random, movement):
    grid = maps.random_grid(random, longest=10)
    costs = maps.random_costs(random, grid.shape)
    router = tw.Router(costs, movement, layout=grid.layout, wrap=grid.wrap)
    check_searches(random, router, Steps.on_array(grid, movement, costs))


@given(maps.randoms)
def test_on_boards(random):
    grid, movement = maps.random_grid(random, longest=7), maps.random_movement(random)
    board = maps.random_board(random, grid)
    with board.edit() as edit:
        for _ in range(random.integers(3)):
            maps.random_crossing(random, edit, grid)
    check_searches(random, tw.Router(board, movement), Steps.on_board(board, movement))


@pytest.mark.parametrize("cost", [1, 0.1, 3])
@pytest.mark.parametrize(
    ("layout", "wrap"), [("square", "none"), ("square", "both"), ("odd-r", "cols")]
)
def test_on_open_ground_a_star_visits_only_its_route(cost, layout, wrap):
    """Sums of √2 in another order must still tie."""
    search = tw.trace(np.full((40, 60), cost), (1, 2), (27, 55), layout=layout, wrap=wrap)
    assert search.visited == search.route.cells


def test_where_steps_cost_the_same_dijkstra_is_breadth_first():
    costs = maps.costs_from("...#./.#.../...#.")
    bfs, dijkstra = (tw.trace(costs, (0, 0), (2, 4), name, maps.FOUR_WAY) for name in NAMES[:2])
    assert bfs.visited == dijkstra.visited


def test_a_search_is_a_value():
    search = tw.trace([[1, 2, 1], [1, 1, 1]], (0, 0), (0, 1), "greedy")
    assert (search.visited, search.frontier) == ([(0, 0), (0, 1)], [(1, 0), (1, 1)])
    assert search.route.explain().steps[-1].cost == 2
    assert search == copy.deepcopy(search) == pickle.loads(pickle.dumps(search))
    assert search != tw.trace([[1, 3, 1], [1, 1, 1]], (0, 0), (0, 1), "greedy")
    assert search._repr_png_().startswith(b"\x89PNG")


def test_refusals():
    with pytest.raises(tw.InputError, match="Did you mean 'dijkstra'"):
        tw.trace([[1]], (0, 0), (0, 0), "djikstra")
    with pytest.raises(tw.NoRoute, match=r"the goal \(0, 1\) is blocked"):
        tw.trace([[1, 0]], (0, 0), (0, 1))
    for source in (np.ones((513, 512)), tw.Board(tw.Grid(513, 512))):
        with pytest.raises(tw.InputError, match=r"up to 262,144 cells.* use route"):
            tw.trace(source, (0, 0), (0, 1))
