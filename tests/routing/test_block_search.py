"""The block search on every instruction set that runs here, on maps of several blocks."""

import math
import os
import platform
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

import tilewright as tw
from tests.support import maps
from tests.support.reference import Steps
from tilewright._kernels import block_steps
from tilewright._kernels.block_costs import BlockCosts
from tilewright.routing import searcher

INSTRUCTION_SETS = dict(block_steps.INSTRUCTION_SETS)
# Blocks overlap by a cell, so they end at 16, 31 and 46, and one sooner where the map wraps.
SIDES = [1, 2, 3, 4, 14, 15, 16, 17, 18, 29, 30, 31, 32, 33, 45, 46, 47]
COSTS = [[1, 2, 3, 4], [0.5, 1.25], [1, 1, 1, 1, 250], [0.1, 0.3, 0.7], [6e20, 9e20], [1]]


@contextmanager
def instruction_set(name):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(block_steps, "INSTRUCTION_SETS", {name: INSTRUCTION_SETS[name]})
        yield


@pytest.fixture
def no_general_kernel(monkeypatch):
    for name in ("AStar", "Dijkstra"):
        monkeypatch.setattr(searcher, name, lambda *_: pytest.fail("A general kernel ran"))


def random_grid(random):
    wrap = str(random.choice(["none", "none", "rows", "cols", "both"]))
    layout = str(random.choice(["square"] * 3 + maps.LAYOUTS))
    try:
        return tw.Grid(*random.choice(SIDES, 2).tolist(), layout, wrap)
    except tw.InputError:
        return random_grid(random)


def pick(random, cells, count):
    listed = sorted(cells)
    return [listed[index] for index in random.integers(len(listed), size=count)]


def random_queries(random, steps):
    """The ends of routes, and other units for half of them."""
    return [
        (
            pick(random, steps.free, 1)[0],
            pick(random, steps.free, count),
            {name: pick(random, steps.of, 12) for name in ("avoid", "enemies") if has_units},
        )
        for count, has_units in [(1, False), (1, False), (3, False), (20, False), (2, True)]
    ]


def answers(router, queries):
    found = []
    for start, goals, units in queries:
        fields = [router.field(start, toward=toward, **units) for toward in (False, True)]
        ends = [goal for goal in goals if goal in fields[0]]
        route = router.routes([(start, goals)], threads=1, **units)[0]
        found.append((route, *fields, [fields[0].route(end) for end in ends]))
    return found


def check(found, queries, plain):
    for (route, outward, inward, routes), (start, goals, units) in zip(found, queries, strict=True):
        steps = plain.among(start, **units, one_turn=False) if units else plain
        for field in (outward, inward):
            best = steps.cheapest_costs(start, toward=field.toward)
            expected = [best.get(cell, math.inf) for cell in steps.of]
            np.testing.assert_allclose(field.cost.ravel(), expected, rtol=1e-9)
        cheapest = min(outward[goal] for goal in goals)
        assert (route.cost if route else math.inf) == pytest.approx(cheapest, rel=1e-9)
        for each in filter(None, [route, *routes]):
            assert each.start == start
            assert each.goal in goals
            assert each.cost == pytest.approx(steps.cost_along(list(each.cells)), rel=1e-12)


def check_every_instruction_set(new_router, queries, steps):
    for is_prepared in (False, True):
        found = []
        for name in INSTRUCTION_SETS:
            with instruction_set(name):
                router = new_router()
                found.append(answers(router.prepare() if is_prepared else router, queries))
        check(found[0], queries, steps)
        assert all(other == found[0] for other in found)


def test_the_instruction_sets_of_this_processor_are_found():
    expected = {"x86_64": {"sse4.1"}, "AMD64": {"sse4.1"}, "aarch64": {"neon"}, "arm64": {"neon"}}
    assert {"plain", *expected.get(platform.machine(), ())} <= INSTRUCTION_SETS.keys()
    assert "neon" in INSTRUCTION_SETS or not os.environ.get("TILEWRIGHT_SIMDE")


