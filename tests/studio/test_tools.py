"""The tools that paint terrain, and the Inspect panel's edits."""

import math
import random

import numpy as np
import pytest

import tilewright as tw
from tests.support.studio import Session, blank
from tilewright.grid import LAYOUTS


def cells_with(board, terrain):
    return {tuple(cell) for cell in np.argwhere(board.masks(terrain)).tolist()}


def wobbly(start, end, seed, pixels=2):
    rng, shares = random.Random(seed), np.linspace(0, 1, 60)
    line = np.outer(1 - shares, start) + np.outer(shares, end)
    return [(x + rng.uniform(-pixels, pixels), y + rng.uniform(-pixels, pixels)) for x, y in line]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_shaky_drag_is_one_road_with_no_spur_or_kink(tmp_path, layout):
    session, rng = Session(tmp_path, blank(12, 12, layout)), random.Random(layout)
    (width, height), grid = session.geometry.size, session.board.grid
    for seed in range(12):
        start, end = ((rng.uniform(60, width - 60), rng.uniform(60, height - 60)) for _ in "ab")
        if seed < 3:  # right along the border between two rows
            x, y = np.mean([session.geometry.center((row, 1)) for row in (4, 5)], axis=0)
            start, end = (x, y), (width - 60, y)
        if math.dist(start, end) < 120:
            continue
        session.drag(wobbly(start, end, seed), terrain="road")
        cells = cells_with(session.board, "road")
        links = {cell: len(grid.sides(int(session.board.masks("road")[cell]))) for cell in cells}
        ends = [cell for cell in cells if links[cell] == 1]
        assert (len(ends), max(links.values())) == (2, 2)
        assert len(cells) == grid.distance(*ends) + 1
        session.send("undo")
        assert not session.board.layers()


@pytest.mark.parametrize("tool", ["brush", "line"])
@pytest.mark.parametrize("terrain", ["corridor", "open"])
def test_a_slanting_stroke_through_rock_is_a_passage(tmp_path, tool, terrain):
    session = Session(tmp_path, blank(12, 12, fill="wall"))
    session.use(tool, (1, 1), (9, 10), terrain=terrain)
    assert (
        tw.route(session.board, (1, 1), (9, 10), movement=tw.Movement(diagonals="never")).steps
        == 17
    )


def test_rectangles_and_ellipses_are_filled_or_hollow_and_lines_run_around_them(tmp_path):
    session = Session(tmp_path, blank(7, 20))
    session.use("ellipse", (0, 0), (6, 6), terrain="wall", is_hollow=True)
    session.use("ellipse", (5, 12), (1, 8), terrain="water")
    session.use("rectangle", (1, 14), (4, 18), terrain="road")
    assert session.text() == [
        "..###...............",
        ".##.##...~~~..∷∷∷∷∷.",
        "##...##.~~~~~.∷...∷.",
        "#.....#.~~~~~.∷...∷.",
        "##...##.~~~~~.∷∷∷∷∷.",
        ".##.##...~~~........",
        "..###...............",
    ]
    assert tw.check(session.board) == []


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("tool", ["rectangle", "ellipse"])
def test_a_fence_around_a_shape_has_no_gap(tmp_path, layout, tool):
    session = Session(tmp_path, blank(10, 10, layout))
    session.use(tool, (2, 2), (7, 8), terrain="fence")
    with pytest.raises(tw.NoRoute):
        tw.route(session.board, (4, 5), (0, 0), movement="king")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_drag_along_sides_lays_an_unbroken_line(tmp_path, layout):
    session = Session(tmp_path, blank(9, 9, layout))
    width, height = session.geometry.size
    session.drag(wobbly((0.4 * width, -30), (0.6 * width, height + 30), 1), terrain="fence")
    with pytest.raises(tw.NoRoute):
        tw.route(session.board, (4, 0), (4, 8), movement="king")


def test_a_river_that_is_dragged_into_the_sea_ends_at_the_shore(tmp_path):
    session = Session(tmp_path, blank(3, 8))
    session.use("rectangle", (0, 4), (2, 7), terrain="water")
    session.use("brush", (1, 1), (1, 6), terrain="river")
    assert cells_with(session.board, "river") == {(1, 1), (1, 2), (1, 3)}
    assert (
        session.board.grid.sides(session.board.tile((1, 3)).terrain["river"]),
        tw.check(session.board),
    ) == ({"E", "W"}, [])


def furnished():
    board = blank(8, 8)
    with board.edit() as edit:
        edit.set_title("Kept")
        edit.paint("urban", (0, 0))
        edit.mark("town", (0, 0))
        for name, value in {"name": "Ash", "fortification": 2, "defense": 3}.items():
            edit.set_attribute(name, (0, 0), value)
        edit.add_place((0, 0), "Ash", note="A note")
        edit.set_attribute("furniture", [(3, 1), (3, 2), (3, 3)], "table")
        edit.set_mask("fence", (6, 2), "E")
        edit.set_mask("fence", (6, 3), "W")
        edit.mark("monster", (6, 2))
        edit.set_attribute("monster", (6, 2), "rat")
    return board


