"""Surveys: the gain from a second process, and memory against the number of seeds."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.results import Growth, Result, WrongAnswer

TIMED_SEEDS = 1500
# One and two processes take turns, so that a busy spell falls on both.
TURNS = 3
FEW_SEEDS, MANY_SEEDS = 1000, 100_000
SMALL_MAZES = ("maze", "--rows", "9", "--cols", "9", "--rank", "route_steps")
# On Linux. `getrusage` would count the peak of the benchmark itself, which started the command.
MEASURED_COMMAND = (
    "import resource, tilewright.cli; tilewright.cli.main();"
    "print(open('/proc/self/status').read());"
    "print('VmHWM:', resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def _survey(seeds: int, workers: int, *arguments: str) -> tuple[float, float, bytes]:
    """The command's seconds, the peak megabytes of its largest process, and its table."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        command = [sys.executable, "-c", MEASURED_COMMAND, "survey", *arguments, "-o", str(table)]
        began = time.perf_counter()
        printed = subprocess.run(
            [*command, "--seeds", f"0:{seeds}", "--workers", str(workers)],
            capture_output=True,
            text=True,
            check=True,
        ).stdout
        seconds, rows = time.perf_counter() - began, table.read_bytes()
    if rows.count(b"\n") != seeds + 1:
        raise WrongAnswer(f"a survey of {seeds} seeds has another number of rows")
    return seconds, max(map(int, re.findall(r"VmHWM:\s*(\d+)", printed))) / 1024, rows


def memory() -> Iterator[Result]:
    few, many = (_survey(seeds, 2, *SMALL_MAZES)[1] for seeds in (FEW_SEEDS, MANY_SEEDS))
    change = f"{FEW_SEEDS:,} seeds, {MANY_SEEDS:,}"
    yield Growth("Survey of mazes, peak memory", change, few, many, 1 / 0.9, unit="MB")


def processes() -> Iterator[Result]:
    runs = [_survey(TIMED_SEEDS, workers, "crypt") for _ in range(TURNS) for workers in (1, 2)]
    if len({table for _, _, table in runs}) > 1:
        raise WrongAnswer("a survey's table depends on its workers")
    one, two = min(runs[::2])[0], min(runs[1::2])[0]
    yield Growth(f"Survey of {TIMED_SEEDS:,} crypts", "one process, two", one, two, 1 / 1.7)
