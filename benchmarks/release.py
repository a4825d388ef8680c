"""Races this checkout against release 0.1.0, on work that no other library does.

Each runs this file in a process of its own, in turns. The release is built from git's history.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import tilewright as tw
from benchmarks import maps
from benchmarks.results import Race, Result, WrongAnswer

RELEASE = "2494820"
ROUTE = "Route, a 512² world with roads, `foot`"
FIELD = "Field, that world"
PREPARE = "`prepare()`, weighted squares, 512²"
GENERATE = "Generate a world of 1024²"
TARGETS = {ROUTE: 2.5, FIELD: 3, PREPARE: 4, GENERATE: 3}
TURNS, HEATS = 2, 5


def against_release() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as built:
        source = f"git+{Path(__file__).parent.parent.as_uri()}@{RELEASE}"
        install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", built]
        subprocess.run([*install, source], check=True)
        command = [sys.executable, "-m", "benchmarks.release"]
        runs = [
            json.loads(subprocess.check_output(command, env=os.environ | environment))
            for _ in range(TURNS)
            for environment in ({}, {"PYTHONPATH": built})
        ]
    for work, target in TARGETS.items():
        seconds, answers = zip(*(run[work] for run in runs), strict=True)
        if not all(math.isclose(answer, answers[0], rel_tol=1e-12) for answer in answers):
            raise WrongAnswer(f"{work}: the release gives {answers[1]}, and we give {answers[0]}")
        yield Race(work, min(seconds[::2]), "release 0.1.0", min(seconds[1::2]), target)


def _timed(work: Callable[[], object], heats: int = HEATS) -> tuple[float, object]:
    best = math.inf
    for _ in range(heats):
        began = time.process_time()
        result = work()
        best = min(best, time.process_time() - began)
    return best, result


def _measure() -> dict[str, tuple[float, float]]:
    """For each kind of work, its seconds and a number that sums its answers up."""
    router = tw.Router(tw.generate("world", seed=1, rows=512, cols=512), "foot")
    regions = router.regions()
    trips = maps.queries_among(regions == np.bincount(regions[regions > 0]).argmax(), 40)
    route_seconds, routes = _timed(lambda: [router.route(*trip) for trip in trips])
    field_seconds, field = _timed(lambda: router.field(trips[0][0]).cost)

    costs = maps.rolling_terrain(512)
    routers = iter([tw.Router(costs) for _ in range(HEATS)])
    prepare_seconds, prepared = _timed(lambda: next(routers).prepare())
    prepared_routes = prepared.routes(maps.far_queries(costs, 40))

    world_seconds, world = _timed(lambda: tw.generate("world", seed=7, rows=1024, cols=1024), 1)
    masks = b"".join(world.masks(name).tobytes() for name in sorted(world.layers()))
    return {
        ROUTE: (route_seconds / len(trips), sum(route.cost for route in routes)),
        FIELD: (field_seconds, float(field[field < np.inf].sum())),
        PREPARE: (prepare_seconds, sum(route.cost for route in prepared_routes)),
        GENERATE: (world_seconds, zlib.crc32(masks)),
    }


if __name__ == "__main__":
    print(json.dumps(_measure()))
