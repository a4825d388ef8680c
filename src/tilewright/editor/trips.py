"""What the Route panel asks about moving on the board, and the answer to it."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tilewright import api
from tilewright.board import Board
from tilewright.board.markers import GOAL_MARKERS, PLAYER_PREFIX, START_MARKERS, STOCK, first_of
from tilewright.board.queries import has_terrain
from tilewright.editor.document import Document
from tilewright.editor.painting import is_obstacle
from tilewright.errors import InputError, NoPlan, NoRoute, count_of
from tilewright.grid import Cell, Cells
from tilewright.routing import MOVEMENTS, Field, Movement, Route, Router, Wave, usual_movement
from tilewright.routing.crowds import ends
from tilewright.routing.crowds.moves import Gathering, Moves, Plan
from tilewright.scene import Scene, captions
from tilewright.sight import Sight, visible

# Plans are worked out again after every stroke, so they get less than the usual effort.
EFFORT, IMPROVE_EFFORT = 0.05, 0.02
MAX_TICKS = 5000
MAX_POSITIONS = 2**22
UNITS_LISTED = 24


@dataclass(frozen=True)
class Trip:
    """`shown` is one of `QUERIES`. The nearest of the `goals` counts.

    `points` are what a unit has to spend in a turn. With no `preset`, it moves as it would on the
    command line.
    """

    start: Cell
    goals: tuple[Cell, ...]
    shown: str = "nothing"
    preset: str = ""
    diagonals: str | None = None
    points: float = 12
    radius: int = 8
    units: int = 12

    @property
    def has_goal(self) -> bool:
        return self.shown in ("route", "wave")

    def movement(self, board: Board) -> Movement:
        usual = usual_movement(board, "king" if self.shown == "wave" else "standard")
        rules = MOVEMENTS[self.preset] if self.preset else usual
        return rules if self.diagonals is None else replace(rules, diagonals=self.diagonals)


@dataclass
class Answer:
    """`results` are for exports. The rest is for the page. `turn_ends` lie on the route."""

    words: str = ""
    results: list[Route | Wave | Field | Sight | Moves] = field(default_factory=list)
    route: Route | None = None
    turn_ends: list[Cell] = field(default_factory=list)


def marked_ends(board: Board) -> dict[str, Any]:
    """The fields of a `Trip` that the markers give. Two players' starts serve as its ends."""
    start = first_of((*START_MARKERS, f"{PLAYER_PREFIX}1"), board.markers)
    goal = first_of((*GOAL_MARKERS, f"{PLAYER_PREFIX}2"), board.markers)
    found = {"start": start and board.markers[start][0], "goals": goal and board.markers[goal]}
    return {end: cells for end, cells in found.items() if cells}


def default_ends(board: Board) -> dict[str, Any]:
    """Its markers, or else its first and last cell that can be entered."""
    free = np.flatnonzero(~has_terrain(board, is_obstacle))
    places = free[[0, -1]].tolist() if len(free) else [0, 0]
    first, last = (Cell(*divmod(place, board.grid.cols)) for place in places)
    return {"start": first, "goals": (last,)} | marked_ends(board)


def answer(trip: Trip, document: Document) -> Answer:
    """If there is no route, the answer says why, and keeps any range or field."""
    found, query = Answer(), QUERIES[trip.shown]
    try:
        if query is not None:
            query(found, trip, document.board, document.router(trip.movement(document.board)))
    except NoRoute as refusal:
        found.words = str(refusal)
    return found


def _route(found: Answer, trip: Trip, board: Board, router: Router) -> None:
    try:
        route = router.route(trip.start, Cells(trip.goals), points=trip.points)
    except (InputError, NoRoute):  # the cheapest route then shows which step is too dear
        route = router.route(trip.start, Cells(trip.goals))
    found.route = route
    found.results.append(route)
    found.words = f"Cost {captions.cost_in_words(route.cost)}, in {count_of(route.steps, 'step')}"
    try:
        turns = route.turns(trip.points)
    except InputError as error:
        found.words += f". {error}"
    else:
        found.turn_ends = [turn.goal for turn in turns[:-1]]
        found.words += f" and {count_of(len(turns), 'turn')}."


