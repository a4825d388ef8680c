"""Rivers, roads and rails: their paths through a hex, and where they cross, join or end."""

from dataclasses import replace
from functools import partial, reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tilewright.board.colors import code_of
from tilewright.drawing.atlas.art.catalog import (
    BRANCHES,
    BRIDGED,
    LINKS,
    LOOSE_ENDS,
    MOUTHS,
    VARIANTS,
    LineArt,
    SpriteSheet,
    register,
)
from tilewright.drawing.atlas.art.context import ArtContext, Placement, Points, Raster, distance_to
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.pen import Pen
from tilewright.drawing.procedural import ColorRamp, Floats, SpriteRng, Stop, shade, smoothstep
from tilewright.grid.hex_sides import SIDES, opposite, sides_of
from tilewright.scene.palette import OUTLINE, Color, rgb

# This variant of every line passes through the hex's center, where bridges and branches meet it.
PINNED = 0
POINTS_PER_CURVE = 15
# How far a curve keeps its heading after crossing a side.
STIFFNESS = 15
# A path runs on this far into the next hex, so that it has its full width at the side.
OVERRUN = 4
ORIGIN = np.zeros(2)


class Lane(NamedTuple):
    """A line crosses each side at right angles, `offset` from its middle, and meanders between.

    Different offsets keep a road and a river apart where both cross the same side.
    """

    offset: float
    meander: float

    def crossing(self, context: ArtContext, side: int) -> Points:
        # Opposite sides shift the same way, so the two hexes at a side agree.
        along = _quarter_turn(context.outward[side % (SIDES // 2)])
        point: Points = context.spokes[side] / 2 + along * self.offset
        return point

    def paths(self, context: ArtContext, mask: int, variant: int) -> list[Points]:
        """The trunk first, and then the branches that join it."""
        sides, rng = sides_of(mask), SpriteRng("path", self.offset, mask, variant)
        if not sides:
            return [np.array([(-1.0, 0), (1, 0)])]
        meander = 0 if variant == PINNED else self.meander
        if len(sides) == 1:
            dead_end = _meander(self.spoke(context, sides[0]), meander, rng)
            return [self._from_side(context, sides[0], dead_end)]
        first, last = trunk_sides(mask, variant)
        trunk = self._trunk(context, first, last, is_pinned=variant == PINNED)
        trunk = _meander(trunk, meander, rng)
        paths = [self._from_side(context, last, self._from_side(context, first, trunk)[::-1])]
        for side in sides:
            if side not in (first, last):
                branch = self.spoke(context, side, trunk[len(trunk) // 2])
                paths.append(self._from_side(context, side, _meander(branch, meander / 2, rng)))
        return paths

    def spoke(self, context: ArtContext, side: int, end: Points = ORIGIN) -> Points:
        start = self.crossing(context, side)
        inward = start - context.outward[side] * STIFFNESS * 0.6
        return bezier(start, inward, 0.7 * end + 0.3 * start, end)

    def _trunk(self, context: ArtContext, first: int, last: int, *, is_pinned: bool) -> Points:
        start, end = self.crossing(context, first), self.crossing(context, last)
        going_in, going_out = context.outward[first] * STIFFNESS, context.outward[last] * STIFFNESS
        if not is_pinned:
            return bezier(start, start - going_in, end - going_out, end)
        through = (end - start) / np.hypot(*(end - start)) * STIFFNESS * 0.55
        to_center = bezier(start, start - 0.6 * going_in, -through, ORIGIN)
        return np.vstack([to_center, bezier(ORIGIN, through, end - 0.6 * going_out, end)[1:]])

    @staticmethod
    def _from_side(context: ArtContext, side: int, path: Points) -> Points:
        return np.vstack([path[0] + context.outward[side] * OVERRUN, path])


def trunk_sides(mask: int, variant: int) -> tuple[int, int]:
    """Of two or more sides, a pair that are most nearly opposite."""

    def separation(pair: tuple[int, int]) -> int:
        return min(pair[1] - pair[0], SIDES - pair[1] + pair[0])

    pairs = list(combinations(sides_of(mask), 2))
    widest = [pair for pair in pairs if separation(pair) == max(map(separation, pairs))]
    return widest[variant % len(widest)]


def _quarter_turn(direction: Points) -> Points:
    """A quarter turn clockwise."""
    turned: Points = direction[..., ::-1] * (-1, 1)
    return turned


def normals_of(path: Points) -> Points:
    headings = np.gradient(path, axis=0)
    return _quarter_turn(headings / (np.hypot(*headings.T)[:, None] + 1e-9))


def bezier(start: Points, leaving: Points, arriving: Points, end: Points) -> Points:
    done = np.linspace(0, 1, POINTS_PER_CURVE)[:, None]
    left = 1 - done
    curve: Points = left**3 * start + 3 * left * done * (left * leaving + done * arriving)
    return curve + done**3 * end


def _meander(path: Points, meander: float, rng: SpriteRng) -> Points:
    """The bend fades out toward both ends, which keep their places and headings."""
    share = np.linspace(0, 1, len(path))
    bend = rng.jitter(0.8) + rng.jitter(1) * np.sin(2 * np.pi * share)
    room = min(1, np.hypot(*(path[-1] - path[0])) / 45) ** 2
    aside = meander * room * bend * np.sin(np.pi * share) ** 2
    bent: Points = path + normals_of(path) * aside[:, None]
    return bent


RIVER_LANE = Lane(offset=-6, meander=10)
ROAD_LANE = Lane(offset=0, meander=3.2)
RAIL_LANE = Lane(offset=6, meander=0)
FILLET = 4
SPRING_RADIUS = 0.5
RIVER_RADIUS, POND_RADIUS = 2.6, 7
END_ROOM = 12
# A mouth opens from this far upstream of the border, and has faded out this far beyond it.
MOUTH_UPSTREAM, MOUTH_SEAWARD = 7, 16
MOUTH_FLARE, MOUTH_BLUR = 0.022, 0.35
SEA_AT_MOUTH = rgb("#6AC2C4")

# By the distance outside the water's edge.
STREAM: tuple[Stop, ...] = ((-4.5, "#49A5BA"), (-1.6, "#62BAC4"), (-0.2, "#8FD6CE"))
BANK: tuple[Stop, ...] = ((0.2, "#3F7268"), (0.7, "#3F7268"))
# It is faint and cool, so that it deepens the grass and is a shadow on snow.
DAMP: tuple[Stop, ...] = ((1.1, "#1F6E66", 0.22), (5, "#1F6E66", 0))
BANKED_STREAM = ColorRamp(*STREAM, *BANK, *DAMP)
STREAM_IN_BANKS, BANK_SHADE = ColorRamp(*STREAM, *BANK, (1.1, "#3F7268", 0)), ColorRamp(*DAMP)
BARE_STREAM = ColorRamp(*STREAM, (0.1, "#8FD6CE", 0))
INFLOW = ColorRamp((-2.6, "#56B0BF"), (-1.2, "#66BDC5"), (0.1, "#7CCACA", 0.6), (0.3, "#7CCACA", 0))

STONE, PARAPET = rgb("#E8DFCA"), rgb("#D5CCBA")
PLANK, TIMBER = rgb("#C9A26E"), rgb("#6B4A2E")
STEEL, GIRDER = rgb("#4A4D5C"), rgb("#B5583E")
BRIDGE_SHADOW = (*rgb("#1E3A44"), 120)
BRIDGE_SPANS = (10, 14)  # half lengths, over a river and a super river
SIDE_SPAN = 8.5  # and over a river along a side
BRIDGE_ARCH = 2.2


def _casing_ramp(fill: str, casing: str) -> ColorRamp:
    return ColorRamp((-0.25, fill), (0.2, casing, 0.88), (0.7, casing, 0.88), (1.1, casing, 0))


class LineStroke(NamedTuple):
    """A line of smooth color, with a `ramp` by the distance outside its edge.

    `end_radius` is its half width at a dead end, and `lone_radius` that for the mask C.
    """

    lane: Lane
    ramp: ColorRamp
    radius: float
    end_radius: float
    lone_radius: float

    def art(self, name: str) -> LineArt:
        return LineArt(
            sheet=SpriteSheet(name, self.paint, LINKS, VARIANTS, "line", is_ground=True),
            ends=SpriteSheet(f"{name}_end", self.paint_ends, LOOSE_ENDS, 1),
        )

    def paint(self, context: ArtContext, mask: int, variant: int) -> Sprite:
        raster, rng = context.ground(), SpriteRng("line", self.radius, mask, variant)
        strokes = (
            distance_to(path, raster.xs, raster.ys, self._radii(mask, variant, path, rng))
            for path in self.lane.paths(context, mask, variant)
        )
        inland = smoothstep(0, 10, context.ground_inset)
        raster.paint(self.ramp(reduce(partial(smooth_union, rounding=inland), strokes)))
        return raster.sprite(context.middle)

    def _radii(self, mask: int, variant: int, path: Points, rng: SpriteRng) -> Points | float:
        share = np.linspace(0, 1, len(path))
        if not sides_of(mask):
            return self.lone_radius
        if len(sides_of(mask)) == 1:
            end = min(self.radius, RIVER_RADIUS) if variant == PINNED else self.end_radius
            return np.interp(smoothstep(0.1, 1, share), (0, 1), (self.radius, end))
        swell = smoothstep(0.1, 0.5, share) * smoothstep(0.9, 0.5, share) * rng.uniform(-0.1, 0.2)
        return np.asarray(self.radius * (1 + swell), np.float64)

    def paint_ends(self, context: ArtContext, mask: int, variant: int) -> Sprite:
        """Round ends beyond the flagged sides, where the neighbor does not link back."""
        raster = context.ground(margin=END_ROOM)
        for side in sides_of(mask):
            x, y = self.lane.crossing(context, side).tolist()
            beyond = raster.inside(context.inset(raster.xs, raster.ys) - 1)
            raster.paint(self.ramp(np.hypot(raster.xs - x, raster.ys - y) - self.radius), beyond)
        return raster.sprite(context.middle)

    def paint_mouths(self, context: ArtContext, mask: int, variant: int) -> Sprite:
        """For a hex of water that this river meets at the flagged sides."""
        mouths = []
        for side in sides_of(mask):
            x, y = self.lane.crossing(context, side)
            mouths.append(Placement(x, y, context.prop(_mouth, side, self.radius)))
        return context.compose(mouths)


def plain_line(name: str, color: Color) -> LineArt:
    """For a terrain that has no art of its own."""
    ramp = _casing_ramp(code_of(color), code_of(shade(color, 0.5)))
    return LineStroke(RAIL_LANE, ramp, 2, 2, 4).art(name)


def smooth_union(first: Floats, second: Floats, rounding: Floats) -> Floats:
    """The union of two strokes, rounded where they meet. `rounding` is 0 where the sprite ends."""
    closeness = np.maximum(FILLET - np.abs(first - second), 0)
    fillet = closeness * closeness / (4 * FILLET) * rounding
    union: Floats = np.minimum(first, second) - fillet
    return union


def _paint_spokes(ramp: ColorRamp, context: ArtContext, mask: int, variant: int) -> Sprite:
    """Rivers from the flagged sides to the center."""
    raster = context.ground()
    paths = [RIVER_LANE.paths(context, 1 << side, PINNED)[0] for side in sides_of(mask)]
    if paths:
        strokes = [distance_to(path, raster.xs, raster.ys, RIVER_RADIUS) for path in paths]
        raster.paint(ramp(np.min(strokes, axis=0)))
    return raster.sprite(context.middle)


def _mouth(context: ArtContext, side: int, radius: float) -> Sprite:
    raster = context.raster((-22, -22, 22, 22))
    dx, dy = context.outward[side].tolist()
    seaward = -(raster.xs * dx + raster.ys * dy)
    paint_mouth(raster, seaward, np.abs(raster.xs * dy - raster.ys * dx) - radius)
    return raster.sprite()


def paint_mouth(raster: Raster, seaward: Floats, outside_river: Floats) -> None:
    """It begins a little way upstream, as the shore may lie on either side of the border."""
    distance = outside_river - MOUTH_FLARE * np.maximum(seaward + MOUTH_UPSTREAM, 0) ** 2
    # Its edges are sharp between the banks, and ever softer in open water.
    softness = 0.4 + np.maximum(seaward, 0) * MOUTH_BLUR
    fading_in = smoothstep(-MOUTH_UPSTREAM, -MOUTH_UPSTREAM / 2, seaward)
    fading_out = smoothstep(MOUTH_SEAWARD, MOUTH_SEAWARD / 3, seaward)
    opacity = smoothstep(1, -1, distance / softness) * fading_in * fading_out
    raster.paint(BARE_STREAM(np.minimum(distance, -0.3)), opacity)
    raster.paint(SEA_AT_MOUTH, opacity * smoothstep(-MOUTH_UPSTREAM / 2, MOUTH_UPSTREAM, seaward))


def _paint_bridge(context: ArtContext, mask: int, variant: int) -> Sprite:
    """A stone arch at the center, along the pinned road of this mask."""
    sides = sides_of(mask) or [1]
    first, last = trunk_sides(mask, PINNED) if len(sides) > 1 else (sides[0], opposite(sides[0]))
    heading = context.outward[last] - context.outward[first]
    heading /= np.hypot(*heading)
    pen = context.hex_pen(24)
    _draw_arch(pen, ORIGIN, heading, BRIDGE_SPANS[variant])
    return pen.sprite()


def _paint_side_bridges(context: ArtContext, mask: int, variant: int) -> Sprite:
    pen = context.hex_pen(42)
    for side in sides_of(mask):
        _draw_arch(pen, ROAD_LANE.crossing(context, side), context.outward[side], SIDE_SPAN)
    return pen.sprite()


def _draw_arch(pen: Pen, middle: Points, heading: Points, span: float) -> None:
    along = np.linspace(-1, 1, 11)[:, None]
    crown = middle + heading * along * span - (0, BRIDGE_ARCH) * (1 - along**2)
    aside = heading[::-1] * (1, -1) * (3.5 + 1.6 * along**4)
    parapets = sorted((crown + aside, crown - aside), key=lambda parapet: parapet[:, 1].mean())
    deck = np.vstack([parapets[0], parapets[1][::-1]])
    pen.polygon(deck + np.array([1.3, 2.8]), BRIDGE_SHADOW)
    pen.polygon(deck, STONE)
    for parapet in parapets:
        pen.line(parapet, 2.5, OUTLINE)
        pen.line(parapet - (0, 0.2), 1.2, PARAPET)
        for post in parapet[[0, -1]]:
            pen.dot(post, 1.8, OUTLINE)
            pen.dot(post, 1.15, STONE)


def _paint_planks(lane: Lane, context: ArtContext, mask: int, variant: int) -> Sprite:
    """A timber deck, to carry a road or a rail over water or a chasm."""
    pen, paths = context.hex_pen(36), lane.paths(context, mask, PINNED)
    for path in paths:
        pen.line(path + np.array([1, 2.6]), 8, BRIDGE_SHADOW)
    for width, color in ((9, OUTLINE), (7.8, TIMBER), (5.8, PLANK)):
        for path in paths:
            pen.line(path, width, color)
    for path in paths:
        _draw_ties(pen, path, 2.6, 3, 0.5, shade(PLANK, 0.68))
    return pen.sprite()


def _paint_rail(context: ArtContext, mask: int, variant: int) -> Sprite:
    pen, paths = context.hex_pen(36), RAIL_LANE.paths(context, mask, variant)
    for path in paths:
        pen.line(path, 6.4, (*rgb("#B9B09C"), 210))
    for path in paths:
        _draw_ties(pen, path, 3.6, 3, 1.2, TIMBER)
    for path in paths:
        for gauge in (-1.5, 1.5):
            pen.line(path + normals_of(path) * gauge, 0.8, STEEL)
    return pen.sprite()


def _paint_girders(context: ArtContext, mask: int, variant: int) -> Sprite:
    """Steel bridges, which carry a rail over the flagged sides."""
    pen = context.hex_pen(42)
    for side in sides_of(mask):
        span = context.outward[side] * SIDE_SPAN
        path = RAIL_LANE.crossing(context, side) + np.array([-span, span])
        aside = normals_of(path)
        deck = np.vstack([path + 4 * aside, (path - 4 * aside)[::-1]])
        pen.polygon(deck + np.array([1, 2.6]), BRIDGE_SHADOW)
        pen.polygon(deck, PLANK)
        _draw_ties(pen, path, 2.8, 3.5, 1.2, TIMBER)
        for sign in (-1, 1):
            pen.line(path + aside * sign * 1.5, 0.8, STEEL)
            pen.line(path + aside * sign * 4.2, 2.2, OUTLINE)
            pen.line(path + aside * sign * 4.2, 1, GIRDER)
    return pen.sprite()


def _draw_ties(
    pen: Pen, path: Points, gap: float, reach: float, width: float, color: Color
) -> None:
    """Short strokes across a path, evenly spaced."""
    lengths = np.concatenate([[0], np.hypot(*np.diff(path, axis=0).T).cumsum()])
    places = np.arange(gap / 2, lengths[-1], gap)
    middles, normals = (
        np.stack([np.interp(places, lengths, axis) for axis in points.T], axis=1)
        for points in (path, normals_of(path))
    )
    for middle, normal in zip(middles, normals, strict=True):
        pen.line([middle - normal * reach, middle + normal * reach], width, color)


def _planks(name: str, lane: Lane, carries: str) -> SpriteSheet:
    return SpriteSheet(
        name, partial(_paint_planks, lane), LINKS, 1, is_ground=True, stands_for=(carries,)
    )


_SMALL = LineStroke(RIVER_LANE, BANKED_STREAM, RIVER_RADIUS, SPRING_RADIUS, POND_RADIUS)
_GREAT = LineStroke(RIVER_LANE, BANKED_STREAM, 4.8, 1.5, 1.5 * POND_RADIUS)
RIVER = register("river", replace(_SMALL.art("river"), clutter=1))
SUPER_RIVER = register("super_river", replace(_GREAT.art("super_river"), clutter=1))
RIVER_MOUTHS = SpriteSheet("river_mouth", _SMALL.paint_mouths, MOUTHS, 1)
SUPER_RIVER_MOUTHS = SpriteSheet("super_river_mouth", _GREAT.paint_mouths, MOUTHS, 1)
# Where a river joins a super river, the first lies under it. The second, which has no banks, lies
# over it, to open the super river's bank.
TRIBUTARIES, INFLOWS = (
    SpriteSheet(name, partial(_paint_spokes, ramp), BRANCHES, 1, is_ground=True)
    for name, ramp in (("tributary", BANKED_STREAM), ("inflow", INFLOW))
)
register(
    "road",
    replace(
        LineStroke(ROAD_LANE, _casing_ramp("#F0DDAE", "#7C5E3A"), 1.7, 1.7, 4).art("road"),
        causeway=_planks("causeway", ROAD_LANE, "road"),
        bridge=SpriteSheet("bridge", _paint_bridge, LINKS, len(BRIDGE_SPANS), "span"),
        side_bridge=SpriteSheet("side_bridge", _paint_side_bridges, BRIDGED, 1),
        is_hidden_by_paving=True,
        clutter=1,
    ),
)
register(
    "rail",
    LineArt(
        sheet=SpriteSheet("rail", _paint_rail, LINKS, 2, "line", is_ground=True),
        trestle=_planks("trestle", RAIL_LANE, "rail"),
        side_bridge=SpriteSheet("girders", _paint_girders, BRIDGED, 1),
    ),
)
