"""Rivers, roads and rails: their courses through one cell, their strokes, and bridges."""

import math
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from tilewright.drawing.canvas import Sprite
from tilewright.drawing.ink.contours import Points
from tilewright.drawing.ink.sketch import MIDDLE, Sketch
from tilewright.drawing.pen import bezier
from tilewright.drawing.printed.pens import HAIR, HEAVY, LINE, Pens
from tilewright.drawing.procedural import SpriteRng
from tilewright.drawing.shape import CellShape
from tilewright.scene.palette import BLACK, WHITE

POINTS_PER_COURSE = 17
# Shares of a cell.
SPRING, RIVER, WIDE_RIVER, BANK = 0.025, 0.075, 0.25, 0.05
MEANDER = 0.1
# How far a course runs on into the sea, whose shore wanders, or into a notch at the map's edge.
RUN_ON = 0.45
# How far a track moves aside from another line that crosses the same side.
PASSING_GAP = 0.2
ROAD_WIDTH, DASH_PERIOD, DASH_SHARE = 0.085, 0.32, 0.36
TIE_GAP, TIE_REACH = 0.25, 0.11
TRACK_ROOM = 0.07
BRIDGE_HALF_WIDTH, BRIDGE_HALF_LENGTH = 0.095, 0.12


class Links(NamedTuple):
    """The lines in one cell, as masks of its sides."""

    river: int = 0
    # The sides of `river` where it is wide.
    wide: int = 0
    road: int = 0
    rail: int = 0
    other: int = 0
    # The sides beyond which lies water, and those at the map's edge.
    to_water: int = 0
    to_edge: int = 0
    is_over_gap: int = 0
    variant: int = 0


TRACKS = ("road", "rail", "other")


class Course(NamedTuple):
    """Points in cells, and the sides at their two ends. An end within the cell has None."""

    points: Points
    sides: tuple[int | None, int | None]


