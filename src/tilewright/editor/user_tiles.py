"""The user's own tiles: the palette of a Tiled map, and the tileset that a board is drawn with.

A brush's id is a tile's gid, "0" to erase, or "terrain:" and the place of a Wang set's color.
"""

import math
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image, ImageOps

from tilewright.board import Board
from tilewright.drawing.picture import png_of
from tilewright.editor.folder import is_upload
from tilewright.errors import InputError, quote
from tilewright.grid import CellLike
from tilewright.io import kept_tilesets
from tilewright.io.tiled import edit_layer, gids
from tilewright.io.tiled.art import Pictures
from tilewright.io.tiled.document import Tileset
from tilewright.io.tiled.gids import ID_BITS
from tilewright.io.tiled.inference import cell_offset
from tilewright.io.tiled.layers import read_gids
from tilewright.io.tiled.meaning import TileMeanings
from tilewright.io.tiled.reader import FORMAT, TiledAttachment
from tilewright.io.tiled.tileset_rules import wang_sets
from tilewright.io.tiled.wang import WangTiles
from tilewright.scene.tileset import UserTileset

ERASER = "0"
# In pixels: the longest side of a tile in the palette, and of a sheet's picture.
LARGEST_SWATCH, LARGEST_SHEET = 64, 4096
MAX_SHEET_TILES = 2**16


class TileBrush(NamedTuple):
    """`layer` is the one on which the map mostly uses it."""

    id: str
    label: str
    layer: str


class TileSheet(NamedTuple):
    """`tile_size` is that of each tile in the sheet's picture."""

    name: str
    columns: int
    tile_size: tuple[int, int]
    gids: list[int]


class TilePalette(NamedTuple):
    """`layers` are the names of their attributes, from the bottom up."""

    layers: list[str]
    terrains: list[TileBrush]
    sheets: list[TileSheet]


class WangBrush(NamedTuple):
    tiles: WangTiles
    color: int
    swatch: int