@settings(max_examples=settings().max_examples // 3)
@given(maps.randoms, maps.movements)
def test_arrays(random, movement):
    grid = random_grid(random)
    costs = random.choice(COSTS[random.integers(len(COSTS))], grid.shape)
    costs = np.where(maps.random_walls(random, grid.shape), 0, costs)
    costs[0, 0] = costs.max() or 1
    movement = replace(movement, zones=str(random.choice(["dearer", "stop", "no-sliding"])))
    steps = Steps.on_array(grid, movement, costs)

    def new_router():
        router = tw.Router(costs, movement, layout=grid.layout, wrap=grid.wrap)
        assert router._pool.graph.packing(BlockCosts).is_valid
        return router

    check_every_instruction_set(new_router, random_queries(random, steps), steps)


@settings(max_examples=settings().max_examples // 6)
@given(maps.randoms)
@pytest.mark.long
def test_boards_with_roads_and_one_way_sides_that_change(random):
    grid, movement = random_grid(random), replace(maps.random_movement(random), size=1)
    board = maps.random_board(random, grid, edits=25)
    follower = tw.Router(board, movement)
    follower._pool.graph.packing(BlockCosts)
    for change in [maps.random_edit, maps.random_crossing] * 3:
        with board.edit() as edit:
            change(random, edit, grid)
        follower.is_free((0, 0))
    steps = Steps.on_board(board, movement)
    if steps.free:
        queries = random_queries(random, steps)
        check(answers(follower, queries), queries, steps)
        check_every_instruction_set(lambda: tw.Router(board, movement), queries, steps)


@given(maps.randoms, maps.movements)
def test_an_edit_reaches_every_copy_of_a_cell(random, movement):
    grid = random_grid(random)
    costs = random.integers(1, 4, grid.shape).astype(float)
    shape = {"layout": grid.layout, "wrap": grid.wrap}
    router = tw.Router(costs, movement, **shape)
    router.field((0, 0))
    for cost in random.choice([0, 0, 0, 1, 7, 7, 0.25, math.pi], 6):
        cell = tuple(int(random.choice([0, 1, 14, 15, 16, 30, -1])) % size for size in grid.shape)
        costs[cell] = cost
        router.set_cost(cell, cost)
        if costs.any():
            source = np.argwhere(costs)[-1:]
            expected = tw.field(costs, source, movement=movement, **shape)
            np.testing.assert_allclose(router.field(source).cost, expected.cost, rtol=1e-12)


@pytest.mark.parametrize("name", INSTRUCTION_SETS)
def test_every_size_from_one_cell(name, no_general_kernel):
    """Under AddressSanitizer, this also shows that nothing is read past an edge."""
    with instruction_set(name):
        for rows, cols in np.ndindex(33, 33):
            costs = np.full((rows + 1, cols + 1), 2)
            costs[0, 0] = 1
            for wrap in ("none", "both") if min(rows, cols) >= 2 else ("none",):
                router = tw.Router(costs, "king", wrap=wrap).prepare()
                steps = max(rows, cols) if wrap == "none" else 1
                assert router.field((0, 0))[rows, cols] == 2 * steps
                assert router.field((rows, cols), toward=True)[0, 0] == 2 * steps
                assert router.route((0, 0), [(rows, cols)] * 2).cost == 2 * steps


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("movement", ["standard", "king", tw.Movement(diagonal_cost=1.4)])
def test_ordinary_costs_need_no_general_kernel(costs, movement, no_general_kernel):
    costs = np.random.default_rng(1).choice(costs, (40, 50))
    router = tw.Router(costs, movement)
    route = router.route((0, 0), [(39, 49), (39, 48)], avoid=[(1, 1), (20, 20)])
    field = router.field({(0, 0): 2 * costs[0, 0]}, avoid=[(1, 1), (20, 20)])
    assert field[route.goal] == pytest.approx(route.cost + 2 * costs[0, 0], rel=1e-12)


def test_blocks_serve_again_once_an_odd_cost_is_gone(monkeypatch):
    router = tw.Router(np.tile([1, 2, 2], (400, 20)))
    before = router.route((0, 0), (399, 58))
    for odd in (math.pi, 1e9, 1.5, 0.001):
        router.set_cost((39, 58), odd)
        assert router.field((39, 57))[39, 58] == odd
        router.set_cost((39, 58), 2)
    monkeypatch.setattr(searcher.Searcher, "_astar", None)
    router._pool._searchers.clear()
    assert router.route((0, 0), (399, 58)) == before


def test_costs_are_exact_and_not_the_integers_ratio():
    field = tw.field([[0.3, 0.1, 1], [0.3, 0.7, 1]], (0, 1))
    assert (field[0, 0], field[0, 2], field[1, 2]) == (0.3, 1, math.sqrt(2))
    costs = np.full((300, 300), 99)
    costs[0, 0] = 1
    diagonal = tw.field(costs, (0, 0)).cost.diagonal()
    np.testing.assert_allclose(diagonal, 99 * math.sqrt(2) * np.arange(300), rtol=1e-13)


@pytest.mark.parametrize(("straights", "diagonals"), [(3363, 2378), (8119, 5741), (11482, 8119)])
def test_ways_that_the_integers_can_hardly_tell_apart(straights, diagonals):
    costs = [[1, straights - diagonals], [16_000, diagonals]]
    router, best = tw.Router(costs), min(straights, diagonals * math.sqrt(2))
    tolerance = 1e-7 if best > 8118 else 1e-15
    assert router.field((0, 0))[1, 1] == pytest.approx(best, rel=tolerance)
    assert router.route((0, 0), (1, 1)).cost == pytest.approx(best, rel=tolerance)
    assert (1, 1) in router.reach((0, 0), best)


def test_a_diagonal_cost_near_1_is_not_taken_for_1():
    costs, movement = np.tile([1, 1, 1, 2], (4, 1)), tw.Movement(diagonal_cost=1 + 1e-8)
    assert tw.field(costs, (0, 0), movement=movement)[2, 2] == 2 * (1 + 1e-8)


def test_a_long_thin_map_is_not_cut_into_blocks():
    graph = tw.Router(np.tile([1, 2], (1, 100_000)))._pool.graph
    assert not graph.packing(BlockCosts).is_valid


@pytest.mark.parametrize("is_prepared", [False, True])
@pytest.mark.parametrize("length", [5, 6, 7, 8, 9, 10, 17, 200])
def test_sums_past_32_bits_fall_back(length, is_prepared):
    costs = np.full((3, length), 12_000)
    costs[0, 0], costs[1, :-1] = 1, 0
    router, expected = tw.Router(costs), 12_000 * 2 * length
    if is_prepared:
        router.prepare()
    assert router.route((0, 0), (2, 0)).cost == expected
    assert router.field((0, 0))[2, 0] == expected
    assert router.field((2, 0), toward=True)[0, 0] == expected
    assert len(router.reach((0, 0), expected - 1).cells) == np.count_nonzero(costs) - 1


def test_landmarks_past_32_bits_are_not_cut_short():
    router = tw.Router(np.random.default_rng(0).integers(1000, 3000, (200, 200))).prepare()
    route, kernel = router.route((0, 0), (199, 199)), router._pool.searcher()._astar
    assert route.cost == pytest.approx(router.field((0, 0))[199, 199], rel=1e-6)
    assert 0 < kernel.effort < 200 * 200 / 10


def test_a_head_start_past_32_bits_falls_back():
    assert tw.field([[1, 2, 0, 1]], {(0, 0): 1e12, (0, 3): 0}).cost.tolist() == [
        [1e12, 1e12 + 2, math.inf, 0]
    ]
