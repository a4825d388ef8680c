"""A field (Dijkstra map, flow field): each cell's cost from or to the nearest source."""

import copy
import math
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.links import best_steps, follow_links, label_by_source
from tilewright.board.entry_costs import CostPlane
from tilewright.errors import InputError, NoRoute, count_of, quote, real_number, whole_number
from tilewright.grid import Cell, CellLike, Cells, CellsLike
from tilewright.routing.context import QueryContext, QueryResult
from tilewright.routing.occupants import Occupants, cell_numbers, footprint_steps
from tilewright.routing.route import Route
from tilewright.routing.searcher import DistanceMap
from tilewright.routing.sources import Sources

# Above 1, a far refuge is worth passing close by the danger. Brogue's monsters use this value.
DEFAULT_FEAR = 1.2
HIGHEST_FEAR = 1e6
OUTDATED = -1  # in place of a revision


class Field(QueryResult):
    """A Dijkstra map: each cell's cost from the nearest of the `sources`, or `toward` it.

    `field[cell]` is one cell's cost, and `cell in field` whether it was reached. A movement range
    is a field that ends at its `budget`. It is a snapshot, which later edits do not change.
    """

    def __init__(
        self,
        context: QueryContext,
        revision: int,
        distances: DistanceMap,
        sources: Sources,
        *,
        toward: bool = False,
        budget: float = math.inf,
        offset: float = 0,
    ) -> None:
        self._context = context
        self._revision = revision
        self._distances = distances
        self._offset = offset  # added to the kernel's costs, which cannot be negative
        self._sources = sources
        self.sources = sources.cells
        self.toward = toward
        self.budget = budget

    @cached_property
    def cost(self) -> CostPlane:
        """The cost on every cell of the map, read-only, and infinite where it was not reached."""
        bounds, costs, _ = self._distances
        if self._offset or costs.shape != self.grid.shape or bounds["top"] or bounds["left"]:
            cells, reached = self._distances.reached(self.grid.shape)
            costs = np.full(self.grid.shape, np.inf)
            costs[cells.indices] = reached + self._offset
        costs.flags.writeable = False
        return costs

    @property
    def mask(self) -> NDArray[np.bool_]:
        """Which cells of the map were reached."""
        return self.cost < np.inf

    @cached_property
    def source_index(self) -> NDArray[np.int32]:
        """For every cell, which source its cost came from, read-only. It is -1 where none did.

        Sources count from 0 in the order given, blocked ones too. Of two that are equally near, it
        is the one that `route` leads to.
        """
        if is_flee_map(self):
            raise InputError(
                "A field for fleeing leads to no source: ask the one it was made from."
            )
        # Of the sources on one cell, the first with the lowest head start is the one that counts.
        sources = self._sources.where(
            np.lexsort((self._sources.numbers, self._sources.head_starts))
        )
        labels = np.full(self.grid.shape, -1, np.int32)
        label_by_source(
            self.grid._lattice, *self._distances, sources.cells.array, sources.numbers, labels
        )
        labels.flags.writeable = False
        return labels

    @cached_property
    def cells(self) -> Cells:
        """The cells that were reached, in reading order."""
        cells = self._distances.reached(self.grid.shape)[0]
        if self.grid.wrap == "none":
            return cells
        return Cells(cells.array[np.lexsort(cells.indices[::-1])])

    @property
    def array(self) -> NDArray[np.int32]:
        """The same cells as n×2 (row, col) pairs."""
        return self.cells.array

    def nearest(self, count: int) -> Cells:
        """The `count` cheapest cells, cheapest first, and among equals in reading order."""
        cells, costs = self._distances.reached(self.grid.shape)
        order = np.lexsort((*cells.indices[::-1], costs))
        return Cells(cells.array[order[: whole_number("count", count, least=0)]])

    def __getitem__(self, cell: CellLike) -> float:
        return self._raw_cost(*self._context.addresses.pair(cell)) + self._offset

    def __contains__(self, cell: CellLike) -> bool:
        return not self.grid._is_off_map(cell) and self[cell] < math.inf

    __iter__ = None  # or Python would iterate by indexing with 0, 1, 2

    def _raw_cost(self, row: int, col: int) -> float:
        bounds, costs, _ = self._distances
        row, col = (row - bounds["top"]) % self.grid.rows, (col - bounds["left"]) % self.grid.cols
        return costs.item(row, col) if row < bounds["rows"] and col < bounds["cols"] else math.inf

    def route(self, cell: CellLike) -> Route:
        """The cheapest route from a source to `cell`, or from `cell` if the field leads toward."""
        context, end = self._context, self._context.addresses.cell(cell)
        if end not in self:
            self._raise_no_route(end)
        path = follow_links(self.grid._lattice, self._distances.bounds, self._distances.links, end)
        head_start = self._raw_cost(*path[-1].tolist())
        cost = self._raw_cost(*end) - head_start
        path = path if self.toward else path[::-1]
        if context.source is not None:
            searcher = context.searcher()
            with searcher.lock:
                searcher.set_occupants(context.occupants)
                if searcher.graph.revision == self._revision:  # a stale path is not straightened
                    searcher.path.load(path, True)
                    packed, total, step_costs = searcher.path.export()
                    # Taking a large head start away would leave mostly rounding.
                    return Route(context, packed, total if head_start else cost, step_costs)
        steps = np.abs(np.diff([self._raw_cost(row, col) for row, col in path.tolist()]))
        return Route(context, path.tobytes(), cost, steps.tobytes())

    def _raise_no_route(self, cell: Cell) -> NoReturn:
        if self._context.source is not None:
            self._context.require_free_on_map("start" if self.toward else "goal", [cell])
        within = f" within a budget of {self.budget:g}" if self.budget < math.inf else ""
        raise NoRoute(
            "unreachable", f"No route leads {'from' if self.toward else 'to'} {cell}{within}."
        )

    def step(self, cell: CellLike, *, avoid: CellsLike | None = ()) -> Cell | None:
        """The best next cell toward the goals. None at one, or if every cheaper cell is blocked."""
        self._require_toward("step")
        here = self._context.addresses.cell(cell)
        there = Cell(*self._best_steps(Cells(here), avoid)[0].tolist())
        return None if there == here else there

    def steps(self, cells: CellsLike, *, avoid: CellsLike | None = ()) -> NDArray[np.int32]:
        """The `step` of a unit on each of `cells`, as n×2 pairs. A unit with no step stays.

        Each steps as if it were alone, so two may choose the same cell. A `Crowd` prevents that.
        """
        self._require_toward("steps")
        return self._best_steps(self._context.addresses.cells(cells), avoid)

    def _best_steps(self, units: Cells, avoid: CellsLike | None) -> NDArray[np.int32]:
        context = self._context
        others = context.addresses.cells(() if avoid is None else avoid)
        avoided = np.sort(cell_numbers(self.grid, others))
        footprint = footprint_steps(self.grid, self.movement)
        searcher = context.searcher()
        with searcher.lock:
            searcher.set_occupants(context.occupants)
            return best_steps(
                searcher.steps,
                searcher.occupancy,
                *self._distances,
                searcher.graph.headings,
                units.array,
                footprint,
                avoided,
                stays_on_sources=not is_flee_map(self),
            )

    def flee(self, fear: float = DEFAULT_FEAR) -> "Field":
        """A field whose steps lead away from the goals, by the exits and never through a goal.

        A cell is worth `fear` times its cost to the goals, less the cost of getting there. So a
        higher fear values far refuges more.
        """
        self._require_toward("flee")
        if not 1 < real_number("fear", fear) <= HIGHEST_FEAR:
            raise InputError(
                f"fear cannot be {quote(fear)}: give more than 1, up to {HIGHEST_FEAR:g}."
            )
        cells, costs = self._distances.reached(self.grid.shape)
        worths = -float(fear) * (costs + self._offset)
        lowest = float(worths.min())
        context = self._context._replace(occupants=self._with_threats())
        searcher = context.searcher()
        with searcher.lock:
            searcher.set_occupants(context.occupants)
            is_free = searcher.steps.free_cells[cells.indices]  # the map may have changed
            refuges, head_starts = Cells(cells.array[is_free]), worths[is_free] - lowest
            distances = searcher.distance_map(refuges, toward=True, head_starts=head_starts)
            revision = searcher.graph.revision
        return Field(context, revision, distances, self._sources, toward=True, offset=lowest)

    def _with_threats(self) -> Occupants:
        """The field's other units plus its goals, as fleeing may lead through neither."""
        threats = cell_numbers(self.grid, self.sources)
        others = self._context.occupants or Occupants(threats[:0], threats[:0], threats[:0])
        return Occupants(np.concatenate([others.occupied, threats]), others.zones, threats[:0])

    def _require_toward(self, method: str) -> None:
        if not self.toward:
            raise InputError(
                f"{method} needs costs to the goals, and these lead from the sources: "
                "make the field with toward=True."
            )

    def __deepcopy__(self, memo: dict[int, Any]) -> "Field":
        twin = copy.copy(self)
        twin._context = copy.deepcopy(self._context, memo)
        if self._context.source is not None:  # the copy's map counts its own revisions
            own, copied = (each._context.searcher().graph for each in (self, twin))
            twin._revision = copied.revision if own.revision == self._revision else OUTDATED
        return twin

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Field):
            return NotImplemented
        is_alike = self.grid == other.grid and self.toward == other.toward
        return is_alike and self.sources == other.sources and np.array_equal(self.cost, other.cost)

    def __hash__(self) -> int:
        return hash((self.grid, self.toward, len(self.sources)))

    def __repr__(self) -> str:
        way = "fleeing" if is_flee_map(self) else "toward" if self.toward else "from"
        sources = self.sources[0] if len(self.sources) == 1 else count_of(len(self.sources), "cell")
        within = f", within {self.budget:g}" if self.budget < math.inf else ""
        return f"<Field {way} {sources}{within}: {count_of(len(self.cells), 'cell')} reached>"


def is_flee_map(field: Field) -> bool:
    """Whether `Field.flee` made it, so that its values measure danger and not cost."""
    return field._offset < 0
