"""Reads the Tiled maps that other people made, by the signs of what their tiles mean."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.markers import LAYER_PREFIX
from tilewright.errors import InputError, count_of, quote
from tilewright.formats.drawn.legend import BLANK_NAME, Legend
from tilewright.formats.format import Reading, ReadOptions
from tilewright.formats.tiled import things
from tilewright.formats.tiled.document import Document, Layer
from tilewright.formats.tiled.gids import ID_BITS
from tilewright.formats.tiled.ground import Ground
from tilewright.formats.tiled.meanings import Sign, Signs
from tilewright.formats.tiled.objects import is_on_the_ground, markers_of
from tilewright.formats.wording import listing

NAMES_OFFERED = 20


def read_foreign(document: Document, options: ReadOptions) -> Reading:
    board = Board(document.lattice.grid_over(document.window), origin=document.window[:2])
    layers = tile_layers(document)
    for name, layer in layers.items():
        assert layer.gids is not None
        with board.edit() as edit:
            edit.set_attributes(name, layer.gids & np.uint32(ID_BITS))
    found = read_ground(board, document, document.layers, options)
    markers, astray = markers_of(document, board)
    with board.edit() as edit:
        for name, cells in markers.items():
            edit.mark(name, cells)
    shifted = [quote(layer.name) for layer in document.layers if _is_shifted(layer, document)]
    parts = [
        f"read {count_of(len(layers), 'tile layer')} with {found}",
        f"markers {listing(markers)}" * bool(markers),
        f"left out {listing(astray)}, off the map" * bool(astray),
        f"the offset of {listing(shifted)} moves no cell" * bool(shifted),
    ]
    return Reading(board, "; ".join(filter(None, parts)))


def tile_layers(document: Document) -> dict[str, Layer]:
    """By the attributes that hold their tiles."""
    layers = [layer for layer in document.layers if layer.gids is not None]
    names = (LAYER_PREFIX + name for name in _distinct_names(layers))
    return dict(zip(names, layers, strict=True))


def read_ground(
    board: Board, document: Document, layers: Sequence[Layer], options: ReadOptions
) -> str:
    """Add what these layers mean to the board's terrain, and say in words how that was found."""
    legend = Legend(options.legend, board.grid.layout)
    signs, ground, is_bare = Signs(legend), Ground(board), np.ones(board.shape, bool)
    for layer in layers:
        if layer.gids is None:
            _read_things(layer, document, signs, ground)
            continue
        ids = layer.gids & np.uint32(ID_BITS)
        _read_tiles(ids, layer, document, signs, ground)
        is_bare &= ids == 0
    _refuse_unused(options, signs)
    if bare_meaning := legend.get(""):
        ground.lay({1: [Sign(bare_meaning, "cells with no tile")]}, is_bare.view(np.uint8))
    ground.apply()
    has_tiles = any(layer.gids is not None for layer in layers)
    bare = 0 if bare_meaning or not has_tiles else int(np.count_nonzero(is_bare))
    remark = f"; {count_of(bare, 'cell')} with no tile, which --wall {BLANK_NAME} would close"
    return ground.in_words() + (remark if bare else "")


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
