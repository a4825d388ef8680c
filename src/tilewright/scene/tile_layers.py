"""Chooses the user's tiles for a board: the layers that a picture and a Tiled map both show."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import OPEN, Board, Terrain, markers
from tilewright.board.brushes import area_masks
from tilewright.board.excerpt import Excerpt
from tilewright.errors import InputError
from tilewright.grid import Cell, Flags, Grid
from tilewright.scene.autotiling import (
    HASH_RANGE,
    HEX_COUNT,
    SET_POSITIONS,
    STRAIGHT,
    Masks,
    hash_cells,
    off_map_sides,
)
from tilewright.scene.tileset import TileRows, TileRule, TileRules

Numbers = NDArray[np.int64]
SubjectKind = Literal["terrain", "furniture", "marker", "place"]

NORTH, NORTHEAST, EAST, SOUTHEAST, SOUTH, SOUTHWEST, WEST, NORTHWEST = range(8)


class Subject(NamedTuple):
    """What a tile shows. A marker's `variety` is a monster's or item's kind."""

    kind: SubjectKind
    name: str
    variety: str = ""


GROUND = Subject("terrain", OPEN)


class TilePlacement(NamedTuple):
    """One subject's tiles, on `cells` that are numbered in reading order.

    If the tileset has no `key` for it, a plain sprite stands in, and `tiles` are its masks.
    """

    subject: Subject
    key: str | None
    cells: Numbers
    tiles: Numbers

    def where(self, is_kept: Flags) -> "TilePlacement":
        return self._replace(cells=self.cells[is_kept], tiles=self.tiles[is_kept])


class PlacementLayer(NamedTuple):
    """At most one tile on a cell. `shows` names it for good, as in "terrain:wall" or "marker#2"."""

    shows: str
    contents: list[TilePlacement]

    @property
    def title(self) -> str:
        kind, _, name = self.shows.partition(":")
        return name or kind.replace("marker", "marker tiles").replace("#", " ")


def choose_tiles(board: Board, rules: TileRules) -> list[PlacementLayer]:
    """From the bottom up. Markers and places that have no tile are left to the overlays."""
    return choose_tiles_in(Excerpt(board), rules, ())


def choose_tiles_in(
    part: Excerpt, rules: TileRules, shared: Container[str | None]
) -> list[PlacementLayer]:
    """Cells are numbered within the excerpt. `shared` keys serve several areas of the whole map."""
    board, chooser = part.board, _Chooser(part, rules, shared)
    ground, terrains = chooser.ground(), list(chooser.terrains())
    layers = [PlacementLayer(f"terrain:{OPEN}", [ground])]
    if rules.by_depth:
        areas = [each for each in terrains if board.terrains[each.subject.name].kind == "area"]
        terrains = [each for each in terrains if board.terrains[each.subject.name].kind != "area"]
        layers += _by_depth(board.grid, ground, areas)
    layers += [PlacementLayer(f"terrain:{each.subject.name}", [each]) for each in terrains]
    layers.append(PlacementLayer("furniture", list(chooser.furniture())))
    layers += _stacked("marker", board.grid, list(chooser.markers()))
    layers += _stacked("place", board.grid, list(chooser.places()))
    return [layer for layer in layers if layer.contents]


def icon_tile(rules: TileRules, key: str) -> int:
    """An icon has no variants, as every style draws it alike on all of its places."""
    return rules.by_key[key].choices[0][0]


def _stacked(kind: str, grid: Grid, placements: list[TilePlacement]) -> list[PlacementLayer]:
    """As few layers as hold them all. On a shared cell, later ones lie higher."""
    depths, layers = (
        np.zeros(grid.window.area, np.int32),
        defaultdict[int, list[TilePlacement]](list),
    )
    for placed in placements:
        own = depths[placed.cells]
        depths[placed.cells] += 1
        for depth in np.unique(own).tolist():
            layers[depth].append(placed.where(own == depth))
    return [PlacementLayer(f"{kind}#{n + 1}" if n else kind, layers[n]) for n in sorted(layers)]


def _by_depth(
    grid: Grid, ground: TilePlacement, areas: list[TilePlacement]
) -> list[PlacementLayer]:
    """Every cell's uppermost tile is in one layer, so that nearer rows cover farther ones."""
    is_bare = np.ones(grid.window.area, bool)
    for area in areas:
        is_bare[area.cells] = False
    return _stacked("terrain", grid, [ground.where(is_bare), *reversed(areas)])[::-1]


