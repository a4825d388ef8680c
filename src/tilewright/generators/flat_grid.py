"""A grid as flat arrays, with the searches and filters that dungeons and worlds are made by.

A node is a cell, as its index in reading order. Values may be given as planes, and come back flat.
All arithmetic is in integers, so that a seed gives the same map on every machine.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright._kernels import noise, traversal
from tilewright.grid import Cell, Flags, Grid
from tilewright.grid.grid import NOWHERE
from tilewright.rng import Rng

Numbers = NDArray[np.signedinteger[Any]]

FAR = 2**30
# The distances between the centers of neighboring hexes, and between their rows or columns.
STEP = 100
LINE_SPACING = 87
# 1.0 in fixed point: the top of `ranks`, and the standard deviation of `noise`.
ONE = 1000
SMALL_GRID = 10_000  # cells


class SearchTree(NamedTuple):
    """The result of a search. In `order`, each node comes after its parent."""

    distances: Numbers
    parents: NDArray[np.int32]
    order: NDArray[np.int32]

    def path_to_source(self, node: int) -> list[int]:
        """From a node to its source, both included."""
        path = [node]
        while (node := self.parents.item(node)) != NOWHERE:
            path.append(node)
        return path

    def sum_subtrees(self, amounts: NDArray[Any]) -> Numbers:
        """Each node's amount, plus those of all the nodes that were reached through it."""
        return traversal.sum_subtrees(self.parents, self.order, amounts)

    def sum_to_root(self, amounts: NDArray[Any]) -> Numbers:
        """Each node's amount, plus those of all the nodes on its path to the source."""
        return traversal.sum_to_root(self.parents, self.order, amounts)


class PathFinder:
    """Finds cheapest paths over a table of neighbors. A short one is quick on any size of map.

    `costs` has the positive cost of entering each node, and may be changed between searches.
    """

    def __init__(self, neighbors: NDArray[np.int32], costs: Numbers) -> None:
        self.costs = costs.astype(np.int32)
        self._neighbors = neighbors
        self._scratch = np.full(len(costs), -1, np.int32)

    def path_back(self, start: int, goal: int) -> list[int]:
        """From the goal to the start, or empty. Ties go straight on first, and then clockwise."""
        return traversal.cheapest_path(self._neighbors, self.costs, self._scratch, start, goal)