class CellLines:
    """The geometry of the lines in one cell, from which its sprites are drawn."""

    def __init__(self, pens: Pens, links: Links) -> None:
        self._pens, self._links = pens, links
        shape, rng = pens.shape, SpriteRng("river", links.river, links.variant)
        courses = _courses(shape, links.river, preferred=links.wide, rng=rng)
        self._rivers = [self._river(course) for course in courses]
        self._tracks: dict[str, list[Course]] = {}
        taken = links.river
        for index, kind in enumerate(TRACKS):
            mask = getattr(links, kind)
            gap = PASSING_GAP * (-1) ** index
            self._tracks[kind] = _courses(shape, mask, passing=mask & taken, gap=gap)
            taken |= mask

    def _river(self, course: Course) -> tuple[Points, Points]:
        """Its points, and its width at each."""
        links, points = self._links, course.points
        first, last = (
            SPRING if side is None else WIDE_RIVER if links.wide >> side & 1 else RIVER
            for side in course.sides
        )
        if course.sides == (None, None):
            first = last = WIDE_RIVER  # a pond
        elif course.sides[1] is None and links.river.bit_count() > 1:
            last = first  # a tributary
        widths = np.linspace(first, last, len(points))
        longer, before = self._run_on(course, links.to_water | links.to_edge)
        return longer, np.pad(widths, (before, len(longer) - len(points) - before), "edge")

    def _run_on(self, course: Course, mask: int) -> tuple[Points, int]:
        """The points, going on beyond the flagged sides, and how many were put before them."""
        shape, points = self._pens.shape, course.points
        before, after = (
            [end + np.multiply(shape.spokes[side], RUN_ON / shape.size)]
            if side is not None and mask >> side & 1
            else []
            for end, side in zip(points[[0, -1]], course.sides, strict=True)
        )
        return np.array([*before, *points, *after]), len(before)

    def obstacles(self, *, with_tracks: bool) -> Points:
        """Circles that scenery must keep out of, as rows of x, y and radius."""
        circles = [np.column_stack([points, widths / 2]) for points, widths in self._rivers]
        if with_tracks:
            courses = (course for each in self._tracks.values() for course in each)
            circles += [np.insert(course.points, 2, TRACK_ROOM, axis=1) for course in courses]
        return np.concatenate([np.zeros((0, 3)), *circles])

    def middle_of(self, kind: str) -> Points:
        """A point on a line of this kind."""
        courses = [each.points for each in self._tracks.get(kind, ())]
        points = (courses or [points for points, _ in self._rivers] or [np.zeros((1, 2))])[0]
        middle: Points = points[len(points) // 2]
        return middle

    def banks(self) -> Sprite:
        """Rivers in solid black."""
        return self._river_sprite(0, BLACK)

    def channels(self) -> Sprite:
        """The white inside wide rivers. It is drawn after the coast, which opens their mouths."""
        return self._river_sprite(2 * self._pens.pixels(BANK) / self._pens.shape.size, WHITE)

    def _river_sprite(self, inset: float, color: tuple[int, int, int]) -> Sprite:
        sketch = self._pens.on_cell(1.2)
        for points, widths in self._rivers:
            for ends, width in zip(pairwise(points), widths[1:].tolist(), strict=True):
                if width > inset + (HAIR if inset else 0):
                    sketch.line(*ends, width=width - inset, color=color)
        return sketch.pen.sprite()

    def tracks(self) -> Sprite:
        sketch = self._pens.on_cell(1.2)
        for kind, courses in self._tracks.items():
            for course in courses:
                points, _ = self._run_on(course, self._links.to_edge)
                STROKES[kind](sketch, points)
            if self._links.is_over_gap:
                draw_decks(sketch, [course.points for course in courses], has_wings=False)
                for course in courses:
                    STROKES[kind](sketch, course.points)
            else:
                spans = [span for course in courses for span in self._spans(course.points)]
                draw_decks(sketch, spans[:1], has_wings=True)
        return sketch.pen.sprite()

    def _spans(self, track: Points) -> Iterator[Points]:
        """The ends of a bridge, for each river that a track meets."""
        for points, widths in self._rivers:
            gaps = np.linalg.norm(track[:, None] - points, axis=2)
            on_track, on_river = np.unravel_index(gaps.argmin(), gaps.shape)
            heading = _headings(track)[on_track]
            if gaps.min() < HEAVY and heading.any():
                reach = heading * (BRIDGE_HALF_LENGTH + widths[on_river] / 2)
                yield track[on_track] + np.array([-reach, reach])


def _courses(
    shape: CellShape,
    mask: int,
    *,
    preferred: int = 0,
    passing: int = 0,
    gap: float = 0,
    rng: SpriteRng | None = None,
) -> list[Course]:
    """One curve joins the most opposed sides, and the others branch from its middle.

    It joins `preferred` sides if it can, and meanders if it has an `rng`. Each side is crossed at
    right angles, at its middle or for those in `passing` at `gap` from that.
    """
    sides, half_turn = shape.sides_in(mask), len(shape.spokes) // 2
    if not sides:
        return [Course(np.zeros((2, 2)), (None, None))] if mask else []
    ends, asides = {}, {}
    for side in sides:
        # By the side or its opposite, so that both of its cells move the crossing the same way.
        x, y = shape.spokes[side % half_turn]
        asides[side] = np.array([-y, x]) / math.hypot(x, y) * gap * (passing >> side & 1)
        ends[side] = np.divide(shape.spokes[side], 2 * shape.size) + asides[side]

    def rank(pair: tuple[int, int]) -> tuple[int, float]:
        length = float(np.hypot(*(ends[pair[0]] - ends[pair[1]])))
        return sum(preferred >> side & 1 for side in pair), round(length, 1)

    def course(first: int, control: Points, end: Points, last: int | None) -> Course:
        points = bezier(ends[first], control, end, POINTS_PER_COURSE)
        return Course(points if rng is None else _meander(points, rng), (first, last))

    if len(sides) == 1:
        return [course(sides[0], (ends[sides[0]] + asides[sides[0]]) / 2, np.zeros(2), None)]
    first, last = max(combinations(sides, 2), key=rank)
    main = course(first, (asides[first] + asides[last]) / 2, ends[last], last)
    fork = main.points[POINTS_PER_COURSE // 2]
    branches = (side for side in sides if side not in (first, last))
    return [main, *(course(side, (ends[side] + asides[side]) / 2, fork, None) for side in branches)]


def _meander(points: Points, rng: SpriteRng) -> Points:
    """It dies away toward both ends, so that neighbors join smoothly."""
    share = np.linspace(0, 1, len(points))
    length = min(1, float(np.hypot(*(points[-1] - points[0]))))
    swing = np.sin(share * math.tau * rng.uniform(0.6, 1.05) + rng.uniform(0, math.tau))
    offsets = MEANDER * length * swing * np.sin(share * math.pi) ** 1.5
    bent: Points = points + _normals(points) * np.nan_to_num(offsets)[:, None]
    return bent


def _headings(points: Points) -> Points:
    steps = np.gradient(points, axis=0)
    headings: Points = steps / np.maximum(np.hypot(*steps.T), 1e-9)[:, None]
    return headings


def _normals(points: Points) -> Points:
    return _headings(points)[:, ::-1] * (-1, 1)


def spaced(points: Points, period: float, offsets: Points) -> Points:
    """Divides a path into equal periods. For each, the points at these shares from its middle."""
    lengths = np.r_[0, np.cumsum(np.hypot(*np.diff(points, axis=0).T))]
    count = max(1, round(lengths[-1] / period))
    places = (np.arange(count)[:, None] + 0.5 + offsets) * lengths[-1] / count
    return np.stack([np.interp(places, lengths, axis) for axis in points.T], axis=-1)


def _draw_road(sketch: Sketch, points: Points) -> None:
    for dash in spaced(points, DASH_PERIOD, np.linspace(-0.5, 0.5, 3) * DASH_SHARE):
        sketch.line(*dash, width=ROAD_WIDTH)


def _draw_rail(sketch: Sketch, points: Points) -> None:
    sketch.line(*points, width=LINE)
    for around in spaced(points, TIE_GAP, np.array([-0.1, 0, 0.1])):
        reach = _normals(around)[1] * TIE_REACH
        sketch.line(around[1] - reach, around[1] + reach, width=LINE)


def _draw_other(sketch: Sketch, points: Points) -> None:
    if not np.ptp(points, axis=0).any():
        sketch.disc(MIDDLE, HEAVY, BLACK, rim=0)
    sketch.line(*points, width=LINE)


STROKES = {"road": _draw_road, "rail": _draw_rail, "other": _draw_other}


def draw_decks(sketch: Sketch, paths: list[Points], *, has_wings: bool) -> None:
    """Bridges along these paths: white between two parapets, which may splay at their ends."""
    for points in paths:
        aside = _normals(points) * BRIDGE_HALF_WIDTH
        for sign in (-1, 1):
            parapet = list(points + sign * aside)
            if has_wings:
                wings = (sign * aside + _headings(points) * [[-0.1], [0.1]]) * 0.6
                parapet = [parapet[0] + wings[0], *parapet, parapet[1] + wings[1]]
            sketch.line(*parapet, width=0.05)
    for points in paths:
        aside = _normals(points) * (BRIDGE_HALF_WIDTH - 0.03)
        sketch.shape([*(points + aside), *(points - aside)[::-1]], WHITE, rim=0)
