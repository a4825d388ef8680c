"""What every style writes on its map: the names of towns, places and regions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import markers
from tilewright.board.queries import has_tag, has_terrain
from tilewright.board.secrets import places_to_draw
from tilewright.drawing.canvas import Box, Canvas
from tilewright.drawing.lettering import one_line, text_sprite, text_width
from tilewright.drawing.overlay_theme import OverlayTheme
from tilewright.drawing.tints import TintPainter
from tilewright.drawing.typefaces import Face, is_bundled
from tilewright.grid import Cell
from tilewright.scene import Scene
from tilewright.scene.palette import Color

# Shares of a cell's width.
TOWN_SIZE, CAPITAL_SIZE, SEA_SIZE = 0.4, 0.52, 0.58
REGION_SIZE, REGION_GROWTH = 0.36, 0.09  # it grows with each cell of the region's depth
STANDOFF = 0.5
# In pixels. Around small cells, names are as large as around cells of the first width.
LEAST_CELL, SMALLEST_LABELED_CELL = 34, 10
# A name that has no room is tried again at these shares of its size.
SHRINKING = (1, 0.8, 0.64)
LONGEST_NAME, LONGEST_LINE = 60, 22
LEADING = 1.05
MAX_LABELS = 20_000
# Where a label may lie from its place, the best first. The last row stands farther off.
OFFSETS = np.array(
    [
        *[(0, 1), (0, -1), (1, 0), (-1, 0), (0.75, 0.85), (-0.75, 0.85), (0.75, -0.85)],
        *[(-0.75, -0.85), (0, 1.9), (0, -1.9)],
    ]
)
OFFSET_PENALTIES = np.array([0, 2, 3, 4, 6, 6, 7, 7, 22, 24])
# The penalties for covering these, at each of a label's sample points. A style adds its terrain's.
ON_ROUTE, ON_PIN = 6, 20
SAMPLES_ALONG = 8
BUCKET = 256  # the side of a spatial hash's square, in pixels
THIN_SPACE = "\u2009"


class Lettering(NamedTuple):
    lines: tuple[str, ...]
    size: float
    face: Face
    color: Color

    @property
    def half_size(self) -> NDArray[np.float64]:
        width = max(text_width(line, self.size, self.face) for line in self.lines)
        height = self.size * LEADING * (len(self.lines) - 1)
        return np.ceil([width / 2 + self.size / 4, height / 2 + 0.62 * self.size])


class Label(NamedTuple):
    lettering: Lettering
    box: Box


class Labels:
    """Each name goes where it hides the least, and none touches another.

    All are placed at once, so a label lies in the same spot in every window.
    """

    def __init__(
        self,
        scene: Scene,
        theme: OverlayTheme,
        pinned: Iterable[Cell],
        tints: Sequence[TintPainter],
        terrain_clutter: Callable[[], NDArray[np.uint8]],
        *,
        has_towns: bool = True,
    ) -> None:
        self._scene, self._theme, self._shape = scene, theme, theme.shape
        self._unit = max(self._shape.size, LEAST_CELL)
        self.placed: list[Label] = []
        self._buckets: dict[tuple[int, int], list[Label]] = defaultdict(list)
        is_large = self._shape.size >= SMALLEST_LABELED_CELL
        names = list(self._names(has_towns=has_towns and is_large))
        regions = [spot for tint in tints for spot in tint.name_spots()][:MAX_LABELS]
        if not names and not regions:
            return
        self._clutter = terrain_clutter() + scene.route_mask * np.uint8(ON_ROUTE)
        for cell in {*pinned, *(cell for cell, _, is_marked in names if is_marked)}:
            self._clutter[cell] += ON_PIN
        for cell, lettering, is_marked in names:
            if is_marked or not self._place_on([cell], lettering):
                self._place_beside(cell, lettering)
        for name, color, depth, cells in regions:
            size = self._unit * (REGION_SIZE + REGION_GROWTH * depth)
            self._place_on(cells, Lettering(_in_capitals(name), size, "serif bold", color))

    def paint(self, canvas: Canvas) -> None:
        halo, share = self._theme.label_halo, self._theme.label_halo_width
        # Tall letters of other scripts may reach a little beyond their box.
        for label in sorted(self._touching(canvas.box.grown(round(self._unit)))):
            (lines, size, face, color), (left, top, right, bottom) = label
            for index, line in enumerate(lines):
                down = round((index - (len(lines) - 1) / 2) * size * LEADING)
                sprite = text_sprite(line, size, color, face, halo=halo, halo_share=share)
                canvas.blit(sprite, (left + right) // 2, (top + bottom) // 2 + down)

    def _names(self, *, has_towns: bool) -> Iterator[tuple[Cell, Lettering, bool]]:
        """Each with whether something is drawn on its cell, as nothing is for a sea.

        Capitals and then places come first, to have first choice of the room.
        """
        board, theme = self._scene.board, self._theme
        towns = _towns(self._scene) if has_towns else {}
        places = {(place.cell, place.name): place for place in places_to_draw(board)}
        if not towns and not places:
            return
        is_at_sea = has_tag(board, "water") & ~has_terrain(board, lambda each: "built" in each.tags)
        capitals = [town for town, is_capital in towns.items() if is_capital]
        for cell, name in list(dict.fromkeys([*capitals, *places, *towns]))[:MAX_LABELS]:
            place = places.get((cell, name))
            face: Face = "serif italic" if is_at_sea[cell] else "serif bold"
            color = theme.water_label_color if is_at_sea[cell] else theme.label_color
            if place and place.secret:
                color = theme.secret_label_color
            is_marked = not is_at_sea[cell] or bool(place and (place.icon or place.secret))
            share = CAPITAL_SIZE if towns.get((cell, name)) else TOWN_SIZE
            size = self._unit * (share if is_marked else SEA_SIZE)
            if text := one_line(name, LONGEST_NAME):
                yield cell, Lettering(_wrap(text), size, face, color), is_marked

    def _place_beside(self, cell: Cell, lettering: Lettering) -> None:
        """A name that has no room even when it is small is left out."""
        for share in SHRINKING:
            smaller = lettering._replace(size=lettering.size * share)
            half = smaller.half_size
            offsets = OFFSETS * (half * (1, 0.8) + STANDOFF * self._shape.size)
            if self._place(smaller, self._shape.geometry.center(cell) + offsets, OFFSET_PENALTIES):
                return

    def _place_on(self, cells: list[Cell], lettering: Lettering) -> bool:
        centers, penalties = self._shape.centers(np.array(cells)), np.arange(len(cells))
        sizes = (lettering._replace(size=lettering.size * share) for share in SHRINKING)
        return any(self._place(each, centers, penalties) for each in sizes)

    def _place(
        self, lettering: Lettering, centers: NDArray[np.float64], penalties: NDArray[np.int64]
    ) -> bool:
        """At the best of these points that is free, if any is."""
        geometry, half, clutter = self._shape.geometry, lettering.half_size, self._clutter
        centers = centers.clip(half, np.maximum(half, geometry.size - half)).round()
        xs = centers[:, :1] + np.linspace(-1, 1, SAMPLES_ALONG) * half[0] * 0.9
        ys = centers[:, 1:] + np.resize((-0.6, 0.6), SAMPLES_ALONG) * half[1]  # in a zigzag
        rows, cols = geometry._cells_at(xs.astype(np.intp), ys.astype(np.intp))
        hidden = clutter[rows.clip(0, len(clutter) - 1), cols.clip(0, clutter.shape[1] - 1)]
        for index in np.argsort(hidden.sum(axis=1) + penalties, kind="stable").tolist():
            (left, top), (right, bottom) = centers[index] - half, centers[index] + half
            box = Box(int(left), int(top), int(right), int(bottom))
            if not self._touching(box):
                self.placed.append(Label(lettering, box))
                for bucket in _buckets_under(box):
                    self._buckets[bucket].append(self.placed[-1])
                return True
        return False

    def _touching(self, box: Box) -> set[Label]:
        near = (label for bucket in _buckets_under(box) for label in self._buckets.get(bucket, ()))
        return {label for label in near if not label.box.within(box).is_empty}


def _towns(scene: Scene) -> dict[tuple[Cell, str], bool]:
    """The cells with the attribute `name`, the best fortified first, and which are capitals."""
    board = scene.board
    rows, cols = np.nonzero(board.has_attribute(markers.NAME))
    if not len(rows):
        return {}
    ranks, names = np.zeros(len(rows)), board.attribute(markers.NAME)
    if markers.FORTIFICATION in board.attribute_names:
        fortification = board.attribute(markers.FORTIFICATION)
        ranks = fortification[rows, cols] * 1.0 if fortification.dtype.kind in "if" else ranks
    best = np.argsort(-ranks, kind="stable")[:MAX_LABELS]
    cells = map(Cell, rows[best].tolist(), cols[best].tolist())
    return {
        (cell, str(names[cell])): rank >= markers.CASTLE
        for cell, rank in zip(cells, ranks[best].tolist(), strict=True)
    }


def _wrap(text: str) -> tuple[str, ...]:
    """A long name is broken at the space nearest to its middle."""
    spaces = [index for index, letter in enumerate(text) if letter == " "]
    if len(text) <= LONGEST_LINE or not spaces:
        return (text,)
    middle = min(spaces, key=lambda index: abs(2 * index - len(text)))
    return text[:middle], text[middle + 1 :]


def _in_capitals(name: str) -> tuple[str, ...]:
    """Spaced out, as an atlas letters a country, unless its script joins its letters."""
    lines = _wrap(one_line(name, LONGEST_NAME).upper())
    can_space = all(is_bundled(line, "serif bold") for line in lines)
    return tuple(map(THIN_SPACE.join, lines)) if can_space else lines


def _buckets_under(box: Box) -> list[tuple[int, int]]:
    left, top, right, bottom = (edge // BUCKET for edge in box)
    return [(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)]
