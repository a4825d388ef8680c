"""The atlas's layers of sprites as tiles, with every transition already chosen."""

from collections import Counter
from functools import partial, reduce

import numpy as np

from tilewright.board import Board
from tilewright.drawing.atlas.art.catalog import sheet_for, sheet_named
from tilewright.drawing.atlas.layers import Layers, Tiles
from tilewright.drawing.atlas.scenery import plan_layers
from tilewright.drawing.atlas.store import SpriteCache, geometry_at
from tilewright.export.tiled.tile_sheets import TileSheets
from tilewright.grid import Geometry
from tilewright.io.tiled.tileset import CLAIM_KEYS

# The terrains that a sheet stands for, where its name is not simply the terrain's own.
STANDS_FOR = {
    "deep": ("water",),
    "abyss": ("water",),
    "causeway": ("road",),
    "trestle": ("rail",),
    "wooded_hills": ("hills", "forest", "light_woods"),
}
# Sheets that draw the same terrain in a special case.
CASES = ("_patch", "_clearing")
LAYER_NAMES = {"open": "grass"}
# The bits of one mask, where a sprite and the masks under it are packed into one number.
CLAIM_BITS = 7


def hex_tiles(board: Board, scale: float) -> TileSheets:
    sized = geometry_at(board.grid, scale)
    # Versions of Tiled round odd sizes differently.
    geometry = Geometry(board.grid, sized.width + sized.width % 2, sized.height + sized.height % 2)
    sheets, store = TileSheets(geometry, board.terrains), SpriteCache.of(geometry)
    present = board.layers()
    for name in present:
        _add_every_mask(sheets, store, board, name)
    layers = plan_layers(board, board.grid.window)
    for layer in layers:
        if layer.any():
            _add_layer(sheets, store, board, layers, layer)
    return sheets


def _add_every_mask(sheets: TileSheets, store: SpriteCache, board: Board, terrain: str) -> None:
    """So that there is a tile to paint any shape of the terrain with."""
    sheet = sheet_named(sheet_for(board.terrains[terrain]))
    for mask in range(1, board.grid.center_mask + 1):
        sheets.number(
            _file_name(sheet.name),
            (sheet.name, mask, 0),
            [(terrain, mask)],
            partial(store.sprite, sheet, mask, 0),
        )


def _without_case(sheet: str) -> str:
    return reduce(str.removesuffix, CASES, sheet)


def _terrains_of(sheet: str, board: Board) -> tuple[str, ...]:
    sheet = _without_case(sheet)
    own = (name for name, terrain in board.terrains.items() if sheet_for(terrain) == sheet)
    return STANDS_FOR.get(sheet) or tuple(name for name in own if name != "open")


def _file_name(sheet: str) -> str:
    return "".join(letter if letter.isalnum() else "_" for letter in sheet)


def _add_layer(
    sheets: TileSheets, store: SpriteCache, board: Board, layers: Layers, layer: Tiles
) -> None:
    """A sprite's mask is not always the stored one, so a tile is a sprite and the stored masks."""
    sprites, which = np.unique(layer, return_inverse=True)
    which = which.reshape(layer.shape)
    names = [layers.sprite_of(tile)[0].name if tile else "" for tile in sprites.tolist()]
    terrains = {name: _terrains_of(name, board) for name in dict.fromkeys(names) if name}
    keys = layer.copy()
    slots = max(map(len, terrains.values()))
    for slot in range(slots):
        keys <<= CLAIM_BITS
        for name, claimed in terrains.items():
            if slot < len(claimed):
                keys |= np.array([other == name for other in names])[which] * board.masks(
                    claimed[slot]
                )

    def number_of(key: int) -> int:
        sheet, mask, variant = layers.sprite_of(key >> CLAIM_BITS * slots)
        stored = [
            key >> CLAIM_BITS * slot & (1 << CLAIM_BITS) - 1 for slot in reversed(range(slots))
        ]
        claims = [claim for claim in zip(terrains[sheet.name], stored, strict=False) if claim[1]]
        draw = partial(store.sprite, sheet, mask, variant)
        return sheets.number(
            _file_name(sheet.name), (sheet.name, mask, variant), claims[: len(CLAIM_KEYS)], draw
        )

    sizes = np.bincount(which.ravel())
    tally = Counter[str]()
    for name, size in zip(names, sizes.tolist(), strict=True):
        tally[name] += size * bool(name)
    commonest = _without_case(tally.most_common(1)[0][0].removesuffix("_fringe"))
    sheets.add_layer(LAYER_NAMES.get(commonest, commonest), keys, number_of)
