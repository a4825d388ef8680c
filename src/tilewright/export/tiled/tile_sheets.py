"""Gathers the tiles that a map uses into tilesets, each with one picture."""

import io
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.board import Terrain
from tilewright.drawing.canvas import Box, Sprite, crop
from tilewright.drawing.shape import CellShape
from tilewright.export.tiled import elements
from tilewright.grid import Geometry
from tilewright.io.parsing import Json
from tilewright.io.tiled.model import BOARD_PROPERTY, TERRAIN_KEYS

# A terrain and its mask, which a tile stands for.
TerrainMask = tuple[str, int]

FEWEST_COLUMNS = 8
# In pixels. Unity shrinks larger pictures, and its importer of Tiled maps then fails.
LONGEST_PICTURE = 2048
# How far a fence's body reaches from a cell's side, as a share of the way to its middle.
FENCE_DEPTH = 1 / 8
# The value of the property that marks a tileset as ours.
TILESET_VERSION = 1


class _SheetLayer(NamedTuple):
    """Each cell is an index into `TileSheets.tiles` plus one, or 0 if it is empty."""

    name: str
    cells: NDArray[np.uint32]


class _SheetTile(NamedTuple):
    sheet: str
    terrains: tuple[TerrainMask, ...]
    sprite: Sprite


class PackedSheets(NamedTuple):
    """Each tileset has a PNG in `pictures`. `gids` give the global id of each tile's number."""

    tilesets: list[Json]
    pictures: list[bytes]
    gids: NDArray[np.uint32]
    layer_offset: tuple[int, int]


