"""Gives someone else's map another size. Its tiles and objects stay where they are on the board."""

import json
from collections.abc import Iterator

import numpy as np

from tilewright.grid import Geometry, Window
from tilewright.io.parsing import Json, parse_json
from tilewright.io.tiled import edit_layer, gids, tmx
from tilewright.io.tiled.document import Layer, TiledMap, TileLayer
from tilewright.io.xml_editing import XmlElement, find_elements, splice


def can_crop(document: TiledMap) -> bool:
    """An infinite map's size follows from its chunks. An isometric one's pictures would move."""
    has_chunks = document.data.infinite or any(layer.data.chunks for layer in document.layers)
    has_pictures = any(layer.data.image for layer in document.layers)
    return not (has_chunks or (document.projection.is_isometric and has_pictures))


def crop(content: bytes, document: TiledMap, window: Window) -> bytes:
    """Objects outside the window are kept. Our edits are dropped, as saving writes them again."""
    cropper = _Cropper(document, window)
    if not tmx.is_xml(content):
        return json.dumps(cropper.json_map(parse_json(content))).encode()
    return cropper.xml_map(content.decode(errors="surrogateescape")).encode(
        errors="surrogateescape"
    )


class _Cropper:
    def __init__(self, document: TiledMap, window: Window) -> None:
        self._window, self._whole = window, document.window
        self._layers: Iterator[Layer] = iter(document.layers)
        self._edits = edit_layer.find_layers(document)
        old, grid = document.projection.geometry, document.projection.grid_over(window)
        new = Geometry(grid, old.width, old.height, old.pitch)
        self._shift = np.subtract(new.corners(0, 0), old.corners(window.top, window.left)).tolist()
        self._size: Json = {"width": grid.cols, "height": grid.rows}
        self._stagger = {"staggerindex": grid.layout.partition("-")[0]} if grid.is_hex else {}

    def _data(self, layer: TileLayer, *, is_xml: bool) -> str | list[int]:
        cells, shared = np.zeros(self._window.shape, np.uint32), self._window.within(self._whole)
        if shared.area:
            place = shared.moved(-self._window.top, -self._window.left)
            cells[place.slices] = layer.gids[shared.slices]
        return gids.encode_as(cells, layer.data.encoding, layer.data.compression, is_xml=is_xml)

    def _moved(self, keys: tuple[str, str], x: float | None, y: float | None) -> Json:
        places = (
            round(float(old or 0) + by, 9) for old, by in zip((x, y), self._shift, strict=True)
        )
        numbers = (int(each) if each.is_integer() else each for each in places)
        return {key: new for key, new, by in zip(keys, numbers, self._shift, strict=True) if by}

    def _changes(self, layer: Layer) -> tuple[Json, list[Json]]:
        """The new values of a layer's keys, and of each of its objects'."""
        if isinstance(layer, TileLayer):
            return self._size, []
        if layer.data.type == "imagelayer":
            return self._moved(("offsetx", "offsety"), layer.data.offsetx, layer.data.offsety), []
        objects = layer.data.objects
        return {}, [self._moved(("x", "y"), each.get("x"), each.get("y")) for each in objects]

    def json_map(self, stated: Json) -> Json:
        properties = stated.get("properties")
        if isinstance(properties, dict):
            properties.pop(edit_layer.CHANGES_PROPERTY, None)
        elif properties:
            properties[:] = (p for p in properties if p.get("name") != edit_layer.CHANGES_PROPERTY)
        layers = list(self._json_layers(stated["layers"]))
        return stated | self._size | self._stagger | {"layers": layers}

    def _json_layers(self, listed: list[Json]) -> Iterator[Json]:
        for stated in listed:
            if stated["type"] == "group":
                yield stated | {"layers": list(self._json_layers(stated.get("layers") or []))}
            elif (layer := next(self._layers)) not in self._edits:
                own, of_objects = self._changes(layer)
                for item, moved in zip(stated.get("objects") or [], of_objects, strict=False):
                    item |= moved
                if isinstance(layer, TileLayer):
                    stated["data"] = self._data(layer, is_xml=False)
                yield stated | own

    def xml_map(self, text: str) -> str:
        """All else stays byte for byte."""
        root, newline = next(find_elements(text)), "\r\n" if "\r\n" in text else "\n"
        cropped = _with_attributes(self._xml_group(root, newline), self._size | self._stagger)
        for holder in cropped.children("properties"):
            stale = [
                p
                for p in holder.children("property")
                if p.get("name") == edit_layer.CHANGES_PROPERTY
            ]
            cropped = cropped.with_changes([(holder, holder.with_changes((p, "") for p in stale))])
            break
        return splice(text, [(root, cropped)])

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
        changes = [(item, _with_attributes(item, moved)) for item, moved in pairs]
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
