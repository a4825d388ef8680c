"""Scatters props over a hex to make a decoration's sprite. They may overhang its neighbors."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.atlas.art.catalog import (
    AREA,
    CROSSINGS,
    VARIANTS,
    Decoration,
    DecorationLayer,
    Setting,
    Soil,
    SpriteSheet,
    VariantRule,
)
from tilewright.drawing.atlas.art.context import (
    LENGTH,
    ArtContext,
    Placement,
    Points,
    depth_of,
    distance_to,
)
from tilewright.drawing.atlas.art.lines import PINNED, RIVER_LANE, ROAD_LANE
from tilewright.drawing.atlas.art.side_rivers import distance_to_sides
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.procedural import SpriteRng, smoothstep
from tilewright.grid.hex_sides import EVERY_SIDE, sides_of
from tilewright.scene.palette import rgb

DARTS = 700
# Depths in an area, whose border lies at a half.
TO_THE_BORDER, INSIDE, WELL_INSIDE = 0.48, 0.62, 0.75
# A decoration that changes with the climate has this many variants for each kind of woods.
WOOD_VARIANTS = 3
UPRIGHT_VARIANTS = 3 * WOOD_VARIANTS
# How far above its spot a prop has its middle, and how far a large one steps back from a river.
RISE, STEP_BACK = 3, 7
SHADOW = rgb("#1E3A34")


class Plot(NamedTuple):
    """The hex that props are scattered on. In a clearing, `crossings` is the mask of the lines.

    `rivers` is the mask of the sides that a river runs along.
    """

    context: ArtContext
    mask: int
    variant: int
    crossings: int
    rng: SpriteRng
    rivers: int
    soil: Soil

    def spots(
        self, *, gap: float, inset: float, depth: float = 0, clearance: float = 0
    ) -> list[list[float]]:
        """Points `gap` apart, `inset` inside the hex, `depth` in the area and clear of any line."""
        points, weights = _scatter_points(self.context, gap, inset, self.variant)
        is_kept = depth_of(weights, self.mask) > depth
        if self.crossings:
            is_kept &= self._distance_to_lines(points) > clearance
        if self.rivers:
            is_kept &= self.distance_to_rivers(points) > clearance
        spots: list[list[float]] = points[is_kept].tolist()
        return spots

    def distance_to_rivers(self, points: Points) -> NDArray[np.floating]:
        """Props rise from their spots, so they keep farther from a river that lies behind them."""
        return distance_to_sides(self.context, self.rivers, points[:, 0], points[:, 1] - RISE)

    def off_the_rivers(self) -> tuple[float, float]:
        """A spot for one large prop: the center, moved away from any rivers along the sides."""
        away = -self.context.outward[sides_of(self.rivers)].sum(axis=0)
        x, y = (away * STEP_BACK / max(1, np.hypot(*away))).tolist()
        return x, y

    def _distance_to_lines(self, points: Points) -> NDArray[np.floating]:
        """The distance to wherever a road or river may run through this hex."""
        lanes = ((ROAD_LANE._replace(meander=0), PINNED + 1), (RIVER_LANE, PINNED))
        paths = [
            path
            for lane, variant in lanes
            for path in lane.paths(self.context, self.crossings, variant)
        ]
        room: Points = np.min([distance_to(path[::2], *points.T) for path in paths], axis=0)
        return room

    def any_of(self, paint: Callable[..., Sprite], shapes: int, *arguments: float | str) -> Sprite:
        """The prop `paint(context, shape, *arguments)`, in one of its shapes at random."""
        return self.context.prop(paint, self.rng.below(shapes), *arguments)

    def shadow(self, half_width: float, opacity: float = 0.35) -> Sprite:
        return self.context.prop(_shadow, half_width, opacity)


# Yields the props of one sprite. Its name seeds the plot's randomness, and names the sheet.
Placer = Callable[[Plot], Iterator[Placement]]


def prop_sheet(
    place: Placer, mask_meaning: str = AREA, variants: int = 2 * VARIANTS, rule: VariantRule = "any"
) -> SpriteSheet:
    def paint(context: ArtContext, mask: int, setting: int) -> Sprite:
        variant, rivers, soil, _ = Setting.unpack(setting)
        rng = SpriteRng(place.__name__, mask, variant)
        return context.compose(place(Plot(context, mask, variant, 0, rng, rivers, soil)))

    return SpriteSheet(place.__name__, paint, mask_meaning, variants, rule)


def upright_props(
    place: Placer,
    layer: DecorationLayer,
    rule: VariantRule = "any",
    *,
    carries_roads: bool = False,
    matches_soil: bool = False,
    stands_for: tuple[str, ...] | None = None,
) -> Decoration:
    """A decoration that leaves a clearing where a road or a river crosses it."""

    def paint_clearing(context: ArtContext, crossings: int, setting: int) -> Sprite:
        variant, rivers, soil, _ = Setting.unpack(setting)
        rng = SpriteRng(place.__name__, "clearing", crossings, variant)
        plot = Plot(context, EVERY_SIDE, variant, crossings, rng, rivers, soil)
        return context.compose(place(plot))

    sheet = prop_sheet(place, AREA, UPRIGHT_VARIANTS, rule)._replace(stands_for=stands_for)
    clearing = sheet._replace(suffix="_clearing", paint=paint_clearing, mask_meaning=CROSSINGS)
    return Decoration(
        sheet, layer, clearing, carries_roads, avoids_rivers=True, matches_soil=matches_soil
    )


@cache
def _scatter_points(
    context: ArtContext, gap: float, inset: float, variant: int
) -> tuple[Points, Points]:
    """Poisson-disk points in the hex, by dart throwing, and the neighbors' weights at them."""
    darts = SpriteRng("darts", gap, variant).jitters(LENGTH / 2, DARTS, 2)
    darts, kept = darts[context.inset(*darts.T) > inset], []
    while len(darts):
        kept.append(darts[0])
        darts = darts[np.hypot(*(darts - darts[0]).T) > gap]
    points = np.array(kept)
    return points, context.weights(*points.T).astype(float)


def _shadow(context: ArtContext, half_width: float, opacity: float) -> Sprite:
    """An oval that falls to the right of a prop's foot."""
    half_height, shift = half_width * 0.48, half_width * 0.4
    raster = context.raster((-half_width, -1.4 * half_height, 2 * half_width, 1.4 * half_height))
    spread = np.hypot((raster.xs - shift) / half_width, raster.ys / half_height)
    raster.paint(SHADOW, opacity * smoothstep(1.25, 0.7, spread))
    return raster.sprite()
