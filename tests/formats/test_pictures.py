"""Pictures as maps: with a pixel to a cell, and as screenshots and scans."""

import io
import json
import logging
import zipfile

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageDraw, ImageOps

import tilewright as tw
from tests.support import screenshots as shots
from tests.support.refusals import raises_with_flags
from tests.support.screenshots import GREEN, RED, draw, enlarged, fault_of, saved, spoil, walls_of
from tilewright.cli import main

FOUR_WAY = tw.Movement(diagonals="never")
IS_WALL, GATES = shots.maze(3, 8, 10)
STEPS = tw.route(~IS_WALL, *GATES, movement=FOUR_WAY).steps
FIELD = np.random.default_rng(1).random((14, 22)) < 0.25
FIELD_ENDS = [(2, 2), (11, 19)]
FIELD[tuple(np.transpose(FIELD_ENDS))] = False
NO_MARGIN = (0, 0, 0, 0)


# A pixel to a cell


@pytest.mark.parametrize(
    ("name", "kind", "mode"),
    [
        ("a.jpg", "JPEG", "L"),
        ("a.jpeg", "JPEG", "CMYK"),
        ("a.gif", "GIF", "P"),
        ("a.bmp", "BMP", "1"),
        ("a.webp", "WEBP", "RGB"),
        ("a.tif", "TIFF", "F"),
        ("a.pgm", "PPM", "L"),
        ("a.pbm", "PPM", "1"),
        ("a.tga", "TGA", "RGBA"),
        ("a.pcx", "PCX", "RGB"),
        ("a.png", "JPEG", "RGB"),
        ("screenshot", "PNG", "LA"),
    ],
)
def test_whatever_pillow_opens_is_a_map(load, name, kind, mode):
    board = load(name, saved(enlarged(IS_WALL, 2).convert(mode), kind))
    assert np.array_equal(board.masks("wall") != 0, IS_WALL.repeat(2, 0).repeat(2, 1))


def test_a_photo_that_was_taken_sideways_is_read_as_it_is_shown(load):
    exif = Image.Exif()
    exif[274] = 6  # to be turned clockwise
    sideways = enlarged(IS_WALL, 8).transpose(Image.Transpose.ROTATE_90)
    board = load("a.jpg", saved(sideways, "JPEG", exif=exif), cells="auto")
    assert np.array_equal(board.masks("wall") != 0, IS_WALL)


@pytest.mark.parametrize("resampling", [Image.Resampling.BILINEAR, Image.Resampling.LANCZOS])
def test_a_soft_edge_goes_to_the_nearer_color(load, resampling):
    image = enlarged(IS_WALL, 7, resampling)
    is_wall = load("a.png", saved(image)).masks("wall") != 0
    gray = np.asarray(image)
    assert is_wall[gray < 112].all()
    assert not is_wall[gray > 144].any()


@pytest.mark.parametrize("quality", [None, 90])
def test_the_gray_of_a_robots_map_is_no_floor(load, quality):
    gray = np.pad(np.where(IS_WALL, 0, 254), 3, constant_values=205)
    gray[4, 4:7] = 205
    content = spoil(
        Image.fromarray(gray.astype(np.uint8).repeat(8, 0).repeat(8, 1)), quality=quality
    )
    assert np.array_equal(load("a.pgm", content).masks("wall")[4::8, 4::8] != 0, gray != 254)
    explored = load("a.pgm", content, legend="#CDCDCD=floor")
    assert np.array_equal(explored.masks("wall")[4::8, 4::8] != 0, gray == 0)


def test_a_legend_names_the_colors_of_a_jpeg_roughly(load):
    colors = np.where(IS_WALL[..., None], 0, [255, 255, 255]).astype(np.uint8)
    colors[1, 1:9] = (0, 128, 0)
    content = spoil(Image.fromarray(colors.repeat(12, 0).repeat(12, 1)), quality=70)
    forest = load("a.jpg", content, legend="#008000=forest").masks("forest") != 0
    assert np.argwhere(forest[6::12, 6::12]).tolist() == [[1, col] for col in range(1, 9)]
    assert forest.sum() <= 1.1 * 8 * 12**2  # so no gray edge of a wall is taken for that green


@pytest.mark.parametrize(
    ("look", "harm"),
    [
        ({"line": 1, "marks": "arrows"}, {"blur": 0.7}),
        ({"line": 2, "marks": "arrows"}, {"quality": 50, "turn": 2, "noise": 4, "shade": 0.1}),
        ({"grid": (225, 225, 225), "marks": "dots"}, {}),
        ({"grid": (205, 205, 205), "marks": "dots", "caption": "Maze 1"}, {"quality": 60}),
        ({"marks": "dots", "scheme": shots.SCHEMES[3]}, {"scale": 1.4, "quality": 60}),
    ],
)
def test_no_route_slips_through_a_faint_wall_or_a_grid_line_or_goes_around(load, look, harm):
    content = spoil(draw(IS_WALL, GATES, margin=(45,) * 4, **look).image, **harm)
    pixels, cells = load("a.jpg", content), load("a.jpg", content, cells="auto")
    picture = tw.lay_out(cells)
    passed = {picture.cell_at(x, y) for y, x in tw.route(pixels, "start", "goal").cells}
    route = tw.route(cells, "start", "goal", movement=FOUR_WAY)
    # A route of pixels may cut across the corner of a cell at a bend, but no more.
    assert sum(cell not in passed for cell in route.cells) <= len(route.cells) // 3
    assert passed - {None} <= set(route.cells)


