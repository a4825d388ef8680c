"""Reads the Tiled maps that other people made, by the signs of what their tiles mean."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np

from tilewright.board import Board
from tilewright.board.markers import LAYER_PREFIX
from tilewright.errors import InputError, count_of, listing, quote
from tilewright.io.drawn.legend import BLANK_NAME, Legend
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.tiled.document import Document, Layer
from tilewright.io.tiled.gids import ID_BITS
from tilewright.io.tiled.ground import Ground
from tilewright.io.tiled.layer_reader import LayerReader
from tilewright.io.tiled.meanings import Sign
from tilewright.io.tiled.objects import markers_of
from tilewright.log import log

NAMES_OFFERED = 20
NO_WALLS = "found no walls, as nothing marks any. Add --wall with a layer, a class or a tile's id."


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
    if not (board.masks("wall").any() or board.masks("fence").any()):
        _warn(options, NO_WALLS)
    parts = [f"read {count_of(len(layers), 'tile layer')} with {found}"]
    if markers:
        parts.append(f"markers {listing(markers)}")
    if astray:
        parts.append(f"left out {listing(astray)}, off the map")
    if shifted := [quote(layer.name) for layer in layers.values() if _is_shifted(layer, document)]:
        parts.append(f"the offset of {listing(shifted)} moves no cell")
    return Reading(board, "; ".join(parts))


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
    ground = Ground(board)
    reader = LayerReader(document, legend, ground)
    for layer in layers:
        reader.read(layer)
    _refuse_unused(options, reader.names_seen)
    if bare_meaning := legend.get(""):
        ground.lay({1: [Sign(bare_meaning, "cells with no tile")]}, reader.is_bare.view(np.uint8))
    ground.apply()
    _warn_of_doubts(reader, ground, options)
    has_tiles = any(layer.gids is not None for layer in layers)
    bare = 0 if bare_meaning or not has_tiles else int(np.count_nonzero(reader.is_bare))
    remark = f"; {count_of(bare, 'cell')} with no tile, which --wall {BLANK_NAME} would close"
    return ground.in_words() + (remark if bare else "")


def _warn(options: ReadOptions, message: str) -> None:
    """Only a file that is opened has a folder. An attachment is read again in silence."""
    if options.folder != ReadOptions.folder:
        log.warning("%s: %s", options.name, message)


def _warn_of_doubts(reader: LayerReader, ground: Ground, options: ReadOptions) -> None:
    """What lies wholly on blocked cells changes no answer, whatever it is."""
    is_blocked = ground.is_blocked().ravel() if reader.unclear else np.zeros(0, bool)
    names = [
        quote(name)
        for name, cells in reader.unclear.items()
        if not is_blocked[np.concatenate(cells)].all()
    ]
    if names:
        _warn(
            options,
            f"took {', '.join(names[:NAMES_OFFERED])} as floor, but the name does not tell. Add "
            f"--wall {names[0]} for each that blocks.",
        )
    if names := [quote(name) for name in reader.guessed]:
        _warn(
            options,
            f"took {listing(names)} as wall, but the name is unclear. For each that does not "
            "block, add a property collides that is false in Tiled, or --legend NAME=floor.",
        )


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
    return is_far and (geometry.grid.is_hex or document.lattice.is_isometric)


def _refuse_unused(options: ReadOptions, names_seen: set[str]) -> None:
    """A name that matches nothing is mistyped, and ignoring it would leave the walls out."""
    seen = {name.casefold() for name in (*names_seen, BLANK_NAME)}
    for symbol in options.legend:
        if symbol.casefold() not in seen:
            names = sorted(name for name in names_seen if not name.isdecimal())
            raise InputError(
                f"No tile, layer, class or property on the map is called {quote(symbol)}. Give a "
                f"tile's global id, or one of {', '.join(map(quote, names[:NAMES_OFFERED]))}."
            )
