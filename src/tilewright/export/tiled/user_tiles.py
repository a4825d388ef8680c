"""Draws a Tiled map with the user's own tileset, and draws it again after edits.

The tileset goes into the map with its rules as a property, so the map needs nothing else for that.
"""

import io
import json
import math
import os
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import numpy as np
from PIL import Image

from tilewright import files
from tilewright.board import Board, markers
from tilewright.board.colors import code_of
from tilewright.drawing.stand_ins import stand_in, stand_in_masks
from tilewright.drawing.tileset import arrange
from tilewright.errors import InputError
from tilewright.export.options import ExportOptions
from tilewright.export.relocation import PICTURE_EXTENSIONS, is_plain_path
from tilewright.export.tiled import elements
from tilewright.export.tiled.map_editor import MapEditor
from tilewright.export.tiled.new_map import TILED_MAP, MapTiles, tilesets_folder
from tilewright.export.tiled.tilesets import TILESET_VERSION
from tilewright.export.tiles.tile_map import check_map_size
from tilewright.files.images import is_image
from tilewright.grid import Geometry
from tilewright.io import twmap
from tilewright.io.dependencies import resolve
from tilewright.io.parsing import Json
from tilewright.io.tiled import roundtrip
from tilewright.io.tiled.document import TiledMap, Tileset
from tilewright.io.tiled.gids import Gids
from tilewright.io.tiled.model import BOARD_PROPERTY, RULES_PROPERTY, SHOWS_PROPERTY
from tilewright.io.tiled.projection import Projection
from tilewright.io.tiled.tileset_rules import SLOTS, stored_rules
from tilewright.io.tiled.user_tiles import TileComparison, drawn_layers
from tilewright.io.tilesets import TilesetFile
from tilewright.scene.autotiling import BLOB_COUNT, SET_MASKS, STRAIGHT_COUNT
from tilewright.scene.palette import REGION_COLORS
from tilewright.scene.tile_layers import Numbers, PlacementLayer, Subject, TilePlacement
from tilewright.scene.tileset import TileRule

STAND_INS = "stand-ins"
# These describe a tileset's own file, or would have Tiled draw its tiles otherwise than we do.
DROPPED_KEYS = ("type", "version", "tiledversion", "editorsettings", "source", "tilerendersize")
WANG_TYPES = {STRAIGHT_COUNT: "edge", BLOB_COUNT: "mixed"}


def user_tiles(board: Board, tileset: TilesetFile, options: ExportOptions) -> MapTiles:
    """The user's tileset comes first, so a tile's global id is its index plus one."""
    check_map_size(board, TILED_MAP)
    geometry, layers = arrange(board, tileset)
    shift = tileset.id_count
    stand_ins = _StandIns(board, geometry, layers)
    tilesets = [_embedded(tileset, options)]
    tilesets += [each | {"firstgid": shift + 1} for each in stand_ins.tilesets(options)]
    drawn = [(_settings(layer), _gids(board, layer, 1, stand_ins, shift)) for layer in layers]
    return MapTiles(geometry, tilesets, drawn, twmap.to_base64(board))


def is_drawn_with(document: TiledMap, tileset: TilesetFile) -> bool:
    """Whether the map has this tileset already: its rules, its pictures and its way to cut them."""
    own = document.user_tileset
    if own is None or stored_rules(own) != tileset.rules:
        return False

    def described(each: Tileset, contents: dict[str, bytes]) -> list[object]:
        data, used = each.data, sorted(tileset.images)
        owners = [data] if data.image else map(each.tile, used)
        cut = [data.tilewidth, data.tileheight, data.margin, data.spacing]
        pictures = (contents.get(resolve(each.folder, owner.image)) for owner in owners)
        return [*cut, data.transparentcolor.lower(), *pictures]

    offset = own.data.tileoffset
    return (
        Projection(tileset.geometry(document.grid)).to_json() == document.projection.to_json()
        and (offset.x, offset.y) == tileset.offset
        and described(own, document.dependencies.contents)
        == described(tileset.parsed, tileset.dependencies.contents)
    )


