"""The painters of the atlas's sprites. They know masks and variants, and nothing of any map.

Lengths are in units: pixels at scale 1, measured from a hex's center or a prop's foot, with y
downward. Light falls from the upper left.
"""

from functools import lru_cache

from tilewright.board import Terrain

# Importing a module of painters registers its art.
from tilewright.drawing.atlas.art import (  # noqa: F401
    fixtures,
    ground,
    jungle,
    landforms,
    lines,
    peaks,
    polar,
    side_rivers,
    sides,
    towns,
    trees,
    volcanoes,
)
from tilewright.drawing.atlas.art.catalog import ART, AreaArt, Art, LineArt, SideArt
from tilewright.drawing.atlas.art.own import own_art, own_name

ART_OF_KIND = {"area": AreaArt, "line": LineArt, "side": SideArt}
TERRAINS_REMEMBERED = 512


def _model_of(terrain: Terrain) -> Art | None:
    art = ART.get(terrain.art)
    return art if isinstance(art, ART_OF_KIND[terrain.kind]) else None


@lru_cache(maxsize=TERRAINS_REMEMBERED)
def art_name(terrain: Terrain) -> str:
    """`terrain.art`, if it is drawn in that as it is. Otherwise the name of art of its own."""
    return terrain.art if _model_of(terrain) and not terrain._has_own_look else own_name(terrain)


@lru_cache(maxsize=TERRAINS_REMEMBERED)
def art_of(terrain: Terrain) -> Art:
    name = art_name(terrain)
    return ART.get(name) or own_art(terrain, name, _model_of(terrain))
