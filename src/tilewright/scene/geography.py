"""Countries and natural features: the regions of cells that share a text in some attribute."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.traversal import bfs, label_components
from tilewright.board import Board, markers
from tilewright.board.excerpt import Excerpt
from tilewright.board.queries import has_numbers
from tilewright.grid import Cell, Flags, Grid
from tilewright.grid.block import Block
from tilewright.scene.palette import COUNTRY_COLORS, Color
from tilewright.scene.tint import NO_REGION, Tint

REGION_ATTRIBUTES = (markers.COUNTRY, *markers.FEATURE_NAMES)
# Countries that face each other over this many cells of sea or wilderness differ in color too.
STRAIT = 6

Numbers = NDArray[np.int32]


class Regions:
    """`numbers` has each cell's index among the sorted `names`, or `NO_REGION`.

    A region's cells are given as their numbers in reading order.
    """

    def __init__(self, grid: Grid, texts: list[str], is_set: Flags) -> None:
        self.grid = grid
        stripped = {text: text.strip() for text in set(texts)}
        self.names = sorted(set(stripped.values()) - {""})
        indices = {name: index for index, name in enumerate(self.names)}
        by_text = {text: indices.get(name, NO_REGION) for text, name in stripped.items()}
        self.numbers: Numbers = np.full(grid.shape, NO_REGION, np.int32)
        self.numbers[is_set] = np.fromiter(map(by_text.__getitem__, texts), np.int32, len(texts))

    @cached_property
    def cells(self) -> list[NDArray[np.intp]]:
        """Those of each region."""
        members = np.flatnonzero(self.numbers >= 0)
        numbers = self.numbers.flat[members]
        ends = np.bincount(numbers).cumsum()
        return np.split(members[np.argsort(numbers, kind="stable")], ends[:-1])

    @property
    def largest_first(self) -> list[int]:
        return sorted(range(len(self.names)), key=lambda region: -len(self.cells[region]))

    def largest_part(self, region: int) -> NDArray[np.intp]:
        """The most cells that hang together, which they may do across a seam."""
        cells = self.cells[region]
        parts, which, sizes = np.unique(self._parts[cells], return_inverse=True, return_counts=True)
        return cells if len(parts) == 1 else cells[which == sizes.argmax()]

    @cached_property
    def depths(self) -> Numbers:
        """For each cell, 1 more than the steps to its region's rim or the picture's edge."""
        is_rim = np.ones(self.grid.shape, bool)
        is_rim[1:-1, 1:-1] = self._links.min(axis=1).reshape(self.grid.shape)[1:-1, 1:-1] < 0
        steps = bfs(self._links, self._is_member, np.flatnonzero(is_rim & (self.numbers >= 0)))[0]
        return (steps + 1).reshape(self.grid.shape)

    def neighbors(self, gap: int = 0) -> list[set[int]]:
        """For each region, those that it touches, or would if all grew to close such a gap."""
        grid, numbers = self.grid, self.numbers
        for _ in range(gap // 2):
            grown = numbers.copy()
            for side in grid._straight_sides:
                beyond = grid._neighbor_plane(numbers, side, outside=NO_REGION)
                np.copyto(grown, beyond, where=grown < 0)
            numbers = grown
        found: list[set[int]] = [set() for _ in self.names]
        for side in grid._straight_sides:
            beyond = grid._neighbor_plane(numbers, side, outside=NO_REGION)
            meets = (numbers != beyond) & (numbers >= 0) & (beyond >= 0)
            for own, other in zip(numbers[meets].tolist(), beyond[meets].tolist(), strict=True):
                found[own].add(other)
        return found

    @cached_property
    def colors(self) -> dict[str, Color]:
        """By name, if they are drawn as countries."""
        return _country_colors(self)

    @cached_property
    def tint(self) -> Tint:
        return country_tint(self, self.colors)

    @cached_property
    def _links(self) -> Numbers:
        """Each cell's neighbors within its region, and -1 for the others."""
        table, numbers = self.grid._neighbor_table(), self.numbers.ravel()
        table[numbers.take(table) != numbers[:, None]] = -1
        return table

    @property
    def _is_member(self) -> NDArray[np.uint8]:
        return (self.numbers.ravel() >= 0).view(np.uint8)

    @cached_property
    def _parts(self) -> Numbers:
        return label_components(self._links, self._is_member)


