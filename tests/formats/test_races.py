"""Searches side by side: as text, as pictures, as an animation, and as a page."""

import json
import logging

import numpy as np
import pytest
from PIL import Image, ImageSequence

import tilewright as tw
from tests.support.maps import FOUR_WAY, board_from, costs_from
from tilewright.drawing.picture import box_in_picture
from tilewright.routing.search import FRONTIER, UNSEEN, VISITED
from tilewright.scene import palette

NAMES = ("bfs", "dijkstra", "astar", "greedy")
MARSH = "......./..99#../..99.../......."
ENDS = (2, 0), (1, 6)
COLORS = {
    UNSEEN: palette.FLOOR,
    FRONTIER: palette.mix(palette.FLOOR, palette.FRONTIER_COLOR, palette.FRONTIER_OPACITY),
    VISITED: palette.mix(palette.FLOOR, palette.VISITED_COLOR, palette.VISITED_OPACITY),
}


def raced(layout="square", names=NAMES, movement=FOUR_WAY):
    board = tw.Board.from_costs(costs_from(MARSH), layout)
    return board, [tw.trace(board, *ENDS, name, movement) for name in names]


def floor_cells():
    return [cell for cell in map(tuple, np.argwhere(costs_from(MARSH) == 1)) if cell not in ENDS]


def test_text_has_a_map_for_each_search():
    board = board_from("S..G/....")
    searches = [tw.trace(board, "start", "goal", name, FOUR_WAY) for name in ("bfs", "astar")]
    assert tw.render_text(board, *searches).splitlines() == [
        "Breadth-first   A*",
        "S * * G         S * * G",
        "o o x .         x x x .",
        "(o visited, x frontier, * route)",
    ]
    assert tw.render_text(board, *searches, width=20).splitlines()[4] == "A*"


@pytest.mark.parametrize(("layout", "style"), [("square", "ink"), ("odd-r", "plain")])
def test_a_picture_has_each_searchs_own_picture_as_a_panel(layout, style):
    board, searches = raced(layout, NAMES[1:3])
    both = np.asarray(tw.render(board, *searches, style=style, frame=False))
    first, second = (np.asarray(tw.render(board, s, style=style, frame=False)) for s in searches)
    height, width, _ = first.shape
    assert np.array_equal(both[:height, :width], first)
    assert np.array_equal(both[-height:, -width:], second)
    assert not np.array_equal(first, second)


def test_enlarging_small_maps_does_not_enlarge_the_text():
    board = tw.Board(tw.Grid(1, 2))
    search = tw.trace(board, (0, 0), (0, 1))
    usual, enlarged = (tw.lay_out(board, search, scale=scale).size[0] for scale in (1, 5))
    assert usual == enlarged


def test_small_cells_keep_the_walls_between_them():
    bare, fenced = tw.Board(tw.Grid(4, 4)), tw.Board(tw.Grid(4, 4))
    with fenced.edit() as edit:
        edit.set_mask("fence", (1, 1), "E")
    plain, walled = (
        np.asarray(tw.render(each, scale=0.15, frame=False)) for each in (bare, fenced)
    )
    assert (walled.astype(int) - plain).min() < -50


@pytest.mark.parametrize("layout", ["square", "even-q"])
def test_each_frame_of_the_gif_shows_its_tick(tmp_path, layout):
    board, searches = raced(layout, NAMES[1:3])
    tw.save(board, tmp_path / "race.gif", *searches, frame=False)
    panel = tw.lay_out(board, searches[0], frame=False)
    with Image.open(tmp_path / "race.gif") as gif:
        frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]
    assert len(frames) == 1 + max(len(search.visited) for search in searches)
    both = tw.lay_out(board, *searches, frame=False)
    corners = (0, 0), np.subtract(both.size, panel.size)
    for search, corner in zip(searches, corners, strict=True):
        for tick, frame in enumerate(frames[: len(search.visited)]):
            states = search._states(tick)
            assert np.count_nonzero(states == VISITED) == tick
            for cell in floor_cells():
                x, y = np.add(panel.center(cell), corner)
                shown = np.array(frame.getpixel((x, y - 0.27 * panel.cell_size)))
                assert np.abs(shown - COLORS[states[cell]]).max() < 14, (tick, cell)


