"""A Tiled map as a board."""

from collections import Counter, defaultdict
from functools import partial

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.costs import ENTRY_COST
from tilewright.errors import InputError, count_of, quote
from tilewright.formats.drawn.legend import Legend
from tilewright.formats.drawn.summary import listing
from tilewright.formats.drawn.symbols import FLOOR, Meaning
from tilewright.formats.format import Reading, ReadOptions, deferred
from tilewright.formats.tiled import own, things
from tilewright.formats.tiled.document import Document, Layer, as_tiled, is_xml
from tilewright.formats.tiled.gids import ID_BITS
from tilewright.formats.tiled.meanings import Sign, Signs
from tilewright.formats.tiled.objects import is_on_the_ground, markers_of

LAYER_PREFIX = "layer:"
NAMES_OFFERED = 20
Plane = NDArray[np.bool_]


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
    return deferred("tiled.art", "TiledArt")(*arguments)


def _read_foreign(document: Document, options: ReadOptions) -> Reading:
    board = Board(document.lattice.grid_over(document.window), origin=document.window[:2])
    signs = Signs(Legend(options.legend, board.grid.layout))
    ground, names = _Ground(board), Counter[str]()
    for layer in document.layers:
        if layer.gids is None:
            _read_things(layer, document, signs, ground)
            continue
        ids = layer.gids & np.uint32(ID_BITS)
        _read_tiles(ids, layer, document, signs, ground)
        names[layer.name] += 1
        suffix = f" ({names[layer.name]})" * (names[layer.name] > 1)
        with board.edit() as edit:
            edit.set_attributes(f"{LAYER_PREFIX}{layer.name}{suffix}", ids)
    _refuse_unused(options, signs)
    ground.apply()
    markers, astray = markers_of(document, board)
    with board.edit() as edit:
        for name, cells in markers.items():
            edit.mark(name, cells)
    parts = [
        f"read {count_of(names.total(), 'tile layer')} with {ground.in_words()}",
        f"markers {listing(markers)}" * bool(markers),
        f"left out {listing(astray)}, off the map" * bool(astray),
    ]
    return Reading(board, "; ".join(filter(None, parts)))


def _read_tiles(
    ids: NDArray[np.uint32], layer: Layer, document: Document, signs: Signs, ground: "_Ground"
) -> None:
    told, usual = signs.told_of_layer(layer), signs.of_layer(layer)
    by_sign = defaultdict(list)
    for gid in np.unique(ids[ids != 0]).tolist():
        own_sign = signs.of_tile(gid, *document.tile_of(gid))
        if sign := told or own_sign or usual:
            by_sign[sign].append(gid)
    for sign, gids in by_sign.items():
        ground.lay(
            sign,
            np.isin(ids, gids),
            clears=sign.meaning == FLOOR and sign.cause.startswith("property"),
        )


def _read_things(layer: Layer, document: Document, signs: Signs, ground: "_Ground") -> None:
    told, usual = signs.told_of_layer(layer), signs.of_layer(layer)
    covered: defaultdict[Sign, Plane] = defaultdict(lambda: np.zeros(document.window.shape, bool))
    for thing in filter(is_on_the_ground, layer.things):
        own_sign = signs.of_thing(thing)
        if sign := told or own_sign or usual:
            things.cover(thing, layer, document, covered[sign])
    for sign, is_covered in covered.items():
        ground.lay(sign, is_covered, clears=False)


def _refuse_unused(options: ReadOptions, signs: Signs) -> None:
    """A name that matches nothing is mistyped, and ignoring it would leave the walls out."""
    seen = {name.casefold() for name in signs.names_seen}
    for symbol in options.legend:
        if symbol.casefold() not in seen and not symbol.isdecimal():
            names = sorted(name for name in signs.names_seen if not name.isdecimal())
            raise InputError(
                f"No layer, class, property or tileset is called {quote(symbol)}. Give a tile's "
                f"global id, or one of {', '.join(map(quote, names[:NAMES_OFFERED]))}."
            )


class _Ground:
    """Gathers terrain layer by layer, from the bottom up."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._planes: dict[Meaning, Plane] = {}
        self._causes: defaultdict[str, list[str]] = defaultdict(list)

    def lay(self, sign: Sign, cells: Plane, *, clears: bool) -> None:
        """A tile that says it is walkable `clears` what lies under it, as a bridge does."""
        meaning = sign.meaning
        for earlier, plane in self._planes.items():
            if clears or (meaning.cost is not None and earlier.cost is not None):
                plane &= ~cells
        self._planes[meaning] = self._planes.get(meaning, np.False_) | cells
        names = [*(name for name, _ in meaning.terrains), *meaning.markers]
        self._causes[" and ".join(names) or ("floor" if meaning == FLOOR else "costs")].append(
            sign.cause
        )

    def apply(self) -> None:
        with self._board.edit() as edit:
            for (terrains, markers, cost), cells in self._planes.items():
                for name, mask in terrains:
                    if mask is None:
                        edit.paint(name, cells)
                    else:
                        edit.set_mask(name, cells, mask)
                for name in markers:
                    edit.mark(name, cells)
                if cost is not None:
                    edit.set_attribute(ENTRY_COST, cells, cost)

    def in_words(self) -> str:
        found = [f"{what} from {listing(causes)}" for what, causes in self._causes.items()]
        return (
            "; ".join(found)
            or "no walls, as nothing marks any: add --wall with a layer, a class or a tile's id"
        )
