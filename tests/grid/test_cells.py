"""Neighbors, distances, lines, rings and axial coordinates. Cells are (row, col)."""

import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given

import tilewright as tw
from tests.support import maps, reference

HEXES = tw.Grid(10, 10, "even-q")


def walking_distances(grid, start):
    steps = reference.Steps.on_array(grid, tw.Movement(diagonals="always"), np.ones(grid.shape))
    return steps.wave(start)[0]


@pytest.mark.parametrize(
    ("direction", "value", "col_step", "row_step_even", "row_step_odd", "opposite"),
    [
        ("N", 1, 0, -1, -1, "S"),
        ("NE", 2, 1, 0, -1, "SW"),
        ("SE", 4, 1, 1, 0, "NW"),
        ("S", 8, 0, 1, 1, "N"),
        ("SW", 16, -1, 1, 0, "NE"),
        ("NW", 32, -1, 0, -1, "SE"),
    ],
)
def test_even_q_directions(direction, value, col_step, row_step_even, row_step_odd, opposite):
    assert HEXES.mask(direction) == value
    assert HEXES.neighbor((5, 4), direction) == (5 + row_step_even, 4 + col_step)
    assert HEXES.neighbor((5, 5), direction) == (5 + row_step_odd, 5 + col_step)
    assert HEXES.opposite(direction) == opposite


@pytest.mark.parametrize(
    ("layout", "cell", "around"),
    [
        ("even-q", (2, 2), [(1, 2), (2, 3), (3, 3), (3, 2), (3, 1), (2, 1)]),
        ("even-q", (2, 3), [(1, 3), (1, 4), (2, 4), (3, 3), (2, 2), (1, 2)]),
        ("odd-r", (1, 1), [(0, 2), (1, 2), (2, 2), (2, 1), (1, 0), (0, 1)]),
        ("square", (0, 0), [(0, 1), (1, 1), (1, 0)]),
    ],
)
def test_neighbors_run_clockwise_from_north(layout, cell, around):
    assert tw.Grid(5, 7, layout).neighbors(cell) == around


@pytest.mark.parametrize(
    ("start", "end", "distance"),
    [
        ((0, 0), (1, 1), 1),
        ((0, 1), (1, 0), 2),
        ((2, 2), (1, 5), 3),
        ((0, 0), (0, 9), 9),
        ((0, 0), (9, 9), 13),
    ],
)
def test_even_q_distances(start, end, distance):
    assert HEXES.distance(start, end) == distance


@pytest.mark.parametrize("layout", maps.LAYOUTS)
def test_distance_equals_walking_distance_for_every_pair(layout):
    grid = tw.Grid(12, 12, layout)
    for start in reference.all_cells(grid):
        walked = walking_distances(grid, start)
        assert {cell: grid.distance(start, cell) for cell in walked} == walked
        assert len(walked) == 144


@given(maps.randoms)
def test_neighbors_rings_and_disks(random):
    grid = maps.random_grid(random, longest=9)
    center = maps.random_cell(random, grid)
    around = reference.neighbors(grid, center)
    assert [grid.neighbor(center, way) for way in grid.directions] == [
        around.get(way) for way in grid.directions
    ]
    assert {grid.direction(center, cell): cell for cell in grid.neighbors(center)} == around
    walked = walking_distances(grid, center)
    assert {cell: grid.distance(center, cell) for cell in walked} == walked
    for radius in range(6):
        assert sorted(grid.ring(center, radius)) == sorted(c for c in walked if walked[c] == radius)
        assert sorted(grid.disk(center, radius)) == sorted(c for c in walked if walked[c] <= radius)
    assert grid.ring(center, 1) == grid.neighbors(center)
    assert len(grid.disk(center, 10**9)) == grid.rows * grid.cols


@given(maps.randoms)
def test_a_line_is_shortest_on_the_map_and_the_same_both_ways(random):
    grid = maps.random_grid(random, longest=12)
    for _ in range(20):
        start, end = maps.random_cell(random, grid), maps.random_cell(random, grid)
        line = grid.line(start, end)
        assert (line[0], line[-1], len(line)) == (start, end, grid.distance(start, end) + 1)
        assert all(after in grid.neighbors(before) for before, after in itertools.pairwise(line))
        assert grid.line(end, start) == line[::-1]


