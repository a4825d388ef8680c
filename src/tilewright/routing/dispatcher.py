"""Keeps a network in step with its map, and finds each thread a searcher."""

import threading
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tilewright.board import Board
from tilewright.board.cost_arrays import CostPlane
from tilewright.grid import Cell, Grid, Window
from tilewright.routing.movement import Movement
from tilewright.routing.network import Network
from tilewright.routing.prices import Prices
from tilewright.routing.pricing import BOARD_REACH, price_array, price_board, reach_of
from tilewright.routing.searcher import Searcher

# Pricing a window at all costs about as much as this many of its cells.
CELLS_PRICED_PER_CALL = 8192


class Dispatcher:
    """Queries run side by side, each holding its searcher's lock. A change takes every lock.

    Locks are only ever held by a plain `with`, which Ctrl-C cannot leave half done.
    """

    def __init__(self, source: Board | CostPlane, grid: Grid, movement: Movement) -> None:
        self._grid = grid
        self._reach = reach_of(movement)
        self._lock = threading.Lock()
        self._searchers: list[Searcher] = []
        self._board = source if isinstance(source, Board) else None
        self._version = source.version if isinstance(source, Board) else 0
        # Emptied only once the network has caught up, so that an interrupted attempt is repeated.
        self._changed: list[Window] = []
        self._must_refresh = False
        self._price: Callable[[Window], Prices]
        if isinstance(source, Board):
            self._reach += BOARD_REACH
            self._price = partial(price_board, source, movement)
            costs = np.zeros(grid.shape)
        else:
            self._array = source
            self._price = partial(price_array, source, grid, movement)
            # For a mover of one cell, the array is its own prices.
            costs = source if movement.size == 1 else np.zeros(grid.shape)
        self._network = Network(grid, movement, costs)
        if costs is not source:
            self._store([grid.window])
        self._network.refresh([grid.window])

    def searcher(self) -> Searcher:
        """An idle searcher on the map as it is now. Use it inside `with searcher.lock`."""
        with self._lock:
            board = self._board
            if board is not None and board.version != self._version:
                version, windows = board.changes_since(self._version)
                self._changed += windows
                self._version = version
            if self._changed:
                _while_holding(self._searchers, self._catch_up)
            for searcher in self._searchers:
                if not searcher.lock.locked():
                    return searcher
            self._searchers.append(Searcher(self._network))
            return self._searchers[-1]

    def set_cost(self, cell: Cell, cost: float) -> None:
        def change() -> None:
            self._must_refresh = True
            self._changed.append(Window(cell.row, cell.col, cell.row + 1, cell.col + 1))
            self._array[cell] = cost
            self._catch_up()

        with self._lock:
            if self._array[cell] != cost:
                _while_holding(self._searchers, change)

    def _catch_up(self) -> None:
        grid = self._grid
        windows = [near for part in self._changed for near in grid.surroundings(part, self._reach)]
        work = sum(window.area + CELLS_PRICED_PER_CALL for window in windows)
        if len(windows) > 1 and work >= grid.window.area:
            windows = [grid.window]
        # If storing is cut short, the next attempt cannot tell what this one changed.
        was_due, self._must_refresh = self._must_refresh, True
        differing = self._store(windows)
        if differing or was_due:
            self._network.refresh(windows if was_due else differing)
        self._changed, self._must_refresh = [], False

    def _store(self, windows: list[Window]) -> list[Window]:
        """Price some windows again, and return the parts where any price differs."""
        bands = [band for window in windows for band in window.bands()]
        parts = [self._network.prices.store(band, self._price(band)) for band in bands]
        return [part for part in parts if part is not None]


def _while_holding(searchers: Sequence[Searcher], action: Callable[[], None]) -> None:
    if not searchers:
        return action()
    with searchers[0].lock:
        return _while_holding(searchers[1:], action)
