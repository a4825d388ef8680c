"""What runs along a hex's sides: escarpments, and fences of any color."""

from functools import partial
from typing import NamedTuple

import numpy as np

from tilewright.drawing.atlas.art.catalog import EDGES, SideArt, SpriteSheet, register
from tilewright.drawing.atlas.art.context import ArtContext, Placement, Points, Raster, distance_to
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.pen import Pen
from tilewright.drawing.procedural import ColorRamp, Floats, SpriteRng, shade, smoothstep
from tilewright.grid.hex_sides import EVERY_SIDE, SIDES, sides_of
from tilewright.scene.palette import Color, rgb

FACETS = 10
SIDE_LENGTH = 30
FACE_WIDTH = 7.5
# The brow is drawn in this far at a convex corner, so that the foot stays near the hex.
CORNER_CUT = 9
# The foot lies lower than the brow, and lower still on a face that looks toward the viewer.
DROP, FRONT_DROP = 3, 3.5
# The brow of such a face is raised as well.
FRONT_LIFT = 4
# The high ground is sunlit this far back from the brow, and the low ground shaded around the foot.
SUNLIT = ColorRamp((0, "#F6F0BC", 0.62), (9, "#F6F0BC", 0.42), (27, "#F6F0BC", 0))
SHADED = ColorRamp((0, "#1E3A34", 0.36), (4, "#1E3A34", 0.18), (9, "#1E3A34", 0))
ROCK = rgb("#B98F62")
LIGHT_FROM = np.array([-0.85, -0.5])
BROW_INK, LIT_BROW = rgb("#5E452F"), (*rgb("#FBF0C8"), 200)
ROOM_FOR_SHADE = 22
POSTS = 5


class Face(NamedTuple):
    """A cliff along one side: the way that it faces, and the points of its top and its bottom."""

    outward: Points
    brow: Points
    foot: Points


def _paint_escarpment(context: ArtContext, mask: int, variant: int) -> Sprite:
    """The hex is the high ground. With the mask C it is one small knoll."""
    rng, pen = SpriteRng("escarpment", mask, variant), context.pen(46)
    faces = [_face(context, mask, side, rng) for side in sides_of(mask)] or _knoll(context, rng)
    faces.sort(key=lambda face: face.outward[1])
    raster = context.ground(margin=ROOM_FOR_SHADE)
    _paint_relief(context, raster, faces)
    for face in faces:
        _paint_rock(pen, face, rng)
    for face in faces:
        pen.line(face.brow - 1.2 * face.outward, 1.4, LIT_BROW)
        pen.line(face.brow, 0.8, BROW_INK)
    parts = (raster.sprite(), pen.sprite())
    return context.compose(Placement(0, 0, part) for part in parts)


def _beyond(face: Face, xs: Floats, ys: Floats) -> Floats:
    (x, y), (dx, dy) = face.brow[FACETS // 2].tolist(), face.outward.tolist()
    distance: Floats = (xs - x) * dx + (ys - y) * dy
    return distance


def _paint_relief(context: ArtContext, raster: Raster, faces: list[Face]) -> None:
    """Light above and shade below, which make a ring of cliffs read as a plateau."""
    xs, ys = raster.xs, raster.ys
    to_brow = np.min([distance_to(face.brow[::FACETS], xs, ys) for face in faces], axis=0)
    to_foot = np.min([distance_to(face.foot[::FACETS], xs - 2, ys) for face in faces], axis=0)
    # How far each sample lies beyond the brow.
    beyond = np.max([_beyond(face, xs, ys) for face in faces], axis=0)
    # The next hex's light and shade take over as these fade.
    is_own = smoothstep(-1.5, 1.5, context.inset(xs, ys))
    raster.paint(SHADED(to_foot), smoothstep(2, 6, beyond))
    raster.paint(SUNLIT(to_brow), is_own * smoothstep(3, 1, beyond))


register(
    "escarpment",
    SideArt(sheet=SpriteSheet("escarpment", _paint_escarpment, EDGES), classic_size=0.88),
)


def _face(context: ArtContext, mask: int, side: int, rng: SpriteRng) -> Face:
    ends, falls = [], []
    for corner, next_side in ((side, side - 1), (side + 1, side + 1)):
        point = context.corners[corner % SIDES]
        # If the next side is flagged, the cliff turns the corner. If not, a neighbor carries on.
        turns = bool(mask >> next_side % SIDES & 1)
        fall = (point if turns else context.spokes[side] - point) / SIDE_LENGTH
        ends.append(point - fall * (CORNER_CUT if turns else -1))
        falls.append(fall)
    along = np.linspace(0, 1, FACETS + 1)[:, None]
    freedom, outward = np.sin(np.pi * along), context.outward[side]
    bulge = rng.jitters(1.2, FACETS + 1, 2) + outward * rng.uniform(-1.5, 2)
    brow = ends[0] + (ends[1] - ends[0]) * along + freedom * bulge
    fall = falls[0] + (falls[1] - falls[0]) * along
    drop = (DROP + FRONT_DROP * np.maximum(fall[:, 1:], 0)) * (0, 1)
    foot = brow + fall * FACE_WIDTH + drop + freedom * rng.jitters(1.3, FACETS + 1, 2)
    return Face(outward, brow - FRONT_LIFT * np.maximum(fall[:, 1:], 0) * (0, 1), foot)


def _knoll(context: ArtContext, rng: SpriteRng) -> list[Face]:
    faces = [_face(context, EVERY_SIDE, side, rng) for side in range(SIDES)]
    return [Face(face.outward, 0.42 * face.brow, 0.5 * face.foot) for face in faces]


def _paint_rock(pen: Pen, face: Face, rng: SpriteRng) -> None:
    light = 1 + 0.24 * float(face.outward @ LIGHT_FROM)
    for facet in range(FACETS):
        color = shade(ROCK, light * rng.uniform(0.88, 1.08))
        top, bottom = face.brow[facet : facet + 2], face.foot[facet : facet + 2]
        pen.polygon([*top, *bottom[::-1]], color)
        crack_end = top[0] + (bottom[0] - top[0]) * rng.uniform(0.5, 1)
        pen.line([top[0], crack_end], 0.55, shade(color, 0.66))


def _paint_fence(color: Color, context: ArtContext, mask: int, variant: int) -> Sprite:
    """Posts and a rail just inside each flagged side. With the mask C it is a small enclosure."""
    pen, size = context.hex_pen(36), 0.92 if sides_of(mask) else 0.3
    for side in sides_of(mask) or range(SIDES):
        start, end = context.corners[[side, (side + 1) % SIDES]] * size
        pen.line([start - (0, 2.2), end - (0, 2.2)], 2.6, shade(color, 0.45))
        pen.line([start - (0, 2.2), end - (0, 2.2)], 1.3, color)
        for foot in np.linspace(start, end, POSTS if sides_of(mask) else 2):
            pen.line([foot, foot - (0, 4.6)], 2.2, shade(color, 0.45))
            pen.line([foot, foot - (0, 4.6)], 1, color)
    return pen.sprite()


def fence(name: str, color: Color) -> SideArt:
    return SideArt(sheet=SpriteSheet(name, partial(_paint_fence, color), EDGES, 1))


register("fence", fence("fence", rgb("#B98F5A")))