@pytest.mark.parametrize("layout", maps.LAYOUTS)
def test_a_line_never_strays_more_than_half_a_cell(layout):
    grid = tw.Grid(7, 9, layout)
    sizes = {"q": (1155, 1000), "r": (1000, 1155), "e": (1000, 1000)}
    geometry = tw.Geometry(grid, *sizes[layout[-1]])
    for start, end in itertools.combinations(reference.all_cells(grid), 2):
        centers = np.array([geometry.center(cell) for cell in grid.line(start, end)])
        ideal = np.linspace(centers[0], centers[-1], len(centers))
        assert np.hypot(*(centers - ideal).T).max() <= 501


def test_axial_coordinates_of_a_cell_off_the_map():
    grid = tw.Grid(3, 4, "odd-r")
    assert grid.to_axial((-1, 0)) == (1, -1)
    assert grid.from_axial(1, -1) == grid.from_axial((1, -1)) == (-1, 0)


@pytest.mark.parametrize("layout", maps.HEX_LAYOUTS)
def test_axial_coordinates_go_both_ways_and_measure_distance(layout):
    grid = tw.Grid(6, 7, layout)
    for cell in itertools.product(range(-5, 6), repeat=2):
        assert grid.from_axial(*grid.to_axial(cell)) == cell
    for start, end in itertools.combinations(reference.all_cells(grid), 2):
        q, r = np.subtract(grid.to_axial(start), grid.to_axial(end))
        assert (abs(q) + abs(r) + abs(q + r)) // 2 == grid.distance(start, end)


def test_distance_crosses_the_seam():
    grid = tw.Grid(2, 10, wrap="cols")
    assert grid.distance((0, 0), (0, 9)) == 1
    assert tw.route(np.ones((2, 10)), (0, 0), (0, 9), wrap="cols").steps == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((3, 4, "odd-r", "rows"), "Cannot wrap 3 rows of odd-r hexes.*like 4"),
        ((2, 4, "square", "both"), "Cannot wrap 2 rows"),
        ((0, 4), "rows must be at least 1, not 0"),
        ((4, 2.5), "cols must be a whole number, not 2.5"),
        ((4, 4, "oddq"), "Did you mean 'odd-q'"),
        ((8192, 8193), "8,192 rows × 8,193 cols is too large"),
    ],
)
def test_impossible_grids_are_refused(arguments, message):
    with pytest.raises(tw.InputError, match=message):
        tw.Grid(*arguments)


@pytest.mark.parametrize(
    "address", [(13, 17), [13, 17], np.array([13, 17]), "R14", "r14", "$R$14", "13,17", "(13, 17)"]
)
def test_ways_to_name_a_cell(address):
    cell = tw.Grid(25, 25).cell(address)
    assert cell == (13, 17)
    assert type(cell.row) is type(cell.col) is int


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ((4, 1), r"2 rows × 5 cols.*did you mean \(1, 4\)"),
        ((0, -1), r"\(0, -1\) is off the map.*cols from 0 to 4"),
        ((2**70, 0), "off the map"),
        ((1.0, 2.0), "not a cell"),
        ((True, False), "not a cell"),
        ((1, 2, 3), "not a cell"),
        (None, "not a cell"),
        ("F1", "A1:E2"),
        ("A0", "off the map"),
        ("north", "not a cell"),
    ],
)
def test_bad_cells_are_refused(address, message):
    with pytest.raises(tw.InputError, match=message):
        tw.Grid(2, 5).cell(address)
    with pytest.raises(tw.InputError, match=message):
        tw.route(np.ones((2, 5)), (0, 0), address)


def test_cells_behave_as_a_sequence_and_as_an_index():
    cells, array = tw.Cells([(0, 1), (2, 3), (1, 0)]), np.arange(12).reshape(3, 4)
    assert (2, 3) in cells
    assert (0, 3) not in cells
    assert "north" not in cells
    assert cells[1:] == [(2, 3), (1, 0)]
    assert [array[cell] for cell in cells] == array[cells.indices].tolist() == [1, 11, 4]
    assert np.array(cells).shape == (3, 2)


def test_a_used_grid_can_be_pickled():
    HEXES.distance((0, 0), (1, 1))
    assert pickle.loads(pickle.dumps(HEXES)).neighbors((0, 0)) == HEXES.neighbors((0, 0))
