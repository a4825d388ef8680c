"""The tiles of the projects that we write: one picture, three layers of tiles, and rules for walls.

A tile of LDtk is the size of a cell, so a larger sprite is cut up, and stacked on its neighbors.
"""

import io
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tilewright.board.terrain import WALL
from tilewright.drawing.canvas import Box, Sprite, crop
from tilewright.export.ldtk import templates
from tilewright.export.ldtk.auto_layers import source_of
from tilewright.export.ldtk.definitions import Definitions
from tilewright.export.options import LDTK_FOLDER, ExportOptions
from tilewright.export.png import encode_rgba
from tilewright.export.tiles.packing import LONGEST_PICTURE
from tilewright.export.tiles.tile_map import TileLayer, TileMap
from tilewright.files.images import open_image, to_rgba
from tilewright.grid.layouts import COMPASS_STEPS
from tilewright.io.dependencies import resolve
from tilewright.io.ldtk.project import OUR_TAG, Project, layers_of
from tilewright.io.parsing import Json
from tilewright.scene.autotiling import BLOB_COUNT, STRAIGHT, visible_corners
from tilewright.scene.tileset import UserTileset

FLOOR_LAYER, FEATURES_LAYER, WALLS_LAYER, FIXTURES_LAYER = "Floor", "Features", "Walls", "Fixtures"
# Our tileset has this tag too if its tiles are the user's.
USER_TAG = "user_tiles"
MOST_COLUMNS = 32
# While another layer is selected in LDtk, the IntGrid's colors show through.
INACTIVE_OPACITY = 0.75

# The pixels of a tile, by which it is found in the picture.
Pixels = bytes
# For each layer of tiles, the stack on each cell by its number.
Stacks = dict[str, dict[int, list[Pixels]]]


class Piece(NamedTuple):
    down: int
    right: int
    pixels: Pixels


