"""A survey's results on disk, in SQLite, from which it resumes and is reported."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from tilewright.errors import InputError, Message, Option
from tilewright.surveys.conditions import Rank
from tilewright.surveys.job import SeedResult

AGAIN = Message("Delete it, or add ", Option("restart", True), ", to begin again.")
# Part of a survey's fingerprint. Raise it when the tables change.
STORE_VERSION = 2


class ResultStore:
    """The results of the first seeds, with no gap. A batch is recorded whole or not at all."""

    def __init__(self, database: sqlite3.Connection, measures: Sequence[str]) -> None:
        self._database = database
        # By number, so that no name of the user's is ever part of a statement.
        self._columns = {name: f"value{number}" for number, name in enumerate(measures)}
        self._column_list = ", ".join(self._columns.values())
        self.count = 0

    def resume(self, path: Path, fingerprint: str, seeds: Sequence[int]) -> None:
        with self._database as database:
            database.execute("BEGIN EXCLUSIVE")
            if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'survey'").fetchone():
                database.execute("CREATE TABLE survey (fingerprint)")
                database.execute("INSERT INTO survey VALUES (?)", [fingerprint])
                database.execute(
                    "CREATE TABLE results "
                    f"(position INTEGER PRIMARY KEY, seed TEXT, error, {self._column_list})"
                )
            if database.execute("SELECT * FROM survey").fetchone() != (fingerprint,):
                raise InputError(
                    f"{path} is from a survey with other options or another Tilewright. ", AGAIN
                )
            for (seed,) in database.execute("SELECT seed FROM results ORDER BY position"):
                if self.count == len(seeds) or int(seed) != seeds[self.count]:
                    raise InputError(f"{path} is from a survey of other seeds. ", AGAIN)
                self.count += 1

    def record(self, seeds: Sequence[int], results: Sequence[SeedResult]) -> None:
        """`seeds` are all of the survey's. They are stored as text, as they may need 64 bits."""
        blanks = ", ".join("?" * (len(self._columns) + 3))
        rows = (
            (position, str(seeds[position]), error, *values)
            for position, (values, error) in enumerate(results, self.count)
        )
        with self._database as database:
            database.executemany(f"INSERT INTO results VALUES ({blanks})", rows)
        self.count += len(results)

    def results(self, ranks: Sequence[Rank] = ()) -> Iterator[tuple[int, SeedResult]]:
        """With their seeds, the best first, and among equals in the order of the seeds."""
        keys = [
            f"{column} IS NULL, {column} {'ASC' if rank.is_lowest_first else 'DESC'}"
            for rank in ranks
            for column in [self._columns[rank.measure]]
        ]
        rows = self._database.execute(
            f"SELECT seed, error, {self._column_list} FROM results "
            f"ORDER BY {', '.join([*keys, 'position'])}"
        )
        return ((int(seed), SeedResult(values, error)) for seed, error, *values in rows)


@contextmanager
def open_store(
    path: Path, measures: Sequence[str], fingerprint: str, seeds: Sequence[int], *, restart: bool
) -> Iterator[ResultStore]:
    """No other survey can open it meanwhile. It is deleted if the block ends well."""
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            if restart:
                _drop_tables(database)
            store = ResultStore(database, measures)
            store.resume(path, fingerprint, seeds)
            yield store
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError(f"Another survey is writing {path}. Choose another name.") from None
        is_damaged = error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)
        advice = "Delete it to begin again." if is_damaged else "Check the folder's free space."
        raise InputError(f"Cannot keep the results in {path}: {error}. {advice}") from None
    path.unlink()


def _drop_tables(database: sqlite3.Connection) -> None:
    database.executescript(
        "BEGIN EXCLUSIVE; DROP TABLE IF EXISTS survey; DROP TABLE IF EXISTS results; COMMIT;"
    )
