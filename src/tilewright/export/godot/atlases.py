"""The pictures of a tile set, and where in them each tile's art lies."""

import os
import re
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import NamedTuple

from tilewright.export.godot.syntax import call
from tilewright.export.tiles.packing import pack
from tilewright.export.tiles.tile_map import Tile
from tilewright.export.tiles.user import USER_SHEET
from tilewright.grid import Geometry
from tilewright.io.tilesets import TilesetFile

# Godot passes over hidden folders, and takes a path with a colon or a backslash for another.
PLAIN_PATH = re.compile(r"(?:\w[\w .()-]*/)*\w[\w .()-]*\.png", re.IGNORECASE)
# Of the user's sheet. Godot is slow to load more tiles than this.
MAX_DECLARED = 2**12

# A tile's sheet and its art.
ArtKey = tuple[str, Hashable]
# Stores a picture, given a name for it, and returns its path from the tile set's file.
PictureStore = Callable[[str, bytes], str]


class Atlas(NamedTuple):
    """One picture. `places` are columns and rows. Each of its tiles has the `tile_settings`."""

    path: str
    settings: dict[str, object]
    places: dict[ArtKey, tuple[int, int]]
    tile_settings: dict[str, object]


def packed_atlases(
    geometry: Geometry, tiles: Mapping[int, Tile], store: PictureStore
) -> list[Atlas]:
    """Tiles that look the same share a place. Godot centers each on its cell, as they are cut."""
    firsts = {(tile.sheet, tile.art): number for number, tile in reversed(list(tiles.items()))}
    atlases = list[Atlas]()
    for page in pack(geometry, {number: tiles[number] for number in sorted(firsts.values())}):
        columns = page.shape[1]
        places = {
            (tile.sheet, tile.art): (place % columns, place // columns)
            for place, tile in enumerate(page.tiles.values())
        }
        path = store(f"tiles-{len(atlases) + 1}.png", page.png())
        size = call("Vector2i", page.box.width, page.box.height)
        atlases.append(Atlas(path, {"texture_region_size": size}, places, {}))
    return atlases


def user_atlas(
    geometry: Geometry, tileset: TilesetFile, scene_folder: Path, store: PictureStore
) -> Atlas | None:
    """The user's own sheet, with all its tiles, or None if Godot cannot cut and place it as we do.

    One that lies in or below the scene's folder is used where it is, so that changes to it show.
    """
    data, name = tileset.parsed.data, tileset.parsed.picture_name
    # From the middle of a tile to that of its cell, in half pixels.
    x = geometry.width - data.tilewidth - 2 * tileset.offset[0]
    y = data.tileheight - geometry.height - 2 * tileset.offset[1]
    if not data.image or data.transparentcolor or x % 2 or y % 2:
        return None
    if not (content := tileset.dependencies.read(name)).startswith(b"\x89PNG"):
        return None
    picture, folder = map(os.path.realpath, (tileset.dependencies.path_of(name), scene_folder))
    is_below = Path(picture).is_relative_to(folder)
    relative = Path(picture).relative_to(folder).as_posix() if is_below else ""
    path = f"../{relative}" if PLAIN_PATH.fullmatch(relative) else store("sheet.png", content)
    columns, count = tileset.document["columns"], tileset.document["tilecount"]
    indices = {*range(min(count, MAX_DECLARED)), *tileset.images}
    settings: dict[str, object] = {
        "margins": call("Vector2i", data.margin, data.margin),
        "separation": call("Vector2i", data.spacing, data.spacing),
        "texture_region_size": call("Vector2i", data.tilewidth, data.tileheight),
    }
    places: dict[ArtKey, tuple[int, int]] = {
        (USER_SHEET, index): (index % columns, index // columns) for index in sorted(indices)
    }
    origin: dict[str, object] = {"texture_origin": call("Vector2i", x // 2, y // 2)}
    return Atlas(path, settings, places, origin if x or y else {})
