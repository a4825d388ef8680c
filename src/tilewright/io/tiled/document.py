"""A Tiled map joined with the tilesets, templates and pictures that it refers to."""

import copy
import posixpath
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from typing import Self

import numpy as np
from msgspec import structs

from tilewright import files
from tilewright.errors import InputError, located, quote
from tilewright.grid import Window, check_size
from tilewright.io.dependencies import Dependencies, resolve
from tilewright.io.parsing import Json, parse_json, refusing_deep_nesting
from tilewright.io.tiled import gids, tmx
from tilewright.io.tiled.gids import Gids
from tilewright.io.tiled.model import (
    BOARD_PROPERTY,
    RULES_PROPERTY,
    SHOWS_PROPERTY,
    Chunk,
    Element,
    Illustrated,
    LayerData,
    MapData,
    ObjectData,
    ObjectGroup,
    TemplateData,
    TileData,
    TilesetData,
    validate,
)
from tilewright.io.tiled.projection import Projection

# Each tile layer becomes an array over the whole map.
MAX_LAYER_CELLS = 2**28
PLAIN_TILE, NO_COLOR = TileData(), Element()


def parse(content: bytes) -> Json:
    """A map, tileset or template in either syntax, in the shape of Tiled's JSON."""
    if tmx.is_xml(content):
        return tmx.to_json(content, splits_csv=False)
    return parse_json(content, drops_nulls=True)


class Tileset:
    """Its pictures are found from `folder`, which is a path from the map's own."""

    def __init__(self, data: TilesetData, folder: str) -> None:
        self.data, self.folder = data, folder
        self.is_ours = BOARD_PROPERTY in data.property_values()
        # Only tiles with properties, shapes or a picture of their own are listed.
        self.tiles: dict[int, TileData]
        if isinstance(data.tiles, list):
            self.tiles = {tile.id: tile for tile in data.tiles}
        else:
            self.tiles = dict(data.tiles)
            for tile_id, properties in data.tileproperties.items():
                self.tiles[tile_id] = structs.replace(self.tile(tile_id), properties=properties)

    @property
    def picture_name(self) -> str:
        return resolve(self.folder, self.data.image)

    def tile(self, tile_id: int) -> TileData:
        return self.tiles.get(tile_id, PLAIN_TILE)

    def main_color(self, tile_id: int) -> tuple[Element, float]:
        """A tile's commonest color in a terrain set (Wang set), and its share of the tile."""
        used = self._colors.get(tile_id) or [NO_COLOR]
        color = max(used, key=used.count)
        return color, used.count(color) / len(used)

    @cached_property
    def _colors(self) -> dict[int, list[Element]]:
        """The colors at each tile's corners and sides."""
        found = {}
        if terrains := self.data.terrains:
            for tile_id, tile in self.tiles.items():
                found[tile_id] = self._pick_colors(terrains, tile.terrain[:4])
        for wang_set in self.data.wangsets:
            for each in wang_set.wangtiles if wang_set.colors else ():
                indices = [number - 1 for number in each.wangid[:8]]
                found[each.tileid] = self._pick_colors(wang_set.colors, indices)
        return found

    def _pick_colors(self, colors: Sequence[Element], indices: list[int]) -> list[Element]:
        if max(indices, default=0) >= len(colors):
            raise InputError(
                f"A tile of {quote(self.data.name)} has a color that its terrain set lacks. Open "
                "the tileset in Tiled and save it again."
            )
        return [colors[index] for index in indices if index >= 0]


@dataclass(frozen=True, eq=False)
class TiledObject:
    """An object with its template applied. `offset` is its layer's, and a tile has a `tileset`."""

    data: ObjectData
    offset: tuple[float, float] = (0, 0)
    tileset: Tileset | None = None
    tile_id: int = 0


