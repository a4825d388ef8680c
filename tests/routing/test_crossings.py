"""What a step pays for or is stopped by: lines, sides, bridges, furniture and secret ways."""

import math
from dataclasses import replace

import numpy as np
import pytest

import tilewright as tw
from tests.support.maps import STREAM, board_from
from tilewright.board.furniture import PIECES, is_solid_piece
from tilewright.board.secrets import WIDEST_PASSAGE
from tilewright.board.terrain import THIN_WALL

ROOT_2 = math.sqrt(2)
FALLING = [(index, index) for index in range(8)]
RISING = [(7 - index, index) for index in range(8)]
COLUMN = [(row, 4) for row in range(8)]


def board_with(**lines):
    board = tw.Board(tw.Grid(8, 8))
    with board.edit() as edit:
        for name, cells in lines.items():
            edit.link(name, cells)
    return board


def test_a_diagonal_pays_for_a_river_that_it_crosses():
    router = tw.Router(board_with(river=FALLING))
    assert router.step_cost((4, 3), (3, 4)) == router.step_cost((3, 4), (4, 3)) == 3 * ROOT_2
    assert router.route((4, 3), (3, 4)).cost == router.field((4, 3))[3, 4] == 4
    assert (3, 4) not in router.reach((4, 3), 3.9)
    assert router.step_cost((4, 3), (5, 4)) == ROOT_2  # along the bank
    king = tw.route(board_with(river=FALLING), (4, 3), (3, 4), movement="king")
    assert king.explain().by_terrain == {"river": 3}


@pytest.mark.parametrize("movement", ["standard", "king", tw.Movement(diagonals="corner")])
def test_a_super_river_is_crossed_only_by_a_road(movement):
    board = board_with(super_river=FALLING)
    router = tw.Router(board, movement)
    assert router.wave((4, 3), (3, 4)).route is None
    with pytest.raises(tw.NoRoute):
        router.route((4, 3), (3, 4))
    with pytest.raises(tw.NoPlan):
        tw.plan(router, [(4, 3)], [(3, 4)])
    with board.edit() as edit:
        edit.link("road", [(4, 3), (3, 4)])
    (step,) = router.route((4, 3), (3, 4)).explain().steps
    assert (step.terrain, step.notes) == ("road", ("over super_river", "diagonal"))
    assert step.cost == router.movement.diagonal_cost


@pytest.mark.parametrize("mask", ["W", "SW_W_NW"])
def test_a_diagonal_pays_once_for_an_escarpment(mask):
    board = board_with()
    with board.edit() as edit:
        edit.set_mask("escarpment", COLUMN, mask)
    router = tw.Router(board)
    assert (router.route((3, 0), (3, 7)).cost, router.route((3, 7), (3, 0)).cost) == (10, 7)
    assert router.step_cost((2, 3), (3, 4)) == 4 * ROOT_2


@pytest.mark.parametrize("gap", ["water", "lava", "chasm", "wall"])
def test_a_diagonal_road_is_a_bridge(gap):
    board = board_with(road=RISING)
    with board.edit() as edit:
        edit.paint(gap, [(row, col) for row in range(8) for col in (3, 4)])
        edit.mark("start", (7, 0))
        edit.mark("goal", (0, 7))
    assert tw.route(board, "start", "goal").cells == RISING
    assert tw.wave(board, "goal", "start", movement="standard").route.cells == RISING[::-1]
    assert tw.plan(board, "start", "goal").ticks == 7
    assert tw.check(board) == []
    with pytest.raises(tw.NoRoute):
        tw.route(board, "start", "goal", movement=tw.Movement(diagonals="never"))


@pytest.mark.parametrize(("beside", "cost"), [("water", ROOT_2), ("wall", math.inf)])
def test_a_road_spans_water_but_does_not_squeeze_between_walls(beside, cost):
    board = board_with(road=RISING)
    with board.edit() as edit:
        edit.paint(beside, FALLING)
    assert tw.Router(board).step_cost((4, 3), (3, 4)) == cost
    assert tw.Router(board).field((7, 0))[0, 7] == pytest.approx(7 * cost)


@pytest.mark.parametrize("layout", ["square", "odd-r"])
@pytest.mark.parametrize("flagged", [[(3, "E")], [(4, "W")], [(3, "E"), (4, "W")]])
def test_a_two_way_side_costs_the_same_both_ways(layout, flagged):
    board = tw.Board(tw.Grid(1, 8, layout))
    router = tw.Router(board)
    with board.edit() as edit:
        for col, side in flagged:
            edit.set_mask(STREAM, (0, col), side)
    for ends in [((0, 3), (0, 4)), ((0, 4), (0, 3))]:
        assert router.route(*ends).explain().by_terrain == {"stream": 3}


