"""Maps for play: Universal VTT, pictures under a tabletop's grid, and PDF."""

import base64
import io
import json
import logging
import math
from itertools import pairwise

import numpy as np
import pypdfium2
import pytest
from PIL import Image

import tilewright as tw
from tests.support.maps import FOUR_WAY, board_from


def exported(tmp_path, board, **options):
    tw.save(board, tmp_path / "a.dd2vtt", scale=0.5, **options)
    return json.loads((tmp_path / "a.dd2vtt").read_text())


def points_of(line):
    return np.array([(point["x"], point["y"]) for point in line], float)


def structure(value):
    if isinstance(value, dict):
        return {key: structure(part) for key, part in value.items()}
    return (
        [structure(value[0])]
        if isinstance(value, list) and value
        else isinstance(value, str | bool) and type(value)
    )


def test_the_structure_is_that_of_a_real_file(tmp_path, corpus):
    ours = structure(exported(tmp_path, tw.generate("crypt", seed=5)))
    theirs = structure(json.loads((corpus / "uvtt/red-tower-base.dd2vtt").read_text()))
    assert ours.pop("tilewright_secrets") is bool  # our one addition
    assert ours.keys() == theirs.keys()
    for key in ours.keys() - {"lights", "objects_line_of_sight"}:  # the real file has none of these
        assert ours[key] == theirs[key]
    assert ours["lights"][0].keys() == {"position", "range", "intensity", "color", "shadows"}


@pytest.mark.parametrize("theme", ["crypt", "mine"])
def test_walls_sit_on_the_drawn_walls_and_doors_close_them(tmp_path, theme):
    level = tw.generate(theme, seed=2)
    document = exported(tmp_path, level)
    size = document["resolution"]["pixels_per_grid"]
    gray = np.asarray(Image.open(io.BytesIO(base64.b64decode(document["image"]))).convert("L"))
    assert gray.shape == (size * level.grid.rows, size * level.grid.cols)
    lines = list(map(points_of, document["line_of_sight"]))
    lines = [line for line in lines if np.ptp(line, axis=0).max() > 0.7]  # the rest are pillars
    segments = np.array([pair for line in lines for pair in pairwise(line)])
    steps = segments[:, 1] - segments[:, 0]
    outward = steps[:, ::-1] * (1, -1) / np.hypot(*steps.T)[:, None]
    xs, ys = ((segments.mean(axis=1) + 0.08 * outward) * size).astype(int).T
    assert np.mean(gray[ys, xs] < 80) > 0.99
    xs, ys = ((segments.mean(axis=1) - 0.08 * outward) * size).astype(int).T
    assert np.mean(gray[ys, xs] > 120) > 0.9
    doors = sum(
        np.count_nonzero(level.masks(name)) for name in ("door", "locked_door", "secret_door")
    )
    assert len(document["portals"]) == doors > 0
    for end in np.concatenate([points_of(portal["bounds"]) for portal in document["portals"]]):
        along = (((end - segments[:, 0]) * steps).sum(axis=1) / (steps**2).sum(axis=1)).clip(0, 1)
        assert np.hypot(*(segments[:, 0] + along[:, None] * steps - end).T).min() < 0.03
    is_floor = level.masks("wall") == 0
    for light in document["lights"]:
        assert is_floor[int(light["position"]["y"]), int(light["position"]["x"])]


def test_walls_are_merged_and_keep_the_origin(tmp_path):
    board = tw.Board(tw.Grid(4, 6), origin=(3, 3))
    with board.edit() as edit:
        edit.paint("wall", np.pad(np.zeros((2, 4), bool), 1, constant_values=True))
    document = exported(tmp_path, board)
    (line,) = document["line_of_sight"]
    assert document["resolution"]["map_origin"] == {"x": 3, "y": 3}
    assert (len(line), set(map(tuple, points_of(line)))) == (5, {(4, 4), (8, 4), (8, 6), (4, 6)})


def test_the_walls_read_back_as_fences_around_the_same_floor(tmp_path):
    level = tw.generate("rogue", seed=3)
    exported(tmp_path, level)
    fenced, start = tw.load(tmp_path / "a.dd2vtt"), level.cell("start")
    waves = [tw.wave(board, start, movement=FOUR_WAY).labels for board in (level, fenced)]
    assert np.array_equal(*waves)


def test_a_cropped_export_does_not_shift_the_walls(load):
    resolution = {
        "map_origin": {"x": 3, "y": 3},
        "map_size": {"x": 4, "y": 3},
        "pixels_per_grid": 70,
    }
    walls = [[{"x": 4, "y": 4}, {"x": 5, "y": 4}], [{"x": 50, "y": 4}, {"x": 50, "y": 90}]]
    board = load("a.json", json.dumps({"resolution": resolution, "line_of_sight": walls}))
    fenced = {
        tuple(cell): board.grid.sides(int(board.masks("fence")[tuple(cell)]))
        for cell in np.argwhere(board.masks("fence"))
    }
    assert fenced == {(0, 1): {"S"}, (1, 1): {"N"}}
    assert tw.Geometry(board.grid, 70, 70).outline((1, 1))[:2] == [(70, 70), (140, 70)]


def test_real_files_are_read_and_drawn(corpus):
    tower = tw.load(corpus / "uvtt/red-tower-base.dd2vtt")
    assert (tower.shape, tower.origin, tw.render(tower).size) == ((12, 10), (12, 2), (1280, 1536))
    assert tower.masks("fence").any()


