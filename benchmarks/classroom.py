"""The plain searches against NetworkX's, and a race of all four on 200×200 as a page and a GIF."""

import math
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

import tilewright as tw
from benchmarks import maps, truth
from benchmarks.results import Budget, Growth, Race, Result, WrongAnswer
from benchmarks.timing import best_heats

SIDE = 200
ALGORITHMS = ("bfs", "dijkstra", "astar", "greedy")
FRAME_BUDGET, FRAMES = 1 / 30, 60
# The time from each frame to the next, so the browser's own painting counts. At best it is 1/60 s.
FRAME_TIMES = """async ([share, gesture, count]) => {
  const [slider, canvas] = ["#slider", ".view canvas"].map((each) => document.querySelector(each));
  const seek = (share) => {
    slider.value = Math.round(share * slider.max);
    slider.dispatchEvent(new Event("input"));
  };
  const {x, y} = canvas.getBoundingClientRect();
  const turnWheel = (deltaY) =>
    canvas.dispatchEvent(new WheelEvent("wheel", {deltaY, clientX: x + 99, clientY: y + 99}));
  seek(share);
  if (gesture === "play") document.getElementById("play").click();
  const [times, ticks] = [[], new Set()];
  for (let frame = 0; frame <= count; frame++) {
    if (gesture === "scrub") seek((frame * 0.37) % 1);
    if (gesture === "zoom") turnWheel(frame < count / 2 ? -40 : 40);
    times.push(await new Promise(requestAnimationFrame));
    ticks.add(slider.value);
  }
  return [times.slice(1).map((time, frame) => time - times[frame]), ticks.size];
}"""
# Where in the race, what the user does, and how many times the map is zoomed in first.
MOMENTS = {
    "playing at the start": (0, "play", 0),
    "playing in the middle": (0.5, "play", 0),
    "playing near the end": (0.85, "play", 0),
    "scrubbing": (0, "scrub", 0),
    "zooming in and out": (0.9, "zoom", 0),
    "playing, zoomed in to the numbers": (0.8, "play", 6),
}


def _trip(side: int) -> tuple[maps.Costs, maps.Pair, maps.Pair]:
    """Walls and terrain, from corner to corner."""
    costs = maps.with_terrain(maps.scattered_walls(side, 0.15) > 0)
    first, *_, last = map(tuple, np.argwhere(maps.mainland(costs)).tolist())
    return costs, first, last


def _race(side: int, layout: str = "square") -> tuple[tw.Board, list[tw.Search]]:
    costs, start, goal = _trip(side)
    board = tw.Board.from_costs(costs, layout)
    return board, [tw.trace(board, start, goal, name) for name in ALGORITHMS]


def tracing() -> Iterator[Result]:
    trips = {str(side): partial(tw.trace, *_trip(side), "dijkstra") for side in (SIDE // 2, SIDE)}
    best = best_heats(trips, [()])
    yield Growth("Trace, Dijkstra", f"{SIDE // 2}², {SIDE}²", *best.values(), 5)
    if find_spec("networkx") is None:
        print("There is no NetworkX, so the race against it is left out.", file=sys.stderr)
        return
    import networkx as nx

    costs, start, goal = _trip(SIDE)
    matrix = truth.explicit_graph(costs, "octile")

    def estimate(cell: int, target: int) -> float:
        down, right = abs(cell // SIDE - goal[0]), abs(cell % SIDE - goal[1])
        return max(down, right) + (math.sqrt(2) - 1) * min(down, right)

    def theirs() -> float:
        """It is given the steps ready made, and like `trace` it begins with no graph of its own."""
        graph = nx.from_scipy_sparse_array(matrix, create_using=nx.DiGraph)
        ends = (row * SIDE + col for row, col in (start, goal))
        return nx.astar_path_length(graph, *ends, estimate)

    def ours() -> float:
        return tw.trace(costs, start, goal, "astar").route.cost

    if not math.isclose(ours(), theirs()):
        raise WrongAnswer(f"A traced A* costs {ours()}, and that of NetworkX {theirs()}")
    best = best_heats({"ours": ours, "theirs": theirs}, [()])
    yield Race(f"Trace, A*, {SIDE}², with set-up", best["ours"], "NetworkX", best["theirs"], 1.5)


def page() -> Iterator[Result]:
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        print("There is no Chromium, so the race's page is left out.", file=sys.stderr)
        return
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser, path = playwright.chromium.launch(executable_path=chromium), Path(folder, "a.html")
        for layout, cells in (("square", "squares"), ("odd-r", "hexes")):
            board, searches = _race(SIDE, layout)
            tw.save(board, path, *searches)
            tab = browser.new_page(viewport={"width": 1366, "height": 768})
            tab.goto(path.as_uri())
            for moment, (share, gesture, zooms) in MOMENTS.items():
                for key in "0" + "+" * zooms:
                    tab.keyboard.press(key)
                times, ticks = tab.evaluate(FRAME_TIMES, [share, gesture, FRAMES])
                if gesture != "zoom" and ticks < FRAMES / 2:
                    raise WrongAnswer(f"The race showed only {ticks} ticks while {moment}")
                work = f"Race page, {SIDE}² {cells}, a frame while {moment}"
                yield Budget(work, statistics.mean(times) / 1000, FRAME_BUDGET)
            tab.close()


def gif() -> Iterator[Result]:
    board, searches = _race(SIDE)
    with tempfile.TemporaryDirectory() as folder:
        path, began = Path(folder, "race.gif"), time.process_time()
        tw.save(board, path, *searches)
        yield Budget(f"Race GIF, {SIDE}²", time.process_time() - began, 6)
        yield Budget(f"Race GIF, {SIDE}², size", path.stat().st_size / 1000, 2000, "kB")
