"""Autotiling with a tileset's Wang (terrain) sets.

A Wang tile has a color at each side and corner. Painting gives a color to some of those points,
and each cell that touches one takes the tile that fits best. Where two colors have no transition,
that tile brings in a color between them, and the change spreads to the cells beyond.

Few sets have tiles with three colors, so a stroke across the border of two others would leave
seams. It is then tried again with a margin of each color, which leads that border around it.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Grid
from tilewright.io.tiled import gids
from tilewright.io.tiled.document import Tileset
from tilewright.io.tiled.gids import ID_BITS, Gids
from tilewright.io.tiled.model import WangSet
from tilewright.io.tiled.tileset_rules import SLOTS
from tilewright.rng import GOLDEN_GAMMA, _mix

# A color for each slot, clockwise from the top. 0 is none.
Colors = tuple[int, ...]
# A cell's row and col. A point is counted in half cells, so that a cell's middle has twice those.
RowCol = tuple[int, int]

STEPS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
BLANK: Colors = (0,) * SLOTS
MAX_COLORS = 254  # as in Tiled
# How much a wrong color counts at a point: one that was as it is, one that an earlier choice of
# tile changed, and one that was painted. Each outweighs any number of the one before.
KEPT, CHANGED, PAINTED = 1, 2**12, 2**36
# With a margin, a change to any other color counts this much.
OFF_MARGIN = 2**24
# A set that lacks tiles could otherwise have two cells correct each other for ever.
MAX_CHOICES, MAX_SPREAD, MAX_MARGINS = 4, 6, 4
SQUARES = Grid(1, 1)


class Variants(NamedTuple):
    """Tiles that fit equally well, and the running sum of their probabilities."""

    gids: Gids
    sums: NDArray[np.float64]

    def pick(self, rows: NDArray[Any], cols: NDArray[Any]) -> Gids:
        """By a hash of the position, so that painting a cell again gives the same tile."""
        places = (rows.astype(np.uint64) << np.uint64(32)) + cols.astype(np.uint64) + np.uint64(1)
        draws = (_mix(places * np.uint64(GOLDEN_GAMMA)) >> np.uint64(11)) / 2**53
        picked: Gids = self.gids[np.searchsorted(self.sums[:-1], draws * self.sums[-1], "right")]
        return picked


class WangTiles:
    """One Wang set, by gids. It has only the tiles among `usable`, which are ids in the tileset."""

    def __init__(self, wang_set: WangSet, tileset: Tileset, first_gid: int, usable: set[int]):
        count = min(len(wang_set.colors), MAX_COLORS)
        self._stated: dict[int, Colors] = {
            first_gid + each.tileid: tuple(each.wangid)
            for each in wang_set.wangtiles
            if each.tileid in usable
            and len(each.wangid) == SLOTS
            and 0 <= min(each.wangid) <= max(each.wangid) <= count
            and any(each.wangid)
        }
        self.colors_of, self.best = cache(self._colors_of), lru_cache(2**12)(self._best)
        listed = [*self._stated, *self._transformed(tileset)]
        self._gids = np.array(listed, np.uint32)
        self._table = np.array([self.colors_of(gid) for gid in listed], int).reshape(-1, SLOTS)
        self.colors: list[int] = np.unique(self._table[self._table > 0]).tolist()
        self.has_corners, has_edges = (bool(self._table[:, n::2].any()) for n in (1, 0))
        self.slots = [n for n in range(SLOTS) if (self.has_corners if n % 2 else has_edges)]
        of_colors = np.array([1, *(each.probability for each in wang_set.colors)]).clip(0, 1e6)
        of_tiles = [tileset.tile((gid & ID_BITS) - first_gid).probability for gid in listed]
        self._chances = np.clip(of_tiles, 0, None) * of_colors[self._table].prod(axis=1)
        self._distances = _color_distances(self._table[:, self.slots], count)

    def _colors_of(self, gid: int) -> Colors | None:
        """None for a tile that is not in the set."""
        stated = self._stated.get(gid & ID_BITS)
        if stated is None or gid <= ID_BITS:
            return stated
        targets = [gids.transform_mask(1 << slot, gid, SQUARES) for slot in range(SLOTS)]
        return tuple(stated[targets.index(1 << slot)] for slot in range(SLOTS))

    def _transformed(self, tileset: Tileset) -> Iterator[int]:
        """The flipped and turned tiles that the tileset allows."""
        allowed, poses = tileset.data.transformations, {0}
        if allowed.hflip or (allowed.vflip and allowed.rotate):
            poses.add(gids.FLIPPED_HORIZONTALLY)
        if allowed.vflip:
            poses |= {pose | gids.FLIPPED_VERTICALLY for pose in poses}
        if allowed.rotate:
            poses = {
                gids.turned(pose, turns, False, SQUARES) for pose in poses for turns in range(4)
            }
        plain = set(self._stated.values()) if allowed.preferuntransformed else set()
        posed = (gid | pose for gid in self._stated for pose in sorted(poses - {0}))
        return (gid for gid in posed if self.colors_of(gid) not in plain)

    def _best(self, wanted: Colors, weights: tuple[int, ...], margin: int = 0) -> Variants:
        misfits = self._distances[self._table, wanted] @ np.array(weights)
        if margin:
            is_stray = (self._table != wanted) & (self._table != margin)
            misfits += OFF_MARGIN * is_stray[:, self.slots].sum(axis=1)
        is_best = misfits == misfits.min()
        chances = self._chances[is_best]
        return Variants(self._gids[is_best], (chances if chances.any() else chances + 1).cumsum())

    def filled_with(self, color: int) -> Variants:
        return self.best((color,) * SLOTS, tuple(int(n in self.slots) for n in range(SLOTS)))

    def tiles_with(self, color: int) -> list[int]:
        return [gid for gid, colors in self._stated.items() if color in colors]


def _color_distances(table: NDArray[Any], count: int) -> NDArray[np.int64]:
    """How many transitions lead from each color to each other, by Floyd and Warshall's method."""
    distances = np.full((count + 1, count + 1), count + 1)
    distances[table[:, :, None], table[:, None, :]] = 1
    np.fill_diagonal(distances, 0)
    for via in range(count + 1):
        distances = np.minimum(distances, distances[:, via, None] + distances[via])
    return distances


