"""Excel and OpenDocument workbooks. Edits and results go back into a copy of the user's own."""

import io
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple

from tilewright.board import Attachment, Board
from tilewright.errors import InputError, listing, quote
from tilewright.io.attachments import attach, options_of, read_again
from tilewright.io.drawn.saved import surroundings
from tilewright.io.drawn.settings import setting_rows
from tilewright.io.drawn.symbols import WALL_WORD
from tilewright.io.drawn.writing.attachment import (
    check_read_back,
    difference,
    has_extension_of,
    write_back_error,
)
from tilewright.io.drawn.writing.changes import Changes
from tilewright.io.drawn.writing.words import describe, place_of
from tilewright.io.format import ExcelOptions, Reading, ReadOptions, WriteOptions
from tilewright.io.renaming import apply_legend
from tilewright.io.workbooks import container
from tilewright.io.workbooks.reading import ods as ods_reader
from tilewright.io.workbooks.reading import xlsx as xlsx_reader
from tilewright.io.workbooks.reading.maps import (
    LIVE,
    MAP_SHEET,
    QUEUE,
    SETTINGS_SHEET,
    STEPS,
    MapSheet,
    is_added_by_us,
    owner_of,
    read_workbook,
)
from tilewright.io.workbooks.reading.ods import CONTENT
from tilewright.io.workbooks.reading.worksheet import Worksheet
from tilewright.io.workbooks.reading.xlsx_package import Package
from tilewright.io.workbooks.writing import ods as ods_writer
from tilewright.io.workbooks.writing import xlsx as xlsx_writer
from tilewright.io.workbooks.writing.editing import settings_edits, workbook_edits
from tilewright.io.workbooks.writing.live import TypedWalls, live_tables, typed_walls
from tilewright.io.workbooks.writing.revision import Revision, Table, check_fits_on_sheet
from tilewright.io.workbooks.writing.sheets import (
    heat_name,
    heat_table,
    map_table,
    settings_table,
    steps_table,
)
from tilewright.scene import Scene

EMPTY_PARTS = {"xlsx": xlsx_writer.EMPTY_PARTS, "ods": ods_writer.EMPTY_PARTS}
# Other programs add further parts to whatever they save.
ADDED_PART = re.compile(r"xl/styles\.xml|xl/worksheets/sheet\d+\.xml")
ADVICE = "Undo that edit, or save the map as .twmap or CSV."


class Workbook(NamedTuple):
    """`kind` is "xlsx" or "ods". It `has_only_our_parts` if no other program has saved it."""

    content: bytes
    kind: str
    worksheets: list[Worksheet]
    map_sheet: MapSheet
    has_macros: bool
    has_only_our_parts: bool
    sheet_names: list[str]  # a sheet that is only a chart is no `Worksheet`, but has a name too
    note: str  # ours, from the archive's comment


def _open(content: bytes, options: ReadOptions) -> Workbook:
    with container.open_workbook(content) as archive:
        parts, note = archive.namelist(), container.read_note(archive)
        if CONTENT in parts:
            kind, worksheets = "ods", ods_reader.read_worksheets(archive)
            names, has_macros = [worksheet.name for worksheet in worksheets], False
        else:
            package = Package(archive)
            kind, worksheets = "xlsx", xlsx_reader.read_worksheets(package)
            names = [sheet.get("name", "") for sheet in package.sheets]
            has_macros = package.part_of("vbaProject") is not None
    is_ours = all(part in EMPTY_PARTS[kind] or ADDED_PART.fullmatch(part) for part in parts)
    map_sheet = read_workbook(worksheets, options)
    return Workbook(content, kind, worksheets, map_sheet, has_macros, is_ours, names, note)


