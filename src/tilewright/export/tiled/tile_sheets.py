"""Gathers the tiles that a map uses into tilesets, each with one picture."""

import io
import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.board import Terrain
from tilewright.drawing.canvas import Box, Sprite, crop
from tilewright.drawing.shape import CellShape
from tilewright.export.tiled.padding import Padding
from tilewright.grid import Geometry
from tilewright.io.json_files import Json
from tilewright.io.tiled.objects import object_layer, object_of, properties
from tilewright.io.tiled.tileset import BOARD_PROPERTY, CLAIM_KEYS

# A terrain and its mask, which a tile stands for.
Claim = tuple[str, int]

FEWEST_COLUMNS = 8
# In pixels. Unity shrinks larger pictures, and its importer of Tiled maps then fails.
LONGEST_PICTURE = 2048
# How far a fence's body reaches from a cell's side, as a share of the way to its middle.
FENCE_DEPTH = 1 / 8
VERSION = 1


class TileLayer(NamedTuple):
    """Each cell is an index into `TileSheets.tiles` plus one, or 0 if it is empty."""

    name: str
    cells: NDArray[np.uint32]


class Tile(NamedTuple):
    sheet: str
    claims: tuple[Claim, ...]
    sprite: Sprite


class Packed(NamedTuple):
    """`pictures` are by file name, and `gids` give the global id of each tile's number."""

    tilesets: list[Json]
    pictures: dict[str, bytes]
    gids: NDArray[np.uint32]
    layer_offset: tuple[int, int]


