"""Painting, linking and erasing."""

import math

import numpy as np
import pytest
from hypothesis import given

import tilewright as tw
from tests.support import maps, reference


@pytest.fixture
def board():
    return tw.Board(tw.Grid(6, 8, "even-q"))


def test_the_standard_terrains():
    stop = math.inf
    first_sixteen = [
        ("open", 0, "area"),
        ("sand", 1, "area"),
        ("hills", 2, "area"),
        ("mountains", 3, "area"),
        ("alpine", stop, "area"),
        ("marsh", 3, "area"),
        ("water", stop, "area"),
        ("croplands", 1, "area"),
        ("urban", 0, "area"),
        ("rocky", 2, "area"),
        ("escarpment", 3, "side"),
        ("river", 2, "line"),
        ("super_river", stop, "line"),
        ("forest", 2, "area"),
        ("light_woods", 1, "area"),
        ("road", 0, "line"),
    ]
    terrains = list(tw.STANDARD_TERRAINS.values())
    assert [(item.name, item.cost, item.kind) for item in terrains[:16]] == first_sixteen
    assert {item.name: item.cost for item in terrains[16:] if item.cost} == {
        **dict.fromkeys(["fence", "ledge", "wall", "lava", "chasm"], stop),
        **dict.fromkeys(["shallows", "tundra", "ice"], 1),
        "jungle": 3,
        "volcano": 4,
        "side_river": 2,
    }
    opaque = {"mountains", "alpine", "forest", "wall", "door", "secret_door", "locked_door"}
    assert {item.name for item in terrains if item.blocks_sight} == opaque | {"jungle", "volcano"}


def test_area_and_line_masks_on_one_tile(board):
    with board.edit() as edit:
        edit.paint("forest", [(2, 2), (1, 2), (2, 3)])
        edit.link("road", [(1, 2), (2, 2), (3, 3)])
    assert [board.masks("forest")[cell] for cell in [(2, 2), (1, 2), (2, 3)]] == [3, 12, 48]
    assert [board.masks("road")[cell] for cell in [(1, 2), (2, 2), (3, 3)]] == [8, 5, 32]
    assert board.tile((2, 2)).terrain == {"forest": 3, "road": 5}
    assert board.tile((0, 0)).terrain == {}


@given(maps.randoms)
def test_area_masks_follow_painting_in_any_order(random):
    grid = maps.random_grid(random, longest=11)
    board = tw.Board(grid, edges=str(random.choice(["stop", "continue"])))
    forest = np.zeros(grid.shape, bool)
    for _ in range(6):
        stroke = random.random(grid.shape) < random.choice([0.05, 0.5, 0.9])
        as_list = random.permutation(np.argwhere(stroke)).tolist()
        adds = random.random() < 0.6
        with board.edit() as edit:
            (edit.paint if adds else edit.erase)("forest", [stroke, as_list][random.integers(2)])
        forest[stroke] = adds
    for cell in reference.all_cells(grid):
        around = reference.neighbors(grid, cell)
        sides = {
            way
            for way in grid.directions
            if (forest[around[way]] if way in around else board.edges == "continue")
        }
        assert board.masks("forest")[cell] == (grid.mask(sides or "C") if forest[cell] else 0)
    assert tw.check(board) == []


@pytest.mark.parametrize("cells", [[(2, 5), (3, 6)], [(0, 1), (2, 5), (3, 6)], []])
def test_a_numpy_index_names_cells(board, cells):
    with board.edit() as edit:
        edit.paint("forest", tw.Cells(cells).indices)
    assert tw.Cells(np.argwhere(board.masks("forest"))) == cells


@given(maps.randoms)
def test_a_board_made_from_costs_prices_steps_as_the_array_does(random):
    grid = maps.random_grid(random, longest=5)
    costs = maps.random_costs(random, grid.shape)
    board = tw.Board.from_costs(costs, grid.layout, grid.wrap)
    on_array = reference.Steps.on_array(grid, tw.Movement(), costs)
    assert reference.Steps.on_board(board, tw.Movement()).of == on_array.of


