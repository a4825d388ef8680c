"""A tab's question about moving: its two ends, its movement, and what to show."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tilewright.board import Board
from tilewright.board.markers import GOAL_MARKERS, START_MARKERS, first_of
from tilewright.drawing.shape import CellShape
from tilewright.errors import InputError, NoPlan, NoRoute, count_of
from tilewright.grid import Cell
from tilewright.routing import MOVEMENTS, Field, Movement, Route, Router, Wave, usual_movement
from tilewright.routing.crowds.moves import Moves
from tilewright.routing.movement import DIAGONAL_RULES
from tilewright.scene.captions import cost_in_words
from tilewright.scene.heat import Heat
from tilewright.sight import Sight, visible
from tilewright.studio import crowds
from tilewright.studio.messages import Json, Message
from tilewright.studio.overlays import Overlay, fog_overlay, heat_overlay

SHOWN = ("nothing", "route", "range", "field", "sight", "wave", *crowds.KINDS)
MOST_POINTS = 10_000


@dataclass(frozen=True)
class Trip:
    """`points` are what a unit has to spend in a turn, how far it sees, or how many there are."""

    start: Cell
    goal: Cell
    shown: str = "nothing"
    preset: str = "standard"
    diagonals: str | None = None
    points: int = 12

    def on(self, board: Board) -> "Trip":
        """The same question between a new board's own ends."""
        start, goal = usual_ends(board)
        return replace(self, start=start, goal=goal)

    def changed_by(self, message: Message, plan: CellShape) -> "Trip":
        trip = self
        for end in ("start", "goal"):
            if message.has(end) and (cell := plan.geometry.cell_at(*message.point(end))):
                trip = replace(trip, start=cell) if end == "start" else replace(trip, goal=cell)
        if message.has("shown"):
            rule = message.choice("diagonals", ("", *DIAGONAL_RULES))
            trip = replace(
                trip,
                shown=message.choice("shown", SHOWN),
                preset=message.choice("movement", MOVEMENTS),
                diagonals=rule or None,
                points=message.whole("points", 1, MOST_POINTS),
            )
        return trip

    def movement(self, board: Board) -> Movement:
        usual = usual_movement(board, self.preset)
        return usual if self.diagonals is None else replace(usual, diagonals=self.diagonals)


def marked_ends(board: Board) -> dict[str, Cell]:
    ends = {"start": START_MARKERS, "goal": GOAL_MARKERS}
    names = {end: first_of(markers, board.markers) for end, markers in ends.items()}
    return {end: board.markers[name][0] for end, name in names.items() if name}


def usual_ends(board: Board) -> tuple[Cell, Cell]:
    """Its markers, or else its first and last cell that is not a wall."""
    free, marked = np.flatnonzero(board.masks("wall") == 0), marked_ends(board)
    places = free[[0, -1]].tolist() if len(free) else [0, 0]
    first, last = (Cell(*divmod(place, board.grid.cols)) for place in places)
    return marked.get("start", first), marked.get("goal", last)


@dataclass
class Answer:
    """`results` are for exports, `facts` for the page, and `overlay` for the cells in view."""

    facts: Json
    results: tuple[Route | Wave | Field | Sight | Moves, ...] = ()
    moves: Moves | None = None
    overlay: Overlay | None = None


def answer(trip: Trip, board: Board, router: Router | None, plan: CellShape) -> Answer:
    """There is no router if nothing is to be shown."""
    ends = {"start": plan.geometry.center(trip.start), "goal": plan.geometry.center(trip.goal)}
    found = Answer(
        {
            "type": "trip",
            "shown": trip.shown,
            **ends,
            "route": [],
            "turns": [],
            "rounds": 0,
            "words": "",
        }
    )
    try:
        if router is not None and trip.shown in crowds.KINDS:
            _march(found, trip, board, router)
        elif router is not None:
            _search(found, trip, board, router, plan)
    except NoRoute as refusal:
        found.facts["words"] = str(refusal)
    return found


def _march(found: Answer, trip: Trip, board: Board, router: Router) -> None:
    try:
        moves = crowds.moves_on(board, router, trip.shown, trip.points)
        found.facts["words"] = crowds.words_for(board, moves)
        found.results, found.moves = (moves,), moves
    except (InputError, NoPlan) as refusal:
        found.facts["words"] = str(refusal)


def _search(found: Answer, trip: Trip, board: Board, router: Router, plan: CellShape) -> None:
    facts, spread = found.facts, None
    route: Route | None = None
    if trip.shown == "sight":
        sight = visible(board, trip.start, trip.points)
        found.results, found.overlay = (sight,), fog_overlay(sight.mask)
        facts["words"] = f"{count_of(len(sight.cells), 'cell')} in sight."
    elif trip.shown == "wave":
        wave = router.wave(trip.start, trip.goal)
        found.results, found.overlay, route = (wave,), heat_overlay(Heat.of(wave)), wave.route
        facts["rounds"] = wave.last_round
        facts["words"] = (
            f"{count_of(route.steps, 'step')}." if route else "The wave finds no route."
        )
    else:
        if trip.shown != "route":
            spread = router.reach(trip.start, trip.points if trip.shown == "range" else math.inf)
            found.results, found.overlay = (spread,), heat_overlay(Heat.of(spread))
        route = router.route(trip.start, trip.goal)
        found.results += (route,)
        facts["words"] = f"Cost {cost_in_words(route.cost)}, in {count_of(route.steps, 'step')}"
        try:
            turns = route.turns(trip.points)
            facts["turns"] = [plan.geometry.center(turn.goal) for turn in turns[:-1]]
            facts["words"] += f" and {count_of(len(turns), 'turn')}."
        except InputError as error:
            facts["words"] += f". {error}"
    if route is not None:
        facts["route"] = plan.centers(route.array).tolist()
