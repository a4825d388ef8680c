"""How the commands' time grows with the map, net of starting Python and of other fixed costs."""

import contextlib
import io
import math
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import tilewright as tw
from benchmarks.results import Budget, Growth, Result, WrongAnswer
from tilewright import cli

ROWS, COLS = 30, 48
# Each runs on three maps, with these many times the rows and the cols. The smallest already uses
# most of the sprites and tiles, so that they count as fixed costs. The last number is the budget
# for a cell in microseconds, at about twice what it took when it was set.
COMMANDS = {
    "convert world.twmap world.png": ((1, 3, 9), 140),
    "convert crypt.twmap crypt.png": ((1, 2, 5), 280),  # larger maps get smaller cells
    "convert crypt.twmap crypt.pdf --inch": ((1, 2, 4), 4500),
    "convert crypt.twmap crypt.dd2vtt": ((1, 2, 4), 2000),
    "convert crypt.twmap solved.xlsx": ((1, 6, 18), 12),
    "convert world.twmap out.tmx": ((8, 14, 28), 25),
    "convert crypt.twmap out.tmx": ((8, 14, 28), 10),
    "convert world.twmap out.tscn": ((4, 9, 20), 25),
    "convert crypt.twmap out.tscn": ((4, 9, 20), 10),
    "convert crypt.twmap out.ldtk": ((2, 5, 12), 50),
    "convert crypt.twmap out.foundry.json": ((1, 2, 3), 4000),
    "info world.tmx": ((8, 14, 28), 5),
    "check world.twmap": ((1, 9, 27), 0.7),
    "check crypt.twmap": ((1, 9, 27), 3),
    "route world.twmap --explain --json": ((1, 9, 27), 0.8),
    "reach world.twmap --budget inf --json": ((1, 9, 27), 2),
    "routes crypt.twmap trips.scen": ((1, 6, 18), 3.5),
    "wave crypt.xlsx -o solved.xlsx": ((1, 3, 9), 50),
    "plan crypt.twmap --units 20 --improve 0 --json": ((1, 6, 18), 3),
    "gather camp.twmap --json": ((1, 3, 9), 2.5),
}
# A cost that is linear stays the same for each cell. One that is quadratic grows 3.7 to 10 times.
MAX_GROWTH = 2
TRIPS, GATHERERS = 100, 6
# A run is repeated, and its best time taken, until this many seconds are spent or runs made.
SECONDS_OF_REPEATS, MAX_REPEATS = 3, 7


def _make_input(name: str, factor: int) -> None:
    """Into the working folder, unless it is there already."""
    if Path(name).exists():
        return
    stem, extension = name.split(".")
    if extension == "twmap" and stem != "camp":
        tw.save(tw.generate(stem, seed=1, rows=ROWS * factor, cols=COLS * factor), name)
        return
    source = "world.twmap" if stem == "world" else "crypt.twmap"
    _make_input(source, factor)
    board = tw.load(source)
    cells = np.random.default_rng(0).permutation(np.argwhere(tw.Router(board).free_cells()))
    if extension == "scen":
        pairs = cells[: 2 * TRIPS].reshape(-1, 4).tolist()
        size = f"{COLS * factor} {ROWS * factor}"
        lines = (f"0 crypt {size} {b} {a} {d} {c} 0\n" for a, b, c, d in pairs)
        Path(name).write_text("version 1\n" + "".join(lines))
        return
    if stem == "camp":
        with board.edit() as edit:
            edit.mark("B", cells[0])
            edit.mark("Res", cells[1])
            edit.mark("U", cells[-GATHERERS:])
    tw.save(board, name)


def _seconds(folder: Path, line: str, factor: int) -> float:
    """The CPU time of the command in this process, whose imports and sprites are warm."""
    words, best, spent = line.split(), math.inf, 0.0
    (folder / str(factor)).mkdir(exist_ok=True)
    with contextlib.chdir(folder / str(factor)):
        for name in words[1:3] if words[0] == "routes" else words[1:2]:
            _make_input(name, factor)
        for run in range(1, MAX_REPEATS + 1):
            printed = io.StringIO()
            with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
                began = time.process_time()
                code = cli.main(words)
                seconds = time.process_time() - began
            if code:
                raise WrongAnswer(f"{line} failed: {printed.getvalue()[-300:]}")
            best, spent = min(best, seconds), spent + seconds
            if spent > SECONDS_OF_REPEATS and run > 1:  # the first may have painted sprites
                break
    return best


def growth() -> Iterator[Result]:
    """What each further cell costs from the first map to the second, and from that to the third."""
    with tempfile.TemporaryDirectory() as name:
        for line, (factors, budget) in COMMANDS.items():
            seconds = [_seconds(Path(name), line, factor) for factor in factors]
            before, after = np.diff(seconds) / np.diff(np.square(factors) * ROWS * COLS)
            if min(before, after) <= 0:
                raise WrongAnswer(f"{line} is too quick to time: give it larger maps")
            sizes = [f"{ROWS * factor}×{COLS * factor}" for factor in factors[1:]]
            yield Growth(f"`{line}`, a cell", ", ".join(sizes), before, after, MAX_GROWTH)
            yield Budget(f"`{line}`, a cell of {sizes[1]}", after, budget / 1e6)
