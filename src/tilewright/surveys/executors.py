"""Where a survey's work runs: on local processes, a Dask cluster, or the caller's own executor."""

import asyncio
import io
import multiprocessing
import pickle
import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from tilewright.errors import InputError, Option, OptionName, quote, whole_number
from tilewright.log import log
from tilewright.routing.threads import usable_cores
from tilewright.surveys.job import Job
from tilewright.workers import CRASHES, WorkerPool

CONNECTING_SECONDS = 4
MAX_WORKERS = 61 if sys.platform == "win32" else 1024


class Workers(NamedTuple):
    """`crashes` are the errors which say that a task took its worker down with it."""

    executor: Executor
    size: int
    crashes: tuple[type[BaseException], ...] = ()


@contextmanager
def open_workers(
    job: Job, executor: Executor | None, workers: int | None, scheduler: str | None
) -> Iterator[Workers]:
    size = min(usable_cores(), MAX_WORKERS)
    size = size if workers is None else whole_number(OptionName("workers"), workers, least=1)
    if size > MAX_WORKERS:
        raise InputError(f"workers cannot be {size:,}: give at most {MAX_WORKERS:,}.")
    if scheduler is not None:
        if executor is not None or workers is not None:
            needless = Option("workers" if executor is None else "executor")
            raise InputError("A scheduler has its own workers: leave out ", needless, ".")
        with _dask_cluster(scheduler) as cluster:
            yield cluster
    elif executor is None:
        _check_can_be_sent(job)
        with WorkerPool(size) as pool:
            yield Workers(pool, size, CRASHES)
    elif isinstance(executor, Executor):
        yield Workers(executor, size)
    else:
        raise InputError(f"{quote(executor)} is no concurrent.futures.Executor.")


def _check_can_be_sent(job: Job) -> None:
    try:
        _ImportablePickler(io.BytesIO()).dump(job)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(
            f"A measure or an option cannot be sent to another process ({error}). Define it "
            "with def, at the top level of a module."
        ) from None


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


async def _check_reachable(address: str) -> None:
    """A client would wait for ever on a port that lets it in and then says nothing."""
    from distributed import Security
    from distributed.comm import connect

    settings = Security().get_connection_args("client")
    connecting = connect(address, CONNECTING_SECONDS, **settings)
    await (await asyncio.wait_for(connecting, CONNECTING_SECONDS)).close()


@contextmanager
def _dask_cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("A scheduler needs Dask: pip install 'tilewright[cluster]'.") from None
    try:
        if not isinstance(address, str) or not address.strip():  # or Dask would start its own
            raise ValueError("no address")
        with ThreadPoolExecutor(1) as thread:  # as a notebook's own thread has a loop already
            thread.submit(asyncio.run, _check_reachable(address)).result()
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
        size = max(threads, usable_cores())
        yield Workers(client.get_executor(pure=False), size, (KilledWorker,))
