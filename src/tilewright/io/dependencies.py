"""The files that a document refers to, such as a Tiled map's tilesets and their pictures."""

import os
import posixpath
from collections.abc import Mapping
from pathlib import Path

from tilewright import files
from tilewright.errors import InputError


def resolve(folder: str, reference: str) -> str:
    """A file's path from the map's folder, given a reference in a file that lies in `folder`."""
    return posixpath.normpath(posixpath.join(folder, reference.replace("\\", "/")))


def is_within_reach(path: Path) -> bool:
    """The studio reads nothing outside its folder, and could not open a map that refers there."""
    try:
        files.check_confined(path)
    except InputError:
        return False
    return True


class Dependencies:
    """The files that a map refers to, by their paths from its folder.

    One that is not among `contents` is read from `folder`, if there is one, and then kept. If
    that `is_flat`, as a folder of uploads is, each file lies in it under its base name.
    """

    def __init__(
        self,
        contents: Mapping[str, bytes],
        folder: Path | None = None,
        owner: str = "map",
        *,
        is_flat: bool = False,
    ) -> None:
        self.contents, self.folder, self._owner = dict(contents), folder, owner
        self._is_flat = is_flat

    def path_of(self, name: str) -> Path:
        place = posixpath.basename(name) if self._is_flat else name
        return files.referred(self.folder or Path(), place)

    def read(self, name: str) -> bytes:
        if name not in self.contents:
            path = self.path_of(name)
            if self.folder is not None:
                files.check_confined(path)
            # Unlike Path.exists, this function does not raise on a bad name.
            if self.folder is None or not os.path.exists(path):  # noqa: PTH110
                raise files.MissingFile(
                    f"The {self._owner} needs this file, which is missing. Copy it there too."
                )
            self.contents[name] = files.read_bytes(path)
        return self.contents[name]
