"""`routes`: every trip of a scenario file."""

import json
import math
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from tilewright import api
from tilewright.cli.flags import NO_READ_FLAGS, AsJson, MapFile, ReadFlags
from tilewright.cli.output import ExitCode, progress_bar
from tilewright.cli.trips import NO_MOVER_FLAGS, MoverFlags
from tilewright.errors import count_of
from tilewright.routing.scenario import PUBLISHED_TOLERANCE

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