class _Chooser:
    def __init__(self, part: Excerpt, rules: TileRules, shared: Container[str | None]) -> None:
        self._part, self._board, self._grid = part, part.board, part.board.grid
        self._rules, self._shared = rules, shared

    def ground(self) -> TilePlacement:
        """It lies under everything. A set gives it a border wherever it is covered."""
        key = self._rules.terrain_key(self._board.terrains[OPEN])
        sides = np.zeros(self._grid.shape, np.uint8)
        if key is not None and len(self._choices(key)) > 1:
            is_covered = np.zeros(self._grid.shape, bool)
            for terrain, masks in self._present.items():
                stands_on_it = terrain.kind != "area" or terrain.tags & {"built", "door"}
                if not (stands_on_it or self._is_ground(terrain)):
                    is_covered |= masks != 0
            sides = area_masks(self._grid, ~is_covered, self._rules.edges_continue)
            sides[is_covered] = self._grid.center_mask - 1
        return self._place(GROUND, key, np.arange(self._grid.window.area), sides)

    @cached_property
    def _present(self) -> dict[Terrain, Masks]:
        return {self._board.terrains[name]: masks for name, masks in self._board.layers().items()}

    def _is_ground(self, terrain: Terrain) -> bool:
        """Whether it has only the tiles of the ground, which are there already."""
        key = self._rules.terrain_key(terrain)
        return key is not None and key == self._rules.terrain_key(self._board.terrains[OPEN])

    def terrains(self) -> Iterator[TilePlacement]:
        keys = {terrain: self._rules.terrain_key(terrain) for terrain in self._present}
        # Sides last, so that a neighbor's tile cannot hide them.
        for terrain in sorted(keys, key=lambda terrain: terrain.kind == "side"):
            key, masks = keys[terrain], self._present[terrain]
            if self._is_ground(terrain) or self._is_left_out(key):
                continue
            is_set = key is not None and len(self._choices(key)) > 1
            if terrain.kind == "area" and (is_set or key is None):
                alike = [each for each in keys if key and keys[each] == key and each.kind == "area"]
                is_shared = len(alike) > 1 or key in self._shared
                masks = self._joined(masks, [self._present[each] for each in alike if is_shared])
            elif terrain.kind == "line" and is_set and not self._grid.is_hex:
                masks = _without_diagonals(self._grid, masks)
            yield self._place(Subject("terrain", terrain.name), key, np.flatnonzero(masks), masks)

    def _joined(self, masks: Masks, alike: list[Masks]) -> Masks:
        """An area goes on into those that share its tiles, and past the map's edge."""
        sides = masks.copy()
        if alike:
            sides |= area_masks(self._grid, np.any(alike, axis=0), edges_continue=False)
        if self._rules.edges_continue:
            sides |= self._off_map
        joined: Masks = sides * (masks != 0)
        return joined

    @cached_property
    def _off_map(self) -> Masks:
        return off_map_sides(self._grid)

    def furniture(self) -> Iterator[TilePlacement]:
        cells = np.flatnonzero(self._board.has_attribute(markers.FURNITURE))
        for name, own in self._by_attribute(markers.FURNITURE, cells):
            subject, key = Subject("furniture", name), self._rules.furniture_key(name)
            if not name or self._is_left_out(key):
                continue
            if key is not None and self._rules.by_key[key].parts and not self._grid.is_hex:
                yield TilePlacement(
                    subject, key, own, _piece_parts(self._grid, self._rules.by_key[key], own)
                )
            else:
                yield self._place(subject, key, own)

    def markers(self) -> Iterator[TilePlacement]:
        ends = (*markers.START_MARKERS, *markers.GOAL_MARKERS)
        for name in sorted(self._part.markers, key=lambda name: (name in ends, name)):
            cells = self._numbers(self._part.markers[name])
            for variety, own in self._by_attribute(name, np.sort(cells)):
                key = self._rules.marker_key(name, variety)
                if key is not None and not self._is_left_out(key):
                    yield self._place(Subject("marker", name, variety), key, own)

    def places(self) -> Iterator[TilePlacement]:
        by_icon = defaultdict[str, list[Cell]](list)
        for place in self._part.source.places:
            if isinstance(place.icon, str) and self._part.holds(place.cell):
                by_icon[place.icon].append(place.cell)
        for icon, cells in sorted(by_icon.items()):
            key = self._rules.key_for(icon)
            if key is not None and not self._is_left_out(key):
                own, tile = np.unique(self._numbers(cells)), icon_tile(self._rules, key)
                yield TilePlacement(Subject("place", icon), key, own, np.full_like(own, tile))

    def _numbers(self, cells: Sequence[Cell]) -> Numbers:
        rows, cols = (np.array(cells, np.int64).reshape(-1, 2) - self._part.window[:2]).T
        numbers: Numbers = rows * self._grid.cols + cols
        return numbers

    def _by_attribute(self, name: str, cells: Numbers) -> list[tuple[str, Numbers]]:
        """These cells in groups, by their text in an attribute. Any other value counts as none."""
        if name not in self._board.attribute_names:
            return [("", cells)] if len(cells) else []
        groups = defaultdict[str, list[int]](list)
        values = self._board.attribute(name).ravel()[cells].tolist()
        for cell, value in zip(cells.tolist(), values, strict=True):
            groups[value if isinstance(value, str) else ""].append(cell)
        return [(value, np.array(own)) for value, own in groups.items()]

    def _is_left_out(self, key: str | None) -> bool:
        return key is not None and not self._rules.by_key[key].choices

    def _choices(self, key: str) -> TileRows:
        rule = self._rules.by_key[key]
        if (choices := rule.choices_on(self._grid)) is not None:
            return choices
        if self._grid.is_hex:
            shapes = "squares, and this map has hexes"
            fix = f'Six sides need a set of {HEX_COUNT}, as in {{ masks = "0-63" }}'
        else:
            shapes, fix = "hexes, and this map has squares", "Give a set of 16 or 47"
        raise InputError(
            f"tiles.{key}: A set of {len(rule.choices)} tiles chosen by mask is for {shapes}. "
            f"{fix}, or if they are variants, write {{ variants = [...] }}."
        )

    def _place(
        self, subject: Subject, key: str | None, cells: Numbers, masks: Masks | None = None
    ) -> TilePlacement:
        """`masks` cover the map. Without them, the subject joins up with itself as an area does."""
        grid = self._grid
        if key is None:
            own = np.zeros_like(cells) if masks is None else masks.ravel()[cells]
            return TilePlacement(
                subject, None, cells, own.astype(np.int64) & (grid.center_mask - 1)
            )
        choices = self._choices(key)
        if not choices:
            return TilePlacement(subject, key, cells[:0], cells[:0])
        counts = np.array([len(variants) for variants in choices])
        positions = np.zeros_like(cells)
        if len(choices) > 1:
            if masks is None:
                masks = area_masks(grid, _flags(grid, cells), edges_continue=False)
            positions = SET_POSITIONS[len(choices)][masks.ravel()[cells] & (grid.center_mask - 1)]
        picks = (counts.cumsum() - counts)[positions]
        if counts.max() > 1:
            rows, cols = np.divmod(cells, grid.cols)
            top, left, *_ = self._part.window
            picks += hash_cells(rows + top, cols + left, ascii(key), HASH_RANGE) % counts[positions]
        return TilePlacement(subject, key, cells, np.concatenate(choices).astype(np.int64)[picks])


