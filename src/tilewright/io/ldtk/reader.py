"""Reads one level of an LDtk project as a board, which keeps the project as an attachment."""

from dataclasses import replace

from tilewright import files
from tilewright.board import Attachment, Board
from tilewright.errors import InputError, Message, Option, count_of, listing, quote
from tilewright.files.images import is_image
from tilewright.io.attachments import attach, options_of
from tilewright.io.dependencies import Dependencies, resolve
from tilewright.io.drawn.symbols import FLOOR
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.ldtk.level import Level
from tilewright.io.ldtk.project import PICTURE_KEYS, Project, is_ours, tables_in
from tilewright.io.parsing import parse_json
from tilewright.log import log

FORMAT = "ldtk"


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("A level of LDtk has its own size and layout")
    dependencies = Dependencies({}, options.folder, "project", is_flat=options.is_flat)
    project = Project(parse_json(content), dependencies)
    heading = project.heading(options.sheet)
    level, name = Level(project, project.level(heading), options), heading["identifier"]
    level.refuse_unused(dict(options.legend))
    board, found = board_of(level)
    _warn_of_guesses(level, board, options.name)
    count, summary = len(project.headings), Message(f"read the level {quote(name)} with {found}")
    if board.markers:
        summary = Message(summary, f"; markers {listing(board.markers)}")
    if outside := sum(each.cell not in level.grid for each in level.entities()):
        summary = Message(summary, f"; left out {outside:,} of its entities, which lie outside it")
    if count > 1 and options.sheet is None:
        others = listing(each["identifier"] for each in project.headings[1:])
        summary = Message(summary, "; ", Option("sheet"), f" chooses among the others, {others}")
    if project.heading(name) is heading:  # it is found again if levels are added before it
        options = replace(options, sheet=name)
    extras = "the tiles and fields" + (
        f" and {count_of(count - 1, 'other level')}" if count > 1 else ""
    )
    attach(board, FORMAT, content, options, extras, dependencies=_files_of(project))
    return Reading(board, summary)


def board_of(level: Level) -> tuple[Board, str]:
    """Also says where its terrain came from."""
    board, found = level.plain_board()
    return (level.stored.merged_with(board) if level.stored else board), found


def open_level(attachment: Attachment) -> Level:
    """As it was read. Each call gives JSON of its own, which may be changed."""
    project = Project(parse_json(attachment.content), Dependencies(attachment.files))
    options = options_of(attachment)
    return Level(project, project.level(project.heading(options.sheet)), options)


def _warn_of_guesses(level: Level, board: Board, file_name: str) -> None:
    guesses = level.guesses()
    floors = [each.names[0] for each in guesses if each.meaning == FLOOR]
    others = [each.names[0] for each in guesses if each.meaning != FLOOR]
    if others:
        doubt = f"{file_name}: took {listing(map(quote, others))} to block or as terrain, but the "
        advice = Message("Add ", Option("legend", f"{others[0]}=floor"), " for each that does not.")
        log.warning(Message(doubt, "name does not tell. ", advice))
    if floors:
        doubt = f"{file_name}: took {listing(map(quote, floors))} as floor, but the name does not "
        advice = Message("Add ", Option("wall", floors[0]), " for each that blocks.")
        log.warning(Message(doubt, "tell. ", advice))
    elif not (board.layers() or any(map(is_ours, level.project.json["defs"]["layers"]))):
        advice = Message("Add ", Option("wall"), " with a value of an IntGrid, or an entity.")
        log.warning(Message(f"{file_name}: found no walls, as nothing marks any. ", advice))


def _files_of(project: Project) -> dict[str, bytes]:
    """A project from a stranger may name any file, so only levels and pictures are kept."""
    dependencies, levels = project.dependencies, list(project.readable_levels())
    kept = {name: dependencies.contents[name] for name in project.external}
    tables = tables_in([project.json["defs"], levels])
    paths = {
        table.get(key) for table in tables for key in PICTURE_KEYS if type(table.get(key)) is str
    }
    total = sum(map(len, dependencies.contents.values()))
    for name in sorted(resolve("", str(path)) for path in paths):
        total += dependencies.keep_picture(name)
        if is_image(content := dependencies.contents.get(name, b"")):
            kept[name] = content
        if total > files.LARGEST_FILE:
            raise InputError(
                f"The project's levels and pictures have over {files.LARGEST_FILE:,} bytes in all, "
                "which is the limit. Remove those that it does not use."
            )
    return kept
