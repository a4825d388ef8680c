"""Fields, ranges, other units and batches, on small drawn maps."""

import gc
import math
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tilewright as tw
from tests.support.maps import FOUR_WAY, board_from, costs_from
from tilewright.routing import context_of, graph


def test_following_a_field_costs_what_it_says():
    field = tw.field(costs_from("111/323"), (0, 0))
    assert field.route((1, 2)).cost == field[1, 2] == 5


def test_the_mover_does_not_block_itself():
    assert tw.route(costs_from("S..G"), (0, 0), (0, 3), avoid=(0, 0)).steps == 3


@pytest.mark.parametrize(
    ("drawing", "avoid", "fallback", "end"),
    [("S..#", [], "adjacent", 2), ("S..#G", [], "nearest", 2), ("S.M.G", (0, 2), "nearest", 1)],
)
def test_fallbacks(drawing, avoid, fallback, end):
    goal = (0, len(drawing) - 1)
    route = tw.route(costs_from(drawing), (0, 0), goal, avoid=avoid, fallback=fallback)
    assert (route.goal, route.complete) == ((0, end), False)


def test_fewest_bends_is_no_staircase():
    route = tw.route(np.ones((5, 5)), (0, 0), (4, 4), movement=FOUR_WAY, ties="fewest-bends")
    assert route.steps == 8
    assert np.diff(route.array, 2, axis=0).any(axis=1).sum() == 1


def test_a_field_toward_a_goal_respects_a_ledge():
    board = board_from("...")
    with board.edit() as edit:
        edit.set_mask("ledge", (0, 1), "E")
    assert tw.field(board, (0, 0), toward=True).cost.tolist() == [[0, 1, math.inf]]


def test_fields_regions_and_prepared_routers_see_a_door_close():
    board = board_from("S.G/.#./...")
    router = tw.Router(board, FOUR_WAY).prepare()
    earlier = router.field("start")
    with board.edit() as edit:
        edit.paint("wall", (0, 1))
    assert router.route("start", "goal").steps == router.field("start")["goal"] == 6
    assert earlier.route("goal").cells == [(0, 0), (0, 1), (0, 2)]
    with board.edit() as edit:
        edit.paint("wall", (2, 1))
    assert router.regions()[0].tolist() == [1, 0, 2]


def test_a_flee_map_leaves_sealed_rooms_unreached():
    flight = tw.field(costs_from("....#.."), (0, 1), toward=True).flee()
    assert flight.mask.tolist() == [[1, 1, 1, 1, 0, 0, 0]]
    assert [flight.step((0, col)) for col in (2, 3, 5)] == [(0, 3), None, None]


def test_a_monster_steps_around_another_or_waits():
    chase = tw.field(costs_from(".../..."), (0, 0), toward=True, movement="king")
    assert chase.step((0, 2), avoid=(0, 1)) == (1, 1)
    assert chase.step((0, 2), avoid=[(0, 1), (1, 1)]) is None
    with pytest.raises(tw.InputError, match="toward=True"):
        tw.field([[1]], (0, 0)).step((0, 0))


def test_range_counts_the_detour():
    reach = tw.reach(costs_from("S#./.#./..."), (0, 0), 3, movement=FOUR_WAY)
    assert reach.cells == [(0, 0), (1, 0), (2, 0), (2, 1)]
    assert (9, 9) not in reach
    with pytest.raises(tw.NoRoute, match="within a budget of 3"):
        reach.route((0, 2))


def test_no_sliding_along_an_enemy():
    board, enemy = tw.Board(tw.Grid(7, 7, "even-q")), (3, 3)
    here, there = board.grid.neighbors(enemy)[:2]
    reach = tw.reach(board, here, 5, movement=tw.Movement(zones="no-sliding"), enemies=enemy)
    assert reach[there] == 2
    assert enemy not in reach


def test_a_zone_stops_a_unit_that_enters_it_but_not_one_that_starts_in_it():
    halting = tw.Movement(zones="stop", diagonals="never")
    reach = tw.reach(
        costs_from("......./#.##.##"), (0, 1), 9, movement=halting, enemies=[(1, 1), (1, 4)]
    )
    assert reach.cells == [(0, col) for col in range(5)]


def test_unspent_points_are_not_carried_over():
    route = tw.route(costs_from("S222"), (0, 0), (0, 3))
    assert [turn.cells for turn in route.turns(3)] == [[(0, col), (0, col + 1)] for col in range(3)]
    assert [turn.cost for turn in route.turns(4)] == [4, 2]
    with pytest.raises(tw.InputError, match=r"into \(0, 1\) costs 2, more than a whole turn of 1"):
        route.turns(1)


