"""Measures that go wrong, which workers must be able to import, and a survey to watch."""

import os
import sys
import time

TIMEOUT = 120
# SQLite's pages for the two tables, and one more.
STORE_WITH_RESULTS = 4 * 4096


def fail_on_3(board):
    if board.recipe.seed == 3:
        raise KeyError(3)
    return 1


def die_on_3(board):
    return os._exit(1) if board.recipe.seed == 3 else 1


def command(*flags):
    return [sys.executable, "-m", "tilewright", "survey", "maze", "--rows=9", "--cols=11", *flags]


def wait_for_results(store, process):
    deadline = time.monotonic() + TIMEOUT
    while not store.exists() or store.stat().st_size <= STORE_WITH_RESULTS:
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.01)
