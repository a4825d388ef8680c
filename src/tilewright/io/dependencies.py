"""The files that a document refers to, such as a Tiled map's tilesets and their pictures."""

import os
import posixpath
from collections.abc import Mapping
from pathlib import Path

from tilewright import files
from tilewright.errors import InputError, quote
from tilewright.files.images import is_image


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


def same_name_error(name: str) -> InputError:
    return InputError(
        f"Two of the files are called {quote(name)}, and dropped files lose their folders. "
        "Copy them, in their folders, into the studio's folder, and open the map from there."
    )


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
            self._check_distinct(name)
            if self.folder is not None:
                files.check_confined(path)
            # Unlike Path.exists, this function does not raise on a bad name.
            if self.folder is None or not os.path.exists(path):  # noqa: PTH110
                raise files.MissingFile(
                    f"The {self._owner} needs this file, which is missing. Copy it there too."
                )
            self.contents[name] = files.read_bytes(path)
        return self.contents[name]

    def keep_picture(self, name: str) -> int:
        """Keep a file if it is there and is a picture. Returns how many bytes that read.

        A document from a stranger may name any file, which must not travel on in a saved board.
        """
        if name in self.contents:
            return 0
        self._check_distinct(name)
        try:
            content = self.read(name)
        except InputError:  # a missing picture matters only when the map is drawn
            return 0
        if not is_image(content):
            del self.contents[name]
        return len(content)

    def _check_distinct(self, name: str) -> None:
        base = posixpath.basename(name)
        if self._is_flat and base in map(posixpath.basename, self.contents):
            raise same_name_error(base)
