"""Runs the kernels. A `Searcher` is one thread's scratch space, and chooses among them."""

import math
import sys
import threading
from collections.abc import Callable, Sequence
from functools import cached_property, partial, reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels import lattice
from tilewright._kernels.astar import AStar
from tilewright._kernels.block_costs import BlockCosts
from tilewright._kernels.block_search import BlockSearch
from tilewright._kernels.dijkstra import Dijkstra, fewest_bends
from tilewright._kernels.graph import Occupancy
from tilewright._kernels.jps import JumpPointSearch
from tilewright._kernels.jps_bitmaps import JumpBitmaps
from tilewright._kernels.string_pulling import PathBuffer
from tilewright._kernels.wave import Bitboards, WaveSearch
from tilewright.board.entry_costs import CostPlane
from tilewright.grid import Cell, Cells, Grid
from tilewright.routing.graph import SHORT_QUERY_EFFORT, CostGraph
from tilewright.routing.occupants import Occupants, places_beside

if TYPE_CHECKING:
    from tilewright._kernels.dijkstra import Bounds

Pair = tuple[int, int]

# A search with a budget begins within this many steps of its sources, and widens by this factor.
FIRST_RADIUS = 32
RADIUS_GROWTH = 4
# For a range that may cover this share of the map, blocks are quicker, though they write all of it.
SHARE_FOR_BLOCKS = 1 / 4
# Two searches agree on a route's cost to within this share.
COST_TOLERANCE = 1e-6


class DistanceMap(NamedTuple):
    """The costs within part of the map, and each cell's link toward its source."""

    bounds: "Bounds"
    costs: CostPlane
    links: NDArray[np.uint8]

    def reached(self, shape: tuple[int, int]) -> tuple[Cells, CostPlane]:
        """The cells that have a cost, on a map of this shape, and those costs."""
        is_reached = self.costs < np.inf
        corner = np.array([self.bounds["top"], self.bounds["left"]])
        return Cells((np.argwhere(is_reached) + corner) % shape), self.costs[is_reached]

    def is_clipped(self, grid: Grid) -> bool:
        """Whether the search reached an edge of its bounds beyond which the map goes on."""
        for first, size, wraps, costs in (
            (self.bounds["top"], grid.rows, grid.wraps_rows, self.costs),
            (self.bounds["left"], grid.cols, grid.wraps_cols, self.costs.T),
        ):
            if len(costs) == size:
                continue
            if (wraps or first > 0) and costs[0].min() < np.inf:
                return True
            if (wraps or first + len(costs) < size) and costs[-1].min() < np.inf:
                return True
        return False


class Turn(NamedTuple):
    """The most that one turn can spend, and the cells that end one, numbered in reading order."""

    allowed: float
    halts: NDArray[np.intp]


