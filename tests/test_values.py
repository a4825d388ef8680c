"""Boards and results as values: in a notebook, in a repr, pickled and copied."""

import copy
import io
import pickle

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from PIL import Image

import tilewright as tw
from tests.support.maps import board_from, costs_from
from tilewright.scene.palette import WALL_COLOR

DRAWING = "S.#../..#R./U...B/....G"
DUPLICATES = [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]
QUERIES = {
    "Route from (0, 0) to (0, 4)": lambda source: tw.route(source, (0, 0), (0, 4)),
    "Wave from (0, 0)": lambda source: tw.wave(source, (0, 0), (0, 4)),
    "Field from (0, 0)": lambda source: tw.field(source, (0, 0)),
    "Field fleeing (0, 0)": lambda source: tw.field(source, (0, 0), toward=True).flee(),
    "Sight from (0, 0)": lambda source: tw.visible(source, (0, 0)),
    "Plan for 1 unit": lambda source: tw.plan(source, (0, 0), (0, 4)),
}


def camp():
    return board_from(DRAWING, U="U", R="Res", B="B")


def shown(value):
    """As Jupyter would ask for it."""
    png = DisplayFormatter().format(value)[0]["image/png"]
    return np.array(Image.open(io.BytesIO(png)))


@pytest.mark.parametrize("source", [camp(), costs_from(DRAWING)], ids=["board", "array"])
@pytest.mark.parametrize("words", QUERIES)
def test_a_result_shows_over_its_map(source, words):
    result = QUERIES[words](source)
    board = source if isinstance(source, tw.Board) else tw.Board.from_costs(source)
    assert words in repr(result)
    assert np.array_equal(shown(result), tw.render(board, result))
    for duplicate in DUPLICATES:
        twin = duplicate(result)
        assert (twin, repr(twin)) == (result, repr(result))
        assert not getattr(twin, "labels", np.broadcast_to(0, 1)).flags.writeable
        assert tw.render(board, twin) == tw.render(board, result)
    assert np.array_equal(shown(copy.deepcopy(result)), shown(result))
    assert shown(pickle.loads(pickle.dumps(result))).size


def test_boards_gatherings_and_pictures_show():
    board, done = camp(), tw.gather(camp())
    assert (shown(board) == WALL_COLOR).all(axis=2).any()
    assert np.array_equal(shown(done), shown(tw.lay_out(board, done)))
    assert max(shown(tw.Board(tw.Grid(60, 200))).shape) < 1100
    assert "image/png" not in DisplayFormatter().format(tw.Board(tw.Grid(2048, 2048)))[0]


def test_a_pickled_result_leaves_its_map_behind():
    board = tw.Board.from_costs(np.random.default_rng(0).uniform(1, 2, (300, 300)))
    results = (
        tw.wave(board, (5, 5), (5, 8)),
        tw.visible(board, (5, 5), 3),
        tw.plan(board, (5, 5), (5, 8)),
    )
    assert len(pickle.dumps(results)) < 20_000


@pytest.mark.parametrize("duplicate", DUPLICATES[1:])
def test_a_saved_game_keeps_its_router_and_crowd_on_its_board(duplicate):
    router = tw.Router(board := camp(), "king")
    board, router, crowd = duplicate((board, router, tw.Crowd(router)))
    with board.edit() as edit:
        edit.erase("wall", (0, 2))
    assert router.route("start", (0, 4)).steps == 4
    assert crowd.step([(0, 1)], [(0, 3)]) == [(0, 2)]


@pytest.mark.parametrize("duplicate", DUPLICATES)
def test_a_copied_router_has_its_own_costs(duplicate):
    router = tw.Router([[1, 1, 1]], layout="odd-r")
    router.set_cost((0, 1), 5)
    twin = duplicate(router)
    router.set_cost((0, 1), 0)
    assert (twin.route((0, 0), (0, 2)).cost, twin.grid) == (6, router.grid)


def test_a_deep_copy_of_a_game_goes_its_own_way():
    board = camp()
    route, chase = tw.route(board, "start", "goal"), tw.field(board, "start", toward=True)
    words, straight = str(route.explain()), chase.route("goal")
    copied_board, copied_route, copied_chase = copy.deepcopy((board, route, chase))
    with board.edit() as edit:
        edit.paint("wall", [(0, 1), (1, 0), (1, 1)])
    assert (str(copied_route.explain()), copied_chase.route("goal")) == (words, straight)
    assert (chase.step((2, 0)), copied_chase.step((2, 0))) == (None, (1, 0))
    with copied_board.edit() as edit:
        edit.paint("wall", [(1, 0), (1, 1)])
    assert copied_chase.step((2, 0)) is None


def test_a_window_of_cells_is_not_taken_for_pixels():
    assert list(camp().layers((0, 2, 1, 3))) == ["wall"]
    with pytest.raises(tw.InputError, match="counts cells"):
        tw.render(camp(), window=tw.Window(0, 0, 2, 2))


@pytest.mark.parametrize("extension", ["twmap", "json", "csv", "xlsx", "ods", "tmx", "tmj", "npz"])
def test_a_board_from_any_file_can_be_pickled(tmp_path, extension):
    tw.save(camp(), tmp_path / f"a.{extension}")
    board = tw.load(tmp_path / f"a.{extension}")
    assert all(duplicate(board) == board for duplicate in DUPLICATES)


def test_small_values_are_duplicated_whole():
    level = tw.generate("crypt", seed=1)
    with level.edit() as edit:
        edit.paint("lava", "start")
    values = [
        *(level.grid, level.rooms[0], level.recipe, level.tile("start"), level.rooms[0].cells),
        *(tw.MOVEMENTS["foot"], tw.STANDARD_TERRAINS["river"], tw.Geometry(level.grid, 8, 8)),
        *tw.check(level),
    ]
    for duplicate in DUPLICATES:
        assert list(map(duplicate, values)) == values
        restored = duplicate(level)
        restored.undo(duplicate(edit.patch))
        assert restored == tw.generate("crypt", seed=1)
    assert not [value for value in (*values, edit.patch, tw.Rng(1)) if " at 0x" in repr(value)]
