"""One thread's scratch space, and the choice of the fastest search that is exact."""

import math
import sys
import threading
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.astar import AStar
from tilewright._kernels.bitboards import Bitboards
from tilewright._kernels.dijkstra import Dijkstra
from tilewright._kernels.integer_astar import IntegerAStar
from tilewright._kernels.integer_costs import IntegerCosts
from tilewright._kernels.integer_dijkstra import IntegerDijkstra
from tilewright._kernels.jps import JumpPointSearch
from tilewright._kernels.jps_bitmaps import JumpBitmaps
from tilewright._kernels.occupancy import Occupancy
from tilewright._kernels.string_pulling import PathBuffer
from tilewright._kernels.wave import WaveSearch
from tilewright.board.cost_arrays import CostPlane
from tilewright.grid import Cells, Grid
from tilewright.routing.network import SHORT_QUERY_EFFORT, Network, Pair
from tilewright.routing.occupants import Occupants

if TYPE_CHECKING:
    from tilewright._kernels.dijkstra import Bounds

FIRST_FRAME_STEPS = 32
FRAME_GROWTH = 4


class Spread(NamedTuple):
    """The costs within a frame of the map, and each cell's link toward its source."""

    frame: "Bounds"
    costs: CostPlane
    links: NDArray[np.uint8]

    def reached(self, shape: tuple[int, int]) -> tuple[Cells, CostPlane]:
        """The cells that have a cost, on a map of this shape, and those costs."""
        is_reached = self.costs < np.inf
        corner = np.array([self.frame["top"], self.frame["left"]])
        return Cells((np.argwhere(is_reached) + corner) % shape), self.costs[is_reached]

    def is_hemmed_in(self, grid: Grid) -> bool:
        """Whether it reached an edge of its frame beyond which the map goes on."""
        for first, size, wraps, costs in (
            (self.frame["top"], grid.rows, grid.wraps_rows, self.costs),
            (self.frame["left"], grid.cols, grid.wraps_cols, self.costs.T),
        ):
            goes_on = wraps and len(costs) < size
            edges = [0] * (goes_on or first > 0) + [-1] * (goes_on or first + len(costs) < size)
            if (costs[edges] < np.inf).any():
                return True
        return False


