"""Strokes, undo and the journal, and the pixels that follow them."""

import json
import random

import numpy as np
import pytest

import tilewright as tw
from tests.support.tiled import layer, tmx
from tilewright.drawing import usual_style
from tilewright.io.format import ReadOptions
from tilewright.studio.messages import Message
from tilewright.studio.painter import plan_of
from tilewright.studio.seat import Seat
from tilewright.studio.studio import Studio


class Desk:
    """A tab without a browser. `pixels` is all that it has been sent."""

    def __init__(self, folder, board):
        tw.save(board, folder / "map.twmap")
        self.studio = Studio(folder, folder / "map.twmap", ReadOptions())
        self.board, self.seat = self.studio.workshop.board, Seat(self.studio.workshop)
        self.plan, self.strokes = plan_of(board.grid).geometry, 0

    def send(self, kind, **fields):
        self.seat.obey(kind, Message(json.dumps(fields)))

    def stroke(self, *points, tool="brush", size=1, **fields):
        self.strokes += 1
        self.send("stroke", stroke=str(self.strokes), tool=tool, size=size, points=points, **fields)

    def pixels(self, sheet):
        while frame := self.seat.next_frame():
            assert frame.heading["type"] != "error", frame.heading
            if frame.heading["type"] == "pixels":
                left, top, right, bottom = frame.heading["box"]
                part = np.frombuffer(frame.payload, np.uint8).reshape(bottom - top, right - left, 4)
                sheet[top:bottom, left:right] = part
        return sheet


def scribble(desk, rng, terrains):
    width, height = desk.plan.size
    x, y = rng.uniform(0, width), rng.uniform(0, height)
    ends = [(x, y), (x + rng.uniform(-90, 90), y + rng.uniform(-90, 90))]
    desk.stroke(*ends, terrain=rng.choice(terrains), size=rng.choice([1, 1, 2]))


@pytest.mark.parametrize(
    ("name", "style", "zoom"),
    [("world", "atlas", 0.5), ("crypt", "ink", 0.5), ("crypt", "plain", 0.25)],
)
def test_patched_pixels_are_those_of_a_fresh_picture(tmp_path, name, style, zoom):
    desk, rng = Desk(tmp_path, tw.generate(name, seed=2, rows=30, cols=44)), random.Random(1)
    view = {"box": [0, 0, *desk.plan.size], "zoom": zoom, "style": style}
    desk.send("view", **view)
    sheet = desk.pixels(np.zeros((1200, 1200, 4), np.uint8))
    terrains = ["water", "forest", "mountains", "road", "river", "wall", "open", "escarpment"]
    for _ in range(12):
        scribble(desk, rng, terrains)
        desk.pixels(sheet)
    desk.send("undo")
    desk.pixels(sheet)
    desk.seat = Seat(desk.studio.workshop)
    desk.send("view", **view)
    assert sheet.any()
    assert np.array_equal(sheet, desk.pixels(np.zeros_like(sheet)))


@pytest.mark.parametrize("layout", ["square", "odd-r"])
def test_the_journal_holds_the_board_after_every_step(tmp_path, layout):
    desk, rng = Desk(tmp_path, tw.Board(tw.Grid(8, 9, layout))), random.Random(layout)
    workshop = desk.studio.workshop
    for step in range(60):
        if workshop.can_undo and rng.random() < 0.3:
            desk.send("undo")
        elif workshop.can_redo and rng.random() < 0.5:
            desk.send("redo")
        else:
            scribble(desk, rng, ["water", "forest", "road", "fence"])
        if step % 17 == 16:
            workshop.begin_journal()
        if workshop.is_unsaved:
            found = workshop._own_journal.recover()
            assert type(workshop).recovered(found, None)[0].board == desk.board