@pytest.mark.parametrize("factor", [1, 3, 10])
@pytest.mark.parametrize("name", ["maze", "rogue", "bsp", "cellular"])
def test_a_sharp_picture_keeps_its_narrow_corridors(load, name, factor):
    is_wall = (tw.generate(name, seed=1).masks("wall") != 0).repeat(factor, 0).repeat(factor, 1)
    assert np.array_equal(load("a.png", saved(enlarged(is_wall, 1))).masks("wall") != 0, is_wall)


def test_thin_corridors_between_thick_walls_are_no_grid(load):
    rows, cols = (np.resize([5, 1], count) for count in IS_WALL.shape)
    is_wall = IS_WALL.repeat(rows, 0).repeat(cols, 1)
    assert np.array_equal(load("a.png", saved(enlarged(is_wall, 1))).masks("wall") != 0, is_wall)


def test_two_obstacles_side_by_side_can_be_walked_around(load):
    is_wall = np.zeros((90, 120), bool)
    is_wall[20:70, 20:58] = is_wall[20:70, 62:100] = True
    assert list(load("a.png", saved(enlarged(is_wall, 1))).layers()) == ["wall"]


def test_streets_between_blocks_are_no_grid_lines(load):
    is_wall = np.pad(np.tile(np.pad(np.ones((9, 9), bool), (0, 1)), (12, 12)), 9)
    is_wall[38:89, 38:89] = False
    assert np.array_equal(load("a.png", saved(enlarged(is_wall, 1))).masks("wall") != 0, is_wall)


def test_a_hedge_is_not_taken_for_part_of_a_green_dot(load):
    pixels = np.full((30, 30, 3), 255, np.uint8)
    pixels[5, 5:20], pixels[15, :28] = 0, (0, 100, 0)
    pixels[0, 0], pixels[29, 29] = (0, 255, 0), (255, 0, 0)
    with raises_with_flags("Cannot tell the meaning of the fill #006400"):
        load("a.png", saved(Image.fromarray(pixels)))
    board = load("a.png", saved(Image.fromarray(pixels)), wall="#006400")
    assert (board.cell("start"), board.masks("wall")[15, :28].all()) == ((0, 0), True)


def test_a_dark_grid_that_walls_in_the_start_calls_for_cells(load):
    content = saved(
        draw(FIELD, FIELD_ENDS, marks="cells", grid=(0, 0, 0), margin=(20.5,) * 4).image
    )
    with raises_with_flags("grid lines would wall in the start: add --cells auto"):
        load("a.png", content)


def test_a_photograph_is_refused(load):
    blotches = np.random.default_rng(0).integers(0, 256, (6, 8, 3), np.uint8)
    with pytest.raises(tw.InputError, match="as a photograph's do"):
        load("a.png", saved(Image.fromarray(blotches).resize((90, 70), Image.Resampling.BICUBIC)))


def test_a_question_about_a_screenshot_offers_its_cells_first(load):
    image = draw(IS_WALL, GATES, margin=(20, 60, 20, 20)).image
    ImageDraw.Draw(image).rectangle((0, 0, image.width, 30), "teal")
    with raises_with_flags(
        "a.png: It looks like a screenshot.* add --cells auto. Otherwise: Cannot"
    ):
        load("a.png", saved(image))


# Finding the cells


def faults_among(load, seeds, **options):
    for seed in seeds:
        pictured, content, choices = shots.at_random(seed, **options)
        try:
            fault = fault_of(load("a.jpg", content, cells="auto"), pictured)
        except tw.InputError as error:
            fault = f"refused: {error}"
        if fault:
            yield seed, fault, choices


@pytest.mark.long
@pytest.mark.parametrize("first", [0, 10, 20])
def test_our_mazes_are_read_whole_when_scaled_blurred_and_compressed_at_random(load, first):
    assert list(faults_among(load, range(first, first + 10))) == []


@pytest.mark.long
@pytest.mark.parametrize(("first", "most_rooms"), [(1000, 14), (1100, 14), (0, 5)])
def test_hardly_any_is_refused_and_none_is_misread(load, first, most_rooms):
    seeds = range(first, first + 50)
    faults = [fault for _, fault, _ in faults_among(load, seeds, most_rooms=most_rooms)]
    assert len(faults) <= (1 if most_rooms > 5 else 3)
    assert all(fault.startswith("refused") for fault in faults)


@pytest.mark.long
@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(588, id="small blocks on a grid"),
        pytest.param(20381, id="two dots in a straight corridor under a caption"),
        pytest.param(40291, id="oblong blocks that use few of their lines"),
        pytest.param(40380, id="a corridor that nearly rings a light wall"),
        pytest.param(70075, id="a small arrow that blur has made lopsided"),
        pytest.param(31320, id="a frame that nearly fits the lattice"),
    ],
)
def test_likenesses_by_chance(load, seed):
    assert list(faults_among(load, [seed])) == []


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(200315, id="a dark corridor that rings the inside of light walls"),
        pytest.param(200574, id="a wall that a straight corridor cuts off"),
        pytest.param(201765, id="a dark margin that closes the rest of such a maze"),
    ],
)
def test_no_part_of_a_tiny_maze_is_taken_for_all_of_it(load, seed):
    assert list(faults_among(load, [seed], most_rooms=5)) == []


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(200665, id="noise beside a red cell"),
        pytest.param(201326, id="faint lines that shrinking turns into cells"),
        pytest.param(201531, id="no inner wall one way"),
        pytest.param(600639, id="lines that pass for a grid"),
        pytest.param(201542, id="a dot that passes for the only inner wall one way"),
    ],
)
def test_a_tiny_maze_with_little_to_go_by_is_not_misread(load, seed):
    faults = [fault for _, fault, _ in faults_among(load, [seed], most_rooms=5)]
    assert [fault for fault in faults if not fault.startswith("refused")] == []


