"""Translates between the XML of TMX, TSX and TX files, and the shape of Tiled's JSON.

Nothing here knows what a key means, so what a newer Tiled adds is carried across too.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from tilewright import files
from tilewright.errors import InputError, located, quote, require_choice
from tilewright.io.markup import escape_xml, read_tree
from tilewright.io.parsing import LONGEST_PROBLEM, DamageError, Json, refusing_deep_nesting
from tilewright.io.tiled.model import validate

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
LAYER_TAGS = {kind: tag for tag, kind in LAYER_TYPES.items()}
# XML has only text, and in JSON these attributes are numbers or booleans.
# fmt: off
NUMBERS = {
    "id", "x", "y", "width", "height", "tilewidth", "tileheight", "hexsidelength", "firstgid",
    "spacing", "margin", "tilecount", "columns", "opacity", "offsetx", "offsety", "rotation",
    "parallaxx", "parallaxy", "parallaxoriginx", "parallaxoriginy", "gid", "probability",
    "nextlayerid", "nextobjectid", "compressionlevel", "tile", "tileid", "duration", "pixelsize",
}
BOOLEANS = {
    "visible", "locked", "infinite", "repeatx", "repeaty", "hflip", "vflip", "dflip", "rotate",
    "preferuntransformed", "wrap", "bold", "italic", "underline", "strikeout", "kerning",
}
# fmt: on
WHOLE_NUMBER = re.compile(r"\s*[-+]?[0-9]{1,30}\s*", re.ASCII)
NUMBER = re.compile(r"[-+]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([eE][-+]?[0-9]{1,2})?")
# Before Tiled 1.5, a wangid was eight colors packed into one number.
PACKED_WANG_ID = re.compile("0x[0-9a-fA-F]{1,8}")
# Each list in JSON: the element that wraps it, if any, and the tag of its items. In XML's order.
LISTS = {
    "terrains": ("terraintypes", "terrain"),
    "tilesets": ("", "tileset"),
    "tiles": ("", "tile"),
    "animation": ("animation", "frame"),
    "wangsets": ("wangsets", "wangset"),
    "colors": ("", "wangcolor"),
    "cornercolors": ("", "wangcornercolor"),
    "edgecolors": ("", "wangedgecolor"),
    "wangtiles": ("", "wangtile"),
    "objects": ("", "object"),
}
KEYS_OF_LISTS = {wrapper or tag: key for key, (wrapper, tag) in LISTS.items()}
# Elements that occur once, and are an object under the same name.
SINGLES = ("editorsettings", "chunksize", "export", "tileoffset", "grid", "transformations")
BARE_SHAPES, OUTLINES = ("point", "ellipse", "capsule"), ("polygon", "polyline")
IMAGE_KEYS = {
    "source": "image",
    "width": "imagewidth",
    "height": "imageheight",
    "trans": "transparentcolor",
}
DATA_KEYS = ("encoding", "compression")
NOT_ATTRIBUTES = {*IMAGE_KEYS.values(), *DATA_KEYS, *BARE_SHAPES, "data", "startx", "starty"}
OTHER_CHILD_KEYS = ("image", "objectgroup", "tileproperties", "layers", "data", "chunks")
# Most elements are objects or tiles that have none of these, and are written sooner for it.
PARENT_KEYS = {*SINGLES, *LISTS, *OTHER_CHILD_KEYS}
# What XML leaves out, and JSON must say.
LAYER_DEFAULTS = {"x": 0, "y": 0, "opacity": 1, "visible": True}
OBJECT_DEFAULTS = {"width": 0, "height": 0, "rotation": 0, "visible": True}
DEFAULTS: dict[str, Json] = {
    **dict.fromkeys(("layer", "imagelayer"), LAYER_DEFAULTS),
    "group": LAYER_DEFAULTS | {"layers": []},
    "objectgroup": LAYER_DEFAULTS | {"draworder": "topdown", "objects": []},
    "object": {"name": "", "type": ""} | OBJECT_DEFAULTS,
    "map": {"infinite": False, "tilesets": [], "layers": []},
    "tileset": {"margin": 0, "spacing": 0},
}
PROPERTY_TYPES = {bool: "bool", int: "int", float: "float", str: "string", dict: "class"}


def is_xml(content: bytes) -> bool:
    return files.decode(content[: files.BYTES_SNIFFED]).lstrip().startswith("<")


# From XML


@refusing_deep_nesting()
def to_json(content: bytes, *, splits_csv: bool = True) -> Json:
    """Unless it `splits_csv`, a layer's CSV stays a text, which NumPy reads far quicker."""
    try:
        root = read_tree(io.BytesIO(content.lstrip()))
    except (ParseError, DamageError) as error:
        raise InputError(
            f"This XML is damaged or incomplete ({error}). Save or copy it again."
        ) from None
    return _read_element(root, splits_csv)