def read(content: bytes, options: ReadOptions) -> Reading:
    book = _open(content, options)
    drawn, extras = book.map_sheet.drawn, _list_extras(book)
    board = drawn.board.copy()
    sheet = book.map_sheet.worksheet.name
    attach(
        board, book.kind, content, options.without(drawn.renamed), extras, parsed=book, sheet=sheet
    )
    return apply_legend(Reading(board, drawn.summary).with_source(is_table=True), drawn.renamed)


def _list_extras(book: Workbook) -> str:
    drawn, worksheet, settings_sheet = book.map_sheet
    others = [
        quote(each.name)
        for each in book.worksheets
        if each is not worksheet and not is_added_by_us(each)
    ]
    extras = [f"the sheet{'s' if len(others) > 1 else ''} {listing(others)}"] if others else []
    if settings_sheet is None or drawn.has_notes or not book.has_only_our_parts:
        extras.append("the notes and formatting" if drawn.has_notes else "the formatting")
    if any(each.formulas for each in book.worksheets if not is_added_by_us(each)):
        extras.append("the formulas")
    if book.has_macros:
        extras.append("the macros")
    return ", ".join(extras)


def write_xlsx(file: IO[bytes], scene: Scene, options: ExcelOptions) -> list[str]:
    return _write("xlsx", file, scene, options, is_live=options.live)