@pytest.mark.parametrize("seed", [910753, 910874], ids=["under a caption", "within a frame"])
def test_the_margin_is_not_taken_for_an_outer_wall(load, seed):
    assert list(faults_among(load, [seed], most_rooms=5)) == []


def test_one_side_of_a_frame_is_no_outer_wall(load):
    assert list(faults_among(load, [930292], most_rooms=5)) == []


def test_pieces_of_faint_colored_walls_are_no_ends(load):
    assert list(faults_among(load, [910611], most_rooms=5)) == []


def test_square_cells_win_over_oblong_ones_that_fit_as_well(load):
    pictured, content, _ = shots.at_random(600776, most_rooms=5)
    assert load("a.jpg", content, cells="auto").shape in [(3, 4), pictured.is_wall.shape]


def test_a_small_maze_gets_no_lattice_that_fits_worse_than_its_own(load):
    """Its oblong cells have too few edges to be proved, and 4×4 squarer ones nearly fit them."""
    is_wall = np.ones((7, 7), bool)
    is_wall[1:6, [1, 3]] = is_wall[:, 5] = is_wall[1, 4] = is_wall[5, 1:6] = False
    look = {
        "pitch": (21.8, 33.5),
        "line": 5.4,
        "margin": (40, 69, 11, 8),
        "scheme": shots.SCHEMES[4],
    }
    pictured = draw(is_wall, [(0, 5), (6, 5)], caption="Maze 12: find the way out", **look)
    with raises_with_flags("Found no lattice"):
        load("a.png", spoil(pictured.image, scale=0.92, blur=1.15), cells="auto")


def test_where_its_walls_end_tells_the_rows_of_a_maze_with_no_level_walls(load):
    is_wall = np.ones((9, 7), bool)
    is_wall[1:8, [1, 3, 5]] = is_wall[[0, 1, 7, 8], [5, 4, 2, 3]] = False
    look = {"pitch": (29.4, 33), "line": 2, "margin": (64, 88, 86, 83), "marks": "arrows"}
    pictured = draw(is_wall, [(0, 5), (8, 3)], scheme=shots.SCHEMES[-1], **look)
    assert fault_of(load("a.png", spoil(pictured.image, scale=1.1), cells="auto"), pictured) == ""


def test_a_caption_one_cell_above_a_small_maze_is_not_its_outer_wall(load):
    look = {
        "pitch": (38.1, 38.1),
        "line": 3,
        "margin": (29.1, 51.5, 39.6, 22.0),
        "scheme": shots.SCHEMES[-1],
    }
    pictured = draw(*shots.maze(6015, 5, 4, 0.5), caption="Maze 12: find the way out", **look)
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


def test_a_small_maze_keeps_the_wall_beyond_a_corridor_from_arrow_to_arrow(load):
    is_wall = np.ones((7, 9), bool)
    is_wall[1:6, [1, 3, 5]] = is_wall[:, 7] = is_wall[5, [2, 6]] = is_wall[1, 4] = False
    look = {"pitch": (49.4, 49.4), "line": 2, "margin": (125, 149, 136, 134), "marks": "arrows"}
    pictured = draw(is_wall, [(0, 7), (6, 7)], scheme=shots.SCHEMES[3], **look)
    assert (
        fault_of(load("a.jpg", spoil(pictured.image, blur=0.4, quality=90), cells="auto"), pictured)
        == ""
    )


@pytest.mark.parametrize(
    "look",
    [
        {"margin": (16, 16, 16, 16)},
        {"margin": (48, 32, 16, 64)},
        {"margin": NO_MARGIN, "pitch": (20, 64), "grid": (212, 212, 212)},
        {"scheme": ((0, 0, 0), (33, 33, 255))},
        {"grid": (0, 0, 0)},
        {"grid": (0, 0, 0), "line": 4, "pitch": (30, 30)},
        {"line": 11, "pitch": (30, 30)},
        {"line": 2, "margin": NO_MARGIN},
    ],
)
def test_looks_that_chance_would_not_pick(load, look):
    pictured = draw(IS_WALL, GATES, **look)
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


@pytest.mark.parametrize("factor", [1, 2, 2.5, 3.3, 4, 70])
def test_cells_of_any_size(load, factor):
    image = enlarged(IS_WALL, factor, Image.Resampling.NEAREST if factor < 9 else None)
    assert np.array_equal(walls_of(load("a.png", saved(image), cells="auto"), False), IS_WALL)


@pytest.mark.parametrize("factor", [1, 2, 2.5, 3, 3.3, 4, 5])
def test_a_tiny_maze_with_few_lines_keeps_its_cells(load, factor):
    is_wall, _ = shots.maze(0, 3, 3)
    board = load("a.png", saved(enlarged(is_wall, factor)), cells="auto")
    assert np.array_equal(walls_of(board, False), is_wall)


@pytest.mark.long
@pytest.mark.parametrize("marks", [None, "dots", "cells"])
@pytest.mark.parametrize(
    ("rooms", "look"),
    [
        ((2, 2), {}),
        ((4, 2), {}),
        ((2, 5), {"margin": NO_MARGIN}),
        ((3, 6), {"line": 1, "pitch": (15, 23)}),
        ((5, 5), {"line": 1, "pitch": (40, 40), "grid": (204, 204, 204)}),
    ],
)
def test_a_small_maze_is_read_on_its_own_lattice_and_no_finer(load, rooms, look, marks):
    for seed in range(3):
        pictured = draw(*shots.maze(seed, *rooms), marks=marks, **look)
        assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


