"""`tw.survey`: checks the arguments, runs the seeds, and writes the outputs."""

import inspect
import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tilewright import files, generators
from tilewright.api.maps import with_inputs_read, with_inputs_stored
from tilewright.board import Board
from tilewright.drawing import PictureOptions, lay_out
from tilewright.errors import InputError, OptionName, bad_value, count_of, quote, whole_number
from tilewright.log import collected_notes, log
from tilewright.rng import Rng
from tilewright.routing import MovementLike, read_movement
from tilewright.scene import Scene
from tilewright.surveys.conditions import Rank, read_conditions, read_ranks
from tilewright.surveys.executors import open_workers
from tilewright.surveys.job import Job
from tilewright.surveys.measures import MEASURES, Value
from tilewright.surveys.outputs import Outputs
from tilewright.surveys.report import Survey, summarize, table_rows
from tilewright.surveys.scheduler import Scheduler
from tilewright.surveys.store import STORE_VERSION, ResultStore, open_store

DEFAULT_RANKS = (Rank("route_steps"),)
MAX_SEEDS, MAX_BEST = 2**32, 400
MAX_NOTES = 5


def survey(
    name: files.FilePath,
    seeds: Iterable[int],
    *,
    where: str | Iterable[str] = (),
    rank: str | Iterable[str] = (),
    best: int = 12,
    measures: Mapping[str, Callable[[Board], Value]] | None = None,
    movement: MovementLike = "standard",
    table: files.FilePath | None = None,
    sheet: files.FilePath | None = None,
    histograms: files.FilePath | None = None,
    maps: files.FilePath | None = None,
    style: str | None = None,
    scale: float = 1,
    executor: Executor | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    restart: bool = False,
    keep_rows: bool | None = None,
    progress: Callable[[int, int], None] | None = None,
    **options: Any,
) -> Survey:
    """Generate and measure a map for each of the `seeds`. `name` and `options` are `generate`'s.

    `where` keeps maps, as in "loops>=2", and `rank` orders them, as in "rooms,-dead_ends".
    `measures` adds functions of your own, from a board to a number. The result lists the `best` so
    many maps, and with `keep_rows` every row, which by default it does unless a table is written.

    `table` is a .csv or .tsv to write, `sheet` a .png of the best maps, and `histograms` a .png of
    the measures. `maps` is a folder for the maps kept, or a file's name with {seed} in it. `style`
    and `scale` are for the pictures. With a file to write, an interrupted survey resumes unless
    told to `restart`.

    The work runs on `workers` local processes, on any `executor`, or on the Dask cluster at
    `scheduler`. `progress` is called with the seeds done and the seeds in all.

    >>> survey("rogue", range(20), where="rooms>=8 and faults=0", workers=1)
    <Survey of rogue: 12 of 20 seeds kept>
    """
    seeds, own = _read_seeds(seeds), _read_measures(measures or {})
    names = [*MEASURES, *own]
    conditions, ranks = read_conditions(where, names), read_ranks(rank, names)
    if whole_number(OptionName("best"), best, least=1) > MAX_BEST:
        raise bad_value("best", best, f"give at most {MAX_BEST}, and rank the table")
    outputs, generator = Outputs.check(table, sheet, histograms, maps), generators.find(name)
    job = Job(
        os.fspath(name),
        with_inputs_stored(name, with_inputs_read(name, options)),
        read_movement(movement),
        own,
        conditions,
        None if outputs.maps is None else outputs.maps.name,
        PictureOptions(style=style, scale=scale),
        # Dask can send any function, where other executors can send only its name.
        generator.registration if scheduler is not None else (),
    )
    fingerprint = _fingerprint(job, generator, outputs)
    if style is not None:
        _check_style(job, seeds[0])
    with (
        open_workers(job, executor, workers, scheduler) as pool,
        _store_path(outputs) as path,
        open_store(path, names, fingerprint, seeds, restart=restart) as store,
    ):
        if store.count:
            log.info("Resuming after %s, from %s.", count_of(store.count, "seed"), path)
        else:
            outputs.warn_of_earlier_maps()
        _collect(store, Scheduler(pool, job), seeds, outputs, progress or (lambda *_: None))
        found = summarize(store, job, ranks or DEFAULT_RANKS, best)
        for measure in job.measures_in_conditions:
            if measure not in found.histograms:
                log.warning(
                    "%s applies to none of these maps, so no map meets its condition.", measure
                )
        outputs.write(found, job, ranks or DEFAULT_RANKS, table_rows(store, job, ranks))
        if table is None if keep_rows is None else keep_rows:
            found = replace(found, rows=list(table_rows(store, job, ranks)))
    return found