def test_hexes_are_refused_with_the_way_to_play_them(tmp_path):
    with pytest.raises(tw.InputError, match="vtt='foundry'"):
        tw.save(board_from("..", "odd-r"), tmp_path / "a.uvtt")


@pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q", "square"])
@pytest.mark.parametrize("tabletop", ["foundry", "roll20"])
def test_the_farthest_cell_lies_under_the_tabletops_own(tmp_path, caplog, tabletop, layout):
    is_flat, is_even = layout.endswith("q"), layout.startswith("even")
    row, col = (2, 30) if is_flat else (30, 2)
    board = tw.Board(tw.Grid(row + 2, col + 2, layout))
    with board.edit() as edit:
        edit.paint("wall", (row, col))
    with caplog.at_level(logging.INFO, "tilewright"):
        tw.save(board, tmp_path / "a.png", vtt=tabletop, style="plain")
    with Image.open(tmp_path / "a.png") as image:
        ys, xs = np.nonzero(np.asarray(image.convert("L")) < 110)
        assert f"{image.width} × {image.height}" in caplog.text
    if layout == "square":
        expected = np.array([col + 0.5, row + 0.5]) * (100 if tabletop == "foundry" else 70)
    elif tabletop == "foundry":
        lane, place = 30 * 50 * math.sqrt(3) + 100 / math.sqrt(3), 250 + 50 * is_even
        expected = (lane, place) if is_flat else (place, lane)
    elif is_flat:
        expected = 47 + (30 + is_even) * 69.58513, 40.5 + (2 + is_even / 2) * 79.68879
    else:
        expected = 37.6 + (2 + is_even / 2) * 75.19856, 43.9 + (30 + is_even) * 66.96583
    assert np.hypot(xs.mean() + 0.5 - expected[0], ys.mean() + 0.5 - expected[1]) < 1.5


def pages_of(path):
    document = pypdfium2.PdfDocument(path)
    pages = [
        (
            np.round(page.get_size()).tolist(),
            page.get_textpage().get_text_bounded(),
            page.render().to_pil().copy(),
        )
        for page in document
    ]
    document.close()
    return pages


def test_one_page_and_a_key_for_the_game_master_but_not_the_players(tmp_path):
    crypt = tw.generate("crypt", seed=5, locks=1)
    tw.save(crypt, tmp_path / "master.pdf", scale=0.3)
    tw.save(crypt, tmp_path / "players.pdf", scale=0.3, for_players=True, paper="letter")
    (size, _, picture), *rest = pages_of(tmp_path / "master.pdf")
    key = "".join(text for _, text, _ in rest)
    assert size == [842, 595]
    assert all(room.name in key for room in crypt.rooms)
    assert all(words in key.lower() for words in ("key 1", "secret door", "stairs down"))
    ((size, text, _),) = pages_of(tmp_path / "players.pdf")
    assert (size, text, b"seed" in (tmp_path / "players.pdf").read_bytes()) == (
        [792, 612],
        "",
        False,
    )
    assert np.mean(np.asarray(picture.convert("L")) < 80) > 0.01


def test_towns_are_listed_by_their_hex_numbers(tmp_path):
    board = tw.Board(tw.Grid(4, 5, "odd-q"))
    with board.edit() as edit:
        edit.paint("urban", (2, 3))
        edit.set_attribute("name", (2, 3), "Тверь (old) \\ <b>")
    tw.save(board, tmp_path / "a.pdf", scale=0.5)
    assert "2,3 Тверь (old) \\ <b>" in pages_of(tmp_path / "a.pdf")[1][1]


def test_an_inch_to_a_cell_across_pages_that_overlap(tmp_path):
    board = tw.Board(tw.Grid(12, 12))
    with board.edit() as edit:
        edit.paint("wall", [(2, 1), (2, 5), (4, 7)])
    tw.save(board, tmp_path / "a.pdf", inch=True, paper="letter", style="plain", scale=0.7)
    overview, *pages = pages_of(tmp_path / "a.pdf")
    assert "4 pages" in overview[1]
    assert [text[:2] for _, text, _ in pages] == ["A1", "B1", "A2", "B2"]
    margin, (left, right) = 32, (picture for _, _, picture in pages[:2])
    is_dark = np.asarray(left.convert("L"))[margin + 2 * 72 + 36] < 110
    assert np.allclose(np.flatnonzero(np.diff(is_dark)) - margin, [72, 144, 360, 432], atol=1.5)
    shared = [
        picture.crop((x + 3, 40, x + 15, 700))
        for picture, x in ((left, margin + 7 * 72), (right, margin))
    ]
    assert np.asarray(shared[0].convert("L")).min() < 110
    assert np.abs(np.subtract(*(np.asarray(part, float) for part in shared))).mean() < 4


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.pdf", {"paper": "a3"}, "Unknown paper 'a3'"),
        ("a.pdf", {"inch": True}, "the limit is 1,000"),
        ("a.png", {"inch": True}, "inch= is for .pdf"),
        ("a.png", {"vtt": "roll 20"}, "Did you mean 'roll20'"),
        ("a.dd2vtt", {}, "up to 819 cells a side"),
    ],
)
def test_what_cannot_be_printed_or_played_is_refused(tmp_path, name, options, message):
    with pytest.raises(tw.InputError, match=message):
        tw.save(tw.Board(tw.Grid(900, 900)), tmp_path / name, **options)