def regions_on(board: Board, attributes: Iterable[str] = REGION_ATTRIBUTES) -> dict[str, Regions]:
    """By attribute, for those that name any. An attribute of numbers is the user's own."""
    found = {}
    for name in attributes:
        if name in board.attribute_names and (texts := board.attribute(name)).dtype.kind == "O":
            is_set = board.has_attribute(name).copy()
            found[name] = Regions(board.grid, texts[is_set].tolist(), is_set)
    return {name: regions for name, regions in found.items() if regions.names}


def has_same_regions(part: Excerpt, attribute: str, known: Regions | None) -> bool:
    """Whether regions that were found on the whole map still hold for a part of it."""

    def names(regions: Regions | None, cells: tuple[slice, ...]) -> object:
        return np.array([*regions.names, ""], object)[regions.numbers[cells]] if regions else ""

    found = regions_on(part.board, [attribute]).get(attribute)
    return bool(np.all(names(found, ()) == names(known, part.window.slices)))


def side_rivers(board: Board, block: Block) -> NDArray[np.int64]:
    """For each cell of a block, the mask of the sides along which a river runs."""
    found = np.zeros(block.shape, np.int64)
    for terrain, masks in board._planes():
        if terrain.kind == "side" and "river" in terrain.tags:
            found |= block.take(masks)
    return found


def named_cells(board: Board, among: Flags | bool = True) -> Iterator[tuple[Cell, str, bool]]:
    """Those with the attribute `name`, the best fortified first, and whether each is a capital."""
    rows, cols = np.nonzero(board.has_attribute(markers.NAME) & among)
    ranks = np.zeros(len(rows))
    if has_numbers(board, markers.FORTIFICATION):
        ranks = board.attribute(markers.FORTIFICATION)[rows, cols] * 1.0
    for index in np.argsort(-ranks, kind="stable").tolist():
        cell = Cell(int(rows[index]), int(cols[index]))
        yield cell, str(board.attribute(markers.NAME)[cell]), bool(ranks[index] >= markers.CASTLE)


def _country_colors(countries: Regions) -> dict[str, Color]:
    """Greedy graph coloring, in which neighbors differ in hue, and the colors are used evenly.

    Ties go by a hash of the name, so that most countries keep their color as a fog lifts.
    """
    touching, facing = countries.neighbors(), countries.neighbors(STRAIT)
    chosen, uses, count = dict[int, int](), Counter[int](), len(COUNTRY_COLORS)
    for country in sorted(range(len(touching)), key=lambda each: -len(touching[each])):
        beside, near = (
            Counter(chosen[other] for other in others[country] if other in chosen)
            for others in (touching, facing)
        )
        alike = Counter((each + step) % count for each in beside for step in (-1, 1))
        first = _first_choice(countries.names[country])
        ranks = [(beside[n], near[n], alike[n], uses[n], (n - first) % count) for n in range(count)]
        chosen[country] = ranks.index(min(ranks))
        uses[chosen[country]] += 1
    return {countries.names[country]: COUNTRY_COLORS[n] for country, n in chosen.items()}


def _first_choice(name: str) -> int:
    return zlib.crc32(ascii(name).encode()) % len(COUNTRY_COLORS)


def country_tint(countries: Regions, colors: Mapping[str, Color]) -> Tint:
    """A country that is too new to have a color gets the one that it would choose first."""
    chosen = (colors.get(name, COUNTRY_COLORS[_first_choice(name)]) for name in countries.names)
    codes = ["#" + bytes(color).hex() for color in chosen]
    return Tint(countries.numbers, countries.names, borders=True, colors=codes)
