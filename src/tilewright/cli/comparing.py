"""`compare`."""

import json
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Annotated

from cyclopts import Parameter

from tilewright import api
from tilewright.api.formats import writer_of
from tilewright.cli import trips
from tilewright.cli.flags import MapFile, offering
from tilewright.cli.output import ExitCode, note_unwritten
from tilewright.cli.routing import report_no_route
from tilewright.cli.trips import NO_QUERY_FLAGS, QueryFlags
from tilewright.errors import NoRoute, located, require_choice
from tilewright.log import log
from tilewright.routing.search import ALGORITHMS, Search
from tilewright.scene import Scene, captions

HEADINGS = ("Search", "Steps", "Cost", "Visited")
NOTHING_FOUND = {"steps": None, "cost": None, "visited": 0}


def compare(
    path: MapFile,
    /,
    *,
    algorithms: Annotated[
        tuple[str, ...],
        Parameter(
            name="--with",
            metavar="NAMES",
            show_default=False,
            help=f"The searches, as in bfs,astar. By default all: {', '.join(ALGORITHMS)}.",
            completer=offering(ALGORITHMS),
        ),
    ] = (),
    start: trips.Start = None,
    goal: trips.Goal = None,
    flags: QueryFlags = NO_QUERY_FLAGS,
) -> ExitCode:
    """Run breadth-first search, Dijkstra, A* and greedy search side by side."""
    from tilewright.routing.tracing import check_traced_size
    from tilewright.scene import race

    names = _read_names(algorithms)
    board, destination = flags.open(path, start, goal)
    check_traced_size(board.grid)
    if any(writer_of(output, path).animates for output in destination.paths):
        race.check_animated_size(board.grid)
    # A search that never sees the secrets cannot give them away.
    audience = destination.audience
    searched = audience.scene_to_show(Scene(board)).board
    with located("In the players' version") if audience.for_players else nullcontext():
        first = trips.start_on(searched, path, start, needs_goal=goal is None)
        goals = trips.goals_on(searched, path, goal)
    router = flags.mover.router(searched)
    rule = captions.rule_in_words(router.grid, router.movement)
    try:
        searches = [api.trace(router, first, goals, name) for name in names]
    except NoRoute as refusal:
        if not flags.as_json:
            return report_no_route(refusal, router, False, destination.paths)
        log.info("%s %s", refusal, rule)
        note_unwritten(destination.paths)
        print(json.dumps(dict.fromkeys(names, NOTHING_FOUND)))
        return ExitCode.ANSWER_IS_NO
    scene = destination.deliver_result(Scene.of(board, searches))
    if flags.as_json:
        log.info("%s", rule)
        print(json.dumps({search.algorithm: _as_json(search) for search in searches}))
    else:
        print(f"{captions.title(scene)}. {rule}", _table(searches), sep="\n\n", end="\n\n")
        print(*race.verdict(searches), sep="\n")
    return ExitCode.DONE if searches[0].route else ExitCode.ANSWER_IS_NO


def _read_names(lists: Sequence[str]) -> list[str]:
    names = [name.strip().lower() for each in lists for name in each.split(",")]
    with located("--with"):
        for name in names:
            require_choice("algorithm", name, ALGORITHMS)
    return list(dict.fromkeys(names or ALGORITHMS))


def _as_json(search: Search) -> dict[str, float | None]:
    route = search.route
    found = {} if route is None else {"steps": route.steps, "cost": route.cost}
    return {**NOTHING_FOUND, **found, "visited": len(search.visited)}


def _table(searches: Sequence[Search]) -> str:
    rows = [HEADINGS]
    for search in searches:
        route = search.route
        steps = f"{route.steps:,}" if route else "-"
        cost = captions.cost_in_words(route.cost) if route else "-"
        rows.append((search._kind.title, steps, cost, f"{len(search.visited):,}"))
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, numbers, widths)]) for name, *numbers in rows
    )