def test_the_eraser_takes_all_that_is_there(tmp_path):
    session, expected = Session(tmp_path, furnished()), blank(8, 8)
    with expected.edit() as edit:
        edit.set_title("Kept")
    for cell in ((0, 0), (3, 2), (6, 2)):
        session.use("erase", cell)
    assert session.board == expected


@pytest.mark.parametrize("terrain", ["wall", "water"])
def test_nothing_is_left_in_rock_or_sea(tmp_path, terrain):
    session = Session(tmp_path, furnished())
    session.use("rectangle", (0, 0), (7, 2), terrain=terrain)
    board = session.board
    assert (set(board.layers()), dict(board.markers), board.places) == ({terrain}, {}, ())
    assert board.attribute_names == ("furniture", "title")


def test_a_town_goes_with_its_houses(tmp_path):
    session = Session(tmp_path, furnished())
    session.use("brush", (0, 0), terrain="forest")
    tile = session.board.tile((0, 0))
    assert (tile.attributes, tile.markers, session.board.places) == ({"title": "Kept"}, (), ())


@pytest.mark.parametrize("edges", ["stop", "continue"])
def test_sea_that_is_painted_up_to_the_edge_runs_off_the_map(tmp_path, edges):
    session = Session(tmp_path, tw.Board(tw.Grid(8, 10, "even-q"), edges=edges))
    session.use("rectangle", (0, 0), (7, 6), terrain="water")
    red, _, blue = np.asarray(tw.render(session.board, frame=False), int).transpose(2, 0, 1)
    assert (blue > red + 40)[:, :150].all()


def test_the_eyedropper_finds_the_tool_and_what_it_paints(tmp_path):
    session = Session(tmp_path, furnished())
    session.use("brush", (5, 5), terrain="locked_door")
    for cell, found in {
        (7, 7): {"tool": "brush", "terrain": "open"},
        (0, 0): {"tool": "brush", "terrain": "urban"},
        (3, 2): {"tool": "furniture", "choice": "table"},
        (5, 5): {"tool": "door", "choice": "locked_door"},
    }.items():
        session.send("pick", point=session.geometry.center(cell))
        assert session.frame("picked") == {"type": "picked", **found}


@pytest.mark.parametrize("layout", ["square", "even-q"])
def test_in_inspect_the_neighbors_follow(tmp_path, layout):
    session, rng = Session(tmp_path, blank(4, 4, layout)), random.Random(1)
    for _ in range(80):
        terrain, cell = rng.choice(["forest", "road", "fence"]), divmod(rng.randrange(16), 4)
        side = None if terrain == "forest" else rng.choice([None, 0, 1, 2, 3, 4, 5])
        session.send(
            "set_terrain", cell=cell, terrain=terrain, is_set=rng.random() < 0.7, side=side
        )
        assert tw.check(session.board) == []
    assert set(session.board.layers()) == {"forest", "road", "fence"}


def test_an_attribute_takes_text_after_a_number_and_a_refused_value_is_taken_back(tmp_path):
    session = Session(tmp_path, blank(3, 3))
    for cell, name, value in [
        ((0, 0), "note", "12"),
        ((0, 1), "note", "A rat"),
        ((0, 1), "height", "5"),
    ]:
        session.send("set_attribute", cell=cell, name=name, value=value)
    assert session.board.attribute("note")[0].tolist() == ["12", "A rat", ""]
    session.send("select", point=session.geometry.center((0, 1)))
    list(session.frames())
    with pytest.raises(tw.InputError, match="height is a number, so it cannot be 'tall'"):
        session.send("set_attribute", cell=(0, 1), name="height", value="tall")
    (again,) = (frame.header for frame in session.frames() if frame.header["type"] == "cells")
    assert again["selected"]["attributes"]["height"] == "5"


def test_a_terrain_of_ones_own_is_defined_painted_and_changed(tmp_path):
    session = Session(tmp_path, blank(6, 6, "odd-r"))
    tw.render(blank(1, 1), frame=False).save(tmp_path / "lair.png")
    session.send("define_terrain", name=" Blood moor", like="marsh", color="#993344")
    session.send("define_terrain", name="lair", picture="lair.png", is_impassable=True)
    session.use("brush", (2, 2), terrain="Blood_moor")
    session.send("define_terrain", name="lair", cost=4, is_new=False)
    assert (
        session.board.own_terrains
        == (
            tw.Terrain("Blood_moor", like="marsh", color="#993344"),
            tw.Terrain("lair", cost=4, sprite=tmp_path / "lair.png"),
        )[:: 1 if session.board.own_terrains[0].like else -1]
    )
    with pytest.raises(tw.InputError, match="Choose another name"):
        session.send("define_terrain", name="Forest")