def test_only_the_last_frame_of_the_gif_has_the_verdict(tmp_path):
    board = board_from("S.G")
    searches = [tw.trace(board, "start", "goal", name) for name in NAMES[:2]]
    tw.save(board, tmp_path / "race.gif", *searches)
    whole = tw.lay_out(board, *searches)
    box = box_in_picture(whole, whole._frame.verdict)
    with Image.open(tmp_path / "race.gif") as gif:
        parts = [frame.convert("L").crop(box) for frame in ImageSequence.Iterator(gif)]
    assert [np.ptp(part) > 0 for part in parts] == [False, False, False, True]


def test_a_long_race_has_a_bounded_number_of_frames(tmp_path):
    board = tw.Board(tw.Grid(2, 300))
    searches = [tw.trace(board, (0, 0), (0, 299), name) for name in NAMES]
    tw.save(board, tmp_path / "race.gif", *searches, scale=0.2, frame=False)
    with Image.open(tmp_path / "race.gif") as gif:
        assert 100 <= gif.n_frames <= 150


@pytest.mark.parametrize("name", ["a.gif", "a.html"])
def test_a_race_on_too_large_a_map_is_refused(tmp_path, name):
    board = tw.Board(tw.Grid(317, 316))
    with pytest.raises(tw.InputError, match=r"up to 100,000 cells.* write a PNG"):
        tw.save(board, tmp_path / name, tw.trace(board, (0, 0), (0, 1)))


def test_data_keeps_the_routes_and_says_what_it_leaves_out(tmp_path, caplog):
    board, searches = raced(names=NAMES[:2])
    with caplog.at_level(logging.WARNING, "tilewright"):
        tw.save(board, tmp_path / "race.json", *searches)
    routes = json.loads((tmp_path / "race.json").read_text())["routes"]
    assert [route["cost"] for route in routes] == [search.route.cost for search in searches]
    assert "leaves out the visited cells" in caplog.text


def test_only_searches_of_one_trip_make_a_race(tmp_path):
    board, (bfs, astar) = raced(names=("bfs", "astar"))
    for what, other in {
        "start": tw.trace(board, (0, 0), ENDS[1], "astar", FOUR_WAY),
        "goal": tw.trace(board, ENDS[0], (0, 0), "astar", FOUR_WAY),
        "movement": tw.trace(board, *ENDS, "astar"),
        "map": tw.trace(np.ones(board.shape), *ENDS, "bfs", FOUR_WAY),
    }.items():
        with pytest.raises(tw.InputError, match=f"differ in their {what}"):
            tw.render(board, bfs, other)
    walled = tw.Board.from_costs([[1, 1, 1], [1, 0, 1], [1, 1, 1]])
    around, across = (
        tw.trace(source, (1, 0), (1, 2), name)
        for source, name in ((walled, "dijkstra"), (np.ones((3, 3)), "astar"))
    )
    with pytest.raises(tw.InputError, match="differ in their map"):
        tw.render(walled, around, across)
    with pytest.raises(tw.InputError, match="would hide a wave"):
        tw.render(board, bfs, tw.wave(board, *ENDS))
    with pytest.raises(tw.InputError, match="is for one map"):
        tw.save(board, tmp_path / "a.png", bfs, astar, vtt="foundry")


