"""The ink style, and the players' version of a level."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageChops
from scipy import ndimage

import tilewright as tw
from tests.support.pictures import assert_windows_match_the_whole
from tilewright._kernels.signed_distance import fill_distances
from tilewright.board.furniture import PIECES
from tilewright.cli.app import main
from tilewright.drawing.ink import sketch
from tilewright.drawing.ink.furniture import PIECE_ART


def pixels(board, *results, **options):
    return np.asarray(tw.render(board, *results, frame=False, **options)).astype(int)


def cell_of(image, cell):
    return image[32 * cell[0] :, 32 * cell[1] :][:32, :32]


def two_rooms(door="door"):
    board = tw.Board(tw.Grid(7, 13))
    with board.edit() as edit:
        edit.paint("wall", np.ones(board.shape, bool))
        for left in (1, 7):
            edit.paint("open", (outline := tw.Outline.rectangle(1, left, 5, 5)).cells)
            edit.add_room("room", outline)
        edit.paint("open", (3, 6))
        edit.paint(door, (3, 6))
        edit.paint("stairs_up", (1, 1))
        edit.mark("start", (1, 1))
    return board


def test_the_distances_are_those_to_a_polygon():
    corners = np.array([(5, 5), (40, 8), (22, 18), (38, 34), (6, 30)], float)
    edges = np.hstack([corners, np.roll(corners, -1, axis=0)])
    found = np.zeros((40, 45), np.float32)
    fill_distances(found, edges, 0, 0, 99)
    ys, xs = np.indices(found.shape) + 0.5
    nearest, is_inside = np.inf, False
    for x0, y0, x1, y1 in edges:
        shares = np.linspace(0, 1, 2000)[:, None, None]
        gaps = np.hypot(x0 + (x1 - x0) * shares - xs, y0 + (y1 - y0) * shares - ys)
        nearest = np.minimum(nearest, gaps.min(axis=0))
        is_inside ^= ((y0 > ys) != (y1 > ys)) & (xs < x0 + (ys - y0) * (x1 - x0) / (y1 - y0))
    assert found == pytest.approx(np.where(is_inside, -nearest, nearest), abs=0.02)


def test_dungeons_are_inked_by_default():
    for name in ("crypt", "maze"):
        board = tw.generate(name, seed=1, rows=12, cols=20)
        assert tw.render(board) == tw.render(board, style="ink")


@pytest.mark.parametrize(
    ("name", "options", "scale"),
    [
        ("crypt", {"locks": 2}, 1),
        ("mine", {}, 0.53),
        ("grotto", {"layout": "odd-r"}, 0.8),
        ("sewer", {}, 0.2),
    ],
)
def test_any_window_is_that_part_of_the_whole(name, options, scale):
    board = tw.generate(name, seed=2, **options)
    picture = tw.lay_out(board, tw.route(board, "start", "goal"), scale=scale)
    assert_windows_match_the_whole(picture, 12)


@pytest.mark.parametrize("layout", ["square", "even-q", "odd-r"])
def test_rounding_neither_closes_a_way_nor_opens_one(layout):
    board = tw.generate("cellular", seed=4, layout=layout, openness=0.47)
    with board.edit() as edit:
        edit.set_rooms([])
    picture, is_open = tw.lay_out(board, frame=False), board.masks("wall") == 0
    sides, _ = ndimage.label(np.asarray(picture.draw()).sum(axis=2) > 200)
    at = {
        cell: sides[tuple(map(int, picture.center(cell)[::-1]))] for cell in np.ndindex(board.shape)
    }
    floors = np.bincount([at[cell] for cell in at if is_open[cell]])
    assert floors[1:].max() > 0.9 * is_open.sum()  # the rest are under pebbles and stairs
    assert 1 + floors[1:].argmax() not in {at[cell] for cell in at if not is_open[cell]}


def test_walls_are_solid_at_the_floor_and_hatched_beyond():
    wall = cell_of(pixels(two_rooms()), (0, 3))
    assert (wall[27:] == sketch.INK).all()
    is_dark = wall[16:25].sum(axis=2) < 350
    assert 0.1 < is_dark.mean() < 0.5


def test_caves_are_rounded():
    board = two_rooms()
    square = cell_of(pixels(board), (5, 11))[-3, -3]
    with board.edit() as edit:
        edit.set_attribute("rough", board.rooms[1].cells, True)
    assert square.sum() > 600 > 350 > cell_of(pixels(board), (5, 11))[-3, -3].sum()


def test_each_kind_of_door_looks_different():
    doors = ("open", "door", "open_door", "locked_door", "secret_door")
    assert len({cell_of(pixels(two_rooms(door)), (3, 6)).tobytes() for door in doors}) == len(doors)


def test_every_piece_has_art_of_its_own():
    assert set(PIECE_ART) == set(PIECES)
    looks = {pixels(two_rooms()).tobytes()}
    for name, (depth, width) in (
        *((name, piece.size) for name, piece in PIECES.items()),
        ("my own", (2, 2)),
    ):
        board = two_rooms()
        with board.edit() as edit:
            edit.set_attribute("furniture", tw.Outline.rectangle(1, 8, depth, width).cells, name)
        looks.add(pixels(board, scale=1).tobytes())
    assert len(looks) == len(PIECES) + 2


def test_players_see_nothing_of_what_is_hidden():
    """The picture is that of a level that never had the secrets."""
    board, plain = two_rooms("secret_door"), two_rooms("wall")
    with board.edit() as edit:
        edit.paint("trap", (4, 4))
        edit.mark("gold", (2, 2))
        edit.mark("camp", (3, 9))
        edit.set_attribute("furniture", (2, 9), "chest")
    with plain.edit() as edit:
        edit.paint("wall", plain.rooms[1].cells)
        edit.set_rooms([])
    assert tw.render(board, for_players=True) == tw.render(plain)
    assert tw.render(board) != tw.render(board, for_players=True)


def test_the_key_lists_named_rooms():
    board = tw.generate("fortress", seed=1)
    nameless = board.copy()
    with nameless.edit() as edit:
        edit.set_rooms(tw.Room(room.kind, room.outline, room.links) for room in board.rooms)
    assert tw.lay_out(board).size[1] > tw.lay_out(nameless).size[1]
    renamed = board.copy()
    with renamed.edit() as edit:
        edit.set_rooms([*board.rooms[:-1], replace(board.rooms[-1], name="Погреб")])
    left, top, right, bottom = ImageChops.difference(tw.render(board), tw.render(renamed)).getbbox()
    assert top > 32 * board.shape[0]
    assert (right - left < 160, bottom - top < 24) == (True, True)


def test_levels_go_into_one_picture_or_a_file_each(tmp_path):
    outputs = [
        part
        for name in ("all.png", "one-{level}.png", "map.twmap")
        for part in ("-o", str(tmp_path / name))
    ]
    assert (
        main(["generate", "crypt", "--seed", "3", "--levels", "2", "--scale", "0.3", *outputs]) == 0
    )
    names = ["all.png", "map-1.twmap", "map-2.twmap", "one-1.png", "one-2.png"]
    assert sorted(path.name for path in tmp_path.iterdir()) == names
    levels = tw.generate_levels("crypt", 2, seed=3)
    assert tw.load(tmp_path / "map-2.twmap") == levels[1]
    with Image.open(tmp_path / "all.png") as column:
        assert np.array_equal(column, np.vstack([tw.render(level, scale=0.3) for level in levels]))
