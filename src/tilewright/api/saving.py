"""Writes scenes through the registry: every file or none, and never destroying a map's own file."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from tilewright import files
from tilewright.api.formats import (
    FORMATS,
    Format,
    extension_of,
    load,
    resolve,
    text_file_of,
    with_tileset_read,
    writer_of,
)
from tilewright.board import Attachment, Board, Source
from tilewright.errors import InputError, Message, Option, join_clauses, require_choice
from tilewright.io.attachments import options_of, with_facts
from tilewright.io.dependencies import is_within_reach
from tilewright.io.format import Companions, ReadOptions, WriteOptions, lost_extras
from tilewright.log import collected_notes, log
from tilewright.options import defaults_of
from tilewright.scene import Scene
from tilewright.scene.players import ALL_SECRETS

# The options of formats and styles, by name. Each output takes those that are its own.
Keywords = Mapping[str, Any]

LEVEL_MARK = "{level}"
# The attachments that may be named .json, and the extensions of their writers.
JSON_DOCUMENTS = {"tiled": ".tmj", "uvtt": ".uvtt", "ldtk": ".ldtk"}


def check_outputs(
    locations: Sequence[files.FilePath], keywords: Keywords, text_file: Path | None = None
) -> list[Path]:
    """Refuse outputs that cannot be written, before any work is spent on them."""
    paths = list(dict.fromkeys(map(files.as_path, locations)))
    writers = []
    for path in paths:
        files.check_not_input(path)
        with files.writing(path), files.naming(path):
            if path.exists() and not path.is_file():
                raise InputError("This is not a file that can be replaced. Choose another name.")
            writers.append(writer_of(path, text_file))
            may_make = writers[-1].makes_folder and not path.parent.exists()
            if not (path.parent.parent if may_make else path.parent).is_dir():
                raise InputError(
                    f"There is no folder {path.parent}. Create it, or write elsewhere."
                )
    _check_keywords(keywords, writers)
    return paths


def _check_keywords(keywords: Keywords, writers: Sequence[Format]) -> None:
    """Refuse a bad value, and a format's own option where that format is not written.

    A picture's options are allowed with any format, as one call may write several.
    """
    unused = dict(keywords)
    for each in writers:
        each.options_class.from_keywords(keywords)
        for name in defaults_of(each.options_class):
            unused.pop(name, None)
    if not unused:
        return
    from tilewright.drawing import options as picture  # not needed to save a map as it is

    picture.PictureOptions.from_keywords(keywords)
    owners = {name: each for each in reversed(FORMATS) for name in defaults_of(each.options_class)}
    for name in unused.keys() - picture.keyword_names():
        require_choice("option", name, sorted(owners.keys() | picture.keyword_names()))
        if unused[name] != defaults_of(owners[name].options_class)[name]:
            takers = (each for each in FORMATS if name in defaults_of(each.options_class))
            kinds = " or ".join(each.extensions[0] for each in takers)
            raise InputError(Option(name), f" is for {kinds} files: write one, or leave it out.")


def save(scene: Scene, locations: Sequence[files.FilePath], keywords: Keywords) -> None:
    """Write every file, or leave all of them as they were."""
    paths = check_outputs(locations, keywords, text_file_of(scene.board))
    _write_all({path: [scene] for path in paths}, keywords)


def save_levels(scenes: Sequence[Scene], paths: Sequence[Path], keywords: Keywords) -> list[Path]:
    """Some formats hold all the levels, unless the name has `{level}`. Others are numbered."""
    contents: dict[Path, list[Scene]] = {}
    for path in paths:
        chosen, end = writer_of(path), len(path.name) - len(extension_of(path))
        # A picture for a tabletop's grid is of one level.
        is_for_tabletop = chosen.is_picture and keywords.get("vtt")
        if chosen.write_levels and not is_for_tabletop and LEVEL_MARK not in path.name:
            contents[path] = list(scenes)
            continue
        numbered = f"{path.name[:end]}-{LEVEL_MARK}{path.name[end:]}"
        pattern = path.name if LEVEL_MARK in path.name else numbered
        for number, scene in enumerate(scenes, start=1):
            contents[path.with_name(pattern.replace(LEVEL_MARK, str(number)))] = [scene]
    check_outputs(list(contents), keywords)
    _write_all(contents, keywords)
    return list(contents)


def _write_all(contents: dict[Path, list[Scene]], keywords: Keywords) -> None:
    losses, companions, keywords = {}, Companions(contents), with_tileset_read(keywords)
    with files.folders_for(contents), files.drafts_for(list(contents)) as drafts:
        for (path, scenes), draft in zip(contents.items(), drafts, strict=True):
            with files.writing(path), files.naming(path), files.synced(draft) as file:
                losses[path] = _write(file, path, scenes, keywords, companions)
        for path in contents:  # before anything is put beside them
            files.check_not_input(path)
        files.write_all(companions.new)
    for path, lost in losses.items():
        _note_saved(contents[path][0].board, path)
        if lost:
            log.warning(Message(f"{path} leaves out ", join_clauses(lost), "."))


def _write(
    file: IO[bytes], path: Path, scenes: list[Scene], keywords: Keywords, companions: Companions
) -> list[str]:
    """Returns what the file leaves out."""
    scene = scenes[0]
    replaces_source = _is_source(scene.board, path)
    chosen = _writer_for(scene, path, replaces_source)
    options = chosen.options_class.from_keywords(keywords)
    options = replace(options, path=path, replaces_source=replaces_source, companions=companions)
    if len(scenes) > 1 and chosen.write_levels:
        shown = [_scene_to_write(each, chosen, options) for each in scenes]
        return list(resolve(chosen.write_levels)(file, shown, options))
    if replaces_source:
        scene = _check_nothing_is_lost(scene, chosen, options)
    scene = _scene_to_write(scene, chosen, options)
    assert chosen.write is not None
    lost = list(resolve(chosen.write)(file, scene, options))
    if scene.moves and not (chosen.keeps_moves or chosen.is_picture):
        lost.append("the units' moves")
    if scene.tints and chosen.stores_maps and not chosen.is_picture:
        lost.append("the tint")
    if scene.searches and chosen.stores_maps:
        lost.append("the visited cells")
    return lost + (_lost_documents(scene.board, chosen) if chosen.stores_maps else [])


def _scene_to_write(given: Scene, chosen: Format, options: WriteOptions) -> Scene:
    """With only what its readers may know."""
    scene = options.scene_to_show(given)
    if scene.fog is not None and not chosen.shows_fog:
        able = ", ".join(each.extensions[0] for each in FORMATS if each.shows_fog)
        raise InputError(
            f"This format would hold what the fog hides. Use one of {able}, or leave out the "
            f"{'fog' if given.fog else 'sight, which is a fog to players'}."
        )
    scene = scene.under_fog()
    if scene.is_for_players and not chosen.shows_fog:  # the art that a picture may be drawn with
        scene.board.attachments = {}
    if scene.is_for_players and not chosen.is_picture:
        scene.board.recipe = None
    return scene


def _writer_for(scene: Scene, path: Path, replaces_source: bool) -> Format:
    board = scene.board
    is_back = replaces_source or (bool(scene.routes) and "tiled" in board.attachments)
    return _document_writer(board, path, is_back=is_back) or writer_of(path, text_file_of(board))


def _document_writer(board: Board, path: Path, *, is_back: bool) -> Format | None:
    """A document that was named .json keeps that name's meaning when it is written back."""
    for each in board.attachments.values() if is_back and extension_of(path) == ".json" else ():
        if each.name.lower().endswith(".json") and each.format in JSON_DOCUMENTS:
            return writer_of(path.with_suffix(JSON_DOCUMENTS[each.format]))
    return None


