"""The tilesets, templates and pictures that a Tiled map refers to."""

import os
import posixpath
from collections.abc import Mapping
from pathlib import Path

from tilewright import files
from tilewright.errors import InputError

MISSING = "The map needs this file, which is missing. Copy it there too."


def name_of(folder: str, reference: str) -> str:
    """A file's path from the map's folder, given a reference in a file that lies in `folder`."""
    return posixpath.normpath(posixpath.join(folder, reference.replace("\\", "/")))


class Dependencies:
    """Files by their paths from the map's folder. Those that are read from the disk are kept."""

    def __init__(self, kept: Mapping[str, bytes], disk: Path | None = None) -> None:
        self.kept, self._disk = dict(kept), disk

    def path_of(self, name: str) -> Path:
        return files.referred(self._disk or Path(), name)

    def read(self, name: str) -> bytes:
        if name not in self.kept:
            path = self.path_of(name)
            if self._disk is not None:
                files.check_confined(path)
            # Unlike a Path's, this function does not raise on a bad name.
            if self._disk is None or not os.path.exists(path):  # noqa: PTH110
                raise InputError(MISSING)
            self.kept[name] = files.read_bytes(path)
        return self.kept[name]
