"""`route` and `wave`."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import numpy as np
from cyclopts import Parameter

from tilewright.board import Board
from tilewright.board.markers import GOAL_MARKERS, START_MARKERS, first_of
from tilewright.cli.flags import (
    NO_PICTURE_FLAGS,
    NO_READ_FLAGS,
    AsJson,
    Force,
    MapFile,
    Outputs,
    PictureFlags,
    ReadFlags,
)
from tilewright.cli.output import Destination, ExitCode
from tilewright.drawing import Scene, captions
from tilewright.errors import InputError, NoRoute
from tilewright.grid import Cell, Cells
from tilewright.log import log
from tilewright.routing import Route, Router, read_movement


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class TripFlags:
    start: Annotated[
        str | None,
        Parameter(
            name="--from",
            metavar="CELL",
            allow_leading_hyphen=True,
            help=f"13,17 or R14 or a marker. By default, the marker {', '.join(START_MARKERS)}.",
        ),
    ] = None
    goal: Annotated[
        str | None,
        Parameter(
            name="--to",
            metavar="CELL",
            allow_leading_hyphen=True,
            help=f"By default, the marker {', '.join(GOAL_MARKERS)}. The nearest counts.",
        ),
    ] = None
    movement: Annotated[
        str | None,
        Parameter(metavar="NAME", help="standard (the default for route) or king (for wave)."),
    ] = None
    diagonals: Annotated[
        str | None,
        Parameter(
            metavar="RULE",
            help="What a diagonal needs beside it: clear (both cells free), corner (one), "
            "always or never.",
        ),
    ] = None

    def router(self, board: Board, default_movement: str) -> Router:
        movement = read_movement(default_movement if self.movement is None else self.movement)
        if self.diagonals is not None:
            movement = replace(movement, diagonals=self.diagonals)
        return Router(board, movement)

    def start_on(self, board: Board, path: Path) -> Cell:
        cells = _named_cells(board, path, "--from", self.start, START_MARKERS)
        if len(cells) > 1:
            places = ", ".join(f"{board.a1(cell)} {cell}" for cell in cells[:3])
            raise InputError(
                f"{path} has {len(cells):,} starts: {places}{', ...' * (len(cells) > 3)}. Keep "
                f"one, or choose one, as in --from {cells[0].row},{cells[0].col}."
            )
        return cells[0]

    def goals_on(self, board: Board, path: Path) -> Cells:
        return _named_cells(board, path, "--to", self.goal, GOAL_MARKERS)


NO_TRIP_FLAGS = TripFlags()


def _named_cells(
    board: Board, path: Path, flag: str, address: str | None, defaults: tuple[str, ...]
) -> Cells:
    name = first_of(defaults, board.markers) if address is None else address
    if name is None:
        raise InputError(
            f"{path} has no {defaults[0]}. Mark one with {', '.join(defaults[1:-1])} or "
            f"{defaults[-1]}, or add {flag} ROW,COL."
        )
    others = [other for other in defaults if other in board.markers and other != name]
    if address is None and others:
        log.info("The %s is %s, not %s. Add %s to change that.", defaults[0], name, others[0], flag)
    try:
        return board.addresses.cells(name)
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None


def route(
    path: MapFile,
    /,
    *,
    trip: TripFlags = NO_TRIP_FLAGS,
    as_json: AsJson = False,
    output: Outputs = (),
    force: Force = False,
    picture: PictureFlags = NO_PICTURE_FLAGS,
    reading: ReadFlags = NO_READ_FLAGS,
) -> ExitCode:
    """Find the cheapest route across a map."""
    destination = Destination(output, picture, source=path, force=force)
    board = reading.load(path)
    start, goals = trip.start_on(board, path), trip.goals_on(board, path)
    try:
        found = trip.router(board, "standard").route(start, goals)
    except NoRoute as refusal:
        return _report_no_route(refusal, as_json, unwritten=destination.paths)
    scene = Scene.of(board, [found])
    destination.deliver(scene, draws=not as_json)
    return _report_route(scene, found, as_json)


def wave(
    path: MapFile,
    /,
    *,
    trip: TripFlags = NO_TRIP_FLAGS,
    ties: Annotated[
        str, Parameter(help="Among equal routes, take the straight one or go by reading-order.")
    ] = "straight",
    no_goal: Annotated[bool, Parameter(help="Seek no goal, and number every cell.")] = False,
    as_json: AsJson = False,
    output: Outputs = (),
    force: Force = False,
    picture: PictureFlags = NO_PICTURE_FLAGS,
    reading: ReadFlags = NO_READ_FLAGS,
) -> ExitCode:
    """Spread a wave from the start, counting steps, and trace the route back."""
    if no_goal and trip.goal is not None:
        raise InputError(f"--no-goal contradicts --to {trip.goal}. Leave one of them out.")
    destination = Destination(output, picture, source=path, force=force)
    board = reading.load(path)
    start, goals = trip.start_on(board, path), None if no_goal else trip.goals_on(board, path)
    router = trip.router(board, "king")
    try:
        spread = router.wave(start, goals, ties=ties)
    except NoRoute as refusal:
        return _report_no_route(refusal, as_json, unwritten=destination.paths)
    scene = Scene.of(board, [spread])
    destination.deliver(scene, draws=not as_json)
    if spread.route is not None:
        _note_any_slip(router, spread.route)
        return _report_route(scene, spread.route, as_json)
    if goals is not None:
        return _report_no_route(NoRoute("unreachable", f"{captions.title(scene)}."), as_json)
    extent = {"rounds": spread.last_round, "reached": int(np.count_nonzero(spread.labels >= 0))}
    print(json.dumps(extent) if as_json else f"{captions.title(scene)}.")
    return ExitCode.DONE


def _report_route(scene: Scene, found: Route, as_json: bool) -> ExitCode:
    answer = {"found": True, "steps": found.steps, "cost": found.cost}
    print(
        json.dumps(answer | {"cells": found.array.tolist()})
        if as_json
        else f"{captions.title(scene)}."
    )
    return ExitCode.DONE


def _report_no_route(
    refusal: NoRoute, as_json: bool, unwritten: list[Path] | None = None
) -> ExitCode:
    print(json.dumps({"found": False, "reason": refusal.reason}) if as_json else refusal)
    if unwritten:
        log.info("Did not write %s.", ", ".join(map(str, unwritten)))
    return ExitCode.ANSWER_IS_NO


def _note_any_slip(router: Router, found: Route) -> None:
    """Pupils rarely expect that a diagonal can pass between two walls."""
    if router.grid.is_hex or router.movement.diagonals != "always":
        return
    for index in np.flatnonzero(np.diff(found.array, axis=0).all(axis=1)).tolist():
        before, after = found.cells[index], found.cells[index + 1]
        if not (router.is_free((before.row, after.col)) or router.is_free((after.row, before.col))):
            log.info(
                "The route slips between two walls from %s to %s. Add --diagonals corner to "
                "forbid that.",
                before,
                after,
            )
            return
