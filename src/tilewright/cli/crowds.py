"""`plan` and `gather`."""

import json
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from tilewright import api
from tilewright.cli.flags import (
    MapFile,
)
from tilewright.cli.output import ExitCode, report_refusal
from tilewright.cli.trips import NO_QUERY_FLAGS, QueryFlags
from tilewright.errors import InputError, NoPlan, count_of, whole_number
from tilewright.grid import Cells
from tilewright.io.moves import as_json as moves_json
from tilewright.routing import Router, Scenario
from tilewright.routing.crowds import ends
from tilewright.routing.crowds.moves import Gathering
from tilewright.scene import Scene, captions

UNITS_LISTED = 24

Seed = Annotated[int, Parameter(help="Another seed breaks ties in another way.")]


def plan(
    path: MapFile,
    scenarios: Annotated[
        Path | None,
        Parameter(
            name="SCEN",
            help="A Moving AI .scen file with a trip for each unit. Without one, marked starts and "
            "goals are paired in reading order, or --units are scattered.",
        ),
    ] = None,
    /,
    *,
    units: Annotated[
        int | None,
        Parameter(help="Take the first this many trips of SCEN. Without it, scatter this many."),
    ] = None,
    effort: Annotated[float, Parameter(help="Search this many times as long for a plan.")] = 1,
    improve: Annotated[float, Parameter(help="Spend this many times as long shortening it.")] = 1,
    seed: Seed = 0,
    flags: QueryFlags = NO_QUERY_FLAGS,
) -> ExitCode:
    """Move many units to their goals at once, with no collision."""
    board, destination = flags.open(path)
    router = flags.mover.router(board)
    if scenarios is not None:
        starts, goals = _listed_ends(scenarios, api.load_scenarios(scenarios, board), units)
    else:
        starts, goals = _marked_or_scattered_ends(
            path, ends.marked_ends(board), router, units, seed
        )
    try:
        found = api.plan(router, starts, goals, effort=effort, improve=improve, seed=seed)
    except NoPlan as refusal:
        return report_refusal(refusal, flags.as_json, destination.paths, units=refusal.units)
    scene = destination.deliver_result(Scene.of(board, [found]))
    if flags.as_json:
        print(json.dumps({"found": True} | moves_json(found)))
    else:
        print(f"{captions.title(scene)}. {captions.delay(found)}")
    return ExitCode.DONE


def _listed_ends(path: Path, trips: list[Scenario], units: int | None) -> tuple[Cells, Cells]:
    if units is not None and whole_number("--units", units, least=1) > len(trips):
        raise InputError(f"{path} has {count_of(len(trips), 'trip')}: give --units at most that.")
    if not trips:
        raise InputError(f"{path} lists no trip. Add a line for each unit.")
    taken = trips[:units]
    return Cells([trip.start for trip in taken]), Cells([trip.goal for trip in taken])


def _marked_or_scattered_ends(
    path: Path, marked: tuple[Cells, Cells], router: Router, units: int | None, seed: int
) -> tuple[Cells, Cells]:
    if units is not None:
        return ends.scattered_ends(router, units, seed)
    starts, goals = marked
    if not starts or len(starts) != len(goals):
        raise InputError(
            f"{path} has {count_of(len(starts), 'start')} and {count_of(len(goals), 'goal')}. Mark "
            "as many of each, name a .scen file, or scatter some, as with --units 20."
        )
    return marked


def gather(
    path: MapFile,
    /,
    *,
    stock: Annotated[
        float | None,
        Parameter(
            help="The loads of a Res that has no attribute stock, or inf. By default they share "
            "three for each unit."
        ),
    ] = None,
    ticks: Annotated[int | None, Parameter(help="Stop after this many ticks.")] = None,
    seed: Seed = 0,
    flags: QueryFlags = NO_QUERY_FLAGS,
) -> ExitCode:
    """Send every U to fetch loads from the nearest Res, and carry them to the nearest B."""
    board, destination = flags.open(path)
    done = api.gather(board, movement=flags.mover.rules(board), stock=stock, ticks=ticks, seed=seed)
    scene = destination.deliver_result(Scene.of(board, [done]))
    if flags.as_json:
        print(json.dumps(moves_json(done)))
    else:
        print(f"{captions.title(scene)}.", *_loads_by_unit(scene, done), sep="\n")
        if shortfall := captions.shortfall(scene, done):
            print(shortfall)
    has_failed = done.outcome in ("stuck", "gave-up") or len(done.cut_off) == done.units
    return ExitCode.ANSWER_IS_NO if has_failed else ExitCode.DONE


def _loads_by_unit(scene: Scene, gathering: Gathering) -> list[str]:
    lines = []
    for unit, start in enumerate(gathering.at(0)[:UNITS_LISTED]):
        ticks = [haul.delivered for haul in gathering.hauls if haul.unit == unit and haul.base]
        first = f", the first at tick {ticks[0]:,}" if ticks else ""
        place = scene.board._addresses.shown(start)
        lines.append(f"Unit {unit} from {place}: {count_of(len(ticks), 'load')}{first}.")
    if gathering.units > UNITS_LISTED:
        lines.append(f"Add --json for all {gathering.units:,} units.")
    return lines
