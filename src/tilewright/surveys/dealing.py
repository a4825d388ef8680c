"""Deals seeds to a crew, and takes the answers back in the order of the seeds."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future

from tilewright.errors import InputError
from tilewright.surveys.crews import Crew
from tilewright.surveys.job import Batch, Job, work_on

# A batch lasts long enough to hide the cost of sending it, and is little to lose.
BATCH_SECONDS, LARGEST_BATCH, LARGEST_BATCH_BYTES = 0.25, 256, 2**24
BATCHES_PER_WORKER = 3
# One quick batch makes the next at most this many times as large.
FASTEST_GROWTH = 4


class Dealer:
    """Only a few batches are out at a time, so memory does not grow with the seeds."""

    def __init__(self, crew: Crew, job: Job) -> None:
        self._crew, self._job = crew, job
        self._fingerprint = job.fingerprint()

    def batches(self, seeds: Sequence[int]) -> Generator[Batch, None, None]:
        out: deque[tuple[Sequence[int], Future[Batch]]] = deque()
        dealt, size = 0, 1
        try:
            while out or dealt < len(seeds):
                try:
                    while dealt < len(seeds) and len(out) < BATCHES_PER_WORKER * self._crew.workers:
                        # Toward the end the hands shrink, so that all workers finish together.
                        share = (len(seeds) - dealt) // (2 * self._crew.workers) + 1
                        hand = seeds[dealt : dealt + min(size, share)]
                        out.append((hand, self._submit(hand)))
                        dealt += len(hand)
                    batch = out[0][1].result()
                    out.popleft()
                except self._crew.crashes:
                    # Any of the seeds that are out may be the cause.
                    suspects = [hand for hand, _ in out]
                    _cancel(out)
                    self._crew.recover()
                    for hand in suspects:
                        yield from self._one_by_one(hand)
                else:
                    size = _next_size(batch)
                    yield batch
        except (BrokenExecutor, CancelledError) as error:
            raise InputError(
                f"The workers are gone ({type(error).__name__}). Start them, and the survey, again."
            ) from error
        finally:
            _cancel(out)

    def _submit(self, seeds: Sequence[int]) -> Future[Batch]:
        return self._crew.submit(work_on, self._job, self._fingerprint, seeds)

    def _one_by_one(self, seeds: Sequence[int]) -> Iterator[Batch]:
        """With nothing else out, halve the seeds until the one that crashes is alone."""
        try:
            batch = self._submit(seeds).result()
        except self._crew.crashes:
            self._crew.recover()
        else:
            yield batch
            return
        if len(seeds) > 1:
            yield from self._one_by_one(seeds[: len(seeds) // 2])
            yield from self._one_by_one(seeds[len(seeds) // 2 :])
            return
        try:
            self._submit([]).result()
        except self._crew.crashes:
            raise InputError(
                "The workers end before they begin. In a script, call tw.survey under "
                "`if __name__ == '__main__':`, and define your measures outside that block, or in "
                "a module that you import."
            ) from None
        yield Batch([self._job.failure("The worker's process ended abruptly.")], {}, [], 0)


def _cancel(out: deque[tuple[Sequence[int], Future[Batch]]]) -> None:
    while out:
        out.pop()[1].cancel()


def _next_size(batch: Batch) -> int:
    load = max(
        batch.seconds / BATCH_SECONDS, sum(map(len, batch.saved.values())) / LARGEST_BATCH_BYTES
    )
    count = len(batch.findings)
    return max(1, min(int(count / max(load, 1 / FASTEST_GROWTH)), LARGEST_BATCH))
