"""Keeps unsaved work on the disk: a snapshot of the board, and a line for each change since.

The journal's first line is a `Header`, and every other a `JournalEntry`, as JSON.
"""

import json
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple, TypeVar

import filelock
import msgspec

from tilewright import files, schema
from tilewright.board import Board
from tilewright.editor.commands import AnyCommand
from tilewright.editor.folder import Folder, Origin
from tilewright.errors import InputError
from tilewright.io import twmap
from tilewright.io.format import ReadOptions
from tilewright.io.parsing import parse_json

Line = TypeVar("Line")

# Version 2 has more commands, and reads those of version 1 as they were meant.
VERSION = 2


class Header(msgspec.Struct):
    version: int
    launched_on: str
    snapshot: Annotated[str, msgspec.Meta(pattern=r"^[\w-]+\.twmap\Z")]
    origin: Origin
    is_unsaved: bool


class JournalEntry(msgspec.Struct, omit_defaults=True):
    """The commands of one piece of a stroke. Without any, it is an undo or a redo."""

    is_unsaved: bool = True  # 0.1.0 does not write it
    commands: list[AnyCommand] = msgspec.field(default=[], name="deeds")  # as 0.1.0 calls it
    stroke: str = ""
    is_undo: bool | None = None


class UnsavedWork(NamedTuple):
    """`lines` are not parsed yet, so that those before a damaged one can still be replayed."""

    board: Board
    origin: Origin
    lines: list[bytes]
    began_unsaved: bool


def parse_line(line: bytes, kind: type[Line]) -> Line:
    return schema.convert(parse_json(line), kind, fix="The journal is damaged.")


def _as_line(record: Header | JournalEntry) -> bytes:
    # The standard library keeps an attribute that is infinite, which msgspec would write as null.
    return json.dumps(msgspec.to_builtins(record)).encode() + b"\n"


class Journal:
    """A studio that is launched on the same map finds the same journal."""

    def __init__(self, folder: Folder) -> None:
        self._stem, self._launched_on = folder.key, folder.launched_on
        self._path = folder.own / f"{self._stem}.journal"
        self._lock = filelock.FileLock(self._path.with_suffix(".lock"), 0, thread_local=False)

    def lock(self) -> None:
        """Two studios would spoil each other's journal. The lock ends with the process."""
        files.check_confined(Path(self._lock.lock_file))
        try:
            self._path.parent.mkdir(exist_ok=True)
            self._lock.acquire()
        except filelock.Timeout:
            raise InputError(
                f"A studio is already running on {self._launched_on or 'this folder'}. Open the "
                "address that it printed, or end it first."
            ) from None
        except OSError:  # then no journal can be kept either, as the page will be told
            return

    def unlock(self) -> None:
        self._lock.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()

    def _others(self) -> Iterator[tuple[Path, Header]]:
        """The other journals in this folder that hold unsaved work."""
        for path in sorted(set(self._path.parent.glob("*.journal")) - {self._path}):
            with suppress(InputError):
                header, lines = _read(path)
                if _is_unsaved(header, lines):
                    yield path, header

    def others_unsaved(self) -> list[str]:
        """The maps that open those."""
        return [header.origin.name or header.launched_on for _, header in self._others()]

    def take_over(self) -> None:
        """Make work on this map its own, if a studio that was launched otherwise left some."""
        for path, header in self._others():
            if not self._launched_on or header.origin.name != self._launched_on:
                continue
            lock = filelock.FileLock(path.with_suffix(".lock"), 0)
            with suppress(filelock.Timeout, OSError), lock:
                old = path.with_name(header.snapshot)
                snapshot = self._new_snapshot()
                own = msgspec.structs.replace(
                    header, launched_on=self._launched_on, snapshot=snapshot.name
                )
                lines = files.read_bytes(path).partition(b"\n")[2]
                files.write_all(
                    {snapshot: files.read_bytes(old), self._path: _as_line(own) + lines}
                )
                for each in (path, old, Path(lock.lock_file)):
                    each.unlink()
                return

    def _new_snapshot(self) -> Path:
        return self._path.with_name(f"{self._stem}-{secrets.token_hex(4)}.twmap")

    def _snapshots(self) -> list[Path]:
        return list(self._path.parent.glob(f"{self._stem}-*.twmap"))

    def restart(self, board: Board, origin: Origin, *, is_unsaved: bool) -> None:
        """The new snapshot has a new name, so the journal never names one that it does not fit."""
        snapshot = self._new_snapshot()
        header = Header(VERSION, self._launched_on, snapshot.name, origin, is_unsaved)
        files.write_all({snapshot: twmap.to_bytes(board), self._path: _as_line(header)})
        for older in set(self._snapshots()) - {snapshot}:
            older.unlink()

    def resume(self) -> None:
        """Drop a last line that was cut short, so that more can follow."""
        content = files.read_bytes(self._path)
        files.write_all({self._path: content[: content.rfind(b"\n") + 1]})

    def append(self, entry: JournalEntry) -> None:
        """The operating system has the line when this returns, so it outlives the process."""
        with files.writing(self._path), self._path.open("ab") as file:
            file.write(_as_line(entry))

    def unsaved_work(self) -> UnsavedWork | None:
        if not self._path.exists():
            return None
        header, lines = _read(self._path)
        if not _is_unsaved(header, lines):
            return None
        content = files.read_bytes(self._path.with_name(header.snapshot))
        board = twmap.read(content, ReadOptions()).board
        return UnsavedWork(board, header.origin, lines, header.is_unsaved)

    def set_aside(self) -> Path:
        """Keep a journal that could not be read, under a name that nothing will replace."""
        kept = self._path.with_name(f"damaged-{secrets.token_hex(4)}")
        kept.mkdir()
        for path in (self._path, *self._snapshots()):
            path.rename(kept / path.name)
        return kept

    def discard(self) -> None:
        with suppress(OSError):
            for path in (self._path, *self._snapshots()):
                path.unlink()


def _is_unsaved(header: Header, lines: list[bytes]) -> bool:
    """The last line knows, as edits that were all undone are no work. A damaged one may be work."""
    with suppress(InputError):
        return parse_line(lines[-1], JournalEntry).is_unsaved if lines else header.is_unsaved
    return True


def _read(path: Path) -> tuple[Header, list[bytes]]:
    # The piece after the last line end is empty, or was cut short.
    first, *lines = files.read_bytes(path).split(b"\n")[:-1] or [b""]
    if parse_json(first).get("version") not in range(1, VERSION + 1):
        raise InputError("it was left by another version of Tilewright")
    return parse_line(first, Header), lines
