"""Strokes, undo and the journal, and the pixels that follow them."""

import json
import random

import numpy as np
import pytest

import tilewright as tw
from tests.support.studio import Session, studio_on
from tests.support.tiled import layer, tmx
from tilewright.drawing import usual_style
from tilewright.editor import trips
from tilewright.editor.commands.contents import parse_attribute


def scribble(session, rng, terrains):
    width, height = session.geometry.size
    x, y = rng.uniform(0, width), rng.uniform(0, height)
    ends = [(x, y), (x + rng.uniform(-90, 90), y + rng.uniform(-90, 90))]
    session.stroke(*ends, terrain=rng.choice(terrains), size=rng.choice([1, 1, 2]))


@pytest.mark.parametrize(
    ("name", "style", "zoom"),
    [("world", "atlas", 0.5), ("crypt", "ink", 0.5), ("crypt", "plain", 0.25)],
)
def test_patched_pixels_are_those_of_a_fresh_picture(tmp_path, name, style, zoom):
    session, rng = Session(tmp_path, tw.generate(name, seed=2, rows=30, cols=44)), random.Random(1)
    view = {"box": [0, 0, *session.geometry.size], "zoom": zoom, "style": style}
    session.send("view", **view)
    sheet = session.pixels(np.zeros((1200, 1200, 4), np.uint8))
    terrains = ["water", "forest", "mountains", "road", "river", "wall", "open", "escarpment"]
    for _ in range(12):
        scribble(session, rng, terrains)
        session.pixels(sheet)
    session.send("undo")
    session.pixels(sheet)
    session.client = session.studio.client_for()
    session.send("view", **view)
    assert sheet.any()
    assert np.array_equal(sheet, session.pixels(np.zeros_like(sheet)))


@pytest.mark.parametrize("layout", ["square", "odd-r"])
def test_the_journal_holds_the_board_after_every_step(tmp_path, layout):
    session, rng = Session(tmp_path, tw.Board(tw.Grid(8, 9, layout))), random.Random(layout)
    document = session.studio.document
    for step in range(60):
        if document.can_undo and rng.random() < 0.3:
            session.send("undo")
        elif document.can_redo and rng.random() < 0.5:
            session.send("redo")
        else:
            scribble(session, rng, ["water", "forest", "road", "fence"])
        if step % 17 == 16:
            document.restart_journal()
        if document.is_unsaved:
            found = document.journal.unsaved_work()
            assert type(document).replay(found, None)[0].board == session.board


def test_roads_link_fences_face_both_ways_and_fill_stops_at_other_ground(tmp_path):
    session = Session(tmp_path, tw.Board(tw.Grid(5, 7)))
    at = session.geometry.center
    session.stroke(at((1, 0)), at((1, 2)), terrain="road")
    session.stroke(np.add(at((3, 1)), (12, 0)).tolist(), terrain="fence")
    session.stroke(at((0, 4)), at((4, 4)), terrain="water")
    session.stroke(at((0, 6)), tool="fill", terrain="sand")

    def sides(terrain, cell):
        return session.board.grid.mask_name(int(session.board.masks(terrain)[cell]))

    assert [sides("road", (1, col)) for col in range(3)] == ["E", "E_W", "W"]
    assert [sides("fence", (3, col)) for col in (1, 2)] == ["E", "W"]
    assert (session.board.masks("sand") != 0).tolist() == [[False] * 5 + [True] * 2] * 5


def test_a_room_is_dragged_out_and_a_clicked_corner_is_notched(tmp_path):
    session = Session(tmp_path, tw.Board(tw.Grid(10, 10)))
    session.stroke(session.geometry.center((2, 2)), session.geometry.center((7, 7)), tool="room")
    assert len(session.board.rooms[0].cells) == 36
    session.stroke(np.subtract(session.geometry.center((2, 2)), 14).tolist(), tool="room")
    assert session.board.rooms[0].outline == tw.Outline.rectangle(2, 2, 6, 6).notch((2, 2))
    assert [list(session.board.tile((n, n)).terrain) for n in (2, 4, 5)] == [[], ["wall"], []]