def test_roads_link_fences_face_both_ways_and_fill_stops_at_other_ground(tmp_path):
    desk = Desk(tmp_path, tw.Board(tw.Grid(5, 7)))
    at = desk.plan.center
    desk.stroke(at((1, 0)), at((1, 2)), terrain="road")
    desk.stroke(np.add(at((3, 1)), (12, 0)).tolist(), terrain="fence")
    desk.stroke(at((0, 4)), at((4, 4)), terrain="water")
    desk.stroke(at((0, 6)), tool="fill", terrain="sand")

    def sides(terrain, cell):
        return desk.board.grid.mask_name(int(desk.board.masks(terrain)[cell]))

    assert [sides("road", (1, col)) for col in range(3)] == ["E", "E_W", "W"]
    assert [sides("fence", (3, col)) for col in (1, 2)] == ["E", "W"]
    assert (desk.board.masks("sand") != 0).tolist() == [[False] * 5 + [True] * 2] * 5


def test_a_room_is_dragged_out_and_a_clicked_corner_is_notched(tmp_path):
    desk = Desk(tmp_path, tw.Board(tw.Grid(10, 10)))
    desk.stroke(desk.plan.center((2, 2)), desk.plan.center((7, 7)), tool="room")
    assert len(desk.board.rooms[0].cells) == 36
    desk.stroke(np.subtract(desk.plan.center((2, 2)), 14).tolist(), tool="room")
    assert desk.board.rooms[0].outline == tw.Outline.rectangle(2, 2, 6, 6).notch((2, 2))
    assert "wall" in desk.board.tile((2, 2)).terrain
    with pytest.raises(tw.InputError, match="overlap"):
        desk.stroke(desk.plan.center((6, 6)), desk.plan.center((9, 9)), tool="room")


def test_recovery_keeps_the_edits_before_a_damaged_line(tmp_path):
    desk = Desk(tmp_path, tw.Board(tw.Grid(5, 7)))
    desk.stroke(desk.plan.center((1, 1)), terrain="water")
    desk.studio.close()
    with next(tmp_path.glob(".tilewright-studio/*.journal")).open("a") as journal:
        journal.write("\0\0\n")
    again = Studio(tmp_path, tmp_path / "map.twmap", ReadOptions())
    assert again.workshop.board == desk.board
    assert "damaged" in again.greeting


def test_an_edit_during_a_save_leaves_the_map_unsaved_even_when_undone(tmp_path):
    desk = Desk(tmp_path, tw.Board(tw.Grid(5, 7)))
    workshop = desk.studio.workshop
    desk.stroke(desk.plan.center((1, 1)), terrain="water")
    moment = workshop.serial, workshop.revision
    desk.send("undo")
    workshop.mark_saved(workshop.origin, *moment)
    assert workshop.is_unsaved


def test_the_route_follows_a_moved_marker(tmp_path):
    desk = Desk(tmp_path, tw.Board(tw.Grid(5, 7)))
    desk.stroke(desk.plan.center((2, 3)), tool="marker", marker="start")
    assert desk.seat.results(("route",))[0].start == (2, 3)


def test_undo_brings_back_a_files_own_tiles(tmp_path):
    (tmp_path / "own.tmx").write_text(tmx(layer("1,1,1,1,1,1")))
    desk = Desk(tmp_path, tw.load(tmp_path / "own.tmx"))
    desk.stroke(desk.plan.center((1, 1)), terrain="water")
    desk.stroke(desk.plan.center((0, 2)), terrain="water")
    desk.send("undo")
    assert usual_style(desk.board) == "plain"
    desk.send("undo")
    assert usual_style(desk.board) == "tiles"


def test_undo_forgets_its_oldest_steps_once_they_hold_too_many_cells(tmp_path, monkeypatch):
    monkeypatch.setattr("tilewright.studio.workshop.MOST_CELLS_KEPT", 34)
    desk = Desk(tmp_path, tw.Board(tw.Grid(5, 7)))
    desk.stroke(desk.plan.center((1, 1)), tool="marker", marker="gold")
    desk.stroke(desk.plan.center((1, 1)), tool="fill", terrain="sand")
    desk.send("undo")
    workshop = desk.studio.workshop
    assert (workshop.can_undo, workshop.is_unsaved, desk.board.layers()) == (False, True, {})
