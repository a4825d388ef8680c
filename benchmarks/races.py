"""The races. Each yields one result for each row of the table."""

import compileall
import math
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np

import tilewright as tw
from benchmarks import maps, truth
from benchmarks.entrants import (
    FIELD_ENTRANTS,
    FRACTION_ENTRANTS,
    KING_FIELD_ENTRANTS,
    ONE_CALL_ENTRANTS,
    PREPARED_ENTRANTS,
    ROUTE_ENTRANTS,
    W9_ENTRANTS,
    WAVE_ENTRANTS,
    SetUp,
)
from benchmarks.results import Growth, Race, Result, WrongAnswer
from benchmarks.timing import best_heats, race
from tilewright._kernels import block_steps
from tilewright.routing.route import PUBLISHED_TOLERANCE

SCENARIOS_RACED = 40
START_UP_RUNS = 30
WEIGHTED_TARGETS = (20, 35)
# A block holds little of a maze whose passages are one cell wide.
WEIGHTED_GAME_MAPS = {
    **dict.fromkeys(("Aftershock", "AR0011SR", "brc202d", "8room_000"), 15),
    "maze512-1-0": 4,
}


def _route_race(
    work: str,
    costs: maps.Costs,
    rule: str,
    queries: Sequence[maps.Query],
    best: Sequence[float],
    targets: tuple[float, ...],
    entrants: Mapping[str, SetUp] = PREPARED_ENTRANTS,
    rounding: float = 0,
) -> Race:
    def judge(index: int, cells: object) -> bool:
        cost = truth.walked_cost(costs, rule, queries[index], cells)
        return math.isclose(cost, best[index], rel_tol=1e-6, abs_tol=rounding)

    return race(work, entrants, costs, rule, queries, judge, *targets)


def wave() -> Iterator[Result]:
    for name, share in (("25% walls", 0.25), ("open", 0)):
        costs, start = maps.scattered_walls(1024, share), (512, 512)
        right = truth.distances(truth.explicit_graph(costs, "king"), costs.shape, start)

        def judge(_: int, labels: np.ndarray, right: np.ndarray = right) -> bool:
            return np.array_equal(labels, right)

        yield race(f"Wave, 1024², {name}", WAVE_ENTRANTS, costs, "king", [(start,)], judge, 15)


def fields() -> Iterator[Result]:
    speckled, rolling = maps.speckled_costs(1024), maps.rolling_terrain(1024)
    for name, costs, rule, target in (
        ("costs 1–4, king", speckled, "king", 8),
        ("costs 1–4, hexes", speckled, "hex", 15),
        ("costs 1–4, √2", speckled, "octile", 15),
        ("rolling terrain, √2", rolling, "octile", 15),
        ("roads at 0.5, √2", maps.roads_through_terrain(1024), "octile", 15),
    ):
        start = (512, 512) if costs is speckled else maps.far_queries(costs, 1)[0][0]
        right = truth.distances(truth.explicit_graph(costs, rule), costs.shape, start)

        def judge(_: int, field: np.ndarray, right: np.ndarray = right) -> bool:
            return np.allclose(field, right, rtol=1e-6, atol=0)

        entrants = KING_FIELD_ENTRANTS if rule == "king" else FIELD_ENTRANTS
        yield race(f"Field, 1024², {name}", entrants, costs, rule, [(start,)], judge, target)


def one_call() -> Iterator[Result]:
    for name, costs in (
        ("10% walls", maps.scattered_walls(512, 0.1)),
        ("weighted", maps.rolling_terrain(512)),
    ):
        queries = maps.far_queries(costs, 10)
        best = truth.best_costs(costs, "octile", queries)
        work = f"Set-up and one route, 512², {name}"
        result = _route_race(work, costs, "octile", queries, best, (1,), ONE_CALL_ENTRANTS)
        yield result._replace(our_set_up=None)


def threads() -> Iterator[Result]:
    costs = maps.rolling_terrain(512)
    router, pairs = tw.Router(costs, layout="odd-r"), maps.far_queries(costs, 400)
    asks = {str(count): partial(router.routes, pairs, threads=count) for count in (1, 2)}
    if asks["1"]() != asks["2"]():
        raise WrongAnswer("Two threads found other routes than one")
    best = best_heats(asks, [()], time.perf_counter)
    yield Growth("400 routes, wall time", "one thread, two", best["1"], best["2"], 1 / 1.6)


def short() -> Iterator[Result]:
    costs, margin = maps.scattered_walls(2048, 0.10), 50
    queries = maps.near_queries(costs, count=200, distance=20, margin=margin)
    best = [truth.best_nearby_cost(costs, "octile", query, margin) for query in queries]
    # tcod allocates the whole map for each query, which leaves it far behind here.
    yield _route_race("Route, 20 cells on 2048²", costs, "octile", queries, best, (2,), W9_ENTRANTS)


def _weighted_race(
    name: str, costs: maps.Costs, rule: str, targets: tuple[float, ...] = WEIGHTED_TARGETS
) -> Race:
    queries = maps.far_queries(costs, 40)
    best = truth.best_costs(costs, rule, queries)
    entrants = FRACTION_ENTRANTS if costs.dtype == float else PREPARED_ENTRANTS
    return _route_race(f"Route, {name}", costs, rule, queries, best, targets, entrants)


