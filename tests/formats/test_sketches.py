"""Sketches and heightmaps, read onto hexes."""

import io
import logging
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter

import tilewright as tw
from tests.support import sketches
from tests.support.sketches import (
    BLACK,
    SIZE,
    WHITE,
    blob,
    misplaced,
    near,
    painted,
    sketch,
    wiggle,
)
from tilewright.errors import message_of
from tilewright.io.sketches import open_picture, read_heights, read_sketch

GRID = tw.Grid(30, 49, "even-q")
BLUE, GREEN, GRAY, RED = (0, 162, 232), (34, 177, 76), (127, 127, 127), (237, 28, 36)
ISLAND, MIDDLE = (0.1, 0.1, 0.9, 0.9), (0.43, 0.43, 0.57, 0.57)
# A pixel in the corner, one on the `ISLAND`, and one in its `MIDDLE`.
PROBES = (20, 20), (250, 350), (500, 350)


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def page(color):
    image = Image.new("RGB", SIZE, color)
    return image, ImageDraw.Draw(image)


def island(rng):
    image, draw = page(BLUE)
    draw.polygon(blob(rng, 500, 350, 380, 260), fill=GREEN)
    return image, draw


def ellipses(background, *shapes, size=(320, 224)):
    """Each shape is a color, and a box in shares of the picture's size."""
    image = Image.new("RGBA", size, background)
    for color, box in shapes:
        ImageDraw.Draw(image).ellipse(np.multiply(box, 2 * size).tolist(), fill=color)
    return image


def read(image, legend=None, grid=GRID, **options):
    board = read_sketch(image, grid, legend or {}, **options)
    assert not tw.check(board)
    return board


def hex_at(x, y):
    return int(y / SIZE[1] * GRID.rows), int(x / SIZE[0] * GRID.cols)


def ground_at(board, *pixels):
    layers = {n: each for n, each in board.layers().items() if board.terrains[n].kind == "area"}
    return [next((n for n in layers if layers[n][hex_at(*each)]), "open") for each in pixels]


def count_regions(flags):
    return len(np.unique(tw.Router(flags, layout=GRID.layout).regions()[flags]))


def refusal(image, legend=None):
    with pytest.raises(tw.InputError) as caught:
        read(image, legend)
    return message_of(caught.value)


def pixels_in(message):
    return np.array(re.findall(r"pixel \((\d+), (\d+)\)", message), int)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


# What was drawn is kept


@pytest.mark.parametrize("style", sketches.STYLES)
def test_everything_lies_within_a_hex_of_where_it_was_drawn(style, caplog):
    image, truth = sketch(style)
    assert misplaced(read(image), truth) == {}
    assert not caplog.text


@pytest.mark.parametrize(
    "grid",
    [tw.Grid(36, 44, "odd-r", wrap="cols"), tw.Grid(9, 13, "even-r"), tw.Grid(61, 98, "odd-q")],
)
def test_the_picture_is_stretched_over_any_grid(grid):
    image, truth = sketch(sketches.careful)
    assert misplaced(read(image, grid=grid), truth) == {}


def test_a_picture_may_be_smaller_than_the_grid(rng):
    image = island(rng)[0].resize((200, 140))
    land = ~painted(read(image, grid=tw.Grid(210, 340, "even-q")), "water")
    meant = np.asarray(image.resize((340, 210)))[..., 2] < 154
    assert np.mean(land != meant) < 0.01


def test_what_is_narrower_than_a_hex_survives(rng):
    image, draw = page(BLUE)
    for place in ((300, 350, 220, 230), (800, 180, 100, 90), (800, 520, 100, 90)):
        draw.polygon(blob(rng, *place), fill=GREEN)
    draw.line([(800, 200), (810, 520)], fill=GREEN, width=8)
    draw.line(wiggle(rng, (330, 60), (310, 640)), fill=BLUE, width=8)
    draw.line(wiggle(rng, (150, 260), (220, 460)), fill=GRAY, width=6)
    draw.ellipse((604, 94, 616, 106), fill=GREEN)
    board = read(image)
    # The strait parts one land in two, the isthmus joins two, and there is the islet.
    assert count_regions(~painted(board, "water")) == 4
    assert count_regions(painted(board, "mountains")) == 1
    assert painted(board, "mountains").sum() >= 9
    assert not painted(board, "river").any()


