"""Where the name of a country, sea, range, forest or river might lie, the best first.

Arcs are fitted to the region's cells around several of them, and ranked by what lies under each.
"""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, markers
from tilewright.board.queries import has_tag
from tilewright.drawing.arcs import Arcs, Points, Reals, fit_arcs, joined, level_arcs
from tilewright.drawing.curved_text import HALF_HEIGHT, Spot, Word
from tilewright.drawing.shape import CellShape
from tilewright.drawing.typefaces import Face
from tilewright.grid import Cell
from tilewright.grid.block import Block
from tilewright.scene.geography import Regions, side_rivers


class Kind(NamedTuple):
    """How one kind of region is lettered."""

    face: Face
    # In shares of a cell's width: the least and the greatest size, and the size for each cell of
    # the square root of the region's area.
    sizes: tuple[float, float]
    growth: float
    # The least and the most space between letters, in shares of their size.
    spacing: tuple[float, float]
    # How much it prefers to lie level.
    level: float
    # The share of a name that may lie off its region, if no size fits better.
    overhang: float
    capitals: Literal["", "small", "full"] = ""
    # The share of a cell on the region's rim that counts as off it.
    rim: float = 0
    is_water: bool = False
    # On tiny cells, a region that is smaller than this many units across goes without a name.
    least_breadth: float = 2.2


# In the order in which they choose their room.
# fmt: off
KINDS = {
    markers.COUNTRY: Kind(
        "serif bold", sizes=(0.62, 1.4), growth=0.066, spacing=(0.1, 0.45), level=0.6,
        overhang=0.25, capitals="full", rim=0.4, least_breadth=0,
    ),
    markers.SEA_NAME: Kind(
        "serif italic", sizes=(0.46, 1.5), growth=0.062, spacing=(0.03, 0.45), level=0.3,
        overhang=0.12, is_water=True,
    ),
    markers.RIVER_NAME: Kind(
        "serif italic", sizes=(0.46, 0.56), growth=0.1, spacing=(0.05, 0.05), level=0,
        overhang=0.5, is_water=True, least_breadth=1.5,
    ),
    markers.RANGE_NAME: Kind(
        "serif bold", sizes=(0.5, 0.72), growth=0.088, spacing=(0.08, 0.45), level=0.05,
        overhang=0.5, capitals="small",
    ),
    markers.FOREST_NAME: Kind(
        "serif italic", sizes=(0.5, 0.78), growth=0.08, spacing=(0.03, 0.2), level=0.25,
        overhang=0.5,
    ),
}
# fmt: on
# What is tried in turn: a share of the size, of the spacing beyond the least, and of the overhang.
ATTEMPTS = ((1, 1, 0.3), (1, 0.4, 0.3), (0.85, 0.15, 0.5), (0.7, 0, 0.7), (0.55, 0, 1))
SMALLEST_SHARE = 0.8  # of a kind's least size
# A name is spaced out to this share of its region's length.
SPREAD = 0.65
# These bound the work for a name, however large its region.
MAX_POINTS, MAX_SEEDS, MAX_OFFERED, SAMPLES_ALONG = 600, 40, 24, 14
GOLDEN_SHARE = (math.sqrt(5) - 1) / 2
# Penalties, on the scale of a cell's clutter: for lying off the region, on its rim, far from its
# middle, upright, on other water than a river's own, under the river, and a cell away from it.
OUTSIDE, SHALLOW, OFF_MIDDLE, STEEP, ON_WATER, UNDER, ASTRAY = 24, 7, 2.5, 3, 10, 0.6, 9
# In shares of a cell's width, from a river's middle to its name.
RIVER_CLEARANCE = 0.27


