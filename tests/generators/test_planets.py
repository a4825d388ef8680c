"""Worlds that wrap, their climates, and rivers along sides."""

from functools import cache

import numpy as np
import pytest

import tilewright as tw
from tests.support.worlds import (
    RIVERS,
    any_options,
    assert_coherent,
    cells_of,
    landmasses,
    linked,
    river_corners,
    river_sides,
    spread,
)

LAYOUTS = ("even-q", "odd-q", "even-r", "odd-r")


@cache
def planets():
    return [
        tw.generate("world", seed=seed, wrap="cols", rows=44, cols=80, layout=layout, countries=6)
        for seed, layout in enumerate(LAYOUTS * 4)
    ]


@cache
def with_side_rivers(seed):
    return tw.generate("world", seed=seed, rivers="sides", layout=LAYOUTS[seed % 4])


def share_of(board, terrain, rows=slice(None)):
    return (board.masks(terrain)[rows] != 0)[board.masks("water")[rows] == 0].mean()


@pytest.mark.parametrize("seed", range(20))
def test_any_mix_of_options_is_coherent(seed):
    assert_coherent(tw.generate("world", seed=seed, **any_options(seed)))


@pytest.mark.long
@pytest.mark.parametrize("first", range(20, 320, 100))
def test_hundreds_of_mixes_are_coherent(first):
    for seed in range(first, first + 100):
        assert_coherent(tw.generate("world", seed=seed, **any_options(seed)))


@pytest.mark.parametrize("attribute", ["water", "height", "moisture", "temperature", "country"])
def test_the_seam_is_like_any_other_pair_of_columns(attribute):
    def changes(board):
        plane = board.masks("water") != 0 if attribute == "water" else board.attribute(attribute)
        beside = np.roll(plane, 1, axis=1)
        is_numeric = plane.dtype.kind == "i"
        return (np.abs(plane - beside) if is_numeric else plane != beside).mean(axis=0)

    seam, *others = np.mean([changes(board) for board in planets()], axis=0)
    assert 0.5 * np.mean(others) < seam < 1.6 * np.mean(others)


@pytest.mark.parametrize("lines", [RIVERS, ("road",)])
def test_rivers_and_roads_cross_the_seam(lines):
    assert any(
        other is not None and other.col == board.grid.cols - 1
        for board in planets()
        for cell in cells_of(board, *lines)
        for other in linked(board, cell, *lines)
        if cell[1] == 0
    )


def test_a_planet_has_several_continents():
    for board in planets():
        sizes = sorted(map(len, landmasses(board)), reverse=True)
        assert sizes[1] > sum(sizes) / 10
        assert sizes[2] > sum(sizes) / 25


def test_a_planets_climate_goes_by_latitude():
    for board in planets():
        assert (board.masks("ice")[[0, -1]] != 0).mean() > 0.95
        assert not board.masks("ice")[14:30][board.masks("open")[14:30] != 0].any()
        assert board.masks("jungle").any()
        assert not board.masks("jungle")[:10].any()
        assert not board.masks("jungle")[-10:].any()
        assert not cells_of(board, "ice") & cells_of(board, "urban", *RIVERS)
    assert np.mean([share_of(board, "tundra") for board in planets()]) > 0.03
    assert np.mean([share_of(board, "sand") for board in planets()]) > 0.03


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("climate", "common", "absent"),
    [
        ("arctic", ("ice", "tundra"), ("jungle",)),
        ("desert", ("sand",), ("ice", "forest", "jungle")),
        ("tropical", ("jungle",), ("ice", "tundra", "sand")),
    ],
)
def test_a_climate_covers_the_same_land_in_its_own_way(climate, common, absent, seed):
    board, usual = (
        tw.generate("world", seed=seed, climate=each) for each in (climate, "temperate")
    )
    assert np.array_equal(board.masks("water"), usual.masks("water"))
    assert sum(share_of(board, name) for name in common) > 0.25
    assert not set(absent) & set(board.layers())
    assert board.markers["town"]


@pytest.mark.parametrize("rivers", ["centers", "sides"])
def test_a_planet_of_the_usual_size_has_rivers(rivers):
    for seed in range(12):
        board = tw.generate("world", seed=seed, wrap="cols", rivers=rivers)
        assert len(cells_of(board, *RIVERS)) + len(river_sides(board)) // 2 >= 8


def test_an_odd_number_of_flat_topped_columns_cannot_wrap():
    with pytest.raises(tw.InputError, match="even number, like 48"):
        tw.generate("world", wrap="cols", cols=47)


@pytest.mark.parametrize("seed", range(8))
def test_side_rivers_are_long_and_reach_water(seed):
    board = with_side_rivers(seed)
    assert not set(RIVERS) & set(board.layers())
    assert len(river_sides(board)) > 40
    graph, water = river_corners(board), cells_of(board, "water")
    for spring in (each for each in graph if len(graph[each]) == 1 and not each & {*water, None}):
        river = spread(spring, graph.__getitem__)
        assert len(river) > 6
        assert any(corner & {*water, None} for corner in river)


def test_a_side_river_costs_both_ways_unless_a_road_bridges_it():
    bridges = fords = 0
    for board in map(with_side_rivers, range(4)):
        dry = board.copy()
        with dry.edit() as edit:
            edit.set_masks("side_river", np.zeros(board.shape, int))
        wet_router, dry_router = tw.Router(board), tw.Router(dry)
        for one, other in river_sides(board):
            is_bridged = other in linked(board, one, "road")
            bridges, fords = bridges + is_bridged, fords + (not is_bridged)
            for step in ((one, other), (other, one)):
                assert wet_router.step_cost(*step) == dry_router.step_cost(*step) + 2 * (
                    not is_bridged
                )
    assert 4 <= bridges < fords / 10


def test_side_rivers_merge():
    graphs = [river_corners(with_side_rivers(seed)) for seed in range(8)]
    assert sum(len(others) == 3 for graph in graphs for others in graph.values()) >= 6
