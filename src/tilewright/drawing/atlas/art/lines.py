"""Rivers, roads and rails, and the places where they cross, join or end."""

from typing import NamedTuple

import numpy as np

from tilewright.drawing.atlas.art.curves import PINNED, Lane, distance_to, normals_of, trunk_sides
from tilewright.drawing.atlas.art.easel import ArtContext, Placement, Points
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.pen import Pen
from tilewright.drawing.procedural import ColorRamp, Floats, SpriteRng, Stop, shade, smoothstep
from tilewright.grid.hex_sides import opposite, sides_of
from tilewright.scene.palette import OUTLINE, Color, code_of, rgb

RIVER_LANE = Lane(offset=-6, meander=7)
ROAD_LANE = Lane(offset=0, meander=3.2)
RAIL_LANE = Lane(offset=6, meander=0)
FILLET = 4
SPRING_RADIUS = 0.5
POND_RADIUS = 7
END_ROOM = 12
# A mouth opens from this far upstream of the border, and has faded out this far beyond it.
MOUTH_UPSTREAM, MOUTH_SEAWARD = 7, 16
MOUTH_FLARE, MOUTH_BLUR = 0.022, 0.35
SEA_AT_MOUTH = rgb("#6AC2C4")

# By the distance outside the water's edge.
STREAM: tuple[Stop, ...] = ((-4.5, "#49A5BA"), (-1.6, "#62BAC4"), (-0.2, "#8FD6CE"))
BANKED_STREAM = ColorRamp(
    *STREAM, (0.2, "#3F7268"), (0.7, "#3F7268"), (1.1, "#5F9A4E", 0.5), (5, "#5F9A4E", 0)
)
BARE_STREAM = ColorRamp(*STREAM, (0.1, "#8FD6CE", 0))

INK = OUTLINE
STONE, PARAPET = rgb("#E8DFCA"), rgb("#D5CCBA")
PLANK, TIMBER = rgb("#C9A26E"), rgb("#6B4A2E")
STEEL = rgb("#4A4D5C")
BRIDGE_SHADOW = (*rgb("#1E3A44"), 120)
BRIDGE_SPANS = (10, 14)  # half lengths, over a river and a super river
BRIDGE_ARCH = 2.2


def _cased(fill: str, casing: str) -> ColorRamp:
    return ColorRamp((-0.25, fill), (0.2, casing, 0.88), (0.7, casing, 0.88), (1.1, casing, 0))


class Line(NamedTuple):
    """`end_radius` is at a dead end, and `lone_radius` for the mask C."""

    lane: Lane
    coat: ColorRamp
    radius: float
    end_radius: float
    lone_radius: float

    def paint(self, context: ArtContext, mask: int, variant: int) -> Sprite:
        raster, rng = context.ground(), SpriteRng("line", self.radius, mask, variant)
        distance = None
        for path in self.lane.paths(context, mask, variant):
            stroke = distance_to(path, raster.xs, raster.ys, self._radii(mask, variant, path, rng))
            distance = stroke if distance is None else _filleted(context, distance, stroke)
        assert distance is not None
        raster.paint(self.coat(distance))
        return raster.sprite(context.middle)

    def _radii(self, mask: int, variant: int, path: Points, rng: SpriteRng) -> Points | float:
        share = np.linspace(0, 1, len(path))
        if not sides_of(mask):
            return self.lone_radius
        if len(sides_of(mask)) == 1:
            end = min(self.radius, RIVER.radius) if variant == PINNED else self.end_radius
            return np.interp(smoothstep(0.1, 1, share), (0, 1), (self.radius, end))
        swell = smoothstep(0.1, 0.5, share) * smoothstep(0.9, 0.5, share) * rng.uniform(-0.1, 0.2)
        return np.asarray(self.radius * (1 + swell), np.float64)

    def paint_ends(self, context: ArtContext, mask: int, variant: int) -> Sprite:
        """Round ends beyond the flagged sides, for links that nothing answers."""
        raster = context.ground(margin=END_ROOM)
        for side in sides_of(mask):
            x, y = self.lane.crossing(context, side).tolist()
            beyond = raster.inside(context.inset(raster.xs, raster.ys) - 1)
            raster.paint(self.coat(np.hypot(raster.xs - x, raster.ys - y) - self.radius), beyond)
        return raster.sprite(context.middle)

    def paint_mouths(self, context: ArtContext, mask: int, variant: int) -> Sprite:
        """For a hex of water that this river meets at the flagged sides."""
        mouths = []
        for side in sides_of(mask):
            x, y = self.lane.crossing(context, side)
            mouths.append(Placement(x, y, context.prop(_mouth, side, self.radius)))
        return context.compose(mouths)


RIVER = Line(RIVER_LANE, BANKED_STREAM, 2.6, SPRING_RADIUS, POND_RADIUS)
SUPER_RIVER = Line(RIVER_LANE, BANKED_STREAM, 4.8, 1.5, 1.5 * POND_RADIUS)
ROAD = Line(ROAD_LANE, _cased("#F0DDAE", "#7C5E3A"), 1.7, 1.7, 4)


def plain_line(color: Color) -> Line:
    """For a terrain that has no art of its own."""
    return Line(RAIL_LANE, _cased(code_of(color), code_of(shade(color, 0.5))), 2, 2, 4)


def _filleted(context: ArtContext, first: Floats, second: Floats) -> Floats:
    """The union of two strokes, rounded where they meet, but true at the hex's sides."""
    closeness = np.maximum(FILLET - np.abs(first - second), 0)
    fillet = closeness * closeness / (4 * FILLET) * smoothstep(0, 10, context.ground_inset)
    union: Floats = np.minimum(first, second) - fillet
    return union


