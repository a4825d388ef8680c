"""Routes across a stack of levels, by their stairs and through portals."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from tilewright.board import Board, Terrain
from tilewright.board.entry_costs import HIGHEST_COST
from tilewright.board.queries import cells_where, has_tag, has_terrain
from tilewright.errors import (
    InputError,
    NoRoute,
    count_of,
    located,
    quote,
    real_number,
    whole_number,
)
from tilewright.grid import Cell, CellLike, Cells, CellsLike
from tilewright.routing.field import Field
from tilewright.routing.movement import MovementLike, read_movement
from tilewright.routing.route import Route
from tilewright.routing.router import MapLike, Router, context_of, router_for
from tilewright.routing.searcher import FIRST_RADIUS, RADIUS_GROWTH
from tilewright.routing.sources import Sources

STAIRS_COST = 1.0
# A way must be cheaper by more than rounding, or free portals could improve each other forever.
IMPROVEMENT = 1 - 1e-12

Place = tuple[int, Cell]
PortalLike = tuple[tuple[int, CellLike], tuple[int, CellLike], float]


class Portal(NamedTuple):
    start: Place
    end: Place
    cost: float


class Stairs(NamedTuple):
    """Those of one level, as of a version of its board."""

    version: int
    up: set[Cell]
    down: set[Cell]


class Arrival(NamedTuple):
    """The cheapest known way to a place: by a route of `field` to `exit`, and then for `toll`."""

    cost: float
    field: Field
    exit: Place
    toll: float


class Journey(NamedTuple):
    """A way across levels. `legs` are (level, route) pairs, with stairs or a portal between them.

    `cost` includes the stairs and portals. A leg may have no steps.
    """

    cost: float
    legs: list[tuple[int, Route]]


class LevelRouter:
    """Finds the cheapest way across `boards`, which are levels 0, 1, 2 and so on from the top.

    A place is (level, cell). Stairs down lead to the stairs up on the same cell of the next level,
    and back, at a cost of 1. So do those of a pair that lie apart, if they are the only ones left.
    Each of `portals` is (from a place, to a place, cost), and leads one way. A level is a
    board, an array or a `Router`, and `routers` has the router of each.

    >>> levels = LevelRouter([[[1, 1, 1]], [[1, 1]]], portals=[((0, (0, 2)), (1, (0, 0)), 5)])
    >>> journey = levels.route((0, (0, 0)), (1, (0, 1)))
    >>> journey.cost, [(level, route.steps) for level, route in journey.legs]
    (8.0, [(0, 2), (1, 1)])
    """

    def __init__(
        self,
        boards: Iterable[MapLike | Router],
        movement: MovementLike | None = None,
        *,
        portals: Iterable[PortalLike] | None = (),
    ) -> None:
        rules = None if movement is None else read_movement(movement)
        routers = []
        for level, board in enumerate([boards] if isinstance(boards, Board) else boards):
            with located(f"Level {level}"):
                routers.append(router_for(board, rules, None, None))
        if not routers:
            raise InputError("The list of levels is empty: give at least one map.")
        self.routers = tuple(routers)
        self._stairs = [Stairs(-1, set(), set())] * len(routers)
        self._portals = []
        for number, portal in enumerate(portals or ()):
            with located(f"Portal {number}"):
                self._portals.append(self._read_portal(portal))

    def _read_portal(self, portal: Any) -> Portal:
        if not isinstance(portal, Sequence) or len(portal) != len(Portal._fields):
            raise InputError(f"Give ((level, cell), (level, cell), cost), not {quote(portal)}.")
        start, end, cost = portal
        if not 0 <= real_number("Its cost", cost) <= HIGHEST_COST:
            raise InputError(f"Its cost cannot be {quote(cost)}: give 0 to {HIGHEST_COST:g}.")
        return Portal(self._read_place(start), self._read_place(end), float(cost))

    def _read_level(self, place: Any) -> int:
        is_pair = isinstance(place, tuple | list) and len(place) == 2
        if not is_pair or not isinstance(place[1], Iterable):
            raise InputError(f"{quote(place)} is not a place: give (level, cell), as (0, (3, 4)).")
        level = whole_number("A level", place[0])
        if not 0 <= level < len(self.routers):
            raise InputError(f"There is no level {level}: give 0 to {len(self.routers) - 1}.")
        return level

    def _read_place(self, place: Any) -> Place:
        level = self._read_level(place)
        with located(f"Level {level}"):
            return level, context_of(self.routers[level]).addresses.cell(place[1])

    def route(self, start: tuple[int, CellLike], goal: tuple[int, CellsLike]) -> Journey:
        """The cheapest way between two places. Of several goal cells the cheapest to reach counts.

        Raises `NoRoute` if there is none.
        """
        first, last_level = self._read_place(start), self._read_level(goal)
        with located(f"Level {last_level}"):
            goals = context_of(self.routers[last_level]).addresses.cells(goal[1])
        self._require_free(first[0], "start", [first[1]])
        self._require_free(last_level, "goal", list(goals))
        stairs, loose_stairs = self._join_stairs()
        leaving: dict[int, list[Portal]] = {}
        for portal in (*stairs, *self._portals):
            if self.routers[portal.end[0]].is_free(portal.end[1]):
                leaving.setdefault(portal.start[0], []).append(portal)
        walk = None
        if first[0] == last_level:  # a plain walk limits how far the fields spread
            with suppress(NoRoute):
                route = self.routers[last_level].route(first[1], goals)
                walk = Journey(route.cost, [(last_level, route)])
        for limit in self._limits(walk.cost if walk else math.inf):
            if journey := self._search(first, last_level, goals, leaving, limit):
                return journey
        if walk is None:
            target = goals[0] if len(goals) == 1 else f"any of {len(goals)} goals"
            message = f"No route leads from {first[1]} on level {first[0]} to {target} on level "
            raise NoRoute("unreachable", f"{message}{last_level}.{_loose_in_words(loose_stairs)}")
        return walk

    def _limits(self, last: float) -> Iterator[float]:
        """Costs that rise to `last`, so that a short journey stays local on a large map."""
        step = min(context_of(router).searcher().steps.cheapest_step for router in self.routers)
        side, radius = max(max(router.grid.shape) for router in self.routers), FIRST_RADIUS
        while radius * RADIUS_GROWTH < side and radius * step < last:
            yield radius * step
            radius *= RADIUS_GROWTH
        yield last

    def _search(
        self,
        start: Place,
        last_level: int,
        goals: Cells,
        leaving: dict[int, list[Portal]],
        limit: float,
    ) -> Journey | None:
        """The cheapest journey that costs less than `limit`, by Bellman-Ford on the levels.

        One field carries all of a level's new arrivals to all of its portals, so the work grows
        with the legs of a journey and not with the portals.
        """
        arrivals: dict[Place, Arrival] = {}
        waiting: dict[int, dict[Cell, float]] = {start[0]: {start[1]: 0.0}}
        best = None
        while waiting:
            level = min(waiting, key=lambda level: min(waiting[level].values()))
            fresh = waiting.pop(level)
            if (least := min(fresh.values())) >= limit:
                break
            sources = Sources.of(Cells(list(fresh)), np.array(list(fresh.values())) - least)
            field = self.routers[level]._field(sources, budget=limit - least)
            if level == last_level:
                goal = min(goals, key=field.__getitem__)
                if (cost := least + field[goal]) < limit * IMPROVEMENT:
                    best, limit = Arrival(cost, field, (level, goal), 0), cost
            for portal in leaving.get(level, ()):
                cost, known = least + field[portal.start[1]] + portal.cost, arrivals.get(portal.end)
                is_better = cost < min(limit, known.cost if known else math.inf) * IMPROVEMENT
                if is_better and portal.end != start:
                    arrivals[portal.end] = Arrival(cost, field, portal.start, portal.cost)
                    waiting.setdefault(portal.end[0], {})[portal.end[1]] = cost
        legs, total = [], 0.0
        while best is not None:
            level, route = best.exit[0], best.field.route(best.exit[1])
            legs.append((level, route))
            total += best.toll + route.cost
            best = arrivals.get((level, route.start))
        return Journey(total, legs[::-1]) if legs else None

    def _require_free(self, level: int, end: str, cells: list[Cell]) -> None:
        try:
            context_of(self.routers[level]).require_free_on_map(end, cells)
        except NoRoute as refusal:
            raise NoRoute(refusal.reason, f"Level {level}: {refusal}") from None

    def _join_stairs(self) -> tuple[list[Portal], list[Place]]:
        """The stairs as portals both ways, and those between two levels that have no partner."""
        for level, router in enumerate(self.routers):
            board = context_of(router).board
            if board is not None and (version := board.version) != self._stairs[level].version:
                up = cells_where(has_tag(board, "upward"))
                down = cells_where(has_terrain(board, _leads_down))
                self._stairs[level] = Stairs(version, set(up), set(down))
        portals, loose = [], []
        for level, (upper, lower) in enumerate(pairwise(self._stairs)):
            pairs = [(cell, cell) for cell in sorted(upper.down & lower.up)]
            tops, bottoms = sorted(upper.down - lower.up), sorted(lower.up - upper.down)
            if len(tops) == len(bottoms) == 1:
                pairs.append((tops.pop(), bottoms.pop()))
            loose += [(level, cell) for cell in tops] + [(level + 1, cell) for cell in bottoms]
            for top, bottom in pairs:
                ends = (level, top), (level + 1, bottom)
                portals += [Portal(*ends, STAIRS_COST), Portal(*ends[::-1], STAIRS_COST)]
        return portals, loose

    def __repr__(self) -> str:
        levels, portals = count_of(len(self.routers), "level"), len(self._portals)
        return f"<LevelRouter for {levels}, with {count_of(portals, 'portal')}>"


def _leads_down(terrain: Terrain) -> bool:
    return "stairs" in terrain.tags and "upward" not in terrain.tags


def _loose_in_words(stairs: list[Place]) -> str:
    if not stairs:
        return ""
    (level, cell), others = stairs[0], len(stairs) - 1
    return (
        f" The stairs at {cell} on level {level}{f' and {others} more' if others else ''} have no "
        "clear partner on the level that they lead to: join them with portals."
    )
