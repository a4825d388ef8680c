"""Keeps unsaved work on the disk: the board as it last stood whole, and a line for each deed."""

import json
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import filelock

from tilewright import files
from tilewright.board import Board
from tilewright.errors import InputError
from tilewright.io import twmap
from tilewright.io.damage import MALFORMED
from tilewright.io.format import ReadOptions
from tilewright.studio.folder import Folder
from tilewright.studio.messages import Json

# Lines name the functions of `deeds` and their arguments, so a change to those needs a new version.
VERSION = 1


class Recovered(NamedTuple):
    board: Board
    heading: Json
    lines: list[bytes]


class Journal:
    """A studio that is launched on the same map finds the same journal."""

    def __init__(self, folder: Folder) -> None:
        self._stem, self._launched_on = folder.key, folder.launched_on
        self._path = folder.own / f"{self._stem}.journal"
        self._lock = filelock.FileLock(self._path.with_suffix(".lock"), 0, thread_local=False)

    def claim(self) -> None:
        """Two studios would spoil each other's journal. The claim ends with the process."""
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

    def release(self) -> None:
        self._lock.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()

    def others_unsaved(self) -> list[str]:
        """What the studios with unsaved work in this folder were launched on."""
        found = []
        for path in sorted(set(self._path.parent.glob("*.journal")) - {self._path}):
            with suppress(*MALFORMED):
                heading, lines = _read(path)
                if _is_unsaved(heading, lines):
                    found.append(heading["launched_on"])
        return found

    def _snapshots(self) -> Iterator[Path]:
        return self._path.parent.glob(f"{self._stem}-*.twmap")

    def begin(self, board: Board, heading: Json) -> None:
        """The new snapshot has a new name, so the journal never names one that it does not fit."""
        snapshot = self._path.with_name(f"{self._stem}-{secrets.token_hex(4)}.twmap")
        own = {"version": VERSION, "launched_on": self._launched_on, "snapshot": snapshot.name}
        first_line = json.dumps(heading | own) + "\n"
        files.write_all({snapshot: twmap.packed(board), self._path: first_line.encode()})
        for older in set(self._snapshots()) - {snapshot}:
            older.unlink()

    def add(self, line: Json) -> None:
        """It is with the system when this returns, and so outlives the process."""
        with files.writing(self._path), self._path.open("a", encoding="ascii") as file:
            file.write(json.dumps(line) + "\n")

    def recover(self) -> Recovered | None:
        """None if there is no unsaved work."""
        if not self._path.exists():
            return None
        heading, lines = _read(self._path)
        if not _is_unsaved(heading, lines):
            return None
        content = files.read_bytes(self._path.with_name(heading["snapshot"]))
        return Recovered(twmap.read(content, ReadOptions()).board, heading, lines)

    def set_aside(self) -> Path:
        """Keep a journal that could not be read, under a name that nothing will replace."""
        kept = self._path.with_name(f"damaged-{secrets.token_hex(4)}")
        kept.mkdir()
        for path in (self._path, *list(self._snapshots())):
            path.rename(kept / path.name)
        return kept

    def discard(self) -> None:
        with suppress(OSError):
            for path in (self._path, *list(self._snapshots())):
                path.unlink()


def _is_unsaved(heading: Json, lines: list[bytes]) -> bool:
    """As the last line says, since edits that were all undone are no work. Damage may be some."""
    with suppress(*MALFORMED):
        return bool((json.loads(lines[-1]) if lines else heading)["is_unsaved"])
    return True


def _read(path: Path) -> tuple[Json, list[bytes]]:
    # The piece after the last line end is empty, or was cut short.
    first, *lines = files.read_bytes(path).split(b"\n")[:-1]
    heading = json.loads(first)
    if heading["version"] != VERSION:
        raise InputError("it was left by another version of Tilewright")
    return heading, lines
