"""The job that a worker is sent, and the results that it returns. All of it can be pickled."""

import hashlib
import json
import math
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tilewright import api, files, generators
from tilewright.api.maps import with_inputs_read
from tilewright.board import Board
from tilewright.drawing import PictureOptions
from tilewright.errors import InputError, real_number
from tilewright.generators.registry import recipe_of
from tilewright.log import collected_notes
from tilewright.routing import Movement
from tilewright.surveys.conditions import Condition
from tilewright.surveys.measures import MEASURES, Value, measure

SEED_MARK = "{seed}"
LONGEST_ERROR = 500


class SeedResult(NamedTuple):
    """One seed's values, or else its error."""

    values: Sequence[Value]
    error: str = ""


class BatchResult(NamedTuple):
    """`saved` has the content of each file of a map that was kept, by its path in the folder."""

    results: list[SeedResult]
    saved: dict[str, bytes]
    notes: list[str]
    seconds: float


@dataclass(frozen=True)
class Job:
    name: str
    options: Mapping[str, Any]
    movement: Movement
    own_measures: Mapping[str, Callable[[Board], Value]]
    conditions: tuple[Condition, ...]
    # The name of each kept map's file, with SEED_MARK in it.
    map_name: str | None
    picture: PictureOptions
    registration: tuple[Any, ...] = ()

    @property
    def measures(self) -> list[str]:
        return [*MEASURES, *self.own_measures]

    @property
    def measures_in_conditions(self) -> list[str]:
        sides = (side for each in self.conditions for side in (each.left, each.right))
        return list(dict.fromkeys(side for side in sides if isinstance(side, str)))

    def board(self, seed: int) -> Board:
        return api.generate(self.name, seed=seed, **self.options)

    def keeps(self, result: SeedResult) -> bool:
        row = dict(zip(self.measures, result.values, strict=True))
        return not result.error and all(condition.holds(row) for condition in self.conditions)

    def failure(self, error: str) -> SeedResult:
        line = " ".join(error.split())[:LONGEST_ERROR].encode(errors="backslashreplace").decode()
        return SeedResult([None] * len(self.measures), line)

    def fingerprint(self) -> str:
        """A hash of the generator and the options, as this process has them."""
        recipe = recipe_of(self.name, with_inputs_read(self.name, self.options))
        is_file = self.name not in generators.GENERATORS
        theme = files.decode(files.read_bytes(Path(self.name))) if is_file else self.name
        saving = self.map_name and (
            self.map_name,
            self.conditions,
            self.picture.style,
            self.picture.scale,
        )
        options = {**recipe.options, **self.options}  # which have a sketch's content
        inputs = theme, recipe.version, options, asdict(self.movement), self.measures, saving
        return hashlib.sha256(json.dumps(inputs, default=repr).encode()).hexdigest()


def run_batch(job: Job, fingerprint: str, seeds: Sequence[int]) -> BatchResult:
    """Runs on a worker."""
    began, results, saved = time.perf_counter(), [], dict[str, bytes]()
    if job.registration:
        generators.register(*job.registration)
    if job.fingerprint() != fingerprint:
        raise InputError(
            f"A worker has another {job.name} than the survey began with. Give every machine "
            "the same Tilewright and the same theme, and leave the theme as it is."
        )
    with collected_notes() as notes:
        for seed in seeds:
            try:
                board = job.board(seed)
                own = [_own_value(name, of(board)) for name, of in job.own_measures.items()]
                result = SeedResult([*measure(board, job.movement), *own])
                if job.map_name is not None and job.keeps(result):
                    saved |= _files_of(board, job.map_name, seed, job.picture, notes)
            except (Exception, SystemExit) as error:
                if isinstance(error, InputError) and isinstance(error.__cause__, OSError):
                    raise  # a full disk is no fault of the seed
                result = job.failure(f"{type(error).__name__}: {error}")
            results.append(result)
    return BatchResult(results, saved, list(dict.fromkeys(notes)), time.perf_counter() - began)


def _own_value(name: str, value: Any) -> Value:
    plain = value.item() if hasattr(value, "item") else value
    if plain is None:
        return None
    number = real_number(f"The measure {name}", int(plain) if isinstance(plain, bool) else plain)
    if not math.isfinite(number):
        return None
    return (
        int(plain) if isinstance(plain, int) and plain == number and abs(plain) < 2**63 else number
    )


def _files_of(
    board: Board, pattern: str, seed: int, options: PictureOptions, notes: list[str]
) -> dict[str, bytes]:
    """A worker may have no disk in common with the survey, so the files travel as bytes."""
    with tempfile.TemporaryDirectory() as folder, collected_notes() as losses:
        path = Path(folder, pattern.replace(SEED_MARK, str(seed)))
        api.save(board, path, style=options.style, scale=options.scale)
        notes += (loss.replace(str(path), pattern) for loss in losses)
        written = (file for file in Path(folder).rglob("*") if file.is_file())
        return {file.relative_to(folder).as_posix(): file.read_bytes() for file in written}