class TileSheets:
    """Sprites are pressed at a cell's corner in `geometry`."""

    def __init__(self, geometry: Geometry, terrains: Mapping[str, Terrain]) -> None:
        self.geometry, self._terrains = geometry, terrains
        self.tiles: list[Tile] = []
        self.layers: list[TileLayer] = []
        self.wang_sets: dict[str, Json] = {}
        self._numbers: dict[Hashable, int] = {}

    def number(
        self, sheet: str, look: Hashable, claims: Sequence[Claim], draw: Callable[[], Sprite]
    ) -> int:
        """Tiles of one sheet with the same look and claims are one tile."""
        key = (sheet, look, *claims)
        if key not in self._numbers:
            self.tiles.append(Tile(sheet, tuple(claims), draw()))
            self._numbers[key] = len(self.tiles)
        return self._numbers[key]

    def add_layer(
        self, name: str, keys: NDArray[np.int64], number_of: Callable[[int], int]
    ) -> None:
        """Each distinct key is asked for its tile once. 0 is empty."""
        distinct, which = np.unique(keys, return_inverse=True)
        numbers = np.array([key and number_of(key) for key in distinct.tolist()], np.uint32)
        repeats = sum(layer.name.rstrip("0123456789 ") == name for layer in self.layers)
        title = f"{name} {repeats + 1}" if repeats else name
        self.layers.append(TileLayer(title, numbers[which].reshape(keys.shape)))

    def counts(self) -> dict[str, NDArray[np.uint8]]:
        """How many tiles stand for each terrain on each cell."""
        tables: dict[str, NDArray[np.uint8]] = {}
        for number, tile in enumerate(self.tiles, start=1):
            for terrain, _ in tile.claims:
                tables.setdefault(terrain, np.zeros(len(self.tiles) + 1, np.uint8))[number] = 1
        counts = {terrain: np.zeros(self.geometry.grid.shape, np.uint8) for terrain in tables}
        for layer in self.layers:
            is_used = np.bincount(layer.cells.ravel(), minlength=len(self.tiles) + 1) > 0
            for terrain, table in tables.items():
                if table[is_used].any():
                    counts[terrain] += table[layer.cells]
        return counts

    def packed(self, folder: str) -> Packed:
        padding = Padding.of(self.geometry, (tile.sprite for tile in self.tiles))
        tilesets, pictures, first_gid = [], dict[str, bytes](), 1
        gids = np.zeros(len(self.tiles) + 1, np.uint32)
        for sheet, numbers, box in self._parts(padding):
            # Terrains' names may differ only in case, which a disk may ignore.
            is_taken = f"{sheet}.png".casefold() in map(str.casefold, pictures)
            name = f"{sheet}-{first_gid}" if is_taken else sheet
            tiles = [self.tiles[number - 1] for number in numbers]
            tileset, pictures[f"{name}.png"] = self._tileset(tiles, box)
            tileset["tileoffset"] = padding.tile_offset(box)
            if sheet in self.wang_sets:
                tileset["wangsets"] = [self.wang_sets[sheet]]
            tilesets.append(
                {"firstgid": first_gid, "name": name, "image": f"{folder}/{name}.png"} | tileset
            )
            gids[numbers] = np.arange(len(numbers)) + first_gid
            first_gid += tileset["tilecount"]
        return Packed(tilesets, pictures, gids, padding.layer_offset)

    def _parts(self, padding: Padding) -> Iterator[tuple[str, list[int], Box]]:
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

    def _tileset(self, tiles: list[Tile], box: Box) -> tuple[Json, bytes]:
        fewest = min(len(tiles), FEWEST_COLUMNS, _most_across(box))
        columns = max(fewest, math.ceil(math.sqrt(len(tiles))))
        rows = math.ceil(len(tiles) / columns)
        pixels = np.zeros((rows, box.height, columns, box.width, 4), np.uint8)
        for place, tile in enumerate(tiles):
            pixels[place // columns, :, place % columns] = crop(tile.sprite, box)
        image, file = Image.fromarray(pixels.reshape(rows * box.height, -1, 4)), io.BytesIO()
        image.save(file, "PNG", compress_level=3)
        tileset = {
            **{"tilewidth": box.width, "tileheight": box.height, "margin": 0, "spacing": 0},
            **{"tilecount": rows * columns, "columns": columns},
            **{"imagewidth": image.width, "imageheight": image.height},
            "properties": properties(**{BOARD_PROPERTY: VERSION}),
            "tiles": [
                {"id": place, "properties": _claimed(tile.claims), **self._collision(tile, box)}
                for place, tile in enumerate(tiles)
                if tile.claims
            ],
        }
        return tileset, file.getvalue()

    def _collision(self, tile: Tile, box: Box) -> Json:
        """The shapes from which an engine makes a tile's body."""
        outlines = [outline for claim in tile.claims for outline in self._solid_parts(*claim)]
        shapes = [
            object_of(number, "", "", "polygon", outline - box[:2])
            for number, outline in enumerate(outlines, start=1)
        ]
        if not shapes:
            return {}
        return {"objectgroup": object_layer("", 1, shapes, is_visible=True)}

    def _solid_parts(self, name: str, mask: int) -> list[NDArray[np.float64]]:
        """Water and the like are not solid, as a bridge on another layer may cross them."""
        terrain, geometry = self._terrains[name], self.geometry
        if terrain.impassable and terrain.kind == "area" and terrain.blocks_sight:
            return [np.array(geometry.sprite_outline, float)]
        if not (terrain.impassable and terrain.two_way):
            return []
        shape, middle = CellShape(geometry), (geometry.width / 2, geometry.height / 2)
        sides = [side for side in geometry.grid.straight_sides if mask >> side & 1]
        edges = (np.array(shape.edge(side)) for side in sides)
        return [np.vstack([edge, edge[::-1] * (1 - FENCE_DEPTH)]) + middle for edge in edges]


def _most_across(box: Box) -> int:
    return max(1, LONGEST_PICTURE // max(box.width, box.height))


def _claimed(claims: Sequence[Claim]) -> list[Json]:
    facts: dict[str, float | str] = {}
    for (terrain_key, mask_key), (terrain, mask) in zip(CLAIM_KEYS, claims, strict=False):
        facts |= {terrain_key: terrain, mask_key: mask}
    return properties(**facts)
