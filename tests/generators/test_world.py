"""What every world promises, checked with plain loops over its tiles."""

import itertools
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from tests.support.worlds import (
    RIVERS,
    assert_rivers_run_down,
    assert_roads_join_towns,
    cells_of,
    landmasses,
    linked,
    spread,
)

LAYOUTS = ("even-q", "odd-q", "even-r", "odd-r")
SHAPES = ("continent", "islands", "inland")
EVERY_KIND = [(seed, *kind) for seed, kind in enumerate(itertools.product(SHAPES, LAYOUTS * 2))]


@cache
def world(seed, shape="continent", layout="even-q", **options):
    return tw.generate("world", seed=seed, shape=shape, layout=layout, **options)


@pytest.mark.parametrize(("seed", "shape", "layout"), EVERY_KIND)
def test_a_world_is_coherent(seed, shape, layout):
    board = world(seed, shape, layout)
    assert board.grid.layout == layout
    assert tw.check(board) == []
    assert tw.route(board, "start", "goal", movement="motorized").steps > 0
    assert_rivers_run_down(board)
    assert_roads_join_towns(board)


@settings(max_examples=60)
@given(
    seed=st.integers(0, 2**64 - 1),
    rows=st.integers(6, 40),
    cols=st.integers(6, 40),
    layout=st.sampled_from(LAYOUTS),
    shape=st.sampled_from(SHAPES),
    water=st.sampled_from([None, 0, 0.1, 0.5, 0.8]),
    wind=st.sampled_from(["west", "east", "north", "south"]),
)
def test_a_world_of_any_size_is_coherent(**options):
    board = tw.generate("world", **options)
    assert tw.check(board) == []
    assert board.markers["start"] != board.markers["goal"]
    assert_rivers_run_down(board)
    assert_roads_join_towns(board)


def test_all_sixteen_terrains_are_in_common_use():
    boards = [world(*kind) for kind in EVERY_KIND]
    uses = Counter(name for board in boards for name in ("open", *board.layers()))
    assert set(uses) == set(list(tw.STANDARD_TERRAINS)[:16])
    assert min(uses.values()) >= len(boards) / 4


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("water", [0, 0.15, 0.5, 0.85])
def test_the_share_of_water_is_as_asked(shape, water):
    assert (world(5, shape, water=water).masks("water") != 0).mean() == pytest.approx(
        water, abs=0.01
    )


def test_shapes_differ():
    def largest_share(shape):
        sizes = [[len(land) for land in landmasses(world(seed, shape))] for seed in range(8)]
        return np.mean([max(lands) / sum(lands) for lands in sizes])

    assert largest_share("continent") > 0.9
    assert largest_share("islands") < 0.6
    assert (world(1, "inland").masks("water")[[0, -1]] != 0).mean() < 0.1


def test_rivers_merge_and_none_is_a_stub():
    board = world(2, "inland", rows=60, cols=80)
    rivers = cells_of(board, *RIVERS)
    assert sum(len(linked(board, cell, *RIVERS)) > 2 for cell in rivers) >= 10
    for spring in (cell for cell in rivers if len(linked(board, cell, *RIVERS)) == 1):
        assert len(spread(spring, lambda cell: rivers & set(linked(board, cell, *RIVERS)))) >= 4


@pytest.mark.parametrize(
    ("wind", "step"), [("west", (0, 4)), ("east", (0, -4)), ("north", (4, 0)), ("south", (-4, 0))]
)
def test_mountains_cast_rain_shadows(wind, step):
    board = world(4, "inland", rows=70, cols=70, wind=wind)
    peaks = np.argwhere(board.masks("alpine")[4:-4, 4:-4]) + 4
    lee, windward = (
        board.attribute("moisture")[tuple((peaks + way).T)] for way in (step, -np.array(step))
    )
    assert lee.mean() < windward.mean() - 15


def test_mountains_are_high_and_have_foothills():
    board = world(7)
    height = board.attribute("height")
    means = [
        height[board.masks(name) != 0].mean() for name in ("open", "hills", "mountains", "alpine")
    ]
    assert means == sorted(means)
    peaks = cells_of(board, "mountains", "alpine")
    feet = {other for cell in peaks for other in board.grid.neighbors(cell)} - peaks
    assert len(feet & cells_of(board, "hills")) > len(feet) / 2


