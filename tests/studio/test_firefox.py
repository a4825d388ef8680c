"""One short piece of work in Firefox."""

import pytest

import tilewright as tw
from tests.conftest import program
from tests.support.firefox import CONTROL, ENTER, firefox

ON_SCREEN = """(async () => {
  const [{ camera }, { scene }, { centerOf }] = await Promise.all(
    ["camera", "stage", "shapes"].map((name) => import(`./${name}.js`)));
  const { left, top } = document.getElementById("map").getBoundingClientRect();
  const [[x, y], [fromX, fromY]] = [centerOf(scene.board, %d, %d), camera.box];
  return [left + (x - fromX) * camera.zoom, top + (y - fromY) * camera.zoom];
})()"""
IS_FLOOR = """(() => {
  const map = document.getElementById("map");
  const [x, y] = [%d, %d - map.getBoundingClientRect().top];
  const [, , blue] = map.getContext("2d").getImageData(x, y, 1, 1).data;
  return map.ariaBusy === "false" && blue > 210;
})()"""


@pytest.mark.long
def test_a_dungeon_is_made_saved_and_reopened_in_firefox(launch, folder, tmp_path):
    with firefox(program("firefox-esr", "firefox"), tmp_path / "profile") as tab:

        def at(row, col):
            return tab.evaluate(ON_SCREEN % (row, col))

        tab.visit((server := launch()).address)
        tab.sees("#map-words", "9 rows")
        tab.click("#new")
        tab.click("#new-map .main")
        tab.sees("#tool-hint", "Drag out a room")
        tab.drag(at(4, 4), at(6, 8), at(9, 12))
        tab.sees("#selected-heading", "Room 1")
        tab.click("#selected-thing [name=name]")
        tab.type("Hall")
        tab.drag(at(14, 20), at(20, 28))
        tab.sees("#problem-count", "1 problem")
        tab.press("c")
        tab.drag(at(6, 8), at(16, 24))
        tab.wait_for("document.getElementById('problems').hidden")
        tab.press(CONTROL, "s")
        tab.type("fox" + ENTER)
        tab.sees("#notices", "Saved fox.twmap")
        assert tab.errors == []
        server.stop()
        tab.visit(launch("fox.twmap").address)
        tab.sees("#map-words", "30 rows")
        tab.wait_for(IS_FLOOR % tuple(at(18, 26)))
        assert not tab.evaluate(IS_FLOOR % tuple(at(25, 5)))
    board = tw.load(folder / "fox.twmap")
    assert ([room.name for room in board.rooms], tw.check(board)) == (["Hall", ""], [])
