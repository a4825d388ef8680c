"""Rivers along the sides of hexes: their bends, banks, mouths and bridges.

A river is drawn in bends, one around each corner, which meet at the middles of the sides. A bend's
mask has two bits for each of the three arms at its corner: 0 where there is no river, and otherwise
the way that the river leans as it passes that side's middle. Both bends at a side have the same
lean, so they join smoothly.
"""

import math
from functools import reduce
from itertools import combinations

import numpy as np

from tilewright.drawing.atlas.art.catalog import (
    ARMS,
    EDGES,
    RIVER_CORNERS,
    Setting,
    SideRiverArt,
    Soil,
    SpriteSheet,
    register,
)
from tilewright.drawing.atlas.art.context import ArtContext, Placement, Points, Raster, distance_to
from tilewright.drawing.atlas.art.lines import (
    BANK_SHADE,
    POND_RADIUS,
    SPRING_RADIUS,
    STREAM_IN_BANKS,
    bezier,
    normals_of,
    paint_mouth,
    smooth_union,
)
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.procedural import ColorRamp, Floats, SpriteRng, smoothstep
from tilewright.grid.hex_sides import SIDES, sides_of

BITS_PER_ARM = 2
# The value of an arm that runs straight along its side. One more leans clockwise, and one less
# the other way, by `LEAN` radians.
STRAIGHT, LEAN = 2, 0.3
# Each bend has this many shapes.
SHAPES = 3
RADIUS = 3
HALF_SIDE = 15
# How far a bend keeps its heading, and how far it may then stray.
STIFFNESS, MEANDER = 9, 1.9
# A bend runs on this far into the next, fading, so that no seam shows at any scale.
OVERLAP = 3
# A spring rises this far beyond its corner.
SPRING_REACH = 7
# The distance from a corner by which a river that runs off the map has left the picture.
RUN_OFF = 42
# The ground along the banks on each soil, by the distance from the side.
MEADOW_REACH = 21
MEADOWS: dict[Soil, ColorRamp] = {
    "grass": ColorRamp((2, "#6FA352", 0.3), (MEADOW_REACH, "#6FA352", 0)),
    "sand": ColorRamp((5, "#8FB552", 0.5), (9, "#A4BE63", 0.25), (15, "#B9C56E", 0)),
    "tundra": ColorRamp((2, "#8AA67E", 0.25), (15, "#8AA67E", 0)),
    "snow": ColorRamp((2, "#A9CBE6", 0.25), (15, "#A9CBE6", 0)),
}


def _turned(direction: Points, angle: float) -> Points:
    cosine, sine = math.cos(angle), math.sin(angle)
    turned: Points = direction @ np.array([[cosine, sine], [-sine, cosine]])
    return turned


def _arms(context: ArtContext, corner: int) -> Points:
    """From a corner to the middles of the hex's side before it, its side after it, and the side
    that leads away."""
    point = context.corners[corner]
    ends = (context.corners[corner - 1], context.corners[(corner + 1) % SIDES], 2 * point)
    arms: Points = (np.array(ends) - point) / 2
    return arms


def _paint_stream(raster: Raster, distance: Floats, beyond: Floats) -> None:
    """`beyond` is how far each sample lies past the joint with the next sprite."""
    raster.paint(BANK_SHADE(distance), smoothstep(OVERLAP, -OVERLAP, beyond))
    raster.paint(STREAM_IN_BANKS(distance), smoothstep(OVERLAP, OVERLAP / 3, beyond))


def _bend(context: ArtContext, kind: int, mask: int, shape: int) -> Sprite:
    """Measured from its corner, which is of the same `kind` as the hex's corner 0, or its 1."""
    rng, raster = SpriteRng("bend", kind, mask, shape), context.raster((-24, -24, 24, 24))
    # Where the river crosses the middle of each side, and its heading toward the corner there.
    gates = [
        (arm, _turned(-arm / HALF_SIDE, LEAN * (lean - STRAIGHT)))
        for index, arm in enumerate(_arms(context, kind))
        if (lean := mask >> BITS_PER_ARM * index & 3)
    ]
    if not gates:
        return raster.sprite()
    strokes = (
        distance_to(path, raster.xs, raster.ys, radii) for path, radii in _courses(gates, rng)
    )
    beyond = np.max([(x - raster.xs) * dx + (y - raster.ys) * dy for (x, y), (dx, dy) in gates], 0)
    distance = reduce(lambda a, b: smooth_union(a, b, smoothstep(0, -6, beyond)), strokes)
    for start, heading in gates:  # or the round end of a stroke would show at the joint
        overrun = np.array([start, start - 2 * OVERLAP * heading])
        distance = np.minimum(distance, distance_to(overrun, raster.xs, raster.ys, RADIUS))
    _paint_stream(raster, distance, beyond)
    return raster.sprite()


