"""Who does the work: local processes, a Dask cluster, or the caller's own executor."""

import asyncio
import io
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, TypeVar

from tilewright.errors import InputError, quote, whole_number
from tilewright.log import log
from tilewright.routing.threads import usable_cores

CONNECTING_SECONDS = 4
DISMISSAL_SECONDS = 0.05
MOST_WORKERS = 61 if sys.platform == "win32" else 1024

Answer = TypeVar("Answer")

# A worker that ended halfway through sending an answer would leave the pool waiting for the rest.
_outside_a_task = threading.Lock()


class Crew:
    """`crashes` are the errors which say that a task took its worker down with it."""

    crashes: tuple[type[BaseException], ...] = ()

    def __init__(self, executor: Executor, workers: int) -> None:
        self.executor = executor
        self.workers = workers

    def submit(self, task: Callable[..., Answer], *arguments: object) -> Future[Answer]:
        return self.executor.submit(task, *arguments)

    def recover(self) -> None:
        """Be ready for more work after a crash."""


class _ImportablePickler(pickle.Pickler):
    """Refuses what was typed at a prompt or in a notebook, unless workers are forked with it."""

    def reducer_override(self, value: Any) -> Any:
        if getattr(value, "__module__", None) == "__main__" and not _workers_have_main():
            raise InputError(
                f"{getattr(value, '__name__', type(value).__name__)} was defined interactively, "
                "and worker processes cannot import it. Put it in a module and import it from "
                "there, or give executor=ThreadPoolExecutor()."
            )
        return NotImplemented


def _workers_have_main() -> bool:
    script = getattr(sys.modules["__main__"], "__file__", "")
    return multiprocessing.get_start_method() == "fork" or Path(script).is_file()


class LocalCrew(Crew):
    crashes = (BrokenProcessPool,)

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._start()

    def _start(self) -> None:
        self._dismissal, self._dismisser = multiprocessing.Pipe(duplex=False)
        self.executor = ProcessPoolExecutor(
            self.workers, initializer=_begin_work, initargs=(self._dismissal,)
        )

    def submit(self, task: Callable[..., Answer], *arguments: object) -> Future[Answer]:
        try:
            _ImportablePickler(io.BytesIO()).dump(arguments)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InputError(
                f"A measure or an option cannot be sent to another process ({error}). Define it "
                "with def, at the top level of a module."
            ) from None
        return self.executor.submit(_dismissable, task, *arguments)

    def recover(self) -> None:
        self.close()
        self._start()

    def close(self) -> None:
        # Nobody reads it, so all see it. On Windows, looking at an empty message would take it.
        self._dismisser.send_bytes(b"\0")
        self.executor.shutdown(cancel_futures=True)
        self._dismisser.close()
        self._dismissal.close()


def _begin_work(dismissal: Connection) -> None:
    """A worker leaves Ctrl-C to the survey, and ends at once when that does, however it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent is not None

    _outside_a_task.acquire()

    def leave() -> None:
        wait([dismissal, parent.sentinel])
        while parent.is_alive() and not _outside_a_task.acquire(timeout=DISMISSAL_SECONDS):
            pass
        os._exit(0)

    threading.Thread(target=leave, daemon=True).start()


def _dismissable(task: Callable[..., Answer], *arguments: object) -> Answer:
    _outside_a_task.release()
    try:
        return task(*arguments)
    finally:
        _outside_a_task.acquire()


@contextmanager
def hired(executor: Executor | None, workers: int | None, scheduler: str | None) -> Iterator[Crew]:
    count = min(usable_cores(), MOST_WORKERS)
    count = count if workers is None else whole_number("workers", workers, least=1)
    if count > MOST_WORKERS:
        raise InputError(f"workers cannot be {count:,}: give at most {MOST_WORKERS:,}.")
    if scheduler is not None:
        if executor is not None or workers is not None:
            raise InputError("A scheduler has its own workers: leave out workers and executor.")
        with _cluster(scheduler) as crew:
            yield crew
    elif executor is None:
        with closing(LocalCrew(count)) as crew:
            yield crew
    elif isinstance(executor, Executor):
        yield Crew(executor, count)
    else:
        raise InputError(f"{quote(executor)} is no concurrent.futures.Executor.")


async def _knock(address: str) -> None:
    """A client would wait for ever on a port that lets it in and then says nothing."""
    from distributed import Security
    from distributed.comm import connect

    settings = Security().get_connection_args("client")
    connecting = connect(address, CONNECTING_SECONDS, **settings)
    await (await asyncio.wait_for(connecting, CONNECTING_SECONDS)).close()


@contextmanager
def _cluster(address: str) -> Iterator[Crew]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("A scheduler needs Dask: pip install 'tilewright[cluster]'.") from None
    try:
        if not isinstance(address, str) or not address.strip():  # or Dask would start its own
            raise ValueError("no address")
        with ThreadPoolExecutor(1) as thread:  # as a notebook's own thread has a loop already
            thread.submit(asyncio.run, _knock(address)).result()
        client = Client(address, timeout=CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = "nothing answers" if isinstance(error, OSError) else str(error)
        raise InputError(
            f"Cannot reach a Dask scheduler at {quote(address)}: {cause}. Start one with `dask "
            "scheduler`, and give the address that it prints, such as tcp://HOST:8786."
        ) from None
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            log.warning("The scheduler has no worker yet. Start some: dask worker %s", address)
        crew = Crew(client.get_executor(pure=False), max(threads, usable_cores()))
        crew.crashes = (KilledWorker,)
        yield crew
