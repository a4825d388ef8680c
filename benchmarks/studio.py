"""From a click of the brush to repainted pixels, in a real browser."""

import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import tilewright as tw
from benchmarks.results import Budget, Growth, Result, WrongAnswer

BUDGET, STROKES = 0.05, 30
# Both clocks are the page's: the pointer event's own, and the end of the frame with the patch.
STOPWATCH = """() => {
  const map = document.getElementById("map");
  globalThis.lap = new Promise((done) => map.addEventListener("pointerdown", (press) =>
    map.addEventListener("patched", () => done(performance.now() - press.timeStamp), {once: true}),
    {once: true}));
}"""
HALF_SIZE = """async () => {
  const { camera } = await import("./camera.js");
  camera.glideTo(camera.middle, 0.55);
}"""


def _stroke_time(board: tw.Board, chromium: str) -> float:
    """The median over single hexes, while Route is searching between two ends in view."""
    from playwright.sync_api import sync_playwright

    from tests.support.studio import BrowserUser, Server

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        tw.save(board, Path(folder) / "map.twmap")
        server = Server(folder, "map.twmap")
        try:
            browser = playwright.chromium.launch(executable_path=chromium)
            page = browser.new_page(viewport={"width": 1440, "height": 860})
            user = BrowserUser(page, server.address)
            page.evaluate(HALF_SIZE)
            page.keyboard.press("4")
            page.keyboard.down("Shift")
            page.mouse.click(350, 430)
            page.keyboard.up("Shift")
            page.mouse.click(780, 430)
            page.keyboard.press("2")
            page.wait_for_load_state("networkidle")
            page.wait_for_timeout(15_000)  # for the seeds' previews and the swatches to end
            laps = []
            for number, (x, y) in enumerate(np.ndindex(STROKES // 5, 5)):
                page.click(f".swatches [value={('lava', 'croplands', 'marsh')[number % 3]}]")
                user.settle()
                page.evaluate(STOPWATCH)
                page.mouse.click(300 + 90 * x, 250 + 90 * y)
                laps.append(
                    page.evaluate("Promise.race([lap, new Promise((r) => setTimeout(r, 5000))])")
                )
                page.wait_for_timeout(200)
        finally:
            server.stop()
    painted = [lap for lap in laps if lap is not None]  # a hex may have been marsh already
    if len(painted) < 0.8 * STROKES:
        raise WrongAnswer(f"only {len(painted)} of {STROKES} strokes were repainted")
    return statistics.median(painted) / 1000


def strokes() -> Iterator[Result]:
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        print("There is no Chromium, so the studio is left out.", file=sys.stderr)
        return
    usual = _stroke_time(tw.generate("world", seed=10), chromium)
    yield Budget("Studio, stroke to pixels", usual, BUDGET)
    large = _stroke_time(tw.generate("world", seed=10, rows=1024, cols=1024), chromium)
    yield Growth("Studio, stroke to pixels", "28×48, 1024²", usual, large, 2)