class Searcher:
    """Use it only while holding its `lock`. A route that it finds is left in `path`."""

    def __init__(self, graph: CostGraph) -> None:
        self.lock = threading.Lock()
        self.graph = graph
        self.steps = graph.steps
        movement = graph.movement
        self.occupancy = Occupancy(self.steps, movement.zones, movement.zone_cost, movement.cap)
        self.path = PathBuffer(self.steps, self.occupancy)
        rows, cols = graph.grid.shape
        self._whole_map: Bounds = {"top": 0, "left": 0, "rows": rows, "cols": cols}

    def set_occupants(self, occupants: Occupants | None) -> None:
        """Call this before each query: the last one's occupants remain until then."""
        self.occupancy.clear()
        if occupants is not None:
            self.occupancy.place(*occupants)

    def free_among(self, cells: Sequence[Pair]) -> list[Pair]:
        """The cells that are neither blocked nor occupied."""
        free = [cell for cell in cells if self.steps.is_free(*cell)]
        if not self.occupancy.is_active:
            return free
        cols = self.graph.grid.cols
        return [cell for cell in free if not self.occupancy.is_occupied(cell[0] * cols + cell[1])]

    # Choosing a kernel. Each of these two takes the fastest that is exact for the query.

    def _run_route_kernel(self, start: Pair, goals: Sequence[Pair], limit: int) -> tuple[bool, int]:
        """Return whether a route was found within the limit of effort, and the effort spent."""
        graph = self.graph
        landmarks = graph.landmarks  # read once, as another thread may be preparing
        kernel: JumpPointSearch | BlockSearch | AStar
        is_plain = self.steps.is_uniform and not self.occupancy.is_active
        if is_plain and len(goals) == 1 and graph.can_use_jps:
            kernel = self._jps
            found = kernel.find(start, goals[0], limit, landmarks)
        else:
            # Landmarks come from the general kernel if long routes overflow the block search.
            suits = self._block_costs.is_valid and (landmarks is None or landmarks.suits_blocks)
            kernel = self._block_search if suits else self._astar
            found = kernel.find(start, goals, limit, landmarks)
            if isinstance(kernel, BlockSearch) and kernel.is_unfit:
                kernel = self._astar
                found = kernel.find(start, goals, limit, landmarks)
        effort = kernel.effort
        if effort > SHORT_QUERY_EFFORT:
            graph.record_long_search(effort)
        return found, effort

    def distance_map(
        self,
        sources: Cells,
        *,
        toward: bool = False,
        budget: float = math.inf,
        head_starts: CostPlane | None = None,
    ) -> DistanceMap:
        """The cost from or to the nearest of some free cells, as far as the budget goes."""
        grid = self.graph.grid
        starts = np.zeros(len(sources)) if head_starts is None else head_starts
        # One cheap cell anywhere would allow a vast range, so begin small and widen on need.
        widest = int(min(budget / self.steps.cheapest_step + 1, grid.window.area))
        radius = widest if budget == math.inf else min(widest, FIRST_RADIUS)
        while True:
            bounds = self._bounds_around(sources, radius)
            is_large = bounds["rows"] * bounds["cols"] >= SHARE_FOR_BLOCKS * grid.window.area
            if is_large and self._block_costs.is_valid:
                planes = self._block_search.spread(sources.array, starts, toward, budget)
                if planes is not None:
                    return DistanceMap(self._whole_map, *planes)
            planes = self._dijkstra.spread(sources.array, starts, bounds, toward, budget)
            found = DistanceMap(bounds, *planes)
            if radius == widest or not found.is_clipped(grid):
                return found
            radius = min(widest, RADIUS_GROWTH * radius)

    # A kernel allocates its scratch space on first use.

    @cached_property
    def _astar(self) -> AStar:
        return AStar(self.steps, self.path)

    @cached_property
    def _block_costs(self) -> BlockCosts:
        return self.graph.packing(BlockCosts)

    @cached_property
    def _block_search(self) -> BlockSearch:
        return BlockSearch(self._block_costs, self.path)

    @cached_property
    def _jps(self) -> JumpPointSearch:
        return JumpPointSearch(self.steps, self.graph.packing(JumpBitmaps), self.path)

    @cached_property
    def _dijkstra(self) -> Dijkstra:
        return Dijkstra(self.steps, self.occupancy)

    @cached_property
    def wave_search(self) -> WaveSearch:
        return WaveSearch(self.steps, self.graph.packing(Bitboards), self.path)

    # Routes

    def find_route(self, start: Pair, goals: Sequence[Pair], turn: Turn | None = None) -> bool:
        """Find the cheapest route to any of `goals`. Return whether there is one.

        With a `turn`, it is the route of the fewest turns.
        """
        if turn is not None:
            return self.find_route(start, goals) and self.shorten_in_turns(start, goals, turn)
        if not self.occupancy.is_active:
            return self._find_ignoring_units(start, goals)
        # Other units never make a step cheaper, so a best route that meets none is still best.
        self.occupancy.is_active = False
        found = self._find_ignoring_units(start, goals)
        self.occupancy.is_active = True
        if found and self.path.meets_units():
            return self._run_route_kernel(start, goals, sys.maxsize)[0]
        return found

    def shorten_in_turns(self, start: Pair, goals: Sequence[Pair], turn: Turn) -> bool:
        """The cheapest route in `path` stays if none takes fewer turns or leaves more points."""
        return self._astar.find_fewest_turns(start, goals, *turn, self.graph.landmarks)

    def _find_ignoring_units(self, start: Pair, goals: Sequence[Pair]) -> bool:
        """Region labels rule out a hopeless query, but are built only once the budget is spent."""
        graph = self.graph
        regions = graph.known_regions
        if regions is None:
            budget = graph.search_budget
            found, effort = self._run_route_kernel(start, goals, budget)
            if found:
                return True
            graph.search_budget -= effort
            if effort < budget:
                return False
            regions = graph.regions()
        region = regions.item(start)
        goals = [goal for goal in goals if regions.item(goal) == region]
        return bool(goals) and self._run_route_kernel(start, goals, sys.maxsize)[0]

    def find_fallback(
        self, start: Pair, goals: Sequence[Pair], fallback: str, turn: Turn | None
    ) -> bool:
        """Find a route that ends beside a goal, or else for "nearest", as near as possible."""
        beside = places_beside(self.graph.grid, self.graph.movement, Cells(goals))
        ends = self.free_among(list(beside))
        if ends and self.find_route(start, ends, turn):
            return True
        if fallback != "nearest":
            return False
        return self.find_route(start, [self._nearest(start, goals, turn)], turn)

    def _nearest(self, start: Pair, goals: Sequence[Pair], turn: Turn | None) -> Pair:
        """The reachable cell that is the fewest steps from a goal, and of those the cheapest."""
        grid, four_way = self.graph.grid, self.graph.movement.diagonals == "never"
        if turn is None:
            reachable = self.distance_map(Cells(start))
        else:
            planes = self._dijkstra.spread(
                Cells(start).array, np.zeros(1), self._whole_map, False, dearest_step=turn.allowed
            )
            reachable = DistanceMap(self._whole_map, *planes)
        cells, costs = reachable.reached(grid.shape)
        distances = (
            lattice.distances(grid._lattice, cells.array, goal, four_way) for goal in goals
        )
        steps = reduce(np.minimum, distances)
        return cells[int(np.where(steps == steps.min(), costs, np.inf).argmin())]

    def minimize_bends(self, start: Pair, goal: Pair, cost: float) -> None:
        """Find a route of this cheapest cost with the fewest changes of direction."""
        bounds, costs, _ = self.distance_map(Cells(start), budget=cost * (1 + COST_TOLERANCE))
        headings = self.graph.headings
        cells = fewest_bends(self.steps, self.occupancy, bounds, costs.ravel(), headings, goal)
        self.path.load(cells, False)

    def _bounds_around(self, sources: Cells, radius: int) -> "Bounds":
        grid = self.graph.grid
        if radius >= max(grid.shape):
            return self._whole_map
        rows, cols = sources.indices
        top, height = _span(rows, radius, grid.rows, grid.wraps_rows)
        left, width = _span(cols, radius, grid.cols, grid.wraps_cols)
        return {"top": top, "left": left, "rows": height, "cols": width}


