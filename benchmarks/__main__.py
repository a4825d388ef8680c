"""Race Tilewright against its peers, check every answer, and print a table of ratios."""

import argparse
import platform
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

from benchmarks import (
    crowds,
    dungeons,
    races,
    scaling,
    spreadsheets,
    studio,
    surveys,
    tenfold,
    tiled,
    worlds,
)
from benchmarks.timing import Result

RACES = {
    "poster": worlds.poster,  # first, while this process is small
    "wave": races.wave,
    "fields": races.fields,
    "short": races.short,
    "hexes": races.hexes,
    "squares": races.squares,
    "no-route": races.no_route,
    "one-call": races.one_call,
    "sight": races.sight,
    "threads": races.threads,
    "start-up": races.start_up,
    "local": scaling.local,
    "many-marks": scaling.many_marks,
    "large": scaling.large,
    "world": worlds.whole_command,
    "world-scaling": worlds.scaling,
    "compositing": worlds.compositing,
    "png": worlds.png,
    "dungeons": dungeons.levels,
    "dungeon-scaling": dungeons.scaling,
    "ink": dungeons.picture,
    "tiled": tiled.maps,
    "spreadsheets": spreadsheets.workbooks,
    "studio": studio.strokes,
    "survey-memory": surveys.memory,
    "survey-processes": surveys.processes,
    "tenfold": tenfold.commands,
}
PACKAGES = ("tilewright", "numpy", "pillow", "w9-pathfinding", "dijkstra3d", "tcod", "scipy")
HEADINGS = (
    "Work",
    "Ours",
    "Against",
    "Theirs",
    "Ratio",
    "Prepared",
    "Set-up: ours, prepared, theirs",
)


def duration(seconds: float) -> str:
    if seconds < 1e-6:
        return f"{seconds * 1e9:.3g} ns"
    if seconds < 1e-3:
        return f"{seconds * 1e6:.3g} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.2g}×"


def verdict(result: Result | None) -> str:
    """The ratio, and its target in brackets."""
    if result is None:
        return ""
    target = "" if result.must is None else f" ({times(result.must)})"
    return f"{times(result.ratio)}{target}{' **missed**' * result.falls_short}"


def table_row(result: Result) -> tuple[str, ...]:
    set_ups = (
        result.our_set_up,
        result.prepared and result.prepared.our_set_up,
        result.their_set_up,
    )
    shown = (duration(seconds) if seconds else "–" for seconds in set_ups)
    amount = duration if result.unit == "seconds" else f"{{:,.0f}} {result.unit}".format
    return (
        result.work,
        amount(result.ours),
        result.peer,
        amount(result.theirs),
        verdict(result),
        verdict(result.prepared),
        ", ".join(shown) if result.our_set_up else "",
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, help="Moving AI maps and scenarios, at any depth"
    )
    parser.add_argument(
        "--only", nargs="+", choices=[*RACES, "moving-ai", "plans"], help="races to run"
    )
    arguments = parser.parse_args()

    chosen = dict(RACES)
    if arguments.folder is None:
        print(
            "No folder of Moving AI maps was given, so those races are left out.", file=sys.stderr
        )
    elif any(arguments.folder.rglob("*.map.scen")):
        chosen["moving-ai"] = partial(races.moving_ai, arguments.folder)
        chosen["plans"] = partial(crowds.plans, arguments.folder)
    else:
        parser.error(f"{arguments.folder} holds no .map.scen file")

    packages = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    print(f"Python {platform.python_version()} on {platform.machine()}; {packages}\n")
    print(f"| {' | '.join(HEADINGS)} |\n|{'---|' * len(HEADINGS)}")
    for name, run in chosen.items():
        if arguments.only is None or name in arguments.only:
            for result in run():
                print(f"| {' | '.join(table_row(result))} |", flush=True)


if __name__ == "__main__":
    main()
