"""One mover's graph of steps over one map, kept up to date, and the searches that run on it."""

import sys
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.astar import WeightedSearch
from tilewright._kernels.buckets import BucketSearch, can_use_buckets
from tilewright._kernels.graph import StepGraph
from tilewright._kernels.jumps import JumpSearch, can_jump
from tilewright._kernels.regions import label_regions
from tilewright._kernels.stops import StopMaps
from tilewright._kernels.tiles import BitTiles
from tilewright._kernels.trail import Trail
from tilewright._kernels.wave import WaveSearch
from tilewright._kernels.whole_costs import WholeCosts
from tilewright.board.cost_arrays import CostPlane
from tilewright.grid import Grid, Window
from tilewright.routing.movement import Movement
from tilewright.routing.pricing import HEADING_COUNT, Prices, Sides

Pair = tuple[int, int]

# Labeling regions costs about as much as searching one cell in this many. Searches may spend
# that much in vain before the labels are built, so a short query never pays for them.
CELLS_PER_LABELING_EFFORT = 8
LEAST_PATIENCE = 1024


class Network:
    """Owns the kernels' planes. Whatever is derived from them is built on first use."""

    def __init__(self, grid: Grid, movement: Movement, costs: CostPlane) -> None:
        """Take over `costs`. Fill in any other prices, then call `refresh`."""
        self._grid = grid
        self._costs = costs
        plain, shifted = (
            sum(1 << heading for heading in grid.arrangement.headings(shift)) for shift in (0, 1)
        )
        self.graph = StepGraph(
            grid.lattice, (plain, shifted), movement.diagonals, movement.diagonal_cost, costs
        )
        self.trail = Trail(self.graph)
        self._can_jump = can_jump(self.graph)
        self._can_use_buckets = can_use_buckets(self.graph)
        self._side_cost_rows: NDArray[np.int32] | None = None
        self._side_costs = np.empty((1, HEADING_COUNT))  # row 0 stands for "none"
        self._spare_rows = np.empty(0, np.int32)
        self._closed_sides: tuple[Sides, Sides] | None = None
        self._repacked: list[StopMaps | BitTiles | WholeCosts] = []
        self._regions: NDArray[np.int32] | None = None
        self._patience = 0

    # Changing prices

    def store(self, window: Window, prices: Prices) -> None:
        """Write new prices for a window."""
        self._costs[window.slices] = prices.costs
        self._store_side_costs(window, prices)
        if prices.closed_entries is not None and self._closed_sides is None:
            blank = np.zeros(self._grid.shape, np.uint8)
            self._closed_sides = blank, blank.copy()
            self.graph.use_closed_sides(*self._closed_sides)
        if self._closed_sides is not None:
            closed = (prices.closed_entries, prices.closed_exits)
            for plane, sides in zip(self._closed_sides, closed, strict=True):
                plane[window.slices] = 0 if sides is None else sides

    def _store_side_costs(self, window: Window, prices: Prices) -> None:
        if self._side_cost_rows is None:
            if prices.side_costs is None:
                return
            self._side_cost_rows = np.zeros(self._grid.shape, np.int32)
        rows = self._side_cost_rows[window.slices]
        freed = rows[rows != 0]
        rows[...] = 0
        wanted = 0 if prices.side_costs is None else len(prices.side_costs)
        taken = self._take_rows(wanted, freed)
        if prices.side_costs is not None:
            rows[prices.is_sided] = taken
            self._side_costs[taken] = prices.side_costs
        self.graph.use_side_costs(self._side_cost_rows, self._side_costs)

    def _take_rows(self, wanted: int, freed: NDArray[np.int32]) -> NDArray[np.int32]:
        """Hand out rows of the side-cost table, growing it if too few are spare."""
        if wanted == len(freed):
            return freed
        spare = np.concatenate([freed, self._spare_rows])
        if len(spare) < wanted:
            size = len(self._side_costs)
            added = max(wanted - len(spare), size // 2)
            self._side_costs = np.concatenate([self._side_costs, np.empty((added, HEADING_COUNT))])
            spare = np.concatenate([spare, np.arange(size, size + added, dtype=np.int32)])
        self._spare_rows = spare[wanted:]
        return spare[:wanted]

    def refresh(self, windows: Sequence[Window]) -> None:
        """Bring all that is derived up to date with the prices stored in these windows."""
        self.graph.survey(_row_spans(windows))
        for window in windows:
            for affected in self._grid.surroundings(window):
                self.graph.link(*affected)
                for packed in self._repacked:
                    packed.refresh(*affected)
        self._regions = None
        self._patience = max(LEAST_PATIENCE, self._costs.size // CELLS_PER_LABELING_EFFORT)

    # Searching

    def regions(self) -> NDArray[np.int32]:
        if self._regions is None:
            self._regions = label_regions(self.graph)
            self._regions.flags.writeable = False
        return self._regions

    def find_route(self, start: Pair, goals: Sequence[Pair]) -> bool:
        """Leave the cheapest route to any of `goals` in the trail, and say if there was one."""
        if self._regions is None:
            found, effort = self._search(start, goals, self._patience)
            if found:
                return True
            self._patience -= effort
            if self._patience > 0:
                return False
        regions = self.regions()
        region = regions.item(start)
        goals = [goal for goal in goals if regions.item(goal) == region]
        return bool(goals) and self._search(start, goals, sys.maxsize)[0]

    def _search(self, start: Pair, goals: Sequence[Pair], effort_limit: int) -> tuple[bool, int]:
        """Run the fastest search that is exact here. Return its verdict and its effort."""
        special: JumpSearch | BucketSearch
        if len(goals) == 1 and self._can_jump and self.graph.is_uniform:
            special = self._jump_search
        elif len(goals) == 1 and self._can_use_buckets and not self._whole_costs.misfits:
            special = self._bucket_search
        else:
            general = self._weighted_search
            return general.find(start, goals, effort_limit), general.effort
        return special.find(start, goals[0], effort_limit), special.effort

    @cached_property
    def _whole_costs(self) -> WholeCosts:
        costs = WholeCosts(self.graph)
        self._repacked.append(costs)
        return costs

    @cached_property
    def _bucket_search(self) -> BucketSearch:
        return BucketSearch(self.graph, self._whole_costs, self.trail)

    @cached_property
    def _weighted_search(self) -> WeightedSearch:
        return WeightedSearch(self.graph, self.trail)

    @cached_property
    def _jump_search(self) -> JumpSearch:
        stops = StopMaps(self.graph)
        self._repacked.append(stops)
        return JumpSearch(self.graph, stops, self.trail)

    @cached_property
    def wave_search(self) -> WaveSearch:
        tiles = BitTiles(self.graph)
        self._repacked.append(tiles)
        return WaveSearch(self.graph, tiles, self.trail)


def _row_spans(windows: Sequence[Window]) -> list[Pair]:
    """The rows that the windows cover, each only once."""
    spans, covered = [], 0
    for top, _, bottom, _ in sorted(windows):
        if bottom > covered:
            spans.append((max(top, covered), bottom))
            covered = bottom
    return spans
