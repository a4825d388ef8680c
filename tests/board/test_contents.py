"""Attributes, markers and rooms."""

import numpy as np
import pytest

import tilewright as tw


@pytest.fixture
def board():
    return tw.Board(tw.Grid(15, 20))


def test_attributes_hold_numbers_or_text(board):
    with board.edit() as edit:
        edit.set_attribute("fortification", [(2, 2), (2, 3)], [3, 0])
        edit.set_attribute("name", (2, 2), "Añasco")
        edit.set_attribute("dark", (2, 2), True)
    attributes = board.tile((2, 2)).attributes
    assert attributes == {"fortification": 3, "name": "Añasco", "dark": True}
    assert [type(value) for value in attributes.values()] == [int, str, bool]
    assert board.tile((2, 3)).attributes == {"fortification": 0}
    assert board.tile((0, 0)).attributes == {}
    assert board.attribute("fortification").sum() == 3


def test_a_fraction_widens_an_attribute_and_is_never_cut(board):
    with board.edit() as whole:
        whole.set_attribute("height", (0, 0), 1)
    with board.edit() as first:
        first.set_attribute("height", (0, 1), 2.5)
    with board.edit() as second:
        second.set_attribute("height", (0, 2), 3.5)
    board.undo(first.patch)
    board.undo(whole.patch)
    assert board.attribute("height")[0, :3].tolist() == [0, 0, 3.5]
    board.undo(second.patch)
    board.redo(second.patch)
    assert board.tile((0, 2)).attributes == {"height": 3.5}


def test_clearing_an_attribute(board):
    with board.edit() as edit:
        edit.set_attributes("height", np.arange(300).reshape(15, 20))
        edit.clear_attribute("height", (0, 1))
    assert board.tile((0, 1)).attributes == {}
    assert board.has_attribute("height").sum() == 299


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("high", "holds int64 numbers, and cannot keep both them and 'high'"),
        (None, "cannot hold None"),
        (2**70, "64 bits"),
        ([1, "two"], "cannot hold"),
        ([1, 2, 3], "for 2 cells"),
    ],
)
def test_bad_attribute_values_are_refused(board, value, message):
    with board.edit() as edit:
        edit.set_attribute("height", (0, 0), 1)
        with pytest.raises(tw.InputError, match=message):
            edit.set_attribute("height", [(1, 1), (1, 2)], value)


def test_a_large_whole_number_is_never_rounded(board):
    with board.edit() as edit:
        edit.set_attribute("id", (0, 0), 2**60 + 1)
        with pytest.raises(tw.InputError, match="cannot keep both"):
            edit.set_attribute("id", (0, 1), 0.5)
    assert board.tile((0, 0)).attributes == {"id": 2**60 + 1}


@pytest.mark.parametrize("cost", [-1, np.nan, "dear"])
def test_a_bad_entry_cost_is_refused_when_it_is_set(board, cost):
    with pytest.raises(tw.InputError, match=r"cost at \(2, 3\)"), board.edit() as edit:
        edit.set_attribute("entry_cost", (2, 3), cost)


def test_markers_name_cells_and_win_over_a1_notation(board):
    with board.edit() as edit:
        edit.mark("gold", [(3, 3), (1, 1), (3, 3)])
        edit.mark("gold", "B1")
        edit.mark("R14", (0, 0))
        edit.unmark("gold", (1, 1))
    assert board.markers == {"gold": ((3, 3), (0, 1)), "R14": ((0, 0),)}
    assert board.cell("R14") == (0, 0)
    assert board.cell("R13") == (12, 17)
    assert board.tile("R14").markers == ("R14",)
    with pytest.raises(tw.InputError, match=r"'gold' is on 2 cells: \(3, 3\), \(0, 1\)"):
        board.cell("gold")
    with pytest.raises(tw.InputError, match="Did you mean 'gold'"):
        board.cell("gould")
    with board.edit() as edit:
        edit.unmark("gold")
    assert list(board.markers) == ["R14"]


def test_moving_a_marker_keeps_its_place_in_line(board):
    with board.edit() as edit:
        edit.mark("orc", [(0, 0), (0, 1)])
        edit.move("orc", (5, 5), origin=(0, 0))
        with pytest.raises(tw.InputError, match="is on 2 cells"):
            edit.move("orc", (6, 6))
        with pytest.raises(tw.InputError, match="already on"):
            edit.move("orc", (5, 5), origin=(0, 1))
    assert board.markers["orc"] == ((5, 5), (0, 1))


def test_a1_notation_counts_the_origin_and_pairs_do_not():
    board = tw.Board(tw.Grid(3, 30), origin=(4, 2))
    assert board.cell("C5") == board.cell((0, 0)) == (0, 0)
    assert board.a1((2, 25)) == "AB7"
    with pytest.raises(tw.InputError, match="covers C5:AF7"):
        board.cell("A1")


@pytest.mark.parametrize(
    ("corners", "area"),
    [
        ([(0, 0), (0, 12), (8, 12), (8, 0)], 96),
        ([(0, 0), (0, 6), (4, 6), (4, 12), (8, 12), (8, 0)], 72),
        ([(0, 0), (0, 6), (2, 6), (2, 9), (4, 9), (4, 12), (8, 12), (8, 0)], 78),
    ],
)
def test_an_outline_runs_between_cells(corners, area):
    outline = tw.Outline(corners)
    assert outline.area == len(outline.cells) == area
    assert sum(abs(wall.down) + abs(wall.right) for wall in outline.walls) == 40
    assert (7, 11) in outline.cells
    assert (8, 11) not in outline.cells


def test_rooms_and_their_links(board):
    with board.edit() as edit:
        hall = edit.add_room("hall", tw.Outline.rectangle(1, 1, 2, 3))
        cell = edit.add_room("cell", tw.Outline.rectangle(14, 19, 1, 1))
        edit.join_rooms(hall, cell)
        with pytest.raises(tw.InputError, match="no room 2"):
            edit.join_rooms(hall, 2)
        with pytest.raises(tw.InputError, match="off the map"):
            edit.add_room("cell", tw.Outline.rectangle(14, 19, 2, 1))
    assert [(room.kind, room.links) for room in board.rooms] == [("hall", (1,)), ("cell", (0,))]
    assert board.rooms[1].cells == [(14, 19)]


def test_a_slanted_outline_is_refused():
    with pytest.raises(tw.InputError, match=r"from \(0, 4\) to \(3, 5\)"):
        tw.Outline([(0, 0), (0, 4), (3, 5), (3, 0)])
