"""Merges a map's layers of tiles, so that there are few and the picture stays the same.

Two tiles must keep their order only if they overlap. So each tile in turn goes to the lowest layer
that has room for it and lies over all that it overlaps. To tell that, a cell is cut into 8 × 8
blocks, and a tile's footprint on a cell has one bit for each block where it shows.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Terrain
from tilewright.export.tiles.tile_map import TileLayer, TileMap, TileNumbers, numbered
from tilewright.grid import Flags, Geometry, Grid

UNNAMED_LAYER = "ground"
BLOCKS_ACROSS = 8
# No sprite of ours shows on a cell that is more rows or columns away than this.
MARGIN = 2
SIDE = 2 * MARGIN + 1

Bits = NDArray[np.uint64]
Indices = NDArray[np.intp]


class _Touches(NamedTuple):
    """Some of a layer's tiles, by their order in it, each with a cell and its footprint there."""

    tiles: Indices
    cells: Indices
    bits: Bits


class _MergedLayers:
    """The merged layers so far. Cells are counted in reading order, over the map and a margin."""

    def __init__(self, tile_map: TileMap) -> None:
        grid = self._grid = tile_map.geometry.grid
        self._footprints = _footprints(tile_map)
        self._size = (grid.rows + 2 * MARGIN) * (grid.cols + 2 * MARGIN)
        self._shown: list[Bits] = []
        self.layers: list[TileNumbers] = []

    def add_freely(self, cells: TileNumbers) -> None:
        """Each tile goes as low as it can."""
        places, touches, indices = self._over_overlapped(cells)
        for index, layer in enumerate(self.layers):
            indices[(indices == index) & (layer.flat[places] != 0)] += 1
        for index in np.flatnonzero(np.bincount(indices)).tolist():
            self._put(cells, places, touches, indices == index, index)

    def add_together(self, cells: TileNumbers, lowest: int) -> int:
        """All go to one layer, whose index is returned. It is no lower than `lowest`."""
        places, touches, indices = self._over_overlapped(cells)
        index = int(indices.max(initial=lowest))
        while index < len(self.layers) and self.layers[index].flat[places].any():
            index += 1
        self._put(cells, places, touches, np.ones(len(places), bool), index)
        return index

    def _over_overlapped(self, cells: TileNumbers) -> tuple[Indices, list[_Touches], Indices]:
        """The tiles' places and footprints, and for each the layer above all that it overlaps."""
        places = np.flatnonzero(cells)
        touches = list(self._touches(places, cells.flat[places]))
        indices = np.zeros(len(places), np.intp)
        for index, shown in enumerate(self._shown):
            for tiles, touched, bits in touches:
                indices[tiles[shown[touched] & bits != 0]] = index + 1
        return places, touches, indices

    def _put(
        self, cells: TileNumbers, places: Indices, touches: list[_Touches], which: Flags, index: int
    ) -> None:
        while len(self.layers) <= index:
            self.layers.append(np.zeros_like(cells))
            self._shown.append(np.zeros(self._size, np.uint64))
        self.layers[index].flat[places[which]] = cells.flat[places[which]]
        for tiles, touched, bits in touches:
            # No two tiles touch one cell from the same direction, so no index repeats.
            self._shown[index][touched[which[tiles]]] |= bits[which[tiles]]

    def overhangs(self, cells: TileNumbers) -> bool:
        is_shown = self._cells_touched(cells)
        is_shown[MARGIN, MARGIN] = False
        return bool(is_shown.any())

    def _cells_touched(self, numbers: TileNumbers) -> Flags:
        """On which of the cells around its own any of these tiles shows."""
        used = np.flatnonzero(np.bincount(numbers.ravel()))
        return np.asarray(self._footprints[used].any(axis=(0, 1)))

    def _touches(self, places: Indices, numbers: TileNumbers) -> Iterator[_Touches]:
        rows, cols = np.divmod(places, self._grid.cols)
        shifts = np.broadcast_to(self._grid._shift(rows, cols), rows.shape).astype(np.intp)
        for down, right in np.argwhere(self._cells_touched(numbers)).tolist():
            bits = self._footprints[numbers, shifts, down, right]
            tiles = np.flatnonzero(bits)
            touched = (rows[tiles] + down) * (self._grid.cols + 2 * MARGIN) + cols[tiles] + right
            yield _Touches(tiles, touched, bits[tiles])


def merge_layers(tile_map: TileMap) -> list[TileLayer]:
    """Ground fills any gap. Lines, walls and props stay together, on layers named after them.

    Those layers keep their order too, so that a road can be painted over any river.
    """
    merged, names, seen = _MergedLayers(tile_map), defaultdict[int, list[str]](list), set[str]()
    lowest = 0
    for name, cells, merging in tile_map.layers:
        # A terrain's later layers have only its details, such as a road's bridges.
        terrains = [each for each in tile_map.terrains_on(cells) if each not in seen]
        seen.update(terrains)
        overhangs = merged.overhangs(cells)
        if merging == "apart" or any(_is_painted_alone(tile_map.terrains[n]) for n in terrains):
            index = merged.add_together(cells, max(names, default=-1) + 1)
            names[index], lowest = [name] if merging == "apart" else terrains, index + 1
        elif merging == "together" or (terrains and overhangs):
            lowest = merged.add_together(cells, lowest)
            names[lowest] += terrains or [name]
        elif overhangs:
            # Sprites that overlap each other have an order, which two layers would lose.
            merged.add_together(cells, 0)
        else:
            merged.add_freely(cells)
    titles = [", ".join(names[index]) or UNNAMED_LAYER for index in range(len(merged.layers))]
    return list(map(TileLayer, numbered(titles), merged.layers))


def _is_painted_alone(terrain: Terrain) -> bool:
    return terrain.kind == "line" or "wall" in terrain.tags


def _footprints(tile_map: TileMap) -> Bits:
    """By a tile's number, whether its cell is shifted, and the row and col of a cell around it."""
    own, grid = tile_map.geometry, Grid(SIDE + 1, SIDE + 1, tile_map.geometry.grid.layout)
    geometry = Geometry(grid, own.width, own.height, own.pitch)
    xs, ys = np.arange(geometry.size[0]), np.arange(geometry.size[1])[:, None]
    rows, cols = geometry._cells_at(xs, ys)
    lefts, tops = geometry.corners(rows, cols)
    down = (ys - tops) * BLOCKS_ACROSS // own.height
    across = (xs - lefts) * BLOCKS_ACROSS // own.width
    used = {
        n: tile for each in tile_map.layers for n, tile in tile_map.tiles_on(each.cells).items()
    }
    is_shown = np.zeros((len(tile_map.tiles) + 1, 2, (SIDE * BLOCKS_ACROSS) ** 2), bool)
    for first in (0, 1) if grid.is_hex else (0,):
        middle = (MARGIN + first, MARGIN + first)
        cells = (rows - first).clip(0, SIDE - 1) * SIDE + (cols - first).clip(0, SIDE - 1)
        blocks = (cells * BLOCKS_ACROSS + down) * BLOCKS_ACROSS + across
        (x, y), shift = geometry.corner(middle), int(grid._shift(*middle))
        for number, tile in used.items():
            alpha, left, top = tile.sprite.pixels[..., 3], x + tile.sprite.left, y + tile.sprite.top
            under = blocks[top : top + alpha.shape[0], left : left + alpha.shape[1]]
            is_shown[number, shift, under[alpha != 0]] = True
    return np.packbits(is_shown, axis=-1).view(np.uint64).reshape(-1, 2, SIDE, SIDE)
