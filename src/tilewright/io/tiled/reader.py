"""Reads a Tiled map as a board, which keeps the map and its files as an attachment."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any, Self

from tilewright import files
from tilewright.board import Attachment, Board
from tilewright.board.markers import GOAL_MARKERS, LAYER_PREFIX, START_MARKERS
from tilewright.board.queries import has_tag
from tilewright.board.terrain import THIN_WALL
from tilewright.errors import InputError, Message, Option, count_of, listing, quote
from tilewright.files.images import is_image
from tilewright.io.attachments import attach, options_of, read_again
from tilewright.io.dependencies import Dependencies
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.parsing import refusing_deep_nesting
from tilewright.io.renaming import apply_legend
from tilewright.io.tiled import edit_layer, objects, roundtrip
from tilewright.io.tiled.art import describe_art
from tilewright.io.tiled.document import Layer, TiledMap, TileLayer, parse
from tilewright.io.tiled.inference import infer_terrain
from tilewright.log import collected_notes, log
from tilewright.scene.source_art import ArtSource, SourceArt, has_same_terrain

FORMAT = "tiled"


class TiledAttachment(Attachment, ArtSource):
    def open(self) -> TiledMap:
        return TiledMap(parse(self.content), Dependencies(self.files))

    def read_board(self, document: TiledMap) -> Board:
        """Read a version of the map as the original was read, without repeating its warnings."""
        with collected_notes():
            return _read_map(document, options_of(self)).board

    @property
    def original_board(self) -> Board:
        return read_again(self, lambda content, options: self.read_board(self.open()))

    @property
    def is_ours(self) -> bool:
        return bool(self.facts.get("is_own"))

    @property
    def has_art(self) -> bool:
        return bool(self.facts.get("has_art"))

    def art(self) -> SourceArt:
        return describe_art(self.open(), has_actors=not self.facts.get("hides_actors"))

    def without_secrets(self) -> Self | None:
        """A marker's object can be left out, and a tile that a legend made a marker cannot."""
        known = {*objects.find_markers(self.open())[0], *START_MARKERS, *GOAL_MARKERS}
        if self.is_ours or not known.issuperset(self.original_board.markers):
            return None
        return replace(self, facts={**self.facts, "hides_actors": True})

    def depicts(self, board: Board) -> bool:
        """Our own styles draw more than our tiles do, so only the user's tiles are preferred."""
        if self.is_ours:
            return bool(self.facts.get("has_user_tiles")) and board == self.original_board
        return has_same_terrain(board, self.original_board)


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("A Tiled map has its own size and layout")
    document = TiledMap(parse(content), Dependencies({}, options.folder))
    renamed = roundtrip.names_on_board(document, options.legend) if document.is_ours else {}
    options = options.without(renamed)
    reading, extras = _read_map(document, options), "the tiles and layers"
    board = reading.board
    if document.is_ours:
        extras = "what was added in Tiled" if roundtrip.has_additions(document) else ""
    elif not (has_tag(board, "wall").any() or board.masks(THIN_WALL.name).any()):
        advice = Message("Add ", Option("wall"), " with a layer, a class or a tile's id.")
        log.warning(Message(f"{options.name}: found no walls, as nothing marks any. ", advice))
    _read_pictures(document)
    facts: dict[str, Any] = {} if document.user_tileset is None else {"has_user_tiles": True}
    attach(
        board,
        FORMAT,
        content,
        options,
        extras,
        dependencies=document.dependencies.contents,
        is_own=document.is_ours,
        has_art=not document.projection.is_isometric,
        **facts,
    )
    return apply_legend(reading.with_terrains(options.terrains), renamed)


@refusing_deep_nesting()
def _read_map(document: TiledMap, options: ReadOptions) -> Reading:
    read_layers = roundtrip.read_map if document.is_ours else _read_foreign_map
    reading = read_layers(edit_layer.without_edits(document), options)
    objects.mark_secrets(reading.board, document)
    edit_layer.apply_edits(reading.board, document)
    return reading


def _read_foreign_map(document: TiledMap, options: ReadOptions) -> Reading:
    origin = document.window.top, document.window.left
    board = Board(document.grid, terrains=options.terrains, origin=origin)
    layers = layers_by_attribute(document)
    for attribute, layer in layers.items():
        with board.edit() as edit:
            edit.set_attributes(attribute, layer.tile_ids)
    terrain = infer_terrain(board, document, options)
    markers, remarks = objects.find_markers(document)
    with board.edit() as edit:
        for name, cells in markers.items():
            edit.mark(name, cells)
    if markers:
        remarks.insert(0, f"markers {listing(markers)}")
    names = [quote(each.name) for each in layers.values() if _has_ignored_offset(each, document)]
    if names:
        remarks.append(f"the offset of {listing(names)} moves no cell")
    opening = f"read {count_of(len(layers), 'tile layer')} with "
    return Reading(board, Message(opening, terrain, *(f"; {remark}" for remark in remarks)))


def layers_by_attribute(document: TiledMap) -> dict[str, TileLayer]:
    """By the attributes that hold their tiles. A second Ground is "layer:Ground (2)"."""
    layers: dict[str, TileLayer] = {}
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for layer in document.tile_layers:
        attribute = LAYER_PREFIX + layer.name
        while attribute in layers:
            attribute = f"{LAYER_PREFIX}{layer.name} ({next(numbers[layer.name])})"
        layers[attribute] = layer
    return layers


def _has_ignored_offset(layer: Layer, document: TiledMap) -> bool:
    geometry, (x, y) = document.projection.geometry, layer.offset
    is_far = 2 * abs(x) > geometry.width or 2 * abs(y) > geometry.height
    return is_far and not document.projection.is_orthogonal


def _read_pictures(document: TiledMap) -> None:
    """Routes need none of them, so a missing one matters only when the map is drawn."""
    contents = document.dependencies.contents
    total = sum(map(len, contents.values()))
    for name in [name for name in document.picture_names() if name not in contents]:
        with suppress(InputError):
            content = document.dependencies.read(name)
            total += len(content)
            # A map from a stranger may name any file, which must not travel on in a saved board.
            if not is_image(content):
                del contents[name]
        if total > files.LARGEST_FILE:
            raise InputError(
                f"The map's tilesets and pictures have over {files.LARGEST_FILE:,} bytes in all, "
                "which is the limit. Remove those that it does not use."
            )
