"""A Tiled map as a board."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.markers import LAYER_PREFIX
from tilewright.errors import InputError, count_of, quote
from tilewright.formats.drawn.legend import BLANK_NAME, Legend
from tilewright.formats.format import Reading, ReadOptions, deferred
from tilewright.formats.tiled import own, things
from tilewright.formats.tiled.document import Document, Layer, as_tiled, is_xml
from tilewright.formats.tiled.gids import ID_BITS
from tilewright.formats.tiled.ground import Ground
from tilewright.formats.tiled.meanings import Sign, Signs
from tilewright.formats.tiled.objects import is_on_the_ground, markers_of
from tilewright.formats.wording import listing

NAMES_OFFERED = 20


def read(content: bytes, options: ReadOptions) -> Reading:
    if options.range is not None or options.layout is not None:
        raise InputError("A Tiled map has its own size and layout: leave out --range and --layout.")
    with as_tiled():
        document = Document(content, options.folder)
        is_own = own.BOARD_PROPERTY in document.properties
        reading = own.read_own(document, options) if is_own else _read_foreign(document, options)
    art = None if document.lattice.is_isometric else partial(_art_of, content, options.folder)
    kind = ".tmx" if is_xml(content) else ".tmj"
    return reading.noting(content=content, kind=kind, art=art, prefers_art=bool(art) and not is_own)


def _art_of(*arguments: object) -> object:
    """A board is pickled with its source, and what `deferred` returns cannot be."""
    return deferred("tiled.art", "TiledArt")(*arguments)


def _read_foreign(document: Document, options: ReadOptions) -> Reading:
    board = Board(document.lattice.grid_over(document.window), origin=document.window[:2])
    legend = Legend(options.legend, board.grid.layout)
    signs, ground, is_bare = Signs(legend), Ground(board), np.ones(board.shape, bool)
    names = _distinct_names(layer for layer in document.layers if layer.gids is not None)
    unused_names = iter(names)
    for layer in document.layers:
        if layer.gids is None:
            _read_things(layer, document, signs, ground)
            continue
        ids = layer.gids & np.uint32(ID_BITS)
        _read_tiles(ids, layer, document, signs, ground)
        is_bare &= ids == 0
        with board.edit() as edit:
            edit.set_attributes(LAYER_PREFIX + next(unused_names), ids)
    _refuse_unused(options, signs)
    if bare_meaning := legend.get(""):
        ground.lay({1: [Sign(bare_meaning, "cells with no tile")]}, is_bare.view(np.uint8))
    ground.apply()
    markers, astray = markers_of(document, board)
    with board.edit() as edit:
        for name, cells in markers.items():
            edit.mark(name, cells)
    bare = 0 if bare_meaning or not names else int(np.count_nonzero(is_bare))
    shifted = [quote(layer.name) for layer in document.layers if _is_shifted(layer, document)]
    parts = [
        f"read {count_of(len(names), 'tile layer')} with {ground.in_words()}",
        f"markers {listing(markers)}" * bool(markers),
        f"left out {listing(astray)}, off the map" * bool(astray),
        f"{count_of(bare, 'cell')} with no tile, which --wall {BLANK_NAME} would close"
        * bool(bare),
        f"the offset of {listing(shifted)} moves no cell" * bool(shifted),
    ]
    return Reading(board, "; ".join(filter(None, parts))).noting(unread="the tiles and layers")


def _distinct_names(layers: Iterable[Layer]) -> list[str]:
    """A second Ground is "Ground (2)"."""
    names: dict[str, None] = {}
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for layer in layers:
        name = layer.name
        while name in names:
            name = f"{layer.name} ({next(numbers[layer.name])})"
        names[name] = None
    return list(names)


def _is_shifted(layer: Layer, document: Document) -> bool:
    geometry = document.lattice.geometry
    is_far = 2 * abs(layer.look.x) > geometry.width or 2 * abs(layer.look.y) > geometry.height
    return is_far and layer.gids is not None


def _read_tiles(
    ids: NDArray[np.uint32], layer: Layer, document: Document, signs: Signs, ground: Ground
) -> None:
    gids = np.unique(ids)
    found = {
        place: signs.of_tile(gid, *document.tile_of(gid), layer)
        for place, gid in enumerate(gids.tolist())
        if gid
    }
    if any(found.values()):
        ground.lay(found, np.searchsorted(gids, ids))


def _read_things(layer: Layer, document: Document, signs: Signs, ground: Ground) -> None:
    alike = defaultdict(list)
    for thing in filter(is_on_the_ground, layer.things):
        if found := signs.of_thing(thing, layer):
            alike[tuple(found)].append(thing)
    for shared, group in alike.items():
        is_covered = np.zeros(document.window.shape, bool)
        for thing in group:
            things.cover(thing, layer, document, is_covered)
        ground.lay({1: list(shared)}, is_covered.view(np.uint8))


def _refuse_unused(options: ReadOptions, signs: Signs) -> None:
    """A name that matches nothing is mistyped, and ignoring it would leave the walls out."""
    seen = {name.casefold() for name in (*signs.names_seen, BLANK_NAME)}
    for symbol in options.legend:
        if symbol.casefold() not in seen:
            names = sorted(name for name in signs.names_seen if not name.isdecimal())
            raise InputError(
                f"No tile, layer, class or property on the map is called {quote(symbol)}. Give a "
                f"tile's global id, or one of {', '.join(map(quote, names[:NAMES_OFFERED]))}."
            )
