"""A Tiled map as a board, which keeps the map and its tilesets as an attachment."""

from contextlib import suppress

from tilewright import files
from tilewright.errors import InputError
from tilewright.io.attachments import facts_of
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.images import is_image
from tilewright.io.tiled import own
from tilewright.io.tiled.attachment import FORMAT, TiledMap, read_document
from tilewright.io.tiled.dependencies import Dependencies
from tilewright.io.tiled.document import Document, as_tiled, parse
from tilewright.io.tiled.tileset import BOARD_PROPERTY


def read(content: bytes, options: ReadOptions) -> Reading:
    if options.range is not None or options.layout is not None:
        raise InputError("A Tiled map has its own size and layout: leave out --range and --layout.")
    with as_tiled():
        document = Document(parse(content), Dependencies({}, options.folder))
        is_own = BOARD_PROPERTY in document.properties
        reading = read_document(document, options)
        _keep_pictures(document)
    facts = {
        **facts_of(options),
        "is_own": is_own,
        "has_art": not document.lattice.is_isometric,
    }
    extras = own.additions_to(document) if is_own else "the tiles and layers"
    kept = document.dependencies.kept | {options.name: content}
    reading.board.attachments[FORMAT] = TiledMap(FORMAT, options.name, kept, facts, extras)
    return reading


def _keep_pictures(document: Document) -> None:
    """Routes need none of them, so a missing one matters only when the map is drawn."""
    kept = document.dependencies.kept
    room = files.LARGEST_FILE - sum(map(len, kept.values()))
    for name in [name for name in document.picture_names() if name not in kept]:
        with suppress(InputError):
            content = document.dependencies.read(name)
            room -= len(content)
            # A map from a stranger may name any file, which must not travel on in a saved board.
            if not is_image(content):
                del kept[name]
        if room < 0:
            raise InputError(
                f"The map's tilesets and pictures have over {files.LARGEST_FILE:,} bytes in all, "
                "which is the limit. Remove those that it does not use."
            )
