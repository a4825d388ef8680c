"""What a survey found, summed up in passes over its store."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import count_of
from tilewright.surveys.conditions import Rank
from tilewright.surveys.job import Job, SeedResult
from tilewright.surveys.store import ResultStore

# Its keys are "seed", each measure, and "error", which is empty unless the seed failed.
Row = dict[str, Any]

MAX_BINS = 24
ROWS_AT_A_TIME = 512


@dataclass(frozen=True)
class Histogram:
    """Bin n is from `lowest + n * width`, up to the next. `kept` counts within `counts`."""

    lowest: float
    highest: float
    mean: float
    width: float
    counts: tuple[int, ...]
    kept: tuple[int, ...]


@dataclass(frozen=True)
class Survey:
    """What a survey found. Of its `seeds`, `kept` met the conditions and `failed` gave an error.

    `best` are the rows that rank highest, and `first_failure` is a seed with its error, if any.
    `histograms` cover all seeds, and leave out a measure that applies to none. `rows` are those
    of the table, if `keep_rows` asked for them, as it does by default when no table is written.
    """

    name: str
    seeds: int
    kept: int
    failed: int
    best: list[Row]
    histograms: dict[str, Histogram]
    first_failure: str = ""
    rows: list[Row] = field(default_factory=list)

    def __repr__(self) -> str:
        failed = f", {self.failed:,} failed" if self.failed else ""
        return (
            f"<Survey of {self.name}: {self.kept:,} of {count_of(self.seeds, 'seed')} kept{failed}>"
        )


def number_text(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def table_rows(store: ResultStore, job: Job, ranks: Sequence[Rank]) -> Iterator[Row]:
    """The maps that were kept, and the seeds that failed."""
    for seed, result in store.results(ranks):
        if result.error or job.keeps(result):
            values = dict(zip(job.measures, result.values, strict=True))
            yield {"seed": seed, **values, "error": result.error}


def summarize(store: ResultStore, job: Job, ranks: Sequence[Rank], best: int) -> Survey:
    count = len(job.measures)
    lowest, highest = np.full(count, np.nan), np.full(count, np.nan)
    is_whole, sums = np.ones(count, bool), np.zeros(count)
    kept = failed = 0
    for results, values in _chunks(store):
        lowest = np.fmin(lowest, np.fmin.reduce(values))
        highest = np.fmax(highest, np.fmax.reduce(values))
        is_whole &= (np.isnan(values) | (values == values.round())).all(axis=0)
        sums += np.nansum(values, axis=0)
        kept += sum(map(job.keeps, results))
        failed += sum(bool(result.error) for result in results)
    widths = np.array(list(map(_bin_width, highest - lowest, is_whole)))
    counts = _counts(store, job, lowest, widths)
    histograms = {}
    for index in np.flatnonzero(~np.isnan(lowest)):
        every, chosen = counts[index, :, : np.flatnonzero(counts[index, 0])[-1] + 1]
        numbers = (lowest[index], highest[index], sums[index] / every.sum(), widths[index])
        low, high, mean, width = map(float, numbers)
        histograms[job.measures[index]] = Histogram(
            low, high, mean, width, tuple(every.tolist()), tuple(chosen.tolist())
        )
    winners = islice((row for row in table_rows(store, job, ranks) if not row["error"]), best)
    failures = (f"{seed}: {each.error}" for seed, each in store.results() if each.error)
    first = next(failures) if failed else ""
    return Survey(job.name, store.count, kept, failed, list(winners), histograms, first)


def _chunks(store: ResultStore) -> Iterator[tuple[list[SeedResult], NDArray[np.float64]]]:
    """Some results, and their values with NaN for None."""
    rows = (result for _, result in store.results())
    while results := list(islice(rows, ROWS_AT_A_TIME)):
        yield results, np.array([result.values for result in results], float)


def _bin_width(span: float, is_whole: bool) -> float:
    """Each bin of whole numbers covers equally many of them."""
    if not span > 0:
        return 1
    return math.ceil((span + 1) / MAX_BINS) if is_whole else span / MAX_BINS


def _counts(
    store: ResultStore, job: Job, lowest: NDArray[Any], widths: NDArray[Any]
) -> NDArray[np.int64]:
    """By measure, then of all and of those kept, then by bin."""
    counts = np.zeros((len(lowest), 2, MAX_BINS), np.int64)
    for results, values in _chunks(store):
        rows, measures = np.nonzero(~np.isnan(values))
        bins = ((values - lowest) / widths)[rows, measures].clip(max=MAX_BINS - 1).astype(int)
        is_kept = np.array(list(map(job.keeps, results)))[rows]
        np.add.at(counts[:, 0], (measures, bins), 1)
        np.add.at(counts[:, 1], (measures, bins), is_kept)
    return counts
