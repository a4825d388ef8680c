"""Reads what was changed in Tiled on a map that we drew with the user's own tileset.

One of their tiles may show several things, as a door's does a secret door. So the tiles are chosen
again for the embedded board, and only where the map has others is it asked what those mean.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilewright.board import OPEN, Board, Edit, markers
from tilewright.board.brushes import area_masks
from tilewright.board.furniture import PIECES
from tilewright.io.markup import replace_unwritable
from tilewright.io.tiled import gids
from tilewright.io.tiled.document import TiledMap, TileLayer, Tileset
from tilewright.io.tiled.gids import Gids
from tilewright.io.tiled.model import SHOWS_PROPERTY
from tilewright.io.tiled.tileset_rules import stored_rules
from tilewright.scene.autotiling import SET_MASKS, SET_POSITIONS
from tilewright.scene.tile_layers import (
    GROUND,
    Numbers,
    PlacementLayer,
    Subject,
    TilePlacement,
    choose_tiles,
)
from tilewright.scene.tileset import TileRows

# What a layer that was added in Tiled is taken to show.
ADDED = PlacementLayer("", [])


class Change(NamedTuple):
    """On some cells, the `old` subject has gone, or a `new` one has come, or both.

    With neither, the tile is only decoration or another variant. `mask` is 0 unless the new tile
    tells it. `tile` is its index in the user's tileset, or -1.
    """

    cells: Numbers
    old: TilePlacement | None = None
    new: Subject | None = None
    mask: int = 0
    tile: int = -1

    @property
    def alters_board(self) -> bool:
        return self.old is not None or self.new is not None


def drawn_layers(document: TiledMap) -> dict[str, TileLayer]:
    """Ours, by what each shows. A copy that was made in Tiled is the user's."""
    layers: dict[str, TileLayer] = {}
    for layer in sorted(document.tile_layers, key=lambda layer: layer.data.id):
        if shows := layer.data.property_values().get(SHOWS_PROPERTY):
            layers.setdefault(str(shows), layer)
    return layers


