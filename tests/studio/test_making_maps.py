"""Whole pieces of work in a real browser. Each ends with a save, a restart and a reopening."""

import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import tilewright as tw

pytestmark = pytest.mark.long


@pytest.fixture
def reopen(launch, visit):
    def restart(server, name):
        server.stop()
        user = visit(launch(name))
        expect(user.page.locator("#name")).to_have_text(name)
        return user

    return restart


def cells_with(board, terrain):
    return [tuple(cell) for cell in np.argwhere(board.masks(terrain)).tolist()]


def test_a_dungeon_from_a_blank_page(launch, visit, reopen, folder):
    page = (user := visit(server := launch())).page
    user.new_map("Dungeon", rows=16, cols=26, title="The <b>Crypt</b>")
    user.use("room", (2, 2), (6, 7))
    user.sees("#selected-heading", "Room 1")
    user.fill_in("selected-thing", name="Hall <img src=x>", note="Smells of rain.")
    user.use("room", (2, 16), (6, 22))
    user.use("room", (10, 3), (13, 8))
    user.sees("#problem-count", "2 problems")
    page.click("#problem-count")
    page.get_by_role("button", name="Room 3 cannot be reached").click()
    middle = page.evaluate("import('./camera.js').then(({ camera }) => camera.middle)")
    assert middle == user.center((10, 3))
    page.click("#fit")
    user.use("corridor", (4, 5), (4, 18))
    user.use("corridor", (5, 5), (11, 5))
    expect(page.locator("#problems")).to_be_hidden()
    user.use("door", (4, 15), choice="door")
    user.use("lock", (4, 15))
    user.use("lock", (12, 7))
    user.use("furniture", (2, 19), choice="altar")
    user.use("marker", (3, 3))
    user.use("select", (12, 4))
    user.sees("#selected-heading", "Room 3")
    user.fill_in("selected-thing", secret=True)
    user.drag(*(np.add(user.center((13, col)), 16) for col in (8, 10)))  # by its corner
    user.use("select", (5, 20))
    user.sees("#selected-heading", "Room 2")
    user.use("select", (5, 20), (7, 21))
    page.click("#map-settings")
    user.fill_in("map-form", subtitle="Level one", rows=20, anchor="1,0")
    page.get_by_role("button", name="Apply").click()
    user.sees("#map-words", "20 rows")
    user.save("crypt")
    user = reopen(server, "crypt.twmap")
    user.points_at(user.center((8, 4)), "Hall <img src=x>")

    board = tw.load(folder / "crypt.twmap")
    assert (board.title, board.subtitle, board.cell_scale) == (
        "The <b>Crypt</b>",
        "Level one",
        "5 feet",
    )
    assert [room.outline.window for room in board.rooms] == [
        (6, 2, 11, 8),
        (8, 17, 13, 24),
        (14, 3, 18, 11),
    ]
    assert board.rooms[0].note == "Smells of rain."
    assert dict(board.markers) == {"key:1": ((16, 7),), "start": ((7, 3),), "lock:1": ((10, 16),)}
    assert np.argwhere(board.attribute("furniture") == "altar").tolist() == [
        [8, 19],
        [8, 20],
        [8, 21],
    ]
    assert tw.check(board) == []
    assert [list(tw.players_version(board).tile(cell).terrain) for cell in ((16, 7), (10, 20))] == [
        ["wall"],
        [],
    ]


