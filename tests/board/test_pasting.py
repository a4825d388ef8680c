"""Cropping, resizing and pasting, against the cells' places in pixels."""

import cmath
import math
import random

import numpy as np
import pytest

import tilewright as tw
from tilewright.board.rooms import outline_around
from tilewright.drawing.shape import CellShape
from tilewright.grid import LAYOUTS, Cells


def scribbled(layout, seed, rows=9, cols=12):
    """A sound board with something of every kind."""
    rng, board = random.Random(seed), tw.Board(tw.Grid(rows, cols, layout))
    every = list(np.ndindex(rows, cols))
    with board.edit() as edit:
        edit.define(tw.Terrain("bog", like="marsh", color="olive"))
        for terrain in ("forest", "bog", "wall"):
            edit.paint(terrain, rng.sample(every, len(every) // 4))
        for terrain in ("road", "river"):
            edit.link(terrain, board.grid.line(*rng.sample(every, 2)))
        edit.set_mask("escarpment", rng.sample(every, 9), board.grid.directions[:2])
        edit.set_attribute("depth", rng.sample(every, 20), list(range(20)))
        edit.set_attribute("name", rng.sample(every, 2), ["Ur", "Kish"])
        edit.mark("gold", rng.sample(every, 9))
        edit.add_place(rng.choice(every), "Tower", icon="tower", note="Tall", secret=True)
        edit.add_room("room", tw.Outline.rectangle(2, 3, 3, 4), name="Hall", note="Cold")
        edit.set_title("The Marches", cell="6 miles")
    return board


def mask_faults(board):
    return [each for each in tw.check(board) if each.kind in ("area-mask", "one-sided-link")]


def held(board, cell):
    tile = board.tile(cell)
    attributes = {k: v for k, v in tile.attributes.items() if k not in ("title", "cell_scale")}
    places = [(each.name, each.note) for each in board.places if each.cell == cell]
    return set(tile.terrain), attributes, set(tile.markers), places


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_crop_keeps_each_cell_and_its_neighbors(layout):
    board, rng = scribbled(layout, 1), random.Random(layout)
    assert board.crop(board.grid.window) == board
    for _ in range(8):
        top, left = rng.randint(-3, 4), rng.randint(-3, 4)
        part = board.crop((top, left, rng.randint(5, 12), rng.randint(5, 15)), fill="water")
        assert (part.title, part.cell_scale, mask_faults(part)) == ("The Marches", "6 miles", [])
        for row, col in np.ndindex(part.shape):
            old = row + top, col + left
            if old not in board.grid:
                assert held(part, (row, col)) == ({"water"}, {}, set(), [])
                continue
            assert held(part, (row, col)) == held(board, old)
            for side in part.grid.directions:
                new, was = part.grid.neighbor((row, col), side), board.grid.neighbor(old, side)
                assert not (new and was) or (new.row + top, new.col + left) == was


def test_a_crop_cuts_rooms_and_counts_their_links_anew():
    board = tw.Board(tw.Grid(10, 30, wrap="cols"))
    with board.edit() as edit:
        for left in (1, 11, 21):
            edit.add_room("room", tw.Outline.rectangle(1, left, 4, 6), name=str(left))
        edit.join_rooms(0, 1)
        edit.join_rooms(1, 2)
    part = board.crop((0, 14, 10, 30))
    assert [(each.name, each.outline.area, each.links) for each in part.rooms] == [
        ("11", 12, (1,)),
        ("21", 24, (0,)),
    ]
    assert (part.grid.wrap, board.crop((2, 0, 8, 30)).grid.wrap) == ("none", "cols")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("mirror", [False, True])
def test_a_paste_turns_cells_and_sides_as_their_pixels_turn(layout, mirror):
    piece, rng = scribbled(layout, 2, rows=6, cols=8), random.Random(layout)
    full_turn = 6 if piece.grid.is_hex else 4
    for turns in range(full_turn):
        board = scribbled(layout, turns, rows=24, cols=25)
        before, at = board.copy(), (rng.randint(10, 13), rng.randint(10, 13))
        with board.edit() as edit:
            covered = edit.paste(piece, at, anchor=(2, 3), turns=turns, mirror=mirror)
        old, new = (CellShape.of_size(each.grid, 1000) for each in (piece, board))

        def turned(x, y, turns=turns):
            return complex(-x if mirror else x, y) * cmath.rect(1, math.tau * turns / full_turn)

        landed = []
        for cell in np.ndindex(piece.shape):
            offset = turned(*np.subtract(old.geometry.center(cell), old.geometry.center((2, 3))))
            point = complex(*new.geometry.center(at)) + offset
            landed.append(target := new.geometry.cell_at(point.real, point.imag))
            assert held(board, target) == held(piece, cell)
            for side in old.sides_in(piece.tile(cell).terrain.get("escarpment", 0)):
                gaps = [abs(complex(*each) - turned(*old.spokes[side])) for each in new.spokes]
                assert board.tile(target).terrain["escarpment"] >> int(np.argmin(gaps)) & 1
        assert covered == sorted(landed)
        untouched = set(np.ndindex(board.shape)) - set(landed)
        assert all(held(board, cell) == held(before, cell) for cell in untouched)
        assert (board.rooms[-1].name, mask_faults(board)) == ("Hall", [])
        board.undo(edit.patch)
        assert board == before


@pytest.mark.parametrize("layout", ["square", "odd-r"])
def test_pasting_a_part_back_changes_nothing(layout):
    board = scribbled(layout, 3)
    before = board.copy()
    with board.edit() as edit:
        edit.paste(board.crop((1, 1, 7, 9)), (1, 1))
    assert board == before


def test_a_paste_may_hang_off_the_map_wrap_around_it_or_lie_over_it():
    piece = tw.Board(tw.Grid(1, 3))
    with piece.edit() as edit:
        edit.mark("gold", [(0, 0), (0, 2)])
    for wrap, marked in (("none", {(0, 1)}), ("cols", {(0, 1), (0, 4)})):
        board = tw.Board(tw.Grid(1, 5, wrap=wrap))
        with board.edit() as edit:
            edit.paint("sand", (0, 0))
            edit.paste(piece, (0, -1), over=True)
        assert (set(board.markers["gold"]), list(board.layers())) == (marked, ["sand"])


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (lambda board, edit: board.crop((9, 9, 12, 12)), "holds no cell"),
        (lambda board, edit: board.crop((0, 0, 2)), "top, left, bottom, right"),
        (lambda board, edit: board.crop((0, 0, 9000, 9000)), "too large"),
        (lambda board, edit: board.crop((0, 0, 9, 9), fill="cheese"), "cheese"),
        (lambda board, edit: edit.paste("a.twmap", (0, 0)), "give a Board"),
        (lambda board, edit: edit.paste(tw.Board(tw.Grid(2, 2, "odd-r")), (0, 0)), "other shapes"),
    ],
)
def test_what_cannot_be_cropped_or_pasted_is_refused(job, words):
    board = tw.Board(tw.Grid(4, 4))
    with pytest.raises(tw.InputError, match=words), board.edit() as edit:
        job(board, edit)


def test_a_traced_outline_is_sound_and_holds_its_cells():
    for seed in range(30):
        shape = tw.Outline.rectangle(2, 3, 12, 14).carve(8, seed=seed)[-1]
        assert outline_around(shape.cells).cells == shape.cells
        noise = np.argwhere(np.random.default_rng(seed).random((7, 7)) < 0.6)
        traced = outline_around(Cells(noise))
        assert tw.Outline(traced.corners).area == len(traced.cells) > 0
