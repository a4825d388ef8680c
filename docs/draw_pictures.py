"""Redraws every picture in the docs."""

import contextlib
import doctest
import io
import os
import runpy
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import pygame
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import tilewright as tw
from tests.support.studio import BrowserUser, Server
from tilewright.api import Result

DOCS = Path(__file__).parent
EXAMPLES = DOCS.parent / "examples"
GAP = 8
GENERATORS: dict[str, dict[str, Any]] = {
    "rogue": {"depth": 8},
    "notched": {"cuts": 12},
    "accretion": {},
    "bsp": {},
    "cellular": {},
    "maze": {"layout": "even-q"},
}
SEARCHES = ("bfs", "dijkstra", "astar", "greedy")
THEMES = ("crypt", "mine", "sewer", "fortress", "grotto", "labyrinth")


def countryside() -> tw.Board:
    grid = tw.Grid(9, 13, "odd-r")
    board = tw.Board(grid)
    with board.edit() as edit:
        edit.paint("forest", [*grid.disk((2, 3), 1), (2, 5), (3, 4)])
        edit.paint("hills", [(6, 1), (7, 1), (7, 2), (6, 10), (5, 10)])
        edit.paint("mountains", [(3, 9), (4, 10), (4, 11)])
        edit.paint("water", [*grid.disk((7, 6), 1), (8, 8)])
        edit.link("super_river", grid.line((0, 8), (6, 6)))
        edit.link("road", grid.line((4, 1), (4, 8)))
        edit.set_mask("escarpment", (1, 10), "SW_W")
        edit.mark("start", (1, 0))
        edit.mark("goal", (7, 11))
    return board


def diagram(board: tw.Board, result: Result) -> Image.Image:
    return tw.render(board, result, style="plain", scale=0.8)


def side_by_side(left: Image.Image, right: Image.Image) -> Image.Image:
    size = (left.width + right.width, max(left.height, right.height))
    both = Image.new("RGB", size, left.getpixel((0, 0)))
    both.paste(left)
    both.paste(right, (left.width, 0))
    return both


