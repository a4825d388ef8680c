"""JPEG and WebP output holds the same picture as a PNG."""

import numpy as np
import pytest
from PIL import Image, JpegImagePlugin

import tilewright as tw
from tilewright.api.saving import save_levels
from tilewright.export import raster
from tilewright.scene import Scene

FORMATS = {"jpg": "JPEG", "jpeg": "JPEG", "webp": "WEBP"}
each_format = pytest.mark.parametrize("extension", ["jpg", "webp"])


@pytest.fixture(scope="module")
def board():
    board = tw.Board(tw.Grid(4, 7))
    with board.edit() as edit:
        edit.paint("wall", [(0, 3), (2, 3), (3, 3)])
        edit.paint("secret_door", (1, 3))
        edit.mark("start", (1, 0))
    return board


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"), int)


def assert_looks_like_the_png(path):
    ours, exact = pixels(path), pixels(path.with_suffix(".png"))
    assert ours.shape == exact.shape
    assert np.abs(ours - exact).mean() < 2


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize(
    "options", [{}, {"window": (10, 20, 90, 70)}, {"vtt": "roll20"}, {"for_players": True}]
)
def test_it_takes_the_options_of_a_png(board, tmp_path, extension, options):
    path = tmp_path / f"map.{extension}"
    for each in (path, path.with_suffix(".png")):
        tw.save(board, each, **options)
    assert_looks_like_the_png(path)
    with Image.open(path) as image:
        assert image.format == FORMATS[extension]
        assert not image.info.keys() & {"exif", "xmp", "icc_profile", "comment"}


@each_format
def test_levels_share_one_picture(board, tmp_path, extension):
    paths = [tmp_path / f"map.{extension}", tmp_path / "map.png"]
    assert save_levels([Scene(board)] * 2, paths, {"frame": False}) == paths
    assert_looks_like_the_png(paths[0])
    assert len(pixels(paths[0])) == 2 * tw.lay_out(board, frame=False).size[1]


def test_color_keeps_its_resolution(board, tmp_path):
    for name in ("map.jpg", "map.webp", "map.png"):
        tw.save(board, tmp_path / name)
    with Image.open(tmp_path / "map.jpg") as image:
        assert JpegImagePlugin.get_sampling(image) == 0
    assert (pixels(tmp_path / "map.webp") == pixels(tmp_path / "map.png")).all()


@pytest.mark.long
def test_a_painted_webp_is_small(tmp_path):
    world, paths = tw.generate("world", seed=10), [tmp_path / "map.webp", tmp_path / "map.png"]
    for path in paths:
        tw.save(world, path)
    assert_looks_like_the_png(paths[0])
    assert paths[0].stat().st_size < paths[1].stat().st_size / 3


@pytest.mark.parametrize(("extension", "limit"), [("jpg", "65,500"), ("webp", "16,383")])
def test_too_long_a_side_is_refused_before_drawing(tmp_path, monkeypatch, extension, limit):
    monkeypatch.delattr(raster, "render_strips")
    with pytest.raises(tw.InputError, match=f"at most {limit}. Use a smaller scale.* write a PNG"):
        tw.save(tw.Board(tw.Grid(1, 50)), tmp_path / f"map.{extension}", scale=40, frame=False)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("extension", FORMATS)
def test_a_picture_that_was_read_is_not_overwritten(tmp_path, extension):
    path, is_floor = tmp_path / f"maze.{extension}", np.ones((32, 48), bool)
    is_floor[8:16] = False
    Image.fromarray(is_floor).convert("RGB").save(path, quality=95)
    before, board = path.read_bytes(), tw.load(path)
    assert ((board.masks("wall") == 0) == is_floor).all()
    with pytest.raises(tw.InputError, match="would destroy the original picture"):
        tw.save(board, path)
    assert path.read_bytes() == before
