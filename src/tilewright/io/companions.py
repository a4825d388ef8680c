"""Files that an export needs beside it, such as its tilesets' pictures."""

import hashlib
import os
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from tilewright import files


class Companions:
    """The user did not name these files, so none of them ever replaces different content."""

    def __init__(self, named: Iterable[Path] = ()) -> None:
        self._named = {Path(os.path.realpath(path)) for path in named}
        self._reserved: dict[Path, bytes] = {}
        self._placed: dict[Path, bytes] = {}
        self.new: dict[Path, bytes] = {}  # those of them that are not on the disk yet

    def reserve(self, path: Path, content: bytes) -> None:
        """Keep the path for this content alone, which may be added later."""
        self._reserved[path] = content

    def add(self, path: Path, content: bytes) -> Path:
        """Where the content will lie: at `path`, or beside it under another name."""
        # Named by its content, so that exporting it again finds the same file.
        stem = f"{path.stem}-{hashlib.sha256(content).hexdigest()[:8]}"
        for attempt in count(1):
            if self._reserved.get(path, content) == content and self._take(path, content):
                break
            path = path.with_stem(stem if attempt == 1 else f"{stem}-{attempt}")
        self._placed[path] = content
        return path

    def _take(self, path: Path, content: bytes) -> bool:
        if path in self._placed or os.path.lexists(path):
            return self._placed.get(path) == content or files.holds(path, content)
        if Path(os.path.realpath(path)) in self._named:
            return False
        self.new[path] = content
        return True

    def beside(self, output: Path) -> dict[str, bytes]:
        """All that were added so far, by their paths from an output's folder."""
        folder = output.parent
        inside = (path for path in self._placed if path.is_relative_to(folder))
        return {path.relative_to(folder).as_posix(): self._placed[path] for path in inside}
