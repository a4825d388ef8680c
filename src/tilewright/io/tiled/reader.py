"""Reads a Tiled map as a board, which keeps the map and its files as an attachment."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from tilewright import files
from tilewright.board import Attachment, Board
from tilewright.board.markers import GOAL_MARKERS, START_MARKERS
from tilewright.board.queries import has_tag
from tilewright.board.terrain import THIN_WALL
from tilewright.errors import InputError, Message, Option, count_of, listing, quote
from tilewright.grid import Flags, Window
from tilewright.io.attachments import attach, options_of, read_again, with_facts
from tilewright.io.dependencies import Dependencies
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.parsing import refusing_deep_nesting
from tilewright.io.renaming import apply_legend
from tilewright.io.tiled import cropping, edit_layer, objects, roundtrip
from tilewright.io.tiled.art import Pictures, describe_art
from tilewright.io.tiled.document import Layer, TiledMap, TileLayer, parse
from tilewright.io.tiled.gids import Gids
from tilewright.io.tiled.inference import infer_terrain
from tilewright.io.tiled.layers import is_flipped, layers_by_attribute, read_gids, set_layer
from tilewright.io.tiled.meaning import TileMeanings
from tilewright.log import collected_notes, log
from tilewright.scene.source_art import (
    ArtSource,
    SourceArt,
    TileImages,
    differing_in,
    has_same_terrain,
)

FORMAT = "tiled"


class TiledAttachment(Attachment, ArtSource):
    # The board whose tiles are drawn for one that lacks the layers, as the players' version does.
    _tiles_from: Board | None = None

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

    @property
    def is_resized(self) -> bool:
        return bool(self.facts.get("is_resized"))

    @cached_property
    def meanings(self) -> TileMeanings:
        return TileMeanings(self.open(), options_of(self))

    @cached_property
    def pictures(self) -> Pictures:
        return Pictures(Dependencies(self.files))

    @property
    def missing_pictures(self) -> list[str]:
        return [name for name in self.meanings.document.picture_names() if name not in self.files]

    @cached_property
    def can_be_drawn(self) -> bool:
        """Whether all that the file shows has a picture."""
        document = self.meanings.document
        try:
            art = describe_art(document, lambda layer, _: layer.gids, self.pictures)
            for layer in (each for each in art.layers if isinstance(each, TileImages)):
                for gid in np.unique(layer.ids_in(document.grid.window)).tolist():
                    layer.image_of(gid)
        except InputError:
            return False
        return True

    def has_layers_on(self, board: Board) -> bool:
        """Whether the board holds its tile layers."""
        if self.is_ours or board.grid != self.meanings.document.grid:
            return False
        return self.meanings.layers.keys() <= set(board.attribute_names)

    @property
    def may_terrain_lag(self) -> bool:
        """A program may change tiles alone, and leave it to saving to find what they mean."""
        return not self.facts.get("is_terrain_up_to_date")

    def with_terrain_up_to_date(self) -> Self:
        return with_facts(self, is_terrain_up_to_date=True) if self.may_terrain_lag else self

    def with_tiles_of(self, board: Board) -> Self:
        other = with_facts(self)
        vars(other)["_tiles_from"] = board
        return other

    def art(self, board: Board) -> SourceArt:
        """The layer of edits is left out of someone else's map, as the board's are drawn."""
        meanings, board = self.meanings, self._tiles_from or board
        attributes = {layer: name for name, layer in meanings.layers.items()}

        def gids_in(layer: TileLayer, window: Window) -> Gids:
            if self.is_ours:
                return layer.gids[window.slices]
            return meanings.gids_on(board, attributes[layer], window)

        document = self.open() if self.is_ours else meanings.document
        has_actors = not self.facts.get("is_public")
        return describe_art(document, gids_in, self.pictures, has_actors=has_actors)

    def painted_over(self, board: Board, window: Window) -> Flags:
        if self.is_ours:
            return differing_in(self.original_board, window, board, window)
        may_lag = self.may_terrain_lag and self._tiles_from is None
        return self.meanings.painted_over(board, window, self._tiles_from or board, may_lag=may_lag)

    def without_secrets(self) -> Self | None:
        """A marker's object can be left out, and a tile that a legend made a marker cannot."""
        known = {*objects.find_markers(self.open())[0], *START_MARKERS, *GOAL_MARKERS}
        if self.is_ours or not known.issuperset(self.original_board.markers):
            return None
        return with_facts(self, is_public=True)

    def depicts(self, board: Board) -> bool:
        """Our own styles draw more than our tiles do, so only the user's tiles are preferred."""
        if self.is_ours:
            return bool(self.facts.get("has_user_tiles")) and board == self.original_board
        if not self.facts.get("is_public"):
            return board.grid == self.meanings.document.grid
        if self._tiles_from is None:
            return has_same_terrain(board, self.original_board)
        return not self.painted_over(board, board.grid.window).any()

    def cropped(self, window: Window) -> Self | None:
        """A map of ours with nothing of the user's in it is better drawn anew."""
        if self.is_ours and not (self.extras or self.facts.get("has_user_tiles")):
            return None
        is_utf_16 = b"\0" in self.content[: files.BYTES_SNIFFED]
        if is_utf_16 or not cropping.can_crop(document := self.open()):
            return None
        contents = {**self.files, self.name: cropping.crop(self.content, document, window)}
        # The board may still be saved over the file that it came from.
        digests = {*self.saved_digests, hashlib.sha256(self.content).digest()}
        return replace(
            self, files=contents, facts={**self.facts, "is_resized": True}, saved_digests=digests
        )

    def upgrade(self, board: Board) -> None:
        """Earlier versions left the flags of flipped tiles in the file."""
        if self.is_ours or self.facts.get("has_flips"):
            return
        with suppress(InputError):  # a damaged map is reported when it is used
            for name, layer in self.meanings.layers.items() if self.has_layers_on(board) else ():
                if is_flipped(layer.gids).any():
                    ids = read_gids(board, name)
                    set_layer(board, name, np.where(ids == layer.tile_ids, layer.gids, ids))
            board.attachments[FORMAT] = with_facts(self, has_flips=True)


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("A Tiled map has its own size and layout")
    document = TiledMap(parse(content), Dependencies({}, options.folder, is_flat=options.is_flat))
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
    if not document.is_ours:
        facts["has_flips"] = True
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
        set_layer(board, attribute, layer.gids)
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


def _has_ignored_offset(layer: Layer, document: TiledMap) -> bool:
    geometry, (x, y) = document.projection.geometry, layer.offset
    is_far = 2 * abs(x) > geometry.width or 2 * abs(y) > geometry.height
    return is_far and not document.projection.is_orthogonal


def _read_pictures(document: TiledMap) -> None:
    total = sum(map(len, document.dependencies.contents.values()))
    for name in document.picture_names():
        total += document.dependencies.keep_picture(name)
        if total > files.LARGEST_FILE:
            raise InputError(
                f"The map's tilesets and pictures have over {files.LARGEST_FILE:,} bytes in all, "
                "which is the limit. Remove those that it does not use."
            )