def _courses(gates: list[tuple[Points, Points]], rng: SpriteRng) -> list[tuple[Points, Points]]:
    """Paths with their radii: a spring, or a trunk and any tributary."""

    def course(gate: tuple[Points, Points], control: Points, end: Points) -> Points:
        start, heading = gate
        return bezier(start, start + STIFFNESS * heading, control, end)

    if len(gates) == 1:
        start, heading = gates[0]
        source = start + _turned(heading, rng.jitter(0.1)) * (HALF_SIDE + SPRING_REACH)
        path = course(gates[0], 0.3 * start + rng.jitters(1.5, 2), source)
        return [(path, np.linspace(RADIUS, SPRING_RADIUS, len(path)))]
    # The trunk joins the two arms that point most nearly at each other.
    pairs = combinations(range(len(gates)), 2)
    first, last = min(pairs, key=lambda pair: gates[pair[0]][1] @ gates[pair[1]][1])
    end, heading = gates[last]
    trunk = course(gates[first], end + STIFFNESS * heading, end)
    freedom = np.sin(np.linspace(0, math.pi, len(trunk))) ** 2
    trunk += normals_of(trunk) * (freedom * rng.jitter(MEANDER))[:, None]
    courses = [(trunk, RADIUS * (1 + freedom * rng.uniform(-0.12, 0.2)))]
    for index in {*range(len(gates))} - {first, last}:
        fork = trunk[len(trunk) // 2]
        courses.append((course(gates[index], fork, fork), np.full(len(trunk), RADIUS)))
    return courses


def _paint_bend(context: ArtContext, mask: int, variant: int) -> Sprite:
    """Any of the three hexes at a corner may draw its bend, and each sees the arms in its turn."""
    shape, corner = divmod(variant, SIDES)
    shift = BITS_PER_ARM * (corner // 2)
    turned = (mask >> shift | mask << SIDES - shift) % 2**SIDES
    x, y = context.corners[corner]
    return context.compose([Placement(x, y, context.prop(_bend, corner % 2, turned, shape))])


def _outlet(context: ArtContext, corner: int, is_mouth: bool) -> Sprite:
    """The last half of the side that leads to a corner, and on into the hex."""
    raster = context.raster((-48, -48, 48, 48))
    dx, dy = (-_arms(context, corner)[2] / HALF_SIDE).tolist()
    onward, aside = raster.xs * dx + raster.ys * dy, np.abs(raster.xs * dy - raster.ys * dx)
    # At a mouth the banks end where the beach begins.
    end = np.maximum(-HALF_SIDE - onward, (onward + 1) * 0.6 if is_mouth else onward - RUN_OFF)
    _paint_stream(raster, aside - RADIUS, end)
    if is_mouth:
        paint_mouth(raster, onward, aside - RADIUS)
    return raster.sprite()


def _outlets(suffix: str, *, is_mouth: bool) -> SpriteSheet:
    def paint(context: ArtContext, mask: int, variant: int) -> Sprite:
        return context.compose(
            Placement(x, y, context.prop(_outlet, corner, is_mouth))
            for corner, (x, y) in zip(sides_of(mask), context.corners[sides_of(mask)], strict=True)
        )

    return SpriteSheet("side_river", paint, RIVER_CORNERS, 1, suffix=suffix, stands_for=())


def distance_to_sides(context: ArtContext, mask: int, xs: Floats, ys: Floats) -> Floats:
    """With the mask C, it is the distance to the center."""
    ends = [context.corners[[side, (side + 1) % SIDES]] for side in sides_of(mask)]
    nearest: Floats = np.min([distance_to(each, xs, ys) for each in ends or [np.zeros((2, 2))]], 0)
    return nearest


def paint_meadow(context: ArtContext, mask: int, setting: int) -> Sprite:
    """The damp ground along both banks."""
    raster = context.ground(margin=MEADOW_REACH)
    distance = distance_to_sides(context, mask, raster.xs, raster.ys)
    raster.paint(MEADOWS[Setting.unpack(setting).soil](distance))
    return raster.sprite(context.middle)


def _paint_alone(context: ArtContext, mask: int, variant: int) -> Sprite:
    """The hex's half of the river, which needs no other sprite. The mask C is a pond."""
    raster = context.ground()
    distance = distance_to_sides(context, mask, raster.xs, raster.ys)
    distance -= RADIUS + 0.6 if sides_of(mask) else POND_RADIUS
    _paint_stream(raster, distance, np.full_like(distance, -OVERLAP))
    return raster.sprite(context.middle)


SIDE_RIVER = register(
    "side_river",
    SideRiverArt(
        sheet=SpriteSheet("side_river", _paint_alone, EDGES, 1, is_ground=True),
        bends=SpriteSheet(
            "side_river", _paint_bend, ARMS, SIDES * SHAPES, "corner", "_bend", stands_for=()
        ),
        mouths=_outlets("_mouth", is_mouth=True),
        ends=_outlets("_end", is_mouth=False),
        clutter=1,
    ),
)
