"""Gathers the tiles that a map uses into tilesets, each with one picture."""

import io
import math
from collections.abc import Callable, Hashable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.drawing.canvas import Box, Sprite, on_box
from tilewright.formats.json_files import Json
from tilewright.formats.tiled.objects import properties
from tilewright.formats.tiled.tileset import BOARD_PROPERTY, CLAIM_KEYS
from tilewright.grid import Geometry

# A terrain and its mask, which a tile stands for.
Claim = tuple[str, int]

FEWEST_COLUMNS = 8
VERSION = 1


class TileLayer(NamedTuple):
    """Each cell is an index into `TileSheets.tiles` plus one, or 0 if it is empty."""

    name: str
    cells: NDArray[np.uint32]


class Tile(NamedTuple):
    sheet: str
    claims: tuple[Claim, ...]
    sprite: Sprite


class TileSheets:
    """Sprites are pressed at a cell's corner in `geometry`."""

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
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

    def packed(self, folder: str) -> tuple[list[Json], dict[str, bytes], NDArray[np.uint32]]:
        """The tilesets, their pictures by file name, and the global id of each tile's number."""
        by_sheet: dict[str, list[int]] = {}
        for number, tile in enumerate(self.tiles, start=1):
            by_sheet.setdefault(tile.sheet, []).append(number)
        tilesets, pictures, first_gid = [], dict[str, bytes](), 1
        gids = np.zeros(len(self.tiles) + 1, np.uint32)
        for sheet, numbers in by_sheet.items():
            # Terrains' names may differ only in case, which a disk may ignore.
            is_taken = f"{sheet}.png".casefold() in map(str.casefold, pictures)
            name = f"{sheet}-{first_gid}.png" if is_taken else f"{sheet}.png"
            tileset, pictures[name] = self._tileset([self.tiles[number - 1] for number in numbers])
            tilesets.append(
                {"firstgid": first_gid, "name": sheet, "image": f"{folder}/{name}"} | tileset
            )
            if sheet in self.wang_sets:
                tilesets[-1]["wangsets"] = [self.wang_sets[sheet]]
            gids[numbers] = np.arange(len(numbers)) + first_gid
            first_gid += tileset["tilecount"]
        return tilesets, pictures, gids

    def _tileset(self, tiles: list[Tile]) -> tuple[Json, bytes]:
        box = Box(0, 0, self.geometry.width, self.geometry.height)
        box = reduce(Box.joined, (_box_of(tile.sprite) for tile in tiles), box)
        # Centered on the cell, so that a tile stays in place when Tiled flips or turns it.
        width, height = self.geometry.width, self.geometry.height
        box = box.joined(
            Box(width - box.right, height - box.bottom, width - box.left, height - box.top)
        )
        columns = min(len(tiles), max(FEWEST_COLUMNS, math.isqrt(len(tiles))))
        rows = math.ceil(len(tiles) / columns)
        pixels = np.zeros((rows, box.height, columns, box.width, 4), np.uint8)
        for place, tile in enumerate(tiles):
            pixels[place // columns, :, place % columns] = on_box(tile.sprite, box)
        image, file = Image.fromarray(pixels.reshape(rows * box.height, -1, 4)), io.BytesIO()
        image.save(file, "PNG", compress_level=3)
        tileset = {
            **{"tilewidth": box.width, "tileheight": box.height, "margin": 0, "spacing": 0},
            **{"tilecount": rows * columns, "columns": columns},
            **{"imagewidth": image.width, "imageheight": image.height},
            # Tiled stands a tile on its cell's bottom left corner.
            "tileoffset": {"x": box.left, "y": box.bottom - self.geometry.height},
            "properties": properties(**{BOARD_PROPERTY: VERSION}),
            "tiles": [
                {"id": place, "properties": _claimed(tile.claims)}
                for place, tile in enumerate(tiles)
                if tile.claims
            ],
        }
        return tileset, file.getvalue()


def _box_of(sprite: Sprite) -> Box:
    height, width, _ = sprite.pixels.shape
    return Box(0, 0, width, height).moved(sprite.left, sprite.top)


def _claimed(claims: Sequence[Claim]) -> list[Json]:
    facts: dict[str, float | str] = {}
    for (terrain_key, mask_key), (terrain, mask) in zip(CLAIM_KEYS, claims, strict=False):
        facts |= {terrain_key: terrain, mask_key: mask}
    return properties(**facts)
