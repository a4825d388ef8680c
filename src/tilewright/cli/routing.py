"""`route`, `wave`, `reach` and `routes`."""

import json
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
from cyclopts import Parameter

from tilewright import api
from tilewright.api.formats import FORMATS
from tilewright.board import Board
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.cli import trips
from tilewright.cli.flags import (
    NO_READ_FLAGS,
    AsJson,
    MapFile,
    ReadFlags,
    offering,
)
from tilewright.cli.output import ExitCode, progress_bar, report_refusal
from tilewright.cli.trips import NO_MOVER_FLAGS, NO_QUERY_FLAGS, MoverFlags, QueryFlags
from tilewright.errors import InputError, NoRoute, count_of
from tilewright.grid import Cell
from tilewright.log import log
from tilewright.routing import Route, Router, Wave, context_of
from tilewright.routing.route import PUBLISHED_TOLERANCE
from tilewright.routing.router import FALLBACKS, ROUTE_TIES, WAVE_TIES
from tilewright.scene import Scene, captions


def route(
    path: MapFile,
    /,
    *,
    start: trips.Start = None,
    goal: trips.Goal = None,
    avoid: trips.Avoid = (),
    enemies: trips.Enemies = (),
    fallback: Annotated[
        str | None,
        Parameter(
            help="With no route, end adjacent to the goal, or nearest to it.",
            completer=offering(FALLBACKS),
        ),
    ] = None,
    ties: Annotated[
        str,
        Parameter(
            help="Among equal routes, take the straight one or the fewest-bends.",
            completer=offering(ROUTE_TIES),
        ),
    ] = "straight",
    points: Annotated[
        float | None, Parameter(help="What a turn can spend. Finds the fewest turns.")
    ] = None,
    explain: Annotated[bool, Parameter(help="Tell what each step costs, and why.")] = False,
    flags: QueryFlags = NO_QUERY_FLAGS,
) -> ExitCode:
    """Find the cheapest route across a map."""
    board, destination = flags.open(path, start, goal)
    first = trips.start_on(board, path, start, needs_goal=goal is None)
    goals = trips.goals_on(board, path, goal)
    units = trips.units_on(board, avoid, enemies)
    router = flags.mover.router(board)
    try:
        found = router.route(first, goals, fallback=fallback, ties=ties, points=points, **units)
    except NoRoute as refusal:
        return report_no_route(refusal, router, flags.as_json, destination.paths)
    scene = destination.deliver_result(Scene.of(board, [found]))
    if explain:
        print(found._explain_on(scene.board), file=sys.stderr if flags.as_json else sys.stdout)
    return _report_route(scene, router, found, flags.as_json, points)


def reach(
    path: MapFile,
    /,
    *,
    budget: Annotated[
        float, Parameter(help="The most that a route may cost. inf gives every cell.")
    ],
    start: trips.Start = None,
    avoid: trips.Avoid = (),
    enemies: trips.Enemies = (),
    flags: QueryFlags = NO_QUERY_FLAGS,
) -> ExitCode:
    """Find every cell that a mover can get to within a budget."""
    board, destination = flags.open(path, start)
    first = trips.start_on(board, path, start, needs_goal=False)
    units = trips.units_on(board, avoid, enemies)
    router = flags.mover.router(board)
    try:
        field = router.reach(first, budget, **units)
    except NoRoute as refusal:
        return report_no_route(refusal, router, flags.as_json, destination.paths)
    scene = destination.deliver_result(Scene.of(board, [field]))
    answer: dict[str, object] = {"found": True}
    if flags.as_json:
        answer |= {"cells": field.array.tolist(), "costs": field.cost[field.cells.indices].tolist()}
    return _report(scene, router, answer, flags.as_json)


def wave(
    path: MapFile,
    /,
    *,
    start: trips.Start = None,
    goal: trips.Goal = None,
    ties: Annotated[
        str,
        Parameter(
            help="Among equal routes, take the straight one or go by reading-order.",
            completer=offering(WAVE_TIES),
        ),
    ] = "straight",
    no_goal: Annotated[bool, Parameter(help="Seek no goal, and number every cell.")] = False,
    explain: Annotated[
        bool, Parameter(help="Tell each round and each step back in words.")
    ] = False,
    flags: QueryFlags = NO_QUERY_FLAGS,
) -> ExitCode:
    """Spread a wave from the start, counting steps, and trace the route back."""
    if no_goal and goal is not None:
        raise InputError(f"--no-goal contradicts --to {goal}. Leave one of them out.")
    board, destination = flags.open(path, start, goal)
    first = trips.start_on(board, path, start, needs_goal=goal is None and not no_goal)
    goals = None if no_goal else trips.goals_on(board, path, goal)
    router = flags.mover.router(board, "king")
    try:
        spread = router.wave(first, goals, ties=ties)
    except NoRoute as refusal:
        return report_no_route(refusal, router, flags.as_json, destination.paths)
    scene = destination.deliver_result(Scene.of(board, [spread]))
    if ENTRY_COST in board.attribute_names:
        log.info("A wave counts steps, and walks over any cost. The command route heeds costs.")
    if explain:
        print(spread.explain(), file=sys.stderr if flags.as_json else sys.stdout)
    if spread.route is not None:
        _note_diagonal_between_walls(router, spread.route)
        if flags.mover == NO_MOVER_FLAGS:
            _note_steps_saved_at_corners(scene.board, router, spread)
        return _report_route(scene, router, spread.route, flags.as_json)
    if goals is not None:
        unreachable = NoRoute("unreachable", f"{captions.title(scene)}.")
        return report_no_route(unreachable, router, flags.as_json)
    extent = {"rounds": spread.last_round, "reached": int(np.count_nonzero(spread.labels >= 0))}
    return _report(scene, router, extent, flags.as_json)


