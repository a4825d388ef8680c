"""Generating and drawing dungeons."""

import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import tilewright as tw
from benchmarks.results import Budget, Growth, Race, Result, WrongAnswer
from benchmarks.timing import best_heats
from tilewright.generators import GENERATORS

DUNGEONS = [name for name, generator in GENERATORS.items() if generator.dungeon]
SEEDS = [(seed,) for seed in range(40)]
# Seconds for one level of 24×80, and for the whole command that draws one.
PLAIN_BUDGET, RICH_BUDGET, PICTURE_BUDGET = 0.005, 0.025, 1
PLAIN_DUNGEONS = ("rogue", "notched", "bsp", "cellular", "maze", "labyrinth")
# We and rot.js take turns, so that a busy spell falls on both.
TURNS = 3
PEERS = {"rogue": "Rogue", "bsp": "Digger", "cellular": "Cellular", "maze": "EllerMaze"}


def _level(name: str, seed: int, rows: int = 24, cols: int = 80) -> tw.Board:
    """Counts of sectors and rooms grow with the map, so that every cell is as much work."""
    counts = {
        "rogue": {"sector_rows": rows // 8, "sector_cols": cols // 26},
        "labyrinth": {"rooms": rows * cols // 400},
    }
    return tw.generate(name, seed=seed, rows=rows, cols=cols, **counts.get(name, {}))


def _rot_js(kind: str) -> float:
    """Infinite if it cannot be run."""
    command = ["node", str(Path(__file__).with_name("rot.js")), kind]
    try:
        return float(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    except (OSError, subprocess.CalledProcessError):
        print("rot.js is left out. It needs `npm install` in benchmarks/.", file=sys.stderr)
        return math.inf


def levels() -> Iterator[Result]:
    for name in DUNGEONS:
        if any(tw.check(_level(name, *seed)) for seed in SEEDS):
            raise WrongAnswer(f"{name} made a faulty level")
        ours = theirs = math.inf
        for _ in range(TURNS):
            ours = min(ours, best_heats({name: partial(_level, name)}, SEEDS)[name])
            theirs = min(theirs, _rot_js(PEERS[name])) if name in PEERS else theirs
        budget = PLAIN_BUDGET if name in PLAIN_DUNGEONS else RICH_BUDGET
        yield Budget(f"`{name}`, 24×80", ours, budget)
        if theirs < math.inf:
            yield Race(f"`{name}`, 24×80", ours, f"rot.js {PEERS[name]}", theirs, 1)


def scaling() -> Iterator[Result]:
    def per_cell(name: str, side: int) -> float:
        began = time.process_time()
        _level(name, 1, side, side)
        return (time.process_time() - began) / side**2

    for name in DUNGEONS:
        small, large = (min(per_cell(name, side) for _ in range(2)) for side in (128, 1024))
        yield Growth(f"`{name}`, a cell", "128², 1024²", small, large, 2)


def picture() -> Iterator[Result]:
    def command(folder: str) -> None:
        arguments = ["generate", "crypt", "--seed", "3", "-o", f"{folder}/crypt.png"]
        subprocess.run(
            [sys.executable, "-m", "tilewright", *arguments], check=True, capture_output=True
        )

    with tempfile.TemporaryDirectory() as folder:
        ours = best_heats({"ours": command}, [(folder,)], time.perf_counter)["ours"]
    yield Budget("Crypt to PNG, whole command", ours, PICTURE_BUDGET)
