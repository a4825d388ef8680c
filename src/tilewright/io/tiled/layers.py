"""How a board holds the tile layers of someone else's map.

The attribute `layer:NAME` has each cell's tile id. Where a tile is flipped or turned, `flips:NAME`
has its whole gid, with the flags. That counts only while the ids agree, so a program that sets an
id need not know of it.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Edit
from tilewright.board.markers import FLIPS_PREFIX, LAYER_PREFIX
from tilewright.errors import InputError
from tilewright.io.tiled.document import TiledMap, TileLayer
from tilewright.io.tiled.gids import ID_BITS, Gids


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


def flips_attribute(attribute: str) -> str:
    return FLIPS_PREFIX + attribute.removeprefix(LAYER_PREFIX)


def is_flipped(gids: Gids) -> NDArray[np.bool_]:
    return np.asarray((gids > ID_BITS) & (gids & np.uint32(ID_BITS) != 0))


def read_gids(board: Board, attribute: str, place: Any = ...) -> Gids:
    """With their flags. `place` is anything that indexes a plane."""
    ids, flips = board.attribute(attribute)[place], flips_attribute(attribute)
    if ids.dtype.kind != "i" or ids.min(initial=0) < 0 or ids.max(initial=0) > ID_BITS:
        raise InputError(
            f"The attribute {attribute!r} holds a layer's tiles: give it whole numbers from 0 to "
            f"{ID_BITS:,}, or use another attribute."
        )
    flagged = board.attribute(flips)[place] if flips in board.attribute_names else None
    return with_flips(ids, flagged)


def with_flips(ids: NDArray[Any], flagged: NDArray[Any] | None) -> Gids:
    if flagged is not None and flagged.dtype.kind == "i":
        ids = np.where((flagged & ID_BITS == ids) & (ids != 0), flagged, ids)
    return np.asarray(ids).astype(np.uint32)


def write_gids(edit: Edit, attribute: str, cells: NDArray[Any], gids: Gids) -> None:
    """`cells` has a row and a col for each gid."""
    flips, has_flags = flips_attribute(attribute), is_flipped(gids)
    edit.set_attribute(attribute, cells, gids & np.uint32(ID_BITS))
    edit.clear_attribute(flips, cells[~has_flags])
    edit.set_attribute(flips, cells[has_flags], gids[has_flags])


def set_layer(board: Board, attribute: str, gids: Gids) -> None:
    flips, has_flags = flips_attribute(attribute), is_flipped(gids)
    with board.edit() as edit:
        edit.set_attributes(attribute, gids & np.uint32(ID_BITS))
        if flips in board.attribute_names:
            edit.clear_attribute(flips, board.has_attribute(flips))
        if has_flags.any():
            edit.set_attribute(flips, has_flags, gids[has_flags])