@pytest.mark.parametrize(
    ("secret", "movement"),
    [
        ("in the way", "standard"),  # the search passes the secret door
        ("a dead end", "walker"),  # it enters the passage that leads only to that door
        ("a cheap cell", "walker"),  # one far behind the door lowers every estimate
    ],
)
def test_a_search_that_a_secret_has_changed_is_not_for_players(tmp_path, secret, movement):
    board = board_from("#######/S....G#/#.#####/#.#####/#....##/#######")
    with board.edit() as edit:
        edit.paint("secret_door", (3, 1) if secret == "a dead end" else (2, 1))
        if secret == "a dead end":
            edit.paint("corridor", (2, 1))
        if secret == "a cheap cell":
            edit.set_attribute("entry_cost", (4, 4), 0.5)
    search = tw.trace(board, "start", "goal", "bfs", movement)
    with pytest.raises(tw.InputError, match="would give away a secret"):
        tw.save(board, tmp_path / "race.html", search, for_players=True)
    public = tw.trace(tw.players_version(board), "start", "goal", "bfs", movement)
    tw.save(board, tmp_path / "race.html", public, for_players=True)
    assert "secret" not in (tmp_path / "race.html").read_text("utf-8")


def test_the_cheapest_cost_gives_players_no_secret_away():
    board = board_from("#######/S....G#/.####.#/......#/#######")
    with board.edit() as edit:
        edit.set_attribute("entry_cost", (1, 3), 50)
        edit.paint("secret_door", (3, 3))
    search = tw.trace(board, "start", "goal", "greedy")  # it never comes near the door
    with pytest.raises(tw.InputError, match="would give away a secret"):
        tw.render(board, search, for_players=True, public="entry_cost")


# The page


def point_of(page, cell, panel=0):
    """On the screen."""
    box = page.locator(".view canvas").nth(panel).bounding_box()
    x, y = page.evaluate("([row, col]) => camera.toScreen(center(row * cols + col))", cell)
    return box["x"] + x, box["y"] + y


def test_the_page_tells_a_cells_numbers_at_the_current_tick(open_lesson):
    board, searches = raced()
    page = open_lesson(board, *searches)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    page.mouse.move(*point_of(page, [2, 2], panel=3))
    assert page.texts(".counts")[0] == "2 visited, 4 in frontier"
    assert page.texts(".readout") == ["C3: not reached, estimate 5 (ground cost 9)"] * 4
    for key in ("End", "Shift+ArrowLeft"):
        page.keyboard.press(key)
    assert page.texts(".readout")[:3] == [
        "B3: step 1, cost so far 1, estimate 6 (ground cost 1)",
        "B3: cost so far 1, estimate 6 (ground cost 1)",
        "B3: cost so far 1 + estimate 6 = 7 (ground cost 1)",
    ]
    assert page.texts(".counts")[2].endswith(f"cost {searches[2].route.cost:g}")
    assert "Dijkstra and A* found a cheapest route" in page.inner_text("#verdict")


REPLAY = """ticks => ticks.map(tick => lesson.searches.map((search, index) => {
    const replay = (globalThis.replays ??= [])[index] ??= new Replay(search, lesson.estimates);
    replay.seek(tick);
    const states = camera.cells.map(cell => replay.isReached(cell) + replay.isVisited(cell));
    return [states, search.visited.slice(0, tick).map(cell => replay.priority(cell))];
}))"""


@pytest.mark.long
def test_the_page_replays_each_search_in_any_order(open_lesson):
    board, searches = raced(movement="standard")  # diagonals make some ways cheaper later
    ticks = np.random.default_rng(0).permutation(30).tolist()
    for tick, shown in zip(
        ticks, open_lesson(board, *searches).evaluate(REPLAY, ticks), strict=True
    ):
        for search, (states, priorities) in zip(searches, shown, strict=True):
            assert states == search._states(tick).ravel().tolist()
            assert priorities == pytest.approx(search._history.priorities[:tick])


