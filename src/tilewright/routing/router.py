"""The router: checks a query, keeps up with the map, and wraps the answer."""

import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright.board import Board
from tilewright.board.cost_arrays import entry_costs, read_cost_array
from tilewright.errors import InputError, NoRoute, real_number, require_choice
from tilewright.grid import Cell, CellLike, CellsLike, Grid, Window
from tilewright.routing.movement import Movement, read_movement
from tilewright.routing.network import Network, Pair
from tilewright.routing.pricing import Prices, price_window
from tilewright.routing.results import Route, Wave

Source = Board | ArrayLike

# Pricing a window at all costs about as much as this many of its cells.
CELLS_PRICED_PER_CALL = 8192
WAVE_TIES = ("straight", "reading-order")


class Router:
    """Answers queries about one map for one kind of mover. Keep it for as long as the map.

    `source` is a board, whose edits the router follows, or a 2-D array of entry costs, which it
    copies. In an array 0, False and infinity are walls, and `layout` and `wrap` give its grid.

    >>> router = Router([[1, 9, 1], [1, 1, 1]], Movement(diagonals="never"))
    >>> route = router.route((0, 0), (0, 2))
    >>> route.cost, route.cells
    (4.0, Cells([(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]))
    """

    def __init__(
        self,
        source: Source,
        movement: str | Movement = "standard",
        *,
        layout: str | None = None,
        wrap: str | None = None,
    ) -> None:
        self._movement = read_movement(movement)
        self._lock = threading.Lock()
        self._board = source if isinstance(source, Board) else None
        if isinstance(source, Board):
            self._grid = source.grid
            if layout not in (None, source.grid.layout) or wrap not in (None, source.grid.wrap):
                raise InputError(
                    f"This board is on {source.grid}: leave out layout= and wrap=, "
                    "which describe arrays."
                )
            self._addresses = source.addresses
            self._network = Network(self._grid, self._movement, np.empty(source.shape))
            self._reprice(source, source.version, [self._grid.window])
        else:
            costs = read_cost_array(source)
            self._grid = Grid(costs.shape[0], costs.shape[1], layout or "square", wrap or "none")
            self._addresses = self._grid.addresses
            self._network = Network(self._grid, self._movement, costs)
            self._network.refresh([self._grid.window])

    @property
    def grid(self) -> Grid:
        return self._grid

    @property
    def movement(self) -> Movement:
        return self._movement

    def route(self, start: CellLike, goal: CellsLike) -> Route:
        """The cheapest route, drawn straight wherever that costs the same.

        Of several goal cells the cheapest to reach counts. Raises `NoRoute` if there is none.
        """
        first, goals = self._addresses.pair(start), self._addresses.pairs(goal)
        with self._lock:
            network = self._current_network()
            if network.find_route(first, self._free_goals(first, goals)):
                return Route(self._grid, *network.trail.export())
        raise NoRoute("unreachable", f"No route leads from {Cell(*first)} to {_describe(goals)}.")

    def wave(
        self, start: CellLike, goal: CellsLike | None = None, *, ties: str = "straight"
    ) -> Wave:
        """Count steps outward from `start`, ignoring costs, until a goal is met or none is left.

        The wave's `route` is None if it met no goal. With `ties="reading-order"` the route is
        traced back to the first lower neighbor in reading order, as it is taught. Raises `NoRoute`
        only if the start or the goal is itself blocked.
        """
        require_choice("tie rule", ties, WAVE_TIES)
        first = self._addresses.cell(start)
        goals = None if goal is None else tuple(self._addresses.cells(goal))
        with self._lock:
            network = self._current_network()
            top, left, labels, found = network.wave_search.spread(
                first, self._free_goals(first, goals), ties == "reading-order"
            )
            route = Route(self._grid, *network.trail.export()) if found else None
        return Wave(self._grid, self._movement, first, goals or (), (top, left), labels, route)

    def step_cost(self, start: CellLike, end: CellLike) -> float:
        """The cost of one step. It is infinite where the step is illegal."""
        first, last = self._addresses.pair(start), self._addresses.pair(end)
        with self._lock:
            return self._current_network().graph.step_cost(first, last)

    def is_free(self, cell: CellLike) -> bool:
        """Whether this mover can stand on a cell."""
        place = self._addresses.pair(cell)
        with self._lock:
            return self._current_network().graph.is_free(*place)

    def free_cells(self) -> NDArray[np.bool_]:
        """The same as `is_free`, for every cell."""
        with self._lock:
            return self._current_network().graph.free_cells()

    def regions(self) -> NDArray[np.int32]:
        """A region number for each cell, read-only: from 1 in reading order, and 0 if blocked.

        Different numbers rule a route out. Equal ones promise one, unless a side is one-way.
        """
        with self._lock:
            return self._current_network().regions()

    def set_cost(self, cell: CellLike, cost: float) -> None:
        """Change one cell's entry cost in this router's copy of an array."""
        if self._board is not None:
            raise InputError("This router follows a board: change that, with board.edit().")
        row, col = self._addresses.pair(cell)
        number = cost if isinstance(cost, bool | np.bool_) else real_number("A cost", cost)
        prices = Prices(entry_costs(np.array([[number]]), (row, col)))
        window = Window(row, col, row + 1, col + 1)
        with self._lock:
            self._network.store(window, prices)
            self._network.refresh([window])

    def _current_network(self) -> Network:
        board = self._board
        if board is not None and board.version != self._version:
            self._reprice(board, *board.changes_since(self._version))
        return self._network

    def _reprice(self, board: Board, version: int, windows: list[Window]) -> None:
        work = sum(window.area + CELLS_PRICED_PER_CALL for window in windows)
        if len(windows) > 1 and work >= self._grid.window.area:
            windows = [self._grid.window]
        for window in windows:
            for band in window.bands():
                self._network.store(band, price_window(board, band))
        self._network.refresh(windows)
        self._version: int = version

    def _free_goals(self, start: Pair, goals: Sequence[Pair] | None) -> Sequence[Pair]:
        """The goals that the mover can stand on. Raises if the start or every goal is blocked."""
        is_free = self._network.graph.is_free
        if not is_free(*start):
            raise NoRoute("start-blocked", f"No route: the start {self._blocked(start)}.")
        if goals is None:
            return ()
        if len(goals) == 1 and is_free(*goals[0]):
            return goals
        if not goals:
            raise InputError("The list of goals is empty: give at least one cell.")
        free_goals = [goal for goal in goals if is_free(*goal)]
        if not free_goals:
            others = ", and so is every other" if len(goals) > 1 else ""
            raise NoRoute("goal-blocked", f"No route: the goal {self._blocked(goals[0])}{others}.")
        return free_goals

    def _blocked(self, cell: Pair) -> str:
        terrain = ", ".join(self._board.tile(cell).terrain) if self._board else ""
        return f"{Cell(*cell)} is blocked" + (f" ({terrain})" if terrain else "")

    def __repr__(self) -> str:
        return f"<Router on {self._grid.rows}×{self._grid.cols} {self._grid.layout}>"


def _describe(goals: Sequence[Pair]) -> str:
    return str(Cell(*goals[0])) if len(goals) == 1 else f"any of {len(goals)} goals"