def _span(places: NDArray[np.int32], radius: int, size: int, wraps: bool) -> tuple[int, int]:
    """The first of the map's rows or cols within `radius` of some, and how many there are."""
    first, last = int(places.min()) - radius, int(places.max()) + radius
    if wraps and last - first < size:
        return first % size, last - first + 1
    first, last = (0, size - 1) if wraps else (max(first, 0), min(last, size - 1))
    return first, last - first + 1


class SearcherPool:
    """Lets threads share a graph. A query holds one searcher's lock, and a change holds them all.

    Locks are only ever held by a plain `with`, which Ctrl-C cannot leave half done.
    """

    def __init__(self, graph: CostGraph) -> None:
        self.graph = graph
        self._lock = threading.Lock()
        self._searchers: list[Searcher] = []

    def searcher(self) -> Searcher:
        """An idle searcher on an up-to-date graph. Use it inside `with searcher.lock`."""
        with self._lock:
            if self.graph.poll():
                _with_locks(self._searchers, self.graph.update)
            for searcher in self._searchers:
                if not searcher.lock.locked():
                    return searcher
            self._searchers.append(Searcher(self.graph))
            return self._searchers[-1]

    def set_cost(self, cell: Cell, cost: float) -> None:
        with self._lock:
            _with_locks(self._searchers, partial(self.graph.set_cost, cell, cost))


def _with_locks(searchers: Sequence[Searcher], action: Callable[[], None]) -> None:
    if not searchers:
        return action()
    with searchers[0].lock:
        return _with_locks(searchers[1:], action)
