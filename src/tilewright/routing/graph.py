"""The graph of step costs for one movement on one map, with the indexes that searches share."""

import math
import threading
from collections.abc import Sequence
from typing import Protocol, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels import step_costs
from tilewright._kernels.block_costs import BlockCosts
from tilewright._kernels.graph import StepGraph, label_regions
from tilewright._kernels.heuristic import Landmarks
from tilewright._kernels.jps import can_use_jps
from tilewright.board import Board
from tilewright.board.entry_costs import CostPlane
from tilewright.grid import Cell, Grid, Window
from tilewright.routing.cost_arrays import CostPlanes
from tilewright.routing.landmarks import place_landmarks
from tilewright.routing.movement import Movement
from tilewright.routing.pricing import edit_radius, price_array, price_board

# Region labels and landmarks take a pass over the whole map. After a change they are built again
# only once searches have spent about as much without them, so a short query never pays for them.
LABELING_EFFORT_PER_CELL = 1 / 8
LANDMARK_EFFORT_PER_CELL = 16
BLOCK_LANDMARK_SPEEDUP = 4  # the block search builds landmarks about this many times as fast
SHORT_QUERY_EFFORT = 1024
# The fixed overhead of pricing a window, in cells.
CELLS_PRICED_PER_CALL = 8192


class Packing(Protocol):
    """A copy of the graph in the layout that one kernel needs, such as bitmaps."""

    def __init__(self, graph: StepGraph) -> None: ...
    def refresh(self, top: int, left: int, bottom: int, right: int) -> None: ...


AnyPacking = TypeVar("AnyPacking", bound=Packing)


