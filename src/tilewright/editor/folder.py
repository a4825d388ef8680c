"""The one folder that the studio reads and writes."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from tilewright import files
from tilewright.api import formats
from tilewright.board import Board
from tilewright.editor.file_kinds import SortedFiles, files_below, sort_files
from tilewright.errors import InputError, quote
from tilewright.io.dependencies import same_name_error
from tilewright.io.format import ReadOptions

OWN_FOLDER, UPLOADS = ".tilewright-studio", ".uploads"
MAX_LISTED = 500


class Origin(NamedTuple):
    """The file that a board came from or went to. `stamp` differs once the file is changed."""

    name: str
    stamp: str


UNTITLED = Origin("", "")


def is_upload(path: Path) -> bool:
    return path.parent.suffix == UPLOADS and path.parent.parent.name == OWN_FOLDER


class Folder:
    """`launched_on` is the map on the command line, or "".

    `own` holds the journals and uploads. Their names begin with `key`, a hash of that map's name.
    """

    def __init__(self, path: Path, launched_on: Path | None) -> None:
        if not path.is_dir():
            raise InputError(f"There is no folder {path}. Create it, or choose another.")
        self.path = Path(os.path.realpath(path))
        self.own = self.path / OWN_FOLDER
        self.launched_on = ""
        if launched_on is not None:
            absolute = launched_on.absolute().parent.resolve() / launched_on.name
            self.launched_on = self.file(str(absolute)).relative_to(self.path).as_posix()
        self.key = hashlib.sha256(os.fsencode(self.launched_on)).hexdigest()[:16]
        self._uploads = self.own / f"{self.key}{UPLOADS}"

    def file(self, name: str) -> Path:
        """The path of a name that the page gave."""
        if not name.strip():
            raise InputError("Give the file a name.")
        path = files.referred(self.path, name)
        with files.confined_to(self.path), files.naming(Path(name)):
            files.check_confined(path)
        return path

    def is_upload(self, path: Path) -> bool:
        return path.parent == self._uploads

    def name_of(self, path: Path) -> str:
        return path.name if self.is_upload(path) else path.relative_to(self.path).as_posix()

    def shorten_paths(self, text: str) -> str:
        """A message with its paths as the page names them."""
        return text.replace(f"{self._uploads}{os.sep}", "").replace(f"{self.path}{os.sep}", "")

    def file_to_write(self, name: str) -> Path:
        path = self.file(name)
        if Path(os.path.realpath(path)).is_relative_to(self.own):
            raise InputError(f"{OWN_FOLDER} is the studio's own. Save the map beside it.")
        return path

    def origin_of(self, path: Path) -> Origin:
        """An upload is no file of this folder, though one here may have its name."""
        if self.is_upload(path) or not path.is_file():
            return UNTITLED
        status = path.stat()
        return Origin(self.name_of(path), f"{status.st_mtime_ns} {status.st_size}")

    def overwrite_warning(self, path: Path, known: Origin) -> str:
        """What writing here would replace, in words. The board's own file is no loss."""
        found = self.origin_of(path)
        if found != UNTITLED and found.name == known.name:
            return "" if found == known else f"{found.name} has been changed by another program."
        return f"{self.name_of(path)} is already there." if os.path.lexists(path) else ""

    def is_file_of(self, path: Path, origin: Origin) -> bool:
        return origin != UNTITLED and files.is_same_file(path, self.path / origin.name)

    def has_changed(self, origin: Origin) -> bool:
        """Whether the file is still there, and no longer as it was."""
        return self.origin_of(self.path / origin.name) not in (origin, UNTITLED)

    def load(self, path: Path, options: ReadOptions) -> Board:
        """An upload finds its tilesets and pictures among the uploads, whatever their paths."""
        with files.confined_to(self.path):
            board = formats.load(path, replace(options, is_flat=self.is_upload(path)))
        if self.is_upload(path) and board.source:  # it is deleted when the studio ends
            board.source = board.source._replace(absolute_path=None)
        return board

    def maps(self) -> list[str]:
        """The files here and below that seem to be maps. Of too many, pictures are left out."""
        found = self._sort(files_below(self.path))
        return self._listed([*found.maps, *found.pictures])

    def tilesets(self) -> list[str]:
        return self._listed(self._sort(files_below(self.path)).tilesets)

    def map_among(self, names: Iterable[str]) -> str | None:
        """Which of these uploads is the map. A picture is one only if it came by itself."""
        given: dict[Path, str] = {}
        for name in names:
            if (path := self._uploads / PureWindowsPath(name).name) in given:
                raise same_name_error(path.name)
            given[path] = name
        found = self._sort(files_below(self._uploads), is_flat=True)
        maps = found.maps if len(given) > 1 else [*found.maps, *found.pictures, *found.unknown]
        return next((name for path, name in given.items() if path in maps), None)

    def _sort(self, paths: Iterable[Path], *, is_flat: bool = False) -> SortedFiles:
        with files.confined_to(self.path):
            return sort_files(paths, is_flat=is_flat)

    def _listed(self, paths: list[Path]) -> list[str]:
        ordered = sorted(paths[:MAX_LISTED], key=lambda path: (path.parent.parts, path.name))
        return list(map(self.name_of, ordered))

    def store_upload(self, name: str, content: bytes) -> str:
        """Files that are dropped together lie side by side, so a map finds its tilesets."""
        if name != PureWindowsPath(name).name or name.strip(". ") == "":
            raise InputError(f"{quote(name)} is not the name of a file.")
        path = self._uploads / files.as_path(name)
        with files.confined_to(self.path), files.writing(path):
            files.check_confined(path)
            self._uploads.mkdir(parents=True, exist_ok=True)
            files.write_all({path: content})
        return path.relative_to(self.path).as_posix()

    def clean_up(self) -> None:
        shutil.rmtree(self._uploads, ignore_errors=True)
        if self.own.is_dir() and not self.own.is_symlink() and not any(self.own.iterdir()):
            self.own.rmdir()