def _flags(grid: Grid, cells: Numbers) -> Flags:
    flags = np.zeros(grid.shape, bool)
    flags.flat[cells] = True
    return flags


def _without_diagonals(grid: Grid, links: Masks) -> Masks:
    """No set has a tile for a diagonal link, so it bends through the cell beside its upper end."""
    bent: Masks = links & (STRAIGHT | grid.center_mask)
    for down, across, back, up in (
        (SOUTHEAST, EAST, WEST, NORTHWEST),
        (SOUTHWEST, WEST, EAST, NORTHEAST),
    ):
        leaves = links >> down & 1
        bent |= leaves << across | (links >> up & 1) << NORTH
        bent |= grid._neighbor_plane(leaves, back, outside=0) * (1 << back | 1 << SOUTH)
    return bent


def _piece_parts(grid: Grid, rule: TileRule, cells: Numbers) -> Numbers:
    """Pieces that lie side by side repeat. One of another size keeps its ends, and is stretched."""
    rows, cols = np.divmod(cells, grid.cols)
    (down, height), (along, width) = _runs(cols, rows), _runs(rows, cols)
    upright = np.array(rule.parts)
    turned = np.array(rule.turned or rule.parts)

    def fits(parts: Numbers) -> Flags:
        is_fitting: Flags = (height % len(parts) == 0) & (width % parts.shape[1] == 0)
        return is_fitting

    def laid(parts: Numbers) -> Numbers:
        tiles: Numbers = parts[_part(down, height, len(parts)), _part(along, width, parts.shape[1])]
        return tiles

    lies_across = (height - width) * (len(upright) - upright.shape[1]) < 0
    return np.where(~fits(upright) & (fits(turned) | lies_across), laid(turned), laid(upright))


def _runs(lanes: Numbers, places: Numbers) -> tuple[Numbers, Numbers]:
    """For each cell, how far it lies into its unbroken run along a lane, and that run's length."""
    order = np.lexsort((places, lanes))
    begins = np.r_[True, (np.diff(lanes[order]) != 0) | (np.diff(places[order]) != 1)]
    runs, back = begins.cumsum() - 1, order.argsort()
    into = np.arange(len(order)) - np.flatnonzero(begins)[runs]
    return into[back], np.bincount(runs)[runs][back]


def _part(into: Numbers, length: Numbers, count: int) -> Numbers:
    """Which of `count` parts lies this far into a run."""
    middle = np.minimum(1 + (into - 1) % max(count - 2, 1), count - 1)
    stretched = np.where(into == 0, 0, np.where(into == length - 1, count - 1, middle))
    # Three parts are two ends and a middle, so a table of six is one table and not two.
    return np.where(count == 2, into % 2, np.where(length == 1, count // 2, stretched))