class MapTiles:
    """All that a map can be painted with. Only tiles that have a picture are offered."""

    def __init__(self, meanings: TileMeanings, pictures: Pictures) -> None:
        self._document = document = meanings.document
        self._layers, self._pictures = meanings.layers, pictures
        self._is_opaque = cache(self._check_opaque)
        self._uses = {name: _count_tiles(layer.tile_ids) for name, layer in self._layers.items()}
        # How far each layer's tiles lie from their cells, in rows and cols.
        self.offsets = {name: cell_offset(each, document) for name, each in self._layers.items()}
        self.visible_layers = [name for name, layer in self._layers.items() if layer.is_visible]
        self.wang_brushes: dict[str, WangBrush] = {}
        self.palette = TilePalette(list(self._layers), [], [])
        self._gids: set[int] = set()
        ends = [*document.first_gids[1:], ID_BITS + 1]
        for tileset, first, end in zip(document.tilesets, document.first_gids, ends, strict=False):
            if tileset not in edit_layer.find_tilesets(document):
                with suppress(InputError):  # its picture is missing
                    self._add_tileset(tileset, first, end - first)

    def _add_tileset(self, tileset: Tileset, first_gid: int, room: int) -> None:
        data = tileset.data
        if data.image:
            rows, columns = self._pictures.sheet_shape(tileset)
            ids = list(range(min(rows * columns, data.tilecount or room, room, MAX_SHEET_TILES)))
            size = data.tilewidth, data.tileheight
        else:
            sizes = {}
            for tile_id in (each for each in sorted(tileset.tiles) if each < room):
                with suppress(InputError):
                    sizes[tile_id] = self._pictures.tile_image(tileset, tile_id).size
            ids, columns = list(sizes), math.isqrt(max(len(sizes) - 1, 0)) + 1
            size = tuple(np.max([(1, 1), *sizes.values()], axis=0).tolist())
        if not ids or not first_gid:
            return
        longest = min(LARGEST_SWATCH, LARGEST_SHEET // max(columns, len(ids) // columns))
        width, height = (max(1, length * min(longest, max(size)) // max(size)) for length in size)
        sheet = TileSheet(data.name, columns, (width, height), [first_gid + n for n in ids])
        self.palette.sheets.append(sheet)
        self._gids.update(sheet.gids)
        for index, wang_set in enumerate(wang_sets(tileset)):
            tiles = WangTiles(wang_set, tileset, first_gid, set(ids))
            for number in tiles.colors:
                color, filled = wang_set.colors[number - 1], tiles.filled_with(number)
                likeliest = int(filled.gids[np.diff(filled.sums, prepend=0).argmax()])
                swatch = first_gid + color.tile if color.tile in ids else likeliest
                brush = f"terrain:{first_gid}:{index}:{number}"
                self.wang_brushes[brush] = WangBrush(tiles, number, swatch)
                label = color.name or f"{wang_set.name or data.name} {number}"
                layer = self._layer_using(filled.gids.tolist(), tiles.tiles_with(number))
                self.palette.terrains.append(TileBrush(brush, label, layer))

    def gid_of(self, brush: str) -> int:
        """The tile that a brush paints, or that stands for it."""
        if brush in self.wang_brushes:
            return self.wang_brushes[brush].swatch
        gid = int(brush) if brush.isdecimal() and len(brush) <= len(str(2**32)) else -1
        if gid and not (0 < gid < 2**32 and gid & ID_BITS in self._gids):
            raise InputError(f"This map has no tile {quote(brush)}. Pick one from the palette.")
        return gid

    def check_own(self, tiles: gids.Gids) -> None:
        for gid in np.unique(tiles & np.uint32(ID_BITS)).tolist():
            if gid and gid not in self._gids and not any(gid in n for n in self._uses.values()):
                raise InputError(f"This map has no tile {gid}. Paste only what was copied from it.")

    def usual_layer(self, brush: str) -> str:
        stated = (each.layer for each in self.palette.terrains if each.id == brush)
        return next(stated, None) or self._layer_using([self.gid_of(brush)])

    def _layer_using(self, tiles: list[int], related: Iterable[int] = ()) -> str:
        """Where the map has most of these tiles, or else of those like them."""
        gid = tiles[0] & ID_BITS
        tileset = self._document.find_tile(gid)[0]
        used = {each for counts in self._uses.values() for each in counts} & self._gids
        kin = [each for each in used if self._document.find_tile(each)[0] is tileset]
        # A tile that can be seen through would leave a hole in the ground.
        alike = (each for each in kin if self._is_opaque(each) == self._is_opaque(gid))
        for group in (tiles, related, alike, kin):
            ids = {each & ID_BITS for each in group}
            totals = {name: sum(uses[n] for n in ids) for name, uses in self._uses.items()}
            if any(totals.values()):
                return max(totals, key=totals.__getitem__)
        return (self.visible_layers or self.palette.layers)[0 if self._is_opaque(gid) else -1]

    def _check_opaque(self, gid: int) -> bool:
        return bool(np.asarray(self.image(gid).getchannel("A")).all())

    def image(self, gid: int) -> Image.Image:
        return self._pictures.tile_image(*self._document.find_tile(gid))

    def cells_on(self, layer: str, cells: np.ndarray) -> np.ndarray:
        """The layer's cells whose tiles lie over these, as the layer may have an offset."""
        moved: np.ndarray = cells - self.offsets[layer]
        return moved[((moved >= 0) & (moved < self._document.grid.shape)).all(axis=1)]


def _count_tiles(ids: gids.Gids) -> Counter[int]:
    used, keys = gids.unique(ids)
    return Counter(dict(zip(used.tolist(), np.bincount(keys.ravel()).tolist(), strict=True)))


_map_tiles = WeakKeyDictionary[TileMeanings, MapTiles]()


def tiled_source(board: Board) -> TiledAttachment | None:
    """The map whose tile layers the board holds."""
    source = board.attachments.get(FORMAT)
    return source if isinstance(source, TiledAttachment) and source.has_layers_on(board) else None


def tilesets_of(board: Board) -> object:
    """It is equal for two Tiled maps on which a tile's number means the same, and else None."""
    if (source := tiled_source(board)) is None:
        return None
    document = source.meanings.document
    return [
        (first, each.data.name, each.data.tilecount, PurePosixPath(each.data.image).name)
        for first, each in zip(document.first_gids, document.tilesets, strict=True)
        if each not in edit_layer.find_tilesets(document)
    ]


def _find_tiles(board: Board) -> MapTiles | None:
    source = tiled_source(board)
    if source is None or not source.has_art or not source.meanings.layers:
        return None
    if source.meanings not in _map_tiles:
        _map_tiles[source.meanings] = MapTiles(source.meanings, source.pictures)
    tiles = _map_tiles[source.meanings]
    return tiles if tiles.palette.sheets and source.can_be_drawn else None


def map_tiles(board: Board) -> MapTiles:
    if (tiles := _find_tiles(board)) is None:
        raise InputError(
            "This map has no tiles of its own to paint with. Open a Tiled map with its tilesets "
            "and their pictures."
        )
    return tiles


def palette_of(board: Board) -> TilePalette | None:
    """None unless the board is someone else's Tiled map, and its art can be drawn."""
    tiles = _find_tiles(board)
    return tiles.palette if tiles else None


def lacks_pictures(board: Board) -> bool:
    """Whether its Tiled map refers to a picture that is missing. A map opens without them."""
    source = board.attachments.get(FORMAT)
    return isinstance(source, TiledAttachment) and bool(source.missing_pictures)


def _fitted(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    if image.width <= size[0] and image.height <= size[1]:
        return image
    factor = min(size[0] / image.width, size[1] / image.height)
    return ImageOps.fit(image, (math.ceil(image.width * factor), math.ceil(image.height * factor)))


def brush_picture(board: Board, brush_id: str) -> bytes:
    """A PNG."""
    tiles = map_tiles(board)
    gid = tiles.gid_of(brush_id)
    image = tiles.image(gid) if gid else Image.new("RGBA", (1, 1))
    return png_of(_fitted(image, (LARGEST_SWATCH, LARGEST_SWATCH)))


def sheet_picture(board: Board, index: int) -> bytes:
    """A PNG of a sheet's tiles in reading order, with no gaps. A smaller tile is centered."""
    tiles = map_tiles(board)
    if not 0 <= index < len(tiles.palette.sheets):
        raise InputError(f"This map has no tileset {index}. Pick one from the palette.")
    _, columns, (width, height), listed = tiles.palette.sheets[index]
    sheet = Image.new("RGBA", (columns * width, math.ceil(len(listed) / columns) * height))
    for place, gid in enumerate(listed):
        image, (row, col) = _fitted(tiles.image(gid), (width, height)), divmod(place, columns)
        left, top = (width - image.width) // 2, (height - image.height) // 2
        sheet.paste(image, (col * width + left, row * height + top))
    return png_of(sheet)


def brush_at(board: Board, cell: CellLike) -> tuple[str, str] | None:
    """The brush and the layer of a cell's topmost visible tile."""
    tiles, cells = _find_tiles(board), np.array([board.cell(cell)])
    if tiles is None:
        return None
    for layer in reversed(tiles.visible_layers):
        if (found := read_gids(board, layer, tuple(tiles.cells_on(layer, cells).T))).any():
            return str(found[0] & ID_BITS), layer
    return None


# A tileset with rules


def tileset_of(board: Board) -> UserTileset | None:
    """The one that was chosen for the board, or else the one that we drew its Tiled map with."""
    return kept_tilesets.find(board)


def with_tileset(board: Board, path: Path | None) -> Board:
    """A copy that keeps this tileset and its pictures. With None, it keeps none."""
    copied = board.copy()
    copied.attachments.pop(kept_tilesets.FORMAT, None)
    if path is not None:
        kept_tilesets.attach(copied, path, is_flat=is_upload(path))
    return copied
