"""Routes across levels, against SciPy on one graph of them all."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from scipy import sparse
from scipy.sparse import csgraph

import tilewright as tw
from tests.support import maps
from tests.support.maps import FOUR_WAY
from tests.support.reference import Steps


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    """Make small maps search under rising limits, as large ones do."""
    monkeypatch.setattr("tilewright.routing.levels.FIRST_RADIUS", 1)
    monkeypatch.setattr("tilewright.routing.levels.RADIUS_GROWTH", 2)


def level_from(drawing):
    board = maps.board_from(drawing)
    symbols = np.array([list(row) for row in drawing.split("/")])
    with board.edit() as edit:
        edit.paint("stairs_up", symbols == "<")
        edit.paint("stairs_down", symbols == ">")
    return board


def ends_of(journey):
    return [(level, route.start, route.goal) for level, route in journey.legs]


@given(maps.randoms, maps.movements)
def test_portals_between_random_maps(random, movement):
    arrays = [maps.random_costs(random, random.integers(1, 9, 2)) for _ in range(3)]
    levels = [Steps.on_array(tw.Grid(*costs.shape), movement, costs) for costs in arrays]
    places = [(level, cell) for level, steps in enumerate(levels) for cell in steps.of]
    free = [place for place in places if place[1] in levels[place[0]].free]
    portals = [
        (*(places[index] for index in random.integers(len(places), size=2)), cost)
        for cost in random.choice([0, 0, 1, 2.5, 40], random.integers(25)).tolist()
    ]
    edges = {
        ((level, cell), (level, to)): cost
        for level, cell in places
        for to, cost in levels[level].of[cell].items()
    }
    tolls = {}
    for start, end, cost in portals:
        if start in free and end in free:
            tolls[start, end] = min(cost, tolls.get((start, end), math.inf))
            edges[start, end] = min(cost, edges.get((start, end), math.inf))
    matrix = np.full((len(places),) * 2, math.inf)
    for (start, end), cost in edges.items():
        matrix[places.index(start), places.index(end)] = cost
    best = csgraph.dijkstra(sparse.csr_matrix(csgraph.csgraph_from_dense(matrix, math.inf)))
    router = tw.LevelRouter(arrays, movement, portals=portals)
    for _ in range(4 if free else 0):
        start, goal = (free[index] for index in random.integers(len(free), size=2))
        expected = best[places.index(start), places.index(goal)]
        if expected == math.inf:
            with pytest.raises(tw.NoRoute):
                router.route(start, goal)
            continue
        journey = router.route(start, goal)
        legs = ends_of(journey)
        walked = sum(levels[level].cost_along(list(route.cells)) for level, route in journey.legs)
        paid = sum(tolls[a[::2], b[:2]] for a, b in itertools.pairwise(legs))
        assert (legs[0][:2], legs[-1][::2]) == (start, goal)
        assert [journey.cost, walked + paid] == pytest.approx([expected] * 2, rel=1e-6, abs=0)


def test_generated_levels_join_by_their_stairs():
    boards = tw.generate_levels("crypt", 5, seed=3)
    levels = tw.LevelRouter(boards, "standard")
    down, up = levels.route((0, "start"), (4, "goal")), levels.route((4, "goal"), (0, "start"))
    routes = [tw.route(board, "start", "goal") for board in boards]
    assert ends_of(down) == [(level, way.start, way.goal) for level, way in enumerate(routes)]
    assert down.cost == pytest.approx(4 + sum(route.cost for route in routes))
    assert [level for level, _ in up.legs] == [4, 3, 2, 1, 0]


def test_a_way_may_lead_down_and_up_again_and_follows_edits():
    upper, lower = level_from("S>#>G"), level_from(".<.<.")
    levels = tw.LevelRouter([upper, lower])
    journey = levels.route((0, "start"), (0, "goal"))
    assert ends_of(journey) == [(0, (0, 0), (0, 1)), (1, (0, 1), (0, 3)), (0, (0, 3), (0, 4))]
    assert journey.cost == 6
    with lower.edit() as edit:
        edit.erase("stairs_up", (0, 3))
    with pytest.raises(tw.NoRoute, match=r"stairs at \(0, 3\) on level 0 have no clear partner"):
        levels.route((0, "start"), (0, "goal"))
    with upper.edit() as edit:
        edit.erase("wall", (0, 2))
    assert levels.route((0, "start"), (0, "goal")).cost == 4


def test_a_stairwell_leads_both_ways():
    boards = [level_from(".>."), level_from(".<."), level_from(".<.")]
    with boards[1].edit() as edit:
        edit.paint("stairs_down", (0, 1))
    journey = tw.LevelRouter(boards, portals=None).route((0, (0, 0)), (2, (0, 0)))
    assert (journey.cost, [route.steps for _, route in journey.legs]) == (4, [1, 0, 1])


def test_a_level_may_be_a_router():
    ring = tw.Router(np.ones((1, 9)), wrap="cols")
    assert tw.LevelRouter([ring]).route((0, (0, 0)), (0, (0, 8))).cost == 1


def test_stairs_that_lie_apart_join_if_they_are_the_only_pair():
    journey = tw.LevelRouter([level_from("S.>"), level_from("</./G")]).route((0, "A1"), (1, "goal"))
    assert journey.cost == 5
    with pytest.raises(tw.NoRoute, match="and 2 more have no clear partner"):
        tw.LevelRouter([level_from("S.>"), level_from("</</G")]).route((0, "A1"), (1, "goal"))


def test_a_portal_within_one_map_leads_one_way():
    board = maps.board_from("S........G")
    levels = tw.LevelRouter([board], FOUR_WAY, portals=[((0, (0, 1)), (0, "goal"), 2)])
    there, back = levels.route((0, "start"), (0, "goal")), levels.route((0, "goal"), (0, "start"))
    assert (there.cost, ends_of(there)) == (3, [(0, (0, 0), (0, 1)), (0, (0, 9), (0, 9))])
    assert (back.cost, len(back.legs)) == (9, 1)
    assert levels.route((0, "start"), (0, [(0, 6), (0, 8)])).cost == 4


@pytest.mark.parametrize(
    ("portal", "words"),
    [
        (((0, (0, 0)), (1, (5, 0)), 1), r"Portal 0: Level 1: Cell \(5, 0\) is off the map"),
        (((0, (0, 0)), (2, (0, 0)), 1), "Portal 0: There is no level 2: give 0 to 1"),
        (((-1, (0, 0)), (1, (0, 0)), 1), "no level -1"),
        (((0, (0, 0)), (1, (0, 0)), -1), "cost cannot be -1"),
        (((0, (0, 0)), (1, (0, 0)), math.nan), "cost cannot be nan"),
        (((0, 0), (0, 1), 1), r"\(0, 0\) is not a place"),
        (((0, (0, 0)), (1, (0, 0))), r"Give \(\(level, cell\), \(level, cell\), cost\)"),
    ],
)
def test_a_bad_portal_is_named(portal, words):
    with pytest.raises(tw.InputError, match=words):
        tw.LevelRouter([[[1, 1]], [[1, 1]]], portals=[portal])


def test_a_blocked_end_is_named_with_its_level():
    levels = tw.LevelRouter([[[1, 0]], [[0, 1]]])
    with pytest.raises(tw.NoRoute, match=r"Level 1: .*goal \(0, 0\) is blocked") as caught:
        levels.route((0, (0, 0)), (1, (0, 0)))
    assert caught.value.reason == "goal-blocked"
