"""The parts of Tiled's JSON that we write, translated into TMX."""

from collections.abc import Iterable, Iterator

from tilewright.formats.json_files import Json
from tilewright.formats.markup import escaped
from tilewright.formats.tiled.from_xml import LAYER_TYPES

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
TAGS = {kind: tag for tag, kind in LAYER_TYPES.items()}
IMAGE_KEYS = {"image": "source", "imagewidth": "width", "imageheight": "height"}
DATA_KEYS = ("encoding", "compression")
# Keys that are no attribute of their own element, though their values are plain.
ELSEWHERE = {"data", *DATA_KEYS, "point", *IMAGE_KEYS}


def map_lines(document: Json) -> Iterator[str]:
    children = (
        *(line for tileset in document["tilesets"] for line in _tileset(tileset)),
        *(line for layer in document["layers"] for line in layer_lines(layer)),
    )
    return _element("map", _without(document, "type"), children)


def layer_lines(layer: Json) -> Iterator[str]:
    children = [line for item in layer.get("objects", ()) for line in _object(item)]
    if "data" in layer:
        how = " ".join(f'{key}="{layer[key]}"' for key in DATA_KEYS if layer.get(key))
        children.append(f"<data {how}>{layer['data']}</data>")
    return _element(TAGS[layer["type"]], _without(layer, "type", "x", "y"), children)


def _without(item: Json, *keys: str) -> Json:
    return {key: value for key, value in item.items() if key not in keys}


def _element(tag: str, item: Json, children: Iterable[str] = ()) -> Iterator[str]:
    attributes = "".join(
        f' {key}="{int(value) if isinstance(value, bool) else escaped(str(value))}"'
        for key, value in item.items()
        if key not in ELSEWHERE
        and not isinstance(value, list | dict)
        and (value != "" or key == "value")
    )
    properties = [line for part in item.get("properties", ()) for line in _property(part)]
    inner = [*(_element("properties", {}, properties) if properties else ()), *children]
    if not inner:
        yield f"<{tag}{attributes}/>"
    else:
        yield f"<{tag}{attributes}>"
        yield from (" " + line for line in inner)
        yield f"</{tag}>"


def _property(item: Json) -> Iterator[str]:
    """A property spells a truth as a word, though an attribute has 0 or 1."""
    if isinstance(item["value"], bool):
        item = item | {"value": str(item["value"]).lower()}
    return _element("property", item)


def _object(item: Json) -> Iterator[str]:
    shapes = ["<point/>"] * item.get("point", False)
    for kind in item.keys() & {"polygon", "polyline"}:
        points = " ".join(f"{point['x']},{point['y']}" for point in item[kind])
        shapes.append(f'<{kind} points="{points}"/>')
    return _element("object", _without(item, "width", "height", "rotation", "visible"), shapes)


def _tileset(tileset: Json) -> Iterator[str]:
    children = [*_element("tileoffset", tileset["tileoffset"])]
    children += _element("image", {name: tileset[key] for key, name in IMAGE_KEYS.items()})
    for tile in tileset["tiles"]:
        shapes = layer_lines(tile["objectgroup"]) if "objectgroup" in tile else ()
        children += _element("tile", tile, shapes)
    for wang in tileset.get("wangsets", ()):
        parts = [line for color in wang["colors"] for line in _element("wangcolor", color)]
        for tile in wang["wangtiles"]:
            parts += _element("wangtile", tile | {"wangid": ",".join(map(str, tile["wangid"]))})
        children += _element("wangsets", {}, _element("wangset", wang, parts))
    return _element("tileset", tileset, children)
