"""Finds one route, with its fallbacks and its rule for ties."""

from collections.abc import Sequence

import numpy as np

from tilewright._kernels import lattice
from tilewright._kernels.fewest_bends import fewest_bends
from tilewright.errors import InputError, NoRoute
from tilewright.grid import Cells
from tilewright.routing.ground import Ground
from tilewright.routing.network import Pair
from tilewright.routing.occupants import places_beside
from tilewright.routing.route import Route
from tilewright.routing.searcher import Searcher

ROUTE_TIES = ("straight", "fewest-bends")
FALLBACKS = ("adjacent", "nearest")
# Two searches agree on a route's cost to within this share.
OPTIMALITY = 1e-6


def free_ends(
    searcher: Searcher, ground: Ground, end: str, cells: Sequence[Pair]
) -> Sequence[Pair]:
    """The cells that the mover can stand on. Raises if there are none."""
    if not cells:
        raise InputError(f"The list of {end}s is empty: give at least one cell.")
    free = _free_among(searcher, cells)
    if not free:
        is_taken = searcher.graph.is_free(*cells[0])
        raise ground.blocked(end, cells[0], is_one_of_many=len(cells) > 1, is_taken=is_taken)
    return free


def _free_among(searcher: Searcher, cells: Sequence[Pair]) -> list[Pair]:
    free = [cell for cell in cells if searcher.graph.is_free(*cell)]
    if searcher.traffic.is_active:
        cols = searcher.network.grid.cols
        return [cell for cell in free if not searcher.traffic.is_occupied(cell[0] * cols + cell[1])]
    return free


def _find_whole_trip(
    searcher: Searcher, ground: Ground, start: Pair, goals: Sequence[Pair]
) -> Route:
    is_free = searcher.graph.is_free
    if not is_free(*start):
        raise ground.blocked("start", start)
    if len(goals) != 1 or ground.occupants is not None or not is_free(*goals[0]):
        goals = free_ends(searcher, ground, "goal", goals)
    if searcher.find_route(start, goals):
        return Route(ground, *searcher.trail.export())
    shown = ground.addresses.shown
    target = shown(goals[0]) if len(goals) == 1 else f"any of {len(goals)} goals"
    raise NoRoute("unreachable", f"No route leads from {shown(start)} to {target}.")


def find_trip(
    searcher: Searcher, ground: Ground, start: Pair, goals: Sequence[Pair], fallback: str | None
) -> Route:
    try:
        return _find_whole_trip(searcher, ground, start, goals)
    except NoRoute as refusal:
        if fallback is None or refusal.reason == "start-blocked":
            raise
        ends = _free_among(
            searcher, list(places_beside(ground.grid, ground.movement, Cells(goals)))
        )
        if not (ends and searcher.find_route(start, ends)):
            if fallback == "adjacent":
                raise
            searcher.find_route(start, [_nearest_reachable(searcher, ground, start, goals)])
    route = Route(ground, *searcher.trail.export())
    route.complete = False
    return route


def _nearest_reachable(
    searcher: Searcher, ground: Ground, start: Pair, goals: Sequence[Pair]
) -> Pair:
    """The reachable cell that is the fewest steps from a goal, and of those the cheapest."""
    grid = ground.grid
    cells, costs = searcher.spread(Cells(start)).reached(grid.shape)
    four_way = ground.movement.diagonals == "never"
    distances = lattice.distances(grid.lattice, cells.array, goals[0], four_way)
    for goal in goals[1:]:
        np.minimum(
            distances, lattice.distances(grid.lattice, cells.array, goal, four_way), out=distances
        )
    return cells[int(np.where(distances == distances.min(), costs, np.inf).argmin())]


def with_fewest_bends(searcher: Searcher, route: Route) -> Route:
    """A route between the same cells at the same cost, with as few changes of direction as any."""
    frame, costs, _ = searcher.spread(route.cells[:1], budget=route.cost * (1 + OPTIMALITY))
    headings = np.array([route.grid.arrangement.headings(shift) for shift in (0, 1)], np.uint8)
    cells = fewest_bends(
        searcher.graph, searcher.traffic, frame, costs.ravel(), headings, route.goal
    )
    searcher.trail.load(cells, False)
    redrawn = Route(route.ground, *searcher.trail.export())
    redrawn.complete = route.complete
    return redrawn