def test_parallel_roads_do_not_fuse(board):
    with board.edit() as edit:
        edit.link("road", [(0, 2), (1, 2), (2, 2)])
        edit.link("road", [(0, 3), (1, 3), (2, 3)])
    assert board.masks("road")[1, 2] == board.masks("road")[1, 3] == board.grid.mask("N_S")


def test_unlinking_and_erasing_leave_no_loose_ends(board):
    with board.edit() as edit:
        edit.link("road", [(row, 2) for row in range(5)])
        edit.unlink("road", [(0, 2), (1, 2)])
        edit.erase("road", (3, 2))
    assert board.masks("road")[:, 2].tolist() == [64, 8, 1, 0, 64, 0]


@given(maps.randoms)
def test_links_stay_two_sided_under_any_edits(random):
    board = maps.random_board(random, maps.random_grid(random, longest=8), edits=25)
    assert tw.check(board) == []


def test_painting_open_clears_and_painting_a_line_keeps_its_links(board):
    with board.edit() as edit:
        edit.link("river", [(0, 0), (1, 0)])
        edit.paint("river", [(1, 0), (2, 0)])
        edit.paint("hills", (2, 0))
    assert board.masks("river")[:3, 0].tolist() == [8, 1, 64]
    assert np.count_nonzero(board.masks("open")) == 45
    with board.edit() as edit:
        edit.paint("open", np.ones(board.shape, bool))
    assert board == tw.Board(board.grid)


def test_set_mask_is_exact_and_is_not_mirrored(board):
    with board.edit() as edit:
        edit.set_mask("escarpment", (4, 4), "N")
        edit.set_mask("forest", (0, 0), 21)
    assert {name: np.count_nonzero(masks) for name, masks in board.layers().items()} == {
        "escarpment": 1,
        "forest": 1,
    }
    assert board.tile((0, 0)).terrain == {"forest": 21}


def test_a_terrain_of_ones_own_belongs_to_its_board(board):
    with board.edit() as edit:
        edit.paint(tw.Terrain("slush", cost=0.5), (0, 1))
    assert tw.route(board, (0, 0), (0, 1)).cost == 1.5
    with pytest.raises(tw.InputError, match="Unknown terrain 'slush'"):
        tw.Board(board.grid).masks("slush")


def test_planes_are_read_only(board):
    with board.edit() as edit:
        edit.paint("forest", (0, 0))
        edit.set_attribute("height", (0, 0), 1)
    for plane in (board.masks("forest"), board.masks("road"), board.attribute("height")):
        with pytest.raises(ValueError, match="read-only"):
            plane[0, 0] = 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda edit: edit.paint("forrest", (0, 0)), "Did you mean 'forest'"),
        (lambda edit: edit.paint("forest", [(0, 0), (7, 1)]), r"did you mean \(1, 7\)"),
        (lambda edit: edit.paint("forest", np.array([[0, 0], [0, -1]])), r"\(0, -1\) is off"),
        (lambda edit: edit.paint("forest", np.ones((8, 6), bool)), r"\(8, 6\) does not fit"),
        (lambda edit: edit.paint("fence", (0, 0)), "set_mask"),
        (lambda edit: edit.link("forest", [(0, 0), (1, 0)]), "not a line"),
        (lambda edit: edit.link("road", [(0, 0), (2, 0)]), r"\(0, 0\) and \(2, 0\) are not"),
        (lambda edit: edit.set_mask("road", (0, 0), 0), "0 is not a mask"),
        (lambda edit: edit.set_masks("road", np.full((6, 8), 65)), r"at \(0, 0\) is 65"),
        (lambda edit: edit.erase("open", (0, 0)), "absence"),
        (lambda edit: edit.define(tw.Terrain("open", cost=9)), "is the bare ground"),
        (lambda edit: edit.define(tw.Terrain("slide", cost=-2)), "cannot be -2"),
        (lambda edit: edit.define(tw.Terrain("fog", cost=math.nan)), "cannot be nan"),
    ],
)
def test_bad_changes_are_refused(board, change, message):
    with pytest.raises(tw.InputError, match=message), board.edit() as edit:
        change(edit)
    assert board == tw.Board(board.grid)