@pytest.mark.parametrize(
    "frame", [8, *(pytest.param(gap, marks=pytest.mark.long) for gap in (12, 24, 41))]
)
@pytest.mark.parametrize("ink", [(0, 0, 0), (90, 160, 220)])
@pytest.mark.parametrize("look", [{"pitch": (12, 12)}, {"pitch": (24, 24), "line": 2}])
def test_a_frame_around_a_maze_is_none_of_its_lines(load, look, ink, frame):
    look = look | {"margin": (60,) * 4, "scheme": ((255, 255, 255), ink), "frame": frame}
    for maze in ((IS_WALL, GATES), shots.maze(9, 4, 5)):
        pictured = draw(*maze, **look)
        assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


def test_a_straight_corridor_from_gate_to_gate_cuts_nothing_off(load):
    is_wall = IS_WALL.copy()
    is_wall[[0, -1]], is_wall[:, -2] = True, False
    pictured = draw(is_wall, [(row, is_wall.shape[1] - 2) for row, _ in GATES])
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


@pytest.mark.long
@pytest.mark.parametrize(("pitch", "line", "outline"), [(40, 11, 1), (42, 15, 1), (44, 13, 2)])
@pytest.mark.parametrize("marks", [None, "dots"])
def test_hollow_walls_are_lines(load, pitch, line, outline, marks):
    pictured = draw(IS_WALL, GATES, pitch=(pitch, pitch), line=line, outline=outline, marks=marks)
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


def test_an_outer_wall_that_the_window_cuts_in_half_is_a_wall(load):
    look = {
        "pitch": (40, 40),
        "line": 6,
        "margin": NO_MARGIN,
        "scheme": ((47, 79, 79), (255, 140, 0)),
    }
    pictured = draw(IS_WALL, GATES, **look)
    image = pictured.image.crop((3, 3, pictured.image.width - 5, pictured.image.height - 5))
    assert fault_of(load("a.png", saved(image), cells="auto"), pictured) == ""


def test_strewn_obstacles_are_no_outer_wall_to_fence_the_margin_by(load):
    for seed in range(300):
        is_wall = np.pad(np.random.default_rng(seed).random((9, 12)) < 0.35, 1)
        assert list(load("a.png", saved(enlarged(is_wall, 1))).layers()) == ["wall"], seed


def test_corridors_that_are_narrower_than_their_walls(load):
    image = draw(IS_WALL, GATES, pitch=(30, 30), line=21).image
    assert np.array_equal(walls_of(load("a.png", saved(image), cells="auto"), False), IS_WALL)


@pytest.mark.parametrize("line", [None, 2])
@pytest.mark.parametrize("paper", ["white", "black"])
def test_a_maze_is_found_in_a_window_among_other_things(load, line, paper):
    pictured = draw(IS_WALL, GATES, line=line, margin=(0 if line is None else 12,) * 4)
    page = Image.new("RGB", (700, 480), paper)
    page.paste(pictured.image, (231, 117))
    pen = ImageDraw.Draw(page)
    pen.rectangle((3, 3, 696, 476), outline="gray", width=2)
    pen.rectangle((3, 3, 696, 40), "navy")
    pen.rectangle((600, 12, 620, 30), "red")
    pen.text((14, 60), "Solve the maze before Friday.\n" * 20, "gray", font_size=13)
    assert fault_of(load("a.png", saved(page), cells="auto"), pictured) == ""


def test_a_route_that_is_already_drawn_is_no_wall(load):
    pictured = draw(IS_WALL, GATES, pitch=(30, 30), line=2)
    points = 21 + 15 * tw.route(~IS_WALL, *GATES, movement=FOUR_WAY).array[:, ::-1]
    ImageDraw.Draw(pictured.image).line(points.ravel().tolist(), "red", 4)
    assert fault_of(load("a.jpg", spoil(pictured.image, quality=80), cells="auto"), pictured) == ""


