"""Every kernel against the plain reference, on random maps under random rules."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tilewright as tw
from tests.support import maps
from tests.support.reference import Steps, all_cells


def expected_refusal(steps, start, goals):
    if start not in steps.free:
        return "start-blocked"
    return None if steps.free & set(goals) else "goal-blocked"


def check_route(router, steps, start, goals, best=None):
    refusal = expected_refusal(steps, start, goals)
    best = best or steps.cheapest_costs(start)
    cheapest = min(best.get(goal, math.inf) for goal in goals)
    if refusal or cheapest == math.inf:
        with pytest.raises(tw.NoRoute) as caught:
            router.route(start, goals)
        assert caught.value.reason == (refusal or "unreachable")
        return
    route = router.route(start, goals)
    cells = list(route.cells)
    assert cells[0] == start
    assert cells[-1] in goals
    assert route.cost == pytest.approx(steps.cost_along(cells), rel=1e-12, abs=0)
    assert route.cost == pytest.approx(cheapest, rel=1e-6, abs=0)


def check_wave(router, steps, start, goals):
    if expected_refusal(steps, start, goals or [start]):
        with pytest.raises(tw.NoRoute):
            router.wave(start, goals or None)
        return
    labels, met = steps.wave(start, goals)
    expected = np.full(steps.grid.shape, -1)
    expected[tuple(np.transpose(list(labels)))] = list(labels.values())
    for ties in ("straight", "reading-order"):
        wave = router.wave(start, goals or None, ties=ties)
        assert np.array_equal(wave.labels, expected)
        if met is None:
            assert wave.route is None
            continue
        cells = list(wave.route.cells)
        assert [labels[cell] for cell in cells] == list(range(labels[met] + 1))
        assert cells[-1] == met
        assert wave.route.cost == pytest.approx(steps.cost_along(cells), rel=1e-12, abs=0)
        if ties == "reading-order" and steps.grid.wrap == "none":
            assert cells == steps.trace_in_reading_order(labels, met)


def check_everything(random, router, steps):
    grid = steps.grid
    for goal_count in (1, 1, 1, 3, 20):
        start = maps.random_cell(random, grid)
        goals = [maps.random_cell(random, grid) for _ in range(goal_count)]
        check_route(router, steps, start, goals)
        check_wave(router, steps, start, goals if random.random() < 0.7 else [])
    regions = steps.regions()
    assert router.regions().ravel().tolist() == [regions.get(cell, 0) for cell in all_cells(grid)]
    check_route(router, steps, start, goals)  # now with the labels built


@given(maps.randoms, maps.movements)
def test_arrays(random, movement):
    grid = maps.random_grid(random)
    costs = maps.random_costs(random, grid.shape)
    router = tw.Router(costs, movement, layout=grid.layout, wrap=grid.wrap)
    check_everything(random, router, Steps.on_array(grid, movement, costs))


@given(maps.randoms, maps.movements)
def test_boards(random, movement):
    board = maps.random_board(random, maps.random_grid(random, longest=14))
    router, steps = tw.Router(board, movement), Steps.on_board(board, movement)
    check_everything(random, router, steps)
    pairs = [(cell, target) for cell in steps.of for target in board.grid.neighbors(cell)]
    expected = [steps.of[cell].get(target, math.inf) for cell, target in pairs]
    np.testing.assert_allclose([router.step_cost(*pair) for pair in pairs], expected, rtol=1e-6)


@given(maps.randoms)
@pytest.mark.long
def test_what_steps_cross_on_a_board_that_changes(random):
    grid = maps.random_grid(random, longest=9, layouts=("square",) * 8 + tuple(maps.LAYOUTS))
    board, movement = tw.Board(grid), maps.random_movement(random)
    router = tw.Router(board, movement)
    for _ in range(14):
        with board.edit() as edit:
            maps.random_crossing(random, edit, grid)
        router.regions()
    steps = Steps.on_board(board, movement)
    for cell in all_cells(grid):
        costs = {target: router.step_cost(cell, target) for target in grid.neighbors(cell)}
        assert {to: cost for to, cost in costs.items() if cost < math.inf} == pytest.approx(
            steps.of[cell]
        )
    check_everything(random, router, steps)
    for start in sorted(steps.free)[:1]:
        for toward in (False, True):
            field = router.field(start, toward=toward)
            costs = {cell: field[cell] for cell in field.cells}
            assert costs == pytest.approx(steps.cheapest_costs(start, toward=toward))


@pytest.mark.long
@given(maps.randoms, maps.movements, st.sampled_from([(17, 23), (5, 330), (330, 5), (62, 66)]))
def test_uniform_squares_across_word_boundaries(random, movement, shape):
    """Jump point search, on maps long enough that jumps and sweeps pause."""
    grid, costs = tw.Grid(*shape), ~maps.random_walls(random, shape)
    router, steps = tw.Router(costs, movement), Steps.on_array(grid, movement, costs)
    start = maps.random_cell(random, grid)
    best = steps.cheapest_costs(start)
    nearby = grid.disk(start, 4)
    for goal in [maps.random_cell(random, grid) for _ in range(25)] + nearby[-25:]:
        check_route(router, steps, start, [goal], best)


@given(maps.randoms, maps.movements)
def test_a_router_follows_edits_and_answers_as_a_new_one(random, movement):
    grid = maps.random_grid(random, longest=12)
    board = maps.random_board(random, grid, edits=3)
    router = tw.Router(board, movement)
    for _ in range(2):
        check_everything(random, router, Steps.on_board(board, movement))
        with board.edit() as edit:
            maps.random_edit(random, edit, grid)
        router.regions()
        if random.random() < 0.3:
            board.undo(edit.patch)
    check_everything(random, router, Steps.on_board(board, movement))
    free = [tuple(cell) for cell in np.argwhere(router.regions() == 1).tolist()]
    if free and not board.layers().keys() & {"ledge", "road"}:  # nothing is one-way
        assert router.route(free[0], free[-1]) == tw.route(
            board, free[0], free[-1], movement=movement
        )


@given(maps.randoms, maps.movements)
def test_set_cost(random, movement):
    grid = maps.random_grid(random, longest=12) if random.random() < 0.7 else tw.Grid(3, 130)
    costs = np.ones(grid.shape)
    router = tw.Router(costs, movement, layout=grid.layout, wrap=grid.wrap)
    for _ in range(2):
        check_everything(random, router, Steps.on_array(grid, movement, costs))
        for _ in range(6):
            cell, cost = maps.random_cell(random, grid), [0, 0, 0, 0, 1, 1, 2][random.integers(7)]
            costs[cell] = cost
            router.set_cost(cell, cost)
    check_everything(random, router, Steps.on_array(grid, movement, costs))
