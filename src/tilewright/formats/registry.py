"""The formats by extension, and loading and saving through them."""

import os
from collections.abc import Sequence
from pathlib import Path

from tilewright import files
from tilewright.board import Board
from tilewright.drawing import PictureOptions, Scene
from tilewright.errors import InputError
from tilewright.formats.format import Format, ReadOptions, deferred
from tilewright.formats.moving_ai import MOVING_AI, SCENARIOS
from tilewright.formats.png import PNG, write_column
from tilewright.formats.twmap import TWMAP
from tilewright.formats.wesnoth import WESNOTH
from tilewright.log import log

_read_table, _read_workbook = deferred("delimited", "read"), deferred("workbooks", "read")
_write_xlsx, _write_ods = deferred("workbooks", "write_xlsx"), deferred("workbooks", "write_ods")
XLSX = Format("Excel", (".xlsx", ".xlsm", ".xls"), _read_workbook, _write_xlsx, has_sheets=True)
FORMATS = (
    *(TWMAP, MOVING_AI, WESNOTH, SCENARIOS),
    Format("text", (".txt", ".map", ""), deferred("text", "read"), deferred("text", "write")),
    Format("CSV", (".csv",), _read_table, deferred("delimited", "write", ",")),
    Format("TSV", (".tsv",), _read_table, deferred("delimited", "write", "\t")),
    XLSX,
    Format("OpenDocument", (".ods",), _read_workbook, _write_ods, has_sheets=True),
    PNG,
    Format("GIF", (".gif",), write=deferred("gif", "write")),
    Format("lesson", (".html",), write=deferred("lesson", "write")),
)
LEVEL_MARK = "{level}"


def load(location: files.FilePath, options: ReadOptions) -> Board:
    path = files.as_path(location)
    with files.naming(path):
        content = files.read_bytes(path)
        chosen = next(item for item in _formats_for(path, "read") if item.recognizes(content))
        if options.sheet is not None and not chosen.has_sheets:
            raise InputError("Only a workbook has sheets: leave out --sheet.")
        assert chosen.read is not None
        board, understood = chosen.read(content, options).noting(path=path)
    if understood:
        log.info("%s: %s", path, understood)
    return board


def check_outputs(locations: Sequence[files.FilePath], *, is_live: bool = False) -> list[Path]:
    """Refuse outputs that cannot be written, before any work is spent on them."""
    paths = list(dict.fromkeys(map(files.as_path, locations)))
    if is_live and not any(path.suffix.lower() == XLSX.extensions[0] for path in paths):
        raise InputError(
            "A live sheet goes into a workbook: add -o FILE.xlsx, or leave out --live."
        )
    for path in paths:
        with files.writing(path), files.naming(path):
            if path.exists() and not path.is_file():
                raise InputError("This is not a file that can be replaced. Choose another name.")
            _formats_for(path, "write")
            if not path.parent.is_dir():
                raise InputError(
                    f"There is no folder {path.parent}. Create it, or write elsewhere."
                )
    return paths


def save(scene: Scene, locations: Sequence[files.FilePath], options: PictureOptions) -> None:
    """Write every file, or leave all of them as they were."""
    _write_all({path: [scene] for path in check_outputs(locations, is_live=options.live)}, options)


def save_levels(
    scenes: Sequence[Scene], paths: Sequence[Path], options: PictureOptions
) -> list[Path]:
    """A PNG shows all the levels, unless its name has `{level}`. Other files are numbered."""
    contents: dict[Path, list[Scene]] = {}
    for path in paths:
        if path.suffix.lower() in PNG.extensions and LEVEL_MARK not in path.name:
            contents[path] = list(scenes)
            continue
        pattern = path.name if LEVEL_MARK in path.name else f"{path.stem}-{LEVEL_MARK}{path.suffix}"
        for number, scene in enumerate(scenes, start=1):
            contents[path.with_name(pattern.replace(LEVEL_MARK, str(number)))] = [scene]
    check_outputs(list(contents))
    _write_all(contents, options)
    return list(contents)


def _write_all(contents: dict[Path, list[Scene]], options: PictureOptions) -> None:
    losses = {}
    with files.drafts_for(list(contents)) as drafts:
        for (path, scenes), draft in zip(contents.items(), drafts, strict=True):
            chosen = _formats_for(path, "write")[0]
            write = chosen.write
            assert write is not None
            with files.writing(path), files.naming(path), draft.open("xb") as file:
                if len(scenes) == 1:
                    losses[path] = write(file, _as_stored(scenes[0], chosen, options), options)
                else:
                    write_column(file, scenes, options)
                file.flush()
                os.fsync(file.fileno())
    for path, lost in losses.items():
        if lost:
            log.warning("%s leaves out %s.", path, "; ".join(lost))


def _as_stored(scene: Scene, chosen: Format, options: PictureOptions) -> Scene:
    """A file for the players holds no secret, and no recipe to make the secrets again from."""
    if chosen is PNG or not options.for_players:
        return scene
    seen = scene.for_players()
    seen.board.recipe = None
    return seen


def _formats_for(path: Path, ability: str) -> list[Format]:
    able = [candidate for candidate in FORMATS if getattr(candidate, ability)]
    extension = path.suffix.lower()
    matching = [candidate for candidate in able if extension in candidate.extensions]
    if ability == "write":  # a format writes under its own extension, the first
        matching = [candidate for candidate in matching if candidate.extensions[0] == extension]
    if not matching:
        known = ", ".join({item.extensions[0]: 0 for item in able if item is not SCENARIOS})
        kind = f"{extension} files" if extension else "a file with no extension"
        raise InputError(f"Cannot {ability} {kind}. Use one of {known}.")
    return matching