@pytest.mark.long
@pytest.mark.parametrize("layout", ["square", "odd-r", "even-r", "odd-q", "even-q"])
@pytest.mark.parametrize("side", [8, 90])
def test_the_page_colors_the_right_cells(open_lesson, layout, side):
    board = tw.Board(tw.Grid(side, side + 2, layout))
    search = tw.trace(board, (side // 2, side // 2), (0, 0), "bfs")
    page, tick = open_lesson(board, search), side * side // 3
    page.fill("#slider", str(tick))
    states = search._states(tick).ravel()
    pinned = [0, search._history.visited[0], search._history.visited[tick - 1]]
    distances = [
        [board.grid.distance(divmod(cell, side + 2), divmod(int(pin), side + 2)) for pin in pinned]
        for cell in range(len(states))
    ]
    is_clear = np.min(distances, axis=1) > (0 if side == 8 else 2)
    colors = COLORS if side == 8 else COLORS | {FRONTIER: palette.FRONTIER_COLOR}
    cells = np.flatnonzero(is_clear)
    shown = page.colors(cells.tolist(), offset=(0, -0.26 if side == 8 else 0))
    assert np.abs(shown - [colors[state] for state in states[cells]]).max() < 30


@pytest.mark.long
def test_panels_zoom_and_pan_together(open_lesson):
    board, searches = raced()
    page = open_lesson(board, *searches)
    fitted, before = page.evaluate("camera.zoom"), point_of(page, [1, 3], panel=2)
    page.mouse.move(*before)
    page.mouse.wheel(0, -500)
    page.settle()
    assert page.evaluate("camera.zoom") > 2 * fitted
    assert point_of(page, [1, 3], panel=2) == pytest.approx(before, abs=3)
    x, y = point_of(page, [1, 3])
    page.mouse.down()
    page.mouse.move(before[0] - 40, before[1] - 20)
    page.mouse.up()
    assert point_of(page, [1, 3]) == pytest.approx((x - 40, y - 20), abs=1)
    page.click("#fit")
    assert page.evaluate("camera.zoom") == fitted


@pytest.mark.long
def test_a_phone_taps_and_pinches(open_lesson):
    board, searches = raced()
    page = open_lesson(board, *searches, phone=True)
    x, y = point_of(page, [2, 3])
    page.touchscreen.tap(x, y)
    assert page.texts(".readout")[0].startswith("D3: not reached")
    fitted, touch = page.evaluate("camera.zoom"), page.context.new_cdp_session(page.tab)
    for kind, gap in (("touchStart", 15), ("touchMove", 30), ("touchMove", 45), ("touchEnd", 0)):
        fingers = [{"x": x + way * gap, "y": y, "id": way + 1} for way in (-1, 1) if gap]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    page.settle()
    assert page.evaluate("camera.zoom") == pytest.approx(3 * fitted, rel=0.05)


@pytest.mark.long
def test_names_stay_text_in_the_page(open_lesson):
    name = "</script><b>$x"
    board = board_from("a.G", a=name)
    page = open_lesson(board, tw.trace(board, name, "goal"))
    assert name in page.inner_text("h1")
    assert page.locator("b").count() == 0


@pytest.mark.long
def test_the_page_keeps_the_verdict_until_the_end_or_until_asked(open_lesson):
    board, searches = raced()
    page = open_lesson(board, *searches)
    below = page.locator("#method").bounding_box()
    for key, is_shown in [("0", 0), ("End", 1), ("Home", 0), ("r", 1), ("r", 0)]:
        page.keyboard.press(key)
        assert ("cheapest route" in page.inner_text("#verdict")) == is_shown
        assert ("cheapest route" in page.texts("[role=status]")[0]) == is_shown
        assert page.locator("#method").bounding_box() == below


@pytest.mark.long
def test_a_phone_shows_wide_maps_large_with_rulers_and_controls(open_lesson):
    board = tw.Board(tw.Grid(11, 19))
    page = open_lesson(board, *(tw.trace(board, (0, 0), (9, 9), n) for n in NAMES), phone=True)
    assert page.evaluate("camera.cellPixels * cols") > 200
    assert page.evaluate("camera.rulers") > 0
    assert page.evaluate("document.querySelector('nav').getBoundingClientRect().bottom") <= 844
