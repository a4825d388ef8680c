"""A board's own terrain wins over a standard one of its name."""

import pytest

import tilewright as tw
from tests.support.maps import LAYOUTS


@pytest.mark.parametrize("extension", ["twmap", "json", "npz"])
def test_a_map_keeps_its_own_meaning_of_a_standard_name(tmp_path, extension):
    jungle, path = tw.Terrain("jungle", "line", cost=7), tmp_path / f"a.{extension}"
    board = tw.Board(tw.Grid(1, 3))
    with board.edit() as edit:
        edit.paint(jungle, (0, 1))
    tw.save(board, path)
    assert tw.Board(board.grid).terrains["jungle"].cost == 3
    assert (tw.load(path), tw.load(path).terrains["jungle"]) == (board, jungle)


def test_a_router_follows_a_new_definition_and_its_undo():
    board = tw.Board(tw.Grid(1, 3))
    with board.edit() as edit:
        edit.paint("forest", (0, 1))
    router = tw.Router(board)
    assert router.route((0, 0), (0, 2)).cost == 4
    with board.edit() as edit:
        edit.define(tw.Terrain("forest", cost=9))
    assert router.route((0, 0), (0, 2)).cost == 11
    board.undo(edit.patch)
    assert (router.route((0, 0), (0, 2)).cost, board.own_terrains) == (4, ())


def test_a_terrain_is_defined_once_and_keeps_its_kind_while_it_is_on_the_map():
    board = tw.Board(tw.Grid(1, 3), terrains=[tw.Terrain("forest", cost=9)])
    with board.edit() as edit:
        edit.paint("sand", (0, 0))
        with pytest.raises(tw.InputError, match="already exists"):
            edit.define(tw.Terrain("forest", cost=8))
        with pytest.raises(tw.InputError, match="erase it first"):
            edit.define(tw.Terrain("sand", "line"))


@pytest.mark.parametrize("layout", LAYOUTS[:2])
def test_it_is_drawn_and_saved_whatever_kind_the_standard_one_is(tmp_path, layout):
    kinds = {"forest": "side", "road": "area", "water": "line", "fence": "area", "door": "line"}
    board = tw.Board(tw.Grid(3, 6, layout))
    with board.edit() as edit:
        for col, (name, kind) in enumerate(kinds.items()):
            edit.set_mask(tw.Terrain(name, kind, cost=5), (1, col), board.grid.center_mask >> 1)
    blank = tw.Board(board.grid)
    for style in ("plain", "ink", "atlas")[: 2 + board.grid.is_hex]:
        assert tw.render(board, style=style, frame=False) != tw.render(
            blank, style=style, frame=False
        )
    tw.save(board, tmp_path / "a.tmj", scale=0.3)
    assert tw.load(tmp_path / "a.tmj") == board
    assert tw.route(board, (1, 0), (1, 1)).explain().by_terrain == {"road": 6}