def paint(
    tiles: WangTiles, color: int, cells: NDArray[Any], grid: Grid, gid_at: Callable[[RowCol], int]
) -> tuple[NDArray[Any], Gids]:
    """The cells that get a tile, and their gids. `cells` are distinct."""
    filled = tiles.filled_with(color).pick(*cells.T)
    if grid.is_hex:  # a Wang tile has four sides
        return cells, filled
    corner = cells.min(axis=0) - 1
    is_painted = np.zeros(cells.max(axis=0) - corner + 2, bool)
    is_painted[tuple((cells - corner).T)] = True
    is_inner = np.all([is_painted[tuple((cells - corner + step).T)] for step in STEPS], axis=0)

    def is_in_stroke(cell: RowCol) -> bool:
        row, col = cell[0] - corner[0], cell[1] - corner[1]
        height, width = is_painted.shape
        return 0 <= row < height and 0 <= col < width and bool(is_painted[row, col])

    border, gid_at = [(row, col) for row, col in cells[~is_inner].tolist()], cache(gid_at)
    attempts = [_Stroke(tiles, color, 0, grid, gid_at, is_in_stroke).run(border)]
    if attempts[0].seams:
        for margin in attempts[0].colors_around[:MAX_MARGINS]:
            attempts.append(_Stroke(tiles, color, margin, grid, gid_at, is_in_stroke).run(border))
    placed = min(attempts, key=lambda each: (each.seams, len(each.placed))).placed
    return (
        np.vstack([cells[is_inner], np.array(list(placed), int).reshape(-1, 2)]),
        np.concatenate([filled[is_inner], np.array(list(placed.values()), np.uint32)]),
    )


def _point(cell: RowCol, slot: int) -> RowCol:
    return 2 * cell[0] + STEPS[slot][0], 2 * cell[1] + STEPS[slot][1]


class _Attempt(NamedTuple):
    """`seams` counts the points where tiles disagree. `colors_around` has the commonest first."""

    placed: dict[RowCol, int]
    seams: int
    colors_around: list[int]


