"""What plans, single ticks and gatherings share: a graph, and tables of costs to goals."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.block_costs import BlockCosts
from tilewright._kernels.distance_tables import NO_GOAL, DistanceTables, TablesFull
from tilewright._kernels.lacam import LaCAM
from tilewright._kernels.pibt import PIBT
from tilewright.errors import InputError, whole_number
from tilewright.grid import Cell, Cells
from tilewright.rng import Rng
from tilewright.routing.context import QueryContext
from tilewright.routing.graph import CostGraph
from tilewright.routing.occupants import cell_numbers, cells_covered, footprint_steps
from tilewright.routing.searcher import Searcher

# Cells by their number in reading order, goals by their number in the tables, or units.
Indices = NDArray[np.int32]
# What is left to pay on the way to a goal, or infinity, on a scale that is the tables' own. On even
# ground every step counts as 1.
Distances = NDArray[np.float64]

# On uneven ground a cell takes twice the memory, and counts as two.
MAX_TABLE_CELLS = 2**29
MAX_SEARCH_BYTES = 2**30
# Kernels return after about this much work, so that Ctrl-C works.
EFFORT_AT_A_TIME = 2**20


class PlanningContext:
    """A graph with tables of costs to goals, valid until the map changes."""

    def __init__(self, query: QueryContext, graph: CostGraph, seed: int) -> None:
        self.query = query
        self.graph = graph
        self._rng = Rng(whole_number("seed", seed, least=0))
        self.clear_goals()

    def clear_goals(self) -> None:
        # On even ground a wait has no cost, as only ticks count.
        self.wait_cost = None if self.graph.is_even() else self.graph.cheapest_legal_step()
        blocks = None if self.wait_cost is None else self.graph.packing(BlockCosts)
        self.tables = DistanceTables(self.graph.steps, MAX_TABLE_CELLS, self.wait_cost, blocks)

    def next_seed(self) -> int:
        """A seed for a kernel."""
        return self._rng.below(2**32)

    def new_pibt(self) -> PIBT:
        steps = footprint_steps(self.query.grid, self.query.movement)
        return PIBT(self.graph.steps, steps, self.next_seed())

    def numbers(self, cells: Cells) -> Indices:
        return cell_numbers(self.query.grid, cells).astype(np.int32)

    def pairs(self, numbers: Indices) -> NDArray[np.int32]:
        """The (row, col) of each, on one more axis."""
        return np.stack(np.divmod(numbers, np.int32(self.query.grid.cols)), axis=-1)

    def cell(self, number: int) -> Cell:
        return Cell(*divmod(int(number), self.query.grid.cols))

    def are_free(self, cells: Cells) -> NDArray[np.bool_]:
        is_free: NDArray[np.bool_] = self.graph.steps.free_cells[cells.indices]
        return is_free

    def add_goal(self, cells: Sequence[Cell]) -> int:
        """Add a table of costs to the nearest of these cells, and return its number."""
        return self.tables.add(self.numbers(Cells(cells)).tolist())

    def costs(self, goal: int, cells: Indices) -> Distances:
        return self.tables.costs(np.full_like(cells, goal), cells)

    def fewest_steps(self, goal: int, cells: Indices) -> Distances:
        """The steps from each cell to the cell `goal`, whatever they cost."""
        tables = DistanceTables(self.graph.steps, MAX_TABLE_CELLS)
        return tables.costs(np.full_like(cells, tables.add([goal], cells[0])), cells)

    def within_reach(self, goals: Indices, cells: Indices) -> Indices:
        """The goals, with NO_GOAL for each that its unit cannot get to."""
        is_cut_off = self.tables.costs(goals, cells) == np.inf
        return np.where(is_cut_off, np.int32(NO_GOAL), goals)

    def check_standing(self, cells: Cells, names: Sequence[object]) -> None:
        """Refuse units that cannot be where they are said to be."""
        is_free = self.are_free(cells)
        if not is_free.all():
            unit = int(is_free.argmin())
            cause = self.query.why_blocked("cell", cells[unit])
            raise InputError(f"For unit {names[unit]!r}, {cause}. Move it, or leave it out.")
        self.check_apart(cells, "stand", names)

    def check_apart(self, cells: Cells, what: str, names: Sequence[object]) -> None:
        """Refuse places where two units would share a cell. `what` is a verb, such as "start"."""
        query = self.query
        covered = cell_numbers(query.grid, cells_covered(query.grid, query.movement, cells))
        order = np.argsort(covered, kind="stable")
        repeats = np.flatnonzero(np.diff(covered[order]) == 0)
        if len(repeats):
            both = (order[repeats[0] : repeats[0] + 2] // (len(covered) // len(cells))).tolist()
            size = query.movement.size
            if both[0] == both[1]:
                raise InputError(
                    f"A unit of size {size} reaches all around this wrapped map, and meets itself. "
                    "Use a smaller size."
                )
            first, second = (repr(names[unit]) for unit in both)
            shared = query.addresses.shown(self.cell(covered[order[repeats[0]]]))
            sized = f", of size {size}," if size > 1 else ""
            raise InputError(
                f"Units {first} and {second}{sized} both {what} on {shared}. "
                "Give each a place of its own."
            )


@contextmanager
def locked_graph(context: QueryContext) -> Iterator[Searcher]:
    """A searcher on an up-to-date graph, which cannot change until the block ends."""
    searcher = context.searcher()
    with searcher.lock:
        try:
            yield searcher
        except TablesFull:
            raise InputError(
                f"These units would need the distances of over {MAX_TABLE_CELLS:,} cells, or "
                "half as many on uneven ground. Use fewer units, or nearer goals."
            ) from None


def run_search(search: LaCAM, effort: float) -> None:
    """Run a search until it has an answer, or has used up the effort or its memory."""
    while effort > 0 and not (search.is_solved or search.is_exhausted):
        if search.bytes_held > MAX_SEARCH_BYTES:
            return
        search.run(int(min(effort, EFFORT_AT_A_TIME)) + 1)
        effort -= EFFORT_AT_A_TIME


def farthest_first(distances: Distances | Indices) -> Indices:
    """The order of priority among units that set out together."""
    return np.argsort(-distances, kind="stable").astype(np.int32)


class UnitGroup(NamedTuple):
    """Some of a plan's units, with their starts and goals. Unit n uses distance table n."""

    units: Indices
    starts: Indices
    goals: Indices

    def subset(self, members: Sequence[int]) -> "UnitGroup":
        return UnitGroup(*(numbers[sorted(members)] for numbers in self))

    def search(self, planning: PlanningContext, order: Indices) -> LaCAM:
        pibt = planning.new_pibt()
        pibt.set_goals(planning.tables, self.units)
        return LaCAM(pibt, self.starts, order)
