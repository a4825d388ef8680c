"""Gives a map another size. Its tiles and objects stay where they are on the board."""

import json
from collections.abc import Iterator, Mapping

import numpy as np

from tilewright.board import Board
from tilewright.grid import Geometry, Window
from tilewright.io import twmap
from tilewright.io.parsing import Json, parse_json
from tilewright.io.tiled import edit_layer, gids, roundtrip, tmx, user_tiles
from tilewright.io.tiled.checksum import CHECKSUM_PROPERTY, art_checksum
from tilewright.io.tiled.document import Layer, ObjectLayer, TiledMap, TileLayer, parse
from tilewright.io.tiled.gids import Gids
from tilewright.io.tiled.model import BOARD_PROPERTY
from tilewright.io.tiled.objects import ROOM_CLASS
from tilewright.io.xml_editing import XmlElement, find_elements, splice

# New values for some of a map's properties. None removes one.
Properties = Mapping[str, str | None]


def can_crop(document: TiledMap) -> bool:
    """An infinite map's size follows from its chunks. An isometric one's pictures would move."""
    has_chunks = document.data.infinite or any(layer.data.chunks for layer in document.layers)
    has_pictures = any(layer.data.image for layer in document.layers)
    return not (has_chunks or (document.projection.is_isometric and has_pictures))


def crop(content: bytes, document: TiledMap, window: Window) -> bytes:
    """Objects outside the window are kept. Our edits and rooms go, as saving writes them again."""
    properties: dict[str, str | None] = {edit_layer.CHANGES_PROPERTY: None}
    beyond: dict[TileLayer, Gids] = {}
    if document.is_ours:
        board = roundtrip.embedded_board(document)._crop_contents(window)
        properties[BOARD_PROPERTY], beyond = twmap.to_base64(board), _user_tiles(document, board)
    content = _Cropper(document, window, properties, beyond).rewrite(content)
    if not document.is_ours or document.properties.get(CHECKSUM_PROPERTY) != art_checksum(document):
        return content
    # Art that nobody had touched may still be drawn again.
    cropped = TiledMap(parse(content), document.dependencies)
    checksum = {CHECKSUM_PROPERTY: art_checksum(cropped)}
    return _Cropper(cropped, cropped.window, checksum, {}).rewrite(content)


def _user_tiles(document: TiledMap, board: Board) -> dict[TileLayer, Gids]:
    """What the user's tileset draws for a board. New cells would otherwise have no ground."""
    if document.user_tileset is None:
        return {}
    chosen, planes = user_tiles.TileComparison(document, document.user_tileset, board), {}
    for shows, layer in user_tiles.drawn_layers(document).items():
        planes[layer] = cells = np.zeros(board.shape, np.uint32)
        for placed in (each for each in chosen.layer(shows).contents if each.key):
            cells.flat[placed.cells] = placed.tiles + chosen.first_gid
    return planes