class TileComparison:
    """Compares a map's layers with those that the user's `tileset` gives for a board."""

    def __init__(self, document: TiledMap, tileset: Tileset, board: Board) -> None:
        self._document, self._tileset, self._board = document, tileset, board
        self.rules = stored_rules(tileset)
        self.first_gid = document.first_gids[document.tilesets.index(tileset)]
        self.layers = {layer.shows: layer for layer in choose_tiles(board, self.rules)}

    def layer(self, shows: str) -> PlacementLayer:
        return self.layers.get(shows) or PlacementLayer(shows, [])

    def all_changes(self) -> Iterator[Change]:
        ours, erased = drawn_layers(self._document), np.zeros(self._board.shape, np.uint32)
        for shows in self.layers | ours:
            yield from self.changes(
                self.layer(shows), ours[shows].gids if shows in ours else erased
            )
        for added in self._document.tile_layers:
            if added not in ours.values():
                yield from self.changes(ADDED, added.gids)

    def changes(self, layer: PlacementLayer, cells: Gids) -> Iterator[Change]:
        found, is_unexpected = cells.ravel().astype(np.int64), cells.ravel() != 0
        for placed in layer.contents:
            is_unexpected[placed.cells] = False
            if placed.key is not None:
                placed = placed.where(found[placed.cells] != placed.tiles + self.first_gid)
            for pair, own in _groups(placed.tiles << 32 | found[placed.cells], placed.cells):
                if change := self._replaced(layer, placed, *divmod(pair, 2**32), own):
                    yield change
        others = np.flatnonzero(is_unexpected)
        for gid, own in _groups(found[others], others):
            subject, tile = self._meaning(layer, gid), self._index(gid)
            subject = None if subject == GROUND else subject or self._usual_subject(layer, gid)
            yield Change(own, None, subject, self._mask(subject, gid), tile)

    def _replaced(
        self, layer: PlacementLayer, placed: TilePlacement, expected: int, gid: int, cells: Numbers
    ) -> Change | None:
        """Where another tile lies than was `expected`. None for the stand-in that we put there."""
        subject, tile = placed.subject, self._index(gid)
        old = None if subject == GROUND or subject.kind == "place" else placed
        if not gid & gids.ID_BITS:
            return Change(cells, old)
        is_own = placed.key is not None and tile in self.rules.by_key[placed.key].tiles
        meant = subject if is_own else self._meaning(layer, gid)
        # An unnamed tile in a wall is taken for a wall with a torch on it, or the like.
        if meant not in (None, subject, subject._replace(name=replace_unwritable(subject.name))):
            new = None if meant == GROUND else meant
            return Change(cells, old, new, self._mask(new, gid), tile)
        mask = self._mask(subject, gid) if meant else 0
        sides = mask & (self._board.grid.center_mask - 1)
        if placed.key is None:
            if mask and sides != expected:
                return Change(cells, None, subject, mask)
            return None if meant and tile < 0 else Change(cells)
        choices = self._choices(placed.key)
        is_variant = tile == gid - self.first_gid and any({tile, expected} <= {*c} for c in choices)
        if mask and not is_variant and expected not in choices[SET_POSITIONS[len(choices)][sides]]:
            return Change(cells, None, subject, mask)
        return Change(cells)

    def _index(self, gid: int) -> int:
        if not gid & gids.ID_BITS:
            return -1
        tileset, tile = self._document.find_tile(gid)
        return tile if tileset is self._tileset else -1

    def _choices(self, key: str) -> TileRows:
        return self.rules.by_key[key].choices_on(self._board.grid) or ()

    def _usual_subject(self, layer: PlacementLayer, gid: int) -> Subject | None:
        """A tile with no name is of the terrain whose layer it lies on."""
        kind, _, name = layer.shows.partition(":")
        is_terrain = kind == "terrain" and name != OPEN and name in self._board.terrains
        return Subject("terrain", name) if is_terrain and gid & gids.ID_BITS else None

    @cached_property
    def _terrain_keys(self) -> dict[str, str | None]:
        """The ground first, and then the terrains that have tiles under their own names."""
        terrains, rules = self._board.terrains, self.rules
        names = sorted(terrains, key=lambda name: (name != OPEN, rules.key_for(name) is None))
        return {name: rules.terrain_key(terrains[name]) for name in names}

    def _meaning(self, layer: PlacementLayer, gid: int) -> Subject | None:
        if not gid & gids.ID_BITS:
            return None
        tileset, tile = self._document.find_tile(gid)
        if tileset.is_ours:
            values = tileset.tile(tile).property_values()
            if str(values.get("terrain")) in self._board.terrains:
                return Subject("terrain", str(values["terrain"]))
            piece = values.get(markers.FURNITURE)
            return Subject("furniture", str(piece)) if piece else None
        if tileset is not self._tileset:
            return None
        keys = [key for key, rule in self.rules.by_key.items() if tile in rule.tiles]
        if layer.shows.startswith("marker") and (marker := self._marker_among(layer, keys)):
            return marker
        usual = self._usual_subject(layer, gid)
        if usual and self._terrain_keys[usual.name] in keys:
            return usual
        for name, key in self._terrain_keys.items():
            if key in keys:
                return Subject("terrain", name)
        pieces = (name for name in PIECES if self.rules.key_for(name) in keys)
        piece = next(pieces, keys[0] if keys and layer.shows == "furniture" else None)
        return Subject("furniture", piece) if piece else None

    def _marker_among(self, layer: PlacementLayer, keys: list[str]) -> Subject | None:
        for placed in layer.contents:
            name, variety = placed.subject.name, placed.subject.variety
            if variety and self.rules.key_for(f"{name}:{variety}", variety) in keys:
                return placed.subject
        taken = {*self._terrain_keys.values(), *map(self.rules.key_for, PIECES)}
        for key in keys:
            name, _, variety = key.partition(":")
            if key not in taken:
                return Subject("marker", *((name, variety) if name in markers.FINDS else (key, "")))
        return None

    def _mask(self, subject: Subject | None, gid: int) -> int:
        """The links or sides that a tile shows, if it tells them. An area needs none."""
        if (
            not subject
            or subject.kind != "terrain"
            or self._board.terrains[subject.name].kind == "area"
        ):
            return 0
        grid, key = self._board.grid, self._terrain_keys[subject.name]
        tileset, tile = self._document.find_tile(gid)
        if tileset.is_ours:
            masks = [mask or 0 for _, mask in tileset.tile(tile).terrain_masks()]
        elif key is not None and len(choices := self._choices(key)) > 1:
            pairs = zip(SET_MASKS[len(choices)], choices, strict=True)
            masks = [mask for mask, variants in pairs if tile in variants]
        else:
            masks = []
        sides = [gids.transform_mask(mask & (grid.center_mask - 1), gid, grid) for mask in masks]
        return (sides[-1] or grid.center_mask) if sides else 0


