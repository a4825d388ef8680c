"""Edits happen whole or not at all, and can be undone."""

import copy
import pickle

import numpy as np
import pytest
from hypothesis import given

import tilewright as tw
from tests.support import maps
from tests.support.interleaving import run_interrupted, switch_points


def change_everything(random, edit, grid, number):
    for _ in range(4):
        maps.random_edit(random, edit, grid)
    cell = maps.random_cell(random, grid)
    edit.paint(tw.Terrain(f"moss{number}"), cell)
    edit.set_attribute("name", cell, f"place {number}")
    edit.mark("gold", cell)
    edit.add_room("room", tw.Outline.rectangle(*cell, 1, 1))


@given(maps.randoms)
def test_undo_and_redo_walk_through_history(random):
    grid = maps.random_grid(random, longest=9)
    board, history = tw.Board(grid), []
    for number in range(3):
        before = board.copy()
        with board.edit() as edit:
            change_everything(random, edit, grid, number)
        assert board != before
        history.append((before, edit.patch, board.copy()))
    for before, patch, _ in reversed(history):
        board.undo(patch)
        assert board == before
    for _, patch, after in history:
        board.redo(patch)
        assert board == after


@given(maps.randoms)
def test_a_failed_edit_leaves_nothing_behind(random):
    board = maps.random_board(random, maps.random_grid(random, longest=9))
    before, router = board.copy(), tw.Router(board)
    regions = router.regions()

    def fail_midway():
        with board.edit() as edit:
            change_everything(random, edit, board.grid, 0)
            router.regions()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_midway()
    assert board == before
    assert "moss0" not in board.terrains
    assert np.array_equal(router.regions(), regions)


def test_undoing_out_of_turn_works_only_where_nothing_overlaps():
    board, patches = tw.Board(tw.Grid(4, 9)), []
    for cell in [(0, 8), (0, 0), (0, 1)]:
        with board.edit() as edit:
            edit.paint("forest", cell)
            edit.mark(f"tree {cell}", cell)
        patches.append(edit.patch)
    board.undo(patches[0])
    assert board.tile((0, 8)).terrain == {}
    before = board.copy()
    for stale in patches[:2]:
        with pytest.raises(tw.InputError, match="has changed since"):
            board.undo(stale)
        assert board == before


@given(maps.randoms)
def test_attribute_patches_in_any_order_apply_exactly_or_not_at_all(random):
    board, patches = tw.Board(tw.Grid(1, 4)), []

    def held():
        tiles = (board.tile((0, col)) for col in range(4))
        return {tile.cell: tile.attributes["a"] for tile in tiles if tile.attributes}

    for _ in range(25):
        before = held()
        cells = [(0, int(col)) for col in random.integers(4, size=2)]
        value = [True, 1, 7, 2**60 + 1, 0.5, "text"][random.integers(6)]
        try:
            if patches and random.random() < 0.7:
                patch, cells, old, new = patches[random.integers(len(patches))]
                undoes = random.random() < 0.6
                (board.undo if undoes else board.redo)(patch)
                values = old if undoes else new
            else:
                with board.edit() as edit:
                    edit.set_attribute("a", cells, value)
                values = dict.fromkeys(cells, value)
                patches.append((edit.patch, cells, before, values))
        except tw.InputError:
            assert held() == before
        else:
            untouched = {cell: kept for cell, kept in before.items() if cell not in cells}
            assert held() == untouched | {cell: values[cell] for cell in cells if cell in values}


def test_a_cell_listed_twice_takes_the_last_value_and_can_be_undone():
    board = tw.Board(tw.Grid(1, 2))
    with board.edit() as edit:
        edit.set_attribute("height", [(0, 1), (0, 0), (0, 1)], [1, 2, 3])
    assert board.attribute("height").tolist() == [[2, 3]]
    board.undo(edit.patch)
    assert board.attribute_names == ()


@pytest.mark.parametrize("rows", [1, 30])
def test_painting_with_an_array_touches_only_its_cells(rows):
    board, stroke = tw.Board(tw.Grid(40, 50)), np.zeros((40, 50), bool)
    stroke[:rows, :3] = True
    with board.edit() as first:
        first.paint("wall", stroke)
    with board.edit() as second:
        second.paint("wall", (20, 40))
    assert first.patch.windows == [(0, 0, rows + 1, 4)]
    board.undo(first.patch)
    assert np.count_nonzero(board.masks("wall")) == 1


def test_edits_must_be_open_and_one_at_a_time():
    board = tw.Board(tw.Grid(2, 3))
    with board.edit() as edit, pytest.raises(tw.InputError, match="already being edited"):
        board.edit().__enter__()
    with pytest.raises(tw.InputError, match="not open"):
        edit.paint("forest", (0, 0))
    assert not edit.patch


def test_a_patch_names_only_the_places_it_touched():
    board = tw.Board(tw.Grid(900, 1200))
    with board.edit() as edit:
        edit.paint("wall", [(0, 0), (800, 1000)])
    assert edit.patch.windows == [(0, 0, 2, 2), (799, 999, 802, 1002)]


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda board: pickle.loads(pickle.dumps(board))]
)
def test_copies_are_equal_and_separate(duplicate):
    level = tw.generate("rogue", seed=2)
    twin = duplicate(level)
    assert twin == level
    with twin.edit() as edit:
        edit.mark("camp", "start")
    assert twin != level
    assert twin.cell("camp") == level.cell("start")


@pytest.mark.parametrize(
    "change",
    [
        lambda edit: edit.move("hero", (2, 2)),
        lambda edit: edit.move("orc", (2, 2), origin=(1, 0)),
        lambda edit: edit.unmark("hero"),
        lambda edit: edit.unmark("orc", (1, 0)),
        lambda edit: edit.mark("orc", (3, 3)),
    ],
)
def test_ctrl_c_within_a_markers_change_leaves_earlier_edits_to_undo(change):
    def make_change():
        with board.edit() as edit:
            change(edit)

    def interrupt():
        raise KeyboardInterrupt

    board = tw.Board(tw.Grid(4, 5))
    with board.edit() as first:
        first.mark("hero", (0, 0))
        first.mark("orc", [(1, 0), (1, 1)])
    marked = board
    board = marked.copy()
    points = [point for point in switch_points(make_change) if point.function == "exchange"]
    assert len(points) > 8
    for point in points:
        board = marked.copy()
        with pytest.raises(KeyboardInterrupt):
            run_interrupted(make_change, point, interrupt)
        assert board == marked
        board.undo(first.patch)
        assert not board.markers