class Graph:
    """`neighbors` has a row for each node: the node across each of its sides, or `NOWHERE`."""

    def __init__(self, neighbors: NDArray[np.int32]) -> None:
        self.neighbors = neighbors
        self.count, self.sides = neighbors.shape
        self.is_edge: Flags = reduce(np.minimum, neighbors.T) == NOWHERE
        self.is_inner: Flags = ~self.is_edge

    def flags(self, nodes: ArrayLike) -> Flags:
        is_listed = np.zeros(self.count, bool)
        is_listed[np.asarray(nodes, np.int64)] = True
        return is_listed

    # Neighbors

    def around(self, node: int) -> list[int]:
        return [other for other in self.neighbors[node].tolist() if other != NOWHERE]

    def within(self, nodes: list[int], steps: int) -> NDArray[np.int32]:
        """The nodes at most a few steps from these, with repeats."""
        found = np.array(nodes, np.int32)
        for _ in range(steps):
            around = self.neighbors.take(found, axis=0)
            found = np.concatenate([found, around[around != NOWHERE]])
        return found

    def side_toward(self, node: int, other: int) -> int:
        side: int = self.neighbors[node].tolist().index(other)
        return side

    def across(self, values: NDArray[Any], outside: Any = 0) -> NDArray[Any]:
        """A row for each side, of every node's neighbor there, or `outside` off the map."""
        padded = np.empty(self.count + 1, values.dtype)
        padded[:NOWHERE], padded[NOWHERE] = values.ravel(), outside
        return padded.take(self._by_side)

    @cached_property
    def _by_side(self) -> NDArray[np.intp]:
        return np.ascontiguousarray(self.neighbors.T, np.intp)

    def count_around(self, flags: Flags) -> NDArray[np.int8]:
        """How many of each node's neighbors are flagged."""
        counts: NDArray[np.int8] = self.across(flags.view(np.int8)).sum(axis=0, dtype=np.int8)
        return counts

    def touches(self, flags: Flags) -> Flags:
        """The nodes that have a flagged neighbor."""
        return self.count_around(flags) > 0

    def dilate(self, flags: Flags, steps: int = 1) -> Flags:
        for _ in range(steps):
            flags = flags | self.touches(flags)
        return flags

    def despeckle(self, flags: Flags) -> Flags:
        """Drop lone nodes, and fill the holes that are all but surrounded."""
        count = self.count_around(flags)
        return np.where(flags, count > 0, count >= self.sides - 1)

    def blur(self, values: Numbers, times: int = 1) -> Numbers:
        """Average each node with its neighbors, using its own value for those off the map."""
        blurred = np.ascontiguousarray(values, np.int64).ravel()
        for _ in range(times):
            blurred = traversal.sum_around(self.neighbors, blurred) // (self.sides + 1)
        return blurred

    # Searches

    def regions(self, flags: Flags, *, neighbors: NDArray[np.int32] | None = None) -> Numbers:
        """A number from 1 for each connected component, in reading order, and 0 elsewhere."""
        table = self.neighbors if neighbors is None else neighbors
        return traversal.label_components(table, _as_bytes(flags))

    def bfs(self, is_open: Flags, sources: ArrayLike) -> SearchTree:
        """Breadth-first search through open nodes. A distance is -1 where it never came."""
        starts = np.atleast_1d(np.asarray(sources, np.int64))
        return SearchTree(*traversal.bfs(self.neighbors, _as_bytes(is_open), starts))

    def articulation_points(self, is_open: Flags, start: int) -> tuple[Numbers, Numbers]:
        """Each node's depth-first preorder number, and how many closing it would cut off."""
        return traversal.articulation_points(self.neighbors, _as_bytes(is_open), start)

    def flood(
        self,
        sources: Flags,
        *,
        floors: ArrayLike = 0,
        rises: ArrayLike = 1,
        neighbors: NDArray[np.int32] | None = None,
        limit: int = FAR,
    ) -> SearchTree:
        """Priority flood. A distance is the parent's plus the rise, and at least the floor.

        It does not spread from distances of `limit` or more, and is `FAR` where it never came.
        """
        levels, parents, order = traversal.priority_flood(
            self.neighbors if neighbors is None else neighbors,
            np.flatnonzero(sources).astype(np.int64),
            np.full(self.count, floors, np.int32),
            np.full(self.count, rises, np.int32),
            limit,
        )
        return SearchTree(np.where(levels < 0, FAR, levels).astype(np.int64), parents, order)

    def steps_from(self, sources: Flags) -> Numbers:
        """The fewest steps from any source, or `FAR` if there is none."""
        steps = self.bfs(np.ones(self.count, bool), np.flatnonzero(sources)).distances
        return np.where(steps < 0, FAR, steps).astype(np.int64)


