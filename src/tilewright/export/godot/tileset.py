"""A `TileSet` resource: each tile's data, body and shadow, and the terrains of Godot's brush."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from tilewright.board import Terrain
from tilewright.board.furniture import is_solid_piece
from tilewright.board.terrain import IMPASSABLE
from tilewright.errors import InputError
from tilewright.export.godot.atlases import Atlas, PictureStore, packed_atlases
from tilewright.export.godot.syntax import Code, call, polygon, section
from tilewright.export.tiles.tile_map import Tile, TileMap, solid_parts
from tilewright.grid import Geometry, Grid
from tilewright.routing.movement import MOVEMENTS, link_cost
from tilewright.scene.autotiling import BLOB_COUNT, SET_MASKS, SET_POSITIONS
from tilewright.scene.palette import rgb

# Godot's numbers for its types and settings.
INT, FLOAT, STRING = 2, 3, 4
HEXAGON = 3
MATCH_CORNERS_AND_SIDES, MATCH_SIDES = 0, 2
# In the order of `TileSet.CellNeighbor`, which has each as a side and then as a corner.
NEIGHBORS = {
    "E": "right",
    "SE": "bottom_right",
    "S": "bottom",
    "SW": "bottom_left",
    "W": "left",
    "NW": "top_left",
    "N": "top",
    "NE": "top_right",
}
CUSTOM_DATA = {
    "terrain": STRING,
    "cost": FLOAT,
    "mask": INT,
    "kind": STRING,
    "furniture": STRING,
    "link_cost": FLOAT,
}
# Each physics layer collides on the next bit.
WALL_PHYSICS, FURNITURE_PHYSICS = 0, 1
# The higher bits of an alternative's number flip the tile.
MAX_ALTERNATIVES = 4096

Properties = dict[str, object]


class TileId(NamedTuple):
    """How a cell names its tile."""

    source: int
    column: int
    row: int
    alternative: int


def tile_size(geometry: Geometry) -> tuple[int, int]:
    """Godot's lanes of hexes are always three quarters of a tile apart. Less leaves no gap."""
    if not geometry.grid.is_hex:
        return geometry.width, geometry.height
    _, breadth = geometry._upright(geometry.width, geometry.height)
    return geometry._upright(4 * geometry.pitch // 3, breadth)


def cell_neighbors(grid: Grid) -> list[int]:
    """The `TileSet.CellNeighbor` of each bit of a mask."""
    places = (list(NEIGHBORS).index(name) for name in grid.directions)
    return [2 * place + grid._is_diagonal(side) for side, place in enumerate(places)]


class TileSetWriter:
    """Has the brushes and the tiles in use. Pictures go to `store`, but for the user's `own`.

    Tiles that look the same are alternatives of one another. `ids` are by the tiles' numbers.
    """

    def __init__(self, tile_map: TileMap, store: PictureStore, own: Atlas | None = None) -> None:
        # Brushes come first, so that a tile's first alternative is the one to paint with.
        tiles = {n: tile_map.tiles[n] for each in tile_map.brushes.values() for n in each.numbers}
        self._brush_tiles = set(tiles)
        for layer in tile_map.layers:
            tiles |= tile_map.tiles_on(layer.cells)
        atlases, placed = ([own], own.places) if own else ([], {})
        rest = {n: tile for n, tile in tiles.items() if (tile.sheet, tile.art) not in placed}
        atlases += packed_atlases(tile_map.geometry, rest, store)
        self._map, self._atlases, self._grid = tile_map, atlases, tile_map.geometry.grid
        self._occluders: dict[Code, str] = {}
        # A set for each way of matching, with the names of its terrains.
        self._terrain_sets: dict[int, list[str]] = {}
        for name in tile_map.brushes:
            self._terrain_sets.setdefault(self._mode_of(name), []).append(name)

        places = {
            art: (source, *place)
            for source, atlas in enumerate(atlases)
            for art, place in atlas.places.items()
        }
        counts = Counter[tuple[int, int, int]]()
        self.ids: dict[int, TileId] = {}
        self._data = {TileId(*place, 0): Properties() for place in places.values()}
        for number, tile in tiles.items():
            place = places[tile.sheet, tile.art]
            self.ids[number] = TileId(*place, counts[place])
            self._data[self.ids[number]] = self._tile_data(number, tile)
            counts[place] += 1
        if max(counts.values()) > MAX_ALTERNATIVES:
            raise InputError(
                f"One tile would stand for over {MAX_ALTERNATIVES:,} terrains and masks, which is "
                "Godot's limit. Use fewer terrains, or give them tiles of their own."
            )

    def text(self) -> str:
        sources = [
            {"texture": call("ExtResource", str(source))} | atlas.settings
            for source, atlas in enumerate(self._atlases)
        ]
        for (source, column, row, alternative), data in self._data.items():
            key, shared = f"{column}:{row}/{alternative}", self._atlases[source].tile_settings
            if alternative:
                sources[source][f"{column}:{row}/next_alternative_id"] = alternative + 1
            sources[source][key] = alternative
            sources[source] |= {f"{key}/{name}": each for name, each in (shared | data).items()}
        parts = [section("gd_resource", type="TileSet", format=3)]
        for source, atlas in enumerate(self._atlases):
            parts.append(section("ext_resource", type="Texture2D", path=atlas.path, id=str(source)))
        for points, name in self._occluders.items():
            shape = {"polygon": points}
            parts.append(section("sub_resource", shape, type="OccluderPolygon2D", id=name))
        for source, properties in enumerate(sources):
            name = f"atlas_{source}"
            parts.append(section("sub_resource", properties, type="TileSetAtlasSource", id=name))
        return "".join([*parts, section("resource", self._settings())])

    def _settings(self) -> Properties:
        grid, settings = self._grid, Properties()
        if grid.is_hex:
            settings["tile_shape"] = HEXAGON
            settings["tile_layout"] = int(grid._shift(0, 0))
            settings["tile_offset_axis"] = int(grid._layout_table.staggers_cols)
        settings["tile_size"] = call("Vector2i", *tile_size(self._map.geometry))
        settings["occlusion_layer_0/light_mask"] = 1
        for layer in (WALL_PHYSICS, FURNITURE_PHYSICS):
            settings[f"physics_layer_{layer}/collision_layer"] = 1 << layer
        for index, (mode, names) in enumerate(self._terrain_sets.items()):
            settings[f"terrain_set_{index}/mode"] = mode
            for number, name in enumerate(names):
                shares = (round(part / 255, 4) for part in rgb(self._map.terrains[name].color))
                settings[f"terrain_set_{index}/terrain_{number}/name"] = name
                settings[f"terrain_set_{index}/terrain_{number}/color"] = call("Color", *shares, 1)
        for index, (name, kind) in enumerate(CUSTOM_DATA.items()):
            settings[f"custom_data_layer_{index}/name"] = name
            settings[f"custom_data_layer_{index}/type"] = kind
        for source in range(len(self._atlases)):
            settings[f"sources/{source}"] = call("SubResource", f"atlas_{source}")
        return settings

    def _tile_data(self, number: int, tile: Tile) -> Properties:
        data, custom = Properties(), Properties()
        if tile.furniture:
            cost = IMPASSABLE if is_solid_piece(tile.furniture) else 0.0
            custom = {"cost": cost, "kind": "furniture", "furniture": tile.furniture}
            if cost:
                outline = self._centered(np.array(self._map.geometry.sprite_outline))
                data[f"physics_layer_{FURNITURE_PHYSICS}/polygon_0/points"] = outline
        for name, mask in tile.terrains:
            terrain = self._map.terrains[name]
            kind = "two_way" if terrain.two_way else terrain.kind
            custom = {"terrain": name, "cost": float(terrain.cost), "mask": mask, "kind": kind}
            if along := link_cost(MOVEMENTS["standard"], terrain):
                custom["link_cost"] = float(along)
            data = self._peering(name, mask) | self._body(terrain, mask)
            # A tile that was fitted to its place joins up with the brush, which must not lay it.
            if name in self._map.brushes and number not in self._brush_tiles:
                data["probability"] = 0.0
        layers = list(CUSTOM_DATA)
        return data | {f"custom_data_{layers.index(key)}": each for key, each in custom.items()}

    def _mode_of(self, name: str) -> int:
        is_blob = self._map.brushes[name].size == BLOB_COUNT
        return MATCH_CORNERS_AND_SIDES if is_blob else MATCH_SIDES

    def _peering(self, name: str, mask: int) -> Properties:
        if name not in self._map.brushes:
            return {}
        grid, size, mode = self._grid, self._map.brushes[name].size, self._mode_of(name)
        terrain = self._terrain_sets[mode].index(name)
        data: Properties = {"terrain_set": list(self._terrain_sets).index(mode), "terrain": terrain}
        shown = SET_MASKS.get(size, [0])[SET_POSITIONS[size][mask & (grid.center_mask - 1)]]
        for side, direction in enumerate(grid.directions):
            if shown >> side & 1:
                part = "corner" if grid._is_diagonal(side) else "side"
                data[f"terrains_peering_bit/{NEIGHBORS[direction]}_{part}"] = terrain
        return data

    def _body(self, terrain: Terrain, mask: int) -> Properties:
        data = Properties()
        for index, part in enumerate(solid_parts(self._map.geometry, terrain, mask)):
            points = self._centered(part)
            data[f"physics_layer_{WALL_PHYSICS}/polygon_{index}/points"] = points
            if terrain.blocks_sight:
                name = self._occluders.setdefault(points, f"shadow_{len(self._occluders)}")
                data[f"occlusion_layer_0/polygon_{index}/polygon"] = call("SubResource", name)
        return data

    def _centered(self, points: np.ndarray) -> Code:
        geometry = self._map.geometry
        return polygon((points - (geometry.width / 2, geometry.height / 2)).tolist())
