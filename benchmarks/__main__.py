"""Race Tilewright against its peers, measure its growth and its budgets, and check every answer."""

import argparse
import platform
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

from benchmarks import (
    campaign,
    classroom,
    commands,
    crowds,
    dungeons,
    game_loop,
    races,
    release,
    scaling,
    screenshots,
    sight,
    spreadsheets,
    studio,
    surveys,
    tiled,
    tilesets,
    worlds,
)
from benchmarks.results import line_of, tables

BENCHMARKS = {
    "poster": worlds.poster,  # first, while this process is small
    "wave": races.wave,
    "fields": races.fields,
    "short": races.short,
    "hexes": races.hexes,
    "squares": races.squares,
    "instruction-sets": races.instruction_sets,
    "release": release.against_release,
    "frame": game_loop.frame,
    "turns": game_loop.turns,
    "levels": game_loop.levels,
    "no-route": races.no_route,
    "one-call": races.one_call,
    "sight": sight.one_observer,
    "sight-observers": sight.several_observers,
    "sight-heights": sight.heights,
    "threads": races.threads,
    "start-up": races.start_up,
    "crowd-costs": crowds.uneven_ground,
    "local": scaling.local,
    "many-marks": scaling.many_marks,
    "large": scaling.large,
    "world": worlds.whole_command,
    "world-engines": worlds.for_engines,
    "world-scaling": worlds.scaling,
    "world-options": worlds.sketches_and_planets,
    "campaign": campaign.additions,
    "compositing": worlds.compositing,
    "png": worlds.png,
    "dungeons": dungeons.levels,
    "dungeon-scaling": dungeons.scaling,
    "ink": dungeons.picture,
    "tileset": tilesets.drawing,
    "tiled": tiled.reading,
    "spreadsheets": spreadsheets.workbooks,
    "screenshots": screenshots.reading,
    "studio": studio.strokes,
    "trace": classroom.tracing,
    "race-page": classroom.page,
    "race-gif": classroom.gif,
    "survey-memory": surveys.memory,
    "survey-processes": surveys.processes,
    "commands": commands.growth,
}
PACKAGES = ("tilewright", "numpy", "pillow", "w9-pathfinding", "dijkstra3d", "tcod", "scipy")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, help="Moving AI maps and scenarios, at any depth"
    )
    parser.add_argument(
        "--only",
        nargs="+",
        choices=[*BENCHMARKS, "moving-ai", "weighted-maps", "plans"],
        help="what to run",
    )
    arguments = parser.parse_args()

    chosen = dict(BENCHMARKS)
    if arguments.folder is None:
        print(
            "No folder of Moving AI maps was given, so those races are left out.", file=sys.stderr
        )
    elif any(arguments.folder.rglob("*.map.scen")):
        chosen["moving-ai"] = partial(races.moving_ai, arguments.folder)
        chosen["weighted-maps"] = partial(races.weighted_game_maps, arguments.folder)
        chosen["plans"] = partial(crowds.plans, arguments.folder)
    else:
        parser.error(f"{arguments.folder} holds no .map.scen file")

    results = []
    for name, run in chosen.items():
        if arguments.only is None or name in arguments.only:
            for result in run():
                results.append(result)
                print(line_of(result), file=sys.stderr, flush=True)
    packages = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    print(f"Python {platform.python_version()} on {platform.machine()}; {packages}\n")
    print(tables(results))
    return int(any(result.is_missed for result in results))


if __name__ == "__main__":
    sys.exit(main())
