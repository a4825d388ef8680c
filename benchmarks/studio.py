"""From a click of a tool to repainted pixels, in each style and in a real browser."""

import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import tilewright as tw
from benchmarks.results import Budget, Growth, Result, WrongAnswer

BUDGET, STROKES = 0.05, 20
# Both clocks are the page's: the pointer event's own, and the end of the frame with the patch.
STOPWATCH = """() => {
  const map = document.getElementById("map");
  globalThis.lap = new Promise((done) => map.addEventListener("pointerdown", (press) =>
    map.addEventListener("patched", () => done(performance.now() - press.timeStamp), {once: true}),
    {once: true}));
}"""
ZOOM = """async (zoom) => {
  const { camera } = await import("./camera.js");
  camera.glideTo(camera.middle, zoom);
}"""
TERRAINS = ("lava", "croplands", "marsh")
TILES = 'open = [0, 1]\nwall = "10-56"\nlava = 2\ncroplands = 3\nmarsh = 4'


class Case(NamedTuple):
    style: str
    tool: str = "brush"

    @property
    def title(self) -> str:
        work = "stroke" if self.tool == "brush" else self.tool
        return f"Studio, {work} to pixels, {self.style}"


# A generator, its options, the zoom that makes a cell about 30 pixels wide, and the cases.
MAPS: list[tuple[str, dict[str, Any], float, list[Case]]] = [
    ("world", {"countries": 6, "sites": 20}, 0.55, [Case("atlas")]),
    ("crypt", {}, 1, [*map(Case, ("ink", "plain", "print", "tileset")), Case("ink", "marker")]),
    ("crypt", {}, 1, [Case("tiles")]),
]


def _write_files(board: tw.Board, styles: Sequence[str], folder: Path) -> list[str]:
    """Returns the studio's arguments."""
    from tests.support.tiled import layer, tmx
    from tests.support.tilesets import write_tileset

    tileset = write_tileset(folder, TILES, (32, 32) if "tiles" in styles else (16, 16))
    if "tiles" not in styles:
        tw.save(board, folder / "map.twmap")
        return ["map.twmap", *(["--tileset", tileset.name] if "tileset" in styles else [])]
    # A map as Tiled saves it, since only such a map has tiles of its own to paint with.
    size = {"height": board.grid.rows, "width": board.grid.cols}
    gids = ",".join(map(str, ((board.masks("wall") > 0) + 1).ravel()))
    text = tmx(layer(gids, **size), '<image source="sheet.png"/><tile id="1" type="wall"/>', **size)
    (folder / "map.tmx").write_text(text)
    return ["map.tmx"]


def _stroke_times(
    board: tw.Board, zoom: float, cases: Sequence[Case], chromium: str
) -> list[float]:
    """For each case, while Route is searching between two ends in view."""
    from playwright.sync_api import sync_playwright

    from tests.support.studio import BrowserUser, Server

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(folder, *_write_files(board, [case.style for case in cases], Path(folder)))
        try:
            browser = playwright.chromium.launch(executable_path=chromium)
            page = browser.new_page(viewport={"width": 1440, "height": 860})
            user = BrowserUser(page, server.address)
            page.evaluate(ZOOM, zoom)
            page.keyboard.press("4")
            page.keyboard.down("Shift")
            page.mouse.click(350, 430)
            page.keyboard.up("Shift")
            page.mouse.click(780, 430)
            page.keyboard.press("2")
            page.wait_for_load_state("networkidle")
            page.wait_for_timeout(15_000)  # for the seeds' previews and the swatches to end
            return [_stroke_time(user, case, number) for number, case in enumerate(cases)]
        finally:
            server.stop()


def _stroke_time(user: Any, case: Case, case_number: int) -> float:
    """The median over single cells. Each case has its own, which no other has painted."""
    page, laps = user.page, []
    down, across = divmod(case_number, 3)
    page.select_option("#style", case.style)
    page.click(f"[data-tool={case.tool}]")
    page.wait_for_timeout(500)  # for the page to learn that it lacks the new style's tiles
    for number, (x, y) in enumerate(np.ndindex(STROKES // 5, 5)):
        if case.style == "tiles":
            page.locator(".sheet img").click(position={"x": 100, "y": 100})
        elif case.tool == "brush":
            page.click(f".swatches [value={TERRAINS[number % len(TERRAINS)]}]")
        user.settle()
        page.evaluate(STOPWATCH)
        page.mouse.click(300 + 120 * x + 40 * across, 250 + 90 * y + 40 * down)
        laps.append(page.evaluate("Promise.race([lap, new Promise((r) => setTimeout(r, 5000))])"))
        page.wait_for_timeout(300)  # or a late patch of this stroke would stop the next one's clock
    painted = [lap for lap in laps if lap is not None]  # a hex may have been marsh already
    if len(painted) < 0.8 * STROKES:
        raise WrongAnswer(f"{case.title}: only {len(painted)} of {STROKES} strokes were repainted")
    return float(statistics.median(painted)) / 1000


def strokes() -> Iterator[Result]:
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        print("There is no Chromium, so the studio is left out.", file=sys.stderr)
        return
    for name, options, zoom, cases in MAPS:
        usual = tw.generate(name, seed=10, **options)
        large = tw.generate(name, seed=10, rows=1024, cols=1024, **options)
        times = (_stroke_times(board, zoom, cases, chromium) for board in (usual, large))
        for case, before, after in zip(cases, *times, strict=True):
            yield Budget(case.title, before, BUDGET)
            yield Growth(
                case.title, f"{usual.grid.rows}×{usual.grid.cols}, 1024²", before, after, 2
            )
