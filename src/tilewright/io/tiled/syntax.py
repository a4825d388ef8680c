"""Translates between Tiled's two syntaxes: the XML of TMX, TSX and TX files, and its JSON."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree.ElementTree import Element

from tilewright.io.json_files import Json
from tilewright.io.markup import escaped

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
LAYER_TAGS = {kind: tag for tag, kind in LAYER_TYPES.items()}
NUMBERS = {
    *("id", "x", "y", "width", "height", "tilewidth", "tileheight", "hexsidelength", "firstgid"),
    *("spacing", "margin", "tilecount", "columns", "opacity", "offsetx", "offsety", "rotation"),
    *("parallaxx", "parallaxy", "parallaxoriginx", "parallaxoriginy", "gid", "probability"),
    *("nextlayerid", "nextobjectid", "compressionlevel", "tile", "tileid", "duration", "pixelsize"),
}
NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{0,30})?([eE][-+]?[0-9]{1,2})?")
FLAGS = {
    *("visible", "locked", "infinite", "repeatx", "repeaty", "hflip", "vflip", "dflip", "rotate"),
    *("preferuntransformed", "wrap", "bold", "italic", "underline", "strikeout", "kerning"),
}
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
# What XML leaves out, and JSON must say.
_OF_LAYERS = {"x": 0, "y": 0, "opacity": 1, "visible": True}
USUAL: dict[str, Json] = {
    **dict.fromkeys(("layer", "imagelayer"), _OF_LAYERS),
    "group": _OF_LAYERS | {"layers": []},
    "objectgroup": _OF_LAYERS | {"draworder": "topdown", "objects": []},
    "object": {"name": "", "type": "", "width": 0, "height": 0, "rotation": 0, "visible": True},
    "map": {"infinite": False, "tilesets": [], "layers": []},
    "tileset": {"margin": 0, "spacing": 0},
}
PROPERTY_TYPES = {bool: "bool", int: "int", float: "float", str: "string", dict: "class"}


# From XML


def from_xml(element: Element, *, is_whole: bool = True) -> Json:
    """Unless it `is_whole`, a layer's CSV stays a text, which is far quicker to read."""
    tag, found = element.tag, _attributes(element)
    if tag in LAYER_TYPES or tag in ("map", "template"):
        found["type"] = LAYER_TYPES.get(tag, tag)
    for child in element:
        if child.tag in LAYER_TYPES and tag != "tile":
            found.setdefault("layers", []).append(from_xml(child, is_whole=is_whole))
        elif child.tag in (*SINGLES, "objectgroup") or tag == "template":
            found[child.tag] = from_xml(child)
        elif key := KEYS_OF_LISTS.get(child.tag):
            found.setdefault(key, []).extend(map(from_xml, child if LISTS[key][0] else [child]))
        elif child.tag == "data":
            found |= _data(child, is_whole=is_whole)
        else:
            found |= _special(child)
    # What an object leaves out comes from its template, and a tileset's from its own file.
    is_partial = "template" in found or (tag == "tileset" and "source" in found)
    return found if is_partial else USUAL.get(tag, {}) | found


def _attributes(element: Element) -> Json:
    found: Json = {}
    for key, text in element.attrib.items():
        if key in FLAGS:
            found[key] = text not in ("0", "false")
        elif key == "wangid" and text.startswith("0x"):  # as old files pack it
            found[key] = [int(text, 16) >> 4 * place & 15 for place in range(8)]
        elif key in ("wangid", "terrain"):
            found[key] = [_number(part or "-1") for part in text.split(",")]
        else:
            found[key] = _number(text) if key in NUMBERS else text
    return found


def _number(text: str) -> float | str:
    """Anything else stays a text, and is refused by whoever needs the number."""
    if not NUMBER.fullmatch(text):
        return text
    return int(text) if text.lstrip("-").isdigit() else float(text)


def _special(child: Element) -> Json:
    if child.tag == "properties":
        return {"properties": list(map(_property, child))}
    if child.tag == "image":
        facts = _attributes(child)
        if "trans" in facts:
            facts["trans"] = "#" + facts["trans"].removeprefix("#")
        return {IMAGE_KEYS[key]: value for key, value in facts.items() if key in IMAGE_KEYS}
    if child.tag in OUTLINES:
        pairs = (pair.split(",") for pair in child.attrib["points"].split())
        return {child.tag: [{"x": _number(x), "y": _number(y)} for x, y in pairs]}
    if child.tag == "text":
        return {"text": _attributes(child) | {"text": child.text or ""}}
    return {child.tag: True} if child.tag in BARE_SHAPES else {}


def _property(item: Element) -> Json:
    kind, text = item.get("type", "string"), item.get("value", item.text or "")
    value: object = _number(text) if kind in ("int", "float", "object") else text
    if kind == "class":
        members = map(_property, item.iterfind("properties/property"))
        value = {member.get("name", ""): member["value"] for member in members}
    elif kind == "list":
        value = list(map(_property, item))
    elif kind == "bool":
        value = text == "true"
    return {"name": ""} | item.attrib | {"type": kind, "value": value}


