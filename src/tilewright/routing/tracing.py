"""Runs one of the plain searches of `algorithms.py` on a router's map, and records what it does."""

import math
import zlib
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels import lattice
from tilewright.errors import InputError, Option, require_choice
from tilewright.grid import CellLike, Cells, CellsLike, Grid
from tilewright.grid.layouts import COMPASS_STEPS
from tilewright.routing import algorithms
from tilewright.routing.movement import Movement
from tilewright.routing.route import Route
from tilewright.routing.router import Router, context_of
from tilewright.routing.search import ALGORITHMS, History, Search
from tilewright.routing.searcher import Pair, Searcher

MAX_TRACED_CELLS = 2**18
# Straight steps come first, so that a search that ignores costs takes no needless diagonal.
HEADING_ORDER = (0, 2, 4, 6, 1, 3, 5, 7)
FLOAT_DIGITS = 53


def check_size(grid: Grid, limit: int, what: str, advice: str) -> None:
    """Refuse a map of more than `limit` cells, with the ways to make it smaller."""
    if grid.window.area > limit:
        raise InputError(
            f"{what} on up to {limit:,} cells, and this map has "
            f"{grid.window.area:,}. Use a smaller map, read a part of a sheet with ",
            Option("range"),
            ", or a picture with ",
            Option("cells", "auto"),
            advice,
        )


def check_traced_size(grid: Grid) -> None:
    check_size(grid, MAX_TRACED_CELLS, "A search is traced", ". For the route alone, use route.")


def trace(router: Router, start: CellLike, goal: CellsLike, algorithm: str) -> Search:
    require_choice("algorithm", algorithm, ALGORITHMS)
    check_traced_size(router.grid)
    context = context_of(router)
    first, goals = context.addresses.cell(start), tuple(context.addresses.cells(goal))
    searcher = context.searcher()
    with searcher.lock:
        searcher.set_occupants(None)
        context.require_free(searcher, "start", [first])
        free_goals = context.require_free(searcher, "goal", goals)
    costs = router.field(first).cost  # which takes the lock itself
    with searcher.lock:
        graph = _ExactGraph(searcher, router.grid, router.movement, Cells(free_goals))
        least_cost = float(costs[Cells(free_goals).indices].min())
        start_cell = first.row * router.grid.cols + first.col
        history, way = _record(graph, algorithm, start_cell, least_cost)
        route = None
        if way[-1] in graph.goals:
            searcher.path.load(Cells([graph.pair(cell) for cell in way]).array.copy(), False)
            route = Route(context, *searcher.path.export())
    # Maps with the same steps, estimates and least costs from the start count as one in a race.
    parts = graph.exits, graph.estimates.tobytes(), costs.tobytes()
    return Search(context, algorithm, first, goals, history, route, zlib.crc32(b"".join(parts)))


