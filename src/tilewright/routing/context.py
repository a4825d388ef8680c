"""What a query and its result know about their map."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tilewright.board import Board
from tilewright.board.entry_costs import CostPlane, read_cost_array
from tilewright.errors import InputError, NoRoute
from tilewright.grid import AddressBook, Cell, Cells, Grid
from tilewright.notebook import Displayable
from tilewright.routing.graph import CostGraph
from tilewright.routing.movement import Movement
from tilewright.routing.occupants import Numbers, Occupants
from tilewright.routing.pricing import name_obstacles
from tilewright.routing.searcher import Pair, Searcher, SearcherPool

NO_CELLS = np.empty(0, np.intp)


def _no_map() -> SearcherPool:
    raise InputError("A pickled result has left its map behind: ask its router again.")


class QueryContext(NamedTuple):
    """A result keeps this for its later questions, such as `route.explain()`.

    `get_pool` is a function, so that a result need not keep its router's memory alive.
    """

    grid: Grid
    movement: Movement
    addresses: AddressBook
    source: Board | ArrayLike | None = None
    get_pool: Callable[[], SearcherPool] = _no_map
    occupants: Occupants | None = None
    # The cells on which this query's enemies end a turn, numbered in reading order.
    halts: Numbers = NO_CELLS
    points: float | None = None  # of a route that takes the fewest turns
    # As the query was given them, for pictures.
    avoided: Cells | None = None
    enemies: Cells | None = None

    def __reduce__(self) -> tuple[type["QueryContext"], tuple[object, ...]]:
        """A pickle leaves the map out."""
        return QueryContext, (self.grid, self.movement, self.addresses)

    def __deepcopy__(self, memo: dict[Any, Any]) -> "QueryContext":
        """Results that are copied together share one copy of the map, and one pool."""
        if self.source is None:
            return self
        key = (QueryContext, id(self.source), self.movement)
        if key not in memo:
            source: Board | CostPlane
            if isinstance(self.source, Board):
                source = deepcopy(self.source, memo)
            else:
                source = read_cost_array(self.source)
            memo[key] = source, SearcherPool(CostGraph(source, self.grid, self.movement))
        source, pool = memo[key]
        addresses = source._addresses if isinstance(source, Board) else self.addresses
        return self._replace(addresses=addresses, source=source, get_pool=lambda: pool)

    @property
    def board(self) -> Board | None:
        return self.source if isinstance(self.source, Board) else None

    def searcher(self) -> Searcher:
        return self.get_pool().searcher()

    def is_in_zone(self, cell: Cell) -> bool:
        """Whether an enemy of this query controls a cell."""
        return (
            self.occupants is not None
            and cell.row * self.grid.cols + cell.col in self.occupants.zones
        )

    def require_free(self, searcher: Searcher, end: str, cells: Sequence[Pair]) -> list[Pair]:
        """Those of some starts or goals that the mover can stand on. Raises if there are none."""
        if not cells:
            raise InputError(f"The list of {end}s is empty: give at least one cell.")
        free = searcher.free_among(cells)
        if not free:
            cause = self.why_blocked(end, cells[0], is_taken=searcher.steps.is_free(*cells[0]))
            others = ", and so is every other" if len(cells) > 1 else ""
            raise NoRoute(
                "start-blocked" if end == "start" else "goal-blocked", f"No route: {cause}{others}."
            )
        return free

    def require_free_on_map(self, end: str, cells: Sequence[Pair]) -> None:
        """The same check by the map alone, for a caller that holds no searcher."""
        searcher = self.searcher()
        with searcher.lock:
            searcher.set_occupants(None)
            self.require_free(searcher, end, cells)

    def why_blocked(self, what: str, cell: Pair, is_taken: bool = False) -> str:
        """A clause such as "the goal (2, 3) is blocked (wall)"."""
        cause = ""
        if is_taken:
            cause = "by another unit; the fallback 'adjacent' ends beside it"
        elif self.movement.size > 1:
            cause = f"a unit of size {self.movement.size} does not fit there"
        elif self.board is not None:
            tile = self.board.tile(cell)
            cause = ", ".join([*tile.terrain, *name_obstacles(self.board, self.movement, tile)])
        blocked = f"the {what} {self.addresses.shown(cell)} is blocked"
        return f"{blocked} ({cause})" if cause else blocked


class QueryResult(Displayable):
    """A result that can ask its map further questions."""

    __slots__ = ("_context",)
    _context: QueryContext

    @property
    def grid(self) -> Grid:
        return self._context.grid

    @property
    def movement(self) -> Movement:
        return self._context.movement

    def _underlying_map(self) -> object:
        return self._context.source
