"""Countries, and the names of seas, rivers, ranges and forests: in pictures and in keys."""

import itertools
import math

import numpy as np
import pypdfium2
import pytest

import tilewright as tw
from tilewright.drawing.canvas import Box
from tilewright.drawing.compass import compass_place
from tilewright.log import collected_notes
from tilewright.scene import Scene, captions
from tilewright.scene.geography import REGION_ATTRIBUTES
from tilewright.studio.messages import View
from tilewright.studio.tiles import TileStream

COMMAND = "tilewright generate my_theme.toml --seed 4821 --locks 2 --rows 41 --cols 61 --depth 3"
ROWS, COLS = np.indices((22, 30))
IS_SEA = ROWS < 6
RIVER = [(row, 22) for row in range(6, 21)]


def realm(layout="even-q", wrap="none"):
    """A sea in the north, and Ur on both sides of Kish, which has a range. Ur has a river."""
    board = tw.Board(tw.Grid(*ROWS.shape, layout, wrap=wrap))
    is_kish = (COLS >= 4) & (COLS < 16)
    with board.edit() as edit:
        for terrain, attribute, cells, name in (
            ("water", "sea_name", IS_SEA, "Gulf of Varn"),
            ("hills", "range_name", (abs(ROWS - COLS - 5) < 2) & is_kish, "Skarn Fells"),
            ("forest", "forest_name", (ROWS > 17) & (COLS > 23), "Elm Wood"),
        ):
            edit.paint(terrain, cells)
            edit.set_attribute(attribute, cells, name)
        edit.paint("river", RIVER)
        edit.set_attribute("river_name", RIVER, "River Ouse")
        edit.set_attribute("country", ~IS_SEA & is_kish, "Kish")
        edit.set_attribute("country", ~IS_SEA & ~is_kish, "Ur")
        for cell, name, strength in (((8, 23), "Whitehall", 3), ((14, 29), "Eastby", 0)):
            edit.paint("urban", cell)
            edit.set_attribute("name", cell, name)
            edit.set_attribute("fortification", cell, strength)
        edit.add_place((14, 1), "Barrow", icon="ruin", note=f"Cold.\n\nTo make its map: {COMMAND}")
    return board


def picture_of(board, *results, **options):
    return tw.lay_out(board, *results, **{"style": "plain", "frame": False, **options})


def curved(picture):
    return {each.name: each for each in picture._painter.labels.curved}


def cells_of(picture, label):
    return [picture.cell_at(each.point.real, each.point.imag) for each in label.letters]


def without_names(picture):
    picture._painter.labels.paint = lambda canvas: None
    return np.asarray(picture.draw()).astype(int)


def key(board, folder, *results, **options):
    tw.save(board, folder / "key.md", *results, **options)
    return (folder / "key.md").read_text("utf-8")


# Countries


@pytest.mark.parametrize("layout", ["square", "odd-r", "even-q"])
def test_borders_run_only_between_countries_and_the_sea_is_not_tinted(layout):
    board = realm(layout, wrap="cols")
    picture = picture_of(board, scale=0.6)
    change = without_names(picture) - without_names(picture_of(board, scale=0.6, borders=False))

    def darkening(*cells):
        x, y = np.mean([picture.center(cell) for cell in cells], axis=0).astype(int)
        return -change[y - 5 : y + 6, x - 5 : x + 6].mean(axis=2).min()

    assert darkening((7, 15), (7, 16)) > 100
    assert darkening((5, 10), (6, 10)) < 30
    assert -change[:, :3].mean(axis=2).min() < 30, "a line at the seam"
    assert not change[: int(picture.center((5, 0))[1])].any()
    assert change[tuple(map(int, picture.center((8, 10))))[::-1]].any()


def test_a_river_that_is_the_border_is_not_painted_over():
    board = realm("square")
    with board.edit() as edit:
        for row in range(6, 12):
            edit.set_mask("side_river", (row, 15), board.grid.mask("E"))
    picture = picture_of(board)
    change = without_names(picture) - without_names(picture_of(board, borders=False))
    wet, dry = (picture.centers([(row, 15), (row, 16)]).mean(axis=0).astype(int) for row in (8, 14))
    assert not change[wet[1], wet[0]].any()
    assert change[dry[1], dry[0]].min() < -100


def test_a_tint_replaces_the_countries_and_no_file_or_text_misses_them(tmp_path):
    board, tint = realm(), tw.Tint(ROWS == 0)
    assert "Kish" in curved(picture_of(board))
    assert "Kish" not in curved(picture_of(board, borders=False))
    assert picture_of(board, tint).draw() == picture_of(board, tint, borders=False).draw()
    with collected_notes() as notes:
        tw.save(board, tmp_path / "realm.twmap")
    assert not notes
    assert "tint" not in tw.render_text(board)


