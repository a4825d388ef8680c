"""The flood and the noise, against plain statements of what they are."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import tilewright as tw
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
    noise = chart.plane(chart.noise(Rng(4), 1000))
    assert abs(noise.mean()) < 100
    assert 850 < noise.std() < 1150
    assert np.diff(noise, axis=0).std() < noise.std() / 2
