"""Croplands: furrowed parcels between hedges."""

import math
from collections.abc import Iterator

import numpy as np

from tilewright.drawing.atlas.art.easel import ArtContext, Points, depth_of
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.pen import Pen
from tilewright.drawing.procedural import SpriteRng, shade
from tilewright.scene.palette import rgb

CROPS = tuple(
    map(rgb, ["#E8C95E", "#E8C95E", "#DDB44E", "#EFDB8A", "#B9C95E", "#8FB552", "#B98F5A"])
)
HEDGE, BUSH, LIT_BUSH = rgb("#6F8F45"), rgb("#3C6B3A"), rgb("#6FA04A")
TURNS = (-0.45, -0.25, 0.3, 0.5)  # radians
FORESHORTENING = 0.8
FURROW_GAP = 2.4
EXTENT = 40
# A parcel is plowed if its middle lies this deep in the area.
LEAST_DEPTH = 0.54


def paint_croplands(context: ArtContext, mask: int, variant: int) -> Sprite:
    rng, pen = SpriteRng("croplands", mask, variant), context.hex_pen(EXTENT + 4)
    parcels = np.array(list(_parcels(rng)))
    middles = parcels.mean(axis=1).T
    is_plowed = (context.inset(*middles) > 0) & (
        depth_of(context.weights(*middles), mask) > LEAST_DEPTH
    )
    for parcel in parcels[is_plowed]:
        _plow(pen, parcel, rng)
    for parcel in parcels[is_plowed]:
        for _ in range(rng.choice((0, 0, 0, 2, 4))):
            bush = parcel[0] + (parcel[1] - parcel[0]) * rng.uniform(0, 1)
            pen.dot(bush, 1.5, BUSH)
            pen.dot(bush - 0.4, 0.8, LIT_BUSH)
    return pen.sprite()


def _parcels(rng: SpriteRng) -> Iterator[Points]:
    """Rows of rectangles, turned and seen at a slant."""
    turn = rng.choice(TURNS)
    cosine, sine = math.cos(turn), math.sin(turn)
    view = np.array([[cosine, sine], [-sine, cosine]]) * (1, FORESHORTENING)
    top = rng.uniform(0, 6) - EXTENT
    while top < EXTENT:
        bottom, left = top + rng.uniform(11, 16), rng.uniform(0, 9) - EXTENT
        while left < EXTENT:
            right = left + rng.uniform(11, 19)
            yield np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) @ view
            left = right
        top = bottom


def _plow(pen: Pen, parcel: Points, rng: SpriteRng) -> None:
    crop = rng.choice(CROPS)
    pen.polygon(parcel, crop)
    corner, across, along = parcel[[0, 1, 3] if rng.chance(0.5) else [0, 3, 1]]
    breadth = np.hypot(*(across - corner))
    for share in np.arange(1.5, breadth - 0.5, FURROW_GAP) / breadth:
        shift = (across - corner) * share
        pen.line([corner + shift, along + shift], 0.7, shade(crop, 0.87))
    pen.loop(parcel, 0.9, HEDGE)