def test_thirty_countries_are_all_named_and_differ_from_their_neighbors():
    board = tw.Board(tw.Grid(*ROWS.shape, "even-q", wrap="cols"))
    numbers = ROWS // 5 * 6 + (COLS + ROWS // 5 * 2) % 30 // 5
    with board.edit() as edit:
        edit.set_attribute("country", ROWS >= 0, [f"Land {n:02}" for n in numbers.flat])
    color = Scene(board).countries._color_of
    for cell in np.ndindex(board.shape):
        for other in board.grid.neighbors(cell):
            assert (color(numbers[cell]) == color(numbers[other])) == (
                numbers[cell] == numbers[other]
            )
    labels = picture_of(board)._painter.labels
    assert len(labels.curved) + len(labels.placed) == 30


def test_a_countrys_name_lies_in_its_largest_part_which_may_cross_the_seam():
    board = tw.Board(tw.Grid(*ROWS.shape, wrap="cols"))
    is_largest = (COLS < 7) | (COLS > 24)
    with board.edit() as edit:
        edit.set_attribute("country", is_largest | (abs(COLS - 16) < 5), "Ur")
    picture = picture_of(board)
    assert all(0 < cell.col < 6 for cell in cells_of(picture, curved(picture)["Ur"]))


# Names along features


@pytest.mark.parametrize("layout", ["square", "odd-r", "even-q"])
def test_names_follow_their_features_and_touch_nothing(layout):
    board = realm(layout)
    picture = picture_of(board)
    labels = curved(picture)
    assert len(labels) == 6
    for attribute, name in (("sea_name", "Gulf of Varn"), ("range_name", "Skarn Fells")):
        assert {board.attribute(attribute)[at] for at in cells_of(picture, labels[name])} == {name}
    assert all(0.4 < letter.angle < 1.2 for letter in labels["Skarn Fells"].letters)
    river = picture.centers(RIVER) @ (1, 1j)
    for letter in labels["River Ouse"].letters:
        assert 0.15 < abs(river - letter.point).min() / picture.cell_size < 1.3
    straight = [[each.box] for each in picture._painter.labels.placed]
    assert len(straight) == 3
    for first, second in itertools.combinations(
        [*straight, *(each.boxes for each in labels.values())], 2
    ):
        assert all(one.within(other).is_empty for one in first for other in second)
    whole = Box(0, 0, *picture.size)
    assert all(box.within(whole) == box for each in labels.values() for box in each.boxes)


@pytest.mark.parametrize("quarter", range(4))
def test_a_name_bends_with_a_curved_range_and_is_never_upside_down(quarter):
    board, offsets = tw.Board(tw.Grid(*ROWS.shape)), COLS - 15 + 1j * (ROWS - 10.5)
    is_range = (abs(abs(offsets) - 9) < 1.3) & (abs(np.angle(offsets / 1j ** (quarter + 0.3))) < 1)
    with board.edit() as edit:
        edit.set_attribute("range_name", is_range, "Skarn Mountains")
    picture = picture_of(board)
    label = curved(picture)["Skarn Mountains"]
    angles = [letter.angle for letter in label.letters]
    assert all(is_range[cell] for cell in cells_of(picture, label))
    assert np.ptp(angles) > 0.3
    assert max(map(abs, angles)) < math.radians(110)


def test_no_long_name_hides_a_waves_numbers():
    board = realm()
    assert not curved(picture_of(board, tw.wave(board, (9, 9))))


def test_a_seas_name_keeps_off_the_compass():
    board = tw.Board(tw.Grid(7, 16, "even-q"))
    with board.edit() as edit:
        edit.paint("water", np.ones(board.shape, bool))
        edit.set_attribute("sea_name", np.ones(board.shape, bool), "The Great Western Sea")
    picture = tw.lay_out(board, style="print")
    compass = complex(*picture._painter.shape.geometry.center(compass_place(Scene(board), ())))
    (label,) = curved(picture).values()
    assert min(abs(each.point - compass) for each in label.letters) > 1.5 * picture.cell_size


def test_joined_letters_and_a_pond_get_straight_names():
    board = realm()
    with board.edit() as edit:
        edit.set_attribute("sea_name", IS_SEA, "بحر العرب")
        edit.set_attribute("sea_name", (9, 12), "Long Pond")
    labels = picture_of(board)._painter.labels
    assert {("بحر العرب",), ("Long Pond",)} <= {each.lettering.lines for each in labels.placed}