def test_white_is_snow_in_a_range_and_ice_at_a_pole(rng):
    image, draw = island(rng)
    draw.rectangle((0, 0, 1000, 50), fill=WHITE)
    draw.polygon(blob(rng, 450, 330, 140, 70), fill=GRAY)
    draw.polygon(blob(rng, 450, 330, 50, 30), fill=WHITE)
    found = ground_at(read(image), (500, 10), (450, 330), (350, 330), (500, 690))
    assert found == ["ice", "alpine", "mountains", "water"]


def test_a_corner_that_was_left_bare_is_not_ice(rng):
    image, draw = island(rng)
    draw.polygon([(0, 0), (560, 0), (0, 110)], fill=WHITE)
    assert ground_at(read(image), (20, 20)) == ["water"]


def test_land_may_be_left_white_and_the_only_green_is_then_forest(rng):
    image, draw = page(WHITE)
    draw.rectangle((600, 0, 1000, 700), fill=BLUE)
    draw.polygon(blob(rng, 250, 300, 80, 80), fill=GREEN)
    draw.polygon(blob(rng, 800, 300, 60, 60), fill=WHITE)
    found = ground_at(read(image), (50, 600), (250, 300), (800, 300), (800, 600))
    assert found == ["open", "forest", "open", "water"]


def test_a_sea_that_was_only_partly_colored_is_all_sea(rng):
    image, draw = page(WHITE)
    draw.rectangle((0, 0, 350, 700), fill=BLUE)
    draw.polygon(blob(rng, 420, 350, 180, 160), fill=GREEN)
    assert ground_at(read(image), (420, 350), (850, 350)) == ["open", "water"]


def test_a_transparent_background_is_the_sea():
    truth = sketches.only(sketch(sketches.careful).truth, "land")
    image = Image.new("RGBA", SIZE)
    image.paste((*GREEN, 255), mask=truth["land"])
    assert misplaced(read(open_picture(saved(image.quantize(), "PNG"))), truth) == {}


@pytest.mark.parametrize(
    ("sea", "land", "middle", "meant"),
    [
        ("blue", "darkgreen", "green", "water forest open"),
        ("blue", "darkgreen", "darkgreen", "water forest forest"),
        ((0, 0, 0, 0), "gray", "white", "water mountains alpine"),
        ("gray", "green", "green", "mountains open open"),
    ],
)
def test_a_color_keeps_its_meaning_however_much_it_covers(sea, land, middle, meant):
    board = read(ellipses(sea, (land, ISLAND), (middle, MIDDLE), size=(60, 40)))
    assert ground_at(board, *PROBES) == meant.split()


@pytest.mark.parametrize(
    ("color", "meant"), [("saddlebrown", "mountains"), ("tan", "sand"), ("black", "open")]
)
def test_a_painted_border_is_kept_if_its_color_has_a_meaning(color, meant, caplog):
    caplog.set_level(logging.INFO, "tilewright")
    image, draw = page(color)
    draw.rectangle((160, 112, 840, 588), fill=GREEN)
    draw.ellipse((450, 300, 550, 400), fill=BLUE)
    board = read(open_picture(saved(image, "JPEG", quality=90)))
    assert ground_at(board, *PROBES) == [meant, "open", "water"]
    assert board.layers().keys() <= {meant, "water"}
    assert ("passed over" in caplog.text) == (color == "black")


def test_a_picture_may_be_very_long():
    image = ellipses("blue", ("green", ISLAND), ("gray", MIDDLE), size=(3000, 200))
    assert ground_at(read(image), *PROBES) == ["water", "open", "mountains"]


def test_the_blotches_of_a_poor_jpeg_are_not_read(caplog):
    shapes = ("gray", (0.3, 0.22, 0.7, 0.34)), ("yellow", (0.55, 0.5, 0.78, 0.72))
    forest = "darkgreen", (0.2, 0.45, 0.45, 0.7)
    image = ellipses("blue", ("green", ISLAND), forest, *shapes, size=(400, 300)).convert("RGB")
    board = read(open_picture(saved(image, "JPEG", quality=25)))
    assert count_regions(painted(board, "forest")) == 1
    assert not caplog.text


