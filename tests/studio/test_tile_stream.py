"""The pixels that a tab is sent, as its map is edited and its view moves."""

import pytest

import tilewright as tw
from tilewright.scene import Scene
from tilewright.studio.messages import View
from tilewright.studio.tiles import TileStream


def stream_of(board, **options):
    stream = TileStream(board.grid)
    stream.show(Scene(board), **options)
    return stream


def test_a_level_says_whether_it_shows_a_files_own_art(tmp_path):
    tw.save(tw.Board(tw.Grid(2, 3)), tmp_path / "own.dd2vtt", scale=0.3)
    board = tw.load(tmp_path / "own.dd2vtt")
    for style, is_source_art in (("tiles", True), ("plain", False)):
        level = stream_of(board).next_frame(View(box=(0, 0, 96, 64), zoom=1, style=style))
        assert (level.header["type"], level.header["isSourceArt"]) == ("level", is_source_art)


@pytest.mark.parametrize("frames_before", [1, 2, 3])
@pytest.mark.parametrize("box", [(0, 0, 1500, 900), (600, 100, 700, 200), (-90, -90, -50, -50)])
def test_a_tab_learns_that_its_view_is_covered_whenever_the_view_moves(frames_before, box):
    """The new view may need more tiles, only those that have come, or none."""
    stream = stream_of(tw.Board(tw.Grid(31, 41)))
    before, after = (View(box=each, zoom=1, style="plain") for each in [(0, 0, 1300, 1040), box])
    frames = [stream.next_frame(before) for _ in range(frames_before)]
    frames += iter(lambda: stream.next_frame(after), None)
    kinds = [frame.header["type"] for frame in frames]
    assert kinds == ["level", *["pixels"] * (len(kinds) - 2), "covered"]
