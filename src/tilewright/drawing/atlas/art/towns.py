"""Towns, with the one large building that marks each, and the croplands around them."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from tilewright.drawing.atlas.art.catalog import AREA, AreaArt, Decoration, SpriteSheet, register
from tilewright.drawing.atlas.art.context import ArtContext, Placement, Points, depth_of
from tilewright.drawing.atlas.art.decorations import TO_THE_BORDER, Plot, prop_sheet
from tilewright.drawing.atlas.art.ground import tint_texture
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.pen import Pen, Point
from tilewright.drawing.procedural import SpriteRng, shade
from tilewright.scene.palette import OUTLINE, Color, rgb

SHAPES = 10
INK, INK_WIDTH = OUTLINE, 0.5
PLASTER, MASONRY = rgb("#F6EBD0"), rgb("#E2DCCB")
ROOFS = tuple(map(rgb, ("#C9553A", "#D9743F", "#B5483A", "#C9553A", "#6B7F99")))
SLATE, ROYAL_BLUE, BANNER = rgb("#5C7594"), rgb("#46689B"), rgb("#E0402F")
SHADE = 0.75


def house(context: ArtContext, shape: int) -> Sprite:
    rng, pen, roof = SpriteRng("house", shape), context.pen(11, 1.05), ROOFS[shape % len(ROOFS)]
    if shape % 2:
        _gable_end(pen, rng.uniform(2.7, 3.3), roof)
    else:
        _long_side(pen, rng.uniform(3.6, 4.8), roof)
    return pen.sprite()


def church(context: ArtContext) -> Sprite:
    pen = context.pen(19, 1.25)
    _long_side(pen, 4.6, ROOFS[0])
    _tower(pen, (-4.5, 0.5), 2.1, 9.5, PLASTER)
    _spire(pen, (-4.5, -9), 2.8, 7, SLATE)
    return pen.sprite()


def fort(context: ArtContext) -> Sprite:
    pen = context.pen(22, 1.3)
    _tower(pen, (0, -1.5), 3.4, 12, MASONRY)
    _battlements(pen, -3.9, 3.9, -13.5)
    _curtain_wall(pen, 6.5, 4.5)
    _flag(pen, (0, -15))
    return pen.sprite()


def castle(context: ArtContext) -> Sprite:
    pen = context.pen(29, 1.45)
    _tower(pen, (0, -3), 3.6, 13, MASONRY)
    _spire(pen, (0, -16), 4.3, 6.5, ROYAL_BLUE)
    _curtain_wall(pen, 8, 6)
    for x in (-8, 8):
        _tower(pen, (x, 1.6), 2.4, 10, MASONRY)
        _spire(pen, (x, -8.4), 3.1, 5, ROYAL_BLUE)
    _flag(pen, (0, -22))
    return pen.sprite()


def _outlined_shape(pen: Pen, outline: Sequence[Point], color: Color) -> None:
    pen.polygon(outline, color)
    pen.loop(outline, INK_WIDTH, INK)


def _box(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _gable_end(pen: Pen, half: float, roof: Color) -> None:
    _outlined_shape(pen, [(-half, 0), (-half, -3.4), (0, -6), (half, -3.4), (half, 0)], PLASTER)
    for sign, light in ((-1, 1.12), (1, SHADE)):
        eave = sign * (half + 0.7)
        _outlined_shape(pen, [(eave, -3), (0, -6), (0, -9.5), (eave, -6.5)], shade(roof, light))
    pen.polygon(_box(-0.5, -2.1, 0.5, 0), INK)


def _long_side(pen: Pen, half: float, roof: Color) -> None:
    _outlined_shape(pen, _box(-half, -3.4, half, 0), PLASTER)
    pen.line([(0.5 - half, -2.6), (half - 0.5, -2.6)], 0.6, shade(PLASTER, SHADE))
    _outlined_shape(
        pen, [(-half - 0.7, -3), (0.6 - half, -7.2), (half - 0.6, -7.2), (half + 0.7, -3)], roof
    )
    pen.line([(1 - half, -6.4), (half - 1, -6.4)], 0.6, shade(roof, 1.25))
    pen.polygon(_box(-1.7, -1.9, -0.9, 0), INK)
    pen.polygon(_box(1.2, -1.9, 1.9, -1.2), INK)


def _tower(pen: Pen, foot: Point, half: float, height: float, wall: Color) -> None:
    x, y = foot
    outline = _box(x - half, y - height, x + half, y)
    pen.polygon(outline, wall)
    pen.polygon(_box(x + 0.3 * half, y - height, x + half, y), shade(wall, SHADE))
    pen.loop(outline, INK_WIDTH, INK)
    pen.polygon(_box(x - 0.7, y - height + 1.8, x - 0.1, y - height + 3.3), INK)


def _spire(pen: Pen, base: Point, half: float, height: float, color: Color) -> None:
    x, y = base
    outline = [(x - half, y), (x, y - height), (x + half, y)]
    pen.polygon(outline, color)
    pen.polygon([(x + 0.5, y), *outline[1:]], shade(color, SHADE))
    pen.loop(outline, INK_WIDTH, INK)


def _battlements(pen: Pen, left: float, right: float, y: float) -> None:
    merlons = round((right - left + 1.3) / 3)
    width = (right - left) / (2 * merlons - 1)
    for merlon in range(merlons):
        x = left + 2 * merlon * width
        _outlined_shape(pen, _box(x, y - 1.4, x + width, y), MASONRY)


def _curtain_wall(pen: Pen, half: float, height: float) -> None:
    _battlements(pen, -half, half, -height)
    _outlined_shape(pen, _box(-half, -height, half, 1), shade(MASONRY, 0.94))
    pen.dot((0, -1.6), 1.45, INK)
    pen.polygon(_box(-1.45, -1.6, 1.45, 1), INK)


def _flag(pen: Pen, foot: Point) -> None:
    x, y = foot
    pen.polygon([(x, y - 5), (x + 5, y - 3.7), (x, y - 2.4)], BANNER)
    pen.line([foot, (x, y - 5)], INK_WIDTH, INK)


# The landmark for each fortification. A town with none has a church too, and a suburb has nothing.
LANDMARKS = (None, church, fort, castle)
LANDMARK_ROOM = (0, 8, 10, 18)
# A town has this many variants for each landmark.
TOWN_VARIANTS = 5


def urban(plot: Plot) -> Iterator[Placement]:
    kind = plot.variant // TOWN_VARIANTS
    spots = plot.spots(gap=8.6, inset=2, depth=TO_THE_BORDER, clearance=8)
    for x, y in spots[plot.rng.below(len(spots) // 3 + 1) :]:
        if np.hypot(x, 1.15 * y) > LANDMARK_ROOM[kind]:
            body = plot.any_of(house, SHAPES)
            yield Placement(x, y + 3, body, plot.shadow(5.4, 0.3))
    if (landmark := LANDMARKS[kind]) is not None:
        yield Placement(0, 6, plot.context.prop(landmark), plot.shadow(LANDMARK_ROOM[kind], 0.3))


STREETS = tint_texture("streets", "#D3C195", 0.8, 0.55, 0.9)
TOWNS = prop_sheet(urban, AREA, TOWN_VARIANTS * len(LANDMARKS), "town")
register(
    "urban",
    AreaArt(
        ground=(STREETS,),
        decoration=Decoration(TOWNS, "buildings", avoids_rivers=True),
        classic_size=0.86,
        classic_variant=LANDMARKS.index(church) * TOWN_VARIANTS,
        clutter=9,
    ),
)

# Croplands: furrowed parcels between hedges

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


def _paint_croplands(context: ArtContext, mask: int, variant: int) -> Sprite:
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


CROPLANDS = Decoration(SpriteSheet("croplands", _paint_croplands, AREA), "fields")
register("croplands", AreaArt(decoration=CROPLANDS, runs_into=("urban",), classic_size=0.86))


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