class Art:
    """`definition` is our tileset's. Tiles are only ever added, so that those in use stay valid."""

    def __init__(
        self, project: Project, definition: Json, picture: np.ndarray | None = None
    ) -> None:
        self._project, self._definition, self.size = project, definition, definition["tileGridSize"]
        self._columns, self._tiles = definition["pxWid"] // self.size, list[Pixels]()
        if picture is not None:
            by_tile = picture.reshape(-1, self.size, self._columns, self.size, 4).swapaxes(1, 2)
            self._tiles = [tile.tobytes() for row in by_tile for tile in row]
        self._ids = {pixels: tile for tile, pixels in enumerate(self._tiles)}
        self._saved_count = len(self._tiles)

    @classmethod
    def add_to(
        cls,
        definitions: Definitions,
        tile_map: TileMap,
        terrain_uid: int,
        tileset: UserTileset | None,
    ) -> "Art":
        """With its layers, over the IntGrid that the walls follow."""
        size, uid = tile_map.geometry.width, definitions.new_uid()
        columns = max(1, min(MOST_COLUMNS, LONGEST_PICTURE // size))
        definition = {"identifier": "Tiles", "uid": uid, "tileGridSize": size, "__cWid": columns}
        definition |= {"pxWid": columns * size, "tags": [OUR_TAG, *([USER_TAG] if tileset else [])]}
        definitions.json["tilesets"].append(
            definition := definition | templates.tileset_definition()
        )
        art = cls(definitions.project, definition)
        shared = {"tilesetDefUid": uid, "inactiveOpacity": INACTIVE_OPACITY}
        for name in (FLOOR_LAYER, FEATURES_LAYER, WALLS_LAYER, FIXTURES_LAYER):
            if name != WALLS_LAYER:
                definitions.add_layer(name, "Tiles", size, on_top=True, **shared)
            elif _has_wall_rules(tile_map):
                edges_continue = tileset is None or tileset.rules.edges_continue
                rules = list(art._wall_rules(definitions, tile_map, edges_continue=edges_continue))
                group = {"uid": definitions.new_uid(), "name": WALLS_LAYER, "rules": rules}
                own = {
                    "autoSourceLayerDefUid": terrain_uid,
                    "autoRuleGroups": [group | templates.rule_group()],
                }
                definitions.add_layer(name, "AutoLayer", size, on_top=True, **shared, **own)
        return art

    @classmethod
    def find_in(cls, project: Project) -> "Art | None":
        """None if the project has no tileset of ours, or its picture is missing or resized."""
        own = our_tileset(project)
        content = own and project.dependencies.contents.get(resolve("", own["relPath"] or ""))
        if not (own and content) or own["spacing"] or own["padding"]:
            return None
        image, size = to_rgba(open_image(io.BytesIO(content))), own["tileGridSize"]
        if image.width != own["pxWid"] or image.width % size or image.height % size:
            return None
        return cls(project, own, np.asarray(image))

    @property
    def has_user_tiles(self) -> bool:
        return USER_TAG in self._definition["tags"]

    def draw(self, level: Json, drawn: Stacks, before: Stacks, after: Stacks) -> list[str]:
        """Where `after` differs from `before`, and elsewhere only over the tiles that were `drawn`.

        So tiles that were painted in LDtk stay, unless their cell has been edited since. Returns
        the layers that needed tiles, and have been renamed or given another tileset.
        """
        uid, missing = self._definition["uid"], []
        layers = {each["__identifier"]: each for each in layers_of(level, "Tiles")}
        for name, stacks in after.items():
            layer, ours = layers.get(name), drawn.get(name, {})
            changed = _differing(before.get(name, {}), stacks)
            if layer and (stale := _differing(ours, stacks) - changed):
                changed |= stale - _differing(ours, self._stacks_on(layer))
            if not changed:
                continue
            if layer is None or layer.get("__tilesetDefUid") != uid:
                missing.append(name)
                continue
            cols = layer["__cWid"]
            tiles = [tile for tile in layer["gridTiles"] if tile["d"][0] not in changed]
            for cell in sorted(changed):
                place = [cell % cols * self.size, cell // cols * self.size]
                for tile in map(self._id_of, stacks.get(cell, ())):
                    source = source_of(self._definition, tile)
                    tiles.append(
                        {"px": place, "src": source, "f": 0, "t": tile, "d": [cell], "a": 1}
                    )
            layer["gridTiles"] = sorted(tiles, key=lambda tile: tile["d"][0])
        return missing

    def _stacks_on(self, layer: Json) -> dict[int, list[Pixels]]:
        stacks, by_id = defaultdict[int, list[Pixels]](list), dict(enumerate(self._tiles))
        for tile in layer["gridTiles"]:
            stacks[tile["d"][0]].append(by_id.get(tile["t"], b""))
        return stacks

    def save(self, options: ExportOptions) -> None:
        """The picture joins the companions, if it has gained a tile."""
        if len(self._tiles) == self._saved_count:
            return
        rows, size = -(-len(self._tiles) // self._columns), self.size
        pixels = np.frombuffer(
            b"".join(self._tiles).ljust(rows * self._columns * size**2 * 4, b"\0"), np.uint8
        )
        picture = pixels.reshape(rows, self._columns, size, size, 4).swapaxes(1, 2)
        folder = options.path.with_name(options.path.stem + LDTK_FOLDER)
        png = encode_rgba(picture.reshape(rows * size, -1, 4))
        path = f"{folder.name}/{options.companions.add(folder / 'tiles.png', png).name}"
        self._definition |= {
            "relPath": path,
            "pxHei": rows * size,
            "__cHei": rows,
            "cachedPixelData": None,
        }
        for level in self._project.readable_levels():
            for layer in level["layerInstances"]:
                if layer.get("__tilesetDefUid") == self._definition["uid"]:
                    layer["__tilesetRelPath"] = path

    def _id_of(self, pixels: Pixels) -> int:
        if pixels not in self._ids:
            self._ids[pixels] = len(self._tiles)
            self._tiles.append(pixels)
        return self._ids[pixels]

    def _wall_rules(
        self, definitions: Definitions, tile_map: TileMap, *, edges_continue: bool
    ) -> Iterator[Json]:
        """One for each mask. The wall is the IntGrid's value 1, and a pattern's −1 is any other."""
        brush, variants = tile_map.brushes[WALL], defaultdict[int, list[list[int]]](list)
        for tile in map(tile_map.tiles.__getitem__, brush.numbers):
            pixels = crop(tile.sprite, Box(0, 0, self.size, self.size)).tobytes()
            variants[tile.terrains[0][1]].append([self._id_of(pixels)])
        for mask, tiles in variants.items():
            corners = int(visible_corners(np.array(mask))) if brush.size == BLOB_COUNT else 0
            shown, pattern = (STRAIGHT | corners if brush.size > 1 else 0), np.zeros((3, 3), int)
            for side, (down, right) in enumerate(COMPASS_STEPS):
                pattern[1 + down, 1 + right] = (shown >> side & 1) * (1 if mask >> side & 1 else -1)
            pattern[1, 1] = 1
            rule = {"uid": definitions.new_uid(), "size": 3, "pattern": pattern.ravel().tolist()}
            yield (
                rule
                | {"tileRectsIds": tiles, "outOfBoundsValue": int(edges_continue)}
                | templates.rule()
            )


def our_tileset(project: Project) -> Json | None:
    return next(
        (each for each in project.json["defs"]["tilesets"] if OUR_TAG in each["tags"]), None
    )


def _differing(first: Mapping[int, list[Pixels]], second: Mapping[int, list[Pixels]]) -> set[int]:
    return {cell for cell in {*first, *second} if first.get(cell) != second.get(cell)}


def _has_wall_rules(tile_map: TileMap) -> bool:
    """A rule lays one tile, so no wall may be larger than its cell."""
    if WALL not in tile_map.brushes or tile_map.terrains[WALL].kind != "area":
        return False
    sprites = (tile_map.tiles[number].sprite for number in tile_map.brushes[WALL].numbers)
    size = tile_map.geometry.width
    return not any(
        piece.down or piece.right for sprite in sprites for piece in _pieces(sprite, size)
    )


def stacks_of(tile_map: TileMap) -> Stacks:
    first, *others = tile_map.layers
    names = [each.name for each in others]
    split = names.index(WALL) if WALL in names and _has_wall_rules(tile_map) else len(others)
    parts = {
        FLOOR_LAYER: [first],
        FEATURES_LAYER: others[:split],
        FIXTURES_LAYER: others[split + 1 :],
    }
    size = tile_map.geometry.width
    pieces = {number: list(_pieces(tile.sprite, size)) for number, tile in tile_map.tiles.items()}
    return {name: _stacked(layers, pieces) for name, layers in parts.items()}


def _stacked(layers: list[TileLayer], pieces: Mapping[int, list[Piece]]) -> dict[int, list[Pixels]]:
    stacks = defaultdict[int, list[Pixels]](list)
    for layer in layers:
        (height, width), (rows, cols) = layer.cells.shape, np.nonzero(layer.cells)
        for row, col, number in zip(
            rows.tolist(), cols.tolist(), layer.cells[rows, cols].tolist(), strict=True
        ):
            for down, right, pixels in pieces[number]:
                if 0 <= row + down < height and 0 <= col + right < width:
                    stacks[(row + down) * width + col + right].append(pixels)
    return stacks


def _pieces(sprite: Sprite, size: int) -> Iterator[Piece]:
    height, width, _ = sprite.pixels.shape
    for down in range(sprite.top // size, (sprite.top + height - 1) // size + 1):
        for right in range(sprite.left // size, (sprite.left + width - 1) // size + 1):
            pixels = crop(sprite, Box(0, 0, size, size).moved(right * size, down * size))
            if pixels[..., 3].any():
                yield Piece(down, right, pixels.tobytes())
