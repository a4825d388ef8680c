"""Writes scenes through the registry: every file, or none of them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

from tilewright import files
from tilewright.errors import InputError
from tilewright.export.png import PNG, write_column
from tilewright.io import replacing
from tilewright.io.companions import Companions
from tilewright.io.format import Format, WriteOptions
from tilewright.io.registry import writer_of
from tilewright.log import log
from tilewright.scene import Scene

LEVEL_MARK = "{level}"
# The attachments that may be named .json, and the extensions of their writers.
JSON_DOCUMENTS = {"tiled": ".tmj", "uvtt": ".uvtt"}


def check_outputs(
    locations: Sequence[files.FilePath], options: WriteOptions | None = None
) -> list[Path]:
    """Refuse outputs that cannot be written, before any work is spent on them."""
    paths = list(dict.fromkeys(map(files.as_path, locations)))
    if options is not None:
        options.check_used({path.suffix.lower() for path in paths})
    for path in paths:
        files.check_not_input(path)
        with files.writing(path), files.naming(path):
            if path.exists() and not path.is_file():
                raise InputError("This is not a file that can be replaced. Choose another name.")
            writer_of(path)
            if not path.parent.is_dir():
                raise InputError(
                    f"There is no folder {path.parent}. Create it, or write elsewhere."
                )
    return paths


def save(scene: Scene, locations: Sequence[files.FilePath], options: WriteOptions) -> None:
    """Write every file, or leave all of them as they were."""
    _write_all({path: [scene] for path in check_outputs(locations, options)}, options)


def save_levels(
    scenes: Sequence[Scene], paths: Sequence[Path], options: WriteOptions
) -> list[Path]:
    """A PNG shows all the levels, unless its name has `{level}`. Other files are numbered."""
    contents: dict[Path, list[Scene]] = {}
    for path in paths:
        is_column = path.suffix.lower() in PNG.extensions and options.vtt is None
        if is_column and LEVEL_MARK not in path.name:
            contents[path] = list(scenes)
            continue
        pattern = path.name if LEVEL_MARK in path.name else f"{path.stem}-{LEVEL_MARK}{path.suffix}"
        for number, scene in enumerate(scenes, start=1):
            contents[path.with_name(pattern.replace(LEVEL_MARK, str(number)))] = [scene]
    check_outputs(list(contents))
    _write_all(contents, options)
    return list(contents)


def _write_all(contents: dict[Path, list[Scene]], options: WriteOptions) -> None:
    losses, companions = {}, Companions(contents)
    with files.drafts_for(list(contents)) as drafts:
        for (path, scenes), draft in zip(contents.items(), drafts, strict=True):
            own = replace(options, path=path, companions=companions)
            with files.writing(path), files.naming(path), files.synced(draft) as file:
                if len(scenes) == 1:
                    losses[path] = _write(file, scenes[0], own)
                else:
                    write_column(file, scenes, own)
        for path in contents:  # before anything is put beside them
            files.check_not_input(path)
        files.write_all(companions.new)
    for path, lost in losses.items():
        replacing.note_saved(contents[path][0].board, path)
        if lost:
            log.warning("%s leaves out %s.", path, "; ".join(lost))


def _write(file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    """Returns what the file leaves out."""
    options = replace(options, replaces_source=replacing.is_source(scene.board, options.path))
    chosen = _writer_for(scene, options)
    if options.replaces_source:
        scene = replacing.with_all_kept(scene, chosen, options)
    scene = options.shown(scene)
    if scene.is_for_players and not chosen.is_picture:
        scene.board.recipe = None
    assert chosen.write is not None
    lost = chosen.write(file, scene, options)
    if scene.moves and not (chosen.keeps_moves or chosen.is_picture):
        lost.append("the units' moves")
    return lost + (replacing.lost_documents(scene.board, chosen) if chosen.stores_maps else [])


def _writer_for(scene: Scene, options: WriteOptions) -> Format:
    """A document that was named .json keeps that name's meaning when it is written back."""
    path = options.path
    for each in scene.board.attachments.values() if path.suffix.lower() == ".json" else ():
        is_back = options.replaces_source or (bool(scene.routes) and each.format == "tiled")
        if is_back and each.name.lower().endswith(".json") and each.format in JSON_DOCUMENTS:
            return writer_of(path.with_suffix(JSON_DOCUMENTS[each.format]))
    return writer_of(path)