def _report(scene: Scene, router: Router, answer: Mapping[str, object], as_json: bool) -> ExitCode:
    """It names the movement, because `route` and `wave` differ in theirs by default."""
    if as_json:
        diagonals = None if router.grid.is_hex else router.movement.diagonals
        movement = {"name": router.movement.name, "diagonals": diagonals}
        print(json.dumps({**answer, "movement": movement}))
    else:
        print(f"{captions.title(scene)}. {captions.rules_used(scene)}")
    return ExitCode.DONE


def report_no_route(
    refusal: NoRoute, router: Router, as_json: bool, unwritten: Sequence[Path] = ()
) -> ExitCode:
    rule = captions.rule_in_words(router.grid, router.movement)
    if as_json:  # that answer is a constant, which programs may compare whole
        log.info("%s", rule)
    return report_refusal(NoRoute(refusal.reason, f"{refusal} {rule}"), as_json, unwritten)


def _report_route(
    scene: Scene, router: Router, found: Route, as_json: bool, points: float | None = None
) -> ExitCode:
    answer: dict[str, object] = {"found": True, "steps": found.steps, "cost": found.cost}
    if not found.complete:
        answer["complete"] = False
    if as_json:
        answer["cells"] = found.array.tolist()
        if points is not None:
            turns = found.turns(points)
            answer["turns"] = len(turns)
            answer["turn_ends"] = [turn.goal for turn in turns]
        board = scene.board
        is_workbook = any(
            item.has_sheets and item.attachment_format in board.attachments for item in FORMATS
        )
        if board._is_table and (is_workbook or board.origin != (0, 0)):
            answer["addresses"] = list(map(board.a1, found.cells))
    return _report(scene, router, answer, as_json)


def _diagonals_of(router: Router, found: Route) -> Iterator[tuple[Cell, Cell, int]]:
    """The ends of each diagonal step, and how many of the two cells beside it are blocked."""
    for index in np.flatnonzero(np.diff(found.array, axis=0).all(axis=1)).tolist():
        before, after = found.cells[index], found.cells[index + 1]
        beside = (before.row, after.col), (after.row, before.col)
        yield before, after, sum(not router.is_free(cell) for cell in beside)


def _note_diagonal_between_walls(router: Router, found: Route) -> None:
    """Pupils rarely expect that a diagonal can pass between two walls."""
    if router.grid.is_hex or router.movement.diagonals != "always":
        return
    for before, after, blocked in _diagonals_of(router, found):
        if blocked == 2:
            log.info(
                "The route slips between two walls from %s to %s. Add --diagonals corner to "
                "forbid that.",
                *map(context_of(router).addresses.shown, (before, after)),
            )
            return


# On a larger map, a second wave would keep the user waiting for a mere note.
MAX_CELLS_RECOUNTED = 2**21


def _note_steps_saved_at_corners(shown: Board, router: Router, spread: Wave) -> None:
    """Or a class concludes that a wave finds shorter ways than `route` does.

    It counts on the board that is shown, so the players learn nothing of a secret way.
    """
    found = spread.route
    if found is None or shown.grid.is_hex or not any(_diagonals_of(router, found)):
        return
    if shown.grid.window.area > MAX_CELLS_RECOUNTED:
        if not any(blocked for _, _, blocked in _diagonals_of(router, found)):
            return
        effect = "may need more steps"
    else:
        try:
            stricter = NO_MOVER_FLAGS.router(shown).wave(spread.start, spread.goals).route
        except NoRoute:  # an end is a secret door, which is a wall to the players
            return
        if stricter is None:
            effect = "finds no route"
        elif stricter.steps > found.steps:
            effect = f"needs at least {count_of(stricter.steps, 'step')}"
        else:
            return
    log.info(
        "This wave cuts corners. The command route does not, and so %s. Add --movement standard "
        "to give the wave the same rule.",
        effect,
    )


# Landmarks pay for themselves after about this many routes.
ROUTES_WORTH_PREPARING = 1000


def routes(
    path: MapFile,
    scenarios: Annotated[Path, Parameter(name="SCEN", help="A Moving AI .scen file of trips.")],
    /,
    *,
    mover: MoverFlags = NO_MOVER_FLAGS,
    as_json: AsJson = False,
    reading: ReadFlags = NO_READ_FLAGS,
) -> ExitCode:
    """Find the route of every trip in a scenario file, on all cores."""
    board = reading.load(path)
    trips, router = api.load_scenarios(scenarios, board), mover.router(board)
    with progress_bar("Routing") as progress:
        if len(trips) >= ROUTES_WORTH_PREPARING:
            router.prepare()
        pairs = ((trip.start, trip.goal) for trip in trips)
        found = router.routes(pairs, progress=lambda done: progress(done, len(trips)))
    costs = [None if route is None else route.cost for route in found]
    if as_json:
        print(json.dumps({"costs": costs}))
    else:
        as_listed = sum(
            cost is not None and math.isclose(cost, trip.length, abs_tol=PUBLISHED_TOLERANCE)
            for cost, trip in zip(costs, trips, strict=True)
        )
        print(
            f"{count_of(len(trips), 'trip')}: {as_listed:,} at the listed cost, "
            f"{len(trips) - as_listed - costs.count(None):,} at another, "
            f"{costs.count(None):,} with no route."
        )
    return ExitCode.ANSWER_IS_NO if None in costs else ExitCode.DONE