# Saving over the file that a board was read from


def adopt(board: Board, path: Path) -> None:
    """Make a file the board's own, so that saving writes back into it.

    The caller knows that the file is just as this board, or an earlier state of it, was read or
    written. A board from a .twmap does not remember that itself.
    """
    has_text = "text" in board.attachments
    chosen = _document_writer(board, path, is_back=True) or writer_of(
        path, path if has_text else None
    )
    if chosen.keeps_all or not chosen.stores_maps:
        return
    attachment = board.attachments.get(chosen.attachment_format)
    if not _was_read_from(board, path):
        is_table = bool(board.source and board.source.is_table)
        source = Source(path, path.absolute(), chosen.name, is_table)
        # Only the file can tell what else it holds, or where it keeps its tilesets.
        if attachment is None or not _has_dependencies_beside(attachment, path):
            with suppress(InputError), collected_notes():
                saved = load(path, options_of(attachment) if attachment else ReadOptions())
                assert saved.source is not None
                source = saved.source._replace(format=chosen.name, state=())
                if attachment and saved.grid == board.grid:
                    _replace_document(board, attachment, saved)
        board.source = source
    if attachment := board.attachments.get(chosen.attachment_format):
        attachment.saved_digests.add(_digest(path))


def _has_dependencies_beside(attachment: Attachment, path: Path) -> bool:
    for name in attachment.files.keys() - {attachment.name}:
        place = files.referred(path.parent, name)
        if not (is_within_reach(place) and files.holds(place, attachment.files[name])):
            return False
    return True