def test_a_shadow_on_heavy_coloring_makes_no_forest_or_mountains(rng):
    shapes = ((235, 205, 130), MIDDLE), ((30, 110, 55), (0.18, 0.4, 0.32, 0.6))
    image = ellipses((70, 140, 225), ((120, 200, 80), ISLAND), *shapes, size=(500, 350))
    hand = ellipses("white", ("gray", (0.35, 0.2, 0.75, 1.6)), size=image.size)
    image = ImageChops.multiply(image, hand.filter(ImageFilter.GaussianBlur(10))).convert("RGB")
    grainy = np.asarray(image) + rng.integers(9, size=(350, 500, 3), dtype=np.uint8)
    board = read(Image.fromarray(grainy))
    assert ground_at(board, (500, 350), (250, 350), (560, 520)) == ["sand", "forest", "open"]
    assert count_regions(painted(board, "forest")) == 1


@pytest.mark.parametrize(("sea", "pen", "size"), [(BLUE, WHITE, 50), (WHITE, BLACK, 150)])
def test_a_title_and_a_key_are_not_islands(sea, pen, size):
    image, draw = page(sea)
    draw.ellipse((300, 250, 900, 650), fill=GREEN)
    sketches.write(image, (30, 10), "Doom Bay", pen, size)
    for y, color in ((500, GREEN), (550, GRAY), (600, "yellow")):
        draw.rectangle((30, y, 65, y + 30), fill=color)
        sketches.write(image, (80, y), "Land", BLACK, 24)
    board = read(image)
    assert list(board.layers()) == ["water"]
    assert count_regions(~painted(board, "water")) == 1


@pytest.mark.parametrize(("pen", "size"), [("yellow", 30), ("darkgreen", 48), ("brown", 40)])
def test_colored_writing_in_the_sea_is_no_land_but_a_row_of_islets_is(pen, size):
    image, draw = page(BLUE)
    draw.ellipse((300, 250, 900, 650), fill=GREEN)
    sketches.write(image, (30, 30), "Sea of Storms", pen, size)
    for x in (80, 150, 220):
        draw.ellipse((x, 600, x + 30, 630), fill=GREEN)
    assert count_regions(~painted(read(image), "water")) == 4


@pytest.mark.parametrize(
    "options",
    [
        {"pressure": 0.4},
        {"table": (120, 80, 45)},
        {"pressure": 0.65, "spacing": 9, "width": 6},
        {"rock": (90, 90, 95), "light": (0.98, 0.98, 0.98), "shadow": 0},
        {"pressure": 0.85, "reach": 1.12},
    ],
    ids=["faint", "on a table", "streaky", "with a gray range", "with only bare corners"],
)
def test_light_coloring_keeps_its_forest_and_mountains(options, caplog):
    image, truth = sketch(sketches.pencil, seed=3, **options)
    assert misplaced(read(image), truth) == {}
    assert not caplog.text


