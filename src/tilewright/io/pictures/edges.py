"""The upright and level edges in a picture: where they are, how they lean, and how they group."""

import math
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.grid import Flags, Window
from tilewright.routing import Router
from tilewright.scene.palette import Color

# Pixels along an edge that are averaged, against noise.
SMOOTHED = 3
# An edge is a step of at least this many gray levels, which the palest grids have.
FAINTEST_EDGE = 6
# It is also this many times the steps in the picture's flattest quarter, which are noise.
NOISE_FACTOR = 12
# An edge is long if it goes on both ways for more pixels than a small letter's stroke does.
SHORTEST_REACH = 6
# Letters grow with the picture, to about this share of its side.
REACH_SHARE = 1 / 200
# A short edge counts this much. Black letters would otherwise outweigh a pale grid.
SHORT_WEIGHT = 0.03
# An edge is that of something colored if its two sides differ in chroma by this much.
CHROMA_STEP = 32
# A strong edge has this share of the contrast that the picture's strongest have.
STRONG_SHARE = 0.4
# A page lies on a scanner within this many degrees.
MAX_SKEW = 5
# Turning it must line its edges up this many times better, as a few do so by chance.
SHARPER = 1.15
# A frame runs along this share of its box, which also has the ticks and labels on it.
FRAME_SHARE = 0.8
POINTS_SAMPLED = 12_000
# Edges are grouped twice: those that touch, and those that lie near, as separate tiles do. These
# are the gaps, as shares of the picture's side.
TOUCHING_SHARE, NEAR_SHARE = 1 / 400, 1 / 50
# Only the heaviest groups get a box. Those up to GROUPS_JOINED may be joined to it.
GROUPS_TRIED, GROUPS_JOINED = 3, 12


class Edges(NamedTuple):
    """The edges that cross one axis. `at` counts along that axis, and `along` along the other.

    A `step` is positive where the picture gets lighter. `weight` is its size, but much less on a
    short edge, such as a letter's. `is_tinted` is true where one side is colored and one is not.
    """

    at: NDArray[np.intp]
    along: NDArray[np.intp]
    step: NDArray[np.float64]
    weight: NDArray[np.float64]
    is_tinted: Flags

    def where(self, chosen: Flags | slice) -> "Edges":
        # In a large maze one group or box has all the edges, and copying them takes long.
        if not isinstance(chosen, slice) and chosen.all():
            return self
        at, along, step, weight, is_tinted = self
        return Edges(at[chosen], along[chosen], step[chosen], weight[chosen], is_tinted[chosen])


