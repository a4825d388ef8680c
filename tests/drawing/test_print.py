"""The print style: black on white, and nothing in it that needs color or gray."""

import itertools

import numpy as np
import pytest
from PIL import Image, ImageDraw

import tilewright as tw
from tests.support.pictures import assert_windows_match_the_whole
from tilewright.board.terrain import THIN_WALL
from tilewright.drawing.printed import layers, own
from tilewright.drawing.printed.lines import CellLines, Links
from tilewright.drawing.printed.pens import Pens
from tilewright.drawing.printed.scenery import SceneryPainter
from tilewright.drawing.shape import CellShape

LAYOUTS = ("square", "odd-q", "even-q", "odd-r", "even-r")
DUNGEONS = ("crypt", "fortress", "grotto", "labyrinth", "mine", "sewer", "rogue")


def lay_out(board, *results, **options):
    return tw.lay_out(board, *results, style="print", **options)


def ink(board, *results, **options):
    """The pixels that a printer with no gray would blacken."""
    picture = lay_out(board, *results, frame=False, **options)
    return np.asarray(picture.draw().convert("L")) < 128


def legend(board, *results, **options):
    return [entry.text for entry in lay_out(board, *results, **options)._painter.legend(1)]


def sample(*terrains, layout="odd-q"):
    """Each terrain on a cell of its own, along the middle row."""
    board = tw.Board(tw.Grid(3, 2 * len(terrains) + 1, layout), terrains=terrains)
    with board.edit() as edit:
        for index, terrain in enumerate(terrains):
            if terrain.kind == "area":
                edit.paint(terrain.name, (1, 2 * index + 1))
            else:
                edit.set_mask(terrain.name, (1, 2 * index + 1), 0b10010)
    return board


def jumble(layout, wrap="none"):
    """Every standard terrain and some of the user's, with masks that match nothing."""
    terrains = [
        tw.Terrain("bog", like="marsh"),
        tw.Terrain("trail", like="road"),
        tw.Terrain("ward", kind="side"),
        tw.Terrain("blight"),
        tw.Terrain("fungus", sprite=mushroom()),
    ]
    board = tw.Board(tw.Grid(8, 10, layout, wrap), terrains=terrains)
    random = np.random.default_rng(2)
    with board.edit() as edit:
        for name in sorted(board.terrains.keys() - {"open"}):
            for row, col in random.integers(0, (8, 10), (2, 2)).tolist():
                edit.set_mask(name, (row, col), int(random.integers(1, board.grid.center_mask + 1)))
    return board


def mushroom():
    image = Image.new("RGBA", (64, 64))
    draw = ImageDraw.Draw(image)
    draw.rectangle((26, 30, 38, 60), "ivory")
    draw.pieslice((4, 4, 60, 64), 180, 360, "maroon")
    return image


def assert_all_differ(pictures, least=8):
    for (first, one), (second, other) in itertools.combinations(pictures.items(), 2):
        assert (one != other).sum() >= least, (first, second)


@pytest.fixture(scope="module")
def world():
    return tw.generate("world", seed=10, rows=14, cols=20)


@pytest.fixture(scope="module")
def crypt():
    return tw.generate("crypt", seed=1, rows=22, cols=30)


def assert_is_light_line_art(board, *results):
    pixels = np.asarray(lay_out(board, *results).draw())
    gray = pixels[..., 0]
    assert (pixels == gray[..., None]).all()
    assert (gray == 255).mean() > 0.6
    assert 0.02 < (gray < 128).mean() < 0.22
    # No patch half a cell wide is solid black, or all gray.
    for is_filled in (gray < 30, (gray > 30) & (gray < 225)):
        assert np.asarray(Image.fromarray(is_filled).convert("L").reduce(24)).max() < 255


def test_a_world_and_a_dungeon_are_light_line_art(world, crypt):
    assert_is_light_line_art(world)
    assert_is_light_line_art(crypt, tw.Router(crypt).reach("start", 6))


