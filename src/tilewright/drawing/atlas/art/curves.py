"""The paths that rivers, roads and rails take through a hex."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from tilewright.drawing.atlas.art.easel import ArtContext, Points
from tilewright.drawing.procedural import Floats, SpriteRng
from tilewright.grid.hex_sides import SIDES, sides_of

# This variant of every line passes through the hex's center, where bridges and branches meet it.
PINNED = 0
POINTS_PER_CURVE = 15
# How far a curve keeps its heading after crossing a side.
STIFFNESS = 15
# A path runs on this far into the next hex, so that its width is true at the side.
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
        along = _turned(context.outward[side % (SIDES // 2)])
        point: Points = context.spokes[side] / 2 + along * self.offset
        return point

    def paths(self, context: ArtContext, mask: int, variant: int) -> list[Points]:
        """The trunk first, and then the branches that join it."""
        sides, rng = sides_of(mask), SpriteRng("path", self.offset, mask, variant)
        if not sides:
            return [np.array([(-1.0, 0), (1, 0)])]
        meander = 0 if variant == PINNED else self.meander
        if len(sides) == 1:
            return [
                self._from_side(
                    context, sides[0], _bent(self.spoke(context, sides[0]), meander, rng)
                )
            ]
        first, last = trunk_sides(mask, variant)
        trunk = _bent(self._trunk(context, first, last, is_pinned=variant == PINNED), meander, rng)
        paths = [self._from_side(context, last, self._from_side(context, first, trunk)[::-1])]
        for side in sides:
            if side not in (first, last):
                branch = self.spoke(context, side, trunk[len(trunk) // 2])
                paths.append(self._from_side(context, side, _bent(branch, meander / 2, rng)))
        return paths

    def spoke(self, context: ArtContext, side: int, end: Points = ORIGIN) -> Points:
        start = self.crossing(context, side)
        inward = start - context.outward[side] * STIFFNESS * 0.6
        return _bezier(start, inward, 0.7 * end + 0.3 * start, end)

    def _trunk(self, context: ArtContext, first: int, last: int, *, is_pinned: bool) -> Points:
        start, end = self.crossing(context, first), self.crossing(context, last)
        going_in, going_out = context.outward[first] * STIFFNESS, context.outward[last] * STIFFNESS
        if not is_pinned:
            return _bezier(start, start - going_in, end - going_out, end)
        through = (end - start) / np.hypot(*(end - start)) * STIFFNESS * 0.55
        to_center = _bezier(start, start - 0.6 * going_in, -through, ORIGIN)
        return np.vstack([to_center, _bezier(ORIGIN, through, end - 0.6 * going_out, end)[1:]])

    @staticmethod
    def _from_side(context: ArtContext, side: int, path: Points) -> Points:
        return np.vstack([path[0] + context.outward[side] * OVERRUN, path])


def trunk_sides(mask: int, variant: int) -> tuple[int, int]:
    """Of two or more sides, a pair that are most nearly opposite."""

    def spread(pair: tuple[int, int]) -> int:
        return min(pair[1] - pair[0], SIDES - pair[1] + pair[0])

    pairs = list(combinations(sides_of(mask), 2))
    widest = [pair for pair in pairs if spread(pair) == max(map(spread, pairs))]
    return widest[variant % len(widest)]


def distance_to(path: Points, xs: Floats, ys: Floats, radii: Points | float = 0) -> Floats:
    """The signed distance from points to a stroke with a radius at each point of its path."""
    points, widths = path.tolist(), np.broadcast_to(radii, len(path)).tolist()
    nearest = np.full(np.broadcast_shapes(xs.shape, ys.shape), np.inf, xs.dtype)
    for index, (x, y) in enumerate(points[:-1]):
        dx, dy = points[index + 1][0] - x, points[index + 1][1] - y
        reach = 1 / (dx * dx + dy * dy + 1e-9)
        share = np.clip((xs - x) * (dx * reach) + (ys - y) * (dy * reach), 0, 1)
        across, down = xs - x - share * dx, ys - y - share * dy
        radius = widths[index] + (widths[index + 1] - widths[index]) * share
        np.minimum(nearest, np.sqrt(across * across + down * down) - radius, out=nearest)
    return nearest


def _turned(direction: Points) -> Points:
    """A quarter turn clockwise."""
    turned: Points = direction[..., ::-1] * (-1, 1)
    return turned


def normals_of(path: Points) -> Points:
    headings = np.gradient(path, axis=0)
    return _turned(headings / (np.hypot(*headings.T)[:, None] + 1e-9))


def _bezier(start: Points, leaving: Points, arriving: Points, end: Points) -> Points:
    done = np.linspace(0, 1, POINTS_PER_CURVE)[:, None]
    left = 1 - done
    curve: Points = left**3 * start + 3 * left * done * (left * leaving + done * arriving)
    return curve + done**3 * end


def _bent(path: Points, meander: float, rng: SpriteRng) -> Points:
    """The bend fades out toward both ends, which keep their places and headings."""
    share = np.linspace(0, 1, len(path))
    bend = rng.jitter(0.8) + rng.jitter(1) * np.sin(2 * np.pi * share)
    room = min(1, np.hypot(*(path[-1] - path[0])) / 45) ** 2
    aside = meander * room * bend * np.sin(np.pi * share) ** 2
    bent: Points = path + normals_of(path) * aside[:, None]
    return bent