def _read_element(element: Element, splits_csv: bool) -> Json:
    tag, found, lists = element.tag, _read_attributes(element), defaultdict(list)
    if tag in LAYER_TYPES or tag in ("map", "template"):
        found["type"] = LAYER_TYPES.get(tag, tag)
    for child in element:
        if child.tag in LAYER_TYPES and tag != "tile":
            lists["layers"].append(_read_element(child, splits_csv))
            found["layers"] = lists["layers"]
        elif child.tag in (*SINGLES, "objectgroup") or tag == "template":
            found[child.tag] = _read_element(child, splits_csv)
        elif key := KEYS_OF_LISTS.get(child.tag):
            items = child if LISTS[key][0] else [child]
            lists[key] += [_read_element(item, splits_csv) for item in items]
            found[key] = lists[key]
        elif child.tag == "data":
            found |= _read_data(child, splits_csv)
        else:
            found |= _read_irregular(child)
    # What an object leaves out comes from its template, and a tileset's from its own file.
    is_partial = "template" in found or (tag == "tileset" and "source" in found)
    return found if is_partial else DEFAULTS.get(tag, {}) | found


def _read_attributes(element: Element) -> Json:
    found: Json = {}
    for key, text in element.attrib.items():
        if key in NUMBERS:
            found[key] = _read_number(text)
        elif key in BOOLEANS:
            found[key] = text not in ("0", "false")
        elif key == "wangid" and PACKED_WANG_ID.fullmatch(text):
            found[key] = [int(text, 16) >> 4 * place & 15 for place in range(8)]
        elif key in ("wangid", "terrain"):
            found[key] = [_read_number(part or "-1") for part in text.split(",")]
        else:
            found[key] = text
    return found


def _read_number(text: str) -> float | str:
    """Anything else stays a text, which validation refuses if we need the number."""
    if WHOLE_NUMBER.fullmatch(text):
        return int(text)
    return float(text) if NUMBER.fullmatch(text.strip()) else text


def _read_irregular(child: Element) -> Json:
    """The keys that an element adds to its parent, where JSON has another structure."""
    if child.tag == "properties":
        return {"properties": list(map(_read_property, child))}
    if child.tag == "image":
        image = _read_attributes(child)
        if "trans" in image:
            image["trans"] = "#" + image["trans"].removeprefix("#")
        return {IMAGE_KEYS[key]: value for key, value in image.items() if key in IMAGE_KEYS}
    if child.tag in OUTLINES:
        pairs = (pair.partition(",") for pair in child.get("points", "").split())
        return {child.tag: [{"x": _read_number(x), "y": _read_number(y)} for x, _, y in pairs]}
    if child.tag == "text":
        return {"text": _read_attributes(child) | {"text": child.text or ""}}
    return {child.tag: True} if child.tag in BARE_SHAPES else {}


def _read_property(item: Element) -> Json:
    kind, text = item.get("type", "string"), item.get("value", item.text or "")
    value: object = _read_number(text) if kind in ("int", "float", "object") else text
    if kind == "class":
        members = map(_read_property, item.iterfind("properties/property"))
        value = {member["name"]: member["value"] for member in members}
    elif kind == "list":
        value = list(map(_read_property, item))
    elif kind == "bool":
        value = text == "true"
    return {"name": ""} | item.attrib | {"type": kind, "value": value}


def _read_data(data: Element, splits_csv: bool) -> Json:
    encoding = data.get("encoding")

    def read_cells(holder: Element) -> str | list[int]:
        text = (holder.text or "").strip()
        if encoding is None:
            return _read_gids([tile.get("gid", "0") for tile in holder.findall("tile")])
        if encoding == "csv" and splits_csv:
            return _read_gids(text.replace(",", " ").split())
        return text

    chunks = [_read_attributes(each) | {"data": read_cells(each)} for each in data.findall("chunk")]
    if not chunks:
        return data.attrib | {"data": read_cells(data)}
    with located("A chunk's position"):
        starts = {f"start{a}": min(validate(each.get(a, 0), int) for each in chunks) for a in "xy"}
    return data.attrib | starts | {"chunks": chunks}


def _read_gids(texts: Iterable[str]) -> list[int]:
    try:
        return list(map(int, texts))
    except ValueError as error:
        problem = str(error)[:LONGEST_PROBLEM]
        raise InputError(f"A tile's id is no number ({problem}). Save the map again.") from None


# To XML


@refusing_deep_nesting()
def from_json(document: Json) -> bytes:
    return "\n".join([DECLARATION, *element_lines("map", document), ""]).encode(errors="replace")


def element_lines(tag: str, item: Json) -> list[str]:
    """The element of that tag, or with "layer", of any type of layer."""
    if tag in ("property", "item"):
        return _property_lines(tag, item)
    if tag == "chunk":
        return _element(tag, _without(item, "data"), text=_format_value(item.get("data", "")))
    if tag == "layer":
        require_choice("type of layer", item.get("type"), LAYER_TAGS)
        tag = LAYER_TAGS[item["type"]]
    defaults = {} if "template" in item else DEFAULTS.get(tag, {})
    attributes = {
        key: value
        for key, value in item.items()
        if key not in NOT_ATTRIBUTES
        and (key in ("wangid", "terrain") or not isinstance(value, (list, dict)))
        and value not in (None, defaults.get(key))
    }
    if tag in LAYER_TYPES or tag == "map":
        attributes.pop("type", None)
    return _element(tag, attributes, _child_lines(item))