def test_recovery_keeps_the_edits_before_a_damaged_line(tmp_path):
    session = Session(tmp_path, tw.Board(tw.Grid(5, 7)))
    session.stroke(session.geometry.center((1, 1)), terrain="water")
    session.studio.close()
    with next(tmp_path.glob(".tilewright-studio/*.journal")).open("a") as journal:
        journal.write("\0\0\n")
    again = studio_on(tmp_path / "map.twmap")
    assert again.document.board == session.board
    assert "damaged" in again.greeting


def test_an_edit_during_a_save_leaves_the_map_unsaved_even_when_undone(tmp_path):
    session = Session(tmp_path, tw.Board(tw.Grid(5, 7)))
    document = session.studio.document
    session.stroke(session.geometry.center((1, 1)), terrain="water")
    moment = document.board_id, document.revision
    session.send("undo")
    document.mark_saved(document.origin, *moment)
    assert document.is_unsaved


def test_the_route_follows_a_moved_marker(tmp_path):
    session = Session(tmp_path, tw.Board(tw.Grid(5, 7)))
    session.stroke(session.geometry.center((2, 3)), tool="marker", marker="start")
    assert session.client.results(("route",))[0].start == (2, 3)


def test_the_route_takes_the_fewest_turns(tmp_path):
    valley = [[1, 3, 3, 3, 3, 3, 1], [1, 0, 0, 0, 0, 0, 1], [2, 2, 2, 2, 2, 2, 2]]
    document = Session(tmp_path, tw.Board.from_costs(valley)).studio.document
    words = [
        trips.answer(trips.Trip((0, 0), ((0, 6),), "route", points=points), document).words
        for points in (5, 1)
    ]
    assert words[0] == "Cost 17, in 10 steps and 4 turns."
    assert words[1].startswith("Cost 16, in 6 steps. The step into (0, 1) costs 3, more than")


def test_a_stroke_keeps_a_files_own_tiles(tmp_path):
    (tmp_path / "own.tmx").write_text(tmx(layer("1,1,1,1,1,1")))
    session = Session(tmp_path, tw.load(tmp_path / "own.tmx"))
    session.stroke(session.geometry.center((1, 1)), terrain="water")
    assert usual_style(session.board) == "tiles"


def test_undo_forgets_its_oldest_steps_once_they_hold_too_many_cells(tmp_path, monkeypatch):
    monkeypatch.setattr("tilewright.editor.document.MAX_CELLS_KEPT", 34)
    session = Session(tmp_path, tw.Board(tw.Grid(5, 7)))
    session.stroke(session.geometry.center((1, 1)), tool="marker", marker="gold")
    session.stroke(session.geometry.center((1, 1)), tool="fill", terrain="sand")
    session.send("undo")
    document = session.studio.document
    assert (document.can_undo, document.is_unsaved, session.board.layers()) == (False, True, {})