def test_a_flyer_passes_a_fence_but_no_wall_between_cells():
    board = board_from("..")
    router = tw.Router(board, "flyer")
    with board.edit() as edit:
        edit.set_mask("fence", (0, 0), "E")
    assert router.step_cost((0, 0), (0, 1)) == 1
    with board.edit() as edit:
        edit.define(THIN_WALL)
    assert router.step_cost((0, 0), (0, 1)) == math.inf


@pytest.mark.parametrize("name", tw.MOVEMENTS)
def test_solid_furniture_stops_every_preset_but_flyer(name):
    board = board_from("....")
    with board.edit() as edit:
        for line in ("road", "rail"):
            edit.link(line, board.grid.line((0, 0), (0, 3)))
        edit.paint("water", np.ones(board.shape, bool))
        edit.set_attributes("furniture", [["pillar", "rug", "bones", "piano"]])
    assert tw.Router(board, name).free_cells().tolist() == [[name == "flyer", True, True, True]]


def test_every_solid_piece_is_a_known_one():
    assert {piece.is_solid for piece in PIECES.values()} == {True, False}


def test_a_route_names_the_furniture_that_it_meets(tmp_path):
    board = board_from("S.G")
    with board.edit() as edit:
        edit.set_attribute("furniture", "goal", "chest")
    with pytest.raises(tw.NoRoute, match=r"goal .* is blocked \(chest\)"):
        tw.route(board, "start", "goal")
    assert tw.route(board, "start", "goal", fallback="adjacent").goal == (0, 1)
    (tmp_path / "climber.toml").write_text("furniture_cost = 2")
    route = tw.route(board, "start", "goal", movement=tmp_path / "climber.toml")
    assert route.explain().by_terrain == {"open": 1, "chest": 3}


@pytest.mark.parametrize("seed", range(10))
def test_routes_through_a_crypt_go_around_its_furniture(seed):
    crypt = tw.generate("crypt", seed=seed)
    met = crypt.attribute("furniture")[tw.route(crypt, "start", "goal").indices]
    assert not any(map(is_solid_piece, met))


def test_secret_corridors_stop_whoever_secret_doors_stop():
    level = tw.generate("rogue", seed=3, depth=12)
    is_secret, walker = level.has_attribute("secret"), tw.MOVEMENTS["walker"]
    assert is_secret.any()
    for movement, is_free in [
        (walker, False),
        (tw.Movement(terrain_costs={"secret_door": tw.IMPASSABLE}), False),
        (tw.Movement(secret_corridor_cost=tw.IMPASSABLE), False),
        (replace(walker, secret_corridor_cost=0), True),
        (tw.Movement(), True),
    ]:
        assert set(tw.Router(level, movement).free_cells()[is_secret]) == {is_free}


def test_a_secret_in_a_room_or_in_the_open_is_no_corridor():
    drawn = board_from("...###/S....G/...###")
    world = tw.generate("world", seed=1, rows=16, cols=20)
    for board, cells in ((drawn, [(0, 2), (1, 1), (1, 4)]), (world, np.ones(world.shape, bool))):
        with board.edit() as edit:
            edit.set_attribute("secret", cells, True)
    free = tw.Router(drawn, "walker").free_cells()
    assert (free[0, 2], free[1, 1], free[1, 4]) == (True, True, False)
    assert np.array_equal(tw.Router(world, "walker").free_cells(), tw.Router(world).free_cells())


@pytest.mark.parametrize("layout", ["square", "odd-r", "even-q"])
@pytest.mark.parametrize(("width", "length"), [(1, 4), (2, 2), (3, 5), (WIDEST_PASSAGE, 3)])
def test_a_wide_and_long_secret_passage_stops_a_walker(layout, width, length):
    board = tw.Board(tw.Grid(length + 4, width + 2, layout))
    is_rock, is_secret = np.zeros((2, *board.shape), bool)
    is_rock[2:-2, [0, -1]] = is_secret[2:-2, 1:-1] = True
    ends = (0, 1), (length + 3, 1)
    with board.edit() as edit:
        edit.paint("wall", is_rock)
        edit.set_attribute("secret", is_secret, True)
    assert tw.route(board, *ends).complete
    with pytest.raises(tw.NoRoute):
        tw.route(board, *ends, movement="walker")


def test_a_router_sees_a_far_wall_close_a_wide_secret_passage():
    board = tw.Board(tw.Grid(120, 140))
    with board.edit() as edit:
        edit.paint("wall", (50, 50))
        edit.set_attribute("secret", [(50, 51 + col) for col in range(WIDEST_PASSAGE)], True)
    router = tw.Router(board, "walker")
    assert router.is_free((50, 52))
    with board.edit() as edit:
        edit.paint("wall", (50, 51 + WIDEST_PASSAGE))
    assert not router.is_free((50, 52))
    assert np.array_equal(router.free_cells(), tw.Router(board, "walker").free_cells())
