"""Runs many queries on threads. The kernels release the GIL while they search."""

import os
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from tilewright.errors import whole_number

Query = TypeVar("Query")
Answer = TypeVar("Answer")

# Called now and then, on the caller's thread, with the number of queries done so far.
Progress = Callable[[int], object]

SECONDS_BETWEEN_REPORTS = 0.1
# Each thread has scratch space in proportion to the map.
MAX_DEFAULT_THREADS = 8


def usable_cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return usable or 1


def map_on_threads(
    function: Callable[[Query], Answer],
    queries: Sequence[Query],
    threads: int | None,
    progress: Progress | None,
) -> list[Answer]:
    """The answers in order. Ctrl-C or an error stops it once the running queries have ended."""
    from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait  # slow to import

    if threads is None:
        threads = min(usable_cores(), MAX_DEFAULT_THREADS)
    threads = whole_number("threads", threads, least=1)
    answers: dict[int, Answer] = {}
    waiting, stop = iter(range(len(queries))), threading.Event()

    def work() -> None:
        for index in waiting:
            if stop.is_set():
                return
            answers[index] = function(queries[index])

    with ThreadPoolExecutor(threads) as pool:
        try:
            running = {pool.submit(work) for _ in range(max(1, min(threads, len(queries))))}
            while running:
                ended, running = wait(running, SECONDS_BETWEEN_REPORTS, FIRST_EXCEPTION)
                for worker in ended:
                    worker.result()
                if progress is not None:
                    progress(len(answers))
        finally:
            stop.set()
    return [answers[index] for index in range(len(queries))]
