"""Which props stand where in a hex. They root inside it, and may overhang its neighbors."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.atlas.art import buildings, landforms, peaks, trees
from tilewright.drawing.atlas.art.curves import PINNED, distance_to
from tilewright.drawing.atlas.art.easel import LENGTH, ArtContext, Placement, Points, depth_of
from tilewright.drawing.atlas.art.lines import RIVER_LANE, ROAD_LANE
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.procedural import SpriteRng
from tilewright.grid.hex_sides import EVERY_SIDE, sides_of

DARTS = 700
# Depths in an area, whose border lies at a half.
TO_THE_BORDER, INSIDE, WELL_INSIDE = 0.48, 0.62, 0.75
# Woods have this many variants each of broadleaf, mixed and pine, in that order.
WOOD_VARIANTS = 3
PINE_SHARES = (0.03, 0.5, 1)
FOLIAGE_ODDS = (0, 0, 0, 1, 1, 1, 2, 2, 3)
AUTUMN, AUTUMN_CHANCE = 4, 0.008
# Towns have this many variants of each landmark. The first is a suburb, which has none.
TOWN_VARIANTS = 5
# By fortification, except that an unfortified town has a church too.
LANDMARKS = (None, buildings.church, buildings.fort, buildings.castle)
LANDMARK_ROOM = (0, 8, 10, 18)


class Plot(NamedTuple):
    """The ground of one sprite. In a clearing, `ways` is the mask of the lines to keep off."""

    context: ArtContext
    mask: int
    variant: int
    ways: int
    rng: SpriteRng

    def spots(
        self, *, gap: float, inset: float, depth: float = 0, berth: float = 0
    ) -> list[list[float]]:
        """Points `gap` apart, this deep in the area and in the hex, and `berth` off the ways."""
        context = self.context
        points, weights = context.once(_scattered, gap, inset, self.variant)
        is_kept = depth_of(weights, self.mask) > depth
        if self.ways:
            is_kept &= self.room_at(points) > berth
        spots: list[list[float]] = points[is_kept].tolist()
        return spots

    def room_at(self, points: Points) -> NDArray[np.floating]:
        """The distance to wherever a road or river of these ways may run."""
        lanes = ((ROAD_LANE._replace(meander=0), PINNED + 1), (RIVER_LANE, PINNED))
        paths = [path for lane, kind in lanes for path in lane.paths(self.context, self.ways, kind)]
        room: Points = np.min([distance_to(path[::2], *points.T) for path in paths], axis=0)
        return room

    def any_of(self, paint: Callable[..., Sprite], shapes: int, *arguments: float) -> Sprite:
        return self.context.prop(paint, self.rng.below(shapes), *arguments)

    def shadow(self, half_width: float, opacity: float = 0.35) -> Sprite:
        return self.context.prop(trees.shadow, half_width, opacity)


class Decoration(NamedTuple):
    plant: Callable[[Plot], Iterator[Placement]]

    def paint(self, context: ArtContext, mask: int, variant: int) -> Sprite:
        rng = SpriteRng(self.plant.__name__, mask, variant)
        return context.compose(self.plant(Plot(context, mask, variant, 0, rng)))

    def paint_clearing(self, context: ArtContext, ways: int, variant: int) -> Sprite:
        """For a hex that roads or rivers cross. The mask is theirs."""
        rng = SpriteRng(self.plant.__name__, "clearing", ways, variant)
        return context.compose(self.plant(Plot(context, EVERY_SIDE, variant, ways, rng)))


def _scattered(
    context: ArtContext, gap: float, inset: float, variant: int
) -> tuple[Points, Points]:
    """Darts thrown at the hex, each kept if it lands clear of those before; and their weights."""
    darts = SpriteRng("darts", gap, variant).jitters(LENGTH / 2, DARTS, 2)
    darts, kept = darts[context.inset(*darts.T) > inset], []
    while len(darts):
        kept.append(darts[0])
        darts = darts[np.hypot(*(darts - darts[0]).T) > gap]
    points = np.array(kept)
    return points, context.weights(*points.T).astype(float)


def _tree(plot: Plot, x: float, y: float, foliage: int) -> Placement:
    if plot.rng.chance(PINE_SHARES[plot.variant // WOOD_VARIANTS]):
        body = plot.any_of(trees.pine, trees.SHAPES)
    else:
        body = plot.any_of(trees.broadleaf, trees.SHAPES, foliage)
    return Placement(x, y + 3, body, plot.shadow(4.6))


def forest(plot: Plot) -> Iterator[Placement]:
    for x, y in plot.spots(gap=6.8, inset=1.2, depth=INSIDE, berth=8):
        # Deep forest repeats a few sprites, and one bright tree would give that away.
        is_turning = plot.mask != EVERY_SIDE and plot.rng.chance(AUTUMN_CHANCE)
        yield _tree(plot, x, y, AUTUMN if is_turning else plot.rng.choice(FOLIAGE_ODDS))


def light_woods(plot: Plot) -> Iterator[Placement]:
    spots = plot.rng.shuffled(plot.spots(gap=8, inset=2, depth=INSIDE, berth=8))
    for x, y in spots[: plot.rng.between(6, 10)]:
        yield _tree(plot, x, y, plot.rng.choice((0, 1, 3)))


def hills(plot: Plot) -> Iterator[Placement]:
    spots = plot.spots(gap=21, inset=5, depth=INSIDE, berth=11)[:3]
    radii = (10, 12) if plot.ways else (16, 19, 22)
    for x, y in spots or ([] if plot.ways else [[0, 0]]):
        hill = plot.any_of(landforms.hill, landforms.SHAPES, plot.rng.choice(radii))
        yield Placement(x, y + 4, hill)


def wooded_hills(plot: Plot) -> Iterator[Placement]:
    yield from hills(plot)
    yield from light_woods(plot)


class Peak(NamedTuple):
    """Snow lies above `snowline` radii. At 0 there is none."""

    radius: int
    snowline: float = 0

    def at(self, plot: Plot, x: float, y: float) -> Placement:
        body = plot.any_of(peaks.peak, peaks.SHAPES, *self)
        return Placement(x, y, body, plot.shadow(0.8 * self.radius, opacity=0.24))


CRAG, SHOULDER, SNOWY_SHOULDER = Peak(13), Peak(19), Peak(25, snowline=0.62)
MOUNTAINS = (Peak(25), Peak(25), Peak(30), Peak(30, snowline=0.85))
ALPS = (Peak(30, snowline=0.55), Peak(34, snowline=0.5), Peak(40, snowline=0.5))
# A lesser peak on every flagged side would make a carpet.
LINK_CHANCE = 0.55


def _massif(plot: Plot, main: Peak, shoulder: Peak) -> Iterator[Placement]:
    """Shoulders stand behind the main peak. In front, only low crags do, and to one side."""
    rng = plot.rng
    if plot.ways:
        for x, y in plot.spots(gap=17, inset=2, berth=11)[:4]:
            yield CRAG.at(plot, x, y + 4)
        return
    yield main.at(plot, rng.jitter(10), rng.uniform(1, 14))
    for side in sides_of(plot.mask):
        x, y = (plot.context.spokes[side] / 2 + rng.jitters(3, 2)).tolist()
        if y < 0 and rng.chance(LINK_CHANCE):
            yield shoulder.at(plot, 0.9 * x, 0.9 * y + 5)
        elif y > 0 and abs(x) > 8 and rng.chance(LINK_CHANCE):
            yield CRAG.at(plot, 0.7 * x, 0.7 * y + 7)


def mountains(plot: Plot) -> Iterator[Placement]:
    return _massif(plot, plot.rng.choice(MOUNTAINS), SHOULDER)


def alpine(plot: Plot) -> Iterator[Placement]:
    return _massif(plot, plot.rng.choice(ALPS), SNOWY_SHOULDER)


def rocky(plot: Plot) -> Iterator[Placement]:
    for x, y in plot.rng.shuffled(plot.spots(gap=8, inset=2, depth=INSIDE, berth=7))[
        : plot.rng.between(6, 10)
    ]:
        yield Placement(
            x, y, plot.any_of(landforms.boulder, landforms.SHAPES), plot.shadow(4, 0.25)
        )


def urban(plot: Plot) -> Iterator[Placement]:
    kind = plot.variant // TOWN_VARIANTS
    spots = plot.spots(gap=8.6, inset=2, depth=TO_THE_BORDER)
    for x, y in spots[plot.rng.below(len(spots) // 3 + 1) :]:
        if np.hypot(x, 1.15 * y) > LANDMARK_ROOM[kind]:
            house = plot.any_of(buildings.house, buildings.SHAPES)
            yield Placement(x, y + 3, house, plot.shadow(5.4, 0.3))
    if (landmark := LANDMARKS[kind]) is not None:
        yield Placement(0, 6, plot.context.prop(landmark), plot.shadow(LANDMARK_ROOM[kind], 0.3))


def dunes(plot: Plot) -> Iterator[Placement]:
    # Evenly spaced dunes would be wallpaper.
    for x, y in plot.spots(gap=16, inset=7, depth=WELL_INSIDE)[
        : plot.rng.choice((0, 1, 1, 2, 2, 3))
    ]:
        yield Placement(x, y, plot.any_of(landforms.dune, landforms.SHAPES))


def pools(plot: Plot) -> Iterator[Placement]:
    for x, y in plot.spots(gap=13, inset=3, depth=WELL_INSIDE)[: plot.rng.between(3, 6)]:
        # A pool lies flat, so it goes down with the shadows, under every reed.
        pool = plot.any_of(landforms.pool, landforms.SHAPES)
        yield Placement(x, y, plot.any_of(landforms.reeds, landforms.SHAPES), pool)
    for x, y in plot.rng.shuffled(plot.spots(gap=8, inset=2, depth=INSIDE))[:11]:
        yield Placement(x, y, plot.any_of(landforms.reeds, landforms.SHAPES))


def tufts(plot: Plot) -> Iterator[Placement]:
    for x, y in plot.spots(gap=13, inset=3)[: plot.rng.between(1, 6)]:
        yield Placement(x, y, plot.any_of(landforms.tuft, landforms.SHAPES))


def ripples(plot: Plot) -> Iterator[Placement]:
    for x, y in plot.spots(gap=20, inset=7)[:1]:
        yield Placement(x, y, plot.any_of(landforms.ripple, landforms.SHAPES))
