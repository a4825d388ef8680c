"""Every command at its usual size, and with ten times the rows and the cols, or the count."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import tilewright as tw
from benchmarks.timing import Result

# Each with how many times the work the larger run is. Its usual sizes are in braces.
COMMANDS = {
    "generate world --seed 1 --rows {28} --cols {48} -o world.twmap": 100,
    "generate crypt --seed 1 --rows {30} --cols {48} -o crypt.twmap": 100,
    "convert world.twmap world.png": 100,
    "convert crypt.twmap crypt.png": 100,
    "convert crypt.twmap crypt.pdf": 100,
    "convert crypt.twmap crypt.dd2vtt": 100,
    "convert world.twmap world.tmx": 100,
    "convert crypt.twmap crypt.xlsx": 100,
    "info world.tmx": 100,
    "check world.twmap": 100,
    "route world.twmap --explain": 100,
    "reach world.twmap --budget {12}": 100,
    "wave crypt.xlsx -o solved.xlsx -o wave.gif": 100,
    "routes crypt.twmap trips.scen": 100,
    "plan crypt.twmap --units {20} -o plan.gif": 100,
    "gather camp.twmap -o gather.gif": 100,
    "survey crypt --seeds 0:{100} -o best.png": 10,
    "carve --rows {12} --cols {18} --cuts {10} --seed 1 -o room.gif": 100,
}
TRIPS, GATHERERS = 100, 6


def _add_inputs(folder: Path, factor: int) -> None:
    crypt = tw.load(folder / "crypt.twmap")
    cells = np.random.default_rng(0).permutation(np.argwhere(tw.Router(crypt).free_cells()))
    rows, cols = crypt.shape
    pairs = cells[: 2 * TRIPS * factor].reshape(-1, 4).tolist()
    lines = (f"0 crypt {cols} {rows} {b} {a} {d} {c} 0\n" for a, b, c, d in pairs)
    (folder / "trips.scen").write_text("version 1\n" + "".join(lines))
    with crypt.edit() as edit:
        edit.mark("B", cells[:factor])
        edit.mark("Res", cells[factor : 2 * factor])
        edit.mark("U", cells[-GATHERERS * factor :])
    tw.save(crypt, folder / "camp.twmap")


def _seconds(folder: Path, line: str, factor: int) -> float:
    if "trips.scen" in line:
        _add_inputs(folder, factor)
    arguments = re.sub(r"\{(\d+)\}", lambda size: str(int(size[1]) * factor), line).split()
    began = time.perf_counter()
    command = [sys.executable, "-m", "tilewright", *arguments]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began


def commands() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as large:
        for line, work in COMMANDS.items():
            small, big = _seconds(Path(usual), line, 1), _seconds(Path(large), line, 10)
            name = " ".join(word for word in line.split(" --")[0].split() if word != "-o")
            yield Result(f"`{name}`, tenfold", big, f"{work} times the usual", work * small, 1)