@pytest.mark.parametrize("middle", [0, 9], ids=["wall", "dear ground"])
def test_waypoints_are_few_and_keep_off_costlier_ground(middle):
    costs = np.ones((9, 21))
    assert tw.route(costs, (0, 0), (8, 20)).waypoints() == [(0, 0), (8, 20)]
    costs[:6, 10] = middle
    waypoints = tw.route(costs, (0, 0), (0, 20)).waypoints()
    assert 3 <= len(waypoints) <= 4
    assert waypoints.array[:, 0].max() == 6


def test_a_route_explains_itself():
    board = board_from("S...G")
    with board.edit() as edit:
        edit.paint("forest", [(0, 1), (0, 2)])
        edit.paint("water", (0, 3))
        edit.link("road", [(0, 2), (0, 3)])
    explanation = tw.route(board, "start", "goal").explain()
    assert explanation.by_terrain == {"forest": 6, "road": 1, "open": 1}
    assert "3. E  to (0, 3): 1 (road; over water), 7 so far" in explanation


def test_a_batch_answers_in_order_and_reports_progress():
    router, done = tw.Router(costs_from("...#.")), []
    found = router.routes([((0, 0), (0, col)) for col in range(5)], threads=3, progress=done.append)
    assert [route and route.steps for route in found] == [0, 1, 2, None, None]
    assert done[-1] == 5
    with pytest.raises(tw.InputError, match=r"Pair 1 .* off the map"):
        router.routes([((0, 0), (0, 1)), ((0, 0), (7, 7))])


def test_an_interrupt_stops_a_batch_and_leaves_the_router_usable(monkeypatch):
    def interrupt(done):
        raise KeyboardInterrupt

    router = tw.Router(np.random.default_rng(1).uniform(1, 9, (200, 200)))
    asked, route = [], router.route
    monkeypatch.setattr(router, "route", lambda *query: asked.append(query) or route(*query))
    with pytest.raises(KeyboardInterrupt):
        router.routes([((0, 0), (199, 199))] * 20_000, progress=interrupt)
    assert len(asked) < 20_000
    router.set_cost((0, 1), 5)
    assert router.step_cost((0, 0), (0, 1)) == 5


def test_queries_on_threads_see_the_map_before_or_after_each_change():
    costs = np.random.default_rng(1).integers(1, 9, (60, 70))
    costs[:-1, 30] = 0
    router, right = tw.Router(costs), set()
    for door in (1, 0):
        router.set_cost((0, 30), door)
        right.add(router.route((0, 0), (0, 69)).cost)

    def toggle_and_route(number):
        router.set_cost((0, 30), number % 2)
        return router.route((0, 0), (0, 69)).cost

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(toggle_and_route, range(400))) == right


def test_landmarks_are_rebuilt_after_a_change_but_never_for_short_queries(monkeypatch):
    builds, place = [], graph.place_landmarks
    monkeypatch.setattr(graph, "place_landmarks", lambda *map_: builds.append(1) or place(*map_))
    router = tw.Router(np.random.default_rng(1).integers(1, 9, (180, 190))).prepare()
    router.set_cost((5, 5), 0)
    for _ in range(3000):
        router.route((0, 0), (6, 6))
    assert len(builds) == 1
    for _ in range(80):
        router.route((0, 0), (179, 189))
    assert len(builds) == 2


def test_a_one_call_route_does_not_keep_its_router_alive(monkeypatch):
    built, refresh = [], graph.CostGraph.refresh
    monkeypatch.setattr(
        graph.CostGraph,
        "refresh",
        lambda *call: built.append(weakref.ref(call[0])) or refresh(*call),
    )
    route = tw.route(np.ones((4, 9)), (0, 0), (3, 8))
    gc.collect()
    assert built[0]() is None
    assert len(route.waypoints()) == 2


def test_the_nearest_cells_of_a_field():
    field = tw.field(costs_from("131/1#1"), (0, 0))
    assert field.nearest(3) == [(0, 0), (1, 0), (0, 1)]
    assert len(field.nearest(99)) == 5


def test_a_pickled_field_keeps_its_costs_and_routes():
    field = pickle.loads(pickle.dumps(tw.field(costs_from("123"), (0, 0))))
    assert field.route((0, 2)).step_costs.tolist() == [2, 3]


def test_a_route_passes_zones_that_end_its_turns():
    halting = tw.Movement(zones="stop", diagonals="never")
    march = tw.route(
        costs_from("......./###.###"), (0, 0), (0, 6), enemies=(1, 3), movement=halting
    )
    assert [turn.goal for turn in march.turns(9)] == [(0, 3), (0, 6)]
    short = tw.route(costs_from("S..#G"), (0, 0), (0, 4), fallback="nearest")
    assert [turn.complete for turn in short.turns(1)] == [True, False]


