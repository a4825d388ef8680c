"""What a survey measures on each map. A measure that does not apply is None."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilewright import api
from tilewright.board import Board
from tilewright.board.markers import (
    COUNTRY,
    FURNITURE,
    GOAL_MARKERS,
    JUNCTION,
    PLAYER_PREFIX,
    START_MARKERS,
    TOWN_MARKER,
    first_of,
)
from tilewright.board.queries import has_tag, is_country, is_dungeon
from tilewright.board.terrain import tagged
from tilewright.errors import NoRoute
from tilewright.grid.grid import NOWHERE
from tilewright.routing import Movement, Route, Router

Value = int | float | None

DECIMALS = 4
SMALLEST_LANDMASS = 20  # cells


class Sample:
    """One map, with what several measures share."""

    def __init__(self, board: Board, movement: Movement) -> None:
        self.board = board
        self.router = Router(board, movement)
        # The gaps between pieces of furniture are no dead ends of the level.
        is_furnished = FURNITURE in board.attribute_names
        bare = Router(board, replace(movement, furniture_cost=0)) if is_furnished else self.router
        self.is_free = bare.free_cells()

    @cached_property
    def is_world(self) -> bool:
        return not is_dungeon(self.board) and bool(is_country(self.board).any())

    @cached_property
    def country_sizes(self) -> list[int]:
        has_country = self.board.has_attribute(COUNTRY)
        names = self.board.attribute(COUNTRY)[has_country].tolist() if has_country.any() else []
        return list(Counter(names).values())

    @cached_property
    def route(self) -> Route | None:
        markers = self.board.markers
        start, goal = first_of(START_MARKERS, markers), first_of(GOAL_MARKERS, markers)
        try:
            return self.router.route(markers[start][0], goal) if start and goal else None
        except NoRoute:
            return None


def _loops(sample: Sample) -> int:
    """Each obstacle that can be circled makes one, unless it stands inside a room."""
    grid, is_obstacle = sample.board.grid, ~sample.is_free
    for room in sample.board.rooms:
        is_obstacle[room.cells.indices] = False
    obstacles = Router(is_obstacle, "king", layout=grid.layout, wrap=grid.wrap).regions()
    edges = [] if grid.wraps_rows else [obstacles[[0, -1]].ravel()]
    if not grid.wraps_cols:
        edges.append(obstacles[:, [0, -1]].ravel())
    at_an_edge = np.unique(np.concatenate([[0], *edges]))
    return int(obstacles.max()) - (len(at_an_edge) - 1)


def _dead_ends(sample: Sample) -> int:
    is_free, around = sample.is_free.ravel(), sample.board.grid._neighbor_table()
    ways = np.count_nonzero(is_free[around] & (around != NOWHERE), axis=1)
    return int(np.count_nonzero(is_free & (ways == 1)))


def _rooms(sample: Sample) -> int:
    return sum(room.kind != JUNCTION for room in sample.board.rooms)


def _end_rooms(sample: Sample) -> int:
    return sum(room.kind != JUNCTION and len(room.links) == 1 for room in sample.board.rooms)


def _water_share(sample: Sample) -> float:
    return float(
        np.any(
            [sample.board.masks(name) for name in tagged("water", among=sample.board.terrains)],
            axis=0,
        ).mean()
    )


def _fairness(sample: Sample) -> float | None:
    starts = [
        cells[0]
        for name, cells in sample.board.markers.items()
        if name.startswith(PLAYER_PREFIX) and name.removeprefix(PLAYER_PREFIX).isdigit()
    ]
    if len(starts) < 2:
        return None
    try:
        costs = [
            sample.router.route(start, starts[:player] + starts[player + 1 :]).cost
            for player, start in enumerate(starts)
        ]
    except NoRoute:
        return 0.0
    return min(costs) / max(costs) if max(costs) else 1.0


def _landmasses(sample: Sample) -> int | None:
    is_land, grid = ~has_tag(sample.board, "water"), sample.board.grid
    if not sample.is_world:
        return None
    regions = Router(is_land, layout=grid.layout, wrap=grid.wrap).regions()
    return int(np.count_nonzero(np.bincount(regions[is_land]) >= SMALLEST_LANDMASS))


def _river_length(sample: Sample) -> int | None:
    """A river passes two sides for each hex that it flows by, and both banks have each."""
    if not sample.is_world:
        return None
    board, length = sample.board, 0
    for name in tagged("river", among=board.terrains):
        masks = board.masks(name)
        is_along_sides = board.terrains[name].kind == "side"
        length += (
            int(np.unpackbits(masks.view(np.uint8)).sum()) // 4
            if is_along_sides
            else int(np.count_nonzero(masks))
        )
    return length


def _country_balance(sample: Sample) -> float | None:
    sizes = sample.country_sizes
    return min(sizes) / max(sizes) if len(sizes) > 1 else None


class Measure(NamedTuple):
    help: str
    of: Callable[[Sample], Value]


MEASURES = {
    "rooms": Measure("Rooms and caves", _rooms),
    "loops": Measure("Ways that lead in a circle", _loops),
    "dead_ends": Measure("Cells with one way out", _dead_ends),
    "end_rooms": Measure("Rooms with one way out", _end_rooms),
    "route_steps": Measure(
        "Steps from start to goal", lambda s: s.route.steps if s.route else None
    ),
    "route_cost": Measure("Cost from start to goal", lambda s: s.route.cost if s.route else None),
    "floor_share": Measure("Share that can be entered", lambda s: float(s.is_free.mean())),
    "water_share": Measure("Share of water and shallows", _water_share),
    "towns": Measure("Towns", lambda s: len(s.board.markers.get(TOWN_MARKER, ()))),
    "fairness": Measure("Cheapest trip to a rival, over the dearest", _fairness),
    "faults": Measure("Faults", lambda s: len(api.check(s.board, movement=s.router.movement))),
    "landmasses": Measure(f"Landmasses of {SMALLEST_LANDMASS} cells or more", _landmasses),
    "river_length": Measure("Length of the rivers, in cells", _river_length),
    "countries": Measure("Countries", lambda s: len(s.country_sizes) or None),
    "country_balance": Measure("Smallest country, over the largest", _country_balance),
    "sites": Measure("Sites and other places", lambda s: len(s.board.places) or None),
}


def measure(board: Board, movement: Movement) -> list[Value]:
    sample = Sample(board, movement)
    values = (entry.of(sample) for entry in MEASURES.values())
    return [round(value, DECIMALS) if isinstance(value, float) else value for value in values]
