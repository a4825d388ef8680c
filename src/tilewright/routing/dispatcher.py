"""Keeps a network in step with its map, and lends searchers to threads."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue

import numpy as np

from tilewright.board import Board
from tilewright.board.cost_arrays import CostPlane
from tilewright.grid import Cell, Grid, Window
from tilewright.routing.movement import Movement
from tilewright.routing.network import Network
from tilewright.routing.prices import Prices
from tilewright.routing.pricing import price_array, price_board, reach_of
from tilewright.routing.searcher import Searcher

# Pricing a window at all costs about as much as this many of its cells.
CELLS_PRICED_PER_CALL = 8192


class Dispatcher:
    """Queries run side by side. A change to the network waits until every searcher is back."""

    def __init__(self, source: Board | CostPlane, grid: Grid, movement: Movement) -> None:
        self._grid = grid
        self._reach = reach_of(movement)
        self._lock = threading.Lock()
        self._idle: SimpleQueue[Searcher] = SimpleQueue()
        self._searcher_count = 0
        self.give_back = self._idle.put
        self._board = source if isinstance(source, Board) else None
        self._version = source.version if isinstance(source, Board) else 0
        self._price: Callable[[Window], Prices]
        if isinstance(source, Board):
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

    def lend(self) -> Searcher:
        """A searcher on the map as it is now. The caller must `give_back` it."""
        with self._lock:
            board = self._board
            if board is not None and board.version != self._version:
                with self._alone():
                    version, windows = board.changes_since(self._version)
                    self._catch_up(windows)
                    self._version = version
            if not self._idle.empty():
                return self._idle.get()
            searcher = Searcher(self._network)
            self._searcher_count += 1
            return searcher

    @contextmanager
    def searcher(self) -> Iterator[Searcher]:
        searcher = self.lend()
        try:
            yield searcher
        finally:
            self.give_back(searcher)

    def set_cost(self, cell: Cell, cost: float) -> None:
        with self._lock, self._alone():
            if self._array[cell] != cost:
                self._array[cell] = cost
                self._catch_up(
                    [Window(cell.row, cell.col, cell.row + 1, cell.col + 1)], surely=True
                )

    @contextmanager
    def _alone(self) -> Iterator[None]:
        searchers: list[Searcher] = []
        try:
            while len(searchers) < self._searcher_count:
                searchers.append(self._idle.get())
            yield
        finally:
            for searcher in searchers:
                self._idle.put(searcher)

    def _catch_up(self, changed: list[Window], *, surely: bool = False) -> None:
        windows = [
            near for window in changed for near in self._grid.surroundings(window, self._reach)
        ]
        work = sum(window.area + CELLS_PRICED_PER_CALL for window in windows)
        if len(windows) > 1 and work >= self._grid.window.area:
            windows = [self._grid.window]
        differs = True  # if pricing fails halfway, what it stored must still be followed up
        try:
            differs = self._store(windows) or surely
        finally:
            if differs:
                self._network.refresh(windows)

    def _store(self, windows: list[Window]) -> bool:
        bands = [band for window in windows for band in window.bands()]
        return sum(self._network.prices.store(band, self._price(band)) for band in bands) > 0
