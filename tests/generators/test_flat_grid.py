"""The generators' neighbors, searches, sorts and noise, against plain Python references."""

import itertools
import math

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import tilewright as tw
from tilewright._kernels.noise import noise
from tilewright.generators.flat_grid import FAR, SMALL_GRID, FlatGrid, PathFinder, rising_order
from tilewright.rng import Rng


@pytest.fixture(params=["even-q", "odd-r"])
def flat(request):
    return FlatGrid(tw.Grid(13, 19, request.param))


def test_the_table_of_neighbors_is_the_grids(flat):
    for place in range(flat.count):
        cell = flat.cell(place)
        assert [flat.cell(other) for other in flat.around(place)] == flat.grid.neighbors(cell)
        assert {flat.cell(other) for other in flat.nearby(place, 2)} == set(flat.grid.disk(cell, 2))
        assert set(flat.within([place], 2)) == set(flat.nearby(place, 2))


@pytest.mark.parametrize("layout", ["square", "even-q", "odd-q", "even-r", "odd-r"])
@pytest.mark.parametrize("rows", [3, SMALL_GRID // 19 + 1])
def test_small_and_large_grids_see_the_same_neighbors(layout, rows):
    flat = FlatGrid(tw.Grid(rows, 19, layout))
    values = flat.white_noise(Rng(1), 99)
    expected = np.where(flat.neighbors < 0, -7, values[flat.neighbors]).T
    assert np.array_equal(flat.across(values, -7), expected)


@pytest.mark.parametrize("layout", ["square", "even-q", "odd-q", "even-r", "odd-r"])
@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (5, 1), (5, 8), (6, 7)])
def test_a_shifted_plane_holds_each_cells_neighbor(layout, shape):
    grid, plane = tw.Grid(*shape, layout), np.arange(math.prod(shape)).reshape(shape)
    for side, direction in enumerate(grid.directions):
        beside = [grid.neighbor(cell, direction) for cell in np.ndindex(shape)]
        expected = [-1 if cell is None else plane[cell] for cell in beside]
        assert grid._neighbor_plane(plane, side, outside=-1).ravel().tolist() == expected


def test_a_blur_averages_with_the_neighbors(flat):
    values = flat.white_noise(Rng(1), 999) - 500
    expected = values.tolist()
    for _ in range(2):
        expected = [
            (own + sum(own if other < 0 else expected[other] for other in around)) // 7
            for own, around in zip(expected, flat.neighbors, strict=True)
        ]
    assert flat.blur(values, 2).tolist() == expected


@pytest.mark.parametrize("spread", [9, 2**16, 2**16 + 2, 2**20])
def test_a_long_sort_keeps_equal_values_in_order(spread):
    values = np.random.default_rng(1).integers(spread, size=2 * SMALL_GRID) - spread // 2
    values[:2] = spread // 2 - 1, -spread // 2
    assert rising_order(values).tolist() == sorted(range(len(values)), key=values.__getitem__)


@pytest.mark.parametrize("sources", [[], [5], [5, 200]])
def test_steps_are_those_of_a_flood(flat, sources):
    is_source = flat.flags(sources)
    assert flat.steps_from(is_source).tolist() == flat.flood(is_source).distances.tolist()


def test_a_flood_with_a_limit_is_the_same_below_it(flat):
    sources, rises = flat.flags([5, 200]), 1 + flat.white_noise(Rng(1), 9)
    full, limited = (flat.flood(sources, rises=rises, limit=at).distances for at in (FAR, 15))
    assert np.array_equal(full.clip(max=15), limited.clip(max=15))
    assert (limited == FAR).any()


def plain_path_back(neighbors, costs, start, goal):
    """SciPy's distances over the whole map, followed back straight on first and then clockwise."""
    here, sides = np.nonzero(neighbors >= 0)
    there = neighbors[here, sides]
    graph = csr_array((costs[there], (here, there)), shape=(len(costs), len(costs)))
    distances = dijkstra(graph, indices=start)
    if distances[goal] == math.inf:
        return []
    path, heading = [goal], 0
    while (node := path[-1]) != start:
        ways = neighbors[node]
        heading = next(
            side
            for side in ((heading + turn) % 6 for turn in range(6))
            if ways[side] >= 0 and distances[ways[side]] + costs[node] == distances[node]
        )
        path.append(ways[heading])
    return path


@pytest.mark.parametrize("highest_cost", [1, 3, 300])
def test_paths_are_cheapest_and_break_ties_alike_while_costs_change(flat, highest_cost):
    rng = Rng(highest_cost)
    is_wall = flat.white_noise(rng, 4) == 0
    neighbors = np.where(is_wall[:, None] | is_wall[flat.neighbors], -1, flat.neighbors)
    costs = 1 + flat.white_noise(rng, highest_cost)
    finder, lengths = PathFinder(neighbors, costs), set()
    for start, goal in [(7, 7), *rng.below_each(flat.count, (60, 2)).tolist()]:
        path = finder.path_back(start, goal)
        assert path == plain_path_back(neighbors, costs, start, goal)
        costs[path] = finder.costs[path] = 1
        lengths.add(len(path))
    assert lengths > {0, 1}


def test_noise_at_some_nodes_is_the_same_as_on_all(flat):
    for share in (0, 0.3):
        is_chosen = Rng(1).chance_each(share, (flat.count,))
        some = flat.noise(Rng(2), 300, at=is_chosen)
        assert some.tolist() == flat.noise(Rng(2), 300)[is_chosen].tolist()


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
