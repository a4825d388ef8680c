"""A map as layers of sprites, each with at most one sprite on a hex, as in a tile editor."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.atlas.art.catalog import Sheet, sheet_named
from tilewright.drawing.atlas.vicinity import Flags, Masks, Neighborhood
from tilewright.grid.hex_sides import EVERY_SIDE

# A tile is a sheet's number, a variant and a mask in one whole number. 0 is no sprite.
Tiles = NDArray[np.int64]

MASK_BITS = 8
VARIANT_BITS = 8


class Layers:
    """They are drawn in order, and each from the top of the map down."""

    def __init__(self, vicinity: Neighborhood) -> None:
        self.vicinity = vicinity
        self._sheets: list[Sheet] = []
        self._layers: list[Tiles] = []

    def __iter__(self) -> Iterator[Tiles]:
        """Over the window that was asked for."""
        return (layer[self.vicinity.wanted] for layer in self._layers)

    def tiles(self, name: str, masks: Masks | Flags, variants: Masks | int | None = None) -> Tiles:
        """Flags stand for full masks. Variants go by phase or by lot, unless they are given."""
        if not masks.any():
            return np.zeros(masks.shape, np.int64)
        sheet = sheet_named(name)
        if variants is None:
            is_phased = sheet.choice == "phase"
            variants = (
                self.vicinity.phases()
                if is_phased
                else self.vicinity.hash_cells(name, sheet.variants)
            )
        self._sheets.append(sheet)
        numbers = ((len(self._sheets) - 1) << VARIANT_BITS | variants) << MASK_BITS
        sides = masks * EVERY_SIDE if masks.dtype == bool else masks
        return np.where(sides != 0, numbers | sides, 0)

    def sprite_of(self, tile: int) -> tuple[Sheet, int, int]:
        """A tile's sheet, mask and variant."""
        rest, mask = divmod(tile, 1 << MASK_BITS)
        number, variant = divmod(rest, 1 << VARIANT_BITS)
        return self._sheets[number], mask, variant

    def add(self, *group: Tiles) -> None:
        """Tiles that sort together share a layer. Where a hex holds two, there is another."""
        added: list[Tiles] = []
        for tiles in group:
            for layer in added:
                is_free = layer == 0
                layer += tiles * is_free
                tiles = tiles * ~is_free
            if tiles.any():
                added.append(tiles.copy())
        self._layers += added

    def cover(self, is_hidden: Flags) -> None:
        """Drop all that lies on these hexes so far, as opaque ground is about to hide it."""
        for layer in self._layers:
            layer[is_hidden] = 0
