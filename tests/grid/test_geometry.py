import numpy as np
import pytest

import tilewright as tw
from tests.support import maps, reference

CLASSIC = tw.Geometry(tw.Grid(10, 10, "even-q"), width=51, height=44, pitch=40)


@pytest.mark.parametrize(
    ("cell", "corner"),
    [
        ((0, 0), (0, 22)),
        ((0, 1), (40, 0)),
        ((3, 2), (80, 154)),
        ((2, 3), (120, 88)),
        ((9, 9), (360, 396)),
    ],
)
def test_sprite_corners(cell, corner):
    assert CLASSIC.corner(cell) == corner


@pytest.mark.parametrize(
    ("pixel", "owner"),
    [
        ((25, 44), (0, 0)),
        ((48, 40), (0, 0)),
        ((65, 22), (0, 1)),
        ((82, 25), (0, 1)),
        ((100, 100), (1, 2)),
        ((145, 110), (2, 3)),
        ((385, 418), (9, 9)),
        ((25, 10), (-1, 0)),
        ((2, 25), (0, -1)),
        ((60, -5), (-1, 1)),
    ],
)
def test_the_cell_under_a_pixel(pixel, owner):
    assert CLASSIC._cells_at(*np.array(pixel)) == owner
    assert CLASSIC.cell_at(*pixel) == (owner if min(owner) >= 0 else None)


def test_size_center_and_outline():
    assert CLASSIC.size == (411, 462)
    assert CLASSIC.center((0, 1)) == (65.5, 22)
    assert CLASSIC.outline((0, 1)) == [(51, 0), (80, 0), (91, 22), (80, 44), (51, 44), (40, 22)]


@pytest.mark.parametrize("layout", maps.LAYOUTS)
def test_every_pixel_belongs_to_the_cell_whose_outline_holds_it(layout):
    grid = tw.Grid(10, 10, layout) if layout == "even-q" else tw.Grid(4, 7, layout)
    geometry = tw.Geometry(grid, *((44, 51) if layout.endswith("r") else (51, 44)), pitch=40)
    y, x = np.indices(geometry.size[::-1])
    rows, cols = geometry._cells_at(x, y)
    for row, col in reference.all_cells(grid):
        corners = geometry.outline((row, col))
        is_inside = np.ones(x.shape, bool)
        for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
            is_inside &= (x1 - x0) * (y + 0.5 - y0) > (y1 - y0) * (x + 0.5 - x0)  # clockwise
        assert np.array_equal(is_inside, (rows == row) & (cols == col))
        assert is_inside.sum() == (1760 if grid.is_hex else 51 * 44)
    for index in range(0, x.size, 97):
        owner = (rows.flat[index], cols.flat[index])
        assert geometry.cell_at(x.flat[index], y.flat[index]) == (owner if owner in grid else None)


def test_sprites_that_cannot_tile_are_refused():
    with pytest.raises(tw.InputError, match="use 26 to 51"):
        tw.Geometry(CLASSIC.grid, 51, 44, 20)


def test_half_of_an_odd_height_rounds_down():
    geometry = tw.Geometry(CLASSIC.grid, 51, 43, 40)
    assert (geometry.corner((1, 0)), geometry.cell_at(25, 85)) == ((0, 64), (1, 0))