def test_a_world_from_rough_blobs(launch, visit, reopen, folder):
    page = (user := visit(server := launch())).page
    user.new_map("World", rows=18, cols=26, title="The Marches")
    user.use("ellipse", (2, 2), (15, 23))
    user.use("line", (5, 8), (7, 16), choice="mountains")
    page.fill("#size", "1")
    user.use("brush", (10, 12), (14, 12), choice="side_river")
    page.click("#new-terrain")
    user.fill_in("terrain-form", name="Blood moor", like="marsh", color="#993344")
    page.get_by_role("button", name="Paint with it").click()
    expect(page.locator("#palette [value=Blood_moor]")).to_have_attribute("aria-pressed", "true")
    user.use("brush", (12, 17))
    user.use("town", (10, 5))
    user.sees("#selected-heading", "Town")
    user.fill_in("selected-thing", name="Oldbury", rank="2", note="Sells rope.")
    user.use("place", (11, 20), choice="tower")
    user.sees("#selected-heading", "Place")
    user.fill_in("selected-thing", name="Ash Tower", secret=True)
    page.click("[data-tool=country]")
    page.fill("#country", "Ur")
    user.use("country", (10, 5), (10, 7))
    user.save("marches")
    rough = tw.load(folder / "marches.twmap")

    page.click("[data-tool=brush]")
    page.click("#finish")
    user.fill_in("finishing", seed=4, countries=2)
    page.get_by_role("button", name="Finish", exact=True).click()
    user.sees("#name", "Not saved: marches.twmap")
    page.keyboard.press("Control+z")
    expect(page.locator("#name")).to_have_text("marches.twmap")
    page.keyboard.press("Control+y")
    user.sees("#name", "Not saved")
    user.save()
    finished = tw.load(folder / "marches.twmap")
    assert finished == tw.generate("world", seed=4, countries=2, sketch=rough)
    user.use("select", (3, 6), (9, 18))
    page.get_by_role("button", name="Roll again").click()
    user.sees("#name", "Not saved")
    user.save()
    user = reopen(server, "marches.twmap")
    user.points_at(user.center((10, 5)), "Oldbury")

    board = tw.load(folder / "marches.twmap")
    assert board != finished
    assert (board.title, board.tile("Oldbury").attributes["country"]) == ("The Marches", "Ur")
    assert [(each.name, each.icon, each.note, each.secret) for each in board.places] == [
        ("Oldbury", None, "Sells rope.", False),
        ("Ash Tower", "tower", "", True),
    ]
    assert (cells_with(board, "Blood_moor"), rough.masks("side_river").any()) == ([(12, 17)], True)
    assert tw.check(board) == []


def test_a_tiled_map_is_painted_in_its_own_tiles_and_written_back(
    launch, visit, reopen, folder, corpus
):
    (desert,) = corpus.glob("tiled/**/desert.tmx")
    for name in ("desert.tmx", "desert.tsx", "tmw_desert_spacing.png"):
        shutil.copy(desert.parent / name, folder)
    before = tw.load(desert).attribute("layer:Ground")
    page = (user := visit(server := launch("desert.tmx"))).page
    page.get_by_role("tab", name="Paint").click()
    page.get_by_role("button", name="Cobblestone").click()
    user.use("rectangle", (30, 4), (33, 8))
    page.locator(".sheet img").click(position={"x": 6.5 * 30, "y": 3.5 * 30})  # a cactus
    user.use("brush", (37, 2))
    user.use("pick", (31, 6))
    expect(page.locator("[data-tool=brush]")).to_have_attribute("aria-pressed", "true")
    user.use("brush", (37, 4))
    user.save()
    page.click("#map-settings")
    user.fill_in("map-form", cols=43)
    page.get_by_role("button", name="Apply").click()
    user.sees("#map-words", "43 cols")
    user.save()
    painted = user.picture()
    user = reopen(server, "desert.tmx")
    assert np.array_equal(user.picture(), painted)

    after = tw.load(folder / "desert.tmx").attribute("layer:Ground")
    rows, cols = np.nonzero(after[:36, :40] != before[:36])
    assert (rows.min(), rows.max(), cols.min(), cols.max()) == (29, 34, 3, 9)  # with a border
    assert (after[37, 2], after[37, 4], after[31, 6], after[0, 42]) == (31, 34, 34, 0)
    assert sorted(path.name for path in folder.glob("[!.]*")) == [
        "desert.tmx",
        "desert.tsx",
        "field.twmap",
        "tmw_desert_spacing.png",
    ]


@pytest.mark.parametrize("order", ["map first", "map last"])
def test_a_map_opens_with_tilesets_from_another_folder_in_any_order(
    launch, visit, tmp_path, corpus, order
):
    (desert,) = corpus.glob("tiled/**/desert.tmx")
    text = desert.read_text().replace('"desert.tsx"', '"../art/desert.tsx"')
    (tmp_path / "dunes.tmx").write_text(text)
    files = [
        tmp_path / "dunes.tmx",
        desert.parent / "desert.tsx",
        desert.parent / "tmw_desert_spacing.png",
    ]
    page = (user := visit(launch())).page
    for path in files if order == "map first" else [*files[1:], files[0]]:
        page.evaluate("document.getElementById('notices').replaceChildren()")
        page.set_input_files("#picker", path)
        expect(page.locator(".notice, #question-dialog[open]").first).to_be_visible()
    user.sees("#name", "dunes.tmx")
    expect(page.locator(".sheet")).to_have_count(1)