def test_a_maze_drawn_by_hand_on_graph_paper(load):
    image = Image.new("RGB", (640, 540), (246, 243, 232))
    pen, pitch = ImageDraw.Draw(image), 40.3
    for line in range(16):
        at, width = 10 + line * pitch, 2 if line % 5 == 0 else 1
        pen.line((at, 0, at, 540), (170, 200, 225), width)
        pen.line((0, at, 640, at), (170, 200, 225), width)
    posts = 10 + pitch * (np.indices((9, 11)).T + 2)[..., ::-1]
    posts += np.random.default_rng(0).normal(0, 1.8, posts.shape)
    for row, col in np.argwhere(IS_WALL).tolist():
        ends = posts[col // 2, row // 2], posts[-(-col // 2), -(-row // 2)]
        pen.line(np.ravel(ends).tolist(), (50, 50, 60), 3)
    content = spoil(image, turn=1.3, noise=5, shade=0.25, blur=0.8, quality=80)
    assert fault_of(load("a.jpg", content, cells="auto"), draw(IS_WALL, GATES, line=3)) == ""


@pytest.mark.parametrize("look", [{"grid": (175, 216, 248)}, {"margin": NO_MARGIN}])
def test_an_open_field_reaches_as_far_as_its_grid_or_its_picture(load, look):
    pictured = draw(FIELD, FIELD_ENDS, marks="cells", **look)
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


def test_a_maze_with_wide_gates_on_a_grid_is_not_walked_around(load):
    is_wall = IS_WALL.copy()
    is_wall[0, 1:4] = is_wall[-1, 1:4] = False
    is_wall[0, 4:] = is_wall[-1, 4:] = True
    image = draw(np.pad(is_wall, 4), GATES, line=3, pitch=(24, 24), grid=(215, 215, 215)).image
    route = tw.route(load("a.png", saved(image), cells="auto"), (1, 2), (10, 2))
    inside = tw.route(~IS_WALL, (1, 1), (15, 1), movement=FOUR_WAY)
    assert route.steps == inside.steps // 2 + 2


@pytest.mark.parametrize("margin", [16, 7])
@pytest.mark.parametrize("floor", [(255, 255, 255), (210, 180, 140)])
def test_a_few_rooms_in_dark_rock_on_a_white_page(load, margin, floor):
    is_wall = np.ones((20, 28), bool)
    is_wall[3:8, 4:11] = is_wall[5, 11:19] = is_wall[2:9, 19:24] = is_wall[9:17, 20] = False
    is_wall[13:18, 9:21] = False
    look = {"marks": "dots", "margin": NO_MARGIN, "scheme": (floor, (59, 47, 47))}
    pictured = draw(is_wall, [(4, 5), (15, 12)], **look)
    page = ImageOps.expand(pictured.image, margin, "white")
    assert fault_of(load("a.png", saved(page), cells="auto"), pictured) == ""


@pytest.mark.parametrize("marks", ["dots", "cells"])
@pytest.mark.parametrize("margin", [0, 23])
def test_the_ends_show_whether_the_rooms_are_dark_or_their_walls_are(load, marks, margin):
    is_room = np.zeros((20, 28), bool)
    is_room[3:8, 4:11] = is_room[5, 11:19] = is_room[2:9, 19:24] = is_room[9:17, 20] = True
    is_room[13:18, 9:21] = True
    ends, look = [(3, 4), (17, 9)], {"marks": marks, "margin": (margin,) * 4}
    steps = tw.route(is_room, *ends).steps
    around = sliding_window_view(np.pad(is_room, 1), (3, 3)).any(axis=(2, 3))
    dark_rooms = draw(~is_room, ends, scheme=shots.SCHEMES[-1], **look)
    for pictured in (dark_rooms, draw(around & ~is_room, ends, **look)):
        board = load("a.png", saved(pictured.image), cells="auto")
        assert tw.route(board, "start", "goal").steps == steps


def test_ends_in_corridors_do_not_make_the_rooms_scattered_obstacles(load):
    is_wall = np.ones((14, 34), bool)
    is_wall[5, 3:31] = False
    for left in (2, 14, 26):
        is_wall[3:8, left : left + 6] = False
    is_wall[8:12, 4] = is_wall[11, 4:10] = False
    look = {"marks": "dots", "scheme": ((255, 255, 255), (90, 160, 220))}
    pictured = draw(is_wall, [(5, 10), (5, 23)], **look)
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


@pytest.mark.long
@pytest.mark.parametrize("scheme", [shots.SCHEMES[0], shots.SCHEMES[-1]])
@pytest.mark.parametrize("top", [40, 47, 54, 61])
def test_a_caption_above_an_open_field_is_no_row_of_it(load, scheme, top):
    look = {"pitch": (28, 28), "margin": (30, top, 9, 9), "caption": "Level 3: get out"}
    pictured = draw(FIELD, FIELD_ENDS, marks="cells", scheme=scheme, **look)
    board = load("a.png", saved(pictured.image), cells="auto")
    assert np.array_equal(walls_of(board, False)[-len(FIELD) :, -FIELD.shape[1] :], FIELD)
    assert np.count_nonzero(board.masks("wall")) == FIELD.sum()


def test_a_caption_over_a_sparse_dark_field_does_not_make_its_floor_wall(load):
    is_wall = np.random.default_rng(360).random((11, 25)) < 0.12
    is_wall[tuple(np.transpose(ends := [(1, 5), (6, 16)]))] = False
    look = {"pitch": (18.3, 18.3), "margin": (38, 82, 20, 36), "scheme": shots.SCHEMES[-1]}
    pictured = draw(is_wall, ends, marks="cells", caption="Maze 12: find the way out", **look)
    board = load("a.png", spoil(pictured.image, scale=0.74, blur=0.4), cells="auto")
    assert np.count_nonzero(board.masks("wall")) == is_wall.sum()


def test_light_obstacles_on_dark_are_asked_about_if_there_are_no_ends(load):
    content = saved(draw(FIELD, FIELD_ENDS, scheme=shots.SCHEMES[-1]).image)
    with raises_with_flags("Cannot tell whether #14161C is the floor or the wall"):
        load("a.png", content, cells="auto")


def test_a_captioned_field_reaches_to_ends_that_lie_beyond_its_obstacles(load):
    is_wall = np.zeros((12, 10), bool)
    is_wall.flat[[20, 24, 30, 31, 33, 38, 45, 46, 49, 54, 62, 63, 70, 76, 78, 83, 92, 103, 117]] = (
        True
    )
    look = {"pitch": (25, 25), "margin": (10, 80, 34, 37), "marks": "dots"}
    pictured = draw(is_wall, [(0, 4), (11, 9)], caption="Maze 12: find the way out", **look)
    board = load("a.png", spoil(pictured.image, scale=1.86), cells="auto")
    assert np.subtract(board.cell("goal"), board.cell("start")).tolist() == [11, 5]


def test_an_obstacle_with_an_end_in_each_inner_corner_is_no_room(load):
    is_wall = np.zeros((9, 16), bool)
    is_wall[1:5, 7:9] = is_wall[5:7, 3:13] = True
    pictured = draw(is_wall, [(4, 6), (4, 9)], marks="dots", grid=(204, 204, 204))
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


@pytest.mark.parametrize("look", [{"pitch": (6, 6)}, {"line": 1, "grid": (204, 204, 204)}])
def test_an_outer_wall_that_no_other_touches_is_no_page_frame(load, look):
    is_wall = np.pad(IS_WALL[2:-2, 2:-2], 2)
    is_wall[[0, -1]] = is_wall[:, [0, -1]] = True
    pictured = draw(is_wall, [(1, 1), (15, 19)], marks="cells", **look)
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


def test_a_dark_floor_that_the_ends_do_not_prove_is_asked_about(load):
    cave = np.ones((14, 20), bool)
    cave[2:12, 3:6] = cave[9:12, 3:17] = cave[2:5, 6:9] = cave[6:9, 14:17] = False
    cave[5, 6] = cave[8, 13] = False  # each end lies in an inner corner of the dark area
    field = FIELD.copy()
    field[1:4, 1:4], field[2, 2] = True, False
    for is_wall, ends in ((cave, [(5, 6), (8, 13)]), (field, FIELD_ENDS)):
        look = {"marks": "cells", "scheme": ((0, 0, 0), (255, 255, 255)), "margin": NO_MARGIN}
        pictured = draw(is_wall, ends, grid=(90, 90, 90), **look)
        with raises_with_flags("Cannot tell whether #000000 is the floor or the wall"):
            load("a.png", saved(pictured.image), cells="auto")
        board = load("a.png", saved(pictured.image), cells="auto", legend="black=floor,white=wall")
        assert fault_of(board, pictured) == ""


def test_a_dot_beside_a_large_colored_obstacle_is_an_end(load):
    look = {"marks": "dots", "margin": NO_MARGIN, "scheme": ((255, 255, 255), (31, 73, 125))}
    is_wall = np.zeros((14, 22), bool)
    is_wall[1:4, 3:5] = is_wall[9, 2] = is_wall[6, 7:9] = is_wall[3:5, 12] = True
    is_wall[11, 10:12] = is_wall[7:10, 15] = is_wall[1, 18] = True
    pictured = draw(is_wall, FIELD_ENDS, **look)
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


def test_a_margin_of_one_cell_is_no_part_of_a_strewn_field(load):
    pictured = draw(FIELD, FIELD_ENDS, marks="dots", margin=(16, 16, 16, 16))
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


def plotted(is_wall, ends, pitch=26, lines_every=None):
    """As a plotting library shows an array: in a thin frame, with ticks and their labels."""
    pictured = draw(is_wall, ends, pitch=(pitch, pitch), marks="dots", margin=(70, 31, 44, 58))
    pen, (bottom, right) = (
        ImageDraw.Draw(pictured.image),
        pitch * np.array(is_wall.shape) + (31, 70),
    )
    for count, is_level in zip(is_wall.shape, (True, False), strict=True):
        for place in np.arange(0, count - 0.5, lines_every or 2):
            at = (31 if is_level else 70) + (place + 0.5) * pitch
            tick = (65, at, 70, at) if is_level else (at, bottom, at, bottom + 5)
            pen.line(tick, "black")
            label = (61, at) if is_level else (at, bottom + 16)
            pen.text(label, f"{place:g}", "black", font_size=14, anchor="rm" if is_level else "mm")
            if lines_every:
                pen.line((70, at, right, at) if is_level else (at, 31, at, bottom), (176,) * 3)
    pen.rectangle((70, 31, right, bottom), outline="black")
    return pictured


@pytest.mark.parametrize(
    ("is_wall", "ends", "lines_every"), [(FIELD, FIELD_ENDS, None), (IS_WALL, GATES, 2.5)]
)
def test_a_plot_ends_at_its_frame_and_its_grid_may_run_through_cells(
    load, is_wall, ends, lines_every
):
    pictured = plotted(is_wall, ends, lines_every=lines_every)
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


def two_bars():
    is_wall = np.zeros((9, 12), bool)
    is_wall[:6, 4] = is_wall[4, 5] = is_wall[3:, 8] = True
    return is_wall, [(2, 1), (7, 10)]


@pytest.mark.parametrize("cells", ["auto", (9, 12)])
@pytest.mark.parametrize("kind", ["headings", "title bar"])
def test_no_route_runs_through_a_tables_headings_or_a_windows_title(load, kind, cells):
    left = 60 if kind == "headings" else 20
    look = {"pitch": (40, 40), "margin": (left, 60, 20, 20), "grid": (120, 120, 120)}
    pictured = draw(*two_bars(), marks="cells", **look)
    pen, font = ImageDraw.Draw(pictured.image), {"font_size": 18, "anchor": "mm"}
    if kind == "title bar":
        pen.rectangle((20, 22, 500, 60), (236, 236, 236), (120, 120, 120))
        pen.text((120, 41), "pathfinding window", "black", **font)
    else:
        places = [(0, col, chr(64 + col)) for col in range(1, 13)]
        for row, col, name in places + [(row, 0, str(row or "")) for row in range(10)]:
            x, y = 20 + 40 * col, 20 + 40 * row
            pen.rectangle((x, y, x + 40, y + 40), (238, 238, 238), (120, 120, 120))
            pen.text((x + 20, y + 20), name, "black", **font)
    assert fault_of(load("a.png", saved(pictured.image), cells=cells), pictured) == ""


def test_long_gray_bars_on_a_black_floor_are_walls(load):
    look = {"scheme": ((0, 0, 0), (140, 140, 140)), "grid": (50, 50, 50), "margin": NO_MARGIN}
    pictured = draw(*two_bars(), marks="cells", **look)
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


def test_stated_cells_may_hold_a_mark_that_fills_their_corners_unevenly(load):
    is_wall, ends = two_bars()
    pictured = draw(is_wall, ends, pitch=(24, 24), margin=NO_MARGIN)
    for (row, col), color in zip(ends, ((0, 100, 0), RED), strict=True):
        corners = 24 * np.add([(0.5, 0.1), (0.1, 0.9), (0.9, 0.9)], (col, row))
        ImageDraw.Draw(pictured.image).polygon(corners.ravel().tolist(), color)
    assert fault_of(load("a.png", saved(pictured.image), cells=(9, 12)), pictured) == ""


def test_one_bar_does_not_tell_the_cells_but_fits_those_that_are_stated(load):
    is_wall = np.zeros((10, 10), bool)
    is_wall[2:, 5] = True
    pictured = plotted(is_wall, [(8, 1), (8, 8)], pitch=37)
    with raises_with_flags("Found no lattice.* or give its rows and columns"):
        load("a.png", saved(pictured.image), cells="auto")
    assert fault_of(load("a.png", saved(pictured.image), cells=(10, 10)), pictured) == ""


@pytest.mark.parametrize("ink", [(255, 255, 255), (0, 0, 255), (100, 116, 139)])
def test_obstacles_on_a_dark_floor(load, ink):
    pictured = draw(FIELD, FIELD_ENDS, marks="cells", margin=NO_MARGIN, scheme=((15, 15, 20), ink))
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


def test_a_dark_floor_is_asked_about_where_a_pixel_is_a_cell(load):
    look = {
        "marks": "cells",
        "margin": NO_MARGIN,
        "scheme": ((0, 0, 0), (0, 0, 255)),
        "pitch": (4, 4),
    }
    content = saved(draw(IS_WALL, GATES, **look).image)
    with raises_with_flags("whether #000000 is the floor.* --legend '#000000=floor,#0000FF=wall'"):
        load("a.png", content)
    board = load("a.png", content, legend="black=floor,blue=wall")
    assert np.array_equal(board.masks("wall")[::4, ::4] != 0, IS_WALL)


@pytest.mark.parametrize("legend", ["white=wall,black=floor", "#FFFFFF=wall,#000000=floor"])
def test_white_can_be_named(load, legend):
    board = load("a.png", saved(enlarged(IS_WALL, 1)), legend=legend)
    assert np.array_equal(board.masks("wall") == 0, IS_WALL)


def test_a_green_button_above_a_field_is_no_start(load):
    pictured = draw(FIELD, FIELD_ENDS, marks="cells", grid=(175, 216, 248), margin=(20, 80, 20, 20))
    pen = ImageDraw.Draw(pictured.image)
    pen.rectangle((0, 0, pictured.image.width, 47), (52, 73, 94))
    pen.rectangle((90, 22, 130, 42), GREEN)
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


def test_crosses_in_cells_and_a_second_gray_are_asked_about(load):
    look = {"marks": "cells", "grid": (200, 200, 200), "pitch": (24, 24), "margin": NO_MARGIN}
    crossed = draw(np.zeros_like(FIELD), FIELD_ENDS, **look).image
    for row, col in np.argwhere(FIELD):
        middle = 24 * col + 12, 24 * row + 12
        ImageDraw.Draw(crossed).text(middle, "X", "black", font_size=15, anchor="mm")
    with raises_with_flags("'ink' .* Add --wall ink"):
        load("a.png", saved(crossed), cells="auto")
    assert np.array_equal(
        walls_of(load("a.png", saved(crossed), cells="auto", wall="ink"), 0), FIELD
    )
    muddy = draw(FIELD, FIELD_ENDS, **look).image
    ImageDraw.Draw(muddy).rectangle((240, 96, 287, 239), (187, 187, 187))
    with raises_with_flags("Cannot tell the meaning of '#BBBBBB' .12 cells"):
        load("a.png", saved(muddy), cells="auto")


def not_lattices():
    noise = np.random.default_rng(0).integers(0, 256, (90, 120, 3), np.uint8)
    rings = Image.new("RGB", (300, 300), "white")
    for ring in range(1, 9):
        box = [150 + sign * 16 * ring for sign in (-1, -1, 1, 1)]
        ImageDraw.Draw(rings).arc(box, 70 * ring, 70 * ring + 335, "black", 3)
    text = Image.new("RGB", (300, 200), "white")
    ImageDraw.Draw(text).text((5, 5), "No maze here, just words.\nAnd more of them.\n" * 5, "black")
    maze = draw(IS_WALL, GATES, line=3, pitch=(30, 30), margin=(50,) * 4).image
    askew = (50, 0, 0, maze.height, maze.width, maze.height, maze.width - 50, 0)
    blobs = Image.fromarray(noise[:15, :20, 0]).resize((300, 225), Image.Resampling.BICUBIC)
    bars = Image.new("RGB", (520, 380), "white")
    for place, height in enumerate([3, 5, 2, 7, 4, 6, 1, 5]):
        box = 30 + 60 * place, 365 - 50 * height, 77 + 60 * place, 364
        ImageDraw.Draw(bars).rectangle(box, "black")
    return {
        "bar chart": bars,
        "blank": Image.new("RGB", (40, 30), "white"),
        "one pixel": Image.new("RGB", (1, 1)),
        "noise": Image.fromarray(noise),
        "blobs": blobs.point(lambda gray: 255 * (gray > 128)),
        "rings": rings,
        "text": text,
        "perspective": maze.transform(maze.size, Image.Transform.QUAD, askew, fillcolor="white"),
        "turned": maze.rotate(20, expand=True, fillcolor="white"),
    }


@pytest.mark.parametrize(("name", "image"), not_lattices().items())
def test_a_picture_with_no_lattice_is_refused(load, name, image):
    with raises_with_flags("Found no lattice.* leave out --cells"):
        load("a.png", saved(image), cells="auto")


# Stating the cells


@pytest.mark.parametrize(("line", "cells"), [(None, (17, 21)), (None, "17x21"), (2, "8,10")])
def test_stated_cells_are_found_within_their_margins(load, line, cells):
    pictured = draw(IS_WALL, GATES, line=line, pitch=(17.3, 17.3), margin=(9, 40, 31, 12))
    assert fault_of(load("a.jpg", spoil(pictured.image, quality=60), cells=cells), pictured) == ""


def test_stated_cells_may_have_hollow_walls_on_a_dark_floor(load):
    look = {"pitch": (47, 47), "line": 14, "outline": 3, "scheme": ((0, 0, 0), (33, 33, 255))}
    is_wall = IS_WALL.copy()
    is_wall[[0, -1]] = True
    pictured = draw(is_wall, [(1, 1), (15, 19)], marks="dots", **look)
    assert fault_of(load("a.png", saved(pictured.image), cells=(8, 10)), pictured) == ""


def test_stated_cells_may_take_in_a_margin_or_be_finer(load):
    content = saved(draw(IS_WALL, GATES, margin=(16, 16, 16, 16)).image)
    assert np.array_equal(
        walls_of(load("a.png", content, cells=(19, 23)), False), np.pad(IS_WALL, 1)
    )
    doubled = IS_WALL.repeat(2, 0).repeat(2, 1)
    assert np.array_equal(walls_of(load("a.png", content, cells=(34, 42)), False), doubled)


def test_a_wrong_count_of_cells_is_corrected(load):
    with raises_with_flags("do not fit 21 rows and 17 columns.* Give --cells 17,21.$"):
        load("a.png", saved(draw(IS_WALL, GATES).image), cells=(21, 17))


@pytest.mark.parametrize("cells", ["21", "big", (0, 3), (2.5, 3), 21])
def test_cells_are_auto_or_two_counts(load, cells):
    with raises_with_flags("--cells cannot be .*: give auto, or the rows and columns"):
        load("a.png", saved(enlarged(IS_WALL, 1)), cells=cells)


def test_only_a_picture_takes_cells(load):
    with raises_with_flags("Only a picture is cut into cells"):
        load("a.txt", "###\n#.#\n###\n", cells="auto")


# Drawing over the picture


@pytest.mark.parametrize("turn", [0, 2.5])
def test_the_route_is_drawn_over_the_picture_itself(tmp_path, capsys, turn):
    look = {"pitch": (19.4, 23.7), "margin": (33, 70, 12, 25), "caption": "Maze 1"}
    path, solved = tmp_path / "a.jpg", tmp_path / "solved.png"
    path.write_bytes(spoil(draw(IS_WALL, GATES, **look).image, turn=turn, quality=85))
    assert main(["route", str(path), "--cells", "auto", "-o", str(solved), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["steps"] == STEPS
    with Image.open(path) as before, Image.open(solved) as after:
        is_changed = (np.asarray(before) != np.asarray(after)).any(axis=2)
    # The route's own cells, drawn and turned as the maze was.
    is_route = np.zeros_like(IS_WALL)
    is_route[tw.route(~IS_WALL, *GATES).indices] = True
    corridor = draw(is_route, GATES, **look | {"caption": None}).image
    with Image.open(io.BytesIO(spoil(corridor, turn=turn))) as image:
        is_corridor = np.asarray(image)[..., 0] < 128
    assert is_changed[is_corridor].mean() > 0.15
    assert is_corridor[is_changed].mean() > 0.97


def test_a_saved_map_keeps_its_picture_under_new_terrain(tmp_path, load):
    image = draw(IS_WALL, GATES, margin=(33, 70, 12, 25)).image
    tw.save(load("a.png", saved(image), cells="auto"), tmp_path / "a.twmap")
    board = tw.load(tmp_path / "a.twmap")
    assert tw.render(board).tobytes() == image.tobytes()
    bare = tw.render(board, frame=False)
    assert np.array_equal(np.asarray(bare)[8::16, 8::16, 0] < 128, IS_WALL)
    assert tw.render(board, for_players=True).size != image.size
    with board.edit() as edit:
        edit.paint("wall", (1, 1))
    changed = np.argwhere((np.asarray(tw.render(board)) != np.asarray(image)).any(axis=-1))
    picture = tw.lay_out(board)
    assert {picture.cell_at(x, y) for y, x in changed.tolist()} == {(1, 1)}


def test_a_range_of_a_picture_is_drawn_in_its_place(load):
    board = load("a.png", saved(draw(IS_WALL, GATES).image), cells="auto", range="C5:K11")
    assert tw.lay_out(board).center((0, 0)) == (20 + 2.5 * 16, 20 + 4.5 * 16)


@pytest.mark.parametrize("placement", [[[0, 0], [0, 0], [0, 0]], [[0, 0], [1e9, 0], [0, 1]], "x"])
def test_damaged_facts_about_a_picture_are_named(tmp_path, load, placement):
    tw.save(load("a.png", saved(enlarged(IS_WALL, 1))), tmp_path / "a.twmap")
    with (
        zipfile.ZipFile(tmp_path / "a.twmap") as good,
        zipfile.ZipFile(tmp_path / "b.twmap", "w") as bad,
    ):
        manifest = json.loads(good.read("board.json"))
        manifest["attachments"][0]["facts"]["placement"] = placement
        for name in good.namelist():
            bad.writestr(name, json.dumps(manifest) if name == "board.json" else good.read(name))
    with pytest.raises(tw.InputError, match=r"stored with a\.png is damaged"):
        tw.render(tw.load(tmp_path / "b.twmap"))


def test_the_summary_says_where_the_cells_were_found(load, caplog):
    caplog.set_level(logging.INFO, "tilewright")
    load("a.png", saved(draw(IS_WALL, GATES, margin=(33, 70, 12, 25)).image), cells="auto")
    assert "17 rows and 21 columns of 16 pixels from x 33, y 70" in caplog.text
