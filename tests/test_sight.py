"""Sight, against exact straight lines between cells' centers."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

import tilewright as tw
from tests.support import maps, reference
from tests.support.maps import board_from, costs_from


def line_is_clear(grid, clear, start, end):
    """A line is blocked where it crosses an opaque cell, or grazes one on each hand."""
    (q, r), (last_q, last_r) = grid.to_axial(start), grid.to_axial(end)
    steps = grid.distance(start, end)
    grazed = set()
    for step in range(1, steps):
        point = [Fraction((b - a) * step, steps) + a for a, b in ((q, last_q), (r, last_r))]
        choices = [
            {math.ceil(part - Fraction(1, 2)), math.floor(part + Fraction(1, 2))} for part in point
        ]
        cells = [
            axial
            for axial in itertools.product(*choices)
            if not grid.is_hex or abs(sum(axial) - sum(point)) <= Fraction(1, 2)
        ]
        for axial in cells:
            cell = grid.from_axial(axial)
            if cell not in grid or not clear[cell]:
                side = (axial[0] - q) * (last_r - r) - (axial[1] - r) * (last_q - q)
                grazed |= {side > 0} if len(cells) > 1 else {True, False}
    return len(grazed) < 2


@given(maps.randoms)
def test_clear_cells_are_seen_exactly_where_the_line_is_clear(random):
    grid = maps.random_grid(random, longest=14, wraps=False)
    clear = ~maps.random_walls(random, grid.shape)
    eye, radius = maps.random_cell(random, grid), [None, 0, 3, 4.5, 8][random.integers(5)]
    sight = tw.visible(clear, eye, radius, layout=grid.layout)
    whole_view = tw.visible(clear, eye, layout=grid.layout)
    for cell in reference.all_cells(grid):
        distance = grid.distance(eye, cell) if grid.is_hex else math.dist(eye, cell)
        is_near = radius is None or distance <= radius
        assert (cell in sight) == sight.mask[cell] == (is_near and cell in whole_view)
        assert tw.sees(clear, eye, cell, layout=grid.layout) == (cell in whole_view)
        if clear[cell]:
            assert (cell in whole_view) == line_is_clear(grid, clear, eye, cell)


@given(maps.randoms)
def test_sight_is_symmetric(random):
    grid = maps.random_grid(random, longest=9)
    clear = random.random(grid.shape) > 0.25
    floor = list(tw.Cells(np.argwhere(clear)))
    views = {cell: tw.visible(clear, cell, 5, layout=grid.layout, wrap=grid.wrap) for cell in floor}
    assert all((a in views[b]) == (b in views[a]) for a, b in itertools.combinations(floor, 2))


def test_sight_is_symmetric_at_the_mouth_of_a_corridor():
    clear = costs_from("......./#####.#/#####.#")
    for a, b in itertools.combinations(tw.Cells(np.argwhere(clear)), 2):
        assert tw.sees(clear, a, b) == tw.sees(clear, b, a)


def test_a_room_shows_all_its_walls_and_nothing_beyond():
    board = board_from("#######../#.....#../#S....#../#######..")
    assert tw.visible(board, "start").mask.tolist() == [[True] * 7 + [False] * 2] * 4


@pytest.mark.parametrize(
    ("terrain", "is_seen"), [("forest", False), ("door", False), ("water", True)]
)
def test_terrain_says_what_blocks_sight(terrain, is_seen):
    board = board_from("S...G", "odd-r")
    with board.edit() as edit:
        edit.paint(terrain, (0, 2))
    assert tw.sees(board, "start", (0, 2))
    assert tw.sees(board, "start", "goal") == is_seen


@pytest.mark.parametrize("layout", ["square", "odd-r"])
def test_a_very_long_corridor(layout):
    assert tw.visible(np.ones((1, 300_000), bool), (0, 0), layout=layout).mask.all()


def test_sight_crosses_a_seam():
    board = tw.Board(tw.Grid(1, 10, wrap="cols"))
    with board.edit() as edit:
        edit.paint("wall", (0, 8))
    assert tw.visible(board, (0, 0), 3).cells == [(0, col) for col in (0, 1, 2, 3, 8, 9)]


@pytest.mark.parametrize(
    "convert", [np.asfortranarray, lambda a: a[::-1].copy()[::-1], np.float32, np.ndarray.tolist]
)
def test_any_kind_of_array_works(convert):
    clear = np.random.default_rng(1).random((9, 13)) > 0.2
    assert tw.visible(convert(clear), (4, 6), 5).cells == tw.visible(clear, (4, 6), 5).cells


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1]], (0, 0), -1), "radius cannot be -1"),
        (([[1]], (0, 0), math.nan), "radius cannot be nan"),
        (([[1]], (0, 1)), "off the map"),
        (([[1], [1, 1]], (0, 0)), "rows of one length"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(tw.InputError, match=message):
        tw.visible(*arguments)
