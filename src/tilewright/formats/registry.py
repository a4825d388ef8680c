"""The formats by extension, and loading and saving through them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tilewright import files
from tilewright.board import Board
from tilewright.drawing import Scene
from tilewright.errors import InputError
from tilewright.formats.format import Format, ReadOptions, WriteOptions, deferred
from tilewright.formats.json_files import has_key
from tilewright.formats.moving_ai import MOVING_AI, SCENARIOS
from tilewright.formats.png import PNG, write_column
from tilewright.formats.twmap import TWMAP
from tilewright.formats.wesnoth import WESNOTH
from tilewright.log import log


def _is_foreign(key: str, content: bytes) -> bool:
    return has_key(key, content) and not has_key("masks", content)


_read_tiled = deferred("tiled.reader", "read")
_read_uvtt, _write_uvtt = (
    deferred("tabletop.uvtt_reader", "read"),
    deferred("tabletop.uvtt_writer", "write"),
)
_read_table, _read_workbook = deferred("delimited", "read"), deferred("workbooks", "read")
_write_xlsx, _write_ods = deferred("workbooks", "write_xlsx"), deferred("workbooks", "write_ods")
XLSX = Format("Excel", (".xlsx", ".xlsm", ".xls"), _read_workbook, _write_xlsx, has_sheets=True)
FORMATS = (
    *(TWMAP, MOVING_AI, WESNOTH, SCENARIOS),
    Format("text", (".txt", ".map", ""), deferred("text", "read"), deferred("text", "write")),
    Format("CSV", (".csv",), _read_table, deferred("delimited", "write", ","), keeps_moves=True),
    Format("TSV", (".tsv",), _read_table, deferred("delimited", "write", "\t"), keeps_moves=True),
    XLSX,
    Format("OpenDocument", (".ods",), _read_workbook, _write_ods, has_sheets=True),
    Format("Tiled TMX", (".tmx",), _read_tiled, deferred("tiled.writer", "write", ".tmx")),
    Format("Tiled TMJ", (".tmj",), _read_tiled, deferred("tiled.writer", "write", ".tmj")),
    Format(
        "Universal VTT",
        (".dd2vtt", ".uvtt", ".df2vtt"),
        _read_uvtt,
        _write_uvtt,
        writes_any=True,
        is_picture=True,
    ),
    # Three formats share this extension. Ours comes last, and explains a file that is none of them.
    Format("Tiled JSON", (".json",), _read_tiled, recognizes=partial(_is_foreign, "tilewidth")),
    Format(
        "Universal VTT JSON",
        (".json",),
        _read_uvtt,
        recognizes=partial(_is_foreign, "pixels_per_grid"),
    ),
    Format(
        "JSON",
        (".json",),
        deferred("engine_json", "read"),
        deferred("engine_json", "write"),
        keeps_moves=True,
    ),
    Format("NumPy", (".npz",), deferred("npz", "read"), deferred("npz", "write"), keeps_moves=True),
    PNG,
    Format("PDF", (".pdf",), write=deferred("tabletop.pdf", "write")),
    Format(
        "GIF",
        (".gif",),
        write=deferred("gif", "write"),
        keeps_moves=True,
        plays=("wave", "plan", "gathering"),
    ),
    Format("lesson", (".html",), write=deferred("lesson", "write"), plays=("wave",)),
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
        folder = path.absolute().parent
        reading = chosen.read(content, replace(options, folder=folder))
        board, understood = reading.noting(path=path, folder=folder)
    if understood:
        log.info("%s: %s", path, understood)
    return board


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
            _formats_for(path, "write")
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
    losses, companions = {}, dict[Path, bytes]()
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
        files.write_all(companions)
    for path, lost in losses.items():
        if lost:
            log.warning("%s leaves out %s.", path, "; ".join(lost))


def writer_of(path: Path) -> Format:
    return _formats_for(path, "write")[0]


def _writer_for(path: Path, scene: Scene) -> Format:
    """A route goes back into a Tiled map that was named .json, and keeps that name's meaning."""
    source = scene.board.unchanged_source
    is_tiled_json = (
        source and source.path and (source.kind, source.path.suffix) == (".tmj", ".json")
    )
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


def _formats_for(path: Path, ability: str) -> list[Format]:
    able = [candidate for candidate in FORMATS if getattr(candidate, ability)]
    extension = path.suffix.lower()
    matching = [candidate for candidate in able if extension in candidate.extensions]
    if ability == "write":  # a format writes under its own extension, the first
        matching = [
            candidate
            for candidate in matching
            if candidate.writes_any or candidate.extensions[0] == extension
        ]
    if not matching:
        known = ", ".join({item.extensions[0]: 0 for item in able if item is not SCENARIOS})
        kind = f"{extension} files" if extension else "a file with no extension"
        raise InputError(f"Cannot {ability} {kind}. Use one of {known}.")
    return matching