def write_ods(file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    return _write("ods", file, scene, options)


def _write(
    kind: str, file: IO[bytes], scene: Scene, options: WriteOptions, *, is_live: bool = False
) -> list[str]:
    lost = [] if scene.sight is None else ["the sight"]
    attachment, extension = scene.board.attachments.get(kind), options.path.suffix.lower()
    if attachment is None:
        file.write(_new_workbook(kind, scene, extension, is_live=is_live))
        return lost
    book = read_again(attachment, _open)
    if difference(scene.board, book.map_sheet.drawn.board):
        if _is_only_the_board(book, attachment):
            file.write(_new_workbook(kind, scene, extension, is_live=is_live))
            return lost
        reading = options_of(attachment)
        try:
            book = _apply_edits(book, scene.board, reading)
        except InputError as cause:
            raise write_back_error(attachment, cause, ADVICE) from None
    new_extension = None if has_extension_of(attachment, options.path) else extension
    if scene.has_search or is_live or new_extension:
        revision = _results_revision(book, scene, is_live=is_live)
        file.write(_revise(book.content, kind, revision, new_extension))
    else:
        file.write(book.content)
    return [*lost, "the macros"] if book.has_macros and new_extension == ".xlsx" else lost


def _is_only_the_board(book: Workbook, attachment: Attachment) -> bool:
    """Whether it is exactly what we would write of its map, so that writing anew loses nothing."""
    scene, extension = Scene(book.map_sheet.drawn.board), Path(attachment.name).suffix.lower()
    return not attachment.extras and book.content == _new_workbook(book.kind, scene, extension)


def _new_workbook(kind: str, scene: Scene, extension: str, *, is_live: bool = False) -> bytes:
    tables = _new_tables(scene, is_live=is_live)
    results = [table.name for table in tables[1:-1]]
    note = json.dumps({MAP_SHEET: results}) if results else ""
    revision = Revision(tables, note=note, calculation="live" if is_live else None)
    empty = container.build_archive(EMPTY_PARTS[kind])
    return _revise(empty, kind, revision, extension if extension == ".xlsm" else None)


def _revise(content: bytes, kind: str, revision: Revision, extension: str | None = None) -> bytes:
    revised = io.BytesIO()
    with container.open_for_copying(content) as archive:
        if kind == "ods":
            ods_writer.revise(archive, revision, revised)
        else:
            xlsx_writer.revise(Package(archive), revision, revised, extension)
    return revised.getvalue()


def _apply_edits(book: Workbook, board: Board, options: ReadOptions) -> Workbook:
    """The cells alone are changed if that is enough, and otherwise the settings too."""
    drawn, worksheet, settings_sheet = book.map_sheet
    changes = Changes(drawn, board)
    edited = workbook_edits(changes, book.map_sheet, book.worksheets)
    is_stale = edited and any(each.formulas for each in book.worksheets)
    revision = Revision(edited=edited, note=book.note, calculation="once" if is_stale else None)

    def revise_and_check(revision: Revision) -> Workbook:
        revised = _open(_revise(book.content, book.kind, revision), options)
        check_read_back(board, revised.map_sheet.drawn.board)
        return revised

    with suppress(InputError):
        return revise_and_check(revision)
    was_default = settings_sheet is not None and owner_of(settings_sheet).is_default
    around = worksheet.sheet(surroundings(drawn.window))
    rows = changes.settings(around, worksheet.name, is_default=was_default or options.sheet is None)
    if settings_sheet is not None:
        edited = edited | {settings_sheet.name: settings_edits(rows, settings_sheet)}
        return revise_and_check(revision._replace(edited=edited))
    suffix = _free_suffix((SETTINGS_SHEET,), book.sheet_names)
    table = settings_table(SETTINGS_SHEET + suffix, rows)
    return revise_and_check(revision._replace(added=[table]))


def _results_revision(book: Workbook, scene: Scene, *, is_live: bool) -> Revision:
    """The archive's note names our earlier results, as long as no other program has saved it.

    Once one has, the user may have added to those sheets, or refer to them, and so they stay.
    """
    drawn, worksheet, _ = book.map_sheet
    results = _read_note(book.note)
    earlier = results.pop(worksheet.name, []) if scene.has_search else []
    removed = [
        each.name for each in book.worksheets if each.name in earlier and is_added_by_us(each)
    ]
    taken = set(book.sheet_names) - set(removed)
    added = _result_tables(scene, taken, typed_walls(worksheet.name, drawn) if is_live else None)
    if added:
        results[worksheet.name] = [table.name for table in added]
    note = json.dumps(results) if results else ""
    return Revision(added, removed, note=note, calculation="live" if is_live else None)


def _read_note(note: str) -> dict[str, list[str]]:
    """The names of our sheets of results, by the sheet of their map."""
    if not note:
        return {}
    import msgspec  # only a workbook that we have saved before pays for the import

    try:
        return msgspec.json.decode(note, type=dict[str, list[str]])
    except msgspec.DecodeError:  # then those sheets stay, as after another program's save
        return {}


def _new_tables(scene: Scene, *, is_live: bool) -> list[Table]:
    """All the sheets of a new workbook: the map, any results, and the settings."""
    board, window = scene.board, place_of(scene.board)
    check_fits_on_sheet(window, board)
    followed = TypedWalls(MAP_SHEET, window, describe(board) == WALL_WORD) if is_live else None
    settings = settings_table(SETTINGS_SHEET, setting_rows(board, window))
    return [map_table(board), *_result_tables(scene, (), followed), settings]


def _result_tables(scene: Scene, taken: Iterable[str], followed: TypedWalls | None) -> list[Table]:
    """`taken` are the names of the other sheets. `followed` asks for a live sheet."""
    suffix, tables = _free_suffix((heat_name(scene), STEPS, LIVE, QUEUE), taken), []
    if scene.has_search:
        check_fits_on_sheet(place_of(scene.board), scene.board)
        tables.append(heat_table(scene, heat_name(scene) + suffix))
    if scene.routes or scene.wave is not None:
        tables.append(steps_table(scene, STEPS + suffix))
    if followed is not None:
        tables += live_tables(scene, LIVE + suffix, QUEUE + suffix, followed)
    return tables


def _free_suffix(names: tuple[str, ...], taken: Iterable[str]) -> str:
    """The first of "", " 2", " 3" and so on that makes all the names new."""
    in_use = {name.casefold() for name in taken}
    suffixes = ("" if number == 1 else f" {number}" for number in count(1))
    return next(end for end in suffixes if all((n + end).casefold() not in in_use for n in names))
