"""Sends batches of seeds to the workers, and yields the results in seed order."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future

from tilewright.errors import InputError
from tilewright.surveys.executors import Workers
from tilewright.surveys.job import BatchResult, Job, run_batch

# A batch lasts long enough to hide the cost of sending it, and is little to lose.
BATCH_SECONDS, LARGEST_BATCH, LARGEST_BATCH_BYTES = 0.25, 256, 2**24
BATCHES_PER_WORKER = 3
# One quick batch makes the next at most this many times as large.
FASTEST_GROWTH = 4

Pending = deque[tuple[Sequence[int], Future[BatchResult]]]


class Scheduler:
    """Only a few batches are pending at a time, so memory does not grow with the seeds."""

    def __init__(self, workers: Workers, job: Job) -> None:
        self._workers, self._job = workers, job
        self._fingerprint = job.fingerprint()

    def run(self, seeds: Sequence[int]) -> Generator[BatchResult, None, None]:
        pending, workers = Pending(), self._workers
        sent, batch_size = 0, 1
        try:
            while pending or sent < len(seeds):
                try:
                    while sent < len(seeds) and len(pending) < BATCHES_PER_WORKER * workers.size:
                        # Toward the end the batches shrink, so that all workers finish together.
                        share = (len(seeds) - sent) // (2 * workers.size) + 1
                        batch = seeds[sent : sent + min(batch_size, share)]
                        pending.append((batch, self._submit(batch)))
                        sent += len(batch)
                    result = pending[0][1].result()
                    pending.popleft()
                except workers.crashes:
                    # A worker may run several batches at once, so any of them may be the cause.
                    suspects = [batch for batch, _ in pending]
                    _cancel(pending)
                    for batch in suspects:
                        yield from self._bisect(batch)
                else:
                    batch_size = _next_size(result)
                    yield result
        except (BrokenExecutor, CancelledError) as error:
            raise InputError(
                f"The workers are gone ({type(error).__name__}). Start them, and the survey, again."
            ) from error
        finally:
            _cancel(pending)

    def _submit(self, seeds: Sequence[int]) -> Future[BatchResult]:
        return self._workers.executor.submit(run_batch, self._job, self._fingerprint, seeds)

    def _try(self, seeds: Sequence[int]) -> BatchResult | None:
        """None if the worker crashed."""
        try:
            return self._submit(seeds).result()
        except self._workers.crashes:
            return None

    def _bisect(self, seeds: Sequence[int]) -> Iterator[BatchResult]:
        """With nothing else pending, halve the seeds until the one that crashes is alone."""
        if result := self._try(seeds):
            yield result
        elif len(seeds) > 1:
            yield from self._bisect(seeds[: len(seeds) // 2])
            yield from self._bisect(seeds[len(seeds) // 2 :])
        elif self._try([]):
            yield BatchResult(
                [self._job.failure("The worker's process ended abruptly.")], {}, [], 0
            )
        else:
            raise InputError(
                "The workers end before they begin. In a script, call tw.survey under "
                "`if __name__ == '__main__':`, and define your measures outside that block, or in "
                "a module that you import."
            )


def _cancel(pending: Pending) -> None:
    while pending:
        pending.pop()[1].cancel()


def _next_size(last: BatchResult) -> int:
    size = sum(map(len, last.saved.values()))
    load = max(last.seconds / BATCH_SECONDS, size / LARGEST_BATCH_BYTES, 1 / FASTEST_GROWTH)
    return max(1, min(int(len(last.results) / load), LARGEST_BATCH))
