"""The user's tileset as a board keeps it: as an attachment of its own, or within a Tiled map."""

from dataclasses import replace
from pathlib import Path
from typing import Self
from weakref import WeakKeyDictionary

from tilewright import files
from tilewright.board import Attachment, Board
from tilewright.errors import InputError
from tilewright.grid import Window
from tilewright.io.dependencies import Dependencies, resolve
from tilewright.io.tiled import reader
from tilewright.io.tiled.art import Pictures
from tilewright.io.tiled.document import TiledMap, parse
from tilewright.io.tiled.tileset_rules import stored_rules
from tilewright.io.tilesets import TilesetFile, read_tileset_among
from tilewright.log import collected_notes

FORMAT = "tileset"

_tilesets = WeakKeyDictionary[Attachment, TilesetFile]()


class TilesetAttachment(Attachment):
    def cropped(self, window: Window) -> Self:
        return self


def attach(board: Board, path: Path, *, is_flat: bool = False) -> None:
    """See `Dependencies` for `is_flat`."""
    dependencies = Dependencies({}, path.absolute().parent, "tileset", is_flat=is_flat)
    tileset = read_tileset_among(dependencies, path)
    # A Tiled map embeds all of a collection's pictures, and not only those that the rules name.
    for tile in tileset.parsed.tiles.values():
        if tile.image:
            dependencies.keep_picture(resolve(tileset.parsed.folder, tile.image))
    attachment = TilesetAttachment(FORMAT, path.name, dict(dependencies.contents))
    board.attachments[FORMAT] = attachment
    if is_flat:  # no map can refer to its pictures where they lie
        tileset = replace(tileset, dependencies=Dependencies(attachment.files, owner="tileset"))
    _tilesets[attachment] = tileset


def find(board: Board) -> TilesetFile | None:
    source = board.attachments.get(FORMAT) or board.attachments.get(reader.FORMAT)
    if source is None or not (source.format == FORMAT or source.facts.get("has_user_tiles")):
        return None
    if source not in _tilesets:
        dependencies, path = Dependencies(source.files, owner="tileset"), Path(source.name)
        try:
            with collected_notes():  # which the user saw the first time
                read = read_tileset_among if source.format == FORMAT else _embedded_tileset
                _tilesets[source] = read(dependencies, path)
        except InputError:
            if source.format == FORMAT:
                raise
            return None  # a map opens without its pictures
    return _tilesets[source]


def _embedded_tileset(dependencies: Dependencies, path: Path) -> TilesetFile:
    with files.naming(path):
        stated = parse(dependencies.read(path.name))
        document = TiledMap(stated, dependencies)
        if (tileset := document.user_tileset) is None:
            raise InputError("This map was not drawn with a tileset of yours. Choose one.")
        first_gid = document.first_gids[document.tilesets.index(tileset)]
        listed = [each.firstgid for each in document.data.tilesets]
        described = stated["tilesets"][listed.index(first_gid)]
        if "source" in described:  # it was exported in Tiled
            described = parse(dependencies.read(resolve("", described["source"])))
        rules, pictures = stored_rules(tileset), Pictures(dependencies)
        used = {tile for rule in rules.by_key.values() for tile in rule.tiles}
        images = {tile: pictures.tile_image(tileset, tile) for tile in sorted(used)}
        if tileset.data.image:
            rows, columns = pictures.sheet_shape(tileset)
            described = described | {"tilecount": rows * columns}
    geometry, offset = document.projection.geometry, tileset.data.tileoffset
    return TilesetFile(
        path=Path(tileset.data.name),
        rules=rules,
        images=images,
        cell=(geometry.width, geometry.height),
        offset=(round(offset.x), round(offset.y)),
        pitch=geometry.pitch if document.grid.is_hex else None,
        document=described,
        parsed=tileset,
        dependencies=dependencies,
        is_bare_sheet=False,
    )
