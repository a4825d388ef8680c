"""A field: the cost from or to the nearest source, on every cell that was reached."""

import copy
import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.dijkstra import follow_links
from tilewright.board.cost_arrays import CostPlane
from tilewright.errors import InputError, NoRoute, count_of, quote, real_number, whole_number
from tilewright.grid import Cell, CellLike, Cells, CellsLike, Grid
from tilewright.routing.ground import Ground
from tilewright.routing.movement import Movement
from tilewright.routing.occupants import Occupants, cell_numbers, places_covering
from tilewright.routing.route import Route
from tilewright.routing.searcher import Spread
from tilewright.showing import Shown

# Above 1, a far refuge is worth passing close by the danger. Brogue's monsters use this value.
USUAL_FEAR = 1.2
HIGHEST_FEAR = 1e6
OUTDATED = -1  # in place of a revision


class Field(Shown):
    """A snapshot of each cell's cost from the nearest source, or with `toward`, to it."""

    def __init__(
        self,
        ground: Ground,
        revision: int,
        spread: Spread,
        sources: Cells,
        *,
        toward: bool = False,
        budget: float = math.inf,
        offset: float = 0,
    ) -> None:
        self._ground = ground
        self._revision = revision
        self._spread = spread
        self._offset = offset  # the kernel takes no negative costs, so it measured from here
        self.sources = sources
        self.toward = toward
        self.budget = budget
        self.flees = offset < 0

    @property
    def grid(self) -> Grid:
        return self._ground.grid

    @property
    def movement(self) -> Movement:
        return self._ground.movement

    @cached_property
    def cost(self) -> CostPlane:
        """The cost on every cell of the map, read-only, and infinite where it was not reached."""
        frame, costs, _ = self._spread
        if self._offset or costs.shape != self.grid.shape or frame["top"] or frame["left"]:
            cells, reached = self._spread.reached(self.grid.shape)
            costs = np.full(self.grid.shape, np.inf)
            costs[cells.indices] = reached + self._offset
        costs.flags.writeable = False
        return costs

    @property
    def mask(self) -> NDArray[np.bool_]:
        """Which cells of the map were reached."""
        return self.cost < np.inf

    @cached_property
    def cells(self) -> Cells:
        """The cells that were reached, in reading order."""
        cells = self._spread.reached(self.grid.shape)[0]
        return (
            cells
            if self.grid.wrap == "none"
            else Cells(cells.array[np.lexsort(cells.indices[::-1])])
        )

    @property
    def array(self) -> NDArray[np.int32]:
        """The same cells as n×2 (row, col) pairs."""
        return self.cells.array

    def nearest(self, count: int) -> Cells:
        """The cheapest cells, cheapest first, and among equals in reading order."""
        cells, costs = self._spread.reached(self.grid.shape)
        order = np.lexsort((*cells.indices[::-1], costs))
        return Cells(cells.array[order[: whole_number("count", count, least=0)]])

    def __getitem__(self, cell: CellLike) -> float:
        return self._measured(*self._ground.addresses.pair(cell)) + self._offset

    def __contains__(self, cell: CellLike) -> bool:
        return not self.grid.lacks(cell) and self[cell] < math.inf

    __iter__ = None  # or Python would iterate by indexing with 0, 1, 2

    def _measured(self, row: int, col: int) -> float:
        frame, costs, _ = self._spread
        row, col = (row - frame["top"]) % self.grid.rows, (col - frame["left"]) % self.grid.cols
        return costs.item(row, col) if row < frame["rows"] and col < frame["cols"] else math.inf

    def route(self, cell: CellLike) -> Route:
        """The cheapest route from a source to `cell`, or from `cell` if the field leads toward."""
        ground, end = self._ground, self._ground.addresses.cell(cell)
        if end not in self:
            raise self._no_route(end)
        path = self._follow(end, self.grid.window.area)
        cost = self._measured(*end) - self._measured(*path[-1].tolist())
        path = path if self.toward else path[::-1]
        if ground.has_map:
            searcher = ground.dispatcher().searcher()
            with searcher.lock:
                searcher.heed(ground.occupants)
                if searcher.network.revision == self._revision:  # or else it cannot be straightened
                    searcher.trail.load(path, True)
                    packed, _, step_costs = searcher.trail.export()
                    return Route(ground, packed, cost, step_costs)
        steps = np.abs(np.diff([self._measured(row, col) for row, col in path.tolist()]))
        return Route(ground, path.tobytes(), cost, steps.tobytes())

    def _follow(self, cell: Cell, most_steps: int) -> NDArray[np.int32]:
        frame, _, links = self._spread
        return follow_links(self.grid.lattice, frame, links, cell, most_steps)

    def _no_route(self, cell: Cell) -> NoRoute:
        if self._ground.has_map:
            searcher = self._ground.dispatcher().searcher()
            with searcher.lock:
                if not searcher.graph.is_free(*cell):
                    return self._ground.blocked("start" if self.toward else "goal", cell)
        within = f" within a budget of {self.budget:g}" if self.budget < math.inf else ""
        return NoRoute(
            "unreachable", f"No route leads {'from' if self.toward else 'to'} {cell}{within}."
        )

    def step(self, cell: CellLike, *, avoid: CellsLike = ()) -> Cell | None:
        """The best next cell toward the goals; None at one, or where every way down is shut."""
        self._require_toward("step")
        ground, here = self._ground, self._ground.addresses.cell(cell)
        avoided = ground.addresses.cells(avoid)
        if here not in self:
            return None
        shut = set(places_covering(self.grid, self.movement, avoided, mover=Cells(here)))
        level, best, least = self._measured(*here), None, math.inf
        # Rounding can swallow a small step beside huge costs. Its link still leads the right way.
        linked = Cells(self._follow(here, 1)[1:])
        searcher = ground.dispatcher().searcher()
        with searcher.lock:
            searcher.heed(ground.occupants)
            for neighbor in self.grid.neighbors(here):
                rest = self._measured(*neighbor)
                if (rest < level or neighbor in linked) and neighbor not in shut:
                    total = rest + searcher.traffic.step_cost(here, neighbor)
                    best, least = (neighbor, total) if total < least else (best, least)
        return best

    def flee(self, fear: float = USUAL_FEAR) -> "Field":
        """A field whose steps lead away from the goals, by the exits and not into corners.

        A cell is worth `fear` times its cost to the goals, less the cost of getting there.
        """
        self._require_toward("flee")
        if not 1 < real_number("fear", fear) <= HIGHEST_FEAR:
            raise InputError(
                f"fear cannot be {quote(fear)}: give more than 1, up to {HIGHEST_FEAR:g}."
            )
        cells, costs = self._spread.reached(self.grid.shape)
        worths = -fear * (costs + self._offset)
        lowest = float(worths.min())
        ground = self._ground._replace(occupants=self._with_threats())
        searcher = ground.dispatcher().searcher()
        with searcher.lock:
            searcher.heed(ground.occupants)
            is_free = searcher.graph.free_cells[cells.indices]  # the map may have changed
            refuges, head_starts = Cells(cells.array[is_free]), worths[is_free] - lowest
            spread = searcher.spread(refuges, toward=True, head_starts=head_starts)
            revision = searcher.network.revision
        return Field(ground, revision, spread, self.sources, toward=True, offset=lowest)

    def _with_threats(self) -> Occupants:
        """The field's other units and its goals, as no way of escape leads through either."""
        threats = cell_numbers(self.grid, self.sources)
        others = self._ground.occupants or Occupants(threats[:0], threats[:0], threats[:0])
        return Occupants(np.concatenate([others.occupied, threats]), others.zones, threats[:0])

    def _require_toward(self, method: str) -> None:
        if not self.toward:
            raise InputError(
                f"{method} needs costs to the goals, and these lead from the sources: "
                "make the field with toward=True."
            )

    def _backdrop(self) -> object:
        return self._ground.source

    def __deepcopy__(self, memo: dict[int, Any]) -> "Field":
        twin = copy.copy(self)
        twin._ground = copy.deepcopy(self._ground, memo)
        if self._ground.has_map:  # the copy's map counts its own revisions
            own, copied = (each._ground.dispatcher().searcher().network for each in (self, twin))
            twin._revision = copied.revision if own.revision == self._revision else OUTDATED
        return twin

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Field):
            return NotImplemented
        is_alike = (self.grid, self.toward, self.sources) == (
            other.grid,
            other.toward,
            other.sources,
        )
        return is_alike and np.array_equal(self.cost, other.cost)

    def __hash__(self) -> int:
        return hash((self.grid, self.toward, len(self.sources)))

    def __repr__(self) -> str:
        way = "fleeing" if self.flees else "toward" if self.toward else "from"
        sources = self.sources[0] if len(self.sources) == 1 else count_of(len(self.sources), "cell")
        within = f", within {self.budget:g}" if self.budget < math.inf else ""
        return f"<Field {way} {sources}{within}: {count_of(len(self.cells), 'cell')} reached>"
