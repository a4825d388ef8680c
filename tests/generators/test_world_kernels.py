"""The flood and the noise, against plain statements of what they are."""

import itertools
import math

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import tilewright as tw
from tilewright._kernels.noise import noise
from tilewright.generators.world.chart import Chart
from tilewright.rng import Rng


@pytest.fixture(params=["even-q", "odd-r"])
def chart(request):
    return Chart(tw.Grid(13, 19, request.param))


def test_the_table_of_neighbors_is_the_grids(chart):
    for place in range(chart.count):
        cell = chart.cell(place)
        assert [chart.cell(other) for other in chart.around(place)] == chart.grid.neighbors(cell)
        assert {chart.cell(other) for other in chart.nearby(place, 2)} == set(
            chart.grid.disk(cell, 2)
        )


def test_a_flood_without_floors_is_dijkstras_search(chart):
    rises = 1 + chart.dice(Rng(1), 9)
    steps = np.array(
        [(place, other) for place in range(chart.count) for other in chart.around(place)]
    )
    graph = csr_array((rises[steps[:, 1]], tuple(steps.T)))
    expected = dijkstra(graph, indices=[5, 200], min_only=True)
    assert chart.flood(chart.flags([5, 200]), rises=rises).levels.tolist() == expected.tolist()


def test_a_flood_without_rises_fills_each_hollow_to_its_brim(chart):
    floors = chart.dice(Rng(2), 50)
    expected = np.where(chart.is_edge, floors, 99)
    for _ in range(chart.count):
        for place in np.flatnonzero(~chart.is_edge):
            expected[place] = max(floors[place], expected[chart.around(place)].min())
    assert chart.flood(chart.is_edge, floors=floors, rises=0).levels.tolist() == expected.tolist()


def test_amounts_add_up_along_the_tree(chart):
    flood, amounts = chart.flood(chart.flags([0, 100])), chart.dice(Rng(3), 9)
    gathered, inherited = np.zeros((2, chart.count), int)
    for place in range(chart.count):
        on_way = place
        while on_way >= 0:
            gathered[on_way] += amounts[place]
            inherited[place] += amounts[on_way]
            on_way = flood.parents[on_way]
    assert flood.gathered(amounts).tolist() == gathered.tolist()
    assert flood.inherited(amounts).tolist() == inherited.tolist()


def test_noise_is_smooth_and_has_the_stated_spread():
    chart = Chart(tw.Grid(200, 200, "even-q"))
    values = chart.plane(chart.noise(Rng(4), 1000))
    assert abs(values.mean()) < 100
    assert 850 < values.std() < 1150
    assert np.diff(values, axis=0).std() < values.std() / 2


def plain_noise(x, y, key, wavelength, octaves):
    """Gradient noise in floats, with the kernel's choice of a direction at each post."""

    def slope(key, post_x, post_y, x, y):
        word = (key + post_x * 0x9E3779B97F4A7C15 + post_y * 0xC2B2AE3D27D4EB4F) % 2**64
        angle = (((word ^ word >> 32) * 0xBF58476D1CE4E5B9 % 2**64 >> 60) + 0.5) * math.tau / 16
        return math.cos(angle) * (x - post_x) + math.sin(angle) * (y - post_y)

    def weight(post, place):
        return 1 - 3 * (place - post) ** 2 + 2 * abs(place - post) ** 3

    point = complex(x, y) / wavelength + complex(key % 4096, (key >> 16) % 4096) / 4096
    total = 0
    for octave in range(octaves):
        x, y = point.real, point.imag
        for post_x, post_y in itertools.product(
            *(range(math.floor(at), math.floor(at) + 2) for at in (x, y))
        ):
            share = weight(post_x, x) * weight(post_y, y) / 2**octave
            total += share * slope(key + octave, post_x, post_y, x, y)
        point *= complex(1638, 1229) / 1024
    return 4096 * total


def test_noise_is_gradient_noise():
    xs, ys = np.random.default_rng(1).integers(-5000, 5000, (2, 300), dtype=np.int32)
    expected = [
        plain_noise(x, y, 123456789, 700, 3) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)
    ]
    assert noise(xs, ys, 123456789, 700, 3).tolist() == pytest.approx(expected, abs=15)