def test_windows_match_the_whole(world, crypt):
    router = tw.Router(crypt)
    assert_windows_match_the_whole(lay_out(world, scale=0.6), 6)
    assert_windows_match_the_whole(lay_out(crypt, router.route("start", "goal"), scale=0.6), 6)
    assert_windows_match_the_whole(lay_out(crypt, router.field("start"), scale=0.15), 6)


@pytest.mark.parametrize("layout", ["square", "even-r"])
def test_any_masks_are_drawn(layout):
    assert_windows_match_the_whole(lay_out(jumble(layout), frame=False, scale=0.5), 3)


def test_every_standard_terrain_has_its_own_look():
    shown = tw.STANDARD_TERRAINS.keys() - {"corridor", "open"}
    pictures = {name: ink(sample(tw.STANDARD_TERRAINS[name])) for name in shown}
    assert_all_differ(pictures | {"nothing": ink(tw.Board(tw.Grid(3, 3, "odd-q")))})


def test_towns_show_their_fortification():
    board, pictures = sample(tw.STANDARD_TERRAINS["urban"]), {}
    for rank, name in enumerate(layers.TOWNS, start=1):
        with board.edit() as edit:
            edit.set_attribute("fortification", (1, 1), rank)
        assert legend(board) == [name]
        pictures[name] = ink(board)
    assert_all_differ(pictures, 100)


@pytest.mark.parametrize("model", ["forest", "water", "wall", "door", "road", "river", "fence"])
def test_terrains_that_are_alike_are_told_apart(model):
    terrains = [tw.Terrain(name, like=model, color="teal") for name in ("ash", "elm")]
    assert_all_differ(
        {each.name: ink(sample(each)) for each in (*terrains, tw.STANDARD_TERRAINS[model])}
    )


def test_a_color_alone_changes_nothing():
    assert (ink(sample(tw.Terrain("moor", color="red"))) == ink(sample(tw.Terrain("moor")))).all()
    recolored, standard = tw.Terrain("forest", color="red"), tw.STANDARD_TERRAINS["forest"]
    assert (ink(sample(recolored)) == ink(sample(standard))).all()


def test_marks_are_stable_and_never_shared():
    names = [f"terrain{number}" for number in range(40)]
    assert len(set(own.marks_for(names).values())) == len(names)
    assert own.marks_for(names) == own.marks_for(reversed(names))
    assert own.marks_for(["bog", "fen"])["fen"] == own.marks_for(["fen"])["fen"]


@pytest.mark.parametrize("kind", ["sprite", "sheet"])
def test_a_picture_becomes_line_art(kind):
    picture = mushroom()
    if kind == "sheet":  # with only one of its sprites drawn
        picture = picture.crop((0, 0, 512, 512))
    is_ink = ink(sample(tw.Terrain("fungus", **{kind: picture}), layout="square"), scale=3)
    cell = is_ink[100:188, 100:188]
    assert 0.03 < cell.mean() < 0.25
    assert not cell[20:36, 30:58].any()  # its dark cap is an outline


@pytest.mark.parametrize("color", ["black", "white", (9, 9, 9, 20)])
def test_a_picture_of_one_pixel_is_a_box(color):
    board = sample(tw.Terrain("dot", sprite=Image.new("RGBA", (1, 1), color)), layout="square")
    assert 0.03 < ink(board)[34:62, 34:62].mean() < 0.4


@pytest.mark.parametrize("name", ["forest", "hills", "marsh", "mountains"])
def test_scenery_makes_room_for_a_road(name):
    pens = Pens(CellShape.of_size(tw.Grid(1, 1, "odd-q"), 52))
    lines = CellLines(pens, Links(road=pens.shape.geometry.grid.mask("N_S")))
    obstacles = lines.obstacles(with_tracks=True)
    sprite = SceneryPainter(pens).sprite([layers.LOOKS[name].scenery], obstacles, 0, 0)
    xs = np.flatnonzero((sprite.pixels[..., 3] > 128).any(axis=0)) + sprite.left
    assert len(xs) > 8
    assert np.abs(xs + 0.5 - pens.shape.middle[0]).min() > 1


