"""What a save may do to the file that its board was read from."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tilewright import files
from tilewright.api.formats import Format
from tilewright.board import Attachment, Board
from tilewright.errors import InputError
from tilewright.io.attachments import options_of
from tilewright.io.format import WriteOptions
from tilewright.io.losses import lost_extras
from tilewright.log import collected_notes
from tilewright.scene import Scene
from tilewright.scene.players import ALL_SECRETS


def is_source(board: Board, path: Path) -> bool:
    """Whether it is the board's own file, or the document that it came from by way of a .twmap."""
    documents = (_is_document(board, each, path) for each in board.attachments.values())
    return _was_read_from(board, path) or any(documents)


def _was_read_from(board: Board, path: Path) -> bool:
    read_from = board.source and board.source.whole_path
    return read_from is not None and files.is_same_file(read_from, path)


def _is_document(board: Board, attachment: Attachment, path: Path) -> bool:
    read_from = board.source and board.source.whole_path
    if read_from is not None and files.is_same_file(read_from.parent / attachment.name, path):
        return True
    return attachment.name == path.name and files.holds(path, attachment.content)


def lost_documents(board: Board, chosen: Format) -> list[str]:
    others = (each for each in board.attachments.values() if not chosen.keeps_document(each))
    return [words for each in others for words in lost_extras(each)]


def check_nothing_is_lost(scene: Scene, chosen: Format, options: WriteOptions) -> Scene:
    """Refuse to save a scene over its own file if that would destroy anything.

    Returns the scene, with the units' moves that the file had if those still hold.
    """
    board, lost = scene.board, lost_documents(scene.board, chosen)
    source = board.source if _was_read_from(board, options.path) else None
    if options.for_players:
        lost = [ALL_SECRETS]
    elif source and source.unread:
        lost = [source.unread]
    elif attachment := board.attachments.get(chosen.keeps):
        _refresh(board, attachment, chosen, options.path)
    elif source is None:
        pass
    elif source.format != chosen.name:
        lost = [f"it as {source.format}, since this extension is written as {chosen.name}"]
    elif source.moves is not None and scene.moves is None:
        if board.unchanged_source:
            return replace(scene, moves=source.moves)
        lost = ["the units' moves, which were made for the map as it was"]
    if lost:
        raise InputError(
            f"The map was read from this file, and saving over it would destroy {'; '.join(lost)}. "
            "Choose another name."
        )
    return scene


def _refresh(board: Board, attachment: Attachment, chosen: Format, path: Path) -> None:
    """Writing back starts from the attachment, so it must have what the file has gained since."""
    if files.holds(path, attachment.content) or _digest(path) in attachment.saved_digests:
        return
    options = replace(options_of(attachment), folder=path.absolute().parent, name=attachment.name)
    with suppress(InputError), collected_notes():
        current = chosen.read_content(path.read_bytes(), options).board
        is_same_map = (
            current == board or current == chosen.read_content(attachment.content, options).board
        )
        if is_same_map and chosen.keeps in current.attachments:
            board.attachments |= current.attachments
            return
    raise InputError(
        "The map in this file has been changed since it was read, and saving over it would undo "
        "that. Load it again and repeat the edits, or choose another name."
    )


def note_saved(board: Board, path: Path) -> None:
    """So that the board may replace what it wrote itself."""
    for attachment in board.attachments.values():
        if _is_document(board, attachment, path):
            attachment.saved_digests.add(_digest(path))


def _digest(path: Path) -> bytes:
    with files.writing(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
