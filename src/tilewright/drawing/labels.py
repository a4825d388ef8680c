"""What every style writes on its map: the names of towns, places, countries and features."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import markers
from tilewright.board.excerpt import Excerpt
from tilewright.board.queries import cells_where, has_tag, has_terrain
from tilewright.board.secrets import places_to_draw
from tilewright.drawing.canvas import Box, Canvas, Feature
from tilewright.drawing.compass import COMPASS_REACH, is_covered_water
from tilewright.drawing.countries import CountryPainter
from tilewright.drawing.curved_text import HALF_HEIGHT, CurvedLabel, Ink, Word, can_curve
from tilewright.drawing.lettering import one_line, text_sprite, text_width
from tilewright.drawing.overlay_theme import OverlayTheme
from tilewright.drawing.region_names import KINDS, RegionSpots
from tilewright.drawing.tints import TintPainter
from tilewright.drawing.typefaces import Face, is_bundled
from tilewright.grid import Cell, Cells
from tilewright.scene import Scene
from tilewright.scene.geography import named_cells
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
LONGEST_STRAIGHT = 12  # a line of a region's name that found no room along it
LEADING = 1.05
MAX_LABELS, MAX_REGIONS = 20_000, 2_000
# A region's name that has no room on it is tried beside this many of its cells.
CELLS_BESIDE = 6
# Where a label may lie from its place, the best first. The last row stands farther off.
OFFSETS = np.array(
    [
        *[(0, 1), (0, -1), (1, 0), (-1, 0), (0.75, 0.85), (-0.75, 0.85), (0.75, -0.85)],
        *[(-0.75, -0.85), (0, 1.9), (0, -1.9)],
    ]
)
OFFSET_PENALTIES = np.array([0, 2, 3, 4, 6, 6, 7, 7, 22, 24])
# The penalties for covering these, at each of a label's sample points. A style adds its terrain's.
ON_ROUTE, ON_PIN, ON_NAME, ON_FEATURE, ON_FRONTIER = 6, 20, 30, 5, 4
ICON_REACH = 0.48  # of a cell's width
# The room that is kept around a curved name, in shares of a cell's width.
BREATHING_ROOM = 0.1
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


class Name(NamedTuple):
    """Of a town or a place. It `is_marked` if something is drawn on its cell, unlike a sea's."""

    cell: Cell
    lettering: Lettering
    is_marked: bool


class Label(NamedTuple):
    lettering: Lettering
    box: Box


# What takes up some room: a name, or None for an icon.
Taker = Label | CurvedLabel | None