def _groups(keys: Numbers, cells: Numbers) -> Iterator[tuple[int, Numbers]]:
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return zip(distinct.tolist(), np.split(cells[order], starts[1:]), strict=False)


def is_decorated(document: TiledMap, tileset: Tileset, board: Board) -> bool:
    """Whether its tiles were changed in a way that the embedded `board` cannot follow."""
    changes = TileComparison(document, tileset, board).all_changes()
    return not all(change.alters_board for change in changes)


def follow_tiles(board: Board, document: TiledMap, tileset: Tileset) -> list[Change]:
    """The changes from the embedded `board`. A marker's tile that was moved stays that marker."""
    comparison = TileComparison(document, tileset, board)
    changes = [change for change in comparison.all_changes() if change.alters_board]
    gone = [each.old for each in changes if each.old and each.old.subject.kind == "marker"]

    def as_moved(change: Change) -> Change:
        by_key = comparison.rules.by_key
        moved = (old.subject for old in gone if old.key and change.tile in by_key[old.key].tiles)
        is_marker = change.new is not None and change.new.kind == "marker"
        return change._replace(new=next(moved, change.new)) if is_marker else change

    return list(map(as_moved, changes))


def apply_changes(board: Board, changes: list[Change]) -> int:
    """Returns the number of cells that they touch."""

    def cells_of(change: Change) -> Numbers:
        return np.stack(np.divmod(change.cells, board.grid.cols), axis=1)

    with board.edit() as edit:
        for change in changes:
            if change.old is not None:
                _remove(edit, change.old.subject, cells_of(change))
        # Those that tell their masks come last, so that no neighbor adds a link to them.
        for change in sorted(changes, key=lambda change: change.mask != 0):
            if change.new is not None:
                _add(edit, board, change.new, cells_of(change), change.mask)
    return len(np.unique(np.concatenate([each.cells for each in changes]))) if changes else 0


def _remove(edit: Edit, subject: Subject, cells: Numbers) -> None:
    if subject.kind == "terrain":
        edit.erase(subject.name, cells)
    elif subject.kind == "furniture":
        edit.clear_attribute(markers.FURNITURE, cells)
    else:
        edit.unmark(subject.name, cells)
        if subject.variety:
            edit.clear_attribute(subject.name, cells)


def _add(edit: Edit, board: Board, subject: Subject, cells: Numbers, mask: int) -> None:
    name, grid = subject.name, board.grid
    if subject.kind == "furniture":
        edit.set_attribute(markers.FURNITURE, cells, name)
    elif subject.kind == "marker":
        edit.mark(name, cells)
        if subject.variety:
            edit.set_attribute(name, cells, subject.variety)
    elif mask:
        edit.set_mask(name, cells, mask)
    elif board.terrains[name].kind == "area":
        edit.paint(name, cells)
    else:
        masks, is_new = board.masks(name), np.zeros(grid.shape, bool)
        is_new[tuple(cells.T)] = True
        is_new &= masks == 0
        straight, is_present = (
            sum(1 << side for side in grid._straight_sides),
            is_new | (masks != 0),
        )
        sides = np.where(is_new, straight, 0)
        if board.terrains[name].kind == "line":  # it links to all of its kind that lie beside it
            sides &= area_masks(grid, is_present, edges_continue=False)
            for side in grid._straight_sides:
                sides |= (is_present & grid._neighbor_plane(is_new, side, outside=False)) << side
        sides |= masks & (grid.center_mask - 1)
        edit.set_masks(name, np.where(is_present & (sides == 0), grid.center_mask, sides))