class _ExactGraph:
    """The router's steps as the algorithms take them, between cells numbered in reading order.

    Costs and estimates are whole multiples of one small `unit`. Sums of floats would differ with
    their order, and that noise would break the ties between equal ways.
    """

    def __init__(self, searcher: Searcher, grid: Grid, movement: Movement, goals: Cells) -> None:
        self._rows, self._cols = grid.shape
        self.goals = set(np.ravel_multi_index(goals.indices, grid.shape).tolist())
        self.exits = searcher.steps.exit_masks.tobytes()
        self._step_cost = searcher.occupancy.step_cost
        self.cheapest_step = straight = searcher.steps.cheapest_step
        # No float that is at least the cheapest step has a binary digit below this.
        self.unit = math.ldexp(1, math.frexp(straight)[1] - FLOAT_DIGITS)
        # Two straight steps can replace a diagonal, and cheap diagonals a straight step.
        ratio = 2 if movement.diagonals == "never" else min(max(movement.diagonal_cost, 1), 2)
        straights, diagonals = _steps_to_nearest(grid, goals, ratio)
        self.estimates = straights * straight + diagonals * (straight * ratio)
        self._straights, self._diagonals = straights.tolist(), diagonals.tolist()
        self._straight, self._diagonal = self._units(straight), self._units(straight * ratio)
        # A search asks only about the cell that it is visiting.
        self.neighbors = lru_cache(maxsize=1)(self._steps_from)

    def pair(self, cell: int) -> Pair:
        return divmod(cell, self._cols)

    def cost(self, cell: int, neighbor: int) -> int:
        return self.neighbors(cell)[neighbor]

    def estimate(self, cell: int) -> int:
        """The cost to the nearest goal if nothing were in the way, and every step the cheapest."""
        units: int = self._straights[cell] * self._straight + self._diagonals[cell] * self._diagonal
        return units

    def _units(self, cost: float) -> int:
        return int(cost / self.unit)

    def _steps_from(self, cell: int) -> dict[int, int]:
        """Each neighbor, with the cost of the step to it."""
        row, col = here = self.pair(cell)
        steps = {}
        for down, right in _offsets(self.exits[cell]):
            there = (row + down) % self._rows, (col + right) % self._cols
            steps[there[0] * self._cols + there[1]] = self._units(self._step_cost(here, there))
        return steps


@cache
def _offsets(exits: int) -> list[Pair]:
    return [COMPASS_STEPS[heading] for heading in HEADING_ORDER if exits >> heading & 1]


def _steps_to_nearest(
    grid: Grid, goals: Cells, diagonal_cost: float
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """For each cell, the straight and the diagonal steps to the nearest goal over open ground."""
    movement = Movement(diagonal_cost=diagonal_cost)
    open_ground = Router(np.ones(grid.shape), movement, layout=grid.layout, wrap=grid.wrap)
    nearest = open_ground.field(goals).source_index.ravel()
    cells = np.indices(grid.shape, np.int32).reshape(2, -1).T
    by_goal = np.split(np.argsort(nearest), np.cumsum(np.bincount(nearest))[:-1])
    fewest, four_way = np.empty((2, len(cells)), np.int32)
    for goal, own in zip(goals, by_goal, strict=False):
        fewest[own] = lattice.distances(grid._lattice, cells[own], goal, False)
        four_way[own] = lattice.distances(grid._lattice, cells[own], goal, True)
    diagonals = four_way - fewest
    return fewest - diagonals, diagonals


def _record(
    graph: _ExactGraph, algorithm: str, start: int, least_cost: float
) -> tuple[History, list[int]]:
    """Run a search. Returns its history, and the way to the last cell that it visited."""
    search = ALGORITHMS[algorithm].function
    visited: list[int] = []
    ticks, cells, step_costs = [0], [start], [0]
    spent, steps = {start: 0}, {start: 0}
    for cell, parents in search(start, graph.goals, graph.neighbors, graph.cost, graph.estimate):
        if visited:  # the cells whose parent is the one before were updated in its tick
            before = visited[-1]
            for neighbor, cost in graph.neighbors(before).items():
                if parents[neighbor] == before:
                    ticks.append(len(visited))
                    cells.append(neighbor)
                    step_costs.append(cost)
                    spent[neighbor], steps[neighbor] = spent[before] + cost, steps[before] + 1
        visited.append(cell)
    costs = np.array([spent[each] for each in visited], float) * graph.unit
    priorities = {
        "steps": np.array([steps[each] for each in visited], float),
        "cost": costs,
        "estimate": graph.estimates[visited],
        "sum": costs + graph.estimates[visited],
    }
    history = History(
        visited=np.array(visited, np.int32),
        priorities=priorities[ALGORITHMS[algorithm].priority],
        update_ticks=np.array(ticks, np.int32),
        update_cells=np.array(cells, np.int32),
        update_step_costs=np.array(step_costs, float) * graph.unit,
        estimates=graph.estimates,
        cheapest_step=graph.cheapest_step,
        least_cost=least_cost,
    )
    return history, algorithms.way_to(cell, parents)