def test_a_marker_of_enemies_may_have_no_cells_left():
    board = board_from("S....")
    with board.edit() as edit:
        edit.mark("e1", (0, 1))
        edit.unmark("e1")
    assert len(tw.reach(board, "start", 9, enemies="e1").cells) == 5
    with pytest.raises(tw.InputError, match="no longer on any cell"):
        board.cell("e1")


def test_a_step_keeps_to_what_its_field_avoids():
    chase = tw.field(np.ones((2, 3)), (0, 0), toward=True, avoid=(0, 1), movement=FOUR_WAY)
    assert chase.step((0, 2)) == (1, 2)


def test_a_cornered_monster_backs_away_and_never_flees_through_the_threat():
    flight = tw.field(np.ones((1, 40)), (0, 2), toward=True).flee()
    assert [flight.step((0, col)) for col in (1, 0)] == [(0, 0), None]


def test_a_step_is_not_lost_in_rounding():
    assert tw.field([[1, 1e12, 1e-6, 1e-6]], (0, 0), toward=True).step((0, 3)) == (0, 2)


def test_a_big_monster_chases_a_player_in_a_corner():
    router = tw.Router(np.ones((5, 7)), tw.Movement(size=2))
    with pytest.raises(tw.NoRoute, match="size 2 does not fit"):
        router.field((4, 6), toward=True)
    assert router.field((4, 6), toward=True, fallback="adjacent").route((2, 0)).goal == (2, 4)


def test_a_far_cheap_cell_does_not_make_a_range_hold_the_whole_map():
    costs = np.ones((600, 600))
    costs[0, 0] = 0.001
    assert len(pickle.dumps(tw.reach(costs, (300, 300), 5))) < costs.size // 4


def test_a_one_call_route_is_not_changed_by_its_array():
    costs = np.ones((4, 9))
    route = tw.route(costs, (0, 0), (3, 8))
    costs[:] = 0
    assert len(route.waypoints()) == 2


def test_an_explanation_is_never_of_another_map_or_of_a_link_not_taken():
    board = board_from("S.G")
    with board.edit() as edit:
        edit.link("road", [(0, 0), (0, 1)])
    route = tw.route(board, "start", "goal", movement=tw.Movement(link_costs={"road": 5}))
    assert route.explain().by_terrain == {"open": 2}
    with board.edit() as edit:
        edit.paint("hills", (0, 1))
    with pytest.raises(tw.InputError, match="map has changed"):
        route.explain()


def test_an_interrupted_update_is_repeated(monkeypatch):
    def interrupt(*call):
        raise KeyboardInterrupt

    board = board_from("S.G/...")
    router = tw.Router(board, FOUR_WAY)
    with board.edit() as edit:
        edit.paint("wall", (0, 1))
    with monkeypatch.context() as patched:
        patched.setattr(graph.CostGraph, "refresh", interrupt)
        with pytest.raises(KeyboardInterrupt):
            router.route("start", "goal")
    assert router.route("start", "goal").steps == 4


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("mud", -1, r"'mud' at \(0, 1\) is -1"),
        ("mud", "deep", "holds text"),
        ("entry_cost", 0.25, "free"),
    ],
)
def test_a_router_recovers_from_a_map_that_it_cannot_price(name, value, message):
    board = board_from("S.G")
    router = tw.Router(board, tw.Movement(attribute_costs={"mud": 1}, terrain_costs={"sand": -0.5}))
    with board.edit() as edit:
        edit.set_attribute(name, (0, 1), value)
    with pytest.raises(tw.InputError, match=message):
        router.route("start", "goal")
    board.undo(edit.patch)
    assert router.route("start", "goal").cost == 2


def test_an_interrupted_refresh_does_not_leave_old_regions():
    interrupts = [KeyboardInterrupt]

    class InterruptedOnce:
        """Packings are refreshed after the exits, so this stops it with those already changed."""

        def __init__(self, steps):
            pass

        def refresh(self, *window):
            if interrupts:
                raise interrupts.pop()

    router = tw.Router(costs_from(".#."))
    assert router.regions().tolist() == [[1, 0, 2]]
    context_of(router).get_pool().graph.packing(InterruptedOnce)
    with pytest.raises(KeyboardInterrupt):
        router.set_cost((0, 1), 1)
    assert router.regions().tolist() == [[1, 1, 1]]


def test_fear_may_be_an_unsigned_numpy_integer():
    chase = tw.field(np.ones((2, 5)), (0, 0), toward=True)
    assert chase.flee(np.uint8(2)) == chase.flee(2)