class EdgeMap(NamedTuple):
    """`level` edges lie between rows of pixels, and `upright` ones between columns."""

    level: Edges
    upright: Edges

    @classmethod
    def of(cls, image: Image.Image) -> "EdgeMap":
        gray, pixels = image.convert("L"), np.asarray(image)
        turned = gray.transpose(Image.Transpose.TRANSPOSE)
        return cls(
            _edges_across(np.asarray(turned), pixels.swapaxes(0, 1)),
            _edges_across(np.asarray(gray), pixels),
        )

    @property
    def points(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The y and x of every edge."""
        level, upright = self
        return np.concatenate([level.at, upright.along]), np.concatenate([level.along, upright.at])

    @property
    def weights(self) -> NDArray[np.float64]:
        return np.concatenate([self.level.weight, self.upright.weight])

    def within(self, box: Window) -> "EdgeMap":
        return EdgeMap(*map(Edges.where, self, self._are_in(box)))

    def weight_in(self, box: Window) -> float:
        return sum(
            float(a.weight.sum(where=b)) for a, b in zip(self, self._are_in(box), strict=True)
        )

    def frame_in(self, box: Window) -> Window | None:
        """Between the outermost lines that run across most of a box."""
        rows, cols = (
            np.flatnonzero(np.bincount(each.at) >= FRAME_SHARE * length).tolist()
            for each, length in zip(self.within(box), box.shape[::-1], strict=True)
        )
        frame = Window(rows[0], cols[0], rows[-1], cols[-1]) if rows and cols else None
        return frame if frame and frame.area else None

    def _are_in(self, box: Window) -> list[Flags]:
        top, left, bottom, right = box
        level, upright = self
        return [
            (ys >= top) & (ys <= bottom) & (xs >= left) & (xs <= right)
            for ys, xs in ((level.at, level.along), (upright.along, upright.at))
        ]

    def strong(self) -> "EdgeMap":
        """Those of walls, without those of a pale grid."""
        steps = np.abs(np.concatenate([self.level.step, self.upright.step]))
        least = (
            STRONG_SHARE * np.percentile(steps[:: 1 + len(steps) // POINTS_SAMPLED], 98)
            if len(steps)
            else 0
        )
        return EdgeMap(*(edges.where(np.abs(edges.step) >= least) for edges in self))

    def long(self) -> "EdgeMap":
        """Without those of letters, dots and a plot's ticks."""
        return EdgeMap(*(each.where(each.weight == np.abs(each.step)) for each in self))

    def without_marks(self) -> "EdgeMap":
        """Without colored dots and routes, unless most edges are colored, and so are walls."""
        tinted = sum(edges.weight @ edges.is_tinted for edges in self)
        if not 0 < 2 * tinted < self.weights.sum():
            return self
        return EdgeMap(*(edges.where(~edges.is_tinted) for edges in self))


class EdgedImage(NamedTuple):
    """A picture with all its edges, and with the strong ones among them."""

    image: Image.Image
    edges: EdgeMap
    strong: EdgeMap

    @classmethod
    def of(cls, image: Image.Image) -> "EdgedImage":
        edges = EdgeMap.of(image)
        return cls(image, edges, edges.strong())

    @property
    def box(self) -> Window:
        return image_box(self.image)

    @property
    def touching_gap(self) -> int:
        """In pixels."""
        return max(2, round(TOUCHING_SHARE * max(self.image.size)))


def _edges_across(gray: NDArray[np.uint8], pixels: NDArray[np.uint8]) -> Edges:
    """Only the steepest pixel of a slope counts, so a blurred edge is as narrow as a sharp one."""
    height, width = gray.shape
    padded = np.pad(gray, ((SMOOTHED // 2,) * 2, (1, 2)), mode="edge").astype(np.int16)
    slopes = np.diff(sum(padded[row : row + height] for row in range(SMOOTHED)), axis=1)
    slope, before, after = slopes[:, 1:-1], slopes[:, :-2], slopes[:, 2:]
    # In a fine maze most pixels lie on edges, so the noise is judged by the flattest quarter.
    flattest, steepest = np.percentile(np.abs(slope[:: 1 + height // 64]), (25, 100))
    least = int(max(FAINTEST_EDGE * SMOOTHED, min(NOISE_FACTOR * flattest, steepest / 2)))
    is_rising = (slope >= least) & (slope > before) & (slope >= after)
    is_falling = (slope <= -least) & (slope < before) & (slope <= after)
    along, at = np.divmod(np.flatnonzero(is_rising | is_falling), width)
    step = slope[along, at] / SMOOTHED
    reach = min(max(SHORTEST_REACH, round(REACH_SHARE * max(height, width))), 1 + height // 32)
    is_long = np.ones(len(at), bool)
    for distance in (-reach, -reach // 2, reach // 2, reach):
        is_long &= slope[np.clip(along + distance, 0, height - 1), at] / step > SMOOTHED / 2
    first, second = (pixels[along, np.clip(at + side, 0, width - 1)].T for side in (-1, 2))
    is_tinted = np.abs(_chroma(first) - _chroma(second)) > CHROMA_STEP
    return Edges(at + 1, along, step, np.abs(step) * np.where(is_long, 1, SHORT_WEIGHT), is_tinted)


def _chroma(channels: NDArray[np.uint8]) -> NDArray[np.int16]:
    return np.asarray(reduce(np.maximum, channels) - reduce(np.minimum, channels), np.int16)


def find_skew(edges: EdgeMap, side: int) -> float:
    """The angle in radians by which the edges lean: the one at which they line up best.

    This is the projection profile method. A lean that comes to less than a pixel is none.
    """
    level, upright = (each.where(np.s_[:: 1 + len(each.at) // POINTS_SAMPLED]) for each in edges)

    def sharpness(drift: float, width: float) -> float:
        total = 0.0
        for each, sign in ((level, -1), (upright, 1)):
            places = (each.at + 0.5 + side + each.along * (sign * drift / side)) / width
            total += float(np.square(np.bincount(places.astype(np.intp), each.weight)).sum())
        return total

    # The drift is in pixels across the whole side. It is sought coarsely, and then finely.
    best, reach = 0.0, side * math.tan(math.radians(MAX_SKEW))
    for width in (2.0, 1.0):
        step = width**2 / 2
        tried = best + step * np.arange(-(reach // step), reach // step + 1)
        nearest_first = sorted(tried.tolist(), key=abs)
        best, reach = max(nearest_first, key=lambda drift: sharpness(drift, width)), 2 * step
    is_sharper = sharpness(best, 1) > SHARPER * sharpness(0, 1)
    return math.atan(best / side) if abs(best) > 1 and is_sharper else 0.0


def straightened(image: Image.Image) -> tuple[EdgedImage, float]:
    """The picture turned so that its edges are upright, and the angle by which they leaned."""
    source = EdgedImage.of(image)
    has_edges = all(len(each.at) for each in source.edges)
    skew = find_skew(source.strong, max(image.size)) if has_edges else 0
    if skew:
        turned = image.rotate(
            math.degrees(skew), Image.Resampling.BILINEAR, True, fillcolor=paper_of(image)
        )
        source = EdgedImage.of(turned)
    return source, skew


def paper_of(image: Image.Image) -> Color:
    """The usual color along its top and bottom."""
    red, green, blue = np.median(np.asarray(image)[[0, -1]], (0, 1)).astype(int).tolist()
    return red, green, blue


def group_boxes(source: EdgedImage) -> list[Window]:
    """Boxes that may hold a maze: around the largest groups of edges that touch."""
    edges, side = source.edges, max(source.image.size)
    if not all(len(each.at) for each in edges):
        return []
    touching, near = source.touching_gap, max(2, round(NEAR_SHARE * side))
    groupings = [(source.strong, touching), (edges, touching), (edges, near), (edges, side)]
    long = edges.long()
    if all(len(each.at) for each in long):
        groupings.append((long, near))
    return list(dict.fromkeys(box for each, gap in groupings for box in _boxes_of(each, gap)))


def _boxes_of(edges: EdgeMap, gap: int) -> list[Window]:
    boxes = [box_around(*group.points) for group in heaviest_groups(edges, gap)]
    # Gates cut a maze's walls into parts that reach into each other. A frame is no such part.
    joined = []
    for box in boxes[:GROUPS_TRIED]:
        for other in (*boxes, *boxes):  # twice, as a box that has grown may reach an earlier one
            if box.within(other).area and not other.grown(-gap).covers(box):
                box = box.joined(other)
        joined.append(box)
    return joined


def heaviest_groups(edges: EdgeMap, gap: int) -> list[EdgeMap]:
    if not len(weights := edges.weights):
        return []
    groups = connected_groups(*edges.points, gap)
    totals = np.bincount(groups, weights)
    return [
        EdgeMap(*map(Edges.where, edges, np.split(groups == group, [len(edges.level.at)])))
        for group in np.argsort(-totals)[:GROUPS_JOINED]
        if totals[group]
    ]


def connected_groups(ys: NDArray[np.intp], xs: NDArray[np.intp], gap: int) -> NDArray[np.int32]:
    """A number for each point, shared with those that it reaches in hops of about `gap`."""
    rows, cols = ys // gap, xs // gap
    is_taken = np.zeros((rows.max() + 1, cols.max() + 1), bool)
    is_taken[rows, cols] = True
    groups: NDArray[np.int32] = Router(is_taken, "king").regions()[rows, cols]
    return groups


def image_box(image: Image.Image) -> Window:
    return Window(0, 0, image.height, image.width)


def box_around(ys: NDArray[np.intp], xs: NDArray[np.intp]) -> Window:
    return Window(int(ys.min()), int(xs.min()), int(ys.max()) + 1, int(xs.max()) + 1)