def _child_lines(item: Json) -> Iterator[str]:
    if properties := item.get("properties"):
        if isinstance(properties, dict):  # as old files have them
            properties = [{"name": name, "value": value} for name, value in properties.items()]
        yield from _element("properties", {}, _list_lines("property", properties))
    yield from _shape_lines(item) if PARENT_KEYS.isdisjoint(item) else _nested_lines(item)


def _nested_lines(item: Json) -> Iterator[str]:
    for key in SINGLES:
        if item.get(key) is not None:
            yield from _list_lines(key, [item[key]])
    if item.get("image"):
        image = {name: item[key] for name, key in IMAGE_KEYS.items() if item.get(key)}
        yield from _element("image", image)
    if item.get("objectgroup") is not None:
        yield from _list_lines("objectgroup", [item["objectgroup"]])
    if "tileproperties" in item or isinstance(item.get("tiles"), dict):
        item = item | {"tiles": _list_old_tiles(item)}
    for key, (wrapper, tag) in LISTS.items():
        if items := item.get(key):
            lines = _list_lines(tag, items)
            yield from _element(wrapper, {}, lines) if wrapper else lines
    if item.get("layers"):
        yield from _list_lines("layer", item["layers"])
    yield from _shape_lines(item)
    if "data" in item or "chunks" in item:
        attributes = {"encoding": "csv"} | {key: item[key] for key in DATA_KEYS if item.get(key)}
        chunks = _list_lines("chunk", item.get("chunks") or [])
        yield from _element("data", attributes, chunks, _format_value(item.get("data", "")))


def _list_old_tiles(tileset: Json) -> list[Json]:
    """Before Tiled 1.2, JSON had tiles by their ids, and their properties apart."""
    tiles = tileset.get("tiles") or {}
    if isinstance(tiles, list):
        return tiles
    tiles = validate(tiles, dict[int, Json])
    properties = validate(tileset.get("tileproperties") or {}, dict[int, Json])
    return [
        {"id": key, **tiles.get(key, {}), "properties": properties.get(key)}
        for key in tiles | properties
    ]


def _shape_lines(item: Json) -> Iterator[str]:
    for shape in BARE_SHAPES:
        if item.get(shape):
            yield f"<{shape}/>"
    for shape in OUTLINES:
        if item.get(shape) is not None:
            pairs = (f"{at.get('x')},{at.get('y')}" for at in _as_objects(item[shape]))
            yield from _element(shape, {"points": " ".join(pairs)})
    if item.get("text"):
        (text,) = _as_objects([item["text"]])
        yield from _element(
            "text", _without(text, "text"), text=_format_value(text.get("text", ""))
        )


def _property_lines(tag: str, item: Json) -> list[str]:
    value = item.get("value", "")
    stated = {"type": PROPERTY_TYPES.get(type(value), "list")} | _without(item, "value")
    attributes = {key: stated[key] for key in sorted(stated) if stated[key] or tag == "property"}
    if isinstance(value, dict):
        return _element(tag, attributes, _child_lines({"properties": value}))
    if isinstance(value, list):
        return _element(tag, attributes, _list_lines("item", value))
    # A boolean property is true or false, though a boolean attribute is 1 or 0.
    attributes["value"] = str(value).lower() if isinstance(value, bool) else value
    return _element(tag, attributes)


def _list_lines(tag: str, items: object) -> list[str]:
    return [line for item in _as_objects(items) for line in element_lines(tag, item)]


def _as_objects(items: object) -> list[Json]:
    """Reading the map did not need every key, so some have not been validated."""
    if isinstance(items, list) and all(isinstance(item, dict) for item in items):
        return items
    raise InputError(f"{quote(items)} is not as Tiled writes it. Save the map again in Tiled.")


def _without(item: Json, unwanted: str) -> Json:
    return {key: value for key, value in item.items() if key != unwanted}


def _format_value(value: Any) -> str:
    if isinstance(value, list):
        return ",".join("" if part == -1 else str(part) for part in value)
    if isinstance(value, bool):
        return str(int(value))
    return escape_xml(str(value))


def _element(tag: str, attributes: Json, children: Iterable[str] = (), text: str = "") -> list[str]:
    start = tag
    for key, value in attributes.items():
        start += f' {key}="{value if type(value) in (int, float) else _format_value(value)}"'
    if inner := [" " + line for line in children]:
        return [f"<{start}>", *inner, f"</{tag}>"]
    return [f"<{start}>{text}</{tag}>" if text else f"<{start}/>"]