def test_a_journal_of_the_release_is_recovered(tmp_path):
    """Its lines are as 0.1.0 wrote them, with each kind of command."""
    session = Session(tmp_path, tw.Board(tw.Grid(10, 10)))
    commands = [
        {"deed": "add_room", "first": [2, 2], "last": [7, 7]},
        {"deed": "notch_room", "index": 0, "corner": [2, 2]},
        {"deed": "paint", "terrain": "lava", "cells": [[5, 5]]},
        {"deed": "fill", "terrain": "water", "cell": [5, 5]},
        {"deed": "link", "terrain": "road", "cells": [[0, 0], [0, 1]]},
        {"deed": "set_mask", "terrain": "fence", "cell": [9, 9], "mask": 1},
        {"deed": "set_attribute", "name": "depth", "cell": [0, 0], "value": float("inf")},
        {"deed": "toggle_marker", "name": "gold", "cell": [9, 0]},
        {"deed": "paint", "terrain": "wall", "cells": [[9, 0], [7, 7]]},
        {"deed": "toggle_marker", "name": "undone", "cell": [0, 0]},
    ]
    (path,) = tmp_path.glob(".tilewright-studio/*.journal")
    path.write_text(path.read_text().replace('"version": 2', '"version": 1'))
    lines = [{"deeds": [each], "stroke": ""} for each in commands]
    lines.append({"is_undo": True})
    with next(tmp_path.glob(".tilewright-studio/*.journal")).open("a") as journal:
        journal.writelines(json.dumps(line) + "\n" for line in lines)
    session.studio.document.journal.unlock()
    again = studio_on(tmp_path / "map.twmap")
    board = again.document.board
    assert "damaged" not in again.greeting
    assert board.rooms[0].outline == tw.Outline.rectangle(2, 2, 6, 6).notch((2, 2))
    assert board.layers().keys() == {"wall", "water", "road", "fence"}
    assert (board.tile((0, 0)).attributes, list(board.markers)) == ({"depth": np.inf}, ["gold"])


def test_every_room_in_open_country_gets_its_walls(tmp_path):
    board = tw.Board(tw.Grid(7, 14))
    with board.edit() as edit:
        edit.paint("sand", np.ones(board.shape, bool))
        edit.paint("corridor", (3, 12))
    session = Session(tmp_path, board)
    for left in (2, 9):
        session.stroke(*map(session.geometry.center, [(2, left), (4, left + 2)]), tool="room")
    is_wall = session.board.masks("wall") != 0
    assert (is_wall[:, :7].sum(), is_wall[:, 7:].sum(), is_wall[3, 12]) == (16, 15, False)


def test_a_map_that_undo_brings_back_is_saved_until_its_file_is_replaced(tmp_path):
    document = Session(tmp_path, tw.Board(tw.Grid(5, 7))).studio.document
    first = document.origin
    document.replace_board(tw.Board(tw.Grid(2, 2)), first._replace(name="other.twmap"))
    document.undo()
    assert not document.is_unsaved
    document.redo()
    assert not document.is_unsaved
    document.mark_saved(first._replace(stamp="later"), document.board_id, document.revision)
    document.undo()
    assert document.is_unsaved


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("12", 12),
        (" -2.5e1", -25.0),
        ("inf", np.inf),
        ("Nan", "Nan"),
        ("1_2", "1_2"),
        ("007", "007"),
    ],
)
def test_only_what_looks_like_a_number_is_stored_as_one(text, value):
    parsed = parse_attribute(tw.Board(tw.Grid(1, 1)), "note", text)
    assert (parsed, type(parsed)) == (value, type(value))


def test_undo_outlives_two_restarts(tmp_path):
    session = Session(tmp_path, tw.Board(tw.Grid(5, 7)))
    for col in (1, 2):
        session.use("brush", (1, col), terrain="water")
        session.studio.close()
        with next(tmp_path.glob(".tilewright-studio/*.journal")).open("a") as journal:
            journal.write('{"deeds": [{"de')
        session = Session(tmp_path)
    session.send("undo")
    session.send("undo")
    assert (session.board.layers(), session.document.is_unsaved) == ({}, False)


def test_unsaved_work_on_a_file_is_found_though_the_studio_began_on_another(tmp_path):
    session = Session(tmp_path, tw.Board(tw.Grid(5, 7)))
    tw.save(session.board, path := tmp_path / "tomb.twmap")
    document = session.document
    document.mark_saved(session.studio.folder.origin_of(path), document.board_id, document.revision)
    session.use("brush", (1, 1), terrain="water")
    session.studio.close()
    again = Session(tmp_path, name="tomb.twmap")
    assert (again.board, again.document.can_undo) == (session.board, True)
    assert Session(tmp_path).board == tw.Board(tw.Grid(5, 7))
