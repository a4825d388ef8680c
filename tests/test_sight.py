"""Sight, against exact straight lines between cells' centers."""

import itertools
import math
import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given

import tilewright as tw
from tests.support import maps, reference
from tests.support.maps import board_from, costs_from
from tilewright.board.terrain import THIN_WALL
from tilewright.scene import Scene
from tilewright.scene.captions import title

HEDGE = tw.Terrain("hedge", "side", cost=1, blocks_sight=True)


def hedged_board(random, grid):
    """Walls in cells, and hedges on single sides, some of them on corners."""
    board = tw.Board(grid, terrains=[HEDGE])
    is_hedged = random.random((*grid.shape, len(grid.directions))) < random.choice([0.02, 0.08])
    with board.edit() as edit:
        edit.paint("wall", random.random(grid.shape) < random.choice([0, 0.1, 0.25]))
        edit.set_masks("hedge", np.packbits(is_hedged, axis=2, bitorder="little")[..., 0])
    return board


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
            assert (cell in whole_view) == reference.Lines(grid, clear).is_clear(eye, cell)


@given(maps.randoms)
def test_opaque_sides_stop_exactly_the_lines_that_cross_them(random):
    grid = maps.random_grid(random, longest=11, wraps=False)
    board, eye = hedged_board(random, grid), maps.random_cell(random, grid)
    clear, hedges = board.masks("wall") == 0, board.masks("hedge")
    sides = [
        (cell, other)
        for cell in reference.all_cells(grid)
        for way, other in reference.neighbors(grid, cell).items()
        if hedges[cell] & grid.mask(way)
    ]
    lines, whole_view, near = (
        reference.Lines(grid, clear, sides),
        tw.visible(board, eye),
        tw.visible(board, eye, 4),
    )
    for cell in reference.all_cells(grid):
        distance = grid.distance(eye, cell) if grid.is_hex else math.dist(eye, cell)
        assert (cell in near) == (distance <= 4 and cell in whole_view)
        assert tw.sees(board, eye, cell) == (cell in whole_view)
        if clear[cell]:
            assert (cell in whole_view) == lines.is_clear(eye, cell)


@given(maps.randoms)
def test_sight_is_symmetric_among_opaque_sides(random):
    board = hedged_board(random, maps.random_grid(random, longest=8))
    floor = np.nonzero(board.masks("wall") == 0)
    seen = np.array([tw.visible(board, cell, 6).mask[floor] for cell in zip(*floor, strict=True)])
    assert np.array_equal(seen, seen.T)


@given(maps.randoms)
def test_sees_agrees_with_visible_across_seams(random):
    shape = 2 * random.integers(2, 6, 2)
    grid = tw.Grid(*shape.tolist(), str(random.choice(maps.LAYOUTS)), "both")
    board, eye = hedged_board(random, grid), maps.random_cell(random, grid)
    seen = [cell for cell in reference.all_cells(grid) if tw.sees(board, eye, cell)]
    assert tw.visible(board, eye).cells == seen


@given(maps.randoms)
def test_no_floor_is_seen_that_walls_seal_off(random):
    """Walls in cells and between them may join in any way."""
    grid = maps.random_grid(random, longest=10)
    board, eye = tw.Board(grid, terrains=[THIN_WALL]), maps.random_cell(random, grid)
    with board.edit() as edit:
        edit.paint("wall", random.random(grid.shape) < 0.2)
        edit.erase("wall", eye)
        edit.set_masks(
            "fence", np.bitwise_and(*random.integers(0, grid.center_mask, (2, *grid.shape)))
        )
    corner = tw.Movement(diagonals="corner")
    reached = tw.field(board, eye, movement=corner).mask
    assert not (tw.visible(board, eye).mask & ~reached & (board.masks("wall") == 0)).any()


def test_sight_does_not_slip_through_a_diagonal_wall(checkout):
    board = tw.load(checkout / "tests/formats/samples/diagonal-wall.txt")
    assert not tw.sees(board, (0, 1), (1, 2))
    assert not tw.sees(board, (1, 2), (0, 1))
    for eye in [(0, 0), (0, 1), (1, 0)]:
        assert tw.visible(board, eye).cells == [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (2, 0)]


