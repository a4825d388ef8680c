"""Who does the work: local processes, a Dask cluster, or the caller's own executor."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from multiprocessing.connection import Connection, wait

from tilewright.errors import InputError, quote, whole_number
from tilewright.log import log
from tilewright.routing.batches import usable_cores

CONNECTING_SECONDS = 4
MOST_WORKERS = 1024


class Crew:
    """`crashes` are the errors which say that a task took its worker down with it."""

    crashes: tuple[type[BaseException], ...] = ()

    def __init__(self, executor: Executor, workers: int) -> None:
        self.executor = executor
        self.workers = workers

    def recover(self) -> None:
        """Be ready for more work after a crash."""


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

    def recover(self) -> None:
        self.close()
        self._start()

    def close(self) -> None:
        self._dismisser.send_bytes(b"")
        self.executor.shutdown(cancel_futures=True)
        self._dismisser.close()
        self._dismissal.close()


def _begin_work(dismissal: Connection) -> None:
    """A worker leaves Ctrl-C to the survey, and ends at once when that does, however it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def leave() -> None:
        wait([dismissal, parent.sentinel])
        os._exit(0)

    threading.Thread(target=leave, daemon=True).start()


@contextmanager
def hired(executor: Executor | None, workers: int | None, scheduler: str | None) -> Iterator[Crew]:
    count = usable_cores() if workers is None else whole_number("workers", workers, least=1)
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


@contextmanager
def _cluster(address: str) -> Iterator[Crew]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("A scheduler needs Dask: pip install 'tilewright[cluster]'.") from None
    try:
        if not isinstance(address, str) or not address.strip():  # or Dask would start its own
            raise ValueError("no address")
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
