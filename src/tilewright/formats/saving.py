"""Writes scenes through the registry: every file, or none of them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tilewright import files
from tilewright.drawing import Scene
from tilewright.errors import InputError
from tilewright.formats.companions import Companions
from tilewright.formats.format import Format, WriteOptions
from tilewright.formats.png import PNG, write_column
from tilewright.formats.registry import writer_of
from tilewright.log import log

LEVEL_MARK = "{level}"


def check_outputs(
    locations: Sequence[files.FilePath], options: WriteOptions | None = None
) -> list[Path]:
    """Refuse outputs that cannot be written, before any work is spent on them."""
    paths = list(dict.fromkeys(map(files.as_path, locations)))
    if options is not None:
        options.check_used({path.suffix.lower() for path in paths})
    for path in paths:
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
            chosen = _writer_for(path, scenes[0])
            write, own = chosen.write, replace(options, path=path, companions=companions)
            assert write is not None
            with files.writing(path), files.naming(path), files.synced(draft) as file:
                if len(scenes) == 1:
                    losses[path] = write(file, _as_stored(scenes[0], chosen, own), own)
                    if scenes[0].moves and not (chosen.keeps_moves or chosen.is_picture):
                        losses[path].append("the units' moves")
                else:
                    write_column(file, scenes, own)
        files.write_all(companions.new)
    for path, lost in losses.items():
        if lost:
            log.warning("%s leaves out %s.", path, "; ".join(lost))


def _writer_for(path: Path, scene: Scene) -> Format:
    """A route goes back into a Tiled map that was named .json, and keeps that name's meaning."""
    attached = scene.board.attachments.get("tiled")
    is_tiled_json = attached is not None and attached.name.lower().endswith(".json")
    if is_tiled_json and scene.routes and path.suffix.lower() == ".json":
        path = path.with_suffix(".tmj")
    return writer_of(path)


def _as_stored(scene: Scene, chosen: Format, options: WriteOptions) -> Scene:
    """A file for the players holds no secret, and no recipe to make the secrets again from."""
    if chosen.is_picture or not options.for_players:
        return scene
    seen = scene.for_players()
    seen.board.recipe = None
    return seen