def test_routes_are_told_apart_and_take_turns_where_they_overlap():
    board = tw.Board(tw.Grid(3, 12))
    router = tw.Router(board)
    long, short = router.route((1, 0), (1, 11)), router.route((1, 0), (1, 10))
    assert legend(board, long, short)[-2:] == ["route 1", "route 2"]
    shared = np.s_[:, 32:288]
    pictures = {"one": ink(board, long)[shared], "both": ink(board, long, short)[shared]}
    assert_all_differ(pictures, 100)
    first_bead = np.s_[:, 24:40]
    assert (ink(board, long)[first_bead] == ink(board, long, short)[first_bead]).all()


def test_a_gate_in_a_mazes_outer_wall_stays_open():
    board = tw.Board(tw.Grid(2, 3), terrains=[THIN_WALL])
    with board.edit() as edit:
        edit.set_mask("fence", (0, 0), "N")
        edit.set_mask("fence", (1, 0), "W")
    picture = lay_out(board)
    gray = np.asarray(picture.draw().convert("L"))
    for row, is_wall in ((0, False), (1, True)):
        x, y = map(int, picture.center((row, 0)))
        assert (gray[y - 8 : y + 8, x - 17] < 128).all() == is_wall


def test_entry_costs_are_written():
    board = tw.Board.from_costs([[1, 5, 1], [1, 1, np.inf]])
    is_ink = ink(board)
    assert is_ink[8:24, 40:56].any()
    assert not is_ink[8:24, 8:24].any()
    assert "cost to enter, if not 1" in legend(board)


def test_the_legend_explains_what_is_on_the_map(world, crypt):
    on_world = {name.replace("_", " ") for name in world.layers()} - {"urban"}
    assert on_world <= set(legend(world))
    assert on_world <= set(legend(world, scale=0.1))
    assert {"door", "stairs up", *(room.name for room in crypt.rooms if room.name)} <= set(
        legend(crypt)
    )
    assert "secret door" not in legend(crypt, for_players=True)


@pytest.mark.parametrize("scale", [0.01, 0.1, 0.2, 0.32, 9])
def test_any_scale(scale):
    board = sample(*(tw.STANDARD_TERRAINS[name] for name in ("wall", "water", "river", "fence")))
    assert_windows_match_the_whole(lay_out(board, frame=scale < 1, scale=scale), 1)


@pytest.mark.long
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("wrap", ["none", "both"])
@pytest.mark.parametrize("scale", [0.1, 0.4, 1.3])
def test_any_board(layout, wrap, scale):
    assert_windows_match_the_whole(lay_out(jumble(layout, wrap), scale=scale), 20)


@pytest.mark.long
@pytest.mark.parametrize("layout", LAYOUTS[1:])
def test_worlds(layout):
    board = tw.generate("world", seed=3, layout=layout)
    assert_is_light_line_art(board)
    assert_windows_match_the_whole(lay_out(board), 15)


@pytest.mark.long
@pytest.mark.parametrize("name", DUNGEONS)
def test_dungeons(name):
    board = tw.generate(name, seed=4)
    assert_is_light_line_art(board)
    assert_windows_match_the_whole(lay_out(board), 15)


def test_scenery_keeps_below_a_cells_number():
    pens = Pens(CellShape.of_size(tw.Grid(1, 1, "odd-q"), 52))
    peak, no_lines = [layers.LOOKS["mountains"].scenery], np.zeros((0, 3))
    usual, lowered = (
        SceneryPainter(pens, is_numbered=is_numbered).sprite(peak, no_lines, 0, 0).top
        for is_numbered in (False, True)
    )
    assert usual < 8 <= lowered
