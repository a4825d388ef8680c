"""How each library is called. An entrant's set-up is timed apart from its queries.

A peer is timed on its own call alone. Converting its answer for the judge is not counted.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import dijkstra3d
import numpy as np
import tcod.path
from w9_pathfinding import envs, pf

import tilewright as tw
from benchmarks import truth
from benchmarks.maps import Costs, Pair

# tcod takes whole costs only. These are √2 apart to within 4e-7.
STRAIGHT, DIAGONAL = 985, 1393


class Entrant(NamedTuple):
    ask: Callable[..., Any]
    convert: Callable[[Any], Any]


SetUp = Callable[[Costs, str], Entrant]


def _router(costs: Costs, rule: str) -> tw.Router:
    movement = "king" if rule == "king" else "standard"
    return tw.Router(costs, movement, layout="odd-r" if rule == "hex" else "square")


def our_routes(costs: Costs, rule: str, *, prepared: bool = False) -> Entrant:
    router = _router(costs, rule).prepare() if prepared else _router(costs, rule)

    def ask(start: Pair, goal: Pair) -> tw.Route | None:
        try:
            return router.route(start, goal)
        except tw.NoRoute:
            return None

    return Entrant(ask, lambda route: route and route.array)


def _w9_routes(finder_class: type) -> SetUp:
    def set_up(costs: Costs, rule: str) -> Entrant:
        weights = np.where(costs > 0, costs.astype(float), -1).tolist()
        if rule == "hex":
            world = envs.HexGrid(weights, layout=envs.HexLayout.odd_r)
        else:
            world = envs.Grid(
                weights,
                diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
                diagonal_movement_cost_multiplier=math.sqrt(2),
            )
        finder = finder_class(world)
        return Entrant(
            lambda start, goal: finder.find_path(start[::-1], goal[::-1]),
            lambda points: [point[::-1] for point in points],
        )

    return set_up


def tcod_routes(costs: Costs, rule: str) -> Entrant:
    graph = tcod.path.CustomGraph(costs.shape)
    rows, cols = np.indices(costs.shape)
    diagonal = DIAGONAL if rule == "octile" else STRAIGHT
    for down, right in truth.STEPS:
        allowed = truth.step_costs(costs, rule, rows, cols, down, right) > 0
        length = diagonal if down and right else STRAIGHT
        graph.add_edge((down, right), length, cost=costs, condition=allowed)
    graph.set_heuristic(cardinal=STRAIGHT, diagonal=diagonal)

    def ask(start: Pair, goal: Pair) -> Any:
        finder = tcod.path.Pathfinder(graph)
        finder.add_root(start)
        return finder.path_to(goal)

    # Where there is no route, tcod answers with the goal alone.
    return Entrant(ask, lambda cells: cells if len(cells) > 1 else None)


def our_wave(costs: Costs, rule: str) -> Entrant:
    router = _router(costs, rule)
    return Entrant(
        lambda start: router.wave(start).labels, lambda labels: np.where(labels < 0, np.inf, labels)
    )


def our_field(costs: Costs, rule: str) -> Entrant:
    router = _router(costs, rule)
    return Entrant(lambda start: router.field(start).cost, np.asarray)


def dijkstra3d_field(costs: Costs, rule: str) -> Entrant:
    field = np.asfortranarray(np.where(costs > 0, costs, np.inf).astype(np.float32))
    return Entrant(
        lambda start: dijkstra3d.distance_field(field, start, connectivity=8), np.squeeze
    )


def tcod_field(costs: Costs, rule: str) -> Entrant:
    def ask(start: Pair) -> Any:
        steps = tcod.path.maxarray(costs.shape, np.int32)
        steps[start] = 0
        return tcod.path.dijkstra2d(steps, costs, 1, 1, out=steps)

    return Entrant(ask, lambda steps: np.where(steps == np.iinfo(np.int32).max, np.inf, steps))


def scipy_field(costs: Costs, rule: str) -> Entrant:
    graph = truth.explicit_graph(costs, rule)
    return Entrant(lambda start: truth.distances(graph, costs.shape, start), np.asarray)


def with_set_up(set_up: SetUp) -> SetUp:
    """The same entrant, starting from the bare array for every query."""

    def from_scratch(costs: Costs, rule: str) -> Entrant:
        return Entrant(lambda *query: set_up(costs, rule).ask(*query), set_up(costs, rule).convert)

    return from_scratch


def our_one_call(costs: Costs, rule: str) -> Entrant:
    return Entrant(lambda start, goal: tw.route(costs, start, goal), lambda route: route.array)


US, US_PREPARED = "tilewright", "tilewright, prepared"
W9_ENTRANTS: dict[str, SetUp] = {
    US: our_routes,
    "w9 A*": _w9_routes(pf.AStar),
    "w9 bidirectional A*": _w9_routes(pf.BiAStar),
}
ROUTE_ENTRANTS = {**W9_ENTRANTS, "tcod": tcod_routes}
PREPARED_ENTRANTS = {**ROUTE_ENTRANTS, US_PREPARED: partial(our_routes, prepared=True)}
FRACTION_ENTRANTS = {name: each for name, each in PREPARED_ENTRANTS.items() if name != "tcod"}
ONE_CALL_ENTRANTS = {name: with_set_up(set_up) for name, set_up in ROUTE_ENTRANTS.items()}
ONE_CALL_ENTRANTS[US] = our_one_call
FIELD_ENTRANTS: dict[str, SetUp] = {US: our_field, "SciPy": scipy_field}
KING_FIELD_ENTRANTS = {**FIELD_ENTRANTS, "dijkstra3d": dijkstra3d_field, "tcod": tcod_field}
WAVE_ENTRANTS: dict[str, SetUp] = {
    US: our_wave,
    "dijkstra3d": dijkstra3d_field,
    "tcod": tcod_field,
    "SciPy": scipy_field,
}