class _Stroke:
    """Chooses the tiles along a stroke's border, and around it."""

    def __init__(
        self,
        tiles: WangTiles,
        color: int,
        margin: int,
        grid: Grid,
        gid_at: Callable[[RowCol], int],
        is_in_stroke: Callable[[RowCol], bool],
    ) -> None:
        self._tiles, self._color, self._margin, self._grid = tiles, color, margin, grid
        self._gid_at, self._is_in_stroke = gid_at, is_in_stroke
        # The color and the weight of each point that has changed.
        self._points: dict[RowCol, tuple[int, int]] = {}
        self._placed: dict[RowCol, int] = {}

    def run(self, border: list[RowCol]) -> _Attempt:
        # How many cells each lies from the stroke, and how often it has been given a tile.
        distances, choices = dict[RowCol, int](), Counter[RowCol]()
        for cell in border:
            slots = self._tiles.slots if self._tiles.has_corners else self._joined_sides(cell)
            self._points |= {_point(cell, slot): (self._color, PAINTED) for slot in slots}
            if slots:
                distances[cell] = 0
            else:  # it reaches out to all sides, until the next cell of the stroke joins it
                self._placed[cell] = self._pick(self._tiles.filled_with(self._color), cell)
        for cell, _ in (each for point in self._points for each in self._touching(point)):
            if not self._is_in_stroke(cell):
                distances[cell] = 1
        around = Counter(n for cell in distances for n in self._old_colors(cell) or () if n)
        queue = deque(distances)
        while queue:
            cell = queue.popleft()
            if choices[cell] < MAX_CHOICES and distances[cell] <= MAX_SPREAD:
                changed = self._choose(cell)
                choices[cell] += bool(changed)
                for other, _ in (each for point in changed for each in self._touching(point)):
                    distances.setdefault(other, distances[cell] + 1)
                    queue.append(other)
        return _Attempt(self._placed, self._count_seams(), [n for n, _ in around.most_common()])

    def _count_seams(self) -> int:
        return sum(
            colors[slot] != color
            for point, (color, _) in self._points.items()
            for cell, slot in self._touching(point)
            if (cell in self._placed or not self._is_in_stroke(cell))
            and (colors := self._tiles.colors_of(self._placed.get(cell) or self._gid_at(cell)))
        )

    def _joined_sides(self, cell: RowCol) -> list[int]:
        """A set of edges draws roads and fences, which join the cells that have their color."""
        return [
            slot
            for slot in self._tiles.slots
            for other, _ in self._touching(_point(cell, slot))
            if other != cell
            and (self._is_in_stroke(other) or self._color in (self._old_colors(other) or ()))
        ]

    def _touching(self, point: RowCol) -> Iterator[tuple[RowCol, int]]:
        """The cells at a point, each with the slot that it has there."""
        for slot, (down, right) in enumerate(STEPS):
            row, col = point[0] - down, point[1] - right
            is_middle = row % 2 == col % 2 == 0
            if is_middle and 0 <= row < 2 * self._grid.rows and 0 <= col < 2 * self._grid.cols:
                yield (row // 2, col // 2), slot

    def _old_colors(self, cell: RowCol) -> Colors | None:
        return self._tiles.colors_of(self._gid_at(cell))

    def _colors_before(self, cell: RowCol) -> list[int]:
        """A tile that is not in the set, such as a lone rock, is taken to fit its neighbors."""
        own = self._old_colors(cell)
        if own and self._tiles.has_corners:
            return list(own)
        colors = list(own or BLANK)
        for slot in self._tiles.slots:
            others = [each for each in self._touching(_point(cell, slot)) if each[0] != cell]
            known = [found[n] for other, n in others if (found := self._old_colors(other))]
            if known or (others and not self._gid_at(others[0][0])):
                colors[slot] = max(known, default=0)
        if own is None and self._gid_at(cell) and any(colors):
            usual = Counter(filter(None, colors)).most_common(1)[0][0]
            colors = [each or usual * (n in self._tiles.slots) for n, each in enumerate(colors)]
        return colors

    def _choose(self, cell: RowCol) -> list[RowCol]:
        """Give a cell the tile that fits best. Returns the points where that has another color."""
        tiles, before = self._tiles, self._colors_before(cell)
        wanted, weights = list(before), [0] * SLOTS
        for slot in tiles.slots:
            wanted[slot], weights[slot] = self._points.get(_point(cell, slot), (before[slot], KEPT))
        is_old = cell not in self._placed and not self._is_in_stroke(cell)
        present = self._old_colors(cell) or before
        if cell in self._placed:
            present = tiles.colors_of(self._placed[cell]) or BLANK
        if (is_old or cell in self._placed) and wanted == list(present):
            return []
        gid = self._pick(tiles.best(tuple(wanted), tuple(weights), self._margin), cell)
        colors = tiles.colors_of(gid) or BLANK
        misfits = [slot for slot in tiles.slots if colors[slot] != wanted[slot]]
        is_forced = any(not wanted[slot] or weights[slot] != KEPT for slot in misfits)
        if is_old and is_forced and self._old_colors(cell) is None:
            return []  # the set has no transition to bare ground, or to this tile
        self._placed[cell] = gid
        # A point weighs more each time that it changes, so that a deadlock moves on to others.
        changed = {
            _point(cell, slot): (colors[slot], weights[slot] + CHANGED)
            for slot in misfits
            if weights[slot] != PAINTED
        }
        self._points |= changed
        return list(changed)

    @staticmethod
    def _pick(variants: Variants, cell: RowCol) -> int:
        return int(variants.pick(np.array(cell[:1]), np.array(cell[1:]))[0])