def test_a_tileset_is_chosen_and_stays_with_the_map(launch, visit, reopen, folder):
    for name in ("tiles.toml", "tiles.png"):
        shutil.copy(f"examples/{name}", folder)
    page = (user := visit(server := launch())).page
    page.click("#map-settings")
    user.fill_in("map-form", tileset="tiles.toml")
    page.get_by_role("button", name="Apply").click()
    page.get_by_role("tab", name="Paint").click()
    user.sees("#palette h2 >> nth=0", "In your tiles")
    user.use("rectangle", (1, 4), (3, 8), choice="wall")
    user.save()
    user = reopen(server, "field.twmap")
    user.page.click("#export")
    user.page.fill("#save-name", "tiled")
    user.page.click("#save-now")
    user.sees("#notices", "Saved tiled.png")
    expected = tw.render(tw.load(folder / "field.twmap"), tileset="examples/tiles.toml")
    assert Image.open(folder / "tiled.png").convert("RGB") == expected


def test_an_evening_at_the_table(launch, visit, reopen, folder):
    crypt = tw.generate("crypt", seed=1, rows=20, cols=28)
    tw.save(crypt, folder / "crypt.twmap")
    page = (user := visit(server := launch("crypt.twmap"))).page
    page.get_by_role("tab", name="Table").click()
    page.get_by_role("button", name="Cover everything").click()
    with page.expect_popup() as opened:
        page.get_by_role("button", name="Open it in a window").click()
    players = opened.value
    expect(players.locator("#map")).to_have_attribute("aria-busy", "false")
    expect(players.locator("aside")).to_be_hidden()
    covered = players.locator("#map").screenshot()
    user.use("party", crypt.cell("start"))
    user.use("reveal", crypt.cell("goal"))
    user.save()
    expect(players.locator("#map")).to_have_attribute("aria-busy", "false")
    assert players.locator("#map").screenshot() != covered
    page.keyboard.press("Control+o")
    page.get_by_role("button", name="field.twmap").click()
    expect(players.locator("#held")).to_be_visible()
    page.get_by_role("button", name="Show this map in their window").click()
    expect(players.locator("#held")).to_be_hidden()
    players.close()

    page = (user := reopen(server, "crypt.twmap")).page
    board = tw.load(folder / "crypt.twmap")
    revealed = board.attribute("revealed")
    assert (revealed[board.cell("start")], revealed[board.cell("goal")], revealed.all()) == (
        True,
        True,
        False,
    )
    page.keyboard.press("Shift+P")
    page.click("#export")
    expect(page.locator("#for-players")).to_be_checked()
    user.fill_in("saving", frame="off")
    user.sees("#preview-words", "896 × 640 pixels")
    page.click("#save-now")
    user.sees("#notices", "Saved crypt-players.png")
    exported = np.asarray(Image.open(folder / "crypt-players.png").convert("RGB"))
    # At one screen pixel to each of the map's, the page shows that very picture.
    page.evaluate("import('./camera.js').then(({ camera }) => camera.glideTo([448, 320], 1))")
    shown = user.picture()
    top, left = (np.subtract(shown.shape[:2], exported.shape[:2]) + 1) // 2
    assert np.array_equal(shown[top : top + 640, left : left + 896], exported)


def test_a_map_is_made_with_the_keyboard_alone(launch, visit, reopen, folder):
    page = (user := visit(server := launch())).page
    keys = page.keyboard

    def press(*names):
        for name in names:
            keys.press(name)

    def drag(*arrows):
        keys.down("Shift")
        press(*(f"Arrow{arrow}" for arrow in arrows))
        keys.up("Shift")

    press("Shift+N", *["Tab"] * 4)
    keys.type("21")
    press("Tab")
    keys.type("11\n")
    user.sees("#map-words", "11 rows × 21 cols")
    expect(page.locator("[data-tool=room]")).to_have_attribute("aria-pressed", "true")
    drag("Left", "Left", "Left", "Up", "Up")
    user.sees("#selected-heading", "Room 1")
    press("F2")
    keys.type("Porch\n")
    expect(page.locator("#map")).to_be_focused()
    press("v", "Control+c", "Control+ArrowRight")
    user.sees("#at-cell", "row 3, col 17")
    press("Control+v")
    user.sees("#selected-heading", "Room 2")
    press("c")
    drag(*["Left"] * 7)
    press("d", "ArrowRight", "Enter", "m", "ArrowLeft", "Enter")
    user.save("keys")
    reopen(server, "keys.twmap")
    board = tw.load(folder / "keys.twmap")
    assert [(room.name, room.outline.window) for room in board.rooms] == [
        ("Porch", (3, 7, 6, 11)),
        ("Porch", (2, 16, 5, 20)),
    ]
    assert (cells_with(board, "door"), board.cell("start"), tw.check(board)) == (
        [(3, 11)],
        (3, 10),
        [],
    )
