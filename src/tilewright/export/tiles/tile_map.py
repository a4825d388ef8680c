"""The tiles that draw a board, what each stands for, and the layers that they lie on."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Terrain
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.shape import CellShape
from tilewright.errors import InputError
from tilewright.grid import Geometry

# A terrain and its mask, which a tile stands for.
TerrainMask = tuple[str, int]
# For each cell, the number of a tile. They count from 1, and 0 is an empty cell.
TileNumbers = NDArray[np.uint32]
# Whether a layer's tiles may go to any layer, must stay together, or also apart from other terrain.
Merging = Literal["free", "together", "apart"]

MAX_CELLS = 2**22
# One tile stands for no more terrains than this, as woods on a hill are two.
MOST_TERRAINS = 2
# How far a fence's body reaches from a cell's side, as a share of the way to its middle.
FENCE_DEPTH = 1 / 8


class Tile(NamedTuple):
    """Tiles of one `sheet` belong together, and those that share their `art` too look the same."""

    sheet: str
    art: Hashable
    terrains: tuple[TerrainMask, ...]
    sprite: Sprite
    furniture: str = ""


class TileLayer(NamedTuple):
    name: str
    cells: TileNumbers
    merging: Merging = "free"


class Brush(NamedTuple):
    """The tiles with which an editor autotiles a terrain: a set of this `size`, in `SET_MASKS`."""

    size: int
    numbers: list[int]


class TileMap:
    """A sprite is placed from its cell's corner in `geometry`. Layers run from the bottom up."""

    def __init__(self, geometry: Geometry, terrains: Mapping[str, Terrain]) -> None:
        self.geometry, self.terrains = geometry, terrains
        self.tiles: dict[int, Tile] = {}
        self.layers: list[TileLayer] = []
        self.brushes: dict[str, Brush] = {}
        self._numbers: dict[Hashable, int] = {}

    def tile_number(
        self,
        sheet: str,
        art: Hashable,
        terrains: Sequence[TerrainMask],
        draw: Callable[[], Sprite],
        furniture: str = "",
    ) -> int:
        """Add a tile, unless there is one with the same art and meaning."""
        key = (sheet, art, furniture, *terrains)
        if key not in self._numbers:
            number = self._numbers[key] = len(self.tiles) + 1
            self.tiles[number] = Tile(sheet, art, tuple(terrains), draw(), furniture)
        return self._numbers[key]

    def add_layer(
        self,
        name: str,
        keys: NDArray[np.int64],
        number_of: Callable[[int], int],
        merging: Merging = "free",
    ) -> None:
        """`number_of` is called once for each distinct key. The key 0 is an empty cell."""
        distinct, indices = np.unique(keys, return_inverse=True)
        numbers = np.array([key and number_of(key) for key in distinct.tolist()], np.uint32)
        self.layers.append(TileLayer(name, numbers[indices].reshape(keys.shape), merging))

    def tiles_on(self, cells: TileNumbers) -> dict[int, Tile]:
        used = np.flatnonzero(np.bincount(cells.ravel()))
        return {number: self.tiles[number] for number in used.tolist() if number}

    def terrains_on(self, cells: TileNumbers) -> list[str]:
        """In painting order."""
        found = {name for tile in self.tiles_on(cells).values() for name, _ in tile.terrains}
        return [name for name in self.terrains if name in found]

    def stands_for(self, terrain: str) -> NDArray[np.bool_]:
        """A lookup table by the tiles' numbers."""
        return np.array([False, *(terrain in dict(tile.terrains) for tile in self.tiles.values())])


def numbered(names: Sequence[str]) -> list[str]:
    """Distinct names for layers or nodes: the second "road" becomes "road 2"."""
    counts, distinct = Counter[str](), dict[str, None]()
    for name in names:
        title = name
        while title in distinct:
            counts[name] += 1
            title = f"{name} {counts[name] + 1}"
        distinct[title] = None
    return list(distinct)


def check_map_size(board: Board, what: str, most: int = MAX_CELLS) -> None:
    """`what` is the kind of file, as in "A Tiled map"."""
    if board.grid.window.area > most:
        raise InputError(
            f"{what} is written for up to {most:,} cells, and this one has "
            f"{board.grid.window.area:,}. Use a smaller map, or .npz."
        )


def solid_parts(geometry: Geometry, terrain: Terrain, mask: int) -> list[NDArray[np.float64]]:
    """The polygons of a tile's body in an engine, from its cell's corner.

    Water and the like are not solid, as a bridge on another layer may cross them.
    """
    if terrain.is_barrier and terrain.kind == "area":
        return [np.array(geometry.sprite_outline, float)]
    if not (terrain.impassable and terrain.two_way):
        return []
    shape = CellShape(geometry)
    sides = [side for side in geometry.grid._straight_sides if mask >> side & 1]
    edges = (np.array(shape.edge(side)) for side in sides)
    return [np.vstack([edge, edge[::-1] * (1 - FENCE_DEPTH)]) + shape.middle for edge in edges]
