"""What is written on the atlas: the names of places, and a compass rose on the open sea."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Terrain, markers
from tilewright.board.queries import has_tag, has_terrain
from tilewright.drawing.atlas.art.catalog import ART, LineArt
from tilewright.drawing.atlas.autotiling import has_numbers
from tilewright.drawing.canvas import Box, Canvas, Sprite
from tilewright.drawing.lettering import one_line, text_sprite, text_width
from tilewright.drawing.pen import Pen, Point, circle_points
from tilewright.drawing.shape import CellShape
from tilewright.grid import Cell
from tilewright.grid.hex_sides import SIDES
from tilewright.scene import Scene
from tilewright.scene.palette import HALO, SEPIA, rgb

# Shares of a hex's width.
TOWN_SIZE, CAPITAL_SIZE = 0.31, 0.42
STANDOFF = 0.52
SMALLEST_SIZE = 10  # pixels
SMALLEST_LABELED_HEX = 10
LONGEST_NAME = 32
MAX_LABELS = 20_000
# Where a label may lie from its place, the best first. The last row stands farther off.
OFFSETS = np.array(
    [
        *[(0, 1), (0, -1), (1, 0), (-1, 0), (0.75, 0.85), (-0.75, 0.85), (0.75, -0.85)],
        *[(-0.75, -0.85), (0, 2.1), (0, -2.1)],
    ]
)
OFFSET_PENALTIES = np.array([0, 2, 3, 4, 6, 6, 7, 7, 22, 24])
# The penalties for covering these, at each of a label's sample points. A terrain's is in its art.
ON_BRIDGE, ON_ROUTE, ON_PIN = 5, 6, 20
SAMPLES_ALONG = 7
BUCKET = 256  # the side of a spatial hash's square, in pixels


class Label(NamedTuple):
    text: str
    size: float
    box: Box


class Labels:
    """Each name goes where it hides the least, and none touches another.

    All are placed at once, so a label lies in the same spot in every window.
    """

    def __init__(self, scene: Scene, shape: CellShape, pinned: Iterable[Cell]) -> None:
        self._scene = scene
        self._shape = shape
        self.placed: list[Label] = []
        self._buckets: dict[tuple[int, int], list[Label]] = defaultdict(list)
        places = self._named_places() if shape.size >= SMALLEST_LABELED_HEX else []
        if places:
            clutter = self._clutter(pinned)
            for cell, text, is_capital in places:
                self._place(cell, text, is_capital, clutter)

    def paint(self, canvas: Canvas) -> None:
        for label in self._touching(canvas.box):
            left, top, right, bottom = label.box
            sprite = _label_sprite(label.text, label.size)
            canvas.part(label.box).blit(sprite, (left + right) // 2, (top + bottom) // 2)

    def _named_places(self) -> list[tuple[Cell, str, bool]]:
        """The best fortified first, as they have first choice of the room."""
        board = self._scene.board
        rows, cols = np.nonzero(board.has_attribute(markers.NAME))
        if not len(rows):
            return []
        rank = np.zeros(len(rows))
        if has_numbers(board, markers.FORTIFICATION):
            fortification = board.attribute(markers.FORTIFICATION)
            rank = fortification[rows, cols] * 1.0 if fortification.dtype != bool else rank
        names = board.attribute(markers.NAME)
        places = []
        for index in np.argsort(-rank, kind="stable")[:MAX_LABELS].tolist():
            cell = Cell(int(rows[index]), int(cols[index]))
            if text := one_line(str(names[cell]), LONGEST_NAME):
                places.append((cell, text, bool(rank[index] >= markers.CASTLE)))
        return places

    def _clutter(self, pinned: Iterable[Cell]) -> NDArray[np.uint8]:
        board = self._scene.board
        clutter = self._scene.route_mask * np.uint8(ON_ROUTE)
        for name, terrain in board.terrains.items():
            if (art := ART.get(terrain.art)) and art.clutter:
                clutter += (board.masks(name) != 0) * np.uint8(art.clutter)
        is_river = has_tag(board, "river")
        clutter += (is_river & has_terrain(board, _has_bridges)) * np.uint8(ON_BRIDGE)
        for cell in pinned:
            clutter[cell] += ON_PIN
        return clutter

    def _place(self, cell: Cell, text: str, is_capital: bool, clutter: NDArray[np.uint8]) -> None:
        """A name that has no room is left out."""
        geometry, hex_size = self._shape.geometry, self._shape.size
        share = CAPITAL_SIZE if is_capital else TOWN_SIZE
        size = max(hex_size, SMALLEST_SIZE / TOWN_SIZE) * share
        half = np.ceil([text_width(text, size, "sans bold") / 2 + size / 3, 0.8 * size])
        centers = geometry.center(cell) + OFFSETS * (half * (1, 0.7) + STANDOFF * hex_size)
        centers = centers.clip(half, np.maximum(half, geometry.size - half)).round()
        xs = centers[:, :1] + np.linspace(-1, 1, SAMPLES_ALONG) * half[0] * 0.9
        rows, cols = geometry._cells_at(xs.astype(np.intp), centers[:, 1:].astype(np.intp))
        hidden = clutter[rows.clip(0, len(clutter) - 1), cols.clip(0, clutter.shape[1] - 1)]
        for index in np.argsort(hidden.sum(axis=1) + OFFSET_PENALTIES, kind="stable").tolist():
            (left, top), (right, bottom) = centers[index] - half, centers[index] + half
            box = Box(int(left), int(top), int(right), int(bottom))
            if not self._touching(box):
                self.placed.append(Label(text, size, box))
                for bucket in _buckets_under(box):
                    self._buckets[bucket].append(self.placed[-1])
                return

    def _touching(self, box: Box) -> set[Label]:
        near = (label for bucket in _buckets_under(box) for label in self._buckets.get(bucket, ()))
        return {label for label in near if not label.box.within(box).is_empty}


def _has_bridges(terrain: Terrain) -> bool:
    art = ART.get(terrain.art)
    return isinstance(art, LineArt) and art.bridge is not None


def _buckets_under(box: Box) -> list[tuple[int, int]]:
    left, top, right, bottom = (edge // BUCKET for edge in box)
    return [(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)]


@lru_cache(maxsize=256)
def _label_sprite(text: str, size: float) -> Sprite:
    return text_sprite(text, size, SEPIA, face="sans bold", halo=HALO)


# The compass rose.
LIGHT, DARK, RING = HALO, rgb("#1B4A6B"), (*rgb("#DCEFF2"), 190)
# Shares of a hex's width.
LONG_POINT, SHORT_POINT, WAIST, RING_RADIUS = 1, 0.58, 0.15, 0.64
LETTER_SIZE, LETTER_HEIGHT = 0.3, 1.22
# It needs this many rings of empty sea around it, and is best this far in from the corner.
SEA_ROOM = 2
FROM_CORNER = 3


def compass_place(scene: Scene, taken: Iterable[Cell]) -> Cell | None:
    board, grid = scene.board, scene.board.grid
    is_sea = has_terrain(board, lambda terrain: terrain.art == "water")
    is_clear = is_sea & ~has_terrain(board, _has_bridges) & ~scene.route_mask
    if scene.heat is not None:
        is_clear &= scene.heat.levels < 0
    for cell in taken:
        is_clear[cell] = False
    for _ in range(SEA_ROOM):
        around = [grid._neighbor_plane(is_clear, side, outside=False) for side in range(SIDES)]
        is_clear = np.all([is_clear, *around], axis=0)
    rows, cols = np.nonzero(is_clear)
    if not len(rows):
        return None
    gaps = [
        np.abs(np.minimum(places, count - 1 - places) - FROM_CORNER)
        for places, count in ((rows, grid.rows), (cols, grid.cols))
    ]
    best = int((gaps[0] + gaps[1]).argmin())
    is_near_edge = min(gap[best] for gap in gaps) <= FROM_CORNER
    return Cell(int(rows[best]), int(cols[best])) if is_near_edge else None


def compass_rose(shape: CellShape) -> Sprite:
    """To be blitted at a hex's corner."""
    pen = Pen(1.5, shape.middle, shape.size)
    pen.loop(circle_points(72, RING_RADIUS), 0.023, RING)
    for first, length in ((45, SHORT_POINT), (0, LONG_POINT)):
        for bearing in range(first, 360, 90):
            for turn, color in ((-45, LIGHT), (45, DARK)):
                barb = _toward(bearing + turn, WAIST * math.sqrt(2))
                pen.polygon([(0, 0), _toward(bearing, length), barb], color)
    pen.text((0, -LETTER_HEIGHT), "N", LETTER_SIZE, LIGHT, face="sans bold")
    return pen.sprite()


def _toward(degrees: float, distance: float) -> Point:
    return distance * math.sin(math.radians(degrees)), -distance * math.cos(math.radians(degrees))