def redraw(
    editor: MapEditor, tileset: Tileset, before: Board, board: Board, options: ExportOptions
) -> None:
    """A tile that was painted in Tiled stays, unless its cell was edited or it says otherwise."""
    document, ours = editor.document, drawn_layers(editor.document)
    old, new = (TileComparison(document, tileset, each) for each in (before, board))
    tiled = document.projection.geometry
    geometry = Geometry(board.grid, tiled.width, tiled.height, tiled.pitch)
    stand_ins = _StandIns(board, geometry, new.layers.values())
    editor.remove_unused_tilesets(roundtrip.our_tilesets(document), ignoring=list(ours.values()))
    shift = editor.add_tilesets(stand_ins.tilesets(options))
    is_stand_in = np.array([False, *(each.is_ours for each in document.tilesets)])
    below = None
    for shows in new.layers | ours:
        layer = new.layer(shows)
        cells = _gids(board, layer, new.first_gid, stand_ins, shift)
        if present := ours.get(shows):
            is_kept = _chosen(board, layer) == _chosen(board, old.layer(shows))
            is_kept &= ~is_stand_in[np.searchsorted(document.first_gids, present.tile_ids, "right")]
            for change in new.changes(layer, present.gids):
                is_kept.flat[change.cells] &= not change.alters_board
            editor.set_cells(present, np.where(is_kept, present.gids, cells))
            below = editor.node(present)
        else:
            is_compressed = any(each.data.compression for each in ours.values())
            settings = _settings(layer) | ({"compression": "zlib"} if is_compressed else {})
            node = editor.add_tile_layer(settings, cells)
            if below is not None:
                node.move_after(below)
            below = node
    editor.set_property(BOARD_PROPERTY, twmap.to_base64(board))


def _settings(layer: PlacementLayer) -> Json:
    return {"name": layer.title, "properties": elements.properties({SHOWS_PROPERTY: layer.shows})}


def _chosen(board: Board, layer: PlacementLayer) -> Numbers:
    """A number for each cell that changes when its tile does."""
    numbers = np.zeros(board.shape, np.int64)
    for placed in layer.contents:
        numbers.flat[placed.cells] = placed.tiles + 1 if placed.key else -1
    return numbers


def _gids(
    board: Board, layer: PlacementLayer, first_gid: int, stand_ins: "_StandIns", shift: int
) -> Gids:
    cells = np.zeros(board.shape, np.uint32)
    for placed in layer.contents:
        own = placed.tiles + first_gid if placed.key else stand_ins.ids(placed) + 1 + shift
        cells.flat[placed.cells] = own
    return cells


class _StandIns:
    """A tileset of ours, with the plain sprites for what the user's lacks."""

    def __init__(self, board: Board, geometry: Geometry, layers: Iterable[PlacementLayer]) -> None:
        self._board, self._geometry = board, geometry
        self._ids: dict[tuple[Subject, int], int] = {}
        for placed in (each for layer in layers for each in layer.contents if not each.key):
            for mask in np.unique(stand_in_masks(board, placed)).tolist():
                self._ids.setdefault((placed.subject, mask), len(self._ids))

    def ids(self, placed: TilePlacement) -> Numbers:
        masks, which = np.unique(stand_in_masks(self._board, placed), return_inverse=True)
        return np.array([self._ids[placed.subject, mask] for mask in masks.tolist()], np.int64)[
            which
        ]

    def tilesets(self, options: ExportOptions) -> list[Json]:
        """One, or none if nothing is lacking. Its picture is added to the companions."""
        if not self._ids:
            return []
        width, height = self._geometry.width, self._geometry.height
        columns = math.isqrt(len(self._ids) - 1) + 1
        rows, tiles = math.ceil(len(self._ids) / columns), []
        sheet = Image.new("RGBA", (columns * width, rows * height))
        for (subject, mask), tile in self._ids.items():
            corner = tile % columns * width, tile // columns * height
            sheet.paste(stand_in(self._board, self._geometry, subject, mask), corner)
            values: dict[str, float | str] = {markers.FURNITURE: subject.name}
            if subject.kind == "terrain":
                values = {"terrain": subject.name, "mask": mask or self._board.grid.center_mask}
            tiles.append({"id": tile, "properties": elements.properties(values)})
        sheet.save(png := io.BytesIO(), "PNG")
        folder = tilesets_folder(options.path)
        path = options.companions.add(folder / f"{STAND_INS}.png", png.getvalue())
        tileset = {"firstgid": 1, "name": STAND_INS, "image": f"{folder.name}/{path.name}"}
        flag = elements.properties({BOARD_PROPERTY: TILESET_VERSION})
        layout = elements.tileset_layout((width, height), rows, columns)
        return [tileset | layout | {"properties": flag, "tiles": tiles}]