def _range(found: Answer, trip: Trip, board: Board, router: Router) -> None:
    reach = router.reach(trip.start, trip.points if trip.shown == "range" else math.inf)
    cells, most = count_of(len(reach.cells), "cell"), reach.cost[reach.cells.indices].max()
    found.results = [reach]
    if trip.shown == "range":
        found.words = f"{cells} within a cost of {captions.cost_in_words(trip.points)}."
    else:
        found.words = f"{cells} in reach. The farthest costs {captions.cost_in_words(most)}."


def _sight(found: Answer, trip: Trip, board: Board, router: Router) -> None:
    sight = visible(board, trip.start, trip.radius)
    found.results, found.words = [sight], f"{count_of(len(sight.cells), 'cell')} in sight."


def _wave(found: Answer, trip: Trip, board: Board, router: Router) -> None:
    wave = router.wave(trip.start, Cells(trip.goals))
    found.results, found.route = [wave], wave.route
    if wave.route:
        found.words = f"The wave reaches the goal in {count_of(wave.route.steps, 'step')}."
    else:
        found.words = f"The wave ends after {count_of(wave.last_round, 'round')}, with no route."


def _crowd(found: Answer, trip: Trip, board: Board, router: Router) -> None:
    try:
        moves = _find_moves(board, router, trip.shown, trip.units)
    except (InputError, NoPlan) as refusal:
        found.words = str(refusal)
        return
    if (moves.ticks + 1) * moves.units > MAX_POSITIONS:
        found.words = (
            f"The studio plays up to {MAX_POSITIONS:,} ticks times units. Use fewer units."
        )
        return
    scene = Scene(board, moves=moves)
    details = captions.delay(moves) if isinstance(moves, Plan) else ""
    if isinstance(moves, Gathering):
        loads = ", ".join(map(str, moves.deliveries[:UNITS_LISTED]))
        if moves.units > UNITS_LISTED:
            loads += ", .."
        details = f"By unit: {loads}. {captions.shortfall(scene, moves)}"
    found.results, found.words = [moves], f"{captions.title(scene)}. {details}".strip()


QUERIES = {
    "nothing": None,
    "route": _route,
    "range": _range,
    "field": _range,
    "sight": _sight,
    "wave": _wave,
    Plan.kind: _crowd,
    Gathering.kind: _crowd,
}


def saved_moves(board: Board) -> Moves | None:
    """Those that the board's file came with."""
    moves = board.source and board.source.moves
    return moves if isinstance(moves, Moves) else None


def _find_moves(board: Board, router: Router, kind: str, units: int) -> Moves:
    """A plan or a gathering. It is the file's own, until the map or the question changes."""
    saved = saved_moves(board)
    if saved is not None and board._unchanged_source and _answers_trip(saved, router, kind, units):
        return saved
    if kind == Gathering.kind:
        board = _with_first_stock(saved, board) if isinstance(saved, Gathering) else board
        return api.gather(board, movement=router.movement, ticks=MAX_TICKS)
    starts, goals = ends.marked_ends(board)
    if isinstance(saved, Plan) and saved.units == units:
        starts, goals = saved.starts, saved.goals
    elif not len(starts) == len(goals) > 1:  # one pair is the route's
        starts, goals = ends.scattered_ends(router, units, seed=0)
    return api.plan(router, starts, goals, effort=EFFORT, improve=IMPROVE_EFFORT)


def _answers_trip(saved: Moves, router: Router, kind: str, units: int) -> bool:
    asked, own = router.movement, saved.movement
    is_same_mover = asked.diagonals == own.diagonals and (
        asked.name == own.name or own.name not in MOVEMENTS
    )
    return saved.kind == kind and is_same_mover and (kind != Plan.kind or saved.units == units)


def _with_first_stock(saved: Gathering, board: Board) -> Board:
    """A copy whose resources have the loads that they began with, unless they name their own."""
    stocked = board.copy()
    with stocked.edit() as edit:
        for cell, loads in saved.stock_at(-1).items():
            if not board.has_attribute(STOCK)[cell]:
                edit.set_attribute(STOCK, cell, loads)
    return stocked