def _data(data: Element, *, is_whole: bool) -> Json:
    encoding = data.get("encoding")

    def cells(holder: Element) -> str | list[int]:
        if encoding is None:
            return [int(tile.get("gid", 0)) for tile in holder.iterfind("tile")]
        text = (holder.text or "").strip()
        is_listed = encoding == "csv" and is_whole
        return [int(gid) for gid in text.replace(",", " ").split()] if is_listed else text

    chunks = [_attributes(chunk) | {"data": cells(chunk)} for chunk in data.iterfind("chunk")]
    if not chunks:
        return data.attrib | {"data": cells(data)}
    starts = {f"start{axis}": min(chunk.get(axis, 0) for chunk in chunks) for axis in "xy"}
    return data.attrib | starts | {"chunks": chunks}


# To XML


def map_lines(document: Json) -> Iterator[str]:
    yield DECLARATION
    yield from lines_of("map", document)


def lines_of(tag: str, item: Json) -> Iterator[str]:
    """The element of that tag, or with "layer", of any type of layer."""
    if tag == "property":
        return _property_lines(tag, item)
    if tag == "chunk":
        return _element(tag, _without(item, "data"), text=_spelled(item.get("data", "")))
    tag = LAYER_TAGS[item["type"]] if tag == "layer" else tag
    elsewhere = [*IMAGE_KEYS.values(), *DATA_KEYS, *BARE_SHAPES, "data", "startx", "starty"]
    elsewhere += ["type"] if tag in (*LAYER_TYPES, "map") else []
    usual = {} if "template" in item else USUAL.get(tag, {})
    attributes = {
        key: value
        for key, value in _without(item, *elsewhere).items()
        if (key in ("wangid", "terrain") or not isinstance(value, list | dict))
        and value not in (None, usual.get(key))
    }
    return _element(tag, attributes, _children(item))


def _children(item: Json) -> Iterator[str]:
    listed = item.get("properties") or []
    if isinstance(listed, dict):  # as old files have them
        listed = [{"name": name, "value": value} for name, value in listed.items()]
    if listed:
        yield from _element("properties", {}, _each("property", listed))
    for key in (key for key in SINGLES if key in item):
        yield from lines_of(key, item[key])
    if item.get("image"):
        facts = {name: item[key] for name, key in IMAGE_KEYS.items() if item.get(key)}
        yield from _element("image", facts)
    if "objectgroup" in item:
        yield from lines_of("objectgroup", item["objectgroup"])
    for key, (wrapper, tag) in LISTS.items():
        if parts := _tiles_of(item) if key == "tiles" else item.get(key):
            yield from _element(wrapper, {}, _each(tag, parts)) if wrapper else _each(tag, parts)
    yield from _each("layer", item.get("layers", ()))
    yield from _shape_lines(item)
    if "data" in item or "chunks" in item:
        how = {"encoding": "csv"} | {key: item[key] for key in DATA_KEYS if item.get(key)}
        chunks = _each("chunk", item.get("chunks", ()))
        yield from _element("data", how, chunks, _spelled(item.get("data", "")))


def _tiles_of(tileset: Json) -> list[Json]:
    """Old files have them by their ids, and their properties apart."""
    listed, properties = tileset.get("tiles", {}), tileset.get("tileproperties", {})
    if not isinstance(listed, dict):
        return list(listed)
    return [
        {"id": int(key), **listed.get(key, {}), "properties": properties.get(key)}
        for key in {**listed, **properties}
    ]


def _shape_lines(item: Json) -> Iterator[str]:
    yield from (f"<{shape}/>" for shape in BARE_SHAPES if item.get(shape))
    for shape in (shape for shape in OUTLINES if shape in item):
        points = " ".join(f"{point['x']},{point['y']}" for point in item[shape])
        yield from _element(shape, {"points": points})
    if text := item.get("text"):
        yield from _element("text", _without(text, "text"), text=escaped(text.get("text", "")))


def _property_lines(tag: str, item: Json) -> Iterator[str]:
    value = item.get("value", "")
    facts = {"type": PROPERTY_TYPES.get(type(value), "list")} | _without(item, "value")
    facts = {key: facts[key] for key in sorted(facts) if facts[key] or tag == "property"}
    if isinstance(value, dict):
        members = [{"name": name, "value": member} for name, member in value.items()]
        return _element(tag, facts, _children({"properties": members}))
    if isinstance(value, list):
        return _element(tag, facts, (line for e in value for line in _property_lines("item", e)))
    # A property spells a truth as a word, though an attribute has 0 or 1.
    return _element(
        tag, facts | {"value": str(value).lower() if isinstance(value, bool) else value}
    )


def _each(tag: str, items: Iterable[Json]) -> Iterator[str]:
    return (line for item in items for line in lines_of(tag, item))


def _without(item: Json, *keys: str) -> Json:
    return {key: value for key, value in item.items() if key not in keys}


def _spelled(value: Any) -> str:
    if isinstance(value, list):
        return ",".join("" if part == -1 else str(part) for part in value)
    return str(int(value)) if isinstance(value, bool) else escaped(str(value))


def _element(tag: str, facts: Json, children: Iterable[str] = (), text: str = "") -> Iterator[str]:
    start = tag + "".join(f' {key}="{_spelled(value)}"' for key, value in facts.items())
    if inner := [" " + line for line in children]:
        yield from (f"<{start}>", *inner, f"</{tag}>")
    else:
        yield f"<{start}>{text}</{tag}>" if text else f"<{start}/>"
