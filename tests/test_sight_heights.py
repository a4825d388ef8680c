"""Sight with an eye, against exact lines over the ground and against ordinary sight."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

import tilewright as tw
from tests.support import maps, reference
from tilewright.board.terrain import THIN_WALL

BUSH = tw.Terrain("bush", blocks_sight=True, height=0.3)
HEDGE = tw.Terrain("hedge", "side", blocks_sight=True, height=0.4)
# In tenths, which floats cannot hold, and close together, so that many lines just touch.
TENTHS = {"wall": math.inf, "forest": 200, "bush": 3, "fence": math.inf, "hedge": 4}
EYES = [0, 0.1, 0.3, 0.5, 25]
SYMBOLS = {"#": "wall", "+": "door", "f": "forest", "M": "mountains"}


def random_landscape(random, grid, is_level=False):
    board = tw.Board(grid, terrains=[BUSH, HEDGE, THIN_WALL])
    rise = 0 if is_level else random.choice([1, 4, 12, 400])
    tenths = random.integers(0, rise + 1, grid.shape) * (
        random.random(grid.shape) < random.random()
    )
    with board.edit() as edit:
        edit.set_attributes("height", (tenths - 7) / 10)
        for name in ("wall", "forest", "bush"):
            edit.paint(name, random.random(grid.shape) < random.choice([0, 0.03, 0.15]))
        for name in ("fence", "hedge"):
            flags = random.random((*grid.shape, len(grid.directions))) < random.choice([0, 0, 0.05])
            edit.set_masks(name, np.packbits(flags, axis=2, bitorder="little")[..., 0])
    return board


def exact_lines(board, eye):
    grid = board.grid
    ground = np.rint(board.attribute("height") * 10).astype(int).astype(object)
    cover = np.zeros(grid.shape, object)
    for name in ("bush", "forest", "wall"):
        cover[board.masks(name) != 0] = TENTHS[name]
    sides = [
        (cell, other, TENTHS[name])
        for name in ("fence", "hedge")
        for cell in reference.all_cells(grid)
        for way, other in reference.neighbors(grid, cell).items()
        if board.masks(name)[cell] & grid.mask(way)
    ]
    return reference.LinesOverHeights(grid, ground, cover, sides, Fraction(str(eye)) * 10), cover


def landscape(heights, drawing="", layout="square"):
    """Rows are split by "/". A digit is a height in tens of meters, and `SYMBOLS` are terrains."""
    ground = 10 * np.array([list(map(int, row)) for row in heights.split("/")])
    board = tw.Board(tw.Grid(*ground.shape, layout))
    with board.edit() as edit:
        edit.set_attributes("height", ground)
        for row, symbols in enumerate(drawing.split("/")):
            for col, symbol in enumerate(symbols):
                if symbol in SYMBOLS:
                    edit.paint(SYMBOLS[symbol], (row, col))
    return board


def seen_from(board, cell, eye=2):
    """As a drawing, where "o" is seen."""
    return "/".join(map("".join, np.where(tw.visible(board, cell, eye=eye).mask, "o", ".")))


@given(maps.randoms)
def test_cells_are_seen_exactly_where_the_line_is_clear(random):
    grid = maps.random_grid(random, longest=10, wraps=False)
    board, origin = random_landscape(random, grid), maps.random_cell(random, grid)
    eye = EYES[random.integers(len(EYES))]
    (lines, cover), sight = exact_lines(board, eye), tw.visible(board, origin, eye=eye)
    for cell in reference.all_cells(grid):
        if lines.is_clear(origin, cell):
            assert cell in sight
        elif cover[cell] <= lines.eye:  # what is taller may be seen in part
            assert cell not in sight


@given(maps.randoms)
def test_sees_and_a_radius_agree_with_the_whole_view(random):
    grid = maps.random_grid(random, longest=22)
    board, origin = random_landscape(random, grid), maps.random_cell(random, grid)
    eye, radius = EYES[random.integers(len(EYES))], [0, 1, 3, 4.5][random.integers(4)]
    whole_view = tw.visible(board, origin, eye=eye)
    for cell in (maps.random_cell(random, grid) for _ in range(40)):
        assert tw.sees(board, origin, cell, eye=eye) == (cell in whole_view)
    if grid.wrap == "none":
        is_near = tw.visible(tw.Board(grid), origin, radius).mask
        near = tw.visible(board, origin, radius, eye=eye)
        assert np.array_equal(near.mask, whole_view.mask & is_near)


@given(maps.randoms)
def test_sight_is_symmetric(random):
    grid = maps.random_grid(random, longest=8)
    board, eye = random_landscape(random, grid), EYES[random.integers(len(EYES))]
    with board.edit() as edit:
        scale = random.choice([1, math.pi, 9999.7])
        edit.set_attributes("height", board.attribute("height") * scale)
    clear = np.nonzero(board.masks("wall") | board.masks("forest") | board.masks("bush") == 0)
    cells, radius = list(zip(*clear, strict=True)), [None, 3][random.integers(2)]
    seen = np.array([tw.visible(board, cell, radius, eye=eye).mask[clear] for cell in cells])
    assert np.array_equal(seen, seen.T)


@given(maps.randoms)
def test_on_level_ground_a_low_eye_sees_what_ordinary_sight_sees(random):
    grid = maps.random_grid(random, longest=24)
    board, origin = random_landscape(random, grid, is_level=True), maps.random_cell(random, grid)
    eye, radius = [0, 0.2][random.integers(2)], [None, 3, 6.5][random.integers(3)]
    assert tw.visible(board, origin, radius, eye=eye) == tw.visible(board, origin, radius)
    ordinary = tw.visible(board, origin)
    for cell in (maps.random_cell(random, grid) for _ in range(20)):
        assert tw.sees(board, origin, cell, eye=eye) == (cell in ordinary)


@given(maps.randoms)
def test_a_seam_is_like_any_other_place(random):
    grid = tw.Grid(
        *(2 * random.integers(2, 6, 2)).tolist(), str(random.choice(maps.LAYOUTS)), "both"
    )
    board, origin = random_landscape(random, grid), maps.random_cell(random, grid)
    moved = tw.Board(grid, terrains=board.own_terrains)
    with moved.edit() as edit:
        edit.set_attributes("height", np.roll(board.attribute("height"), 2, (0, 1)))
        for name, masks in board.layers().items():
            edit.set_masks(name, np.roll(masks, 2, (0, 1)))
    seen = tw.visible(moved, np.add(origin, 2) % grid.shape, eye=0.3).mask
    assert np.array_equal(seen, np.roll(tw.visible(board, origin, eye=0.3).mask, 2, (0, 1)))


@pytest.mark.parametrize("layout", maps.LAYOUTS)
def test_every_cell_of_the_smallest_maps(layout):
    random = np.random.default_rng(5)
    for rows, cols in itertools.product(range(1, 5), repeat=2):
        board = random_landscape(random, tw.Grid(rows, cols, layout))
        cells = reference.all_cells(board.grid)
        for origin in cells:
            seen = [cell for cell in cells if tw.sees(board, origin, cell, eye=0.2)]
            assert tw.visible(board, origin, eye=0.2).cells == seen
            assert origin in seen


def test_a_ridge_hides_the_valley():
    board = landscape("00300000/00300000/00300000")
    assert seen_from(board, (1, 0)) == "ooo...../ooo...../ooo....."
    assert seen_from(board, (1, 7)) == "..oooooo/..oooooo/..oooooo"
    assert tw.visible(board, (1, 0)).mask.all()


def test_a_peak_sees_over_the_ridge_but_not_its_far_foot():
    assert seen_from(landscape("900400000"), (0, 0)) == "oooo..ooo"


def test_a_higher_eye_sees_more():
    board = landscape("00300")
    assert [tw.sees(board, (0, 0), (0, 4), eye=eye) for eye in (29.9, 30)] == [False, True]


def test_a_diagonal_ridge_has_no_gaps():
    board = landscape("000030/000300/003000/030000/300000")
    assert seen_from(board, (0, 0)) == "ooooo./oooo../ooo.../oo..../o....."


@pytest.mark.parametrize("slope", [(0, 70), (33, 33), (-90, 13)])
def test_an_even_slope_hides_nothing(slope):
    board = tw.Board(tw.Grid(9, 12))
    with board.edit() as edit:
        edit.set_attributes("height", np.tensordot(slope, np.indices(board.shape), 1) / 10)
    assert tw.visible(board, (2, 3), eye=0).mask.all()


def test_a_forest_is_seen_over_from_a_hill():
    assert seen_from(landscape("00000000", "..f....."), (0, 0)) == "ooo....."
    assert seen_from(landscape("40000000", "..f....."), (0, 0)) == "ooo.oooo"
    assert seen_from(landscape("00000000", "..f....."), (0, 0), eye=20) == "oooooooo"


@pytest.mark.parametrize("symbol", "#+")
def test_walls_and_doors_are_never_seen_over(symbol):
    assert seen_from(landscape("90000", f"..{symbol}.."), (0, 0), eye=1e6) == "ooo.."


def test_mountains_block_only_by_their_height():
    assert seen_from(landscape("91119", "MMMMM"), (0, 0)) == "ooooo"
    assert seen_from(landscape("11911", "MMMMM"), (0, 0)) == "ooo.."


def test_a_mountain_with_no_height_blocks_as_it_does_without_an_eye():
    board = tw.Board(tw.Grid(1, 5))
    with board.edit() as edit:
        edit.paint("mountains", (0, 2))
    assert seen_from(board, (0, 0), eye=500) == "ooo.."


def test_a_terrain_has_the_height_of_its_name_unless_it_states_one():
    assert tw.Terrain("forest", cost=9).height == tw.STANDARD_TERRAINS["forest"].height == 20
    assert tw.Terrain("forest", height=5).height == 5
    assert tw.Terrain("thicket").height == THIN_WALL.height == math.inf


@pytest.mark.parametrize("layout", ["square", "odd-r"])
def test_a_very_long_corridor(layout):
    assert tw.visible(tw.Board(tw.Grid(1, 300_000, layout)), (0, 0), eye=2).mask.all()


@pytest.mark.parametrize("bad", [-1, math.nan, 1e7, "2", True])
def test_a_bad_height_of_a_terrain_is_refused(bad):
    with pytest.raises(tw.InputError, match="The height of jungle"):
        tw.Terrain("jungle", height=bad)


@pytest.mark.parametrize("bad", [-1, math.nan, math.inf, "2", True, (0, 0)])
def test_a_bad_eye_is_refused(bad):
    with pytest.raises(tw.InputError, match=r"^eye (cannot|must) be"):
        tw.visible(landscape("00"), [], eye=bad)
    with pytest.raises(tw.InputError, match=r"^eye (cannot|must) be"):
        tw.sees(landscape("00"), (0, 0), (0, 1), eye=bad)


@pytest.mark.parametrize("bad", ["high", math.nan, -math.inf, 2**62])
def test_bad_ground_is_refused_by_its_value_and_place(bad):
    board = tw.Board(tw.Grid(3, 8, wrap="cols"))
    with board.edit() as edit:
        edit.set_attribute("height", (1, 7), bad)
    with pytest.raises(tw.InputError, match=rf"'height' is '?{bad}'? at \(1, 7\).* Set one"):
        tw.visible(board, (0, 0), 2, eye=2)


def test_an_array_has_no_heights():
    with pytest.raises(tw.InputError, match="Give a Board with the attribute 'height'"):
        tw.visible([[1, 2]], (0, 0), eye=2)


@pytest.mark.parametrize("layout", ["odd-q", "even-q", "odd-r", "even-r"])
@pytest.mark.parametrize("slope", [(100, 0), (-100, 0), (0, 100), (0, -100), (70, -40)])
def test_an_even_slope_hides_nothing_along_the_edge_of_hexes(layout, slope):
    grid = tw.Grid(5, 6, layout)
    board, cells = tw.Board(grid), list(np.ndindex(grid.shape))
    heights = np.array([grid.to_axial(cell) for cell in cells]) @ slope
    with board.edit() as edit:
        edit.set_attributes("height", heights.reshape(grid.shape))
    assert all(tw.visible(board, cell, eye=0).mask.all() for cell in cells)
