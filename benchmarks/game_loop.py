"""What a game asks in a frame or a turn: monsters' steps, the fewest turns, a way downstairs."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import tcod.path

import tilewright as tw
from benchmarks import maps, truth
from benchmarks.results import Growth, Race, Result, WrongAnswer
from benchmarks.timing import best_heats

MONSTERS = 200
POINTS = 5


def frame() -> Iterator[Result]:
    """Both cut corners, as tcod must. Its steps only go downhill, so they are not judged."""
    costs = maps.rolling_terrain(128)
    (hero, _), *others = maps.far_queries(costs, 1 + MONSTERS)
    monsters = [monster for monster, _ in others if monster != hero]
    router = tw.Router(costs, tw.Movement(diagonals="always", diagonal_cost=1.5))

    def ours(cells: np.ndarray) -> np.ndarray:
        return router.field(hero, toward=True).steps(cells)

    def theirs() -> list[np.ndarray]:
        distances = tcod.path.maxarray(costs.shape, np.int32)
        distances[hero] = 0
        tcod.path.dijkstra2d(distances, costs, 2, 3, out=distances)
        return [tcod.path.hillclimb2d(distances, cell, True, True)[1] for cell in monsters]

    cells = np.array(monsters)
    right = truth.distances(truth.explicit_graph(costs, "3:2").T, costs.shape, hero)
    steps = ours(cells)
    paid = truth.step_costs(costs, "3:2", *cells.T, *(steps - cells).T)
    if not np.allclose(right[tuple(cells.T)], paid + right[tuple(steps.T)]):
        raise WrongAnswer("A monster's step is not on a cheapest route")
    best = best_heats({"ours": partial(ours, cells), "tcod": theirs}, [()])
    work = f"A frame: a field on weighted 128², and {MONSTERS} steps"
    yield Race(work, best["ours"], "tcod", best["tcod"], 5)


def turns() -> Iterator[Result]:
    terrain = np.maximum(maps.rolling_terrain(128), 1)
    trips = maps.near_queries(terrain, count=50, distance=20, margin=40)
    asks = {}
    for repeats in (1, 16):
        router = tw.Router(np.tile(terrain, (repeats, repeats)), layout="odd-r")
        asks[str(repeats)] = ask = partial(router.route, points=POINTS)
        saved = [len(router.route(*t).turns(POINTS)) - len(ask(*t).turns(POINTS)) for t in trips]
        if min(saved) < 0 or not any(saved):
            raise WrongAnswer("Routes of the fewest turns are no quicker than the cheapest")
    best = best_heats(asks, trips)
    yield Growth("Fewest turns, 20 hexes apart", "128², 2048²", best["1"], best["16"], 1.5)


def levels() -> Iterator[Result]:
    boards, asks = tw.generate_levels("crypt", 32, seed=1), {}
    for count in (4, 32):
        router = tw.LevelRouter(boards[:count])
        asks[str(count)] = ask = partial(router.route, (0, "start"), (count - 1, "goal"))
        walks = sum(tw.route(board, "start", "goal").cost for board in boards[:count])
        if not math.isclose(ask().cost, walks + count - 1):
            raise WrongAnswer(f"The way down {count} levels is not the sum of its parts")
    best = best_heats(asks, [()])
    yield Growth("A journey down, a level", "4 levels, 32", best["4"] / 4, best["32"] / 32, 1.5)

    asks = {}
    for side in (256, 2048):
        costs = np.tile(maps.speckled_costs(128), (side // 128,) * 2)
        portals = [((0, (60, 60 + gap)), (1, (60 + gap, 60)), 1) for gap in (1, 3)]
        router = tw.LevelRouter([costs, costs], portals=portals)
        asks[str(side)] = partial(router.route, (0, (58, 60)), (1, (64, 62)))
    if len({ask().cost for ask in asks.values()}) > 1:
        raise WrongAnswer("A short journey's cost depends on the size of the map")
    best = best_heats(asks, [()])
    yield Growth("A short journey through a portal", "256², 2048²", *best.values(), 1.5)
