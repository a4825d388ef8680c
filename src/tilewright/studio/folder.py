"""The one folder that the studio reads and writes."""

import os
import shutil
from itertools import islice
from pathlib import Path, PureWindowsPath

from tilewright import files
from tilewright.errors import InputError, quote
from tilewright.formats import FORMATS

OWN_FOLDER = ".tilewright-studio"
MOST_LISTED, DEEPEST_LISTED, MOST_FOLDERS_SEARCHED = 500, 3, 2000
READABLE = {extension for item in FORMATS if item.read for extension in item.extensions} - {
    "",
    ".scen",
}


class Folder:
    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise InputError(f"There is no folder {path}. Create it, or choose another.")
        self.path = Path(os.path.realpath(path))
        self.own = self.path / OWN_FOLDER
        self._uploads = self.own / f"uploads-{os.getpid()}"

    def file(self, name: str) -> Path:
        """The path of a name that the page gave."""
        if not name.strip():
            raise InputError("Give the file a name.")
        path = files.referred(self.path, name)
        with files.confined_to(self.path), files.naming(Path(name)):
            files.check_confined(path)
        return path

    def name_of(self, path: Path) -> str:
        return path.name if path.parent == self._uploads else path.relative_to(self.path).as_posix()

    def is_upload(self, path: Path) -> bool:
        return path.parent == self._uploads

    def maps(self) -> list[str]:
        """The files that might be maps, here and a few folders down."""
        found: list[str] = []
        for parent, folders, names in islice(os.walk(self.path), MOST_FOLDERS_SEARCHED):
            place = Path(parent).relative_to(self.path)
            is_deep = len(place.parts) >= DEEPEST_LISTED
            folders[:] = sorted(
                name
                for name in folders
                if not (is_deep or name.startswith(".") or name.endswith("_tiles"))
            )
            found += (
                (place / name).as_posix()
                for name in sorted(names)
                if Path(name).suffix.lower() in READABLE
            )
        return found[:MOST_LISTED]

    def keep_upload(self, name: str, content: bytes) -> str:
        """Files that are dropped together lie side by side, so a map finds its tilesets."""
        if name != PureWindowsPath(name).name or name.strip(". ") == "":
            raise InputError(f"{quote(name)} is not the name of a file.")
        path = self._uploads / files.as_path(name)
        with files.confined_to(self.path), files.writing(path):
            files.check_confined(path)
            self._uploads.mkdir(parents=True, exist_ok=True)
            files.write_all({path: content})
        return path.relative_to(self.path).as_posix()

    def tidy(self) -> None:
        shutil.rmtree(self._uploads, ignore_errors=True)
        if self.own.is_dir() and not self.own.is_symlink() and not any(self.own.iterdir()):
            self.own.rmdir()
