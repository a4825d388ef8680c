"""What a board keeps, and how often it looks at the whole map, as edits pile up."""

import pickle
import weakref

import numpy as np
import pytest

import tilewright as tw


def size_of_a_patch(board, change):
    with board.edit() as edit:
        change(edit)
    return len(pickle.dumps(edit.patch))


def test_a_patch_holds_only_the_marks_and_rooms_that_changed():
    board, square = tw.Board(tw.Grid(60, 60)), tw.Outline.rectangle(0, 0, 2, 2)
    with board.edit() as edit:
        for cell in np.ndindex(50, 60):
            edit.mark("tree", cell)
            edit.add_room("room", square)
    changes = (
        lambda edit: edit.mark("tree", (59, 0)),
        lambda edit: edit.move("tree", (59, 1), origin=(20, 20)),
        lambda edit: edit.unmark("tree", (30, 30)),
        lambda edit: edit.add_room("cave", square),
        lambda edit: edit.join_rooms(3, 1500),
    )
    assert max(size_of_a_patch(board, change) for change in changes) < 1500
    assert (len(board.markers["tree"]), len(board.rooms)) == (3000, 3001)
    assert (board.markers["tree"][20 * 60 + 20], board.rooms[1500].links) == ((59, 1), (3,))


def test_undo_puts_a_markers_cells_back_in_their_order():
    board, cells = tw.Board(tw.Grid(3, 4)), [(2, 1), (0, 3), (1, 1), (0, 0)]
    with board.edit() as first:
        first.mark("U", cells)
    with board.edit() as second:
        second.unmark("U", [(0, 3), (2, 1)])
        second.mark("U", (0, 3))
    assert board.markers["U"] == ((1, 1), (0, 0), (0, 3))
    with pytest.raises(tw.InputError, match="marker 'U' has changed since"):
        board.undo(first.patch)
    board.undo(second.patch)
    assert list(board.markers["U"]) == cells


def test_an_attribute_that_no_cell_has_is_freed_and_still_reads_as_blank():
    board = tw.Board(tw.Grid(4, 5))
    with board.edit() as edit:
        edit.set_attribute("mud", [(1, 1), (2, 2)], 2.5)
    plane = weakref.ref(board.attribute("mud").base)
    with board.edit() as edit:
        edit.clear_attribute("mud", (1, 1))
        assert plane() is not None
        edit.clear_attribute("mud", [(2, 2), (3, 3)])
    assert (plane(), board.attribute_names, board.attribute("mud").any()) == (None, (), False)
    board.undo(edit.patch)
    assert board.attribute("mud").sum() == 5


def test_names_are_searched_for_only_when_they_have_changed(monkeypatch):
    board = tw.Board(tw.Grid(4, 5))
    with board.edit() as edit:
        edit.set_attribute("name", (1, 2), "Ashford")
    assert board.cell("ashford") == (1, 2)
    with board.edit() as edit:
        edit.set_attribute("name", (3, 3), "Oakham")
    assert board.cell("Oakham") == (3, 3)
    with board.edit() as edit:
        edit.set_attribute("mud", (0, 0), 1)
    monkeypatch.setattr(np, "argwhere", None)
    assert board.cell("Ashford") == (1, 2)