@pytest.mark.parametrize(("width", "quality"), [(1000, 30), (640, 60)])
@pytest.mark.parametrize("pen", [(25, 25, 30), (200, 40, 40), (35, 45, 140)])
def test_an_outline_survives_a_second_poor_jpeg(rng, pen, width, quality):
    image, truth = sketch(sketches.outline, color=pen)
    photo = sketches.photograph(rng, image).resize((width, width * 7 // 10))
    assert misplaced(read(open_picture(saved(photo, "JPEG", quality=quality))), truth) == {}


def test_a_red_outline_is_closed_where_it_fades_to_pink(rng):
    image, draw = page(WHITE)
    coast = blob(rng, 500, 350, 300, 220)
    draw.line(coast, fill=RED, width=3)
    draw.line(coast[38:42], fill=(245, 170, 170), width=3)
    assert ground_at(read(image), (20, 20), (500, 350)) == ["water", "open"]


def test_a_photographed_outline_keeps_its_other_pens(rng):
    image, truth = sketch(sketches.outline, seed=4)
    image, dots = image.copy(), [(300, 320), (500, 460)]
    river = sketches.masks_of(sketches.invent_land(np.random.default_rng(4)))["river"]
    image.paste((40, 95, 200), mask=river)  # across the writing
    for x, y in dots:
        ImageDraw.Draw(image).ellipse((x - 7, y - 7, x + 7, y + 7), fill=RED)
    board = read(sketches.photograph(rng, image), {"red": "town"})
    assert misplaced(board, truth | {"river": river}) == {}
    pairs = zip(board.markers["town"], dots, strict=True)
    assert all(GRID.distance(town, hex_at(*dot)) <= 1 for town, dot in pairs)


@pytest.mark.parametrize("shadow", [(0.28, 0.25, 0.16), (0.16, 0.2, 0.27)], ids=["cool", "warm"])
def test_a_tinted_shadow_is_no_sea_or_desert(rng, shadow):
    image, truth = sketch(sketches.outline)
    photo = sketches.photograph(rng, image, light=(0.85, 0.85, 0.85), shadow=shadow)
    assert misplaced(read(photo), truth) == {}


def test_the_shadow_of_a_sheet_on_a_white_table_is_no_coast(rng):
    image, draw = page(WHITE)
    draw.line(blob(rng, 500, 350, 250, 180), fill=BLACK, width=3)
    draw.line([(70, 55), (62, 645), (935, 650), (928, 52)], fill=(150, 150, 150), width=3)
    board = read(sketches.photograph(rng, image))
    assert ground_at(board, (20, 20), (130, 120), (500, 350)) == ["water", "water", "open"]


def test_a_thin_road_in_a_photograph_is_unbroken(rng):
    image, draw = page(WHITE)
    draw.polygon(blob(rng, 500, 350, 380, 260), fill=(110, 190, 70))
    draw.line([(250, 330), (500, 300), (750, 380)], fill=(225, 115, 20), width=3)
    is_road = painted(read(sketches.photograph(rng, image), {"orange": "road"}), "road")
    assert count_regions(is_road) == 1
    assert all(near(is_road, GRID)[hex_at(*end)] for end in ((260, 329), (740, 377)))


def test_a_darker_patch_of_the_same_green_is_forest_if_its_edge_is_sharp(rng):
    image = ellipses((70, 140, 225), ((150, 190, 100), ISLAND), ((105, 133, 70), MIDDLE), size=SIZE)
    grainy = np.asarray(image.convert("RGB")) + rng.integers(9, size=(700, 1000, 3), dtype=np.uint8)
    assert ground_at(read(Image.fromarray(grainy)), *PROBES) == ["water", "open", "forest"]


def test_a_forest_is_whole_where_its_strokes_overlap_into_black():
    with Image.open(Path(__file__).parents[2] / "examples/napkin.png") as image:
        is_forest = painted(read(image), "forest")
    assert count_regions(is_forest) == 2
    for middle in ((540, 156), (230, 398)):
        assert all(is_forest[cell] for cell in GRID.disk(hex_at(*middle), 1))


@pytest.mark.parametrize(
    ("seed", "options"),
    [
        (14, {"pressure": 0.45}),
        (305, {"shadow": (0.28, 0.25, 0.16)}),
        (408, {"pressure": 0.9, "reach": 0.9}),
    ],
    ids=["sand is no range", "land is no forest", "a corner is no table"],
)
def test_what_lies_in_dim_light_keeps_its_meaning(seed, options):
    image, truth = sketch(sketches.pencil, seed, **options)
    assert misplaced(read(image), truth) == {}


def test_a_faint_forest_on_the_coast_is_no_shadow():
    image, truth = sketch(sketches.pencil, 2, forest=(190, 390, 80, 60))
    assert misplaced(read(image), truth) == {}


def test_writing_in_a_small_jpeg_is_no_forest():
    image, truth = sketch(sketches.careful)
    content = saved(image.resize((400, 280), Image.Resampling.LANCZOS), "JPEG", quality=50)
    assert misplaced(read(open_picture(content)), truth) == {}


def test_a_scribbled_lake_keeps_its_streaks():
    image, truth = sketch(sketches.scribble, seed=105)
    assert misplaced(read(image), truth) == {}


def test_a_photograph_is_turned_upright():
    image, truth = sketch(sketches.soft_brush)
    exif = Image.Exif()
    exif[0x0112] = 6
    content = saved(image.rotate(90, expand=True).convert("CMYK"), "JPEG", exif=exif)
    assert misplaced(read(open_picture(content)), truth) == {}


def test_a_damaged_picture_is_refused():
    content = saved(sketch(sketches.careful).image, "PNG")[:900]
    for source in (content, Image.open(io.BytesIO(content))):
        with pytest.raises(tw.InputError, match="damaged"):
            open_picture(source)


# Rivers


def forked_river(rng):
    image, draw = island(rng)
    draw.line(wiggle(rng, (300, 250), (950, 400)), fill=BLUE, width=5)
    draw.line(wiggle(rng, (420, 500), (600, 310), 3), fill=BLUE, width=5)
    return image


def test_a_forked_river_is_a_tree_with_one_mouth(rng):
    board = read(forked_river(rng))
    is_river, is_water = painted(board, "river"), painted(board, "water")
    links = [
        GRID.neighbor(cell, side)
        for cell in np.argwhere(is_river).tolist()
        for side in GRID.sides(board.masks("river")[tuple(cell)])
    ]
    assert sum(is_water[cell] for cell in links) == 1
    assert len(links) - 1 == 2 * (is_river.sum() - 1)
    assert count_regions(is_water) == count_regions(is_river) == 1
    assert all(near(is_river, GRID)[hex_at(*source)] for source in ((305, 250), (425, 495)))


@pytest.mark.parametrize("layout", ["even-q", "odd-r"])
def test_a_river_along_sides_is_unbroken_and_ends_at_the_water(rng, layout):
    grid = tw.Grid(30, 49, layout)
    board = read(forked_river(rng), grid=grid, side_rivers=True)
    masks, is_water = board.masks("side_river"), painted(board, "water")
    assert not painted(board, "river").any()
    assert not masks[is_water].any()
    sides_at = {}
    for cell in map(tuple, np.argwhere(masks).tolist()):
        for side in grid.sides(masks[cell]):
            other = grid.neighbor(cell, side)
            assert grid.has_side(masks[other], grid.opposite(side))
            for third in set(grid.neighbors(cell)) & set(grid.neighbors(other)):
                corner = frozenset((cell, other, third))
                sides_at.setdefault(corner, set()).add(frozenset((cell, other)))
    ends = [corner for corner, sides in sides_at.items() if len(sides) == 1]
    assert sorted(any(is_water[cell] for cell in end) for end in ends) == [False, False, True]
    assert len(set().union(*sides_at.values())) == len(sides_at) - 1 > 50


# Outlines


def squared_paper(spacing, color):
    paper, draw = page(WHITE)
    for at in range(10, 1000, spacing):
        draw.line([(0, at), (1000, at + 8)], fill=color)
        draw.line([(at, 0), (at - 6, 700)], fill=color)
    return paper


def test_pencil_on_squared_paper_within_a_frame(rng):
    image, truth = sketches.outline(rng, (80, 80, 85), 2)
    paper = squared_paper(26, (170, 200, 235))
    ImageDraw.Draw(paper).rectangle((14, 14, 985, 685), outline=BLACK, width=3)
    assert misplaced(read(ImageChops.multiply(paper, image)), truth) == {}


def test_pencil_on_squared_paper_in_a_photograph(rng):
    image, truth = sketches.outline(rng, (80, 80, 85), 2)
    paper = squared_paper(18, (150, 185, 230))
    photo = sketches.photograph(rng, ImageChops.multiply(paper, image))
    assert misplaced(read(photo), truth) == {}


def test_borders_and_boxes_are_no_coasts_but_a_named_islet_is(rng):
    image, draw = page(WHITE)
    coast = blob(rng, 480, 350, 330, 240)
    borders = [[(480, 350), coast[index]] for index in (5, 50, 105)]
    loops = [
        blob(rng, *each) for each in ((320, 350, 75, 70), (320, 350, 22, 22), (90, 80, 20, 20))
    ]
    for line in (coast, *borders, *loops):
        draw.line(line, fill=BLACK, width=3)
    sketches.write(image, (60, 104), "Skerry", BLACK, 22)
    draw.rectangle((760, 610, 970, 670), outline=BLACK, width=3)
    sketches.write(image, (780, 622), "My World", BLACK)
    draw.line([(540, 200), (680, 290)], fill=GRAY, width=12)
    board = read(image)
    assert ground_at(board, (600, 480), (320, 350), (90, 80)) == ["open"] * 3
    assert ground_at(board, (272, 350), (940, 640)) == ["water"] * 2
    assert near(painted(board, "mountains"), GRID)[hex_at(610, 245)]


@pytest.mark.parametrize("width", [3, 30])
def test_an_empty_frame_is_a_square_island(width):
    image, draw = page(WHITE)
    draw.rectangle((70, 60, 930, 640), outline=BLACK, width=width)
    assert ground_at(read(image), (500, 350), (20, 20)) == ["open", "water"]


def test_a_tan_background_is_parchment_unless_there_is_a_blue_sea(rng, caplog):
    caplog.set_level(logging.INFO, "tilewright")
    image, draw = page((232, 214, 180))
    draw.polygon(blob(rng, 600, 350, 200, 200), fill=GREEN)
    assert ground_at(read(image), (950, 50)) == ["water"]
    assert "read as bare paper" in caplog.text
    draw.rectangle((0, 0, 200, 700), fill=BLUE)
    assert ground_at(read(image), (950, 50)) == ["sand"]


def test_a_coast_from_edge_to_edge_needs_a_sign_of_the_land(rng):
    image, draw = page(WHITE)
    draw.line(wiggle(rng, (500, 0), (500, 700), 30), fill=BLACK, width=3)
    message = refusal(image)
    assert "dab of green" in message
    assert abs(pixels_in(message)[0, 0] - 500) < 40
    draw.line([(700 + 18 * n, 300 - 28 * (n % 2)) for n in range(7)], fill=BLACK, width=3)
    found = ground_at(read(image), (100, 100), (900, 600), (755, 290))
    assert found == ["water", "open", "mountains"]


@pytest.mark.parametrize("gap", [4, 16])
def test_a_gap_is_refused_with_its_place_though_other_islands_close(gap):
    image = sketch(sketches.outline, gap=gap).image.resize((2000, 1400))
    middle = sketches.invent_land(np.random.default_rng(1)).coasts[0][gap // 2]
    message = refusal(image)
    assert "does not close" in message
    assert "right" in message
    assert np.hypot(*pixels_in(message)[0] / 2 - middle) < 10 + 2 * gap


def test_a_small_island_with_a_gap_is_refused_and_a_lake_is_warned_of(rng, caplog):
    image, draw = page(WHITE)
    draw.line(blob(rng, 400, 350, 300, 240), fill=BLACK, width=3)
    draw.arc((350, 300, 450, 400), 20, 340, fill=BLACK, width=3)
    assert ground_at(read(image), (400, 350)) == ["open"]
    assert np.allclose(pixels_in(caplog.text), (447, 350), atol=12)
    draw.arc((820, 100, 920, 200), 110, 70, fill=BLACK, width=3)
    assert np.allclose(pixels_in(refusal(image)), (870, 197), atol=12)


def test_black_dots_are_towns_and_the_outline_is_still_the_coast():
    image, truth = sketch(sketches.outline)
    image = image.copy()
    ImageDraw.Draw(image).ellipse((443, 483, 457, 497), fill=BLACK)
    board = read(image, {"black": "town"})
    assert [GRID.distance(town, hex_at(450, 490)) <= 1 for town in board.markers["town"]] == [True]
    assert misplaced(board, truth) == {}


def test_half_an_outline_is_refused_with_its_ends():
    image, draw = page(WHITE)
    draw.arc((200, 150, 800, 750), 180, 360, fill=BLACK, width=3)
    ends = sorted(pixels_in(refusal(image)).tolist())
    assert np.allclose(ends, [(200, 450), (800, 450)], atol=10)


# Legends, and colors with no meaning


def test_a_legend_gives_areas_towns_and_roads(rng):
    image, draw = island(rng)
    dots = [(300, 250), (650, 250), (480, 480)]
    draw.line([*dots, dots[0]], fill=(255, 127, 39), width=4)
    for x, y in dots:
        draw.ellipse((x - 8, y - 8, x + 8, y + 8), fill=RED)
    for x, y, color in ((250, 420, (163, 73, 164)), (700, 420, GRAY), (480, 180, (10, 90, 30))):
        draw.ellipse((x - 45, y - 40, x + 45, y + 40), fill=color)
    legend = {"Red": "city", "orange": "road", "#A040A0": "swamp", "grey": "ignore"}
    board = read(image, legend | {"dark_green": "jungle"})
    assert ground_at(board, (250, 420), (700, 420), (480, 180)) == ["marsh", "open", "jungle"]
    towns, is_road = board.markers["town"], painted(board, "road")
    assert len(towns) == painted(board, "urban").sum() == 3
    assert all(min(GRID.distance(hex_at(*dot), town) for town in towns) <= 1 for dot in dots)
    assert all(is_road[town] for town in towns)
    links = sum(len(GRID.sides(mask)) for mask in board.masks("road")[is_road]) // 2
    assert links == is_road.sum(), "the roads form one ring"


def test_a_legend_takes_any_css_name_and_leaves_the_colors_near_it(caplog):
    legend = {"crimson": "volcano", "Light Green": "marsh", "tan": "hills", "orange": "ice"}
    names = ["crimson", "lightgreen", "tan", "orange", "yellow", "green"]
    dabs = [(name, (0.14 + 0.12 * n, 0.4, 0.24 + 0.12 * n, 0.6)) for n, name in enumerate(names)]
    board = read(ellipses("blue", ("green", ISLAND), *dabs), legend)
    found = ground_at(board, *((190 + 120 * n, 350) for n in range(6)))
    assert found == ["volcano", "marsh", "hills", "ice", "sand", "open"]
    assert not caplog.text


def test_a_legend_can_make_the_only_green_land_though_it_is_dark():
    board = read(ellipses("blue", ("darkgreen", ISLAND)), {"green": "land"})
    assert list(board.layers()) == ["water"]


def test_a_road_stops_at_the_shore(rng):
    image, draw = island(rng)
    draw.line([(500, 350), (990, 350)], fill=RED, width=4)
    board = read(image, {"red": "road"})
    assert painted(board, "road").sum() > 12
    assert not (painted(board, "road") & painted(board, "water")).any()


def test_a_legend_overrides_the_natural_meanings(rng, caplog):
    board = read(island(rng)[0], {"blue": "desert", "green": "sea", "pink": "hills"})
    assert ground_at(board, (20, 20), (500, 350)) == ["sand", "water"]
    assert "names pink, but the sketch has no such color" in caplog.text


@pytest.mark.parametrize(
    ("legend", "pattern"),
    [
        ({"red": "forrest"}, "'red'.*'forrest'.*Did you mean 'forest'"),
        ({"red": 3}, "Choose from town, river, road, ignore"),
        ({"reed": "hills"}, "Unknown color 'reed'.*Choose from.*purple.*code"),
        ({"tael": "hills"}, "Did you mean 'teal'.*any name in CSS"),
    ],
)
def test_a_bad_legend_is_refused_with_the_choices(legend, pattern):
    assert re.search(pattern, refusal(page(GREEN)[0], legend))


def test_a_large_unknown_color_is_refused_with_a_legend_that_works(rng):
    image, draw = island(rng)
    draw.rectangle((670, 250, 820, 450), fill=RED)
    message = refusal(image)
    assert re.search(r"red \(#ED1C24\) covers 4%.*at the right", message)
    assert np.allclose(pixels_in(message), (745, 350), atol=30)
    (option,) = message.options
    assert ground_at(read(image, dict([option.value.split("=")])), (745, 350)) == ["hills"]


def test_dots_of_an_unknown_color_are_left_out_with_a_warning(rng, caplog):
    image, draw = island(rng)
    draw.ellipse((492, 342, 508, 358), fill=RED)
    assert list(read(image).layers()) == ["water"]
    assert "red=town" in caplog.text


@pytest.mark.parametrize(("color", "word"), [(BLUE, "blue"), (WHITE, "white")])
def test_no_land_is_refused_with_what_was_seen(color, word):
    assert f"no land: it is 100% {word}. Color the land green" in refusal(page(color)[0])


def test_a_speck_is_no_land():
    image, draw = page(BLUE)
    draw.rectangle((300, 200, 305, 205), fill=GREEN)
    assert np.allclose(pixels_in(refusal(image)), (302, 202), atol=5)


def test_a_photograph_that_is_gray_all_around_is_refused(rng):
    image, draw = page((110, 110, 110))
    draw.polygon(blob(rng, 500, 350, 250, 180), fill=GREEN)
    grainy = Image.fromarray(
        np.asarray(image) + rng.integers(9, size=(700, 1000, 3), dtype=np.uint8)
    )
    assert "table or dim paper" in refusal(grainy)


def test_coloring_that_is_too_faint_is_refused_with_its_place():
    image, truth = sketch(sketches.pencil, pressure=0.25)
    message = refusal(image)
    assert "too faint" in message
    assert truth["land"].getpixel(tuple(pixels_in(message)[0].tolist()))


@pytest.mark.parametrize("pressure", [0.25, 0.5])
def test_a_pale_sea_under_a_lamp_is_not_taken_for_paper(pressure):
    assert "daylight" in refusal(sketch(sketches.pencil, 2, pressure=pressure, reach=3).image)


@pytest.mark.parametrize("size", [(250, 175), (600, 420)])
def test_a_thumbnail_of_a_photograph_is_refused(size):
    assert "{}×{} pixels".format(*size) in refusal(sketch(sketches.napkin).image.resize(size))


def test_colors_that_cannot_be_told_apart_are_refused(rng):
    colors = np.array([BLUE, GREEN, (240, 220, 120)], np.uint8)
    image = Image.fromarray(colors[rng.integers(3, size=(70, 100))])
    assert "too mixed" in refusal(image.resize(SIZE, Image.Resampling.NEAREST))


# Heightmaps


def ramp(rows, cols):
    """0 at the left edge, and 1 at the right."""
    return np.tile((np.arange(cols) + 0.5) / cols, (rows, 1))


@pytest.mark.parametrize(
    ("kind", "dtype", "low", "span"),
    [
        ("PNG", np.uint8, 0, 255),
        ("PNG", np.uint16, 30000, 200),
        ("TIFF", np.uint16, 30000, 200),
        ("PPM", np.int32, 30000, 200),
        ("TIFF", np.float32, -0.5, 1),
    ],
)
def test_a_picture_gives_heights_in_its_own_units(kind, dtype, low, span):
    image = Image.fromarray((low + span * ramp(300, 1300)).astype(dtype))
    heights = read_heights(open_picture(saved(image, kind)), GRID)
    assert np.allclose(heights, low + span * ramp(*GRID.shape), rtol=0, atol=span / 100)


def test_a_hex_has_the_mean_of_what_lies_under_it():
    stripes = np.tile(np.uint8([0, 0, 0, 200]), (1400, 500))
    assert np.allclose(read_heights(Image.fromarray(stripes).convert("RGB"), GRID), 50, atol=6)


@pytest.mark.parametrize("layout", ["even-q", "odd-q", "even-r", "odd-r"])
@pytest.mark.parametrize("size", [12, 400])
def test_a_slope_is_smooth_and_follows_the_shifted_hexes(layout, size):
    grid = tw.Grid(30, 40, layout)
    heights = read_heights((ramp(size, size) + ramp(size, size).T).tolist(), grid)
    geometry = tw.Geometry(grid, 100, 100, pitch=100)
    for cell in ((9, 9), (9, 10), (10, 9), (20, 31)):
        meant = np.divide(geometry.center(cell), geometry.size).sum()
        assert heights[cell] == pytest.approx(meant, abs=0.003)


def test_an_array_of_the_grids_shape_is_taken_as_it_is_but_for_missing_heights():
    heights = np.ma.array([[np.nan, -32768, -9999, -3.4e38], [99, -7, 0.1, 5]])
    heights[1, 0] = np.ma.masked
    assert read_heights(heights, tw.Grid(2, 4, "odd-r")).tolist() == [[-7] * 4, [-7, -7, 0.1, 5]]


def test_transparent_pixels_are_the_lowest():
    image = Image.fromarray(np.uint8([[[250, 0], [40, 255], [90, 255]]]))
    assert read_heights(image, tw.Grid(1, 3, "odd-r")).tolist() == [[40, 40, 90]]


@pytest.mark.parametrize(
    ("source", "pattern"),
    [
        ([1, 2, 3], r"shape \(3,\): give a 2-D array"),
        (np.ones((4, 4, 3)), r"shape \(4, 4, 3\)"),
        ([[1, 2], [3]], "all of one length"),
        ([["a", "b"]], "real numbers"),
        ([[7, 7], [7, None]], "flat: every height is 7"),
        ([[np.nan]], "no heights"),
        (Image.new("RGB", (9, 9), GREEN), "100% colored.*sketch"),
    ],
)
def test_a_bad_heightmap_is_refused(source, pattern):
    with pytest.raises(tw.InputError, match=pattern):
        read_heights(source, GRID)