class _Cropper:
    """`beyond` has a layer's tiles for the cells that the map did not cover."""

    def __init__(
        self,
        document: TiledMap,
        window: Window,
        properties: Properties,
        beyond: Mapping[TileLayer, Gids],
    ) -> None:
        self._document, self._window = document, window
        self._properties, self._beyond = properties, beyond
        self._layers: Iterator[Layer] = iter(document.layers)
        self._edits = edit_layer.find_layers(document)
        old, grid = document.projection.geometry, document.projection.grid_over(window)
        new = Geometry(grid, old.width, old.height, old.pitch)
        self._shift = np.subtract(new.corners(0, 0), old.corners(window.top, window.left)).tolist()
        self._size: Json = {"width": grid.cols, "height": grid.rows}
        self._stagger = {"staggerindex": grid.layout.partition("-")[0]} if grid.is_hex else {}

    def rewrite(self, content: bytes) -> bytes:
        if not tmx.is_xml(content):
            return json.dumps(self._json_map(parse_json(content))).encode()
        text = self._xml_map(content.decode(errors="surrogateescape"))
        return text.encode(errors="surrogateescape")

    def _data(self, layer: TileLayer, *, is_xml: bool) -> str | list[int]:
        window, data = self._window, layer.data
        cells = self._beyond.get(layer, np.zeros(window.shape, np.uint32))
        if (shared := window.within(self._document.window)).area:
            cells[shared.moved(-window.top, -window.left).slices] = layer.gids[shared.slices]
        return gids.encode_as(cells, data.encoding, data.compression, is_xml=is_xml)

    def _moved(self, keys: tuple[str, str], x: float | None, y: float | None) -> Json:
        moved = {}
        for key, old, shift in zip(keys, (x, y), self._shift, strict=True):
            if shift:
                new = round(float(old or 0) + shift, 9)
                moved[key] = int(new) if new.is_integer() else new
        return moved

    def _changes(self, layer: Layer) -> tuple[Json, list[Json | None]]:
        """The new values of a layer's keys, and of each of its objects'. None removes an object."""
        if isinstance(layer, TileLayer):
            return self._size, []
        if not isinstance(layer, ObjectLayer):
            return self._moved(("offsetx", "offsety"), layer.data.offsetx, layer.data.offsety), []
        objects = (each.data for each in layer.objects)
        has_rooms = self._document.is_ours
        return {}, [
            None
            if has_rooms and each.class_name == ROOM_CLASS
            else self._moved(("x", "y"), each.x, each.y)
            for each in objects
        ]

    # JSON

    def _json_map(self, stated: Json) -> Json:
        old, new = stated.get("properties"), self._properties
        if isinstance(old, dict):  # as files before Tiled 1.2 have them
            stated["properties"] = {k: new.get(k, old[k]) for k in old if new.get(k, True)}
        elif old:
            stated["properties"] = [
                each | {"value": new[name]} if name in new else each
                for each in old
                if new.get(name := each.get("name"), True)
            ]
        layers = list(self._json_layers(stated["layers"]))
        return stated | self._size | self._stagger | {"layers": layers}

    def _json_layers(self, listed: list[Json]) -> Iterator[Json]:
        for stated in listed:
            if stated["type"] == "group":
                yield stated | {"layers": list(self._json_layers(stated.get("layers") or []))}
            elif (layer := next(self._layers)) not in self._edits:
                own, of_objects = self._changes(layer)
                if of_objects:
                    pairs = zip(stated["objects"], of_objects, strict=True)
                    stated["objects"] = [item | moved for item, moved in pairs if moved is not None]
                if isinstance(layer, TileLayer):
                    stated["data"] = self._data(layer, is_xml=False)
                yield stated | own

    # XML, in which all else stays byte for byte

    def _xml_map(self, text: str) -> str:
        root, newline = next(find_elements(text)), "\r\n" if "\r\n" in text else "\n"
        cropped = _with_attributes(self._xml_group(root, newline), self._size | self._stagger)
        changes = [(each, self._xml_properties(each)) for each in cropped.children("properties")]
        return splice(text, [(root, cropped.with_changes(changes))])

    def _xml_properties(self, holder: XmlElement) -> XmlElement:
        changes: list[tuple[XmlElement, object]] = []
        for each in holder.children("property"):
            if each.get("name") in self._properties:
                value = self._properties[each.get("name")]
                changes.append((each, each.with_attribute("value", value) if value else ""))
        return holder.with_changes(changes)

    def _xml_group(self, group: XmlElement, newline: str) -> XmlElement:
        layers = group.children(*tmx.LAYER_TYPES)
        return group.with_changes([(each, self._xml_layer(each, newline)) for each in layers])

    def _xml_layer(self, element: XmlElement, newline: str) -> XmlElement | str:
        if element.name == "group":
            return self._xml_group(element, newline)
        if (layer := next(self._layers)) in self._edits:
            return ""
        own, of_objects = self._changes(layer)
        pairs = zip(element.children("object"), of_objects, strict=False)
        changes = [
            (item, "" if new is None else _with_attributes(item, new)) for item, new in pairs
        ]
        if isinstance(layer, TileLayer):
            data = self._data(layer, is_xml=True)
            body = data if isinstance(data, str) else "".join(f'\n<tile gid="{n}"/>' for n in data)
            body = body.replace("\n", newline)
            changes += [(each, each.with_body(body)) for each in element.children("data")]
        return _with_attributes(element.with_changes(changes), own)


def _with_attributes(element: XmlElement, values: Json) -> XmlElement:
    for key, value in values.items():
        element = element.with_attribute(key, value)
    return element