class Searcher:
    def __init__(self, network: Network) -> None:
        self.lock = threading.Lock()
        self.network = network
        self.graph = network.graph
        movement = network.movement
        self.traffic = Occupancy(self.graph, movement.zones, movement.zone_cost, movement.cap)
        self.trail = PathBuffer(self.graph, self.traffic)

    def heed(self, occupants: Occupants | None) -> None:
        """Begin a query, among these other units or none."""
        self.traffic.clear()
        if occupants is not None:
            self.traffic.place(*occupants)

    # Routes

    def find_route(self, start: Pair, goals: Sequence[Pair]) -> bool:
        """Leave the cheapest route to any of `goals` in the trail, and say if there was one."""
        if not self.traffic.is_active:
            return self._find_on_empty_map(start, goals)
        # Other units only make steps dearer, so a best route that meets none of them stands.
        self.traffic.is_active = False
        found = self._find_on_empty_map(start, goals)
        self.traffic.is_active = True
        if found and self.trail.meets_units():
            return self._weighted_search.find(start, goals, sys.maxsize, self.network.landmarks)
        return found

    def _find_on_empty_map(self, start: Pair, goals: Sequence[Pair]) -> bool:
        network = self.network
        if network.known_regions is None:
            patience = network.patience
            found, effort = self._search(start, goals, patience)
            if found:
                return True
            network.patience -= effort
            if effort < patience:
                return False
        regions = network.known_regions if network.known_regions is not None else network.regions()
        region = regions.item(start)
        goals = [goal for goal in goals if regions.item(goal) == region]
        return bool(goals) and self._search(start, goals, sys.maxsize)[0]

    def _search(self, start: Pair, goals: Sequence[Pair], effort_limit: int) -> tuple[bool, int]:
        network = self.network
        search: JumpPointSearch | IntegerAStar | AStar
        if len(goals) == 1 and network.can_use_jps and self.graph.is_uniform:
            search = self._jump_search
            found = search.find(start, goals[0], effort_limit, network.landmarks)
        elif len(goals) == 1 and network.has_byte_costs():
            search = self._bucket_search
            found = search.find(start, goals[0], effort_limit, network.landmarks)
        else:
            search = self._weighted_search
            found = search.find(start, goals, effort_limit, network.landmarks)
        effort = search.effort
        if effort > SHORT_QUERY_EFFORT:
            network.note_long_search(effort)
        return found, effort

    # Fields

    def spread(
        self,
        sources: Cells,
        *,
        toward: bool = False,
        budget: float = math.inf,
        head_starts: CostPlane | None = None,
    ) -> Spread:
        """The cost from or to the nearest of some free cells, as far as the budget goes."""
        is_plain = budget == math.inf and head_starts is None and not self.traffic.is_active
        if is_plain and self.graph.has_plain_steps and self.network.has_byte_costs():
            frame = self._frame_around(sources, self.network.grid.window.area)
            return Spread(frame, *self._whole_field_search.spread(sources.array, toward))
        starts = np.zeros(len(sources)) if head_starts is None else head_starts
        # One cheap cell anywhere would allow a vast range, so begin small and grow on need.
        most_steps = int(min(budget / self.graph.cheapest_step + 1, self.network.grid.window.area))
        steps = most_steps if budget == math.inf else min(most_steps, FIRST_FRAME_STEPS)
        while True:
            frame = self._frame_around(sources, steps)
            found = self._field_search.spread(sources.array, starts, frame, toward, budget, 0)
            spread = Spread(frame, *found)
            if steps == most_steps or not spread.is_hemmed_in(self.network.grid):
                return spread
            steps = min(most_steps, FRAME_GROWTH * steps)

    def _frame_around(self, sources: Cells, steps: int) -> "Bounds":
        grid = self.network.grid
        if steps >= max(grid.shape):
            return {"top": 0, "left": 0, "rows": grid.rows, "cols": grid.cols}
        rows, cols = sources.indices
        top, height = _span(
            int(rows.min()) - steps, int(rows.max()) + steps, grid.rows, grid.wraps_rows
        )
        left, width = _span(
            int(cols.min()) - steps, int(cols.max()) + steps, grid.cols, grid.wraps_cols
        )
        return {"top": top, "left": left, "rows": height, "cols": width}

    # Each search allocates its scratch space on first use.

    @cached_property
    def _weighted_search(self) -> AStar:
        return AStar(self.graph, self.trail)

    @cached_property
    def _bucket_search(self) -> IntegerAStar:
        return IntegerAStar(self.graph, self.network.packed(IntegerCosts), self.trail)

    @cached_property
    def _jump_search(self) -> JumpPointSearch:
        return JumpPointSearch(self.graph, self.network.packed(JumpBitmaps), self.trail)

    @cached_property
    def _field_search(self) -> Dijkstra:
        return Dijkstra(self.graph, self.traffic)

    @cached_property
    def _whole_field_search(self) -> IntegerDijkstra:
        return IntegerDijkstra(self.graph, self.network.packed(IntegerCosts))

    @cached_property
    def wave_search(self) -> WaveSearch:
        return WaveSearch(self.graph, self.network.packed(Bitboards), self.trail)


def _span(first: int, last: int, size: int, wraps: bool) -> tuple[int, int]:
    """Where a run of rows or cols begins on the map, and how many of them are on it."""
    if wraps and last - first < size:
        return first % size, last - first + 1
    first, last = (0, size - 1) if wraps else (max(first, 0), min(last, size - 1))
    return first, last - first + 1
