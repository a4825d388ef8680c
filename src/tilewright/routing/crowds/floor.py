"""One mover's map, as the kernels for many units see it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.distance_tables import (
    UNREACHABLE,
    WITHOUT_GOAL,
    DistanceTables,
    TablesFull,
)
from tilewright._kernels.lacam import LaCAM
from tilewright._kernels.pibt import PIBT
from tilewright.errors import InputError, whole_number
from tilewright.grid import Cell, Cells
from tilewright.rng import Rng
from tilewright.routing.footprint import footprint
from tilewright.routing.ground import Ground
from tilewright.routing.network import Network
from tilewright.routing.occupants import cell_numbers, cells_covered
from tilewright.routing.searcher import Searcher

# Cells by their number in reading order, goals by their number in the tables, or units.
Numbers = NDArray[np.int32]

NO_GOAL = WITHOUT_GOAL
MOST_TABLE_CELLS = 2**29
MOST_SEARCH_BYTES = 2**30
# Kernels return after about this much work, so that Ctrl-C is heard.
EFFORT_AT_A_TIME = 2**20


class Floor:
    """Its tables of steps hold until the map changes. Use it inside `standing_on`."""

    def __init__(self, ground: Ground, network: Network, seed: int) -> None:
        self.ground = ground
        self.network = network
        self._rng = Rng(whole_number("seed", seed, least=0))
        self.forget_goals()

    def forget_goals(self) -> None:
        self.tables = DistanceTables(self.network.graph, MOST_TABLE_CELLS)

    def roll(self) -> int:
        """A seed for a kernel."""
        return self._rng.below(2**32)

    def new_pusher(self) -> PIBT:
        parts = footprint(self.ground.grid.layout, self.ground.movement.size)
        steps = np.array([part.steps for part in parts], np.int32)
        return PIBT(self.network.graph, steps, self.roll())

    def numbers(self, cells: Cells) -> Numbers:
        return cell_numbers(self.ground.grid, cells).astype(np.int32)

    def pairs(self, numbers: Numbers) -> NDArray[np.int32]:
        """The (row, col) of each, on one more axis."""
        return np.stack(np.divmod(numbers, np.int32(self.ground.grid.cols)), axis=-1)

    def cell(self, number: int) -> Cell:
        return Cell(*divmod(int(number), self.ground.grid.cols))

    def are_free(self, cells: Cells) -> NDArray[np.bool_]:
        is_free: NDArray[np.bool_] = self.network.graph.free_cells[cells.indices]
        return is_free

    def goal_at(self, cells: Sequence[Cell]) -> int:
        """The number of a new goal, which is any of these cells."""
        return self.tables.add(self.numbers(Cells(cells)).tolist())

    def steps(self, goal: int, cells: Numbers) -> Numbers:
        return self.tables.steps(np.full_like(cells, goal), cells)

    def within_reach(self, goals: Numbers, cells: Numbers) -> Numbers:
        """The goals, with NO_GOAL for each that its unit cannot get to."""
        is_cut_off = self.tables.steps(goals, cells) == UNREACHABLE
        return np.where(is_cut_off, np.int32(NO_GOAL), goals)

    def check_standing(self, cells: Cells, names: Sequence[object]) -> None:
        """Refuse units that cannot be where they are said to be."""
        is_free = self.are_free(cells)
        if not is_free.all():
            unit = int(is_free.argmin())
            cause = self.ground.why_blocked("cell", cells[unit])
            raise InputError(f"For unit {names[unit]!r}, {cause}. Move it, or leave it out.")
        self.check_apart(cells, "stand", names)

    def check_apart(self, cells: Cells, what: str, names: Sequence[object]) -> None:
        """Refuse places where two units would share a cell. `what` is a verb, such as "start"."""
        ground = self.ground
        covered = cell_numbers(ground.grid, cells_covered(ground.grid, ground.movement, cells))
        order = np.argsort(covered, kind="stable")
        repeats = np.flatnonzero(np.diff(covered[order]) == 0)
        if len(repeats):
            both = (order[repeats[0] : repeats[0] + 2] // (len(covered) // len(cells))).tolist()
            size = ground.movement.size
            if both[0] == both[1]:
                raise InputError(
                    f"A unit of size {size} reaches all around this wrapped map, and meets itself. "
                    "Use a smaller size."
                )
            first, second = (repr(names[unit]) for unit in both)
            shared = ground.addresses.shown(self.cell(covered[order[repeats[0]]]))
            raise InputError(
                f"Units {first} and {second}{f', of size {size},' * (size > 1)} both {what} on "
                f"{shared}. Give each a place of its own."
            )


@contextmanager
def standing_on(ground: Ground) -> Iterator[Searcher]:
    """A searcher on the map as it is now, which cannot change until the block ends."""
    searcher = ground.dispatcher().searcher()
    with searcher.lock:
        try:
            yield searcher
        except TablesFull:
            raise InputError(
                f"These units would need the distances of over {MOST_TABLE_CELLS:,} cells. "
                "Use fewer units, or nearer goals."
            ) from None


def search_on(search: LaCAM, effort: float) -> None:
    """Until it has an answer, or has used up the effort or its memory."""
    while effort > 0 and not (search.is_solved or search.is_exhausted):
        if search.bytes_held > MOST_SEARCH_BYTES:
            return
        search.run(int(min(effort, EFFORT_AT_A_TIME)) + 1)
        effort -= EFFORT_AT_A_TIME


def farthest_first(steps: Numbers) -> Numbers:
    """The order of urgency among units that set out together."""
    return np.argsort(-steps, kind="stable").astype(np.int32)
