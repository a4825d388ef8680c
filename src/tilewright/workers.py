"""Worker processes whose tasks can be cancelled as they run. Surveys and the studio share them."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

import pebble

Result = TypeVar("Result")

# What a future raises if its worker's process has died.
CRASHES = (pebble.ProcessExpired, BrokenProcessPool)


class WorkerPool(Executor):
    """Cancelling a future kills its worker, and another takes its place.

    No process starts before the first task. `start_method` is that of `multiprocessing`.
    """

    def __init__(self, size: int, start_method: str | None = None) -> None:
        self._size, self._start_method = size, start_method
        self._pool: pebble.ProcessPool | None = None

    def submit(self, task: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        if self._pool is None or not self._pool.active:  # a crash between tasks breaks a pool
            self.shutdown()
            context: Any = multiprocessing.get_context(self._start_method)
            self._pool = pebble.ProcessPool(
                self._size, initializer=_exit_with_parent, context=context
            )
        return self._pool.schedule(task, args, kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Kill the workers at once, whatever the arguments, which `Executor` requires, may say."""
        if self._pool is not None:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()
            self._pool = None


def _exit_with_parent() -> None:
    """A parent that is killed cannot stop its workers, so each watches for that itself."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