@pytest.mark.parametrize("style", ["ink", "print"])
def test_windows_match_the_whole(style):
    picture = picture_of(realm(wrap="cols"), style=style, scale=0.4)
    whole, (width, height) = picture.draw(), picture.size
    for box in Box(0, 0, width, height).blocks(131):
        assert picture.draw(box) == whole.crop(box)


# Players, fog and the studio


def test_a_secret_leaves_no_gap_in_a_region():
    board = realm()
    with board.edit() as edit:
        edit.set_attribute("secret", [(19, 26), (10, 5), (15, 22), (2, 2)], True)
    seen = tw.players_version(board)
    assert seen == tw.players_version(realm())
    for name in REGION_ATTRIBUTES:
        assert (seen.attribute(name) == board.attribute(name)).all()


def test_nothing_under_the_fog_changes_a_color_a_name_or_the_key(tmp_path):
    board, other, fog = realm(), realm(), tw.Fog(COLS < 18)
    with other.edit() as edit:
        for name in REGION_ATTRIBUTES:
            edit.set_attribute(name, (COLS >= 18) & (ROWS < 9), "Aa")
        edit.set_attribute("country", (COLS >= 18) & (ROWS >= 9), "Kish")
    assert tw.render(board, fog, style="plain") == tw.render(other, fog, style="plain")
    assert key(board, tmp_path, fog) == key(other, tmp_path, fog)


def test_the_studio_shows_a_stroke_first_and_places_the_names_afterward():
    board = realm()
    stream, view = TileStream(board.grid), View(box=(0, 0, 1400, 1200), zoom=0.25, style="plain")
    stream.show(Scene(board))

    def boxes_sent():
        boxes = (each.header.get("box") for each in iter(lambda: stream.next_frame(view), None))
        return list(filter(None, boxes))

    (whole,), labels = boxes_sent(), stream._picture._labels
    with board.edit() as edit:
        edit.set_attribute("range_name", (14, 9), "Tor")
    assert stream.next_frame(view).header["box"].width < whole.width
    assert stream._picture._labels is labels
    assert boxes_sent()
    assert not stream._picture._labels.lie_as(labels)


# Keys and headings


def test_the_key_lists_countries_and_features_and_measures_across_the_seam(tmp_path):
    board = realm(wrap="cols")
    with board.edit() as edit:
        edit.paint("urban", (14, 7))
        edit.set_attribute("name", (14, 7), "Midham")
        edit.set_mask("side_river", (14, 29), 1)
    text = key(board, tmp_path)
    assert (
        "- **Ur:** 288 hexes in the east. Its capital is Whitehall, at 8,23. Other towns: Eastby. "
        "It borders on Kish.\n"
    ) in text
    assert "- **River Ouse:** 15 hexes of river in the east, around 13,22. In Ur.\n" in text
    assert "On its shores: Kish and Ur." in text
    assert "*Castle by the River Ouse, in Ur.*" in text
    assert "*Village by a river, in Ur.*" in text
    assert "From Eastby, 2 hexes east." in text


def test_a_sites_command_is_ready_to_paste_and_never_reaches_players(tmp_path):
    board = realm()
    assert f"\n```\n{COMMAND}\n```\n" in key(board, tmp_path)
    tw.save(board, tmp_path / "key.pdf", style="plain", scale=0.1)
    with pypdfium2.PdfDocument(tmp_path / "key.pdf") as document:
        assert COMMAND in document[1].get_textpage().get_text_range().splitlines()
    handout = key(board, tmp_path, for_players=True, public="notes")
    assert "Cold." in handout
    assert "4821" not in handout


def test_a_world_is_headed_after_what_is_shown():
    board = realm()
    board.recipe = tw.generate("world", seed=7, rows=12, cols=16).recipe

    def heading(*results):
        return captions.headings(Scene.of(board, results).under_fog())[0]

    assert heading() == "Ur and Kish"
    assert captions.headings(Scene(board))[1].startswith("World, seed 7  ·  ")
    assert heading(tw.Fog((9, 9))) == "Kish"
    assert heading(tw.route(board, (9, 9), (9, 10))).startswith("Route: ")
    with board.edit() as edit:
        edit.set_attribute("country", ROWS >= 0, "")
    assert heading() == "The Lands of Whitehall"
    assert heading(tw.Fog((9, 9))) == "The Wild Lands"
    with board.edit() as edit:
        edit.set_attribute("secret", (8, 23), True)
    assert captions.headings(Scene(board).for_players())[0] == "The Lands of Eastby"
