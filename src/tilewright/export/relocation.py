"""Keeps a map's references to tilesets, templates and pictures valid wherever it is saved."""

import os
from collections.abc import Container, Mapping
from functools import cache
from pathlib import Path, PurePosixPath, PureWindowsPath

from tilewright import files
from tilewright.board import Attachment, Board
from tilewright.export.options import ExportOptions
from tilewright.io.dependencies import is_within_reach, resolve

PICTURE_EXTENSIONS = (
    ".png",
    ".jpg",
    ".jpeg",
    ".webp",
    ".gif",
    ".bmp",
    ".tga",
    ".tif",
    ".tiff",
    ".svg",
)


def source_folder(board: Board, source: Attachment, options: ExportOptions) -> Path | None:
    """Where a document lies. None if the board has been through another file since."""
    if options.replaces_source:
        return options.path.parent
    path = board.source and board.source.absolute_path
    return path.parent if path and path.name == source.name else None


class Relocation:
    """`contents` are the files that the map refers to. They lay in `origin`, if that is known.

    They are copied to the same place beside the output, unless the output `links_to_originals`.
    `our_pictures` are those of our own tiles, which go to the `own_folder` beside it.
    """

    extensions: tuple[str, ...] = PICTURE_EXTENSIONS

    def __init__(
        self,
        contents: Mapping[str, bytes],
        origin: Path | None,
        options: ExportOptions,
        own_folder: str,
        *,
        links_to_originals: bool = False,
        our_pictures: Container[str] = (),
    ) -> None:
        self._contents, self._companions = contents, options.companions
        self._links_to_originals, self._our_pictures = links_to_originals, our_pictures
        # These were made for this output, and already lie where they should.
        self._new_files = options.companions.beside(options.path)
        self._origin = origin and origin.resolve()
        self._folder = options.path.parent.resolve()
        self._tiles_folder = self._folder / own_folder
        self._place = cache(self._choose_place)
        self._being_copied: set[str] = set()

    def moved(self, reference: str, folder: str = "", new_folder: Path | None = None) -> str:
        """A reference in a file that moves from `folder`, a path from the map's own."""
        start, place = new_folder or self._folder, self._place(resolve(folder, reference))
        if place is None or place == files.referred(start, reference):
            return reference
        is_same_drive = place.drive == start.drive
        return Path(os.path.relpath(place, start) if is_same_drive else place).as_posix()

    def _choose_place(self, name: str) -> Path | None:
        """Where a file will lie. None leaves the reference alone, as when it leads nowhere."""
        if "\0" in name or name in self._new_files:
            return None
        original = self._origin and files.referred(self._origin, name)
        if original is not None and not os.path.lexists(original):
            original = None
        if name not in self._contents or name in self._being_copied:
            return original
        beside, is_ours = files.referred(self._folder, name), name in self._our_pictures
        if original and (self._links_to_originals or not (is_ours or self._is_safe_to_copy(name))):
            return original
        if is_ours:
            return self._copy(name, self._tiles_folder / beside.name)
        if original == beside:  # it is never replaced, even if it has changed since it was read
            return beside
        if self._is_safe_to_copy(name):
            return self._copy(name, beside)
        if is_within_reach(beside) and files.holds(beside, self._contents[name]):
            return beside
        safe = beside.name if self._is_safe_to_copy(beside.name) else "file"
        return self._copy(name, self._tiles_folder / safe)

    def _copy(self, name: str, place: Path) -> Path:
        return self._companions.add(place, self._contents[name])

    def _is_safe_to_copy(self, name: str) -> bool:
        """Whether to copy it under this name. A stranger's map must not plant just any file."""
        return PurePosixPath(name).suffix.lower() in self.extensions and is_plain_path(name)


def is_plain_path(name: str) -> bool:
    """Whether it leads down from a folder, and through nothing hidden."""
    path = PurePosixPath(name)
    is_relative = not (path.is_absolute() or PureWindowsPath(name).drive)
    return is_relative and not any(part.startswith(".") for part in path.parts)
