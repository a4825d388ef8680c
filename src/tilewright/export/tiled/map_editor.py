"""Changes the layers, objects and tilesets of a Tiled map's text."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain, count
from typing import TypeVar

import numpy as np

from tilewright.errors import InputError
from tilewright.export.text_tree import Node
from tilewright.export.tiled import elements
from tilewright.export.tiled.map_text import XmlText, open_text
from tilewright.grid import Window
from tilewright.io.parsing import Json
from tilewright.io.tiled import gids
from tilewright.io.tiled.document import Layer, TiledMap, TiledObject, TileLayer, Tileset, window_of
from tilewright.io.tiled.gids import Gids

Part = TypeVar("Part")

HIGHEST_ID = 2**31 - 1
DEFAULT_CHUNK_SHAPE = (16, 16)
# An old tileset does not say how many tiles it has, so this many ids are left to it.
MAX_UNCOUNTED_TILES = 2**14


class MapEditor:
    """`document` stays the map as it was. Its layers, objects and tilesets name what to change."""

    def __init__(self, content: bytes, document: TiledMap) -> None:
        self.document, self.text = document, open_text(content)
        text, self._nodes = self.text, dict[Layer | TiledObject, Node]()
        self._nodes |= _pair_up(document.layers, list(text.layers()))
        for layer in document.object_layers:
            self._nodes |= _pair_up(layer.objects, text.parts(self._nodes[layer], "object"))
        first_gids = [listed.firstgid for listed in document.data.tilesets]
        self._tileset_nodes = _pair_up(first_gids, text.parts(text.root, "tileset"))
        self._layer_names = {layer.name for layer in document.layers}
        object_ids = [item.data.id for item in document.objects]
        layer_ids = [each.id for layer in document.layers for each in layer.lineage]
        data = document.data
        self._stated_ids = {"object": data.nextobjectid, "layer": data.nextlayerid}
        self._next_ids = {
            kind: max(self._stated_ids[kind] or 1, max(used, default=0) + 1, len(used) + 1)
            for kind, used in (("object", object_ids), ("layer", layer_ids))
        }

    def node(self, part: Layer | TiledObject) -> Node:
        return self._nodes[part]

    def _with_new_id(self, kind: str, item: Json) -> Json:
        new_id = self._next_ids[kind]
        if new_id >= HIGHEST_ID:
            raise InputError(
                f"The map's {kind} ids run past {HIGHEST_ID:,}, which is Tiled's limit. Correct "
                f"next{kind}id and any id that high."
            )
        self._next_ids[kind] += 1
        if self._stated_ids[kind] is not None:
            self.text.set(self.text.root, f"next{kind}id", new_id + 1)
        return item | {"id": new_id}

    def set_property(self, name: str, value: float | str | None, node: Node | None = None) -> None:
        """Of the map, unless a `node` is given. None removes it."""
        item = None if value is None else elements.properties({name: value})[0]
        self.text.set_property(node or self.text.root, name, item)

    # Layers

    def _add_layer(self, layer: Json) -> Node:
        """On top. If its name is taken, it gets a number."""
        names = chain([layer["name"]], (f"{layer['name']} {number}" for number in count(2)))
        name = next(name for name in names if name not in self._layer_names)
        self._layer_names.add(name)
        layer = self._with_new_id("layer", layer | {"name": name})
        return self.text.add(self.text.root, "layer", layer)

    def remove_layer(self, layer: Layer) -> None:
        self.node(layer).remove()
        self._layer_names.discard(layer.name)

    def add_objects(
        self, name: str, objects: Iterable[Json], *, is_visible: bool, on_new_layer: bool = False
    ) -> None:
        """To the layer of that name if there is one, and else to a new one that `is_visible`."""
        new_objects = [self._with_new_id("object", item) for item in objects]
        layers = self.document.object_layers
        found = [layer for layer in layers if layer.name == name and layer.offset == (0, 0)]
        if found and not on_new_layer:
            for item in new_objects:
                self.text.add(self.node(found[-1]), "object", item)
        elif new_objects:
            self._add_layer(elements.object_layer(name, 0, new_objects, is_visible=is_visible))

    def add_tile_layer(self, settings: Json, cells: Gids) -> Node:
        """`settings` has its name, and any other keys of a layer."""
        window = self.document.window
        layer = {"type": "tilelayer", "id": 0, **elements.tile_layer_keys(window.shape)}
        encoded = gids.encode(cells, compresses=bool(settings.get("compression")))
        if self.document.data.infinite:
            chunk = _chunk_over(window) | {"data": encoded.pop("data")}
            layer |= {"startx": window.left, "starty": window.top, "chunks": [chunk]}
        layer |= {key: value for key, value in settings.items() if key != "data"}
        return self._add_layer(layer | encoded)

    def set_cells(self, layer: TileLayer, cells: Gids) -> None:
        """In the layer's own encoding. On an infinite map, only chunks that change are written."""
        node, whole, is_unwritten = self.node(layer), self.document.window, cells != layer.gids
        if not (self.document.data.infinite or layer.data.chunks):
            if is_unwritten.any():
                self.text.set_data(node, self._encode(layer, cells))
            return

        def write_chunk(chunk_node: Node, chunk: Window) -> None:
            place = chunk.moved(-whole.top, -whole.left).slices
            if is_unwritten[place].any():
                is_unwritten[place] = False
                self.text.set_data(chunk_node, self._encode(layer, cells[place]))

        chunks = list(map(window_of, layer.data.chunks))
        for chunk, chunk_node in _pair_up(chunks, self.text.parts(node, "chunk")).items():
            write_chunk(chunk_node, chunk)
        rows, cols = chunks[0].shape if chunks else DEFAULT_CHUNK_SHAPE
        for row, col in np.argwhere(is_unwritten).tolist():
            if is_unwritten[row, col]:
                top, left = (row + whole.top) // rows * rows, (col + whole.left) // cols * cols
                chunk = Window(top, left, top + rows, left + cols).within(whole)
                write_chunk(self.text.add(node, "chunk", _chunk_over(chunk)), chunk)

    def _encode(self, layer: Layer, cells: Gids) -> str | list[int]:
        is_xml = isinstance(self.text, XmlText)
        return gids.encode_as(cells, layer.data.encoding, layer.data.compression, is_xml=is_xml)

    # Tilesets

    def remove_unused_tilesets(
        self, candidates: Iterable[Tileset], *, ignoring: Collection[Layer]
    ) -> None:
        """`ignoring` the layers that are about to be removed or drawn again."""
        document, unused = self.document, set(candidates)
        unused -= {item.tileset for item in document.objects}
        for layer in document.tile_layers:
            if unused and layer not in ignoring:
                used = np.unique(layer.tile_ids).tolist()
                unused -= {document.find_tile(gid)[0] for gid in used if gid}
        for first_gid, tileset in zip(document.first_gids, document.tilesets, strict=True):
            if tileset in unused and first_gid in self._tileset_nodes:
                self._tileset_nodes.pop(first_gid).remove()

    def add_tilesets(self, tilesets: Iterable[Json]) -> int:
        """Their gids count from 1. Returns what is added to those, to follow the map's own."""
        document, shift = self.document, 0
        for first_gid, tileset in zip(document.first_gids, document.tilesets, strict=True):
            if first_gid in self._tileset_nodes:
                stated = tileset.data.tilecount
                size = MAX_UNCOUNTED_TILES if stated is None else stated
                shift = max(shift, first_gid - 1 + max(size, max(tileset.tiles, default=-1) + 1))
        if shift > gids.ID_BITS - MAX_UNCOUNTED_TILES:
            raise InputError(
                f"The map's tile ids run past {gids.ID_BITS:,}, which is Tiled's limit. Correct "
                "its tilesets' firstgid and tilecount."
            )
        for new in tilesets:
            self.text.add(self.text.root, "tileset", new | {"firstgid": new["firstgid"] + shift})
        return shift


def _chunk_over(window: Window) -> Json:
    height, width = window.shape
    return {"x": window.left, "y": window.top, "width": width, "height": height}


def _pair_up(parts: Sequence[Part], nodes: list[Node]) -> dict[Part, Node]:
    """The parser and the text's editor list the same parts, unless the file is most unusual."""
    if len(parts) != len(nodes):
        raise InputError("The map is not as Tiled writes one. Save it there, and then change it.")
    return dict(zip(parts, nodes, strict=True))
