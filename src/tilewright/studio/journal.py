"""Keeps unsaved work on the disk: the board as it last stood whole, and a line for each deed."""

import hashlib
import io
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tilewright import files
from tilewright.board import Board
from tilewright.drawing import PictureOptions, Scene
from tilewright.formats import ReadOptions, twmap
from tilewright.studio.messages import Json


class Recovered(NamedTuple):
    board: Board
    heading: Json
    lines: list[Json]


class Journal:
    """A studio that is launched on the same map finds the same journal."""

    def __init__(self, folder: Path, launched_on: str) -> None:
        self._stem = hashlib.sha256(os.fsencode(launched_on)).hexdigest()[:16]
        self._path = folder / f"{self._stem}.journal"

    def _snapshots(self) -> Iterator[Path]:
        return self._path.parent.glob(f"{self._stem}-*.twmap")

    def begin(self, board: Board, heading: Json) -> None:
        """The new snapshot has a new name, so the journal never names one that it does not fit."""
        snapshot = self._path.with_name(f"{self._stem}-{secrets.token_hex(4)}.twmap")
        packed = io.BytesIO()
        twmap.write(packed, Scene(board), PictureOptions())
        first_line = json.dumps(heading | {"snapshot": snapshot.name}) + "\n"
        files.write_all({snapshot: packed.getvalue(), self._path: first_line.encode()})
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
        # The piece after the last line end is empty, or was cut short.
        heading, *lines = map(json.loads, files.read_bytes(self._path).split(b"\n")[:-1])
        if not lines and not heading["is_unsaved"]:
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
