"""The atlas fits its sprites to their place: cold and dry soils, straight coasts and cliffs."""

import numpy as np
import pytest

import tilewright as tw

LAND = [(row, col) for row in range(4) for col in range(3)]
SEA = [(row, col) for row in range(4) for col in range(3, 6)]


def pixels(board):
    return np.asarray(tw.render(board, style="atlas", frame=False).convert("RGB")).astype(int)


def coast(*on_land, at_sea=()):
    board = tw.Board(tw.Grid(4, 6, "even-q"), edges="continue")
    with board.edit() as edit:
        for name in on_land:
            edit.paint(name, LAND)
        for name in ("water", *at_sea):
            edit.paint(name, SEA)
    return board


@pytest.mark.parametrize("soil", ["ice", "sand"])
@pytest.mark.parametrize("relief", ["hills", "mountains"])
def test_nothing_is_green_on_ice_or_sand(soil, relief):
    red, green, blue = pixels(coast(soil, relief))[:, :120].T
    assert not ((green > red + 8) & (green > blue + 20)).any()


def test_ice_has_no_beach_and_no_green_bank():
    board = coast("ice")
    with board.edit() as edit:
        edit.link("river", [(0, 0), (1, 0), (2, 0)])
        edit.set_mask("side_river", (1, 1), "NE_SE")
    _, green, blue = pixels(board).T
    assert (green - blue).max() < 25


def test_a_coast_shows_between_ice_on_land_and_ice_at_sea():
    red = pixels(coast("ice", at_sea=["ice"]))[..., 0]
    assert np.median(red[:, :120]) > np.median(red[:, 170:]) + 15


def test_a_straight_coast_has_bays_and_capes_that_spare_every_center():
    board = tw.Board(tw.Grid(12, 4, "even-q"), edges="continue")
    with board.edit() as edit:
        edit.paint("water", [(row, col) for row in range(12) for col in (2, 3)])
    image, picture = pixels(board), tw.lay_out(board, frame=False)
    is_sea = image[..., 2] > image[..., 0] + 10
    assert np.ptp(is_sea[60:-60].argmax(axis=1)) > 24
    for row, col in np.ndindex(board.shape):
        x, y = map(int, picture.center((row, col)))
        assert is_sea[y, x] == (col >= 2)


def test_the_ground_is_lighter_above_a_cliff_than_below():
    board = tw.Board(tw.Grid(3, 3, "even-q"))
    with board.edit() as edit:
        edit.set_mask("escarpment", (1, 1), 63)
    x, y = map(int, tw.lay_out(board, frame=False).center((1, 1)))
    light = pixels(board).sum(axis=2)
    assert light[y, x - 10] > light[y, x - 50] + 50