class Labels:
    """Each name goes where it hides the least, and none touches another.

    All are placed at once, so a label lies in the same spot in every window.
    """

    def __init__(
        self,
        scene: Scene,
        theme: OverlayTheme,
        terrain_clutter: Callable[[], NDArray[np.uint8]],
        *,
        has_towns: bool = True,
    ) -> None:
        self._scene, self._theme, self._shape = scene, theme, theme.shape
        self._unit = max(self._shape.size, LEAST_CELL)
        self.placed: list[Label] = []
        self.curved: list[CurvedLabel] = []
        self._buckets: dict[tuple[int, int], list[tuple[Box, Taker]]] = defaultdict(list)
        self._terrain_clutter = terrain_clutter
        self._has_towns = has_towns and self._shape.size >= SMALLEST_LABELED_CELL
        # For each name of a town or a place, its label if it found room.
        self._named: dict[Cell, dict[Name, Label | None]] = defaultdict(dict)

    def add_names(self, pinned: Iterable[Cell], tints: Sequence[TintPainter]) -> Iterator[None]:
        """Those of towns, places and tints. Like `add_regions`, it yields between small steps."""
        names = []
        for name in self._names(Excerpt(self._scene.board)):
            names.append(name)
            yield
        regions = [spot for tint in tints for spot in tint.name_spots()][:MAX_LABELS]
        if not names and not regions:
            return
        marked = Cells(list({*pinned, *(each.cell for each in names if each.is_marked)}))
        yield
        self._clutter[marked.indices] += ON_PIN
        for name in names:
            yield
            self._add_name(name)
        for text, color, depth, cells in regions:
            size = self._unit * (REGION_SIZE + REGION_GROWTH * depth)
            self._place_on(cells, Lettering(_in_capitals(text), size, "serif bold", color))

    def rename(self, part: Excerpt) -> list[Box]:
        """Follow an edit of the names in a part of the map. Returns the boxes that changed.

        No other label makes way, so a new one may not yet lie where a fresh layout would put it.
        """
        wanted, changed = dict.fromkeys(self._names(part)), []
        for cell in self._named.keys() & set(part.cells_where(np.ones(part.window.shape, bool))):
            for name in self._named[cell].keys() - wanted:
                if label := self._named[cell].pop(name):
                    self.placed.remove(label)
                    for bucket in _buckets_under(label.box):
                        self._buckets[bucket].remove((label.box, label))
                    changed.append(label)
        for name in wanted:
            if name not in self._named[name.cell] and (label := self._add_name(name)):
                changed.append(label)
        return list(map(_painted_box, changed))

    def _add_name(self, name: Name) -> Label | None:
        cell, lettering, is_marked = name
        is_on_cell = not is_marked and self._place_on([cell], lettering)
        label = self.placed[-1] if is_on_cell or self._place_beside(cell, lettering) else None
        self._named[cell][name] = label
        return label

    def add_regions(
        self, icons: Iterable[Cell], compass: Cell | None, countries: CountryPainter | None
    ) -> Iterator[None]:
        """Letter the countries and the features, in the room that all other names have left."""
        scene, shape = self._scene, self._shape
        reaches = dict.fromkeys([*icons, *cells_where(has_tag(scene.board, "town"))], ICON_REACH)
        for cell, reach in (reaches | ({compass: COMPASS_REACH} if compass else {})).items():
            self._take([_box_at(complex(*shape.geometry.center(cell)), reach * shape.size)], None)
            yield
        self._add_clutter([box for near in self._buckets.values() for box, _ in near])
        yield
        self._clutter[is_covered_water(scene.board)] += ON_PIN
        # The features need their own cells for their names, so other names keep off those.
        for attribute, each in scene.regions.items():
            yield
            if attribute == markers.COUNTRY:
                self._clutter[each.depths == 1] += ON_FRONTIER if countries else 0
            else:
                self._clutter[each.numbers >= 0] += ON_FEATURE
        for attribute in KINDS:
            regions = scene.regions.get(attribute)
            if regions is None or (attribute == markers.COUNTRY and countries is None):
                continue
            if attribute != markers.COUNTRY:
                self._clutter[regions.numbers >= 0] -= ON_FEATURE
            spots = RegionSpots(scene.board, attribute, regions, shape, self._unit)
            for region in islice(filter(spots.is_worth_naming, regions.largest_first), MAX_REGIONS):
                yield
                ink = self._theme.region_inks[attribute]
                if countries and attribute == markers.COUNTRY:
                    ink = ink._replace(color=countries.name_color(region))
                name = one_line(regions.names[region], LONGEST_NAME)
                if not self._place_along(name, spots, region, ink):
                    self._place_straight(name, spots, region, ink)

    def paint(self, canvas: Canvas) -> None:
        halo, share = self._theme.label_halo, self._theme.label_halo_width
        curved, straight = self._near(canvas.box)
        for name in curved:
            name.paint(canvas)
        for label in straight:
            (lines, size, face, color), (left, top, right, bottom) = label
            for index, line in enumerate(lines):
                down = round((index - (len(lines) - 1) / 2) * size * LEADING)
                sprite = text_sprite(line, size, color, face, halo=halo, halo_share=share)
                canvas.blit(sprite, (left + right) // 2, (top + bottom) // 2 + down)

    def features(self, box: Box) -> Iterator[Feature]:
        curved, straight = self._near(box)
        yield from map(_curved_feature, curved)
        yield from (Feature(_painted_box(label), label) for label in straight)

    def lie_as(self, other: "Labels") -> bool:
        ours, theirs = (
            [(each.letters, each.ink) for each in labels.curved] for labels in (self, other)
        )
        return self.placed == other.placed and ours == theirs

    def _near(self, box: Box) -> tuple[list[CurvedLabel], list[Label]]:
        """Those that may show in a box, in painting order."""
        # Tall letters of other scripts may reach a little beyond their box.
        near = self._touching(box.grown(round(self._unit)))
        curved = (each for each in near if isinstance(each, CurvedLabel))
        straight = (each for each in near if isinstance(each, Label))
        return sorted(curved, key=lambda each: each.boxes), sorted(straight)

    @cached_property
    def _clutter(self) -> NDArray[np.uint8]:
        return self._terrain_clutter() + self._scene.route_mask * np.uint8(ON_ROUTE)

    def _add_clutter(self, boxes: Sequence[Box]) -> None:
        """So that the arcs which are ranked best are mostly free."""
        left, top, right, bottom = np.reshape(boxes, (-1, 4)).T.astype(np.intp)
        xs = np.linspace(left, right, SAMPLES_ALONG + 2)[1:-1].astype(np.intp)
        cells = self._shape.geometry._cells_at(xs, (top + bottom) // 2)
        self._clutter.put(np.ravel_multi_index(cells, self._clutter.shape, mode="clip"), ON_NAME)

    def _names(self, part: Excerpt) -> Iterator[Name]:
        """Capitals and then places come first, to have first choice of the room."""
        board, theme, (top, left, *_) = part.board, self._theme, part.window
        towns = {}
        for (row, col), name, is_capital in (
            islice(named_cells(board), MAX_LABELS) if self._has_towns else ()
        ):
            towns[Cell(top + row, left + col), name] = is_capital
        drawn = places_to_draw(part.source)
        places = {(place.cell, place.name): place for place in drawn if part.holds(place.cell)}
        if not towns and not places:
            return
        is_built = has_terrain(board, lambda each: "built" in each.tags)
        is_at_sea = part.spread(has_tag(board, "water") & ~is_built)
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
                yield Name(cell, Lettering(_wrap(text), size, face, color), is_marked)

    def _place_along(self, name: str, spots: RegionSpots, region: int, ink: Ink) -> bool:
        face, capitals = spots.kind.face, spots.kind.capitals
        whole = Box(0, 0, *self._shape.geometry.size)
        if not can_curve(name, face):
            return False
        shown = name.upper() if capitals == "full" else name
        word = Word(shown, face, has_small_capitals=capitals == "small")
        for spot in spots.spots(region, word, self._clutter):
            reach = HALF_HEIGHT * spot.size + BREATHING_ROOM * self._unit
            boxes = tuple(_box_at(point, reach) for point in spot.points(1.3 * reach).tolist())
            if not any(map(self._touching, boxes)) and reduce(Box.joined, boxes, whole) == whole:
                self.curved.append(CurvedLabel(name, spot, word.letters_at(spot), face, ink, boxes))
                self._take(boxes, self.curved[-1])
                self._add_clutter(boxes)
                return True
        return False

    def _place_straight(self, name: str, spots: RegionSpots, region: int, ink: Ink) -> None:
        """On the region, or else beside it. Its halo is the usual pale one."""
        kind, cells = spots.kind, spots.inner_cells(region)
        lines = (_in_capitals if kind.capitals else _wrap)(name, LONGEST_STRAIGHT)
        darker = min(ink.color, ink.halo, key=sum)
        lettering = Lettering(lines, spots.size(region), kind.face, darker)
        small = lettering._replace(size=self._unit * kind.sizes[0] * SHRINKING[1])
        if spots.breadth(region) > 2 * small.half_size[0]:
            is_placed = self._place_on(cells, lettering)
        else:  # a small lake would be hidden under its name
            is_placed = not kind.is_water and self._place_on(cells, small)
        if not is_placed:
            any(self._place_beside(cell, small) for cell in cells[:CELLS_BESIDE])

    def _place_beside(self, cell: Cell, lettering: Lettering) -> bool:
        """A name that has no room even when it is small is left out."""
        for share in SHRINKING:
            smaller = lettering._replace(size=lettering.size * share)
            half = smaller.half_size
            offsets = OFFSETS * (half * (1, 0.8) + STANDOFF * self._shape.size)
            if self._place(smaller, self._shape.geometry.center(cell) + offsets, OFFSET_PENALTIES):
                return True
        return False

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
                self._take([box], self.placed[-1])
                return True
        return False

    def _take(self, boxes: Iterable[Box], taker: Taker) -> None:
        for box in boxes:
            for bucket in _buckets_under(box):
                self._buckets[bucket].append((box, taker))

    def _touching(self, box: Box) -> list[Taker]:
        near = (each for bucket in _buckets_under(box) for each in self._buckets.get(bucket, ()))
        left, top, right, bottom = box
        found = {
            id(taker): taker
            for at, taker in near
            if at.left < right and left < at.right and at.top < bottom and top < at.bottom
        }
        return list(found.values())


def _curved_feature(label: CurvedLabel) -> Feature:
    reached = reduce(Box.joined, label.boxes).grown(round(label.spot.size))
    return Feature(reached, (label.letters, label.face, label.ink))


def _painted_box(label: Label) -> Box:
    """With its halo, and the tall letters of other scripts."""
    return label.box.grown(math.ceil(label.lettering.size))


def _wrap(text: str, longest: int = LONGEST_LINE) -> tuple[str, ...]:
    """A long name is broken at the space nearest to its middle."""
    spaces = [index for index, letter in enumerate(text) if letter == " "]
    if len(text) <= longest or not spaces:
        return (text,)
    middle = min(spaces, key=lambda index: abs(2 * index - len(text)))
    return text[:middle], text[middle + 1 :]


def _in_capitals(name: str, longest: int = LONGEST_LINE) -> tuple[str, ...]:
    """Spaced out, as an atlas letters a country, unless its script joins its letters."""
    lines = _wrap(one_line(name, LONGEST_NAME).upper(), longest)
    can_space = all(is_bundled(line, "serif bold") for line in lines)
    return tuple(map(THIN_SPACE.join, lines)) if can_space else lines


def _box_at(point: complex, reach: float) -> Box:
    x, y, half = round(point.real), round(point.imag), math.ceil(reach)
    return Box(x - half, y - half, x + half, y + half)


def _buckets_under(box: Box) -> list[tuple[int, int]]:
    left, top, right, bottom = (edge // BUCKET for edge in box)
    return [(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)]