@pytest.mark.parametrize("flagged", [[(2, "E")], [(3, "W")], [(2, "E"), (3, "W")]])
@pytest.mark.parametrize(
    ("terrain", "count"), [(HEDGE, 9), (THIN_WALL, 9), (tw.Terrain("rope", "side"), 18)]
)
def test_a_side_blocks_both_ways_whichever_cell_has_it(terrain, count, flagged):
    board = tw.Board(tw.Grid(3, 6), terrains=[terrain])
    with board.edit() as edit:
        for col, side in flagged:
            edit.set_mask(terrain.name, [(row, col) for row in range(3)], side)
    assert {len(tw.visible(board, cell).cells) for cell in reference.all_cells(board.grid)} == {
        count
    }


def test_an_ordinary_fence_passes_sight_until_the_board_makes_it_a_wall():
    board = board_from("S.G")
    with board.edit() as edit:
        edit.set_mask("fence", (0, 1), "E")
    assert tw.sees(board, "start", "goal")
    with board.edit() as edit:
        edit.define(THIN_WALL)
    assert not tw.sees(board, "start", "goal")


def test_the_walls_of_a_text_maze_block_sight(tmp_path):
    path = tmp_path / "maze.txt"
    path.write_text("+--+--+--+\n|     |  |\n+--+  +  +\n|        |\n+--+--+--+\n")
    assert tw.visible(tw.load(path), (0, 1)).cells == [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2)]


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


# Several observers


@given(maps.randoms)
def test_several_observers_see_all_that_any_of_them_sees(random):
    grid = maps.random_grid(random, longest=12)
    board, radius = hedged_board(random, grid), [None, 1, 2.5][random.integers(3)]
    cells = [maps.random_cell(random, grid) for _ in range(random.integers(7))]
    eye = [None, 2][random.integers(2)]
    sight, expected = tw.visible(board, cells, radius, eye=eye), np.zeros(grid.shape, bool)
    for cell in cells:
        expected |= tw.visible(board, cell, radius, eye=eye).mask
    assert np.array_equal(sight.mask, expected)
    assert np.array_equal(sight.array, np.argwhere(expected))
    assert all((cell in sight) == expected[cell] for cell in reference.all_cells(grid))
    assert sight.origins == list(dict.fromkeys(cells))


def test_observers_may_be_named_in_any_way():
    board, cells = board_from("U.#../..#.U/###.#/....#", U="unit"), [(0, 0), (1, 4)]
    sight = tw.visible(board, cells)
    for named in ("unit", ["A1", (1, 4)], np.array(cells), tw.Cells(cells), iter(cells)):
        assert tw.visible(board, named) == sight
    assert pickle.loads(pickle.dumps(sight)) == sight != tw.visible(board, (0, 0))
    assert sight.origin == (0, 0)
    assert repr(sight) == f"<Sight from 2 observers: {len(sight.cells)} cells>"


def test_no_observer_sees_nothing():
    board = board_from("S../..G")
    sight = tw.visible(board, [])
    assert (sight.cells, sight.origins, (0, 0) in sight) == ([], [], False)
    assert tw.render(board, sight).size
    with pytest.raises(tw.InputError, match="no observer"):
        _ = sight.origin


def test_observers_far_apart_do_not_cost_the_whole_map():
    clear = np.broadcast_to(True, (8192, 8192))
    tracemalloc.start()
    sight = tw.visible(clear, [(9, 9), (8000, 8000)], 1)
    assert (len(sight.cells), (8000, 8001) in sight, (70, 70) in sight) == (10, True, False)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < clear.size / 10


def test_every_observer_is_shown():
    board = board_from("..#../..#..")
    scene = Scene.of(board, [tw.visible(board, [(0, 0), (1, 4)])])
    assert list(scene.pins()) == [(0, 0), (1, 4)]
    assert title(scene) == "Sight: 10 cells from 2 observers"


def test_an_observer_in_a_secret_room_is_not_shown_to_players():
    board = board_from("#######/#S.#..#/#######")
    with board.edit() as edit:
        edit.erase("wall", (1, 3))
        edit.paint("secret_door", (1, 3))
    tw.render(board, tw.visible(board, [(1, 1), (1, 2)]), for_players=True)
    for secret in ((1, 3), (1, 5)):
        with pytest.raises(tw.InputError, match="give them away"):
            tw.render(board, tw.visible(board, [(1, 1), secret], 0), for_players=True)
