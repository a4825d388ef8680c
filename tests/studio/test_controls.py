"""The page's controls: where the focus goes, and what forms do with wrong or half-typed values."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import tilewright as tw

pytestmark = pytest.mark.long

MIDDLE = "import('./camera.js').then(({ camera }) => camera.middle)"


def test_the_keys_go_to_the_map_after_a_click_an_attribute_and_escape(launch, visit):
    page = (user := visit(launch())).page
    page.keyboard.press("2")
    page.click("#palette [value=water]")
    first = page.evaluate(MIDDLE)
    page.keyboard.down("Space")
    user.drag(user.center((4, 6)), user.center((4, 4)))
    page.keyboard.up("Space")
    page.click("#palette [value=sand]")
    second = page.evaluate(MIDDLE)
    page.keyboard.press("ArrowDown")
    assert first[0] < second[0]
    assert second[1] < page.evaluate(MIDDLE)[1]
    expect(page.locator("#undo")).to_be_disabled()

    page.keyboard.press("3")
    user.drag(user.center((4, 8)))
    page.fill("#attribute-name", "height")
    page.fill("#attribute-value", "12")
    page.keyboard.press("Enter")
    page.get_by_label("height", exact=True).fill("tall")
    page.keyboard.press("Enter")
    user.sees("#notices", "The height is a number")
    expect(page.get_by_label("height", exact=True)).to_have_value("12")
    page.keyboard.press("Escape")
    page.keyboard.press("Control+z")
    expect(page.locator("#attributes")).to_be_empty()
    page.fill("#attribute-name", "note")
    page.keyboard.press("Enter")
    user.sees("#attributes", "note")
    page.keyboard.press("Control+z")
    expect(page.locator("#attributes")).to_be_empty()

    page.keyboard.press("4")
    page.click("#points")
    page.keyboard.press("Escape")
    expect(page.locator("#map")).to_be_focused()


def test_a_seed_takes_the_click_that_ends_typing_and_one_that_fails_blanks_no_other(launch, visit):
    page = (user := visit(launch())).page
    page.click("[name=players]")
    page.keyboard.type("2")
    page.get_by_label("Seed 3").click(delay=150)
    user.sees("#command", "--seed 3 --players 2")

    def works(seed):
        try:
            return bool(tw.generate("world", seed=seed, shape="islands", towns=55))
        except tw.InputError:
            return False

    user.fill_in("recipe", players=0, shape="islands", towns=55)
    page.keyboard.press("Tab")
    outcomes = [works(seed) for seed in range(1, 7)]
    assert True in outcomes[outcomes.index(False) :]
    expect(page.locator("#seeds img")).to_have_count(sum(outcomes))
    expect(page.locator("#seeds [data-problem]")).to_have_count(6 - sum(outcomes))
    user.sees("#seed-problem", f"Seed {outcomes.index(False) + 1}: ")


def test_an_ambiguous_file_is_asked_about_in_the_page_and_a_typo_can_be_mended(
    launch, visit, folder
):
    (folder / "odd.csv").write_text("#,#,#,#\n#,M,.,#\n#,.,.,#\n#,#,#,#\n")
    page = (user := visit(launch("odd.csv"))).page
    user.sees("#question", "M")
    assert "--" not in page.inner_text("#question")
    user.fill_in("answers", legend="M=marsh", range="A1:oops")
    page.keyboard.press("Enter")
    user.sees("#question", "oops")
    user.fill_in("answers", range="A1:D4")
    page.keyboard.press("Enter")
    user.sees("#map-words", "4 rows")


def test_points_radius_and_units_are_three_values_and_a_wrong_one_is_marked(launch, visit):
    page = (user := visit(launch())).page
    page.keyboard.press("4")
    page.fill("#points", "4.5")
    user.sees("#trip-words", "in 8 steps and 2 turns")
    for wrong in ("0", ""):
        page.fill("#points", wrong)
        expect(page.locator("#trip-words")).to_have_text("Give a number above 0.")
        expect(page.locator("#points:invalid")).to_be_visible()
    page.select_option("#shown", "sight")
    page.fill("#radius", "1")
    user.sees("#trip-words", "5 cells in sight")
    user.drag(user.center((4, 10)))  # where the goal is hidden
    user.drag(user.center((4, 10)), user.center((0, 12)))
    user.sees("#trip-words", "3 cells in sight")
    page.select_option("#shown", "plan")
    user.sees("#trip-words", "12 units")


def test_the_waves_route_leaves_its_numbers_legible(launch, visit):
    page = (user := visit(launch())).page
    page.keyboard.press("4")
    page.select_option("#shown", "wave")
    user.sees("#legend", "Steps 0")
    user.sees("#player-moment", "Step back 8")
    picture, box = user.picture().astype(int), page.locator("#map").bounding_box()

    def is_red_near(point, reach):
        x, y = np.subtract(user.on_screen(point), (box["x"], box["y"])).round().astype(int)
        part = picture[y - reach : y + reach, x - reach : x + reach]
        return bool((abs(part - (216, 53, 42)).max(axis=2) < 12).any())

    middle = user.center((4, 6))
    assert (is_red_near(middle, 12), is_red_near(np.add(middle, (16, 0)), 2)) == (False, True)


def test_an_export_is_previewed_with_its_options_and_what_it_leaves_out(launch, visit, folder):
    page = (user := visit(launch())).page
    page.keyboard.press("2")
    user.use("room", (1, 1), (2, 3))
    page.click("#export")
    user.fill_in("saving", frame="off", scale=2)
    page.keyboard.press("Tab")
    user.sees("#preview-words", "832 × 576 pixels")
    expect(page.locator("#preview-picture")).to_be_visible()
    page.select_option("#save-format", ".txt")
    user.sees("#preview-text", "#####")
    user.sees("#preview-words", "field.txt leaves out")
    page.select_option("#save-format", ".tmx")
    user.sees("#preview-words", "as it reads back")
    page.fill("#format-options [name=scale]", "0")
    page.keyboard.press("Tab")
    expect(page.locator("#preview-words .is-error")).to_have_text(re.compile(r"^Scale.* 0"))
    assert [path.name for path in folder.glob("[!.]*")] == ["field.twmap"]


def test_a_note_that_is_being_typed_outlives_a_reload_and_is_one_undo_step(launch, visit):
    page = (user := visit(launch())).page
    page.keyboard.press("2")
    user.use("place", (2, 2))
    user.save()
    page.click("#selected-thing [name=note]")
    page.keyboard.type("A lich ")
    user.sees("#name", "Not saved")
    page.keyboard.type("sleeps here.")
    page.reload()
    user.settle()
    page.keyboard.press("2")
    user.use("select", (2, 2))
    expect(page.locator("#selected-thing [name=note]")).to_have_value("A lich sleeps here.")
    page.keyboard.press("Control+z")
    expect(page.locator("#name")).to_have_text("field.twmap")