class _Padding(NamedTuple):
    """The padding and offsets that put our tiles on their cells in Tiled, Phaser and Godot alike.

    Tiled stands a tile on its cell's bottom left corner and adds the tileset's offset. Phaser hangs
    it from the top left corner and subtracts that offset. Both add the layer's offset. So every
    tile has `side` pixels of padding left and right, which the layers' offset takes back, and equal
    padding above and below. `shift` is added to every layer, and taken from every tileset.
    """

    geometry: Geometry
    side: int
    shift: tuple[int, int]

    @classmethod
    def of(cls, geometry: Geometry, sprites: Iterable[Sprite]) -> "_Padding":
        if not geometry.grid.is_hex:
            return cls(geometry, 0, (0, 0))
        # On even layouts Phaser begins half a hex before Tiled. A shift cancels out in Tiled and
        # counts twice in Phaser, so a quarter of a hex makes up for that.
        shifts = {"even-r": (geometry.width // 4, 0), "even-q": (0, geometry.height // 4)}
        shift = shifts.get(geometry.grid.layout, (0, 0))
        overhangs = (_overhang(each.left, each.pixels.shape[1], geometry.width) for each in sprites)
        # YATI, which imports maps into Godot, doubles an offset that exactly centers a tile.
        return cls(geometry, max([shift[0] + 1, *overhangs]), shift)

    @property
    def layer_offset(self) -> tuple[int, int]:
        return self.shift[0] - self.side, self.shift[1]

    def box_for(self, sprites: Iterable[Sprite]) -> Box:
        """Centered on the cell, so that a tile stays in place when Tiled flips or turns it."""
        width, height = self.geometry.width, self.geometry.height
        above = max(_overhang(each.top, each.pixels.shape[0], height) for each in sprites)
        return Box(-self.side, -above, width + self.side, height + above)

    def tile_offset(self, box: Box) -> dict[str, int]:
        return {"x": -self.shift[0], "y": -box.top - self.shift[1]}


def _overhang(start: int, length: int, cell_length: int) -> int:
    return max(0, -start, start + length - cell_length)


class TileSheets:
    """Collects tiles and layers. A sprite is placed from its cell's corner in `geometry`."""

    def __init__(self, geometry: Geometry, terrains: Mapping[str, Terrain]) -> None:
        self.geometry, self._terrains = geometry, terrains
        self.tiles: list[_SheetTile] = []
        self.layers: list[_SheetLayer] = []
        self.wang_sets: dict[str, Json] = {}
        self._numbers: dict[Hashable, int] = {}

    def tile_number(
        self,
        sheet: str,
        art_key: Hashable,
        terrains: Sequence[TerrainMask],
        draw: Callable[[], Sprite],
    ) -> int:
        """Add a tile, unless its sheet has one with the same `art_key` and terrains."""
        key = (sheet, art_key, *terrains)
        if key not in self._numbers:
            self.tiles.append(_SheetTile(sheet, tuple(terrains), draw()))
            self._numbers[key] = len(self.tiles)
        return self._numbers[key]

    def add_layer(
        self, name: str, keys: NDArray[np.int64], number_of: Callable[[int], int]
    ) -> None:
        """`number_of` is called once for each distinct key. The key 0 is an empty cell."""
        distinct, indices = np.unique(keys, return_inverse=True)
        numbers = np.array([key and number_of(key) for key in distinct.tolist()], np.uint32)
        repeats = sum(layer.name.rstrip("0123456789 ") == name for layer in self.layers)
        title = f"{name} {repeats + 1}" if repeats else name
        self.layers.append(_SheetLayer(title, numbers[indices].reshape(keys.shape)))

    def tile_counts(self) -> dict[str, NDArray[np.uint8]]:
        """How many tiles stand for each terrain on each cell."""
        tables: dict[str, NDArray[np.uint8]] = {}
        for number, tile in enumerate(self.tiles, start=1):
            for terrain, _ in tile.terrains:
                tables.setdefault(terrain, np.zeros(len(self.tiles) + 1, np.uint8))[number] = 1
        counts = {terrain: np.zeros(self.geometry.grid.shape, np.uint8) for terrain in tables}
        for layer in self.layers:
            is_used = np.bincount(layer.cells.ravel(), minlength=len(self.tiles) + 1) > 0
            for terrain, table in tables.items():
                if table[is_used].any():
                    counts[terrain] += table[layer.cells]
        return counts

    def pack(self) -> PackedSheets:
        padding = _Padding.of(self.geometry, (tile.sprite for tile in self.tiles))
        tilesets, pictures, names, first_gid = [], [], set[str](), 1
        gids = np.zeros(len(self.tiles) + 1, np.uint32)
        for sheet, numbers, box in self._split(padding):
            # Terrains' names may differ only in case, which a disk may ignore.
            name = f"{sheet}-{first_gid}" if sheet.casefold() in names else sheet
            names.add(name.casefold())
            tileset, png = self._tileset([self.tiles[number - 1] for number in numbers], box)
            tileset["tileoffset"] = padding.tile_offset(box)
            if sheet in self.wang_sets:
                tileset["wangsets"] = [self.wang_sets[sheet]]
            tilesets.append({"firstgid": first_gid, "name": name, "image": f"{name}.png"} | tileset)
            pictures.append(png)
            gids[numbers] = np.arange(len(numbers)) + first_gid
            first_gid += tileset["tilecount"]
        return PackedSheets(tilesets, pictures, gids, padding.layer_offset)

    def _split(self, padding: _Padding) -> Iterator[tuple[str, list[int], Box]]:
        """Each tileset's sheet, its tiles' numbers, and the box that they are cut to."""
        by_sheet: dict[str, list[int]] = {}
        for number, tile in enumerate(self.tiles, start=1):
            by_sheet.setdefault(tile.sheet, []).append(number)
        for sheet, numbers in by_sheet.items():
            box = padding.box_for(self.tiles[number - 1].sprite for number in numbers)
            # A terrain brush needs all of its tiles in one tileset.
            most = len(numbers) if sheet in self.wang_sets else _most_across(box) ** 2
            for first in range(0, len(numbers), most):
                yield sheet, numbers[first : first + most], box

    def _tileset(self, tiles: list[_SheetTile], box: Box) -> tuple[Json, bytes]:
        fewest = min(len(tiles), FEWEST_COLUMNS, _most_across(box))
        columns = max(fewest, math.ceil(math.sqrt(len(tiles))))
        rows = math.ceil(len(tiles) / columns)
        pixels = np.zeros((rows, box.height, columns, box.width, 4), np.uint8)
        for tile_id, tile in enumerate(tiles):
            pixels[tile_id // columns, :, tile_id % columns] = crop(tile.sprite, box)
        image, file = Image.fromarray(pixels.reshape(rows * box.height, -1, 4)), io.BytesIO()
        image.save(file, "PNG", compress_level=3)
        tileset = {
            **elements.tileset_layout((box.width, box.height), rows, columns),
            "properties": elements.properties({BOARD_PROPERTY: TILESET_VERSION}),
            "tiles": [
                {
                    "id": tile_id,
                    "properties": _terrain_properties(tile.terrains),
                    **self._collision(tile, box),
                }
                for tile_id, tile in enumerate(tiles)
                if tile.terrains
            ],
        }
        return tileset, file.getvalue()

    def _collision(self, tile: _SheetTile, box: Box) -> Json:
        """The shapes from which an engine makes a tile's body."""
        outlines = [outline for each in tile.terrains for outline in self._solid_parts(*each)]
        shapes = [
            elements.shape_object("polygon", outline - (box.left, box.top)) | {"id": number}
            for number, outline in enumerate(outlines, start=1)
        ]
        if not shapes:
            return {}
        return {"objectgroup": elements.object_layer("", 1, shapes, is_visible=True)}

    def _solid_parts(self, name: str, mask: int) -> list[NDArray[np.float64]]:
        """Water and the like are not solid, as a bridge on another layer may cross them."""
        terrain, geometry = self._terrains[name], self.geometry
        if terrain.is_barrier and terrain.kind == "area":
            return [np.array(geometry.sprite_outline, float)]
        if not (terrain.impassable and terrain.two_way):
            return []
        shape, middle = CellShape(geometry), (geometry.width / 2, geometry.height / 2)
        sides = [side for side in geometry.grid._straight_sides if mask >> side & 1]
        edges = (np.array(shape.edge(side)) for side in sides)
        return [np.vstack([edge, edge[::-1] * (1 - FENCE_DEPTH)]) + middle for edge in edges]


def _most_across(box: Box) -> int:
    return max(1, LONGEST_PICTURE // max(box.width, box.height))


def _terrain_properties(terrains: Sequence[TerrainMask]) -> list[Json]:
    values: dict[str, float | str] = {}
    for (terrain_key, mask_key), (terrain, mask) in zip(TERRAIN_KEYS, terrains, strict=False):
        values |= {terrain_key: terrain, mask_key: mask}
    return elements.properties(values)