@dataclass(frozen=True, eq=False)
class Layer:
    """Any layer but a group. `groups` are those that it lies in, the outermost first."""

    data: LayerData
    groups: tuple[LayerData, ...]

    @property
    def name(self) -> str:
        return self.data.name

    @property
    def lineage(self) -> tuple[LayerData, ...]:
        """Its groups and then itself. Each passes on its offset, opacity, tint and visibility."""
        return (*self.groups, self.data)

    @property
    def offset(self) -> tuple[float, float]:
        return (
            sum(each.offsetx or 0 for each in self.lineage),
            sum(each.offsety or 0 for each in self.lineage),
        )

    @property
    def is_visible(self) -> bool:
        return all(each.visible for each in self.lineage)


@dataclass(frozen=True, eq=False)
class TileLayer(Layer):
    """`gids` cover the map's window, and keep their flip flags."""

    gids: Gids

    @property
    def tile_ids(self) -> Gids:
        """The global ids without their flags."""
        return self.gids & np.uint32(gids.ID_BITS)


@dataclass(frozen=True, eq=False)
class ObjectLayer(Layer):
    objects: tuple[TiledObject, ...]


class TiledMap:
    """`window` is the part of Tiled's rows and cols that the map covers. `layers` go bottom up."""

    @refusing_deep_nesting()
    def __init__(self, document: Json, dependencies: Dependencies) -> None:
        if document.get("type", "map") != "map" or "layers" not in document:
            raise InputError("This is no Tiled map. If it is a tileset or template, open its map.")
        self.data, self.dependencies = validate(document, MapData), dependencies
        self.projection = Projection.of(self.data)
        self.properties = self.data.property_values()
        self._external_tileset = cache(self._read_tileset)
        self._template = cache(self._read_template)
        listed = sorted(self.data.tilesets, key=lambda each: each.firstgid)
        self.first_gids = [each.firstgid for each in listed]
        self.tilesets = [self._tileset(each, "") for each in listed]
        layers = list(_leaf_layers(self.data.layers, ()))
        self.window = self._window(layers)
        self.grid = self.projection.grid_over(self.window)
        self.layers = [self._read_layer(layer) for layer in layers]

    @property
    def is_ours(self) -> bool:
        return BOARD_PROPERTY in self.properties

    @property
    def user_tileset(self) -> Tileset | None:
        """The user's own tileset, if we drew the map with one."""
        if not any(SHOWS_PROPERTY in each.data.property_values() for each in self.layers):
            return None  # such a tileset may have been brought over from another map
        marked = (each for each in self.tilesets if RULES_PROPERTY in each.data.property_values())
        return next(marked, None)

    @property
    def tile_layers(self) -> list[TileLayer]:
        return [layer for layer in self.layers if isinstance(layer, TileLayer)]

    @property
    def object_layers(self) -> list[ObjectLayer]:
        return [layer for layer in self.layers if isinstance(layer, ObjectLayer)]

    @property
    def objects(self) -> list[TiledObject]:
        return [each for layer in self.object_layers for each in layer.objects]

    def with_layers(self, layers: Iterable[Layer]) -> Self:
        other = copy.copy(self)
        other.layers = list(layers)
        return other

    def find_tile(self, gid: int) -> tuple[Tileset, int]:
        """A tile's set, and its id there."""
        gid &= gids.ID_BITS
        index = bisect_right(self.first_gids, gid) - 1
        if index < 0:
            raise InputError(f"No tileset has tile {gid}. Add the tileset to the map in Tiled.")
        return self.tilesets[index], gid - self.first_gids[index]

    def tile(self, gid: int) -> TileData:
        tileset, tile_id = self.find_tile(gid)
        return tileset.tile(tile_id)

    def picture_names(self) -> list[str]:
        """Of all the pictures that the map refers to, as paths from its folder."""
        owners: list[tuple[str, Illustrated]] = [("", layer.data) for layer in self.layers]
        tilesets = (*self.tilesets, *(each.tileset for each in self.objects if each.tileset))
        for tileset in dict.fromkeys(tilesets):
            owners += [(tileset.folder, each) for each in (tileset.data, *tileset.tiles.values())]
        names = (resolve(folder, owner.image) for folder, owner in owners if owner.image)
        return list(dict.fromkeys(names))

    def _read_tileset(self, name: str) -> Tileset:
        with files.naming(self.dependencies.path_of(name)):
            data = validate(parse(self.dependencies.read(name)), TilesetData)
        return Tileset(data, posixpath.dirname(name))

    def _read_template(self, name: str) -> tuple[TemplateData, ObjectData]:
        with files.naming(self.dependencies.path_of(name)):
            template = validate(parse(self.dependencies.read(name)), TemplateData)
            return template, validate(template.object, ObjectData)

    def _tileset(self, listed: TilesetData, folder: str) -> Tileset:
        if listed.source is None:
            return Tileset(listed, folder)
        return self._external_tileset(resolve(folder, listed.source))

    def _window(self, layers: list[Layer]) -> Window:
        chunks = [window_of(chunk) for layer in layers for chunk in layer.data.chunks]
        declared = Window(0, 0, self.data.height, self.data.width)
        window = reduce(Window.joined, chunks) if chunks else declared
        check_size(*window.shape)
        count = sum(layer.data.type == "tilelayer" for layer in layers)
        if count * window.area > MAX_LAYER_CELLS:
            raise InputError(
                f"{count:,} layers of {window.area:,} cells are too many: the limit is "
                f"{MAX_LAYER_CELLS:,} in all. Merge or remove some layers."
            )
        return window

    def _read_layer(self, layer: Layer) -> Layer:
        data = layer.data
        if data.type == "imagelayer":
            return layer
        with located(f"Cannot read the layer {quote(layer.name)}"):
            if data.type == "tilelayer":
                return TileLayer(data, layer.groups, self._read_cells(data))
            validated = validate({"objects": data.objects}, ObjectGroup).objects
        offset, pairs = layer.offset, zip(validated, data.objects, strict=True)
        objects = tuple(self._read_object(each, stated, offset) for each, stated in pairs)
        return ObjectLayer(data, layer.groups, objects)

    def _read_cells(self, layer: LayerData) -> Gids:
        cells = np.zeros(self.window.shape, np.uint32)
        parts: list[Chunk] | list[LayerData] = layer.chunks
        if not parts and (layer.data or not self.data.infinite):
            parts = [layer]
        for part in parts:
            window = window_of(part)
            if not self.window.covers(window) or min(window.shape) < 1:
                raise InputError("it does not fit the map. Save the map again.")
            place = window.moved(-self.window.top, -self.window.left).slices
            cells[place] = gids.decode(part.data, layer.encoding, layer.compression, window.shape)
        return cells

    def _read_object(
        self, data: ObjectData, stated: Json, offset: tuple[float, float]
    ) -> TiledObject:
        """`stated` has the keys that the map itself gives, which override the template's."""
        if data.template:
            name = resolve("", data.template)
            template, defaults = self._template(name)
            properties = defaults.property_list() + data.property_list()
            data = validate(template.object | stated, ObjectData)
            data.properties = properties
            if "gid" not in stated:  # then it counts in the template's own tileset
                if not (template.tileset and data.gid):
                    return TiledObject(data, offset)
                tileset = self._tileset(template.tileset, posixpath.dirname(name))
                tile_id = (data.gid & gids.ID_BITS) - template.tileset.firstgid
                return TiledObject(data, offset, tileset, tile_id)
        if data.gid & gids.ID_BITS:
            return TiledObject(data, offset, *self.find_tile(data.gid))
        return TiledObject(data, offset)


def window_of(part: Chunk | LayerData) -> Window:
    top, left = int(part.y), int(part.x)
    return Window(top, left, top + int(part.height), left + int(part.width))


def _leaf_layers(layers: list[LayerData], groups: tuple[LayerData, ...]) -> Iterator[Layer]:
    for data in layers:
        if data.type == "group":
            yield from _leaf_layers(data.layers, (*groups, data))
        else:
            yield Layer(data, groups)