class FlatGrid(Graph):
    """The cells of a grid, each with its four or six neighbors."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid._neighbor_table())
        self.grid = grid

    @staticmethod
    def of(grid: Grid) -> "FlatGrid":
        """Small ones are cached, as a dungeon asks for many."""
        return _cached_flat_grid(grid) if grid.window.area <= SMALL_GRID else FlatGrid(grid)

    def cell(self, node: int) -> Cell:
        return Cell(*divmod(node, self.grid.cols))

    def node(self, cell: Cell) -> int:
        return cell.row * self.grid.cols + cell.col

    def plane(self, values: NDArray[Any]) -> NDArray[Any]:
        return values.reshape(self.grid.shape)

    def across(self, values: NDArray[Any], outside: Any = 0) -> NDArray[Any]:
        if self.count <= SMALL_GRID:  # indexing then beats shifting planes
            return super().across(values, outside)
        plane, sides = self.plane(values), self.grid._straight_sides
        shifted = [self.grid._neighbor_plane(plane, side, outside=outside) for side in sides]
        return np.reshape(shifted, (self.sides, self.count))

    # Positions, on hexes whose columns may wrap

    @cached_property
    def centers(self) -> tuple[Numbers, Numbers]:
        """The x and y of each hex, with neighbors `STEP` apart."""
        rows, cols = np.divmod(np.arange(self.count, dtype=np.int64), self.grid.cols)
        stagger = self.grid._shift(rows, cols) * (STEP // 2)
        if self.grid._layout_table.staggers_rows:
            return cols * STEP + stagger, rows * LINE_SPACING
        return cols * LINE_SPACING, rows * STEP + stagger

    @cached_property
    def extent(self) -> tuple[int, int]:
        """The greatest x and y of `centers`."""
        xs, ys = self.centers
        return int(xs.max()), int(ys.max())

    @property
    def girth(self) -> int:
        """The x at which wrapped columns come around again."""
        return self.grid.cols * (STEP if self.grid._layout_table.staggers_rows else LINE_SPACING)

    def squared_distances(self, node: int, xs: Numbers, ys: Numbers) -> Numbers:
        """From a hex's center to some points, by the shorter way around."""
        across, down = xs - self.centers[0][node], ys - self.centers[1][node]
        if self.grid.wraps_cols:
            across = (across + self.girth // 2) % self.girth - self.girth // 2
        squared: Numbers = across * across + down * down
        return squared

    def nearby(self, node: int, steps: int) -> Numbers:
        """The hexes whose centers are within about this many steps, in reading order."""
        (rows, cols), (row, col), (xs, ys) = self.grid.shape, self.cell(node), self.centers
        span = steps * STEP // LINE_SPACING + 1
        if self.grid.wraps_cols:
            near_cols = np.unique(np.arange(col - span, col + span + 1, dtype=np.int64) % cols)
        else:
            near_cols = np.arange(max(0, col - span), min(cols, col + span + 1), dtype=np.int64)
        near_rows = np.arange(max(0, row - span), min(rows, row + span + 1), dtype=np.int64)
        block = np.add.outer(near_rows * cols, near_cols).ravel()
        radius = steps * STEP + STEP // 10
        within: Numbers = block[self.squared_distances(node, xs[block], ys[block]) <= radius**2]
        return within

    def space_out(
        self, candidates: Numbers, steps: int, taken: Iterable[int] = ()
    ) -> Iterator[int]:
        """Each candidate in turn that lies farther than `steps` from those taken before it."""
        is_crowded = np.zeros(self.count, bool)
        for node in taken:
            is_crowded[self.nearby(node, steps)] = True
        for node in candidates.tolist():
            if not is_crowded[node]:
                is_crowded[self.nearby(node, steps)] = True
                yield node

    def noise(
        self, rng: Rng, wavelength: int, octaves: int = 2, *, at: Flags | slice = slice(None)
    ) -> Numbers:
        """Smooth noise around 0, whose largest features are `wavelength` apart.

        With flags for `at`, it is worked out only on those nodes, and has a value for each.
        """
        xs, ys = (values[at].astype(np.int32) for values in self.centers)
        key = rng.below(2**32)
        values = noise.noise(xs, ys, key, wavelength, octaves).astype(np.int64)
        if self.grid.wraps_cols:
            # The first columns fade in from the noise that would follow the last. Weights whose
            # squares add up to 1 keep it as strong there as anywhere.
            width = min(wavelength, self.girth)
            near = np.flatnonzero(xs < width)
            beyond = noise.noise(xs[near] + self.girth, ys[near], key, wavelength, octaves)
            rising = xs[near].astype(np.int64)
            falling = width - rising
            values[near] = (values[near] * rising + beyond * falling) // isqrt(
                rising * rising + falling * falling
            )
        return values

    def white_noise(self, rng: Rng, limit: int) -> Numbers:
        """A random number below `limit` for each node."""
        return rng.below_each(limit, (self.count,)).astype(np.int64)


_cached_flat_grid = lru_cache(maxsize=64)(FlatGrid)


def _as_bytes(flags: Flags) -> NDArray[np.uint8]:
    return flags.ravel().view(np.uint8)


def isqrt(values: Numbers) -> Numbers:
    """Square roots, rounded down. IEEE 754 fixes the rounding of this one float operation."""
    return np.sqrt(values).astype(np.int64)


def rising_order(values: NDArray[Any]) -> NDArray[np.intp]:
    """The indices that sort the values, with equal ones left in their order."""
    if len(values) > SMALL_GRID and values.dtype.kind == "i":
        narrow = values.astype(np.int16)
        if np.array_equal(narrow, values):
            values = narrow  # NumPy has a radix sort for these, which is several times as fast
    return np.argsort(values, kind="stable")


def best_first(scores: NDArray[Any], among: Flags) -> Numbers:
    """The chosen nodes from the highest score down, and in reading order where equal."""
    chosen = np.flatnonzero(among)
    return chosen[rising_order(-scores[chosen])].astype(np.int64)


def first_of_each(labels: Numbers, nodes: Numbers) -> Numbers:
    """For each label among the nodes, in rising order, the first of them that has it."""
    return nodes[np.unique(labels[nodes], return_index=True)[1]]


def ranks(values: NDArray[Any], among: Flags) -> Numbers:
    """Each chosen node's rank among them, from 0 for the lowest to under `ONE`."""
    rising = best_first(-values, among)
    ranked = np.zeros(len(values), np.int64)
    ranked[rising] = np.arange(len(rising), dtype=np.int64) * ONE // max(1, len(rising))
    return ranked
