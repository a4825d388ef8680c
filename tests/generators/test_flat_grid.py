"""The generators' neighbors, priority flood and noise, against plain Python references."""

import itertools
import math

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import tilewright as tw
from tilewright._kernels.noise import noise
from tilewright.generators.flat_grid import SMALL_GRID, FlatGrid
from tilewright.rng import Rng


@pytest.fixture(params=["even-q", "odd-r"])
def flat(request):
    return FlatGrid(tw.Grid(13, 19, request.param))


def test_the_table_of_neighbors_is_the_grids(flat):
    for place in range(flat.count):
        cell = flat.cell(place)
        assert [flat.cell(other) for other in flat.around(place)] == flat.grid.neighbors(cell)
        assert {flat.cell(other) for other in flat.nearby(place, 2)} == set(flat.grid.disk(cell, 2))


@pytest.mark.parametrize("layout", ["square", "even-q", "odd-r"])
@pytest.mark.parametrize("rows", [3, SMALL_GRID // 19 + 1])
def test_small_and_large_grids_see_the_same_neighbors(layout, rows):
    flat = FlatGrid(tw.Grid(rows, 19, layout))
    values = flat.white_noise(Rng(1), 99)
    expected = np.where(flat.neighbors < 0, -7, values[flat.neighbors]).T
    assert np.array_equal(flat.across(values, -7), expected)


def test_a_flood_without_floors_is_dijkstras_search(flat):
    rises = 1 + flat.white_noise(Rng(1), 9)
    steps = np.array(
        [(place, other) for place in range(flat.count) for other in flat.around(place)]
    )
    graph = csr_array((rises[steps[:, 1]], tuple(steps.T)))
    expected = dijkstra(graph, indices=[5, 200], min_only=True)
    assert flat.flood(flat.flags([5, 200]), rises=rises).distances.tolist() == expected.tolist()


def test_a_flood_without_rises_fills_each_hollow_to_its_brim(flat):
    floors = flat.white_noise(Rng(2), 50)
    expected = np.where(flat.is_edge, floors, 99)
    for _ in range(flat.count):
        for place in np.flatnonzero(~flat.is_edge):
            expected[place] = max(floors[place], expected[flat.around(place)].min())
    assert flat.flood(flat.is_edge, floors=floors, rises=0).distances.tolist() == expected.tolist()


def test_amounts_add_up_along_the_tree(flat):
    flood, amounts = flat.flood(flat.flags([0, 100])), flat.white_noise(Rng(3), 9)
    gathered, inherited = np.zeros((2, flat.count), int)
    for place in range(flat.count):
        on_way = place
        while on_way >= 0:
            gathered[on_way] += amounts[place]
            inherited[place] += amounts[on_way]
            on_way = flood.parents[on_way]
    assert flood.sum_subtrees(amounts).tolist() == gathered.tolist()
    assert flood.sum_to_root(amounts).tolist() == inherited.tolist()


def test_noise_is_smooth_and_has_the_stated_spread():
    flat = FlatGrid(tw.Grid(200, 200, "even-q"))
    values = flat.plane(flat.noise(Rng(4), 1000))
    assert abs(values.mean()) < 100
    assert 850 < values.std() < 1150
    assert np.diff(values, axis=0).std() < values.std() / 2


def plain_noise(x, y, key, wavelength, octaves):
    """Gradient noise in floats, with the kernel's choice of a direction at each node."""

    def slope(key, node_x, node_y, x, y):
        word = (key + node_x * 0x9E3779B97F4A7C15 + node_y * 0xC2B2AE3D27D4EB4F) % 2**64
        angle = (((word ^ word >> 32) * 0xBF58476D1CE4E5B9 % 2**64 >> 60) + 0.5) * math.tau / 16
        return math.cos(angle) * (x - node_x) + math.sin(angle) * (y - node_y)

    def weight(node, place):
        return 1 - 3 * (place - node) ** 2 + 2 * abs(place - node) ** 3

    point = complex(x, y) / wavelength + complex(key % 4096, (key >> 16) % 4096) / 4096
    total = 0
    for octave in range(octaves):
        x, y = point.real, point.imag
        for node_x, node_y in itertools.product(
            *(range(math.floor(at), math.floor(at) + 2) for at in (x, y))
        ):
            share = weight(node_x, x) * weight(node_y, y) / 2**octave
            total += share * slope(key + octave, node_x, node_y, x, y)
        point *= complex(1638, 1229) / 1024
    return 4096 * total


def test_noise_is_gradient_noise():
    xs, ys = np.random.default_rng(1).integers(-5000, 5000, (2, 300), dtype=np.int32)
    expected = [
        plain_noise(x, y, 123456789, 700, 3) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)
    ]
    assert noise(xs, ys, 123456789, 700, 3).tolist() == pytest.approx(expected, abs=15)
