"""Small Tiled maps as text, and what Tiled's own programs make of a map."""

import numpy as np
from PIL import Image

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


def rasterized(tiled, path, output, hidden=()):
    hiding = [word for name in hidden for word in ("--hide-layer", name)]
    tiled("tmxrasterizer", "--no-smoothing", *hiding, path, output)
    with Image.open(output) as image:
        return image.convert("RGBA")


def differing(first, second):
    """Which pixels differ by more than the rounding of blended colors."""
    ours, theirs = (np.asarray(image.convert("RGB"), int) for image in (first, second))
    return np.abs(ours - theirs).max(axis=-1) > 6
