"""The painters of the atlas's sprites. They know masks and variants, and nothing of any map.

Lengths are in units: pixels at scale 1, measured from a hex's center or a prop's foot, with y
downward. Light falls from the upper left.
"""

from functools import cache

from tilewright.board import Terrain

# Importing a module of painters registers its art.
from tilewright.drawing.atlas.art import ground, landforms, lines, peaks, sides, towns, trees  # noqa: F401
from tilewright.drawing.atlas.art.catalog import ART, AreaArt, Art, LineArt, SideArt
from tilewright.scene.palette import rgb

ART_OF_KIND = {"area": AreaArt, "line": LineArt, "side": SideArt}


def art_name(terrain: Terrain) -> str:
    """`terrain.art`, or the name of plain art in its color if there is no such art of its kind."""
    if isinstance(ART.get(terrain.art), ART_OF_KIND[terrain.kind]):
        return terrain.art
    return f"{terrain.kind}~{terrain.color.removeprefix('#')}~"


def art_of(terrain: Terrain) -> Art:
    name = art_name(terrain)
    return ART.get(name) or _plain_art(name, terrain.kind, terrain.color)


@cache
def _plain_art(name: str, kind: str, color: str) -> Art:
    if kind == "area":
        return AreaArt(ground=(ground.plain_texture(name, rgb(color)),))
    if kind == "line":
        return lines.plain_line(name, rgb(color))
    return sides.fence(name, rgb(color))
