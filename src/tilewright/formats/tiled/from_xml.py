"""TMX, TSX and TX files, translated into the shape of Tiled's JSON."""

from xml.etree.ElementTree import Element

from tilewright.formats.json_files import Json

LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
FLAGS = ("visible", "infinite", "repeatx", "repeaty")


def translated(root: Element) -> Json:
    """Numbers stay as text. Whoever uses one converts it."""
    if root.tag == "tileset":
        return _tileset(root)
    found = _layer(root) | {"type": root.tag}
    tilesets = list(map(_tileset, root.iterfind("tileset")))
    if root.tag == "template":
        return {"object": found["objects"][0], "tileset": next(iter(tilesets), None)}
    return found | {"tilesets": tilesets}


def _plain(element: Element) -> Json:
    found: Json = dict(element.attrib)
    for flag in found.keys() & set(FLAGS):
        found[flag] = found[flag] not in ("0", "false")
    found["properties"] = [
        {"name": item.get("name", ""), "value": _value(item)}
        for item in element.iterfind("properties/property")
    ]
    image = element.find("image")
    if image is not None:
        found |= {"image": image.get("source"), "transparentcolor": image.get("trans")}
        found |= {f"image{key}": image.get(key, 0) for key in ("width", "height")}
    return found


def _value(item: Element) -> object:
    if item.get("type") == "class":
        return {part.get("name", ""): _value(part) for part in item.iterfind("properties/property")}
    text = item.get("value", item.text or "")
    return text == "true" if item.get("type") == "bool" else text


def _layer(element: Element) -> Json:
    layer = _plain(element) | {"type": LAYER_TYPES.get(element.tag)}
    layer["layers"] = [_layer(child) for child in element if child.tag in LAYER_TYPES]
    layer["objects"] = list(map(_object, element.iterfind("object")))
    data = element.find("data")
    if data is not None:
        layer |= data.attrib
        if chunks := data.findall("chunk"):
            layer["chunks"] = [chunk.attrib | {"data": _cells(chunk, data)} for chunk in chunks]
        else:
            layer["data"] = _cells(data, data)
    return layer


def _cells(holder: Element, data: Element) -> str | list[int]:
    if data.get("encoding"):
        return holder.text or ""
    return [int(tile.get("gid", 0)) for tile in holder.iterfind("tile")]


def _object(element: Element) -> Json:
    found = _plain(element)
    for shape in element:
        if shape.tag in ("polygon", "polyline"):
            pairs = (pair.split(",") for pair in shape.attrib["points"].split())
            found[shape.tag] = [{"x": x, "y": y} for x, y in pairs]
        elif shape.tag in ("point", "ellipse", "text"):
            found[shape.tag] = True
    return found


def _tileset(element: Element) -> Json:
    tileset = _plain(element)
    tileset |= {part.tag: part.attrib for part in element if part.tag in ("tileoffset", "grid")}
    tileset["tiles"] = []
    for child in element.iterfind("tile"):
        tile, shapes = _plain(child), child.find("objectgroup")
        tile["animation"] = [frame.attrib for frame in child.iterfind("animation/frame")]
        tileset["tiles"].append(tile if shapes is None else tile | {"objectgroup": _layer(shapes)})
    tileset["wangsets"] = [
        {
            "colors": [color.attrib for color in wang.iterfind("wangcolor")],
            "wangtiles": [
                tile.attrib | {"wangid": tile.attrib["wangid"].split(",")}
                for tile in wang.iterfind("wangtile")
            ],
        }
        for wang in element.iterfind("wangsets/wangset")
    ]
    return tileset
