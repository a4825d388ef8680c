"""JSON, NumPy's arrays, and pictures as maps."""

import io
import json
import runpy
import sys
import zlib
from importlib.resources import files

import jsonschema
import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tests.support.maps import awkward_board, board_from
from tilewright.files import compression

MAZE = board_from("S#../.#.G/....")
IS_WALL = MAZE.masks("wall") != 0
SCHEMA = json.loads(files("tilewright.io").joinpath("map.schema.json").read_text())


def read_strict_json(path):
    """NaN and Infinity are no JSON, though Python would read them."""
    return json.loads(path.read_text(), parse_constant=pytest.fail)


def test_our_json_obeys_its_schema(tmp_path):
    crypt, path = tw.generate("crypt", seed=1), tmp_path / "a.json"
    scenes = [(crypt, tw.wave(crypt, "start", "goal")), (MAZE, tw.reach(MAZE, "start", 2))]
    for board, result in scenes + [
        (awkward_board(np.random.default_rng(seed)), None) for seed in range(6)
    ]:
        tw.save(board, path, result)
        jsonschema.validate(read_strict_json(path), SCHEMA)
    assert not jsonschema.Draft202012Validator(SCHEMA).is_valid(
        read_strict_json(path) | {"masks": {"a": [[300]]}}
    )


def test_a_script_needs_nothing_of_ours(tmp_path):
    route = tw.route(MAZE, "start", "goal")
    for name in ("a.json", "a.npz"):
        tw.save(MAZE, tmp_path / name, route)
    document = read_strict_json(tmp_path / "a.json")
    assert np.array_equal(document["passable"], ~IS_WALL)
    assert (document["markers"]["goal"], document["routes"][0]["cells"]) == (
        [[1, 3]],
        route.array.tolist(),
    )
    with np.load(tmp_path / "a.npz") as arrays:
        assert np.array_equal(arrays["mask:wall"], MAZE.masks("wall"))
        assert np.array_equal(arrays["route"], route.array)
        assert tw.route(arrays["passable"], (0, 0), (1, 3)).cost == route.cost
        assert json.loads(arrays["board"].item())["grid"]["cols"] == 4


def npz(**arrays):
    content = io.BytesIO()
    np.savez(content, **arrays)
    return content.getvalue()


def test_a_lone_array_is_read_as_costs(load):
    costs = np.asfortranarray([[1, 0, 3], [1, 1, 1]])
    assert load("a.npz", npz(costs=costs), layout="odd-r") == tw.Board.from_costs(costs, "odd-r")


def png(pixels, mode=None, **options):
    content, image = io.BytesIO(), Image.fromarray(np.asarray(pixels))
    (image.convert(mode) if mode else image).save(content, "PNG", **options)
    return content.getvalue()


GRAY = np.where(IS_WALL, 0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    "content",
    [
        *(png(GRAY, mode) for mode in ("1", "L", "P", "RGB", "LA")),
        png(GRAY.astype(np.uint16) * 257),
        png(np.stack([0 * GRAY] * 3 + [255 - GRAY], axis=-1)),
        png(np.where(IS_WALL, 30, 225).astype(np.uint8)),
    ],
    ids=lambda _: "",
)
def test_black_pixels_are_walls(load, content):
    assert np.array_equal(load("a.png", content).masks("wall"), MAZE.masks("wall"))


def test_a_palette_is_asked_about_and_then_read(load):
    colors = np.array([(255, 255, 255), (0, 0, 0), (0, 128, 0), (255, 0, 0)], np.uint8)
    image, file = Image.fromarray(np.array([[3, 1, 0], [2, 2, 0]], np.uint8)), io.BytesIO()
    image.putpalette(colors.tobytes())
    image.save(file, "PNG")
    content = file.getvalue()
    with pytest.raises(tw.InputError, match=r"fill #008000 \(2 cells.*#FF0000"):
        load("a.png", content)
    board = load("a.png", content, legend="#008000=forest,#FF0000=start")
    assert (board.cell("start"), list(board.layers())) == ((0, 0), ["forest", "wall"])


BARE = {"format": "tilewright-map", "version": 1, "grid": {"rows": 1, "cols": 2}, "masks": {}}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", "[[1, 0]]", "from_costs"),
        ("a.json", '{"a": 1}', "no map of Tilewright, Tiled, LDtk or Universal VTT"),
        ("a.json", '{"a": ', "JSON is damaged"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", json.dumps(BARE | {"version": 4}), "Upgrade Tilewright"),
        ("a.json", json.dumps(BARE | {"masks": {"wall": [[1]]}}), r"shape \(1, 2\)"),
        (
            "a.json",
            json.dumps(BARE | {"attributes": {"a": {"type": "integer", "values": [[1.5, 1]]}}}),
            "1.5 is no integer",
        ),
        ("a.npz", npz(a=[[1]], b=[[1]]), r"\['a', 'b'\]"),
        ("a.npz", npz(a=np.array([[{}]])), "2-D, of numbers"),
        ("a.npz", b"PK", ".npz file is damaged"),
        ("a.png", png(GRAY)[:40], "picture is damaged"),
        (
            "a.png",
            png(np.random.default_rng(1).integers(0, 255, (30, 30, 3), np.uint8)),
            "run into each other",
        ),
        ("a.png", png(np.zeros((8200, 8200), bool)), "over 67,108,864 pixels"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_file_that_is_no_map_is_refused_with_the_reason(load, name, content, message):
    with pytest.raises(tw.InputError, match=message):
        load(name, content)


def test_a_png_is_the_same_picture_without_isal(tmp_path, monkeypatch):
    tw.save(MAZE, tmp_path / "isal.png", style="plain")
    monkeypatch.setitem(sys.modules, "isal", None)
    fallback = runpy.run_path(compression.__file__)["zlib"]
    assert fallback is zlib
    monkeypatch.setattr("tilewright.export.png.zlib", fallback)
    tw.save(MAZE, tmp_path / "zlib.png", style="plain")
    with Image.open(tmp_path / "isal.png") as first, Image.open(tmp_path / "zlib.png") as second:
        assert first.tobytes() == second.tobytes()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32-be", "cp1251"])
def test_json_is_unicode_and_never_garbled(tmp_path, load, encoding):
    tw.save(MAZE, tmp_path / "a.json")
    document = json.loads((tmp_path / "a.json").read_bytes()) | {"markers": {"Склеп": [[0, 0]]}}
    content = json.dumps(document, ensure_ascii=False).encode(encoding)
    if encoding == "cp1251":
        with pytest.raises(tw.InputError, match="JSON is UTF-8"):
            load("b.json", content)
    else:
        assert list(load("b.json", content).markers) == ["Склеп"]