def test_a_large_inland_region_stays_low_and_mild():
    board = world(7, "inland", rows=200, cols=200, towns=0)
    is_plain = board.masks("open") != 0
    assert np.percentile(board.attribute("height")[is_plain], 95) < 1800
    assert (board.attribute("temperature")[is_plain] < -8).mean() < 0.01


def test_escarpments_face_down_steep_sides():
    board = world(3, "inland", rows=60, cols=80)
    height, cliffs = board.attribute("height"), cells_of(board, "escarpment")
    assert cliffs
    for cell in cliffs:
        assert all(
            height[cell] - height[below] >= 200 for below in linked(board, cell, "escarpment")
        )


def test_towns_have_names_defenses_and_fields():
    board = world(1, rows=110, cols=110)
    tiles = [board.tile(cell) for cell in board.markers["town"]]
    assert len({tile.attributes["name"] for tile in tiles}) == len(tiles) > 60
    assert [tile.attributes["fortification"] for tile in tiles].count(3) == 1
    assert all(tile.attributes["defense"] > 0 and "urban" in tile.terrain for tile in tiles)
    fields = cells_of(board, "croplands")
    assert sum(bool(fields & set(board.grid.neighbors(tile.cell))) for tile in tiles) == len(tiles)


def test_a_town_can_be_named_in_place_of_its_cell():
    board = world(7)
    town = board.markers["town"][1]
    assert tw.route(board, "start", board.attribute("name")[town].upper()).goal == town
    with pytest.raises(tw.InputError, match=f"Did you mean '{board.attribute('name')[town]}'"):
        board.cell(board.attribute("name")[town][:-1])


def test_roads_share_stretches():
    board = world(1, rows=60, cols=80)
    forks = [cell for cell in cells_of(board, "road") if len(linked(board, cell, "road")) > 2]
    assert len(set(forks) - set(board.markers["town"])) >= 5


@pytest.mark.parametrize("count", [0, 1, 25])
def test_the_number_of_towns_can_be_chosen(count):
    board = world(3, towns=count)
    assert len(board.markers.get("town", ())) == count
    assert tw.check(board) == []


@pytest.mark.parametrize("players", [2, 3, 5, 8, 16])
@pytest.mark.parametrize("shape", SHAPES)
def test_players_start_fairly(players, shape):
    board = world(players, shape, rows=40, cols=60, players=players)
    names = [f"player{number}" for number in range(1, players + 1)]
    router = tw.Router(board)
    nearest = [min(router.route(a, b).cost for b in names if b != a) for a in names]
    assert 5 <= min(nearest) <= max(nearest) <= 1.15 * min(nearest)


@pytest.mark.parametrize("seed", [2, 8, 33])
def test_players_have_room_and_a_town_nearby(seed):
    board = world(seed, players=4)
    router = tw.Router(board)
    for name in ("player1", "player2", "player3", "player4"):
        assert router.route(name, "town").cost <= 6
        assert all(map(router.is_free, board.grid.neighbors(board.cell(name))))


def test_islands_stay_apart_with_less_water():
    for seed in range(6):
        sizes = [len(land) for land in landmasses(world(seed, "islands", water=0.3))]
        assert max(sizes) < 0.85 * sum(sizes)


def test_players_do_not_change_the_land():
    with_players = world(7, players=4).copy()
    with with_players.edit() as edit:
        for number in range(1, 5):
            edit.unmark(f"player{number}")
    with_players.recipe = world(7).recipe
    assert with_players == world(7)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": 8, "cols": 8, "towns": 30}, "too small for 30 towns: it has room for"),
        ({"rows": 8, "cols": 8, "players": 12}, "too small for 12 players"),
        ({"rows": 5}, "5 rows × 48 cols is too small"),
        ({"rows": 2049, "cols": 2048}, "too large"),
        ({"layout": "square"}, "even-q"),
        ({"shape": "island"}, "Did you mean 'islands'"),
        ({"water": 40}, "0.4 for 40%"),
        ({"water": float("nan")}, "water"),
        ({"players": 1}, "give 2 to 16"),
        ({"towns": 10**30}, "too small for"),
        ({"towns": -1}, "towns"),
    ],
)
def test_what_cannot_be_made_is_refused(options, message):
    with pytest.raises(tw.InputError, match=message):
        tw.generate("world", seed=1, **options)
