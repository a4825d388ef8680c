"""Changes the layers, objects and tilesets of a Tiled map's text."""

import base64
import gzip
import zlib
from collections.abc import Callable, Iterable
from itertools import chain, count

import numpy as np
import zstandard

from tilewright.errors import InputError
from tilewright.export.tiled.map_text import MapText, Node
from tilewright.grid import Window
from tilewright.io.json_files import Json
from tilewright.io.tiled import gids
from tilewright.io.tiled.document import Document, Layer, Thing, is_xml, window_of
from tilewright.io.tiled.gids import Gids
from tilewright.io.tiled.objects import object_layer, properties
from tilewright.io.tiled.tileset import Tileset

HIGHEST_ID = 2**31 - 1
USUAL_CHUNK = (16, 16)
# An old tileset does not say how many tiles it has, so this many ids are left to it.
MOST_UNCOUNTED_TILES = 2**14
PACKERS: dict[str, Callable[[bytes], bytes]] = {
    "": bytes,
    "zlib": zlib.compress,
    "gzip": lambda cells: gzip.compress(cells, mtime=0),
    "zstd": zstandard.compress,
}


class MapEditor:
    """`document` is the map as it was, and its layers, things and tilesets name what to change."""

    def __init__(self, content: bytes, document: Document) -> None:
        self.document, self.text, self._is_xml = document, MapText.of(content), is_xml(content)
        text, self._nodes = self.text, dict[int, Node]()
        for layer, node in zip(document.layers, text.layers(), strict=True):
            self._nodes[id(layer)] = node
            self._nodes |= zip(map(id, layer.things), text.parts(node, "object"), strict=False)
        listed = text.parts(text.root, "tileset")
        listed.sort(key=lambda node: int(str(text.get(node, "firstgid"))))
        self._tilesets = dict(zip(document.first_gids, listed, strict=True))
        things = [thing.facts for layer in document.layers for thing in layer.things]
        groups = [group for layer in document.layers for group in (layer.facts, *layer.groups)]
        self._next_ids = {
            "object": self._first_free("object", things),
            "layer": self._first_free("layer", groups),
        }
        self._names = {layer.name for layer in document.layers}

    def node(self, part: Layer | Thing) -> Node:
        return self._nodes[id(part)]

    def _first_free(self, what: str, items: list[Json]) -> int:
        used = max((int(item.get("id", 0)) for item in items), default=0)
        return max(int(self.document.facts.get(f"next{what}id", 1)), used + 1, len(items) + 1)

    def _numbered(self, what: str, item: Json) -> Json:
        number = self._next_ids[what]
        if number >= HIGHEST_ID:
            raise InputError(
                f"The map's {what} ids run past {HIGHEST_ID:,}, which is Tiled's limit. Correct "
                f"next{what}id and any id that high."
            )
        self._next_ids[what] += 1
        if f"next{what}id" in self.document.facts:
            self.text.set(self.text.root, f"next{what}id", number + 1)
        return item | {"id": number}

    def set_property(self, name: str, value: float | str | None, node: Node | None = None) -> None:
        """Of the map, unless a `node` is given. None removes it."""
        (item,) = [{"name": name}] if value is None else properties(**{name: value})
        self.text.set_property(node or self.text.root, item)

    # Layers

    def add_layer(self, layer: Json) -> Node:
        """On top, under a name of its own."""
        names = chain([layer["name"]], (f"{layer['name']} {number}" for number in count(2)))
        name = next(name for name in names if name not in self._names)
        self._names.add(name)
        return self.text.add(
            self.text.root, "layer", self._numbered("layer", layer | {"name": name})
        )

    def remove_layer(self, layer: Layer) -> None:
        self.text.remove(self.node(layer))
        self._names.discard(layer.name)

    def add_objects(
        self, name: str, objects: Iterable[Json], *, is_visible: bool, is_apart: bool = False
    ) -> None:
        """To the layer of that name, unless they are kept apart or there is none."""
        numbered = [self._numbered("object", item) for item in objects]
        found = [
            layer
            for layer in self.document.layers
            if (layer.name, layer.facts["type"], layer.look[:2]) == (name, "objectgroup", (0, 0))
        ]
        if found and not is_apart:
            for item in numbered:
                self.text.add(self.node(found[-1]), "object", item)
        elif numbered:
            self.add_layer(object_layer(name, 0, numbered, is_visible=is_visible))

    def add_tile_layer(self, layer: Json, cells: Gids) -> Node:
        """`layer` has its name, and any other keys but those of its size and its cells."""
        window = self.document.window
        size = {"width": window.shape[1], "height": window.shape[0]}
        usual = {
            "type": "tilelayer",
            "id": 0,
            **size,
            "x": 0,
            "y": 0,
            "opacity": 1,
            "visible": True,
        }
        encoded = gids.encoded(cells, is_compressed=bool(layer.get("compression")))
        if self.document.facts.get("infinite"):
            chunk = {"x": window.left, "y": window.top, **size, "data": encoded.pop("data")}
            usual |= {"startx": window.left, "starty": window.top, "chunks": [chunk]}
        return self.add_layer(usual | {k: v for k, v in layer.items() if k != "data"} | encoded)

    def set_cells(self, layer: Layer, cells: Gids) -> None:
        """In the layer's own encoding. On an infinite map, only chunks that change are written."""
        assert layer.gids is not None
        node, whole, is_due = self.node(layer), self.document.window, cells != layer.gids
        if not self.document.facts.get("infinite"):
            if is_due.any():
                self.text.set_data(node, self._data(layer, cells))
            return

        def take(chunk: Window) -> str | list[int]:
            place = chunk.moved(-whole.top, -whole.left).slices
            is_due[place] = False
            return self._data(layer, cells[place])

        chunks = [window_of(facts) for facts in layer.facts.get("chunks", ())]
        for chunk, part in zip(chunks, self.text.parts(node, "chunk"), strict=True):
            if is_due[chunk.moved(-whole.top, -whole.left).slices].any():
                self.text.set_data(part, take(chunk))
        rows, cols = chunks[0].shape if chunks else USUAL_CHUNK
        for row, col in np.argwhere(is_due).tolist():
            if is_due[row, col]:
                top, left = (row + whole.top) // rows * rows, (col + whole.left) // cols * cols
                chunk = Window(top, left, top + rows, left + cols).within(whole)
                height, width = chunk.shape
                facts = {"x": chunk.left, "y": chunk.top, "width": width, "height": height}
                self.text.set_data(self.text.add(node, "chunk", facts), take(chunk))

    def _data(self, layer: Layer, cells: Gids) -> str | list[int]:
        encoding = layer.facts.get("encoding")
        if encoding == "base64":
            pack = PACKERS[layer.facts.get("compression") or ""]
            return base64.b64encode(pack(cells.astype(gids.STORED).tobytes())).decode()
        if encoding == "csv" and self._is_xml:
            return "\n" + ",\n".join(",".join(map(str, row)) for row in cells.tolist()) + "\n"
        numbers: list[int] = cells.ravel().tolist()
        return numbers

    # Tilesets

    def remove_tilesets(self, unwanted: Iterable[Tileset], emptied: Iterable[Layer]) -> None:
        """Those of them that nothing uses, but for the layers that are to be `emptied`."""
        gone, document = set(map(id, emptied)), self.document
        used = {thing.tileset for layer in document.layers for thing in layer.things}
        for layer in document.layers:
            if layer.gids is not None and id(layer) not in gone:
                ids = np.unique(layer.gids & np.uint32(gids.ID_BITS)).tolist()
                used |= {document.tile_of(gid)[0] for gid in ids if gid}
        unused = set(unwanted) - used
        for first, tileset in zip(document.first_gids, document.tilesets, strict=True):
            if tileset in unused and first in self._tilesets:
                self.text.remove(self._tilesets.pop(first))

    def add_tilesets(self, tilesets: Iterable[Json]) -> int:
        """Their first ids count from 1. Returns what is added to those, to follow the others."""
        document, shift = self.document, 0
        for first, tileset in zip(document.first_gids, document.tilesets, strict=True):
            if first in self._tilesets:
                listed = max(
                    (int(tile["id"]) + 1 for tile in tileset.tiles if "id" in tile), default=0
                )
                size = max(int(tileset.facts.get("tilecount", MOST_UNCOUNTED_TILES)), listed)
                shift = max(shift, first - 1 + size)
        for new in tilesets:
            self.text.add(self.text.root, "tileset", new | {"firstgid": new["firstgid"] + shift})
        return shift
