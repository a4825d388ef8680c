import numpy as np
import pytest

import tilewright as tw

MAP = "type octile\nheight 2\nwidth 4\nmap\n.@TG\nSWO.\n"
SCENARIOS = "version 1\n0\told/my maps/a.map\t4\t2\t3\t1\t3\t0\t1\n\n"


@pytest.mark.parametrize("name", ["a.map", "a.txt"])
@pytest.mark.parametrize(
    "content",
    [
        MAP,
        MAP.replace("\n", "\r\n").rstrip(),
        MAP.encode("utf-8-sig"),
        MAP.encode("utf-16"),
        MAP + "\n",
    ],
)
def test_reading_a_map(load, name, content):
    board = load(name, content)
    assert (tw.Router(board).regions() > 0).tolist() == [[1, 0, 0, 1], [1, 0, 0, 1]]
    assert list(board.tile((1, 1)).terrain) == ["water"]
    assert not board.markers


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (MAP[:16], "ends before the map begins"),
        (MAP[:-5], "height 2, but the file has 1 row. It may be cut short"),
        (MAP[:-3], "Line 6 has 2 cells, but the header gives width 4"),
        (MAP + "....\n", "has 3 rows"),
        (MAP.replace("W", "é"), r"meaning of 'é' \(1 cell, first at B2\)"),
        (MAP.replace("height 2", "height two"), "Line 2 is 'height two'"),
        (MAP.replace("height 2", "height 99999999999"), "too large"),
    ],
)
def test_a_faulty_map_is_refused(load, content, message):
    with pytest.raises(tw.InputError, match=message):
        load("a.map", content)


def test_options_that_would_be_ignored_are_refused(load):
    with pytest.raises(tw.InputError, match="leave out range="):
        load("a.map", MAP, range="A1:B2")


def test_writing_keeps_what_is_passable(tmp_path, caplog):
    level = tw.generate("rogue", seed=3)
    tw.save(level, tmp_path / "level.map")
    assert np.array_equal(tw.load(tmp_path / "level.map").masks("wall"), level.masks("wall"))
    assert "the markers start, goal" in caplog.text
    assert "; the rooms" in caplog.text


@pytest.mark.parametrize("text", [SCENARIOS, SCENARIOS.replace("\t", " ").replace("n 1", "n 1.0")])
def test_scenarios_are_row_first(tmp_path, text):
    (tmp_path / "a.scen").write_text(text)
    assert tw.load_scenarios(tmp_path / "a.scen") == [((1, 3), (0, 3), 1, "a.map", 0)]


@pytest.mark.parametrize(
    ("text", "shape", "message"),
    [
        (MAP, (2, 4), "begins with 'version 1'"),
        (SCENARIOS[:-6], (2, 4), "Line 2 .* nine fields"),
        (SCENARIOS.replace("\t3\t1", "\t4\t1"), (2, 4), "x = 4, y = 1, which is off its map"),
        (SCENARIOS.replace("\t1\n", "\tnan\n"), (2, 4), "length nan"),
        (SCENARIOS, (4, 2), "for a map of 2 rows × 4 cols, but this one has 4 × 2"),
    ],
)
def test_faulty_scenarios_are_refused(tmp_path, text, shape, message):
    (tmp_path / "a.scen").write_text(text)
    with pytest.raises(tw.InputError, match=message):
        tw.load_scenarios(tmp_path / "a.scen", tw.Board(tw.Grid(*shape)))
