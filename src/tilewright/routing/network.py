"""One mover's graph of steps over one map, and all that searches share besides."""

import threading
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.bitboards import Bitboards
from tilewright._kernels.graph import StepGraph
from tilewright._kernels.integer_astar import can_use_integers
from tilewright._kernels.integer_costs import IntegerCosts
from tilewright._kernels.jps import can_use_jps
from tilewright._kernels.jps_bitmaps import JumpBitmaps
from tilewright._kernels.landmarks import Landmarks
from tilewright._kernels.regions import label_regions
from tilewright.board.cost_arrays import CostPlane
from tilewright.grid import Grid, Window
from tilewright.routing.landmarks import place_landmarks
from tilewright.routing.movement import Movement
from tilewright.routing.prices import PricePlanes

Pair = tuple[int, int]
Packing = TypeVar("Packing", JumpBitmaps, Bitboards, IntegerCosts)

# Region labels and landmarks take a pass over the whole map. After a change they are built again
# only once searches have spent about as much without them, so a short query never pays for them.
LABELING_EFFORT_PER_CELL = 1 / 8
LANDMARK_EFFORT_PER_CELL = 16
SHORT_QUERY_EFFORT = 1024


class Network:
    """Searches may read it on many threads. It must be left alone while it is refreshed."""

    def __init__(self, grid: Grid, movement: Movement, costs: CostPlane) -> None:
        """Take over `costs`. Store any other prices, then call `refresh`."""
        self.grid = grid
        self.movement = movement
        plain, shifted = (
            sum(1 << heading for heading in grid.arrangement.headings(shift)) for shift in (0, 1)
        )
        self.graph = StepGraph(
            grid.lattice, (plain, shifted), movement.diagonals, movement.diagonal_cost, costs
        )
        self.prices = PricePlanes(grid, self.graph, costs)
        self.can_use_jps = can_use_jps(self.graph)
        self._can_use_buckets = can_use_integers(self.graph)
        self.revision = 0
        self.known_regions: NDArray[np.int32] | None = None
        self.patience = 0  # the effort that searches may still waste for want of region labels
        self.landmarks: Landmarks | None = None
        self._effort_until_landmarks = np.inf
        self._is_prepared = False
        self._packings: dict[type, JumpBitmaps | Bitboards | IntegerCosts] = {}
        self._building = threading.RLock()

    def refresh(self, windows: Sequence[Window]) -> None:
        """Bring all that is derived up to date with the prices stored in these windows."""
        graph, cell_count = self.graph, self.grid.window.area
        affected = [near for window in windows for near in self.grid.surroundings(window)]
        # Set aside, as a second attempt after an interrupt could not tell that they are stale.
        regions, self.known_regions = self.known_regions, None

        def connections() -> list[bytes]:
            planes = (graph.exit_masks, graph.free_cells) if regions is not None else ()
            return [plane[window.slices].tobytes() for plane in planes for window in affected]

        before = connections()
        graph.scan_rows(_row_spans(windows))
        for window in affected:
            graph.update_exits(*window)
            for packing in self._packings.values():
                packing.refresh(*window)
        if connections() == before:
            self.known_regions = regions
        self.patience = max(SHORT_QUERY_EFFORT, int(cell_count * LABELING_EFFORT_PER_CELL))
        self.landmarks = None
        if self._is_prepared:
            self._effort_until_landmarks = cell_count * LANDMARK_EFFORT_PER_CELL
        self.revision += 1

    def packed(self, kind: type[Packing]) -> Packing:
        """The graph as one kind of search wants it, kept up to date from its first use."""
        if kind not in self._packings:
            with self._building:
                if kind not in self._packings:
                    self._packings[kind] = kind(self.graph)
        packing = self._packings[kind]
        assert isinstance(packing, kind)
        return packing

    def has_byte_costs(self) -> bool:
        """Whether every step costs a small whole number, the same in any direction."""
        return self._can_use_buckets and not self.packed(IntegerCosts).non_integers

    def regions(self) -> NDArray[np.int32]:
        with self._building:
            if self.known_regions is None:
                labels = label_regions(self.graph)
                labels.flags.writeable = False
                self.known_regions = labels
            return self.known_regions

    def prepare(self) -> None:
        with self._building:
            self._is_prepared = True
            self._effort_until_landmarks = np.inf
            if self.landmarks is None:
                self.landmarks = place_landmarks(
                    self.grid, self.graph, self.regions(), self.has_byte_costs()
                )

    def note_long_search(self, effort: int) -> None:
        self._effort_until_landmarks -= effort
        if self._effort_until_landmarks <= 0:
            self.prepare()


def _row_spans(windows: Sequence[Window]) -> list[Pair]:
    """The rows that the windows cover, each only once."""
    spans, covered = [], 0
    for top, _, bottom, _ in sorted(windows):
        if bottom > covered:
            spans.append((max(top, covered), bottom))
            covered = bottom
    return spans