class CostGraph:
    """Follows a board's edits, or owns an array of costs. `steps` is the graph that kernels read.

    Many threads may search it at once, but none while `update` or `set_cost` runs.
    """

    def __init__(self, source: Board | CostPlane, grid: Grid, movement: Movement) -> None:
        self.grid = grid
        self.movement = movement
        self._source = source
        self._board = source if isinstance(source, Board) else None
        self._version = source.version if isinstance(source, Board) else 0
        # Emptied only at the end of `update`, so that an interrupted one is repeated.
        self._dirty: list[Window] = []
        self._must_refresh = False
        # For a mover of one cell, an array already holds the costs.
        costs = np.zeros(grid.shape) if isinstance(source, Board) or movement.size > 1 else source
        headings = [grid._layout_table.headings(shift) for shift in (0, 1)]
        plain, shifted = (sum(1 << heading for heading in listed) for listed in headings)
        self.headings = np.array(headings, np.uint8)  # of each direction, by shift
        self.steps = StepGraph(
            grid._lattice, (plain, shifted), movement.diagonals, movement.diagonal_cost, costs
        )
        self._planes = CostPlanes(grid, self.steps, costs)
        self.can_use_jps = can_use_jps(self.steps)
        self.revision = 0
        self.known_regions: NDArray[np.int32] | None = None
        # The effort that failed searches may still spend before the regions are labeled.
        self.search_budget = 0
        self.landmarks: Landmarks | None = None
        self._effort_until_landmarks = math.inf
        self._is_prepared = False
        self._is_even: bool | None = None
        self._cheapest_legal_step: float | None = None
        self._packings: dict[type, Packing] = {}
        self._build_lock = threading.RLock()
        if costs is not source:
            self._price([grid.window])
        self.refresh([grid.window])

    # Following the map

    def poll(self) -> bool:
        """Collect the board's edits, and return whether `update` is due. Searches may run."""
        board = self._board
        if board is not None and board.version != self._version:
            version, windows = board.changes_since(self._version)
            self._dirty += windows
            self._version = version
        return bool(self._dirty)

    def update(self) -> None:
        """Price the changed cells again, and refresh all that depends on them."""
        grid, radius = self.grid, edit_radius(self._source, self.movement)
        windows = [near for part in self._dirty for near in grid._surroundings(part, radius)]
        work = sum(window.area + CELLS_PRICED_PER_CALL for window in windows)
        if len(windows) > 1 and work >= grid.window.area:
            windows = [grid.window]
        # If pricing is interrupted, the next attempt cannot tell what this one changed.
        was_due, self._must_refresh = self._must_refresh, True
        changed = self._price(windows)
        if changed or was_due:
            self.refresh(windows if was_due else changed)
        self._dirty, self._must_refresh = [], False

    def set_cost(self, cell: Cell, cost: float) -> None:
        assert not isinstance(self._source, Board)
        if self._source[cell] == cost:
            return
        self._must_refresh = True
        self._dirty.append(Window(cell.row, cell.col, cell.row + 1, cell.col + 1))
        self._source[cell] = cost
        self.update()

    def _price(self, windows: list[Window]) -> list[Window]:
        """Compute and store the costs in some windows. Return the parts that changed."""
        changed = []
        for band in (band for window in windows for band in window._bands()):
            if isinstance(self._source, Board):
                costs = price_board(self._source, self.movement, band)
            else:
                costs = price_array(self._source, self.grid, self.movement, band)
            if (part := self._planes.store(band, costs)) is not None:
                changed.append(part)
        return changed

    def refresh(self, windows: Sequence[Window]) -> None:
        """Update the exits and the packings from the costs stored in these windows."""
        steps, cell_count = self.steps, self.grid.window.area
        affected = [near for window in windows for near in self.grid._surroundings(window)]
        # Cleared first, as a second attempt after an interrupt could not tell that they are stale.
        regions, self.known_regions = self.known_regions, None

        def connections() -> list[bytes]:
            planes = (steps.exit_masks, steps.free_cells) if regions is not None else ()
            return [plane[window.slices].tobytes() for plane in planes for window in affected]

        before = connections()
        steps.scan_rows(_row_spans(windows))
        for window in affected:
            steps.update_exits(*window)
            for packing in self._packings.values():
                packing.refresh(*window)
        if connections() == before:
            self.known_regions = regions
        self.search_budget = max(SHORT_QUERY_EFFORT, int(cell_count * LABELING_EFFORT_PER_CELL))
        self.landmarks = self._is_even = self._cheapest_legal_step = None
        if self._is_prepared:
            speedup = BLOCK_LANDMARK_SPEEDUP if self.packing(BlockCosts).is_valid else 1
            self._effort_until_landmarks = cell_count * LANDMARK_EFFORT_PER_CELL / speedup
        self.revision += 1

    # Indexes, built on demand

    def packing(self, kind: type[AnyPacking]) -> AnyPacking:
        """The packing of this kind, which is kept up to date from its first use."""
        if kind not in self._packings:
            with self._build_lock:
                if kind not in self._packings:
                    self._packings[kind] = kind(self.steps)
        return cast("AnyPacking", self._packings[kind])

    def is_even(self) -> bool:
        """Whether all passable ground costs the same."""
        if self._is_even is None:
            self._is_even = step_costs.is_even(self.steps)
        return self._is_even

    def cheapest_legal_step(self) -> float:
        if self._cheapest_legal_step is None:
            self._cheapest_legal_step = step_costs.cheapest_legal_step(self.steps)
        return self._cheapest_legal_step

    def regions(self) -> NDArray[np.int32]:
        with self._build_lock:
            if self.known_regions is None:
                labels = label_regions(self.steps)
                labels.flags.writeable = False
                self.known_regions = labels
            return self.known_regions

    def prepare(self) -> None:
        """Build landmarks, and build them again whenever long searches make that worthwhile."""
        with self._build_lock:
            self._is_prepared = True
            self._effort_until_landmarks = math.inf
            if self.landmarks is None:
                self.landmarks = place_landmarks(
                    self.steps, self.packing(BlockCosts), self.regions()
                )

    def record_long_search(self, effort: int) -> None:
        self._effort_until_landmarks -= effort
        if self._effort_until_landmarks <= 0:
            self.prepare()


def _row_spans(windows: Sequence[Window]) -> list[tuple[int, int]]:
    """The rows that the windows cover, each only once."""
    spans, covered = [], 0
    for top, _, bottom, _ in sorted(windows):
        if bottom > covered:
            spans.append((max(top, covered), bottom))
            covered = bottom
    return spans