def gallery(kinds: dict[str, dict[str, Any]]) -> Image.Image:
    """Three across."""
    levels = [tw.generate(name, seed=1, rows=29, cols=45, **kinds[name]) for name in kinds]
    pictures = [tw.render(level, frame=False, scale=0.5) for level in levels]
    width, height = (
        max(sides) + GAP for sides in zip(*(part.size for part in pictures), strict=True)
    )
    sheet = Image.new("RGB", (3 * width - GAP, 2 * height - GAP), "white")
    for index, picture in enumerate(pictures):
        sheet.paste(picture, (index % 3 * width, index // 3 * height))
    return sheet


def studio() -> dict[str, Image.Image]:
    """A dungeon and a world, each made from a blank page."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(folder)
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1440, "height": 860})
            user, pictures = BrowserUser(page, server.address), {}
            for name, make in (("studio", draw_dungeon), ("studio-world", draw_world)):
                make(user)
                user.save(name)
                page.get_by_label("Dismiss").click()
                page.wait_for_timeout(3000)  # for the swatches
                user.picture()
                pictures[name] = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            return pictures
        finally:
            server.stop()


def draw_dungeon(user: BrowserUser) -> None:
    user.new_map("Dungeon", rows=24, cols=33, title="The Sunken Shrine")
    for corners in [((2, 2), (6, 8)), ((2, 16), (9, 28)), ((13, 3), (20, 9)), ((5, 26), (7, 30))]:
        user.use("room", *corners)
    user.page.click("[data-tool=ellipse]")
    user.page.check("#rough")
    user.use("ellipse", (13, 17), (21, 30))
    user.use("ellipse", (16, 22), (20, 29), choice="water")
    for ends in [((4, 6), (4, 18)), ((5, 5), (15, 5)), ((8, 22), (15, 22)), ((17, 8), (17, 19))]:
        user.use("corridor", *ends)
    for cell, door in [
        ((4, 9), "door"),
        ((12, 5), "door"),
        ((4, 15), "door"),
        ((17, 10), "secret_door"),
    ]:
        user.use("door", cell, choice=door)
    user.use("lock", (4, 15))
    user.use("lock", (19, 4))
    pieces = {
        (3, 3): "stairs_up",
        (6, 30): "altar",
        (6, 25): "circle",
        (13, 8): "bed",
        (20, 7): "table",
    }
    pieces |= {(row, col): "pillar" for row in (3, 8) for col in (18, 21, 24)}
    for cell, piece in (pieces | {(15, 3): "chest", (15, 19): "mushrooms"}).items():
        user.use("furniture", cell, choice=piece)
    user.use("marker", (3, 3))
    user.page.click("#grid")
    user.use("select", (6, 17))
    user.sees("#selected-heading", "Room 2")
    user.fill_in(
        "selected-thing", name="Hall of Tides", note="The circle hums when the key is near."
    )


def draw_world(user: BrowserUser) -> None:
    user.new_map("World", rows=28, cols=40, title="The Marches")
    user.use(
        "brush", (8, 8), (6, 18), (9, 30), (17, 31), (21, 22), (14, 19), (19, 9), (12, 10), (12, 26)
    )
    user.page.fill("#size", "2")
    user.use("brush", (8, 13), (10, 21), (15, 26), choice="mountains")
    user.page.click("#finish")
    user.fill_in("finishing", seed=6, countries=3, sites=6)
    user.page.get_by_role("button", name="Finish", exact=True).click()
    expect(user.page.locator("#busy")).to_be_visible()
    expect(user.page.locator("#busy")).to_be_hidden()
    user.page.wait_for_timeout(1000)
    user.page.fill("#size", "1")


def games() -> Image.Image:
    """Each of the examples, some turns in."""
    os.environ |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    pygame.init()

    def shot(window: Any) -> Image.Image:
        window.draw()
        pixels = pygame.image.tobytes(window.screen, "RGB")
        image = Image.frombytes("RGB", window.screen.get_size(), pixels)
        return image.resize((image.width * 560 // image.height, 560), Image.Resampling.LANCZOS)

    hexes, rooms = (
        runpy.run_path(str(EXAMPLES / name)) for name in ("skirmish.py", "roguelike.py")
    )
    battle = hexes["Window"](skirmish := hexes["Skirmish"](5))
    skirmish.end_turn()
    skirmish.end_turn()
    battle.click(skirmish.squad("blue")[0].cell)
    battle.pointed = skirmish.range_of(battle.chosen).nearest(99)[-1]
    first = shot(battle)
    dungeon = rooms["Window"](delve := rooms["Delve"](1))
    for _ in range(24):
        dungeon.draw()
        step, grid = delve.walker.route(delve.hero, "goal").cells[1], delve.board.grid
        delve.act(grid.direction(delve.hero, step))
    return side_by_side(first, shot(dungeon))


def best_crypts() -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        sheet = Path(folder, "best.png")
        tw.survey("crypt", range(300), where="loops>=2", best=6, sheet=sheet)
        with Image.open(sheet) as picture:
            return picture.convert("RGB")


def hexcrawl() -> Image.Image:
    """What the tutorial's own code writes."""
    text = (DOCS / "tutorial-hexcrawl.md").read_text("utf-8").replace("```", "")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        exec(doctest.script_from_examples(text), {})
        with Image.open("master.png") as master, Image.open("players.png") as players:
            return side_by_side(master, players).resize(
                (1600, 1600 * master.height // (2 * master.width))
            )


def sketch() -> Image.Image:
    drawn = EXAMPLES / "napkin.png"
    world = tw.render(tw.generate("world", seed=1, sketch=drawn, countries=3), frame=False)
    with Image.open(drawn) as picture:
        parts = (
            each.convert("RGB").resize(picture.size, Image.Resampling.LANCZOS)
            for each in (picture, world)
        )
        return side_by_side(*parts)


def planet() -> Image.Image:
    board = tw.generate("world", seed=4, wrap="cols", rows=60, cols=110, countries=9, sites=30)
    return tw.render(board, frame=False, scale=0.45)


def icons() -> Image.Image:
    board = tw.Board(tw.Grid(4, 26, "even-r"))
    with board.edit() as edit:
        for index, icon in enumerate(tw.ICONS):
            edit.add_place((index // 13 * 2, index % 13 * 2), icon, icon=icon)
    return tw.render(board, frame=False)


def main(folder: Path) -> None:
    outpost = tw.load(EXAMPLES / "outpost.csv")
    hexes = countryside()
    world = tw.generate("world", seed=10)
    islands = tw.generate("world", seed=4, shape="islands", layout="odd-r", players=4)
    trip = tw.route(world, "Longhall", "Chalkfell"), tw.reach(world, "Amberham", 4)
    exact = {
        "world": tw.render(world, scale=0.6),
        "wave": tw.render(outpost, tw.wave(outpost, "U", "Res"), scale=0.6),
        "crypt": tw.render(tw.generate("crypt", seed=5, locks=1), scale=0.75),
        "icons": icons(),
        "print": side_by_side(
            tw.render(tw.generate("world", seed=10, rows=16, cols=20), style="print", scale=0.8),
            tw.render(tw.generate("crypt", seed=5, size=3, locks=1), style="print", scale=0.8),
        ).convert("L"),
        "range": side_by_side(
            diagram(hexes, tw.reach(hexes, (4, 4), 6, movement="motorized")),
            diagram(hexes, tw.visible(hexes, (5, 7), 6)),
        ),
        "hexes": side_by_side(
            diagram(hexes, tw.route(hexes, "start", "goal")),
            diagram(hexes, tw.wave(hexes, "start", "goal")),
        ),
    }
    compressed = {
        "islands": tw.render(islands, frame=False, scale=0.6),
        "trip": tw.render(world, *trip, frame=False, window=(380, 300, 1700, 1300)),
        "hexcrawl": hexcrawl(),
        "sketch": sketch(),
        "planet": planet(),
        **studio(),
        "generators": gallery(GENERATORS),
        "themes": gallery({name: {} for name in THEMES}),
        "games": games(),
        "survey": best_crypts(),
        "scatter": tw.render(tw.generate("scatter", seed=3)),
    }
    steps = tw.Outline.rectangle(0, 0, 9, 14).carve(7, bays=1, seed=4)
    tw.save_carving(steps, folder / "carving.gif")
    seven = tw.load(EXAMPLES / "seven.csv")
    lesson = tw.wave(seven, "U", "Res", ties="reading-order")
    tw.save(seven, folder / "seven.gif", lesson, scale=1.25)
    camp = tw.load(EXAMPLES / "outpost.xlsx")
    tw.save(camp, folder / "gather.gif", tw.gather(camp, ticks=120), scale=0.55)
    field = tw.load(EXAMPLES / "field.csv")
    exact["field"] = side_by_side(
        *(
            tw.render(field, tw.wave(field, "U", "Res", ties=ties), scale=0.6)
            for ties in ("reading-order", "straight")
        )
    )
    maze = tw.load(EXAMPLES / "maze.xlsx")
    exact["maze"] = tw.render(maze, tw.wave(maze, "U", "Res"))
    exact["race"] = tw.render(
        maze, *(tw.trace(maze, "U", "Res", name) for name in SEARCHES), scale=0.6
    )
    scan = tw.load(EXAMPLES / "scan.jpg", cells="auto")
    compressed["scan"] = tw.render(scan, tw.route(scan, "start", "goal"))
    for name, picture in exact.items():
        picture.save(folder / f"{name}.png", optimize=True)
    for name, picture in compressed.items():  # as PNG files they would take megabytes
        picture.save(folder / f"{name}.jpg", quality=85, subsampling=0, optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else DOCS / "pictures")