def _embedded(tileset: TilesetFile, options: ExportOptions) -> Json:
    """With all that it had in Tiled, such as its animations and collision shapes."""

    def relocated(owner: Json) -> Json:
        if not owner.get("image"):
            return owner
        return owner | {"image": _place_picture(tileset, owner["image"], options)}

    kept = {key: value for key, value in tileset.document.items() if key not in DROPPED_KEYS}
    document: Json = {"name": tileset.path.stem} | relocated(kept) | {"firstgid": 1}
    tiles = document.get("tiles", [])
    if isinstance(tiles, dict):  # as JSON had them before Tiled 1.2
        document["tiles"] = {key: relocated(tile) for key, tile in tiles.items()}
    elif tiles:
        document["tiles"] = list(map(relocated, tiles))
    if tileset.is_bare_sheet:
        document |= _classes_and_wang_sets(tileset.rules.by_key)
    stated = document.get("properties", [])
    if isinstance(stated, dict):
        stated = [{"name": name, "value": value} for name, value in stated.items()]
    others = [each for each in stated if not each.get("name", "").startswith(BOARD_PROPERTY)]
    rules = json.dumps(asdict(tileset.rules), separators=(",", ":"))
    document["properties"] = others + elements.properties({RULES_PROPERTY: rules})
    return document | {"tileoffset": dict(zip("xy", tileset.offset, strict=True))}


def _place_picture(tileset: TilesetFile, reference: str, options: ExportOptions) -> str:
    """One that lies in or below the map's folder is used where it is, and any other is copied."""
    name, folder = resolve(tileset.parsed.folder, reference), options.path.parent
    original = tileset.dependencies.path_of(name)
    with files.naming(tileset.path), files.naming(original):
        if not is_image(content := tileset.dependencies.read(name)):
            raise InputError("This is no picture. Correct the tileset in Tiled.")
    real, real_folder = Path(os.path.realpath(original)), os.path.realpath(folder)
    if tileset.dependencies.folder is None:  # it is kept with the board
        is_beside = is_plain_path(name) and files.holds(folder / name, content)
        place = folder / name if is_beside else tilesets_folder(options.path) / _safe_name(name)
    elif real.is_relative_to(real_folder):
        place = folder / real.relative_to(real_folder)
    else:
        place = tilesets_folder(options.path) / original.name
    return options.companions.add(place, content).relative_to(folder).as_posix()


def _safe_name(name: str) -> str:
    """A board from a stranger must not plant just any file."""
    base = name.rpartition("/")[2]
    return (
        base if is_plain_path(base) and base.lower().endswith(PICTURE_EXTENSIONS) else "tiles.png"
    )


def _classes_and_wang_sets(by_key: dict[str, TileRule]) -> Json:
    """So that Tiled and the game know the tiles' names, and Tiled's terrain brush the sets."""
    classes: dict[int, str] = {}
    wang_sets: list[Json] = []
    for key, rule in by_key.items():
        classes = dict.fromkeys(rule.tiles, key) | classes
        if len(rule.choices) not in WANG_TYPES or rule.parts:
            continue
        pairs = zip(SET_MASKS[len(rule.choices)], rule.choices, strict=True)
        masks = {tile: mask for mask, variants in pairs for tile in variants}
        shade = code_of(REGION_COLORS[len(wang_sets) % len(REGION_COLORS)])
        # Tiled drops a tile with no color at its border, so the lone one also stands for the color.
        color = {"name": key, "color": shade, "tile": rule.choices[0][0], "probability": 1}
        wang_tiles = [
            {"tileid": tile, "wangid": [mask >> side & 1 for side in range(SLOTS)]}
            for tile, mask in sorted(masks.items())
        ]
        wang_set = {"name": key, "type": WANG_TYPES[len(rule.choices)], "tile": -1}
        wang_sets.append(wang_set | {"colors": [color], "wangtiles": wang_tiles})
    tiles = [{"id": tile, "type": key} for tile, key in sorted(classes.items())]
    return {"tiles": tiles, "wangsets": wang_sets}