def hexes() -> Iterator[Result]:
    yield _weighted_race("weighted hexes, 512²", maps.rolling_terrain(512), "hex")
    yield _weighted_race("hexes with roads at 0.5", maps.roads_through_terrain(512), "hex")


def squares() -> Iterator[Result]:
    yield _weighted_race("weighted squares, 512²", maps.rolling_terrain(512), "octile")
    yield _weighted_race("squares with roads at 0.5", maps.roads_through_terrain(512), "octile")
    yield _weighted_race("squares of random costs 1–4", maps.speckled_costs(512), "octile")


def weighted_game_maps(folder: Path) -> Iterator[Result]:
    for name, target in WEIGHTED_GAME_MAPS.items():
        for path in sorted(folder.rglob(f"{name}.map"))[:1]:
            costs = maps.with_terrain(tw.load(path).masks("open") != 0)
            yield _weighted_race(f"{name} with costs 1–4", costs, "octile", (target,))


def instruction_sets() -> Iterator[Result]:
    """The block search in each instruction set that runs here, against the best of them."""
    costs, asks = maps.rolling_terrain(512), {}
    queries = maps.far_queries(costs, 40)
    for name, rank in block_steps.INSTRUCTION_SETS.items():
        with mock.patch.object(block_steps, "INSTRUCTION_SETS", {name: rank}):
            asks[name] = tw.Router(costs).route
            asks[name](*queries[0])  # which makes the kernel
    if len({tuple(ask(*query) for query in queries) for ask in asks.values()}) > 1:
        raise WrongAnswer("The instruction sets find different routes")
    (best_name, best), *others = best_heats(asks, queries).items()
    for name, seconds in others:
        limit = 6 if name == "plain" else 2
        yield Growth("Route, weighted squares, 512²", f"{best_name}, {name}", best, seconds, limit)


def no_route() -> Iterator[Result]:
    costs = maps.scattered_walls(1024, 0.10)
    costs[:, 520] = 0
    costs[511:514, 700:703] = 1
    queries = [((512, 512), (512, 701))]
    yield _route_race(
        "No route, 1024² split in two",
        costs,
        "octile",
        queries,
        [math.inf],
        (1000,),
        ROUTE_ENTRANTS,
    )


def start_up() -> Iterator[Result]:
    # An installed package has its bytecode. A checkout may not yet.
    compileall.compile_dir(Path(tw.__file__).parent, quiet=1)
    programs = {
        "ours": "import tilewright as tw; "
        "assert tw.route([[1] * 64, [0] * 63 + [1]] * 32, (0, 0), (62, 0)).steps > 62",
        "theirs": "import numpy",
    }
    best = dict.fromkeys(programs, math.inf)
    for _ in range(START_UP_RUNS):
        for name, program in programs.items():
            began = time.perf_counter()
            subprocess.run([sys.executable, "-c", program], check=True)
            best[name] = min(best[name], time.perf_counter() - began)
    yield Race("Start to first route", best["ours"], "import numpy", best["theirs"], 1 / 1.4)


def moving_ai(folder: Path) -> Iterator[Result]:
    """Check every scenario of every map in `folder`, and race on an even sample of them."""
    scenario_files = {path.name: path for path in folder.rglob("*.map.scen")}
    checked = skipped = 0
    for path in sorted(folder.rglob("*.map")):
        if f"{path.name}.scen" not in scenario_files:
            continue
        board = tw.load(path)
        costs = (board.masks("open") != 0).astype(np.uint8)
        listed = tw.load_scenarios(scenario_files[f"{path.name}.scen"], board)
        valid = [trip for trip in listed if costs[trip.start] and costs[trip.goal]]
        _check_lengths(path, board, costs, valid)
        checked, skipped = checked + len(valid), skipped + len(listed) - len(valid)

        moving = sorted((trip for trip in valid if trip.length), key=lambda trip: trip.length)
        picks = np.linspace(0, len(moving) - 1, SCENARIOS_RACED).astype(int)
        queries = [(tuple(moving[pick].start), tuple(moving[pick].goal)) for pick in picks]
        best = [moving[pick].length for pick in picks]
        work, targets = f"Route, {path.stem}", _targets(path)
        yield _route_race(
            work, costs, "octile", queries, best, targets, rounding=PUBLISHED_TOLERANCE
        )
    print(
        f"{checked:,} scenarios gave the published length; {skipped} with a blocked end were "
        "left out.",
        file=sys.stderr,
    )


def _targets(path: Path) -> tuple[float, ...]:
    """Without and with `prepare`. Clutter leaves a search little to jump over."""
    return (4,) if path.stem.startswith(("random", "maze512-1-")) else (50, 150)


def _check_lengths(
    path: Path, board: tw.Board, costs: maps.Costs, scenarios: Sequence[tw.Scenario]
) -> None:
    router, pairs = tw.Router(board), [(trip.start, trip.goal) for trip in scenarios]
    routes = router.routes(pairs) + router.prepare().routes(pairs)
    for trip, route in zip([*scenarios, *scenarios], routes, strict=True):
        walked = truth.walked_cost(costs, "octile", (trip.start, trip.goal), route.array)
        if not (
            abs(walked - trip.length) <= PUBLISHED_TOLERANCE and math.isclose(walked, route.cost)
        ):
            raise WrongAnswer(f"{path.name}: {trip} came out as {route}, walked at {walked}")