class RegionSpots:
    """For the regions of one attribute. `unit` is the width of cell that letters are sized for."""

    def __init__(
        self, board: Board, attribute: str, regions: Regions, shape: CellShape, unit: float
    ) -> None:
        self._board, self._regions, self._shape, self._unit = board, regions, shape, unit
        self.kind, self._is_river = KINDS[attribute], attribute == markers.RIVER_NAME
        if self._is_river:
            self._is_wet = has_tag(board, "water") | has_tag(board, "river")
            self._side_masks = side_rivers(board, Block(board.grid, board.grid.window, 0))

    def breadth(self, region: int) -> float:
        """The side in pixels of a square of the same area."""
        return math.sqrt(len(self._regions.cells[region])) * self._shape.size

    def is_worth_naming(self, region: int) -> bool:
        """Letters do not shrink with tiny cells, and would bury the map if all were named."""
        is_small_scale = self._shape.size < self._unit / 2
        return not is_small_scale or self.breadth(region) >= self.kind.least_breadth * self._unit

    def size(self, region: int) -> float:
        """That of the letters, where there is room."""
        least, most = (share * self._unit for share in self.kind.sizes)
        return min(max(self.kind.growth * self.breadth(region), least), most)

    def inner_cells(self, region: int) -> list[Cell]:
        """For a straight name: the innermost first."""
        cells, points, depths = self._sample(region)
        best = cells[np.lexsort((np.abs(points - points.mean()), -depths))[:MAX_SEEDS]]
        return [Cell(*divmod(each, self._board.grid.cols)) for each in best.tolist()]

    def spots(self, region: int, word: Word, clutter: NDArray[np.uint8]) -> Iterator[Spot]:
        kind, (_, points, depths) = self.kind, self._sample(region)
        extent = math.hypot(np.ptp(points.real), np.ptp(points.imag)) + self._shape.size
        deepest = np.argsort(-depths, kind="stable")[: max(MAX_SEEDS, len(points) // 3)]
        seeds = points[_scattered(np.sort(deepest), MAX_SEEDS)]
        least, most = kind.spacing
        for size_share, spacing_share, overhang_share in ATTEMPTS:
            size = max(size_share * self.size(region), SMALLEST_SHARE * kind.sizes[0] * self._unit)
            wanted = (SPREAD * extent / size - word.width) / max(word.gaps, 1)
            spacing = least + spacing_share * (min(max(wanted, least), most) - least)
            length = size * (word.width + spacing * word.gaps)
            if length * (1 - kind.overhang) > extent:
                continue
            # A broad band shows its bend only over more than the name's length.
            span = length + self._shape.size * (1 if self._is_river else 3)
            arcs = fit_arcs(points, depths, seeds, span, length, kind.level)
            rank = self._beside_river if self._is_river else self._within_area
            arcs, penalties, overhangs = rank(region, arcs, points, size, length, clutter)
            penalties += OFF_MIDDLE * np.abs(arcs.middles - points.mean()) / (extent / 2)
            penalties += STEEP * kind.level * np.abs(arcs.angles)
            order = np.argsort(penalties.round(6), kind="stable")
            fitting = order[overhangs[order] <= overhang_share * kind.overhang]
            for index in fitting[:MAX_OFFERED].tolist():
                yield Spot(arcs.one(index), size, length)

    def _sample(self, region: int) -> tuple[NDArray[np.intp], Points, Reals]:
        """Some of the cells that the name should lie on, with their points and their depths."""
        regions, shape = self._regions, self._shape
        # A river may be in pieces where it runs through lakes.
        cells = regions.cells[region] if self._is_river else regions.largest_part(region)
        cells = _scattered(cells, MAX_POINTS)
        points = shape.centers(np.stack(np.divmod(cells, regions.grid.cols), axis=-1)) @ (1, 1j)
        if not self._is_river:
            return cells, points, regions.depths.flat[cells].astype(float)
        # A river along sides runs between its cells.
        has_side = self._side_masks.flat[cells][:, None] >> np.arange(len(shape.spokes)) & 1
        toward = has_side @ (np.array(shape.spokes) @ (1, 1j))
        points = points + toward / (2 * np.maximum(has_side.sum(axis=1), 1))
        return cells, points, np.ones(len(cells))

    def _within_area(
        self,
        region: int,
        arcs: Arcs,
        points: Points,
        size: float,
        length: float,
        clutter: NDArray[np.uint8],
    ) -> tuple[Arcs, Reals, Reals]:
        """The arcs with others near them, the penalty of each, and its share off the region."""
        step = max(size, self._shape.size / 2)
        level = level_arcs(arcs.middles)
        arcs = joined(*(each.shifted(n * step) for each in (arcs, level) for n in (0, -1, 1)))
        under, is_on_map = self._cells_under(arcs, size, length)
        is_inside = self._regions.numbers.take(under) == region
        depths = self._regions.depths.take(under) * is_inside
        overhangs = 1 - (is_inside - self.kind.rim * (depths == 1)).mean(axis=1)
        shallowness = 1 - depths.mean(axis=1) / max(depths.max(), 1)
        penalties = clutter.take(under).mean(axis=1) + OUTSIDE * overhangs + SHALLOW * shallowness
        return arcs, penalties, np.where(is_on_map, overhangs, np.inf)

    def _beside_river(
        self,
        region: int,
        arcs: Arcs,
        points: Points,
        size: float,
        length: float,
        clutter: NDArray[np.uint8],
    ) -> tuple[Arcs, Reals, Reals]:
        """Each arc moved clear of the water, to either bank. The rest is as for an area."""
        cell = self._shape.size
        along, down = arcs.offsets(points)
        is_beside = (np.abs(along) < (length + cell) / 2) & (np.abs(down) < length / 2 + cell)
        above, below = (np.max(way * down * is_beside, axis=1) for way in (-1, 1))
        overhangs = 1 - (np.ptp(along * is_beside, axis=1) + cell) / length
        clearance = RIVER_CLEARANCE * cell + HALF_HEIGHT * size
        arcs = joined(arcs.shifted(-above - clearance), arcs.shifted(below + clearance))
        winding = ASTRAY * (above + below) / cell + OUTSIDE * overhangs.clip(0)
        under, is_on_map = self._cells_under(arcs, size, length)
        is_on_water = self._is_wet.take(under) & (self._regions.numbers.take(under) != region)
        hidden = (clutter.take(under) + ON_WATER * is_on_water).mean(axis=1)
        penalties = hidden + np.concatenate([winding, winding + UNDER])
        return arcs, penalties, np.where(is_on_map, np.tile(overhangs, 2), np.inf)

    def _cells_under(
        self, arcs: Arcs, size: float, length: float
    ) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """For each arc, the cells under its name's head and foot, and whether it is on the map."""
        geometry, along = self._shape.geometry, np.linspace(-length, length, SAMPLES_ALONG) / 2
        zigzag = np.resize((-1j, 1j), SAMPLES_ALONG) * HALF_HEIGHT * size
        points = arcs.points(along) + zigzag * arcs.directions(along)
        xs, ys = points.real.astype(np.intp), points.imag.astype(np.intp)
        (width, height), margin = geometry.size, size / 2
        is_on_map = (np.minimum(xs, width - xs) > margin) & (np.minimum(ys, height - ys) > margin)
        cells = np.ravel_multi_index(geometry._cells_at(xs, ys), self._board.shape, mode="clip")
        return np.asarray(cells), is_on_map.all(axis=1)


def _scattered(items: NDArray[np.intp], most: int) -> NDArray[np.intp]:
    """At most so many. Even steps through cells in reading order could all fall in one column."""
    if len(items) <= most:
        return items
    return items[np.unique((np.arange(most) * GOLDEN_SHARE % 1 * len(items)).astype(np.intp))]
