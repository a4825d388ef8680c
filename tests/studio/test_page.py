"""The page, in a real browser."""

import io
import shlex
import signal
import subprocess
import sys
from contextlib import closing

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

import tilewright as tw
from tests.support import screenshots
from tilewright.grid import LAYOUTS
from tilewright.studio.tiles import base_shape

at = base_shape(tw.Grid(9, 13)).geometry.center


def color_at(user, point):
    x, y = user.on_screen(point)
    shot = user.page.screenshot(clip={"x": x - 2, "y": y - 2, "width": 4, "height": 4})
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB")).mean(axis=(0, 1))


@pytest.mark.long
def test_generate_gives_the_map_of_its_command_and_its_python(launch, visit, folder):
    page = (user := visit(launch())).page
    page.select_option("#generator", "scatter")
    page.select_option("[name=terrain]", "water")
    page.fill("[name=probability]", "0.3")
    page.keyboard.press("Tab")
    expect(page.locator("#seeds img")).to_have_count(6)
    page.get_by_label("Seed 4").click()
    user.sees("#map-words", "10 rows")
    page.keyboard.press("Control+s")
    page.fill("#save-name", "made")
    page.keyboard.press("Enter")
    user.sees("#notices", "Saved made.twmap")
    expected = tw.generate("scatter", seed=4, terrain="water", probability=0.3)
    command = [sys.executable, "-m", *shlex.split(page.inner_text("#command")), "-o", "same.twmap"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    assert tw.load(folder / "made.twmap") == tw.load(folder / "same.twmap") == expected
    assert eval(page.inner_text("#python")) == expected


@pytest.mark.long
def test_a_sketch_keeps_its_proportions_whatever_size_the_form_had(launch, visit, folder):
    picture = Image.new("RGB", (60, 240), "blue")
    picture.paste("green", (15, 30, 45, 210))
    picture.save(folder / "tall.png")
    page = (user := visit(launch())).page
    page.fill("[name=sketch]", "tall.png")
    page.keyboard.press("Tab")
    page.get_by_label("Seed 4").click()
    user.sees("#map-words", "68 rows × 20 cols")


def test_paint_route_undo_save_and_reopen(launch, visit, folder):
    page = (user := visit(launch())).page
    page.keyboard.press("4")
    page.select_option("#diagonals", "never")
    user.sees("#trip-words", "Cost 8, in 8 steps")
    bare = color_at(user, at((1, 6)))
    user.paint("wall", at((0, 6)), at((6, 6)))
    user.sees("#trip-words", "Cost 14, in 14 steps")
    user.settle()
    assert abs(color_at(user, at((1, 6))) - bare).max() > 40
    page.keyboard.press("Control+z")
    user.sees("#trip-words", "Cost 8, in 8 steps")
    expect(page.locator("#undo")).to_be_disabled()
    page.keyboard.press("Control+y")
    page.keyboard.press("4")
    user.drag(at((4, 10)), at((7, 10)))
    user.sees("#trip-words", "Cost 11, in 11 steps")
    page.keyboard.press("Control+s")
    user.sees("#notices", "Saved field.twmap")
    walls = np.argwhere(tw.load(folder / "field.twmap").masks("wall")).tolist()
    assert walls == [[row, 6] for row in range(7)]
    page.keyboard.press("Control+z")
    user.points_at(at((2, 6)), "open")
    page.keyboard.press("Control+o")
    page.get_by_role("button", name="field.twmap").click()
    page.get_by_role("button", name="Discard them").click()
    user.sees("#notices", "Opened field.twmap")
    user.points_at(at((3, 6)), "wall")


@pytest.mark.long
def test_the_cell_under_the_pointer_is_the_one_drawn_there(launch, visit, folder):
    """It is found by its color on the screen, so the page's own sums prove nothing here."""
    page = (user := visit(launch())).page
    for layout in LAYOUTS:
        board = tw.Board(tw.Grid(31, 41, layout))
        with board.edit() as edit:
            edit.paint("lava", [(14, 21)])
        tw.save(board, folder / f"{layout}.twmap")
        page.keyboard.press("Control+o")
        page.get_by_role("button", name=f"{layout}.twmap").click()
        user.sees("#name", layout)
        page.select_option("#style", "plain")
        page.click("#fit")
        for buttons in [["#zoom-out"], ["#zoom-in"] * 2, ["#zoom-in"] * 3]:
            for button in buttons:
                page.click(button)
            page.wait_for_function("!document.querySelector('.notice')?.remove()")
            user.settle()
            box = page.locator("#map").bounding_box()
            shot = Image.open(io.BytesIO(page.screenshot(clip=box))).convert("RGB")
            red, green, blue = np.asarray(shot, int).transpose(2, 0, 1)
            lava = np.argwhere((red > green + 80) & (red > blue + 80))
            middle = lava.mean(axis=0)
            for edge in (*lava[lava.argmin(axis=0)], *lava[lava.argmax(axis=0)]):
                y, x = middle + 0.7 * (edge - middle) + 0.5
                page.mouse.move(box["x"] + x, box["y"] + y)
                user.sees("#at-cell", "row 14, col 21 · V15")
                page.mouse.move(5, 5)
                expect(page.locator("#at-cell")).to_be_empty()


@pytest.mark.long
def test_two_tabs_stay_in_step_through_a_reload_and_a_dropped_connection(launch, visit):
    server = launch()
    first, second = visit(server), visit(server)
    first.paint("water", at((2, 2)))
    second.points_at(at((2, 2)), "water")
    second.page.add_init_script("""
      const Real = WebSocket;
      globalThis.WebSocket = class extends Real {
        constructor(address) { super(address); globalThis.lastSocket = this; }
      };""")
    second.page.reload()
    second.settle()
    second.sees("#name", "Not saved")
    second.page.keyboard.press("2")
    second.page.evaluate("lastSocket.close()")
    second.drag(at((6, 6)))
    first.points_at(at((6, 6)), "forest")
    first.page.keyboard.press("Control+z")
    second.points_at(at((2, 2)), "water")
    second.points_at(at((6, 6)), "open")


@pytest.mark.long
def test_unsaved_work_survives_a_killed_server(launch, visit):
    user = visit(server := launch())
    user.paint("water", at((2, 2)))
    user.sees("#name", "Not saved")
    server.stop(signal.SIGKILL)
    user.sees("#offline", "does not answer")
    user = visit(launch())
    user.sees("#notices", "recovered")
    user.points_at(at((2, 2)), "water")


@pytest.mark.long
def test_one_click_gives_a_whole_answer(launch, visit, tmp_path):
    maze = "%%%%%\n%S.G%\n%...%\n%%%%%\n"
    (tmp_path / "two.txt").write_text(f"One\n{maze}\nTwo\n{maze}")
    page = (user := visit(launch())).page
    page.set_input_files("#picker", tmp_path / "two.txt")
    page.locator("#choices button").first.click()
    user.sees("#map-words", "4 rows")


@pytest.mark.long
def test_an_ambiguous_upload_is_asked_about_and_names_stay_text(launch, visit, tmp_path):
    (tmp_path / "odd.csv").write_text("#,#,#,#\n#,M,.,#\n#,.,.,#\n#,#,#,#\n")
    page = (user := visit(launch())).page
    page.set_input_files("#picker", tmp_path / "odd.csv")
    user.sees("#question", "M")
    page.fill("#answers [name=legend]", "M=marsh")
    page.keyboard.press("Enter")
    user.sees("#map-words", "4 rows")
    user.points_at(at((1, 1)), "marsh")
    page.keyboard.press("3")
    user.drag(at((1, 1)))
    page.fill("#attribute-name", "<img src=x>")
    page.fill("#attribute-value", "<b>")
    page.keyboard.press("Enter")
    user.sees("#attributes", "<img src=x>")
    page.select_option("#add-terrain", "road")
    page.get_by_label("road E", exact=True).click()
    user.points_at(at((1, 2)), "road W")


@pytest.mark.long
def test_a_screenshot_opens_by_its_cells_at_one_click(launch, visit, tmp_path):
    maze = screenshots.maze(3, 8, 10)
    screenshots.draw(*maze, grid=(0, 0, 0), marks="dots").image.save(tmp_path / "shot.png")
    page = (user := visit(launch())).page
    page.set_input_files("#picker", tmp_path / "shot.png")
    page.get_by_role("button", name="The picture's cells: auto").click()
    user.sees("#map-words", "17 rows")


@pytest.mark.long
def test_export_offers_each_formats_own_options(launch, visit, folder):
    page = (user := visit(launch())).page
    page.click("#export")
    expect(page.locator("#format-options [name=vtt]")).to_be_visible()
    page.select_option("#save-format", ".pdf")
    page.select_option("#format-options [name=paper]", "letter")
    page.fill("#save-name", "handout")
    page.click("#save-now")
    user.sees("#notices", "Saved handout.pdf")
    with closing(pypdfium2.PdfDocument(folder / "handout.pdf")) as document:
        assert sorted(document.get_page_size(0)) == [612, 792]


@pytest.mark.long
def test_the_wave_steps_and_the_token_walks(launch, visit):
    page = (user := visit(launch())).page
    user.paint("door", at((4, 3)))
    page.keyboard.press("4")
    page.select_option("#shown", "wave")
    user.sees("#player-moment", "Step back 8")
    page.click("#player-back")
    user.sees("#player-moment", "Step back 7")
    page.keyboard.press("5")
    user.sees("#token-words", "Walk")
    page.keyboard.press("ArrowRight")
    user.sees("#token-words", "You open the door")
    for _ in range(8):
        page.keyboard.press("ArrowRight")
    user.sees("#token-words", "You reach the goal in 8 steps")


@pytest.mark.parametrize("width", [768, 1024])
@pytest.mark.long
def test_on_a_tablet_a_tap_paints_and_every_control_fits_and_has_a_name(launch, visit, width):
    user = visit(launch(), viewport={"width": width, "height": 1792 - width}, has_touch=True)
    page = user.page
    for mode in "134562":
        page.keyboard.press(mode)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        for control in page.locator("input:visible, select:visible, button:visible").all():
            assert control.evaluate("(it) => it.ariaLabel || it.labels?.length || it.innerText")
    page.touchscreen.tap(*user.on_screen(at((2, 2))))
    user.points_at(at((2, 2)), "forest")


@pytest.mark.long
def test_a_pinch_zooms_without_painting_and_a_dropped_file_opens(launch, visit):
    page = (user := visit(launch(), has_touch=True)).page
    page.keyboard.press("2")
    (x, y), (far, _) = user.on_screen(at((4, 6))), user.on_screen(at((4, 7)))
    fingers = page.context.new_cdp_session(page)
    for kind, spread in [("touchStart", 50), ("touchMove", 75), ("touchMove", 100)]:
        points = [{"x": x - spread, "y": y}, {"x": x + spread, "y": y}]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    user.settle()
    assert user.on_screen(at((4, 7)))[0] - x == pytest.approx(2 * (far - x), abs=2)
    page.evaluate("""() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["####\\n#..#\\n####\\n"], "small.txt"));
      document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }""")
    user.sees("#map-words", "3 rows")  # it would have asked first, had a finger painted
