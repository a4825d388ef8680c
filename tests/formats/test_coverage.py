"""The cells and steps that shapes take, against plain geometry."""

import numpy as np
import pytest

import tilewright as tw
from tilewright.io.coverage import NUDGE, Coverage, edges_of


def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]) > 0


def crosses(start, end, edges):
    return any(
        turn(start, end, a) != turn(start, end, b) and turn(a, b, start) != turn(a, b, end)
        for a, b in edges
    )


@pytest.mark.parametrize("layout", ["square", "odd-q", "even-q", "odd-r", "even-r"])
@pytest.mark.parametrize("seed", range(6))
def test_triangles_and_lines_take_what_plain_geometry_says(layout, seed):
    rng, grid = np.random.default_rng(seed), tw.Grid(*[(5, 8), (9, 2)][seed % 2], layout)
    geometry = tw.Geometry(grid, 40, 28)
    steps = np.subtract(geometry.corners(2, 2), geometry.corners(0, 0)) / 2
    coverage = Coverage(grid, geometry.center((0, 0)), steps, (0, 0))
    triangles = rng.uniform(-0.3, 1.3, (3, 3, 2)) * geometry.size
    line = rng.uniform(0, 1, (3, 2)) * geometry.size
    closed = np.concatenate([edges_of(points, is_closed=True) for points in triangles])
    coverage.add(closed, is_closed=True)
    coverage.add(edges_of(line, is_closed=False), is_closed=False)
    edges = [*closed, line[:2], line[1:]]
    covered, crossed = coverage.covered(), coverage.crossed()

    def is_closed(first, second):
        return crosses(geometry.center(first), geometry.center(second), edges)

    for cell in np.ndindex(grid.shape):
        middle = geometry.center(cell)
        assert covered[cell] == any(
            turn(a, b, middle) == turn(b, c, middle) == turn(c, a, middle) for a, b, c in triangles
        )
        for other in grid.neighbors(cell):
            side = grid.directions.index(grid.direction(cell, other))
            expected = is_closed(cell, other)
            if grid._is_diagonal(side):
                corners = (cell[0], other[1]), (other[0], cell[1])
                expected &= not all(is_closed(cell, at) or is_closed(at, other) for at in corners)
            assert bool(crossed[cell] >> side & 1) == expected, (cell, other)


@pytest.mark.parametrize("way", [1, -1])
def test_a_diagonal_that_grazes_the_end_of_a_wall_is_not_crossed(way):
    grid = tw.Grid(2, 2)
    coverage = Coverage(grid, (0.5, 0.5), (1, 1), np.multiply(NUDGE, way))
    coverage.add(np.array([[(1, 0), (1, 1)]], float), is_closed=False)
    assert coverage.crossed().tolist() == [[grid.mask("E"), grid.mask("W")], [0, 0]]
