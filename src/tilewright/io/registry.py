"""The formats by extension, and loading through them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from tilewright import files
from tilewright.board import Board
from tilewright.errors import InputError, Message
from tilewright.export.png import PNG
from tilewright.io.format import Format, ReadOptions, deferred
from tilewright.io.json_files import has_key
from tilewright.io.moving_ai import MOVING_AI
from tilewright.io.scenarios import SCENARIOS
from tilewright.io.twmap import TWMAP
from tilewright.io.wesnoth import WESNOTH
from tilewright.log import log


def _is_foreign(key: str, content: bytes) -> bool:
    return has_key(key, content) and not has_key("masks", content)


_read_tiled = deferred("io.tiled.reader", "read")
_read_uvtt, _write_uvtt = (
    deferred("io.tabletop.uvtt_reader", "read"),
    deferred("export.tabletop.uvtt_writer", "write"),
)
_read_table, _read_workbook = deferred("io.delimited", "read"), deferred("io.workbooks", "read")
_write_xlsx, _write_ods = (
    deferred("io.workbooks", "write_xlsx"),
    deferred("io.workbooks", "write_ods"),
)
_read_text, _write_text = deferred("io.text", "read"), deferred("io.text", "write")
_write_csv, _write_tsv = (deferred("io.delimited", "write", separator) for separator in ",\t")
_write_tmx, _write_tmj = (
    deferred("export.tiled.writer", "write", kind) for kind in (".tmx", ".tmj")
)

FORMATS = (
    *(TWMAP, MOVING_AI, WESNOTH, SCENARIOS),
    Format("text", (".txt", ".map", ""), _read_text, _write_text, keeps="text"),
    Format("CSV", (".csv",), _read_table, _write_csv, keeps_moves=True, keeps="csv"),
    Format("TSV", (".tsv",), _read_table, _write_tsv, keeps_moves=True, keeps="csv"),
    Format("Excel", (".xlsx", ".xls"), _read_workbook, _write_xlsx, has_sheets=True, keeps="xlsx"),
    Format(
        "Excel with macros", (".xlsm",), _read_workbook, _write_xlsx, has_sheets=True, keeps="xlsx"
    ),
    Format("OpenDocument", (".ods",), _read_workbook, _write_ods, has_sheets=True, keeps="ods"),
    Format("Tiled TMX", (".tmx",), _read_tiled, _write_tmx, keeps="tiled"),
    Format("Tiled TMJ", (".tmj",), _read_tiled, _write_tmj, keeps="tiled"),
    Format(
        "Universal VTT",
        (".dd2vtt", ".uvtt", ".df2vtt"),
        _read_uvtt,
        _write_uvtt,
        writes_any=True,
        is_picture=True,
        keeps="uvtt",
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
        deferred("io.engine_json", "read"),
        deferred("io.engine_json", "write"),
        keeps_moves=True,
    ),
    Format(
        "NumPy",
        (".npz",),
        deferred("io.npz", "read"),
        deferred("io.npz", "write"),
        keeps_moves=True,
    ),
    PNG,
    Format("PDF", (".pdf",), write=deferred("export.tabletop.pdf", "write")),
    Format(
        "GIF",
        (".gif",),
        write=deferred("export.gif", "write"),
        keeps_moves=True,
        plays=("wave", "plan", "gathering"),
    ),
    Format("lesson", (".html",), write=deferred("export.lesson", "write"), plays=("wave",)),
)


def load(location: files.FilePath, options: ReadOptions) -> Board:
    path = files.as_path(location)
    with files.naming(path):
        content = files.read_bytes(path)
        chosen = next(item for item in _formats_for(path, "read") if item.recognizes(content))
        if options.sheet is not None and not chosen.has_sheets:
            raise InputError("Only a workbook has sheets: leave out --sheet.")
        assert chosen.read is not None
        folder = path.absolute().parent
        reading = chosen.read(content, replace(options, folder=folder, name=path.name))
        board, understood = reading.noting(
            path=path, whole_path=path.absolute(), format=chosen.name
        )
    if understood:
        log.info(Message(f"{path}: ", understood))
    return board


def writer_of(path: Path) -> Format:
    return _formats_for(path, "write")[0]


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