def _spokes(context: ArtContext, mask: int, coat: ColorRamp) -> Sprite:
    raster = context.ground()
    paths = [RIVER_LANE.paths(context, 1 << side, PINNED)[0] for side in sides_of(mask)]
    if paths:
        strokes = [distance_to(path, raster.xs, raster.ys, RIVER.radius) for path in paths]
        raster.paint(coat(np.min(strokes, axis=0)))
    return raster.sprite(context.middle)


def paint_tributaries(context: ArtContext, mask: int, variant: int) -> Sprite:
    """Rivers from the flagged sides to the center, to lie under a super river."""
    return _spokes(context, mask, BANKED_STREAM)


def paint_inflows(context: ArtContext, mask: int, variant: int) -> Sprite:
    """Their water alone, to break the super river's bank."""
    blend = ColorRamp(
        (-2.6, "#56B0BF"), (-1.2, "#66BDC5"), (0.1, "#7CCACA", 0.6), (0.3, "#7CCACA", 0)
    )
    return _spokes(context, mask, blend)


def _mouth(context: ArtContext, side: int, radius: float) -> Sprite:
    """It begins a little way upstream, as the shore may lie on either side of the border."""
    raster = context.raster((-22, -22, 22, 22))
    dx, dy = context.outward[side].tolist()
    seaward = -(raster.xs * dx + raster.ys * dy)
    flare = MOUTH_FLARE * np.maximum(seaward + MOUTH_UPSTREAM, 0) ** 2
    distance = np.abs(raster.xs * dy - raster.ys * dx) - radius - flare
    # Its edges are sharp between the banks, and ever softer in open water.
    softness = 0.4 + np.maximum(seaward, 0) * MOUTH_BLUR
    fading_in = smoothstep(-MOUTH_UPSTREAM, -MOUTH_UPSTREAM / 2, seaward)
    fading_out = smoothstep(MOUTH_SEAWARD, MOUTH_SEAWARD / 3, seaward)
    opacity = smoothstep(1, -1, distance / softness) * fading_in * fading_out
    raster.paint(BARE_STREAM(np.minimum(distance, -0.3)), opacity)
    raster.paint(SEA_AT_MOUTH, opacity * smoothstep(-MOUTH_UPSTREAM / 2, MOUTH_UPSTREAM, seaward))
    return raster.sprite()


def paint_bridge(context: ArtContext, mask: int, variant: int) -> Sprite:
    """A stone arch at the center, along the pinned road of this mask."""
    sides = sides_of(mask) or [1]
    first, last = trunk_sides(mask, PINNED) if len(sides) > 1 else (sides[0], opposite(sides[0]))
    heading = context.outward[last] - context.outward[first]
    heading /= np.hypot(*heading)
    along = np.linspace(-1, 1, 11)[:, None]
    crown = heading * along * BRIDGE_SPANS[variant] - (0, BRIDGE_ARCH) * (1 - along**2)
    aside = heading[::-1] * (1, -1) * (3.5 + 1.6 * along**4)
    parapets = sorted((crown + aside, crown - aside), key=lambda parapet: parapet[:, 1].mean())
    deck = np.vstack([parapets[0], parapets[1][::-1]])
    pen = context.hex_pen(24)
    pen.polygon(deck + np.array([1.3, 2.8]), BRIDGE_SHADOW)
    pen.polygon(deck, STONE)
    for parapet in parapets:
        pen.line(parapet, 2.5, INK)
        pen.line(parapet - (0, 0.2), 1.2, PARAPET)
        for post in parapet[[0, -1]]:
            pen.dot(post, 1.8, INK)
            pen.dot(post, 1.15, STONE)
    return pen.sprite()


def paint_planks(lane: Lane, context: ArtContext, mask: int, variant: int) -> Sprite:
    """A timber deck, to carry a road or a rail over water or a chasm."""
    pen, paths = context.hex_pen(36), lane.paths(context, mask, PINNED)
    for path in paths:
        pen.line(path + np.array([1, 2.6]), 8, BRIDGE_SHADOW)
    for width, color in ((9, INK), (7.8, TIMBER), (5.8, PLANK)):
        for path in paths:
            pen.line(path, width, color)
    for path in paths:
        _ties(pen, path, 2.6, 3, 0.5, shade(PLANK, 0.68))
    return pen.sprite()


def paint_rail(context: ArtContext, mask: int, variant: int) -> Sprite:
    pen, paths = context.hex_pen(36), RAIL_LANE.paths(context, mask, variant)
    for path in paths:
        pen.line(path, 6.4, (*rgb("#B9B09C"), 210))
    for path in paths:
        _ties(pen, path, 3.6, 3, 1.2, TIMBER)
    for path in paths:
        for gauge in (-1.5, 1.5):
            pen.line(path + normals_of(path) * gauge, 0.8, STEEL)
    return pen.sprite()


def _ties(pen: Pen, path: Points, gap: float, reach: float, width: float, color: Color) -> None:
    """Short strokes across a path, evenly spaced."""
    lengths = np.concatenate([[0], np.hypot(*np.diff(path, axis=0).T).cumsum()])
    places = np.arange(gap / 2, lengths[-1], gap)
    middles, normals = (
        np.stack([np.interp(places, lengths, axis) for axis in points.T], axis=1)
        for points in (path, normals_of(path))
    )
    for middle, normal in zip(middles, normals, strict=True):
        pen.line([middle - normal * reach, middle + normal * reach], width, color)