def _read_seeds(seeds: Iterable[int]) -> Sequence[int]:
    if isinstance(seeds, range):
        ends = [*seeds[:1], *seeds[-1:]]
    elif isinstance(seeds, Iterable) and not isinstance(seeds, str):
        seeds = ends = list(dict.fromkeys(whole_number("A seed", seed) for seed in seeds))
    else:
        raise InputError(f"{quote(seeds)} are no seeds: give a range, such as range(1000).")
    if not ends or seeds[MAX_SEEDS:]:  # a long range has no len
        raise InputError(f"The seeds cannot be {quote(seeds)}: give 1 to {MAX_SEEDS:,} of them.")
    for seed in (min(ends), max(ends)):
        Rng(seed)  # refuses what is out of range
    return seeds


def _read_measures(measures: Mapping[str, Callable[[Board], Value]]) -> dict[str, Any]:
    for name, function in measures.items():
        is_taken = name in (*MEASURES, "seed", "error", "and")
        if (
            not isinstance(name, str)
            or not name.isidentifier()
            or is_taken
            or not callable(function)
        ):
            raise InputError(
                f"{quote(name)} cannot be a measure: give a new name of letters, digits and _, and "
                "a function that takes a board."
            )
    return dict(measures)


def _fingerprint(job: Job, generator: generators.Generator, outputs: Outputs) -> str:
    """A survey resumes only if this is unchanged."""
    functions = (*job.own_measures.values(), *generator.registration[:1])
    maps = outputs.maps and str(outputs.maps.resolve())
    return json.dumps([STORE_VERSION, job.fingerprint(), maps, list(map(_identity, functions))])


def _identity(function: Callable[..., object]) -> str:
    """A function's source, with any arguments or attributes that it carries."""
    if isinstance(function, partial):
        return f"{_identity(function.func)} {function.args} {function.keywords}"
    is_object = not inspect.isroutine(function)
    state = getattr(function, "__dict__", "") if is_object else ""
    try:
        return f"{inspect.getsource(type(function) if is_object else function)} {state}"
    except (OSError, TypeError):  # it was typed at a prompt, or is built in
        return f"{getattr(function, '__qualname__', function)} {state}"


def _check_style(job: Job, seed: int) -> None:
    """Refuse a style that cannot draw these maps now, and not after all the work."""
    with collected_notes():
        try:
            board = job.board(seed)
        except Exception:  # the survey records a seed's own failure in its turn
            return
        lay_out(Scene(board), job.picture)


@contextmanager
def _store_path(outputs: Outputs) -> Iterator[Path]:
    if outputs.maps is not None:
        with files.writing(outputs.maps):
            outputs.maps.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        yield outputs.store or Path(folder, "store")


def _collect(
    store: ResultStore,
    batches: Scheduler,
    seeds: Sequence[int],
    outputs: Outputs,
    progress: Callable[[int, int], None],
) -> None:
    logged = set[str]()
    progress(store.count, len(seeds))
    with closing(batches.run(seeds[store.count :])) as results:
        for batch in results:
            # The maps come first, so that a recorded seed never lacks its file.
            if outputs.maps is not None:
                folder = outputs.maps.parent
                files.write_all({folder / name: content for name, content in batch.saved.items()})
            store.record(seeds, batch.results)
            for note in batch.notes:
                if note not in logged and len(logged) < MAX_NOTES:
                    logged.add(note)
                    log.warning("%s", note)
            progress(store.count, len(seeds))
