"""The atlas's art in the classic layout, where one sprite inside its hex is all of a terrain."""

import numpy as np

from tilewright.board import OPEN, STANDARD_TERRAINS, Terrain
from tilewright.drawing.atlas.art import washes
from tilewright.drawing.atlas.art.buildings import church
from tilewright.drawing.atlas.art.catalog import SHEETS, sheet_for, sheet_named
from tilewright.drawing.atlas.art.curves import PINNED
from tilewright.drawing.atlas.art.plantings import LANDMARKS, TOWN_VARIANTS
from tilewright.drawing.atlas.store import SpriteCache
from tilewright.drawing.canvas import Box, Canvas, Sprite, resize
from tilewright.grid.hex_sides import EVERY_SIDE
from tilewright.scene.palette import color_of

# An area's wash, and the sheet of what stands on it, shrunk by this much to stay in its hex.
PARTS = {
    "sand": ("sand", "dunes", 0.85),
    "hills": ("upland", "hills", 0.8),
    "mountains": ("scree", "mountains", 0.72),
    "alpine": ("scree", "alpine", 0.6),
    "marsh": ("marsh", "pools", 0.82),
    "croplands": (None, "croplands", 0.86),
    "urban": ("streets", "urban", 0.86),
    "rocky": ("stony", "rocky", 0.9),
    "forest": ("undergrowth", "forest", 0.88),
    "light_woods": (None, "light_woods", 0.86),
}
# Props rise from their feet, so they are set down by this share of what they shrank.
SETTLING = 0.3
TOWN_WITH_CHURCH = LANDMARKS.index(church) * TOWN_VARIANTS


def classic_sprite(store: SpriteCache, terrain: Terrain, mask: int) -> Sprite:
    """It fills the hex's bounding box, and is clear outside the hex."""
    context, geometry = store.context, store.shape.geometry
    if terrain.name == OPEN:
        grass = washes.GRASS.flush(context, EVERY_SIDE)
        parts = [store.cut(grass), store.paint(SHEETS["grid"], EVERY_SIDE, 0)]
    elif terrain.kind == "area":
        parts = _area(store, terrain.name, mask)
    else:
        sheet = sheet_named(sheet_for(terrain))
        part = store.paint(sheet, mask, PINNED)
        parts = [_shrunk(store, part, 0.88) if sheet.name == "escarpment" else part]
    canvas = Canvas.blank(Box(0, 0, geometry.width, geometry.height))
    for part in parts:
        canvas.blit(part, 0, 0)
    return store.shape.clip(np.asarray(canvas.image().convert("RGBA")))


def _area(store: SpriteCache, name: str, mask: int) -> list[Sprite]:
    if name not in PARTS:
        wash = washes.WASHES.get(name) or washes.plain_wash(color_of(STANDARD_TERRAINS[name]))
        coats = [washes.WATER, wash] if wash is washes.SHALLOWS else [wash]
        return [store.cut(coat.flush(store.context, mask)) for coat in coats]
    ground, standing, size = PARTS[name]
    parts = [store.cut(washes.WASHES[ground].flush(store.context, mask))] if ground else []
    variant = TOWN_WITH_CHURCH if name == "urban" else 1
    return [*parts, _shrunk(store, store.paint(SHEETS[standing], mask, variant), size)]


def _shrunk(store: SpriteCache, sprite: Sprite, size: float) -> Sprite:
    """Toward the middle of its hex."""
    geometry, small = store.shape.geometry, resize(sprite, size)
    across = geometry.width * (1 - size) / 2
    down = geometry.height * (1 - size) * (0.5 + SETTLING * (sprite.top < 0))
    return Sprite(small.pixels, small.left + round(across), small.top + round(down))