def _replace_document(board: Board, old: Attachment, saved: Board) -> None:
    """Facts that the board has added since it was read still hold."""
    if new := saved.attachments.get(old.format):
        board.attachments[old.format] = with_facts(new, **{**old.facts, **new.facts})


def _is_source(board: Board, path: Path) -> bool:
    """Whether it is the board's own file, or the document that it came from by way of a .twmap."""
    documents = (_is_document(board, each, path) for each in board.attachments.values())
    return _was_read_from(board, path) or any(documents)


def _was_read_from(board: Board, path: Path) -> bool:
    read_from = board.source and board.source.absolute_path
    return read_from is not None and files.is_same_file(read_from, path)


def _is_document(board: Board, attachment: Attachment, path: Path) -> bool:
    read_from = board.source and board.source.absolute_path
    if read_from is not None and files.is_same_file(read_from.parent / attachment.name, path):
        return True
    return attachment.name == path.name and files.holds(path, attachment.content)


def _lost_documents(board: Board, chosen: Format) -> list[str]:
    others = (each for each in board.attachments.values() if not chosen.keeps_document(each))
    return lost_extras(*others)


def _check_nothing_is_lost(scene: Scene, chosen: Format, options: WriteOptions) -> Scene:
    """Refuse to save a scene over its own file if that would destroy anything.

    Returns the scene, with the units' moves that the file had if those still hold.
    """
    board, lost = scene.board, _lost_documents(scene.board, chosen)
    source = board.source if _was_read_from(board, options.path) else None
    if options.for_players:
        lost = [ALL_SECRETS]
    elif source and source.unread:
        lost = [source.unread]
    elif attachment := board.attachments.get(chosen.attachment_format):
        _refresh_attachment(board, attachment, chosen, options.path)
    elif source is None:
        pass
    elif source.format != chosen.name:
        lost = [f"it as {source.format}, since this extension is written as {chosen.name}"]
    elif source.moves is not None and scene.moves is None:
        if board._unchanged_source:
            return replace(scene, moves=source.moves)
        lost = ["the units' moves, which were made for the map as it was"]
    if lost:
        raise InputError(
            "The map was read from this file, and saving over it would destroy ",
            join_clauses(lost),
            ". Choose another name.",
        )
    return scene


def _refresh_attachment(board: Board, attachment: Attachment, chosen: Format, path: Path) -> None:
    """Writing back starts from the attachment, so it must have what the file has gained since."""
    if files.holds(path, attachment.content) or _digest(path) in attachment.saved_digests:
        return
    options = replace(options_of(attachment), folder=path.absolute().parent, name=attachment.name)
    with suppress(InputError), collected_notes():
        current = chosen.read_content(path.read_bytes(), options).board
        is_same_map = (
            current == board or current == chosen.read_content(attachment.content, options).board
        )
        if is_same_map and chosen.attachment_format in current.attachments:
            _replace_document(board, attachment, current)
            return
    raise InputError(
        "The map in this file has been changed since it was read, and saving over it would undo "
        "that. Load it again and repeat the edits, or choose another name."
    )


def _note_saved(board: Board, path: Path) -> None:
    """So that the board may replace what it wrote itself."""
    for attachment in board.attachments.values():
        if _was_read_from(board, path) or _is_document(board, attachment, path):
            attachment.saved_digests.add(_digest(path))


def _digest(path: Path) -> bytes:
    with files.writing(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
