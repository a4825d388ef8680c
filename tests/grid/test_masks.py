import pytest

import tilewright as tw
from tests.support import maps

HEXES = tw.Grid(10, 10, "even-q")


@pytest.mark.parametrize(
    ("name", "mask", "index", "sheet_cell", "pixel"),
    [
        ("N", 1, 0, (0, 0), (0, 0)),
        ("N_NE", 3, 2, (0, 2), (0, 88)),
        ("S", 8, 7, (0, 7), (0, 308)),
        ("N_S", 9, 8, (1, 0), (51, 0)),
        ("SE_S", 12, 11, (1, 3), (51, 132)),
        ("N_SE_SW", 21, 20, (2, 4), (102, 176)),
        ("N_NE_SE_S_SW_NW", 63, 62, (7, 6), (357, 264)),
        ("C", 64, 63, (7, 7), (357, 308)),
    ],
)
def test_names_and_places_in_a_sheet(name, mask, index, sheet_cell, pixel):
    assert HEXES.mask(name) == mask
    assert HEXES.mask_name(mask) == name
    x, y = tw.Geometry(HEXES, 51, 44, 40).sheet_corner(mask)
    assert (x, y) == pixel
    assert (x // 51, y // 44) == sheet_cell == divmod(index, 8)


@pytest.mark.parametrize("layout", maps.LAYOUTS)
def test_every_mask_converts_both_ways(layout):
    grid = tw.Grid(2, 3, layout)
    assert grid.center_mask == (256 if layout == "square" else 64)
    for mask in range(1, grid.center_mask + 1):
        assert grid.mask(grid.mask_name(mask)) == grid.mask(grid.sides(mask)) == mask


def test_directions_of_each_shape():
    assert " ".join(HEXES.directions) == "N NE SE S SW NW"
    assert " ".join(tw.Grid(2, 3, "odd-r").directions) == "NE E SE SW W NW"
    assert " ".join(tw.Grid(2, 3).directions) == "N NE E SE S SW W NW"
    assert HEXES.sides(3) == {"N", "NE"}


def test_asking_whether_a_mask_has_a_side():
    assert HEXES.has_side("N_SE", "SE")
    assert not HEXES.has_side("N_SE", "S")
    assert HEXES.has_side("N_SE", ["S", "N"])
    assert not HEXES.has_side(63, [])
    assert not HEXES.has_side("C", HEXES.directions)


@pytest.mark.parametrize("mask", [0, 65, -1, "", "C_N", set(), "E", 1.0, True, None])
def test_invalid_masks_are_refused(mask):
    with pytest.raises(tw.InputError):
        HEXES.mask(mask)
