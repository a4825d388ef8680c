"""A plain parser of Godot's text files, and a scene as Godot would show it."""

import ast
import base64
import re
import struct
from collections import defaultdict
from typing import NamedTuple

from PIL import Image

STRING = r'"(?:[^"\\]|\\.)*"'
WORDS = {"true": True, "false": False, "inf": float("inf"), "nan": float("nan")}
WORDS["inf_neg"] = -WORDS["inf"]
CALLS = ("Vector2", "Vector2i", "Vector4i", "Color", "PackedVector2Array", "PackedByteArray")


class Reference(NamedTuple):
    id: str


class Section(NamedTuple):
    tag: str
    heading: dict
    properties: dict


def _value(node):
    """Godot's values that we write happen to be Python's expressions. Anything else fails."""
    match node:
        case ast.Name(word):
            return WORDS[word]
        case ast.Call(ast.Name("ExtResource" | "SubResource"), [name]):
            return Reference(_value(name))
        case ast.Call(ast.Name(name), arguments) if name in CALLS:
            return tuple(map(_value, arguments))
        case ast.Dict(keys, values):
            return dict(zip(map(_value, keys), map(_value, values), strict=True))
        case ast.List(items):
            return list(map(_value, items))
    return ast.literal_eval(node)


def parse(path):
    sections = []
    for line in filter(None, path.read_text("utf-8").split("\n")):
        if heading := re.fullmatch(rf"\[(\w+)((?: \w+=(?:{STRING}|\d+))*)\]", line):
            pairs = re.findall(rf" (\w+)=({STRING}|\d+)", heading[2])
            sections.append(Section(heading[1], {k: ast.literal_eval(v) for k, v in pairs}, {}))
        else:
            key, text = re.fullmatch(r"([\w:/]+) = (.*)", line).groups()
            value = int(text) if text.isdigit() else _value(ast.parse(text, mode="eval").body)
            sections[-1].properties[key] = value
    return sections


class TileSet:
    """`tiles` has each tile's properties by its source, column, row and alternative."""

    def __init__(self, path):
        *parts, resource = parse(path)
        self.settings, self.tiles, self.sources = resource.properties, defaultdict(dict), {}
        self.parts = {each.heading.get("id"): each for each in parts}
        for key, value in self.settings.items():
            if key.startswith("sources/"):
                source, properties = int(key[8:]), self.parts[value.id].properties
                picture = path.parent / self.parts[properties["texture"].id].heading["path"]
                with Image.open(picture) as image:
                    self.sources[source] = properties | {"image": image.convert("RGBA")}
                for name, each in properties.items():
                    if found := re.fullmatch(r"(\d+):(\d+)/(\d+)(?:/(.*))?", name):
                        tile = self.tiles[source, *map(int, found.groups()[:3])]
                        tile |= {self._named(found[4]): each} if found[4] else {}
        self.tiles = dict(self.tiles)

    def _named(self, key):
        is_custom = key.startswith("custom_data_")
        return "data:" + self.settings[f"custom_data_layer_{key[12:]}/name"] if is_custom else key

    def image(self, tile):
        source = self.sources[tile[0]]
        size, margins = source["texture_region_size"], source.get("margins", (0, 0))
        gaps = source.get("separation", (0, 0))
        x, y = (margins[axis] + tile[1 + axis] * (size[axis] + gaps[axis]) for axis in (0, 1))
        assert x + size[0] <= source["image"].width
        assert y + size[1] <= source["image"].height
        return source["image"].crop((x, y, x + size[0], y + size[1]))

    def center(self, row, col):
        width, height = self.settings["tile_size"]
        if not self.settings.get("tile_shape"):
            return (col + 0.5) * width, (row + 0.5) * height
        if self.settings["tile_offset_axis"]:
            shift = (col + self.settings["tile_layout"]) % 2 / 2
            return (0.75 * col + 0.5) * width, (row + 0.5 + shift) * height
        shift = (row + self.settings["tile_layout"]) % 2 / 2
        return (col + 0.5 + shift) * width, (0.75 * row + 0.5) * height

    def brush(self, name):
        """The names of the peering bits of each tile that the brush may lay."""
        key = next(key for key, each in self.settings.items() if each == name and "terrain_" in key)
        wanted = tuple(map(int, re.findall(r"\d+", key)))
        return [
            frozenset(key.split("/")[1] for key in data if key.startswith("terrains_peering_bit"))
            for data in self.tiles.values()
            if (data.get("terrain_set"), data.get("terrain")) == wanted
            and data.get("probability", 1)
        ]


class GodotScene:
    def __init__(self, path):
        self.sections = _, tile_set, self.root, *self.nodes = parse(path)
        self.tile_set = TileSet(path.parent / tile_set.heading["path"])
        self.layers = {node.heading["name"]: _cells(node) for node in self.of_type("TileMapLayer")}

    def of_type(self, kind):
        return [node for node in self.nodes if node.heading["type"] == kind]

    def data_at(self, cell):
        return [self.tile_set.tiles[cells[cell]] for cells in self.layers.values() if cell in cells]

    def picture(self, size):
        margin = 200
        picture = Image.new("RGBA", (size[0] + 2 * margin, size[1] + 2 * margin))
        for node, cells in zip(self.of_type("TileMapLayer"), self.layers.values(), strict=True):
            right, down = node.properties.get("position", (0, 0))
            # Without sorting by y, nothing may depend on the order.
            way = 1 if node.properties.get("y_sort_enabled") else -1
            for cell in sorted(cells, key=lambda cell: self.tile_set.center(*cell)[::-1])[::way]:
                image, (x, y) = self.tile_set.image(cells[cell]), self.tile_set.center(*cell)
                origin = self.tile_set.tiles[cells[cell]].get("texture_origin", (0, 0))
                x, y = (
                    x + right - image.width / 2 - origin[0],
                    y + down - image.height / 2 - origin[1],
                )
                assert x % 1 == y % 1 == 0
                picture.alpha_composite(image, (margin + int(x), margin + int(y)))
        return picture.crop((margin, margin, margin + size[0], margin + size[1]))


def _cells(layer):
    """Each tile's id by its (row, col)."""
    data = base64.b64decode(layer.properties["tile_map_data"][0])
    assert data[:2] == bytes(2)
    return {(row, col): tuple(tile) for col, row, *tile in struct.iter_unpack("<hhHHHH", data[2:])}
