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
        self._placed: dict[Path, bytes] = {}
        self.new: dict[Path, bytes] = {}  # those of them that are not on the disk yet

    def add(self, path: Path, content: bytes) -> Path:
        """Where the content will lie: at `path`, or beside it under another name."""
        # Named by its content, so that exporting it again finds the same file.
        stem = f"{path.stem}-{hashlib.sha256(content).hexdigest()[:8]}"
        for attempt in count(1):
            if self.new.get(path) == content or files.holds(path, content):
                break
            is_named = Path(os.path.realpath(path)) in self._named
            if not (is_named or path in self.new or os.path.lexists(path)):
                self.new[path] = content
                break
            path = path.with_stem(stem if attempt == 1 else f"{stem}-{attempt}")
        self._placed[path] = content
        return path

    def beside(self, output: Path) -> dict[str, bytes]:
        """All that were added so far, by their paths from an output's folder."""
        folder = output.parent
        inside = (path for path in self._placed if path.is_relative_to(folder))
        return {path.relative_to(folder).as_posix(): self._placed[path] for path in inside}
