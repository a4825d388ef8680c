"""Applies a project's auto-layer rules as LDtk does, as games draw only the tiles in the file."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct, field
from numpy.typing import NDArray

from tilewright import schema
from tilewright.board.queries import is_beside
from tilewright.errors import InputError, located, quote
from tilewright.grid import Flags, Grid
from tilewright.io.ldtk.level import Values
from tilewright.io.ldtk.project import FIX, Int32, Length, Project, Share, Value
from tilewright.io.parsing import Json

# In a pattern, this stands for any value, and a multiple of GROUP for any in a group of values.
ANYTHING, GROUP = 1_000_001, 1000
FLIP_X, FLIP_Y = 1, 2
# The factors of LDtk's hash of a cell.
HASH_X, HASH_Y, HASH_MIX = 374_761_393, 668_265_263, 1_274_126_177


class Rule(Struct, rename="camel"):
    uid: Int32
    active: bool
    size: Literal[1, 3, 5, 7, 9]
    pattern: list[Int32]
    tile_rects_ids: list[Annotated[list[Value], Meta(min_length=1)]]
    chance: float
    break_on_match: bool
    flip_x: bool
    flip_y: bool
    x_modulo: Length
    y_modulo: Length
    checker: Literal["None", "Horizontal", "Vertical"]
    tile_mode: Literal["Single", "Stamp"]
    pivot_x: Share
    pivot_y: Share
    perlin_active: bool
    out_of_bounds_value: Value | None = None
    alpha: int | float = 1
    x_offset: Int32 = 0
    y_offset: Int32 = 0
    tile_x_offset: Int32 = 0
    tile_y_offset: Int32 = 0
    tile_random_x_min: Int32 = 0
    tile_random_x_max: Int32 = 0
    tile_random_y_min: Int32 = 0
    tile_random_y_max: Int32 = 0

    @property
    def offsets(self) -> tuple[tuple[int, int, int], ...]:
        """For x and for y: the fixed offset, and the least and the most of the random one."""
        return (
            (self.tile_x_offset, self.tile_random_x_min, self.tile_random_x_max),
            (self.tile_y_offset, self.tile_random_y_min, self.tile_random_y_max),
        )


class _Group(Struct, rename="camel"):
    uid: int
    active: bool
    rules: list[Rule]
    is_optional: bool = False
    required_biome_values: list[str] = []
    biome_requirement_mode: int = 0


class _Definition(Struct, rename="camel"):
    auto_rule_groups: list[_Group] = []
    tile_pivot_x: Share = 0
    tile_pivot_y: Share = 0
    biome_field_uid: int | None = None
    killed_by: int | None = field(default=None, name="autoTilesKilledByOtherLayerUid")


class _Tile(Struct):
    d: Annotated[list[Value], Meta(min_length=1)]


class _Layer(Struct, rename="camel"):
    seed: Int32
    auto_layer_tiles: list[_Tile]
    grid_tiles: list[_Tile]
    optional_rules: list[int] = []


def refresh_tiles(project: Project, level: Json, changed: dict[int, Flags]) -> None:
    """`changed` has the cells of each IntGrid, by its uid, that are new or have another value."""
    layers = {layer["layerDefUid"]: layer for layer in level["layerInstances"]}
    tilesets = project.json["defs"]["tilesets"]
    for uid, layer in layers.items():
        definition = project.definition_of(layer)
        source = uid if layer["__type"] == "IntGrid" else definition.get("autoSourceLayerDefUid")
        tileset = next((t for t in tilesets if t["uid"] == layer.get("__tilesetDefUid")), None)
        if tileset and isinstance(source, int) and source in changed and changed[source].any():
            with located(f"In the layer {quote(layer['__identifier'])}"):
                _AutoLayer(project, level, layer, layers[source], tileset).refresh(changed[source])


def _hash(seed: int, rows: NDArray[np.intp], cols: NDArray[np.intp], count: int) -> Values:
    """LDtk runs as JavaScript, where the product is a float that has lost its lowest bits."""
    mixed = (seed + cols * HASH_X + rows * HASH_Y).astype(np.int32)
    mixed = ((mixed ^ mixed >> 13) * float(HASH_MIX)).astype(np.int64).astype(np.int32)
    return ((mixed ^ mixed >> 16) % max(count, 1)).astype(np.int64)


class _AutoLayer:
    def __init__(
        self, project: Project, level: Json, layer: Json, source: Json, tileset: Json
    ) -> None:
        self._json, self._tileset = layer, tileset
        self._layer = schema.convert(layer, _Layer, fix=FIX)
        self._definition = schema.convert(project.definition_of(layer), _Definition, fix=FIX)
        self._values = np.reshape(source["intGridCsv"], (source["__cHei"], -1))
        self._groups = defaultdict[int, list[int]](list)
        for each in project.definition_of(source)["intGridValues"]:
            self._groups[(each.get("groupUid", 0) + 1) * GROUP].append(each["value"])
        self._rules = [
            rule for group in self._active_groups(level) for rule in group.rules if rule.active
        ]
        self._is_killed = np.zeros(self._values.shape, bool)
        for other in level["layerInstances"]:
            if other["layerDefUid"] == self._definition.killed_by:
                cells = [tile.d[0] for tile in schema.convert(other, _Layer, fix=FIX).grid_tiles]
                self._is_killed = np.isin(np.arange(self._values.size), cells).reshape(
                    self._values.shape
                )

    def _active_groups(self, level: Json) -> Iterator[_Group]:
        uid = self._definition.biome_field_uid
        stated: object = next(
            (f["__value"] for f in level["fieldInstances"] if f.get("defUid") == uid), []
        )
        biomes = stated if isinstance(stated, list) else [stated]
        for group in self._definition.auto_rule_groups:
            if group.active and group.required_biome_values and uid is not None:
                found = [each in biomes for each in group.required_biome_values]
                is_active = all(found) if group.biome_requirement_mode else any(found)
            else:
                is_active = group.active and not group.is_optional
            if is_active or group.uid in self._layer.optional_rules:
                yield group

    def refresh(self, is_changed: Flags) -> None:
        """Only near the changed cells. Earlier rules go first, and their tiles lie on top."""
        if not self._rules:
            return
        grid, is_dirty = Grid(*is_changed.shape), is_changed
        for _ in range(max(rule.size for rule in self._rules) // 2):
            is_dirty = is_dirty | is_beside(grid, is_dirty, corners=True)
        old = [
            (tile, each.d[0], each.d[-1])
            for tile, each in zip(
                self._json["autoLayerTiles"], self._layer.auto_layer_tiles, strict=True
            )
        ]
        dirty = set(np.flatnonzero(is_dirty).tolist())
        tiles = [tile for tile, _, cell in old if cell not in dirty]
        cells = np.flatnonzero(is_dirty & ~self._is_killed)
        for rule in self._rules:
            candidates = cells[self._may_apply(rule, cells)]
            if rule.perlin_active:  # we lack its noise, so its tiles stay or go, and none is new
                candidates = np.intersect1d(
                    candidates, [at for _, uid, at in old if uid == rule.uid]
                )
            covered = []
            for flips in range(4):
                if (
                    flips & ~(rule.flip_x * FLIP_X | rule.flip_y * FLIP_Y)
                    or not rule.tile_rects_ids
                ):
                    continue
                matched = candidates[self._matches(rule, candidates.astype(np.intp), flips)]
                new = list(self._tiles(rule, matched.astype(np.intp), flips))
                tiles += new
                if rule.break_on_match:
                    candidates = np.setdiff1d(candidates, matched, assume_unique=True)
                covered += [tile["d"][1] for tile in new if self._covers(rule, tile["t"])]
            cells = np.setdiff1d(cells, covered)
        ranks = {rule.uid: rank for rank, rule in enumerate(self._rules)}
        tiles.sort(key=lambda tile: (-ranks.get(tile["d"][0], 0), tile["d"][-1]))
        self._json["autoLayerTiles"] = tiles

    def _covers(self, rule: Rule, tile: int) -> bool:
        """Whether no later rule is applied under this tile."""
        if rule.break_on_match:
            return True
        cached = self._tileset.get("cachedPixelData")
        opaque = str(cached.get("opaqueTiles")) if isinstance(cached, dict) else ""
        return opaque[tile : tile + 1] == "1" and rule.alpha >= 1 and not np.any(rule.offsets)

    def _may_apply(self, rule: Rule, cells: NDArray[np.intp]) -> Flags:
        """By its modulos and its chance."""
        rows, cols = np.divmod(cells, self._values.shape[1])
        down = cols // rule.x_modulo % 2 if rule.checker == "Vertical" else -rule.y_offset
        right = rows // rule.y_modulo % 2 if rule.checker == "Horizontal" else -rule.x_offset
        is_lucky = _hash(self._layer.seed + rule.uid, rows, cols, 100) < 100 * rule.chance
        return np.asarray(
            ((rows + down) % rule.y_modulo == 0) & ((cols + right) % rule.x_modulo == 0) & is_lucky
        )

    def _matches(self, rule: Rule, cells: NDArray[np.intp], flips: int) -> Flags:
        if len(rule.pattern) != rule.size**2:
            raise InputError(f"The pattern of the rule {rule.uid} does not have its size. {FIX}")
        outside = -1 if rule.out_of_bounds_value is None else rule.out_of_bounds_value
        values = np.pad(self._values, rule.size // 2, constant_values=outside)
        pattern = np.reshape(rule.pattern, (rule.size, -1))
        pattern = pattern[:: -1 if flips & FLIP_Y else 1, :: -1 if flips & FLIP_X else 1]
        (rows, cols), matches = np.divmod(cells, self._values.shape[1]), np.ones(len(cells), bool)
        for down, right in np.argwhere(pattern).tolist():
            wanted, found = int(pattern[down, right]), values[rows + down, cols + right]
            if abs(wanted) == ANYTHING:
                has_it = found > 0
            else:
                has_it = np.isin(
                    found, self._groups[abs(wanted)] if abs(wanted) >= GROUP else abs(wanted)
                )
            matches &= (has_it == (wanted > 0)) & (found >= 0)
        return matches

    def _tiles(self, rule: Rule, cells: NDArray[np.intp], flips: int) -> Iterator[Json]:
        rows, cols = np.divmod(cells, self._values.shape[1])
        seed, size = rule.uid + self._layer.seed, self._json["__gridSize"]
        signs = (-1 if flips & FLIP_X else 1, -1 if flips & FLIP_Y else 1)
        xs, ys = (
            places * size
            + sign * (fixed + least + _hash(seed + salt, rows, cols, most - least + 1))
            for places, sign, salt, (fixed, least, most) in zip(
                (cols, rows), signs, (flips, 1), rule.offsets, strict=True
            )
        )
        choices = [self._parts(rule, ids, signs) for ids in rule.tile_rects_ids]
        picks = _hash(seed + flips, rows, cols, len(choices))
        for cell, x, y, pick in zip(
            *(each.tolist() for each in (cells, xs, ys, picks)), strict=True
        ):
            for tile, right, down in choices[pick]:
                place = {"px": [x + right, y + down], "src": source_of(self._tileset, tile)}
                yield place | {"f": flips, "t": tile, "d": [rule.uid, cell], "a": rule.alpha}

    def _parts(self, rule: Rule, ids: list[int], signs: tuple[int, int]) -> list[list[int]]:
        """Each tile of a stamp, with its offset in pixels."""
        if rule.tile_mode == "Single":
            return [[tile, 0, 0] for tile in ids]
        places = np.stack(np.divmod(ids, _columns_of(self._tileset))[::-1], axis=1)
        steps = places - places.min(axis=0) - np.ptp(places, axis=0) * (rule.pivot_x, rule.pivot_y)
        steps += (self._definition.tile_pivot_x, self._definition.tile_pivot_y)
        offsets = (steps * self._json["__gridSize"]).astype(int) * signs
        return [[tile, *offset] for tile, offset in zip(ids, offsets.tolist(), strict=True)]


def _columns_of(tileset: Json) -> int:
    step = max(1, tileset["tileGridSize"] + tileset["spacing"])
    return max(1, -(-(int(tileset["pxWid"]) - 2 * int(tileset["padding"])) // int(step)))


def source_of(tileset: Json, tile: int) -> list[int]:
    """The top left of a tile in its picture."""
    step = tileset["tileGridSize"] + tileset["spacing"]
    return [tileset["padding"] + place * step for place in divmod(tile, _columns_of(tileset))[::-1]]
