"""Small Tiled maps as text, and what Tiled's own programs make of a map."""

import json
from xml.etree import ElementTree

import numpy as np
from PIL import Image

import tilewright as tw

TILESET = '<tileset firstgid="1" name="set" tilewidth="32" tileheight="32">{}</tileset>'


def tmx(body, tiles="", **attributes):
    usual = {
        "orientation": "orthogonal",
        "width": 3,
        "height": 2,
        "tilewidth": 32,
        "tileheight": 32,
    }
    spelled = " ".join(f'{key}="{value}"' for key, value in (usual | attributes).items())
    return f"<map {spelled}>\n{TILESET.format(tiles)}\n{body}\n</map>\n"


def layer(gids, name="Ground", width=3, height=2, how='encoding="csv"'):
    return (
        f'<layer name="{name}" width="{width}" height="{height}"><data {how}>{gids}</data></layer>'
    )


def properties(**values):
    kinds = {bool: "bool", int: "int", str: "string"}
    items = (
        f'<property name="{name}" type="{kinds[type(value)]}" value="{str(value).lower()}"/>'
        for name, value in values.items()
    )
    return f"<properties>{''.join(items)}</properties>"


def rasterize(tiled, path, output, hidden=()):
    hiding = [word for name in hidden for word in ("--hide-layer", name)]
    tiled("tmxrasterizer", "--no-smoothing", *hiding, path, output)
    with Image.open(output) as image:
        return image.convert("RGBA")


def rasterize_map(tiled, path, output, hidden=()):
    """Without the margins that the rasterizer adds for the offsets of our layers."""
    image = rasterize(tiled, path, output, hidden)
    if path.suffix == ".tmx":
        first = ElementTree.parse(path).find("layer").attrib
    else:
        first = json.loads(path.read_text())["layers"][0]
    x, y = (int(first.get(key, 0)) for key in ("offsetx", "offsety"))
    return image.crop((max(-x, 0), max(-y, 0), image.width - max(x, 0), image.height - max(y, 0)))


def unlabeled_world(layout):
    world = tw.generate("world", seed=2, rows=14, cols=16, layout=layout)
    with world.edit() as edit:
        edit.clear_attribute("name", np.ones(world.shape, bool))
        for name in list(world.markers):
            edit.unmark(name)
    return world


def differing_pixels(first, second):
    """Which pixels differ by more than the rounding of blended colors."""
    ours, theirs = (np.asarray(image.convert("RGB"), int) for image in (first, second))
    return np.abs(ours - theirs).max(axis=-1) > 6
